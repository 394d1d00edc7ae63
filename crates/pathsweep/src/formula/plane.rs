//! The lanes of one operation, in memory.

use crate::algebra::Float;

/// The size of a plane. It is small enough that the few in use at a time stay in the nearest cache.
pub(super) const BYTES: usize = 8192;
const CACHE_LINE: usize = 64;

/// The lanes of one operation. They begin on a cache line, so that no vector straddles two, and
/// take no memory until they are written.
pub(super) struct Plane<T> {
    values: Vec<T>,
    first: usize,
}

impl<T: Float> Plane<T> {
    pub const EMPTY: Self = Self { values: Vec::new(), first: 0 };

    #[inline]
    pub fn lanes(&self) -> &[T] {
        &self.values[self.first..]
    }

    #[inline]
    pub fn lanes_mut(&mut self) -> &mut [T] {
        if self.values.is_empty() {
            self.values = vec![T::ZERO; (BYTES + CACHE_LINE) / size_of::<T>()];
            self.first = self.values.as_ptr().align_offset(CACHE_LINE) % T::LANES;
        }
        &mut self.values[self.first..]
    }
}
