//! Any of the kinds of input, as one type.

use super::{Grid, LazyGrid, Pairwise, RowSource};
use crate::{Error, ErrorKind};

/// Anything that can be solved: a [`Grid`], a lazy grid such as a [`Pairwise`], or `&mut` a
/// [`RowSource`]; with any other grids that the rules name.
pub struct Input<'a> {
    pub(crate) cells: Supply<'a>,
    pub(crate) grids: Vec<(String, Supply<'a>)>,
}

/// Where the cells of one grid come from.
pub(crate) enum Supply<'a> {
    Grid(Grid<'a>),
    Lazy(&'a dyn LazyGrid),
    Source(&'a mut dyn RowSource),
}

impl Supply<'_> {
    /// Puts the place in a source, such as a line, in front of an `error` about one of its cells.
    pub fn locate(&self, error: Error) -> Error {
        match (self, error.cell()) {
            (Self::Source(source), Some(cell)) if error.kind() == ErrorKind::Input => {
                source.place(cell).into_iter().fold(error, Error::located)
            }
            _ => error,
        }
    }

    pub fn is_between_series(&self) -> bool {
        matches!(self, Self::Lazy(grid) if grid.is_between_series())
    }

    /// Borrows the same supply for a shorter lifetime.
    pub fn reborrow(&mut self) -> Supply<'_> {
        match self {
            Self::Grid(grid) => Supply::Grid(*grid),
            Self::Lazy(lazy) => Supply::Lazy(*lazy),
            Self::Source(source) => Supply::Source(&mut **source),
        }
    }
}

impl<'a> Input<'a> {
    /// Adds the `grid` that the rules call `name`, in `penalties` or `let`, or as their `transitions`.
    ///
    /// A grid of penalties has the shape of the cells, or one row for all rows, or one column for
    /// all columns. An infinity or a [wall](Grid::with_walls) in it forbids the move there.
    ///
    /// ```
    /// use pathsweep::{Grid, Input, Number, Penalty, Rules, Solver};
    ///
    /// // Going straight down is dear in the first column.
    /// let down = Penalty::Grid("down".into());
    /// let rules = Rules::builder().penalties([0.into(), down, 0.into()]).build()?;
    /// let cells = Input::from(Grid::from_rows(&[[1, 3], [1, 4]]));
    /// let solution = Solver::new(&rules).solve(cells.with_grid("down", Grid::from_rows(&[[9, 0]])))?;
    /// assert_eq!(solution.best().score(), Number::Int(4));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    #[must_use]
    pub fn with_grid(mut self, name: impl Into<String>, grid: impl Into<Self>) -> Self {
        self.grids.push((name.into(), grid.into().cells));
        self
    }

    /// No cells at all, for rules whose `size` stands in their place.
    pub fn none() -> Self {
        Grid::from_rows::<u8, 0>(&[]).into()
    }

    pub(crate) fn of(cells: Supply<'a>) -> Self {
        Self { cells, grids: Vec::new() }
    }
}

impl<'a> From<Grid<'a>> for Input<'a> {
    fn from(grid: Grid<'a>) -> Self {
        Self::of(Supply::Grid(grid))
    }
}

impl<'a> From<&'a Pairwise> for Input<'a> {
    fn from(costs: &'a Pairwise) -> Self {
        Self::of(Supply::Lazy(costs))
    }
}

impl<'a, S: RowSource> From<&'a mut S> for Input<'a> {
    fn from(source: &'a mut S) -> Self {
        Self::of(Supply::Source(source))
    }
}

impl<'a, 'b: 'a> From<&'a mut (dyn RowSource + 'b)> for Input<'a> {
    fn from(source: &'a mut (dyn RowSource + 'b)) -> Self {
        Self::of(Supply::Source(source))
    }
}
