//! Drives one of the grammars over the text, a small step at a time.
//!
//! Each grammar has a plain step, which reads anything and words every error, and may have a quick
//! one through the scanner. The quick step must leave a state that plain steps could have reached.

use pathsweep::__private::phrase;
use pathsweep::{Error, Result};

use super::asc;
use super::brackets::Brackets;
use super::characters::CharacterRows;
use super::fields;
use super::replay::Checked;
use super::rows::{MAX_WIDTH, Rows};
use super::scan::Scanner;
use super::table::TextTable;
use crate::bytes::window::{MAX_FIELD, MAX_GAP, Window};
use crate::error::{invalid, quote};
use crate::format::Format;

pub(super) type Text = Window<Checked>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Grammar {
    Table(TextTable),
    Brackets(Brackets),
    Characters(CharacterRows),
    /// Cells between blanks, as in an Esri grid. A row ends after the stated number of cells,
    /// wherever the lines end.
    Wrapped,
}

/// Whether a step came to the end of the input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    More,
    End,
}

pub(super) struct Parser {
    pub text: Text,
    pub grammar: Grammar,
    pub rows: Rows,
    pub scanner: Option<Scanner>,
    pub flow: Flow,
}

impl Parser {
    /// Reads until the block has `max_rows` whole rows, or is sealed, or the input ends.
    pub fn fill(&mut self, max_rows: usize) -> Result<()> {
        let mut last_cell = self.text.offset();
        // A solver that knows the shape does not read past the last row. So once all the promised
        // rows are in, read on, to check that nothing follows them.
        while self.flow == Flow::More
            && self.rows.sealed.is_none()
            && (self.rows.block.rows < max_rows || self.rows.is_full())
        {
            let cells = self.rows.block.len();
            self.flow = self.step(max_rows)?;
            if self.flow == Flow::End {
                self.rows.end_input(self.text.line)?;
            } else if self.rows.block.len() != cells {
                last_cell = self.text.offset();
            } else if self.text.offset() - last_cell > MAX_GAP {
                return Err(long_gap(self.text.line));
            }
        }
        Ok(())
    }

    /// An upper bound on the number of cells in the row being read, capped at [`MAX_WIDTH`]. This
    /// consumes text without parsing it, so the parser cannot be used afterwards.
    pub fn measure_row(&mut self) -> Result<usize> {
        if let Some(width) = self.rows.width {
            return Ok(width);
        }
        let (mut cells, mut last_cell, mut is_in_cell) =
            (self.rows.col(), self.text.offset(), false);
        let ends_row = |byte: &u8| match self.grammar {
            Grammar::Brackets(_) => *byte == b']',
            _ => fields::is_line_end(*byte),
        };
        while cells < MAX_WIDTH && self.text.offset() - last_cell <= MAX_GAP {
            let sight = self.text.peek(1)?;
            let (end, before) = (sight.iter().position(ends_row), cells);
            for &byte in &sight[..end.unwrap_or(sight.len())] {
                let starts_cell = match self.grammar {
                    Grammar::Characters(_) => true,
                    Grammar::Table(table) if table.delimiter != fields::SPACE => {
                        byte == table.delimiter
                    }
                    _ => {
                        let is_gap = byte.is_ascii_whitespace() || byte == b',' || !byte.is_ascii();
                        !std::mem::replace(&mut is_in_cell, !is_gap) && !is_gap
                    }
                };
                cells += usize::from(starts_cell);
            }
            let length = sight.len();
            if end.is_some() || length == 0 {
                break;
            }
            self.text.consume(length);
            if cells > before {
                last_cell = self.text.offset();
            }
        }
        // The last field has no delimiter after it.
        Ok(MAX_WIDTH.min(cells + 1))
    }

    #[inline]
    fn step(&mut self, max_rows: usize) -> Result<Flow> {
        let Self { text, rows, .. } = self;
        text.peek(LOOKAHEAD)?;
        let scanner = self.scanner.as_mut();
        match &mut self.grammar {
            Grammar::Table(table) => {
                if let Some(scanner) = scanner
                    && table.quick_step(scanner, text, rows, max_rows)?
                {
                    return Ok(Flow::More);
                }
                table.step(text, rows)
            }
            Grammar::Brackets(brackets) => {
                if scanner.is_some_and(|scanner| brackets.quick_step(scanner, text, rows)) {
                    return Ok(Flow::More);
                }
                brackets.step(text, rows)
            }
            Grammar::Characters(characters) => characters.step(text, rows),
            Grammar::Wrapped => asc::step(scanner, text, rows),
        }
    }
}

/// A step sees this much text, unless the input ends first: the longest field, and a character.
const LOOKAHEAD: usize = MAX_FIELD + 4;

/// Consumes blanks, and tells whether a whole field is still in sight after them.
#[inline]
pub(super) fn skip_blanks(text: &mut Text, delimiter: u8) -> bool {
    text.consume(fields::blanks(text.text(), delimiter));
    text.text().len() >= LOOKAHEAD || text.is_drained()
}

/// Like [`fields::field`], within the limit on length.
#[inline]
pub(super) fn field(
    text: &Text,
    delimiter: u8,
    also_ends: impl Fn(u8) -> bool,
) -> Result<(&[u8], usize)> {
    let sight = &text.text()[..text.text().len().min(LOOKAHEAD)];
    let (field, end) = fields::field(sight, delimiter, also_ends);
    if end <= MAX_FIELD {
        return Ok((field, end));
    }
    let error = invalid(phrase!(
        "{text} is longer than {most} bytes",
        text = quote(field),
        most = MAX_FIELD
    ));
    Err(match field.iter().all(u8::is_ascii_digit) {
        true => error.suggest("take each digit as a cell", "format", Format::Digits),
        false => error.advise("shorten it"),
    })
}

/// Puts a place in front of an error. `col` counts from 0, but messages about text count from 1.
pub(super) fn at(line: u64, col: usize) -> impl Fn(Error) -> Error {
    move |error| {
        error.located(phrase!(
            "line {line}, column {column}",
            line = line,
            column = col.saturating_add(1)
        ))
    }
}

/// Puts a line in front of an error.
pub(super) fn on(line: u64) -> impl Fn(Error) -> Error {
    move |error| error.located(phrase!("line {line}", line = line))
}

pub(super) fn long_gap(line: u64) -> Error {
    let cause = phrase!("over {most} MiB of blanks or titles with no number", most = MAX_GAP >> 20);
    on(line)(invalid(cause).advise("remove them"))
}
