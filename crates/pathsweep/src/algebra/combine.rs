//! The ways to combine: the terms of one path into its score, and many paths into one answer.

use super::Lane;
use crate::names::named;

/// How the terms of a path make its score. The terms are its first cell, if that is scored, and
/// each step's weighted cell with its penalties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// They are added up.
    #[default]
    Sum,
    /// The worst of them counts: the greatest under `min`, and the least under `max`. A path with
    /// no term beats every other, and scores 0.
    Worst,
}
named!(Combine, "way to combine", "sum" => Sum, "worst" => Worst);

impl Combine {
    /// The score of a path that has no term yet. No term is as low as [`FLOOR`](crate::simd::Element::FLOOR).
    #[inline(always)]
    pub(crate) fn of_no_terms<T: Lane>(self) -> T {
        match self {
            Self::Sum => T::ZERO,
            Self::Worst => T::FLOOR,
        }
    }

    /// `score` after one more step, of this `cost`. A wall stays a wall.
    #[inline(always)]
    pub(crate) fn extend<T: Lane>(self, score: T, cost: T::Wide) -> T {
        match self {
            _ if score.is_wall() => score,
            Self::Sum => T::narrow(score.widen() + cost),
            Self::Worst if score < T::narrow(cost) => T::narrow(cost),
            Self::Worst => score,
        }
    }
}

/// A question about all the paths into a node, which can be answered from the answers at the nodes
/// before it. Costs and openings are minimised, as everywhere in the engines.
pub(crate) trait Algebra<T: Lane> {
    /// The answer for a set of paths.
    type Value: Clone;

    /// The answer for no paths at all.
    fn no_path(&self) -> Self::Value;

    fn is_no_path(&self, value: &Self::Value) -> bool;

    /// The answer for one path of one cell, which scores `opening`.
    fn start(&self, opening: T) -> Self::Value;

    /// Adds to `total` the paths of `other`.
    fn add(&self, total: &mut Self::Value, other: &Self::Value);

    /// Adds to `total` the paths of `before`, each extended by a step of this `cost`. `before` must
    /// stand for at least one path.
    fn add_way(&self, total: &mut Self::Value, before: &Self::Value, cost: T::Wide);

    /// Whether paths may be added together before they take a step, and may pay its cost in parts.
    /// They may not where the rounding of a sum decides a tie.
    fn may_regroup(&self) -> bool {
        false
    }

    /// Whether `value`, which stands for at least one path, has left the range of its type.
    fn has_overflowed(&self, value: &Self::Value) -> bool {
        let _ = value;
        false
    }

    /// At most how much memory `value` holds besides its own size.
    fn heap_bytes(&self, value: &Self::Value) -> usize {
        let _ = value;
        0
    }
}

/// The best score.
impl<T: Lane> Algebra<T> for Combine {
    type Value = T;

    fn no_path(&self) -> T {
        T::WALL
    }

    fn is_no_path(&self, score: &T) -> bool {
        score.is_wall()
    }

    fn start(&self, opening: T) -> T {
        opening
    }

    fn add(&self, best: &mut T, other: &T) {
        if other < best {
            *best = *other;
        }
    }

    fn add_way(&self, best: &mut T, before: &T, cost: T::Wide) {
        self.add(best, &self.extend(*before, cost));
    }

    fn has_overflowed(&self, score: &T) -> bool {
        score.is_wall() || (*self == Self::Sum && !score.is_above_floor())
    }
}
