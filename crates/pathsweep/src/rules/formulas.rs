//! The rules that are stated as formulas, and the names that each of them may read.

use crate::formula::{Assignment, Constant, Formula, Span};
use crate::{Characters, Spacing};

/// The names for a cell: its value, its place and its character.
pub const CELL: [&str; 4] = ["cell", "row", "col", "char"];
/// The names for the cell that a step leaves.
pub const PREVIOUS_CELL: [&str; 4] = ["prev", "prev_row", "prev_col", "prev_char"];
/// The names for a step's move.
pub const MOVE: [&str; 4] = ["move", "dr", "dc", "length"];
/// The names for the input.
pub const INPUT: [&str; 3] = ["grid", "rows", "cols"];
/// The names for two series. Unlike the others, these may be declared by a user to mean something
/// else.
pub const SERIES: [&str; 2] = ["x", "y"];

/// The keys that hold formulas, parsed, and with their names checked.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "a field with no comment is the key of its name")]
pub struct Formulas {
    /// The constants of `let` that some formula reads.
    pub constants: Vec<(String, Constant)>,
    pub size: Option<[Formula; 2]>,
    /// The formulas after `where` in `start`. A cell for which any is true is a start, as well as
    /// the places that are named.
    pub starts: Vec<Formula>,
    pub ends: Vec<Formula>,
    pub blocked: Option<Formula>,
    pub states: Vec<(String, Span)>,
    pub choices: Vec<(String, Span)>,
    pub update: Vec<Assignment>,
    pub allow: Option<Formula>,
    pub cost: Option<Formula>,
    pub finish: Option<Formula>,
    pub combine: Option<Formula>,
    pub initial: Option<Formula>,
    /// For each move, those of its two offsets that are formulas. It is empty if no move has one.
    pub jumps: Vec<[Option<Formula>; 2]>,
    /// Whether a move stays in place.
    pub stays: bool,
    /// What `length` is measured by.
    pub spacing: Option<Spacing>,
    /// Whether `no-reverse` applies to jumps. The automaton cannot enforce that, since a jump's
    /// offset is not known until it is made.
    pub bars_reversing_jumps: bool,
    /// The values of the characters, if a formula reads `char` or `prev_char`. The input then holds
    /// code points in place of values.
    pub characters: Option<Characters>,
}

impl Formulas {
    /// Every formula that is worked out for a cell or a step.
    pub fn each(&self) -> impl Iterator<Item = &Formula> {
        let mut all: Vec<&Formula> = self.starts.iter().chain(&self.ends).collect();
        all.extend(self.size.iter().flatten());
        for (_, span) in self.states.iter().chain(&self.choices) {
            all.extend([&span.low, &span.high]);
            all.extend(&span.first);
        }
        all.extend(self.update.iter().map(|assignment| &assignment.value));
        for lone in
            [&self.blocked, &self.allow, &self.cost, &self.finish, &self.combine, &self.initial]
        {
            all.extend(lone);
        }
        self.jumps.as_flattened().iter().for_each(|offset| all.extend(offset));
        all.into_iter()
    }

    /// Whether any formula reads `name`.
    pub fn reads(&self, name: &str) -> bool {
        self.each().any(|formula| formula.reads(name))
    }

    /// The first key whose formula affects steps or scores. Keys that only say which cells there
    /// are, or where paths start and end, do not count.
    pub fn key_about_steps(&self) -> Option<&'static str> {
        let keys = [
            ("state", !self.states.is_empty()),
            ("choose", !self.choices.is_empty()),
            ("allow", self.allow.is_some()),
            ("cost", self.cost.is_some()),
            ("finish", self.finish.is_some()),
            ("combine", self.combine.is_some()),
            ("initial", self.initial.is_some()),
            ("moves", !self.jumps.is_empty() || self.stays),
        ];
        keys.into_iter().find(|&(_, is_given)| is_given).map(|(key, _)| key)
    }

    /// The names of the grids that `let` gives.
    pub(crate) fn grids(&self) -> impl Iterator<Item = &String> {
        self.constants.iter().filter_map(|(_, constant)| match constant {
            Constant::Grid(name) => Some(name),
            _ => None,
        })
    }
}
