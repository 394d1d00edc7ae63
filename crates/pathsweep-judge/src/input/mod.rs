//! Reading a contest's input, and answering it.

mod cases;
mod draft;
mod form;
mod json;
mod plain;
mod stream;

use std::io::Read;

use pathsweep::{Error, ErrorKind, Result};
use pathsweep_io::__private::Tokens;

use draft::Draft;

use crate::problem::{Culprit, Format, Line, Shape, solver};
use crate::{Case, Message, Phrase, Problem, invalid, phrase, text};

/// The most text in an input that is read whole.
pub(crate) const MOST_TEXT_MIB: u64 = 512;

/// How much of a problem's limits an input must respect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Any sizes and values will do, on any lines.
    Lenient,
    /// Sizes, values and lines must be as a validator would have them.
    Strict,
}

/// A reader of one problem's inputs.
pub struct Input<'a> {
    problem: &'a Problem,
    checks: Checks,
    notes: Vec<Message>,
}

impl<'a> Input<'a> {
    /// A reader of inputs for `problem`.
    pub fn new(problem: &'a Problem, checks: Checks) -> Self {
        Self { problem, checks, notes: Vec::new() }
    }

    /// What the user should hear about how the input was understood.
    pub fn notes(&self) -> &[Message] {
        &self.notes
    }

    /// The contest's output for `input`, within any budget of `memory` bytes. Where it can be, a grid
    /// is solved as it is read.
    pub fn judge(&mut self, input: impl Read, memory: Option<usize>) -> Result<String> {
        let (problem, rulebook) = (self.problem, self.problem.rulebook()?);
        let Problem { layout, output, .. } = problem;
        let mut lines = String::new();
        if !self.can_stream() {
            let mut number = 0;
            self.each_whole(input, |case, draft| {
                number += 1;
                let locate = |error: Error| match error.cell().filter(|_| layout.has_grid()) {
                    Some((row, col)) => {
                        let index = layout.cells((row, case.shape().1)) + col;
                        error.located(line_name(draft.line_of(Culprit::Cell(index))))
                    }
                    None => error,
                };
                let posed = rulebook.pose(layout, &case);
                let answer = posed.and_then(|posed| output.answer(number, &posed, memory));
                // An error that quotes a formula of the rules is no help to a user who never saw
                // them. So if the input also breaks a limit, that is reported instead.
                lines += &answer.map_err(|error| {
                    match (error.message().excerpt.is_some(), layout.breach(&case)) {
                        (true, Some(breach)) => {
                            at(draft.line_of(breach.culprit), breach.message).advise("correct it")
                        }
                        _ => locate(error),
                    }
                })?;
                Ok(())
            })?;
            return Ok(lines);
        }
        let solver = solver(rulebook.rules(), memory);
        stream::each_case(self, Tokens::new(input), |number, rows| {
            let outcome = solver.solve(&mut *rows);
            // The solver may find that there is no path before it has read every row. The rest are
            // still read, so that an input that is cut off gets an error and no answer.
            if outcome.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::NoPath) {
                rows.skip_rest()?;
            }
            lines += &output.answer_from(number, outcome)?;
            Ok(())
        })?;
        Ok(lines)
    }

    /// Every case of `input`, in memory.
    pub fn cases(&mut self, input: impl Read) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        self.each_whole(input, |case, _| {
            cases.push(case);
            Ok(())
        })?;
        Ok(cases)
    }

    /// Whether grids can be solved as they are read. Each must be numbers after a size line, under
    /// rules that are the same for every case, and one pass must give the whole answer.
    fn can_stream(&self) -> bool {
        let Problem { layout, output, .. } = self.problem;
        matches!(layout.fields.lines[..], [Line::Numbers(_), Line::Grid(_)])
            && matches!(layout.format, Format::Text | Format::Csv)
            && !layout.is_bare()
            && self.checks == Checks::Lenient
            && output.is_plain_score()
            && self.problem.rulebook().is_ok_and(|rulebook| rulebook.is_constant())
    }

    /// Calls `each` with each case in turn, once it is read whole and checked.
    fn each_whole(
        &mut self,
        input: impl Read,
        mut each: impl FnMut(Case, &Draft) -> Result<()>,
    ) -> Result<()> {
        let (layout, text) = (&self.problem.layout, text::read(input, MOST_TEXT_MIB)?);
        if text.trim().is_empty() {
            return Err(empty());
        }
        let (mut notes, mut kept) = (Vec::new(), Vec::new());
        let has_form = self.checks == Checks::Strict && layout.format != Format::Json;
        let mut finish = |mut draft: Draft| {
            let case = draft.finish(layout)?;
            let (rows, cols) = case.shape();
            if layout.shape == Shape::Square && rows != cols {
                notes.push(phrase!(
                    "the grid is {rows} x {cols}, though this problem's are square; is it cut off?",
                    rows = rows,
                    cols = cols
                ));
            }
            self.check(&case, &draft)?;
            kept.extend(has_form.then(|| case.clone()));
            each(case, &draft)
        };
        let outcome = match layout.format {
            Format::Json => json::read(self, &text).and_then(finish),
            _ => plain::each_case(self, &text, &mut finish),
        };
        self.notes.extend(notes.into_iter().map(Message::new));
        outcome?;
        if has_form { form::check(layout, &text, &kept) } else { Ok(()) }
    }

    fn check(&self, case: &Case, draft: &Draft) -> Result<()> {
        if self.checks == Checks::Lenient {
            return Ok(());
        }
        if let Some(breach) = self.problem.layout.breach(case) {
            return Err(past_limits(draft.line_of(breach.culprit), breach.message));
        }
        match self.problem.count_breach(case)? {
            Some(breach) => Err(past_limits(draft.line_of(Culprit::Case), breach)),
            None => Ok(()),
        }
    }
}

fn line_name(line: u64) -> Phrase {
    phrase!("line {line}", line = line)
}

/// An error in one line of the input.
fn at(line: u64, message: Phrase) -> Error {
    invalid(message).located(line_name(line))
}

fn past_limits(line: u64, breach: Phrase) -> Error {
    let message =
        phrase!("{breach}; mend it, or leave out --strict to solve it anyway", breach = breach);
    at(line, message)
}

fn empty() -> Error {
    at(1, phrase!("the input is empty"))
        .advise("give the contest's input, as its statement shows it")
}
