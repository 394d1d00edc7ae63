//! Positions and rectangles.

use std::ops::Range;

/// Stands in for the height of a stream that has not ended yet.
pub(crate) const UNKNOWN_HEIGHT: usize = isize::MAX as usize;

/// A `(row, column)`.
pub(crate) type Pos = (usize, usize);

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Area {
    pub fn cell((row, col): Pos) -> Self {
        Self { rows: row..row + 1, cols: col..col + 1 }
    }

    #[inline(always)]
    pub fn contains(&self, (row, col): Pos) -> bool {
        self.rows.contains(&row) && self.cols.contains(&col)
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Pos> + use<> {
        let Self { mut rows, cols } = self.clone();
        let (mut row, mut rest) = (0, 0..0);
        std::iter::from_fn(move || {
            if rest.is_empty() {
                (row, rest) = (rows.next()?, cols.clone());
            }
            Some((row, rest.next()?))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.cols.is_empty()
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> Pos {
        (self.rows.len(), self.cols.len())
    }

    /// The place of its first cell.
    pub fn corner(&self) -> Pos {
        (self.rows.start, self.cols.start)
    }

    /// The part that lies in `other`. It may be empty.
    #[inline(always)]
    pub fn within(&self, other: &Self) -> Self {
        let shared = |a: &Range<usize>, b: &Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        Self { rows: shared(&self.rows, &other.rows), cols: shared(&self.cols, &other.cols) }
    }

    /// The least rectangle that holds this and `other`.
    pub fn with(&self, other: &Self) -> Self {
        let both = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { rows: both(&self.rows, &other.rows), cols: both(&self.cols, &other.cols) }
    }

    pub fn transposed_if(self, transposed: bool) -> Self {
        if transposed { Self { rows: self.cols, cols: self.rows } } else { self }
    }
}
