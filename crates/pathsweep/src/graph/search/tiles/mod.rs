//! Search on vectors, a tile of 16 x 16 cells at a time, for moves of up to two rows and columns.
//!
//! ```text
//! take the waiting tile with the least bound on a whole path through its new scores
//! relax its rows until no score in it falls
//! offer its neighbours what steps over its border, and each one waits if a score in it fell
//! stop when no bound is below the best end
//! ```
//!
//! A tile may be visited several times, and a cell may hold a score that is not yet its best. But
//! relaxing has just one fixed point in whatever order it is done, so the result is Dijkstra's to
//! the bit. Nothing depends on the width of a vector, so the path is the same on every back end.

mod bound;
mod kernel;
mod path;
mod planes;
mod row;
mod store;
mod survey;

use std::ops::Range;

use bound::{Bound, Priority};
use kernel::{Border, Landings, TileKernel};
use planes::Stager;
pub(super) use store::Footprint;
use store::TileStore;

use super::heap::Heap;
use super::memory::Allowance;
use super::{least, set_bits};
use crate::algebra::{Float, Lane};
use crate::area::{Area, Pos};
use crate::machine::{Automaton, Machine, Motion};
use crate::problem::{CellSet, Outcome, Problem, Task};
use crate::runtime::{Reporter, pages};
use crate::{Cell, Combine, Goal, Grid, Move, Result};

/// How many rows a tile has, and how many columns.
const SIDE: usize = 16;

/// Whether tiles can take this machine, on an input of `shape`. A thin grid would be mostly padding.
pub(super) fn serve(machine: &Machine, shape: Pos) -> bool {
    let Machine {
        motion: Motion::Steps(steps),
        automaton: Automaton::Single(_),
        costs: _,
        goal: _,
        ceiling: _,
        combine: _,
        scores_start: _,
        starts: _,
        waypoints: _,
        ends: _,
        closed: false,
        transposed: _,
        wraps: false,
        corridor: _,
        walls: _,
        loops: _,
        formulas: None,
    } = machine
    else {
        return false;
    };
    let is_short_and_new = |(by, step): (usize, &Move)| {
        (1..=2).contains(&step.dr.abs().max(step.dc.abs())) && !steps[..by].contains(step)
    };
    shape.0.min(shape.1) >= SIDE && steps.iter().enumerate().all(is_short_and_new)
}

/// The part of a path up to its first waypoint, between two, or on from the last.
struct TiledLeg<T> {
    starts: CellSet,
    /// The score of the legs before, if there are any.
    so_far: Option<T>,
    /// Where the leg may end, or `None` to find the score of every cell.
    ends: Option<CellSet>,
}

pub(super) struct Tiles<'a, 'i, T: Float> {
    problem: &'a Problem<'a>,
    store: TileStore<'a, 'i, T>,
    kernel: TileKernel<T>,
    /// A lower bound on the cost of any step.
    least_step: T,
    /// Scores from here up may have been rounded, where they should be exact integers.
    inexact: f64,
    reporter: &'a mut Reporter<'i>,
}

impl<'a, 'i, T: Float + Cell> Tiles<'a, 'i, T> {
    /// Finds the best path, unless the numbers are too large for the lanes.
    pub fn solve(
        problem: &'a Problem<'a>,
        goal: Goal,
        task: &'a mut Task<'_, 'i>,
        allowance: Allowance,
    ) -> Result<Option<Outcome<f64>>> {
        let mut path = task.settings.path.then(Vec::new);
        let Some(mut tiles) = Self::new(problem, goal, task, allowance)? else { return Ok(None) };
        let mut leg = TiledLeg::everywhere(problem);
        for waypoint in 0..=problem.waypoints.len() {
            let next = problem.waypoints.get(waypoint).map(|&cell| CellSet::cell(cell));
            leg.ends = Some(next.unwrap_or_else(|| problem.end.clone()));
            let Some((score, end)) = tiles.search(&leg)? else {
                let is_missed = waypoint < problem.waypoints.len();
                return Ok(Some(if is_missed {
                    Outcome::Missed { waypoint }
                } else {
                    tiles.stuck()
                }));
            };
            if score.to_f64() >= tiles.inexact {
                return Ok(None);
            }
            if let Some(path) = &mut path {
                append(path, tiles.path(&leg, end)?)?;
            }
            leg = TiledLeg { starts: CellSet::cell(end), so_far: Some(score), ends: None };
        }
        Ok(leg.so_far.map(|score| Outcome::Found { score: Lane::convert(score), path }))
    }

