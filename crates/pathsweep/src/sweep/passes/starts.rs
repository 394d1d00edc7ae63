//! Where the paths of a pass begin, and what a pass for `closed` may leave out.

use std::ops::Range;

use crate::algebra::Lane;
use crate::area::Area;
use crate::kernel::Front;
use crate::problem::{CellSet, Problem, Task};
use crate::simd::MOST_LANES;
use crate::sweep::Sweep;
use crate::sweep::lanes::with_sweeper;
use crate::{Number, Result};

/// The most rows of a block at a diamond's slanted sides, which the blocks follow in steps.
const STEP_ROWS: usize = 32;

/// The starts of one pass.
pub(super) struct Starts {
    pub cells: CellSet,
    pub potentials: Option<Potentials>,
    /// The cells that the paths can visit, if the pass is to sweep only those.
    pub diamond: Option<Diamond>,
    /// Whether the pass must find the size of the largest cell. Reading in place gives only a loose
    /// bound on it, so such a pass stages its cells.
    pub measures_cells: bool,
}

/// What a path pays to start in the top row, on top of its first cell.
pub(super) struct Potentials {
    /// The potential of each column of the starts' hull. None is negative, and infinity forbids the
    /// start.
    pub values: Vec<f64>,
    /// A bound on the size of a first cell with its potential.
    pub largest_opening: f64,
}

/// The cells that a path can visit, if it leaves some columns of the top row and comes round to
/// them again.
pub(super) struct Diamond {
    cols: Range<usize>,
    /// The most columns that a step shifts by.
    spread: usize,
}

impl Starts {
    pub fn plain(cells: CellSet) -> Self {
        Self { cells, potentials: None, diamond: None, measures_cells: false }
    }

    /// Takes a new `sweep`, of any leg of a pass from these starts, on to row `end`.
    pub fn run(&self, sweep: &mut Sweep, end: usize, task: &mut Task) -> Result<()> {
        sweep.context.in_place &= !self.measures_cells;
        let is_first_leg = sweep.context.endpoints.seeds.is_none();
        if let Some(potentials) = self.potentials.as_ref().filter(|_| is_first_leg) {
            sweep.context.largest.cell = potentials.largest_opening;
            self.advance(sweep, 1, task)?;
            let first = self.cells.hull.cols.start;
            with_sweeper!(&mut sweep.sweeper, sweeper => potentials.add_to(&mut sweeper.front, first));
        }
        self.advance(sweep, end, task)
    }

    fn advance(&self, sweep: &mut Sweep, end: usize, task: &mut Task) -> Result<()> {
        let Some(diamond) = &self.diamond else {
            return Sweep::run_all(std::slice::from_mut(sweep), end, task.feeds, task.reporter);
        };
        let problem = sweep.context.problem;
        while sweep.row < end {
            let area = diamond.trim(problem, sweep.next_block(end));
            let Some(window) = task.feeds.window(problem, area)? else { break };
            sweep.advance(&window, task.reporter)?;
            task.reporter.tick(window.area.rows.len() * window.area.cols.len())?;
        }
        Ok(())
    }
}

impl Potentials {
    /// Adds these to the scores of the top row, from column `first` on.
    fn add_to<T: Lane>(&self, front: &mut Front<T>, first: usize) {
        let scores = &mut front.ring.newest()[front.margin + first..];
        for (score, &potential) in scores.iter_mut().zip(&self.values) {
            *score = match potential.is_finite() {
                true => score.plus(T::from_number(Number::Float(potential))),
                false => T::WALL,
            };
        }
        front.end_row();
    }
}

impl Diamond {
    /// The diamond of the closed paths that start in `cols`.
    pub fn new(problem: &Problem, cols: Range<usize>) -> Self {
        let shifts = problem.moves.iter().map(|step| step.dc.unsigned_abs());
        Self { cols, spread: shifts.fold(problem.longest_shift(), usize::max) }
    }

    /// A range of columns that holds all of the diamond's cells in these `rows`.
    fn cols_in(&self, problem: &Problem, rows: Range<usize>) -> Range<usize> {
        let steps = (rows.end - 1).min(problem.rows - rows.start);
        let margin = self.spread.saturating_mul(steps).min(problem.cols);
        let (first, end) = (self.cols.start.checked_sub(margin), self.cols.end + margin);
        if problem.machine.wraps && (first.is_none() || end > problem.cols) {
            return 0..problem.cols;
        }
        // Whole vectors are the quickest to sweep.
        first.unwrap_or(0) / MOST_LANES * MOST_LANES..end.next_multiple_of(MOST_LANES)
    }

    /// The part of `block` to sweep next. It is never empty.
    fn trim(&self, problem: &Problem, block: Area) -> Area {
        let part = |rows: Range<usize>| {
            block.within(&Area { cols: self.cols_in(problem, rows.clone()), rows })
        };
        let top = block.rows.start;
        if part(top..top + 1).cols == block.cols {
            return block;
        }
        let Area { rows, cols } = part(top..block.rows.end.min(top + STEP_ROWS));
        let first = block.cols.start;
        Area { rows, cols: if cols.is_empty() { first..first + 1 } else { cols } }
    }
}
