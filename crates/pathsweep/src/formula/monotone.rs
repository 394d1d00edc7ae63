//! Proving from a formula's form that it never falls as one of its variables rises.
//!
//! Only then is the best score into a node all that a table needs to keep there.

use super::code::Op;
use super::{Binary, Code, Id, Unary};

/// How a formula changes as the variable rises.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trend {
    Steady,
    NeverFalls,
    NeverRises,
}

impl Trend {
    fn reversed_if(self, reverses: bool) -> Self {
        match self {
            Self::NeverFalls if reverses => Self::NeverRises,
            Self::NeverRises if reverses => Self::NeverFalls,
            same => same,
        }
    }

    /// The trend of an operation that rises with both operands, given theirs. It is `None` if the
    /// two go opposite ways.
    fn with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Steady, trend) | (trend, Self::Steady) => Some(trend),
            _ => (self == other).then_some(self),
        }
    }
}

impl Code<'_> {
    /// The same formula, if it can be proved never to fall as the variable in `slot` rises. Where the
    /// proof needs a factor not to be negative, that is then checked on each step.
    pub fn never_falling(&mut self, id: Id, slot: usize) -> Option<Id> {
        self.trend(id, slot).filter(|&(_, trend)| trend != Trend::NeverRises).map(|(id, _)| id)
    }

    fn trend(&mut self, id: Id, slot: usize) -> Option<(Id, Trend)> {
        let is_steady = |code: &Self, id: Id| code.reads(id) & 1 << slot == 0;
        match self.node(id).op {
            _ if is_steady(self, id) => Some((id, Trend::Steady)),
            Op::Variable(_) => Some((id, Trend::NeverFalls)),
            Op::Unary(operator, operand) => {
                use Unary::*;
                let reverses = match operator {
                    Negate | Invert => true,
                    Plus | Floor | Ceil | Sqrt | Exp | Log | Atan | ToFloat => false,
                    Not | Abs | Sin | Cos | ToWhole | NotNegative => return None,
                };
                let (operand, trend) = self.trend(operand, slot)?;
                Some((self.unary(operator, operand), trend.reversed_if(reverses)))
            }
            Op::If(test, then, otherwise) if is_steady(self, test) => {
                let ((then, a), (otherwise, b)) =
                    (self.trend(then, slot)?, self.trend(otherwise, slot)?);
                Some((self.select(test, then, otherwise), a.with(b)?))
            }
            Op::Binary(operator, left, right) => {
                let ((mut left, a), (mut right, b)) =
                    (self.trend(left, slot)?, self.trend(right, slot)?);
                use Binary::*;
                let trend = match (operator, a, b) {
                    (Add | Min | Max, ..) => a.with(b)?,
                    (Subtract | Greater | GreaterOrEqual, ..) => a.with(b.reversed_if(true))?,
                    (Less | LessOrEqual, ..) => b.with(a.reversed_if(true))?,
                    (ShiftLeft | ShiftRight, _, Trend::Steady) => a,
                    (Multiply | Divide | FloorDivide, _, Trend::Steady) => {
                        self.scaled(a, &mut right)
                    }
                    (Multiply, Trend::Steady, _) => self.scaled(b, &mut left),
                    _ => return None,
                };
                Some((self.binary(operator, left, right), trend))
            }
            _ => None,
        }
    }

    /// The trend of a product, given the `trend` of one operand and a steady `factor`. Unless the
    /// factor is a negative constant, it gains a check that it is not negative.
    fn scaled(&mut self, trend: Trend, factor: &mut Id) -> Trend {
        let is_negative = self.value(*factor).is_some_and(|value| value.to_f64() < 0.0);
        if !is_negative {
            *factor = self.unary(Unary::NotNegative, *factor);
        }
        trend.reversed_if(is_negative)
    }
}
