//! Depth-first search over every legal path: slow, and obviously right. It is the reference for
//! `table`, so it reads the rules and counts runs for itself, and knows nothing of states.

use std::ops::ControlFlow;

use super::{Graph, Node};
use crate::algebra::{Lane, Paths};
use crate::area::Pos;
use crate::error::phrase;
use crate::problem::{CellSet, Outcome, Problem};
use crate::runtime::Reporter;
use crate::{Error, Limit, Result, Rules};

/// The most steps that this engine will try, which is a few seconds' work.
const MAX_STEPS: f64 = 1e8;

/// One cell of the path being tried.
#[derive(Clone, Copy)]
struct PathCell<T> {
    cell: Pos,
    score: T,
    /// The move that led here and how long it has run; with `reach`, the column it came from.
    arrival: Option<(usize, usize)>,
    /// How many `via` cells have been visited.
    visited: usize,
    /// How many ways on have been tried.
    tried: usize,
}

pub(crate) fn solve<T: Lane>(
    rules: &Rules,
    graph: &Graph<T>,
    reporter: &mut Reporter,
) -> Result<Outcome<T>> {
    refuse_too_many(graph, reporter)?;
    let problem = graph.problem;
    let ways_on = |(_, col): Pos| {
        if rules.steps.are_between_columns() {
            graph.within_reach(col).len()
        } else {
            problem.moves.len()
        }
    };
    let mut best: Option<(T, Vec<PathCell<T>>)> = None;
    let (mut is_reached, work) = (vec![false; problem.rows], problem.work_per_node());
    for cell in problem.start.cells().filter(|&cell| !graph.cell(cell).is_wall()) {
        let score = problem.opening(graph.cell(cell));
        let mut path = vec![PathCell {
            cell,
            score,
            arrival: None,
            visited: graph.visited_after(0, cell),
            tried: 0,
        }];
        while let Some(&here) = path.last() {
            if here.tried == 0 {
                reporter.tick_each(1, work)?;
                is_reached[here.cell.0] = true;
                let score = finished_score(rules, graph, &path)?;
                let beats = |(best, other): &(T, Vec<_>)| {
                    score < *best || (score == *best && wins_tie(problem, &path, other))
                };
                if !score.is_wall() && best.as_ref().is_none_or(beats) {
                    best = Some((score, path.clone()));
                }
            }
            path.pop();
            if here.tried < ways_on(here.cell) {
                path.push(PathCell { tried: here.tried + 1, ..here });
                path.extend(next_cell(rules, graph, here)?);
            }
        }
    }
    Ok(match best {
        Some((score, path)) => {
            Outcome::Found { score, path: Some(path.iter().map(|here| here.cell).collect()) }
        }
        None => Outcome::stuck((0..problem.rows).filter(|&row| is_reached[row])),
    })
}

/// Takes the next untried way on from `here`, if it is legal.
fn next_cell<T: Lane>(
    rules: &Rules,
    graph: &Graph<T>,
    here: PathCell<T>,
) -> Result<Option<PathCell<T>>> {
    let (problem, (row, col)) = (graph.problem, here.cell);
    let way = if rules.steps.are_between_columns() {
        let to = graph.within_reach(col).start + here.tried;
        problem
            .shift(col, to)
            .filter(|_| row + 1 < problem.rows)
            .map(|shift| ((row + 1, to), shift, (col, 0)))
    } else {
        let by = here.tried;
        let run = run_after(rules, here.arrival, by);
        let turns =
            rules.turn_penalty.is_some() && here.arrival.is_some_and(|(last, _)| last != by);
        let cost = if turns { problem.moves.len() + by } else { by };
        problem
            .after(here.cell, problem.moves[by])
            .zip(run)
            .map(|(cell, run)| (cell, cost, (by, run)))
    };
    let priced = way.and_then(|(cell, cost, arrival)| {
        Some((cell, graph.cost(here.cell, cell, cost)?, arrival))
    });
    let Some((cell, cost, arrival)) = priced else { return Ok(None) };
    let score = problem.checked(rules.combine.extend(here.score, cost), cell, || true)?;
    Ok(Some(PathCell {
        cell,
        score,
        arrival: Some(arrival),
        visited: graph.visited_after(here.visited, cell),
        tried: 0,
    }))
}

