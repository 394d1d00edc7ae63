//! Putting sweeps together: one for each goal, or several for waypoints and closed paths.

mod closed;
mod legs;
mod starts;
#[cfg(test)]
mod tests;

use legs::Passes;

use super::{Leg, Sweep, diagonals};
use crate::area::UNKNOWN_HEIGHT;
use crate::kernel::Kernel;
use crate::problem::{Feeds, Outcome, Outcomes, Problem, Task, report};
use crate::runtime::Reporter;
use crate::{Number, Result};

pub(crate) fn solve(task: &mut Task) -> Result<Outcomes> {
    let problem = task.problem()?;
    let spelled_out = problem.spell_out_reach();
    let problem = match &spelled_out {
        Some(machine) => Problem::new(machine, problem.orientation, task.shape())?,
        None => problem,
    };
    let goals = problem.machine.goal.each();
    if problem.machine.closed || !problem.waypoints.is_empty() {
        let mut passes = Passes::new(task, &problem);
        let outcomes = goals.iter().map(|&goal| passes.solve(goal)).collect::<Result<_>>()?;
        return Ok((passes.engine, outcomes));
    }

    if let Some(outcome) = diagonals::solve(task, &problem)? {
        return Ok((Kernel::Corner.name(), vec![outcome]));
    }

    let mut begin = |goal| {
        let (with_path, sharers) = (task.settings.path, goals.len());
        let leg = Leg { with_path, sharers, ..Leg::whole(&problem, goal, task.sum()) };
        Sweep::new(task, &problem, leg)
    };
    // On a small grid, moving a sweep to the heap would show in the time.
    let sweeps: &mut [Sweep] = match *goals {
        [first, second] => &mut [begin(first)?, begin(second)?],
        _ => &mut [begin(goals[0])?],
    };
    if problem.rows != UNKNOWN_HEIGHT {
        task.reporter.expect(problem.open_cells(problem.rows));
    }
    Sweep::run_all(sweeps, problem.rows, task.feeds, task.reporter)?;
    task.feeds.cells.finish()?;
    if problem.rows == UNKNOWN_HEIGHT {
        let ended = Problem::new(problem.machine, problem.orientation, task.shape())?;
        return conclude(sweeps, &ended, task.feeds, task.reporter);
    }
    conclude(sweeps, &problem, task.feeds, task.reporter)
}

/// Finds the ends of sweeps that have been through all of `problem`, and walks back from them.
fn conclude(
    sweeps: &mut [Sweep],
    problem: &Problem,
    feeds: &mut Feeds,
    reporter: &mut Reporter,
) -> Result<Outcomes> {
    let engine = sweeps[0].engine();
    let outcome = |sweep: &mut Sweep| {
        let Some(end) = sweep.best_end(problem) else { return Ok(stuck(sweep)) };
        let score = report(end.score, sweep.context.goal, sweep.context.is_float);
        let mut path = None;
        if sweep.context.trace.is_some() {
            path.insert(sweep.walk_back(end.cell, end.state, feeds, reporter)?.0).reverse();
        }
        Ok(Outcome::Found { score, path })
    };
    Ok((engine, sweeps.iter_mut().map(outcome).collect::<Result<_>>()?))
}

fn stuck(sweep: &Sweep) -> Outcome<Number> {
    Outcome::Stuck {
        reached: sweep.context.problem.start.hull.rows.start
            ..sweep.context.endpoints.findings.reached,
    }
}
