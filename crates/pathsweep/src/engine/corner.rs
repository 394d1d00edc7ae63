//! The wavefront for the commonest case, time warping's moves with no states, kept in registers.
//!
//! ```text
//! best[row][col] = cell + min(best[row - 1][col - 1], best[row][col - 1], best[row - 1][col])
//! ```
//!
//! A strip is sixteen rows, each a column behind the one above. One vector holds the even rows and
//! one the odd, bottom lane first. So the odd rows find the rows above them in the even vector as
//! it stands, and only the even rows need a shift across lanes.

use fearless_simd::prelude::*;

use super::block::{Block, Pass, Probe};
use super::skew::{Group, TILE, read_tile};
use crate::Move;
use crate::course::Course;
use crate::lane::Toll;
use crate::simd::{Backend, Float, LANES, vectorize};

/// The rows of a strip.
pub(crate) const STRIP: usize = 2 * LANES;

/// The bytes of choices for each step: two planes for each of the two vectors.
const STEP_BYTES: usize = 4;

const MOVES: [Move; 3] = [Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN];

/// Whether this kernel serves `course`, wherever no path starts, and only the last row ends any.
pub(crate) fn serves(course: &Course) -> bool {
    let rules = course.rules;
    rules.states.len() == 1
        && course.moves.iter().all(|step| MOVES.contains(step))
        && MOVES[1..].iter().all(|step| course.moves.contains(step))
        && rules.moves.iter().all(|rule| rule.weight.to_f64() >= f32::MIN_POSITIVE.into())
}

pub(crate) fn choice_bytes(height: usize, width: usize) -> usize {
    height.div_ceil(STRIP) * strip_bytes(width)
}

fn strip_bytes(width: usize) -> usize {
    (width + STRIP - 1).next_multiple_of(TILE) * STEP_BYTES
}

/// The number of the move that led to a cell of a block.
///
/// The two planes tell, for the two of [`MOVES`] other than the last listed, whether that move gives
/// the best score.
#[inline(always)]
pub(crate) fn choice(
    course: &Course,
    choices: &[u8],
    width: usize,
    (row, col): (usize, usize),
) -> usize {
    let (strip, row) = (row / STRIP, row % STRIP);
    let planes =
        &choices[strip * strip_bytes(width) + (col + row) * STEP_BYTES + row % 2 * 2..][..2];
    let (last, others) = course.moves.split_last().expect("there are moves");
    let is_best = |step: &Move| {
        let plane =
            usize::from(*step == Move::DOWN || (*step == Move::RIGHT && *last != Move::DOWN_RIGHT));
        planes[plane] >> (LANES - 1 - row / 2) & 1 == 1
    };
    others.iter().position(is_best).unwrap_or(others.len())
}

pub(crate) fn sweep<T: Float>(pass: Pass<T>) -> Probe<T> {
    let Pass { course, backend, block, front, marks, choices, .. } = pass;
    let (cols, height) = (block.area.cols.clone(), block.area.rows.len());
    // A missing diagonal is one with an endless penalty.
    let toll =
        |step| course.moves.iter().position(|&listed| listed == step).map(|by| course.toll(by));
    let tolls =
        MOVES.map(|step| toll(step).unwrap_or(Toll { weight: T::from(1_u8), penalty: T::WALL }));
    let unlisted = MOVES
        .iter()
        .position(|step| Some(step) == course.moves.last())
        .filter(|_| !choices.is_empty());
    let strip_bytes = if choices.is_empty() { 0 } else { strip_bytes(cols.len()) };
    let mut probe = Probe::new();

    for (index, top) in (0..height).step_by(STRIP).enumerate() {
        front.begin_row(cols.clone());
        let first = front.margin + cols.start;
        let (newest, older) = front.ring.split();
        let strip = Strip {
            backend,
            block: &block,
            top,
            tolls,
            above: &older.line(1, first - 1)[..cols.len() + 1],
            below: &mut newest[first..][..cols.len()],
            choices: &mut choices[index * strip_bytes..][..strip_bytes],
            probe: &mut probe,
        };
        if course.rules.has_tolls() {
            strip.dispatch::<true>(unlisted)
        } else {
            strip.dispatch::<false>(unlisted)
        }
    }
    marks.end_row(course, block.area.rows.end - 1, front);
    probe
}

