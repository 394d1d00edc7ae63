//! `rows` for a narrow grid, where the work between rows would outweigh the work in them. So this
//! runs many rows in one loop, where no path starts or ends.

use std::array;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Pass, Probe};
use super::relax::best_of;
use crate::lane::Toll;
use crate::rules::Way;
use crate::simd::{Float, first_lanes, load, load_or_zero, splat, vectorize};
use crate::trace::planes;

/// The most vectors in a narrow row.
const MOST_VECTORS: usize = 32;

/// Settles rows from the one given, writing so many bytes of choices for each, and gives the next.
type Sweep<T> = fn(&mut Pass<T>, usize, usize, &mut Probe<T>) -> usize;

/// The loop for this block, if it is narrow, every move goes one row down, and every state has the
/// same few ways in.
pub(super) fn choose<T: Float>(pass: &Pass<T>) -> Option<Sweep<T>> {
    let (course, width) = (pass.course, pass.block.area.cols.len());
    if width > MOST_VECTORS * T::LANES || course.rules.wrap || course.depth() > 1 {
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

/// A state: where its scores begin in a line, and for each way in, the same for the state that it
/// comes from, its move's columns, and its toll.
type Target<T, const WAYS: usize> = (usize, [(usize, isize, Toll<T>); WAYS]);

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
    let target = |(state, ways): (usize, &[Way])| {
        (state * pitch + first, array::from_fn(|way| way_in(ways[way])))
    };
    let targets: Vec<Target<T, WAYS>> =
        course.rules.states.arrivals(*near_start).map(target).collect();
    let skipped = rows.start - block.area.rows.start;
    let stretch = Stretch {
        shape: (rows.len(), block.area.cols.len()),
        cells: block.row(skipped),
        pitch: block.pitch,
        sign: T::from(1_u8).negate_if(block.negate),
        ahead: block.ahead.after(skipped * block.area.cols.len()),
        has_tolls: course.rules.has_tolls(),
        lines: front.ring.both(),
        choices: bytemuck::cast_slice_mut(&mut choices[skipped * row_bytes..]),
        probe,
    };
    let is_short = course.moves.iter().all(|step| step.dc.abs() <= 1);
    let reached = match &targets[..] {
        [target] if is_short && stretch.shape.1 <= T::LANES => {
            vectorize!(*backend, simd => stretch.in_a_register(simd, target))
        }
        _ => vectorize!(*backend, simd => stretch.in_memory(simd, &targets)),
    };
    if reached > 0 {
        marks.tally.reached = rows.start + reached;
    }
    rows.end
}

/// Quiet rows. Each way of settling them tells how many of them any path reaches.
struct Stretch<'a, T: Float> {
    shape: (usize, usize),
    cells: &'a [T],
    pitch: usize,
    sign: T,
    ahead: crate::grid::Ahead,
    has_tolls: bool,
    /// The scores of the row above, and room for another row.
    lines: [&'a mut [T]; 2],
    choices: &'a mut [T::Plane],
    probe: &'a mut Probe<T>,
}

impl<T: Float> Stretch<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_memory<S: Simd, const WAYS: usize>(self, simd: S, targets: &[Target<T, WAYS>]) -> usize {
        let Self { shape: (height, width), lines: [mut above, mut below], mut ahead, .. } = self;
        let (zeros, walls) = (splat(simd, T::ZERO), splat(simd, T::WALL));
        let last = (width - 1) / T::LANES * T::LANES;
        let (is_cell, mut squares) =
            (first_lanes::<S, T>(simd, width - last), load(simd, &self.probe.0));
        let (mut choices, mut reached) = (self.choices.chunks_exact_mut(planes(WAYS)), 0);
        for row in 0..height {
            let (mut least, mut fetching) = (walls, ahead);
            for (to, ways) in targets {
                for vector in 0..=last / T::LANES {
                    let col = vector * T::LANES;
                    fetching.fetch(T::LANES);
                    let mut cells =
                        load_or_zero(simd, self.cells, row * self.pitch + col) * self.sign;
                    let mut probed = cells;
                    if col == last {
                        (probed, cells) =
                            (is_cell.select(cells, zeros), is_cell.select(cells, walls));
                    }
                    squares = probed.mul_add(probed, squares);
                    let mut planes = [bytemuck::Zeroable::zeroed(); 2];
                    let scores = best_of(
                        simd,
                        WAYS,
                        #[inline(always)]
                        |way| {
                            let (from, dc, toll) = ways[way];
                            (load(simd, &above[(from + col).wrapping_add_signed(-dc)..]), toll)
                        },
                        cells,
                        self.has_tolls,
                        &mut planes,
                    );
                    scores.store_slice(&mut below[to + col..][..T::LANES]);
                    if let Some(choices) = choices.next() {
                        choices.copy_from_slice(&planes[..choices.len()]);
                    }
                    least = least.min(scores);
                }
            }
            reached += usize::from(least.simd_lt(walls).any_true());
            (above, below, ahead) = (below, above, ahead.after(width));
        }
        squares.store_slice(&mut self.probe.0[..T::LANES]);
        reached
    }

    /// For one state and one vector, with moves of at most one column.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_a_register<S: Simd, const WAYS: usize>(
        self,
        simd: S,
        &(to, ways): &Target<T, WAYS>,
    ) -> usize {
        let Self { shape: (height, width), lines: [line, _], .. } = self;
        let (zeros, walls) = (splat(simd, T::ZERO), splat(simd, T::WALL));
        let (is_cell, mut squares) = (first_lanes::<S, T>(simd, width), load(simd, &self.probe.0));
        let (mut choices, mut reached) = (self.choices.chunks_exact_mut(planes(WAYS)), 0);
        let mut scores = load(simd, &line[to..]);
        for row in 0..height {
            let cells = load_or_zero(simd, self.cells, row * self.pitch) * self.sign;
            let probed = is_cell.select(cells, zeros);
            squares = probed.mul_add(probed, squares);
            let mut planes = [bytemuck::Zeroable::zeroed(); 2];
            scores = best_of(
                simd,
                WAYS,
                #[inline(always)]
                |way| {
                    let (_, dc, toll) = ways[way];
                    match dc {
                        0 => (scores, toll),
                        1 => (scores.shift_elements_right::<1>(T::WALL), toll),
                        _ => (scores.shift_elements_left::<1>(T::WALL), toll),
                    }
                },
                is_cell.select(cells, walls),
                self.has_tolls,
                &mut planes,
            );
            if let Some(choices) = choices.next() {
                choices.copy_from_slice(&planes[..choices.len()]);
            }
            reached += usize::from(scores.simd_lt(walls).any_true());
        }
        scores.store_slice(&mut line[to..][..T::LANES]);
        squares.store_slice(&mut self.probe.0[..T::LANES]);
        reached
    }
}
