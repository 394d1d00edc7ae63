//! Walking a strided grid and a dense one together, in the order that suits the cache.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Cells, Strides};
use crate::area::Pos;

/// How many columns of a column-major grid are read at once.
const TILE: usize = 8;

/// The contiguous runs of a grid whose `col_stride` is 1. Each is a range of the grid's cells, with
/// the index at which that run starts in a dense grid whose rows lie `pitch` apart.
#[inline(always)]
pub(crate) fn runs(
    layout: Strides,
    (rows, cols): Pos,
    pitch: usize,
) -> impl Iterator<Item = (Range<usize>, usize)> {
    // If neither grid has gaps between its rows, they are all one long run. Narrow grids would be
    // slow without this.
    let is_dense = layout.row_stride == cols as isize && pitch == cols;
    let (rows, cols) = if is_dense { (1, rows * cols) } else { (rows, cols) };
    (0..rows).map(move |row| (layout.index(row, 0)..layout.index(row, cols), row * pitch))
}

/// Calls `visit` with each cell of a grid and its place in `out`, whose rows lie `pitch` apart.
#[inline(always)]
pub(crate) fn zip_cells<C: Copy, T>(
    (cells, layout): (&[C], Strides),
    shape: Pos,
    (out, pitch): (&mut [T], usize),
    visit: impl Fn(C, &mut T),
) {
    if layout.col_stride != 1 {
        return zip_strided((cells, layout), shape, (out, pitch), visit);
    }
    for (run, first) in runs(layout, shape, pitch) {
        for (&cell, place) in cells[run].iter().zip(&mut out[first..]) {
            visit(cell, place);
        }
    }
}

/// [`zip_cells`], one cell at a time, for any strides.
#[inline(always)]
pub(crate) fn zip_strided<C: Copy, T>(
    (cells, layout): (&[C], Strides),
    (rows, cols): Pos,
    (out, pitch): (&mut [T], usize),
    mut visit: impl FnMut(C, &mut T),
) {
    let width = if layout.row_stride.abs() < layout.col_stride.abs() { TILE } else { cols };
    let mut first = 0;
    while first < cols {
        let end = cols.min(first + width);
        for row in 0..rows {
            let mut index = layout.index(row, first);
            for place in &mut out[row * pitch..][first..end] {
                visit(cells[index], place);
                index = index.wrapping_add_signed(layout.col_stride);
            }
        }
        first = end;
    }
}

/// Evaluates `$body` with `$word` as the unsigned type of `$size` bytes. A copy needs to know only
/// the size of its cells, and so is compiled four times, not once for each cell type.
macro_rules! with_word {
    ($size:expr, $word:ident => $body:expr) => {
        match $size {
            1 => with_word!(@as u8, $word, $body),
            2 => with_word!(@as u16, $word, $body),
            4 => with_word!(@as u32, $word, $body),
            _ => with_word!(@as u64, $word, $body),
        }
    };
    (@as $type:ty, $word:ident, $body:expr) => {{
        type $word = $type;
        $body
    }};
}
pub(super) use with_word;

/// Copies a grid's cells to the bytes of a dense grid of their type, whose rows lie `pitch` cells apart.
pub(crate) fn copy_cells(
    (cells, layout): (Cells<'_>, Strides),
    shape: Pos,
    (out, pitch): (&mut [u8], usize),
) {
    with_word!(cells.kind().size(), W => {
        let (cells, out): (&[W], &mut [W]) = (cast_slice(cells.bytes()), cast_slice_mut(out));
        zip_cells((cells, layout), shape, (out, pitch), |cell, place| *place = cell);
    });
}
