//! The wavefront for the commonest case, time warping's moves with no states, kept in registers.
//!
//! ```text
//! best[row][col] = cell + min(best[row - 1][col - 1], best[row][col - 1], best[row - 1][col])
//! ```
//!
//! A strip is two vectors of rows, each row a column behind the one above. One vector holds the even
//! rows and one the odd, bottom lane first. So the odd rows find the rows above them in the even
//! vector as it stands, and only the even rows need a shift across lanes.

use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;

use super::block::{Pass, Probe};
use super::skew::{Group, TILE, Tile};
use crate::course::Course;
use crate::frame::Pos;
use crate::grid::Ahead;
use crate::lane::Toll;
use crate::simd::{Backend, Float, load, splat, vectorize};
use crate::sweep::Marks;
use crate::trace::two_bits;
use crate::{Move, Rules};

/// The rows of a strip, in vectors of so many `lanes`.
pub(crate) const fn strip_rows(lanes: usize) -> usize {
    2 * lanes
}

/// The planes of choices for each step: two for each of the two vectors.
const STEP_PLANES: usize = 4;

const MOVES: [Move; 3] = [Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN];

/// Whether this kernel serves `rules`, whose moves in the sweep's frame are `moves`. It takes only
/// blocks where no path ends but in the last row, and none starts unless it [`can_start`] them.
pub(crate) fn serves(rules: &Rules, mut moves: impl Iterator<Item = Move>) -> bool {
    rules.states.len() == 1
        && rules.moves.len() > 1
        && moves.all(|step| MOVES.contains(&step))
        && rules.moves.iter().all(|rule| rule.weight.to_f64() >= f32::MIN_POSITIVE.into())
}

/// Whether the paths can start in this kernel, at the first cell of `cols`. They do so by a diagonal
/// move from a score of zero.
pub(crate) fn can_start(course: &Course, marks: &Marks, cols: &Range<usize>) -> bool {
    marks.start.cols == (cols.start..cols.start + 1)
        && marks.seeds.is_none()
        && course.moves.contains(&Move::DOWN_RIGHT)
        && !course.rules.has_tolls()
        && !course.rules.skip_start
}

/// Which of [`MOVES`] needs no plane of choices: one that is not a move at all, or else the last.
fn planeless(course: &Course) -> usize {
    let listed = |index: usize| {
        course.moves.iter().position(|&step| step == MOVES[index]).unwrap_or(usize::MAX)
    };
    (0..MOVES.len()).max_by_key(|&index| listed(index)).expect("there are moves")
}

pub(crate) fn choice_bytes((height, width): Pos, lanes: usize) -> usize {
    height.div_ceil(strip_rows(lanes)) * strip_steps(width, lanes) * STEP_PLANES * lanes / 8
}

const fn strip_steps(width: usize, lanes: usize) -> usize {
    width + strip_rows(lanes) - 1
}

/// The choices made in a block, by vectors of `LANES`.
///
/// The two planes tell, for the two of [`MOVES`] other than the [`planeless`] one, whether that
/// move gives the best score.
pub(crate) struct Choices<'a, const LANES: usize> {
    bytes: &'a [u8],
    strip_steps: usize,
    /// Bit `n` tells whether the move that the planes' bits `n` stand for goes down; or right.
    downs: usize,
    rights: usize,
}

impl<'a, const LANES: usize> Choices<'a, LANES> {
    pub fn new(course: &Course, bytes: &'a [u8], width: usize) -> Self {
        let (last, others) = course.moves.split_last().expect("there are moves");
        let planeless = MOVES[planeless(course)];
        let plane = |step: &Move| {
            MOVES.iter().filter(|&&other| other != planeless).position(|other| other == step)
        };
        let (mut downs, mut rights) = (0, 0);
        for bits in 0..4 {
            let is_best = |step: &&Move| plane(step).is_some_and(|plane| bits >> plane & 1 == 1);
            let step = others.iter().find(is_best).unwrap_or(last);
            downs |= (step.dr as usize) << bits;
            rights |= (step.dc as usize) << bits;
        }
        Self { bytes, strip_steps: strip_steps(width, LANES), downs, rights }
    }

