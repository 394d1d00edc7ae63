//! The instruction sets that kernels are compiled for, and the choice among them at run time.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level};

use crate::lane::Lane;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    Portable(Fallback),
}

impl Backend {
    /// Every back end that this CPU has, the fastest first.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Self::Neon),
            Some(Self::Portable(Fallback::new())),
        ]
        .into_iter()
        .flatten()
    }

    /// The fastest back end, or the portable one under `PATHSWEEP_SIMD=off`.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Backend> = LazyLock::new(|| {
            let allowed = std::env::var_os("PATHSWEEP_SIMD").is_none_or(|value| value != "off");
            Backend::all().next().filter(|_| allowed).unwrap_or(Backend::Portable(Fallback::new()))
        });
        *CHOSEN
    }
}

/// Compiles `$body` once for each back end, with `$simd` as its token, and runs the one for
/// `$backend`. Only code that is inlined into `$body` gets the instructions. The larger helpers are
/// inlined only when optimising, which keeps debug builds quick to compile.
macro_rules! vectorize {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2($simd) => vectorize!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Sse2($simd) => vectorize!(@with $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Backend::Neon($simd) => vectorize!(@with $simd, $body),
            $crate::simd::Backend::Portable($simd) => vectorize!(@with $simd, $body),
        }
    };
    (@with $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use vectorize;

/// Runs plain loops, which the compiler may vectorise with the widest instructions of `$backend`.
macro_rules! autovectorize {
    ($backend:expr, $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2(simd) => $crate::simd::vectorize!(@with simd, $body),
            _ => $body,
        }
    };
}
pub(crate) use autovectorize;

/// The lanes of every vector, on every back end. So a compare mask is always one byte.
pub(crate) const LANES: usize = 8;

/// A lane type that has vector kernels.
pub(crate) trait Float: Lane<Wide = Self> + SimdFloatElement + From<u8> {
    type Vector<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; LANES]>;

    const LANE_NUMBERS: [Self; LANES];

    /// Loads eight rows of eight as their columns.
    fn load_columns<S: Simd>(simd: S, rows: [&[Self; LANES]; LANES]) -> [Self::Vector<S>; LANES];
}

macro_rules! float {
    ($type:ty, $vector:ident, $avx2:ident) => {
        impl Float for $type {
            type Vector<S: Simd> = fearless_simd::$vector<S>;
            const LANE_NUMBERS: [Self; LANES] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn load_columns<S: Simd>(
                simd: S,
                rows: [&[Self; LANES]; LANES],
            ) -> [Self::Vector<S>; LANES] {
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = simd.level().as_avx2() {
                    return load_all(simd, crate::transpose::$avx2(avx2, rows).each_ref());
                }
                crate::transpose::by_interleaving(load_all(simd, rows))
            }
        }
    };
}
float!(f32, f32x8, singles_avx2);
float!(f64, f64x8, doubles_avx2);

#[inline(always)]
fn load_all<S: Simd, T: Float>(simd: S, rows: [&[T; LANES]; LANES]) -> [T::Vector<S>; LANES] {
    let mut vectors = [T::Vector::splat(simd, T::ZERO); LANES];
    for (vector, row) in vectors.iter_mut().zip(rows) {
        *vector = T::Vector::load_array_ref(simd, row);
    }
    vectors
}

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
