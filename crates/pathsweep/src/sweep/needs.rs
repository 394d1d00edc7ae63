//! How much memory a sweep needs.

use super::Leg;
use crate::Result;
use crate::area::{Pos, UNKNOWN_HEIGHT};
use crate::kernel::{
    Kernel, Packing, Record, Transitions, corner, front_len, needs_local_costs, reach, wavefront,
};
use crate::machine::Machine;
use crate::problem::{Feed, Orientation, Problem, Task};
use crate::runtime::Budget;
use crate::simd::MOST_LANES;

/// The bytes of the widest lane type.
const WORD: usize = size_of::<f64>();

/// The memory that a sweep needs, in bytes.
pub(super) struct Needs {
    /// What the front and the rest take, whatever the blocks.
    pub fixed: u128,
    /// What a block needs for each of its cells, and for each of its rows.
    pub cell_bytes: usize,
    pub row_bytes: u128,
    /// How many values a block holds for each cell.
    pub layers: usize,
}

impl Needs {
    pub fn new(task: &Task, problem: &Problem, kernel: Kernel, leg: &Leg) -> Self {
        let (machine, feeds) = (problem.machine, &task.feeds);
        let (cols, widest, word) =
            (problem.cols as u128, problem.widest_span() as u128, WORD as u128);
        let (costs, grids) = if needs_local_costs(machine) {
            (problem.cost_count(), machine.costs.grids.len())
        } else {
            (0, 0)
        };
        // The rest of a cost takes a layer of its own only if it reads neighbours or has a
        // surcharge. Otherwise it is one row, or a grid of penalties as it stands.
        let rests = if machine.costs.reads_neighbours() || machine.costs.has_surcharges() {
            costs
        } else {
            0
        };
        let layers = 1 + grids + rests + usize::from(leg.records);

        let snapshot = (problem.depth() * problem.states.len()) as u128 * widest;
        let working = match kernel {
            Kernel::Reach => widest * reach::COLUMN_BYTES as u128,
            Kernel::Transitions => {
                cols * cols * (Transitions::<f64>::ENTRY_BYTES + 2 * WORD) as u128
            }
            Kernel::Wavefront => (costs * wavefront::SLANTED_BYTES) as u128,
            Kernel::Corner if leg.records => {
                corner::strip_rows(MOST_LANES) as u128
                    * (widest + Record::<f64>::PADDING as u128)
                    * word
            }
            _ => 0,
        };
        let beside = match (machine.costs.reads_neighbours(), machine.wraps) {
            (false, _) => 0,
            (true, wrap) => {
                4 * (problem.side_reach() + MOST_LANES) as u128 + if wrap { cols } else { 0 }
            }
        };
        let above = if beside > 0 { 2 * problem.depth() as u128 * (widest + beside) } else { 0 };
        let fixed = (front_len(problem) + 2 * snapshot + above + (costs + grids) as u128 * cols)
            * word
            + working
            + machine.state_bytes(task.shape());

        // A byte more, for whether a path begins at the cell.
        let packing = if machine.motion.is_between_columns() {
            Packing::Columns
        } else {
            Packing::Rows { near_start: true }
        };
        let choice_bytes =
            if leg.with_path { 1 + packing.size(problem, (1, 8), 8).div_ceil(8) } else { 0 };
        let all_feeds = || feeds.grids[..grids].iter().chain([&feeds.cells]);
        let lazy = all_feeds().filter(|feed| matches!(feed, Feed::Lazy(_))).count();
        let buffers = all_feeds().filter(|feed| feed.has_buffer()).count() as u128;
        let padding = beside + if leg.records { Record::<f64>::PADDING as u128 } else { 0 };
        Self {
            fixed,
            cell_bytes: (layers + lazy) * WORD + choice_bytes,
            row_bytes: buffers * cols * (word + 1) + padding * word,
            layers,
        }
    }
}

/// Refuses a machine whose states alone would pass the `budget`, before they are built. The size that
/// it names is generous, since the true needs are worked out from the states.
pub(crate) fn afford_states(
    machine: &Machine,
    orientation: Orientation,
    shape: Pos,
    budget: Budget,
) -> Result<()> {
    let bytes = machine.state_bytes(shape);
    if bytes <= budget.for_engine() as u128 {
        return Ok(());
    }
    let (rows, cols) = orientation.swap(shape);
    let steps =
        machine.motion.steps().iter().map(|&step| orientation.turn(step, machine.transposed));
    let (down, across) = steps.fold((1, 0), |(down, across), step| {
        (step.dr.unsigned_abs().max(down), step.dc.unsigned_abs().max(across))
    });
    let lines = 3 * down.min(rows.clamp(2, UNKNOWN_HEIGHT)) + 2;
    let width = cols as u128 + 2 * (across.min(cols) + 2 * MOST_LANES) as u128;
    let values =
        (machine.state_count(shape) * lines + 8 * machine.motion.steps().len() + 8) as u128 * width;
    let costs = (2 * machine.motion.steps().len() * wavefront::SLANTED_BYTES) as u128;
    let each = bytes
        + values * WORD as u128
        + if needs_local_costs(machine) { costs } else { 0 }
        + (1 << 16);
    budget
        .afford("tracking these moves and run limits", each * machine.goal.each().len() as u128)
        .map(drop)
}
