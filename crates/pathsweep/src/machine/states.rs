//! The states of a machine on one grid, and the ways into each.

/// One way into a state: by which step, from which state of the cell before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Way {
    pub by: usize,
    pub from: usize,
    /// The index of this way's cost in the machine's [`Costs`](super::Costs).
    pub cost: usize,
}

/// What a path remembers of its past at a cell, and the ways of coming to that state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    /// The last step and its run, unless this is state 0.
    pub last: Option<(usize, usize)>,
    /// Whether a path may stop here, or turn.
    pub complete: bool,
    /// The ways into this state, in the order that breaks ties.
    pub ways: Vec<Way>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct States(pub(super) Vec<State>);

impl State {
    /// State 0, with no ways into it yet.
    pub(super) fn start() -> Self {
        Self { last: None, complete: true, ways: Vec::new() }
    }
}

impl States {
    /// Whether state 0 is only for starts, since there are other states and no move leads to it.
    #[inline(always)]
    pub fn start_apart(&self) -> bool {
        self.len() > 1 && self.0[0].ways.is_empty()
    }

    /// The ways into `state`. If state 0 is [only for starts](Self::start_apart), a path can be in
    /// it only near a start, so the way from state 0 is left out unless `near_start` is set.
    #[inline(always)]
    pub fn ways_into(&self, state: usize, near_start: bool) -> &[Way] {
        match &self.0[state].ways[..] {
            [Way { from: 0, .. }, rest @ ..] if !near_start && self.start_apart() => rest,
            all => all,
        }
    }

    /// Each state that a move leads to, with its [ways in](Self::ways_into).
    #[inline(always)]
    pub fn arrivals(&self, near_start: bool) -> impl Iterator<Item = (usize, &[Way])> {
        (usize::from(self.start_apart())..self.len())
            .map(move |state| (state, self.ways_into(state, near_start)))
    }

    /// How many ways lead into all the states of a cell that is far from any start.
    pub fn way_count(&self) -> usize {
        self.arrivals(false).map(|(_, ways)| ways.len()).sum()
    }
}

impl std::ops::Deref for States {
    type Target = [State];

    fn deref(&self) -> &[State] {
        &self.0
    }
}
