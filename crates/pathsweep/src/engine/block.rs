//! What a sweep hands to an engine.

use crate::course::Course;
use crate::frame::Area;
use crate::grid::Ahead;
use crate::lane::Lane;
use crate::simd::{Backend, MOST_LANES};
use crate::sweep::{Front, Marks};

/// A rectangle of cells in the lane type.
#[derive(Clone)]
pub(crate) struct Block<'a, T> {
    pub area: Area,
    /// It may reach past the block on any side; what it holds there is never used.
    pub cells: &'a [T],
    pub origin: usize,
    pub pitch: usize,
    /// Whether the cells have still to be negated. Only kernels that read in place get such a block.
    pub negate: bool,
    pub ahead: Ahead,
}

impl<'a, T> Block<'a, T> {
    /// The cells from the start of the block's row number `index` on.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &'a [T] {
        &self.cells[self.origin + index * self.pitch..]
    }
}

/// One engine's turn: take `front` through `block`, and write the `choices` made.
pub(crate) struct Pass<'a, T> {
    pub course: &'a Course<'a>,
    pub backend: Backend,
    pub block: Block<'a, T>,
    pub front: &'a mut Front<T>,
    pub marks: &'a mut Marks,
    /// Whether paths may have started lately enough to matter to this block.
    pub near_start: bool,
    /// Zeroed, and as long as the [`Layout`](crate::trace::Layout) says; or empty, for a score alone.
    pub choices: &'a mut [u8],
}

/// The squares of the cells that a vector kernel has read, summed lane by lane.
pub(crate) struct Probe<T>(pub [T; MOST_LANES]);

impl<T: Lane> Probe<T> {
    pub fn new() -> Self {
        // Starting from 1 keeps the sums clear of subnormals, which are slow.
        Self([T::from_number(1.into()); MOST_LANES])
    }

    /// About as large as the largest cell or larger, and not finite if any cell is not.
    pub fn bound(&self) -> f64 {
        self.0.iter().map(|sum| sum.to_f64()).sum::<f64>().sqrt()
    }
}
