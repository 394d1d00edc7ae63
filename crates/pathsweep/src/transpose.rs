//! Transposing a tile of eight by eight in registers.

use fearless_simd::prelude::*;

use crate::simd::{Backend, Float, LANES, load, vectorize};

/// See [`Lane::turn_columns`](crate::lane::Lane::turn_columns).
pub(crate) fn turn_columns<T: Float>(backend: Backend, columns: &[T], out: &mut [T], pitch: usize) {
    let height = columns.len() / LANES;
    let piece = |first: usize| columns[first..].first_chunk().expect("the tile is whole");
    vectorize!(backend, simd => {
        for top in (0..height - height % LANES).step_by(LANES) {
            let mut pieces = [piece(0); LANES];
            for (column, place) in pieces.iter_mut().enumerate() {
                *place = piece(column * height + top);
            }
            T::each_column(simd, pieces, #[inline(always)] |row, cells| cells.store_slice(&mut out[(top + row) * pitch..][..LANES]));
        }
    });
    turn_rows(columns, height - height % LANES, out, pitch);
}

/// The same, one cell at a time, from row `first` on.
pub(crate) fn turn_rows<T: Copy>(columns: &[T], first: usize, out: &mut [T], pitch: usize) {
    let height = columns.len() / LANES;
    for row in first..height {
        for (column, place) in out[row * pitch..][..LANES].iter_mut().enumerate() {
            *place = columns[column * height + row];
        }
    }
}

/// Three rounds of perfect shuffles. Where registers hold 128 bits, nothing is faster.
#[inline(always)]
pub(crate) fn by_interleaving<S: Simd, T: Float>(
    simd: S,
    cells: [&[T; LANES]; LANES],
) -> [T::Vector<S>; LANES] {
    let mut rows = [load(simd, cells[0]); LANES];
    for (row, cells) in rows.iter_mut().zip(cells) {
        *row = load(simd, cells);
    }
    for _ in 0..3 {
        let before = rows;
        for pair in 0..4 {
            (rows[2 * pair], rows[2 * pair + 1]) = before[pair].interleave(before[pair + 4]);
        }
    }
    rows
}

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::{doubles_avx2, singles_avx2};

/// AVX2 is slow to shuffle between the halves of a register, so these let the loads do that.
/// Each gives the columns from `col` on that half a register holds.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    /// Loads 128 bits.
    #[inline(always)]
    fn half<T: bytemuck::Pod, V: bytemuck::Pod>(values: &[T]) -> V {
        pod_read_unaligned(&bytemuck::cast_slice(values)[..16])
    }

    fearless_simd::kernel!(
        #[inline(always)]
        pub(crate) fn singles_avx2(_avx2: Avx2, rows: [&[f32; 8]; 8], col: usize) -> [[f32; 8]; 4] {
            let load =
                |row: usize| _mm256_set_m128(half(&rows[row + 4][col..]), half(&rows[row][col..]));
            let (a, b, c, d) = (load(0), load(1), load(2), load(3));
            let (low_ab, low_cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (high_ab, high_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            cast([
                _mm256_shuffle_ps::<0x44>(low_ab, low_cd),
                _mm256_shuffle_ps::<0xee>(low_ab, low_cd),
                _mm256_shuffle_ps::<0x44>(high_ab, high_cd),
                _mm256_shuffle_ps::<0xee>(high_ab, high_cd),
            ])
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(crate) fn doubles_avx2(_avx2: Avx2, rows: [&[f64; 8]; 8], col: usize) -> [[f64; 8]; 2] {
            let load =
                |row: usize| _mm256_set_m128d(half(&rows[row + 2][col..]), half(&rows[row][col..]));
            let (a, b, c, d) = (load(0), load(1), load(4), load(5));
            cast([
                _mm256_unpacklo_pd(a, b),
                _mm256_unpacklo_pd(c, d),
                _mm256_unpackhi_pd(a, b),
                _mm256_unpackhi_pd(c, d),
            ])
        }
    );
}
