//! The vector engine for any moves that go down or right, with any states.
//!
//! A move along the row makes each cell wait for its neighbour. So a lane is a row, and each row
//! runs `lag` columns behind the one above. Then every move comes from an earlier step:
//!
//! ```text
//! best[step][lane] = cell + min over the moves of best[step - dc - lag * dr][lane - dr]
//! ```
//!
//! That is the recurrence of `rows`, on a slanted grid. The sums are those of a scalar loop, in the
//! same order, so floats come out the same to the bit.

use std::ops::Range;

use super::choices::{line_bytes, planes};
use super::endpoints::CellScores;
use super::relax::{Arrival, Line, Pricing, relax};
use super::ring::Ring;
use super::skew::{RowGroup, SkewedTile, TILE};
use super::{Block, Pass};
use crate::Result;
use crate::algebra::{Float, MagnitudeBound};
use crate::area::Area;
use crate::machine::Way;
use crate::problem::Problem;
use crate::runtime::pages;

/// The most rows in a block.
pub(crate) const MOST_ROWS: usize = 128;
/// The most columns by which a row may lag the one above.
pub(crate) const MOST_LAG: usize = 4096;

/// The least lag that puts every move at least one step back.
pub(crate) fn lag(problem: &Problem) -> usize {
    let needed = |(dr, dc): (isize, isize)| {
        if dr > 0 { ((1 - dc).max(0) as usize).div_ceil(dr as usize) } else { 0 }
    };
    problem.moves.iter().map(|step| needed(step.offset())).fold(1, usize::max)
}

/// How many steps back the furthest move comes from.
pub(crate) fn steps_back(problem: &Problem) -> usize {
    let lag = lag(problem) as isize;
    problem.moves.iter().map(|step| (step.dc + lag * step.dr) as usize).fold(1, usize::max)
}

/// A block, read slantwise.
struct Slanted<'a, T: Float> {
    block: &'a Block<'a, T>,
    groups: Vec<RowGroup<T>>,
    tile: SkewedTile<T, { MOST_ROWS / 8 }>,
}

/// The memory for each block that is read slantwise.
pub(crate) const SLANTED_BYTES: usize = size_of::<Slanted<f64>>();

impl<'a, T: Float> Slanted<'a, T> {
    fn new(block: &'a Block<'a, T>, lag: usize) -> Self {
        let group = |first: usize| RowGroup::new(block, 0, lag, |lane| first + lane);
        let groups = (0..block.area.rows.len()).step_by(T::LANES).map(group).collect();
        Self { block, groups, tile: SkewedTile::new() }
    }

    /// The value in each lane at a `step` of the tile that was read last.
    fn at(&self, step: usize) -> &[T] {
        bytemuck::cast_slice(&self.tile.0[step % TILE])
    }
}