    /// How many rows and columns back the path came from, to a cell of the block.
    #[inline(always)]
    pub fn get(&self, (row, col): Pos) -> Pos {
        let (strip, row) = (row / strip_rows(LANES), row % strip_rows(LANES));
        let pair = (strip * self.strip_steps + col + row) * 2 + row % 2;
        let bits = two_bits::<LANES>(self.bytes, pair, LANES - 1 - row / 2);
        (self.downs >> bits & 1, self.rights >> bits & 1)
    }
}

#[inline(never)]
pub(crate) fn sweep<T: Float>(pass: Pass<T>) -> Probe<T> {
    let Pass { course, backend, block, front, marks, choices, .. } = pass;
    let (cols, height, width) =
        (block.area.cols.clone(), block.area.rows.len(), block.area.cols.len());
    let by = |step| course.moves.iter().position(|&listed| listed == step);
    let advance = advancer::<T>(course, !choices.is_empty());
    let mut choices = bytemuck::cast_slice_mut(choices)
        .chunks_exact_mut(strip_steps(width, T::LANES) * STEP_PLANES);
    let mut strip = Strip {
        tile: Tile::new(),
        scores: [T::WALLS; 2],
        diagonals: [T::WALLS; 2],
        tolls: MOVES.map(|step| course.toll(by(step).unwrap_or_default())),
        sign: T::from(1_u8).negate_if(block.negate),
        ahead: block.ahead,
        probe: Probe::new(),
    };
    let (strip_rows, top_lane) = (strip_rows(T::LANES), T::LANES - 1);
    let groups_at = |top| {
        [0, 1].map(|parity| Group::new(&block, top, 1, |lane| 2 * (top_lane - lane) + parity))
    };
    let (mut groups, mut unkept) =
        (groups_at(0), [[bytemuck::Zeroable::zeroed(); STEP_PLANES]; TILE]);

    for top in (0..height).step_by(strip_rows) {
        front.begin_row(cols.clone());
        let first = front.margin + cols.start;
        let (newest, older) = front.ring.split();
        let (above, below) = (&older.line(1, first - 1)[..=width], &mut newest[first..][..width]);
        let mut choices = choices.next().map(|planes| planes.as_chunks_mut().0);
        let last = (height - top).min(strip_rows) - 1;
        if top > 0 && last + 1 < strip_rows {
            groups = groups_at(top);
        } else if top > 0 {
            groups.iter_mut().for_each(|group| group.lower(strip_rows * block.pitch));
        }
        (strip.scores, strip.diagonals) = ([T::WALLS; 2], [T::WALLS; 2]);
        strip.diagonals[0].as_mut()[top_lane] = above[0];
        if marks.start.rows.contains(&(block.area.rows.start + top)) {
            strip.diagonals[0].as_mut()[top_lane] = T::ZERO;
            marks.note_only_start();
        }
        strip.ahead = block.ahead.after(top * width);

        for step in (0..width + last).step_by(TILE) {
            let count = TILE.min(width + last - step);
            // Left of the block the scores stay walls, whatever is added, and right of it they are
            // never used. So zeros will do there, and they leave the probe as it is.
            strip.tile.read(backend, (&block, &groups), step..step + count, T::ZERO);
            let (rest, mut padded) = (above.get(step + 1..).unwrap_or_default(), [T::WALL; TILE]);
            let above = rest.get(..count).unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded[..count]
            });
            let choices = choices.as_mut().map_or(&mut unkept[..], |choices| &mut choices[step..]);
            advance(backend, &mut strip, above, choices);
            let steps = &strip.tile.0[last.saturating_sub(step).min(count)..count];
            for (place, scores) in below[step.saturating_sub(last)..].iter_mut().zip(steps) {
                *place = scores[last % 2].as_ref()[top_lane - last / 2];
            }
        }
    }
    marks.end_row(course, block.area.rows.end - 1, front);
    strip.probe
}

/// A strip, between one tile and the next. Each pair is the even rows and the odd.
#[repr(C)]
struct Strip<T: Float> {
    /// The cells of the next steps, which their scores replace.
    tile: Tile<T, 2>,
    scores: [T::Lanes; 2],
    /// What was above the rows at the last step, and so is diagonal to them at the next.
    diagonals: [T::Lanes; 2],
    probe: Probe<T>,
    /// In the order of [`MOVES`].
    tolls: [Toll<T>; 3],
    sign: T,
    ahead: Ahead,
}

/// Takes a strip through as many steps as there are scores `above` its first row, and writes the choices.
type Advance<T> = fn(Backend, &mut Strip<T>, &[T], &mut [[<T as Float>::Plane; STEP_PLANES]]);

