//! The recurrence as a wavefront, held in registers.
//!
//! A strip is two vectors of rows, each row a column behind the one above. One vector holds the even
//! rows and one the odd, bottom lane first. So the odd rows find the rows above them in the even
//! vector as it stands, and only the even rows need a shift across lanes.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{MOVES, planeless};
use crate::Combine;
use crate::algebra::{Float, MagnitudeBound, MoveCost};
use crate::kernel::skew::{RowGroup, SkewedTile, TILE};
use crate::kernel::{Block, Pass, Record};
use crate::problem::Problem;
use crate::simd::{
    Backend, Mask, Prefetch, Vectorized, load, splat, store_four_planes, turn, vectorize,
};

/// The rows of a strip, in vectors of so many `lanes`.
pub(crate) const fn strip_rows(lanes: usize) -> usize {
    2 * lanes
}

/// Each strip prefetches the cells that come after it. For a strip of up to this many rows that is
/// enough, and its rows need not also be prefetched as they are read.
const FETCHED_ROWS: usize = 16;
/// How many columns of a wide strip are prefetched together. The whole of the next strip would not
/// fit the cache.
const PIECE: usize = 1024;

/// The planes of choices for each step: two for each of the two vectors.
pub(super) const STEP_PLANES: usize = 4;

pub(super) const fn strip_steps(width: usize, lanes: usize) -> usize {
    width + strip_rows(lanes) - 1
}

#[inline(never)]
pub(super) fn sweep<T: Float>(pass: Pass<T>) -> MagnitudeBound<T> {
    let Pass {
        problem, backend, block, front, endpoints, choices, mut record, expects_walls, ..
    } = pass;
    let (cols, height, width) =
        (block.area.cols.clone(), block.area.rows.len(), block.area.cols.len());
    let by = |step| problem.moves.iter().position(|&listed| listed == step);
    let advance = advancer::<T>(problem, !choices.is_empty(), expects_walls);
    let mut choices = bytemuck::cast_slice_mut(choices)
        .chunks_exact_mut(strip_steps(width, T::LANES) * STEP_PLANES);
    let mut strip = Strip {
        tile: SkewedTile(bytemuck::Zeroable::zeroed()),
        scores: [T::WALLS; 2],
        diagonals: [T::WALLS; 2],
        costs: MOVES.map(|step| problem.cost(by(step).unwrap_or_default())),
        sign: T::from(1_u8).negate_if(block.negate),
        ahead: block.ahead,
        magnitude: MagnitudeBound::new(),
    };
    let (strip_rows, top_lane) = (strip_rows(T::LANES), T::LANES - 1);
    let is_wide = block.is_in_place && strip_rows <= FETCHED_ROWS && width > 2 * PIECE;
    let groups_at = |top| {
        [0, 1].map(|parity| RowGroup::new(&block, top, 1, |lane| 2 * (top_lane - lane) + parity))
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
        if endpoints.start.hull.rows.contains(&(block.area.rows.start + top)) {
            strip.diagonals[0].as_mut()[top_lane] = problem.machine.combine.of_no_terms();
            endpoints.note_only_start();
        }
        strip.ahead = block.ahead.below(top).across_rows(width);
        let is_fetched = (is_wide || !strip.ahead.is_nothing()) && block.area.rows.start + top > 0;
        groups
            .iter_mut()
            .for_each(|group| group.fetches = strip_rows > FETCHED_ROWS || !is_fetched);

        for step in (0..width + last).step_by(TILE) {
            let count = TILE.min(width + last - step);
            // Left of the block the scores stay walls, whatever is added, and right of it they are
            // never used. So zeros will do there, and they leave the magnitude as it is.
            strip.tile.read(backend, (&block, &groups), step..step + count, T::ZERO);
            if is_wide {
                strip.ahead = next_piece(&block, top, step);
            }
            let (rest, mut padded) = (above.get(step + 1..).unwrap_or_default(), [T::WALL; TILE]);
            let above = rest.get(..count).unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded[..count]
            });
            let choices = choices.as_mut().map_or(&mut unkept[..], |choices| &mut choices[step..]);
            advance(backend, &mut strip, above, choices);
            if let Some(record) = &mut record {
                unskew(backend, &strip.tile, (top, step..step + count), record);
            }
            let steps = &strip.tile.0[last.saturating_sub(step).min(count)..count];
            let lane = (top_lane - last / 2) % T::LANES;
            for (place, scores) in below[step.saturating_sub(last)..].iter_mut().zip(steps) {
                *place = scores[last % 2].as_ref()[lane];
            }
        }
    }
    endpoints.end_row(problem, block.area.rows.end - 1, front);
    strip.magnitude
}

