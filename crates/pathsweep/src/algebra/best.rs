//! Asking a question about only the best paths.

use std::cmp::Ordering;

use super::{Algebra, Combine, Lane};
use crate::Number;

/// Asks a `question` about only the paths with the least score. A best path into a node extends a
/// best path into the node before, so each node keeps its best score, and the answer for the paths
/// that have that score.
///
/// Under [`Combine::Worst`] a best path may extend one that is not best, unless every score is
/// first raised to a `floor`, which must be the best score of a whole path. Paths above the floor
/// are scored, but the question is not asked of them.
pub(crate) struct BestPaths<A, T> {
    pub question: A,
    pub combine: Combine,
    pub floor: T,
}

impl<T: Lane, A: Algebra<T>> BestPaths<A, T> {
    /// Asks the `question` with no floor under the scores.
    pub fn new(question: A, combine: Combine) -> Self {
        Self { question, combine, floor: T::FLOOR }
    }

    #[inline(always)]
    fn is_asked_of(&self, score: T) -> bool {
        self.combine == Combine::Sum || score <= self.floor
    }

    /// Whether paths of this `score` belong in `total`. If they beat the paths that it has, it is
    /// emptied first.
    #[inline(always)]
    fn admits(&self, total: &mut (T, A::Value), score: T) -> bool {
        match score.partial_cmp(&total.0) {
            Some(Ordering::Less) => *total = (score, self.question.no_path()),
            Some(Ordering::Equal) if !score.is_wall() => {}
            _ => return false,
        }
        true
    }
}

impl<T: Lane, A: Algebra<T>> Algebra<T> for BestPaths<A, T> {
    type Value = (T, A::Value);

    fn no_path(&self) -> Self::Value {
        (T::WALL, self.question.no_path())
    }

    fn is_no_path(&self, (score, _): &Self::Value) -> bool {
        score.is_wall()
    }

    fn start(&self, opening: T) -> Self::Value {
        let score = if opening < self.floor { self.floor } else { opening };
        (
            score,
            if self.is_asked_of(score) {
                self.question.start(opening)
            } else {
                self.question.no_path()
            },
        )
    }

    fn add(&self, total: &mut Self::Value, (score, other): &Self::Value) {
        if self.admits(total, *score) {
            self.question.add(&mut total.1, other);
        }
    }

    #[inline(always)]
    fn add_way(&self, total: &mut Self::Value, (score, before): &Self::Value, cost: T::Wide) {
        let score = self.combine.extend(*score, cost);
        if self.admits(total, score) && self.is_asked_of(score) {
            self.question.add_way(&mut total.1, before, cost);
        }
    }

    fn may_regroup(&self) -> bool {
        self.combine == Combine::Sum && matches!(T::ZERO.to_number(), Number::Int(_))
    }

    fn has_overflowed(&self, (score, _): &Self::Value) -> bool {
        self.combine.has_overflowed(score)
    }

    fn heap_bytes(&self, (_, value): &Self::Value) -> usize {
        self.question.heap_bytes(value)
    }
}
