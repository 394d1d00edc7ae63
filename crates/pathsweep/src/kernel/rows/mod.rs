//! The vector kernel for rules under which no score depends on itself along a row. A row is settled
//! one state at a time, and a state a vector at a time.
//!
//! ```text
//! best[row][col] = cell + min over the moves of best[row - dr][col - dc]
//! ```
//!
//! That covers moves that all go down. It also covers steps along the row that cannot go on for ever,
//! as in a chain or under a run limit, since each leads from one state to another that is settled later.

mod added;
mod fused;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::Pass;
use super::choices::planes;
use super::relax::{Arrival, Line, Pricing, relax};
use crate::Result;
use crate::algebra::{Float, MagnitudeBound, MoveCost};
use crate::machine::Way;
use crate::problem::Problem;

/// The states, ordered so that every step along the row leads to a later state. It is `None` if
/// there is no such order.
pub(super) fn order(problem: &Problem) -> Option<Vec<usize>> {
    let states = &problem.states;
    let (mut order, mut is_listed) = (Vec::new(), vec![false; states.len()]);
    while order.len() < states.len() {
        let listed = order.len();
        for (number, state) in states.iter().enumerate() {
            let is_ready = |way: &Way| problem.moves[way.by].dr > 0 || is_listed[way.from];
            if !is_listed[number] && state.ways.iter().all(is_ready) {
                order.push(number);
                is_listed[number] = true;
            }
        }
        if order.len() == listed {
            return None;
        }
    }
    Some(order)
}

/// A state to settle.
struct RowsState<'a> {
    state: usize,
    ways: &'a [Way],
    /// Which planes of a row's choices are its own.
    choices: Range<usize>,
}

/// What is the same for every row of a block.
struct RowsSetup<'a, T: Float> {
    /// The states to settle, in the [`order`] in which they are settled.
    targets: Vec<RowsState<'a>>,
    costs: Vec<MoveCost<T>>,
    pricing: Pricing,
    /// Whether [`added`] serves.
    only_adds: bool,
    /// Whether one block may take so long that the kernel must check for cancellation as it goes.
    is_costly: bool,
    /// The bytes of choices for a row.
    row_bytes: usize,
}

impl<'a, T: Float> RowsSetup<'a, T> {
    fn new(pass: &Pass<'a, T>) -> Self {
        let problem = pass.problem;
        let width = if pass.choices.is_empty() { 0 } else { pass.block.area.cols.len() };
        let mut end = 0;
        let target = |state| {
            let ways = problem.states.ways_into(state, pass.near_start);
            let choices = end..end + planes(ways.len()) * width.div_ceil(T::LANES);
            end = choices.end;
            RowsState { state, ways, choices }
        };
        let mut targets: Vec<_> = (0..problem.states.len()).map(target).collect();
        if problem.goes_sideways() {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("rows, with steps along them"));
            let order =
                order(problem).expect("the plan chose `rows` for states that have an order");
            let take = |state: usize| RowsState {
                choices: targets[state].choices.clone(),
                ..targets[state]
            };
            targets = order.into_iter().map(take).collect();
        }
        Self {
            targets,
            costs: pass.costs(),
            pricing: Pricing::of(problem.machine),
            only_adds: added::serves(pass),
            is_costly: problem.states.way_count() > 16,
            row_bytes: end * size_of::<T::Plane>(),
        }
    }
}

pub(super) fn sweep<T: Float>(mut pass: Pass<T>) -> Result<MagnitudeBound<T>> {
    let (setup, area) = (RowsSetup::new(&pass), pass.block.area.clone());
    let mut magnitude = MagnitudeBound::new();
    let (fused, mut row) = (fused::choose(&pass), area.rows.start);
    while row < area.rows.end {
        match fused.map(|sweep| (sweep, fused::stretch_from(&mut pass, row))) {
            Some((sweep, rows)) if !rows.is_empty() => {
                row = rows.end;
                sweep(&mut pass, rows, setup.row_bytes, &mut magnitude);
            }
            _ => {
                settle_row(&mut pass, row, &setup, &mut magnitude)?;
                row += 1;
            }
        }
    }
    Ok(magnitude)
}

#[inline(always)]
fn settle_row<T: Float>(
    pass: &mut Pass<T>,
    row: usize,
    setup: &RowsSetup<T>,
    magnitude: &mut MagnitudeBound<T>,
) -> Result<()> {
    let (problem, index) = (pass.problem, row - pass.block.area.rows.start);
    pass.front.begin_row(pass.block.area.cols.clone());
    // Paths start in state 0, and may go on along the row. A waypoint sets every state instead.
    let last = setup.targets[setup.targets.len() - 1].state;
    let starts_after = if pass.endpoints.seeds.is_some() { last } else { 0 };
    for target in &setup.targets {
        if target.state > 0 || !problem.states.start_apart() {
            settle_state(pass, (index, target), setup, magnitude)?;
        }
        if target.state == starts_after {
            let Pass { block, front, endpoints, .. } = pass;
            endpoints.start_row(problem, row, front, block.row(index), block.negate);
        }
    }
    pass.endpoints.end_row(problem, row, pass.front);
    if let Some(record) = &mut pass.record {
        record.copy_row(index, pass.front);
    }
    Ok(())
}

/// Settles one state of the newest row, which is the block's row number `index`.
#[inline(always)]
fn settle_state<T: Float>(
    pass: &mut Pass<T>,
    (index, target): (usize, &RowsState),
    setup: &RowsSetup<T>,
    magnitude: &mut MagnitudeBound<T>,
) -> Result<()> {
    let Pass { problem, block, local_costs, front, choices, .. } = pass;
    let (&RowsState { state, ways, .. }, width) = (target, block.area.cols.len());
    let (pitch, first) = (front.ring.pitch, front.margin + block.area.cols.start);
    let (newest, older) = front.ring.split();
    let (lower_states, rest) = newest.split_at_mut(state * pitch);
    let (own, higher_states) = rest.split_at_mut(pitch);
    let scores = |Way { by, from, .. }| {
        let (dr, dc) = problem.moves[by].offset();
        let offset = (from * pitch + first).wrapping_add_signed(-dc);
        match dr {
            0 if from < state => &lower_states[offset..],
            0 => &higher_states[offset - (state + 1) * pitch..],
            _ => older.line(dr as usize, offset),
        }
    };
    let choices = &mut choices[index * setup.row_bytes..][..setup.row_bytes];
    let line = Line {
        width,
        cells: block.row(index),
        negate: block.negate,
        ahead: block.ahead.below(index),
        pricing: setup.pricing,
        scores: &mut own[first..],
        choices: &mut bytemuck::cast_slice_mut(choices)[target.choices.clone()],
        magnitude,
    };
    if setup.only_adds && (2..=3).contains(&ways.len()) {
        let mut added =
            [added::AddedArrival::new(scores(ways[0]), &local_costs[ways[0].cost], index); 3];
        for (added, &way) in added.iter_mut().zip(ways).skip(1) {
            *added = added::AddedArrival::new(scores(way), &local_costs[way.cost], index);
        }
        added::settle(pass.backend, &added[..ways.len()], line, block.is_in_place);
    } else {
        let arrival = |way: usize| Arrival {
            scores: scores(ways[way]),
            cost: setup.costs[ways[way].cost],
            rest: local_costs.get(ways[way].cost).map_or(&[], |local| local.rest.row(index)),
        };
        relax(pass.backend, ways.len(), arrival, line);
    }
    if setup.is_costly { pass.poll.work(width * ways.len()) } else { Ok(()) }
}