/// What the tile at `step` prefetches, in the strip that begins at the block's row number `top`.
/// The strips are taken as laid end to end, and cut into pieces of [`PIECE`] columns. The tiles of
/// each piece fetch the next piece, row by row.
fn next_piece<T: Float>(block: &Block<T>, top: usize, step: usize) -> Prefetch {
    let (rows, length) = (strip_rows(T::LANES), block.area.cols.len().next_multiple_of(TILE));
    let into_piece = ((block.area.rows.start + top) / rows * length + step) % PIECE;
    let fetched = into_piece * rows;
    let (row, col) = (top + fetched / PIECE, step + PIECE - into_piece + fetched % PIECE);
    let (row, col) = if col < length { (row, col) } else { (row + rows, col - length) };
    Prefetch::within(block.cells, block.origin + row * block.pitch + col, block.pitch)
}

/// Writes the scores of some `steps` of the strip that begins at the block's row number `top`.
#[inline(never)]
fn unskew<T: Float>(
    backend: Backend,
    tile: &SkewedTile<T, 2>,
    (top, steps): (usize, Range<usize>),
    record: &mut Record<T>,
) {
    vectorize!(backend, simd => for (step, part) in steps.step_by(T::LANES).zip(tile.0.chunks_exact(T::LANES)) {
        for parity in [0, 1] {
            turn(
                simd,
                1,
                #[inline(always)] |offset| part[offset][parity].as_ref(),
                #[inline(always)] |lane, offset, scores| {
                    let row = 2 * (T::LANES - 1 - lane) + parity;
                    let out = record.row_from(top + row, (step + offset) as isize - row as isize);
                    out[..scores.len()].copy_from_slice(scores);
                },
            );
        }
    });
}

/// What a strip carries from one tile to the next. Each pair of vectors holds the even rows and
/// then the odd rows.
#[repr(C)]
struct Strip<T: Float> {
    /// The cells of the next steps, which their scores replace.
    tile: SkewedTile<T, 2>,
    scores: [T::Lanes; 2],
    /// What was above the rows at the last step, and so is diagonal to them at the next.
    diagonals: [T::Lanes; 2],
    magnitude: MagnitudeBound<T>,
    /// The cost of each move, in the order of [`MOVES`].
    costs: [MoveCost<T>; 3],
    sign: T,
    ahead: Prefetch,
}

/// Takes a strip through as many steps as there are scores `above` its first row, and writes the choices.
type Advance<T> = fn(Backend, &mut Strip<T>, &[T], &mut [[<T as Vectorized>::Plane; STEP_PLANES]]);

/// A value for `PLANELESS` that names no move, and means that no choices are kept.
const SCORE_ONLY: usize = 3;

/// How the ways into a cell are priced: by the cell alone, with weights, or by the worst step.
const PLAIN: u8 = 0;
const WEIGHTED: u8 = 1;
const WORST: u8 = 2;
/// As `PLAIN`, but walls are left out of the bound on the cells' size.
const WITH_WALLS: u8 = 3;

fn advancer<T: Float>(problem: &Problem, with_choices: bool, expects_walls: bool) -> Advance<T> {
    fn pick<T: Float, const PRICING: u8>(problem: &Problem, with_choices: bool) -> Advance<T> {
        match (problem.moves.len(), planeless(problem)) {
            (2, 0) => advance::<T, PRICING, 0, 2>,
            (2, _) => advance::<T, PRICING, 2, 2>,
            _ if !with_choices => advance::<T, PRICING, SCORE_ONLY, 3>,
            (_, 0) => advance::<T, PRICING, 0, 3>,
            (_, 1) => advance::<T, PRICING, 1, 3>,
            (_, _) => advance::<T, PRICING, 2, 3>,
        }
    }
    match (problem.machine.combine, problem.machine.costs.is_weighted()) {
        (Combine::Worst, _) => pick::<T, WORST>(problem, with_choices),
        (Combine::Sum, true) => pick::<T, WEIGHTED>(problem, with_choices),
        (Combine::Sum, false) if expects_walls => pick::<T, WITH_WALLS>(problem, with_choices),
        (Combine::Sum, false) => pick::<T, PLAIN>(problem, with_choices),
    }
}

