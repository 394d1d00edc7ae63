//! The one entry point.

mod ceiling;
mod demand;
mod engine;
pub(crate) mod formulas;
mod job;
mod no_path;
mod plan;
mod questions;
mod solution;
mod table;
mod tabulate;
mod transitions;
mod verify;

use std::ops::ControlFlow;

pub(crate) use demand::{Demand, Keeps};
pub use engine::Engine;
pub(crate) use job::Job;
pub(crate) use plan::{Method, Plan, sweep_orientation};
pub use questions::{Count, Counting, Soft};
pub use solution::{Best, Solution, Verdict};
pub use table::{ScoreTable, Scores};
pub use verify::has_blocked_cell;

use crate::problem::Settings;
use crate::runtime::{Threads, Watcher};
use crate::simd::Backend;
use crate::{Input, Progress, Result, Rules, Sum};

/// Finds best paths under some [`Rules`]. It is cheap to make, and may be shared between threads.
#[derive(Clone, Copy)]
#[must_use]
pub struct Solver<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) engine: Engine,
    pub(crate) settings: Settings,
    pub(crate) watcher: Option<Watcher<'a>>,
}

impl std::fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Settings { path, sum, memory, threads, .. } = self.settings;
        f.debug_struct("Solver")
            .field("rules", self.rules)
            .field("engine", &self.engine)
            .field("path", &path)
            .field("sum", &sum)
            .field("memory", &memory)
            .field("threads", &threads.most)
            .finish_non_exhaustive()
    }
}

impl<'a> Solver<'a> {
    /// The default [memory budget](Self::memory): 512 MiB. Work that cannot fit in it may take up to
    /// half of the memory that is available to the process.
    pub const DEFAULT_MEMORY: usize = 512 << 20;

    /// A solver that finds the score and the path.
    pub fn new(rules: &'a Rules) -> Self {
        let settings = Settings {
            path: true,
            sum: None,
            memory: Self::DEFAULT_MEMORY,
            may_grow: true,
            threads: Threads::ALL_CORES,
            backend: Backend::chosen(),
        };
        Self { rules, engine: Engine::Auto, settings, watcher: None }
    }

    /// Whether to find the path too. A score alone needs memory for only a few rows.
    pub fn path(mut self, path: bool) -> Self {
        self.settings.path = path;
        self
    }

    /// Which engine to use.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The float type to sum in. This makes the solve float, even on integer cells.
    pub fn sum(mut self, sum: Sum) -> Self {
        self.settings.sum = Some(sum);
        self
    }

    /// The memory budget in bytes, for all goals and threads. It leaves out the caller's grid and
    /// the returned path. Every budget that works gives the same path.
    pub fn memory(mut self, bytes: usize) -> Self {
        (self.settings.memory, self.settings.may_grow) = (bytes, false);
        self
    }

    /// Takes so many `bytes` off the budget, for the caller's own use. The default may still grow.
    #[doc(hidden)]
    pub fn less_memory(mut self, bytes: usize) -> Self {
        self.settings.memory = self.settings.memory.saturating_sub(bytes);
        self
    }

    /// The most threads to use; 0, the default, is one for each core. Small grids start none, and
    /// every number gives the same answer.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads.most = threads;
        self
    }

    /// Calls `watcher` on the calling thread, some hundreds of times a second. If it returns
    /// [`ControlFlow::Break`], the solve stops with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn watch(self, watcher: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Finds the best path through a [`Grid`](crate::Grid), a [`Pairwise`](crate::Pairwise) or a
    /// [`RowSource`](crate::RowSource).
    ///
    /// A sweep takes time in proportion to the open cells, times the ways into each. Integer scores
    /// are exact up to 2^63 - 2 either side of zero.
    ///
    /// # Errors
    /// [`NoPath`](crate::ErrorKind::NoPath), with its cause, if no path obeys the rules. Any other
    /// kind means that the question could not be answered.
    pub fn solve<'i>(&self, input: impl Into<Input<'i>>) -> Result<Solution> {
        let solved = match self.rules.formulas {
            Some(_) => formulas::solve(self, input.into()),
            None => Job::run(self, input.into(), |job| job.solve()),
        };
        self.rules.cut_off_solution(solved)
    }

    /// Finds the best score into every cell, from any start. The `end` plays no part, except that
    /// under `closed` the scores are those from the best column to start in. The table itself is
    /// outside the memory budget.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), but having no path is not an error.
    /// [`Goal::Both`](crate::Goal::Both) is refused.
    pub fn table<'i>(&self, input: impl Into<Input<'i>>) -> Result<ScoreTable> {
        let table = match self.rules.formulas {
            Some(_) => formulas::table(self, input.into()),
            None => Job::run_held(self, input.into(), |job| job.table()),
        };
        table.map(|table| self.rules.cut_off_table(table))
    }

    /// Finds the best score of a whole path to each cell of the `end`, in reading order. Where one
    /// sweep serves the rules, this takes no more memory than a score alone.
    ///
    /// ```
    /// use pathsweep::{Grid, Rules, Scores, Solver};
    ///
    /// let scores = Solver::new(&Rules::default()).end_scores(Grid::from_rows(&[[1, 2], [4, 3]]))?;
    /// assert_eq!(scores, Scores::Int(vec![5, 4]));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`table`](Self::table).
    pub fn end_scores<'i>(&self, input: impl Into<Input<'i>>) -> Result<Scores> {
        let scores = match self.rules.formulas {
            Some(_) => formulas::end_scores(self, input.into()),
            None => Job::run_held(self, input.into(), |job| job.end_scores()),
        };
        scores.map(|scores| self.rules.cut_off_scores(scores))
    }

    /// Checks a path of `(row, column)` cells, and compares it with the best, for each goal.
    ///
    /// ```
    /// use pathsweep::{Grid, Number, Rules, Solver};
    ///
    /// let grid = Grid::from_rows(&[[1, 2], [4, 3]]);
    /// let verdict = Solver::new(&Rules::default()).verify(grid, &[(0, 0), (1, 0)])?[0];
    /// assert_eq!((verdict.score, verdict.best, verdict.is_best), (Number::Int(5), Number::Int(4), false));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`IllegalPath`](crate::ErrorKind::IllegalPath), naming the first illegal step and the rule
    /// that it breaks. Otherwise as for [`solve`](Self::solve).
    pub fn verify<'i>(
        &self,
        input: impl Into<Input<'i>>,
        path: &[(usize, usize)],
    ) -> Result<Vec<Verdict>> {
        let verdicts = match self.rules.formulas {
            Some(_) => formulas::verify(self, input.into(), path),
            None => Job::run_held(&self.path(false), input.into(), |job| verify::verify(job, path)),
        };
        self.rules.cut_off_verdicts(verdicts?)
    }
}
