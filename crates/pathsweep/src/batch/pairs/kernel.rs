//! Time warping of one series against eight others, with a pair to each lane.
//!
//! ```text
//! best[row][col] = distance + min(best[row - 1][col - 1], best[row - 1][col], best[row][col - 1])
//! ```
//!
//! Lanes never meet, so there is no skew and no shuffle. Each cell waits for the one on its left,
//! so a strip of a few rows goes along together, and the processor works on one row while another
//! waits. Only the strip's last row is stored.
//!
//! Given a limit, a strip keeps to the columns where some lane is still within it, as PrunedDTW
//! does. If scores only grow, a path through any other cell would end above the limit too. So
//! every score within the limit is exact.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::band::LaneBands;
use super::packed::Packed;
use super::recurrence::Recurrence;
use crate::input::{CacheLine, Comparison, LANES, Series};
use crate::runtime::Reporter;
use crate::simd::{Backend, vectorize};
use crate::{Metric, Result};

/// The rows of a strip. Stored distances come four rows at a time. Where they are computed on the
/// spot, more than two rows would not fit in the registers.
pub(super) const TALL: usize = 4;
const LOW: usize = 2;
/// The most columns whose distances are stored at once.
const STORED_COLS: usize = 64;
/// How many columns a strip goes on between checks of whether it still has a live score.
const EXTRA_COLS: usize = 4;

/// Progress is reported only after this many cells, since narrow strips are so quick that reporting
/// each would show in their time.
const UNREPORTED_CELLS: usize = 1 << 14;

/// Where a strip gets its distances. With one feature they are quicker to compute than to store.
type DistanceSource = u8;
const ABSOLUTE: DistanceSource = 0;
const SQUARED: DistanceSource = 1;
const STORED: DistanceSource = 2;

/// The kernel, with the working space of one thread.
pub(super) struct PairKernel<'a> {
    recurrence: Recurrence,
    metric: Metric,
    backend: Backend,
    reporter: Reporter<'a>,
    /// The last row of the strip above. What lies outside `live` is stale, and stands for walls.
    scores: Vec<CacheLine>,
    live: Range<usize>,
    band: LaneBands,
    distances: Vec<[f64; LANES]>,
}

/// One series against several.
#[derive(Clone, Copy)]
pub(super) struct Pairs<'a> {
    pub x: &'a Series,
    pub ys: &'a Packed,
    /// Scores above this are of no interest, and may come out greater than they are.
    pub limit: f64,
}

impl<'a> PairKernel<'a> {
    pub fn new(
        recurrence: Recurrence,
        metric: Metric,
        backend: Backend,
        reporter: Reporter<'a>,
    ) -> Self {
        let (scores, distances, band) = (Vec::new(), Vec::new(), LaneBands::default());
        Self { recurrence, metric, backend, reporter, scores, live: 0..0, band, distances }
    }

    /// The most working space, in bytes, for series of up to `longest` samples.
    pub fn memory(longest: usize) -> usize {
        size_of::<CacheLine>() * (4 * longest + TALL * (STORED_COLS + 2))
    }

    /// The least score in each lane, which is infinite where there is no path.
    pub fn solve(&mut self, pairs: Pairs) -> Result<[f64; LANES]> {
        let Pairs { x, ys, .. } = pairs;
        self.scores.resize(self.scores.len().max(ys.width), CacheLine::WALLS);
        self.live = 0..0;
        let (is_weighted, has_band) =
            (self.recurrence.is_weighted(), self.recurrence.band.is_some());
        let source = match self.metric.simplified(x.features()) {
            _ if x.features() > 1 => STORED,
            Metric::Cityblock => ABSOLUTE,
            Metric::SqEuclidean => SQUARED,
            _ => STORED,
        };
        if (has_band || is_weighted) && !self.band.is_laid_for(x.samples(), &ys.lengths) {
            self.band.lay(self.recurrence.band, x.samples(), ys.lengths);
        }
        match (source, has_band) {
            (ABSOLUTE, _) if is_weighted => self.sweep::<LOW, ABSOLUTE, true, true>(pairs),
            (SQUARED, _) if is_weighted => self.sweep::<LOW, SQUARED, true, true>(pairs),
            _ if is_weighted => self.sweep::<TALL, STORED, true, true>(pairs),
            (ABSOLUTE, false) => self.sweep::<LOW, ABSOLUTE, false, false>(pairs),
            (ABSOLUTE, true) => self.sweep::<LOW, ABSOLUTE, true, false>(pairs),
            (SQUARED, false) => self.sweep::<LOW, SQUARED, false, false>(pairs),
            (SQUARED, true) => self.sweep::<LOW, SQUARED, true, false>(pairs),
            (_, false) => self.sweep::<TALL, STORED, false, false>(pairs),
            (_, true) => self.sweep::<TALL, STORED, true, false>(pairs),
        }?;
        if ys.is_even && self.live.contains(&(ys.width - 1)) {
            return Ok(self.scores[ys.width - 1].0);
        }
        Ok(std::array::from_fn(|lane| match ys.lengths[lane] - 1 {
            last if self.live.contains(&last) => self.scores[last].0[lane],
            _ => f64::INFINITY,
        }))
    }

