//! Why a step is not taken, and how to say so.

use super::Program;
use crate::area::Pos;
use crate::error::{Phrase, phrase};
use crate::formula::{Fault, Formula};
use crate::{Error, ErrorKind};

/// The rule that refuses a step. They are listed in the order in which a step is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cause {
    /// A formula for a jump's offset: the number of the move, and then 0 for down or 1 for across.
    Jump(usize, usize),
    NoMovement,
    OffGrid,
    Wall,
    /// The cell is outside the corridor.
    Closed,
    Reversal,
    CutsCorner,
    /// The formula for the first value of the state with this index.
    First(usize),
    /// The assignment with this index in `update`.
    Update(usize),
    /// The state with this index leaves its range.
    Range(usize),
    Allow,
    /// The formula in `cost` or `combine`.
    Cost,
    /// The rest of the cost: weights, penalties, and the sum.
    Score,
    Finish,
}

/// A step that is not legal, or that a formula fails on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub cause: Cause,
    pub fault: Option<Fault>,
}

impl Cause {
    #[inline(always)]
    pub fn with(self, fault: Fault) -> Refusal {
        Refusal { cause: self, fault: Some(fault) }
    }
}

impl From<Cause> for Refusal {
    #[inline(always)]
    fn from(cause: Cause) -> Self {
        Self { cause, fault: None }
    }
}

impl Refusal {
    /// Whether the solve must fail, and not just leave the step out.
    #[inline(always)]
    pub fn is_error(self) -> bool {
        self.fault.is_some_and(|fault| fault != Fault::NoEntry)
    }
}

/// The error for a `formula` of this `key` that has no value at a `cell`.
#[cold]
pub(super) fn failure(key: &str, formula: &Formula, fault: Fault, (row, col): Pos) -> Error {
    let cause = |does| {
        phrase!(
            "`{key}` {does}, at row {row}, column {col}",
            key = key,
            does = does,
            row = row,
            col = col
        )
    };
    formula.blame_all(fault.error(ErrorKind::Input, cause)).at((row, col))
}

impl Program<'_> {
    /// The key and the formula that a cause stands for, if it is a formula.
    pub fn formula_of(&self, cause: Cause) -> Option<(&'static str, &Formula)> {
        let formulas = self.formulas;
        let (key, formula) = match cause {
            Cause::Jump(by, axis) => ("moves", formulas.jumps[by][axis].as_ref()),
            Cause::First(state) => ("state", formulas.states[state].1.first.as_ref()),
            Cause::Update(index) => ("update", Some(&formulas.update[index].value)),
            Cause::Allow => ("allow", formulas.allow.as_ref()),
            Cause::Cost if formulas.combine.is_some() => ("combine", formulas.combine.as_ref()),
            Cause::Cost => ("cost", formulas.cost.as_ref()),
            Cause::Finish => ("finish", formulas.finish.as_ref()),
            _ => return None,
        };
        Some((key, formula?))
    }

    /// The error for a `refusal` at `cell` that [must fail the solve](Refusal::is_error).
    #[cold]
    pub fn error(&self, refusal: Refusal, cell: Pos) -> Error {
        match (self.formula_of(refusal.cause), refusal.fault, self.scoring.sum) {
            (Some((key, formula)), Some(fault), _) => failure(key, formula, fault, cell),
            (.., None) => self.problem.overflow::<i64>(self.turned(cell)),
            (.., Some(crate::Sum::F32)) => self.problem.overflow::<f32>(self.turned(cell)),
            _ => self.problem.overflow::<f64>(self.turned(cell)),
        }
    }

    /// Why a step is not legal.
    pub fn reason(&self, refusal: Refusal) -> Phrase {
        if let Some((key, formula)) = self.formula_of(refusal.cause) {
            let reason = match refusal.fault {
                None => phrase!("`{key}`, {formula}, is false"),
                Some(Fault::NoEntry) => {
                    phrase!("`{key}`, {formula}, reads outside an array or reads a wall")
                }
                Some(_) => phrase!("`{key}`, {formula}, has no value"),
            };
            return reason.with("key", key).with("formula", formula);
        }
        match refusal.cause {
            Cause::Range(state) => {
                let (name, range) = (&self.formulas.states[state].0, self.layers.states[state]);
                phrase!(
                    "{name} leaves its range, {low}..{high}",
                    name = name,
                    low = range.low,
                    high = range.high()
                )
            }
            Cause::NoMovement => phrase!("the move comes to no movement"),
            Cause::OffGrid => phrase!("that is off the grid"),
            Cause::Wall => phrase!("that cell is a wall"),
            Cause::Closed => phrase!("that is outside the `band` or the `bounds`"),
            Cause::Reversal => phrase!("it undoes the move before, which `no-reverse` forbids"),
            Cause::CutsCorner => {
                phrase!("it touches a cell that is not open, which `no-corner-cut` forbids")
            }
            _ => phrase!("`penalties` forbids it"),
        }
    }
}
