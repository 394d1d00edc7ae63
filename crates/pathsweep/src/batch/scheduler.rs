//! Sharing the items of a batch between threads, with the budget and the watcher.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::runtime::{finish, start};
use crate::{Error, ErrorKind, Progress, Result, Solver};

/// How often the calling thread tells the watcher, once it has only the others to wait for.
const IDLE_INTERVAL: Duration = Duration::from_millis(5);

/// One item of a batch, and what to solve it with.
#[derive(Clone, Copy, Debug)]
pub struct BatchItem<'a> {
    /// Its place in the batch.
    pub index: usize,
    /// The batch's solver, with this item's share of the memory and the threads.
    pub solver: Solver<'a>,
    /// This item's share of the memory, in bytes.
    pub memory: usize,
}

pub(super) struct Scheduler<'a> {
    solver: Solver<'a>,
    threads: usize,
    /// The only thread that may call the watcher.
    caller: ThreadId,
    done: AtomicU64,
    total: u64,
    is_cancelled: AtomicBool,
}

impl<'a> Scheduler<'a> {
    /// A scheduler for a batch that takes as long as sweeping `work` cells. Its progress runs up to
    /// `total`.
    pub fn new(solver: &Solver<'a>, work: usize, total: u64) -> Self {
        // Threads that never wait for each other pay for their start sooner than those of one sweep.
        let threads = solver.settings.threads;
        let useful = work.checked_div(threads.grain / 8).unwrap_or(usize::MAX);
        Self {
            solver: *solver,
            threads: threads.grant(useful.min(usize::try_from(total).unwrap_or(usize::MAX))),
            caller: thread::current().id(),
            done: AtomicU64::new(0),
            total,
            is_cancelled: AtomicBool::new(false),
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Counts `steps` towards the total.
    pub fn advance(&self, steps: usize) {
        self.done.fetch_add(steps as u64, Relaxed);
    }

    /// Does `work` for each of `count` items, and gives the results in order.
    ///
    /// The error of the first item to fail is that of the whole batch, whichever thread met it.
    /// With `keep_going`, an item that is itself at fault fails alone.
    pub fn run<R: Send + Sync>(
        &self,
        count: usize,
        keep_going: bool,
        work: impl Fn(BatchItem<'_>) -> Result<R> + Sync,
    ) -> Result<Vec<Result<R>>> {
        let is_fatal = |error: &Error| {
            !keep_going || matches!(error.kind(), ErrorKind::Io | ErrorKind::Cancelled)
        };
        let (threads, watcher) = (self.threads.min(count).max(1), |_| self.poll());
        let attempt = |index: usize, sharers: usize| {
            let memory = self.solver.settings.memory / sharers;
            let solver = self.solver.watch(&watcher);
            let solver = if sharers > 1 { solver.memory(memory).threads(1) } else { solver };
            work(BatchItem { index, solver, memory })
        };

        let results: Vec<OnceLock<Result<R>>> = (0..count).map(|_| OnceLock::new()).collect();
        self.share_out(count, threads, &|index| {
            let result = attempt(index, threads);
            let flow = match &result {
                // The item is left for later, when it can have the whole budget.
                Err(error) if error.kind() == ErrorKind::Memory && threads > 1 => {
                    return ControlFlow::Continue(());
                }
                Err(error) if is_fatal(error) => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            results[index].get_or_init(|| result);
            flow
        });

        let settle = |(index, slot): (usize, OnceLock<Result<R>>)| {
            let result = slot.into_inner().unwrap_or_else(|| match self.poll() {
                ControlFlow::Break(()) => Err(cancelled()),
                ControlFlow::Continue(()) => attempt(index, 1),
            });
            match result {
                Err(error) if is_fatal(&error) => Err(error),
                result => Ok(result),
            }
        };
        let results = results.into_iter().enumerate().map(settle).collect();
        if self.is_cancelled.load(Relaxed) { Err(cancelled()) } else { results }
    }

    /// Calls `visit` with each number below `count`, on so many `threads`, until one breaks.
    fn share_out(
        &self,
        count: usize,
        threads: usize,
        visit: &(dyn Fn(usize) -> ControlFlow<()> + Sync),
    ) {
        let (next, has_broken) = (AtomicUsize::new(0), AtomicBool::new(false));
        let take_items = || {
            while !has_broken.load(Relaxed) && self.poll().is_continue() {
                // Items that are under way together lie far apart, so that their threads do not
                // both fault in the same huge page of fresh output.
                let (turn, share) = (next.fetch_add(1, Relaxed), count.div_ceil(threads));
                if turn >= share * threads {
                    break;
                }
                let index = turn % threads * share + turn / threads;
                if index < count && visit(index).is_break() {
                    has_broken.store(true, Relaxed);
                }
            }
        };
        thread::scope(|scope| {
            let (working, all_done) = mpsc::channel::<()>();
            // If the system refuses a thread, the others take its share.
            let others: Vec<_> = std::iter::repeat_n(working, threads - 1)
                .filter_map(|working| {
                    start(scope, move || {
                        take_items();
                        drop(working);
                    })
                })
                .collect();
            take_items();
            while all_done.recv_timeout(IDLE_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                let _ = self.poll();
            }
            others.into_iter().for_each(finish);
        });
    }

    /// Tells the watcher of progress, if this is the calling thread. On any thread, it breaks once
    /// the watcher has cancelled.
    fn poll(&self) -> ControlFlow<()> {
        let Some(watcher) = self.solver.watcher else { return ControlFlow::Continue(()) };
        if !self.is_cancelled.load(Relaxed) && thread::current().id() == self.caller {
            let progress = Progress { done: self.done.load(Relaxed), total: Some(self.total) };
            if watcher(progress).is_break() {
                self.is_cancelled.store(true, Relaxed);
            }
        }
        match self.is_cancelled.load(Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

pub(super) fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "the solve was cancelled")
}