fn advance<T: Float, const PRICING: u8, const PLANELESS: usize, const COUNT: usize>(
    backend: Backend,
    strip: &mut Strip<T>,
    above: &[T],
    choices: &mut [[T::Plane; STEP_PLANES]],
) {
    vectorize!(backend, simd => {
        let (mut even, mut odd) = (load(simd, strip.scores[0].as_ref()), load(simd, strip.scores[1].as_ref()));
        let mut diagonals = [load(simd, strip.diagonals[0].as_ref()), load(simd, strip.diagonals[1].as_ref())];
        let (costs, sign, mut ahead) = (strip.costs, splat(simd, strip.sign), strip.ahead);
        let (mut squares, wall) = (load(simd, &strip.magnitude.0), sign * T::WALL);
        for ((place, &above), planes) in strip.tile.0.iter_mut().zip(above).zip(choices) {
            ahead.fetch(2 * T::LANES);
            let cells = [load(simd, place[0].as_ref()), load(simd, place[1].as_ref())];
            for cells in cells {
                let open = match PRICING {
                    // Comparing the bits as integers leaves the CPU's float units free for the minima.
                    WITH_WALLS => cells.to_bits().simd_eq(wall.to_bits()).select(splat(simd, T::ZERO), cells),
                    _ => cells,
                };
                squares = open.mul_add(open, squares);
            }
            let ups = [odd.slide::<1>(above), even];
            let (even_ways, odd_ways) = ([diagonals[0], even, ups[0]], [diagonals[1], odd, ups[1]]);
            let (a, b, c, d);
            (even, [a, b]) = best_of::<_, T, PRICING, PLANELESS, COUNT>(simd, even_ways, (cells[0], sign), &costs);
            (odd, [c, d]) = best_of::<_, T, PRICING, PLANELESS, COUNT>(simd, odd_ways, (cells[1], sign), &costs);
            if const { PLANELESS != SCORE_ONLY } {
                store_four_planes::<_, T>(simd, [a, b, c, d], planes);
            }
            (*place, diagonals) = ([even.to_array(), odd.to_array()], ups);
        }
        strip.ahead = ahead;
        strip.scores = [even.to_array(), odd.to_array()];
        strip.diagonals = [diagonals[0].to_array(), diagonals[1].to_array()];
        squares.store_slice(&mut strip.magnitude.0[..T::LANES]);
    });
}

/// The best scores into `cells`, where `ways` holds the score that each of [`MOVES`] comes from.
/// Also gives a mask, for each of the two moves that have a plane, of the lanes where that move is
/// best. The machine has `COUNT` of the three moves.
#[cfg_attr(not(debug_assertions), inline(always))]
fn best_of<S: Simd, T: Float, const PRICING: u8, const PLANELESS: usize, const COUNT: usize>(
    _: S,
    mut ways: [T::Vector<S>; 3],
    (cells, sign): (T::Vector<S>, T::Vector<S>),
    costs: &[MoveCost<T>; 3],
) -> (T::Vector<S>, [Mask<S, T>; 2]) {
    for (way, cost) in ways.iter_mut().zip(costs) {
        match PRICING {
            WEIGHTED => *way += cells * sign * cost.weight + cost.penalty,
            WORST => *way = way.max(cells * sign),
            _ => {}
        }
    }
    let planed = [ways[usize::from(PLANELESS == 0)], ways[2 - usize::from(PLANELESS == 2)]];
    let best = if const { COUNT == 2 } {
        planed[0].min(planed[1])
    } else {
        ways[0].min(ways[1]).min(ways[2])
    };
    // A product with 1 or -1 is exact, so fusing it changes nothing.
    let scores = if const { matches!(PRICING, PLAIN | WITH_WALLS) } {
        cells.mul_add(sign, best)
    } else {
        best
    };
    (scores, [planed[0].simd_eq(best), planed[1].simd_eq(best)])
}
