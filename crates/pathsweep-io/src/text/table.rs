//! A row a line, with delimiters or blanks between the cells.

use pathsweep::__private::phrase;
use pathsweep::Result;

use super::fields::{SPACE, is_line_end, unquote};
use super::parser::{Flow, Text, at, field, skip_blanks};
use super::rows::Rows;
use super::scan::{Extent, Gaps, Scanner};
use super::spelling::not_a_number;
use crate::error::{invalid, quote};
use crate::tabular::{Role, names_total};

/// Whether the empty fields at the end of a row are cells or only trailing separators. It matters
/// only while the width is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tail {
    Separators,
    Cells,
    /// All are cells but the last, which comes from a separator that ends the line.
    CellsAndSeparator,
}

/// The state of the parser for a table, within the line being read.
#[derive(Clone, Copy, Debug)]
pub(super) struct TextTable {
    pub delimiter: u8,
    tail: Tail,
    /// How many fields of this line were labels or totals.
    skipped: usize,
    /// Whether any of the skipped fields had text in it.
    has_label: bool,
    /// Whether this line is of totals, and is being passed over.
    is_total: bool,
    /// Empty fields since the last cell. They are cells only if the row turns out to need them.
    empties: usize,
    /// Whether a line of empty fields is a row.
    keeps_empty_rows: bool,
    /// Whether this line has a delimiter or a quote, and so is more than blank.
    has_fields: bool,
}

impl TextTable {
    pub fn new(delimiter: u8, tail: Tail, keeps_empty_rows: bool) -> Self {
        Self {
            delimiter,
            tail,
            skipped: 0,
            has_label: false,
            is_total: false,
            empties: 0,
            keeps_empty_rows,
            has_fields: false,
        }
    }

