//! A borrowed, strided view of cells.

use std::ops::Range;

use super::{Cells, with_cells};
use crate::algebra::Value;
use crate::error::phrase;
use crate::simd::Prefetch;
use crate::{Cell, Error, Number, Result};

/// Where each cell lies in a slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strides {
    pub origin: usize,
    pub row_stride: isize,
    pub col_stride: isize,
}

impl Strides {
    pub fn row_major(cols: usize) -> Self {
        Self { origin: 0, row_stride: cols as isize, col_stride: 1 }
    }

    #[inline(always)]
    pub fn index(self, row: usize, col: usize) -> usize {
        self.origin
            .wrapping_add_signed(row as isize * self.row_stride + col as isize * self.col_stride)
    }
}

/// A borrowed grid of cells, of any [`Cell`] type and any strides. It is never copied or changed.
///
/// ```
/// use pathsweep::Grid;
///
/// let from_rows = Grid::from_rows(&[[1, 2, 3], [4, 5, 6]]);
/// let from_slice = Grid::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], (2, 3))?;
/// assert_eq!(from_rows.shape(), from_slice.shape());
/// # Ok::<(), pathsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    pub(crate) cells: Cells<'a>,
    pub(crate) layout: Strides,
    pub(crate) walls: Option<(&'a [u8], Strides)>,
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl<'a> Grid<'a> {
    /// Views `cells`, stored row after row, as a grid of `(rows, columns)`.
    ///
    /// # Errors
    /// If there are not exactly `rows * columns` cells.
    pub fn new<C: Cell>(cells: &'a [C], shape: (usize, usize)) -> Result<Self> {
        let (rows, cols) = shape;
        if rows.checked_mul(cols) != Some(cells.len()) {
            let count = cells.len();
            return Err(Error::input(phrase!(
                "{count} cells do not make a {rows} x {cols} grid",
                count,
                rows,
                cols
            ))
            .advise("check the shape"));
        }
        Ok(Self::dense(C::erase(cells), shape))
    }

    /// Views rows of a fixed length as a grid.
    pub fn from_rows<C: Cell, const COLS: usize>(rows: &'a [[C; COLS]]) -> Self {
        Self::dense(C::erase(rows.as_flattened()), (rows.len(), COLS))
    }

    /// Views `cells` as a grid whose rows and columns lie `strides` cells apart.
    ///
    /// A stride may be zero or negative. The slice starts at the cell that comes first in memory,
    /// which along an axis with a negative stride is the last.
    ///
    /// # Errors
    /// If the grid would reach past the end of `cells`.
    pub fn strided<C: Cell>(
        cells: &'a [C],
        shape: (usize, usize),
        strides: (isize, isize),
    ) -> Result<Self> {
        let mut grid = Self::dense(C::erase(cells), shape);
        if grid.is_empty() {
            return Ok(grid);
        }
        let span = |count: usize, stride: isize| (count as i128 - 1) * stride as i128;
        let spans = [span(shape.0, strides.0), span(shape.1, strides.1)];
        if spans[0].abs().saturating_add(spans[1].abs()) >= cells.len() as i128 {
            return Err(Error::input(phrase!(
                "a {rows} x {cols} grid with strides {strides} does not fit in {cells} cells",
                rows = shape.0,
                cols = shape.1,
                strides = format!("{strides:?}"),
                cells = cells.len()
            ))
            .advise("check the shape and strides"));
        }
        let origin = -(spans[0].min(0) + spans[1].min(0)) as usize;
        grid.layout = Strides { origin, row_stride: strides.0, col_stride: strides.1 };
        Ok(grid)
    }

    /// This grid, with a wall wherever `mask` is true. What lies under a wall is ignored.
    ///
    /// # Errors
    /// If `mask` has another shape, or its cells are not `bool` or `u8`.
    pub fn with_walls(self, mask: Grid<'a>) -> Result<Self> {
        match mask.cells {
            _ if mask.shape() != self.shape() => Err(Error::input(phrase!(
                "the mask of walls is {rows} x {cols}, but the grid is {height} x {width}",
                rows = mask.rows,
                cols = mask.cols,
                height = self.rows,
                width = self.cols
            ))
            .advise("give them the same shape")),
            Cells::U8(flags) => Ok(Self { walls: Some((flags, mask.layout)), ..self }),
            _ => Err(Error::input("the mask of walls must be boolean").advise("convert it")),
        }
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The cell's value; `None` outside the grid, and under the [mask of walls](Self::with_walls).
    /// A `u64` past `i64::MAX` comes back as a float.
    pub fn get(&self, row: usize, col: usize) -> Option<Number> {
        fn number<C: Value>(cell: C) -> Number {
            let whole = i64::try_from(cell.to_i128()).ok().filter(|_| !C::IS_FLOAT);
            whole.map_or(Number::Float(cell.to_f64()), Number::Int)
        }
        let is_wall = |(flags, layout): (&[u8], Strides)| flags[layout.index(row, col)] != 0;
        (row < self.rows && col < self.cols && !self.walls.is_some_and(is_wall))
            .then(|| with_cells!(self.cells, cells => number(cells[self.layout.index(row, col)])))
    }

    pub(crate) fn dense(cells: Cells<'a>, (rows, cols): (usize, usize)) -> Self {
        Self { cells, layout: Strides::row_major(cols), walls: None, rows, cols }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows == 0 || self.cols == 0
    }

    /// Whether a column's cells lie closer together in memory than a row's.
    pub(crate) fn is_column_major(&self) -> bool {
        let Strides { row_stride, col_stride, .. } = self.layout;
        self.rows > 1 && self.cols > 1 && row_stride != 0 && row_stride.abs() < col_stride.abs()
    }

    /// A prefetch that starts about `cells` cells past this window's first cell. It does nothing
    /// unless the caller's array goes on that far, in row-major order.
    pub(crate) fn prefetch(self, cells: usize) -> Prefetch {
        let (strides, pitch) = (self.layout, self.layout.row_stride.unsigned_abs());
        if strides.col_stride != 1 || strides.row_stride <= 0 {
            return Prefetch::nothing();
        }
        let lead = if pitch == self.cols { cells } else { cells.div_ceil(self.cols) * pitch };
        with_cells!(self.cells, all => Prefetch::within(all, strides.origin + lead, pitch))
    }

    fn rearranged(self, (rows, cols): (usize, usize), change: impl Fn(Strides) -> Strides) -> Self {
        let walls = self.walls.map(|(flags, layout)| (flags, change(layout)));
        Self { cells: self.cells, layout: change(self.layout), walls, rows, cols }
    }

    pub(crate) fn window(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        debug_assert!(rows.end <= self.rows && cols.end <= self.cols);
        self.rearranged((rows.len(), cols.len()), |old| Strides {
            origin: old.index(rows.start, cols.start),
            ..old
        })
    }

    pub(crate) fn transposed(self) -> Self {
        self.rearranged((self.cols, self.rows), |old| Strides {
            origin: old.origin,
            row_stride: old.col_stride,
            col_stride: old.row_stride,
        })
    }

    pub(crate) fn upside_down(self) -> Self {
        self.rearranged(self.shape(), |old| Strides {
            origin: old.index(self.rows.saturating_sub(1), 0),
            row_stride: -old.row_stride,
            col_stride: old.col_stride,
        })
    }

    pub(crate) fn mirrored(self) -> Self {
        self.transposed().upside_down().transposed()
    }
}
