//! Reading a strip of rows slantwise, so that each row lags the one above.

use fearless_simd::prelude::*;

use super::block::{Block, Probe};
use crate::simd::{Backend, Float, LANES, load_or_zero, vectorize, within};

/// The steps that are read at once: a cache line or two of each row.
pub(super) const TILE: usize = 16;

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
    inside: std::ops::Range<usize>,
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

/// Reads the [`TILE`] steps from `step` on. Lanes that are off the block get walls.
#[inline(never)]
pub(super) fn read_tile<T: Float, const GROUPS: usize>(
    backend: Backend,
    block: &Block<T>,
    groups: &[Group],
    step: usize,
    tile: &mut Tile<T, GROUPS>,
    probe: &mut Probe<T>,
) {
    vectorize!(backend, simd => {
        let mut sizes = T::Vector::load_array(simd, probe.0);
        for (index, group) in groups.iter().enumerate().take(GROUPS) {
            for (part, steps) in tile.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let columns = read_columns(simd, block, group, step + part * LANES, &mut sizes);
                for (step, column) in steps.iter_mut().zip(columns) {
                    step[index] = column.to_array();
                }
            }
        }
        probe.0 = sizes.to_array();
    });
}

/// The cells of one group at the eight steps from `step` on. Adds their sizes to `sizes`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_columns<S: Simd, T: Float>(
    simd: S,
    block: &Block<T>,
    group: &Group,
    step: usize,
    sizes: &mut T::Vector<S>,
) -> [T::Vector<S>; LANES] {
    let (sign, width) = (T::from(1_u8).negate_if(block.negate), block.area.cols.len());
    let (zeros, walls) = (T::Vector::splat(simd, T::ZERO), T::Vector::splat(simd, T::WALL));
    let mut edge = [[T::WALL; LANES]; LANES];
    let mut sum = zeros;
    if group.inside.start <= step && step + LANES <= group.inside.end {
        let mut rows = edge.each_ref();
        for (lane, row) in rows.iter_mut().enumerate() {
            let cells = &block.cells[group.rows[lane] + step - group.lags[lane]..];
            *row = cells.first_chunk().expect("the step is inside");
        }
        let mut columns = T::load_columns(simd, rows);
        for column in &mut columns {
            sum += column.abs();
            *column *= sign;
        }
        *sizes += sum;
        return columns;
    }
    for (lane, row) in edge.iter_mut().enumerate() {
        let col = step as isize - group.lags[lane] as isize;
        if col > -(LANES as isize) && col < width as isize {
            let cells = load_or_zero(simd, block.cells, group.rows[lane] as isize + col);
            let is_cell = within::<S, T>(simd, col, width);
            sum += is_cell.select(cells.abs(), zeros);
            *row = is_cell.select(cells * sign, walls).to_array();
        }
    }
    *sizes += sum;
    T::load_columns(simd, edge.each_ref())
}
