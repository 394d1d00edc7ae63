//! Counting work, and telling the watcher.

use std::ops::ControlFlow;

use crate::{Error, ErrorKind, Result};

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The cells worked through so far, over all passes. A batch counts its items or pairs.
    pub done: u64,
    /// The cells to work through in all, if that is known. It grows when another pass proves needed.
    pub total: Option<u64>,
}

/// Hears of a solve's progress, and may stop it.
pub(crate) type Watcher<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

const WORK_BETWEEN_CALLS: usize = 1 << 18;

/// A [`Reporter`], for code that only needs to let the watcher stop it.
pub(crate) trait Poll {
    /// See [`Reporter::work`].
    fn work(&mut self, steps: usize) -> Result<()>;
}

impl Poll for Reporter<'_> {
    fn work(&mut self, steps: usize) -> Result<()> {
        self.work(steps)
    }
}

/// Counts the work of a solve, and calls the watcher at intervals.
pub(crate) struct Reporter<'a> {
    watcher: Option<Watcher<'a>>,
    progress: Progress,
    /// The work done since the watcher was last called.
    unreported: usize,
}

impl<'a> Reporter<'a> {
    pub fn new(watcher: Option<Watcher<'a>>) -> Self {
        Self { watcher, progress: Progress { done: 0, total: None }, unreported: 0 }
    }

    /// Announces work to come, unless the total already leaves room for it.
    pub fn expect(&mut self, cells: u64) {
        self.progress.total =
            self.progress.total.max(Some(self.progress.done.saturating_add(cells)));
    }

    #[inline]
    pub fn tick(&mut self, cells: usize) -> Result<()> {
        self.tick_each(cells, 1)
    }

    /// Counts finished `cells`, each of which took this many steps of `work`.
    #[inline]
    pub fn tick_each(&mut self, cells: usize, work: usize) -> Result<()> {
        self.progress.done += cells as u64;
        self.work(cells.saturating_mul(work))
    }

    /// Counts `steps` of work that finish no cell.
    #[inline]
    pub fn work(&mut self, steps: usize) -> Result<()> {
        self.unreported = self.unreported.saturating_add(steps);
        if self.unreported < WORK_BETWEEN_CALLS { Ok(()) } else { self.call() }
    }

    #[cold]
    fn call(&mut self) -> Result<()> {
        self.unreported = 0;
        self.progress.total = self.progress.total.map(|total| total.max(self.progress.done));
        match self.watcher {
            Some(watcher) if watcher(self.progress).is_break() => {
                Err(Error::new(ErrorKind::Cancelled, "the solve was cancelled"))
            }
            _ => Ok(()),
        }
    }
}