    /// Shows `visit` the scores of each tile that a path reaches. Returns `false`, having shown
    /// none, if the numbers are too large for the lanes.
    pub fn tabulate(
        problem: &'a Problem<'a>,
        task: &'a mut Task<'_, 'i>,
        allowance: Allowance,
        visit: &mut dyn FnMut(&Area, Grid<'_>),
    ) -> Result<bool> {
        let Some(tiles) = Self::everywhere(problem, task, allowance)? else { return Ok(false) };
        let Self { store, reporter, .. } = tiles;
        let scores = |slot| store.scores(slot).as_flattened();
        for slot in store.slots() {
            let area = store.area(slot);
            let (rows, cols) = area.shape();
            visit(&area, Grid::new(scores(slot), (SIDE, SIDE))?.window(0..rows, 0..cols));
            reporter.work(SIDE * SIDE)?;
        }
        Ok(true)
    }
}

impl<'a, 'i, T: Float> Tiles<'a, 'i, T> {
    /// Finds the score of every cell, unless the numbers are too large for the lanes.
    fn everywhere(
        problem: &'a Problem<'a>,
        task: &'a mut Task<'_, 'i>,
        allowance: Allowance,
    ) -> Result<Option<Self>> {
        let tiles = Self::new(problem, problem.machine.goal, task, allowance)?;
        let Some(mut tiles) = tiles else { return Ok(None) };
        tiles.search(&TiledLeg::everywhere(problem))?;
        let rounded = tiles.inexact..f64::INFINITY;
        for slot in tiles.store.slots().filter(|_| !rounded.is_empty()) {
            let mut scores = tiles.store.scores(slot).as_flattened().iter();
            if scores.any(|score| rounded.contains(&score.to_f64())) {
                return Ok(None);
            }
            tiles.reporter.work(SIDE * SIDE)?;
        }
        Ok(Some(tiles))
    }

    /// Reads the input once, to refuse what is wrong with it. Gives `None` if a sum might overflow,
    /// or the cost of a step between integers might be rounded.
    fn new(
        problem: &'a Problem<'a>,
        goal: Goal,
        task: &'a mut Task<'_, 'i>,
        allowance: Allowance,
    ) -> Result<Option<Self>> {
        let (machine, backend) = (problem.machine, task.settings.backend);
        let inexact = if task.sum().is_none() { T::EXACT } else { f64::INFINITY };
        let footprint = Footprint::new::<T>(machine, task.shape(), task.budget());
        let mut stager = Stager::new(problem, goal, backend, task.feeds);
        let (costs, reporter) = (problem.step_costs::<T>(goal), &mut *task.reporter);

        let extremes = survey::read::<T>(&mut stager, reporter)?;
        let largest_step = problem.largest_step(extremes.largest);
        // No leg visits a cell twice, and a rounded sum rises by at most twice its step.
        let most_steps =
            (problem.rows * problem.cols + 1) as f64 * (problem.waypoints.len() + 1) as f64;
        if largest_step >= inexact || 2.0 * most_steps * largest_step >= T::LARGEST {
            return Ok(None);
        }
        let least_step = extremes.least_step(&costs);
        if machine.combine == Combine::Sum && least_step < T::ZERO {
            survey::refuse_gains(&mut stager, &costs, reporter)?;
        }
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("tiles of {}", std::any::type_name::<T>()));
        let store = TileStore::new(stager, footprint, allowance, reporter)?;
        let kernel = TileKernel::new(problem, costs, backend);
        Ok(Some(Self { problem, store, kernel, least_step, inexact, reporter }))
    }

