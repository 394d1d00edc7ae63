//! Scoring one series against eight others under [formulas](super::ways), a pair to a lane.
//!
//! ```text
//! for each tile of columns, each row, and each state:
//!     for each way in, but the one along the row from the same state:
//!         best[state, these cells] = min(itself, best[the state before, the cells before] + costs)
//!     scan along the row by that last way
//! ```
//!
//! The costs of a tile stay in the nearest cache, and what depends only on its columns is worked out
//! once for all its rows.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::band::LaneBands;
use super::packed::Packed;
use super::ways::{PairWay, Ways, slot};
use crate::formula::{Array, BlockEvaluator, Lanes};
use crate::input::{CacheLine, LANES, Series, pieces};
use crate::runtime::{Reporter, pages};
use crate::simd::{Backend, vectorize};
use crate::{Move, Number, Result};

/// The most columns in a tile.
const TILE: usize = 80;

/// The scores of one state in a row of a tile, after those of the column on its left.
type Row = [CacheLine; 1 + TILE];

/// The bytes that [`scores`] holds for series of up to `longest` samples, at most.
pub(super) fn memory(ways: &Ways, longest: usize) -> usize {
    size_of::<CacheLine>() * longest * (ways.order.len() + 6)
}

/// The least score in each lane, which is infinite where there is no path. It is `None` if a formula
/// met a fault, since only a solve of each pair can tell whether that matters.
pub(super) fn scores(
    ways: &mut Ways,
    (x, ys): (&Series, &Packed),
    backend: Backend,
    reporter: &mut Reporter,
) -> Result<Option<[f64; LANES]>> {
    // The first column is there twice, so that a step into it can read the one before.
    let value =
        |index: usize| Number::Float(ys.lines[(index / LANES).saturating_sub(1)].0[index % LANES]);
    ways.code.arrays[ways.ys] = Array::of_numbers(((1 + ys.width) * LANES, 1), &value).flattened();
    let (states, mut band) = (ways.order.len(), LaneBands::default());
    band.lay(ways.band, x.samples(), ys.lengths);
    let mut tile = PairTile {
        ways,
        block: BlockEvaluator::new(&ways.code, backend),
        backend,
        above: vec![[CacheLine::WALLS; _]; states],
        here: vec![[CacheLine::WALLS; _]; states],
    };
    // The last column of the tile before, for each row and state.
    let mut edge = pages::filled(CacheLine::WALLS, x.samples() * states, reporter)?;
    let mut best = [f64::INFINITY; LANES];

    for cols in pieces(0..ys.width, ys.width.div_ceil(ys.width.div_ceil(TILE))) {
        tile.block.begin(cols.len() * LANES);
        tile.block.set(slot::PLACE, Lanes::Ramp(((1 + cols.start) * LANES) as i64, 1));
        tile.here.fill([CacheLine::WALLS; _]);
        for (row, edge) in edge.chunks_exact_mut(states).enumerate() {
            let open = band.span(row..row + 1, ys.width);
            let open = open.start.max(cols.start)..open.end.min(cols.end);
            reporter.work(1 + open.len() * LANES * ways.steps.len())?;
            std::mem::swap(&mut tile.above, &mut tile.here);
            let within = open.start - cols.start..open.end.max(open.start) - cols.start;
            for (scores, &left) in tile.here.iter_mut().zip(&*edge) {
                scores[0] = left;
                scores[1..=within.start.min(cols.len())].fill(CacheLine::WALLS);
                scores[1 + within.end.min(cols.len())..=cols.len()].fill(CacheLine::WALLS);
            }
            if !open.is_empty() {
                let samples = [row, row.saturating_sub(1)].map(|row| x.value(row, 0).into());
                tile.block.set(slot::ROW, Lanes::Same((row as i64).into()));
                tile.block.set(slot::X, Lanes::Same(samples[0]));
                tile.block.set(slot::X_ABOVE, Lanes::Same(samples[1]));
                let walls = band.walls_from(row, open.start);
                if tile.fill_row((row, open.start), within, walls).is_none() {
                    return Ok(None);
                }
            }
            edge.iter_mut().zip(&tile.here).for_each(|(edge, scores)| *edge = scores[cols.len()]);
        }
        for (scores, _) in tile.here.iter().zip(&ways.may_end).filter(|state| *state.1) {
            for lane in (0..LANES).filter(|&lane| cols.contains(&(ys.lengths[lane] - 1))) {
                best[lane] = best[lane].min(scores[ys.lengths[lane] - cols.start].0[lane]);
            }
        }
    }
    Ok(Some(best))
}

