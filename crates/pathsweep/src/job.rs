//! One solve, from its input to its solution.

use crate::course::{Course, report};
use crate::engine::search::Search;
use crate::engine::table::Table;
use crate::engine::{Board, Outcome, exhaustive};
use crate::grid::{Costs, Feed, Stream, Supply};
use crate::lane::Lane;
use crate::meter::Meter;
use crate::plan::{Method, Plan};
use crate::{Best, Goal, Input, Number, Result, Solution, Solver, Sum, no_path};

/// The name of an engine, and what it found for each goal.
pub(crate) type Outcomes = (&'static str, Vec<Outcome<Number>>);

pub(crate) struct Job<'a, 'i> {
    pub solver: &'a Solver<'a>,
    pub plan: Plan,
    pub feed: &'a mut Feed<'i>,
    pub meter: &'a mut Meter<'i>,
}

/// Evaluates `$body` with `$lane` as the widest type for `$sum`, an `Option<Sum>`.
macro_rules! with_lane {
    ($sum:expr, $lane:ident => $body:expr) => {
        match $sum {
            None => $crate::job::with_lane!(@as i64, $lane, $body),
            Some($crate::Sum::F64) => $crate::job::with_lane!(@as f64, $lane, $body),
            Some($crate::Sum::F32) => $crate::job::with_lane!(@as f32, $lane, $body),
        }
    };
    (@as $type:ty, $lane:ident, $body:expr) => {{
        type $lane = $type;
        $body
    }};
}
pub(crate) use with_lane;

impl<'a> Job<'a, '_> {
    /// Does `work` on `input`, which is held first only if the plan needs that.
    pub fn run<R>(
        solver: &Solver,
        input: Input,
        work: impl FnOnce(&mut Job) -> Result<R>,
    ) -> Result<R> {
        Self::open(solver, input, false, work)
    }

    /// Does `work` on `input`, whose shape and type are known by then, and which can be read again.
    pub fn run_held<R>(
        solver: &Solver,
        input: Input,
        work: impl FnOnce(&mut Job) -> Result<R>,
    ) -> Result<R> {
        Self::open(solver, input, true, work)
    }

    fn open<R>(
        solver: &Solver,
        input: Input,
        must_hold: bool,
        work: impl FnOnce(&mut Job) -> Result<R>,
    ) -> Result<R> {
        let (rules, plan) = (solver.rules, Plan::new(solver, &input.0)?);
        let meter = &mut Meter::new(solver.watcher);
        let source = match input.0 {
            Supply::Grid(grid) => {
                return work(&mut Job { solver, plan, feed: &mut Feed::View(grid), meter });
            }
            Supply::Pairwise(pairwise) => {
                let feed = &mut Feed::Costs(Costs::new(pairwise, solver.backend));
                return work(&mut Job { solver, plan, feed, meter });
            }
            Supply::Source(source) => source,
        };
        let mut feed = if !must_hold && plan.can_stream(rules, source) {
            Feed::Stream(Stream::open(source)?)
        } else {
            if let Some(shape) = source.shape() {
                plan.afford_whole(rules, shape, solver.memory)?;
                meter.expect((shape.0 as u64).saturating_mul(shape.1 as u64).saturating_mul(2));
            }
            Feed::hold(source, plan.frame, rules.ragged, solver.memory / 2, meter)?
        };
        let result = work(&mut Job { solver, plan, feed: &mut feed, meter });
        result.map_err(|error| match error.cell().and_then(|cell| source.locate(cell)) {
            Some(place) if error.kind() == crate::ErrorKind::Input => error.within(place),
            _ => error,
        })
    }

    /// The float type that the solve is known to be in so far, if any.
    pub fn sum(&self) -> Option<Sum> {
        self.solver
            .sum
            .or((self.feed.is_float() || self.solver.rules.is_fractional()).then_some(Sum::F64))
    }

    pub fn course(&self) -> Result<Course<'a>> {
        Course::new(self.solver.rules, self.plan.frame, self.feed.shape())
    }

    pub fn solve(&mut self) -> Result<Solution> {
        let (engine, outcomes) = self.outcomes()?;
        // A stream's shape is known only now.
        let course = self.course()?;
        let mut answers = Vec::with_capacity(outcomes.len());
        for (&goal, outcome) in self.solver.rules.goal.each().iter().zip(outcomes) {
            match outcome {
                Outcome::Found { score, mut path } => {
                    path.take_if(|_| !self.solver.path);
                    if course.frame != Default::default() {
                        path.iter_mut().flatten().for_each(|cell| *cell = course.to_input(*cell));
                    }
                    answers.push(Best { goal, score, path });
                }
                failure => return Err(no_path::diagnose(self, &course, failure)),
            }
        }
        Ok(Solution { shape: self.feed.shape(), engine, answers })
    }

    pub fn outcomes(&mut self) -> Result<Outcomes> {
        let name = match self.plan.method {
            Method::Sweep => return crate::sweep::solve(self),
            Method::Table => "table",
            Method::Search => "search",
            Method::Exhaustive => "exhaustive",
        };
        let goals = self.solver.rules.goal.each().iter();
        let outcomes = goals.map(|&goal| with_lane!(self.sum(), T => self.solve_whole::<T>(goal)));
        Ok((name, outcomes.collect::<Result<_>>()?))
    }

    /// Reads the whole grid, if the budget allows the plan to work on it.
    pub fn board<'c, T: Lane>(&mut self, course: &'c Course, goal: Goal) -> Result<Board<'c, T>> {
        self.plan.afford_whole(course.rules, course.shape(), self.solver.memory)?;
        self.meter.expect((course.rows * course.cols * (1 + course.rules.layers())) as u64);
        Board::load(course, goal, self.solver.backend, self.feed, self.meter)
    }

    fn solve_whole<T: Lane>(&mut self, goal: Goal) -> Result<Outcome<Number>> {
        let course = self.course()?;
        let board = self.board::<T>(&course, goal)?;
        let outcome = match self.plan.method {
            Method::Search => Search::new(&board)?.outcome(self.meter)?,
            Method::Exhaustive => exhaustive::solve(&board, self.meter)?,
            Method::Table | Method::Sweep => Table::new(&board, self.meter)?.outcome()?,
        };
        Ok(outcome.map(|score| report(score.to_number(), goal, self.sum().is_some())))
    }
}
