//! One question, from its input to the engine that answers it.

use super::{Demand, Method, Plan, no_path};
use crate::algebra::{Lane, with_lane};
use crate::error::phrase;
use crate::graph::{self, Graph, Table, exhaustive, search};
use crate::input::{LazyFeed, Supply};
use crate::problem::{
    Feed, Feeds, Holding, Orientation, Outcome, Outcomes, Problem, Stream, Task, report,
};
use crate::rules::Steps;
use crate::runtime::Reporter;
use crate::simd::Backend;
use crate::{Best, Error, Goal, Input, Number, Result, Solution, Solver};
use crate::{Rules, Spacing};

/// A task, with the method that the planner chose for it.
pub(crate) struct Job<'a, 'i> {
    /// The rules that the task's machine was compiled from.
    pub rules: &'a Rules,
    pub task: Task<'a, 'i>,
    pub method: Method,
}

impl<'i> Job<'_, 'i> {
    /// Does `work` on `input`, which is held first only if the plan needs that.
    pub fn run<R>(
        solver: &Solver,
        input: Input,
        work: impl FnOnce(&mut Job) -> Result<R>,
    ) -> Result<R> {
        Self::run_as(solver, input, Demand::SOLVE, work)
    }

    /// Does `work` on `input`, whose shape and type are known by then, and which can be read again.
    pub fn run_held<R>(
        solver: &Solver,
        input: Input,
        work: impl FnOnce(&mut Job) -> Result<R>,
    ) -> Result<R> {
        Self::run_as(solver, input, Demand { holds: true, ..Demand::SOLVE }, work)
    }

    /// Does `work` on `input`, which is opened as the work demands.
    pub fn run_as<R>(
        solver: &Solver,
        input: Input,
        demand: Demand,
        work: impl FnOnce(&mut Job) -> Result<R>,
    ) -> Result<R> {
        let (mut work, mut answer) = (Some(work), None);
        open(solver, input, demand, &mut |job| {
            answer = work.take().map(|work| work(job)).transpose()?;
            Ok(())
        })?;
        Ok(answer.expect("the work is done once the input is open"))
    }

    /// A job on the same input, under other `rules` and another `plan`, for the score alone.
    pub fn score_under<'b>(&'b mut self, rules: &'b Rules, plan: Plan) -> Job<'b, 'i> {
        let task = Task { orientation: plan.orientation, ..self.task.score_under(rules.machine()) };
        Job { rules, task, method: plan.method }
    }

    pub fn plan(&self) -> Plan {
        Plan { method: self.method, orientation: self.task.orientation }
    }

    pub fn solve(&mut self) -> Result<Solution> {
        let (engine, outcomes) = self.outcomes()?;
        let (orientation, shape) = (self.task.orientation, self.task.shape());
        let mut answers = Vec::with_capacity(outcomes.len());
        for (&goal, outcome) in self.rules.goal.each().iter().zip(outcomes) {
            let Outcome::Found { score, mut path } = outcome else {
                return Err(no_path::diagnose(self, outcome));
            };
            path.take_if(|_| !self.task.settings.path);
            if orientation != Orientation::default() {
                let turned = orientation.swap(shape);
                path.iter_mut()
                    .flatten()
                    .for_each(|cell| *cell = orientation.cell_to_input(*cell, turned));
            }
            answers.push(Best { goal, score, path, states: Vec::new() });
        }
        Ok(Solution { shape, engine, answers })
    }

    pub fn outcomes(&mut self) -> Result<Outcomes> {
        let name = match self.method {
            Method::Sweep => return crate::sweep::solve(&mut self.task),
            Method::Table => "table",
            Method::Search => "search",
            Method::Exhaustive => "exhaustive",
        };
        let goals = self.rules.goal.each().iter();
        let outcomes =
            goals.map(|&goal| with_lane!(self.task.sum(), T => self.solve_whole::<T>(goal)));
        Ok((name, outcomes.collect::<Result<_>>()?))
    }

    /// Reads the whole grid, if the budget allows so many bytes for each of its nodes.
    pub fn graph<'p, T: Lane>(
        &mut self,
        problem: &'p Problem,
        goal: Goal,
        node_bytes: usize,
    ) -> Result<Graph<'p, T>> {
        let needed = graph::bytes_needed(
            problem.machine,
            self.task.orientation,
            self.task.shape(),
            node_bytes,
        )?;
        self.task.budget().afford("a table of the whole grid", needed)?;
        self.task.reporter.expect((problem.rows * problem.cols * (1 + problem.layers())) as u64);
        Graph::load(problem, goal, &mut self.task)
    }

    fn solve_whole<T: Lane>(&mut self, goal: Goal) -> Result<Outcome<Number>> {
        let problem = self.task.problem()?;
        let outcome = if self.method == Method::Search {
            search::solve::<T>(&problem, goal, &mut self.task)?
        } else {
            let graph = self.graph::<T>(&problem, goal, Table::<T>::NODE_BYTES)?;
            match self.method {
                Method::Exhaustive => exhaustive::solve(self.rules, &graph, self.task.reporter)?,
                _ => Table::new(&graph, self.task.reporter)?.outcome()?,
            }
        };
        Ok(outcome.map(|score| report(score.to_number(), goal, self.task.sum().is_some())))
    }
}

