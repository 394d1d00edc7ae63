//! What a question asks of its input and of the budget, beyond what a solve does.
//!
//! A question works in stages, and each stage refuses a budget that is too small for itself. But the
//! budget that a refusal names must do for the later stages too, so it is raised here.

use super::{Method, Plan};
use crate::area::{Pos, UNKNOWN_HEIGHT};
use crate::machine::{Machine, Motion};
use crate::{Error, ErrorKind, graph};

/// The most bytes that any question keeps for a node, leaving out the digits of a count.
const NODE_BYTES: usize = 64;
/// The rows to allow for in a stream that does not say how many it has.
const LIKELY_ROWS: usize = 4096;

/// What a question needs: whether its input is held, and how much it keeps for each node.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// Whether the input must be held.
    pub holds: bool,
    pub keeps: Keeps,
}

/// What a question keeps for each node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeps {
    /// Only the scores that a solve keeps.
    Scores,
    /// A few numbers.
    Values,
    /// A count modulo some number.
    Remainders,
    /// An exact count, which grows with the grid.
    Counts,
}

impl Demand {
    pub const SOLVE: Self = Self { holds: false, keeps: Keeps::Scores };
    pub const QUESTION: Self = Self { holds: true, keeps: Keeps::Values };

    /// Makes a solve's `refusal` of an input of `shape` name a budget that suits this question too.
    pub(super) fn raise(
        self,
        refusal: Error,
        (machine, plan): (&Machine, Plan),
        shape: Pos,
    ) -> Error {
        let Some(named) = refusal.budget_needed().filter(|_| self.keeps != Keeps::Scores) else {
            return refusal;
        };
        let (rows, cols) = plan.orientation.swap(shape);
        let rows = if rows == UNKNOWN_HEIGHT { LIKELY_ROWS } else { rows };
        let digits =
            if self.keeps == Keeps::Counts { count_bytes(machine, (rows, cols)) } else { 0 };
        // A sweep counts in a ring of the rows that one step spans.
        let kept_rows = match plan.method == Method::Sweep && self.is_count() {
            true => rows.min(2 * deepest_step(machine, plan)) + 2,
            false => rows,
        };
        let kept = plan.orientation.swap((kept_rows, cols));
        let Ok(grid) = graph::bytes_needed(machine, plan.orientation, kept, 0) else {
            return refusal;
        };
        let nodes = kept_rows as u128 * cols as u128 * machine.layers(shape) as u128;
        // Up to half of a budget goes to holding the input.
        let more = 2 * (grid + nodes * (NODE_BYTES + digits) as u128);
        Error::new(ErrorKind::Memory, "what this question keeps does not fit in the budget")
            .raise_budget_to(named + more)
    }

    /// Like [`raise`](Self::raise), for a refusal by the question's own engine. Only a count needs
    /// this, since only a count has later stages: it may first find the best score, and its digits
    /// grow as it goes.
    pub(super) fn raise_for_counts(
        self,
        refusal: Error,
        plan: (&Machine, Plan),
        shape: Pos,
    ) -> Error {
        if self.is_count() { self.raise(refusal, plan, shape) } else { refusal }
    }

    fn is_count(self) -> bool {
        matches!(self.keeps, Keeps::Remainders | Keeps::Counts)
    }
}

fn deepest_step(machine: &Machine, plan: Plan) -> usize {
    let steps = machine.motion.steps().iter();
    let depths =
        steps.map(|&step| plan.orientation.turn(step, machine.transposed).dr.unsigned_abs());
    depths.fold(1, usize::max)
}

/// An estimate of the bytes in one exact count of the paths across a grid of this shape. It falls
/// short only for paths that wind to and fro over much of the grid.
fn count_bytes(machine: &Machine, (rows, cols): Pos) -> usize {
    let (steps, ways) = match &machine.motion {
        Motion::Steps(steps) => (rows.saturating_add(cols), steps.len()),
        Motion::Reach(reach) => (rows, reach.columns.or_max().saturating_mul(2).min(cols) + 1),
        Motion::Matrix => (rows, cols),
    };
    let bits = |choices: usize| choices.max(1).ilog2() as usize + 1;
    // A path that can go both ways along a row may leave it at any column.
    let exit_bits = if machine.automaton.bars_reversing() { bits(rows.max(cols)) } else { 0 };
    // A big integer doubles its allocation as it grows, so allow two bytes for every eight bits.
    64 + steps.saturating_mul(bits(ways) + exit_bits) / 4
}
