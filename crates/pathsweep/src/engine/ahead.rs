//! Fetching the caller's next cells while a kernel works on these.

use fearless_simd::Simd;

use crate::Grid;
use crate::grid::with_cells;

/// A place in the caller's array that the sweep will soon read. A kernel fetches a cell from here on
/// for each cell that it settles, so that memory and arithmetic overlap. It is only ever a hint, and
/// may point anywhere.
#[derive(Clone, Copy)]
pub(crate) struct Ahead {
    address: usize,
    cell_bytes: usize,
}

impl Ahead {
    /// Fetches one line, which is soon in the cache, over and over.
    pub fn nothing() -> Self {
        static IDLE: u8 = 0;
        Self { address: std::ptr::from_ref(&IDLE).addr(), cell_bytes: 0 }
    }

    /// The place so many `cells` past the first of `block`, if the array runs on to there row after row.
    pub fn of(block: Grid<'_>, cells: usize) -> Self {
        let layout = block.layout;
        let is_dense = layout.col_stride == 1 && layout.row_stride == block.cols as isize;
        let cell_bytes = block.cells.kind().size();
        let last = layout.origin + cells.max(block.rows * block.cols);
        with_cells!(block.cells, all => match is_dense && last < all.len() {
            true => Self { address: all[layout.origin + cells..].as_ptr().addr(), cell_bytes },
            false => Self::nothing(),
        })
    }

    #[inline(always)]
    pub fn after(self, cells: usize) -> Self {
        Self { address: self.address.wrapping_add(cells * self.cell_bytes), ..self }
    }

    /// Fetches the next eight cells.
    #[inline(always)]
    pub fn fetch<S: Simd>(&mut self, simd: S) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            fearless_simd::kernel!(
                #[inline(always)]
                fn hint(_sse2: Sse2, address: usize) {
                    _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
                }
            );
            if let Some(sse2) = simd.level().as_sse2() {
                hint(sse2, self.address);
            }
        }
        let _ = simd;
        *self = self.after(crate::simd::LANES);
    }
}
