//! Counting work, and telling the watcher.

use crate::options::Watcher;
use crate::{Error, ErrorKind, Progress, Result};

const CELLS_BETWEEN_CALLS: u64 = 1 << 18;

pub(crate) struct Meter<'a> {
    watcher: Option<Watcher<'a>>,
    progress: Progress,
    next_call: u64,
}

impl<'a> Meter<'a> {
    pub fn new(watcher: Option<Watcher<'a>>) -> Self {
        Self {
            watcher,
            progress: Progress { done: 0, total: None },
            next_call: CELLS_BETWEEN_CALLS,
        }
    }

    /// Announces work to come, unless the total already leaves room for it.
    pub fn expect(&mut self, cells: u64) {
        self.progress.total =
            self.progress.total.max(Some(self.progress.done.saturating_add(cells)));
    }

    #[inline]
    pub fn tick(&mut self, cells: usize) -> Result<()> {
        self.progress.done += cells as u64;
        if self.progress.done < self.next_call { Ok(()) } else { self.call() }
    }

    #[cold]
    fn call(&mut self) -> Result<()> {
        self.next_call = self.progress.done + CELLS_BETWEEN_CALLS;
        self.progress.total = self.progress.total.map(|total| total.max(self.progress.done));
        match self.watcher {
            Some(watcher) if watcher(self.progress).is_break() => {
                Err(Error::new(ErrorKind::Cancelled, "the solve was cancelled"))
            }
            _ => Ok(()),
        }
    }
}
