//! A sweep that shows the score of every cell, a block at a time.

use std::ops::Range;

use super::context::Counted;
use super::lanes::with_sweeper;
use super::{Leg, Sweep};
use crate::area::Area;
use crate::problem::{Problem, Task};
use crate::{Combine, Grid, Result};

/// Sweeps a task's input, which must be held, for its one goal; the rules must need only one pass.
///
/// Shows `visit` each block that meets `rows`, with the best score over the `counted` states of each
/// cell. The scores are `f32`, `f64` or `i64`, and are minimised, with walls, as a kernel has them.
/// Cells in no block are closed.
pub(crate) fn tabulate(
    task: &mut Task,
    rows: Range<usize>,
    counted: Counted,
    visit: &mut dyn FnMut(&Problem, &Area, Grid<'_>),
) -> Result<()> {
    let problem = task.problem()?;
    let spelled_out = problem.spell_out_reach().filter(|machine| machine.combine == Combine::Worst);
    let machine = spelled_out.as_ref().unwrap_or(task.machine);
    let problem = Problem::new(machine, task.orientation, task.shape())?;
    let leg = Leg { records: true, ..Leg::whole(&problem, machine.goal, task.sum()) };
    let mut sweep = Sweep::new(task, &problem, leg)?;
    task.reporter.expect(problem.open_cells(problem.rows));
    while sweep.row < problem.rows {
        let window = task
            .feeds
            .window(&problem, sweep.next_block(problem.rows))?
            .expect("the input is held");
        let area = &window.area;
        let is_wanted = rows.start < area.rows.end && area.rows.start < rows.end;
        sweep.context.recording = is_wanted.then_some(counted);
        sweep.advance(&window, task.reporter)?;
        with_sweeper!(&sweep.sweeper, sweeper => if let Some(record) = sweeper.record.as_ref().filter(|_| is_wanted) {
            let (scores, pitch) = record.scores();
            visit(&problem, area, Grid::strided(scores, area.shape(), (pitch as isize, 1))?);
        });
        task.reporter.tick(area.rows.len() * area.cols.len())?;
    }
    Ok(())
}
