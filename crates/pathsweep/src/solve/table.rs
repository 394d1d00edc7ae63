//! The best score into every cell, or into every end.

use super::{Job, Method};
use crate::algebra::{Lane, with_lane};
use crate::area::{Area, Pos};
use crate::graph::{Table, search};
use crate::input::{Cells, zip_cells};
use crate::problem::Problem;
use crate::runtime::pages;
use crate::simd::Element;
use crate::sweep::{self, Counted};
use crate::{Error, Goal, Grid, Number, Result};

/// A score for every cell, from [`Solver::table`](crate::Solver::table).
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreTable {
    pub(super) shape: Pos,
    pub(super) scores: Scores,
}

/// Some scores: those of a [`ScoreTable`], row after row, or those of the ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Scores {
    /// Of an exact solve. A cell that no path reaches holds `i64::MAX`, which no score is.
    Int(Vec<i64>),
    /// Of a float solve. A cell that no path reaches holds infinity, negative under `max`.
    Float(Vec<f64>),
}

impl ScoreTable {
    pub(crate) fn new(shape: Pos, scores: Scores) -> Self {
        Self { shape, scores }
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The score of a cell; `None` if no path reaches it, or it is off the grid.
    pub fn get(&self, row: usize, col: usize) -> Option<Number> {
        let index = (row < self.shape.0 && col < self.shape.1).then(|| row * self.shape.1 + col)?;
        match &self.scores {
            Scores::Int(scores) => (scores[index] != i64::MAX).then(|| scores[index].into()),
            Scores::Float(scores) => scores[index].is_finite().then(|| scores[index].into()),
        }
    }

    /// All the scores, without a copy.
    pub fn into_scores(self) -> Scores {
        self.scores
    }

    /// Enters the `scores` of `area`, which are as an engine has them.
    pub(super) fn enter(&mut self, problem: &Problem, area: &Area, scores: Grid<'_>) {
        let (top, left) = problem.orientation.to_input(area.clone(), problem.shape()).corner();
        let scores = problem.orientation.view_as_input(scores);
        self.scores.enter(problem.machine.goal, scores, (top * self.shape.1 + left, self.shape.1));
    }
}

impl Scores {
    /// Room for `count` scores of a job. They stand for no path, unless all `will_be_entered`.
    pub(super) fn new(job: &mut Job, count: usize, will_be_entered: bool) -> Result<Self> {
        let goal = job.rules.goal;
        if goal == Goal::Both {
            return Err(Error::rules("these scores are for one `goal`")
                .advise("ask for min and for max in turn"));
        }
        Ok(match (job.task.sum(), will_be_entered) {
            (None, true) => Self::Int(pages::try_zeroed(count)?),
            (None, false) => Self::Int(pages::filled(i64::MAX, count, job.task.reporter)?),
            (Some(_), true) => Self::Float(pages::try_zeroed(count)?),
            (Some(_), false) => Self::Float(pages::filled(
                f64::WALL.negate_if(goal == Goal::Max),
                count,
                job.task.reporter,
            )?),
        })
    }

    /// Enters a block of an engine's `scores` from the `first` place on, in rows `pitch` apart.
    fn enter(&mut self, goal: Goal, scores: Grid<'_>, (first, pitch): (usize, usize)) {
        fn enter<T: Lane>(
            out: &mut Scores,
            is_max: bool,
            (values, block): (&[T], Grid<'_>),
            (first, pitch): (usize, usize),
        ) {
            // The floor is the worst term of a path that has none.
            let plain =
                move |score: T| if score == T::FLOOR { T::ZERO } else { score.negate_if(is_max) };
            let (from, shape) = ((values, block.layout), block.shape());
            match out {
                // Adding zero turns -0.0 into 0.0, on which instruction sets disagree.
                Scores::Float(out) => {
                    zip_cells(from, shape, (&mut out[first..], pitch), |score, place| {
                        *place = plain(score).to_f64() + 0.0;
                    })
                }
                Scores::Int(out) => {
                    zip_cells(from, shape, (&mut out[first..], pitch), |score, place| {
                        *place = match plain(score).to_number() {
                            _ if score.is_wall() => i64::MAX,
                            Number::Int(score) => score,
                            Number::Float(score) => score as i64,
                        };
                    })
                }
            }
        }
        match scores.cells {
            Cells::F32(values) => enter(self, goal == Goal::Max, (values, scores), (first, pitch)),
            Cells::F64(values) => enter(self, goal == Goal::Max, (values, scores), (first, pitch)),
            Cells::I64(values) => enter(self, goal == Goal::Max, (values, scores), (first, pitch)),
            _ => unreachable!("scores are in a lane type"),
        }
    }
}

impl Job<'_, '_> {
    /// Whether one sweep gives the score of every cell.
    pub(super) fn is_one_sweep(&self) -> bool {
        self.method == Method::Sweep
            && !self.task.machine.closed
            && self.task.machine.waypoints.is_empty()
    }

