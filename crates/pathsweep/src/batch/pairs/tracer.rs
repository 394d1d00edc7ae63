//! Plain time warping of one series against eight others, with the path of each.
//!
//! It is the recurrence of [`kernel`](super::kernel) under squared distances, a row at a time. Each
//! cell keeps two bytes, with a bit for each lane, that tell which way into it won.

use fearless_simd::prelude::*;

use super::band::LaneBands;
use super::packed::Packed;
use crate::area::Pos;
use crate::input::{CacheLine, Series};
use crate::runtime::{Reporter, pages};
use crate::simd::{Backend, vectorize};
use crate::{Metric, Result};

/// The lanes in which the diagonal lost, and those in which the move to the right lost.
type LostLanes = [u8; 2];

pub(super) struct Tracer<'a> {
    x: &'a Series,
    ys: &'a Packed,
    band: LaneBands,
    /// The choices in each row's open columns, from its first, `pitch` to a row.
    choices: Vec<LostLanes>,
    pitch: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(x: &'a Series, ys: &'a Packed, radius: Option<usize>) -> Self {
        let mut band = LaneBands::default();
        band.lay(radius, x.samples(), ys.lengths);
        Self { x, ys, pitch: ys.width.min(band.diagonals()), band, choices: Vec::new() }
    }

    /// The bytes that a sweep holds.
    pub fn memory(&self) -> usize {
        let rows = self.x.samples();
        let lines = 2 * self.ys.width + self.band.diagonals();
        (size_of::<LostLanes>() * rows).saturating_mul(self.pitch) + size_of::<CacheLine>() * lines
    }

    pub fn sweep(&mut self, backend: Backend, reporter: &mut Reporter) -> Result<()> {
        let (x, ys, last) = (self.x, self.ys, self.x.features() - 1);
        self.choices = pages::try_zeroed(x.samples() * self.pitch)?;
        let (mut scores, mut sums) = (vec![CacheLine::WALLS; ys.width], Vec::new());
        vectorize!(backend, simd => {
            for (row, choices) in self.choices.chunks_exact_mut(self.pitch).enumerate() {
                let cols = self.band.span(row..row + 1, ys.width);
                reporter.work(cols.len() * x.features())?;
                let samples = ys.lines[cols.start * (last + 1)..].chunks_exact(last + 1);
                // The walls of the band, plus the terms of all the features but the last.
                let mut others = &self.band.walls_from(row, cols.start)[..cols.len()];
                if last > 0 {
                    sums.clear();
                    for (walls, lines) in others.iter().zip(samples.clone()) {
                        let mut sum = walls.load(simd);
                        for (feature, line) in lines[..last].iter().enumerate() {
                            sum += Metric::SqEuclidean.term(x.value(row, feature), line.load(simd));
                        }
                        sums.push(CacheLine(sum.to_array()));
                    }
                    others = &sums;
                }

                let (value, mut left) = (x.value(row, last), CacheLine::WALLS.load(simd));
                let mut diagonal = match cols.start.checked_sub(1) {
                    // A path starts as if by a diagonal move from a score of zero.
                    _ if row == 0 => CacheLine::ZEROS.load(simd),
                    Some(col) => scores[col].load(simd),
                    None => left,
                };
                let cells = scores[cols].iter_mut().zip(choices).zip(others.iter().zip(samples));
                for ((score, choice), (others, lines)) in cells {
                    let term = Metric::SqEuclidean.term(value, lines[last].load(simd));
                    let above = score.load(simd);
                    let best = diagonal.min(above).min(left);
                    *choice = [
                        best.simd_lt(diagonal).to_bitmask() as u8,
                        best.simd_lt(left).to_bitmask() as u8,
                    ];
                    (diagonal, left) = (above, best + (others.load(simd) + term));
                    *score = CacheLine(left.to_array());
                }
            }
            Ok(())
        })
    }

    /// The cells of the best path in `lane`, from the last to the first.
    pub fn path(&self, lane: usize) -> impl Iterator<Item = Pos> {
        let end = (self.x.samples() - 1, self.ys.lengths[lane] - 1);
        std::iter::successors(Some(end), move |&(row, col)| {
            let first = self.band.span(row..row + 1, self.ys.width).start;
            let choice = self.choices[row * self.pitch + col - first];
            let [diagonal_lost, right_lost] = choice.map(|lanes| lanes >> lane & 1 == 1);
            let (up, back) = (!diagonal_lost | right_lost, !diagonal_lost | !right_lost);
            (row + col > 0).then(|| (row - usize::from(up), col - usize::from(back)))
        })
    }
}
