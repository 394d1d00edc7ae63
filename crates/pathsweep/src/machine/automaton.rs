//! What a path must remember of its past, and how that becomes [`States`] on a grid of one shape.

use std::sync::Arc;

use super::states::State;
use super::{Machine, States, Way};
use crate::area::Pos;
use crate::{Limit, Move};

/// A run limit above this is fitted to the grid, since no path may be able to reach it.
const LONG_RUN: usize = 32;
/// States that take no more bytes than this are built once, and kept with the machine.
const MOST_KEPT_BYTES: u128 = 16 << 10;

/// What a path must remember. Every path starts in state 0.
#[derive(Clone, Debug)]
pub(crate) enum Automaton {
    /// A path need remember nothing, so state 0 is the only state.
    Single(Arc<States>),
    /// State 0 is between moves, and each other state is part of the way along a chain of steps.
    Chains(Arc<States>),
    /// A state is the last step and how long it has run. Nothing leads back to state 0, and the
    /// others follow in the order that breaks ties: by last step, then by the shorter run.
    Runs(Runs),
}

/// Which runs of steps are legal, and which may follow each other.
#[derive(Clone, Debug)]
pub(crate) struct Runs {
    limits: Vec<RunLimit>,
    /// Whether a step may follow its opposite.
    may_reverse: bool,
    /// Whether a way that changes the step takes the step's cost with a surcharge.
    turns_pay: bool,
    /// The states, if they are few and the same on every grid.
    kept: Option<Arc<States>>,
}

/// How many times in a row a step must, and may, be taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunLimit {
    pub step: Move,
    pub least: usize,
    pub most: Limit,
}

/// How a step's runs are counted on one grid.
#[derive(Clone, Copy)]
struct Counter {
    least: usize,
    /// How many states the step has.
    counted: usize,
    /// What a run may do once it is in the last of those states.
    beyond: Beyond,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Beyond {
    /// The run must end.
    Stop,
    /// The step has no upper limit, so its last state stands for every longer run.
    Repeat,
    /// Like `Repeat`, for a step whose limit this grid has no room to reach. Under a limit the
    /// shorter run wins a tie, so the way from the last state to itself must come after all the
    /// others.
    RepeatLast,
}

/// The rows and the columns that a run has room in. Columns that wrap round have no end.
type RunRoom = (usize, Option<usize>);

impl Automaton {
    /// The automaton for this number of `steps`. A step for which `ends_move` is false is part of a
    /// chain, and the next step must follow it. Chains whose first steps `are_alike` share their
    /// states.
    pub(super) fn of_chains(
        steps: usize,
        ends_move: impl Fn(usize) -> bool,
        are_alike: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let (mut states, mut from) = (vec![State::start()], 0);
        for by in 0..steps {
            let way = Way { by, from, cost: by };
            if ends_move(by) {
                states[0].ways.push(way);
                from = 0;
                continue;
            }
            let is_same = |state: &State| {
                !state.complete && state.ways[0].from == from && are_alike(state.ways[0].by, by)
            };
            from = states.iter().position(is_same).unwrap_or_else(|| {
                states.push(State { last: Some((by, 1)), complete: false, ways: vec![way] });
                states.len() - 1
            });
        }
        let kind = if states.len() == 1 { Self::Single } else { Self::Chains };
        kind(Arc::new(States(states)))
    }

    #[inline(always)]
    pub fn is_single(&self) -> bool {
        matches!(self, Self::Single(_))
    }

    /// Whether some states lie inside a move. Their scores are no cell's best.
    #[inline(always)]
    pub fn has_chains(&self) -> bool {
        matches!(self, Self::Chains(_))
    }

    /// Whether no way takes a step straight after its opposite.
    pub fn bars_reversing(&self) -> bool {
        matches!(self, Self::Runs(runs) if !runs.may_reverse)
    }

    /// Whether a run limit is long enough to be lifted on a grid that has no room to reach it.
    /// Lifting a limit can change which path wins a tie of floats, so every sweep must then know
    /// the grid's shape.
    pub fn depends_on_shape(&self) -> bool {
        matches!(self, Self::Runs(runs) if runs.are_long())
    }
}

impl Runs {
    pub(super) fn new(limits: Vec<RunLimit>, may_reverse: bool, turns_pay: bool) -> Self {
        let mut runs = Self { limits, may_reverse, turns_pay, kept: None };
        let endless = (usize::MAX, None);
        if !runs.are_long() && runs.bytes(endless) <= MOST_KEPT_BYTES {
            runs.kept = Some(Arc::new(runs.build(endless)));
        }
        runs
    }

