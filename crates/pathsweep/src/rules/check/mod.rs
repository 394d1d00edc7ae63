//! The path checker. It reads the rules for itself, and shares no code with the engines.

mod cells;
mod steps;
mod total;

use std::collections::BTreeMap;

use steps::{LastMove, Reading};
use total::{Adder, Charge, Total};

use crate::area::Pos;
use crate::error::{Phrase, phrase};
use crate::{Combine, Error, ErrorKind, Goal, Number, Place, Result, Rules, Step, Sum};

/// What the input holds, in its own coordinates.
pub(crate) trait Values {
    /// The value of a cell, or `None` for a wall.
    fn cell(&self, cell: Pos) -> Option<Number>;

    /// The value at `entry` of the grid numbered `grid`, or `None` if it forbids the step. For
    /// `penalties`, `entry` is the cell entered. For `transitions`, it is the columns left and
    /// entered.
    fn penalty(&self, grid: usize, entry: Pos) -> Option<Number>;
}

/// A path to check.
pub(crate) struct Checker<'a> {
    pub rules: &'a Rules,
    /// The float type to sum in, or `None` for an exact sum.
    pub sum: Option<Sum>,
    pub shape: Pos,
    pub path: &'a [Pos],
    pub values: &'a dyn Values,
}

/// The best total so far for each possible last move. There may be several, since with `wrap` or
/// chains the same cells can be read as different lists of moves.
type Totals = BTreeMap<LastMove, Total>;

impl Checker<'_> {
    /// The path's score for one goal, and how far rounding could have moved it.
    pub fn score(&self, goal: Goal) -> Result<(Number, f64)> {
        let (rules, Some(end)) = (self.rules, self.path.len().checked_sub(1)) else {
            let message = "the path is empty";
            return Err(
                Error::new(ErrorKind::IllegalPath, message).advise("it needs at least one cell")
            );
        };
        let (step, combine) = (rules.step, rules.combine);
        let adder = &mut Adder { sum: self.sum, goal, step, combine, size: 0.0 };

        let first = self.open_cell(self.path[0]).map_err(|why| self.fault(0, why))?;
        self.check_place(0, "begin at its `start`", &rules.start)?;
        let opening = adder.first_cell(first).filter(|_| rules.scores_start());
        let mut totals = Totals::from([(None, opening)]);
        for step in 1..=end {
            let cells = (self.path[step - 1], self.path[step]);
            totals = self
                .take_step(adder, &totals, cells, false)
                .map_err(|why| self.fault(step, why))?;
        }

        self.check_place(end, "stop at its `end`", &rules.end)?;
        let unfinished = totals.keys().find_map(|&last| self.may_stop(last).err());
        totals.retain(|&last, _| self.may_stop(last).is_ok());
        if totals.is_empty() {
            return Err(self.fault(end, unfinished.unwrap_or_default()));
        }
        self.check_via()?;
        if rules.closed {
            totals = self.take_step(adder, &totals, (self.path[end], self.path[0]), true).map_err(
                |why| {
                    self.fault(
                        end,
                        format!("`closed` needs a step on to the first cell, but {why}"),
                    )
                },
            )?;
        }
        let best = totals.into_values().reduce(|a, b| if adder.beats(b, a) { b } else { a });
        adder.finish(best.flatten(), self.path.len()).ok_or_else(|| {
            Error::input("the path's score overflows").advise("scale the cells down").suggest(
                "sum in f64",
                "sum",
                Sum::F64,
            )
        })
    }

    /// The totals after a step, which may be the one that `closes` the path; or why it is illegal.
    fn take_step(
        &self,
        adder: &mut Adder,
        totals: &Totals,
        (from, to): (Pos, Pos),
        closes: bool,
    ) -> Result<Totals, String> {
        let (rules, zero) = (self.rules, Number::Int(0));
        let (left, entered) = (self.open_cell(from)?, self.open_cell(to)?);
        let is_counted = closes && rules.step == Step::Enter && rules.combine == Combine::Sum;
        let cells = (left, if is_counted { zero } else { entered });
        let (mut next, mut refusal) = (Totals::new(), String::new());
        for reading in self.readings(from, to, closes)? {
            let Reading { by, weight, penalty, .. } = reading;
            let step = by.map(|by| rules.steps.moves()[by].step);
            let stretch = step.and_then(|step| rules.stretch(step, to.0));
            let crossed = &match self.cells_crossed(step, from) {
                Ok(crossed) => crossed,
                Err(why) => {
                    refusal = why;
                    continue;
                }
            };
            for (&before, &total) in totals {
                let after = by.map(|by| self.last_move_after(before, by)).transpose();
                match after.and_then(|after| Ok((after, self.local_penalty(&reading, from, to)?))) {
                    Ok((after, local_penalty)) => {
                        let turns = before.is_some_and(|(last, _)| Some(last) != by);
                        let turn_penalty = rules.turn_penalty.filter(|_| turns).unwrap_or(zero);
                        let charge = Charge {
                            weight,
                            stretch,
                            cells,
                            crossed,
                            penalty,
                            turn_penalty,
                            local_penalty,
                        };
                        let total = adder.add(total, charge);
                        if next.get(&after).is_none_or(|&best| adder.beats(total, best)) {
                            next.insert(after, total);
                        }
                    }
                    Err(why) => refusal = why,
                }
            }
        }
        if next.is_empty() { Err(refusal) } else { Ok(next) }
    }

    fn fault(&self, step: usize, why: impl std::fmt::Display) -> Error {
        illegal_step(self.path, step, why.to_string().into())
    }

    fn check_place(&self, step: usize, duty: &str, places: &[Place]) -> Result<()> {
        if places.iter().any(|&place| self.is_at(self.path[step], place)) {
            return Ok(());
        }
        let why = phrase!("a path must {duty}, {places}", duty, places = Place::list(places));
        Err(illegal_step(self.path, step, why))
    }

    fn check_via(&self) -> Result<()> {
        let mut rest = self.path;
        for &via in &self.rules.via {
            let Some(found) = rest.iter().position(|&cell| self.is_at(cell, via)) else {
                let message =
                    phrase!("the path does not visit the `via` cell {via} in its turn", via);
                return Err(Error::saying(ErrorKind::IllegalPath, message));
            };
            rest = &rest[found..];
        }
        Ok(())
    }
}

/// The error for step number `step` of `path`, where 0 stands for the path's first cell.
pub(crate) fn illegal_step(path: &[Pos], step: usize, why: Phrase) -> Error {
    let (row, col) = path[step];
    let place = match step.checked_sub(1).map(|before| path[before]) {
        None => format!("the first cell, {row},{col}"),
        Some((from_row, from_col)) => {
            format!("step {step}, from {from_row},{from_col} to {row},{col}")
        }
    };
    Error::saying(ErrorKind::IllegalPath, why).within(place).at((row, col))
}
