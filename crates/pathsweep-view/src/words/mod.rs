//! Putting a working into words, for the terminal and the page alike. The phrases themselves are
//! in `language`; this module chooses among them, and fills them in.

mod formula;
mod method;
mod names;
mod remarks;
mod rules;
mod stated;
mod sums;

use std::collections::HashMap;

use pathsweep::__private::explain::{
    Candidate, Counts, Explanation, Facts, Layer, Square, Working,
};
use pathsweep::{Goal, Number};

use crate::Language;
use crate::language::say;

/// Marks an entry where a path starts.
pub const START: &str = "•";

/// A row and a column.
pub type Cell = (usize, usize);

/// Puts one goal's working into words.
pub struct Words<'a> {
    pub explanation: &'a Explanation,
    pub rules: &'a Facts,
    pub working: &'a Working,
    pub language: Language,
    /// Where the entry for each cell and layer is in the working.
    indices: HashMap<(Cell, usize), usize>,
}

impl<'a> Words<'a> {
    /// The words for each goal.
    pub fn each(explanation: &'a Explanation, language: Language) -> impl Iterator<Item = Self> {
        explanation.workings.iter().map(move |working| {
            let keys = working.entries.iter().map(|entry| (entry.cell, entry.layer));
            let indices = keys.zip(0..).collect();
            Self { explanation, rules: &explanation.rules, working, language, indices }
        })
    }

    /// What tells this working from the others of its lesson, such as `min`.
    pub fn name(&self) -> String {
        let goal =
            say!(self, if self.working.goal == Goal::Max { "heading.max" } else { "heading.min" });
        match self.counts() {
            None => goal,
            Some(counts) if counts.is_best => format!("{} · {goal}", say!(self, "heading.count")),
            Some(_) => say!(self, "heading.count"),
        }
    }

    /// The counts, if this working counts paths in place of scoring them.
    pub fn counts(&self) -> Option<&'a Counts> {
        self.working.counts.as_ref()
    }

    /// Whether the cells' values play no part.
    pub fn counts_every_path(&self) -> bool {
        self.counts().is_some_and(|counts| !counts.is_best)
    }

    /// Whether the entries are settled by a search, and not filled by a recurrence.
    pub fn is_search(&self) -> bool {
        self.rules.can_loop && self.counts().is_none()
    }

    /// The goal that picks the worst of some terms.
    fn worst_goal(&self) -> Goal {
        if self.working.goal == Goal::Max { Goal::Min } else { Goal::Max }
    }

    /// `greatest` or `least`, for the worst of some terms.
    fn worst(&self) -> String {
        say!(self, if self.worst_goal() == Goal::Max { "word.greatest" } else { "word.least" })
    }

    /// `least` or `greatest`.
    pub fn best(&self) -> String {
        say!(self, if self.working.goal == Goal::Max { "word.greatest" } else { "word.least" })
    }

    pub fn is_better(&self, score: Number, than: Number) -> bool {
        match if self.working.goal == Goal::Max { (than, score) } else { (score, than) } {
            (Number::Int(low), Number::Int(high)) => low < high,
            (low, high) => low.to_f64() < high.to_f64(),
        }
    }

    pub fn size(&self) -> String {
        let (rows, cols) = self.explanation.shape;
        let (rows, cols) =
            (say!(self, "word.rows", count = rows), say!(self, "word.columns", count = cols));
        say!(self, "word.size", rows = rows, cols = cols)
    }

    /// The word for a row, as `reach`, `wrap` and `closed` mean it: `transpose` makes it `column`.
    fn line(&self) -> String {
        say!(self, if self.rules.transpose { "word.column" } else { "word.row" })
    }

    /// The word for the other axis.
    fn across(&self) -> String {
        say!(self, if self.rules.transpose { "word.row" } else { "word.column" })
    }

    /// The entry that a candidate comes from.
    pub fn source(&self, candidate: &Candidate) -> Option<usize> {
        self.indices.get(&candidate.from.zip(candidate.layer)?).copied()
    }

    /// The layers of the paths that have visited no waypoint, one for each state. There are none
    /// here under formulas, whose layers are worded in `stated`.
    fn states(&self) -> &'a [Layer] {
        let layers = &self.explanation.layers;
        let count = if self.formulas().is_some() { 0 } else { layers.len() };
        &layers[..count / (self.rules.via.len() + 1)]
    }

    /// Whether a path must remember its last move.
    pub fn has_states(&self) -> bool {
        self.states().len() > 1
    }

    /// Whether a cell has several entries.
    pub fn has_layers(&self) -> bool {
        self.explanation.layers.len() > 1
    }

    pub fn has(&self, square: Square) -> bool {
        self.explanation.squares.contains(&square)
    }

    /// `a, b or c`, where `joint` is the phrase that joins the last item on.
    fn list(&self, items: impl IntoIterator<Item = String>, joint: &str) -> String {
        let mut items: Vec<_> = items.into_iter().collect();
        let last = items.pop().unwrap_or_default();
        if items.is_empty() {
            last
        } else {
            say!(self, joint, first = items.join(", "), last = last)
        }
    }
}

/// `(2,3)`, with no space for a line to break at.
pub fn place((row, col): Cell) -> String {
    format!("({row},{col})")
}
