//! The recurrences that take a front of scores through one block of rows, and the choice among them.

mod block;
mod choices;
pub(crate) mod corner;
mod dispatch;
mod endpoints;
mod front;
pub(crate) mod reach;
mod record;
mod relax;
mod ring;
mod rows;
mod scalar;
mod skew;
mod transitions;
pub(crate) mod wavefront;

pub(crate) use block::{Block, LocalCost, Pass};
pub(crate) use choices::{Packing, Segment, Trace, Walk, two_bits};
pub(crate) use dispatch::Swept;
pub(crate) use endpoints::{Endpoints, ScoredEnd, Seeds};
pub(crate) use front::{Front, Snapshot, front_len};
pub(crate) use record::Record;
pub(crate) use transitions::Transitions;

use crate::area::Area;
use crate::machine::{CostClass, Loops, Machine, Motion};
use crate::problem::Problem;
use crate::{Combine, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Rows,
    Corner,
    Wavefront,
    Reach,
    Transitions,
    /// For moves both ways along the row.
    TwoWay,
    /// A cell at a time, checking every sum.
    Scan,
}

impl Kernel {
    /// The fastest kernel that serves the problem.
    pub fn choose(problem: &Problem, endpoints: &Endpoints) -> Self {
        let goes = |sign| goes_along_row(problem.moves.iter().copied(), sign);
        match problem.machine.motion {
            Motion::Reach(_) => Self::Reach,
            Motion::Matrix => Self::Transitions,
            _ if !problem.goes_sideways() => Self::Rows,
            _ if problem.states.len() > 1 && rows::order(problem).is_some() => Self::Rows,
            _ if goes(-1) && scalar::two_way::serves(problem) => Self::TwoWay,
            _ if goes(-1) => Self::Scan,
            _ if corner::serves(problem.machine, problem.moves.iter().copied())
                && endpoints.start.hull.rows.len() == 1
                && endpoints.end.hull.rows.len() <= 1 =>
            {
                Self::Corner
            }
            _ => Self::Wavefront,
        }
    }

    /// Whether this kernel takes many rows at once, on a slant.
    pub fn is_slanted(self) -> bool {
        matches!(self, Self::Corner | Self::Wavefront)
    }

    /// The kernel for one block: this one if it suits the block, and otherwise `Scan`. Unless the
    /// sums are `safe` from overflow, only a kernel that checks them will do.
    pub fn for_block(
        self,
        problem: &Problem,
        endpoints: &Endpoints,
        area: &Area,
        safe: bool,
    ) -> Self {
        let (height, width) = (area.rows.len(), area.cols.len());
        let suits = match self {
            Self::Reach => true,
            Self::Corner => {
                let has_start = area.rows.contains(&endpoints.start.hull.rows.start);
                safe && height > 1
                    && (!has_start || corner::can_start(problem, endpoints, &area.cols))
            }
            // Long moves make the slant, and the steps that it must remember, outgrow the block.
            Self::Wavefront => {
                let history = wavefront::steps_back(problem) * problem.states.len();
                let is_compact = wavefront::lag(problem)
                    <= wavefront::MOST_LAG.min(8 * width / height)
                    && history * (height + problem.depth()) <= (width * height).max(4096);
                safe && height >= 4 && is_compact
            }
            Self::Rows | Self::TwoWay if problem.goes_sideways() => {
                let waypoint_row =
                    endpoints.seeds.as_ref().map(|_| endpoints.start.hull.rows.start);
                safe && waypoint_row.is_none_or(|row| !area.rows.contains(&row))
            }
            Self::Rows | Self::TwoWay | Self::Transitions | Self::Scan => safe,
        };
        if suits { self } else { Self::Scan }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Corner | Self::Wavefront => "wavefront",
            Self::Reach => "jumps",
            Self::Transitions => "transitions",
            Self::TwoWay | Self::Scan => "scan",
        }
    }

    pub fn packing(self, problem: &Problem, near_start: bool) -> Packing {
        match self {
            _ if problem.machine.motion.is_between_columns() => Packing::Columns,
            Self::Rows | Self::TwoWay | Self::Scan => Packing::Rows { near_start },
            Self::Wavefront => Packing::Steps { near_start, lag: wavefront::lag(problem) },
            Self::Corner => Packing::Strips,
            Self::Reach | Self::Transitions => Packing::Columns,
        }
    }
}

/// Whether the kernels can take this machine, if it has an orientation that a sweep can follow.
pub(crate) fn serves(machine: &Machine) -> bool {
    let Machine {
        motion,
        automaton,
        costs,
        goal: _,
        ceiling: _,
        combine,
        scores_start: _,
        starts: _,
        waypoints: _,
        ends: _,
        closed,
        transposed: _,
        wraps: _,
        corridor: _,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = machine
    else {
        return false;
    };
    // A sweep keeps neither the cells nor the states that a closing step would depend on.
    let can_close =
        *combine == Combine::Sum && costs.class <= CostClass::Weighted && automaton.is_single();
    let can_combine = match (combine, motion) {
        (Combine::Sum, _) | (Combine::Worst, Motion::Steps(_)) => true,
        (Combine::Worst, Motion::Reach(reach)) => {
            machine.with_shifts_as_steps(reach.columns.or_max()).is_some()
        }
        (Combine::Worst, Motion::Matrix) => false,
    };
    can_combine && costs.class <= CostClass::Neighbours && (can_close || !closed)
}

/// Whether kernels must be given a [`LocalCost`] for each step of the `moves`.
pub(crate) fn needs_local_costs(machine: &Machine) -> bool {
    !machine.motion.is_between_columns()
        && (machine.costs.has_terms() || machine.combine == Combine::Worst)
}

/// Whether one of `moves` stays in its row, and goes right (1) or left (-1).
pub(crate) fn goes_along_row(mut moves: impl Iterator<Item = Move>, sign: isize) -> bool {
    moves.any(|step| step.dr == 0 && step.dc.signum() == sign)
}

/// The first row that is too far below every start for a path's first step to reach it.
pub(crate) fn settled_row(problem: &Problem, endpoints: &Endpoints) -> usize {
    endpoints.start.hull.rows.end + problem.depth()
}
