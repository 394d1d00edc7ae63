//! `rows` for a grid no wider than one vector, where the work between rows would outweigh the work
//! in them. So this runs many rows in one loop, where no path starts or ends. It shifts
//! scores in registers, since a load at an offset from so recent a store would stall.

use std::array;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Pass, Probe};
use super::relax::best_of;
use crate::Move;
use crate::rules::Way;
use crate::simd::{Float, LANES, load, load_or_zero, vectorize, within};
use crate::trace::planes;

/// Settles rows from the one given, writing so many bytes of choices for each, and gives the next.
type Sweep<T> = fn(&mut Pass<T>, usize, usize, &mut Probe<T>) -> usize;

/// The loop for this block, if it is narrow, the moves are short, and every state has the same few
/// ways in.
pub(super) fn choose<T: Float>(pass: &Pass<T>) -> Option<Sweep<T>> {
    let course = pass.course;
    let is_short = |step: &Move| step.dr == 1 && step.dc.abs() <= 2;
    if pass.block.area.cols.len() > LANES || course.rules.wrap || !course.moves.iter().all(is_short)
    {
        return None;
    }
    let mut counts = course.rules.states.arrivals(pass.near_start).map(|(_, ways)| ways.len());
    match counts.next().filter(|&first| counts.all(|count| count == first))? {
        2 => Some(sweep::<T, 2>),
        3 => Some(sweep::<T, 3>),
        4 => Some(sweep::<T, 4>),
        _ => None,
    }
}

/// The rows from `row` on where no path starts or ends, once the front has two rows of this block.
fn quiet_rows<T: Float>(pass: &Pass<T>, row: usize) -> Range<usize> {
    let (rows, marks) = (&pass.block.area.rows, &pass.marks);
    if row < rows.start.max(marks.start.rows.end) + 2 {
        return row..row;
    }
    let end =
        if row < marks.end.rows.end { marks.end.rows.start.clamp(row, rows.end) } else { rows.end };
    // An even number, so that the front's two lines end up as they began.
    row..end - (end - row) % 2
}

fn sweep<T: Float, const WAYS: usize>(
    pass: &mut Pass<T>,
    row: usize,
    row_bytes: usize,
    probe: &mut Probe<T>,
) -> usize {
    let rows = quiet_rows(pass, row);
    if rows.is_empty() {
        return row;
    }
    let Pass { course, backend, block, front, marks, near_start, choices } = pass;
    let (pitch, first) = (front.ring.pitch, front.margin + block.area.cols.start);
    let way_in =
        |Way { by, from }| (from * pitch + first, course.moves[by].dc, course.toll::<T>(by));
    let arrival = |(state, ways): (usize, &[Way])| {
        (state * pitch + first, array::from_fn(|way| way_in(ways[way])))
    };
    let states: Vec<(usize, [_; WAYS])> =
        course.rules.states.arrivals(*near_start).map(arrival).collect();
    let (has_tolls, sign) = (course.rules.has_tolls(), T::from(1_u8).negate_if(block.negate));
    let (skipped, width) = (rows.start - block.area.rows.start, block.area.cols.len());
    let (cells, stride, choices, lines) =
        (block.row(skipped), block.pitch, &mut choices[skipped * row_bytes..], front.ring.both());

    let reached = vectorize!(*backend, simd => {
        let (zeros, walls) = (T::Vector::splat(simd, T::ZERO), T::Vector::splat(simd, T::WALL));
        let (is_cell, mut squares) = (within::<_, T>(simd, 0, width), load(simd, &probe.0));
        let ([mut above, mut below], mut choices, mut reached) = (lines, choices.chunks_exact_mut(planes(WAYS)), 0);
        for index in 0..rows.len() {
            let cells = load_or_zero(simd, cells, (index * stride) as isize) * sign;
            squares += is_cell.select(cells * cells, zeros);
            let cells = is_cell.select(cells, walls);
            for (to, ways) in &states {
                let mut planes = [0; 2];
                let scores = best_of(simd, WAYS, #[inline(always)] |way| {
                    let (from, dc, toll) = ways[way];
                    (shifted::<_, T>(T::Vector::from_slice(simd, &above[from..from + LANES]), dc), toll)
                }, cells, has_tolls, &mut planes);
                scores.store_slice(&mut below[*to..*to + LANES]);
                if let Some(choices) = choices.next() {
                    choices.copy_from_slice(&planes[..choices.len()]);
                }
                if scores.simd_lt(walls).any_true() {
                    reached = index + 1;
                }
            }
            (above, below) = (below, above);
        }
        probe.0 = squares.to_array();
        reached
    });
    if reached > 0 {
        marks.tally.reached = rows.start + reached;
    }
    rows.end
}

/// `scores` as a move of `dc` columns brings them, with walls from beyond either end.
#[inline(always)]
fn shifted<S: Simd, T: Float>(scores: T::Vector<S>, dc: isize) -> T::Vector<S> {
    let walls = T::Vector::splat(scores.token(), T::WALL);
    match dc {
        0 => scores,
        1 => walls.slide::<{ LANES - 1 }>(scores),
        -1 => scores.slide::<1>(walls),
        2 => walls.slide::<{ LANES - 2 }>(scores),
        _ => scores.slide::<2>(walls),
    }
}
