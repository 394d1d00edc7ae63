//! The limits on sizes that a file states, which cannot be trusted.

use std::fmt;

use pathsweep::__private::afford;
use pathsweep::{Error, ErrorKind, Grid, Result, RowSource};

use crate::error::corrupt;

/// The most cells that a header may state.
const MAX_CELLS: u128 = 1 << 44;

/// Deflate unpacks one byte to at most this many.
pub(crate) const MAX_DEFLATE_RATIO: u64 = 1032;

/// The rows and columns that a header states, if they are within the limit.
pub(crate) fn shape(rows: u64, cols: u64) -> Result<(usize, usize)> {
    match (usize::try_from(rows), usize::try_from(cols)) {
        (Ok(rows), Ok(cols)) if rows as u128 * cols as u128 <= MAX_CELLS => Ok((rows, cols)),
        _ => {
            Err(corrupt(format!("its header states {rows} x {cols} cells, past the limit of 2^44")))
        }
    }
}

/// The memory that reading a file takes. It is attached as the source of the error that refuses the
/// file, so that a command can add what the solver needs, and name one budget that serves both.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// What the reader would hold.
    pub bytes: u128,
    /// The grid's rows and columns, as far as they are known.
    pub shape: Option<(usize, usize)>,
}

impl Need {
    /// Refuses `work` if it needs more than `budget`.
    pub(crate) fn afford(self, work: &str, budget: usize) -> Result<()> {
        afford(work, self.bytes, budget).map_err(|error| error.with_source(self))
    }
}

/// Stands in for the file, so that a solver can say what it would need. It has no rows to give.
impl RowSource for Need {
    fn read(&mut self, _: usize) -> Result<Option<Grid<'_>>> {
        Err(Error::new(ErrorKind::Cancelled, "the file is past the reader's budget"))
    }

    fn shape(&self) -> Option<(usize, usize)> {
        self.shape
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the reader needs {} bytes", self.bytes)
    }
}

impl std::error::Error for Need {}
