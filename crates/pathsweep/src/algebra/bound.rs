//! Bounding the size of cells while a kernel reads them.

use super::Lane;
use crate::simd::MOST_LANES;

/// The squares of the cells that a vector kernel has read, summed lane by lane.
pub(crate) struct MagnitudeBound<T>(pub [T; MOST_LANES]);

impl<T: Lane> MagnitudeBound<T> {
    pub fn new() -> Self {
        // Starting from 1 keeps the sums clear of subnormals, which are slow.
        Self([T::from_number(1.into()); MOST_LANES])
    }

    /// An upper bound, to within rounding, on the size of the largest cell. It is not finite if any
    /// cell is not.
    pub fn bound(&self) -> f64 {
        self.0.iter().map(|sum| sum.to_f64()).sum::<f64>().sqrt()
    }
}
