//! Looking through a stored grid for a cell that is out of range.

use std::ops::RangeInclusive;

use super::with_cells;
use crate::algebra::Value;
use crate::area::{Area, Pos};
use crate::runtime::Reporter;
use crate::simd::{Backend, autovectorize};
use crate::{Grid, Result};

/// The fewest cells to check in one loop, so that the cost of starting the loop does not matter.
const RUN: usize = 1024;

impl Grid<'_> {
    /// An open cell that lies outside `range`, as NaN does, if there is one.
    pub(crate) fn find_outside(
        self,
        range: RangeInclusive<f64>,
        backend: Backend,
        reporter: &mut Reporter,
    ) -> Result<Option<Pos>> {
        /// Whether all the cells are within the range. There is no early exit, so that the compiler
        /// vectorises the loop.
        #[inline(always)]
        fn are_within<C: Value>(cells: &[C], (low, high): (f64, f64)) -> bool {
            cells
                .iter()
                .fold(true, |all, cell| all & (low <= cell.to_f64()) & (cell.to_f64() <= high))
        }
        let is_turned = self.is_column_major();
        let (lines, ends) =
            (if is_turned { self.transposed() } else { self }, range.clone().into_inner());
        if self.is_empty() {
            return Ok(None);
        }
        // Short lines that follow one another are looked at together.
        let is_dense = lines.layout.row_stride == lines.cols as isize;
        let together = if is_dense { RUN.div_ceil(lines.cols) } else { 1 };
        for top in (0..lines.rows).step_by(together) {
            let area = Area { rows: top..lines.rows.min(top + together), cols: 0..lines.cols };
            let (first, count) = (lines.layout.index(top, 0), area.rows.len() * lines.cols);
            reporter.work(count)?;
            if lines.layout.col_stride == 1
                && with_cells!(lines.cells, cells => autovectorize!(backend, are_within(&cells[first..][..count], ends)))
            {
                continue;
            }
            let is_outside = |&(line, at): &Pos| {
                lines.get(line, at).is_some_and(|cell| !range.contains(&cell.to_f64()))
            };
            if let Some((line, at)) = area.cells().find(is_outside) {
                return Ok(Some(if is_turned { (at, line) } else { (line, at) }));
            }
        }
        Ok(None)
    }
}
