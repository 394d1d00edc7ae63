//! The part of a sweep that is the same in every lane type.

use super::blocks::Blocks;
use crate::kernel::{Endpoints, Kernel, Trace, goes_along_row};
use crate::machine::{CostClass, Machine, Walls};
use crate::problem::{Largest, Problem, Staging};
use crate::simd::Backend;
use crate::{Combine, Goal};

/// Which states of a cell count towards its recorded score.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    All,
    /// Only the states in which a path may stop.
    Complete,
}

pub(super) struct Context<'a> {
    pub problem: &'a Problem<'a>,
    pub goal: Goal,
    pub backend: Backend,
    pub blocks: Blocks,
    pub endpoints: Endpoints,
    pub trace: Option<Trace>,
    /// Whether the score of every cell of the next block is to be recorded, and in which states.
    pub recording: Option<Counted>,
    pub is_float: bool,
    /// Bounds on the size of all the values read so far. A seed counts as a cell.
    pub largest: Largest,
    /// Whether to try reading blocks in place. It is cleared at the first bad cell, or the first
    /// wall that the kernel cannot take.
    pub in_place: bool,
}

impl<'a> Context<'a> {
    /// Whether a sweep may begin by reading blocks in place.
    pub fn may_read_in_place(problem: &Problem, is_float: bool) -> bool {
        let Machine {
            motion: _,
            automaton: _,
            costs,
            goal: _,
            ceiling: _,
            combine: _,
            scores_start: _,
            starts: _,
            waypoints: _,
            ends: _,
            closed: _,
            transposed: _,
            wraps: _,
            corridor: None,
            walls: Walls { value: None, pad_short_rows: _ },
            loops: _,
            formulas: None,
        } = problem.machine
        else {
            return false;
        };
        is_float && costs.class <= CostClass::Grids
    }

    pub fn staging(&self) -> Staging<'a> {
        Staging { problem: self.problem, goal: self.goal, backend: self.backend }
    }

    /// A bound on every sum that a kernel forms before row `end`.
    pub fn bound(&self, largest: Largest, end: usize) -> f64 {
        let (problem, (rows, cols)) = (self.problem, (end as f64, self.problem.cols as f64));
        let goes = |sign| goes_along_row(problem.moves.iter().copied(), sign);
        let steps = match self.blocks.kernel {
            _ if problem.machine.combine == Combine::Worst => 0.0,
            // This kernel also forms differences of scores, so it needs a wider bound.
            Kernel::Reach => 4.0 * rows,
            _ if goes(-1) && problem.machine.automaton.has_chains() => {
                rows * cols * problem.states.len() as f64
            }
            _ if goes(-1) => rows * cols,
            // Each column that a path gives up by going down and left lets it take one more step
            // along a row.
            _ if goes(1) => {
                let leftmost = problem.moves.iter().map(|step| -step.dc).fold(0, isize::max);
                rows * (1 + leftmost) as f64 + cols
            }
            _ => rows,
        };
        (steps + 1.0) * problem.largest_step(largest)
    }
}