/// The working space for one tile: the evaluator of its costs, and each state's last two rows.
struct PairTile<'a> {
    ways: &'a Ways<'a>,
    block: BlockEvaluator<'a, f64>,
    backend: Backend,
    above: Vec<Row>,
    here: Vec<Row>,
}

impl PairTile<'_> {
    /// Works out the costs of a `way` in this row, unless a formula meets a fault.
    fn evaluate(&mut self, way: &PairWay) -> Option<()> {
        self.block.evaluate(way.cost).ok()?;
        self.block.spread(way.cost);
        self.block.doubts().is_empty().then_some(())
    }

    fn clear(&mut self, state: usize, cols: &Range<usize>, is_stale: &mut bool) {
        if std::mem::take(is_stale) {
            self.here[state][1..][cols.clone()].fill(CacheLine::WALLS);
        }
    }

    /// Finds the scores in these `cols` of the tile, which begin at the grid's cell `first`.
    fn fill_row(
        &mut self,
        first: (usize, usize),
        cols: Range<usize>,
        walls: &[CacheLine],
    ) -> Option<()> {
        let ways = self.ways;
        for &state in &ways.order {
            // Until some way has led to them, the scores in these columns are stale.
            let (mut along, mut is_stale) = (None, true);
            for way in ways.openings.iter().filter(|way| first == (0, 0) && way.to == state) {
                self.evaluate(way)?;
                self.clear(state, &cols, &mut is_stale);
                let scores = self.here[state][1].0.iter_mut();
                scores
                    .zip(self.block.plane(way.cost))
                    .for_each(|(score, &cost)| *score = score.min(cost));
            }
            for way in
                ways.steps.iter().filter(|way| way.to == state && way.step.dr as usize <= first.0)
            {
                self.evaluate(way)?;
                let (scores, before) = match way.step {
                    Move::RIGHT if way.from == state => {
                        along = Some(way.cost);
                        continue;
                    }
                    Move::RIGHT => {
                        let [scores, before] =
                            self.here.get_disjoint_mut([state, way.from]).ok()?;
                        (scores, &*before)
                    }
                    _ => (&mut self.here[state], &self.above[way.from]),
                };
                let before = &before[1 + cols.start - way.step.dc as usize..];
                let costs = &self.block.plane(way.cost).as_chunks().0[cols.clone()];
                let scores = (&mut scores[1 + cols.start..], std::mem::take(&mut is_stale));
                relax(self.backend, scores, before, costs);
            }
            self.clear(state, &cols, &mut is_stale);
            let costs = along.map_or(&[[f64::INFINITY; LANES]; TILE][..], |cost| {
                self.block.plane(cost).as_chunks().0
            });
            scan(self.backend, &mut self.here[state][cols.start..], &costs[cols.clone()], walls);
        }
        Some(())
    }
}

/// Lowers each of the `scores` to the one `before` it plus its cost. Stale ones are just replaced.
#[inline(never)]
fn relax(
    backend: Backend,
    (scores, is_stale): (&mut [CacheLine], bool),
    before: &[CacheLine],
    costs: &[[f64; LANES]],
) {
    vectorize!(backend, simd => for ((score, before), &cost) in scores.iter_mut().zip(before).zip(costs) {
        let longer = before.load(simd) + f64x8::load_array(simd, cost);
        *score = CacheLine(if is_stale { longer } else { score.load(simd).min(longer) }.to_array());
    });
}

/// Lowers each of the `scores` after the first to the one on its left plus its cost, and closes
/// those that are outside the band.
#[inline(never)]
fn scan(backend: Backend, scores: &mut [CacheLine], costs: &[[f64; LANES]], walls: &[CacheLine]) {
    vectorize!(backend, simd => {
        let mut left = scores[0].load(simd);
        for ((score, &cost), walls) in scores[1..].iter_mut().zip(costs).zip(walls) {
            // The walls are added before `left` is, so that they do not lengthen the chain of sums
            // that each cell waits for.
            let (walls, cost) = (walls.load(simd), f64x8::load_array(simd, cost));
            left = (score.load(simd) + walls).min(left + (cost + walls));
            *score = CacheLine(left.to_array());
        }
    });
}
