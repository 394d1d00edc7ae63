//! Interval arithmetic: bounds on what a formula can give, from bounds on what it reads.
//!
//! They tell a search that no step improves a score, and a sweep that its lanes are exact.

use super::{Binary, Unary};
use crate::simd::Element;

/// No value is below `low`, or above `high`. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const NOT_NEGATIVE: Self = Self::new(0.0, f64::INFINITY);
    const TRUTH: Self = Self::new(0.0, 1.0);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// No value is further from zero than this.
    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Makes these bounds safe for integers, which a float may have rounded the wrong way if they
    /// are large.
    pub(super) fn of_integers(self) -> Self {
        let floor =
            |end: f64| if end <= -f64::EXACT { f64::NEG_INFINITY } else { end.min(f64::EXACT) };
        Self::new(floor(self.low), -floor(-self.high))
    }

    fn either_sign(size: f64) -> Self {
        Self::new(-size, size)
    }

    /// Bounds on the result of an `operation` that only rises or only falls with each operand.
    fn corners(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let corners =
            [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        let corners = corners.as_flattened().iter();
        let bound = |&value: &f64| if value.is_nan() { Self::ANY } else { Self::point(value) };
        corners.map(bound).reduce(Self::hull).unwrap_or(Self::ANY)
    }

    pub(super) fn unary(self, operator: Unary) -> Self {
        let Self { low, high } = self;
        match operator {
            Unary::Plus | Unary::ToFloat | Unary::ToWhole => self,
            Unary::Negate => Self::new(-high, -low),
            Unary::Invert => Self::new(-high - 1.0, -low - 1.0),
            Unary::Not => Self::TRUTH,
            Unary::Abs => Self::new(low.max(-high).max(0.0), self.size()),
            Unary::NotNegative => Self::new(low.max(0.0), high.max(0.0)),
            Unary::Floor | Unary::Ceil => Self::new(libm::floor(low), libm::ceil(high)),
            Unary::Sqrt => Self::new(low.max(0.0).sqrt(), high.max(0.0).sqrt()),
            // These two are not rounded exactly, so their bounds leave room.
            Unary::Exp => Self::new(libm::exp(low) / 2.0, libm::exp(high) * 2.0),
            Unary::Log => Self::new(if low >= 1.0 { 0.0 } else { -750.0 }, 710.0),
            Unary::Sin | Unary::Cos => Self::either_sign(1.0),
            Unary::Atan => Self::new(if low >= 0.0 { 0.0 } else { -2.0 }, 2.0),
        }
    }

    pub(super) fn binary(self, operator: Binary, other: Self) -> Self {
        let are_not_negative = self.low >= 0.0 && other.low >= 0.0;
        let or_any = |holds: bool, bounds: Self| if holds { bounds } else { Self::ANY };
        match operator {
            Binary::Add => self.corners(other, |a, b| a + b),
            Binary::Subtract => self.corners(other, |a, b| a - b),
            // An infinite bound stands for finite values, and zero times those is zero.
            Binary::Multiply => {
                self.corners(other, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
            }
            Binary::Divide if (other.low > 0.0 || other.high < 0.0) && self.size().is_finite() => {
                self.corners(other, |a, b| a / b)
            }
            Binary::Divide => or_any(are_not_negative, Self::NOT_NEGATIVE),
            Binary::FloorDivide => self.binary(Binary::Divide, other).unary(Unary::Floor).widened(),
            Binary::Modulo => other.hull(Self::point(0.0)),
            Binary::Power => {
                let is_even = other.low == other.high && libm::fmod(other.low, 2.0) == 0.0;
                let size = 2.0 * libm::pow(self.size().max(1.0), other.high);
                let size = if other.low >= 0.0 { size } else { f64::INFINITY };
                Self::new(if is_even || self.low >= 0.0 { 0.0 } else { -size }, size)
            }
            Binary::BitAnd if other.low >= 0.0 => Self::new(0.0, other.high),
            Binary::BitAnd | Binary::BitOr | Binary::BitXor => {
                let size = 2.0 * self.size().max(other.size());
                Self::new(if are_not_negative { 0.0 } else { -size }, size)
            }
            Binary::ShiftLeft => {
                self.binary(Binary::Multiply, Self::new(1.0, libm::exp2(other.high.max(0.0))))
            }
            Binary::ShiftRight => self.hull(Self::point(0.0)),
            Binary::Min => self.corners(other, f64::min),
            Binary::Max => self.corners(other, f64::max),
            Binary::Hypot => Self::new(0.0, 2.0 * (self.size() + other.size())),
            _ => Self::TRUTH,
        }
    }

    /// Lowers the low bound by one, since a quotient may have been rounded up before its floor was
    /// taken. A bound that was not negative becomes 0.
    fn widened(self) -> Self {
        Self::new(if self.low >= 0.0 { 0.0 } else { self.low - 1.0 }, self.high)
    }
}
