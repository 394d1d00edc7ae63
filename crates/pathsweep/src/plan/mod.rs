//! Choosing how to solve: which engine, in which frame, and whether the input must be held first.

mod blocks;
mod kernel;
mod sharing;

pub(crate) use blocks::{Blocks, settled_row};
pub(crate) use kernel::Kernel;
pub(crate) use sharing::{Sharing, Split};

use crate::budget::afford;
use crate::engine::{STRIPE, corner, search, table};
use crate::frame::{Frame, Pos};
use crate::grid::Supply;
use crate::{Engine, Error, Move, Place, Result, RowSource, Rules, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Sweep,
    Table,
    Search,
    Exhaustive,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub method: Method,
    pub frame: Frame,
}

impl Plan {
    pub fn new(solver: &Solver, input: &Supply) -> Result<Self> {
        let rules = solver.rules;
        let whole = |method| Self { method, frame: Frame::upright(rules.transpose) };
        match solver.engine {
            Engine::Auto if rules.can_loop => Ok(whole(Method::Search)),
            engine if rules.can_loop => Err(Error::rules(format!(
                "these moves can loop, so the `{engine}` engine would never finish; use the `auto` engine, which searches"
            ))),
            Engine::Table => Ok(whole(Method::Table)),
            Engine::Exhaustive => Ok(whole(Method::Exhaustive)),
            Engine::Auto => {
                let frames = [rules.transpose, !rules.transpose]
                    .map(|transposed| sweep_frame(rules, transposed));
                let frame = frames
                    .into_iter()
                    .flatten()
                    .min_by_key(|&frame| drawbacks(rules, frame, input));
                Ok(frame
                    .map_or(whole(Method::Table), |frame| Self { method: Method::Sweep, frame }))
            }
        }
    }

    /// If this is a sweep along the rules' columns, the one along their rows.
    pub fn unturned(self, rules: &Rules) -> Option<Self> {
        let frame = sweep_frame(rules, rules.transpose)
            .filter(|_| self.frame.transposed != rules.transpose)?;
        Some(Self { frame, ..self })
    }

    /// Whether `source` can be solved as it is read.
    pub fn can_stream(self, rules: &Rules, source: &dyn RowSource) -> bool {
        self.method == Method::Sweep && can_stream(rules, self.frame, source)
    }

    /// Refuses a grid that this plan would have to keep whole, if it is past the budget.
    pub fn afford_whole(self, rules: &Rules, (rows, cols): Pos, budget: usize) -> Result<()> {
        let (work, node_bytes) = match self.method {
            Method::Sweep => return Ok(()),
            Method::Search => {
                ("these moves can loop, and searching the whole grid", search::NODE_BYTES)
            }
            Method::Table | Method::Exhaustive => ("a table of the whole grid", table::NODE_BYTES),
        };
        let (rows, cols) = self.frame.swap((rows, cols));
        let cells = (rows as u128).next_multiple_of(STRIPE as u128) * cols as u128;
        let needed = cells * (size_of::<f64>() + rules.layers() * node_bytes) as u128;
        // On a grid this large, more memory would only put off the refusal.
        if self.method == Method::Exhaustive && needed > budget.max(Solver::DEFAULT_MEMORY) as u128
        {
            return Err(Error::rules(
                "this grid is too large for the `exhaustive` engine, which tries every path; use a smaller grid, or the `auto` engine",
            ));
        }
        if cells.max(rules.layers() as u128) > u32::MAX.into() {
            return Err(Error::input(format!(
                "{work} is limited to {} cells; crop or shrink the grid",
                u32::MAX
            )));
        }
        afford(work, needed, budget)
    }
}

/// The frame, transposed or not, in which one sweep down the rows settles every cell.
pub(crate) fn sweep_frame(rules: &Rules, transposed: bool) -> Option<Frame> {
    let is_about_rows =
        rules.reach.is_some() || rules.wrap || rules.closed || rules.bounds.is_some();
    if transposed != rules.transpose && is_about_rows {
        return None;
    }
    let moves = || moves_in(rules, Frame::upright(transposed));
    let upside_down = moves().any(|step| step.dr < 0);
    if upside_down && moves().any(|step| step.dr > 0) {
        return None;
    }
    let sideways = || moves().filter(|step| step.dr == 0);
    let (left, right) = (sideways().find(|step| step.dc < 0), sideways().find(|step| step.dc > 0));
    // Within a row, a path that cannot turn round is settled by one pass each way.
    let turns_round = left.zip(right).is_some_and(|(left, right)| {
        !(rules.no_reverse && left.reverses(right) && sideways().count() == 2)
    });
    (!turns_round).then_some(Frame {
        transposed,
        upside_down,
        mirrored: left.is_some() && right.is_none(),
    })
}

fn moves_in(rules: &Rules, frame: Frame) -> impl Iterator<Item = Move> {
    rules.moves.iter().map(move |rule| frame.turn(rule.step, rules.transpose))
}

/// Whether one of `moves` stays in its row, and goes right (1) or left (-1).
fn goes_along_row(mut moves: impl Iterator<Item = Move>, sign: isize) -> bool {
    moves.any(|step| step.dr == 0 && step.dc.signum() == sign)
}

/// What would slow a sweep in `frame`, the worst first.
fn drawbacks(rules: &Rules, frame: Frame, input: &Supply) -> [bool; 6] {
    let goes = |sign| goes_along_row(moves_in(rules, frame), sign);
    let (must_hold, is_across_memory, (rows, cols)) = match input {
        Supply::Grid(grid) => (false, grid.is_column_major() != frame.transposed, grid.shape()),
        Supply::Pairwise(costs) => (false, false, costs.shape()),
        Supply::Source(source) => (!can_stream(rules, frame, *source), false, (0, 0)),
    };
    let (rows, cols) = frame.swap((rows, cols));

    let columns = if frame.transposed == rules.transpose {
        [Place::Left, Place::Right]
    } else {
        [Place::Top, Place::Bottom]
    };
    let is_corner = corner::serves(rules, moves_in(rules, frame))
        && !columns.contains(&rules.start)
        && !columns.contains(&rules.end);
    let fills_few_lanes = is_corner && rows <= 4 && cols >= 64;
    [must_hold, goes(-1), goes(1) && !is_corner, fills_few_lanes, is_across_memory, goes(1)]
}

fn can_stream(rules: &Rules, frame: Frame, source: &dyn RowSource) -> bool {
    let needs_replay = rules.closed || !rules.via.is_empty() || rules.band.is_some();
    frame.transposed == source.is_column_major()
        && !frame.upside_down
        && (source.can_replay() || !needs_replay)
        && (source.shape().is_some() || (!needs_replay && !needs_height(rules, frame)))
}

/// Whether a sweep in `frame` must know the grid's shape before it has seen the last row.
fn needs_height(rules: &Rules, frame: Frame) -> bool {
    // How many rows up from the bottom a place is, if it is counted from there.
    let from_bottom = |place| match (place, frame.transposed == rules.transpose) {
        (Place::Cell(row, col), _) => {
            Some(frame.swap((row, col)).0).filter(|&row| row < 0).map(|row| !row)
        }
        (Place::Bottom | Place::BottomLeft | Place::BottomRight, true) => Some(0),
        (Place::Right | Place::TopRight | Place::BottomRight, false) => Some(0),
        _ => None,
    };
    rules.ragged
        || from_bottom(rules.start).is_some()
        || from_bottom(rules.end).is_some_and(|rows| rows > 0)
}