    fn are_long(&self) -> bool {
        self.limits.iter().any(|limit| match limit.most {
            Limit::Most(most) => most > LONG_RUN,
            Limit::Any => limit.least > LONG_RUN,
        })
    }

    fn counters(&self, (rows, cols): RunRoom) -> impl Iterator<Item = Counter> {
        self.limits.iter().map(move |limit| {
            let fit = |count: usize, step: isize| {
                count.saturating_sub(1).checked_div(step.unsigned_abs()).unwrap_or(usize::MAX)
            };
            let across = cols.map_or(usize::MAX, |cols| fit(cols, limit.step.dc));
            let longest = fit(rows, limit.step.dr).min(across);
            let least = limit.least.min(longest.saturating_add(1).max(LONG_RUN));
            let (counted, beyond) = match limit.most {
                Limit::Any => (least, Beyond::Repeat),
                Limit::Most(most) if most > LONG_RUN && most >= longest => {
                    (least, Beyond::RepeatLast)
                }
                // Runs that the grid has no room for need no states.
                Limit::Most(most) => (most.min(longest.max(least)), Beyond::Stop),
            };
            Counter { least, counted, beyond }
        })
    }

    fn count(&self, room: RunRoom) -> usize {
        1 + self.counters(room).map(|counter| counter.counted).sum::<usize>()
    }

    /// At most how many bytes the states take, with the engines' own lists of their ways.
    fn bytes(&self, room: RunRoom) -> u128 {
        let (steps, states) = (self.limits.len(), self.count(room));
        let ways = (steps + 1) * states + steps;
        (3 * ways * size_of::<Way>() + states * size_of::<State>()) as u128
    }

    fn build(&self, room: RunRoom) -> States {
        let (counters, mut states) = (Vec::from_iter(self.counters(room)), vec![State::start()]);
        for (by, counter) in counters.iter().enumerate() {
            let state = |run| State {
                last: Some((by, run)),
                complete: run >= counter.least,
                ways: Vec::new(),
            };
            states.extend((1..=counter.counted).map(state));
        }
        for to in 1..states.len() {
            let (by, run) = states[to].last.expect("only state 0 has no last step");
            let is_turn = |from: usize| states[from].last.is_some_and(|(last, _)| last != by);
            let is_barred = |(last, _): (usize, usize)| {
                !self.may_reverse && self.limits[last].step.reverses(self.limits[by].step)
            };
            let may_begin_after = |&from: &usize| {
                let State { complete, last, .. } = states[from];
                from == 0 || (is_turn(from) && complete && !last.is_some_and(is_barred))
            };
            let mut sources: Vec<usize> = match run {
                1 => (0..states.len()).filter(may_begin_after).collect(),
                _ => vec![to - 1],
            };
            match counters[by].beyond {
                Beyond::Repeat if states[to].complete => {
                    sources.insert(sources.partition_point(|&from| from < to), to);
                }
                Beyond::RepeatLast if states[to].complete => sources.push(to),
                _ => {}
            }
            let way = |from| {
                let pays_turn = self.turns_pay && is_turn(from);
                Way { by, from, cost: if pays_turn { counters.len() + by } else { by } }
            };
            states[to].ways = sources.into_iter().map(way).collect();
        }
        States(states)
    }
}

/// Each of these methods is for an input of the given `shape`. The counts and the bytes can be
/// asked for without building the states.
impl Machine {
    pub fn states(&self, shape: Pos) -> Arc<States> {
        match &self.automaton {
            Automaton::Single(states) | Automaton::Chains(states) => states.clone(),
            Automaton::Runs(runs) => {
                runs.kept.clone().unwrap_or_else(|| runs.build(self.room(shape)).into())
            }
        }
    }

    pub fn state_count(&self, shape: Pos) -> usize {
        match &self.automaton {
            Automaton::Single(states) | Automaton::Chains(states) => states.len(),
            Automaton::Runs(runs) => runs.count(self.room(shape)),
        }
    }

    /// The nodes of each cell: one for each state, for each number of waypoints visited.
    pub fn layers(&self, shape: Pos) -> usize {
        self.state_count(shape) * (self.waypoints.len() + 1)
    }

    /// The memory that the states take, unless the machine holds them already.
    pub fn state_bytes(&self, shape: Pos) -> u128 {
        match &self.automaton {
            Automaton::Runs(runs) if runs.kept.is_none() => runs.bytes(self.room(shape)),
            _ => 0,
        }
    }

    fn room(&self, (rows, cols): Pos) -> RunRoom {
        let (rows, cols) = if self.transposed { (cols, rows) } else { (rows, cols) };
        (rows, (!self.wraps).then_some(cols))
    }
}
