//! Threads that share a sweep of lazy costs. Each computes the costs of a block, waits for its turn,
//! and sweeps that block itself, while the costs are still in its own cache.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Sweep;
use crate::Result;
use crate::crew::{finish, start};
use crate::frame::Area;
use crate::grid::{Costs, Feed};
use crate::meter::Meter;

/// In place of the row whose turn it is: a thread has failed, and the rest must stop.
const STOPPED: usize = usize::MAX;

/// Stops the other threads if an error or a panic drops it. A thread that ends well forgets it.
struct Baton<'a>(&'a AtomicUsize);

impl Drop for Baton<'_> {
    fn drop(&mut self) {
        self.0.store(STOPPED, Ordering::Release);
    }
}

/// Takes `sweeps` on to row `end`.
#[inline(never)]
pub(super) fn run(
    sweeps: &mut [Sweep],
    (end, threads): (usize, usize),
    costs: &Costs,
    meter: &mut Meter,
) -> Result<()> {
    let (course, top) = (sweeps[0].context.course, sweeps[0].row);
    let blocks = sweeps[0].blocks_ahead(sweeps[0].context.blocks.shared_by(threads));
    let (unclaimed, turn, swept) = (Mutex::new(top), AtomicUsize::new(top), AtomicUsize::new(0));
    let claim = || {
        let mut row = unclaimed.lock().ok().filter(|row| **row < end)?;
        let area = blocks(*row..end);
        *row = area.rows.end;
        Some(area)
    };
    let sweeps = Mutex::new(sweeps);

    let take_turns = |between_turns: &mut dyn FnMut() -> Result<()>| {
        let (baton, mut feed) = (Baton(&turn), Feed::Costs(costs.another()));
        while let Some(area) = claim() {
            let cells = feed.window(course, area.clone())?.expect("only a stream ends early");
            let Area { rows, cols } = area;
            // A turn is too short to sleep through.
            while turn.load(Ordering::Acquire) < rows.start {
                thread::yield_now();
            }
            if turn.load(Ordering::Acquire) == STOPPED {
                break;
            }
            for sweep in sweeps.lock().expect("a panic stops the relay").iter_mut() {
                sweep.advance(cols.clone(), cells)?;
            }
            swept.fetch_add(cells.rows * cells.cols, Ordering::Relaxed);
            turn.fetch_max(rows.end, Ordering::Release);
            between_turns()?;
        }
        std::mem::forget(baton);
        Ok(())
    };
    let mut report =
        || meter.tick_each(swept.swap(0, Ordering::Relaxed), course.rules.states.len());
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| start(scope, || take_turns(&mut || Ok(())))).collect();
        take_turns(&mut report)?;
        others.into_iter().try_for_each(finish)
    })?;
    report()
}
