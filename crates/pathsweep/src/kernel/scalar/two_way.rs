//! The kernel for one step left and one step right, neither of which may follow the other, with any
//! steps down.
//!
//! A run along the row makes each cell wait for its neighbour, and a float sum must keep its order.
//! So runs are scalar, but all else is left to vectors.
//!
//! ```text
//! in vectors: settle the states that a move down leads to, and let paths start
//! in vectors: find the score of a run that begins by entering each cell
//! a cell at a time, both ways at once: score = min(that, the neighbour's score + the step)
//! in vectors, if the choices are kept: compare the ways in again, now that they are all known
//! ```

use std::ops::Range;

use super::{PendingState, Setup};
use crate::Combine;
use crate::Result;
use crate::algebra::{Float, MagnitudeBound, MoveCost};
use crate::kernel::Pass;
use crate::kernel::relax::{Arrival, Line, Pricing, relax};
use crate::machine::{Automaton, CostClass, Loops, Machine, Motion, Way};
use crate::problem::Problem;
use crate::simd::Prefetch;

/// Whether this kernel serves `problem`, which must have moves both ways along the row.
pub(crate) fn serves(problem: &Problem) -> bool {
    let Machine {
        motion: Motion::Steps(_),
        automaton: Automaton::Runs(_) | Automaton::Chains(_),
        costs,
        goal: _,
        ceiling: _,
        combine: Combine::Sum,
        scores_start: _,
        starts: _,
        waypoints: _,
        ends: _,
        closed: _,
        transposed: _,
        wraps: false,
        corridor: _,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = problem.machine
    else {
        return false;
    };
    let along = |way: &Way| Some(problem.moves[way.by]).filter(|step| step.dr == 0);
    let sideways = || {
        problem
            .states
            .arrivals(true)
            .filter(|(_, ways)| ways.iter().any(|way| along(way).is_some()))
    };
    let repeats = |(state, ways): (usize, &[Way])| {
        ways.iter()
            .any(|way| way.from == state && along(way).is_some_and(|step| step.dc.abs() == 1))
    };
    costs.class <= CostClass::Weighted && sideways().count() == 2 && sideways().all(repeats)
}

/// The state of the paths that are running one way along the row.
struct Run<'a, T: Float> {
    target: &'a PendingState<'a>,
    /// Its ways in from other states, and the cost of the way in from itself.
    turns: Vec<Way>,
    cost: MoveCost<T>,
    /// For each cell, the best score by those `turns`.
    entries: Vec<T>,
}

impl<'a, T: Float> Run<'a, T> {
    fn new(setup: &'a Setup<T>, heading: isize, width: usize) -> Self {
        let target = setup.heading(heading).next().expect("a move goes each way");
        let (own, turns): (Vec<Way>, _) =
            target.ways.iter().partition(|way| way.from == target.state);
        let entries = vec![T::WALL; width.next_multiple_of(T::LANES)];
        Self { target, turns, cost: setup.costs[own[0].cost], entries }
    }
}

/// Takes the front through a block. The caller must know that no sum can overflow, and that the
/// block does not hold the waypoint where a leg begins.
#[inline(never)]
pub(crate) fn sweep<T: Float>(mut pass: Pass<T>) -> Result<()> {
    let (setup, area) = (Setup::new(&pass), pass.block.area.clone());
    let mut runs = [1, -1].map(|heading| Run::new(&setup, heading, area.cols.len()));
    for (index, row) in area.rows.enumerate() {
        pass.front.begin_row(area.cols.clone());
        for target in &setup.downward {
            let step = VectorStep { ways: target.ways, choices: target.choices.clone(), index };
            step.relax(&mut pass, &setup, Output::State(target.state))?;
        }
        pass.endpoints.start_row(pass.problem, row, pass.front, pass.block.row(index), false);
        for Run { turns, entries, .. } in &mut runs {
            let step = VectorStep { ways: turns, choices: 0..0, index };
            step.relax(&mut pass, &setup, Output::Aside(entries))?;
        }
        settle_runs(&mut pass, &runs, index, setup.pricing);
        if !pass.choices.is_empty() {
            for Run { target, entries, .. } in &mut runs {
                let step = VectorStep { ways: target.ways, choices: target.choices.clone(), index };
                step.relax(&mut pass, &setup, Output::Aside(entries))?;
            }
        }
        pass.endpoints.end_row(pass.problem, row, pass.front);
        if let Some(record) = &mut pass.record {
            record.copy_row(index, pass.front);
        }
    }
    Ok(())
}

