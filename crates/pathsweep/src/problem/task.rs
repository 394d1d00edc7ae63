//! What an engine is given to work with.

use super::Feeds;
use super::{Orientation, Problem};
use crate::area::Pos;
use crate::machine::Machine;
use crate::runtime::{Budget, Reporter, Threads};
use crate::simd::Backend;
use crate::{Result, Sum};

/// How to solve, as opposed to what.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// Whether the path is wanted, as well as the score.
    pub path: bool,
    /// The float type that the user chose to sum in.
    pub sum: Option<Sum>,
    /// The budget, in bytes.
    pub memory: usize,
    /// See [`Budget::may_grow`].
    pub may_grow: bool,
    pub threads: Threads,
    pub backend: Backend,
}

impl Settings {
    /// The budget, for work that holds no input.
    pub fn budget(self) -> Budget {
        Budget { whole: self.memory, may_grow: self.may_grow, held_share: None }
    }
}

/// One question about one input that is open for reading.
pub(crate) struct Task<'a, 'i> {
    pub machine: &'a Machine,
    pub orientation: Orientation,
    pub settings: Settings,
    /// See [`Budget::held_share`].
    pub held_share: Option<usize>,
    pub feeds: &'a mut Feeds<'i>,
    pub reporter: &'a mut Reporter<'i>,
}

impl<'a, 'i> Task<'a, 'i> {
    /// The float type that the solve is known to be in so far, if any.
    pub fn sum(&self) -> Option<Sum> {
        let is_float = self.feeds.is_float() || self.machine.costs.is_float;
        self.settings.sum.or(is_float.then_some(Sum::F64))
    }

    /// The machine, laid over the input's shape as far as that is known.
    pub fn problem(&self) -> Result<Problem<'a>> {
        Problem::new(self.machine, self.orientation, self.shape())
    }

    /// The input's shape. A stream that has not ended may have an unknown height.
    pub fn shape(&self) -> Pos {
        self.feeds.cells.shape()
    }

    pub fn budget(&self) -> Budget {
        Budget { held_share: self.held_share, ..self.settings.budget() }
    }

    /// A task on the same input, under another machine, for the score alone.
    pub fn score_under<'b>(&'b mut self, machine: &'b Machine) -> Task<'b, 'i> {
        let settings = Settings { path: false, ..self.settings };
        Task { machine, settings, feeds: self.feeds, reporter: self.reporter, ..*self }
    }
}
