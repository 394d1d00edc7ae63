//! A machine that has formulas, bound to one input and one goal.
//!
//! ```text
//! Machine + input  -->  Data  -->  Program  -->  Walker: the steps out of a node
//! ```
//!
//! A node is a cell and a *layer*: one number for the machine's own state, the waypoints visited, and
//! the user's states. Everything here is in the input's coordinates, as the formulas are.

mod assemble;
mod compiler;
mod data;
mod digits;
mod refusal;
mod scores;
mod walker;

pub(crate) use data::{Data, Held};
pub(crate) use digits::{Digit, Layers};
pub(crate) use refusal::{Cause, Refusal};
pub(crate) use scores::{Joining, Score, Scoring};
pub(crate) use walker::{Landing, Walker};

use crate::Move;
use crate::area::Pos;
use crate::formula::{Array, Code, Id, Mark};
use crate::machine::{Formulas, Machine};
use crate::problem::Problem;

/// Where the variables of a step are kept.
pub(crate) mod slot {
    /// The first of four slots for the cell entered, in the order of
    /// [`CELL`](crate::machine::CELL).
    pub const ENTERED: usize = 0;
    /// The first of four slots for the cell left, in the same order.
    pub const LEFT: usize = 4;
    /// The offsets of a jump.
    pub const OFFSETS: usize = 8;
    /// The score so far, as an integer or as a float.
    pub const SCORE: usize = 10;
    pub const CHOICES: usize = 12;
    /// A bit for each variable that is neither a state nor a choice.
    pub const OF_CELLS: u64 = (1 << CHOICES) - 1;
    /// The states before the step.
    pub const STATES: usize = 20;
    /// What each assignment of `update` came to.
    pub const ASSIGNED: usize = 64;
}

/// All that an engine needs to find the steps out of any node, and what they cost.
pub(crate) struct Program<'a> {
    pub problem: Problem<'a>,
    pub formulas: &'a Formulas,
    pub code: Code<'a>,
    /// The rows and columns of the input.
    pub shape: Pos,
    /// The numbers of the arrays that hold the cells and their characters.
    pub cells: usize,
    pub characters: Option<usize>,
    pub layers: Layers,
    /// The user's choices. A value for each of them packs into a *pick*, a number below `picks`.
    pub choices: Vec<Digit>,
    pub picks: u32,
    /// What each state begins at.
    pub firsts: Vec<Id>,
    /// The step of no length into the first cell.
    pub opening: CompiledMove,
    /// A step for each of the machine's costs, by its number.
    pub steps: Vec<CompiledMove>,
    /// The same steps, when they lead round to the first cell.
    pub closings: Vec<CompiledMove>,
    /// For each of the machine's own states, the number of each step out of it, and the state that
    /// the step leads to.
    pub ways_out: Vec<Vec<(usize, u64)>>,
    pub finish: Option<Id>,
    pub scoring: Scoring,
    /// The score before the first cell.
    pub initial: Score,
    /// About how long one step takes, in operations.
    pub work: usize,
}

/// All that one move does.
pub(crate) struct CompiledMove {
    /// The index of the move among the machine's moves.
    pub by: usize,
    pub offset: Offset,
    /// Whether each cell that its line touches must be open.
    pub keeps_clear: bool,
    /// The value of each assignment of `update`, in order.
    pub updates: Vec<Id>,
    /// The value of each of the user's states after the assignments.
    pub states: Vec<Id>,
    pub allow: Option<Id>,
    /// The cost of the step; or under a formula in `combine`, the score after the step. Either is
    /// negated under `max`. `None` leaves the score as it is.
    pub cost: Option<Id>,
    /// The user's own formula in `cost` or `combine`, without the weights and penalties.
    pub own_cost: Option<Id>,
}

#[derive(Clone, Copy)]
pub(crate) enum Offset {
    Fixed(Move),
    Jump([Id; 2]),
}

/// A best path, as an engine gives it.
pub(crate) struct Route {
    pub score: Score,
    /// Each node, with the pick of the step into it.
    pub visits: Vec<(u64, u32)>,
}

