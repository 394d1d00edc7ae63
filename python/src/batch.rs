//! Solving many grids at once, on threads that last only as long as the call. With no pool left
//! behind, a forked child can solve too.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;

use pathsweep::{Error, ErrorKind, Progress, Result};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::best::Best;
use crate::error::{InputError, carry, raise};
use crate::input::Input;
use crate::request::Request;
use crate::watch::{INTERVAL, Watch};

/// The work that pays for starting a thread, in swept cells.
const WORK_PER_THREAD: usize = 1 << 17;
/// What it costs to begin a solve, and to search a cell, in swept cells.
const ITEM_WORK: usize = 2048;
const SEARCH_WORK: usize = 64;
/// As much as a main thread has: unoptimised kernels need more than the default.
const STACK: usize = 8 << 20;

/// A grid, and its mask of walls.
pub type Item<'py> = (Bound<'py, PyAny>, Option<Bound<'py, PyAny>>);

pub struct Batch<'a> {
    request: &'a Request,
    /// Each with its place in the batch.
    inputs: Vec<(usize, Result<Input>)>,
    /// Whether an item that is bad or has no path fails alone.
    keep_going: bool,
}

impl<'a> Batch<'a> {
    pub fn new(items: &[Item<'_>], request: &'a Request) -> PyResult<Self> {
        let input = |(grid, walls): &Item<'_>| match Input::new(grid, walls.as_ref(), request) {
            Err(bad) if bad.is_instance_of::<InputError>(grid.py()) => {
                Ok(Err(carry(grid.py(), bad)))
            }
            input => input.map(Ok),
        };
        let inputs = items.iter().map(input).collect::<PyResult<Vec<_>>>()?;
        Ok(Self { request, inputs: inputs.into_iter().enumerate().collect(), keep_going: false })
    }

    pub fn without_empty_items(mut self) -> Self {
        let is_empty = |input: &Input| matches!(input.shape(), (0, _) | (_, 0));
        self.inputs.retain(|(_, input)| !input.as_ref().is_ok_and(is_empty));
        self
    }

    /// Solves each item, and on the same thread hands its place and its answer to `finish`.
    pub fn solve<R: Send + Sync>(
        &self,
        watch: &Watch,
        finish: impl Fn(usize, pathsweep::Best) -> R + Sync,
    ) -> Result<Vec<Result<R>>> {
        let (count, threads) = (self.inputs.len(), self.threads());
        let (caller, done) = (thread::current().id(), AtomicUsize::new(0));
        let poll = || match thread::current().id() == caller {
            true => watch.poll(done.load(Relaxed) as u64, Some(count as u64)),
            false => watch.check(),
        };
        let watcher = |_: Progress| poll();
        let solve = |index: usize, sharers: usize| {
            let (place, input) = &self.inputs[index];
            let input = input.as_ref().map_err(|bad| Error::new(bad.kind(), bad.to_string()))?;
            let solver = self.request.solver().watch(&watcher);
            let solver = if sharers > 1 { solver.threads(1) } else { solver };
            let solution =
                input.run(solver, self.request.memory / sharers, |it, on| it.solve(on))?;
            Ok(finish(*place, solution.into_answers().swap_remove(0)))
        };

        let results: Vec<OnceLock<Result<R>>> = (0..count).map(|_| OnceLock::new()).collect();
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let take_items = || {
            while !has_failed.load(Relaxed) && poll().is_continue() {
                // Items that are under way together lie far apart, so that their threads do not
                // both fault in the same huge page of fresh output.
                let (turn, share) = (next.fetch_add(1, Relaxed), count.div_ceil(threads));
                if turn >= share * threads {
                    break;
                }
                let index = turn % threads * share + turn / threads;
                let Some(slot) = results.get(index) else { continue };
                let result: Result<R> = solve(index, threads);
                match &result {
                    // It is left for later, when it can have the whole budget.
                    Err(error) if error.kind() == ErrorKind::Memory && threads > 1 => continue,
                    Err(error) if self.is_fatal(error) => has_failed.store(true, Relaxed),
                    _ => {}
                }
                slot.get_or_init(|| result);
                done.fetch_add(1, Relaxed);
            }
        };
        together(threads, take_items, || _ = poll());

        // In order, so that the first bad item is the one reported, whichever thread met it.
        let settle = |(index, slot): (usize, OnceLock<Result<R>>)| {
            let result = slot.into_inner().unwrap_or_else(|| match poll().is_break() {
                true => Err(Error::new(ErrorKind::Cancelled, "the solve was cancelled")),
                false => solve(index, 1),
            });
            match result.map_err(|error| error.within(format!("item {}", self.inputs[index].0))) {
                Err(error) if self.is_fatal(&error) => Err(error),
                result => Ok(result),
            }
        };
        results.into_iter().enumerate().map(settle).collect()
    }

    fn is_fatal(&self, error: &Error) -> bool {
        !self.keep_going || matches!(error.kind(), ErrorKind::Io | ErrorKind::Cancelled)
    }

    fn threads(&self) -> usize {
        let cell_work = if self.request.rules.get().checked.can_loop() { SEARCH_WORK } else { 1 };
        let work = self.inputs.iter().flat_map(|(_, input)| input).map(Input::shape).fold(
            0,
            |work: usize, shape| {
                let cells = shape.0.saturating_mul(shape.1);
                work.saturating_add(cells.saturating_mul(cell_work)).saturating_add(ITEM_WORK)
            },
        );
        match ((work / WORK_PER_THREAD).min(self.inputs.len()), self.request.threads) {
            (..=1, _) => 1,
            (useful, 0) => useful.min(thread::available_parallelism().map_or(1, usize::from)),
            (useful, most) => useful.min(most),
        }
    }
}

/// Runs `work` on so many `threads`, this one among them. Calls `idle` while it waits for the rest.
fn together(threads: usize, work: impl Fn() + Sync, idle: impl Fn()) {
    thread::scope(|scope| {
        let (working, all_done) = mpsc::channel::<()>();
        for _ in 1..threads {
            let (working, work) = (working.clone(), &work);
            // If the system refuses a thread, the others take its share.
            let _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                work();
                drop(working);
            });
        }
        drop(working);
        work();
        while all_done.recv_timeout(INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
            idle();
        }
    });
}

/// Solves each `(grid, walls)`. With `keep_going`, an item's error takes the place of its result.
/// Errors count the items from `first`.
#[pyfunction]
pub fn solve_items<'py>(
    items: Vec<Item<'py>>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: &Bound<'py, PyDict>,
    keep_going: bool,
    first: usize,
) -> PyResult<Vec<Py<PyAny>>> {
    let py = keywords.py();
    let request = Request::new(py, preset, Some(keywords))?.for_one_goal()?;
    let mut batch = Batch { keep_going, ..Batch::new(&items, &request)? };
    batch.inputs.iter_mut().for_each(|(place, _)| *place += first);
    let results = Watch::over(py, request.progress, |watch| batch.solve(watch, |_, best| best))?;
    let convert = |result| match result {
        Ok(best) => Best::from_core(py, best)?.into_py_any(py),
        Err(error) => Ok(raise(py, error).into_value(py).into_any()),
    };
    results.into_iter().map(convert).collect()
}
