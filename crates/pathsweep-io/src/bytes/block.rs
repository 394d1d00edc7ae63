//! Cells as binary files store them, and a block of them that is read in place.

use std::io::Read;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use pathsweep::{Grid, Result};

use super::input::read_some;

/// The type of a stored cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F32,
    F64,
}

/// Evaluates `$body` with `$type` standing for the Rust type of `$kind`.
macro_rules! with_type {
    ($kind:expr, $type:ident => $body:expr) => {
        $crate::bytes::block::with_type!(@each $kind, $type, $body,
            U8 u8 I8 i8 U16 u16 I16 i16 U32 u32 I32 i32 U64 u64 I64 i64 F32 f32 F64 f64)
    };
    (@each $kind:expr, $type:ident, $body:expr, $($variant:ident $rust:ident)+) => {
        match $kind {
            $($crate::bytes::block::Kind::$variant => {
                type $type = $rust;
                $body
            })+
        }
    };
}
pub(crate) use with_type;

impl Kind {
    /// The type of `size` bytes that NumPy calls `class`: `u`, `i` or `f`. A half float is widened
    /// to `F32`.
    pub fn of(class: char, size: usize) -> Option<Self> {
        Some(match (class, size) {
            ('u', 1) => Self::U8,
            ('i', 1) => Self::I8,
            ('u', 2) => Self::U16,
            ('i', 2) => Self::I16,
            ('u', 4) => Self::U32,
            ('i', 4) => Self::I32,
            ('u', 8) => Self::U64,
            ('i', 8) => Self::I64,
            ('f', 2 | 4) => Self::F32,
            ('f', 8) => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        with_type!(self, T => size_of::<T>())
    }
}

/// Bytes that are aligned for any [`Kind`].
#[derive(Default)]
pub(crate) struct AlignedBytes {
    words: Vec<u64>,
    length: usize,
}

impl AlignedBytes {
    /// Sets the length, and keeps the bytes that are already there. The new bytes may hold
    /// anything.
    pub fn resize(&mut self, length: usize) {
        let words = length.div_ceil(8);
        if words > self.words.len() {
            self.words.resize(words, 0);
        }
        self.length = length;
    }

    /// Adds `count` cells, which may hold anything, and gives them.
    pub fn extend<T: Pod>(&mut self, count: usize) -> &mut [T] {
        let start = self.length / size_of::<T>();
        self.resize((start + count) * size_of::<T>());
        &mut self.cells_mut()[start..]
    }

    pub fn cells<T: Pod>(&self) -> &[T] {
        &cast_slice(&self.words)[..self.length / size_of::<T>()]
    }

    pub fn cells_mut<T: Pod>(&mut self) -> &mut [T] {
        &mut cast_slice_mut(&mut self.words)[..self.length / size_of::<T>()]
    }

    /// Reads `length` bytes, or all that are left, and tells how many. Memory grows only as they
    /// arrive, since a corrupt header may state any length.
    pub fn fill(&mut self, from: &mut dyn Read, length: usize) -> Result<usize> {
        let mut done = 0;
        while done < length {
            self.resize(length.min((8 * self.words.len()).max(2 * done).max(64 << 10)));
            match read_some(from, &mut self.cells_mut()[done..])? {
                0 => break,
                count => done += count,
            }
        }
        self.length = done;
        Ok(done)
    }

    /// Reverses the bytes of each cell of `size` bytes.
    pub fn swap_bytes(&mut self, size: usize) {
        match size {
            2 => self.cells_mut().iter_mut().for_each(|cell: &mut u16| *cell = cell.swap_bytes()),
            4 => self.cells_mut().iter_mut().for_each(|cell: &mut u32| *cell = cell.swap_bytes()),
            8 => self.cells_mut().iter_mut().for_each(|cell: &mut u64| *cell = cell.swap_bytes()),
            _ => {}
        }
    }

    /// Turns half floats into `f32`.
    pub fn widen_halves(&mut self) {
        const RUN: usize = 256;
        let count = self.length / 2;
        self.resize(4 * count);
        // From the back, so that no half is overwritten before it is read.
        for start in (0..count).step_by(RUN).rev() {
            let (run, mut halves) = (start..count.min(start + RUN), [0; RUN]);
            halves[..run.len()].copy_from_slice(&self.cells()[run.clone()]);
            for (cell, half) in self.cells_mut()[run].iter_mut().zip(halves) {
                *cell = widen_half(half);
            }
        }
    }

    pub fn grid(&self, kind: Kind, shape: (usize, usize)) -> Result<Grid<'_>> {
        with_type!(kind, T => Grid::new(self.cells::<T>(), shape))
    }
}

#[inline]
fn widen_half(half: u16) -> f32 {
    let (sign, rest) = (u32::from(half & 0x8000) << 16, u32::from(half & 0x7fff));
    let magnitude = match rest {
        ..0x400 => (rest as f32 / (1 << 24) as f32).to_bits(),
        0x400..0x7c00 => (rest << 13) + ((127 - 15) << 23),
        _ => rest << 13 | 0x7f80_0000,
    };
    f32::from_bits(sign | magnitude)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_float_keeps_its_value() {
        let mut block = AlignedBytes::default();
        block.resize(2 << 16);
        block.cells_mut().iter_mut().zip(0..=u16::MAX).for_each(|(cell, half)| *cell = half);
        block.widen_halves();
        assert_eq!(block.cells::<f32>().len(), 1 << 16);
        for (half, &found) in block.cells::<f32>().iter().enumerate() {
            let (exponent, fraction) = ((half >> 10 & 31) as i32, (half & 1023) as f32);
            let magnitude = match exponent {
                0 => fraction / (1 << 24) as f32,
                31 if fraction == 0.0 => f32::INFINITY,
                31 => f32::NAN,
                _ => (1024.0 + fraction) * (1 << exponent) as f32 / (1 << 25) as f32,
            };
            let wanted = if half >> 15 == 1 { -magnitude } else { magnitude };
            assert!(found.to_bits() == wanted.to_bits() || found.is_nan() && wanted.is_nan());
        }
    }
}
