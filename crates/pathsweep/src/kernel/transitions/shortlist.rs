//! The few columns of a row that may win a way into the next, under a dense matrix.
//!
//! Some of the best columns above are tried first, which bounds what it costs to reach any open
//! cell. A column whose score and cheapest way out already exceed that bound can neither win nor
//! tie, so leaving it out changes no score and no choice.

use fearless_simd::prelude::*;

use super::{Transitions, ViterbiRow};
use crate::algebra::Float;
use crate::simd::{load, splat};

/// With fewer columns, making the list costs more than it saves.
pub(super) const FEWEST_COLUMNS: usize = 48;
/// After a list that kept most columns, so many rows go without one.
const PAUSE: usize = 15;
/// The bound is raised by so many roundings of the numbers that make it up. The two sums that it
/// stands between take eight in all.
const ROUNDINGS: f64 = 32.0;

/// A column above, with its number in the lane type.
#[derive(Clone, Copy)]
pub(super) struct SourceColumn<T> {
    pub col: usize,
    pub number: T,
    pub score: T,
}

pub(crate) struct Shortlist<T> {
    sources: Vec<SourceColumn<T>>,
    pause: usize,
}

impl<T> Shortlist<T> {
    pub fn new() -> Self {
        Self { sources: Vec::new(), pause: 0 }
    }
}

impl<T: Float> Shortlist<T> {
    /// The columns that may win a cell of `row`, from the lowest; or `None`, to try them all.
    #[inline(always)]
    pub(super) fn make<S: Simd>(
        &mut self,
        simd: S,
        transitions: &Transitions<T>,
        row: &ViterbiRow<T>,
    ) -> Option<&[SourceColumn<T>]> {
        if !transitions.is_dense || self.pause > 0 {
            self.pause = self.pause.saturating_sub(1);
            return None;
        }
        let (above, cols) = (row.above, row.above.len());
        let source =
            |col| SourceColumn { col, number: transitions.numbers[col], score: above[col] };
        self.sources.resize(cols, source(0));

        // More seeds take longer to try, and fewer give a looser bound.
        let spacing = cols.isqrt() / 2;
        let seeds = &mut self.sources[..cols / spacing];
        for (index, (seed, scores)) in seeds.iter_mut().zip(above.chunks_exact(spacing)).enumerate()
        {
            *seed = source(index * spacing + least(scores));
        }
        let bound = bound(simd, transitions, row, seeds);

        let mut count = 0;
        for (col, (&score, &cheapest)) in above.iter().zip(&transitions.cheapest).enumerate() {
            self.sources[count] = source(col);
            count += usize::from(score + cheapest <= bound);
        }
        self.pause = if 4 * count > 3 * cols { PAUSE } else { 0 };
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("shortlist, short {}", self.pause == 0));
        Some(&self.sources[..count])
    }
}

/// The place of the least of `scores`.
#[inline(always)]
fn least<T: Float>(scores: &[T]) -> usize {
    let lesser = |best: (usize, T), (place, &score): (usize, &T)| {
        std::hint::select_unpredictable(score < best.1, (place, score), best)
    };
    scores.iter().enumerate().fold((0, T::WALL), lesser).0
}

/// A little more than the most that a score and a penalty add up to, on the best way from one of
/// the `seeds` into an open cell of `row`.
#[inline(always)]
fn bound<S: Simd, T: Float>(
    simd: S,
    transitions: &Transitions<T>,
    row: &ViterbiRow<T>,
    seeds: &[SourceColumn<T>],
) -> T {
    let [error, largest, largest_score] = [ROUNDINGS / T::EXACT, transitions.largest, T::LARGEST]
        .map(|size| T::from_number(size.into()));
    let mut bound = splat(simd, T::FLOOR);
    for (group, cells) in
        transitions.groups[row.first / T::LANES..].iter().zip(T::vectors(row.cells))
    {
        let (penalties, cells) = (group.vectors(), load(simd, cells.as_ref()));
        let mut best = splat(simd, T::WALL);
        for seed in seeds {
            best = best.min(load(simd, penalties[seed.col].as_ref()) + seed.score);
        }
        let raised = best + (best.abs() + cells.abs() + largest) * error;
        bound = cells.simd_eq(T::WALL).select(bound, bound.max(raised));
    }
    // Even if the seeds miss a cell, a column that no path reaches is of no use.
    bound.min(splat(simd, largest_score)).reduce_max()
}
