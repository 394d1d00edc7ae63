//! What the user has said about how to read, as the formats see it.

use pathsweep::__private::{Message, phrase};
use pathsweep::{Blocked, Error, ErrorKind, Goal, Result, Rules, Solver, Sum};

use crate::error::invalid;
use crate::format::{Format, Header};

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The cells to solve.
    Cells,
    /// A grid that the rules name. Either infinity is a wall, and an array of one dimension is a row.
    Penalties,
    /// A sample to a row. No number is a wall, and an array of one dimension is a column.
    Series,
}

/// Each field is documented at the method of `Reader` that sets it.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub rules: Rules,
    pub format: Format,
    pub header: Header,
    pub delimiter: Option<char>,
    pub sheet: Option<String>,
    pub key: Option<String>,
    pub labels: Option<usize>,
    pub channel: Option<usize>,
    pub is_scaled: bool,
    pub purpose: Purpose,
    pub notes_titles: bool,
    pub sum: Option<Sum>,
    pub memory: usize,
    pub threads: usize,
}

impl Settings {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            format: Format::Auto,
            header: Header::Auto,
            delimiter: None,
            sheet: None,
            key: None,
            labels: None,
            channel: None,
            is_scaled: true,
            purpose: Purpose::Cells,
            notes_titles: false,
            sum: None,
            memory: Solver::DEFAULT_MEMORY,
            threads: 0,
        }
    }

    /// The goal that decides which infinities are walls; `None` if they and NaN are plain values.
    pub fn wall_goal(&self) -> Option<Goal> {
        match self.purpose {
            Purpose::Cells => Some(self.rules.goal()),
            Purpose::Penalties => Some(Goal::Both),
            Purpose::Series => None,
        }
    }

    /// Fails if columns of labels were named, for a format that has none.
    pub fn refuse_labels(&self) -> Result<()> {
        match self.labels {
            Some(1..) => Err(misfit("only tables of text and sheets have labels").suggest(
                "skip no column",
                "labels",
                0,
            )),
            _ => Ok(()),
        }
    }

    /// The index of the chosen channel, which must be among the `count` that the file has.
    pub fn channel_among(&self, count: usize) -> Result<Option<usize>> {
        match self.channel {
            Some(channel) if !(1..=count).contains(&channel) => Err(misfit(phrase!(
                "there is no channel {channel}, as it has {count}, counted from 1",
                channel = channel,
                count = count
            ))
            .point_to("choose one of those", "channel")),
            channel => Ok(channel.map(|channel| channel - 1)),
        }
    }

    pub fn empty_is_wall(&self) -> bool {
        matches!(self.rules.blocked(), Some(Blocked::Token(token)) if token.is_empty())
    }

    /// Whether a row of empty cells is kept, as a row of walls or as a missing sample. Otherwise it
    /// is skipped as a gap.
    pub fn keeps_empty_rows(&self) -> bool {
        self.empty_is_wall() || self.purpose == Purpose::Series
    }

    /// Raises a doubt about something that is being read as data. If the other reading `is_likely`
    /// the file is refused, and otherwise it gets a note. A grid that the rules name is not
    /// refused, since a wrong guess would give it the wrong shape, which is caught later.
    pub fn doubt(
        &self,
        mut doubt: Message,
        is_likely: bool,
        notes: &mut Vec<Message>,
    ) -> Result<()> {
        if self.purpose == Purpose::Penalties {
            doubt.remedies.clear();
        } else if is_likely {
            return Err(invalid(doubt));
        }
        doubt.cause = phrase!("{doubt}; it was read as data", doubt = doubt.cause);
        notes.push(doubt);
        Ok(())
    }
}

/// An error in settings that do not suit the file.
pub(crate) fn misfit(message: impl Into<Message>) -> Error {
    Error::saying(ErrorKind::Rules, message)
}