/// A vector step over the block's row number `index`, which is the newest.
struct VectorStep<'a> {
    ways: &'a [Way],
    /// The bytes of the row's choices to write.
    choices: Range<usize>,
    index: usize,
}

/// Where the scores of a [`VectorStep`] go.
enum Output<'a, T> {
    /// To this state of the newest row. The ways all come from older rows.
    State(usize),
    /// To a buffer. The ways all come from the newest row.
    Aside(&'a mut [T]),
}

impl VectorStep<'_> {
    fn relax<T: Float>(self, pass: &mut Pass<T>, setup: &Setup<T>, to: Output<T>) -> Result<()> {
        let Pass { problem, backend, block, front, choices, poll, .. } = pass;
        let (width, pitch) = (block.area.cols.len(), front.ring.pitch);
        let first = front.margin + block.area.cols.start;
        let (newest, older) = front.ring.split();
        let (scores, newest, ahead) = match to {
            Output::State(state) => {
                (&mut newest[state * pitch + first..], &[][..], block.ahead.below(self.index))
            }
            Output::Aside(scores) => (scores, &*newest, Prefetch::nothing()),
        };
        let arrival = |way: usize| {
            let Way { by, from, cost } = self.ways[way];
            let (dr, dc) = problem.moves[by].offset();
            let offset = (from * pitch + first).wrapping_add_signed(-dc);
            let scores = if dr == 0 { &newest[offset..] } else { older.line(dr as usize, offset) };
            Arrival { scores, cost: setup.costs[cost], rest: &[] }
        };
        let choices = &mut choices[self.index * setup.row_bytes..][self.choices];
        let line = Line {
            width,
            cells: block.row(self.index),
            negate: false,
            ahead,
            pricing: setup.pricing,
            scores,
            choices: bytemuck::cast_slice_mut(choices),
            magnitude: &mut MagnitudeBound::new(),
        };
        relax(*backend, self.ways.len(), arrival, line);
        poll.work(width * self.ways.len())
    }
}

/// Writes the scores of the `runs`, right and left, in the block's row number `index`.
fn settle_runs<T: Float>(pass: &mut Pass<T>, runs: &[Run<T>; 2], index: usize, pricing: Pricing) {
    let Pass { block, front, .. } = pass;
    let (cells, pitch) = (&block.row(index)[..block.area.cols.len()], front.ring.pitch);
    let places = runs.each_ref().map(|run| {
        let first = run.target.state * pitch + front.margin + block.area.cols.start;
        first..first + cells.len()
    });
    let scores = front.ring.newest().get_disjoint_mut(places).expect("the states differ");
    match pricing {
        Pricing::Cell => run_along(cells, runs, scores, |cell, _| cell),
        // A weight of zero or less would turn a wall into something else.
        _ => run_along(cells, runs, scores, |cell, cost| match cell.is_wall() {
            true => cell,
            false => cost.of(cell),
        }),
    }
}

/// Each sum waits for the one before it, so going both ways at once takes no longer than one way.
#[inline(never)]
fn run_along<T: Float>(
    cells: &[T],
    [right, left]: &[Run<T>; 2],
    [right_scores, left_scores]: [&mut [T]; 2],
    price: impl Fn(T, MoveCost<T>) -> T,
) {
    let rightward = cells.iter().zip(&right.entries).zip(right_scores);
    let leftward = cells.iter().zip(&left.entries).zip(left_scores).rev();
    let extend = |best: &mut T, cost, ((&cell, &entry), score): ((&T, &T), &mut T)| {
        let further = best.plus(price(cell, cost));
        *best = if further < entry { further } else { entry };
        *score = *best;
    };
    let (mut best_right, mut best_left) = (T::WALL, T::WALL);
    for (on_right, on_left) in rightward.zip(leftward) {
        extend(&mut best_right, right.cost, on_right);
        extend(&mut best_left, left.cost, on_left);
    }
}
