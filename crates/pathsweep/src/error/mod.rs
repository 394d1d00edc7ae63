//! The one error type. What it says is data, which each front end words in its own way.

mod excerpt;
mod message;
mod phrase;
mod spelling;

use std::fmt;

pub use crate::__phrase as phrase;
pub use excerpt::Excerpt;
pub use message::{Message, Remedy};
pub use phrase::{Phrase, Voice};
pub use spelling::{Setting, Spelling};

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
    /// Under rules with a formula, a path can loop on this grid, and so the question has no answer.
    Loop,
}

/// An error whose message says what is wrong, where, and what to do about it.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    cell: Option<(usize, usize)>,
    budget: Option<u128>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error for a [`RowSource`](crate::RowSource) to return.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::saying(kind, message.into())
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

    /// Puts `place`, such as a file's name, in front of the message, unless it is empty.
    #[must_use]
    pub fn within(self, place: impl fmt::Display) -> Self {
        let name = place.to_string();
        if name.is_empty() { self } else { self.located(phrase!("{name}", name = name)) }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The `(row, column)` at fault, if one cell is.
    pub fn cell(&self) -> Option<(usize, usize)> {
        self.0.cell
    }

    /// If the memory budget was too small, a budget that works, in bytes.
    pub fn budget_needed(&self) -> Option<u128> {
        self.0.budget
    }

    /// The value that a remedy gives to `key`, if one does, as a user would type it.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.0.message.setting(key)
    }

    /// This error, with `advice` in place of the remedy that sets `key`. It is for a front end that
    /// lacks that key.
    #[must_use]
    pub fn instead_of(mut self, key: &str, advice: &str) -> Self {
        for remedy in &mut self.0.message.remedies {
            if remedy.setting.take_if(|setting| setting.key == key).is_some() {
                remedy.advice = advice.into();
            }
        }
        self
    }

    /// The whole message, with its keys and remedies in a front end's own `spelling`.
    pub fn worded(&self, spelling: Spelling) -> String {
        self.0.message.worded(spelling.into())
    }

    pub(crate) fn rules(message: impl Into<Message>) -> Self {
        Self::saying(ErrorKind::Rules, message)
    }

    pub(crate) fn input(message: impl Into<Message>) -> Self {
        Self::saying(ErrorKind::Input, message)
    }

    pub(crate) fn needing(mut self, budget: u128) -> Self {
        self.0.budget = Some(budget);
        self
    }

    pub(crate) fn at(mut self, cell: (usize, usize)) -> Self {
        self.0.cell = Some(cell);
        self
    }
}

/// What this project's other crates share. It may change in any release.
#[doc(hidden)]
impl Error {
    /// An error that says a text, a [`Phrase`], or a [`Message`] with its remedies.
    pub fn saying(kind: ErrorKind, message: impl Into<Message>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            cell: None,
            budget: None,
            source: None,
        }))
    }

    /// The cause and the remedies, for a front end to list or translate.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// See [`Message::located`].
    #[must_use]
    pub fn located(self, place: Phrase) -> Self {
        self.amend(|message| message.located(place))
    }

    /// See [`Message::advise`].
    #[must_use]
    pub fn advise(self, advice: impl Into<Phrase>) -> Self {
        self.amend(|message| message.advise(advice))
    }

    /// See [`Message::suggest`].
    #[must_use]
    pub fn suggest(
        self,
        advice: impl Into<Phrase>,
        key: &'static str,
        value: impl fmt::Display,
    ) -> Self {
        self.amend(|message| message.suggest(advice, key, value))
    }

    /// See [`Message::point_to`].
    #[must_use]
    pub fn point_to(self, advice: impl Into<Phrase>, key: &'static str) -> Self {
        self.amend(|message| message.point_to(advice, key))
    }

    /// Shows `text` beneath the message, with a caret under these bytes of it.
    #[must_use]
    pub fn pointing_at(self, text: &str, place: std::ops::Range<usize>) -> Self {
        let excerpt = Some(Excerpt { text: text.to_owned(), place });
        self.amend(|message| Message { excerpt, ..message })
    }

    fn amend(mut self, change: impl FnOnce(Message) -> Message) -> Self {
        self.0.message = change(self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Spelling::Flags))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
