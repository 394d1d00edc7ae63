//! Putting sweeps together: one for each goal, or several for `via` and `closed`.
//!
//! `via` cuts a path into legs. Each leg starts from the scores, state by state, that the last one
//! had at its `via` cell. `closed` takes a pass for each column that the path could start from.

use super::marks::{End, Seeds};
use super::{Leg, Marks, Sweep};
use crate::course::{Course, UNKNOWN_HEIGHT, report};
use crate::engine::Outcome;
use crate::frame::{Area, Pos};
use crate::grid::Feed;
use crate::job::{Job, Outcomes};
use crate::lane::Lane;
use crate::meter::Meter;
use crate::plan::Blocks;
use crate::{Goal, Number, Result, Sum};

pub(crate) fn solve(job: &mut Job) -> Result<Outcomes> {
    let course = job.course()?;
    let spelled_out = course.spell_out_reach();
    let course = match &spelled_out {
        Some(rules) => Course::new(rules, course.frame, job.feed.shape())?,
        None => course,
    };
    let goals = course.rules.goal.each();
    if course.rules.closed || !course.via.is_empty() {
        let mut route = Route { sum: job.sum(), job, course: &course, goal: goals[0], engine: "" };
        let outcomes = goals.iter().map(|&goal| route.solve(goal)).collect::<Result<_>>()?;
        return Ok((route.engine, outcomes));
    }

    let leg = |goal| Leg {
        with_path: job.solver.path,
        sharers: goals.len(),
        ..Leg::whole(&course, goal, job.sum())
    };
    let mut sweeps = goals
        .iter()
        .map(|&goal| Sweep::new(job.solver, &course, job.feed, leg(goal)))
        .collect::<Result<Vec<_>>>()?;
    if course.rows != UNKNOWN_HEIGHT {
        job.meter.expect(course.open_cells(course.rows));
    }
    Sweep::run_all(&mut sweeps, course.rows, job.feed, job.meter)?;
    job.feed.finish()?;
    if course.rows == UNKNOWN_HEIGHT {
        let ended = Course::new(course.rules, course.frame, job.feed.shape())?;
        return conclude(sweeps, &ended, job.feed, job.meter);
    }
    conclude(sweeps, &course, job.feed, job.meter)
}

/// Finds the ends of sweeps that have been through all of `course`, and walks back from them.
fn conclude(
    sweeps: Vec<Sweep>,
    course: &Course,
    feed: &mut Feed,
    meter: &mut Meter,
) -> Result<Outcomes> {
    let engine = sweeps[0].engine();
    let outcome = |mut sweep: Sweep| {
        let Some(end) = sweep.best_end(course) else { return Ok(stuck(&sweep)) };
        let score = report(end.score, sweep.context.goal, sweep.context.is_float);
        let mut path = None;
        if sweep.context.trace.is_some() {
            path.insert(sweep.walk_back(end.cell, end.state, feed, meter)?.0).reverse();
        }
        Ok(Outcome::Found { score, path })
    };
    Ok((engine, sweeps.into_iter().map(outcome).collect::<Result<_>>()?))
}

fn stuck(sweep: &Sweep) -> Outcome<Number> {
    Outcome::Stuck {
        reached: sweep.context.course.start.rows.start..sweep.context.marks.tally.reached,
    }
}

/// A solve that takes several sweeps, one after another.
struct Route<'r, 'a, 'i> {
    job: &'r mut Job<'a, 'i>,
    course: &'r Course<'r>,
    goal: Goal,
    /// A stream may turn out to be float, and then every later sweep is.
    sum: Option<Sum>,
    engine: &'static str,
}

/// The best score from one start: the scores at each `via` cell, and the end.
struct Trial {
    start: Area,
    seeds: Vec<Seeds>,
    end: End,
}

impl<'r> Route<'r, '_, '_> {
    fn solve(&mut self, goal: Goal) -> Result<Outcome<Number>> {
        let course = self.course;
        self.goal = goal;
        let starts: Vec<Area> = match course.rules.closed {
            true => course.span(0).map(|col| Area::cell((0, col))).collect(),
            false => vec![course.start.clone()],
        };
        // The passes for the path need the most memory, so they say how much is enough.
        let marks = Marks::new(course.start.clone(), None, course.end.clone(), false);
        Blocks::new(
            course,
            &marks,
            self.job.feed,
            self.job.solver.path,
            1,
            self.job.solver.memory,
        )?;
        let passes = starts.len() + usize::from(self.job.solver.path);
        self.job.meter.expect(course.open_cells(course.rows).saturating_mul(passes as u64));

        let (mut best, mut failure) = (None::<Trial>, Outcome::Stuck { reached: 0..0 });
        for start in starts {
            match self.try_from(start)? {
                Ok(trial)
                    if best
                        .as_ref()
                        .is_none_or(|best| is_less(trial.end.score, best.end.score)) =>
                {
                    best = Some(trial)
                }
                Ok(_) => {}
                Err(outcome) => failure = further(failure, outcome),
            }
        }
        let Some(trial) = best else { return Ok(failure) };
        let score = report(trial.end.score, goal, self.sum.is_some());
        let path = if self.job.solver.path { Some(self.walk_back(&trial)?) } else { None };
        Ok(Outcome::Found { score, path })
    }

