//! What the two ways of settling a row in vectors share: [`divide`](super::divide) for a squared
//! penalty, and [`carry`](super::carry) for a linear one.

use std::sync::atomic::{Ordering, compiler_fence};

use bytemuck::{cast, cast_slice};
use fearless_simd::prelude::*;

use super::ReachRow;
use crate::Number;
use crate::algebra::{Float, Lane, MoveCost};
use crate::machine::Reach;
use crate::simd::{Backend, MOST_LANES, first_lanes, load, load_or_zero, splat, vectorize};

/// Settles a row in vectors. Gives `false` if no path reaches the row above or a sum overflows, and
/// the row must then be settled another way.
pub(crate) type SettleReach<T> = fn(Backend, &mut Workspace<T>, &mut ReachRow<T>) -> bool;

/// The tables and the working space for the rows of a block.
pub(crate) struct Workspace<T> {
    pub(super) penalty: T,
    is_squared: bool,
    /// For `divide`: the penalty of each shift, from far left to far right, with a shift of 0 in
    /// the middle.
    penalties: Vec<T>,
    /// The number of each column, as a float.
    pub(super) columns: Vec<T>,
    /// For `divide`: the winning columns of vector number `n` lie between entries `n` and `n + 1`.
    pub(super) limits: Vec<usize>,
    /// The [`Winners`] of each vector.
    pub(super) bests: Vec<StoredWinners>,
    /// The column that each cell came from, for whole vectors of cells.
    pub winners: Vec<u32>,
}

impl<T: Lane> Workspace<T> {
    /// A workspace for this many `cells` in rows of this `width`. It is `None` if the lane type
    /// cannot hold every column's number exactly.
    pub fn new(reach: Reach, width: usize, cells: usize) -> Option<Self> {
        let (padded, vectors) = (width + MOST_LANES, cells.div_ceil(T::LANES));
        let (penalty, is_squared) = (T::wide(reach.penalty), reach.power == 2);
        let of_shift = |shift| T::narrow(MoveCost::<T>::shift(penalty, reach.power, shift).penalty);
        let longest = if is_squared { padded } else { 0 };
        ((padded as f64) < T::EXACT / 2.0).then(|| Self {
            penalty: T::from_number(reach.penalty),
            is_squared,
            penalties: (0..=2 * longest).map(|index| of_shift(index.abs_diff(longest))).collect(),
            columns: (0..padded as i64).map(|col| T::from_number(Number::Int(col))).collect(),
            limits: vec![0; vectors + 1],
            bests: vec![StoredWinners([[0; _]; 2]); vectors],
            winners: vec![0; vectors * T::LANES],
        })
    }

    /// The penalties of `count` consecutive shifts, the first of which is `to - from`.
    #[inline(always)]
    pub(super) fn penalties(&self, from: usize, to: usize, count: usize) -> &[T] {
        &self.penalties[self.penalties.len() / 2 + to - from..][..count]
    }
}

#[inline(never)]
pub(crate) fn settle<T: Float>(
    backend: Backend,
    space: &mut Workspace<T>,
    row: &mut ReachRow<T>,
) -> bool {
    #[cfg(test)]
    crate::tests::coverage::note(format_args!(
        "{} {}",
        if space.is_squared { "Divide" } else { "Carry" },
        std::any::type_name::<T>()
    ));
    !row.span.is_empty()
        && vectorize!(backend, simd => {
            match space.is_squared {
                true => space.divide(simd, row),
                false => space.carry(simd, row),
            }
            space.write_row(simd, row)
        })
}

