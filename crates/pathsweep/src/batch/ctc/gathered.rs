//! A frame's cells for just the classes that a transcript uses, with one more for `ANY`.

use super::{IMPOSSIBLE, Transcript};
use crate::algebra::Value;
use crate::input::with_cells;
use crate::runtime::{Reporter, pages};
use crate::{Grid, Result};

pub(super) struct GatheredClasses {
    /// The classes that the transcript uses, in rising order, so that `ANY` is the last.
    classes: Vec<usize>,
    any_penalty: f64,
    /// The greatest cell of each frame.
    pub peaks: Vec<f64>,
    /// The cells of the frame that was last loaded. There is room for any byte to index them.
    pub cells: Vec<f64>,
}

impl GatheredClasses {
    pub fn new(
        log_probs: Grid<'_>,
        transcript: &Transcript,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let mut classes = [transcript.tokens, &[transcript.blank, Transcript::ANY]].concat();
        classes.sort_unstable();
        classes.dedup();
        let mut peaks: Vec<f64> = pages::try_zeroed(log_probs.rows)?;
        for (frame, peak) in peaks.iter_mut().enumerate() {
            reporter.work(log_probs.cols)?;
            *peak = likeliest(log_probs, frame).1;
        }
        let cells = vec![IMPOSSIBLE; classes.len().max(256)];
        Ok(Self { classes, any_penalty: transcript.any_penalty, peaks, cells })
    }

    /// Where a class that the transcript uses lies among the cells.
    pub fn place(&self, class: usize) -> usize {
        self.classes.partition_point(|&other| other < class)
    }

    pub fn load(&mut self, log_probs: Grid<'_>, frame: usize) {
        let any = self.classes.len() - 1;
        with_cells!(log_probs.cells, cells => for (cell, &class) in self.cells.iter_mut().zip(&self.classes[..any]) {
            *cell = read(cells, &log_probs, frame, class);
        });
        self.cells[any] = self.peaks[frame] - self.any_penalty;
    }
}

/// The first class with the greatest log-probability in `frame`, and that log-probability.
pub(super) fn likeliest(log_probs: Grid<'_>, frame: usize) -> (usize, f64) {
    let better =
        |best: (usize, f64), other: (usize, f64)| if other.1 > best.1 { other } else { best };
    with_cells!(log_probs.cells, cells => (0..log_probs.cols)
        .map(|class| (class, read(cells, &log_probs, frame, class)))
        .fold((0, IMPOSSIBLE), better))
}

#[inline(always)]
fn read<C: Value>(cells: &[C], grid: &Grid<'_>, frame: usize, class: usize) -> f64 {
    let is_wall = grid.walls.is_some_and(|(flags, layout)| flags[layout.index(frame, class)] != 0);
    if is_wall { IMPOSSIBLE } else { cells[grid.layout.index(frame, class)].to_f64() }
}
