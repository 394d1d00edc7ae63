//! Threads that last only as long as their work. With no pool left behind, a forked child can
//! solve too.

use std::panic::resume_unwind;
use std::thread::{self, Scope, ScopedJoinHandle};

/// The bytes of each thread's stack. Unoptimised kernels need more than the default, so this is as
/// much as a main thread has.
const STACK: usize = 8 << 20;

/// The threads that a solve may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads {
    /// The most threads to use, or 0 for one on each core.
    pub most: usize,
    /// How many steps of work make it worth starting a thread. A step is a way into a cell, a
    /// feature compared, or a cell read. Only tests change this.
    pub grain: usize,
}

impl Threads {
    pub const ALL_CORES: Self = Self { most: 0, grain: 1 << 20 };

    /// How many of the `wanted` threads may be used, which is at least one. The cores are counted
    /// only if that matters, since counting them takes longer than a small solve.
    pub fn grant(self, wanted: usize) -> usize {
        let allowed = if self.most == 0 { wanted } else { wanted.min(self.most) };
        if allowed <= 1 || self.is_eager() {
            return allowed.max(1);
        }
        allowed.min(thread::available_parallelism().map_or(1, usize::from))
    }

    /// Whether to start threads even where they cannot pay.
    fn is_eager(self) -> bool {
        self.grain == 0
    }
}

/// Starts `work` on a thread, unless the system refuses one.
pub(crate) fn start<'s, R: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> Option<ScopedJoinHandle<'s, R>> {
    thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok()
}

/// Waits for a thread's result, and passes on its panic.
pub(crate) fn finish<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
