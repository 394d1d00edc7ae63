//! A number that remembers whether it is exact.

use std::{fmt, str::FromStr};

use crate::error::phrase;
use crate::{Error, Result};

/// A score, a weight or a penalty: an exact integer, or a float.
///
/// A float displays in the shortest form that reads back the same, with a point or an exponent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(untagged))]
pub enum Number {
    /// An exact integer.
    Int(i64),
    /// A float.
    Float(f64),
}

impl Number {
    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// The value as an integer, if it is whole and fits. `2.0` does.
    pub fn to_i64(self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(value),
            Self::Float(value) => {
                (value.fract() == 0.0 && value.abs() < i64::MAX as f64).then_some(value as i64)
            }
        }
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        Self::Int(value.into())
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim().replace('\u{2212}', "-");
        (plain.parse().map(Self::Int)).or_else(|_| plain.parse().map(Self::Float)).map_err(|_| {
            Error::rules(phrase!("{text} is not a number", text = crate::names::quote(text)))
                .advise("write one like 2 or 0.5")
        })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => fmt::Display::fmt(value, f),
            Self::Float(value) => fmt::Debug::fmt(value, f),
        }
    }
}
