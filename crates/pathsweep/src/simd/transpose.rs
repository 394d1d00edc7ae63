//! Transposing cells in registers, a square at a time. A square's side is the number of lanes in a
//! vector.

use fearless_simd::prelude::*;

use super::{Backend, MOST_LANES, Vectorized, vectorize};

/// Transposes `columns` into the first places of rows that lie `pitch` apart. The columns have the
/// given height and are stored one after another, and there are no more of them than lanes.
pub(crate) fn turn_columns<T: Vectorized>(
    backend: Backend,
    (columns, height): (&[T], usize),
    out: &mut [T],
    pitch: usize,
) {
    let whole = if columns.len() == T::LANES * height { height - height % T::LANES } else { 0 };
    if whole > 0 {
        vectorize!(backend, simd => turn(
            simd,
            whole / T::LANES,
            #[inline(always)] |col| &columns[col * height..],
            #[inline(always)] |row, col, cells| out[row * pitch + col..][..cells.len()].copy_from_slice(cells),
        ));
    }
    turn_rows((columns, height), whole, out, pitch);
}

/// Like [`turn_columns`], but a cell at a time, and only from row `first` on.
pub(crate) fn turn_rows<T: Copy>(
    (columns, height): (&[T], usize),
    first: usize,
    out: &mut [T],
    pitch: usize,
) {
    for (col, column) in columns.chunks_exact(height).enumerate() {
        for (row, &cell) in column.iter().enumerate().skip(first) {
            out[row * pitch + col] = cell;
        }
    }
}

/// Transposes one line for each lane, where `line(lane)` is this many `vectors` long. The result
/// goes to `put(place, lane, cells)` a register at a time: `cells` are the values at that `place`
/// in the lines from `lane` on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn turn<'a, S: Simd, T: Vectorized>(
    simd: S,
    vectors: usize,
    line: impl Fn(usize) -> &'a [T],
    put: impl FnMut(usize, usize, &[T]),
) {
    #[cfg(target_arch = "x86_64")]
    if const { super::backend::register_bytes::<S>() == 64 } {
        return by_interleaving::<S, T, T::Vector<S>>(simd, vectors, line, put);
    } else if const { super::backend::is_avx2::<S>() } {
        return avx2::turn(super::backend::avx2_token(simd), vectors, line, put);
    }
    by_interleaving::<S, T, <T::Vector<S> as SimdBase<S>>::Block>(simd, vectors, line, put);
}

/// Turns each smaller square, of the side of the register `V`, by rounds of perfect shuffles.
#[cfg_attr(not(debug_assertions), inline(always))]
fn by_interleaving<'a, S: Simd, T: Vectorized, V: SimdBase<S, Element = T>>(
    simd: S,
    vectors: usize,
    line: impl Fn(usize) -> &'a [T],
    mut put: impl FnMut(usize, usize, &[T]),
) {
    for top in (0..T::LANES).step_by(V::LEN) {
        let mut lines: [&[T]; MOST_LANES] = [&[]; _];
        for (index, place) in lines[..V::LEN].iter_mut().enumerate() {
            *place = &line(top + index)[..vectors * T::LANES];
        }
        for left in (0..vectors * T::LANES).step_by(V::LEN) {
            let mut rows = [V::splat(simd, T::ZERO); MOST_LANES];
            for (index, row) in rows[..V::LEN].iter_mut().enumerate() {
                *row = V::from_slice(simd, &lines[index][left..][..V::LEN]);
            }
            for _ in 0..V::LEN.ilog2() {
                let before = rows;
                for pair in 0..V::LEN / 2 {
                    (rows[2 * pair], rows[2 * pair + 1]) =
                        before[pair].interleave(before[pair + V::LEN / 2]);
                }
            }
            for (index, row) in rows[..V::LEN].iter().enumerate() {
                put(left + index, top, row.as_slice());
            }
        }
    }
}

/// AVX2 is slow to shuffle between the halves of a register, so this transpose loads each half
/// straight into its place.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_slice, pod_read_unaligned};
    use fearless_simd::x86::Avx2;

    use crate::simd::Vectorized;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn turn<'a, T: Vectorized>(
        avx2: Avx2,
        vectors: usize,
        line: impl Fn(usize) -> &'a [T],
        mut put: impl FnMut(usize, usize, &[T]),
    ) {
        // The cells in half a register.
        let half = 16 / size_of::<T>();
        for top in (0..T::LANES).step_by(2 * half) {
            let mut lines: [&[T::Lanes]; 8] = [&[]; 8];
            for (index, place) in lines[..2 * half].iter_mut().enumerate() {
                *place = &T::vectors(line(top + index))[..vectors];
            }
            for vector in 0..vectors {
                for left in (0..T::LANES).step_by(half) {
                    let piece = |line: &[T::Lanes]| {
                        pod_read_unaligned(cast_slice(&line[vector].as_ref()[left..][..half]))
                    };
                    let mut rows: [__m256; 4] = bytemuck::Zeroable::zeroed();
                    for (index, row) in rows[..half].iter_mut().enumerate() {
                        *row = join(avx2, piece(lines[index]), piece(lines[index + half]));
                    }
                    let turned = if half == 4 { singles(avx2, rows) } else { doubles(avx2, rows) };
                    for (index, row) in turned[..half].iter().enumerate() {
                        let place = vector * T::LANES + left + index;
                        put(place, top, cast_slice(std::slice::from_ref(row)));
                    }
                }
            }
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn join(_avx2: Avx2, low: __m128, high: __m128) -> __m256 {
            _mm256_set_m128(high, low)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn singles(_avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
            let [a, b, c, d] = rows;
            let (low_ab, low_cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (high_ab, high_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(low_ab, low_cd),
                _mm256_shuffle_ps::<0xee>(low_ab, low_cd),
                _mm256_shuffle_ps::<0x44>(high_ab, high_cd),
                _mm256_shuffle_ps::<0xee>(high_ab, high_cd),
            ]
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn doubles(_avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
            let [a, b, c, d]: [__m256d; 4] = cast(rows);
            cast([_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b), c, d])
        }
    );
}
