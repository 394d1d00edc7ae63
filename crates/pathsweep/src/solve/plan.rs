//! Choosing how to solve: which engine, in which orientation, and whether the input must be held first.

use std::cmp::min_by_key;

use crate::area::Pos;
use crate::error::phrase;
use crate::graph;
use crate::graph::{Table, search};
use crate::input::Supply;
use crate::kernel::{self, corner, goes_along_row};
use crate::machine::{Corridor, Loops, Machine, Walls};
use crate::problem::Orientation;
use crate::runtime::Budget;
use crate::{Engine, Error, Move, Place, Result, RowSource, Solver, sweep};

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
    pub orientation: Orientation,
}

impl Plan {
    pub fn new(solver: &Solver, input: &Supply) -> Result<Self> {
        let machine = solver.rules.machine();
        let whole = |method| Self { method, orientation: Orientation::upright(machine.transposed) };
        match solver.engine {
            Engine::Auto if machine.can_loop() => Ok(whole(Method::Search)),
            engine if machine.can_loop() => Err(Error::rules(phrase!(
                "these moves can loop, so the `{engine}` engine would never finish",
                engine
            ))
            .advise("use the `auto` engine, which searches")),
            Engine::Table => Ok(whole(Method::Table)),
            Engine::Exhaustive => Ok(whole(Method::Exhaustive)),
            Engine::Auto if !kernel::serves(machine) => Ok(whole(Method::Table)),
            Engine::Auto => {
                let orientations = [machine.transposed, !machine.transposed]
                    .map(|transposed| sweep_orientation(machine, transposed));
                let orientation = orientations.into_iter().flatten().reduce(|own, turned| {
                    min_by_key(own, turned, |&orientation| drawbacks(machine, orientation, input))
                });
                Ok(orientation.map_or(whole(Method::Table), |orientation| Self {
                    method: Method::Sweep,
                    orientation,
                }))
            }
        }
    }

    /// If this plan sweeps along the rules' columns, the plan that sweeps along their rows, if
    /// there is one.
    pub fn unturned(self, machine: &Machine) -> Option<Self> {
        let orientation = sweep_orientation(machine, machine.transposed)
            .filter(|_| self.orientation.transposed != machine.transposed)?;
        Some(Self { orientation, ..self })
    }

    /// Whether `source` can be solved as it is read.
    pub fn can_stream(self, machine: &Machine, source: &dyn RowSource) -> bool {
        self.method == Method::Sweep && can_stream(machine, self.orientation, source)
    }

    /// Sets aside a share of the `whole` budget for an input that `is_held`. A sweep may read the
    /// input several times, so the input gets half. The other methods read it only once, so it gets
    /// an eighth.
    pub fn budget(self, whole: Budget, is_held: bool) -> Budget {
        let share = if self.method == Method::Sweep { 2 } else { 8 };
        Budget { held_share: is_held.then_some(share), ..whole }
    }

    /// Refuses an input of `shape`, if its size alone shows that it is past the budget.
    pub fn afford(self, machine: &Machine, shape: Pos, budget: Budget) -> Result<()> {
        let needed = match self.method {
            Method::Sweep => return sweep::afford_states(machine, self.orientation, shape, budget),
            Method::Search => return search::afford(machine, self.orientation, shape, budget),
            Method::Table | Method::Exhaustive => {
                graph::bytes_needed(machine, self.orientation, shape, Table::<f64>::NODE_BYTES)
            }
        };
        // On a grid this large, more memory would only put off the refusal.
        let is_hopeless = !needed
            .as_ref()
            .is_ok_and(|&needed| needed <= budget.whole.max(Solver::DEFAULT_MEMORY) as u128);
        if self.method == Method::Exhaustive && is_hopeless {
            let message =
                "this grid is too large for the `exhaustive` engine, which tries every path";
            return Err(Error::rules(message)
                .advise("use a smaller grid")
                .advise("the `auto` engine"));
        }
        budget.afford("a table of the whole grid", needed?).map(drop)
    }
}

/// The orientation, transposed or not, in which one sweep down the rows settles every cell.
pub(crate) fn sweep_orientation(machine: &Machine, transposed: bool) -> Option<Orientation> {
    let is_about_rows = machine.motion.is_between_columns()
        || machine.wraps
        || machine.closed
        || machine.corridor.as_ref().is_some_and(|corridor| corridor.spans.is_some());
    if transposed != machine.transposed && is_about_rows {
        return None;
    }
    let moves = || moves_in(machine, Orientation::upright(transposed));
    let upside_down = moves().any(|step| step.dr < 0);
    if upside_down && moves().any(|step| step.dr > 0) {
        return None;
    }
    let sideways = || moves().filter(|step| step.dr == 0);
    // Under `wrap` a row is a ring, so if a chain steps along it, no cell can be settled first.
    if machine.wraps && sideways().next().is_some() {
        return None;
    }
    let (left, right) = (sideways().find(|step| step.dc < 0), sideways().find(|step| step.dc > 0));
    // Within a row, a path that cannot turn round is settled by one pass each way.
    let turns_round = left.zip(right).is_some_and(|(left, right)| {
        !(machine.automaton.bars_reversing() && left.reverses(right) && sideways().count() == 2)
    });
    (!turns_round).then_some(Orientation {
        transposed,
        upside_down,
        mirrored: left.is_some() && right.is_none(),
    })
}

