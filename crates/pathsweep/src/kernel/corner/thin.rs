//! The recurrence a cell at a time, for rows so short that a wavefront would be nearly all edge.
//! A whole row of scores stays in registers.

use super::planeless;
use crate::Move;
use crate::algebra::{Float, MagnitudeBound};
use crate::kernel::Pass;
use crate::problem::Problem;

const MOST_COLS: usize = 6;
/// A row's choices are two planes of a byte, with a bit for each column.
pub(super) const ROW_BYTES: usize = 2;

pub(super) fn serves(problem: &Problem, width: usize) -> bool {
    width <= MOST_COLS && problem.machine.is_sum_of_cells()
}

pub(super) fn sweep<T: Float>(pass: Pass<T>) -> MagnitudeBound<T> {
    fn by_width<T: Float, const PLANES: usize>(pass: Pass<T>) -> MagnitudeBound<T> {
        let settlers: [fn(Pass<T>) -> MagnitudeBound<T>; MOST_COLS] = [
            settle::<T, 1, PLANES>,
            settle::<T, 2, PLANES>,
            settle::<T, 3, PLANES>,
            settle::<T, 4, PLANES>,
            settle::<T, 5, PLANES>,
            settle::<T, 6, PLANES>,
        ];
        settlers[pass.block.area.cols.len() - 1](pass)
    }
    if planeless(pass.problem) == 2 { by_width::<T, 2>(pass) } else { by_width::<T, 3>(pass) }
}

/// Sweeps a block that is `WIDTH` columns wide, and works out a plane of choices for each of the
/// first `PLANES` of [`MOVES`](super::MOVES). The usual order of the moves needs only two.
fn settle<T: Float, const WIDTH: usize, const PLANES: usize>(pass: Pass<T>) -> MagnitudeBound<T> {
    let Pass { problem, block, front, endpoints, choices, mut record, .. } = pass;
    // If the compiler knew that `sign` is 1 or -1, it would branch on it at every cell.
    let (area, sign) = (&block.area, std::hint::black_box(T::from(1_u8).negate_if(block.negate)));
    let above = &front.ring.line(0)[front.margin + area.cols.start - 1..];
    let (mut outside, mut scores): (T, [T; WIDTH]) =
        (above[0], *above[1..].first_chunk().expect("the row is as wide as the block"));
    if endpoints.start.hull.rows.contains(&area.rows.start) {
        outside = T::ZERO;
        endpoints.note_only_start();
    }
    // A move that the machine lacks is given the score of a wall, so that it never wins.
    let by = |step| if problem.moves.contains(&step) { T::ZERO } else { T::WALL };
    let (by_diagonal, by_down) = (by(Move::DOWN_RIGHT), by(Move::DOWN));
    let (planeless, mut all_squares) = (planeless(problem), T::ZERO);
    let least = |a: T, b: T| if a < b { a } else { b };

    let mut choices = choices.as_chunks_mut::<ROW_BYTES>().0.iter_mut();
    for row in 0..area.rows.len() {
        let (mut diagonal, mut left) = (std::mem::replace(&mut outside, T::WALL), T::WALL);
        let (mut planes, mut squares) = ([0_u8; PLANES], T::ZERO);
        for (col, (score, &cell)) in scores.iter_mut().zip(&block.row(row)[..WIDTH]).enumerate() {
            let ways = [diagonal + by_diagonal, left, *score + by_down];
            let best = least(least(ways[0], ways[2]), left);
            for (plane, way) in planes.iter_mut().zip(ways) {
                *plane |= u8::from(way <= best) << col;
            }
            (diagonal, left) = (*score, best + cell * sign);
            (*score, squares) = (left, squares + cell * cell);
        }
        all_squares += squares;
        // The braces copy the scores. A reference to the array itself would keep it out of
        // registers.
        if let Some(record) = &mut record {
            record.row_from(row, 0)[..WIDTH].copy_from_slice(&{ scores });
        }
        if let Some(choices) = choices.next() {
            let first = if PLANES == 3 && planeless == 0 { planes[1] } else { planes[0] };
            *choices = [first, planes[PLANES - 1]];
        }
    }
    front.push_row(area.cols.clone(), &{ scores });
    endpoints.end_row(problem, area.rows.end - 1, front);
    let mut magnitude = MagnitudeBound::new();
    magnitude.0[0] += all_squares;
    magnitude
}
