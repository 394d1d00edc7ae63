//! Rows in square brackets: JSON, JSON lines, what Python and NumPy print, and `[1 2; 3 4]`.

use pathsweep::__private::phrase;
use pathsweep::{Error, Result};

use super::fields::{self, SPACE};
use super::parser::{Flow, Text, field, skip_blanks};
use super::rows::Rows;
use super::scan::{Extent, Gaps, Scanner};
use super::spelling::Spelling;
use crate::error::{invalid, quote};

/// The kind of token that was read last.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Last {
    Open,
    Cell,
    Comma,
    /// The end of a row, or of the whole array.
    Close,
}

/// The state of the parser for rows in square brackets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Brackets {
    depth: u8,
    /// The depth of the cells, 1 or 2, once one has been seen.
    cell_depth: Option<u8>,
    /// Whether commas separate the cells, once two have been seen.
    has_commas: Option<bool>,
    last: Last,
    /// Whether this is inside something like `array(...)`, whose other arguments do not matter.
    in_call: bool,
    /// The line of the row's first cell.
    row_line: u64,
    /// Whether a row in single brackets has gone on over several lines, with no commas.
    pub wraps: bool,
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'[' | b']' | b',' | b';')
}

impl Brackets {
    /// The grammar and the position of the first bracket, if `line` starts an array. Before it may
    /// come `name =` or `call(`.
    pub fn recognise(line: &[u8], spelling: &Spelling) -> Option<(Self, usize)> {
        let start = line.iter().position(|&byte| byte == b'[')?;
        let before = line[fields::blanks(line, SPACE)..start].trim_ascii_end();
        let inside = &line[start + 1..];
        let inside = &inside[fields::blanks(inside, SPACE)..];
        let first = fields::field(inside, SPACE, is_punctuation).0;
        let opens = matches!(inside, [] | [b'[', ..]) || spelling.is_cell(first);
        let brackets = Self {
            depth: 0,
            cell_depth: None,
            has_commas: None,
            last: Last::Open,
            in_call: before.ends_with(b"("),
            row_line: 0,
            wraps: false,
        };
        (opens && matches!(before, [] | [.., b'(' | b'='])).then_some((brackets, start))
    }

    /// Reads a stretch of clean cells within a row, and tells whether there was one.
    pub fn quick_step(&self, scanner: &mut Scanner, text: &mut Text, rows: &mut Rows) -> bool {
        let gaps = match (self.has_commas, self.last) {
            (Some(true), Last::Comma) => Gaps::Listed,
            (Some(false), Last::Cell) => Gaps::Loose(SPACE),
            (Some(has_commas), Last::Close) => {
                return self.short_row(text, rows, if has_commas { b',' } else { SPACE }).is_some();
            }
            _ => return false,
        };
        let length = scanner.scan(text.text(), gaps, Extent::OneArray);
        if length == 0 {
            return false;
        }
        let first = rows.block.len();
        let mut used = rows.push_stretch(scanner, text.text(), length);
        if rows.col() > rows.room() {
            rows.block.truncate(first);
            used = 0;
        }
        text.line += scanner.breaks().iter().take_while(|end| end.next <= used).count() as u64;
        scanner.used(used);
        text.consume(used);
        used > 0
    }

    /// Reads the whole of the next row, if it is short and clean.
    fn short_row(&self, text: &mut Text, rows: &mut Rows, delimiter: u8) -> Option<()> {
        let is_between_rows = self.cell_depth == Some(self.depth + 1);
        let width = rows.width.filter(|_| is_between_rows && rows.expects_short_row())?;
        let all = text.text();
        let rest = all.strip_prefix(b",").unwrap_or(all);
        let (rest, lines) = rest.strip_prefix(b"\n").map_or((rest, 0), |rest| (rest, 1));
        let rest = rest[rest.iter().position(|&byte| byte != b' ')?..].strip_prefix(b"[")?;
        let end = rows.push_short_row(rest, delimiter, |byte| byte == b']')?;
        text.consume(all.len() - rest.len() + end + 1);
        text.line += lines;
        rows.accept(width, text.line);
        Some(())
    }

