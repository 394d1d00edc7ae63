//! The results that hold a score for every cell, or for every end.

use super::Job;
use crate::algebra::Lane;
use crate::area::{Area, Pos};
use crate::input::{Cells, zip_cells};
use crate::problem::Problem;
use crate::runtime::pages;
use crate::simd::Element;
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
    pub(super) fn enter(&mut self, goal: Goal, scores: Grid<'_>, (first, pitch): (usize, usize)) {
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
