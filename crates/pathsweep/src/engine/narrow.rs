//! `rows` for a grid no wider than one vector, where the work between rows would outweigh the work
//! in them. So this runs many rows in one loop, where no path starts or ends.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::Pass;
use super::relax::best_of;
use crate::rules::Way;
use crate::simd::{Float, LANES, load, load_or_zero, vectorize, within};
use crate::trace::planes;

/// The rows from `row` on that [`sweep`] can take. The front must have two rows of this block.
pub(super) fn quiet_rows<T: Float>(pass: &Pass<T>, row: usize) -> Range<usize> {
    let (area, marks) = (&pass.block.area, &pass.marks);
    let suits = area.cols.len() <= LANES && row >= area.rows.start.max(marks.start.rows.end) + 2;
    if !suits || pass.course.rules.wrap || pass.course.depth() > 1 {
        return row..row;
    }
    let end = if row < marks.end.rows.end {
        marks.end.rows.start.clamp(row, area.rows.end)
    } else {
        area.rows.end
    };
    // An even number, so that the front's two lines end up as they began.
    row..end - (end - row) % 2
}

/// Settles `rows`, writing `row_bytes` of choices for each, and adds to the squares in `probe`.
#[inline(never)]
pub(super) fn sweep<T: Float>(
    pass: &mut Pass<T>,
    rows: Range<usize>,
    row_bytes: usize,
    probe: &mut [T; LANES],
) {
    let Pass { course, backend, block, front, marks, near_start, choices } = pass;
    let (pitch, first) = (front.ring.pitch, front.margin + block.area.cols.start);
    let way_in = |&Way { by, from }: &Way| {
        ((from * pitch + first).wrapping_add_signed(-course.moves[by].dc), course.toll::<T>(by))
    };
    let arrivals = course.rules.states.arrivals(*near_start);
    let states: Vec<(usize, Vec<_>)> = arrivals
        .map(|(state, ways)| (state * pitch + first, ways.iter().map(way_in).collect()))
        .collect();
    let (has_tolls, sign) = (course.rules.has_tolls(), T::from(1_u8).negate_if(block.negate));
    let [mut above, mut below] = front.ring.both();

    vectorize!(*backend, simd => {
        let (zeros, walls) = (T::Vector::splat(simd, T::ZERO), T::Vector::splat(simd, T::WALL));
        let (is_cell, mut squares) = (within::<_, T>(simd, 0, block.area.cols.len()), load(simd, probe));
        for row in rows {
            let index = row - block.area.rows.start;
            let cells = load_or_zero(simd, block.row(index), 0) * sign;
            squares += is_cell.select(cells * cells, zeros);
            let cells = is_cell.select(cells, walls);
            let mut choices = &mut choices[index * row_bytes..][..row_bytes];
            for (to, ways) in &states {
                let planes = choices.split_off_mut(..planes(ways.len())).unwrap_or_default();
                let way = |way: usize| (above[ways[way].0..].first_chunk().expect("a line has margins"), ways[way].1);
                let scores = if ways.is_empty() { walls } else { best_of(simd, ways.len(), way, cells, has_tolls, planes) };
                scores.store_slice(&mut below[*to..][..LANES]);
                if scores.simd_lt(walls).any_true() {
                    marks.tally.reached = row + 1;
                }
            }
            std::mem::swap(&mut above, &mut below);
        }
        *probe = squares.to_array();
    });
}
