//! Questions about several starts or ends: a path to each, the score between each two, and which
//! start is the best for each cell.
//!
//! A *site* is one start or end, which may be many cells, such as a lake. Where the rules are
//! searched, one search serves all the sites. Any other rules take a solve or a table for each.

mod matrix;
mod origins;
mod paths;
mod shared;
#[cfg(test)]
mod tests;

pub use origins::Origins;

use shared::Shared;

use crate::error::{Phrase, phrase};
use crate::machine::{Loops, Machine};
use crate::solve::formulas::ask_of_keys;
use crate::{Engine, Error, Goal, Input, Place, Result, Solver};

/// The places of each site.
type Sites<'a> = [&'a [Place]];

fn sites(all: &[impl AsRef<[Place]>]) -> Vec<&[Place]> {
    all.iter().map(AsRef::as_ref).collect()
}

impl Solver<'_> {
    fn check_sites(&self, key: &str, sites: &Sites) -> Result<()> {
        if self.rules.goal == Goal::Both {
            return Err(Error::rules("this question is for one `goal`")
                .advise("ask for min and for max in turn"));
        }
        if sites.is_empty() || sites.iter().any(|site| site.is_empty()) {
            return Err(Error::rules(phrase!("{key} lacks a place", key = Phrase::key(key)))
                .advise("give at least one for each site"));
        }
        Ok(())
    }

    /// Whether `graph/search` answers these rules, so that one search can serve every site.
    fn is_searched(&self) -> bool {
        let Machine {
            motion: _,
            automaton: _,
            costs: _,
            goal: _,
            ceiling: _,
            combine: _,
            scores_start: _,
            starts: _,
            waypoints: _,
            ends: _,
            closed: _,
            transposed: _,
            wraps: _,
            corridor: _,
            walls: _,
            loops: Loops::ByReversing | Loops::Freely,
            formulas: None,
        } = self.rules.machine()
        else {
            return false;
        };
        self.engine == Engine::Auto
    }

    /// Asks a `question` under rules with no formulas, which `graph/search` can answer. It is
    /// `None` unless these rules can loop and have formulas, and the keys can say the same.
    fn as_searched<R>(
        &self,
        shared: &Shared,
        question: &dyn Fn(&Solver, Input) -> Result<R>,
    ) -> Result<Option<R>> {
        match self.rules.can_loop && self.rules.formulas.is_some() {
            true => ask_of_keys(self, shared.input(), question),
            false => Ok(None),
        }
    }
}