    /// Finds the best score of a `leg`, and the end that has it.
    fn search(&mut self, leg: &TiledLeg<T>) -> Result<Option<(T, Pos)>> {
        let bound = Bound::new(self.problem, self.least_step, leg.ends.as_ref());
        let mut waiting = TileQueue { heap: Heap::new(self.store.capacity())?, bound };
        self.store.forget_scores(self.reporter)?;
        for (row, col) in leg.starts.cells() {
            let (loaded, slot) = (self.store.loaded(), self.store.load((row / SIDE, col / SIDE))?);
            self.store.refresh(slot)?;
            let opening = leg.opening(self.problem, self.store.value((row, col)));
            waiting.offer(&mut self.store, slot, [((row % SIDE, col % SIDE), opening)].into_iter());
            self.report(1, loaded)?;
        }

        let (mut best, ceiling) = (None::<(T, Pos)>, self.problem.ceiling());
        while let Some((priority, slot)) = waiting.heap.peek()
            && priority.bound <= ceiling
            && best.is_none_or(|(score, _)| priority.bound < score.to_f64())
        {
            waiting.heap.remove_first();
            if let Some((_, next)) = waiting.heap.peek() {
                self.store.prefetch(next);
            }
            let loaded = self.store.loaded();
            let (tile, is_first_visit) = self.store.visit(slot)?;
            let relaxation = self.kernel.relax(tile);
            self.spread(slot, &relaxation.border, &mut waiting)?;
            if let Some(landings) =
                self.kernel.landings(self.store.scores(slot), relaxation.changed)
            {
                self.land(slot, &landings, &mut waiting)?;
            }
            if let Some(ends) = &leg.ends {
                best = self.best_end(slot, relaxation.changed, ends, best);
            }
            self.reporter.tick(usize::from(is_first_visit) * SIDE * SIDE)?;
            self.report(relaxation.rows_relaxed, loaded)?;
        }
        Ok(best)
    }

    /// Reports the work of relaxing `rows` rows, and of the tiles read since the store had `loaded`
    /// of them.
    fn report(&mut self, rows: usize, loaded: usize) -> Result<()> {
        self.reporter.work(rows * SIDE + (self.store.loaded() - loaded) * self.store.work_of_a_read)
    }

    /// Offers the neighbours of a tile the scores that step over its `border`.
    fn spread(&mut self, slot: usize, border: &Border<T>, waiting: &mut TileQueue) -> Result<()> {
        const LAST: usize = SIDE - 1;
        // A step off the grid has no score, so a neighbour that is offered one exists.
        let (row, col) = self.store.tile(slot);
        let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        let mut offer = |tile: Pos, scores: &[T], first: Pos, (dr, dc): Pos| -> Result<()> {
            if scores.iter().fold(false, |any, score| any | !score.is_wall()) {
                let slot = self.store.load(tile)?;
                let cells = (0..).map(|place| (first.0 + place * dr, first.1 + place * dc));
                waiting.offer(&mut self.store, slot, cells.zip(scores.iter().copied()));
            }
            Ok(())
        };
        offer((above, col), &border.above, (LAST, 0), (0, 1))?;
        offer((row + 1, col), &border.below, (0, 0), (0, 1))?;
        for (scores, col, edge) in [(&border.left, left, LAST), (&border.right, col + 1, 0)] {
            offer((row, col), &scores[1..=SIDE], (0, edge), (1, 0))?;
            for (score, row, corner) in [(scores[0], above, LAST), (scores[SIDE + 1], row + 1, 0)] {
                if !score.is_wall() {
                    offer((row, col), &[score], (corner, edge), (0, 0))?;
                }
            }
        }
        Ok(())
    }

