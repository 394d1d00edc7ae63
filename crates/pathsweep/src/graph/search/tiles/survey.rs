//! The one read of the whole input, which finds a bad cell or a step that gains wherever it lies.

use fearless_simd::prelude::*;

use super::planes::{self, Stager};
use super::{SIDE, least};
use crate::algebra::Float;
use crate::area::Area;
use crate::graph::search::gain;
use crate::problem::{GridTerm, Largest, Operand, StepCost, Target};
use crate::runtime::Reporter;
use crate::simd::{Backend, load, splat, vectorize};
use crate::{Number, Result};

/// How many cells are staged at once. They stay in the nearest cache.
pub(super) const BLOCK: usize = 2048;

/// Bounds on the values that are not walls.
pub(super) struct Extremes<T> {
    pub largest: Largest,
    /// The lowest value of each plane, or a wall if the plane has only walls.
    lowest: Vec<T>,
}

impl<T: Float> Extremes<T> {
    fn of_nothing(planes: usize) -> Self {
        Self { largest: Largest::default(), lowest: vec![T::WALL; planes] }
    }

    fn include<'a>(
        &mut self,
        largest: Largest,
        planes: impl Iterator<Item = &'a [T]>,
        backend: Backend,
    ) {
        self.largest = self.largest.max(largest);
        for (so_far, values) in self.lowest.iter_mut().zip(planes) {
            *so_far = least(*so_far, lowest(backend, values));
        }
    }

    /// A lower bound on the cost of any step that has one of these `costs`.
    pub fn least_step(&self, costs: &[StepCost<T>]) -> T {
        // A term is linear, or the size of a difference. Either way it is least at these values.
        let range = |plane: usize, size: f64| {
            let highest = T::wide(Number::Float(size));
            [least(highest, self.lowest[plane]), highest]
        };
        let cells = range(0, self.largest.cell);
        let least_term = |term: &GridTerm<T>| {
            let operands = match term.operand {
                Operand::Cell(_) => cells,
                Operand::Grid(grid) => range(1 + grid, self.largest.penalty),
            };
            let values = operands.map(|operand| cells.map(|entered| term.of(operand, entered)));
            values.into_iter().flatten().fold(T::WALL, least)
        };
        let least_cost = |cost: &StepCost<T>| {
            let in_row = |row| {
                cost.terms_in(row).fold(cost.constant, |sum, term| least_term(&term).plus(sum))
            };
            (0..cost.stretches.len().max(1)).map(in_row).fold(T::WALL, least)
        };
        costs.iter().map(least_cost).fold(T::WALL, least)
    }
}

/// Reads every value, in the order in which the cells lie in memory.
pub(super) fn read<T: Float>(stager: &mut Stager, reporter: &mut Reporter) -> Result<Extremes<T>> {
    let (staging, problem) = (stager.staging, stager.staging.problem);
    let is_turned = stager.feeds.cells.is_across(problem.orientation);
    // Only a corridor and a grid of penalties care where in its block a cell is staged.
    let may_stay_turned = is_turned && !problem.has_corridor() && stager.planes() == 1;
    let (lines, length) = if is_turned { (problem.cols, problem.rows) } else { problem.shape() };
    let width = length.min(if is_turned && !may_stay_turned { BLOCK / SIDE } else { BLOCK });
    let height = BLOCK / width;

    let mut values = vec![T::ZERO; BLOCK * stager.planes()];
    let mut extremes = Extremes::of_nothing(stager.planes());
    for top in (0..lines).step_by(height) {
        for left in (0..length).step_by(width) {
            let area =
                Area { rows: top..lines.min(top + height), cols: left..length.min(left + width) };
            let (count, area) = (area.rows.len() * area.cols.len(), area.transposed_if(is_turned));
            let mut largest = None;
            if may_stay_turned
                && let Some(block) = stager.feeds.cells.window(problem, area.clone())?
            {
                // A bad cell would be named wrongly here, so its block is staged again below.
                let target = Target { values: &mut values, pitch: block.rows };
                let size = staging.cells(block.transposed(), area.corner(), target).ok();
                largest = size.map(|cell| Largest { cell, penalty: 0.0 });
            }
            let target = Target { values: &mut values, pitch: area.cols.len() };
            let largest = largest.map_or_else(|| stager.area(area, target, BLOCK), Ok)?;
            let planes = values.chunks(BLOCK).map(|plane| &plane[..count]);
            extremes.include(largest, planes, staging.backend);
            reporter.tick_each(count, stager.planes())?;
        }
    }
    Ok(extremes)
}

/// Refuses the input if a step gains. It looks closely only at tiles whose extremes allow that.
pub(super) fn refuse_gains<T: Float>(
    stager: &mut Stager,
    costs: &[StepCost<T>],
    reporter: &mut Reporter,
) -> Result<()> {
    let (staging, problem) = (stager.staging, stager.staging.problem);
    let (frame, plane) = (stager.frame, stager.frame.plane());
    let mut values = vec![T::WALL; plane * stager.planes()];
    for tile in stager.tiles().cells() {
        values.fill(T::WALL);
        let mut extremes = Extremes::of_nothing(stager.planes());
        extremes.include(stager.tile(tile, &mut values)?, values.chunks(plane), staging.backend);
        reporter.work(values.len())?;
        if extremes.least_step(costs) >= T::ZERO {
            continue;
        }
        for to in planes::area_of(problem, tile).cells() {
            for (by, (&step, cost)) in problem.moves.iter().zip(costs).enumerate() {
                if frame.cost_into(&values, to, step, cost).is_some_and(|cost| cost < T::ZERO) {
                    let from = problem.before(to, step).expect("off the grid there are only walls");
                    let read = |operand| values[frame.operand(frame.place(to), operand)];
                    let cells = [(from, read(Operand::Cell(step))), (to, read(Operand::ENTERED))];
                    return Err(gain::refusal(problem, staging.goal, by, cells));
                }
            }
        }
        reporter.work(plane * costs.len())?;
    }
    Ok(())
}

fn lowest<T: Float>(backend: Backend, values: &[T]) -> T {
    let (rest, vectors) = (&values[values.len() - values.len() % T::LANES..], T::vectors(values));
    let so_far = vectorize!(backend, simd => {
        let mut so_far = splat(simd, T::WALL);
        for vector in vectors {
            so_far = so_far.min(load(simd, vector.as_ref()));
        }
        so_far.reduce_min()
    });
    rest.iter().copied().fold(so_far, least)
}
