//! The cells that a corridor leaves open.

use std::ops::Range;

use super::Problem;
use crate::area::UNKNOWN_HEIGHT;
use crate::error::{Phrase, phrase};
use crate::{Error, Result};

impl Problem<'_> {
    pub(super) fn check_corridor(&self) -> Result<()> {
        let Some(bounds) = self.listed_spans() else { return Ok(()) };
        let (line, _) = self.orientation.swap(("row", "column"));
        if self.rows != UNKNOWN_HEIGHT && bounds.len() != self.rows {
            return Err(Error::rules(phrase!(
                "`bounds` needs one pair for each {line}, {needed} in all, but has {count}",
                line = Phrase::from(line),
                needed = self.rows,
                count = bounds.len()
            ))
            .advise("add or drop pairs"));
        }
        Ok(())
    }

    /// Each row's first and last open column, if the corridor lists them.
    pub fn listed_spans(&self) -> Option<&[(usize, usize)]> {
        self.machine.corridor.as_ref()?.spans.as_deref()
    }

    /// About how many cells are open above row `end`.
    pub fn open_cells(&self, end: usize) -> u64 {
        (end as u64).saturating_mul(self.span(end / 2).len() as u64)
    }

    /// Whether a corridor closes any cells.
    pub fn has_corridor(&self) -> bool {
        self.machine.corridor.is_some()
    }

    /// The columns of `row` that are open.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        let row = if self.orientation.upside_down { self.rows - 1 - row } else { row };
        let (mut first, mut end) = (0, self.cols);
        let Some(corridor) = &self.machine.corridor else { return first..end };
        if let Some(radius) = corridor.radius {
            first = row.saturating_sub(radius).saturating_sub(self.rows.saturating_sub(self.cols));
            end = end.min(radius.saturating_add(row + 1 + self.cols.saturating_sub(self.rows)));
        }
        if let Some(bounds) = &corridor.spans {
            // A stream with more rows than `bounds` is refused when it ends.
            let (low, high) =
                bounds.get(row).map_or((0, 0), |&(low, last)| (low, last.saturating_add(1)));
            (first, end) = (first.max(low), end.min(high));
        }
        let first = first.min(end);
        if self.orientation.mirrored { self.cols - end..self.cols - first } else { first..end }
    }

    /// The most columns that any row has open, or a little more.
    pub fn widest_span(&self) -> usize {
        let band =
            self.machine.corridor.as_ref().and_then(|corridor| corridor.radius).map(|radius| {
                radius.saturating_mul(2).saturating_add(self.rows.abs_diff(self.cols) + 1)
            });
        let bounds = self
            .listed_spans()
            .into_iter()
            .flat_map(|rows| rows.iter().map(|(first, last)| (last - first).saturating_add(1)))
            .max();
        band.into_iter().chain(bounds).fold(self.cols, usize::min)
    }
}
