//! The rules, compiled to what an engine needs: states, the ways into each, and what each way costs.
//!
//! ```text
//! Rules  --compile-->  Machine  --lay on a grid of one shape-->  Problem  -->  engines
//! ```
//!
//! No engine sees the rules. Run limits, `no-reverse`, `turn-penalty` and chains have become states
//! and ways; weights, penalties, `step`, `spacing` and `no-corner-cut` have become terms of costs.
//!
//! A fast path says which machines it takes, by a pattern that names every field of [`Machine`] and
//! has no `..`. So a new field stops the build at each of them, until its author has decided.

mod automaton;
mod compile;
mod costs;
mod states;

use std::sync::Arc;

pub(crate) use automaton::Automaton;
pub(crate) use costs::{Cost, CostClass, Costs, Reads};
pub(crate) use states::{State, States, Way};

pub(crate) use crate::rules::formulas::{CELL, Formulas, PREVIOUS_CELL, SERIES};
pub(crate) use crate::rules::{Reach, WallValue};
use crate::{Blocked, Combine, Goal, Move, Number, Place};

/// All that decides which paths are legal and how they score, on a grid of any shape.
#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub motion: Motion,
    pub automaton: Automaton,
    pub costs: Costs,
    pub goal: Goal,
    /// The most that a path may score. An engine may drop paths that score more, but need not.
    pub ceiling: Option<Number>,
    pub combine: Combine,
    /// Whether the first cell of a path is a term of its score.
    pub scores_start: bool,
    pub starts: Arc<[Place]>,
    /// The cells that a path must visit, in order. They cut the path into legs.
    pub waypoints: Vec<Place>,
    pub ends: Arc<[Place]>,
    /// Whether a step must lead from the last cell round to the first, and is paid for.
    pub closed: bool,
    /// Whether the machine's rows are the input's columns.
    pub transposed: bool,
    /// Whether the first and last columns are neighbours.
    pub wraps: bool,
    /// The cells that are open, if not all are.
    pub corridor: Option<Corridor>,
    pub walls: Walls,
    pub loops: Loops,
    /// What the user has stated by formula. Only a [program](crate::program) of them can be solved.
    pub formulas: Option<Arc<Formulas>>,
}

/// How a path gets from one cell to the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Motion {
    /// By one of these steps. A [`Way`] names its step by its place in this list.
    Steps(Vec<Move>),
    /// One row down, and some columns either way.
    Reach(Reach),
    /// One row down, from any column to any other, at the price that the one grid of costs gives.
    Matrix,
}

/// Limits on the open columns of each row. At least one is given.
#[derive(Clone, Debug)]
pub(crate) struct Corridor {
    /// How far from the diagonal a cell may be.
    pub radius: Option<usize>,
    /// Each row's first and last open column.
    pub spans: Option<Arc<[(usize, usize)]>>,
}

/// The cells that are read as walls, beyond those that the input itself marks.
#[derive(Clone, Debug)]
pub(crate) struct Walls {
    /// Cells that hold this value are walls.
    pub value: Option<Blocked>,
    /// Whether the cells that a short row lacks are walls.
    pub pad_short_rows: bool,
}

/// Whether a path could come back to a node that it has been at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loops {
    Never,
    /// A path can loop only by following a step at once with its opposite.
    ByReversing,
    Freely,
}

impl Machine {
    pub fn can_loop(&self) -> bool {
        self.loops != Loops::Never
    }

    /// Whether a score is just the sum of its cells. Then the ways into a cell are compared as
    /// they are, and the cell is added to the winner.
    pub fn is_sum_of_cells(&self) -> bool {
        self.combine == Combine::Sum && !self.costs.is_weighted()
    }
}

impl Motion {
    /// The steps, if they are listed.
    #[inline(always)]
    pub fn steps(&self) -> &[Move] {
        if let Self::Steps(steps) = self { steps } else { &[] }
    }

    #[inline(always)]
    pub fn reach(&self) -> Option<Reach> {
        if let Self::Reach(reach) = self { Some(*reach) } else { None }
    }

    /// Whether a step goes from a column of one row to a column of the next, with no list of steps.
    #[inline(always)]
    pub fn is_between_columns(&self) -> bool {
        !matches!(self, Self::Steps(_))
    }
}

impl Loops {
    /// What to change, when a step that improves the score could lie on a loop.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::ByReversing => "set `no-reverse`, which leaves these moves no loop",
            _ => "drop a move so that no loop is left, or change the cells or the `goal`",
        }
    }
}
