//! Keogh's lower bound on time warping within a band.
//!
//! A path meets each sample of one series with some sample of the other that is within the band. So
//! it pays at least that sample's distance from the other's envelope: the range of its values there.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::scorer::Comparisons;
use crate::Metric;
use crate::input::{CacheLine, LANES, Series};
use crate::simd::{Backend, vectorize};

/// For each sample of `series`, the least and the greatest of a `feature` within `radius` samples.
pub(super) fn envelope(series: &Series, feature: usize, radius: usize) -> Vec<(f64, f64)> {
    let last = series.samples() - 1;
    let mut ranges: Vec<_> =
        (0..=last).map(|at| series.value(at, feature)).map(|it| (it, it)).collect();
    let (radius, mut covered) = (radius.min(last), 0);
    // Each round joins three ranges that touch, so that it covers three times as many samples.
    while covered < radius {
        let step = (radius - covered).min(2 * covered + 1);
        let joined = |at: usize| {
            let [a, b, c] = [at.saturating_sub(step), at, last.min(at + step)].map(|at| ranges[at]);
            (a.0.min(b.0).min(c.0), a.1.max(b.1).max(c.1))
        };
        (ranges, covered) = ((0..=last).map(joined).collect(), covered + step);
    }
    ranges
}

/// How far each of `values` lies outside its range.
#[inline(always)]
pub(super) fn excess<S: Simd>(values: f64x8<S>, low: f64x8<S>, high: f64x8<S>) -> f64x8<S> {
    values - values.max(low).min(high)
}

/// The lows and the highs of a series' envelope, laid out as its [lines](Series::lines) are.
struct SeriesEnvelope(Vec<[CacheLine; 2]>);

impl SeriesEnvelope {
    fn new(series: &Series, radius: usize) -> Self {
        let mut lines = vec![[CacheLine::ZEROS; 2]; series.lines().len()];
        for feature in 0..series.features() {
            for (sample, range) in envelope(series, feature, radius).into_iter().enumerate() {
                let [lows, highs] = &mut lines[sample / LANES * series.features() + feature];
                (lows.0[sample % LANES], highs.0[sample % LANES]) = range;
            }
        }
        Self(lines)
    }
}

/// One of the ys, and a score that it cannot beat.
#[derive(Clone, Copy)]
pub(super) struct BoundedSeries {
    pub index: usize,
    pub bound: f64,
}

/// Which series of a pair has its envelope used. Each gives a bound of its own.
#[derive(Clone, Copy)]
pub(super) enum Around {
    X,
    Y,
}

/// Bounds on the scores of any series against the ys.
pub(super) struct LowerBounds<'a> {
    ys: &'a [Series],
    envelopes: Vec<SeriesEnvelope>,
    radius: usize,
    is_squared: bool,
}

impl<'a> LowerBounds<'a> {
    /// The bounds serve plain time warping within a band, between series of one length, under a
    /// metric that is a sum over the features. Few series would not repay the envelopes.
    pub fn of(comparisons: &Comparisons<'a>) -> Option<Self> {
        let (xs, ys) = (&comparisons.xs.series, &comparisons.ys.series);
        let radius = comparisons.recurrence.filter(|it| !it.is_weighted())?.band?;
        let is_squared = match comparisons.metric.simplified(ys[0].features()) {
            Metric::SqEuclidean => true,
            Metric::Cityblock => false,
            Metric::Euclidean | Metric::Cosine => return None,
        };
        let samples = ys[0].samples();
        let is_even = xs.iter().chain(ys).all(|series| series.samples() == samples);
        (is_even && radius <= samples / 3 && ys.len() > 2 * LANES).then(|| {
            let envelopes = ys.iter().map(|series| SeriesEnvelope::new(series, radius)).collect();
            Self { ys, envelopes, radius, is_squared }
        })
    }

    /// Raises the bound of each of the `candidates` against `x`, wherever the envelope `around` one
    /// series of the pair gives a higher bound.
    pub fn raise(
        &self,
        backend: Backend,
        x: &Series,
        around: Around,
        candidates: &mut [BoundedSeries],
    ) {
        let own = matches!(around, Around::X).then(|| SeriesEnvelope::new(x, self.radius));
        // A score adds the same terms, or greater ones, in another order, and so may round lower.
        let margin = 1.0 - 4.0 * f64::EPSILON * (x.lines().len() * LANES) as f64;
        vectorize!(backend, simd => {
            for BoundedSeries { index, bound } in candidates {
                let (series, envelope) = match &own {
                    Some(envelope) => (&self.ys[*index], envelope),
                    None => (x, &self.envelopes[*index]),
                };
                let mut sums = f64x8::splat(simd, 0.0);
                for (line, [lows, highs]) in series.lines().iter().zip(&envelope.0) {
                    let gaps = excess(line.load(simd), lows.load(simd), highs.load(simd));
                    sums += if self.is_squared { gaps * gaps } else { gaps.abs() };
                }
                *bound = bound.max(margin * sums.to_array().iter().sum::<f64>());
            }
        });
    }
}
