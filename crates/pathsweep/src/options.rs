//! How to solve, as opposed to what.

use std::ops::ControlFlow;

use crate::names::named;

/// Which engine finds the answer. All give the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that serves the rules.
    #[default]
    Auto,
    /// The textbook table: plain, scalar, and all in memory.
    Table,
    /// Depth-first search over every path. It refuses a grid with too many.
    Exhaustive,
}
named!(Engine, "engine", "auto" => Auto, "table" => Table, "exhaustive" => Exhaustive);

/// The float type to sum in. Choosing one makes the solve float, even on integer cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sum {
    /// What float cells are summed in by default.
    F64,
    /// Less precise, with twice the lanes.
    F32,
}
named!(Sum, "sum", "f64" => F64, "f32" => F32);

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The cells worked through so far, over all passes.
    pub done: u64,
    /// The cells to work through in all, if that is known. It grows when another pass proves needed.
    pub total: Option<u64>,
}

/// Hears of a solve's progress, and may stop it.
pub(crate) type Watcher<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);
