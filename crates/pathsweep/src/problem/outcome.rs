//! What an engine gives back.

use std::ops::Range;

use crate::area::Pos;
use crate::simd::Element;
use crate::{Goal, Number};

/// The name of an engine, and what it found for each goal.
pub(crate) type Outcomes = (&'static str, Vec<Outcome<Number>>);

/// What an engine found, in its own orientation.
#[derive(Debug)]
pub(crate) enum Outcome<T> {
    Found {
        score: T,
        path: Option<Vec<Pos>>,
    },
    /// No path. Paths from the start get no further than these rows.
    Stuck {
        reached: Range<usize>,
    },
    /// No path, since none gets to the waypoint of this number.
    Missed {
        waypoint: usize,
    },
}

impl<T> Outcome<T> {
    /// The outcome when there is no path, and paths from the start reach only these `rows`.
    pub fn stuck(rows: impl Iterator<Item = usize>) -> Self {
        let mut reached: Option<Range<usize>> = None;
        for row in rows {
            reached =
                Some(reached.map_or(row..row + 1, |it| it.start.min(row)..it.end.max(row + 1)));
        }
        Self::Stuck { reached: reached.unwrap_or_default() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Found { score, path } => Outcome::Found { score: change(score), path },
            Self::Stuck { reached } => Outcome::Stuck { reached },
            Self::Missed { waypoint } => Outcome::Missed { waypoint },
        }
    }
}

/// A score as the user sees it: negated back under `max`, and an integer unless the solve is float.
pub(crate) fn report(score: Number, goal: Goal, is_float: bool) -> Number {
    // Under `Combine::Worst` a path with no terms is held as the floor, and is reported as 0.
    let score = if score.to_f64() == f64::FLOOR { Number::Int(0) } else { score };
    let sign = if goal == Goal::Max { -1 } else { 1 };
    if is_float {
        // Adding zero turns -0.0 into 0.0, on which instruction sets disagree.
        Number::Float(score.to_f64() * sign as f64 + 0.0)
    } else {
        Number::Int(<i64 as Element>::from_number(score) * sign)
    }
}
