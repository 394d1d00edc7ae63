//! The checker's own arithmetic.

use crate::{Combine, Goal, Number, Step, Sum};

/// A term of a score, or a score so far.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Amount {
    Exact(i128),
    Double(f64),
    Single(f32),
}

macro_rules! operations {
    ($($name:ident: $exact:ident, $float:tt;)+) => {$(
        fn $name(self, other: Self) -> Self {
            match (self, other) {
                (Self::Exact(a), Self::Exact(b)) => Self::Exact(a.$exact(b)),
                (Self::Double(a), Self::Double(b)) => Self::Double(a $float b),
                (Self::Single(a), Self::Single(b)) => Self::Single(a $float b),
                _ => unreachable!("a path is summed in one type"),
            }
        }
    )+};
}

impl Amount {
    operations! {
        plus: saturating_add, +;
        minus: saturating_sub, -;
        times: saturating_mul, *;
    }

    fn to_f64(self) -> f64 {
        match self {
            Self::Exact(value) => value as f64,
            Self::Double(value) => value,
            Self::Single(value) => value.into(),
        }
    }
}

/// All that one step pays.
#[derive(Clone, Copy)]
pub(super) struct Charge<'a> {
    pub weight: Number,
    /// What the weight is multiplied by in this row, if lengths vary.
    pub stretch: Option<f64>,
    /// The cells left and entered.
    pub cells: (Number, Number),
    /// The cells that a long step crosses between those two.
    pub crossed: &'a [Number],
    /// The move's penalty, and how many times it is paid.
    pub penalty: (Number, usize),
    pub turn_penalty: Number,
    /// The further penalty that comes from a grid of `penalties` or `transitions`.
    pub local_penalty: Number,
}

/// A path's score so far, which is `None` until it has a term.
pub(super) type Total = Option<Amount>;

/// Adds the steps of a path up into its score, and keeps a bound on the rounding.
pub(super) struct Adder {
    /// The float type to sum in, or `None` for an exact sum.
    pub sum: Option<Sum>,
    pub goal: Goal,
    pub step: Step,
    pub combine: Combine,
    /// The sum of the absolute values of the terms so far, which bounds the rounding.
    pub size: f64,
}

impl Adder {
    fn amount(&self, number: Number) -> Amount {
        match (self.sum, number) {
            (None, _) => Amount::Exact(number.to_i64().map_or(number.to_f64() as i128, i128::from)),
            (Some(Sum::F64), _) => Amount::Double(number.to_f64()),
            (Some(Sum::F32), Number::Int(value)) => Amount::Single(value as f32),
            (Some(Sum::F32), Number::Float(value)) => Amount::Single(value as f32),
        }
    }

    pub fn first_cell(&mut self, cell: Number) -> Total {
        self.size += cell.to_f64().abs();
        Some(self.amount(cell))
    }

    pub fn add(&mut self, total: Total, charge: Charge) -> Total {
        let [left, entered] = [charge.cells.0, charge.cells.1].map(|number| self.amount(number));
        let stretched = |weight: Number| {
            let weight = self.amount(weight);
            charge.stretch.map_or(weight, |stretch| weight.times(self.amount(stretch.into())))
        };
        let weight = stretched(charge.weight);
        // Each cell of a line has an equal share of the weight.
        let share =
            || stretched((charge.weight.to_f64() / (charge.crossed.len() + 2) as f64).into());
        let cells = match self.step {
            Step::Enter => weight.times(entered),
            Step::Mean | Step::Line => share().times(left.plus(entered)),
            Step::Difference if left < entered => weight.times(entered.minus(left)),
            Step::Difference => weight.times(left.minus(entered)),
        };
        let times = self.amount(Number::Int(charge.penalty.1 as i64));
        let fixed =
            self.amount(charge.penalty.0).times(times).plus(self.amount(charge.turn_penalty));
        let mut penalty = self.amount(charge.local_penalty).plus(fixed);
        let mut size = cells.to_f64().abs() + penalty.to_f64().abs();
        for paid in charge.crossed.iter().map(|&cell| share().times(self.amount(cell))) {
            penalty = if self.goal == Goal::Max { penalty.minus(paid) } else { penalty.plus(paid) };
            size += paid.to_f64().abs();
        }
        self.size += size;
        let term = if self.goal == Goal::Max { cells.minus(penalty) } else { cells.plus(penalty) };
        Some(match (total, self.combine) {
            (None, _) => term,
            (Some(total), Combine::Sum) => total.plus(term),
            (Some(total), Combine::Worst) if self.beats(Some(total), Some(term)) => term,
            (Some(total), Combine::Worst) => total,
        })
    }

    pub fn beats(&self, a: Total, b: Total) -> bool {
        if self.goal == Goal::Max { a > b } else { a < b }
    }

    /// The score of a path of so many `cells`, and how far rounding could have moved it; or `None`
    /// if it overflowed.
    pub fn finish(&self, total: Total, cells: usize) -> Option<(Number, f64)> {
        let (total, precision) = match total.unwrap_or(self.amount(0.into())) {
            Amount::Exact(total) => return Some((Number::Int(total.try_into().ok()?), 0.0)),
            Amount::Double(total) => (total, f64::EPSILON),
            Amount::Single(total) => (total.into(), f32::EPSILON.into()),
        };
        // A worst term is not summed, so every engine rounds it alike.
        let rounding =
            if self.combine == Combine::Sum { cells as f64 * self.size * precision } else { 0.0 };
        total.is_finite().then_some((Number::Float(total + 0.0), rounding))
    }
}
