//! The exact best path through a grid of numbers, under rules that you state.
//!
//! State the [`Rules`], hand a [`Solver`] a grid, and read the [`Solution`]:
//!
//! ```
//! use pathsweep::{Grid, Number, Preset, Rules, Solver};
//!
//! let costs = [[1, 9, 9], [2, 8, 1], [9, 1, 1]];
//! let rules = Rules::from(Preset::Corner);
//! let solution = Solver::new(&rules).solve(Grid::from_rows(&costs))?;
//! assert_eq!(solution.best().score(), Number::Int(5));
//! assert_eq!(solution.best().path(), Some(&[(0, 0), (1, 0), (2, 1), (2, 2)][..]));
//! # Ok::<(), pathsweep::Error>(())
//! ```
//!
//! The cells may be a borrowed [`Grid`] of any strides, [`Pairwise`] distances that are never
//! stored, or a [`RowSource`], such as [`Rows`] from an iterator or a file from `pathsweep-io`.
//!
//! Integer cells give exact scores. Floats are summed in path order, and an infinity is a wall.

// Some helpers serve only the features that are left out.
#![cfg_attr(not(all(feature = "series", feature = "soft")), allow(dead_code, unused_imports))]

// The folders are the architecture, and each uses only those that come before it in
// docs/architecture.md.
mod algebra;
mod area;
mod batch;
mod error;
mod explain;
mod formula;
mod graph;
mod input;
mod kernel;
mod lines;
mod machine;
mod names;
mod network;
mod number;
mod problem;
mod program;
mod rules;
mod runtime;
mod simd;
mod solve;
mod sweep;
#[cfg(test)]
mod tests;

pub use algebra::{Combine, Sum};
pub use batch::Origins;
#[cfg(feature = "series")]
pub use batch::{Alignment, Neighbour, Occurrence, Search, Transcript};
pub use error::{Error, ErrorKind, Result, Spelling};
pub use formula::{Constant, List};
pub use input::{Cell, Columns, Computed, Grid, Input, Metric, Pairwise, RowSource, Rows};
pub use number::Number;
pub use rules::{
    Blocked, Chain, Characters, Goal, Limit, Map, MapPoint, Move, Penalty, Place, Preset, Rules,
    RulesBuilder, Spacing, Step, Weight,
};
pub use runtime::{Progress, parse_size};
#[cfg(feature = "soft")]
pub use solve::Soft;
pub use solve::{Best, Count, Counting, Engine, ScoreTable, Scores, Solution, Solver, Verdict};

/// What this project's other crates share. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__vectorize as vectorize;
    pub use crate::batch::BatchItem;
    pub use crate::error::{Message, Phrase, Remedy, Setting, Voice, phrase};
    pub use crate::names::{did_you_mean, nearest, quote};
    pub use crate::rules::flag_walls;
    pub use crate::runtime::pages::reserve;
    pub use crate::runtime::{afford, grown_budget};
    pub use crate::simd::Backend;
    pub use crate::solve::has_blocked_cell;

    /// The table of rule keys, and TOML that knows its lines.
    pub mod keys {
        pub use crate::rules::keys::{
            Document, Entry, Files, Given, KEYS, Key, Misfit, NoFiles, Shape, Takes, read_table,
        };
    }

    /// Formulas as they were written, and those that some rules hold.
    pub mod formula {
        pub use crate::formula::{
            Assignment, Binary, Expr, Formula, Function, Kind, Relation, Span, Unary,
        };
        pub use crate::rules::formulas::*;
    }

    /// The working of a small solve, as plain data.
    pub mod explain {
        pub use crate::explain::*;
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
