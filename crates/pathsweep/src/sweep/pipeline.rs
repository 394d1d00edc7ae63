//! Threads that share a sweep of lazy costs. Each computes the costs of a block, waits for its turn,
//! and sweeps that block itself, while the costs are still in its own cache.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::Sweep;
use super::blocks::Blocks;
use crate::Result;
use crate::input::LazyFeed;
use crate::kernel::front_len;
use crate::machine::{CostClass, Machine};
use crate::problem::{Feed, Problem, Window};
use crate::runtime::{Reporter, Threads, finish, start};
use crate::simd::MOST_LANES;

/// How many features take as long to compare as a cell takes to sweep.
const FEATURES_TO_A_SWEEP: usize = 3;
/// How many ways into a cell take as long to sweep as one feature takes to compare.
const WAYS_TO_A_FEATURE: usize = 8;
/// The most steps in one turn. The watcher is not called during a turn, so it cannot cancel one.
const MOST_WORK: usize = 1 << 26;
/// The most scores in a front that threads share, since a larger one would also make a turn too
/// long.
const MOST_SCORES: u128 = 1 << 23;

/// How many of the `threads` are worth using on this many `rows`, whose cells each compare this
/// many `features`. The answer of the solve is the same for any number of threads.
pub(super) fn threads_to_use(
    threads: Threads,
    (problem, blocks): (&Problem, &Blocks),
    features: usize,
    rows: usize,
) -> usize {
    let Machine {
        motion: _,
        automaton: _,
        costs,
        goal: _,
        ceiling: _,
        combine: _,
        scores_start: _,
        starts: _,
        waypoints: _,
        ends: _,
        closed: _,
        transposed: _,
        wraps: _,
        corridor: _,
        walls: _,
        loops: _,
        formulas: _,
    } = problem.machine;
    let (width, ways) = (problem.widest_span(), problem.states.way_count());
    let work = rows.saturating_mul(width).saturating_mul(ways.max(1) + features);
    // Cheap costs or short rows would spend longer passing the turn than they save.
    let is_worth_it = work >= 4 * threads.grain
        && features >= FEATURES_TO_A_SWEEP.max(ways / WAYS_TO_A_FEATURE)
        && width * features >= threads.grain >> 8;
    let has_short_turns =
        width * ways <= MOST_WORK / MOST_LANES && front_len(problem) <= MOST_SCORES;
    if !(costs.class <= CostClass::Weighted && is_worth_it && has_short_turns) {
        return 1;
    }
    threads.grant((1 + features / FEATURES_TO_A_SWEEP).min(blocks.strips_afforded(width)))
}

/// Takes `sweeps` on to row `end`.
#[inline(never)]
pub(super) fn run(
    sweeps: &mut [Sweep],
    (end, threads): (usize, usize),
    costs: &LazyFeed,
    reporter: &mut Reporter,
) -> Result<()> {
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("pipeline"));
    let (problem, top) = (sweeps[0].context.problem, sweeps[0].row);
    let blocks = sweeps[0].blocks_ahead(sweeps[0].context.blocks.shared_by(threads));
    let (unclaimed, turns, swept) = (Mutex::new(top), Turns::new(top), AtomicUsize::new(0));
    let claim = || {
        let mut row = unclaimed.lock().ok().filter(|row| **row < end)?;
        let area = blocks(*row..end);
        *row = area.rows.end;
        Some(area)
    };
    let sweeps = Mutex::new(sweeps);

    let take_turns = |carry_on: &mut dyn FnMut() -> Result<bool>| -> Result<()> {
        let (stop_on_drop, mut feed) = (StopOnDrop(&turns), Feed::Lazy(costs.another()));
        while carry_on()?
            && let Some(area) = claim()
        {
            let begun = Instant::now();
            let cells = feed.window(problem, area.clone())?.expect("only a stream ends early");
            if !turns.wait_for(area.rows.start, begun) {
                break;
            }
            for sweep in sweeps.lock().expect("a panic stops the pipeline").iter_mut() {
                sweep.advance(&Window::plain(area.corner(), cells), &mut Reporter::new(None))?;
            }
            swept.fetch_add(cells.rows * cells.cols, Ordering::Relaxed);
            turns.pass_to(area.rows.end);
        }
        std::mem::forget(stop_on_drop);
        Ok(())
    };
    let mut report = || reporter.tick_each(swept.swap(0, Ordering::Relaxed), problem.states.len());
    thread::scope(|scope| {
        let help = || take_turns(&mut || Ok(turns.run_smoothly()));
        let others: Vec<_> = (1..threads).filter_map(|_| start(scope, help)).collect();
        take_turns(&mut || report().map(|()| true))?;
        others.into_iter().try_for_each(finish)
    })?;
    report()
}

/// Lets the threads sweep their blocks in the order of the rows, and counts the turns that come
/// late.
struct Turns {
    /// The row whose turn it is, or [`Self::STOPPED`].
    row: AtomicUsize,
    taken: AtomicUsize,
    /// How many turns came so late that a thread slept while it waited.
    late: AtomicUsize,
}

impl Turns {
    const STOPPED: usize = usize::MAX;

    fn new(row: usize) -> Self {
        Self { row: row.into(), taken: 0.into(), late: 0.into() }
    }

    /// Waits for the turn of `row`, whose costs this thread began to compute at `begun`. Gives
    /// `false` if the pipeline stops.
    fn wait_for(&self, row: usize, begun: Instant) -> bool {
        // A turn is too short to sleep through, so this spins. But if the wait is far longer than
        // the costs took, the thread whose turn it is has lost its core, and may need this
        // thread's.
        let (patience, mut has_slept) = (4 * begun.elapsed() + Duration::from_millis(1), false);
        while self.row.load(Ordering::Acquire) < row {
            if begun.elapsed() < patience {
                std::hint::spin_loop();
            } else {
                thread::sleep(Duration::from_micros(20));
                has_slept = true;
            }
        }
        self.late.fetch_add(has_slept.into(), Ordering::Relaxed);
        self.row.load(Ordering::Acquire) != Self::STOPPED
    }

    fn pass_to(&self, row: usize) {
        self.taken.fetch_add(1, Ordering::Relaxed);
        self.row.fetch_max(row, Ordering::Release);
    }

    /// Whether few turns have been late. On a busy machine many are, and one thread does better
    /// alone.
    fn run_smoothly(&self) -> bool {
        self.late.load(Ordering::Relaxed) < 3 + self.taken.load(Ordering::Relaxed) / 64
    }
}

/// Stops the other threads if an error or a panic drops it. A thread that ends well forgets it.
struct StopOnDrop<'a>(&'a Turns);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.row.store(Turns::STOPPED, Ordering::Release);
    }
}
