//! The working of a small solve, as plain data for `pathsweep-view` to word and draw.
//!
//! This module is internal, and may change in any release. Everything in it is in the input's
//! coordinates, and every score is as the user sees it.

mod candidates;
mod counts;
mod data;
mod dijkstra;
mod facts;
mod formulas;
mod limits;
mod order;
mod pixels;
mod scene;
#[cfg(test)]
mod tests;
mod working;

use num_bigint::BigUint;

pub use data::*;
pub use facts::{Facts, LegalMove, Part, ReachFacts, Region};
pub use limits::too_large;
pub use pixels::{read_floats, wrapping_axis};
use scene::Scene;

use crate::algebra::{Lane, Paths, with_lane};
use crate::graph::Table;
use crate::input::Supply;
use crate::solve::Job;
use crate::{Combine, Engine, Error, ErrorKind, Input, Result, Rules, Solver};

/// What to show the working of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Questions {
    /// The best score, and its path.
    pub score: bool,
    /// How many legal paths there are.
    pub count: bool,
    /// How many of them have the best score.
    pub best_count: bool,
    /// What the counts are taken modulo.
    pub modulo: Option<u64>,
}

impl Questions {
    /// The best score alone.
    pub const SCORE: Self = Self { score: true, count: false, best_count: false, modulo: None };

    fn check(self, rules: &Rules) -> Result<()> {
        if self.count && rules.can_loop && rules.formulas.is_none() {
            return Err(Error::rules("these moves can loop, so there is no end to their paths")
                .advise("count only the best paths, or drop a move"));
        }
        let has_formula = rules.formulas().is_some_and(|formulas| formulas.combine.is_some());
        if self.best_count && (rules.combine != Combine::Sum || has_formula) {
            return Err(Error::rules(
                "no table explains the count of the best paths unless `combine` is sum",
            )
            .advise("explain their score, or the count of all paths"));
        }
        rules.refuse_max_score("`explain`")?;
        if rules.step == crate::Step::Line {
            return Err(Error::rules("`explain` cannot show the cells that a long move crosses")
                .suggest("pay only for its ends", "step", "mean"));
        }
        if rules.row_sizes.is_some() {
            return Err(Error::rules("`explain` cannot show lengths that vary by row")
                .point_to("give one size", "spacing"));
        }
        if self.modulo == Some(0) {
            return Err(Error::rules("a count cannot be taken modulo 0").advise("give 1 or more"));
        }
        Ok(())
    }
}

/// Fills the textbook table for `input`, or searches it if the moves can loop, and keeps the
/// working of each of the `questions`, at least one of which must be asked.
///
/// # Errors
/// As for [`Solver::solve`], except that having no path is not an error. A grid that is too large
/// to explain is refused as soon as enough of it has been read to tell.
pub fn explain<'i>(
    solver: Solver,
    input: impl Into<Input<'i>>,
    questions: Questions,
) -> Result<Explanation> {
    explain_input(solver, input.into(), questions)
}

/// This is not generic, so that each caller's crate does not compile its own copy of the engines.
fn explain_input(solver: Solver, mut input: Input, questions: Questions) -> Result<Explanation> {
    let rules = solver.rules;
    let work = |input: Input| match rules.formulas {
        Some(_) => formulas::explain(&solver, input, questions),
        None => {
            let solver = solver.engine(if rules.can_loop { Engine::Auto } else { Engine::Table });
            Job::run_held(&solver, input, |job| {
                limits::check(rules, job.task.shape())?;
                with_lane!(job.task.sum(), T => work_out::<T>(job, questions))
            })
        }
    };
    questions.check(rules)?;
    limits::check(rules, (1, 1))?;
    match input.cells {
        Supply::Source(source) => {
            let source = &mut limits::Small::new(rules, source)?;
            let grids = input.grids.iter_mut().map(|(name, grid)| (name.clone(), grid.reborrow()));
            work(Input { cells: Supply::Source(source), grids: grids.collect() })
        }
        cells => work(Input { cells, ..input }),
    }
}

fn work_out<T: Lane>(job: &mut Job, questions: Questions) -> Result<Explanation> {
    let (solution, no_path) = match job.solve() {
        Ok(solution) => (Some(solution), None),
        Err(error) if error.kind() == ErrorKind::NoPath => (None, Some(error)),
        Err(error) => return Err(error),
    };
    let (problem, is_float) = (job.task.problem()?, job.task.sum().is_some());
    let rules = job.rules;
    let goals = rules.goal.each().iter();
    let graphs = goals.map(|&goal| job.graph::<T>(&problem, goal, Table::<T>::NODE_BYTES));
    let graphs = graphs.collect::<Result<Vec<_>>>()?;
    let scenes: Vec<_> = graphs.iter().map(|graph| Scene::new(rules, graph, is_float)).collect();

    let reporter = &mut *job.task.reporter;
    let (mut workings, mut counted) = (Vec::new(), Vec::new());
    for (index, scene) in scenes.iter().enumerate() {
        let working = if rules.can_loop {
            let path = solution.as_ref().and_then(|solution| solution.answers()[index].path());
            working::searched(scene, path.unwrap_or_default())?
        } else {
            working::filled(scene, reporter)?
        };
        // The count of all the paths is the same under either goal.
        for (is_asked, is_best) in
            [(questions.count && index == 0, false), (questions.best_count, true)]
        {
            if is_asked {
                let question = counts::CountQuestion { is_best, modulo: questions.modulo };
                counted.push(question.working(scene, &working, reporter)?);
            }
        }
        workings.extend(questions.score.then_some(working));
    }
    workings.extend(counted);

    let scene = &scenes[0];
    let paths = (!rules.can_loop).then(|| scene.graph.fold_all(&Paths::<BigUint>::new(), reporter));
    Ok(Explanation {
        shape: job.task.shape(),
        squares: scene.squares.clone(),
        layers: scene.layers(),
        rules: Facts::new(scene.rules, &problem),
        order: order::sweep_order(rules, &problem),
        paths: paths.transpose()?.map(|count| count.to_string()),
        reasons: Vec::new(),
        workings,
        no_path: no_path.filter(|_| questions.score).map(|error| error.message().clone()),
    })
}
