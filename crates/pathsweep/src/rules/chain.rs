//! Moves of several steps, and what a move may weigh and pay.

use std::{fmt, str::FromStr};

use super::Move;
use crate::error::phrase;
use crate::formula::{Formula, outside_brackets};
use crate::names::quote;
use crate::{Error, Number, Result};

/// One move, made of one or more steps. Each step's cell must be open, is paid for, and is in the
/// path. Written as its steps with `+` between them, such as `1:1+0:1`.
///
/// A move of one step may instead be a *jump*, with a formula in brackets for an offset: `0:(prev)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chain {
    pub(super) steps: Vec<Move>,
    /// The formulas for the two offsets, with their brackets.
    pub(super) jump: [Option<String>; 2],
}

impl Chain {
    /// Its steps, in order. An offset that is a formula shows as 0.
    pub fn steps(&self) -> &[Move] {
        &self.steps
    }

    /// The formulas for a jump's two offsets, where it has them.
    pub fn formulas(&self) -> [Option<&str>; 2] {
        self.jump.each_ref().map(Option::as_deref)
    }

    pub(super) fn is_jump(&self) -> bool {
        self.jump != [None, None]
    }

    /// Reads `DR:DC`, where either may be a formula in brackets.
    fn parse_jump(text: &str) -> Result<Self> {
        let wrong = || {
            Error::rules(phrase!("{text} is not a move", text = quote(text)))
                .advise("write one step, with each formula in brackets, such as 1:(prev + 1)")
        };
        let offsets: Vec<_> =
            text.split(outside_brackets(|next| next == ':')).map(str::trim).collect();
        let [down, across] = <[&str; 2]>::try_from(offsets).map_err(|_| wrong())?.map(|offset| {
            match offset.parse() {
                Ok(fixed) => Ok((fixed, None)),
                _ if !offset.contains('(') || addends(offset).count() > 1 => Err(wrong()),
                _ => Formula::parse(offset).map(|_| (0, Some(offset.to_owned()))),
            }
        });
        let (down, across) = (down?, across?);
        Ok(Self { steps: vec![Move::new(down.0, across.0)], jump: [down.1, across.1] })
    }

    /// The single step that goes as far as the whole chain.
    pub(super) fn whole(&self) -> Move {
        let add = |a: Move, b: &Move| Move::new(a.dr + b.dr, a.dc + b.dc);
        self.steps.iter().fold(Move::new(0, 0), add)
    }
}

impl From<Move> for Chain {
    fn from(step: Move) -> Self {
        Self::from_iter([step])
    }
}

impl FromIterator<Move> for Chain {
    fn from_iter<I: IntoIterator<Item = Move>>(steps: I) -> Self {
        Self { steps: steps.into_iter().collect(), jump: [None, None] }
    }
}

impl FromStr for Chain {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains('(') {
            return Self::parse_jump(text);
        }
        addends(text).map(str::parse::<Move>).collect()
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_jump() {
            let offsets = [self.steps[0].dr, self.steps[0].dc].into_iter().zip(&self.jump);
            let texts =
                offsets.map(|(fixed, formula)| formula.clone().unwrap_or(fixed.to_string()));
            return f.pad(&texts.collect::<Vec<_>>().join(":"));
        }
        f.pad(&self.steps.iter().map(Move::to_string).collect::<Vec<_>>().join("+"))
    }
}

/// The weight of a move: a number, or for a [`Chain`] one for each step, written `2+1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Weight(Vec<Number>);

impl Weight {
    pub(super) fn numbers(&self) -> &[Number] {
        &self.0
    }
}

impl<N: Into<Number>> From<N> for Weight {
    fn from(number: N) -> Self {
        Self(vec![number.into()])
    }
}

impl<N: Into<Number>> FromIterator<N> for Weight {
    fn from_iter<I: IntoIterator<Item = N>>(numbers: I) -> Self {
        Self(numbers.into_iter().map(Into::into).collect())
    }
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        addends(text).map(str::parse::<Number>).collect()
    }
}

/// How much worse a move makes the score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Penalty {
    /// The same everywhere.
    Number(Number),
    /// The value of the [grid of this name](crate::Input::with_grid) at the cell that the move
    /// enters. An infinite value forbids the move there.
    Grid(String),
}

impl<N: Into<Number>> From<N> for Penalty {
    fn from(number: N) -> Self {
        Self::Number(number.into())
    }
}

/// Splits `text` at each `+` that is not the sign of a number or of an exponent.
fn addends(text: &str) -> impl Iterator<Item = &str> {
    let mut before = ':';
    text.split(outside_brackets(move |character: char| {
        let splits = character == '+' && !matches!(before, ':' | '+' | 'e' | 'E');
        if !character.is_whitespace() {
            before = character;
        }
        splits
    }))
}
