//! What each operator does: as in Python, but on 64 bits. Every value that comes out is finite.
//!
//! The functions are those of the `libm` crate, which give the same bits on every system.

use std::cmp::Ordering;

use crate::Number::{self, Float, Int};
use crate::error::Phrase;
use crate::{Error, ErrorKind};

/// An operator or a function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variants name themselves")]
pub enum Unary {
    Negate,
    Plus,
    Invert,
    Not,
    Abs,
    Floor,
    Ceil,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Atan,
    /// The nearest float. Like the next two, it is never written, but put in by binding.
    ToFloat,
    /// The same number as an integer. It must be whole.
    ToWhole,
    /// The same number, which must not be negative.
    NotNegative,
}

/// An operator or a function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variants name themselves")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Min,
    Max,
    Hypot,
}

/// Why a formula has no value. It is as wide as a number, so that a `Result` of either is copied by
/// whole words: copies by odd bytes would stall the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(crate) enum Fault {
    /// It reads outside an array, or reads a wall. That makes a step illegal, and is no error.
    NoEntry,
    BadEntry,
    Overflow,
    DivisionByZero,
    NotANumber,
    NegativeShift,
    NegativePower,
    NotWhole,
    NegativeFactor,
}

impl Fault {
    /// The error for this fault. `cause` builds the message from a phrase such as "divides by
    /// zero".
    pub fn error(self, kind: ErrorKind, cause: impl FnOnce(Phrase) -> Phrase) -> Error {
        let guard = "guard it, as in A if TEST else B";
        let (does, advice) = match self {
            Self::NoEntry => ("reads outside an array, or reads a wall", "correct the index"),
            Self::BadEntry => ("reads NaN, or a number past 64 bits", "mend that entry"),
            Self::Overflow => ("overflows 64 bits", "scale the numbers down"),
            Self::DivisionByZero => ("divides by zero", guard),
            Self::NotANumber => ("gives NaN, outside a function's domain", guard),
            Self::NegativeShift => ("shifts by a negative count", guard),
            Self::NegativePower => {
                ("raises an integer to a negative power", "write the base as a float, such as 2.0")
            }
            Self::NotWhole => {
                ("gives a fraction where a whole number is needed", "use floor or //")
            }
            Self::NegativeFactor => (
                "multiplies the score by a negative number, so that a worse score would turn better",
                "keep the sign in a state, and multiply by abs(...)",
            ),
        };
        Error::saying(kind, cause(does.into())).advise(advice)
    }
}

impl Number {
    /// Whether Python takes this number as true.
    #[inline(always)]
    pub(crate) fn is_true(self) -> bool {
        match self {
            Int(value) => value != 0,
            Float(value) => value != 0.0,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Float(_))
    }
}

#[inline(always)]
fn finite(value: f64) -> Result<Number, Fault> {
    match value {
        _ if value.is_finite() => Ok(Float(value)),
        _ if value.is_nan() => Err(Fault::NotANumber),
        _ => Err(Fault::Overflow),
    }
}

#[inline(always)]
fn exact(value: Option<i64>) -> Result<Number, Fault> {
    value.map(Int).ok_or(Fault::Overflow)
}

impl Unary {
    /// Whether the result is a float, given whether the operand `is_float`.
    pub(super) fn gives_float(self, is_float: bool) -> bool {
        match self {
            Self::Negate | Self::Plus | Self::Abs | Self::NotNegative => is_float,
            Self::Invert | Self::Not | Self::Floor | Self::Ceil | Self::ToWhole => false,
            _ => true,
        }
    }

    #[inline]
    pub(super) fn apply(self, operand: Number) -> Result<Number, Fault> {
        let real = operand.to_f64();
        match (self, operand) {
            (Self::Not, _) => Ok(Int((!operand.is_true()).into())),
            (Self::Negate, Int(value)) => exact(value.checked_neg()),
            (Self::Abs, Int(value)) => exact(value.checked_abs()),
            (Self::Invert, Int(value)) => Ok(Int(!value)),
            (Self::NotNegative, _) if real < 0.0 => Err(Fault::NegativeFactor),
            (Self::Floor | Self::Ceil | Self::ToWhole, Int(_))
            | (Self::Plus | Self::NotNegative, _) => Ok(operand),
            (Self::Negate, _) => Ok(Float(-real)),
            (Self::Abs, _) => Ok(Float(real.abs())),
            (Self::Floor, _) => exact(Float(libm::floor(real)).to_i64()),
            (Self::Ceil, _) => exact(Float(libm::ceil(real)).to_i64()),
            (Self::ToWhole | Self::Invert, _) => operand.to_i64().map(Int).ok_or(Fault::NotWhole),
            (Self::ToFloat, _) => Ok(Float(real)),
            (Self::Sqrt, _) => finite(real.sqrt()),
            (Self::Exp, _) => finite(libm::exp(real)),
            (Self::Log, _) if real == 0.0 => Err(Fault::NotANumber),
            (Self::Log, _) => finite(libm::log(real)),
            (Self::Sin, _) => finite(libm::sin(real)),
            (Self::Cos, _) => finite(libm::cos(real)),
            (Self::Atan, _) => finite(libm::atan(real)),
        }
    }
}

