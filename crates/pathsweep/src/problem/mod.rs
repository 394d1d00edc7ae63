//! The machine, laid over a grid of one shape, in one orientation.

mod convert;
mod corridor;
mod costs;
mod feed;
mod feeds;
mod orientation;
mod outcome;
mod places;
mod stage;
mod task;
mod terms;

use std::sync::Arc;

pub(crate) use costs::Largest;
pub(crate) use feed::{Feed, Holding, Stream};
pub(crate) use feeds::{Feeds, Window, check_penalties_fit};
pub(crate) use orientation::Orientation;
pub(crate) use outcome::{Outcome, Outcomes, report};
use places::PlaceView;
pub(crate) use places::{CellSet, cells_in_input};
pub(crate) use stage::{Staging, Target, flag_blocked, forbidden, has_wall_value};
pub(crate) use task::{Settings, Task};
pub(crate) use terms::{Form, GridTerm, Operand, StepCost, cells_between};

use crate::algebra::Lane;
use crate::area::Pos;
use crate::machine::{Machine, Motion, States};
use crate::{Combine, Error, Move, Place, Result};

#[derive(Clone, Debug)]
pub(crate) struct Problem<'a> {
    pub machine: &'a Machine,
    pub orientation: Orientation,
    pub rows: usize,
    pub cols: usize,
    /// Each step of the machine, turned and [fitted](Self::fit) to this grid.
    pub moves: Vec<Move>,
    pub states: Arc<States>,
    pub start: CellSet,
    pub end: CellSet,
    pub waypoints: Vec<Pos>,
}

impl<'a> Problem<'a> {
    /// Lays `machine` over an input of `shape`.
    pub fn new(machine: &'a Machine, orientation: Orientation, shape: Pos) -> Result<Self> {
        if shape.0 == 0 || shape.1 == 0 {
            return Err(
                Error::input("the grid is empty").advise("give it at least one row and one column")
            );
        }
        let ((rows, cols), view) =
            (orientation.swap(shape), PlaceView { machine, orientation, shape });
        let waypoints =
            machine.waypoints.iter().map(|&place| Ok(view.resolve("via", place)?.corner()));
        let mut problem = Self {
            machine,
            orientation,
            rows,
            cols,
            moves: Vec::new(),
            states: machine.states(shape),
            start: CellSet::new("start", &machine.starts, view)?,
            end: CellSet::new("end", &machine.ends, view)?,
            waypoints: waypoints.collect::<Result<_>>()?,
        };
        let steps =
            machine.motion.steps().iter().map(|&step| orientation.turn(step, machine.transposed));
        problem.moves = steps.map(|step| problem.fit(step)).collect();
        problem.check_corridor()?;
        Ok(problem)
    }

    /// The shortest step that has the same effect as `step` on this grid, so that a very long step,
    /// which always leaves the grid, needs no wide margins. No step is cut to less than 2, or a
    /// kernel could mistake it for a common move.
    fn fit(&self, step: Move) -> Move {
        let clip =
            |step: isize, count: usize| step.clamp(-(count.max(2) as isize), count.max(2) as isize);
        let dc = if self.machine.wraps {
            step.dc % self.cols as isize
        } else {
            clip(step.dc, self.cols)
        };
        Move::new(clip(step.dr, self.rows), dc)
    }

    /// Whether `step` stays on the grid from some cell, or may close a path round its edge.
    fn has_room_for(&self, step: Move) -> bool {
        (self.machine.closed || step.dr.unsigned_abs() < self.rows)
            && (self.machine.wraps || step.dc.unsigned_abs() < self.cols)
    }

    /// The cells that the `places` of a `key` name.
    pub fn cells_of(&self, key: &str, places: &[Place]) -> Result<CellSet> {
        let (machine, orientation) = (self.machine, self.orientation);
        CellSet::new(
            key,
            places,
            PlaceView { machine, orientation, shape: orientation.swap(self.shape()) },
        )
    }

    /// The most that a path may score, which is infinity if the machine sets no ceiling.
    #[inline(always)]
    pub fn ceiling(&self) -> f64 {
        self.machine.ceiling.map_or(f64::INFINITY, |ceiling| ceiling.to_f64())
    }

    /// Whether a `score` from a search belongs to a path and is within the ceiling. A score above
    /// the ceiling may not be final.
    #[inline(always)]
    pub fn is_reached<T: Lane>(&self, score: T) -> bool {
        !score.is_wall() && score.to_number().to_f64() <= self.ceiling()
    }