    /// Offers the neighbours of a tile the scores that leap out of it.
    fn land(&mut self, slot: usize, landings: &Landings<T>, waiting: &mut TileQueue) -> Result<()> {
        // The lines of the landings that lie in the tile before, in this one, and in the one after.
        const LINES: [Range<usize>; 3] = [0..2, 2..SIDE + 2, SIDE + 2..SIDE + 4];
        let (row, col) = self.store.tile(slot);
        for (down, across) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)] {
            let area = Area { rows: LINES[down].clone(), cols: LINES[across].clone() };
            if area.cells().any(|(row, col)| !landings[row][col].is_wall()) {
                let slot = self.store.load((row + down - 1, col + across - 1))?;
                let within = |line: usize| (line + SIDE - 2) % SIDE;
                let offers =
                    area.cells().map(|(row, col)| ((within(row), within(col)), landings[row][col]));
                waiting.offer(&mut self.store, slot, offers);
            }
        }
        Ok(())
    }

    /// The better of `best` and the `ends` in the `changed` rows of a tile.
    fn best_end(
        &self,
        slot: usize,
        changed: u32,
        ends: &CellSet,
        mut best: Option<(T, Pos)>,
    ) -> Option<(T, Pos)> {
        let area = self.store.area(slot);
        if area.within(&ends.hull).is_empty() {
            return best;
        }
        for row in set_bits(changed.into()).map(|row| area.rows.start + row) {
            for col in ends.in_row(row, area.cols.clone()).flatten() {
                let score = self.store.scores(slot)[row % SIDE][col % SIDE];
                if score < best.map_or(T::WALL, |(score, _)| score) {
                    best = Some((score, (row, col)));
                }
            }
        }
        best
    }

    /// The outcome of a search that reached no end.
    fn stuck(&self) -> Outcome<f64> {
        Outcome::stuck(self.store.slots().flat_map(|slot| {
            let rows = self.store.area(slot).rows.zip(self.store.scores(slot));
            rows.filter(|(_, scores)| scores.iter().any(|score| !score.is_wall()))
                .map(|(row, _)| row)
        }))
    }
}

impl<T: Lane> TiledLeg<T> {
    /// The leg from the problem's starts to every cell.
    fn everywhere(problem: &Problem) -> Self {
        Self { starts: problem.start.clone(), so_far: None, ends: None }
    }

    /// The score at a start whose cell is `value`.
    fn opening(&self, problem: &Problem, value: T) -> T {
        self.so_far.unwrap_or_else(|| problem.opening(value))
    }
}

/// The tiles that have scores to pass on.
struct TileQueue {
    heap: Heap<Priority>,
    bound: Bound,
}

impl TileQueue {
    /// Offers scores to cells of the tile in `slot`. The tile is queued if any of its scores falls.
    #[inline(always)]
    fn offer<T: Float>(
        &mut self,
        store: &mut TileStore<T>,
        slot: usize,
        offers: impl Iterator<Item = (Pos, T)>,
    ) {
        let (tile, mut lowest) = (store.tile_mut(slot), T::WALL);
        for ((row, col), score) in offers.filter(|(_, score)| !score.is_wall()) {
            let old = &mut tile.scores[row][col];
            *tile.dirty |= u32::from(score < *old) << row;
            lowest = least(lowest, if score < *old { score } else { T::WALL });
            *old = least(*old, score);
        }
        if !lowest.is_wall() {
            self.heap.lower(slot, self.bound.priority(lowest.to_f64(), &store.area(slot)));
        }
    }
}

/// Adds a `leg` to a `path`, whose last cell is its first.
fn append(path: &mut Vec<Pos>, leg: Vec<Pos>) -> Result<()> {
    if path.is_empty() {
        *path = leg;
    } else {
        pages::reserve(path, leg.len())?;
        path.extend(&leg[1..]);
    }
    Ok(())
}