    /// Reads one cell, mark of punctuation or line end.
    pub fn step(&mut self, text: &mut Text, rows: &mut Rows) -> Result<Flow> {
        if !skip_blanks(text, SPACE) || text.take_line_end()? {
            return Ok(Flow::More);
        }
        let (line, col, row) = (text.line, rows.col() + 1, rows.count + 1);
        let here = |error: Error| {
            error.located(phrase!(
                "line {line}, column {column} of array {row}",
                line = line,
                column = col,
                row = row
            ))
        };
        let Some(&byte) = text.text().first() else {
            if self.depth == 0 {
                return Ok(Flow::End);
            }
            return Err(here(
                invalid("the input ends before the closing `]`")
                    .advise("check that it is not cut off"),
            ));
        };
        let length = if self.in_call && self.depth == 0 && self.last == Last::Close && byte != b'['
        {
            self.in_call = byte != b')';
            1
        } else if is_punctuation(byte) {
            self.punctuation(byte, line, rows).map_err(here)?;
            1
        } else {
            let (field, end) = field(text, SPACE, is_punctuation).map_err(here)?;
            self.cell(field, line, rows).map_err(here)?;
            end
        };
        text.consume(length);
        Ok(Flow::More)
    }

    fn cell(&mut self, field: &[u8], line: u64, rows: &mut Rows) -> Result<()> {
        // An ellipsis between rows gets the same advice as one between cells.
        if *self.cell_depth.get_or_insert(self.depth) != self.depth && field != b"..." {
            let cause = phrase!("{text} is outside the rows", text = quote(field));
            return Err(invalid(cause).advise("move or remove it"));
        }
        if rows.col() == 0 {
            self.row_line = line;
        }
        rows.push(field)?;
        if self.last == Last::Cell && *self.has_commas.get_or_insert(false) {
            return Err(invalid(phrase!("{text} has no comma before it", text = quote(field)))
                .advise("add it"));
        }
        self.last = Last::Cell;
        Ok(())
    }

    fn punctuation(&mut self, byte: u8, line: u64, rows: &mut Rows) -> Result<()> {
        let in_row = self.cell_depth == Some(self.depth);
        let (cause, advice) = match (byte, self.last) {
            (b'[', _) if self.depth == 2 || in_row => {
                ("`[` nests too deep, as a grid has two dimensions", "save one slice of the array")
            }
            (b'[', _) if self.depth == 0 && self.cell_depth == Some(2) => {
                ("`[` starts a second grid", "give one at a time")
            }
            (b'[', _) => {
                (self.depth, self.last) = (self.depth + 1, Last::Open);
                return Ok(());
            }
            (b']', _) if self.depth == 0 => ("`]` closes nothing", "remove it"),
            (b']', Last::Open) => ("`[]` has no cells", "fill or remove it"),
            (b']', _) | (b';', _)
                if byte == b']' || self.depth == 0 || self.cell_depth == Some(1) =>
            {
                if rows.col() > 0 {
                    self.wraps |=
                        self.depth == 1 && line > self.row_line && self.has_commas != Some(true);
                    rows.end(self.row_line)?;
                }
                (self.depth, self.last) = (self.depth - u8::from(byte == b']'), Last::Close);
                return Ok(());
            }
            (b',', Last::Close) if !in_row => return Ok(()),
            (b',', Last::Cell) if *self.has_commas.get_or_insert(true) => {
                self.last = Last::Comma;
                return Ok(());
            }
            (b',', Last::Cell) => {
                ("`,` comes among cells with blanks between them", "use one or the other")
            }
            (b',', _) => ("`,` has no cell before it", "fill the cell, or remove the comma"),
            _ => ("`;` is out of place", "put commas between the cells"),
        };
        Err(invalid(cause).advise(advice))
    }
}
