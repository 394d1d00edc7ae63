//! Vectors of floats, on any back end. Each fills a cache line: eight `f64`s or sixteen `f32`s.

use fearless_simd::prelude::*;

use super::{Backend, Element};
pub(crate) use crate::__vectorize as vectorize;
use crate::Number;

/// The number of lanes in a vector of the narrowest type. It is a multiple of that of every other
/// type.
pub(crate) const MOST_LANES: usize = f32::LANES;

/// A lane type that has vector kernels.
pub(crate) trait Vectorized: Element + SimdFloatElement + From<u8> {
    type Vector<S: Simd>: SimdFloat<S, Element = Self, Array = Self::Lanes>;
    /// A vector in memory.
    type Lanes: bytemuck::Pod + AsRef<[Self]> + AsMut<[Self]>;
    /// A bit for each lane, in memory.
    type Plane: bytemuck::Pod;

    const WALLS: Self::Lanes;

    /// The whole vectors at the front of `values`.
    fn vectors(values: &[Self]) -> &[Self::Lanes];
    fn vectors_mut(values: &mut [Self]) -> &mut [Self::Lanes];
    /// The bytes of a mask, in which each lane is all ones or all zeros.
    #[cfg(target_arch = "x86_64")]
    fn mask_bytes<S: Simd>(mask: Mask<S, Self>) -> [u8; 64];
    /// Converts whole numbers that are below half of [`Element::EXACT`].
    fn to_columns<S: Simd>(vector: Self::Vector<S>) -> [u32; MOST_LANES];
}

pub(crate) type Mask<S, T> = <<T as Vectorized>::Vector<S> as SimdBase<S>>::Mask;

macro_rules! float {
    ($type:ty, $vector:ident, $mask_lane:ty) => {
        impl Vectorized for $type {
            type Vector<S: Simd> = fearless_simd::$vector<S>;
            type Lanes = [Self; Self::LANES];
            type Plane = [u8; Self::LANES / 8];

            const WALLS: Self::Lanes = [Self::WALL; _];

            #[inline(always)]
            fn vectors(values: &[Self]) -> &[Self::Lanes] {
                values.as_chunks().0
            }

            #[inline(always)]
            fn vectors_mut(values: &mut [Self]) -> &mut [Self::Lanes] {
                values.as_chunks_mut().0
            }

            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn mask_bytes<S: Simd>(mask: Mask<S, Self>) -> [u8; 64] {
                bytemuck::cast(<[$mask_lane; Self::LANES]>::from(mask))
            }

            #[inline(always)]
            fn to_columns<S: Simd>(vector: Self::Vector<S>) -> [u32; MOST_LANES] {
                // In the sum the last bit is worth 1, so the low bits are the number.
                let offset = (Self::EXACT / 2.0) as Self;
                let (sums, mut columns) = ((vector + offset).to_array(), [0; _]);
                for (column, sum) in columns.iter_mut().zip(sums) {
                    *column = (sum.to_bits() ^ offset.to_bits()) as u32;
                }
                columns
            }
        }
    };
}
float!(f32, f32x16, i32);
float!(f64, f64x8, i64);

/// The first vector of `values`.
#[inline(always)]
pub(crate) fn load<S: Simd, T: Vectorized>(simd: S, values: &[T]) -> T::Vector<S> {
    T::Vector::from_slice(simd, &values[..T::LANES])
}

#[inline(always)]
pub(crate) fn splat<S: Simd, T: Vectorized>(simd: S, value: T) -> T::Vector<S> {
    T::Vector::splat(simd, value)
}

/// The largest size among `cells` that are not walls, or `None` if one is not above the floor.
pub(crate) fn survey<T: Vectorized>(backend: Backend, cells: &[T]) -> Option<f64> {
    vectorize!(backend, simd => {
        let (whole, zeros) = (T::vectors(cells), splat(simd, T::ZERO));
        let last = lanes_or_zero(cells, (whole.len() * T::LANES) as isize);
        let (mut largest, mut are_sound) = (zeros, zeros.simd_eq(zeros));
        for part in [whole, &[last]] {
            for cells in part {
                let cells = load(simd, cells.as_ref());
                largest = largest.max(cells.simd_eq(T::WALL).select(zeros, cells.abs()));
                are_sound &= cells.simd_gt(T::FLOOR);
            }
        }
        are_sound.all_true().then_some(largest.reduce_max().to_f64())
    })
}

#[inline(always)]
pub(crate) fn whole<T: Vectorized>(number: isize) -> T {
    T::from_number(Number::Int(number as i64))
}

#[inline(always)]
pub(crate) fn lane_numbers<S: Simd, T: Vectorized>(simd: S) -> T::Vector<S> {
    T::Vector::from_fn(simd, |lane| T::from(lane as u8))
}

/// The lanes below `count`.
#[inline(always)]
pub(crate) fn first_lanes<S: Simd, T: Vectorized>(simd: S, count: usize) -> Mask<S, T> {
    lane_numbers::<S, T>(simd).simd_lt(T::from(count.min(T::LANES) as u8))
}

/// The vector from `first` on. Lanes that lie outside `values` are zero.
#[inline(always)]
pub(crate) fn load_or_zero<S: Simd, T: Vectorized>(
    simd: S,
    values: &[T],
    first: usize,
) -> T::Vector<S> {
    match values.get(first..first + T::LANES) {
        Some(whole) => load(simd, whole),
        None => T::Vector::load_array(simd, lanes_or_zero(values, first as isize)),
    }
}

/// Like [`load_or_zero`], but a lane at a time and into an array. `first` may be negative.
#[cold]
pub(crate) fn lanes_or_zero<T: Vectorized>(values: &[T], first: isize) -> T::Lanes {
    let mut lanes: T::Lanes = bytemuck::Zeroable::zeroed();
    for (lane, place) in lanes.as_mut().iter_mut().enumerate() {
        *place = values.get(lane.wrapping_add_signed(first)).copied().unwrap_or(T::ZERO);
    }
    lanes
}