/// In place of the number of the move that has no plane: no choices are kept at all.
const SCORE_ONLY: usize = 3;

fn advancer<T: Float>(course: &Course, with_choices: bool) -> Advance<T> {
    fn pick<T: Float, const TOLLS: bool>(course: &Course, with_choices: bool) -> Advance<T> {
        match (course.moves.len(), planeless(course)) {
            (2, 0) => advance::<T, TOLLS, 0, 2>,
            (2, _) => advance::<T, TOLLS, 2, 2>,
            _ if !with_choices => advance::<T, TOLLS, SCORE_ONLY, 3>,
            (_, 0) => advance::<T, TOLLS, 0, 3>,
            (_, 1) => advance::<T, TOLLS, 1, 3>,
            (_, _) => advance::<T, TOLLS, 2, 3>,
        }
    }
    if course.rules.has_tolls() {
        pick::<T, true>(course, with_choices)
    } else {
        pick::<T, false>(course, with_choices)
    }
}

fn advance<T: Float, const TOLLS: bool, const PLANELESS: usize, const COUNT: usize>(
    backend: Backend,
    strip: &mut Strip<T>,
    above: &[T],
    choices: &mut [[T::Plane; STEP_PLANES]],
) {
    vectorize!(backend, simd => {
        let (mut even, mut odd) = (load(simd, strip.scores[0].as_ref()), load(simd, strip.scores[1].as_ref()));
        let mut diagonals = [load(simd, strip.diagonals[0].as_ref()), load(simd, strip.diagonals[1].as_ref())];
        let (tolls, sign, mut ahead) = (strip.tolls, splat(simd, strip.sign), strip.ahead);
        let mut squares = load(simd, &strip.probe.0);
        for ((place, &above), planes) in strip.tile.0.iter_mut().zip(above).zip(choices) {
            ahead.fetch(2 * T::LANES);
            let cells = [load(simd, place[0].as_ref()), load(simd, place[1].as_ref())];
            squares = cells[0].mul_add(cells[0], cells[1].mul_add(cells[1], squares));
            let ups = [odd.slide::<1>(above), even];
            let (even_ways, odd_ways) = ([diagonals[0], even, ups[0]], [diagonals[1], odd, ups[1]]);
            even = best_of::<_, T, TOLLS, PLANELESS, COUNT>(even_ways, (cells[0], sign), &tolls, &mut planes[..2]);
            odd = best_of::<_, T, TOLLS, PLANELESS, COUNT>(odd_ways, (cells[1], sign), &tolls, &mut planes[2..]);
            (*place, diagonals) = ([even.to_array(), odd.to_array()], ups);
        }
        strip.ahead = ahead;
        strip.scores = [even.to_array(), odd.to_array()];
        strip.diagonals = [diagonals[0].to_array(), diagonals[1].to_array()];
        squares.store_slice(&mut strip.probe.0[..T::LANES]);
    });
}

/// The best scores into `cells`, from the scores that each of [`MOVES`] comes from. The rules have
/// `COUNT` of those moves.
#[cfg_attr(not(debug_assertions), inline(always))]
fn best_of<S: Simd, T: Float, const TOLLS: bool, const PLANELESS: usize, const COUNT: usize>(
    mut ways: [T::Vector<S>; 3],
    (cells, sign): (T::Vector<S>, T::Vector<S>),
    tolls: &[Toll<T>; 3],
    planes: &mut [T::Plane],
) -> T::Vector<S> {
    if TOLLS {
        for (way, toll) in ways.iter_mut().zip(tolls) {
            *way += cells * sign * toll.weight + toll.penalty;
        }
    }
    let planed = [ways[usize::from(PLANELESS == 0)], ways[2 - usize::from(PLANELESS == 2)]];
    let best =
        if COUNT == 2 { planed[0].min(planed[1]) } else { ways[0].min(ways[1]).min(ways[2]) };
    if PLANELESS != SCORE_ONLY {
        for (plane, way) in planes.iter_mut().zip(planed) {
            *plane = T::plane::<S>(way.simd_eq(best));
            // Or the compiler would gather the planes in a vector, which is slower than storing each.
            compiler_fence(Ordering::SeqCst);
        }
    }
    // A product with 1 or -1 is exact, so fusing it changes nothing.
    if TOLLS { best } else { cells.mul_add(sign, best) }
}
