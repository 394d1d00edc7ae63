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

use super::block::{Pass, Probe};
use super::skew::{Group, TILE, Tile, read_tile};
use crate::course::Course;
use crate::grid::Ahead;
use crate::lane::Toll;
use crate::simd::{Backend, Float, LANES, load, vectorize};
use crate::{Move, Rules};

/// The rows of a strip.
pub(crate) const STRIP: usize = 2 * LANES;

/// The bytes of choices for each step: two planes for each of the two vectors.
const STEP_BYTES: usize = 4;

const MOVES: [Move; 3] = [Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN];

/// Whether this kernel serves `rules`, whose moves in the sweep's frame are `moves`. It takes only
/// blocks where no path starts, and none ends but in the last row.
pub(crate) fn serves(rules: &Rules, mut moves: impl Iterator<Item = Move>) -> bool {
    rules.states.len() == 1
        && rules.moves.len() > 1
        && moves.all(|step| MOVES.contains(&step))
        && rules.moves.iter().all(|rule| rule.weight.to_f64() >= f32::MIN_POSITIVE.into())
}

/// Which of [`MOVES`] needs no plane of choices: one that is not a move at all, or else the last.
fn planeless(course: &Course) -> usize {
    let listed = |index: usize| {
        course.moves.iter().position(|&step| step == MOVES[index]).unwrap_or(usize::MAX)
    };
    (0..MOVES.len()).max_by_key(|&index| listed(index)).expect("there are moves")
}

pub(crate) fn choice_bytes(height: usize, width: usize) -> usize {
    height.div_ceil(STRIP) * strip_bytes(width)
}

fn strip_bytes(width: usize) -> usize {
    (width + STRIP - 1) * STEP_BYTES
}

/// The choices made in a block.
///
/// The two planes tell, for the two of [`MOVES`] other than the [`planeless`] one, whether that move gives
/// the best score.
pub(crate) struct Choices<'a> {
    bytes: &'a [u8],
    strip_bytes: usize,
    /// The number of the move that each pair of bits stands for.
    moves: [usize; 4],
}

impl<'a> Choices<'a> {
    pub fn new(course: &Course, bytes: &'a [u8], width: usize) -> Self {
        let (others, planeless) =
            (&course.moves[..course.moves.len() - 1], MOVES[planeless(course)]);
        let plane = |step: &Move| {
            MOVES.iter().filter(|&&other| other != planeless).position(|other| other == step)
        };
        let first_best = |bits: usize| {
            others.iter().position(|step| plane(step).is_some_and(|plane| bits >> plane & 1 == 1))
        };
        Self {
            bytes,
            strip_bytes: strip_bytes(width),
            moves: [0, 1, 2, 3].map(|bits| first_best(bits).unwrap_or(others.len())),
        }
    }

    /// The number of the move that led to a cell of the block.
    #[inline(always)]
    pub fn get(&self, (row, col): (usize, usize)) -> usize {
        let (strip, row) = (row / STRIP, row % STRIP);
        let first = strip * self.strip_bytes + (col + row) * STEP_BYTES + row % 2 * 2;
        let bit = |plane: usize| {
            usize::from(self.bytes[first + plane] >> (LANES - 1 - row / 2) & 1) << plane
        };
        self.moves[bit(0) | bit(1)]
    }
}

