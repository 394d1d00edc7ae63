//! A row under a squared penalty and no limit on the reach, by divide and conquer in vectors.
//!
//! The penalty is convex, so as a cell moves right, its best column never moves left.
//!
//! ```text
//! for the first cell of each vector of cells, the middle one first, then the quarters, and so on:
//!     try the columns between the winners of its two nearest solved cells, a column to a lane
//! for each vector of cells:
//!     try the columns from its first cell's winner to the next vector's, a cell to a lane
//! ```
//!
//! In both loops the lanes' shifts are consecutive, so their penalties are one load from a table.
//! This is quicker than a [`LowerEnvelope`](super::envelope::LowerEnvelope), whose branches the CPU
//! cannot predict.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::ReachRow;
use super::vectors::{Winners, Workspace};
use crate::algebra::Float;
use crate::simd::{load, splat};

/// How many columns a vector of cells tries in one turn of its loop. Trying a few too many costs
/// less than the CPU's mispredictions of where the loop ends.
const BATCH: usize = 4;

impl<T: Float> Workspace<T> {
    /// Fills `self.bests` with the best way into each cell of `row`, under a squared penalty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn divide<S: Simd>(&mut self, simd: S, row: &ReachRow<T>) {
        self.find_limits(simd, row);
        for (index, col) in row.cols.clone().step_by(T::LANES).enumerate() {
            let candidates = self.between(index, index + 1, BATCH);
            let best = self.winners_of_vector(simd, row.above, candidates, col);
            self.bests[index] = best.stored();
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_limits<S: Simd>(&mut self, simd: S, row: &ReachRow<T>) {
        let last = self.limits.len() - 1;
        (self.limits[0], self.limits[last]) = (row.span.start, row.span.end - 1);
        let mut gap = last.next_power_of_two() / 2;
        while gap > 0 {
            for index in (gap..last).step_by(2 * gap) {
                let candidates = self.between(index - gap, last.min(index + gap), T::LANES);
                let col = row.cols.start + index * T::LANES;
                self.limits[index] = self.winner_of_cell(simd, row.above, candidates, col);
            }
            gap /= 2;
        }
    }

    /// The first of the best `candidates` for the cell in `col`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn winner_of_cell<S: Simd>(
        &self,
        simd: S,
        above: &[T],
        candidates: Range<usize>,
        col: usize,
    ) -> usize {
        let penalties = T::vectors(self.penalties(col, candidates.start, candidates.len()));
        let columns = T::vectors(&self.columns[candidates.clone()]);
        let mut best = Winners::<S, T>::new(simd, self.columns[candidates.start]);
        for ((scores, penalties), columns) in
            T::vectors(&above[candidates]).iter().zip(penalties).zip(columns)
        {
            let arrivals = load(simd, scores.as_ref()) + load(simd, penalties.as_ref());
            best = best.or(Winners { arrivals, columns: load(simd, columns.as_ref()) });
        }
        let is_least = best.arrivals.simd_eq(best.arrivals.reduce_min());
        is_least.select(best.columns, splat(simd, T::WALL)).reduce_min().to_f64() as u32 as usize
    }

    /// The first of the best `candidates` for each cell of the vector that begins in `col`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn winners_of_vector<S: Simd>(
        &self,
        simd: S,
        above: &[T],
        candidates: Range<usize>,
        col: usize,
    ) -> Winners<S, T> {
        // Each candidate is one column further right, so its shifts are one less.
        let mut penalties =
            self.penalties(candidates.end - 1, col, candidates.len() + T::LANES - 1);
        let columns = self.columns[candidates.clone()].as_chunks::<BATCH>().0;
        let mut best = Winners::<S, T>::new(simd, self.columns[candidates.start]);
        for (scores, columns) in above[candidates].as_chunks::<BATCH>().0.iter().zip(columns) {
            let window = &penalties[penalties.len() - (BATCH + T::LANES - 1)..];
            for index in 0..BATCH {
                let arrivals = load(simd, &window[BATCH - 1 - index..]) + scores[index];
                best = best.or(Winners { arrivals, columns: splat(simd, columns[index]) });
            }
            penalties = &penalties[..penalties.len() - BATCH];
        }
        best
    }

    /// The columns between two of the limits, and a few more, to make a multiple of `step`. Those
    /// past the end of the row are walls.
    #[inline(always)]
    fn between(&self, left: usize, right: usize, step: usize) -> Range<usize> {
        // Rounding may put two winners out of order.
        let (left, right) = (self.limits[left], self.limits[right]);
        let first = left.min(right);
        first..first + (left.abs_diff(right) / step + 1) * step
    }
}
