//! The exact best path through a grid of numbers, under rules that you state.

#[doc(hidden)]
pub mod backend;
mod budget;
mod check;
mod course;
mod engine;
mod error;
#[doc(hidden)]
pub mod explain;
mod frame;
mod grid;
mod job;
mod lane;
mod meter;
mod names;
mod no_path;
mod number;
mod options;
mod plan;
mod rules;
mod scores;
mod shelf;
mod simd;
mod solution;
mod solver;
mod sweep;
#[cfg(test)]
mod tests;
mod trace;
mod transpose;
mod verify;

pub use budget::parse_size;
pub use error::{Error, ErrorKind, Result};
pub use grid::{Cell, Grid, Input, Metric, Pairwise, RowSource, Rows};
pub use number::Number;
pub use options::{Engine, Progress, Sum};
pub use rules::{Blocked, Goal, Limit, Move, Place, Preset, Rules, RulesBuilder};
pub use scores::{ScoreTable, Scores};
pub use solution::{Best, Solution, Verdict};
pub use solver::Solver;
