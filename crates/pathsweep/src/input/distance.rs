//! The distances from some samples of one series to many of another.
//!
//! The work has the shape of a matrix product, and is blocked as one is: a tile of a few rows and
//! eight columns is summed in registers, from pieces of both series that fit the nearest cache.
//! But every distance adds its features one by one, in order, and no product is fused with its sum.
//! So a distance has the same bits in any window, on any CPU.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::series::{CacheLine, LANES, Series};
use crate::names::named;
use crate::simd::{Backend, Prefetch, register_bytes, vectorize};

/// How far apart two samples are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The root of the summed squared differences.
    #[default]
    Euclidean,
    /// The summed squared differences.
    SqEuclidean,
    /// The summed absolute differences.
    Cityblock,
    /// One minus the cosine of the angle between them, from 0 to 2. It is exactly 0 between a sample
    /// and itself.
    Cosine,
}
named!(Metric, "metric", "euclidean" => Euclidean, "sqeuclidean" => SqEuclidean, "cityblock" => Cityblock, "cosine" => Cosine);

impl Metric {
    /// The quickest metric that gives the same distances between samples of so many `features`.
    pub(crate) fn simplified(self, features: usize) -> Self {
        // With one feature, the root of the squared difference is just the absolute difference.
        if self == Self::Euclidean && features == 1 { Self::Cityblock } else { self }
    }

    /// What one feature adds to the sum.
    #[inline(always)]
    pub(crate) fn term<S: Simd>(self, a: f64, b: f64x8<S>) -> f64x8<S> {
        match self {
            Self::Euclidean | Self::SqEuclidean => (b - a) * (b - a),
            Self::Cityblock => (b - a).abs(),
            Self::Cosine => b * a,
        }
    }

    /// The distance, from the sum of the terms of so many `features`.
    #[inline(always)]
    fn finish<S: Simd>(self, sum: f64x8<S>, features: usize) -> f64x8<S> {
        match self {
            Self::Euclidean => sum.sqrt(),
            Self::SqEuclidean | Self::Cityblock => sum,
            Self::Cosine => {
                // Rounding alone can put a sample this far from itself, so that much counts as 0.
                let rounding = (features + 4) as f64 * f64::EPSILON;
                let distance = (-sum + 1.0).min(2.0);
                distance.simd_le(rounding).select(f64x8::splat(sum.simd, 0.0), distance)
            }
        }
    }
}

/// A block compares up to this many rows with up to `BLOCK_LINES` lines of the panels, so that
/// those lines stay in the nearest cache.
const BLOCK_ROWS: usize = 64;
const BLOCK_LINES: usize = 128;

/// Some samples of `x`, to be compared with each sample of some panels.
#[derive(Clone)]
pub(crate) struct Comparison<'a> {
    pub metric: Metric,
    pub x: &'a Series,
    pub rows: Range<usize>,
    /// The samples of the other series, laid out as in [`Series::lines`].
    pub panels: &'a [CacheLine],
}

