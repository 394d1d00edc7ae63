//! A first row that states the size of the grid.

use pathsweep::__private::Message;
use pathsweep::Result;

use super::Medium;
use crate::format::Header;
use crate::settings::Settings;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    /// The line, or the row of the sheet, that states it.
    pub line: u64,
    pub rows: usize,
    pub cols: Option<usize>,
}

impl Size {
    /// The size that a row states, if all that it has is one or two whole numbers.
    pub fn of(line: u64, counts: impl Iterator<Item = Option<usize>>) -> Option<Self> {
        match counts.take(3).collect::<Vec<_>>()[..] {
            [Some(rows)] => Some(Self { line, rows, cols: None }),
            [Some(rows), Some(cols)] => Some(Self { line, rows, cols: Some(cols) }),
            _ => None,
        }
    }

    /// Whether this size describes a grid of `rows` and `cols`. `cols` is `None` if the rows differ
    /// in width.
    pub fn fits(self, rows: usize, cols: Option<usize>) -> bool {
        self.rows == rows && self.cols.zip(cols).is_none_or(|(stated, cols)| stated == cols)
    }

    /// Raises a doubt about a first row that was taken as data, but turns out to be the size of the
    /// rows below it. With one row, no stated width or ragged rows, that often happens by chance,
    /// and so gets only a note.
    pub fn doubt(
        self,
        medium: Medium,
        settings: &Settings,
        notes: &mut Vec<Message>,
    ) -> Result<()> {
        let doubt = Message::new("this may be data, or the size of the grid below it")
            .suggest("skip it", "header", Header::Size)
            .suggest("keep it as data", "header", Header::None);
        let is_likely = self.rows > 1 && self.cols.is_some() && !settings.rules.is_ragged();
        settings.doubt(doubt.located(medium.row(self.line)), is_likely, notes)
    }
}
