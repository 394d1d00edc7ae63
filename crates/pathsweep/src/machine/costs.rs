//! What each way costs, as data: some constants, and some terms that read the grids.

use std::sync::Arc;

use crate::{Move, Number};

/// What a term reads. If any value that it reads is a wall, the step is not legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reads {
    /// The cell entered.
    Entered,
    /// The mean of the cells left and entered.
    Mean,
    /// The size of the difference between the cells left and entered.
    Difference,
    /// Each cell between the two ends of the step that its line touches.
    Touched,
    /// A cell that a long step crosses: the one from which this move leads to the cell entered.
    Crossed(Move),
    /// The grid of costs that has this number, read at the cell entered.
    Grid(usize),
}

/// A value near the cell entered, times a factor. With a factor of 0 it only guards the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub reads: Reads,
    pub factor: Number,
}

/// The cost of a [`Way`](super::Way). Its parts are added in the order of these fields, which fixes
/// the rounding.
#[derive(Clone, Debug)]
pub(crate) struct Cost {
    /// The number of the step that it prices.
    pub by: usize,
    pub penalty: Number,
    /// An extra cost for coming from certain states, such as the penalty for a turn.
    pub surcharge: Option<Number>,
    /// The terms that read a grid of costs, or cells between the step's two ends.
    pub others: Vec<Term>,
    /// The term for the step's own cells.
    pub cells: Term,
    /// For each row that the step may enter, a multiplier for the factors of the terms that read
    /// cells. It is empty unless the step's length varies from row to row.
    pub stretches: Arc<[f64]>,
}

/// How much it takes to work out the costs of a machine. Each class includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CostClass {
    /// Each cost is just the cell entered.
    Cell,
    /// Each cost is `weight * cell + penalty`.
    Weighted,
    /// Costs may also read grids of costs.
    Grids,
    /// Costs may also read cells other than the one entered.
    Neighbours,
    /// Costs may also vary by row.
    ByRow,
}

/// The costs of a machine, indexed by [`Way::cost`](super::Way::cost). There are none unless the
/// machine lists its steps. The cost of each step comes first, in the order of the steps, and any
/// costs with a surcharge follow.
#[derive(Clone, Debug)]
pub(crate) struct Costs {
    pub(super) list: Vec<Cost>,
    pub class: CostClass,
    /// The names of the grids of costs, in the order of their numbers.
    pub grids: Vec<String>,
    /// Whether scores are floats even if every grid holds integers.
    pub is_float: bool,
}

impl Cost {
    /// The number of the grid of costs that this cost reads, if it reads one.
    pub fn grid(&self) -> Option<usize> {
        self.others.iter().find_map(|term| match term.reads {
            Reads::Grid(number) => Some(number),
            _ => None,
        })
    }

    /// How many cells the step pays for between its two ends.
    pub fn cells_crossed(&self) -> usize {
        self.others.iter().filter(|term| matches!(term.reads, Reads::Crossed(_))).count()
    }

    /// The simplest class that includes this cost.
    pub(super) fn class(&self) -> CostClass {
        let of_term = |term: &Term| match term.reads {
            Reads::Entered if term.factor.to_f64() == 1.0 => CostClass::Cell,
            Reads::Entered => CostClass::Weighted,
            Reads::Grid(_) => CostClass::Grids,
            Reads::Mean | Reads::Difference | Reads::Touched | Reads::Crossed(_) => {
                CostClass::Neighbours
            }
        };
        if !self.stretches.is_empty() {
            return CostClass::ByRow;
        }
        let has_constant = self.penalty.to_f64() != 0.0 || self.surcharge.is_some();
        let least = if has_constant { CostClass::Weighted } else { CostClass::Cell };
        self.others.iter().chain([&self.cells]).map(of_term).fold(least, Ord::max)
    }
}

impl Costs {
    /// Whether any step costs something other than the cell that it enters.
    #[inline(always)]
    pub fn is_weighted(&self) -> bool {
        self.class >= CostClass::Weighted
    }

    /// Whether a cost takes more than a weight, a penalty and the cell entered.
    #[inline(always)]
    pub fn has_terms(&self) -> bool {
        self.class >= CostClass::Grids
    }

    /// Whether a step looks at cells other than the one that it enters.
    #[inline(always)]
    pub fn reads_neighbours(&self) -> bool {
        self.class >= CostClass::Neighbours
    }

    /// Whether a step pays for the cell that it leaves, as well as the one that it enters.
    pub fn pays_for_both_cells(&self) -> bool {
        self.first().is_some_and(|cost| cost.cells.reads != Reads::Entered)
    }

    pub fn has_surcharges(&self) -> bool {
        self.last().is_some_and(|cost| cost.surcharge.is_some())
    }
}

impl std::ops::Deref for Costs {
    type Target = [Cost];

    #[inline(always)]
    fn deref(&self) -> &[Cost] {
        &self.list
    }
}
