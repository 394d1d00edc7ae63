//! The one error type.

use std::fmt;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules contradict each other, or do not fit the grid or the chosen engine.
    Rules,
    /// The grid is malformed, holds a forbidden value, or sums past the range of a score.
    Input,
    /// The rules and the grid are sound, but no path obeys them.
    NoPath,
    /// A path given to [`Solver::verify`](crate::Solver::verify) breaks a rule.
    IllegalPath,
    /// The memory budget is too small. The message names one that would do.
    Memory,
    /// Reading the source, or using a temporary file, failed.
    Io,
    /// The [watcher](crate::Solver::watch) asked to stop.
    Cancelled,
}

/// An error whose message says what is wrong, where, and what to do about it.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    cell: Option<(usize, usize)>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error for a [`RowSource`](crate::RowSource) to return.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, message, cell: None, source: None }))
    }

    /// Attaches the underlying error, which [`std::error::Error::source`] gives back.
    #[must_use]
    pub fn with_source(
        mut self,
        source: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        self.0.source = Some(source.into());
        self
    }

    /// Puts `place`, such as a file's name, in front of the message.
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The `(row, column)` at fault, if one cell is.
    pub fn cell(&self) -> Option<(usize, usize)> {
        self.0.cell
    }

    pub(crate) fn rules(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rules, message)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn at(mut self, cell: (usize, usize)) -> Self {
        self.0.cell = Some(cell);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
