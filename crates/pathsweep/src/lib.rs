//! The exact best path through a grid of numbers, under rules that you state.

mod budget;
mod error;
mod grid;
mod names;
mod number;
mod options;
mod rules;
mod solution;
mod solver;

pub use budget::parse_size;
pub use error::{Error, ErrorKind, Result};
pub use grid::{Cell, Grid, RowSource};
pub use number::Number;
pub use options::{Engine, Progress, Sum};
pub use rules::{Blocked, Goal, Limit, Move, Place, Preset, Rules, RulesBuilder};
pub use solution::{Best, Solution, Verdict};
pub use solver::Solver;
