//! A pass from the top of the grid to the bottom, in legs.
//!
//! Waypoints cut a path into legs. Each leg starts from the scores, state by state, that the last one
//! had at its waypoint. Passes find the score; for the path, each leg is then swept again.

use super::starts::Starts;
use super::{closed, stuck};
use crate::area::Pos;
use crate::kernel::{ScoredEnd, Seeds};
use crate::problem::{CellSet, Outcome, Problem, Task, report};
use crate::runtime::pages;
use crate::sweep::blocks::Blocks;
use crate::sweep::{Leg, Sweep, input_changed};
use crate::{Goal, Number, Result, Sum};

/// What a pass found, or else how far its paths got.
pub(super) type Attempt<T> = Result<T, Outcome<Number>>;

/// A solve that takes several sweeps, one after another.
pub(super) struct Passes<'r, 'a, 'i> {
    pub task: &'r mut Task<'a, 'i>,
    pub problem: &'r Problem<'r>,
    goal: Goal,
    /// A stream may turn out to be float, and then every later sweep is.
    pub sum: Option<Sum>,
    pub engine: &'static str,
}

/// A pass that has come to the bottom of the grid.
pub(super) struct Finished<'r> {
    /// The scores at each waypoint.
    seeds: Vec<Seeds>,
    pub last_leg: Sweep<'r>,
    /// A bound on the size of the cells of every leg.
    pub largest_cell: f64,
}

/// The best path from some starts, without the cells between its waypoints.
pub(super) struct Trial {
    start: CellSet,
    seeds: Vec<Seeds>,
    pub end: ScoredEnd,
}

impl<'r, 'a, 'i> Passes<'r, 'a, 'i> {
    pub fn new(task: &'r mut Task<'a, 'i>, problem: &'r Problem<'r>) -> Self {
        Self { sum: task.sum(), task, problem, goal: Goal::Min, engine: "" }
    }

    pub fn solve(&mut self, goal: Goal) -> Result<Outcome<Number>> {
        let (problem, with_path) = (self.problem, self.task.settings.path);
        self.goal = goal;
        // The sweeps for the path need the most memory, so a refusal must name their need.
        Blocks::new(self.task, problem, &self.leg(with_path))?;
        let passes = if problem.machine.closed { closed::likely_passes(problem) } else { 1 };
        let cells = problem.open_cells(problem.rows);
        self.task.reporter.expect(cells.saturating_mul(passes + u64::from(with_path)));

        let attempt = match problem.machine.closed {
            true => closed::best_trial(self)?,
            false => self.try_from(&Starts::plain(problem.start.clone()))?,
        };
        let trial = match attempt {
            Ok(trial) => trial,
            Err(failure) => return Ok(failure),
        };
        let score = report(trial.end.score, goal, self.sum.is_some());
        let path = with_path.then(|| self.walk_back(&trial)).transpose()?;
        Ok(Outcome::Found { score, path })
    }

    /// Finds the best path from `starts`. Under `closed` there must be just one of them.
    pub fn try_from(&mut self, starts: &Starts) -> Result<Attempt<Trial>> {
        let Finished { seeds, mut last_leg, .. } = match self.pass(starts)? {
            Ok(finished) => finished,
            Err(failure) => return Ok(Err(failure)),
        };
        let start = starts.cells.clone();
        let end = self.best_end(&mut last_leg, &start)?;
        Ok(end.map(|end| Trial { start, seeds, end }).ok_or_else(|| stuck(&last_leg)))
    }

    /// Sweeps every leg of the paths from `starts`.
    pub fn pass(&mut self, starts: &Starts) -> Result<Attempt<Finished<'r>>> {
        let (waypoints, mut seeds, mut largest_cell) =
            (&self.problem.waypoints, Vec::new(), 0.0_f64);
        loop {
            let sweep = self.sweep(starts, &seeds, false)?;
            largest_cell = largest_cell.max(sweep.context.largest.cell);
            let index = seeds.len();
            let Some(&(row, col)) = waypoints.get(index) else {
                return Ok(Ok(Finished { seeds, last_leg: sweep, largest_cell }));
            };
            let scores = sweep.scores_at(col);
            if scores.iter().all(Option::is_none) {
                return Ok(Err(Outcome::Missed { waypoint: index }));
            }
            if waypoints.get(index + 1).is_some_and(|next| next.0 < row) {
                return Ok(Err(Outcome::Missed { waypoint: index + 1 }));
            }
            seeds.push(scores);
        }
    }

    fn leg(&self, with_path: bool) -> Leg {
        // The search for a closed path keeps about as much for each column as a sweep does.
        let sharers = if self.problem.machine.closed { 2 } else { 1 };
        Leg { with_path, sharers, ..Leg::whole(self.problem, self.goal, self.sum) }
    }

    /// Sweeps the leg that follows as many waypoints as there are `seeds`.
    fn sweep(&mut self, starts: &Starts, seeds: &[Seeds], with_path: bool) -> Result<Sweep<'r>> {
        let problem = self.problem;
        let mut leg = Leg { start: starts.cells.clone(), ..self.leg(with_path) };
        if let Some(last) = seeds.last() {
            let cell = problem.waypoints[seeds.len() - 1];
            (leg.first_row, leg.start, leg.seeds) =
                (cell.0, CellSet::cell(cell), Some(last.clone()));
        }
        let end = problem.waypoints.get(seeds.len()).map_or(problem.rows, |cell| cell.0 + 1);
        let mut sweep = Sweep::new(self.task, problem, leg)?;
        starts.run(&mut sweep, end, self.task)?;
        if end == problem.rows {
            self.task.feeds.cells.finish()?;
        }
        self.sum = self.sum.or(sweep.context.is_float.then_some(Sum::F64));
        self.engine = sweep.engine();
        Ok(sweep)
    }

    /// The best end of a finished sweep, under `closed` with the move round to its `start`.
    fn best_end(&self, sweep: &mut Sweep, start: &CellSet) -> Result<Option<ScoredEnd>> {
        match self.problem.machine.closed {
            true => closed::best_end(sweep, start.hull.cols.start, self.sum),
            false => Ok(sweep.best_end(self.problem)),
        }
    }

    /// Sweeps each leg again, the last first, keeping its choices.
    fn walk_back(&mut self, trial: &Trial) -> Result<Vec<Pos>> {
        let starts = Starts::plain(trial.start.clone());
        let (mut path, mut state) = (vec![trial.end.cell], trial.end.state);
        for legs_before in (0..=trial.seeds.len()).rev() {
            let mut sweep = self.sweep(&starts, &trial.seeds[..legs_before], true)?;
            let cell = path.pop().expect("a leg ends where the next begins");
            let (expected, found) = match trial.seeds.get(legs_before) {
                Some(seeds) => (seeds[state], sweep.scores_at(cell.1)[state]),
                None => {
                    let end = self.best_end(&mut sweep, &trial.start)?;
                    (Some(trial.end.score), end.filter(|end| end.cell == cell).map(|end| end.score))
                }
            };
            if expected.map(Number::to_f64) != found.map(Number::to_f64) {
                return Err(input_changed());
            }
            let cells;
            (cells, state) = sweep.walk_back(cell, state, self.task.feeds, self.task.reporter)?;
            pages::extend(&mut path, &cells, self.task.reporter)?;
        }
        path.reverse();
        Ok(path)
    }
}