impl Program<'_> {
    #[inline(always)]
    pub fn cells(&self) -> &Array<'_> {
        &self.code.arrays[self.cells]
    }

    /// A cell as the [problem](Self::problem) sees it. This is its own inverse.
    #[inline(always)]
    pub fn turned<T>(&self, cell: (T, T)) -> (T, T) {
        self.problem.orientation.swap(cell)
    }

    #[inline(always)]
    pub fn is_in_corridor(&self, cell: Pos) -> bool {
        let (row, col) = self.turned(cell);
        self.problem.machine.corridor.is_none() || self.problem.span(row).contains(&col)
    }

    #[inline(always)]
    pub fn is_open(&self, cell: Pos) -> bool {
        self.cells().mark(cell) == Mark::Number && self.is_in_corridor(cell)
    }

    #[inline(always)]
    pub fn is_start(&self, cell: Pos) -> bool {
        self.problem.start.contains(self.turned(cell))
    }

    #[inline(always)]
    pub fn is_end(&self, cell: Pos) -> bool {
        self.problem.end.contains(self.turned(cell))
    }

    /// How many nodes there are. They are numbered from 0, cell by cell in reading order.
    pub fn node_count(&self) -> u64 {
        (self.shape.0 * self.shape.1) as u64 * self.layers.count
    }

    #[inline(always)]
    pub fn node(&self, (row, col): Pos, layer: u64) -> u64 {
        (row as u64 * self.shape.1 as u64 + col as u64) * self.layers.count + layer
    }

    /// The cell and the layer of a node.
    #[inline(always)]
    pub fn place(&self, node: u64) -> (Pos, u64) {
        let (cell, cols) = (node / self.layers.count, self.shape.1 as u64);
        (((cell / cols) as usize, (cell % cols) as usize), node % self.layers.count)
    }

    /// Whether it is known, from bounds on the costs, that no step makes a score better.
    pub fn never_improves(&self) -> bool {
        let mut costs = self.steps.iter().chain(&self.closings).filter_map(|step| step.cost);
        match self.scoring.joining {
            Joining::Sum => costs.all(|cost| self.code.bounds(cost).low >= 0.0),
            Joining::Worst => true,
            Joining::Formula => false,
        }
    }

    /// Whether it is known that each state's first value is within its range.
    pub fn begins_within_ranges(&self) -> bool {
        self.firsts.iter().zip(&self.layers.states).all(|(&first, digit)| {
            let bounds = self.code.bounds(first);
            digit.low as f64 <= bounds.low && bounds.high <= digit.high() as f64
        })
    }

    /// Every formula that a step works out.
    pub fn formulas_of_steps(&self) -> Vec<Id> {
        let of_step = |step: &CompiledMove| {
            [&step.updates[..], &step.states, step.allow.as_slice(), step.cost.as_slice()].concat()
        };
        self.steps.iter().flat_map(of_step).collect()
    }

    /// The offset of each step, if the machine is plain enough for the fast engines: a sum over
    /// fixed moves, with no waypoints, wrapping, closing, or corners to keep clear.
    pub fn plain_offsets(&self) -> Option<Vec<Move>> {
        let Machine {
            closed: false,
            wraps: false,
            ref waypoints,
            // These are all compiled into the steps.
            motion: _,
            automaton: _,
            costs: _,
            goal: _,
            combine: _,
            scores_start: _,
            formulas: _,
            // The answer is cut off afterwards.
            ceiling: _,
            // These are asked of each cell.
            starts: _,
            ends: _,
            corridor: _,
            walls: _,
            transposed: _,
            loops: _,
        } = *self.problem.machine
        else {
            return None;
        };
        let offset = |step: &CompiledMove| match step.offset {
            Offset::Fixed(offset) if !step.keeps_clear => Some(offset),
            _ => None,
        };
        let is_plain = waypoints.is_empty() && self.scoring.joining == Joining::Sum;
        self.steps.iter().map(offset).collect::<Option<_>>().filter(|_| is_plain)
    }
}
