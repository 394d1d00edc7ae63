//! The names and marks of moves and layers.

use pathsweep::__private::explain::{Layer, TableEntry};
use pathsweep::Move;

use super::{START, Words};
use crate::language::say;

/// Each direction's arrow and phrase, by the signs of its row and its column.
const DIRECTIONS: [[(&str, &str); 3]; 3] = [
    [("↖", "move.up-left"), ("↑", "move.up"), ("↗", "move.up-right")],
    [("←", "move.left"), ("↺", "stated.stay"), ("→", "move.right")],
    [("↙", "move.down-left"), ("↓", "move.down"), ("↘", "move.down-right")],
];

fn direction((dr, dc): (isize, isize)) -> (&'static str, &'static str) {
    DIRECTIONS[(dr.signum() + 1) as usize][(dc.signum() + 1) as usize]
}

fn length(step: Move) -> usize {
    step.offset().0.unsigned_abs().max(step.offset().1.unsigned_abs())
}

impl Words<'_> {
    /// The move's arrow. A raised figure gives a shift's length, or tells like arrows apart.
    pub fn arrow(&self, by: usize) -> String {
        let (moves, step) = (&self.rules.moves, self.rules.moves[by].step);
        let arrow = |by: usize| self.jump(by).map_or(direction(moves[by].step.offset()).0, |_| "↷");
        let alike = |count| (0..count).filter(|&other| arrow(other) == arrow(by));
        let mark = match self.rules.reach {
            Some(_) => Some(length(step)).filter(|&length| length > 1),
            None => (alike(moves.len()).count() > 1).then(|| alike(by + 1).count()),
        };
        let raise = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth((digit - b'0').into());
        let mark = mark.map(|mark| mark.to_string()).unwrap_or_default();
        arrow(by).chars().chain(mark.bytes().filter_map(raise)).collect()
    }

    /// The arrow of the move `by`, or the mark of a start if there is no move.
    pub fn mark(&self, by: Option<usize>) -> String {
        by.map_or(START.into(), |by| self.arrow(by))
    }

    /// The mark of the candidate that won an entry.
    pub fn winning_arrow(&self, entry: &TableEntry) -> String {
        entry.winner.map(|won| self.mark(entry.candidates[won].by)).unwrap_or_default()
    }

    /// `down-left`, or `1 down and 2 left`.
    fn step_name(&self, step: Move) -> String {
        let (dr, dc) = step.offset();
        if length(step) <= 1 {
            return say!(self, direction((dr, dc)).1);
        }
        let part = |(dr, dc): (isize, isize)| {
            let direction = say!(self, direction((dr, dc)).1);
            say!(self, "move.far", steps = (dr + dc).abs(), direction = direction)
        };
        let parts = [(dr, 0), (0, dc)].into_iter().filter(|&part| part != (0, 0));
        self.list(parts.map(part), "word.and")
    }

    /// The arrow of each step of a move.
    pub(super) fn step_arrows(&self, by: usize) -> Vec<String> {
        match &self.rules.moves[by].parts[..] {
            [_] => vec![self.arrow(by)],
            parts => parts.iter().map(|part| direction(part.step.offset()).0.into()).collect(),
        }
    }

    /// `down`, or for a chain `down then right`.
    pub fn move_name(&self, by: usize) -> String {
        if let Some(jump) = self.jump(by) {
            return say!(self, "stated.jump", offsets = jump);
        }
        let names = self.rules.moves[by].parts.iter().map(|part| self.step_name(part.step));
        let then = |first, last| say!(self, "move.chain", first = first, last = last);
        names.reduce(then).unwrap_or_default()
    }

    /// `↙ down-left`
    pub fn named_arrow(&self, by: usize) -> String {
        format!("{}\u{a0}{}", self.arrow(by), self.move_name(by))
    }

    /// The run of a layer, such as `2` or `3+`, if its move has several.
    pub(super) fn run(&self, layer: &Layer) -> Option<String> {
        let (by, run) = layer.last?;
        let own = |(_, state): &(usize, &Layer)| state.last.is_some_and(|(last, _)| last == by);
        let states: Vec<_> = self.states().iter().enumerate().filter(own).collect();
        // A state that follows itself stands for its run and for every longer one.
        let repeats = |&(index, state): &(usize, &Layer)| {
            state.last == layer.last && state.follows.contains(&index)
        };
        let more = if states.iter().any(repeats) { "+" } else { "" };
        (states.len() > 1).then(|| format!("{run}{more}"))
    }

    /// `↘`, `↘×2` or the mark of a start.
    pub(super) fn state_label(&self, layer: &Layer) -> String {
        let run = self.run(layer).map(|run| format!("×{run}")).unwrap_or_default();
        self.mark(layer.last.map(|(by, _)| by)) + &run
    }

    /// A few characters that tell a cell's entries apart.
    pub fn layer_label(&self, layer: usize) -> String {
        let layer = &self.explanation.layers[layer];
        let stage = (!self.rules.via.is_empty()).then(|| format!("v{}", layer.stage));
        let stated = self.formulas().map(|formulas| self.stated_label(formulas, layer));
        let state = stated.filter(|label| !label.is_empty());
        let state = state.or_else(|| self.has_states().then(|| self.state_label(layer)));
        stage.into_iter().chain(state).collect::<Vec<_>>().join(" ")
    }

    /// Which paths a layer is for, such as `last move down`.
    pub fn layer_name(&self, layer: usize) -> String {
        if self.formulas().is_some() {
            return self.layer_label(layer);
        }
        let layer = &self.explanation.layers[layer];
        let last = layer.last.map(|(by, _)| self.move_name(by));
        let state = self.has_states().then(|| match (last, self.run(layer)) {
            (None, _) => say!(self, "layer.start"),
            (Some(name), None) => say!(self, "layer.last", move = name),
            (Some(name), Some(run)) => say!(self, "layer.run", move = name, run = run),
        });
        let stage =
            (!self.rules.via.is_empty()).then(|| say!(self, "layer.stage", count = layer.stage));
        state.into_iter().chain(stage).collect::<Vec<_>>().join(", ")
    }

    /// What closes the cells that are outside the band or the bounds.
    pub fn outside(&self) -> String {
        match (self.rules.band, self.rules.has_bounds) {
            (Some(_), true) => say!(self, "reason.band-or-bounds"),
            (Some(_), false) => say!(self, "reason.band"),
            (None, _) => say!(self, "reason.bounds"),
        }
    }
}