#[inline(never)]
pub(crate) fn sweep<T: Float>(pass: Pass<T>) -> Probe<T> {
    let Pass { course, backend, block, front, marks, choices, .. } = pass;
    let (cols, height) = (block.area.cols.clone(), block.area.rows.len());
    let by = |step| course.moves.iter().position(|&listed| listed == step);
    let tolls = MOVES.map(|step| course.toll(by(step).unwrap_or_default()));
    let advance = advancer::<T>(course, !choices.is_empty());
    let (width, strip_bytes) =
        (cols.len(), if choices.is_empty() { 0 } else { strip_bytes(cols.len()) });
    let walls = [[T::WALL; LANES]; 2];
    let mut strip =
        Strip { tile: [walls; TILE], scores: walls, diagonals: walls, tolls, ahead: block.ahead };
    let mut probe = Probe::new();

    for (index, top) in (0..height).step_by(STRIP).enumerate() {
        front.begin_row(cols.clone());
        let first = front.margin + cols.start;
        let (newest, older) = front.ring.split();
        let (above, below) = (&older.line(1, first - 1)[..=width], &mut newest[first..][..width]);
        let choices = choices[index * strip_bytes..][..strip_bytes].as_chunks_mut().0;
        let groups =
            [0, 1].map(|parity| Group::new(&block, top, 1, |lane| 2 * (LANES - 1 - lane) + parity));
        let last = (height - top).min(STRIP) - 1;
        (strip.scores, strip.diagonals, strip.ahead) =
            (walls, walls, block.ahead.after(top * width));
        strip.diagonals[0][LANES - 1] = above[0];

        for step in (0..width + last).step_by(TILE) {
            let count = TILE.min(width + last - step);
            read_tile(backend, &block, &groups, step..step + count, &mut strip.tile, &mut probe);
            let (rest, mut padded) = (above.get(step + 1..).unwrap_or_default(), [T::WALL; TILE]);
            let above = rest.get(..count).unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded[..count]
            });
            advance(
                backend,
                &mut strip,
                above,
                choices.get_mut(step..).filter(|_| strip_bytes > 0).unwrap_or(&mut [[0; _]; TILE]),
            );
            let steps = &strip.tile[last.saturating_sub(step)..count];
            for (place, scores) in below[step.saturating_sub(last)..].iter_mut().zip(steps) {
                *place = scores[last % 2][LANES - 1 - last / 2];
            }
        }
    }
    marks.end_row(course, block.area.rows.end - 1, front);
    probe
}

/// A strip, between one tile and the next. Each pair is the even rows and the odd.
#[repr(C, align(64))]
struct Strip<T: Float> {
    /// The cells of the next steps, which their scores replace.
    tile: Tile<T, 2>,
    scores: [[T; LANES]; 2],
    /// What was above the rows at the last step, and so is diagonal to them at the next.
    diagonals: [[T; LANES]; 2],
    /// In the order of [`MOVES`].
    tolls: [Toll<T>; 3],
    ahead: Ahead,
}

/// Takes a strip through as many steps as there are scores `above` its first row, and writes the choices.
type Advance<T> = fn(Backend, &mut Strip<T>, &[T], &mut [[u8; STEP_BYTES]]);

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
    choices: &mut [[u8; STEP_BYTES]],
) {
    vectorize!(backend, simd => {
        let (mut even, mut odd) = (load(simd, &strip.scores[0]), load(simd, &strip.scores[1]));
        let mut diagonals = [load(simd, &strip.diagonals[0]), load(simd, &strip.diagonals[1])];
        let (tolls, mut ahead) = (strip.tolls, strip.ahead);
        for ((cells, &above), planes) in strip.tile.iter_mut().zip(above).zip(choices) {
            ahead.fetch();
            ahead.fetch();
            let ups = [odd.slide::<1>(above), even];
            let (even_ways, odd_ways) = ([diagonals[0], even, ups[0]], [diagonals[1], odd, ups[1]]);
            even = best_of::<_, T, TOLLS, PLANELESS, COUNT>(even_ways, load(simd, &cells[0]), &tolls, &mut planes[..2]);
            odd = best_of::<_, T, TOLLS, PLANELESS, COUNT>(odd_ways, load(simd, &cells[1]), &tolls, &mut planes[2..]);
            (*cells, diagonals) = ([even.to_array(), odd.to_array()], ups);
        }
        strip.ahead = ahead;
        strip.scores = [even.to_array(), odd.to_array()];
        strip.diagonals = [diagonals[0].to_array(), diagonals[1].to_array()];
    });
}

/// The best scores into `cells`, from the scores that each of [`MOVES`] comes from. The rules have
/// `COUNT` of those moves.
#[cfg_attr(not(debug_assertions), inline(always))]
fn best_of<S: Simd, T: Float, const TOLLS: bool, const PLANELESS: usize, const COUNT: usize>(
    mut ways: [T::Vector<S>; 3],
    cells: T::Vector<S>,
    tolls: &[Toll<T>; 3],
    planes: &mut [u8],
) -> T::Vector<S> {
    if TOLLS {
        for (way, toll) in ways.iter_mut().zip(tolls) {
            *way += cells * toll.weight + toll.penalty;
        }
    }
    let planed = [ways[usize::from(PLANELESS == 0)], ways[2 - usize::from(PLANELESS == 2)]];
    let best =
        if COUNT == 2 { planed[0].min(planed[1]) } else { ways[0].min(ways[1]).min(ways[2]) };
    if PLANELESS != SCORE_ONLY {
        planes[0] = planed[0].simd_eq(best).to_bitmask() as u8;
        planes[1] = planed[1].simd_eq(best).to_bitmask() as u8;
    }
    if TOLLS { best } else { best + cells }
}
