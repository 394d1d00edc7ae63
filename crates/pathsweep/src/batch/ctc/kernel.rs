//! The recurrence of CTC on vectors, with the blanks in one row and the tokens in another.
//!
//! ```text
//! blank[i] = max(blank[i], token[i - 1])                      + the frame's cell for the blank
//! token[i] = max(token[i], blank[i], token[i - 1] + skip[i])  + the frame's cell for token i
//! ```
//!
//! Each frame's scores replace those of the frame before, and its cells are read where they lie.
//! No choice is recorded: [`CtcKernel::source`] works one out from the scores when it is wanted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8};

use super::gathered::GatheredClasses;
use super::omissions::{BestJumps, Omissions};
use super::{IMPOSSIBLE, Transcript};
use crate::algebra::Value;
use crate::input::{CacheLine, Cells, LANES, with_cells};
use crate::runtime::Reporter;
use crate::simd::Backend;
use crate::{Grid, Result};

/// The scores of a vector of tokens, and of the blank before each.
#[derive(Clone, Copy)]
pub(super) struct TokenScores {
    blanks: CacheLine,
    tokens: CacheLine,
}

impl TokenScores {
    /// How many columns of the grid one group of scores covers.
    pub const COLUMNS: usize = 2 * LANES;
    pub const UNREACHED: Self =
        Self { blanks: CacheLine([IMPOSSIBLE; LANES]), tokens: CacheLine([IMPOSSIBLE; LANES]) };

    /// The scores of the first group before the first frame, as if a blank had gone before.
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

pub(super) struct CtcKernel<'a> {
    log_probs: Grid<'a>,
    /// The gathered cells of a frame, or `None` if the cells are read in place.
    gathered: Option<GatheredClasses>,
    pub omissions: Omissions,
    /// The jumps into the frame that is under way.
    arrivals: Vec<BestJumps>,
    pub backend: Backend,
    /// How far along a frame the blank's cell lies, and each token's.
    blank: u32,
    offsets: Vec<[u32; LANES]>,
    /// Whether all those offsets are below 256, as with an alphabet of letters.
    offsets_are_bytes: bool,
    /// For each token, 0 if it may follow the one before it with no blank between, or else minus
    /// infinity.
    skips: Vec<CacheLine>,
}

impl<'a> CtcKernel<'a> {
    /// The bytes that the kernel holds for each [`TokenScores`].
    pub const GROUP_BYTES: usize = size_of::<[u32; LANES]>() + size_of::<CacheLine>();

    /// A kernel that reads the cells where they lie. It is `None` unless they are floats, with no
    /// mask, and the classes lie in order in memory.
    pub fn in_place(
        log_probs: Grid<'a>,
        transcript: &Transcript,
        backend: Backend,
    ) -> Option<Self> {
        let stride = usize::try_from(log_probs.layout.col_stride).ok()?;
        u32::try_from(log_probs.cols.saturating_mul(stride)).ok()?;
        (log_probs.cells.kind().is_float() && log_probs.walls.is_none())
            .then(|| Self::new(log_probs, transcript, backend, &|class| class * stride))
    }

    /// A kernel that gathers each frame's cells first, and so takes any cells and any transcript.
    pub fn gathering(
        log_probs: Grid<'a>,
        transcript: &Transcript,
        backend: Backend,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let gathered = GatheredClasses::new(log_probs, transcript, reporter)?;
        let kernel = Self::new(log_probs, transcript, backend, &|class| gathered.place(class));
        Ok(Self { gathered: Some(gathered), ..kernel })
    }

    fn new(
        log_probs: Grid<'a>,
        transcript: &Transcript,
        backend: Backend,
        offset: &dyn Fn(usize) -> usize,
    ) -> Self {
        let (blank, groups) =
            (offset(transcript.blank) as u32, transcript.tokens.len() / LANES + 1);
        let (mut offsets, mut skips) =
            (vec![[blank; LANES]; groups], vec![CacheLine([IMPOSSIBLE; LANES]); groups]);
        for (index, &token) in transcript.tokens.iter().enumerate() {
            offsets[index / LANES][index % LANES] = offset(token) as u32;
            if index > 0 && !transcript.repeats_at(index) {
                skips[index / LANES].0[index % LANES] = 0.0;
            }
        }
        let offsets_are_bytes = offsets.as_flattened().iter().fold(blank, |a, &b| a.max(b)) < 256;
        let (gathered, omissions, arrivals) = (None, Omissions::new(transcript), Vec::new());
        Self {
            log_probs,
            gathered,
            omissions,
            arrivals,
            backend,
            blank,
            offsets,
            offsets_are_bytes,
            skips,
        }
    }