/// The run after making move `by`, if it may be made. A run with no upper limit is counted only as
/// far as its lower one, so that longer ones tie.
fn run_after(rules: &Rules, arrival: Option<(usize, usize)>, by: usize) -> Option<usize> {
    let rule = &rules.steps.moves()[by];
    // The steps of a chain are listed in order, and must be taken so.
    let is_unfinished = |step: usize| !rules.steps.moves()[step].ends_move;
    let due = arrival.filter(|&(last, _)| is_unfinished(last)).map(|(last, _)| last + 1);
    if due.is_some() || (by > 0 && is_unfinished(by - 1)) {
        return (due == Some(by)).then_some(1);
    }
    match arrival {
        None => Some(1),
        Some((last, run)) if last == by => match rule.max_run {
            Limit::Most(most) => (run < most).then_some(run + 1),
            Limit::Any => Some(rule.min_run.min(run + 1)),
        },
        Some((last, run)) => {
            let reverses = rules.no_reverse && rules.steps.moves()[last].step.reverses(rule.step);
            (run >= rules.steps.moves()[last].min_run && !reverses).then_some(1)
        }
    }
}

/// What `path` scores if it stops here, or a wall if it may not.
fn finished_score<T: Lane>(rules: &Rules, graph: &Graph<T>, path: &[PathCell<T>]) -> Result<T> {
    let (problem, last) = (graph.problem, path[path.len() - 1]);
    let is_short = |(by, run): (usize, usize)| {
        rules.steps.moves().get(by).is_some_and(|rule| run < rule.min_run || !rule.ends_move)
    };
    if !problem.end.contains(last.cell)
        || last.visited < problem.waypoints.len()
        || last.arrival.is_some_and(is_short)
    {
        return Ok(T::WALL);
    }
    if !rules.closed {
        return Ok(last.score);
    }
    // Under `closed` a state is just the last move, if turns are paid for.
    let last_move = last.arrival.filter(|_| rules.turn_penalty.is_some());
    let node = Node {
        cell: last.cell,
        visited: last.visited,
        state: last_move.map_or(0, |(by, _)| by + 1),
    };
    graph.finish(&rules.combine, &CellSet::cell(path[0].cell), node, &last.score)
}

/// Whether `path` wins a tie with `other`. The end that comes first in the input's reading order
/// wins. From there back, at the first cell where the paths differ, a start beats any arrival, and
/// otherwise the lesser `arrival` wins.
fn wins_tie<T>(problem: &Problem, path: &[PathCell<T>], other: &[PathCell<T>]) -> bool {
    let key = |here: &PathCell<T>| (problem.to_input(here.cell), here.arrival);
    path.iter().rev().map(key).lt(other.iter().rev().map(key))
}

/// Counts the paths into each node, until trying them all would take too long.
fn refuse_too_many<T: Lane>(graph: &Graph<T>, reporter: &mut Reporter) -> Result<()> {
    // A finished path may also be copied, or compared, cell by cell.
    let steps_to_finish = (graph.problem.rows + graph.problem.cols) as f64 / 16.0;
    let mut steps = 0.0;
    graph.fold_until(&Paths::<f64>::new(), &graph.problem.start, reporter, |node, count| {
        steps += count * if graph.is_end(node) { 1.0 + steps_to_finish } else { 1.0 };
        if steps > MAX_STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    if steps > MAX_STEPS {
        return Err(Error::rules(phrase!("this grid has too many paths for the `exhaustive` engine, which takes at most {max_steps} steps", max_steps = MAX_STEPS)).advise("use a smaller grid, or the `table` or `auto` engine"));
    }
    Ok(())
}