/// Opens `input` for reading, and does `work` on it. It is not generic, so that it is compiled once.
fn open(
    solver: &Solver,
    input: Input,
    demand: Demand,
    work: &mut dyn FnMut(&mut Job) -> Result<()>,
) -> Result<()> {
    let warping = input.cells.is_between_series().then(|| solver.rules.for_series()).transpose()?;
    let solver = &Solver { rules: warping.as_deref().unwrap_or(solver.rules), ..*solver };
    let (rules, settings, Input { mut cells, grids }) = (solver.rules, solver.settings, input);
    let (machine, plan) = (rules.machine(), Plan::new(solver, &cells)?);
    if machine.formulas.is_some() {
        return Err(Error::rules("this question does not go with formulas in the rules")
            .advise("state the rules by their other keys"));
    }
    let mut grids = named_grids(&rules.grids, grids)?;
    let is_streamed = matches!(&cells, Supply::Source(source) if !demand.holds && plan.can_stream(machine, *source));
    let is_source = |supply: &&Supply| matches!(supply, Supply::Source(_));
    let held = grids.iter().chain([&cells]).filter(is_source).count() - usize::from(is_streamed);
    let budget = plan.budget(settings.budget(), held > 0);

    let check_size = &|shape| {
        plan.afford(machine, shape, budget)
            .map_err(|refusal| demand.raise(refusal, (machine, plan), shape))
    };
    let holding = Holding {
        orientation: plan.orientation,
        ragged: rules.ragged,
        memory: budget.for_holding() / held.max(1),
        check_size,
    };
    let result = (|| {
        let (backend, reporter) = (settings.backend, &mut Reporter::new(solver.watcher));
        let feed = match cells.reborrow() {
            Supply::Source(source) if is_streamed => Feed::Stream(Stream::open(source)?),
            supply => hold(supply, holding, backend, reporter)?,
        };
        check_size(feed.shape())?;
        // The matrix of transitions is read as it lies, whichever way the cells are turned.
        let orientation = if rules.steps.are_between_columns() {
            Orientation::default()
        } else {
            plan.orientation
        };
        let holding = Holding { orientation, ragged: false, check_size: &|_| Ok(()), ..holding };
        let grids = grids.iter_mut().map(|grid| hold(grid.reborrow(), holding, backend, reporter));
        let feeds = &mut Feeds { cells: feed, grids: grids.collect::<Result<_>>()? };
        feeds.check_shapes(machine)?;
        if rules.steps == Steps::Transitions {
            super::transitions::check_penalties(&mut feeds.grids[0])?;
        }
        if rules.spacing == Some(Spacing::Map) {
            return Err(no_map());
        }
        let task = Task {
            machine,
            orientation: plan.orientation,
            settings,
            held_share: budget.held_share,
            feeds,
            reporter,
        };
        let job = &mut Job { rules, task, method: plan.method };
        work(job).map_err(|error| demand.raise_for_counts(error, (machine, plan), job.task.shape()))
    })();
    result.map_err(|error| cells.locate(error))
}

/// Turns `supply` into a feed that can be read in any order, and more than once.
fn hold<'a>(
    supply: Supply<'a>,
    holding: Holding,
    backend: Backend,
    reporter: &mut Reporter,
) -> Result<Feed<'a>> {
    match supply {
        Supply::Grid(grid) => Ok(Feed::View(grid)),
        Supply::Lazy(lazy) => Ok(Feed::Lazy(LazyFeed::new(lazy, backend))),
        Supply::Source(source) => {
            if let Some(shape) = source.shape() {
                (holding.check_size)(shape)?;
                reporter.expect((shape.0 as u64).saturating_mul(shape.1 as u64).saturating_mul(2));
            }
            Feed::hold(source, holding, reporter)
        }
    }
}

/// The grid for each of `names`.
fn named_grids<'a>(
    names: &[String],
    mut given: Vec<(String, Supply<'a>)>,
) -> Result<Vec<Supply<'a>>> {
    let find = |name: &String| {
        let index =
            given.iter().rposition(|(given, _)| given == name).ok_or_else(|| missing_grid(name))?;
        Ok(given.remove(index).1)
    };
    names.iter().map(find).collect()
}

pub(super) fn missing_grid(name: &str) -> Error {
    Error::rules(phrase!(
        "the rules name the grid {name}, but none came with the input",
        name = format!("{name:?}")
    ))
    .advise("give a number or a grid in its place")
}

pub(super) fn no_map() -> Error {
    Error::rules("`spacing` is map, but this grid lies on no map")
        .advise("give the height and the width of a cell")
}
