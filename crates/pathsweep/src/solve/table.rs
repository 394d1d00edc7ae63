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
    /// The scores of an exact solve. A cell that no path reaches holds `i64::MAX`, which is never a
    /// score.
    Int(Vec<i64>),
    /// The scores of a float solve. A cell that no path reaches holds infinity, negative under
    /// `max`.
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

    /// Enters the `scores` of `area`. They come as an engine has them: in the problem's
    /// orientation, and negated under `max`.
    pub(super) fn enter(&mut self, problem: &Problem, area: &Area, scores: Grid<'_>) {
        let (top, left) = problem.orientation.to_input(area.clone(), problem.shape()).corner();
        let scores = problem.orientation.view_as_input(scores);
        self.scores.enter(problem.machine.goal, scores, (top * self.shape.1 + left, self.shape.1));
    }
}

impl Scores {
    /// Room for `count` scores of a job. Each starts as the value for no path, unless they all
    /// `will_be_entered` and so need no filling.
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
            // Under `combine` worst, a path with no terms holds `FLOOR`, and is reported as 0.
            let plain =
                move |score: T| if score == T::FLOOR { T::ZERO } else { score.negate_if(is_max) };
            let (from, shape) = ((values, block.layout), block.shape());
            match out {
                // Adding zero turns -0.0 into 0.0, since instruction sets disagree on the sign of a
                // zero.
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
