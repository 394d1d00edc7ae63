//! Search, for moves that can loop. No step may gain, so a score can only rise along a path, and
//! the least score that has not been passed on yet can get no better.
//!
//! [`tiles`] passes scores on a square of cells at a time, with vectors, and reads only the part of
//! the grid that it comes to. [`dijkstra`] does so a node at a time, under any rules. Neither
//! records how a score came about: [`walk`] finds the path from the scores.

mod dijkstra;
mod gain;
mod heap;
mod memory;
mod origins;
mod queue;
mod tiles;
mod walk;

pub(crate) use dijkstra::{NODE_BYTES, from_starts, to_ends};
use memory::Allowance;
pub(crate) use origins::{NONE, StartNumber};
use tiles::Tiles;

use super::Graph;
use crate::algebra::Lane;
use crate::area::{Area, Pos};
use crate::machine::Machine;
use crate::problem::{CellSet, Orientation, Outcome, Problem, Task};
use crate::runtime::Budget;
use crate::{Cell, Goal, Grid, Result, Sum};

/// Refuses an input of `shape` that a search has no hope of covering within the `budget`.
pub(crate) fn afford(
    machine: &Machine,
    orientation: Orientation,
    shape: Pos,
    budget: Budget,
) -> Result<()> {
    let allowance = Allowance::new(machine, orientation, shape, budget)?;
    if !tiles::serve(machine, shape) || allowance.covers_whole_grid() {
        return allowance.afford_whole_grid();
    }
    // A place may lie outside an input that is still being read.
    let between = Problem::new(machine, orientation, shape).map_or((0, 0), |problem| {
        let ends = problem.start.hull.with(&problem.end.hull);
        problem.waypoints.iter().fold(ends, |hull, &cell| hull.with(&Area::cell(cell))).shape()
    });
    allowance.afford(tiles::Footprint::new::<f64>(machine, shape, budget).of(between))
}

/// Finds the best path for one goal.
pub(crate) fn solve<T: Lane>(problem: &Problem, goal: Goal, task: &mut Task) -> Result<Outcome<T>> {
    let allowance = begin(problem, task)?;
    if tiles::serve(problem.machine, task.shape()) {
        let outcome = match task.sum() {
            Some(Sum::F32) => Tiles::<f32>::solve(problem, goal, task, allowance)?,
            _ => Tiles::<f64>::solve(problem, goal, task, allowance)?,
        };
        if let Some(outcome) = outcome {
            return Ok(outcome.map(Lane::convert));
        }
    }
    allowance.afford_whole_grid()?;
    let graph = Graph::load(problem, goal, task)?;
    dijkstra::solve(&graph, task.settings.path.then_some(allowance), task.reporter)
}

/// Shows `visit` blocks of the best score into each cell, for the machine's one goal. Cells that no path
/// reaches may be left out. With `ends_only`, so may cells that are no ends, and only whole paths count.
pub(crate) fn tabulate<T: Lane + Cell>(
    problem: &Problem,
    task: &mut Task,
    ends_only: bool,
    visit: &mut dyn FnMut(&Area, Grid<'_>),
) -> Result<()> {
    let allowance = begin(problem, task)?;
    if tiles::serve(problem.machine, task.shape()) && problem.waypoints.is_empty() {
        let is_done = match task.sum() {
            Some(Sum::F32) => Tiles::<f32>::tabulate(problem, task, allowance, visit)?,
            _ => Tiles::<f64>::tabulate(problem, task, allowance, visit)?,
        };
        if is_done {
            return Ok(());
        }
    }
    allowance.afford_whole_grid()?;
    let graph = Graph::<T>::load(problem, problem.machine.goal, task)?;
    let scores = from_starts(&graph, task.reporter)?;
    let best_end = |cell| {
        let ends = graph.nodes(cell, problem.waypoints.len()).filter(|&node| graph.is_end(node));
        ends.map(|node| scores[graph.index(node)]).fold(T::WALL, least)
    };
    graph.each_row(
        visit,
        |cell| if ends_only { best_end(cell) } else { graph.best_at(&scores, cell) },
    )
}

/// Finds a best path to each of the `ends`, from one search, for the machine's one goal.
pub(crate) fn paths<T: Lane>(
    problem: &Problem,
    task: &mut Task,
    ends: &[CellSet],
) -> Result<Vec<Outcome<T>>> {
    let allowance = begin(problem, task)?;
    if tiles::serve(problem.machine, task.shape()) && problem.waypoints.is_empty() {
        let outcomes = match task.sum() {
            Some(Sum::F32) => Tiles::<f32>::paths(problem, task, allowance, ends)?,
            _ => Tiles::<f64>::paths(problem, task, allowance, ends)?,
        };
        if let Some(outcomes) = outcomes {
            return Ok(outcomes.into_iter().map(|outcome| outcome.map(Lane::convert)).collect());
        }
    }
    allowance.afford_whole_grid()?;
    let graph = Graph::load(problem, problem.machine.goal, task)?;
    dijkstra::paths(&graph, ends, task.settings.path.then_some(allowance), task.reporter)
}

/// Finds the `number` of the start that each cell's best path comes from, or [`NONE`], in reading
/// order. The problem must have no waypoints.
pub(crate) fn origins<T: Lane>(
    problem: &Problem,
    task: &mut Task,
    number: StartNumber,
) -> Result<Vec<i32>> {
    let allowance = begin(problem, task)?;
    if tiles::serve(problem.machine, task.shape()) {
        let labels = match task.sum() {
            Some(Sum::F32) => Tiles::<f32>::origins(problem, task, allowance, number)?,
            _ => Tiles::<f64>::origins(problem, task, allowance, number)?,
        };
        if let Some(labels) = labels {
            return Ok(labels);
        }
    }
    allowance.afford_whole_grid()?;
    dijkstra::origins(
        &Graph::<T>::load(problem, problem.machine.goal, task)?,
        number,
        task.reporter,
    )
}

/// Announces the work of a search, and gives the memory that it may take.
fn begin(problem: &Problem, task: &mut Task) -> Result<Allowance> {
    task.reporter.expect((problem.rows * problem.cols * (1 + problem.layers())) as u64);
    Allowance::new(problem.machine, task.orientation, task.shape(), task.budget())
}

#[inline(always)]
fn least<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
