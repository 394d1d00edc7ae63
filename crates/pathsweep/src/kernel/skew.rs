//! Reading a strip of rows slantwise, so that each row lags the one above.

use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;

use super::Block;
use crate::algebra::Float;
use crate::simd::{
    Backend, MOST_LANES, Prefetch, Vectorized, lanes_or_zero, load, splat, turn, vectorize, whole,
};

/// The most steps that are read at once: a few cache lines of each row.
pub(super) const TILE: usize = 32;

/// How many vectors ahead each row is fetched. The hardware cannot follow so many rows at once.
const LEAD: usize = 4;

/// For each step, a vector of cells for each group of rows.
#[repr(align(64))]
pub(super) struct SkewedTile<T: Float, const GROUPS: usize>(pub [[T::Lanes; GROUPS]; TILE]);

/// Some rows of a block, one to a lane.
#[derive(Clone)]
pub(super) struct RowGroup<T: Float> {
    /// Where in the block's cells the earliest lane is at step 0. That may be before the first cell.
    first: isize,
    /// How far past `first` each lane is. `span` is the greatest of these offsets.
    offsets: [usize; MOST_LANES],
    span: usize,
    /// For each lane, how many columns it is behind. The planner keeps these small, and so exact.
    lags: T::Lanes,
    /// The steps at which every lane is on the block.
    inside: Range<usize>,
    /// Whether each row is fetched ahead as it is read.
    pub fetches: bool,
}

impl<T: Float> RowGroup<T> {
    /// Gives each lane the row that is `row_of(lane)` rows below the block's row number `top`.
    /// Lanes past the block's last row repeat that row, which is harmless since no row depends on
    /// those below.
    pub fn new(block: &Block<T>, top: usize, lag: usize, row_of: impl Fn(usize) -> usize) -> Self {
        let row_of = |lane: usize| row_of(lane).min(block.area.rows.len() - 1 - top);
        let (mut firsts, mut lags) = ([0; MOST_LANES], T::WALLS);
        for (lane, place) in lags.as_mut().iter_mut().enumerate() {
            let row = row_of(lane);
            firsts[lane] =
                (block.origin + (top + row) * block.pitch) as isize - (row * lag) as isize;
            *place = whole((row * lag) as isize);
        }
        let (rows, first) =
            ((row_of(0), row_of(T::LANES - 1)), firsts[0].min(firsts[T::LANES - 1]));
        Self {
            first,
            offsets: firsts.map(|place| place.abs_diff(first)),
            span: firsts[0].abs_diff(firsts[T::LANES - 1]),
            lags,
            inside: rows.0.max(rows.1) * lag..rows.0.min(rows.1) * lag + block.area.cols.len(),
            fetches: true,
        }
    }

    /// Moves on to the rows that lie so many `cells` later.
    pub fn lower(&mut self, cells: usize) {
        self.first += cells as isize;
    }
}

impl<T: Float, const GROUPS: usize> SkewedTile<T, GROUPS> {
    pub fn new() -> Self {
        Self([[T::WALLS; GROUPS]; TILE])
    }

    /// Reads `steps`, rounded up to whole vectors. Lanes that are off the block get `filler`.
    #[inline(never)]
    pub fn read(
        &mut self,
        backend: Backend,
        (block, groups): (&Block<T>, &[RowGroup<T>]),
        steps: Range<usize>,
        filler: T,
    ) {
        vectorize!(backend, simd => for (index, group) in groups.iter().enumerate().take(GROUPS) {
            let vectors = steps.len().min(TILE).div_ceil(T::LANES);
            group.read(simd, block.cells, (steps.start, vectors), (&mut self.0, index));
            if steps.start >= group.inside.start && steps.start + TILE <= group.inside.end {
                continue;
            }
            for (step, part) in steps.clone().step_by(T::LANES).zip(self.0.chunks_exact_mut(T::LANES)) {
                if step < group.inside.start || step + T::LANES > group.inside.end {
                    group.fill_edges(simd, (block.area.cols.len(), filler), step, (part, index));
                }
            }
        });
    }
}

/// Some steps of a [`SkewedTile`], and one group's place in them.
type TilePart<'a, T, const GROUPS: usize> = (&'a mut [[<T as Vectorized>::Lanes; GROUPS]], usize);

impl<T: Float> RowGroup<T> {
    /// Reads so many `vectors` of each row, from `step` on. Lanes that are off the block get
    /// whatever lies there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<S: Simd, const GROUPS: usize>(
        &self,
        simd: S,
        cells: &[T],
        (step, vectors): (usize, usize),
        (tile, index): TilePart<T, GROUPS>,
    ) {
        let from_first = cells.get(step.wrapping_add_signed(self.first)..).unwrap_or_default();
        let whole = vectors.min(from_first.len().saturating_sub(self.span) / T::LANES);
        if whole > 0 {
            turn(
                simd,
                whole,
                #[inline(always)]
                |lane| {
                    let line = &from_first[self.offsets[lane]..];
                    for vector in (LEAD..LEAD + TILE / T::LANES).filter(|_| self.fetches) {
                        Prefetch::at(&line[0]).after(vector * T::LANES).fetch_line();
                    }
                    line
                },
                #[inline(always)]
                |step, lane, cells| {
                    tile[step % TILE][index].as_mut()[lane..][..cells.len()].copy_from_slice(cells)
                },
            );
        }
        for first in (whole..vectors).map(|vector| vector * T::LANES) {
            self.read_singly(cells, step + first, (&mut tile[first..], index));
        }
    }

    /// Reads one vector of each row, where a load would pass an end of `cells`.
    #[cold]
    fn read_singly<const GROUPS: usize>(
        &self,
        cells: &[T],
        step: usize,
        (part, index): TilePart<T, GROUPS>,
    ) {
        for (lane, offset) in self.offsets[..T::LANES].iter().enumerate() {
            let row = lanes_or_zero(cells, self.first + (offset + step) as isize);
            for (vectors, &cell) in part.iter_mut().zip(row.as_ref()) {
                vectors[index].as_mut()[lane] = cell;
            }
        }
    }

    /// Puts `filler` in the lanes that are off a block of this `width`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_edges<S: Simd, const GROUPS: usize>(
        &self,
        simd: S,
        (width, filler): (usize, T),
        step: usize,
        (part, index): TilePart<T, GROUPS>,
    ) {
        // For each lane, the offsets from `step` of its row's first cell and of its end.
        let lags = load(simd, self.lags.as_ref());
        let first = lags - whole::<T>(step as isize);
        let end = lags + whole::<T>(width as isize - step as isize);
        for (offset, vectors) in (0_u8..).zip(part) {
            let is_cell = first.simd_le(T::from(offset)) & end.simd_gt(T::from(offset));
            let cells = load(simd, vectors[index].as_ref());
            // Without this the compiler would use a masked store, which is very slow on AMD's CPUs.
            compiler_fence(Ordering::SeqCst);
            vectors[index] = is_cell.select(cells, splat(simd, filler)).to_array();
        }
    }
}
