//! The cost of each step into each cell of a block, worked out from the staged cells and penalties.

use std::ops::Range;

use super::staged::Staged;
use crate::algebra::Lane;
use crate::area::{Area, Pos};
use crate::kernel::{Block, LocalCost};
use crate::problem::{Form, GridTerm, Operand, Staging, StepCost, Target, Window};
use crate::runtime::Reporter;
use crate::simd::{Backend, Prefetch, autovectorize};
use crate::{Grid, Result};

/// What it takes to give a kernel its [`LocalCost`]s.
pub(super) struct LocalCosts<T: Lane> {
    /// Each cost, split into the weight of the cell entered and the rest of the cost.
    costs: Vec<(T::Wide, StepCost<T>)>,
    penalties: Vec<Penalties<T>>,
    /// The rest of each cost at each cell, unless the rest is just a grid of penalties. A rest that
    /// is constant is held as one row, which serves for every row.
    rests: Vec<Staged<T>>,
}

impl<T: Lane> LocalCosts<T> {
    pub fn new(staging: Staging) -> Self {
        let problem = staging.problem;
        let split = |mut cost: StepCost<T>| {
            let entered = cost
                .terms
                .pop_if(|term| term.operand == Operand::ENTERED && term.form == Form::Alone);
            (entered.map_or(T::ZERO.widen(), |term| term.factor), cost)
        };
        let costs: Vec<_> = problem.step_costs(staging.goal).into_iter().map(split).collect();
        let rest = |(_, cost): &(T::Wide, StepCost<T>)| match cost.terms[..] {
            [] => Staged::one_row(problem.cols, T::narrow(cost.constant)),
            _ => Staged::new(),
        };
        let penalties = (0..problem.machine.costs.grids.len()).map(Penalties::new).collect();
        Self { rests: costs.iter().map(rest).collect(), costs, penalties }
    }

    /// Stages the penalties of `window`, and gives a bound on their size. A bad one is refused,
    /// unless it lies on a wall of `cells`.
    pub fn stage_penalties(
        &mut self,
        staging: Staging,
        window: &Window,
        cells: &Block<T>,
    ) -> Result<f64> {
        let mut grids = self.penalties.iter_mut().zip(&window.grids);
        grids.try_fold(0.0, |largest, (penalties, &grid)| {
            Ok(penalties.stage(staging, grid, cells)?.max(largest))
        })
    }

    /// The costs over a block of `cells`, whose penalties have been staged.
    pub fn over(
        &mut self,
        backend: Backend,
        cells: &Block<T>,
        reporter: &mut Reporter,
    ) -> Result<Vec<LocalCost<'_, T>>> {
        let (area, penalties) = (&cells.area, &self.penalties);
        let penalties = |number: usize| penalties[number].block(area);
        let mut costs = Vec::with_capacity(self.costs.len());
        for ((weight, cost), staged) in self.costs.iter().zip(&mut self.rests) {
            let has_constant = cost.constant != T::ZERO.widen();
            let rest = match cost.terms[..] {
                [] => staged.block(area, Prefetch::nothing()),
                [GridTerm { operand: Operand::Grid(number), .. }] if !has_constant => {
                    penalties(number)
                }
                _ => {
                    work_out(backend, cost, (cells, &penalties), staged, reporter)?;
                    staged.block(area, Prefetch::nothing())
                }
            };
            let is_bare = cost.terms.is_empty() && !has_constant;
            costs.push(LocalCost { weight: *weight, rest, is_bare });
        }
        Ok(costs)
    }
}

/// One grid of penalties, over a block.
struct Penalties<T> {
    number: usize,
    staged: Staged<T>,
    /// If the grid's rows are all the same, the columns that have been staged. Each has its own
    /// place in one whole row, so the blocks below need stage only the columns that are new.
    kept: Option<Range<usize>>,
    /// A bound on the size of the penalties in the `kept` columns.
    largest: f64,
    ahead: Prefetch,
}

impl<T: Lane> Penalties<T> {
    fn new(number: usize) -> Self {
        Self { number, staged: Staged::new(), kept: None, largest: 0.0, ahead: Prefetch::nothing() }
    }

