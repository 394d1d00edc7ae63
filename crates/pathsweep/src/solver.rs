//! The one entry point.

use std::ops::ControlFlow;

use crate::options::Watcher;
use crate::{Engine, Progress, Rules, Sum};

/// Finds best paths under some [`Rules`]. It is cheap to make, and may be shared between threads.
#[derive(Clone, Copy)]
#[must_use]
pub struct Solver<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) path: bool,
    pub(crate) engine: Engine,
    pub(crate) sum: Option<Sum>,
    pub(crate) memory: usize,
    pub(crate) threads: usize,
    pub(crate) watcher: Option<Watcher<'a>>,
}

impl<'a> Solver<'a> {
    /// The default [memory budget](Self::memory): 512 MiB.
    pub const DEFAULT_MEMORY: usize = 512 << 20;

    /// A solver that finds the score and the path.
    pub fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            path: true,
            engine: Engine::Auto,
            sum: None,
            memory: Self::DEFAULT_MEMORY,
            threads: 0,
            watcher: None,
        }
    }

    /// Whether to find the path too. A score alone needs memory for only a few rows.
    pub fn path(self, path: bool) -> Self {
        Self { path, ..self }
    }

    /// Which engine to use.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The float type to sum in. This makes the solve float, even on integer cells.
    pub fn sum(self, sum: Sum) -> Self {
        Self { sum: Some(sum), ..self }
    }

    /// The memory budget in bytes, for all goals and threads. It leaves out the caller's grid and
    /// the returned path. Every budget that works gives the same path.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The most threads to use; 0, the default, is one for each core. Small grids start none.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `watcher` on the solving thread, after each million cells or so. If it breaks, the
    /// solve stops with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn watch(self, watcher: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }
}