    /// Reads a stretch of clean cells and rows, and tells whether there was one.
    pub fn quick_step(
        &mut self,
        scanner: &mut Scanner,
        text: &mut Text,
        rows: &mut Rows,
        max_rows: usize,
    ) -> Result<bool> {
        let room = rows.room();
        let is_among_cells = self.skipped == rows.columns.first && rows.columns.is_open_ended();
        if !is_among_cells || self.is_total || self.empties > 0 || room == 0 {
            return Ok(false);
        }
        let gaps = if self.delimiter == SPACE {
            Gaps::Loose(SPACE)
        } else {
            Gaps::Delimited(self.delimiter)
        };
        let is_regular = self.skipped == 0 && rows.width == Some(room);
        let extent = if is_regular { Extent::ManyLines } else { Extent::OneLine };
        if !is_regular
            && rows.expects_short_row()
            && let Some(end) = rows.push_short_row(text.text(), self.delimiter, is_line_end)
        {
            text.consume(end);
            self.end_line(text.line, rows)?;
            return text.take_line_end();
        }
        let length = scanner.scan(text.text(), gaps, extent);
        if length == 0 {
            return Ok(false);
        }
        let first = rows.block.len();
        let length = rows.push_stretch(scanner, text.text(), length);

        let promised = rows.size.map_or(usize::MAX, |size| size.rows - rows.count);
        let mut wanted = promised.min(max_rows - rows.block.rows);
        let (mut cells, mut used) = (first, 0);
        'rows: {
            for end in scanner.breaks().iter().take_while(|end| end.next <= length) {
                match first + end.tokens - rows.block.done {
                    0 => {}
                    cols if cols == room => {
                        rows.accept(cols, text.line);
                        wanted -= 1;
                    }
                    _ => break 'rows,
                }
                (text.line, self.has_fields) = (text.line + 1, false);
                (cells, used) = (first + end.tokens, end.next);
                if wanted == 0 {
                    break 'rows;
                }
            }
            if rows.col() <= room {
                (cells, used) = (rows.block.len(), length);
            }
        }
        rows.block.truncate(cells);
        scanner.used(used);
        text.consume(used);
        Ok(used > 0)
    }

    /// Reads one field, and the delimiter or line end after it.
    pub fn step(&mut self, text: &mut Text, rows: &mut Rows) -> Result<Flow> {
        if !skip_blanks(text, self.delimiter) {
            return Ok(Flow::More);
        }
        let line = text.line;
        let column = self.skipped + rows.col() + self.empties;
        let (field, end) = field(text, self.delimiter, |_| false).map_err(at(line, column))?;
        // Between blanks, an empty field is only the end of the line.
        if self.delimiter != SPACE || !field.is_empty() {
            self.has_fields |= column > 0 || !field.is_empty();
            self.take(field, line, column, rows)?;
        }
        text.consume(end);

        let flow = match text.text().first() {
            None => Flow::End,
            Some(b'\n' | b'\r') => Flow::More,
            Some(_) => {
                text.consume(usize::from(self.delimiter != SPACE));
                return Ok(Flow::More);
            }
        };
        self.end_line(line, rows)?;
        text.take_line_end()?;
        Ok(flow)
    }

    /// Adds a field to the row, or skips it, as its `column` demands.
    fn take(&mut self, field: &[u8], line: u64, column: usize, rows: &mut Rows) -> Result<()> {
        let (text, here) = (unquote(field), at(line, column));
        if let Some(totals) = &mut rows.totals {
            let is_label = column < rows.columns.first && rows.columns.has_total_rows;
            if is_label && !self.is_total && names_total(text) {
                totals.begin_row(line, text);
                self.is_total = true;
            } else if self.is_total || rows.columns.role(column) == Role::Total {
                totals.claim(column, text, &rows.columns, &rows.spelling);
            }
        }
        if self.is_total {
            self.skipped += 1;
            return Ok(());
        }
        match rows.columns.role(column) {
            Role::Cell if text.is_empty() => self.empties += 1,
            Role::Cell => {
                self.push_empties(self.empties, line, rows)?;
                rows.push(field).map_err(here)?;
            }
            Role::Words if rows.spelling.is_cell(field) => {
                let cause = phrase!(
                    "{text} is a number, but the rows above have a label or nothing there",
                    text = quote(field)
                );
                return Err(here(invalid(cause).advise("make them all labels, or all numbers")));
            }
            Role::Words | Role::Label | Role::Total => {
                if text.starts_with(b"```") {
                    return Err(here(invalid(not_a_number(text, rows.spelling.purpose))));
                } else if !text.is_empty() {
                    self.push_empties(self.empties, line, rows)?;
                    self.has_label = true;
                }
                self.skipped += 1;
            }
        }
        Ok(())
    }

    fn end_line(&mut self, line: u64, rows: &mut Rows) -> Result<()> {
        let is_empty_row = self.keeps_empty_rows && self.has_fields;
        if self.is_total {
            rows.check_totals(line)?;
        } else if rows.col() > 0 || self.has_label || is_empty_row {
            let needed = match (rows.width, self.tail) {
                (Some(width), _) => width - rows.col(),
                (None, Tail::Separators) => usize::from(is_empty_row && rows.col() == 0),
                (None, Tail::Cells) => self.empties,
                (None, Tail::CellsAndSeparator) => self.empties.saturating_sub(1),
            };
            self.push_empties(needed.min(self.empties), line, rows)?;
            let here = at(line, rows.columns.of_cell(rows.col()));
            if rows.col() == 0 {
                let error = invalid("the line has labels but no cells").advise("remove it");
                return Err(here(error.point_to("say how many columns are labels", "labels")));
            }
            rows.check_totals(line)?;
            rows.end(line).map_err(here)?;
        }
        *self = Self::new(self.delimiter, self.tail, self.keeps_empty_rows);
        Ok(())
    }

    fn push_empties(&mut self, count: usize, line: u64, rows: &mut Rows) -> Result<()> {
        for _ in 0..count {
            let here = at(line, rows.columns.of_cell(rows.col()));
            rows.push(b"").map_err(here)?;
        }
        self.empties = 0;
        Ok(())
    }
}
