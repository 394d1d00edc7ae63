//! Storing compare masks as planes, which have a bit for each lane.
//!
//! On AVX2 a vector is two registers, and joining their bits takes longer than the compares did. So
//! there several masks are narrowed together, and one instruction takes all their bits.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;

#[cfg(target_arch = "x86_64")]
use super::backend::{avx2_token, is_avx2};
use super::vector::Mask;
use super::{Backend, Vectorized};

/// Stores one or two masks. Bit `n` of a plane is lane `n`.
#[inline(always)]
pub(crate) fn store_planes<S: Simd, T: Vectorized, const COUNT: usize>(
    simd: S,
    masks: [Mask<S, T>; COUNT],
    planes: &mut [T::Plane; COUNT],
) {
    #[cfg(target_arch = "x86_64")]
    if const { is_avx2::<S>() } {
        let avx2 = avx2_token(simd);
        let pair = [avx2::halves::<S, T>(masks[0]), avx2::halves::<S, T>(masks[COUNT - 1])];
        return avx2::store_planes::<T>(avx2, pair, bytemuck::cast_slice_mut(planes));
    }
    store_each::<S, T, COUNT>(simd, masks, planes);
}

/// Stores four masks, with their bits in whichever [order](BitOrder) is quickest.
#[inline(always)]
pub(crate) fn store_four_planes<S: Simd, T: Vectorized>(
    simd: S,
    masks: [Mask<S, T>; 4],
    planes: &mut [T::Plane; 4],
) {
    #[cfg(target_arch = "x86_64")]
    if const { is_avx2::<S>() } {
        let avx2 = avx2_token(simd);
        let ([a, b, c, d], halves) = (masks, avx2::halves::<S, T>);
        let masks = [halves(a), halves(b), halves(c), halves(d)];
        return avx2::store_four_planes::<T>(avx2, masks, bytemuck::cast_slice_mut(planes));
    }
    store_each::<S, T, 4>(simd, masks, planes);
}

#[inline(always)]
fn store_each<S: Simd, T: Vectorized, const COUNT: usize>(
    _: S,
    masks: [Mask<S, T>; COUNT],
    planes: &mut [T::Plane; COUNT],
) {
    for index in 0..COUNT {
        let bits = masks[index].to_bitmask().to_le_bytes();
        planes[index] = bytemuck::pod_read_unaligned(&bits[..size_of::<T::Plane>()]);
        // Without this fence the compiler would gather the planes in a vector, which is slower than
        // storing each.
        compiler_fence(Ordering::SeqCst);
    }
}

/// Where [`store_four_planes`] puts each bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BitOrder {
    /// Plane by plane, and lane by lane.
    Plain,
    /// AVX2 narrows the low halves of its registers apart from the high halves. So sixteen bits from
    /// the low halves take turns with sixteen from the high.
    #[cfg(target_arch = "x86_64")]
    ByHalves,
}

impl BitOrder {
    pub fn of(backend: Backend) -> Self {
        match backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => Self::ByHalves,
            _ => Self::Plain,
        }
    }

    /// The number of the bit for a `lane` of a `plane`, in vectors of so many `lanes`.
    #[inline(always)]
    pub fn bit(self, lanes: usize, plane: usize, lane: usize) -> usize {
        match self {
            Self::Plain => plane * lanes + lane,
            #[cfg(target_arch = "x86_64")]
            Self::ByHalves => {
                let in_half = lanes / 4;
                let (register, half) = (lane / (2 * in_half), lane / in_half % 2);
                let among_halves = (2 * plane + register) * in_half + lane % in_half;
                among_halves / 16 * 32 + half * 16 + among_halves % 16
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::sync::atomic::{Ordering, compiler_fence};

    use fearless_simd::prelude::*;
    use fearless_simd::x86::Avx2;

    use crate::simd::Vectorized;
    use crate::simd::vector::Mask;

    /// The two registers of a mask.
    type Registers = [__m256i; 2];

    #[inline(always)]
    pub(super) fn halves<S: Simd, T: Vectorized>(mask: Mask<S, T>) -> Registers {
        bytemuck::cast(T::mask_bytes(mask))
    }

    /// Stores as many of the two `masks` as there are `bytes` for.
    #[inline(always)]
    pub(super) fn store_planes<T: Vectorized>(avx2: Avx2, masks: [Registers; 2], bytes: &mut [u8]) {
        if T::LANES == 8 {
            let bits = of_two_doubles(avx2, masks).to_le_bytes();
            return bytes.copy_from_slice(&bits[..bytes.len()]);
        }
        for index in 0..bytes.len() {
            bytes[index] = of_register(avx2, masks[index / 2][index % 2]);
            // Without this fence the compiler would join the registers before storing them.
            compiler_fence(Ordering::SeqCst);
        }
    }

    #[inline(always)]
    pub(super) fn store_four_planes<T: Vectorized>(
        avx2: Avx2,
        [a, b, c, d]: [Registers; 4],
        bytes: &mut [u8],
    ) {
        let (first, second) =
            ([narrow(avx2, a), narrow(avx2, b)], [narrow(avx2, c), narrow(avx2, d)]);
        if T::LANES == 8 {
            let bits = of_words(avx2, [narrow(avx2, first), narrow(avx2, second)]);
            bytes.copy_from_slice(&bits.to_le_bytes());
        } else {
            bytes[..4].copy_from_slice(&of_words(avx2, first).to_le_bytes());
            compiler_fence(Ordering::SeqCst);
            bytes[4..].copy_from_slice(&of_words(avx2, second).to_le_bytes());
        }
    }

    fearless_simd::kernel!(
        /// Halves the width of lanes that are 32 or 64 bits wide.
        #[inline(always)]
        fn narrow(_avx2: Avx2, registers: Registers) -> __m256i {
            _mm256_packs_epi32(registers[0], registers[1])
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn of_words(_avx2: Avx2, registers: Registers) -> i32 {
            _mm256_movemask_epi8(_mm256_packs_epi16(registers[0], registers[1]))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn of_register(_avx2: Avx2, singles: __m256i) -> u8 {
            _mm256_movemask_ps(_mm256_castsi256_ps(singles)) as u8
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn of_two_doubles(avx2: Avx2, masks: [Registers; 2]) -> u16 {
            let words = narrow(avx2, [narrow(avx2, masks[0]), narrow(avx2, masks[1])]);
            // Each half of the register puts its lanes in their places, and zeros in the other's.
            const NO: i8 = -1;
            let low = _mm_setr_epi8(0, 2, NO, NO, 4, 6, NO, NO, 8, 10, NO, NO, 12, 14, NO, NO);
            let high = _mm_setr_epi8(NO, NO, 0, 2, NO, NO, 4, 6, NO, NO, 8, 10, NO, NO, 12, 14);
            let bits =
                _mm256_movemask_epi8(_mm256_shuffle_epi8(words, _mm256_set_m128i(high, low)));
            (bits | bits >> 16) as u16
        }
    );
}