    /// Stages `grid`, which lies over `cells`, and gives a bound on its size.
    fn stage(&mut self, staging: Staging, grid: Grid<'_>, cells: &Block<T>) -> Result<f64> {
        let is_one_row = grid.layout.row_stride == 0 && grid.walls.is_none();
        if is_one_row && self.stage_one_row(staging, grid, &cells.area).is_ok() {
            return Ok(self.largest);
        }
        if self.kept.take().is_some() {
            self.staged = Staged::new();
        }
        self.ahead = grid.prefetch(grid.rows * grid.cols);
        let is_unused = |(row, col): Pos| cells.row(row)[col].is_wall();
        let target = self.staged.reserve(grid.shape());
        staging.penalties(self.number, (grid, cells.area.corner()), target, &is_unused)
    }

    fn stage_one_row(&mut self, staging: Staging, grid: Grid<'_>, area: &Area) -> Result<()> {
        let wanted = area.cols.clone();
        if self.kept.is_none() {
            self.staged = Staged::one_row(staging.problem.cols, T::ZERO);
        }
        let kept =
            self.kept.take().filter(|kept| kept.start <= wanted.end && wanted.start <= kept.end);
        let kept = kept.unwrap_or(wanted.start..wanted.start);
        self.kept = Some(kept.start.min(wanted.start)..kept.end.max(wanted.end));
        for cols in [wanted.start..kept.start, kept.end..wanted.end] {
            if !cols.is_empty() {
                let piece = grid.window(0..1, cols.start - wanted.start..cols.end - wanted.start);
                let (piece, target) =
                    ((piece, (area.rows.start, cols.start)), self.staged.columns(cols));
                let size = staging.penalties(self.number, piece, target, &|_| false)?;
                self.largest = self.largest.max(size);
            }
        }
        Ok(())
    }

    fn block(&self, area: &Area) -> Block<'_, T> {
        let block = self.staged.block(area, self.ahead);
        let skipped = if self.kept.is_some() { area.cols.start } else { 0 };
        Block { origin: block.origin + skipped, ..block }
    }
}

/// Fills `out` with the value of `cost` at each of `cells`, a term at a time.
fn work_out<'a, T: Lane>(
    backend: Backend,
    cost: &StepCost<T>,
    (cells, penalties): (&Block<T>, &impl Fn(usize) -> Block<'a, T>),
    out: &mut Staged<T>,
    reporter: &mut Reporter,
) -> Result<()> {
    let (height, width) = cells.area.shape();
    let Target { values, pitch } = out.reserve((height, width));
    for (index, row) in values.chunks_mut(pitch).take(height).enumerate() {
        let row = &mut row[..width];
        row.fill(T::narrow(cost.constant));
        for &term in &cost.terms {
            let operands = match term.operand {
                Operand::Grid(number) => penalties(number).row(index),
                Operand::Cell(step) => {
                    let back = step.dr * cells.pitch as isize + step.dc;
                    &cells.cells[(cells.origin + index * cells.pitch).wrapping_add_signed(-back)..]
                }
            };
            add_term(backend, term, (operands, cells.row(index)), row);
            reporter.work(width)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn add_term<T: Lane>(
    backend: Backend,
    term: GridTerm<T>,
    (operands, cells): (&[T], &[T]),
    costs: &mut [T],
) {
    // The form is fixed for each loop, so that the compiler vectorises it.
    autovectorize!(
        backend,
        match term.form {
            // This form must not read the cell entered, which may be the caller's own and not yet
            // checked.
            Form::Alone =>
                add_each(GridTerm { form: Form::Alone, ..term }, (operands, operands), costs),
            Form::Sum => add_each(GridTerm { form: Form::Sum, ..term }, (operands, cells), costs),
            Form::Difference =>
                add_each(GridTerm { form: Form::Difference, ..term }, (operands, cells), costs),
        }
    );
}

#[inline(always)]
fn add_each<T: Lane>(term: GridTerm<T>, (operands, cells): (&[T], &[T]), costs: &mut [T]) {
    for ((cost, &operand), &cell) in costs.iter_mut().zip(operands).zip(cells) {
        let is_forbidden = cost.is_wall() | operand.is_wall() | cell.is_wall();
        // A wall's own arithmetic could overflow, so zeros stand in for it.
        let [before, operand, cell] =
            [*cost, operand, cell].map(|value| if is_forbidden { T::ZERO } else { value });
        let sum = T::narrow(term.of(operand, cell) + before.widen());
        *cost = if is_forbidden { T::WALL } else { sum };
    }
}
