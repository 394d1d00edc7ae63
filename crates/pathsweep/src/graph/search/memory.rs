//! Keeping a search to its budget.

use super::{NODE_BYTES, tiles};
use crate::area::Pos;
use crate::machine::Machine;
use crate::problem::Orientation;
use crate::runtime::Budget;
use crate::{Error, Result, graph};

const WORK: &str = "these moves can loop, and searching the whole grid";

/// The memory that a search may take. How much it needs depends on how far it has to go, so every
/// refusal names the budget for the whole grid, which is sure to do.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    budget: Budget,
    /// The most that tiles or Dijkstra's search need for the whole grid.
    whole_grid: u128,
}

impl Allowance {
    /// The allowance for searching an input of this `shape`.
    pub fn new(
        machine: &Machine,
        orientation: Orientation,
        shape: Pos,
        budget: Budget,
    ) -> Result<Self> {
        let mut whole_grid = graph::bytes_needed(machine, orientation, shape, NODE_BYTES)?
            + window_bytes(machine, shape, budget, graph::STRIPE);
        if tiles::serve(machine, shape) {
            whole_grid =
                whole_grid.max(tiles::Footprint::new::<f64>(machine, shape, budget).of(shape));
        }
        Ok(Self { budget: budget.grown_for(whole_grid), whole_grid })
    }

    pub fn bytes(self) -> u128 {
        self.budget.for_engine() as u128
    }

    pub fn covers_whole_grid(self) -> bool {
        self.whole_grid <= self.bytes()
    }

    /// What is left once the whole grid is paid for.
    pub fn beyond_whole_grid(self) -> u128 {
        self.bytes().saturating_sub(self.whole_grid)
    }

    pub fn afford_whole_grid(self) -> Result<()> {
        self.budget.afford(WORK, self.whole_grid).map(drop)
    }

    /// Fails if the budget cannot cover the bytes that a search is known to need.
    pub fn afford(self, needed: u128) -> Result<()> {
        self.budget.afford(WORK, needed).map(drop).or_else(|_| self.afford_whole_grid())
    }

    /// The error for a search that has used up its budget.
    #[cold]
    pub fn exhausted(self) -> Error {
        let refused = self.budget.afford(WORK, self.whole_grid.max(self.bytes() + 1));
        refused.expect_err("this is more than the engine's part of the budget")
    }
}

/// The bytes that it takes to read `rows` rows at once from an input of `shape`. If the input is
/// held in a spool, the rows come whole, with a flag for each cell, and one more is on its way.
pub(super) fn window_bytes(machine: &Machine, shape: Pos, budget: Budget, rows: usize) -> u128 {
    let (height, width) = Orientation::upright(machine.transposed).swap(shape);
    let row_bytes = (1 + machine.costs.grids.len()) * (size_of::<f64>() + 1);
    budget.held_share.map_or(0, |_| ((rows.min(height) + 1) * row_bytes) as u128 * width as u128)
}