    /// An upper bound on what any path gains over these `frames`.
    pub fn most_gained(&self, frames: Range<usize>) -> f64 {
        self.gathered.as_ref().map_or(f64::INFINITY, |it| it.peaks[frames].iter().sum())
    }

    /// Takes these `groups` of `scores` through `frame`. What lies to their left counts as
    /// unreached.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        frame: usize,
        scores: &mut [TokenScores],
        groups: Range<usize>,
    ) {
        if self.gathered.is_some() {
            self.prepare(frame, scores, groups.clone());
        }
        match self.cells(frame) {
            (Cells::F32(cells), first) => self.advance_over(simd, &cells[first..], scores, groups),
            (Cells::F64(cells), first) => self.advance_over(simd, &cells[first..], scores, groups),
            _ => unreachable!("the cells are floats"),
        }
        if !self.arrivals.is_empty() {
            self.arrive(scores);
        }
    }

    /// The cells that hold `frame`, and the index at which it begins. If the kernel gathers, this
    /// must be the frame that it last loaded.
    #[inline(always)]
    fn cells(&self, frame: usize) -> (Cells<'_>, usize) {
        match &self.gathered {
            Some(gathered) => (Cells::F64(&gathered.cells), 0),
            None => (self.log_probs.cells, self.log_probs.layout.index(frame, 0)),
        }
    }

    /// Gathers `frame`, and notes the jumps into it before the `scores` that they start from are lost.
    #[inline(never)]
    fn prepare(&mut self, frame: usize, scores: &[TokenScores], groups: Range<usize>) {
        self.gathered.iter_mut().for_each(|gathered| gathered.load(self.log_probs, frame));
        self.arrivals.clear();
        let cols = groups.start * TokenScores::COLUMNS..groups.end * TokenScores::COLUMNS;
        let score = |col: usize| scores[col / TokenScores::COLUMNS].score(col);
        self.omissions.arrivals(cols, score, |arrival| self.arrivals.push(arrival));
    }

    #[inline(never)]
    fn arrive(&self, scores: &mut [TokenScores]) {
        let Some(GatheredClasses { cells, .. }) = &self.gathered else { return };
        let raise =
            |score: &mut f64, other: f64| *score = if other > *score { other } else { *score };
        for BestJumps { col, blank, token } in &self.arrivals {
            let (group, lane) = (col / TokenScores::COLUMNS, col / 2 % LANES);
            let (scores, offset) = (&mut scores[group], self.offsets[group][lane]);
            raise(&mut scores.blanks.0[lane], blank.score + cells[self.blank as usize]);
            raise(&mut scores.tokens.0[lane], token.score + cells[offset as usize]);
        }
    }

    #[inline(always)]
    fn advance_over<S: Simd, C: Value>(
        &self,
        simd: S,
        cells: &[C],
        scores: &mut [TokenScores],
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
        scores: &mut [TokenScores],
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
            group.blanks = CacheLine((blanks.max(previous) + blank_cell).to_array());
            group.tokens = CacheLine((into_tokens + token_cells).to_array());
            on_the_left = tokens;
        }
    }

    /// The column from which the best path enters `col` in `frame`, given the scores `before` it in
    /// the `known` columns. A tie goes to the shorter move, as it does under the general rules.
    pub fn source(
        &mut self,
        (frame, col): (usize, usize),
        known: Range<usize>,
        before: impl Fn(usize) -> f64,
    ) -> usize {
        self.gathered.iter_mut().for_each(|gathered| gathered.load(self.log_probs, frame));
        let (group, lane, is_token) = (col / TokenScores::COLUMNS, col / 2 % LANES, col % 2 == 1);
        let offset = if is_token { self.offsets[group][lane] } else { self.blank };
        let (cells, first) = self.cells(frame);
        let cell = with_cells!(cells, cells => cells[first + offset as usize].to_f64());
        let longest = if is_token && self.skips[group].0[lane] == 0.0 { 2 } else { col.min(1) };
        // Scores that differ may round to the same sum.
        let better =
            |best, other| if before(other) + cell > before(best) + cell { other } else { best };
        let near = (col - longest..col).rev().fold(col, better);
        let jump = self.omissions.source(col, known, &before);
        jump.filter(|jump| jump.score + cell > before(near) + cell).map_or(near, |jump| jump.col)
    }
}

#[inline(always)]
fn gather<S: Simd, C: Value>(simd: S, cell: impl Fn(usize) -> C) -> f64x8<S> {
    if size_of::<C>() == size_of::<f64>() {
        return f64x8::from_fn(simd, |lane| cell(lane).to_f64());
    }
    // Widening the cells to `f64` one by one would take twice as long.
    let (low, high) = f32x8::from_fn(simd, |lane| cell(lane).to_f32()).widen();
    low.combine(high)
}