fn moves_in(machine: &Machine, orientation: Orientation) -> impl Iterator<Item = Move> {
    machine.motion.steps().iter().map(move |&step| orientation.turn(step, machine.transposed))
}

/// What would slow a sweep in some orientation. The fields are compared in order, so the worst
/// drawback comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    /// The whole input must be read before the sweep can begin.
    must_hold: bool,
    /// Moves go both ways along the row, which as a rule takes a scalar kernel.
    goes_both_ways: bool,
    /// A move goes along the row, and the quick kernel for time warping does not serve.
    needs_general_wavefront: bool,
    /// The rows are too few to fill the lanes of the kernel for time warping.
    fills_few_lanes: bool,
    /// The rows run across the order of the cells in memory.
    is_across_memory: bool,
    /// A move goes along the row.
    goes_along_row: bool,
}

fn drawbacks(machine: &Machine, orientation: Orientation, input: &Supply) -> Drawbacks {
    let goes = |sign| goes_along_row(moves_in(machine, orientation), sign);
    let (must_hold, is_across_memory, (rows, cols)) = match input {
        Supply::Grid(grid) => {
            (false, grid.is_column_major() != orientation.transposed, grid.shape())
        }
        Supply::Lazy(costs) => (false, false, costs.shape()),
        Supply::Source(source) => (!can_stream(machine, orientation, *source), false, (0, 0)),
    };
    let (rows, cols) = orientation.swap((rows, cols));

    let columns = if orientation.transposed == machine.transposed {
        [Place::Left, Place::Right]
    } else {
        [Place::Top, Place::Bottom]
    };
    let goes_right = goes(1);
    let is_corner = goes_right
        && corner::serves(machine, moves_in(machine, orientation))
        && [&machine.starts, &machine.ends]
            .iter()
            .all(|places| !columns.contains(&places[0]) && places[0] != Place::Any);
    Drawbacks {
        must_hold,
        goes_both_ways: goes(-1),
        needs_general_wavefront: goes_right && !is_corner,
        fills_few_lanes: is_corner && rows <= 4 && cols >= 64,
        is_across_memory,
        goes_along_row: goes_right,
    }
}

/// Whether a sweep in `orientation` can take the rows of `source` as they come.
fn can_stream(machine: &Machine, orientation: Orientation, source: &dyn RowSource) -> bool {
    let Machine {
        motion: _,
        automaton,
        costs,
        goal: _,
        ceiling: _,
        combine: _,
        scores_start: _,
        starts,
        waypoints,
        ends,
        closed,
        transposed,
        wraps: _,
        corridor,
        walls: Walls { value: _, pad_short_rows },
        loops: Loops::Never,
        formulas: None,
    } = machine
    else {
        return false;
    };
    let needs_replay = *closed
        || !waypoints.is_empty()
        || corridor.as_ref().is_some_and(|Corridor { radius, spans: _ }| radius.is_some());

    let from_bottom = |place| rows_from_bottom(place, orientation, *transposed);
    // Only an `end` that is just the last row, or a part of it, can be found once the stream ends.
    let may_end =
        |&place: &Place| from_bottom(place).is_none_or(|rows| rows == 0 && ends.len() == 1);
    let needs_height = needs_replay
        || *pad_short_rows
        || automaton.depends_on_shape()
        || !costs.grids.is_empty()
        || starts.iter().any(|&place| from_bottom(place).is_some())
        || !ends.iter().all(may_end);

    orientation.transposed == source.is_column_major()
        && !orientation.upside_down
        && !costs.reads_neighbours()
        && (source.can_replay() || !needs_replay)
        && (source.shape().is_some() || !needs_height)
}

/// How many rows above a sweep's last row `place` lies; or `None` if the place is not counted from
/// that edge. `transposed` says whether the machine that names the place is transposed.
fn rows_from_bottom(place: Place, orientation: Orientation, transposed: bool) -> Option<isize> {
    match (place, orientation.transposed == transposed) {
        (Place::Cell(row, col), _) => {
            Some(orientation.swap((row, col)).0).filter(|&row| row < 0).map(|row| !row)
        }
        (Place::Bottom | Place::BottomLeft | Place::BottomRight, true) => Some(0),
        (Place::Right | Place::TopRight | Place::BottomRight, false) => Some(0),
        _ => None,
    }
}
