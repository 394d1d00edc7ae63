//! The open cells of eight pairs of series.

use std::ops::Range;

use super::kernel::TALL;
use crate::input::{CacheLine, LANES};

/// The band of each lane. They differ where the lengths do, since each holds its own far corner.
#[derive(Default)]
pub(super) struct LaneBands {
    /// The number of rows, and the length in each lane, that the bands were laid for.
    laid_for: (usize, [usize; LANES]),
    /// How many diagonals below and above the main one are open in any lane.
    below: usize,
    above: usize,
    /// For each diagonal that a strip may touch, from the lowest: 0 where it is open, or else a wall.
    walls: Vec<CacheLine>,
}

impl LaneBands {
    #[inline(always)]
    pub fn is_laid_for(&self, rows: usize, lengths: &[usize; LANES]) -> bool {
        let (laid_rows, laid) = &self.laid_for;
        laid.iter().zip(lengths).fold(*laid_rows == rows, |same, (a, b)| same & (a == b))
    }

    #[cold]
    pub fn lay(&mut self, radius: Option<usize>, rows: usize, lengths: [usize; LANES]) {
        self.laid_for = (rows, lengths);
        let radius = radius.unwrap_or(usize::MAX);
        let below = lengths.map(|cols| radius.saturating_add(rows.saturating_sub(cols)).min(rows));
        let above = lengths.map(|cols| radius.saturating_add(cols.saturating_sub(rows)).min(cols));
        [self.below, self.above] = [below, above].map(|each| each.into_iter().fold(0, usize::max));
        let main = self.below + TALL;
        self.walls.clear();
        self.walls.extend((0..main + self.above + TALL).map(|diagonal| {
            let is_open =
                |lane: usize| (main - below[lane]..=main + above[lane]).contains(&diagonal);
            CacheLine(std::array::from_fn(|lane| if is_open(lane) { 0.0 } else { f64::INFINITY }))
        }));
    }

    /// How many diagonals are open in any lane.
    pub fn diagonals(&self) -> usize {
        self.below + 1 + self.above
    }

    /// The columns that are open in any of `rows`, in any lane.
    #[inline(always)]
    pub fn span(&self, rows: Range<usize>, width: usize) -> Range<usize> {
        rows.start.saturating_sub(self.below)..width.min(rows.end + self.above)
    }

    /// The walls along `row`, from `col` on.
    #[inline(always)]
    pub fn walls_from(&self, row: usize, col: usize) -> &[CacheLine] {
        &self.walls[col + self.below + TALL - row..]
    }
}
