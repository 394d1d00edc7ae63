//! The score of every cell of a block, for a table.

use super::Front;
use super::skew::TILE;
use crate::algebra::Lane;
use crate::area::Area;
use crate::simd::MOST_LANES;

/// For each cell of a block, the best score over some of its states.
pub(crate) struct Record<T> {
    /// The states over which each cell's best score is taken.
    pub states: Vec<usize>,
    area: Area,
    scores: Vec<T>,
    pitch: usize,
}

impl<T: Lane> Record<T> {
    /// The room either side of a row, and below the last. A slanted strip spills into it.
    pub const MARGIN: usize = 2 * MOST_LANES;
    /// At most how many places a row takes beyond those of its cells.
    pub const PADDING: usize = 2 * Self::MARGIN + TILE + MOST_LANES;

    pub fn new(states: Vec<usize>) -> Self {
        Self { states, area: Area::cell((0, 0)), scores: Vec::new(), pitch: 0 }
    }

    /// Makes room for a block, which a kernel takes in strips of so many rows.
    pub fn begin(&mut self, area: &Area, strip_rows: usize) {
        self.area = area.clone();
        self.pitch = (area.cols.len() + Self::PADDING) / MOST_LANES * MOST_LANES;
        let size = area.rows.len().next_multiple_of(strip_rows) * self.pitch;
        self.scores.resize(self.scores.len().max(size), T::WALL);
    }

    /// The scores from the block's first cell on, and how far apart the rows lie.
    pub fn scores(&self) -> (&[T], usize) {
        (&self.scores[Self::MARGIN..], self.pitch)
    }

    /// The scores of the block's row number `index`, from an `offset` that may lie in the margin.
    #[inline(always)]
    pub fn row_from(&mut self, index: usize, offset: isize) -> &mut [T] {
        &mut self.scores[(index * self.pitch + Self::MARGIN).wrapping_add_signed(offset)..]
    }

    /// Copies the newest row of `front`, which is the block's row number `index`.
    pub fn copy_row(&mut self, index: usize, front: &Front<T>) {
        let cols = self.area.cols.clone();
        let out = &mut self.scores[index * self.pitch + Self::MARGIN..][..cols.len()];
        let mut rows = self.states.iter().map(|&state| &front.row(0, state)[cols.clone()]);
        out.copy_from_slice(rows.next().expect("state 0 always counts"));
        for row in rows {
            for (best, &score) in out.iter_mut().zip(row) {
                *best = if score < *best { score } else { *best };
            }
        }
    }
}
