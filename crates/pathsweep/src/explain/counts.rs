//! The table of counts. It has the entries and the candidates of the table of scores, but it adds
//! up the legal candidates instead of picking the best.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::scene::Scene;
use super::{Counts, RuledOut, Working, too_large, working};
use crate::algebra::Lane;
use crate::graph::Table;
use crate::problem::CellSet;
use crate::runtime::Reporter;
use crate::{Error, Number, Result};

/// What to count.
#[derive(Clone, Copy)]
pub(super) struct CountQuestion {
    /// Whether only the paths with the best score count.
    pub is_best: bool,
    pub modulo: Option<u64>,
}

impl CountQuestion {
    /// Derives the working of the count from the working of the `scores`.
    pub fn working<T: Lane>(
        self,
        scene: &Scene<T>,
        scores: &Working,
        reporter: &mut Reporter,
    ) -> Result<Working> {
        if scores.is_abridged {
            return Err(too_large("the search has too many entries to show a count for each"));
        }
        let best = scores.path.as_ref().map(|path| path.score);
        let mut working = scores.clone();
        let (entries, mut total) = self.count(&mut working, best)?;
        let mut by_start = Vec::new();
        for start in working::closed_starts(scene) {
            let table = Table::from(scene.graph, CellSet::cell(start), reporter)?;
            by_start.push(self.count(&mut working::of_table(scene, &table, reporter)?, best)?.1);
        }
        if scene.rules.closed {
            total = self.reduced(by_start.iter().sum());
        }
        let digits = |counts: Vec<BigUint>| counts.iter().map(BigUint::to_string).collect();
        working.counts = Some(Counts {
            is_best: self.is_best,
            modulo: self.modulo,
            entries: digits(entries),
            by_start: digits(by_start),
            total: total.to_string(),
        });
        Ok(working)
    }

    /// The count of each entry of `working`, and the total at its ends. This marks the candidates
    /// and ends that do not count as ruled out, and clears the winners and the path, since a count
    /// has neither.
    fn count(self, working: &mut Working, best: Option<Number>) -> Result<(Vec<BigUint>, BigUint)> {
        let mut indices = HashMap::new();
        let mut counts: Vec<BigUint> = Vec::new();
        for entry in &mut working.entries {
            let mut count = BigUint::ZERO;
            for candidate in &mut entry.candidates {
                self.judge(&mut candidate.score, entry.score);
                match (candidate.score, candidate.from.zip(candidate.layer)) {
                    (Err(_), _) => {}
                    (Ok(_), None) => count += 1_u8,
                    (Ok(_), Some(source)) => {
                        count += &counts[*indices.get(&source).ok_or_else(free_step)?]
                    }
                }
            }
            entry.winner = None;
            indices.insert((entry.cell, entry.layer), counts.len());
            counts.push(self.reduced(count));
        }
        working.path = None;
        working.ends.iter_mut().for_each(|end| self.judge(&mut end.score, best));
        let ends = working.ends.iter().filter(|end| end.score.is_ok());
        let total = self.reduced(ends.map(|end| &counts[end.entry]).sum());
        Ok((counts, total))
    }

    /// Marks `score` as ruled out if only the best paths count and it is not the `best`. If all
    /// paths count, a score that overflowed is made legal again.
    fn judge(self, score: &mut Result<Number, RuledOut>, best: Option<Number>) {
        match (*score, best) {
            (Ok(score), Some(best)) if score == best => {}
            (Ok(_), _) if self.is_best => *score = Err(RuledOut::NotBest),
            (Err(RuledOut::Overflow), Some(best)) if !self.is_best => *score = Ok(best),
            _ => {}
        }
    }

    fn reduced(self, count: BigUint) -> BigUint {
        self.modulo.into_iter().fold(count, |count, modulo| count % modulo)
    }
}

/// The error for a step that costs nothing. The search may then settle an entry before another that
/// leads to it, whose count is not yet known.
fn free_step() -> Error {
    Error::input("a step costs nothing, so the best paths of moves that can loop cannot be counted")
        .advise("give every move a penalty")
}
