//! A row of a tile, in registers.

use fearless_simd::prelude::*;

use super::SIDE;
use crate::Combine;
use crate::simd::{Vectorized, load, splat};

/// A row is two vectors of `f64`, or one of `f32`. For `f32`, `last` is a copy of `first`, which
/// the compiler drops.
#[derive(Clone, Copy)]
pub(super) struct TileRow<S: Simd, T: Vectorized> {
    simd: S,
    first: T::Vector<S>,
    last: T::Vector<S>,
}

impl<S: Simd, T: Vectorized> TileRow<S, T> {
    const IS_ONE_VECTOR: bool = T::LANES == SIDE;

    #[inline(always)]
    pub fn load(simd: S, values: &[T]) -> Self {
        let values = &values[..SIDE];
        Self { simd, first: load(simd, values), last: load(simd, &values[SIDE - T::LANES..]) }
    }

    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        Self { simd, first: splat(simd, value), last: splat(simd, value) }
    }

    #[inline(always)]
    pub fn store(self, values: &mut [T; SIDE]) {
        self.first.store_slice(&mut values[..T::LANES]);
        if !Self::IS_ONE_VECTOR {
            self.last.store_slice(&mut values[SIDE - T::LANES..]);
        }
    }

    /// Applies `operation` to each vector of this row, and the one of `other` in the same place.
    #[inline(always)]
    pub fn zip(
        self,
        other: Self,
        operation: impl Fn(T::Vector<S>, T::Vector<S>) -> T::Vector<S>,
    ) -> Self {
        let first = operation(self.first, other.first);
        let last = if Self::IS_ONE_VECTOR { first } else { operation(self.last, other.last) };
        Self { first, last, ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn min(self, other: Self) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |a, b| a.min(b),
        )
    }

    /// These scores, each after a step of its cost.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extend(self, combine: Combine, costs: &[T; SIDE]) -> Self {
        let costs = Self::load(self.simd, costs);
        match combine {
            Combine::Sum => self.zip(
                costs,
                #[inline(always)]
                |score, cost| score + cost,
            ),
            Combine::Worst => self.zip(
                costs,
                #[inline(always)]
                |score, cost| score.max(cost),
            ),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_anywhere_below(self, other: Self) -> bool {
        let first = self.first.simd_lt(other.first);
        if Self::IS_ONE_VECTOR { first } else { first | self.last.simd_lt(other.last) }.any_true()
    }

    /// Each value one column to the left, with a wall in the last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn moved_left(self) -> Self {
        let last = self.last.slide::<1>(splat(self.simd, T::WALL));
        let first = if Self::IS_ONE_VECTOR { last } else { self.first.slide::<1>(self.last) };
        Self { first, last, ..self }
    }

    /// Each value one column to the right, with a wall in the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn moved_right(self) -> Self {
        let walls = splat(self.simd, T::WALL);
        if Self::IS_ONE_VECTOR {
            let first = walls.slide::<{ SIDE - 1 }>(self.first);
            return Self { first, last: first, ..self };
        }
        let first = walls.slide::<{ SIDE / 2 - 1 }>(self.first);
        Self { first, last: self.first.slide::<{ SIDE / 2 - 1 }>(self.last), ..self }
    }
}
