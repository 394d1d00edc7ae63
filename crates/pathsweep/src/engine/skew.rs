//! Reading a strip of rows slantwise, so that each row lags the one above.

use fearless_simd::prelude::*;

use super::block::{Block, Probe};
use crate::simd::{Backend, Float, LANES, load_or_zero, vectorize, within};

/// The steps that are read at once: a cache line or two of each row.
pub(super) const TILE: usize = 16;

/// Eight rows of a block, one to a lane.
#[derive(Clone, Copy)]
pub(super) struct Group {
    /// For each lane, its row of the block. A row past the last is all walls.
    pub rows: [usize; LANES],
    /// For each lane, how many columns it is behind.
    pub lags: [usize; LANES],
}

/// Reads the [`TILE`] steps from `step` on into `tile`, as a vector for each group at each step.
/// Lanes that are off the block get walls.
#[inline(never)]
pub(super) fn read_tile<T: Float>(
    backend: Backend,
    block: &Block<T>,
    groups: &[Group],
    step: usize,
    tile: &mut [[T; LANES]],
    probe: &mut Probe<T>,
) {
    vectorize!(backend, simd => {
        for (index, group) in groups.iter().enumerate() {
            read_group(simd, block, group, step, (&mut tile[index..], groups.len()), probe);
        }
    });
}

#[inline(always)]
fn read_group<S: Simd, T: Float>(
    simd: S,
    block: &Block<T>,
    group: &Group,
    step: usize,
    (tile, stride): (&mut [[T; LANES]], usize),
    probe: &mut Probe<T>,
) {
    let (height, width) = (block.area.rows.len(), block.area.cols.len());
    let sign = T::from(1_u8).negate_if(block.negate);
    let ends = [0, LANES - 1];
    let is_inside = ends.iter().all(|&lane| {
        group.rows[lane] < height
            && group.lags[lane] <= step
            && step + TILE <= width + group.lags[lane]
    });
    let mut sizes = T::Vector::splat(simd, T::ZERO);
    if is_inside {
        let mut rows: [&[[T; LANES]]; LANES] = [&[]; LANES];
        for (lane, row) in rows.iter_mut().enumerate() {
            let first = block.origin + group.rows[lane] * block.pitch + step - group.lags[lane];
            *row = block.cells[first..][..TILE].as_chunks().0;
        }
        for part in 0..TILE / LANES {
            let columns = T::load_columns(simd, rows.map(|row| &row[part]));
            for (offset, column) in columns.into_iter().enumerate() {
                sizes += column.abs();
                tile[(part * LANES + offset) * stride] = (column * sign).to_array();
            }
        }
    } else {
        for part in 0..TILE / LANES {
            let mut rows = [[T::WALL; LANES]; LANES];
            for (lane, row) in rows.iter_mut().enumerate() {
                let col = (step + part * LANES) as isize - group.lags[lane] as isize;
                if group.rows[lane] < height && col > -(LANES as isize) && col < width as isize {
                    let first = (block.origin + group.rows[lane] * block.pitch) as isize + col;
                    let (cells, is_cell) =
                        (load_or_zero(simd, block.cells, first), within::<S, T>(simd, col, width));
                    sizes += is_cell.select(cells.abs(), T::Vector::splat(simd, T::ZERO));
                    *row = is_cell.select(cells * sign, T::Vector::splat(simd, T::WALL)).to_array();
                }
            }
            for (offset, column) in T::load_columns(simd, rows.each_ref()).into_iter().enumerate() {
                tile[(part * LANES + offset) * stride] = column.to_array();
            }
        }
    }
    probe.0 = (sizes + T::Vector::load_array(simd, probe.0)).to_array();
}