    /// Sweeps the leg that follows as many `via` cells as there are `seeds`.
    fn sweep(&mut self, start: &Area, seeds: &[Seeds], with_path: bool) -> Result<Sweep<'r>> {
        let course = self.course;
        let mut leg =
            Leg { start: start.clone(), with_path, ..Leg::whole(course, self.goal, self.sum) };
        if let Some(last) = seeds.last() {
            let via = course.via[seeds.len() - 1];
            leg =
                Leg { first_row: via.0, start: Area::cell(via), seeds: Some(last.clone()), ..leg };
        }
        let end = course.via.get(seeds.len()).map_or(course.rows, |via| via.0 + 1);
        let mut sweep = Sweep::new(self.job.solver, course, self.job.feed, leg)?;
        Sweep::run_all(std::slice::from_mut(&mut sweep), end, self.job.feed, self.job.meter)?;
        if end == course.rows {
            self.job.feed.finish()?;
        }
        self.sum = self.sum.or(sweep.context.is_float.then_some(Sum::F64));
        self.engine = sweep.engine();
        Ok(sweep)
    }

    fn try_from(&mut self, start: Area) -> Result<Result<Trial, Outcome<Number>>> {
        let (course, mut seeds) = (self.course, Vec::new());
        for (index, &(row, col)) in course.via.iter().enumerate() {
            let is_behind = index > 0 && row < course.via[index - 1].0;
            let scores = if is_behind {
                Vec::new()
            } else {
                self.sweep(&start, &seeds, false)?.scores_at(col)
            };
            if scores.iter().all(Option::is_none) {
                return Ok(Err(Outcome::Missed { via: index }));
            }
            seeds.push(scores);
        }
        let mut sweep = self.sweep(&start, &seeds, false)?;
        let end = self.best_end(&mut sweep, &start)?;
        Ok(end.map(|end| Trial { start, seeds, end }).ok_or_else(|| stuck(&sweep)))
    }

    /// The best end of a finished sweep, under `closed` with the move round to its `start`.
    fn best_end(&self, sweep: &mut Sweep, start: &Area) -> Result<Option<End>> {
        fn close<T: Lane>(
            course: &Course,
            score: Number,
            last: usize,
            first: usize,
        ) -> Result<Option<Number>> {
            let closed = course.close(T::from_number(score), last, first)?;
            Ok((!closed.is_wall()).then(|| closed.to_number()))
        }
        let (course, mut scores, mut best) = (self.course, Vec::new(), None::<End>);
        if !course.rules.closed {
            return Ok(sweep.best_end(course));
        }
        sweep.each_score(|col, score| scores.push((col, score)));
        for (last, score) in scores {
            let closed = crate::job::with_lane!(self.sum, T => close::<T>(course, score, last, start.cols.start))?;
            if let Some(score) =
                closed.filter(|&score| best.is_none_or(|best| is_less(score, best.score)))
            {
                best = Some(End { score, cell: (course.rows - 1, last), state: 0 });
            }
        }
        Ok(best)
    }

    /// Sweeps each leg again, the last first, keeping its choices.
    fn walk_back(&mut self, trial: &Trial) -> Result<Vec<Pos>> {
        let (mut path, mut state) = (vec![trial.end.cell], trial.end.state);
        for legs_before in (0..=trial.seeds.len()).rev() {
            let mut sweep = self.sweep(&trial.start, &trial.seeds[..legs_before], true)?;
            let cell = path.pop().expect("a leg ends where the next begins");
            let (expected, found) = match trial.seeds.get(legs_before) {
                Some(seeds) => (seeds[state], sweep.scores_at(cell.1)[state]),
                None => (
                    Some(trial.end.score),
                    self.best_end(&mut sweep, &trial.start)?
                        .filter(|end| end.cell == cell)
                        .map(|end| end.score),
                ),
            };
            if expected.map(Number::to_f64) != found.map(Number::to_f64) {
                return Err(super::input_changed());
            }
            let cells;
            (cells, state) = sweep.walk_back(cell, state, self.job.feed, self.job.meter)?;
            path.extend(cells);
        }
        path.reverse();
        Ok(path)
    }
}

/// Compares scores from lanes of any type.
fn is_less(a: Number, b: Number) -> bool {
    a.to_i64().zip(b.to_i64()).map_or(a.to_f64() < b.to_f64(), |(a, b)| a < b)
}

/// Of two failures, the one that got further.
fn further(a: Outcome<Number>, b: Outcome<Number>) -> Outcome<Number> {
    let progress = |outcome: &Outcome<Number>| match outcome {
        Outcome::Missed { via } => (1, *via),
        Outcome::Stuck { reached } if !reached.is_empty() => (2, reached.end),
        _ => (0, 0),
    };
    std::cmp::max_by_key(a, b, progress)
}
