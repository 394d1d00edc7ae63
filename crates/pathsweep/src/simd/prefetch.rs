//! Fetching the caller's next cells while a kernel works on these.

/// A place in the caller's array that the sweep will soon read. A kernel fetches a cell from here on
/// for each cell that it settles, so that memory and arithmetic overlap. It is only ever a hint, and
/// may point anywhere.
#[derive(Clone, Copy)]
pub(crate) struct Prefetch {
    address: usize,
    cell_bytes: usize,
    /// The cells from one row to the next.
    pitch: usize,
    /// Where the array ends. Fetching from pages that are not there is slow.
    end: usize,
}

impl Prefetch {
    /// A prefetch with no effect. It fetches the same line over and over, so kernels need no branch
    /// to skip it.
    pub fn nothing() -> Self {
        static IDLE: u8 = 0;
        Self { address: std::ptr::from_ref(&IDLE).addr(), cell_bytes: 0, pitch: 0, end: usize::MAX }
    }

    pub fn at<C>(cell: &C) -> Self {
        Self {
            address: std::ptr::from_ref(cell).addr(),
            cell_bytes: size_of::<C>(),
            pitch: 0,
            end: usize::MAX,
        }
    }

    /// The cell of `cells` at `index`, if there is one, where rows lie `pitch` apart.
    pub fn within<C>(cells: &[C], index: usize, pitch: usize) -> Self {
        let end = cells.as_ptr_range().end.addr();
        cells.get(index).map_or(Self::nothing(), |cell| Self { pitch, end, ..Self::at(cell) })
    }

    /// Adapts this for a kernel that fetches as if rows of `width` cells lay end to end. Each
    /// stride is lengthened to make up for the gaps between the rows. If that would skip cache
    /// lines, nothing is fetched.
    pub fn across_rows(self, width: usize) -> Self {
        let cell_bytes = (self.cell_bytes * self.pitch).div_ceil(width);
        let is_dense = self.pitch >= width && cell_bytes <= size_of::<f64>();
        if is_dense { Self { cell_bytes, ..self } } else { Self::nothing() }
    }

    pub fn is_nothing(self) -> bool {
        self.cell_bytes == 0
    }

    #[inline(always)]
    pub fn below(self, rows: usize) -> Self {
        let lower = self.after(rows * self.pitch);
        if lower.address < self.end { lower } else { Self::nothing() }
    }

    #[inline(always)]
    pub fn after(self, cells: usize) -> Self {
        Self { address: self.address.wrapping_add(cells * self.cell_bytes), ..self }
    }

    /// Fetches the next `cells`, which are a multiple of eight.
    #[inline(always)]
    pub fn fetch(&mut self, cells: usize) {
        // Eight cells of the widest type fill a cache line.
        (0..cells / 8).for_each(|line| self.after(8 * line).fetch_line());
        *self = self.after(cells);
    }

    /// Fetches just the cache line that this place is in.
    #[inline(always)]
    pub fn fetch_line(self) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            fearless_simd::kernel!(
                #[inline(always)]
                fn hint(_sse2: Sse2, address: usize) {
                    _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
                }
            );
            if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
                hint(sse2, self.address);
            }
        }
    }
}
