//! A lower bound on a whole path, as in A*: the score so far, and the least that the steps to an
//! end can cost.

use std::ops::Range;

use super::planes::Frame;
use crate::Combine;
use crate::algebra::Float;
use crate::area::Area;
use crate::problem::{CellSet, Problem};

/// The order in which tiles are visited, the least first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Priority {
    /// No path that goes on from the tile's new scores ends below this.
    pub bound: f64,
    /// On a plateau the bounds tie, and the search heads for the end.
    steps_left: u32,
}

/// Works out the [`Priority`] of a tile, from its distance to the ends.
pub(super) struct Bound {
    /// A rectangle round the ends, unless every score is wanted.
    ends: Option<Area>,
    has_diagonals: bool,
    /// The most rows or columns that a step goes.
    longest: usize,
    /// The least that a step adds.
    least_rise: f64,
    /// Twice the greatest relative error of a rounded sum.
    epsilon: f64,
}

impl Bound {
    pub fn new<T: Float>(problem: &Problem, least_step: T, ends: Option<&CellSet>) -> Self {
        let is_sum = problem.machine.combine == Combine::Sum;
        Self {
            ends: ends.map(|ends| ends.hull.clone()),
            has_diagonals: problem.moves.iter().any(|step| step.dr != 0 && step.dc != 0),
            longest: Frame::new(&problem.moves).ring,
            least_rise: if is_sum { least_step.to_f64().max(0.0) } else { 0.0 },
            epsilon: 2.0 / T::EXACT,
        }
    }

    /// The priority of a tile over `area`, the least of whose new scores is `score`.
    #[inline]
    pub fn priority(&self, score: f64, area: &Area) -> Priority {
        let steps = self.ends.as_ref().map_or(0, |ends| {
            let (down, across) = (gap(&area.rows, &ends.rows), gap(&area.cols, &ends.cols));
            let cells = if self.has_diagonals { down.max(across) } else { down + across };
            cells.div_ceil(self.longest)
        });
        let rise = steps as f64 * self.least_rise;
        // Each of those steps may round the sum down, and so may the arithmetic here.
        let rounding = (steps + 4) as f64 * self.epsilon * (score.abs() + rise);
        let bound = if rise > rounding { score + (rise - rounding) } else { score };
        Priority { bound, steps_left: steps as u32 }
    }
}

/// The fewest steps from one range into the other.
fn gap(a: &Range<usize>, b: &Range<usize>) -> usize {
    (a.start + 1).saturating_sub(b.end).max((b.start + 1).saturating_sub(a.end))
}
