//! Grids that arrive a block of rows at a time.

use crate::error::{Phrase, phrase};
use crate::{Error, ErrorKind, Grid, Result};

/// A grid that is read a block of rows at a time, such as a file or a pipe.
///
/// Most rules are solved as the rows arrive. Those that need the shape, a second pass or another
/// order first hold the rows in memory, or in a temporary file past the memory budget.
pub trait RowSource {
    /// The next rows: at least one and at most `max_rows`, or `None` after the last.
    ///
    /// The solver is fastest when it gets all that it asks for. It counts `max_rows` rows of
    /// 8-byte cells against its budget, for the source to fill.
    ///
    /// Blocks may differ in cell type; the first block of floats makes the solve float. They must
    /// be equally wide, unless the rules are `ragged` and the [shape](Self::shape) is not known.
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>>;

    /// The grid's rows and columns, if they are known before reading.
    fn shape(&self) -> Option<(usize, usize)> {
        None
    }

    /// Whether [`seek`](Self::seek) works, so that rows can be read again.
    fn can_replay(&self) -> bool {
        false
    }

    /// Makes `row` the next to be read. The solver asks only for a row that has been read before.
    fn seek(&mut self, row: usize) -> Result<()> {
        Err(Error::saying(ErrorKind::Io, phrase!("this source cannot go back to row {row}", row)))
    }

    /// Whether each row that [`read`](Self::read) gives is really a column of the grid, as in a
    /// file in Fortran order. [`shape`](Self::shape) and [`locate`](Self::locate) still speak of
    /// the grid itself.
    fn is_column_major(&self) -> bool {
        false
    }

    /// Where a cell that has been read came from, such as `line 7`, for error messages.
    fn locate(&self, cell: (usize, usize)) -> Option<String> {
        let _ = cell;
        None
    }

    /// Like [`locate`](Self::locate), but in words that can be translated. This project's own
    /// sources implement this method instead.
    #[doc(hidden)]
    fn place(&self, cell: (usize, usize)) -> Option<Phrase> {
        self.locate(cell).map(|place| phrase!("{place}", place))
    }
}