impl<T: Float> Workspace<T> {
    /// Writes the scores and the winners of `row`, from the `bests`. Gives whether every score is sound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_row<S: Simd>(&mut self, simd: S, row: &mut ReachRow<T>) -> bool {
        let (bests, walls) = (&self.bests, splat(simd, T::WALL));
        let (mut are_sound, mut ahead) = (walls.simd_eq(walls), row.ahead);
        for (best, winners) in bests.iter().zip(self.winners.chunks_exact_mut(T::LANES)) {
            let best = Winners::<S, T>::load(simd, best);
            winners.copy_from_slice(&T::to_columns(best.columns)[..T::LANES]);
            // Even a cell that is a wall needs a sound arrival, since its best column may limit the
            // search for its neighbours.
            are_sound &= best.arrivals.simd_lt(walls);
            ahead.fetch(T::LANES);
        }
        // A score adds the penalty to the cell first, so it may round differently from the sum that
        // chose its column.
        let scores = &mut row.scores[..self.winners.len()];
        gather(row.above, &self.winners, scores);
        let (is_squared, penalty, cells, count) =
            (self.is_squared, self.penalty, row.cells, row.cols.len());
        let own_columns = T::vectors(&self.columns[row.cols.start..]);
        let vectors = T::vectors_mut(scores).iter_mut().zip(bests).zip(own_columns);
        for (index, ((place, best), own)) in vectors.enumerate() {
            let (offset, shifts) = (
                index * T::LANES,
                load(simd, own.as_ref()) - Winners::<S, T>::load(simd, best).columns,
            );
            let mut cells = load_or_zero(simd, cells, offset);
            if count - offset < T::LANES {
                cells = first_lanes::<S, T>(simd, count - offset).select(cells, walls);
            }
            let sizes = if is_squared { shifts * shifts } else { shifts.abs() };
            let scores = load(simd, place.as_ref()) + (cells + sizes * penalty);
            *place = scores.to_array();
            are_sound &= scores.abs().simd_lt(walls) | cells.simd_eq(walls);
        }
        are_sound.all_true()
    }
}

/// Copies the `values` at these `places` to `out`. This is never inlined into vector code, where
/// the compiler would use gather instructions that are slower than this loop.
#[inline(never)]
fn gather<T: Copy>(values: &[T], places: &[u32], out: &mut [T]) {
    for (out, places) in out.as_chunks_mut::<4>().0.iter_mut().zip(places.as_chunks::<4>().0) {
        *out = places.map(|place| values[place as usize]);
    }
}

/// For each lane, the best arrival so far, and the column that it comes from.
#[derive(Clone, Copy)]
pub(super) struct Winners<S: Simd, T: Float> {
    pub arrivals: T::Vector<S>,
    pub columns: T::Vector<S>,
}

impl<S: Simd, T: Float> Winners<S, T> {
    #[inline(always)]
    pub fn new(simd: S, first_column: T) -> Self {
        Self { arrivals: splat(simd, T::WALL), columns: splat(simd, first_column) }
    }

    #[inline(always)]
    pub fn load(simd: S, stored: &StoredWinners) -> Self {
        let (arrivals, columns) = (cast_slice(&stored.0[0]), cast_slice(&stored.0[1]));
        let winners =
            Self { arrivals: load::<S, T>(simd, arrivals), columns: load::<S, T>(simd, columns) };
        // Without this the compiler would write changes back by masked stores, which are slow on AMD's CPUs.
        compiler_fence(Ordering::SeqCst);
        winners
    }

    #[inline(always)]
    pub fn stored(self) -> StoredWinners {
        StoredWinners([cast(self.arrivals.to_array()), cast(self.columns.to_array())])
    }

    /// The better of `self` and `others` in each lane. `self` wins a tie.
    #[inline(always)]
    pub fn or(self, others: Self) -> Self {
        let columns = others.arrivals.simd_lt(self.arrivals).select(others.columns, self.columns);
        Self { arrivals: self.arrivals.min(others.arrivals), columns }
    }

    /// The same columns, with these `penalties` added to their arrivals.
    #[inline(always)]
    pub fn after(self, penalties: T::Vector<S>) -> Self {
        Self { arrivals: self.arrivals + penalties, ..self }
    }

    /// The winner of one `lane`, in every lane.
    #[inline(always)]
    pub fn of_lane(simd: S, stored: &StoredWinners, lane: usize) -> Self {
        let (arrivals, columns): (&[T], &[T]) =
            (cast_slice(&stored.0[0]), cast_slice(&stored.0[1]));
        Self { arrivals: splat(simd, arrivals[lane]), columns: splat(simd, columns[lane]) }
    }
}

/// [`Winners`] in memory, each vector on a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct StoredWinners([[u64; 8]; 2]);
