//! Reading a strip of rows slantwise, so that each row lags the one above.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Block, Probe};
use crate::simd::{Backend, Float, LANES, load, load_or_zero, vectorize, within};

/// The most steps that are read at once: a few cache lines of each row.
pub(super) const TILE: usize = 32;

/// For each step, a vector of cells for each group of rows.
pub(super) type Tile<T, const GROUPS: usize> = [[[T; LANES]; GROUPS]; TILE];

/// Eight rows of a block, one to a lane.
#[derive(Clone)]
pub(super) struct Group {
    /// For each lane, where its row begins in the block's cells.
    rows: [usize; LANES],
    /// For each lane, how many columns it is behind.
    lags: [usize; LANES],
    /// The steps at which every lane is on the block.
    inside: Range<usize>,
}

impl Group {
    /// Each lane gets the row `row_of(lane)` below the strip's `top`. Lanes past the block's last
    /// row repeat it, which is harmless since no row depends on those below.
    pub fn new<T>(
        block: &Block<T>,
        top: usize,
        lag: usize,
        row_of: impl Fn(usize) -> usize,
    ) -> Self {
        let rows: [usize; LANES] =
            std::array::from_fn(|lane| row_of(lane).min(block.area.rows.len() - 1 - top));
        let (first, last) = (rows[0].min(rows[LANES - 1]), rows[0].max(rows[LANES - 1]));
        Self {
            rows: rows.map(|row| block.origin + (top + row) * block.pitch),
            lags: rows.map(|row| row * lag),
            inside: last * lag..first * lag + block.area.cols.len(),
        }
    }
}

/// Reads `steps` into `tile`, rounded up to whole vectors. Lanes that are off the block get walls.
#[inline(never)]
pub(super) fn read_tile<T: Float, const GROUPS: usize>(
    backend: Backend,
    block: &Block<T>,
    groups: &[Group],
    steps: Range<usize>,
    tile: &mut Tile<T, GROUPS>,
    probe: &mut Probe<T>,
) {
    let parts = &mut tile.as_chunks_mut::<LANES>().0[..steps.len().div_ceil(LANES)];
    vectorize!(backend, simd => {
        let mut squares = [load(simd, &probe.0), T::Vector::splat(simd, T::ZERO)];
        for (index, group) in groups.iter().enumerate().take(GROUPS) {
            let whole_from = group.inside.start.saturating_sub(steps.start).div_ceil(LANES).min(parts.len());
            let whole_to = (group.inside.end.saturating_sub(steps.start) / LANES).clamp(whole_from, parts.len());
            let step_of = |part: usize| steps.start + part * LANES;
            if whole_from < whole_to {
                read_inside(simd, block, group, step_of(whole_from), (&mut parts[whole_from..whole_to], index), &mut squares);
            }
            for part in (0..whole_from).chain(whole_to..parts.len()) {
                read_edge(simd, block, group, step_of(part), (&mut parts[part], index), &mut squares[0]);
            }
        }
        probe.0 = (squares[0] + squares[1]).to_array();
    });
}

/// Eight steps of a [`Tile`].
type Part<T, const GROUPS: usize> = [[[T; LANES]; GROUPS]; LANES];

/// Fills place `index` of `parts` from `step` on, where every lane is on the block.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_inside<S: Simd, T: Float, const GROUPS: usize>(
    simd: S,
    block: &Block<T>,
    group: &Group,
    step: usize,
    (parts, index): (&mut [Part<T, GROUPS>], usize),
    squares: &mut [T::Vector<S>; 2],
) {
    let sign = T::from(1_u8).negate_if(block.negate);
    let mut rows: [&[[T; LANES]]; LANES] = [&[]; LANES];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row =
            &block.cells[group.rows[lane] + step - group.lags[lane]..].as_chunks().0[..parts.len()];
    }
    for part in 0..parts.len() {
        let mut pieces = [&rows[0][part]; LANES];
        for (piece, row) in pieces.iter_mut().zip(rows) {
            *piece = &row[part];
        }
        T::each_column(
            simd,
            pieces,
            #[inline(always)]
            |offset, column| {
                squares[offset % 2] = column.mul_add(column, squares[offset % 2]);
                parts[part][offset][index] = (column * sign).to_array();
            },
        );
    }
}

/// Fills place `index` of one `part`, where some lanes may be off the block.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_edge<S: Simd, T: Float, const GROUPS: usize>(
    simd: S,
    block: &Block<T>,
    group: &Group,
    step: usize,
    (part, index): (&mut Part<T, GROUPS>, usize),
    squares: &mut T::Vector<S>,
) {
    let (sign, width) = (T::from(1_u8).negate_if(block.negate), block.area.cols.len());
    let (zeros, walls) = (T::Vector::splat(simd, T::ZERO), T::Vector::splat(simd, T::WALL));
    let mut rows = [[T::WALL; LANES]; LANES];
    for (lane, row) in rows.iter_mut().enumerate() {
        let col = step as isize - group.lags[lane] as isize;
        if col > -(LANES as isize) && col < width as isize {
            let cells = load_or_zero(simd, block.cells, group.rows[lane] as isize + col);
            let is_cell = within::<S, T>(simd, col, width);
            *squares += is_cell.select(cells * cells, zeros);
            *row = is_cell.select(cells * sign, walls).to_array();
        }
    }
    T::each_column(
        simd,
        rows.each_ref(),
        #[inline(always)]
        |offset, column| part[offset][index] = column.to_array(),
    );
}
