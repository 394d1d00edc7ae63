//! The arrays of the `ndarray` crate, as grids and as inputs.

use ndarray::{ArrayBase, ArrayView1, ArrayView2, Axis, Data, Ix2};

use super::{Buffer, LazyGrid, Supply, WindowRequest};
use crate::area::{Area, Pos};
use crate::{Cell, Error, Grid, Input, Result};

/// Views an array whose cells lie together in memory, in any order of its axes.
///
/// ```
/// use pathsweep::Grid;
///
/// let costs = ndarray::array![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(Grid::try_from(costs.t())?.shape(), (3, 2));
/// # Ok::<(), pathsweep::Error>(())
/// ```
impl<'a, C: Cell> TryFrom<ArrayView2<'a, C>> for Grid<'a> {
    type Error = Error;

    fn try_from(array: ArrayView2<'a, C>) -> Result<Self> {
        // A grid borrows one slice, and what lies in the gaps of a view may be borrowed elsewhere.
        let cells = array.to_slice_memory_order().ok_or_else(|| {
            Error::input("the array has gaps between its cells")
                .advise("call `as_standard_layout` first")
        })?;
        Self::strided(cells, array.dim(), (array.strides()[0], array.strides()[1]))
    }
}

/// Views an array as one column, which is a series of one feature.
impl<'a, C: Cell> TryFrom<ArrayView1<'a, C>> for Grid<'a> {
    type Error = Error;

    fn try_from(array: ArrayView1<'a, C>) -> Result<Self> {
        array.insert_axis(Axis(1)).try_into()
    }
}

/// Any array can be solved. One with gaps between its cells is copied a few rows at a time.
///
/// ```
/// use pathsweep::{Number, Preset, Solver};
///
/// let costs = ndarray::array![[1, 9, 9], [2, 8, 1], [9, 1, 1]];
/// let solution = Solver::new(&Preset::Corner.into()).solve(&costs)?;
/// assert_eq!(solution.best().score(), Number::Int(5));
/// # Ok::<(), pathsweep::Error>(())
/// ```
impl<'a, C: Cell, S: Data<Elem = C>> From<&'a ArrayBase<S, Ix2>> for Input<'a>
where
    ArrayBase<S, Ix2>: Sync,
    C: 'a,
{
    fn from(array: &'a ArrayBase<S, Ix2>) -> Self {
        Self::of(Grid::try_from(array.view()).map_or(Supply::Lazy(array), Supply::Grid))
    }
}

impl<C: Cell, S: Data<Elem = C>> LazyGrid for ArrayBase<S, Ix2>
where
    Self: Sync,
{
    fn shape(&self) -> Pos {
        self.dim()
    }

    fn is_float(&self) -> bool {
        C::erase(&[]).kind().is_float()
    }

    fn work(&self) -> usize {
        1
    }

    fn window<'b>(&'b self, request: WindowRequest, buffer: &'b mut Buffer) -> Result<Grid<'b>> {
        let Area { rows, cols } = request.area;
        let mut window = self.view();
        window.slice_axis_inplace(Axis(0), rows.into());
        window.slice_axis_inplace(Axis(1), cols.into());
        buffer.copy(window.as_standard_layout().view().try_into()?);
        Ok(buffer.view())
    }
}
