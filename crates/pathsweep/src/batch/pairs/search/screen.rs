//! Ruling windows out by [Keogh's bound](crate::batch::pairs::bounds), a window to a lane.
//!
//! A block has as many windows as the query has samples, so one sample, the pivot, lies in all of
//! them. A window's sums are the running sums from the pivot back to its start and on to its stop,
//! taken relative to the pivot. So nothing outside a window enters its sums, and neither an offset
//! nor a spike nearby can cost them digits.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::scale;
use crate::Grid;
use crate::algebra::Value;
use crate::batch::pairs::bounds::{envelope, excess};
use crate::input::{LANES, Series, with_cells};
use crate::simd::{Backend, autovectorize, vectorize};

/// How many terms are added between checks of whether every lane is ruled out.
const TERMS_AT_ONCE: usize = 4;

/// The range of the query's values that one value of a window may be paired with.
struct PairedRange {
    /// Where the feature's values begin in the block, and where this value is for the first window.
    feature: usize,
    place: usize,
    low: f64,
    high: f64,
}

pub(super) struct Screen {
    /// The terms of the bound, with those that are likeliest to be large first.
    terms: Vec<PairedRange>,
    length: usize,
    normalize: bool,
    backend: Backend,
    /// The block's values, `pitch` for each feature: as they are, and relative to the pivot.
    raw: Vec<f64>,
    relative: Vec<f64>,
    /// The mean and the scale that normalise each window, also `pitch` for each feature.
    means: Vec<f64>,
    scales: Vec<f64>,
    pitch: usize,
    /// The windows in the block, and how many of them have been screened.
    windows: usize,
    screened: usize,
    /// A bit for each window of the last vector that passed the screen, and is yet to be given out.
    passed: u8,
}

impl Screen {
    pub fn new(query: &Series, band: Option<usize>, normalize: bool, backend: Backend) -> Self {
        let (length, features) = (query.samples(), query.features());
        let pitch = 2 * length + LANES;
        let mut terms = Vec::with_capacity(length * features);
        for feature in 0..features {
            let mut ranges = envelope(query, feature, band.unwrap_or(length));
            // Every path pairs the two first samples, and the two last: this is Kim's bound.
            for end in [0, length - 1] {
                ranges[end] = (query.value(end, feature), query.value(end, feature));
            }
            let feature = feature * pitch;
            let term = |(at, (low, high))| PairedRange { feature, place: feature + at, low, high };
            terms.extend(ranges.into_iter().enumerate().map(term));
        }
        let distance_from_zero = |term: &PairedRange| term.low.max(-term.high);
        terms.sort_by(|a, b| distance_from_zero(b).total_cmp(&distance_from_zero(a)));
        let [raw, relative, means, scales] =
            [0.0, 0.0, 0.0, 1.0].map(|it| vec![it; pitch * features]);
        let (windows, screened, passed) = (0, 0, 0);
        Self {
            terms,
            length,
            normalize,
            backend,
            raw,
            relative,
            means,
            scales,
            pitch,
            windows,
            screened,
            passed,
        }
    }

    /// Takes the samples of the next block.
    pub fn load(&mut self, block: Grid<'_>) {
        (self.windows, self.screened, self.passed) = (block.rows + 1 - self.length, 0, 0);
        for feature in 0..block.cols {
            let places = feature * self.pitch..feature * self.pitch + block.rows;
            let raw = &mut self.raw[places.clone()];
            with_cells!(block.cells, cells => for (sample, value) in raw.iter_mut().enumerate() {
                *value = cells[block.layout.index(sample, feature)].to_f64();
            });
            let origin = if self.normalize { raw[self.length - 1] } else { 0.0 };
            let relative = &mut self.relative[places.clone()];
            relative.iter_mut().zip(raw).for_each(|(value, raw)| *value = *raw - origin);
            if self.normalize {
                self.measure(places.start);
            }
        }
    }

    /// Works out each window's mean and scale, for the feature whose values begin at `first`.
    fn measure(&mut self, first: usize) {
        let (length, windows) = (self.length, self.windows);
        let (before, after) = self.relative[first..].split_at(length);
        let (sums, squares) =
            (&mut self.means[first..][..length], &mut self.scales[first..][..length]);
        let (mut sum, mut square) = (0.0, 0.0);
        for start in (0..length).rev() {
            (sum, square) = (sum + before[start], square + before[start] * before[start]);
            (sums[start], squares[start]) = (sum, square);
        }
        (sum, square) = (0.0, 0.0);
        for (start, value) in (1..windows).zip(after) {
            (sum, square) = (sum + value, square + value * value);
            sums[start] += sum;
            squares[start] += square;
        }
        let share = 1.0 / length as f64;
        autovectorize!(
            self.backend,
            for (sum, square) in sums.iter_mut().zip(squares.iter_mut()) {
                *sum *= share;
                *square = scale(*square * share - *sum * *sum);
            }
        );
    }

    /// One feature of the window at `offset` in the block.
    pub fn values(&self, feature: usize, offset: usize) -> &[f64] {
        &self.raw[feature * self.pitch + offset..][..self.length]
    }

    /// The offset of the next window in the block that might score at most `limit`.
    pub fn next_within(&mut self, limit: f64) -> Option<usize> {
        if self.passed == 0 {
            self.screen(self.with_rounding(limit));
        }
        let lane = (self.passed != 0).then(|| self.passed.trailing_zeros() as usize)?;
        self.passed &= self.passed - 1;
        Some(self.screened - LANES + lane).filter(|&offset| offset < self.windows)
    }

    /// The greatest bound that rounding could give a window which scores `limit`.
    fn with_rounding(&self, limit: f64) -> f64 {
        // A window's squares about one of its own samples are at most `length` times those about its
        // mean. So that is how much the variance can magnify the error of a sum of `length` terms.
        let terms = self.terms.len() as f64;
        let error = 8.0 * f64::EPSILON * terms * self.length as f64;
        let shift = if self.normalize { error * terms.sqrt() } else { 0.0 };
        let root = limit.max(0.0).sqrt() * (1.0 + error) + shift;
        root * root
    }

    /// Screens a vector of windows at a time, until one of them has a bound within `limit` or the
    /// block ends.
    fn screen(&mut self, limit: f64) {
        vectorize!(self.backend, simd => {
            while self.passed == 0 && self.screened < self.windows {
                let (first, mut bounds) = (self.screened, f64x8::splat(simd, 0.0));
                for terms in self.terms.chunks(TERMS_AT_ONCE) {
                    for &PairedRange { feature, place, low, high } in terms {
                        let values = load(simd, &self.relative, first + place);
                        let centred = values - load(simd, &self.means, first + feature);
                        let values = centred * load(simd, &self.scales, first + feature);
                        let gaps = excess(values, f64x8::splat(simd, low), f64x8::splat(simd, high));
                        bounds += gaps * gaps;
                    }
                    self.passed = !(bounds.simd_gt(limit).to_bitmask() as u8);
                    if self.passed == 0 {
                        break;
                    }
                }
                self.screened += LANES;
            }
        });
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64], first: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[first..first + LANES])
}
