//! What a step between two cells of a [`Graph`] costs.

use super::{Graph, Layout, Node};
use crate::algebra::{Lane, MoveCost};
use crate::area::Pos;
use crate::machine::Motion;
use crate::problem::{Form, Operand, Problem, StepCost};
use crate::{Combine, Goal, Move};

/// The costs of the steps, by their numbers.
pub(super) enum GraphCosts<T: Lane> {
    /// Each cost is just the cell entered.
    Cell,
    Weighted(Vec<MoveCost<T>>),
    Terms(Vec<StepCost<T>>),
    /// Each cost is the cell entered plus an entry of the grid of transitions, which is stored row
    /// after row.
    Transitions,
}

impl<T: Lane> GraphCosts<T> {
    pub fn new(problem: &Problem, goal: Goal) -> Self {
        match problem.machine.motion {
            Motion::Matrix => Self::Transitions,
            _ if problem.machine.costs.has_terms() => Self::Terms(problem.step_costs(goal)),
            _ if !problem.machine.costs.is_weighted() => Self::Cell,
            Motion::Steps(_) => Self::Weighted(problem.costs()),
            Motion::Reach(_) => Self::Weighted(
                (0..=problem.longest_shift()).map(|shift| problem.cost(shift)).collect(),
            ),
        }
    }
}

impl<T: Lane, L: Layout> Graph<'_, T, L> {
    /// The cost of this `number`, for a step from an open cell; or `None` if the step is forbidden.
    #[inline(always)]
    pub fn cost(&self, from: Pos, to: Pos, number: usize) -> Option<T::Wide> {
        let entered = Some(self.cell(to)).filter(|cell| !cell.is_wall())?;
        self.cost_of(entered, (from, to), number)
    }

    #[inline(always)]
    fn cost_of(&self, entered: T, (from, to): (Pos, Pos), number: usize) -> Option<T::Wide> {
        match &self.costs {
            GraphCosts::Cell => Some(entered.widen()),
            GraphCosts::Weighted(costs) => Some(costs[number].of(entered)),
            GraphCosts::Terms(costs) => {
                costs[number].of(entered, to.0, |operand| self.read(operand, to))
            }
            GraphCosts::Transitions => {
                let penalty = self.grids[0][from.1 * self.problem.cols + to.1];
                (!penalty.is_wall()).then(|| entered.widen() + penalty.widen())
            }
        }
    }

    /// What a step of this `number` pays from a grid, if it has one. A wall forbids the step.
    pub fn grid_penalty(&self, (from, to): (Pos, Pos), number: usize) -> Option<T> {
        match &self.problem.machine.motion {
            Motion::Steps(_) => {
                Some(self.read(Operand::Grid(self.problem.machine.costs[number].grid()?), to))
            }
            Motion::Reach(_) => None,
            Motion::Matrix => Some(self.grids[0][from.1 * self.problem.cols + to.1]),
        }
    }

    /// An operand of a step into `to`.
    #[inline(always)]
    fn read(&self, operand: Operand, to: Pos) -> T {
        match operand {
            Operand::Grid(grid) => self.grids[grid][self.place(to)],
            Operand::Cell(step) => self.source(step, to).map_or(T::WALL, |cell| self.cell(cell)),
        }
    }

    /// The cell from which `step` leads to `to`, if there is one.
    #[inline(always)]
    fn source(&self, step: Move, to: Pos) -> Option<Pos> {
        // Only the step that closes a path comes from above the top row.
        if step.dr > to.0 as isize {
            return self.problem.before((self.problem.rows - 1, to.1), Move::new(0, step.dc));
        }
        self.problem.before(to, step)
    }

    /// `score` after a step; or a wall, if the step is forbidden or the sum is too high to hold.
    #[inline(never)]
    pub fn step(&self, score: T, (from, to): (Pos, Pos), number: usize) -> T {
        self.cost(from, to, number)
            .map_or(T::WALL, |cost| self.problem.machine.combine.extend(score, cost))
    }

    /// The least cost of closing a path from `last` round to its `first` cell, and that cost's number.
    pub fn closing(&self, last: Node, first: Pos) -> Option<(T::Wide, usize)> {
        // A sum has paid for the first cell already, so the closing step does not pay for it again,
        // unless every step pays for both its cells.
        let machine = self.problem.machine;
        let is_counted = !machine.costs.pays_for_both_cells() && machine.combine == Combine::Sum;
        let entered = if is_counted { T::ZERO } else { self.cell(first) };
        let mut least: Option<(T::Wide, usize)> = None;
        self.problem.closing_steps(last.state, (last.cell.1, first.1), &mut |number| {
            if let Some(cost) = self.cost_of(entered, (last.cell, first), number)
                && least.is_none_or(|least| cost < least.0)
            {
                least = Some((cost, number));
            }
        });
        least
    }
}

impl<L: Layout> Graph<'_, f64, L> {
    /// Shows `visit` the derivative of a step's cost by each cell that the step pays for. The size
    /// of a difference has no derivative where the two cells are equal, so 0 is used there.
    #[inline(always)]
    pub(super) fn slopes(
        &self,
        (from, to): (Pos, Pos),
        number: usize,
        mut visit: impl FnMut(Pos, f64),
    ) {
        let cost = match &self.costs {
            GraphCosts::Cell | GraphCosts::Transitions => return visit(to, 1.0),
            GraphCosts::Weighted(costs) => return visit(to, costs[number].weight),
            GraphCosts::Terms(costs) => &costs[number],
        };
        for term in cost.terms_in(to.0) {
            let Operand::Cell(step) = term.operand else { continue };
            let (by_left, by_entered) = match term.form {
                Form::Alone => {
                    self.source(step, to).into_iter().for_each(|cell| visit(cell, term.factor));
                    continue;
                }
                Form::Sum => (term.factor, term.factor),
                Form::Difference if self.cell(from) < self.cell(to) => (-term.factor, term.factor),
                Form::Difference if self.cell(from) > self.cell(to) => (term.factor, -term.factor),
                Form::Difference => (0.0, 0.0),
            };
            visit(from, by_left);
            visit(to, by_entered);
        }
    }
}
