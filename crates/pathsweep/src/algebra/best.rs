//! Asking a question about only the best paths.

use std::cmp::Ordering;

use super::{Algebra, Combine, Lane};
use crate::Number;

/// Asks a `question` about the paths with the least score. Each begins with a best path into the node
/// before its last, so a node keeps its best score, and the answer for the paths that have it.
///
/// Under [`Combine::Worst`] that holds only once every score is raised to a `floor`, which must be
/// the best score of a whole path. Paths above the floor are scored, but nothing is asked of them.
pub(crate) struct BestPaths<A, T> {
    pub question: A,
    pub combine: Combine,
    pub floor: T,
}

impl<T: Lane, A: Algebra<T>> BestPaths<A, T> {
    /// With no floor.
    pub fn new(question: A, combine: Combine) -> Self {
        Self { question, combine, floor: T::FLOOR }
    }

    #[inline(always)]
    fn is_asked_of(&self, score: T) -> bool {
        self.combine == Combine::Sum || score <= self.floor
    }

    /// Makes `total` ready for paths of this `score`, unless they are worse than those it has.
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