impl Binary {
    /// Whether it compares its operands, and gives 0 or 1.
    pub fn is_comparison(self) -> bool {
        self.holds(Ordering::Equal).is_some()
    }

    /// Whether it takes only integers.
    pub(super) fn is_bitwise(self) -> bool {
        use Binary::*;
        matches!(self, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight)
    }

    /// Whether the result is a float, given whether either operand `is_float`.
    pub(super) fn gives_float(self, is_float: bool) -> bool {
        matches!(self, Self::Divide | Self::Hypot) || (is_float && !self.is_comparison())
    }

    /// For a comparison, whether it holds of operands in this `order`.
    #[inline(always)]
    fn holds(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            _ => return None,
        })
    }

    #[inline(always)]
    pub(super) fn apply(self, left: Number, right: Number) -> Result<Number, Fault> {
        match (left, right) {
            (Int(left), Int(right)) => self.on_integers(left, right),
            _ => self.on_floats(left, right),
        }
    }

    #[inline(always)]
    fn on_integers(self, a: i64, b: i64) -> Result<Number, Fault> {
        exact(match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide | Self::Hypot => return self.on_floats(Int(a), Int(b)),
            Self::FloorDivide | Self::Modulo if b == 0 => return Err(Fault::DivisionByZero),
            Self::FloorDivide => {
                a.checked_div(b).map(|cut| cut - i64::from(a % b != 0 && (a < 0) != (b < 0)))
            }
            Self::Modulo => {
                let rest = a.wrapping_rem(b);
                Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
            }
            Self::Power if b < 0 => return Err(Fault::NegativePower),
            // Past 64, only whether the exponent is odd can matter.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::BitXor => Some(a ^ b),
            Self::ShiftLeft | Self::ShiftRight if b < 0 => return Err(Fault::NegativeShift),
            Self::ShiftLeft => (i128::from(a) << b.min(64)).try_into().ok(),
            Self::ShiftRight => Some(a >> b.min(63)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            _ => self.holds(a.cmp(&b)).map(i64::from),
        })
    }

    fn on_floats(self, left: Number, right: Number) -> Result<Number, Fault> {
        let (a, b) = (left.to_f64(), right.to_f64());
        finite(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide | Self::FloorDivide | Self::Modulo if b == 0.0 => {
                return Err(Fault::DivisionByZero);
            }
            Self::Divide => a / b,
            Self::FloorDivide => divide_down(a, b).0,
            Self::Modulo => divide_down(a, b).1,
            Self::Power if a == 0.0 && b < 0.0 => return Err(Fault::DivisionByZero),
            Self::Power if b == 2.0 => a * a,
            Self::Power => libm::pow(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Hypot => libm::hypot(a, b),
            _ => {
                let holds = self.holds(compare(left, right)).ok_or(Fault::NotWhole)?;
                return Ok(Int(holds.into()));
            }
        })
    }
}

/// Compares exactly, even an integer that a float would round.
fn compare(left: Number, right: Number) -> Ordering {
    let whole = |number| match number {
        Int(value) => i128::from(value),
        Float(value) => value as i128,
    };
    match left.to_f64().partial_cmp(&right.to_f64()) {
        Some(Ordering::Equal) | None => whole(left).cmp(&whole(right)),
        Some(order) => order,
    }
}

/// The quotient, rounded down, and the remainder, which has the sign of `b`.
fn divide_down(a: f64, b: f64) -> (f64, f64) {
    // The remainder is exact, so the quotient is within rounding of a whole number.
    let rest = libm::fmod(a, b);
    let quotient = libm::round((a - rest) / b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) {
        (quotient - 1.0, rest + b)
    } else {
        (quotient, rest)
    }
}
