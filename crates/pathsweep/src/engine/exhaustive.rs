//! Depth-first search over every legal path: slow, and obviously right. It is the reference for
//! `table`, so it counts runs for itself, and knows nothing of states.

use super::Outcome;
use super::board::Board;
use crate::frame::Pos;
use crate::lane::Lane;
use crate::meter::Meter;
use crate::{Error, Limit, Result};

/// A few seconds' work.
const MAX_STEPS: f64 = 1e8;

/// One cell of the path being tried.
#[derive(Clone, Copy)]
struct Visit<T> {
    cell: Pos,
    score: T,
    /// The move that led here and how long it has run; with `reach`, the column it came from.
    arrival: Option<(usize, usize)>,
    /// How many `via` cells have been visited.
    stage: usize,
    /// How many ways on have been tried.
    tried: usize,
}

pub(crate) fn solve<T: Lane>(board: &Board<T>, meter: &mut Meter) -> Result<Outcome<T>> {
    refuse_too_many(board, meter)?;
    let course = board.course;
    let ways_on = |(_, col): Pos| {
        if course.rules.reach.is_some() {
            board.within_reach(col).len()
        } else {
            course.moves.len()
        }
    };
    let mut best: Option<(T, Vec<Visit<T>>)> = None;
    let mut is_reached = vec![false; course.rows];
    for cell in course.start.cells().filter(|&cell| !board.cell(cell).is_wall()) {
        let score = course.opening(board.cell(cell));
        let mut path =
            vec![Visit { cell, score, arrival: None, stage: board.stage_after(0, cell), tried: 0 }];
        while let Some(&here) = path.last() {
            if here.tried == 0 {
                meter.tick(1)?;
                is_reached[here.cell.0] = true;
                let score = finished_score(board, &path)?;
                let beats = |(best, other): &(T, Vec<_>)| {
                    score < *best || (score == *best && wins_tie(&path, other))
                };
                if !score.is_wall() && best.as_ref().is_none_or(beats) {
                    best = Some((score, path.clone()));
                }
            }
            path.pop();
            if here.tried < ways_on(here.cell) {
                path.push(Visit { tried: here.tried + 1, ..here });
                path.extend(next_visit(board, here)?);
            }
        }
    }
    Ok(match best {
        Some((score, path)) => {
            Outcome::Found { score, path: Some(path.iter().map(|visit| visit.cell).collect()) }
        }
        None => Outcome::stuck((0..course.rows).filter(|&row| is_reached[row])),
    })
}

/// Takes the next untried way on from `here`, if it is legal.
fn next_visit<T: Lane>(board: &Board<T>, here: Visit<T>) -> Result<Option<Visit<T>>> {
    let (course, (row, col)) = (board.course, here.cell);
    let way = if course.rules.reach.is_some() {
        let to = board.within_reach(col).start + here.tried;
        course
            .shift(col, to)
            .filter(|_| row + 1 < course.rows)
            .map(|shift| ((row + 1, to), shift, (col, 0)))
    } else {
        let by = here.tried;
        let run = run_after(board, here.arrival, by);
        course.after(here.cell, course.moves[by]).zip(run).map(|(cell, run)| (cell, by, (by, run)))
    };
    let Some((cell, toll, arrival)) = way.filter(|&(cell, ..)| !board.cell(cell).is_wall()) else {
        return Ok(None);
    };
    let score = course.checked(board.step(here.score, board.cell(cell), toll), cell, || true)?;
    Ok(Some(Visit {
        cell,
        score,
        arrival: Some(arrival),
        stage: board.stage_after(here.stage, cell),
        tried: 0,
    }))
}

/// The run after making move `by`, if it may be made. A run with no upper limit is counted only as
/// far as its lower one, so that longer ones tie.
fn run_after<T: Lane>(
    board: &Board<T>,
    arrival: Option<(usize, usize)>,
    by: usize,
) -> Option<usize> {
    let rules = board.course.rules;
    let rule = &rules.moves[by];
    match arrival {
        None => Some(1),
        Some((last, run)) if last == by => match rule.max_run {
            Limit::Most(most) => (run < most).then_some(run + 1),
            Limit::Any => Some(rule.min_run.min(run + 1)),
        },
        Some((last, run)) => {
            let reverses = rules.no_reverse && rules.moves[last].step.reverses(rule.step);
            (run >= rules.moves[last].min_run && !reverses).then_some(1)
        }
    }
}

/// What `path` scores if it stops here, or a wall if it may not.
fn finished_score<T: Lane>(board: &Board<T>, path: &[Visit<T>]) -> Result<T> {
    let (course, last) = (board.course, path[path.len() - 1]);
    let is_short = |(by, run): (usize, usize)| {
        course.rules.reach.is_none() && run < course.rules.moves[by].min_run
    };
    if !course.end.contains(last.cell)
        || last.stage < course.via.len()
        || last.arrival.is_some_and(is_short)
    {
        return Ok(T::WALL);
    }
    if course.rules.closed {
        course.close(last.score, last.cell.1, path[0].cell.1)
    } else {
        Ok(last.score)
    }
}

/// The tie rule: the first end, and then, going back, a start or else the earlier arrival.
fn wins_tie<T>(path: &[Visit<T>], other: &[Visit<T>]) -> bool {
    let key = |visit: &Visit<T>| (visit.cell, visit.arrival);
    path.iter().rev().map(key).lt(other.iter().rev().map(key))
}

/// Counts the paths into each node, until trying them all would take too long.
fn refuse_too_many<T: Lane>(board: &Board<T>, meter: &mut Meter) -> Result<()> {
    // A finished path may also be copied, or compared, cell by cell.
    let steps_to_finish = (board.course.rows + board.course.cols) as f64 / 16.0;
    let (mut counts, mut steps) = (vec![0.0; board.node_count()], 0.0);
    board.in_order(meter, |node| {
        if board.cell(node.cell).is_wall() {
            return Ok(true);
        }
        let mut count = f64::from(board.is_start(&board.course.start, node));
        board.ways_in(node, |from, _| count += counts[board.index(from)]);
        counts[board.index(node)] = count;
        steps += count * if board.is_end(node) { 1.0 + steps_to_finish } else { 1.0 };
        Ok(steps <= MAX_STEPS)
    })?;
    if steps > MAX_STEPS {
        return Err(Error::rules(format!(
            "this grid has too many paths for the `exhaustive` engine, which takes at most {MAX_STEPS} steps; \
             use a smaller grid, or the `table` or `auto` engine"
        )));
    }
    Ok(())
}
