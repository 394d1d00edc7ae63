//! Counting paths.

use std::marker::PhantomData;
use std::ops::AddAssign;

use num_bigint::BigUint;

use super::{Algebra, Lane};

/// A type to count in.
pub(crate) trait Tally:
    Clone + Default + PartialEq + From<u8> + for<'a> AddAssign<&'a Self>
{
    /// See [`Algebra::heap_bytes`].
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Tally for f64 {}

impl Tally for BigUint {
    fn heap_bytes(&self) -> usize {
        // The digits double their room when they outgrow it, and the allocator adds a header.
        match self.bits().div_ceil(64) as usize {
            0 => 0,
            words => 16 + 8 * (2 * words).max(4),
        }
    }
}

/// How many paths there are, as an `N`.
pub(crate) struct Paths<N>(PhantomData<N>);

impl<N> Paths<N> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Lane, N: Tally> Algebra<T> for Paths<N> {
    type Value = N;

    fn no_path(&self) -> N {
        N::default()
    }

    fn is_no_path(&self, count: &N) -> bool {
        *count == N::default()
    }

    fn start(&self, _: T) -> N {
        N::from(1)
    }

    fn add(&self, total: &mut N, other: &N) {
        *total += other;
    }

    fn may_regroup(&self) -> bool {
        true
    }

    fn add_way(&self, total: &mut N, before: &N, _: T::Wide) {
        *total += before;
    }

    fn heap_bytes(&self, count: &N) -> usize {
        count.heap_bytes()
    }
}

/// How many paths there are, modulo a number that is at least 1. A count of 0 adds nothing to any
/// later count, so it is treated as no path at all.
#[derive(Clone, Copy)]
pub(crate) struct PathsModulo(pub i64);

impl PathsModulo {
    /// The sum of two remainders.
    #[inline(always)]
    pub fn sum(self, a: i64, b: i64) -> i64 {
        // If `a + b` wraps round, then it is not below the modulus, and so is not the one chosen.
        let reduced = a.wrapping_add(b.wrapping_sub(self.0));
        std::hint::select_unpredictable(reduced < 0, a.wrapping_add(b), reduced)
    }

    /// The difference of two remainders.
    #[inline(always)]
    pub fn difference(self, a: i64, b: i64) -> i64 {
        if a < b { a - b + self.0 } else { a - b }
    }

    pub fn one(self) -> i64 {
        1 % self.0
    }
}

impl<T: Lane> Algebra<T> for PathsModulo {
    type Value = i64;

    fn no_path(&self) -> i64 {
        0
    }

    fn is_no_path(&self, count: &i64) -> bool {
        *count == 0
    }

    fn start(&self, _: T) -> i64 {
        self.one()
    }

    fn add(&self, total: &mut i64, other: &i64) {
        *total = self.sum(*total, *other);
    }

    fn may_regroup(&self) -> bool {
        true
    }

    fn add_way(&self, total: &mut i64, before: &i64, _: T::Wide) {
        *total = self.sum(*total, *before);
    }
}