impl Comparison<'_> {
    /// Writes the distances row by row, with a vector in `out` for each panel.
    pub fn write(&self, backend: Backend, out: &mut [[f64; LANES]]) {
        if self.x.is_split() {
            return self.write_split(out);
        }
        vectorize!(backend, simd => match self.metric.simplified(self.x.features()) {
            Metric::Euclidean => self.write_blocks(simd, Metric::Euclidean, out),
            Metric::SqEuclidean => self.write_blocks(simd, Metric::SqEuclidean, out),
            Metric::Cityblock => self.write_blocks(simd, Metric::Cityblock, out),
            Metric::Cosine => self.write_blocks(simd, Metric::Cosine, out),
        });
    }

    /// [`write`](Self::write), inlined once for each `metric`. As many rows are summed at once as
    /// the registers hold.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_blocks<S: Simd>(&self, simd: S, metric: Metric, out: &mut [[f64; LANES]]) {
        let all = self.x.features();
        let count = self.panels.len() / all;
        let tile_rows = if const { register_bytes::<S>() == 64 } { 8 } else { 4 };
        for rows in pieces(self.rows.clone(), BLOCK_ROWS) {
            for panels in pieces(0..count, (BLOCK_LINES / all).max(1)) {
                for features in pieces(0..all, BLOCK_LINES) {
                    // Samples with very many features, such as embeddings, outgrow the caches. So
                    // each tile prefetches a share of the lines that come next.
                    let next = self.panels.get(panels.start * all + features.end);
                    let mut ahead =
                        next.filter(|_| all > BLOCK_LINES).map(|line| Prefetch::at(&line.0[0]));
                    let mut top = rows.start;
                    while top < rows.end {
                        let (features, panels) = (features.clone(), panels.clone());
                        let slab = Slab { top, features, panels, pitch: count };
                        let out = &mut out[(top - self.rows.start) * count..];
                        if top.is_multiple_of(tile_rows) && top + tile_rows <= rows.end {
                            if const { register_bytes::<S>() == 64 } {
                                self.add_block::<S, 8>(simd, metric, slab, out);
                            } else {
                                self.add_block::<S, 4>(simd, metric, slab, out);
                            }
                            top += tile_rows;
                            if let Some(ahead) = &mut ahead {
                                ahead.fetch(BLOCK_LINES * LANES * tile_rows / BLOCK_ROWS);
                            }
                        } else {
                            self.add_block::<S, 1>(simd, metric, slab, out);
                            top += 1;
                        }
                    }
                }
            }
        }
    }

    /// Adds the terms of a [`Slab`] to the sums in `out`. After the last feature they become
    /// distances.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_block<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        metric: Metric,
        Slab { top, features, panels, pitch }: Slab,
        out: &mut [[f64; LANES]],
    ) {
        let (all, count) = (self.x.features(), features.len());
        // The tile's samples lie side by side, in this part of each line of their panel.
        let samples = &self.x.lines()[top / LANES * all + features.start..][..count];
        let part = top % LANES / ROWS;
        for panel in panels {
            let lines = &self.panels[panel * all + features.start..][..count];
            let mut sums = [f64x8::splat(simd, 0.0); ROWS];
            if features.start > 0 {
                for (row, sum) in sums.iter_mut().enumerate() {
                    *sum = f64x8::load_array(simd, out[row * pitch + panel]);
                }
            }
            for (line, samples) in lines.iter().zip(samples) {
                let b = line.load(simd);
                for (sum, a) in sums.iter_mut().zip(samples.0.as_chunks::<ROWS>().0[part]) {
                    *sum += metric.term(a, b);
                }
            }
            for (row, &sum) in sums.iter().enumerate() {
                let sum = if features.end == all { metric.finish(sum, all) } else { sum };
                out[row * pitch + panel] = sum.to_array();
            }
        }
    }

    /// Writes the distances between [split](Series::split) series. The high parts differ exactly,
    /// and so do the low parts of integers, so a difference is rounded only once, when the two are
    /// added.
    fn write_split(&self, out: &mut [[f64; LANES]]) {
        let metric = self.metric.simplified(self.x.features() / 2);
        let panels = self.panels.chunks_exact(self.x.features());
        let pairs = self.rows.clone().flat_map(|row| panels.clone().map(move |panel| (row, panel)));
        for ((row, panel), sums) in pairs.zip(out) {
            *sums = [0.0; LANES];
            for (feature, [highs, lows]) in panel.as_chunks().0.iter().enumerate() {
                let [high, low] = [0, 1].map(|part| self.x.value(row, 2 * feature + part));
                for (lane, sum) in sums.iter_mut().enumerate() {
                    let gap = (highs.0[lane] - high) + (lows.0[lane] - low);
                    *sum += if metric == Metric::Cityblock { gap.abs() } else { gap * gap };
                }
            }
            if metric == Metric::Euclidean {
                *sums = sums.map(f64::sqrt);
            }
        }
    }
}

/// One piece of work: the rows of the tile that begins at `top`, against a range of panels, over a
/// range of features.
struct Slab {
    top: usize,
    features: Range<usize>,
    panels: Range<usize>,
    /// How many vectors lie between the starts of two rows of sums.
    pitch: usize,
}

/// `range`, cut into pieces of at most `size`.
#[inline(always)]
pub(crate) fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let piece = start..range.end.min(start.saturating_add(size));
        start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}
