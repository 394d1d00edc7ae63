//! The soft minimum of many paths' scores.
//!
//! ```text
//! soft = -gamma * log(sum of exp(-score / gamma))
//!      = best - gamma * log(sum of exp((best - score) / gamma))
//! ```
//!
//! The two parts of the second line are kept apart until the end. So nothing overflows, a step needs
//! no logarithm, and paths that tie share their chances evenly however small `gamma` is.

use std::f64::consts::{LN_2, LOG2_E};

use super::Algebra;
use crate::simd::{Element, exp2, split_exponent};

/// Some paths, each weighed against the best of them. Together they weigh
/// `mantissa * 2^exponent`, which is at least 1, and may be far past the range of a float.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    /// The best score among the paths, or a wall if there are none.
    pub best: f64,
    pub exponent: f64,
    /// From 1 up to 2.
    pub mantissa: f64,
}

impl Mass {
    pub const NONE: Self = Self::one_path(f64::WALL);

    pub const fn one_path(score: f64) -> Self {
        Self { best: score, exponent: 0.0, mantissa: 1.0 }
    }

    /// The same paths, each longer by a step of this `cost`.
    #[inline(always)]
    pub fn after(self, cost: f64) -> Self {
        Self { best: self.best + cost, ..self }
    }
}

/// The algebra of the soft minimum, which comes closer to the true minimum as `gamma` shrinks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoftMin {
    gamma: f64,
    /// How many times a path's weight halves for each unit by which it is worse.
    halvings: f64,
}

impl SoftMin {
    /// A chance below this is taken to be 0, which keeps the gradient's backward pass clear of
    /// subnormals.
    pub const LEAST_CHANCE: f64 = 1e-180;

    pub fn new(gamma: f64) -> Self {
        Self { gamma, halvings: (LOG2_E / gamma).min(f64::MAX) }
    }

    /// The soft minimum of at least one path.
    pub fn score(self, mass: Mass) -> f64 {
        mass.best - self.gamma * (LN_2 * mass.exponent + libm::log(mass.mantissa))
    }

    /// The exponent that `mass` has when it is weighed against `best`, a score no worse than its own.
    #[inline(always)]
    pub fn exponent_against(self, mass: Mass, best: f64) -> f64 {
        mass.exponent - (mass.best - best) * self.halvings
    }

    /// The chance that a path drawn from `whole` is one of `part`.
    #[inline(always)]
    pub fn share(self, part: Mass, whole: Mass) -> f64 {
        exp2(self.exponent_against(part, whole.best) - whole.exponent) * part.mantissa
            / whole.mantissa
    }

    /// The mass of the paths of `a` and `b` together.
    #[inline(always)]
    pub fn union(self, a: Mass, b: Mass) -> Mass {
        if a.best.is_wall() || b.best.is_wall() {
            return if b.best.is_wall() { a } else { b };
        }
        let best = if b.best < a.best { b.best } else { a.best };
        let against = |mass| Mass { best, exponent: self.exponent_against(mass, best), ..mass };
        let (a, b) = (against(a), against(b));
        let (high, low) = if b.exponent > a.exponent { (b, a) } else { (a, b) };
        let (mantissa, carry) =
            split_exponent(high.mantissa + low.mantissa * exp2(low.exponent - high.exponent));
        Mass { best, exponent: high.exponent + carry, mantissa }
    }
}

impl Algebra<f64> for SoftMin {
    type Value = Mass;

    fn no_path(&self) -> Mass {
        Mass::NONE
    }

    fn is_no_path(&self, mass: &Mass) -> bool {
        mass.best.is_wall()
    }

    fn start(&self, opening: f64) -> Mass {
        Mass::one_path(opening)
    }

    fn add(&self, total: &mut Mass, other: &Mass) {
        *total = self.union(*total, *other);
    }

    #[inline(always)]
    fn add_way(&self, total: &mut Mass, before: &Mass, cost: f64) {
        *total = self.union(*total, before.after(cost));
    }

    fn may_regroup(&self) -> bool {
        true
    }

    fn has_overflowed(&self, mass: &Mass) -> bool {
        !mass.best.is_finite()
    }
}
