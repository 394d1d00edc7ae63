//! Vectors of eight floats, on any back end.

use fearless_simd::prelude::*;

pub(crate) use crate::backend::{Backend, autovectorize};
use crate::lane::Lane;
pub(crate) use crate::vectorize;

/// The lanes of every vector, on every back end. So a compare mask is always one byte.
pub(crate) const LANES: usize = 8;

/// A lane type that has vector kernels.
pub(crate) trait Float: Lane<Wide = Self> + SimdFloatElement + From<u8> {
    type Vector<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; LANES]>;

    const LANE_NUMBERS: [Self; LANES];

    /// Calls `visit` with the number and the cells of each column of eight rows of eight.
    fn each_column<S: Simd>(
        simd: S,
        rows: [&[Self; LANES]; LANES],
        visit: impl FnMut(usize, Self::Vector<S>),
    );
}

macro_rules! float {
    ($type:ty, $vector:ident, $avx2:ident) => {
        impl Float for $type {
            type Vector<S: Simd> = fearless_simd::$vector<S>;
            const LANE_NUMBERS: [Self; LANES] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn each_column<S: Simd>(
                simd: S,
                rows: [&[Self; LANES]; LANES],
                mut visit: impl FnMut(usize, Self::Vector<S>),
            ) {
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = simd.level().as_avx2() {
                    for first in (0..LANES).step_by(16 / size_of::<Self>()) {
                        for (offset, column) in
                            crate::transpose::$avx2(avx2, rows, first).iter().enumerate()
                        {
                            visit(first + offset, load(simd, column));
                        }
                    }
                    return;
                }
                for (index, column) in
                    crate::transpose::by_interleaving(simd, rows).into_iter().enumerate()
                {
                    visit(index, column);
                }
            }
        }
    };
}
float!(f32, f32x8, singles_avx2);
float!(f64, f64x8, doubles_avx2);

#[inline(always)]
pub(crate) fn load<S: Simd, T: Float>(simd: S, lanes: &[T; LANES]) -> T::Vector<S> {
    T::Vector::load_array_ref(simd, lanes)
}

/// See [`Lane::survey`].
pub(crate) fn survey<T: Float>(backend: Backend, cells: &[T]) -> Option<f64> {
    vectorize!(backend, simd => {
        let (whole, rest) = cells.as_chunks::<LANES>();
        let zeros = T::Vector::splat(simd, T::ZERO);
        let (mut largest, mut are_sound) = (zeros, zeros.simd_eq(zeros));
        let mut last = [T::ZERO; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for part in [whole, &[last]] {
            for cells in part {
                let cells = load(simd, cells);
                largest = largest.max(cells.simd_eq(T::WALL).select(zeros, cells.abs()));
                are_sound &= cells.simd_gt(T::FLOOR);
            }
        }
        are_sound.all_true().then_some(largest.reduce_max().to_f64())
    })
}

/// Which of the eight columns from `first` on lie within `0..width`.
#[inline(always)]
pub(crate) fn within<S: Simd, T: Float>(
    simd: S,
    first: isize,
    width: usize,
) -> <T::Vector<S> as SimdBase<S>>::Mask {
    let lanes = load(simd, &T::LANE_NUMBERS);
    let lane_of = |col: isize| T::from((col - first).clamp(0, LANES as isize) as u8);
    lanes.simd_ge(lane_of(0)) & lanes.simd_lt(lane_of(width as isize))
}

/// The eight values from `first` on. Those outside `values` are zero.
#[inline(always)]
pub(crate) fn load_or_zero<S: Simd, T: Float>(simd: S, values: &[T], first: isize) -> T::Vector<S> {
    #[cold]
    fn gather<T: Float>(values: &[T], first: isize) -> [T; LANES] {
        std::array::from_fn(|lane| {
            values.get(lane.wrapping_add_signed(first)).copied().unwrap_or(T::ZERO)
        })
    }
    match values.get(first as usize..).and_then(<[T]>::first_chunk) {
        Some(chunk) => T::Vector::load_array_ref(simd, chunk),
        None => T::Vector::load_array(simd, gather(values, first)),
    }
}
