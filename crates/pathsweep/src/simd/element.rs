//! The types that fill the lanes of a vector.

use std::fmt::Debug;
use std::ops::Neg;

use crate::Number;

/// `f32`, `f64` or `i64`, with a value either side of every score.
pub(crate) trait Element:
    bytemuck::Pod + Neg<Output = Self> + PartialOrd + Debug + Send + Sync
{
    /// How many elements fill a vector. It is the same on every back end, so the memory that a
    /// solve needs does not depend on the CPU.
    const LANES: usize = 64 / size_of::<Self>();
    const ZERO: Self;
    /// Above every score. Sums that overflow upwards end here too.
    const WALL: Self;
    /// Below every score: where sums that overflow downwards end, and the worst of no terms.
    const FLOOR: Self;
    /// Every integer smaller than this is exact.
    const EXACT: f64;
    /// The largest score.
    const LARGEST: f64;

    /// Converts a score that is not a wall.
    fn from_number(number: Number) -> Self;
    /// Converts a score to a number. The floor becomes negative infinity, even in `i64`.
    fn to_number(self) -> Number;

    #[inline(always)]
    fn is_wall(self) -> bool {
        self == Self::WALL
    }

    /// Whether this is above the floor, which NaN is not.
    #[inline(always)]
    fn is_above_floor(self) -> bool {
        self > Self::FLOOR
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.to_number().to_f64()
    }

    #[inline(always)]
    fn negate_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }
}

macro_rules! float_element {
    ($($type:ty),+) => {$(
        impl Element for $type {
            const ZERO: Self = 0.0;
            const WALL: Self = Self::INFINITY;
            const FLOOR: Self = Self::NEG_INFINITY;
            const EXACT: f64 = (1u64 << Self::MANTISSA_DIGITS) as f64;
            const LARGEST: f64 = Self::MAX as f64;

            #[inline(always)]
            fn from_number(number: Number) -> Self {
                match number {
                    Number::Int(value) => value as Self,
                    Number::Float(value) => value as Self,
                }
            }

            #[inline(always)]
            fn to_number(self) -> Number {
                Number::Float(self.into())
            }
        }
    )+};
}
float_element!(f32, f64);

impl Element for i64 {
    const ZERO: Self = 0;
    const WALL: Self = Self::MAX;
    const FLOOR: Self = -Self::MAX;
    const EXACT: f64 = f64::INFINITY;
    const LARGEST: f64 = Self::MAX as f64;

    fn from_number(number: Number) -> Self {
        let floor = (number.to_f64() == f64::NEG_INFINITY).then_some(Self::FLOOR);
        number.to_i64().or(floor).expect("only whole numbers reach an integer lane")
    }

    #[inline(always)]
    fn to_number(self) -> Number {
        if self == Self::FLOOR { Number::Float(f64::NEG_INFINITY) } else { Number::Int(self) }
    }
}
