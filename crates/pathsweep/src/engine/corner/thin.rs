//! The recurrence a cell at a time, for rows so short that a wavefront would be nearly all edge.
//! A whole row of scores stays in registers.

use super::{MOVES, planeless};
use crate::course::Course;
use crate::engine::block::{Pass, Probe};
use crate::simd::Float;

const MOST_COLS: usize = 6;
/// A row's choices are two planes of a byte, with a bit for each column.
pub(super) const ROW_BYTES: usize = 2;

pub(super) fn serves(course: &Course, width: usize) -> bool {
    width <= MOST_COLS && !course.rules.has_tolls()
}

pub(super) fn sweep<T: Float>(pass: Pass<T>) -> Probe<T> {
    let by_width: [fn(Pass<T>) -> Probe<T>; MOST_COLS] = [
        settle::<T, 1>,
        settle::<T, 2>,
        settle::<T, 3>,
        settle::<T, 4>,
        settle::<T, 5>,
        settle::<T, 6>,
    ];
    by_width[pass.block.area.cols.len() - 1](pass)
}

fn settle<T: Float, const WIDTH: usize>(pass: Pass<T>) -> Probe<T> {
    let Pass { course, block, front, marks, choices, .. } = pass;
    let (area, sign) = (&block.area, T::from(1_u8).negate_if(block.negate));
    let above = &front.ring.line(0)[front.margin + area.cols.start - 1..];
    let (mut outside, mut scores): (T, [T; WIDTH]) =
        (above[0], std::array::from_fn(|col| above[col + 1]));
    if marks.start.rows.contains(&area.rows.start) {
        outside = T::ZERO;
        marks.note_only_start();
    }
    // A move that the rules lack arrives as a wall.
    let [by_diagonal, _, by_down] =
        MOVES.map(|step| if course.moves.contains(&step) { T::ZERO } else { T::WALL });
    let (planeless, mut probe) = (planeless(course), Probe::new());
    let least = |a: T, b: T| if a < b { a } else { b };

    let mut choices = choices.as_chunks_mut::<ROW_BYTES>().0.iter_mut();
    for row in 0..area.rows.len() {
        let (mut diagonal, mut left) = (std::mem::replace(&mut outside, T::WALL), T::WALL);
        let (mut planes, mut squares) = ([0_u8; 3], T::ZERO);
        for (col, (score, &cell)) in scores.iter_mut().zip(&block.row(row)[..WIDTH]).enumerate() {
            let ways = [diagonal + by_diagonal, left, *score + by_down];
            let best = least(least(ways[0], ways[2]), left);
            for (plane, way) in planes.iter_mut().zip(ways) {
                *plane |= u8::from(way <= best) << col;
            }
            (diagonal, left) = (*score, best + cell * sign);
            (*score, squares) = (left, squares + cell * cell);
        }
        probe.0[0] += squares;
        if let Some(choices) = choices.next() {
            *choices = [
                if planeless == 0 { planes[1] } else { planes[0] },
                if planeless == 2 { planes[1] } else { planes[2] },
            ];
        }
    }
    front.push_row(area.cols.clone(), &scores);
    marks.end_row(course, area.rows.end - 1, front);
    probe
}