#[inline(never)]
pub(super) fn sweep<T: Float>(pass: Pass<T>) -> Result<()> {
    let (costs, pricing) = (pass.costs(), Pricing::of(pass.problem.machine));
    let Pass {
        problem,
        backend,
        block,
        local_costs,
        front,
        endpoints,
        near_start,
        choices,
        mut record,
        poll,
        ..
    } = pass;
    let (states, area) = (&problem.states, &block.area);
    let (height, width, lag, depth) =
        (area.rows.len(), area.cols.len(), lag(problem), problem.depth());
    let mut cells = Slanted::new(&block, lag);
    let mut rests: Vec<_> = local_costs.iter().map(|cost| Slanted::new(&cost.rest, lag)).collect();
    let lanes = cells.groups.len() * T::LANES;
    let vectors = if choices.is_empty() { 0 } else { cells.groups.len() };
    let [starts, ends] = [&endpoints.start, &endpoints.end].map(|set| set.hull.within(area));
    let work = TILE * lanes * states.way_count();
    let step_bytes = line_bytes(states, near_start, vectors * T::LANES, T::LANES);

    // Before lane 0 come lanes for the rows above the block, which are copied from the front.
    let (first_lane, lead_in) = (depth.next_multiple_of(T::LANES), steps_back(problem));
    let mut ring = Ring::<T>::new(lead_in + 1, states.len(), first_lane + lanes, poll)?;
    let pitch = ring.pitch;
    let ahead = block.ahead.across_rows(width);
    let kept = depth.min(height);
    let mut last_rows = pages::filled(T::WALL, kept * states.len() * width, poll)?;

    let (steps, mut unused) = (width + lag * (height - 1), MagnitudeBound::new());
    for step in -(lead_in as isize)..steps as isize {
        ring.turn();
        let (newest, older) = ring.split();
        for (state, line) in newest.chunks_exact_mut(pitch).enumerate() {
            for above in 1..=depth {
                let col = (area.cols.start + lag * above).wrapping_add_signed(step);
                line[first_lane - above] =
                    front.row(above - 1, state).get(col).copied().unwrap_or(T::WALL);
            }
        }
        let Ok(step) = usize::try_from(step) else { continue };
        if step % TILE == 0 {
            for Slanted { block, groups, tile } in rests.iter_mut().chain([&mut cells]) {
                tile.read(backend, (block, groups), step..steps.min(step + TILE), T::WALL);
            }
            poll.work(work)?;
        }
        let cells = cells.at(step);
        let mut choices = bytemuck::cast_slice_mut(&mut choices[step * step_bytes..][..step_bytes]);
        if near_start && states.start_apart() {
            newest[first_lane..][..lanes].fill(T::WALL);
        }
        for (state, ways) in states.arrivals(near_start) {
            let source = |way: usize| {
                let Way { by, from, cost } = ways[way];
                let (dr, dc) = problem.moves[by].offset();
                let scores = older.line(
                    (dc + lag as isize * dr) as usize,
                    from * pitch + first_lane - dr as usize,
                );
                Arrival {
                    scores,
                    cost: costs[cost],
                    rest: rests.get(cost).map_or(&[], |rest| rest.at(step)),
                }
            };
            let line = Line {
                width: lanes,
                cells,
                negate: false,
                ahead: ahead.after(step * height),
                pricing,
                scores: &mut newest[state * pitch + first_lane..],
                choices: choices.split_off_mut(..vectors * planes(ways.len())).unwrap_or_default(),
                magnitude: &mut unused,
            };
            relax(backend, ways.len(), source, line);
        }

        let cell_of = |lane: usize| (area.rows.start + lane, area.cols.start + step - lag * lane);
        for lane in lanes_in(&starts, area, lag, step) {
            let ((row, col), scores) = (cell_of(lane), &mut newest[first_lane + lane..]);
            if endpoints.start.contains((row, col)) {
                let cell = [cells[lane]].into_iter();
                endpoints.start_at(
                    problem,
                    cell,
                    CellScores { row, cols: col..col + 1, scores, pitch },
                );
            }
        }
        for lane in lanes_in(&ends, area, lag, step) {
            let ((row, col), scores) = (cell_of(lane), &newest[first_lane + lane..]);
            if endpoints.end.contains((row, col)) {
                endpoints.end_at(problem, CellScores { row, cols: col..col + 1, scores, pitch });
            }
        }
        if let Some(record) = &mut record {
            for lane in lanes_in(area, area, lag, step) {
                let scores =
                    record.states.iter().map(|state| newest[state * pitch + first_lane + lane]);
                let best =
                    scores.fold(T::WALL, |best, score| if score < best { score } else { best });
                record.row_from(lane, 0)[step - lag * lane] = best;
            }
        }
        for (lane, row) in (height - kept..).zip(last_rows.chunks_exact_mut(states.len() * width)) {
            let col = step.wrapping_sub(lag * lane);
            for state in (0..states.len()).filter(|_| col < width) {
                row[state * width + col] = newest[state * pitch + first_lane + lane];
            }
        }
    }
    for row in last_rows.chunks_exact(states.len() * width) {
        front.push_row(area.cols.clone(), row);
        poll.work(row.len())?;
    }
    Ok(())
}

/// The lanes that are on cells of `part`, at this `step` of a sweep through the whole `area`.
#[inline(always)]
fn lanes_in(part: &Area, area: &Area, lag: usize, step: usize) -> Range<usize> {
    // Lane 0 is at this column, and each of the others is `lag` further left.
    let col = area.cols.start + step;
    if part.is_empty() || col < part.cols.start {
        return 0..0;
    }
    let (first, last) =
        ((col + 1).saturating_sub(part.cols.end).div_ceil(lag), (col - part.cols.start) / lag);
    first.max(part.rows.start - area.rows.start)..(last + 1).min(part.rows.end - area.rows.start)
}
