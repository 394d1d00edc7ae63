//! The best score into every cell.

use crate::course::{Course, report};
use crate::engine::search::Search;
use crate::engine::table::Table;
use crate::frame::Pos;
use crate::job::{Job, with_lane};
use crate::lane::Lane;
use crate::plan::Method;
use crate::sweep::{Leg, Sweep};
use crate::{Error, Goal, Number, Result};

/// The best score into every cell, over all its states, from [`Solver::table`](crate::Solver::table).
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreTable {
    shape: Pos,
    scores: Scores,
}

/// The scores of a [`ScoreTable`], row after row.
#[derive(Clone, Debug, PartialEq)]
pub enum Scores {
    /// Of an exact solve. A cell that no path reaches holds `i64::MAX`, which no score is.
    Int(Vec<i64>),
    /// Of a float solve. A cell that no path reaches holds infinity, negative under `max`.
    Float(Vec<f64>),
}

impl ScoreTable {
    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The best score into a cell; `None` if no path reaches it, or it is off the grid.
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

    /// Enters a score as an engine has it, at a cell of `course`.
    #[inline]
    fn enter(&mut self, course: &Course, cell: Pos, score: Number) {
        let (row, col) = course.to_input(cell);
        let (index, goal) = (row * self.shape.1 + col, course.rules.goal);
        match &mut self.scores {
            Scores::Int(scores) => scores[index] = i64::from_number(report(score, goal, false)),
            Scores::Float(scores) => scores[index] = report(score, goal, true).to_f64(),
        }
    }
}

pub(crate) fn tabulate(job: &mut Job) -> Result<ScoreTable> {
    let (course, shape) = (job.course()?, job.feed.shape());
    let (rules, count) = (course.rules, shape.0.saturating_mul(shape.1));
    if rules.goal == Goal::Both {
        return Err(Error::rules(
            "a table holds the scores for one `goal`; ask for min and for max in turn",
        ));
    }
    fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
        let mut scores = Vec::new();
        if scores.try_reserve_exact(count).is_err() {
            let message = format!(
                "a table of {count} scores does not fit in this machine's memory; solve for the path alone"
            );
            return Err(Error::new(crate::ErrorKind::Memory, message));
        }
        scores.resize(count, value);
        Ok(scores)
    }
    let scores = match job.sum() {
        None => Scores::Int(filled(count, i64::MAX)?),
        Some(_) => Scores::Float(filled(count, f64::INFINITY.negate_if(rules.goal == Goal::Max))?),
    };
    let mut table = ScoreTable { shape, scores };

    if job.plan.method == Method::Sweep && (rules.closed || !rules.via.is_empty()) {
        job.plan.method = Method::Table;
    }
    if job.plan.method != Method::Sweep {
        return with_lane!(job.sum(), T => from_board::<T>(job, &course, table));
    }
    let mut sweep =
        Sweep::new(job.solver, &course, job.feed, Leg::whole(&course, rules.goal, job.sum()))?;
    job.meter.expect(course.open_cells(course.rows));
    for row in 0..course.rows {
        Sweep::run_all(std::slice::from_mut(&mut sweep), row + 1, job.feed, job.meter)?;
        sweep.each_score(|col, score| table.enter(&course, (row, col), score));
    }
    Ok(table)
}

fn from_board<T: Lane>(
    job: &mut Job,
    course: &Course,
    mut table: ScoreTable,
) -> Result<ScoreTable> {
    let board = job.board::<T>(course, course.rules.goal)?;
    let scores = if job.plan.method == Method::Search {
        let mut search = Search::new(&board)?;
        while search.next_end(job.meter)?.is_some() {}
        search.scores
    } else {
        Table::new(&board, job.meter)?.scores
    };
    for cell in board.all_cells() {
        let best = board.best_at(&scores, cell);
        if !best.is_wall() {
            table.enter(course, cell, best.to_number());
        }
    }
    Ok(table)
}
