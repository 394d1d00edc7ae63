//! The lane types that a sweep may pass through. It uses the narrowest that is provably safe.

use super::sweeper::Sweeper;
use crate::simd::Element;

/// A sweep's [`Sweeper`], in whichever lane type the sweep has come to need.
pub(super) enum AnySweeper {
    F32(Sweeper<f32>),
    F64(Sweeper<f64>),
    I64(Sweeper<i64>),
}

/// Evaluates `$body` with `$sweeper` bound to the [`Sweeper`] inside `$any`, an [`AnySweeper`].
macro_rules! with_sweeper {
    ($any:expr, $sweeper:ident => $body:expr) => {
        match $any {
            $crate::sweep::lanes::AnySweeper::F32($sweeper) => $body,
            $crate::sweep::lanes::AnySweeper::F64($sweeper) => $body,
            $crate::sweep::lanes::AnySweeper::I64($sweeper) => $body,
        }
    };
}
pub(crate) use with_sweeper;

impl AnySweeper {
    /// How many lanes a vector of this type has.
    pub fn lanes(&self) -> usize {
        match self {
            Self::F32(_) => f32::LANES,
            Self::F64(_) => f64::LANES,
            Self::I64(_) => i64::LANES,
        }
    }
}
