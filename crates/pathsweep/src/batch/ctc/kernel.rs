//! The recurrence of CTC on vectors, with the blanks in one row and the tokens in another.
//!
//! ```text
//! blank[i] = max(blank[i], token[i - 1])                      + the frame's cell for the blank
//! token[i] = max(token[i], blank[i], token[i - 1] + skip[i])  + the frame's cell for token i
//! ```
//!
//! Each frame's scores replace those of the frame before, and its cells are read where they lie.
//! No choice is recorded: [`Kernel::source`] works one out from the scores when it is wanted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8};

use crate::Grid;
use crate::algebra::Value;
use crate::input::{Cells, LANES, Line, with_cells};
use crate::simd::Backend;

const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// The scores of a vector of tokens, and of the blank before each.
#[derive(Clone, Copy)]
pub(super) struct Group {
    blanks: Line,
    tokens: Line,
}

impl Group {
    /// How many columns of the path it covers.
    pub const COLUMNS: usize = 2 * LANES;
    pub const UNREACHED: Self =
        Self { blanks: Line([IMPOSSIBLE; LANES]), tokens: Line([IMPOSSIBLE; LANES]) };

    /// The first group before the first frame, as if a blank had gone before.
    pub fn opening() -> Self {
        let mut group = Self::UNREACHED;
        group.blanks.0[0] = 0.0;
        group
    }

    /// The score of `col`, which must be one of this group's.
    pub fn score(&self, col: usize) -> f64 {
        (if col.is_multiple_of(2) { &self.blanks } else { &self.tokens }).0[col / 2 % LANES]
    }
}

pub(super) struct Kernel<'a> {
    log_probs: Grid<'a>,
    pub backend: Backend,
    /// How far along a frame the blank's cell lies, and each token's.
    blank: u32,
    offsets: Vec<[u32; LANES]>,
    /// Whether they are all below 256, as with an alphabet of letters.
    offsets_are_bytes: bool,
    /// 0 for a token that may follow the one before it with no blank between.
    skips: Vec<Line>,
}

impl<'a> Kernel<'a> {
    /// The bytes that it holds for each [`Group`].
    pub const GROUP_BYTES: usize = size_of::<[u32; LANES]>() + size_of::<Line>();

    /// `None` unless the cells are floats, with no mask, and the classes lie in order in memory.
    pub fn new(
        log_probs: Grid<'a>,
        tokens: &[usize],
        blank: usize,
        backend: Backend,
    ) -> Option<Self> {
        if !log_probs.cells.kind().is_float() || log_probs.walls.is_some() {
            return None;
        }
        let offset =
            |class: usize| u32::try_from(class as isize * log_probs.layout.col_stride).ok();
        let (blank, groups) = (offset(blank)?, tokens.len() / LANES + 1);
        let (mut offsets, mut skips) =
            (vec![[blank; LANES]; groups], vec![Line([IMPOSSIBLE; LANES]); groups]);
        for (index, &token) in tokens.iter().enumerate() {
            offsets[index / LANES][index % LANES] = offset(token)?;
            if index > 0 && tokens[index - 1] != token {
                skips[index / LANES].0[index % LANES] = 0.0;
            }
        }
        let offsets_are_bytes = offsets.as_flattened().iter().fold(blank, |a, &b| a.max(b)) < 256;
        Some(Self { log_probs, backend, blank, offsets, offsets_are_bytes, skips })
    }

    /// Takes some `groups` of `scores` through `frame`. What lies to their left counts as unreached.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &self,
        simd: S,
        frame: usize,
        scores: &mut [Group],
        groups: Range<usize>,
    ) {
        let first = self.log_probs.layout.index(frame, 0);
        match self.log_probs.cells {
            Cells::F32(cells) => self.advance_over(simd, &cells[first..], scores, groups),
            Cells::F64(cells) => self.advance_over(simd, &cells[first..], scores, groups),
            _ => unreachable!("the cells are floats"),
        }
    }

    #[inline(always)]
    fn advance_over<S: Simd, C: Value>(
        &self,
        simd: S,
        cells: &[C],
        scores: &mut [Group],
        groups: Range<usize>,
    ) {
        match cells.first_chunk::<256>() {
            // No byte can index past these, so the compiler leaves out the bounds checks.
            Some(cells) if self.offsets_are_bytes => {
                #[cfg(test)]
                crate::tests::coverage::note(format_args!("CTC kernel, by bytes"));
                self.advance_by(simd, |offset| cells[usize::from(offset as u8)], scores, groups);
            }
            _ => self.advance_by(simd, |offset| cells[offset as usize], scores, groups),
        }
    }

    #[inline(always)]
    fn advance_by<S: Simd, C: Value>(
        &self,
        simd: S,
        cell_at: impl Fn(u32) -> C,
        scores: &mut [Group],
        groups: Range<usize>,
    ) {
        let (offsets, skips) = (&self.offsets[groups.clone()], &self.skips[groups.clone()]);
        let blank_cell = cell_at(self.blank).to_f64();
        let mut on_the_left = f64x8::splat(simd, IMPOSSIBLE);
        for ((group, offsets), skips) in scores[groups].iter_mut().zip(offsets).zip(skips) {
            let token_cells = gather(simd, |lane| cell_at(offsets[lane]));
            let (blanks, tokens) = (group.blanks.load(simd), group.tokens.load(simd));
            let previous = on_the_left.slide::<{ LANES - 1 }>(tokens);
            let into_tokens = tokens.max(blanks).max(previous + skips.load(simd));
            group.blanks = Line((blanks.max(previous) + blank_cell).to_array());
            group.tokens = Line((into_tokens + token_cells).to_array());
            on_the_left = tokens;
        }
    }

    /// The column from which the best path enters `col` in `frame`, given the scores `before` it.
    /// A tie goes to the shorter move, as it does under the general rules.
    pub fn source(&self, frame: usize, col: usize, before: impl Fn(usize) -> f64) -> usize {
        let (group, lane, is_token) = (col / Group::COLUMNS, col / 2 % LANES, col % 2 == 1);
        let offset = if is_token { self.offsets[group][lane] } else { self.blank };
        let place = self.log_probs.layout.index(frame, 0) + offset as usize;
        let cell = with_cells!(self.log_probs.cells, cells => cells[place].to_f64());
        let longest = if is_token && self.skips[group].0[lane] == 0.0 { 2 } else { col.min(1) };
        // Scores that differ may round to the same sum.
        let better =
            |best, other| if before(other) + cell > before(best) + cell { other } else { best };
        (col - longest..col).rev().fold(col, better)
    }
}

#[inline(always)]
fn gather<S: Simd, C: Value>(simd: S, cell: impl Fn(usize) -> C) -> f64x8<S> {
    if size_of::<C>() == size_of::<f64>() {
        return f64x8::from_fn(simd, |lane| cell(lane).to_f64());
    }
    // Widening them one by one would take twice as long.
    let (low, high) = f32x8::from_fn(simd, |lane| cell(lane).to_f32()).widen();
    low.combine(high)
}
