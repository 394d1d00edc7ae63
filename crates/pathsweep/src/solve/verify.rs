//! Judging a user's path against the best.

use std::collections::HashMap;

use super::Job;
use crate::area::{Area, Pos};
use crate::machine::Motion;
use crate::problem::{Feed, Task, has_wall_value};
use crate::rules::{Checker, Values};
use crate::runtime::pages;
use crate::{ErrorKind, Grid, Number, Result, Rules, Verdict};

/// Whether any cell of `block` has the `blocked` value of `rules`.
pub fn has_blocked_cell(block: Grid<'_>, rules: &Rules) -> bool {
    has_wall_value(block, rules.blocked())
}

pub(super) fn verify(job: &mut Job, path: &[Pos]) -> Result<Vec<Verdict>> {
    // Bad input is reported before a bad path, and a bad path before the lack of a good one.
    let solved = match job.solve() {
        Err(error) if error.kind() != ErrorKind::NoPath => return Err(error),
        solved => solved,
    };
    let (rules, sum, shape) = (job.rules, job.task.sum(), job.task.shape());
    // Allow for a list of the path's cells, and for an entry for each in a hash map, which doubles
    // as it grows.
    pages::expect::<[Pos; 10]>(path.len().saturating_mul(1 + rules.grids.len()))?;
    let unread = Checker { rules, sum, shape, path, values: &Samples::default() };
    let values = &Samples::read(&mut job.task, unread.cells_needed(), path)?;
    let checker = Checker { values, ..unread };
    let scores =
        rules.goal.each().iter().map(|&goal| checker.score(goal)).collect::<Result<Vec<_>>>()?;
    let verdicts = scores.into_iter().zip(solved?.answers).map(|((score, tolerance), best)| {
        let is_best = match (score, best.score) {
            (Number::Float(score), Number::Float(best)) => (score - best).abs() <= tolerance,
            (score, best) => score == best,
        };
        Verdict { goal: best.goal, score, best: best.score, tolerance, is_best }
    });
    Ok(verdicts.collect())
}

/// The few values of an input that one path depends on. Walls are left out.
#[derive(Default)]
pub(super) struct Samples {
    cells: HashMap<Pos, Number>,
    penalties: HashMap<(usize, Pos), Number>,
}

impl Samples {
    /// Reads `cells`, and the penalties along `path`.
    pub fn read(task: &mut Task, mut cells: Vec<Pos>, path: &[Pos]) -> Result<Self> {
        let (machine, orientation, mut samples) = (task.machine, task.orientation, Self::default());
        // A held input is quick to read only in order.
        cells.sort_by_key(|&cell| orientation.swap(cell));
        for &cell in &cells {
            let value = sample(&mut task.feeds.cells, cell, |grid| {
                has_wall_value(grid, machine.walls.value.as_ref())
            })?;
            samples.cells.extend(value.map(|value| (cell, value)));
        }
        if machine.motion == Motion::Matrix {
            let (states, _) = task.feeds.grids[0].shape();
            let columns = || path.iter().map(|&cell| orientation.swap(cell).1);
            cells = columns()
                .zip(columns().cycle().skip(1))
                .filter(|&(from, to)| from.max(to) < states)
                .collect();
            cells.sort_unstable();
        }
        for (number, feed) in task.feeds.grids.iter_mut().enumerate() {
            let (rows, cols) = feed.shape();
            for &(row, col) in &cells {
                // A grid of penalties may have one row for all rows, or one column for all columns.
                let value = sample(feed, (row % rows, col % cols), |_| false)?;
                samples.penalties.extend(value.map(|value| ((number, (row, col)), value)));
            }
        }
        Ok(samples)
    }
}

/// The value of one cell of `feed`, unless it is a wall.
fn sample(
    feed: &mut Feed,
    cell: Pos,
    is_blocked: impl Fn(Grid<'_>) -> bool,
) -> Result<Option<Number>> {
    let grid = feed.window_of_input(Area::cell(cell), false)?.filter(|&grid| !is_blocked(grid));
    Ok(grid.and_then(|grid| grid.get(0, 0)).filter(|value| value.to_f64().is_finite()))
}

impl Values for Samples {
    fn cell(&self, cell: Pos) -> Option<Number> {
        self.cells.get(&cell).copied()
    }

    fn penalty(&self, grid: usize, entry: Pos) -> Option<Number> {
        self.penalties.get(&(grid, entry)).copied()
    }
}
