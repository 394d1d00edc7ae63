//! What a path pays: at its first cell, for each step, and to close; and when that overflows.

use super::Problem;
use crate::algebra::{Lane, MoveCost};
use crate::area::Pos;
use crate::error::{Phrase, phrase};
use crate::machine::Motion;
use crate::{Combine, Error, Move, Number, Result, Sum};

/// Bounds on the size of the values that have been read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Largest {
    pub cell: f64,
    /// The bound for the values in any grid of penalties or of transitions.
    pub penalty: f64,
}

impl Largest {
    pub fn max(self, other: Self) -> Self {
        Self { cell: self.cell.max(other.cell), penalty: self.penalty.max(other.penalty) }
    }
}

impl Problem<'_> {
    /// The weight and the fixed penalty of a step. `number` is the number of a
    /// [way's](crate::machine::Way) cost, or under `reach` the length of the shift.
    pub fn cost<T: Lane>(&self, number: usize) -> MoveCost<T> {
        match &self.machine.motion {
            Motion::Reach(reach) => MoveCost::shift(T::wide(reach.penalty), reach.power, number),
            Motion::Matrix => MoveCost::new(1.into(), 0.into()),
            Motion::Steps(_) => {
                let cost = &self.machine.costs[number];
                let MoveCost { weight, penalty } =
                    MoveCost::<T>::new(cost.cells.factor, cost.penalty);
                MoveCost {
                    weight,
                    penalty: cost.surcharge.map_or(penalty, |more| penalty + T::wide(more)),
                }
            }
        }
    }

    /// How many costs the listed steps have.
    pub fn cost_count(&self) -> usize {
        self.machine.costs.len()
    }

    /// The [cost](Self::cost) of each way of the `moves`, by its number.
    pub fn costs<T: Lane>(&self) -> Vec<MoveCost<T>> {
        (0..self.cost_count()).map(|number| self.cost(number)).collect()
    }

    /// A bound on the size of a step's cost, and of the first cell.
    pub fn largest_step(&self, largest: Largest) -> f64 {
        let cells = largest.cell.max(1.0)
            * if self.machine.costs.pays_for_both_cells() { 2.0 } else { 1.0 };
        let longest_shift = self.machine.motion.is_between_columns().then(|| self.longest_shift());
        let costs =
            (0..self.cost_count()).chain(longest_shift).map(|number| self.cost::<f64>(number));
        let sizes =
            costs.map(|cost| cost.weight.abs() * cells + cost.penalty.abs() + largest.penalty);
        let stretches = self.machine.costs.iter().flat_map(|cost| cost.stretches.iter().copied());
        // Each cell that a step crosses weighs no more than the step's two ends do together.
        let crossed = self.machine.costs.iter().map(|cost| cost.cells_crossed()).max().unwrap_or(0);
        sizes.fold(cells, f64::max) * stretches.fold(1.0, f64::max) * (1 + crossed) as f64
    }

    /// Refuses values so large that the cost of one step might not fit in a `T`. Only a plain
    /// weighted sum can do without this, since it never stores a cost.
    pub fn check_step_size<T: Lane>(&self, largest: Largest) -> Result<()> {
        let is_stored = self.machine.costs.has_terms()
            || (self.machine.combine == Combine::Worst && self.machine.costs.is_weighted());
        if is_stored && self.largest_step(largest) >= T::LARGEST {
            let size = largest.cell.max(largest.penalty);
            return Err(too_large::<T>(phrase!(
                "with values as large as {size}, the cost of a step",
                size = format!("{size:e}")
            )));
        }
        Ok(())
    }

    /// What a path scores at its first cell.
    #[inline(always)]
    pub fn opening<T: Lane>(&self, cell: T) -> T {
        self.openings()(cell)
    }

    /// [`Self::opening`] as a closure, which reads the machine only once for a loop over many
    /// cells.
    #[inline(always)]
    pub fn openings<T: Lane>(&self) -> impl Fn(T) -> T + use<T> {
        let (is_scored, unscored) = (self.machine.scores_start, self.machine.combine.of_no_terms());
        move |cell| if is_scored | cell.is_wall() { cell } else { unscored }
    }

    /// Shows `visit` the number of the cost of each step that could close a path in `state`, from
    /// column `last` round to column `first`.
    pub fn closing_steps(
        &self,
        state: usize,
        (last, first): (usize, usize),
        visit: &mut dyn FnMut(usize),
    ) {
        let lands =
            |by: usize| self.after((0, last), Move::new(0, self.moves[by].dc)) == Some((0, first));
        for way in self.states.iter().flat_map(|state| &state.ways) {
            if way.from == state && lands(way.by) {
                visit(way.cost);
            }
        }
        self.shift(last, first).into_iter().for_each(visit);
    }

    /// Passes on the best score into `cell`, unless it overflowed. An overflow upwards looks like
    /// a wall, so `is_reached` must then tell whether any path gets there.
    #[inline(always)]
    pub fn checked<T: Lane>(
        &self,
        score: T,
        cell: Pos,
        is_reached: impl FnOnce() -> bool,
    ) -> Result<T> {
        let is_too_low = !score.is_above_floor() && self.machine.combine == Combine::Sum;
        if is_too_low || (score.is_wall() && is_reached()) {
            return Err(self.overflow::<T>(cell));
        }
        Ok(score)
    }

    #[cold]
    pub fn overflow<T: Lane>(&self, cell: Pos) -> Error {
        let (row, col) = self.to_input(cell);
        too_large::<T>(phrase!("the score into the cell at row {row}, column {col}", row, col))
            .at((row, col))
    }
}

#[cold]
fn too_large<T: Lane>(subject: Phrase) -> Error {
    let overflows = |what| {
        Error::input(phrase!("{subject} overflows {what}", subject, what = Phrase::from(what)))
            .advise("scale the cells down")
    };
    match (T::ZERO.to_number(), size_of::<T>()) {
        (Number::Int(_), _) => {
            overflows("a 64-bit integer").suggest("sum in floats", "sum", Sum::F64)
        }
        (_, 4) => overflows("an f32").suggest("sum in f64", "sum", Sum::F64),
        _ => overflows("an f64").advise("mark walls with an infinity"),
    }
}
