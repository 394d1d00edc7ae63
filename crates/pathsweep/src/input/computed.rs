//! A grid whose cells come from the caller's function.

use std::fmt;
use std::ops::Range;

use super::{Buffer, Cells, LazyGrid, Supply, WindowRequest};
use crate::area::{Area, Pos};
use crate::{Grid, Input, Result};

/// A grid that is never stored: a function computes each rectangle that a solve asks for.
///
/// Only the cells near a `band` are asked for. A cell may be asked for again, and must then be the
/// same. The function is called on the thread that solves, and its error ends the solve.
///
/// ```
/// use pathsweep::{Computed, Number, Preset, Solver};
///
/// let (x, y) = (b"kitten", b"kiitteen");
/// let mismatches = Computed::new((x.len(), y.len()), |rows, cols, out| {
///     for (a, out) in x[rows].iter().zip(out.chunks_mut(cols.len())) {
///         for (b, cell) in y[cols.clone()].iter().zip(out) {
///             *cell = f64::from(a != b);
///         }
///     }
///     Ok(())
/// });
/// let warped = Solver::new(&Preset::Corner.into()).solve(&mismatches)?;
/// assert_eq!(warped.best().score(), Number::Float(0.0));
/// # Ok::<(), pathsweep::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Computed<F> {
    shape: Pos,
    fill: F,
}

impl<F: Fn(Range<usize>, Range<usize>, &mut [f64]) -> Result<()> + Sync> Computed<F> {
    /// A grid of `(rows, columns)`. `fill(rows, columns, out)` writes those cells, row after row.
    pub fn new(shape: (usize, usize), fill: F) -> Self {
        Self { shape, fill }
    }
}

impl<F> fmt::Debug for Computed<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Computed").field("shape", &self.shape).finish_non_exhaustive()
    }
}

impl<'a, F> From<&'a Computed<F>> for Input<'a>
where
    F: Fn(Range<usize>, Range<usize>, &mut [f64]) -> Result<()> + Sync,
{
    fn from(grid: &'a Computed<F>) -> Self {
        Self::of(Supply::Lazy(grid))
    }
}

impl<F: Fn(Range<usize>, Range<usize>, &mut [f64]) -> Result<()> + Sync> LazyGrid for Computed<F> {
    fn shape(&self) -> Pos {
        self.shape
    }

    fn is_float(&self) -> bool {
        true
    }

    /// Reports no work for other threads to share, so that the caller's function is only ever
    /// called on the thread that solves.
    fn work(&self) -> usize {
        0
    }

    fn window<'b>(&'b self, request: WindowRequest, buffer: &'b mut Buffer) -> Result<Grid<'b>> {
        let Area { rows, cols } = request.area;
        let shape = (rows.len(), cols.len());
        let cells = &mut buffer.scratch(shape.0 * shape.1)[..shape.0 * shape.1];
        (self.fill)(rows, cols, cells)?;
        Ok(Grid::dense(Cells::F64(cells), shape))
    }
}