struct Strip<'a, T: Float> {
    backend: Backend,
    block: &'a Block<'a, T>,
    /// The strip's first row in the block.
    top: usize,
    /// In the order of [`MOVES`].
    tolls: [Toll<T>; 3],
    /// The scores of the row above, from one column to the left of the block.
    above: &'a [T],
    /// For the scores of the strip's last row.
    below: &'a mut [T],
    choices: &'a mut [u8],
    probe: &'a mut Probe<T>,
}

/// In place of the number of the move that has no plane: no choices are kept at all.
const SCORE_ONLY: usize = 3;

impl<T: Float> Strip<'_, T> {
    #[inline(never)]
    fn dispatch<const TOLLS: bool>(self, planeless: Option<usize>) {
        vectorize!(self.backend, simd => match planeless {
            Some(0) => self.run::<_, TOLLS, 0>(simd),
            Some(1) => self.run::<_, TOLLS, 1>(simd),
            Some(_) => self.run::<_, TOLLS, 2>(simd),
            None => self.run::<_, TOLLS, SCORE_ONLY>(simd),
        });
    }

    #[inline(always)]
    fn run<S: Simd, const TOLLS: bool, const PLANELESS: usize>(self, simd: S) {
        let (width, last) =
            (self.below.len(), (self.block.area.rows.len() - self.top).min(STRIP) - 1);
        let groups = [0, 1].map(|parity| {
            let lags = std::array::from_fn(|lane| 2 * (LANES - 1 - lane) + parity);
            Group { rows: lags.map(|lag| self.top + lag), lags }
        });
        let walls = T::Vector::splat(simd, T::WALL);
        let (mut even, mut odd) = (walls, walls);
        let mut diagonals = [walls.slide::<1>(self.above[0]), walls];
        let mut tile = [[T::WALL; LANES]; 2 * TILE];

        for first in (0..width + last).step_by(TILE) {
            read_tile(self.backend, self.block, &groups, first, &mut tile, self.probe);
            let mut above = [T::WALL; TILE];
            match self.above.get(first + 1..).unwrap_or_default() {
                rest if rest.len() >= TILE => above.copy_from_slice(&rest[..TILE]),
                rest => above[..rest.len()].copy_from_slice(rest),
            }
            let choices = if PLANELESS == SCORE_ONLY {
                &mut [0; TILE * STEP_BYTES]
            } else {
                &mut self.choices[first * STEP_BYTES..][..TILE * STEP_BYTES]
            };

            // Each step's scores replace its cells in the tile.
            for step in 0..TILE {
                let ups = [odd.slide::<1>(above[step]), even];
                for (parity, scores) in [&mut even, &mut odd].into_iter().enumerate() {
                    let cells = T::Vector::load_array_ref(simd, &tile[2 * step + parity]);
                    let planes = &mut choices[step * STEP_BYTES + 2 * parity..][..2];
                    *scores = best_of::<S, T, TOLLS, PLANELESS>(
                        [diagonals[parity], *scores, ups[parity]],
                        cells,
                        &self.tolls,
                        planes,
                    );
                    tile[2 * step + parity] = scores.to_array();
                }
                diagonals = ups;
            }
            let skipped = last.saturating_sub(first);
            let below = self.below.iter_mut().skip(first.saturating_sub(last));
            for (place, scores) in below.zip(&tile.as_chunks::<2>().0[skipped..]) {
                *place = scores[last % 2][LANES - 1 - last / 2];
            }
        }
    }
}

/// The best scores into `cells`, from the scores that each of [`MOVES`] comes from.
#[inline(always)]
fn best_of<S: Simd, T: Float, const TOLLS: bool, const PLANELESS: usize>(
    mut ways: [T::Vector<S>; 3],
    cells: T::Vector<S>,
    tolls: &[Toll<T>; 3],
    planes: &mut [u8],
) -> T::Vector<S> {
    if TOLLS {
        for (way, toll) in ways.iter_mut().zip(tolls) {
            *way += cells * toll.weight + toll.penalty;
        }
    } else {
        ways[0] += tolls[0].penalty;
    }
    let best = ways[0].min(ways[1]).min(ways[2]);
    if PLANELESS != SCORE_ONLY {
        planes[0] = ways[if PLANELESS == 0 { 1 } else { 0 }].simd_eq(best).to_bitmask() as u8;
        planes[1] = ways[if PLANELESS == 2 { 1 } else { 2 }].simd_eq(best).to_bitmask() as u8;
    }
    if TOLLS { best } else { best + cells }
}
