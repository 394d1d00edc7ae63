//! One recurrence to a file.
//!
//! `exhaustive`, `table` and `search` work on a whole [`Board`]. The others each take a
//! [sweep](crate::sweep) through one block of rows.

mod block;
mod board;
pub(crate) mod corner;
pub(crate) mod divide;
mod envelope;
pub(crate) mod exhaustive;
pub(crate) mod jumps;
mod queue;
mod relax;
pub(crate) mod rows;
pub(crate) mod scan;
pub(crate) mod search;
mod skew;
mod steady;
pub(crate) mod table;
pub(crate) mod wavefront;

use std::ops::Range;

pub(crate) use block::{Block, Pass, Probe};
pub(crate) use board::{Board, Node, STRIPE};

use crate::frame::Pos;

/// What an engine found, in its own frame.
#[derive(Debug)]
pub(crate) enum Outcome<T> {
    Found {
        score: T,
        path: Option<Vec<Pos>>,
    },
    /// No path. Paths from the start get no further than these rows.
    Stuck {
        reached: Range<usize>,
    },
    /// No path, since none gets to the `via` cell of this number.
    Missed {
        via: usize,
    },
}

impl<T> Outcome<T> {
    /// Stuck within the least range that holds all of `rows`.
    fn stuck(rows: impl Iterator<Item = usize>) -> Self {
        let hull =
            rows.map(|row| row..row + 1).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        Self::Stuck { reached: hull.unwrap_or_default() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Found { score, path } => Outcome::Found { score: change(score), path },
            Self::Stuck { reached } => Outcome::Stuck { reached },
            Self::Missed { via } => Outcome::Missed { via },
        }
    }
}
