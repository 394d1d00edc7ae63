//! Walking a strided grid and a dense one together, in the order that suits the cache.

use super::view::Layout;
use crate::frame::Pos;

/// How many columns of a column-major grid are read at once.
const TILE: usize = 8;

/// Calls `visit` with each cell of a grid and its place in `out`, whose rows lie `pitch` apart.
#[inline(always)]
pub(super) fn zip_cells<C: Copy, T>(
    (cells, layout): (&[C], Layout),
    (rows, cols): Pos,
    (out, pitch): (&mut [T], usize),
    visit: impl Fn(C, &mut T),
) {
    if layout.col_stride == 1 {
        // Rows that follow each other on both sides are one long row, which narrow grids need.
        let is_dense = layout.row_stride == cols as isize && pitch == cols;
        let (rows, cols) = if is_dense { (1, rows * cols) } else { (rows, cols) };
        for row in 0..rows {
            let from = &cells[layout.index(row, 0)..][..cols];
            for (&cell, place) in from.iter().zip(&mut out[row * pitch..][..cols]) {
                visit(cell, place);
            }
        }
        return;
    }
    let tiled = if layout.row_stride == 1 { cols - cols % TILE } else { 0 };
    for col in (0..tiled).step_by(TILE) {
        let columns: [&[C]; TILE] =
            std::array::from_fn(|lane| &cells[layout.index(0, col + lane)..][..rows]);
        for row in 0..rows {
            for (column, place) in columns.iter().zip(&mut out[row * pitch + col..][..TILE]) {
                visit(column[row], place);
            }
        }
    }
    for row in 0..rows {
        for (col, place) in (tiled..cols).zip(&mut out[row * pitch + tiled..]) {
            visit(cells[layout.index(row, col)], place);
        }
    }
}
