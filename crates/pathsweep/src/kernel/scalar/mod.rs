//! The scalar sweep, for what vectors cannot do: sums that might overflow, blocks too thin to fill
//! the lanes, and moves both ways along a row that [`two_way`] does not serve. It checks every sum.
//!
//! ```text
//! settle the states that a move down leads to, and let paths start
//! from left to right: settle the states that a move right leads to
//! from right to left: settle the states that a move left leads to
//! ```

mod line;
#[cfg(test)]
mod tests;
pub(super) mod two_way;

use std::ops::Range;

use line::{RowPart, ScalarWay};

use super::Pass;
use super::choices::{line_bytes, planes};
use super::endpoints::CellScores;
use super::relax::Pricing;
use crate::Result;
use crate::algebra::{Lane, MoveCost};
use crate::area::Area;
use crate::machine::Way;

/// The most steps between two checks for cancellation. Under long run limits a state has thousands of ways in.
const MOST_STEPS: usize = 1 << 16;

/// A state to settle.
struct PendingState<'a> {
    state: usize,
    ways: &'a [Way],
    /// The sign of the move along the row that leads to it, or 0 if none does.
    heading: isize,
    /// Which bytes of a row's choices are its own.
    choices: Range<usize>,
}

/// What is the same for every row of a block.
struct Setup<'a, T: Lane> {
    /// The states that only moves down lead to, and the others.
    downward: Vec<PendingState<'a>>,
    sideways: Vec<PendingState<'a>>,
    /// Whether two moves right may lead into each other's states, so that those states must be
    /// settled together, a column at a time.
    is_woven: bool,
    costs: Vec<MoveCost<T>>,
    pricing: Pricing,
    /// The bytes of choices for a row.
    row_bytes: usize,
}

impl<'a, T: Lane> Setup<'a, T> {
    fn new(pass: &Pass<'a, T>) -> Self {
        let (problem, states) = (pass.problem, &pass.problem.states);
        let width = if pass.choices.is_empty() { 0 } else { pass.block.area.cols.len() };
        let (plane_bytes, mut end) = (width.next_multiple_of(T::LANES) / 8, 0);
        let target = |(state, ways): (usize, &'a [Way])| {
            let along = ways.iter().map(|way| problem.moves[way.by]).find(|step| step.dr == 0);
            let choices = end..end + planes(ways.len()) * plane_bytes;
            end = choices.end;
            PendingState { state, ways, heading: along.map_or(0, |step| step.dc.signum()), choices }
        };
        let (downward, sideways) =
            states.arrivals(pass.near_start).map(target).partition(|target| target.heading == 0);
        let moves_right = problem.moves.iter().filter(|step| step.dr == 0 && step.dc > 0);
        Self {
            downward,
            sideways,
            is_woven: states.len() > 1 && moves_right.count() > 1,
            costs: pass.costs(),
            pricing: Pricing::of(problem.machine),
            row_bytes: line_bytes(states, pass.near_start, width, T::LANES),
        }
    }

    /// The states that a move right (1) or left (-1) leads to.
    fn heading(&self, sign: isize) -> impl Iterator<Item = &PendingState<'a>> {
        self.sideways.iter().filter(move |target| target.heading == sign)
    }
}

#[inline(never)]
pub(crate) fn sweep<T: Lane>(mut pass: Pass<T>) -> Result<()> {
    let (setup, Area { rows, cols }) = (Setup::new(&pass), pass.block.area.clone());
    for (index, row) in rows.enumerate() {
        pass.front.begin_row(cols.clone());
        ScalarRow { pass: &mut pass, setup: &setup, row, index, has_starts: false }.settle_all()?;
        pass.endpoints.end_row(pass.problem, row, pass.front);
        if let Some(record) = &mut pass.record {
            record.copy_row(index, pass.front);
        }
    }
    Ok(())
}

/// The newest row, being settled.
struct ScalarRow<'r, 'a, T: Lane> {
    pass: &'r mut Pass<'a, T>,
    setup: &'r Setup<'a, T>,
    /// The row's number in the grid, and its `index` in the block.
    row: usize,
    index: usize,
    /// Whether a path may start in every cell, as it is settled.
    has_starts: bool,
}

