//! How many paths there are.

use std::fmt;

use num_bigint::BigUint;

use super::{Job, Method, check_one_goal};
use crate::algebra::{Algebra, BestPaths, Lane, Paths, PathsModulo, with_lane};
use crate::error::phrase;
use crate::graph::search;
use crate::solve::{Demand, Keeps, formulas};
use crate::{Combine, Error, Input, Result, Rules, Solver, sweep};

/// What [`Solver::count`] is to count, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Counting {
    best: bool,
    modulus: Option<u64>,
}

impl Counting {
    /// Every legal path. This is the default.
    pub fn all() -> Self {
        Self::default()
    }

    /// The paths that have the best score. Floats tie when their sums so far are equal.
    pub fn best() -> Self {
        Self { best: true, modulus: None }
    }

    /// Gives only the count's remainder by a number from 1 to 2^63 - 1. That takes far less time and
    /// memory than a long count does.
    pub fn modulo(self, modulus: u64) -> Self {
        Self { modulus: Some(modulus), ..self }
    }

    pub(in crate::solve) fn is_of_best(self) -> bool {
        self.best
    }

    /// Refuses to count paths that may be infinitely many.
    fn check(self, rules: &Rules) -> Result<()> {
        let endless = match (rules.can_loop, rules.combine) {
            (false, _) => None,
            (true, Combine::Worst) => Some(
                Error::rules(
                    "these `moves` can loop, and under `combine` worst a loop need not make the score \
                     worse, so even the `best` paths have no count",
                )
                .advise("drop a move so that no loop is left"),
            ),
            (true, Combine::Sum) => (!self.best).then(|| {
                Error::rules("these `moves` can loop, so there is no end to their paths")
                    .suggest("count only the best", "best", true)
                    .advise("drop a move so that no loop is left")
            }),
        };
        match endless {
            Some(error) if rules.loops_only_by_reversing() => Err(error.advise("set `no-reverse`")),
            Some(error) => Err(error),
            None if self.best => check_one_goal(rules, "best"),
            None => Ok(()),
        }
    }
}

/// A number of paths, of any size. It displays as its decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(in crate::solve) BigUint);

impl Count {
    /// The count, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// Its bytes, the least significant first, as libraries of big integers read them.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_bytes_le()
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl Solver<'_> {
    /// Counts the legal paths. A path is its first cell and its moves; with `reach` or `transitions`,
    /// its cells. Where one sweep serves the rules, this takes memory for a few rows of counts.
    ///
    /// ```
    /// use pathsweep::{Counting, Grid, Preset, Rules, Solver};
    ///
    /// let (rules, grid) = (Rules::from(Preset::Corner), Grid::from_rows(&[[1, 0], [2, 1]]));
    /// let solver = Solver::new(&rules);
    /// assert_eq!(solver.count(grid, Counting::all())?, 3);
    /// assert_eq!(solver.count(grid, Counting::all().modulo(2))?, 1);
    /// assert_eq!(solver.count(grid, Counting::best())?, 2);
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), but the lack of a path is a count of 0. Moves that can loop need
    /// [`Counting::best`], and every step to make the score worse. An exact count that outgrows the
    /// budget is an error of the kind [`Memory`](crate::ErrorKind::Memory).
    pub fn count<'i>(&self, input: impl Into<Input<'i>>, counting: Counting) -> Result<Count> {
        count(&self.path(false), input.into(), counting)
    }
}

fn count(solver: &Solver, input: Input, counting: Counting) -> Result<Count> {
    solver.rules.refuse_max_score("counting paths")?;
    let modulo = counting.modulus.map(checked_modulus).transpose()?;
    if solver.rules.formulas.is_some() {
        return formulas::count(solver, input, counting, modulo);
    }
    counting.check(solver.rules)?;
    let remainder = |count: i64| BigUint::from(count.unsigned_abs());
    let keeps = if modulo.is_some() { Keeps::Remainders } else { Keeps::Counts };
    let exactly = Paths::<BigUint>::new();
    let count = if counting.best {
        Job::run_as(solver, input, Demand { holds: true, keeps }, |job| {
            with_lane!(job.task.sum(), T => match modulo {
                Some(modulo) => job.fold_best::<T, _>(modulo).map(remainder),
                None => job.fold_best::<T, _>(exactly),
            })
        })
    } else {
        // No score is summed, so one type serves for any cells, and a stream need not be held.
        Job::run_as(solver, input, Demand { holds: false, keeps }, |job| match modulo {
            Some(modulo) if job.method == Method::Sweep => {
                sweep::fold::count_modulo(&mut job.task, modulo).map(remainder)
            }
            Some(modulo) => job.fold::<f64, _>(&modulo).map(remainder),
            None => job.fold::<f64, _>(&exactly),
        })
    };
    count.map(Count)
}

fn checked_modulus(modulus: u64) -> Result<PathsModulo> {
    i64::try_from(modulus).ok().filter(|&modulus| modulus > 0).map(PathsModulo).ok_or_else(|| {
        Error::rules(phrase!("`modulo` is {modulus}", modulus))
            .advise("give a number from 1 to 2^63 - 1")
    })
}

impl Job<'_, '_> {
    /// The answer to `question` for the paths that have the best score.
    fn fold_best<T: Lane, A: Algebra<T>>(&mut self, question: A) -> Result<A::Value> {
        let rules = self.rules;
        if rules.can_loop {
            let problem = self.task.problem()?;
            let node_bytes = search::NODE_BYTES + size_of::<(A::Value, T, usize)>();
            let (graph, spare) = self.graph_and_spare::<T>(&problem, node_bytes)?;
            return graph.fold_shortest(&question, spare, self.task.reporter);
        }
        let mut best = BestPaths::new(question, rules.combine);
        if rules.combine == Combine::Worst {
            best.floor = self.fold(&Combine::Worst)?;
            if best.floor.is_wall() {
                return Ok(best.question.no_path());
            }
        }
        Ok(self.fold(&best)?.1)
    }
}