    /// Shows `visit` blocks of the best scores into the cells, as an engine has them. Cells that no
    /// path reaches may be left out. With `ends_only`, so may cells that are no ends, and only
    /// whole paths count.
    pub(super) fn each_block_of_scores(
        &mut self,
        ends_only: bool,
        visit: &mut dyn FnMut(&Problem, &Area, Grid<'_>),
    ) -> Result<()> {
        let problem = self.task.problem()?;
        if self.is_one_sweep() {
            let rows = if ends_only { problem.end.hull.rows.clone() } else { 0..problem.rows };
            let counted = if ends_only || problem.machine.automaton.has_chains() {
                Counted::Complete
            } else {
                Counted::All
            };
            return sweep::tabulate(&mut self.task, rows, counted, visit);
        }
        let mut visit = |area: &Area, scores: Grid<'_>| visit(&problem, area, scores);
        with_lane!(self.task.sum(), T => match self.method {
            Method::Search => search::tabulate::<T>(&problem, &mut self.task, ends_only, &mut visit),
            _ => self.tabulate_whole::<T>(&problem, ends_only, &mut visit),
        })
    }

    fn tabulate_whole<T: Lane + crate::Cell>(
        &mut self,
        problem: &Problem,
        ends_only: bool,
        visit: &mut dyn FnMut(&Area, Grid<'_>),
    ) -> Result<()> {
        let graph = self.graph::<T>(problem, problem.machine.goal, Table::<T>::NODE_BYTES)?;
        if !ends_only {
            let table = Table::new(&graph, self.task.reporter)?;
            return graph.each_row(visit, |cell| graph.best_at(&table.scores, cell));
        }
        let mut best = std::collections::HashMap::new();
        for starts in problem.start_groups() {
            let table = Table::from(&graph, starts, self.task.reporter)?;
            for node in graph.end_nodes() {
                let (score, least) =
                    (table.finished(node)?, best.entry(node.cell).or_insert(T::WALL));
                *least = if score < *least { score } else { *least };
            }
        }
        graph.each_row(visit, |cell| best.get(&cell).copied().unwrap_or(T::WALL))
    }

    /// See [`Solver::table`](crate::Solver::table).
    pub(super) fn table(&mut self) -> Result<ScoreTable> {
        let (problem, shape) = (self.task.problem()?, self.task.shape());
        let will_be_entered = self.method != Method::Search && !problem.has_corridor();
        let mut table = ScoreTable {
            shape,
            scores: Scores::new(self, shape.0.saturating_mul(shape.1), will_be_entered)?,
        };
        self.each_block_of_scores(false, &mut |problem, area, scores| {
            table.enter(problem, area, scores)
        })?;
        Ok(table)
    }

    /// See [`Solver::end_scores`](crate::Solver::end_scores).
    pub(super) fn end_scores(&mut self) -> Result<Scores> {
        let (machine, shape) = (self.task.machine, self.task.shape());
        let ends = crate::problem::cells_in_input(machine, "end", &machine.ends, shape)?;
        // The place among the scores of the first end in each row of the input that has any.
        let mut firsts = pages::with_capacity(ends.hull.rows.len() + 1)?;
        firsts.push(0);
        for row in ends.hull.rows.clone() {
            firsts.push(
                firsts[firsts.len() - 1]
                    + ends.in_row(row, 0..shape.1).map(|cols| cols.len()).sum::<usize>(),
            );
        }
        let mut found = Scores::new(self, firsts[firsts.len() - 1], false)?;
        self.each_block_of_scores(true, &mut |problem, area, scores| {
            let area = problem.orientation.to_input(area.clone(), problem.shape());
            let scores = problem.orientation.view_as_input(scores);
            for row in area.within(&ends.hull).rows {
                let before = ends.in_row(row, 0..area.cols.start).map(|cols| cols.len());
                let mut place = firsts[row - ends.hull.rows.start] + before.sum::<usize>();
                for cols in ends.in_row(row, area.cols.clone()) {
                    let (top, left) = (row - area.rows.start, cols.start - area.cols.start);
                    found.enter(
                        machine.goal,
                        scores.window(top..top + 1, left..left + cols.len()),
                        (place, 0),
                    );
                    place += cols.len();
                }
            }
        })?;
        Ok(found)
    }
}