impl<T: Lane> ScalarRow<'_, '_, T> {
    fn settle_all(&mut self) -> Result<()> {
        let (setup, cols) = (self.setup, self.pass.block.area.cols.clone());
        for target in &setup.downward {
            self.settle(target, cols.clone())?;
        }
        if setup.sideways.is_empty() {
            let Pass { problem, block, front, endpoints, .. } = self.pass;
            endpoints.start_row(problem, self.row, front, block.row(self.index), false);
            return Ok(());
        }

        let line = Area { rows: self.row..self.row + 1, cols: cols.clone() };
        let starts = line.within(&self.pass.endpoints.start.hull);
        let starts = if starts.is_empty() { cols.end..cols.end } else { starts.cols };
        // A start competes with the arrivals in its own cell, and leads to the cells beyond. With
        // one state and a whole row of starts, each start is tried as its cell is settled.
        // Otherwise the moves right are settled up to each start in turn, and that start is tried
        // before they go on.
        let Pass { problem, endpoints, .. } = self.pass;
        if let [target @ PendingState { heading: 1, .. }] = &setup.sideways[..]
            && problem.states.len() == 1
            && endpoints.seeds.is_none()
            && endpoints.start.in_row(self.row, cols.clone()).eq([cols.clone()])
        {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("a whole row of starts"));
            self.has_starts = true;
            self.settle(target, cols)?;
            let Pass { problem, block, front, endpoints, .. } = self.pass;
            endpoints.start_row(problem, self.row, front, block.row(self.index), false);
            return Ok(());
        }
        let mut done = cols.start;
        for col in if setup.is_woven { cols.clone() } else { starts.clone() } {
            setup.heading(1).try_for_each(|target| self.settle(target, done..col + 1))?;
            self.start_at(col);
            done = col + 1;
        }
        // No path of this leg goes left into its waypoint, and the seeds there must not be
        // overwritten. So the moves left stop short of it.
        let end = if self.pass.endpoints.seeds.is_some() { starts.start } else { cols.end };
        setup.sideways.iter().try_for_each(|target| {
            self.settle(target, if target.heading > 0 { done..cols.end } else { cols.start..end })
        })
    }

    /// Lets paths start in `col`, if they may.
    fn start_at(&mut self, col: usize) {
        let (Pass { problem, block, front, endpoints, .. }, row) = (&mut *self.pass, self.row);
        if endpoints.start.contains((row, col)) {
            let cell = block.row(self.index)[col - block.area.cols.start];
            let pitch = front.ring.pitch;
            let scores = &mut front.ring.newest()[front.margin + col..];
            let at = CellScores { row, cols: col..col + 1, scores, pitch };
            endpoints.start_at(problem, [cell].into_iter(), at);
            front.note_starts();
        }
    }

    /// Settles `target` in these columns.
    fn settle(&mut self, target: &PendingState, cols: Range<usize>) -> Result<()> {
        let steps = cols.len() * target.ways.len();
        if steps > MOST_STEPS && cols.len() > 1 {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("scan in halves"));
            let middle = cols.start + cols.len() / 2;
            let mut halves = [cols.start..middle, middle..cols.end];
            if target.heading < 0 {
                halves.reverse();
            }
            return halves.into_iter().try_for_each(|half| self.settle(target, half));
        }
        let Pass { problem, block, local_costs, front, endpoints, choices, poll, .. } = self.pass;
        poll.work(steps)?;
        let (setup, index, left) = (self.setup, self.index, block.area.cols.start);
        let first = front.margin + left;
        let source = |way: &Way| {
            let (dr, dc) = problem.moves[way.by].offset();
            ScalarWay {
                from: (front.ring.offset(dr as usize, way.from) + first).wrapping_add_signed(-dc),
                cost: setup.costs[way.cost],
                rest: local_costs.get(way.cost).map_or(&[], |local| local.rest.row(index)),
            }
        };
        let part = RowPart {
            problem,
            endpoints,
            pricing: setup.pricing,
            target,
            has_starts: self.has_starts,
            corner: (self.row, left),
            offsets: cols.start - left..cols.end - left,
            cells: block.row(index),
            to: front.ring.offset(0, target.state) + first,
            choices: &mut choices[index * setup.row_bytes..][target.choices.clone()],
        };
        match target.ways {
            [a, b] => part.settle([a, b].map(source), front.ring.all()),
            [a, b, c] => part.settle([a, b, c].map(source), front.ring.all()),
            [a, b, c, d] => part.settle([a, b, c, d].map(source), front.ring.all()),
            ways => part.settle(ways.iter().map(source).collect::<Vec<_>>(), front.ring.all()),
        }
    }
}