    #[inline(never)]
    fn sweep<
        const ROWS: usize,
        const SOURCE: DistanceSource,
        const BANDED: bool,
        const WEIGHTED: bool,
    >(
        &mut self,
        pairs: Pairs,
    ) -> Result<()> {
        vectorize!(self.backend, simd => {
            let (mut top, mut cells) = (0, 0);
            while top < pairs.x.samples() && (top == 0 || !self.live.is_empty()) {
                if top + ROWS <= pairs.x.samples() {
                    cells += self.strip::<_, ROWS, SOURCE, BANDED, WEIGHTED>(simd, pairs, top);
                    top += ROWS;
                } else {
                    cells += self.strip::<_, 1, SOURCE, BANDED, WEIGHTED>(simd, pairs, top);
                    top += 1;
                }
                if SOURCE == STORED || cells > UNREPORTED_CELLS {
                    self.reporter.tick_each(std::mem::take(&mut cells), pairs.x.features())?;
                }
            }
            self.reporter.tick(cells)
        })
    }

    /// Takes the scores down through `ROWS` rows, from `top`. Gives the number of cells that it
    /// covered.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn strip<
        S: Simd,
        const ROWS: usize,
        const SOURCE: DistanceSource,
        const BANDED: bool,
        const WEIGHTED: bool,
    >(
        &mut self,
        simd: S,
        Pairs { x, ys, limit }: Pairs,
        top: usize,
    ) -> usize {
        let (live, walls) = (self.live.clone(), CacheLine::WALLS.load(simd));
        let open = if BANDED { self.band.span(top..top + ROWS, ys.width) } else { 0..ys.width };
        let first = open.start.max(live.start);
        // Diagonal moves alone get this far. Past it, a strip goes on only while it has a live score.
        let mut end =
            if limit.is_finite() { open.end.min(live.end.max(first) + ROWS) } else { open.end };

        let mut lefts = [walls; ROWS];
        let mut above_left = match first.checked_sub(1) {
            // A path starts as if by a diagonal move from a score of zero.
            _ if top == 0 => CacheLine::ZEROS.load(simd),
            Some(col) if live.contains(&col) => self.scores[col].load(simd),
            _ => walls,
        };
        let mut samples = [0.0; ROWS];
        for (row, sample) in samples.iter_mut().enumerate().filter(|_| SOURCE != STORED) {
            *sample = x.value(top + row, 0);
        }
        let Recurrence { weights, penalties, opening, .. } = self.recurrence;

        let mut col = first;
        while col < end {
            let count = if SOURCE == STORED { STORED_COLS.min(end - col) } else { end - col };
            if SOURCE == STORED {
                self.store_distances(x, ys, top..top + ROWS, col..col + count);
            }
            let scores = &mut self.scores[col..][..count];
            scores[live.end.clamp(col, col + count) - col..].fill(CacheLine::WALLS);
            let lines = &ys.lines[col..][..count];
            let (mut stored, mut closed): ([&[_]; ROWS], [&[_]; ROWS]) = ([&[]; _], [&[]; _]);
            for row in 0..ROWS {
                if SOURCE == STORED {
                    stored[row] = &self.distances[row * count..][..count];
                }
                if BANDED {
                    closed[row] = &self.band.walls_from(top + row, col)[..count];
                }
            }

            for at in 0..count {
                let (mut diagonal, mut above) = (above_left, scores[at].load(simd));
                above_left = above;
                for row in 0..ROWS {
                    let distance = match SOURCE {
                        ABSOLUTE => Metric::Cityblock.term(samples[row], lines[at].load(simd)),
                        SQUARED => Metric::SqEuclidean.term(samples[row], lines[at].load(simd)),
                        _ => f64x8::load_array(simd, stored[row][at]),
                    };
                    let left = lefts[row];
                    above = if WEIGHTED && row == 0 && top + col + at == 0 {
                        distance * opening
                    } else if WEIGHTED {
                        let mut ways = [diagonal, left, above];
                        for (by, way) in ways.iter_mut().enumerate() {
                            *way += distance * weights[by] + penalties[by];
                        }
                        ways[0].min(ways[2]).min(ways[1]) + closed[row][at].load(simd)
                    } else if BANDED {
                        diagonal.min(above).min(left) + (distance + closed[row][at].load(simd))
                    } else {
                        diagonal.min(above).min(left) + distance
                    };
                    (diagonal, lefts[row]) = (left, above);
                }
                scores[at] = CacheLine(above.to_array());
            }

            col += count;
            if col == end && end < open.end {
                let mut least = walls;
                for left in lefts {
                    least = least.min(left);
                }
                if least.simd_le(limit).any_true() {
                    end = open.end.min(end + EXTRA_COLS);
                }
            }
        }

        self.live = first..end;
        if limit.is_finite() {
            self.prune(simd, limit);
        }
        ROWS * (end - first)
    }

    /// Drops the columns at either end in which every lane is above `limit`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prune<S: Simd>(&mut self, simd: S, limit: f64) {
        let Range { mut start, mut end } = self.live;
        while start < end && self.scores[start].load(simd).simd_gt(limit).all_true() {
            start += 1;
        }
        while start < end && self.scores[end - 1].load(simd).simd_gt(limit).all_true() {
            end -= 1;
        }
        self.live = start..end;
    }

    fn store_distances(&mut self, x: &Series, ys: &Packed, rows: Range<usize>, cols: Range<usize>) {
        self.distances.resize(TALL * STORED_COLS, [0.0; LANES]);
        let panels = &ys.lines[cols.start * x.features()..cols.end * x.features()];
        Comparison { metric: self.metric, x, rows, panels }
            .write(self.backend, &mut self.distances);
    }
}
