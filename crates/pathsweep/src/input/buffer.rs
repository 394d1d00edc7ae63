//! A grid that owns its cells.

use super::{CellType, Cells, Strides, copy_cells, with_cells, zip_strided};
use crate::algebra::Value;
use crate::area::Pos;
use crate::error::phrase;
use crate::runtime::pages;
use crate::{Error, ErrorKind, Grid, Result};

/// Allocates a matrix to return to the caller, row after row. Running out of memory is an error,
/// not an abort.
pub(crate) fn matrix<T>((rows, cols): Pos, entry: impl FnMut() -> T) -> Result<Vec<T>> {
    let (mut entries, count) = (Vec::new(), rows.saturating_mul(cols));
    entries.try_reserve_exact(count).map_err(|_| {
        let message =
            phrase!("a {rows} x {cols} result needs more memory than this machine has", rows, cols);
        Error::saying(ErrorKind::Memory, message).advise("ask for it in parts")
    })?;
    entries.resize_with(count, entry);
    Ok(entries)
}

pub(crate) struct Buffer {
    kind: CellType,
    shape: Pos,
    /// The cells, in words so that every type is aligned.
    words: Vec<u64>,
    /// A flag for each cell that says whether it is a wall. It is empty if the grid has no mask.
    walls: Vec<u8>,
}

impl Buffer {
    pub fn new() -> Self {
        Self { kind: CellType::U8, shape: (0, 0), words: Vec::new(), walls: Vec::new() }
    }

    /// Reserves the memory for a grid of this type and shape now, while a failure can still be
    /// reported as an error.
    pub fn reserve(&mut self, kind: CellType, (rows, cols): Pos, walls: bool) -> Result<()> {
        let words = (rows * cols * kind.size()).div_ceil(size_of::<u64>());
        let flags = if walls { rows * cols } else { 0 };
        let more = (words.saturating_sub(self.words.len()), flags.saturating_sub(self.walls.len()));
        pages::reserve(&mut self.words, more.0)?;
        pages::reserve(&mut self.walls, more.1)
    }

    /// Makes room for a grid. With `walls`, every cell is a wall until something is pasted over it.
    pub fn reset(&mut self, kind: CellType, shape: Pos, walls: bool) {
        let count = shape.0 * shape.1;
        (self.kind, self.shape) = (kind, shape);
        self.words.resize((count * kind.size()).div_ceil(size_of::<u64>()), 0);
        self.walls.clear();
        self.walls.resize(if walls { count } else { 0 }, 1);
    }

    /// Room for at least `count` cells of any type. They hold whatever was there before.
    pub fn scratch<C: Value>(&mut self, count: usize) -> &mut [C] {
        let words = (count * size_of::<C>()).div_ceil(size_of::<u64>());
        self.words.resize(self.words.len().max(words), 0);
        bytemuck::cast_slice_mut(&mut self.words)
    }

    /// Adds the rows of `block`, which must be as wide as the blocks before it, and reserves memory
    /// for `rows` rows in all. The cells so far are converted to a type that holds the new ones
    /// too.
    pub fn append(&mut self, block: Grid<'_>, rows: usize) -> Result<()> {
        let (height, kind) = (self.shape.0, block.cells.kind());
        let kind = if height == 0 { kind } else { self.kind.common(kind) };
        let (shape, has_walls) =
            ((height + block.rows, block.cols), block.walls.is_some() || !self.walls.is_empty());
        let before =
            (kind != self.kind && height > 0).then(|| std::mem::replace(self, Self::new()));
        self.reserve(kind, (rows.max(shape.0), shape.1), has_walls)?;
        if self.words.is_empty() {
            pages::ask_for_huge(&mut self.words);
        }
        (self.kind, self.shape) = (kind, shape);
        self.words.resize((shape.0 * shape.1 * kind.size()).div_ceil(size_of::<u64>()), 0);
        self.walls.resize(if has_walls { shape.0 * shape.1 } else { 0 }, 0);
        if let Some(before) = before {
            self.paste((0, 0), before.view());
        }
        self.paste((height, 0), block);
        Ok(())
    }

    /// Becomes a copy of `grid`.
    pub fn copy(&mut self, grid: Grid<'_>) {
        self.reset(grid.cells.kind(), grid.shape(), grid.walls.is_some());
        self.paste((0, 0), grid);
    }

    /// Copies `grid` in, with its top-left cell at `(row, col)`. If the two have different cell
    /// types, this buffer's must be their [common](CellType::common) type.
    pub fn paste(&mut self, (row, col): Pos, grid: Grid<'_>) {
        fn widened<C: Value>(from: &[C], grid: Grid<'_>, out: (&mut [u64], usize), to_float: bool) {
            zip_strided((from, grid.layout), grid.shape(), out, |cell, place| {
                // A `u64` that does not fit saturates, and is then refused as out of range.
                *place = if to_float {
                    cell.to_f64().to_bits()
                } else {
                    cell.to_i128().min(i64::MAX.into()) as u64
                };
            });
        }
        let (first, pitch) = (row * self.shape.1 + col, self.shape.1);
        if self.kind == grid.cells.kind() {
            let out = &mut bytemuck::cast_slice_mut(&mut self.words)[first * self.kind.size()..];
            copy_cells((grid.cells, grid.layout), grid.shape(), (out, pitch));
        } else {
            let out = (&mut self.words[first..], pitch);
            with_cells!(grid.cells, from => widened(from, grid, out, self.kind.is_float()));
        }
        if !self.walls.is_empty() {
            let nowhere = (&[0][..], Strides { origin: 0, row_stride: 0, col_stride: 0 });
            let (flags, layout) = grid.walls.unwrap_or(nowhere);
            copy_cells((Cells::U8(flags), layout), grid.shape(), (&mut self.walls[first..], pitch));
        }
    }

    pub fn view(&self) -> Grid<'_> {
        let walls =
            (!self.walls.is_empty()).then(|| (&self.walls[..], Strides::row_major(self.shape.1)));
        Grid { walls, ..Grid::dense(self.kind.view(&self.words), self.shape) }
    }

    /// The bytes of the cells, and of the walls.
    pub fn bytes(&mut self) -> (&mut [u8], &mut [u8]) {
        let size = self.shape.0 * self.shape.1 * self.kind.size();
        (&mut bytemuck::cast_slice_mut(&mut self.words)[..size], &mut self.walls)
    }
}

impl CellType {
    /// A type that holds the cells of both these types.
    pub fn common(self, other: Self) -> Self {
        match self {
            same if same == other => same,
            _ if self.is_float() || other.is_float() => Self::F64,
            _ => Self::I64,
        }
    }
}
