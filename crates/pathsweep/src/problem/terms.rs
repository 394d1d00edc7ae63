//! The cost of a step on this grid, as a list of terms in a lane type.
//!
//! Here a term reads one value near the cell entered, and multiplies it. So the mean of two cells, a grid
//! of penalties and a corner that may not be cut are all data, which any engine can work through.

use std::sync::Arc;

use super::Problem;
use crate::algebra::{Lane, MoveCost};
use crate::machine::{Cost, Reads};
use crate::{Goal, Move, Number};

/// The value that a term reads. If it is a wall, the step is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// The cell from which this move would lead to the cell entered.
    Cell(Move),
    /// The grid of penalties of this number, at the cell entered.
    Grid(usize),
}

impl Operand {
    pub const ENTERED: Self = Self::Cell(Move::new(0, 0));
}

/// What a term does with its operand, before it multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Takes the operand as it is.
    Alone,
    /// Adds the cell entered.
    Sum,
    /// Takes the size of its difference from the cell entered.
    Difference,
}

/// One term of a step's cost, with its operand turned and fitted to this grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridTerm<T: Lane> {
    pub operand: Operand,
    pub form: Form,
    pub factor: T::Wide,
}

impl<T: Lane> GridTerm<T> {
    /// The value of this term. Neither `operand` nor `entered` may be a wall.
    #[inline(always)]
    pub fn of(self, operand: T, entered: T) -> T::Wide {
        let (operand, entered) = (operand.widen(), entered.widen());
        self.factor
            * match self.form {
                Form::Alone => operand,
                Form::Sum => operand + entered,
                Form::Difference if operand < entered => entered - operand,
                Form::Difference => operand - entered,
            }
    }
}

/// The cost of one step, as the engines minimise it.
#[derive(Clone, Debug)]
pub(crate) struct StepCost<T: Lane> {
    pub constant: T::Wide,
    /// The terms are added to the constant in this order, which fixes the rounding.
    pub terms: Vec<GridTerm<T>>,
    /// See [`Cost::stretches`].
    pub stretches: Arc<[f64]>,
}

impl<T: Lane> StepCost<T> {
    /// The terms of a step into `row`.
    #[inline(always)]
    pub fn terms_in(&self, row: usize) -> impl Iterator<Item = GridTerm<T>> {
        let stretch = self.stretches.get(row).map(|&stretch| T::wide(stretch.into()));
        self.terms.iter().map(move |&term| match (stretch, term.operand) {
            (Some(stretch), Operand::Cell(_)) => GridTerm { factor: term.factor * stretch, ..term },
            _ => term,
        })
    }

    /// The cost of entering an open cell in `row`, or `None` if the step is forbidden there.
    #[inline(always)]
    pub fn of(&self, entered: T, row: usize, read: impl Fn(Operand) -> T) -> Option<T::Wide> {
        self.terms_in(row).try_fold(self.constant, |cost, term| {
            let operand =
                if term.operand == Operand::ENTERED { entered } else { read(term.operand) };
            (!operand.is_wall()).then(|| term.of(operand, entered) + cost)
        })
    }
}

impl Problem<'_> {
    /// The cost of each [way](crate::machine::Way) of the `moves`, by its number.
    pub fn step_costs<T: Lane>(&self, goal: Goal) -> Vec<StepCost<T>> {
        let number = |number: Number| T::wide(number);
        let term = |operand, form, factor| GridTerm { operand, form, factor };
        let step_cost = |(cost, price): (&Cost, MoveCost<T>)| {
            let (left, mut terms) = (Operand::Cell(self.moves[cost.by]), Vec::new());
            for part in cost.others.iter().chain([&cost.cells]) {
                let factor = number(part.factor);
                match part.reads {
                    Reads::Entered => terms.push(term(Operand::ENTERED, Form::Alone, factor)),
                    Reads::Mean => terms.push(term(left, Form::Sum, factor * number(0.5.into()))),
                    // Under `max` the cells are negated, which leaves the size of a difference as it is.
                    Reads::Difference => {
                        let sign = if goal == Goal::Max { -1 } else { 1 };
                        terms.push(term(left, Form::Difference, factor * number(sign.into())));
                    }
                    Reads::Touched => {
                        let cells = self.touched(cost.by).into_iter().map(Operand::Cell);
                        terms.extend(cells.map(|cell| term(cell, Form::Alone, factor)));
                    }
                    Reads::Crossed(cell) => {
                        let cell = self.fit(self.orientation.turn(cell, self.machine.transposed));
                        terms.push(term(Operand::Cell(cell), Form::Alone, factor));
                    }
                    Reads::Grid(grid) => terms.push(term(Operand::Grid(grid), Form::Alone, factor)),
                }
            }
            StepCost { constant: price.penalty, terms, stretches: cost.stretches.clone() }
        };
        self.machine.costs.iter().zip(self.costs()).map(step_cost).collect()
    }

    /// The cells between the two ends of step `by` that its line touches, if its cost reads them:
    /// each as the move from there to the cell entered.
    pub fn touched(&self, by: usize) -> Vec<Move> {
        let machine = self.machine;
        let whole = self.orientation.turn(machine.motion.steps()[by], machine.transposed);
        let is_read = machine.costs[by].others.iter().any(|term| term.reads == Reads::Touched);
        if !is_read || !self.has_room_for(whole) {
            return Vec::new();
        }
        cells_between(whole).map(|cell| self.fit(cell)).collect()
    }
}

/// The cells between the two ends of a step that its line touches, each as the move to it from the
/// step's first cell. The line is symmetric, so the same moves also lead from such cells to the
/// last.
pub(crate) fn cells_between(whole: Move) -> impl Iterator<Item = Move> {
    // The line touches cell (i, j) if |i * across - j * down| is at most (down + across) / 2.
    let [down, across] = [whole.dr, whole.dc].map(|length| length.unsigned_abs() as i128);
    let (mut i, mut j) = (0, 0);
    std::iter::from_fn(move || {
        j += 1;
        if j > across || 2 * (j * down - i * across) > down + across {
            i += 1;
            j = ((2 * i - 1) * across + down - 1).checked_div_euclid(2 * down)?.max(0);
        }
        (i <= down && (i, j) != (down, across))
            .then(|| Move::new(i as isize * whole.dr.signum(), j as isize * whole.dc.signum()))
    })
}
