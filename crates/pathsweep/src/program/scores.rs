//! Scores of any type, as integers that compare as the scores do. So the engines for formulas need
//! no copy for each type.

use crate::problem::report;
use crate::{Goal, Number, Sum};

/// A score or a cost, negated under `max`. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Score(i64);

impl Score {
    /// Zero, which has the same bits as an integer and as a float.
    pub const ZERO: Self = Self(0);
    /// Stands for no path. It is worse than every score.
    pub const NONE: Self = Self(i64::MAX);
    /// The score of an empty path under `combine worst`. It is better than every other.
    const NO_TERMS: Self = Self(i64::MIN);
}

/// How a step's cost joins the score so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    Sum,
    Worst,
    /// The cost is the new score, which a formula has worked out from the old.
    Formula,
}

/// How to make, extend and report the [`Score`]s of one program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scoring {
    /// The float type that scores are summed in, or `None` for integers.
    pub sum: Option<Sum>,
    pub joining: Joining,
    pub goal: Goal,
}

/// Turns a float's bits into an integer of the same order, or back.
#[inline(always)]
fn in_order(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Scoring {
    /// `number` as a score, unless it is too large for one.
    #[inline(always)]
    pub fn of(self, number: Number) -> Option<Score> {
        let real = match (self.sum, number) {
            (None, Number::Int(value)) => {
                return (value.unsigned_abs() < i64::MAX as u64).then_some(Score(value));
            }
            (Some(Sum::F32), _) => f64::from(number.to_f64() as f32),
            _ => number.to_f64(),
        };
        // Adding zero turns -0.0 into 0.0.
        real.is_finite().then(|| Score(in_order((real + 0.0).to_bits() as i64)))
    }

    /// The number that a score stands for, still negated under `max`.
    #[inline(always)]
    pub fn number(self, score: Score) -> Number {
        match self.sum {
            _ if score == Score::NO_TERMS => Number::Float(f64::NEG_INFINITY),
            None => Number::Int(score.0),
            Some(_) => Number::Float(f64::from_bits(in_order(score.0) as u64)),
        }
    }

    /// A score as the user sees it.
    #[inline]
    pub fn report(self, score: Score) -> Number {
        report(self.number(score), self.goal, self.sum.is_some())
    }

    /// The cost that leaves a sum or a worst term as it is.
    #[inline(always)]
    pub fn neutral(self) -> Score {
        if self.joining == Joining::Worst { Score::NO_TERMS } else { Score::ZERO }
    }

    /// `score` after a step of this `cost`, unless it overflows.
    #[inline(always)]
    pub fn extend(self, score: Score, cost: Score) -> Option<Score> {
        match (self.joining, self.sum) {
            (Joining::Sum, None) => self.of(score.0.checked_add(cost.0)?.into()),
            (Joining::Sum, Some(_)) => {
                self.of((self.number(score).to_f64() + self.number(cost).to_f64()).into())
            }
            (Joining::Worst, _) => Some(score.max(cost)),
            (Joining::Formula, _) => Some(cost),
        }
    }
}
