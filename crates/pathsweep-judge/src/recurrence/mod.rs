//! A problem's rules as nothing but formulas: the recurrence that a textbook would write down.
//!
//! The keys such as `max-run` and `reach` become states, choices and guards here. So a written
//! solution needs to know only one kind of rule.

mod lower;

use pathsweep::__private::formula::{Assignment, Formula, Span};
use pathsweep::{Constant, Goal};

#[derive(Debug)]
pub(crate) struct Recurrence {
    /// `Min` or `Max`, and never `Both`.
    pub goal: Goal,
    /// The constants that are the same in every case.
    pub lets: Vec<(String, Constant)>,
    pub size: Option<[Formula; 2]>,
    /// The rows down and the columns right of each move.
    pub moves: Vec<[Formula; 2]>,
    pub states: Vec<(String, Span)>,
    pub initial: Formula,
    /// The step of no length that enters the first cell.
    pub first: Step,
    pub step: Step,
    /// What a step adds to the score, if scores are sums.
    pub cost: Option<Formula>,
    /// `start`, `end` and `blocked` are each a test of one cell. `end` may read the states too.
    pub start: Formula,
    pub end: Formula,
    pub blocked: Option<Formula>,
    pub wraps: bool,
    /// Whether a move may not be followed by its opposite. `step` already enforces this, so it
    /// serves only to choose a method.
    pub never_reverses: bool,
    /// Where a path may slide along its row before each step, the price of each column that it
    /// slides.
    pub slide: Option<i64>,
}

/// What a step does: its choices, its updates of the states, the tests it must pass, and its score.
#[derive(Debug)]
pub(crate) struct Step {
    pub choices: Vec<(String, Span)>,
    pub update: Vec<Assignment>,
    /// The same assignments, as they were written.
    pub update_text: String,
    pub allow: Vec<Formula>,
    /// The score after the step, from `score` before it.
    pub score: Formula,
}
