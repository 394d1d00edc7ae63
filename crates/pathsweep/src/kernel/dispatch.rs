//! Running a kernel in whichever lane type a sweep has come to need.

use super::{Kernel, Pass, corner, reach, rows, scalar, transitions, wavefront};
use crate::Result;
use crate::algebra::{Float, Lane, MagnitudeBound};
use crate::input::Cells;

/// The parts of the kernels that work on vectors.
pub(crate) struct Vectors<T: Lane> {
    run: fn(Kernel, Pass<T>) -> Result<MagnitudeBound<T>>,
    reach: reach::vectors::SettleReach<T>,
    settle: transitions::SettleTransitions<T>,
}

/// A lane type as a sweep uses it.
pub(crate) trait Swept: Lane {
    /// `None` if this type has no vector kernels.
    const VECTORS: Option<Vectors<Self>>;

    /// The cells, if they are already of this type.
    fn borrow(cells: Cells<'_>) -> Option<&[Self]>;
}

const fn vectors<T: Float>() -> Option<Vectors<T>> {
    let run = |kernel, pass: Pass<T>| match kernel {
        Kernel::Corner => Ok(corner::sweep(pass)),
        Kernel::Wavefront => wavefront::sweep(pass).map(|()| MagnitudeBound::new()),
        Kernel::TwoWay => scalar::two_way::sweep(pass).map(|()| MagnitudeBound::new()),
        _ => rows::sweep(pass),
    };
    Some(Vectors { run, reach: reach::vectors::settle, settle: transitions::settle })
}

macro_rules! swept {
    ($($type:ty, $variant:ident, $vectors:expr;)+) => {$(
        impl Swept for $type {
            const VECTORS: Option<Vectors<Self>> = $vectors;

            fn borrow(cells: Cells<'_>) -> Option<&[Self]> {
                if let Cells::$variant(cells) = cells { Some(cells) } else { None }
            }
        }
    )+};
}
swept! {
    f32, F32, vectors();
    f64, F64, vectors();
    i64, I64, None;
}

impl Kernel {
    /// Takes the front through a block. Gives a bound on the cells' size if a kernel that can read
    /// them in place did so, and otherwise 0.
    pub fn run<T: Swept>(self, pass: Pass<T>) -> Result<f64> {
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("{self:?} {}", std::any::type_name::<T>()));
        let vectors = T::VECTORS;
        match (self, vectors) {
            (Self::Reach, vectors) => reach::sweep(pass, vectors.map(|it| it.reach))?,
            (Self::Transitions, vectors) => transitions::sweep(pass, vectors.map(|it| it.settle))?,
            (Self::Scan, _) if pass.transitions.is_some() => transitions::sweep(pass, None)?,
            (Self::Scan, _) | (_, None) => scalar::sweep(pass)?,
            (_, Some(vectors)) => {
                #[cfg(test)]
                crate::tests::coverage::note(format_args!("vectors on {}", pass.backend.name()));
                return Ok((vectors.run)(self, pass)?.bound());
            }
        }
        Ok(0.0)
    }
}
