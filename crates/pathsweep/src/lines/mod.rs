//! The sweep for formulas, where every move goes forward across some family of parallel lines.
//!
//! ```text
//! for each line, a block of its cells at a time:
//!     for each move, pick and layer that has been reached:
//!         work out the step's formulas for the whole block, a cell to a lane
//!         value[next layer, these cells] += value[layer, the cells before] longer by those costs
//! ```
//!
//! No cell of a line depends on another, so the lines are rows where all moves go down, and diagonals
//! where some go along the row. Only the last few lines are kept.

mod best;
mod draft;
mod fold;
mod front;
mod geometry;
mod store;
mod sweep;

pub(crate) use best::{best, scores};
pub(crate) use fold::fold;

use crate::Move;
use crate::algebra::Float;
use crate::program::{Program, Score};
use geometry::Geometry;

/// With more ways into a cell than this, most are seldom reached, and a search is quicker.
const MOST_WAYS: u64 = 1 << 16;
/// A sweep does not pay if the lines that it keeps hold more nodes than this.
const MOST_KEPT_NODES: u128 = 1 << 28;

/// A program that a sweep serves.
pub(crate) struct LinePlan<'p> {
    program: &'p Program<'p>,
    /// The offset of each of the program's steps.
    offsets: Vec<Move>,
    geometry: Geometry,
}

impl<'p> LinePlan<'p> {
    pub fn new(program: &'p Program<'p>) -> Option<Self> {
        let offsets = program.plain_offsets()?;
        let is_by_columns = program.cells().view().is_some_and(|cells| cells.is_column_major());
        let geometry = Geometry::new(program.shape, &offsets, is_by_columns)?;
        let layers = program.layers.count;
        let ways = layers.saturating_mul(u64::from(program.picks) * offsets.len() as u64);
        let kept = (geometry.depth + 1) as u128 * geometry.width as u128 * u128::from(layers);
        let is_served = ways <= MOST_WAYS
            && kept <= MOST_KEPT_NODES
            && program.scoring.sum != Some(crate::Sum::F32)
            && program.code.fits::<f64>(&program.formulas_of_steps());
        is_served.then_some(Self { program, offsets, geometry })
    }

    /// Whether lanes of this type hold every formula and every score exactly.
    pub fn sums_in<T: Float>(&self) -> bool {
        let program = self.program;
        let size = |cost| program.code.bounds(cost).size();
        let costs = program.steps.iter().filter_map(|step| step.cost).map(size).fold(0.0, f64::max);
        // A state may begin outside its range, and bounds do not allow for that.
        let opening = match program.opening.cost {
            Some(_) if !program.begins_within_ranges() => f64::INFINITY,
            cost => cost.map_or(0.0, size),
        };
        let total =
            self.lane::<f64>(program.initial).abs() + opening + costs * self.geometry.count as f64;
        match program.scoring.sum {
            None => total < T::EXACT && program.code.fits::<T>(&program.formulas_of_steps()),
            Some(_) => size_of::<T>() == size_of::<f64>(),
        }
    }

    fn lane<T: Float>(&self, score: Score) -> T {
        T::from_number(self.program.scoring.number(score))
    }

    fn score<T: Float>(&self, lane: T) -> Score {
        let number = match self.program.scoring.sum {
            None => crate::Number::Int(lane.to_f64() as i64),
            Some(_) => lane.to_number(),
        };
        self.program.scoring.of(number).expect("no sum in a sweep can overflow")
    }
}
