//! The rules, laid over a grid of one shape, in one orientation.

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
pub(crate) use feeds::{Feeds, Window};
pub(crate) use orientation::Orientation;
pub(crate) use outcome::{Outcome, Outcomes, report};
use places::PlaceView;
pub(crate) use places::{CellSet, ends_in_input};
pub use stage::has_blocked_cell;
pub(crate) use stage::{Staging, Target};
pub(crate) use task::{Settings, Task};
pub(crate) use terms::{Form, Operand, StepCost, Term};

use crate::area::Pos;
use crate::rules::{Memory, States, Steps};
use crate::{Combine, Error, Move, Result, Rules, Spacing};

#[derive(Clone, Debug)]
pub(crate) struct Problem<'a> {
    pub rules: &'a Rules,
    pub orientation: Orientation,
    pub rows: usize,
    pub cols: usize,
    /// Each step of the rules' moves, turned and [fitted](Self::fit) to this grid.
    pub moves: Vec<Move>,
    pub states: Arc<States>,
    pub start: CellSet,
    pub end: CellSet,
    pub via: Vec<Pos>,
}

impl<'a> Problem<'a> {
    /// Lays `rules` over an input of `shape`.
    pub fn new(rules: &'a Rules, orientation: Orientation, shape: Pos) -> Result<Self> {
        if shape.0 == 0 || shape.1 == 0 {
            return Err(Error::input("the grid is empty; give it at least one row and one column"));
        }
        if rules.spacing == Some(Spacing::Map) {
            return Err(Error::rules("`spacing` is map, but this grid lies on no map")
                .advise("give the height and the width of a cell"));
        }
        let ((rows, cols), view) =
            (orientation.swap(shape), PlaceView { rules, orientation, shape });
        let via = rules.via.iter().map(|&place| Ok(view.resolve("via", place)?.corner()));
        let mut problem = Self {
            rules,
            orientation,
            rows,
            cols,
            moves: Vec::new(),
            states: rules
                .states
                .clone()
                .unwrap_or_else(|| Memory::new(rules, shape).build().into()),
            start: CellSet::new("start", &rules.start, view)?,
            end: CellSet::new("end", &rules.end, view)?,
            via: via.collect::<Result<_>>()?,
        };
        let steps =
            rules.steps.moves().iter().map(|rule| orientation.turn(rule.step, rules.transpose));
        problem.moves = steps.map(|step| problem.fit(step)).collect();
        problem.check_bounds()?;
        Ok(problem)
    }

    /// The shortest step that does what `step` does on this grid. So a step that always leaves the
    /// grid costs no room. It stays at least 2 long, so that no kernel takes it for a common move.
    fn fit(&self, step: Move) -> Move {
        let clip =
            |step: isize, count: usize| step.clamp(-(count.max(2) as isize), count.max(2) as isize);
        let dc =
            if self.rules.wrap { step.dc % self.cols as isize } else { clip(step.dc, self.cols) };
        Move::new(clip(step.dr, self.rows), dc)
    }

    /// Whether `step` stays on the grid from some cell, or may close a path round its edge.
    fn has_room_for(&self, step: Move) -> bool {
        (self.rules.closed || step.dr.unsigned_abs() < self.rows)
            && (self.rules.wrap || step.dc.unsigned_abs() < self.cols)
    }

    /// The nodes that a cell has: one for each state, for each number of `via` cells visited.
    pub fn layers(&self) -> usize {
        self.states.len() * (self.via.len() + 1)
    }

    /// The sets of starts that must be solved apart. Under `closed` that is each start by itself,
    /// since whether a path closes depends on where it began.
    pub fn start_groups(&self) -> impl Iterator<Item = CellSet> {
        let each = self.start.cells().take_while(|_| self.rules.closed).map(CellSet::cell);
        each.chain((!self.rules.closed).then(|| self.start.clone()))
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
        if col >= self.cols && self.rules.wrap {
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
        let Steps::Reach(reach) = self.rules.steps else {
            return self.rules.steps.are_between_columns().then_some(0);
        };
        let direct = from.abs_diff(to);
        let shift = if self.rules.wrap { direct.min(self.cols - direct) } else { direct };
        (shift <= reach.columns.or_max() && !(reach.must_shift && shift == 0)).then_some(shift)
    }

    /// About how many ways lead into a node, counting a start as one.
    pub fn ways_per_node(&self) -> usize {
        1 + self.moves.len() + 2 * self.longest_shift()
    }

    /// The longest shift that `reach` or `transitions` allows on this grid.
    pub fn longest_shift(&self) -> usize {
        let room = if self.rules.wrap { self.cols / 2 } else { self.cols - 1 };
        match self.rules.steps {
            Steps::Moves(_) => 0,
            Steps::Reach(reach) => reach.columns.or_max().min(room),
            Steps::Transitions => room,
        }
    }

    /// The rules with a short `reach` spelled out as moves, which vector kernels can take.
    pub fn spell_out_reach(&self) -> Option<Rules> {
        match self.rules.combine {
            Combine::Sum => self.rules.with_shifts_as_moves(self.longest_shift()),
            // The plan was made before the grid's width was known.
            Combine::Worst => self.rules.with_shifts_as_moves(self.rules.reach()?.or_max()),
        }
    }

    #[inline]
    pub fn to_input(&self, cell: Pos) -> Pos {
        self.orientation.cell_to_input(cell, self.shape())
    }
}