    /// The nodes that a cell has: one for each state, for each number of waypoints visited.
    pub fn layers(&self) -> usize {
        self.states.len() * (self.waypoints.len() + 1)
    }

    /// The sets of starts that must be solved apart. Under `closed` that is each start by itself,
    /// since whether a path closes depends on where it began.
    pub fn start_groups(&self) -> impl Iterator<Item = CellSet> {
        let each = self.start.cells().take_while(|_| self.machine.closed).map(CellSet::cell);
        each.chain((!self.machine.closed).then(|| self.start.clone()))
    }

    pub fn shape(&self) -> Pos {
        (self.rows, self.cols)
    }

    /// How many rows down the longest step goes, and at least 1.
    pub fn depth(&self) -> usize {
        self.moves.iter().map(|step| step.dr.unsigned_abs()).fold(1, usize::max)
    }

    pub fn goes_sideways(&self) -> bool {
        self.moves.iter().any(|step| step.dr == 0)
    }

    /// Where `step` leads from a cell, if that is on the grid.
    #[inline(always)]
    pub fn after(&self, (row, col): Pos, step: Move) -> Option<Pos> {
        let (row, mut col) = (row.wrapping_add_signed(step.dr), col.wrapping_add_signed(step.dc));
        if col >= self.cols && self.machine.wraps {
            col = if step.dc < 0 { col.wrapping_add(self.cols) } else { col - self.cols };
        }
        (row < self.rows && col < self.cols).then_some((row, col))
    }

    /// Where `step` comes from to reach a cell, if that is on the grid.
    #[inline(always)]
    pub fn before(&self, cell: Pos, step: Move) -> Option<Pos> {
        self.after(cell, Move::new(-step.dr, -step.dc))
    }

    /// The number of the cost of a step between two columns, if `reach` or `transitions` has one.
    /// Under `reach` it is the length of the shift.
    pub fn shift(&self, from: usize, to: usize) -> Option<usize> {
        let Motion::Reach(reach) = self.machine.motion else {
            return self.machine.motion.is_between_columns().then_some(0);
        };
        let direct = from.abs_diff(to);
        let shift = if self.machine.wraps { direct.min(self.cols - direct) } else { direct };
        (shift <= reach.columns.or_max() && !(reach.must_shift && shift == 0)).then_some(shift)
    }

    /// At most how many cells it takes to price one step. Work is counted in these, since a long
    /// step whose line must be clear reads thousands.
    pub fn work_per_step(&self) -> usize {
        let crossed = |by: usize| self.machine.costs[by].cells_crossed();
        1 + (0..self.moves.len()).map(|by| self.touched(by).len() + crossed(by)).max().unwrap_or(0)
    }

    /// About how much work it takes to price every way into a node, counting a start as one.
    pub fn work_per_node(&self) -> usize {
        1 + self.moves.len() * self.work_per_step() + 2 * self.longest_shift()
    }

    /// The longest shift that `reach` or `transitions` allows on this grid.
    pub fn longest_shift(&self) -> usize {
        let room = if self.machine.wraps { self.cols / 2 } else { self.cols - 1 };
        match self.machine.motion {
            Motion::Steps(_) => 0,
            Motion::Reach(reach) => reach.columns.or_max().min(room),
            Motion::Matrix => room,
        }
    }

    /// Whether a `reach` lets a step go from any column to any other.
    pub fn reaches_every_column(&self) -> bool {
        let room = if self.machine.wraps { self.cols / 2 } else { self.cols - 1 };
        self.machine.motion.reach().is_some_and(|reach| reach.columns.or_max() >= room)
    }

    /// Whether a `reach` [spans every column](Self::reaches_every_column), and each further column
    /// of a shift costs the same. The paths that come to a column from one side can then be carried
    /// along the row.
    pub fn has_running_reach(&self) -> bool {
        let is_squared = self.machine.motion.reach().is_some_and(|reach| reach.power == 2);
        self.reaches_every_column()
            && !(self.machine.costs.is_weighted() && (is_squared || self.machine.wraps))
    }

    /// The machine with a short reach spelled out as steps, which vector kernels can take.
    pub fn spell_out_reach(&self) -> Option<Machine> {
        match self.machine.combine {
            Combine::Sum => self.machine.with_shifts_as_steps(self.longest_shift()),
            // Use the whole reach, as the plan did: it was made before the grid's width was known.
            Combine::Worst => {
                self.machine.with_shifts_as_steps(self.machine.motion.reach()?.columns.or_max())
            }
        }
    }

    #[inline]
    pub fn to_input(&self, cell: Pos) -> Pos {
        self.orientation.cell_to_input(cell, self.shape())
    }
}
