//! Which line each row is on, in bounded memory.

use std::collections::VecDeque;

/// Rows from `row` on, evenly spaced from `line` on. Most files are one such run.
#[derive(Clone, Copy)]
struct LineRun {
    row: usize,
    line: u64,
    step: u64,
}

/// Past this many runs the oldest are forgotten, since errors are about rows read lately.
const MAX_RUNS: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Lines {
    runs: VecDeque<LineRun>,
    rows: usize,
    last_line: u64,
    /// The step of the last run, once it has two rows.
    step: Option<u64>,
}

impl Lines {
    /// Rows come in order. Those that are read again are ignored.
    #[inline]
    pub fn record(&mut self, row: usize, line: u64) {
        if row == self.rows {
            let step = line - self.last_line;
            if self.step != Some(step) {
                self.change_step(LineRun { row, line, step });
            }
            (self.rows, self.last_line) = (row + 1, line);
        }
    }

    #[cold]
    fn change_step(&mut self, run: LineRun) {
        if let (None, Some(last)) = (self.step, self.runs.back_mut()) {
            (last.step, self.step) = (run.step, Some(run.step));
            return;
        }
        if self.runs.len() == MAX_RUNS {
            self.runs.pop_front();
        }
        self.runs.push_back(run);
        self.step = None;
    }

    pub fn line_of(&self, row: usize) -> Option<u64> {
        let run = self.runs[self.runs.partition_point(|run| run.row <= row).checked_sub(1)?];
        (row < self.rows).then(|| run.line + (row - run.row) as u64 * run.step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evenly_spaced_rows_are_one_run() {
        let mut lines = Lines::default();
        (0..100_000).for_each(|row| lines.record(row, 3 + 2 * row as u64));
        assert_eq!(lines.runs.len(), 1);
        assert_eq!((lines.line_of(99_999), lines.line_of(100_000)), (Some(200_001), None));
    }

    #[test]
    fn uneven_rows_are_right_or_forgotten() {
        let line = |row: usize| (row * (row + 1) / 2 + 1) as u64;
        let mut lines = Lines::default();
        (0..50_000).for_each(|row| lines.record(row, line(row)));
        assert_eq!(lines.runs.len(), MAX_RUNS);
        assert_eq!(lines.line_of(0), None);
        assert!((20_000..50_000).all(|row| lines.line_of(row) == Some(line(row))));
    }
}
