//! Copying cells of any type and layout into rows of the lane type.

use std::any::TypeId;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;

use crate::Grid;
use crate::algebra::{Float, Lane, MagnitudeBound, Value};
use crate::area::Pos;
use crate::input::{Cells, Strides, runs, with_cells, zip_cells, zip_strided};
use crate::simd::{Backend, Element, MOST_LANES, Prefetch, autovectorize, load, turn, vectorize};

/// The most rows whose columns are turned at once.
const TALLEST: usize = 512;

/// Converts `block`, with its mask of walls. Gives the greatest [magnitude](Lane::magnitude).
pub(super) fn convert<T: Lane>(
    backend: Backend,
    block: Grid<'_>,
    negate: bool,
    (out, pitch): (&mut [T], usize),
) -> u32 {
    let convert_any = |out: &mut [T]| {
        with_cells!(block.cells, cells => match block.layout.col_stride {
            1 => runs(block.layout, block.shape(), pitch)
                .map(|(run, first)| convert_run(backend, &cells[run], negate, &mut out[first..]))
                .fold(0, u32::max),
            _ if block.layout.row_stride == 1 && block.rows >= T::LANES => {
                convert_columns(backend, (cells, block), negate, (out, pitch))
            }
            _ => convert_singly((cells, block), negate, (out, pitch)),
        })
    };
    let is_by_columns = block.layout.row_stride == 1 && block.layout.col_stride > 1;
    let lane_type = TypeId::of::<T>();
    let magnitude = match block.cells {
        Cells::F32(cells) if is_by_columns && lane_type == TypeId::of::<f32>() => {
            turn_floats(backend, (cells, block), negate, (cast_slice_mut(out), pitch))
        }
        Cells::F64(cells) if is_by_columns && lane_type == TypeId::of::<f64>() => {
            turn_floats(backend, (cells, block), negate, (cast_slice_mut(out), pitch))
        }
        _ => convert_any(out),
    };
    if let Some(walls) = block.walls {
        put_walls(walls, block.shape(), (out, pitch));
    }
    magnitude
}

pub(super) fn put_walls<T: Lane>(flags: (&[u8], Strides), shape: Pos, out: (&mut [T], usize)) {
    zip_cells(flags, shape, out, |flag, place| *place = if flag != 0 { T::WALL } else { *place });
}

/// Transposes a column-major block straight from the caller's array, which must already be of the
/// lane type. The magnitude that it gives is only an upper bound.
#[inline(never)]
fn turn_floats<T: Float + Value>(
    backend: Backend,
    (cells, block): (&[T], Grid<'_>),
    negate: bool,
    (out, pitch): (&mut [T], usize),
) -> u32 {
    let (layout, sign) = (block.layout, T::from(1_u8).negate_if(negate));
    let (rows, cols) = (block.rows - block.rows % T::LANES, block.cols - block.cols % T::LANES);
    let mut bound = MagnitudeBound::<T>::new();
    vectorize!(backend, simd => {
        let mut squares = load(simd, &bound.0);
        let (stride, vectors) = (layout.col_stride as usize, rows / T::LANES);
        for left in (0..cols).step_by(T::LANES) {
            // The hardware cannot prefetch for so many columns, or so many rows, at once. The next
            // columns are fetched one after another, which is the quickest order for the memory.
            let ahead = Prefetch::at(&cells[layout.index(0, left)]).after(T::LANES * stride);
            let mut next = (0, 0);
            for top in (0..rows).step_by(T::LANES) {
                let out = &mut out[top * pitch + left..][..(T::LANES - 1) * pitch + T::LANES];
                let mut lines = [&cells[..0]; MOST_LANES];
                for (index, line) in lines[..T::LANES].iter_mut().enumerate() {
                    ahead.after(next.0 * stride + next.1 * T::LANES).fetch_line();
                    next = if next.1 + 1 < vectors { (next.0, next.1 + 1) } else { (next.0 + 1, 0) };
                    Prefetch::at(&out[0]).after(index * pitch + T::LANES).fetch_line();
                    *line = &cells[layout.index(top, left + index)..][..T::LANES];
                }
                turn(simd, 1, #[inline(always)] |col| lines[col], #[inline(always)] |row, col, turned: &[T]| {
                    let out = &mut out[row * pitch + col..][..turned.len()];
                    out.iter_mut().zip(turned).for_each(|(place, &cell)| *place = cell * sign);
                });
                for line in &lines[..T::LANES] {
                    let line = load(simd, line);
                    squares += line * line;
                }
            }
        }
        squares.store_slice(&mut bound.0[..T::LANES]);
    });
    let mut magnitude = <T as Element>::from_number(bound.bound().into()).magnitude();
    for col in cols..block.cols {
        for (row, &cell) in cells[layout.index(0, col)..][..rows].iter().enumerate() {
            out[row * pitch + col] = cell * sign;
            magnitude = magnitude.max(cell.magnitude());
        }
    }
    if rows < block.rows {
        let (rest, out) = (block.window(rows..block.rows, 0..block.cols), &mut out[rows * pitch..]);
        magnitude = magnitude.max(convert_singly((cells, rest), negate, (out, pitch)));
    }
    magnitude
}

/// Converts a column-major block. It takes as many columns at a time as there are lanes, and
/// transposes them in registers.
#[inline(never)]
fn convert_columns<C: Value, T: Lane>(
    backend: Backend,
    (cells, block): (&[C], Grid<'_>),
    negate: bool,
    (out, pitch): (&mut [T], usize),
) -> u32 {
    let (layout, mut magnitude) = (block.layout, 0);
    let mut columns = vec![T::ZERO; block.cols.min(T::LANES) * block.rows.min(TALLEST)];
    for top in (0..block.rows).step_by(TALLEST) {
        let height = TALLEST.min(block.rows - top);
        for first in (0..block.cols).step_by(T::LANES) {
            let columns = &mut columns[..T::LANES.min(block.cols - first) * height];
            for (col, column) in (first..).zip(columns.chunks_exact_mut(height)) {
                // Each column is on a page of its own, where the hardware would not look ahead.
                if col + T::LANES < block.cols {
                    Prefetch::at(&cells[layout.index(top, col + T::LANES)]).fetch(height);
                }
                let cells = &cells[layout.index(top, col)..][..height];
                magnitude = magnitude.max(convert_run(backend, cells, negate, column));
            }
            T::turn_columns(backend, (columns, height), &mut out[top * pitch + first..], pitch);
        }
    }
    magnitude
}

#[inline(never)]
fn convert_singly<C: Value, T: Lane>(
    (cells, block): (&[C], Grid<'_>),
    negate: bool,
    out: (&mut [T], usize),
) -> u32 {
    let mut magnitude = 0;
    zip_strided((cells, block.layout), block.shape(), out, |cell, place| {
        *place = T::from_cell(cell, negate);
        magnitude = magnitude.max(place.magnitude());
    });
    magnitude
}

/// Converts cells that lie together in memory, and gives their greatest
/// [magnitude](Lane::magnitude).
#[inline(never)]
fn convert_run<C: Value, T: Lane>(
    backend: Backend,
    cells: &[C],
    negate: bool,
    out: &mut [T],
) -> u32 {
    autovectorize!(backend, {
        let mut magnitude = 0;
        for (&cell, place) in cells.iter().zip(out) {
            *place = T::from_cell(cell, negate);
            magnitude = magnitude.max(place.magnitude());
        }
        magnitude
    })
}
