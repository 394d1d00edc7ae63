//! Where the cells of a [`Graph`](super::Graph) lie in memory.

use crate::area::Pos;

/// The rows of a stripe; see [`Stripes`].
pub(crate) const STRIPE: usize = 8;

pub(crate) trait Layout {
    /// The place of a cell, in a grid of so many columns.
    fn place(&self, cols: usize, cell: Pos) -> usize;
}

/// The whole grid in stripes of rows, and each stripe column by column. So a cell's neighbours on
/// all sides are mostly on its own page, which a search needs.
pub(crate) struct Stripes;

impl Stripes {
    /// The cell at a [place](Layout::place).
    pub fn cell_at(&self, cols: usize, place: usize) -> Pos {
        let column = place / STRIPE;
        (column / cols * STRIPE + place % STRIPE, column % cols)
    }
}

impl Layout for Stripes {
    #[inline(always)]
    fn place(&self, cols: usize, (row, col): Pos) -> usize {
        (row / STRIPE * cols + col) * STRIPE + row % STRIPE
    }
}

/// Only the latest rows, each in the place of the one that came a ring's height before it.
pub(crate) struct LatestRows {
    /// For each row of the ring, the columns that may be open. The number of rows is a power of
    /// two.
    pub(super) spans: Vec<std::ops::Range<usize>>,
}

impl LatestRows {
    /// Which row of the ring holds this `row` of the grid.
    #[inline(always)]
    pub fn slot(&self, row: usize) -> usize {
        row & (self.spans.len() - 1)
    }
}

impl Layout for LatestRows {
    #[inline(always)]
    fn place(&self, cols: usize, (row, col): Pos) -> usize {
        self.slot(row) * cols + col
    }
}
