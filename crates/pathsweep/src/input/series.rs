//! A series of samples, checked and laid out for vectors.

use std::fmt::Display;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::{CellType, with_cells};
use crate::algebra::Value;
use crate::error::phrase;
use crate::runtime::pages;
use crate::simd::Element;
use crate::{Error, Grid, Metric, Result};

pub(crate) const LANES: usize = f64::LANES;

/// A vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct CacheLine(pub [f64; LANES]);

impl CacheLine {
    pub const ZEROS: Self = Self([0.0; LANES]);
    pub const WALLS: Self = Self([f64::WALL; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array(simd, self.0)
    }
}

/// A series without the samples at its end that are all NaN. A series of nothing but such samples
/// is left as it is, and is refused later.
pub(crate) fn unpadded(series: Grid<'_>) -> Grid<'_> {
    let is_nan = |row, col| series.get(row, col).is_some_and(|value| value.to_f64().is_nan());
    let last = (0..series.rows).rfind(|&row| !(0..series.cols).all(|col| is_nan(row, col)));
    last.map_or(series, |last| series.window(0..last + 1, 0..series.cols))
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    lines: Vec<CacheLine>,
    samples: usize,
    features: usize,
    largest: f64,
    is_rounded: bool,
    is_split: bool,
}

impl Series {
    /// Reads a grid with a row for each sample. Under [`Metric::Cosine`] each is scaled to length 1.
    pub fn new(name: &dyn Display, grid: Grid<'_>, metric: Metric) -> Result<Self> {
        let refuse = |fault, advice: &str| {
            Err(Error::input(phrase!("{name} {fault}", name, fault)).advise(advice))
        };
        if grid.is_empty() {
            return refuse("is empty", "give it at least one sample and one feature");
        }
        if grid.walls.is_some() {
            return refuse("is masked", "fill in or drop its masked samples");
        }
        let mut series = Self::zeros(grid.rows, grid.cols)?;
        with_cells!(grid.cells, cells => series.read(cells, grid));
        series.largest = series.check(name)?;
        if metric == Metric::Cosine {
            series.normalise(name)?;
        }
        series.is_rounded = series.largest >= f64::EXACT
            && matches!(grid.cells.kind(), CellType::I64 | CellType::U64);
        Ok(series)
    }

    /// Reads this series again from its `grid`, and splits each feature into two: a multiple of
    /// 2^32, and the remainder. Both are exact, even for integers that an `f64` would round.
    pub fn split(&self, grid: Grid<'_>) -> Result<Self> {
        fn parts<C: Value>(cell: C) -> [f64; 2] {
            const UNIT: f64 = (1u64 << 32) as f64;
            let high = (cell.to_f64() / UNIT).trunc() * UNIT;
            match C::IS_FLOAT {
                true => [high, cell.to_f64() - high],
                false => [high, (cell.to_i128() - high as i128) as f64],
            }
        }
        let mut split = Self::zeros(self.samples, 2 * self.features)?;
        (split.largest, split.is_split) = (self.largest, true);
        for sample in 0..self.samples {
            let panel = &mut split.lines[sample / LANES * split.features..][..split.features];
            for (feature, [high, low]) in panel.as_chunks_mut().0.iter_mut().enumerate() {
                let index = grid.layout.index(sample, feature);
                [high.0[sample % LANES], low.0[sample % LANES]] =
                    with_cells!(grid.cells, cells => parts(cells[index]));
            }
        }
        Ok(split)
    }

    pub fn samples(&self) -> usize {
        self.samples
    }

    pub fn features(&self) -> usize {
        self.features
    }

    /// The samples in panels of eight. A panel has a line for each feature, with a sample to a
    /// lane. The last panel is filled up with zeros.
    pub fn lines(&self) -> &[CacheLine] {
        &self.lines
    }

    #[inline(always)]
    pub fn value(&self, sample: usize, feature: usize) -> f64 {
        self.lines[sample / LANES * self.features + feature].0[sample % LANES]
    }

    /// A bound on the absolute values in the series.
    pub fn largest(&self) -> f64 {
        self.largest
    }

    /// Whether it holds integers that may have lost digits, so that it needs to be [split](Self::split).
    pub fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    pub fn is_split(&self) -> bool {
        self.is_split
    }

    fn zeros(samples: usize, features: usize) -> Result<Self> {
        let (mut lines, count) = (Vec::new(), samples.div_ceil(LANES).saturating_mul(features));
        pages::reserve(&mut lines, count)?;
        lines.resize(count, CacheLine::ZEROS);
        Ok(Self { lines, samples, features, largest: 0.0, is_rounded: false, is_split: false })
    }

    fn read<C: Value>(&mut self, cells: &[C], grid: Grid<'_>) {
        for (panel, lines) in self.lines.chunks_exact_mut(self.features).enumerate() {
            let samples = panel * LANES..self.samples;
            for (feature, line) in lines.iter_mut().enumerate() {
                for (place, sample) in line.0.iter_mut().zip(samples.clone()) {
                    *place = cells[grid.layout.index(sample, feature)].to_f64();
                }
            }
        }
    }

    /// The largest absolute value, or an error if any value is NaN or too large to take distances
    /// from.
    fn check(&self, name: &dyn Display) -> Result<f64> {
        // Past this a distance could overflow, and pass for a wall.
        let limit = (f64::MAX / self.features as f64).sqrt() / 4.0;
        let (mut largest, mut is_sound) = ([0.0; LANES], true);
        for line in &self.lines {
            for (largest, size) in largest.iter_mut().zip(line.0.map(f64::abs)) {
                *largest = if size > *largest { size } else { *largest };
                is_sound &= size <= limit;
            }
        }
        if is_sound {
            return Ok(largest.into_iter().fold(0.0, f64::max));
        }
        let (sample, value) = (0..self.samples * self.features)
            .map(|index| (index / self.features, index % self.features))
            .map(|(sample, feature)| (sample, self.value(sample, feature)))
            .find(|(_, value)| value.is_nan() || value.abs() > limit)
            .expect("one value is unsound");
        Err(Error::input(phrase!(
            "sample {sample} of {name} holds {value}",
            sample,
            name,
            value = format!("{value:?}")
        ))
        .advise(phrase!(
            "fill it in or drop it, since values must be finite and below {limit}",
            limit = format!("{limit:.0e}")
        )))
    }

    fn normalise(&mut self, name: &dyn Display) -> Result<()> {
        for (panel, lines) in self.lines.chunks_exact_mut(self.features).enumerate() {
            let mut norms = [0.0; LANES];
            for line in &*lines {
                norms.iter_mut().zip(line.0).for_each(|(norm, value)| *norm += value * value);
            }
            for (sample, norm) in (panel * LANES..).zip(&mut norms) {
                if *norm == 0.0 && sample < self.samples {
                    return Err(Error::input(phrase!(
                        "sample {sample} of {name} is all zeros, which has no cosine",
                        sample,
                        name
                    ))
                    .advise("drop it, or use another metric"));
                }
                *norm = if sample < self.samples { norm.sqrt() } else { 1.0 };
            }
            for line in lines {
                line.0.iter_mut().zip(norms).for_each(|(value, norm)| *value /= norm);
            }
        }
        self.largest = 1.0;
        Ok(())
    }
}
