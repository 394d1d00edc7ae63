//! The value that marks a wall, and the one way in which cells are compared with it.

use std::{fmt, str::FromStr};

use crate::algebra::Value;
use crate::formula::Formula;
use crate::{Error, Number, Result};

/// The value that marks a wall.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Blocked {
    /// Cells equal to this number, compared in the cells' own type. It may be NaN or infinite.
    Number(Number),
    /// Fields of a text file that are spelled like this. The file's reader applies it.
    Token(String),
    /// Cells for which this formula is true, written `where FORMULA`.
    Where(String),
}

impl<N: Into<Number>> From<N> for Blocked {
    fn from(number: N) -> Self {
        Self::Number(number.into())
    }
}

impl FromStr for Blocked {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match super::keys::after_where(text) {
            Some(test) => Formula::parse(test).map(|_| Self::Where(test.to_owned())),
            None => Ok(text.parse().map_or_else(|_| Self::Token(text.to_owned()), Self::Number)),
        }
    }
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Token(token) => f.pad(token),
            Self::Where(test) => write!(f, "where {test}"),
        }
    }
}

/// A `blocked` number, in the cells' own type.
#[derive(Clone, Copy)]
pub(crate) struct WallValue<C> {
    value: C,
    /// The extreme `f32` or `f64` that the number is a rounded form of, if there is one. Otherwise
    /// it equals `value`.
    extreme: C,
    is_nan: bool,
}

impl<C: Value> WallValue<C> {
    /// `None` if no cell of this type can be `blocked`.
    pub fn new(blocked: Option<&Blocked>) -> Option<Self> {
        let &Blocked::Number(number) = blocked? else { return None };
        let (value, float) = (C::from_number(number)?, number.to_f64());
        let extreme = extreme_near(float).and_then(|extreme| C::from_number(extreme.into()));
        Some(Self { value, extreme: extreme.unwrap_or(value), is_nan: float.is_nan() })
    }

    #[inline(always)]
    pub fn matches(self, cell: C) -> bool {
        (cell == self.value) | (cell == self.extreme) | (self.is_nan & cell.to_f64().is_nan())
    }
}

/// The greatest or least `f32` or `f64`, if `value` is a rounded form of it. Those are common
/// no-data values, and most tools print them to only six digits.
fn extreme_near(value: f64) -> Option<f64> {
    let is_near = |extreme: &f64| (value.abs() / extreme - 1.0).abs() < 1e-5;
    Some([f32::MAX.into(), f64::MAX].into_iter().find(is_near)?.copysign(value))
}
