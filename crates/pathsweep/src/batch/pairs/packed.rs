//! Several series side by side, one to a lane.

use crate::input::{CacheLine, LANES, Series};

/// How many samples a [guess](Packed::guess) looks at.
const GUESS_SAMPLES: usize = 16;

pub(super) struct Packed {
    /// For each sample, a line for each feature. The shorter series are filled up with zeros.
    pub lines: Vec<CacheLine>,
    /// The length of the series in each lane. `width` is the greatest of them.
    pub lengths: [usize; LANES],
    pub width: usize,
    /// Whether every lane has `width` samples.
    pub is_even: bool,
}

impl Packed {
    /// Lays out the `members` of `all`. Spare lanes repeat the last, so they are pruned when it is.
    pub fn new(all: &[Series], members: &[usize]) -> Self {
        let lanes: [_; LANES] =
            std::array::from_fn(|lane| &all[members[lane.min(members.len() - 1)]]);
        let (lengths, features) = (lanes.map(Series::samples), lanes[0].features());
        let width = lengths.into_iter().fold(0, usize::max);
        let mut lines = vec![CacheLine::ZEROS; width.next_multiple_of(LANES) * features];
        for (lane, series) in lanes.iter().enumerate() {
            let panels = series.lines().chunks_exact(features);
            for (panel, lines) in panels.zip(lines.chunks_exact_mut(LANES * features)) {
                for (feature, samples) in panel.iter().enumerate() {
                    for (sample, value) in samples.0.into_iter().enumerate() {
                        lines[sample * features + feature].0[lane] = value;
                    }
                }
            }
        }
        lines.truncate(width * features);
        Self { lines, lengths, width, is_even: lengths == [width; LANES] }
    }

    /// A rough measure of how far the nearest lane is from `x`, from a few cells of the diagonal.
    pub fn guess(&self, x: &Series) -> f64 {
        let (shortest, features) =
            (self.lengths.into_iter().fold(self.width, usize::min), x.features());
        let mut sums = [0.0; LANES];
        for step in 0..GUESS_SAMPLES {
            let [row, col] = [x.samples(), shortest].map(|length| step * length / GUESS_SAMPLES);
            for (feature, line) in self.lines[col * features..][..features].iter().enumerate() {
                let a = x.value(row, feature);
                sums.iter_mut().zip(line.0).for_each(|(sum, b)| *sum += (b - a).abs());
            }
        }
        sums.into_iter().fold(f64::INFINITY, f64::min)
    }
}
