//! The soft best score, and its gradient.

use super::{Job, Method, check_one_goal};
use crate::algebra::{Mass, SoftMin};
use crate::error::phrase;
use crate::graph::{Gradient, Graph};
use crate::runtime::pages;
use crate::simd::Element;
use crate::solve::{Demand, formulas};
use crate::{Combine, Error, ErrorKind, Goal, Input, Result, Rules, Solver, Sum, sweep};

/// The soft best score, from [`Solver::soft`] or [`Solver::soft_with_gradient`].
#[derive(Clone, Debug, PartialEq)]
pub struct Soft {
    shape: (usize, usize),
    score: f64,
    gradient: Option<Vec<f64>>,
}

impl Soft {
    pub(in crate::solve) fn new(
        shape: (usize, usize),
        (soft, mass): (SoftMin, Mass),
        goal: Goal,
        gradient: Option<Vec<f64>>,
    ) -> Result<Self> {
        // Under `max` both the cells and the score are negated, which leaves the gradient as it is.
        let score = soft.score(mass).negate_if(goal == Goal::Max) + 0.0;
        if !score.is_finite() {
            return Err(Error::input("the soft score overflows an f64").advise("lower `gamma`"));
        }
        Ok(Self { shape, score, gradient })
    }

    /// The soft minimum of the scores of the legal paths, or under `max` their soft maximum.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The score's derivative by each cell, row after row, if that was asked for. It is 0 at walls.
    /// With weights of 1, it is the chance that a path visits the cell.
    pub fn gradient(&self) -> Option<&[f64]> {
        self.gradient.as_deref()
    }

    /// The [gradient](Self::gradient), without a copy.
    pub fn into_gradient(self) -> Option<Vec<f64>> {
        self.gradient
    }
}

#[cfg(feature = "soft")]
impl Solver<'_> {
    /// Finds `-gamma * log(sum of exp(-score / gamma))` over the legal paths. Under `max` both
    /// minus signs are dropped. It nears the best score as `gamma` nears 0; under the rules of time
    /// warping it is soft-DTW.
    ///
    /// It is summed in `f64` on one thread, and has the same bits on any CPU and budget. Where one
    /// sweep serves the rules, it takes memory for a few rows.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve); and for moves that can loop, [`Combine::Worst`], [`Goal::Both`],
    /// or a `gamma` that is not a finite number above 0.
    pub fn soft<'i>(&self, input: impl Into<Input<'i>>, gamma: f64) -> Result<Soft> {
        soft(self, input.into(), gamma, false)
    }

    /// Finds the [soft](Self::soft) score, and its derivative by each cell. The gradient itself is
    /// outside the memory budget.
    ///
    /// ```
    /// use pathsweep::{Grid, Rules, Solver};
    ///
    /// // Two paths tie, so each is taken half of the time.
    /// let soft = Solver::new(&Rules::default()).soft_with_gradient(Grid::from_rows(&[[3, 3]]), 1.0)?;
    /// assert!((soft.score() - (3.0 - 2.0_f64.ln())).abs() < 1e-12);
    /// assert_eq!(soft.gradient(), Some(&[0.5, 0.5][..]));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`soft`](Self::soft).
    pub fn soft_with_gradient<'i>(&self, input: impl Into<Input<'i>>, gamma: f64) -> Result<Soft> {
        soft(self, input.into(), gamma, true)
    }
}

pub(in crate::solve) fn soft(
    solver: &Solver,
    input: Input,
    gamma: f64,
    with_gradient: bool,
) -> Result<Soft> {
    check(solver.rules, gamma)?;
    solver.rules.refuse_max_score("a soft score")?;
    if solver.rules.formulas.is_some() {
        return formulas::soft(solver, input, gamma, with_gradient);
    }
    let soft = SoftMin::new(gamma);
    Job::run_as(&solver.path(false).sum(Sum::F64), input, Demand::QUESTION, |job| {
        let shape @ (rows, cols) = job.task.shape();
        let values =
            with_gradient.then(|| pages::try_zeroed(rows.saturating_mul(cols))).transpose()?;
        let mut gradient = values.map(|values| Gradient { values, cols });
        let mass = job.mass(soft, gradient.as_mut())?;
        if mass.best.is_wall() {
            // There is no path. An ordinary solve says why, if the budget has room for that solve.
            job.solve().map_err(|error| match error.kind() {
                ErrorKind::Memory => {
                    Error::new(ErrorKind::NoPath, "no path: the `end` cannot be reached")
                        .advise("loosen the rules, or clear some walls")
                }
                _ => error,
            })?;
        }
        Soft::new(shape, (soft, mass), solver.rules.goal, gradient.map(|gradient| gradient.values))
    })
}

fn check(rules: &Rules, gamma: f64) -> Result<()> {
    if !(gamma > 0.0 && gamma.is_finite()) {
        return Err(Error::rules(phrase!("`gamma` is {gamma}", gamma))
            .advise("give a finite number above 0"));
    }
    if rules.combine == Combine::Worst {
        return Err(Error::rules(
            "`soft` weighs paths by their sums, so it does not go with `combine` worst",
        )
        .advise("leave `combine` out"));
    }
    if rules.can_loop && rules.formulas.is_none() {
        let error =
            Error::rules("these `moves` can loop, so `soft` would have no end of paths to weigh");
        return Err(error.advise(match rules.loops_only_by_reversing() {
            true => "set `no-reverse`, which leaves these moves no loop",
            false => "drop a move so that no loop is left",
        }));
    }
    check_one_goal(rules, "soft")
}

impl Job<'_, '_> {
    /// The mass of all the legal paths. Enters the derivatives of their soft minimum in `gradient`.
    fn mass(&mut self, soft: SoftMin, mut gradient: Option<&mut Gradient>) -> Result<Mass> {
        if self.method == Method::Sweep
            && let Some(mass) =
                sweep::fold::soft_by_strips(&mut self.task, soft, gradient.as_deref_mut())?
        {
            return Ok(mass);
        }
        let Some(gradient) = gradient else { return self.fold(&soft) };
        if self.method == Method::Sweep {
            return sweep::fold::differentiate(&mut self.task, soft, gradient);
        }
        let problem = self.task.problem()?;
        let graph = self.graph(&problem, problem.machine.goal, Graph::GRADIENT_NODE_BYTES)?;
        graph.differentiate(soft, gradient, self.task.reporter)
    }
}
