//! Gathers cells into rows, and checks the rows against each other and against the size line.

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{Error, ErrorKind, Result};

use super::block::Block;
use super::layout::TextLayout;
use super::lines::Lines;
use super::parser::on;
use super::scan::Scanner;
use super::spelling::{Spelling, Value};
use super::totals::Totals;
use crate::bytes::window::MAX_FIELD;
use crate::error::{invalid, quote};
use crate::settings::Settings;
use crate::tabular::{Columns, Size};

/// The most cells in a row.
pub(super) const MAX_WIDTH: usize = 1 << 26;
/// The most bytes that a cell takes in a block.
pub(super) const CELL_BYTES: usize = 8;

/// The most cells in a row that is quicker to read without the scanner.
const SHORT_ROW: usize = 12;

const RAGGED: &str = "let the rows differ in length";

pub(super) struct Rows {
    pub spelling: Spelling,
    pub block: Block,
    /// Rows that must be given out before `block`, because its next row cannot join them.
    pub sealed: Option<Block>,
    pub lines: Lines,
    /// How many whole rows come before the one being read.
    pub count: usize,
    pub size: Option<Size>,
    pub columns: Columns,
    /// The check on totals, if the table can have any.
    pub totals: Option<Totals>,
    /// The length that every row must have, once that is known.
    pub width: Option<usize>,
    /// The line that set the width.
    width_line: u64,
    is_ragged: bool,
    sums_floats: bool,
    /// The most cells that the memory budget holds.
    affordable: usize,
}

impl Rows {
    pub fn new(settings: &Settings, spelling: Spelling, layout: &TextLayout) -> Self {
        let size = layout.size;
        let is_ragged = settings.rules.is_ragged();
        Self {
            spelling,
            block: Block::new(false),
            sealed: None,
            lines: Lines::default(),
            count: 0,
            size,
            columns: layout.columns.clone(),
            totals: Totals::new(settings, &layout.columns),
            width: size.and_then(|size| size.cols).filter(|_| !is_ragged),
            width_line: size.map_or(0, |size| size.line),
            is_ragged,
            sums_floats: settings.sum.is_some(),
            affordable: settings.memory / CELL_BYTES,
        }
    }

    /// How many cells the row being read has so far.
    #[inline]
    pub fn col(&self) -> usize {
        self.block.len() - self.block.done
    }

    /// Whether all the rows that the size line promises have been read.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.size.is_some_and(|size| self.count == size.rows)
    }

    /// The most cells that the row being read may have.
    #[inline]
    pub fn room(&self) -> usize {
        let stated = self.width.or(self.size.and_then(|size| size.cols));
        if self.is_full() { 0 } else { stated.unwrap_or(MAX_WIDTH).min(self.most()) }
    }

    fn most(&self) -> usize {
        MAX_WIDTH.min(self.affordable)
    }

    /// Adds any field to the row. The caller puts its place in front of an error.
    #[inline]
    pub fn push(&mut self, field: &[u8]) -> Result<()> {
        let is_float = self.block.is_float();
        let value = self.spelling.value(field, self.sums_floats || is_float).map_err(invalid)?;
        self.push_value(value, field)
    }

    /// Adds the `value` that `field` stands for.
    #[inline]
    pub fn push_value(&mut self, value: Value, field: &[u8]) -> Result<()> {
        if self.col() >= self.room() {
            return Err(self.no_room(field));
        }
        if matches!(value, Value::Float(_)) && !self.block.is_float() {
            self.seal();
        }
        self.block.push(value);
        Ok(())
    }

    /// Adds many small integers. The caller must check that they fit in the row.
    #[inline]
    pub fn extend(&mut self, values: impl Iterator<Item = i32> + Clone) {
        if self.block.extend(values, self.spelling.wall_integer()) {
            self.spelling.meet_wall_integer();
        }
    }

    /// Adds the tokens of a stretch of `length` bytes, up to the first that has an unusual spelling
    /// or would turn an integer block to floats. Gives the number of bytes used. The caller must
    /// check that the cells fit in the rows.
    pub fn push_stretch(&mut self, scanner: &mut Scanner, text: &[u8], length: usize) -> usize {
        if let Some(values) = scanner.integers() {
            self.extend(values.iter().copied());
            return length;
        }
        scanner.list_tokens();
        let added = self.block.floats().map_or(0, |floats| {
            let wall = self.spelling.wall_float();
            self.spelling.point.map_or(0, |point| scanner.decimals(floats, point, wall))
        });
        let mut rest = scanner.tokens(added);
        let stop = rest.find(|token| !self.push_quickly(&text[token.start..], token.len()));
        stop.map_or(length, |token| token.start)
    }

    /// Adds a whole row of a few cells, for which a stretch is not worth setting up. Gives the
    /// position of the byte that `ends` it, or adds nothing if anything is unusual.
    #[inline]
    pub fn push_short_row(
        &mut self,
        text: &[u8],
        delimiter: u8,
        ends: impl Fn(u8) -> bool,
    ) -> Option<usize> {
        let (first, text) = (self.block.len(), &text[..text.len().min(MAX_FIELD)]);
        let mut at = 0;
        for count in 1..=self.room().min(SHORT_ROW) {
            at += text[at..].iter().take_while(|&&byte| byte == b' ').count();
            let stops = |&byte: &u8| byte <= b' ' || byte == delimiter || byte == b']';
            let Some(length @ 1..) = text[at..].iter().position(stops) else { break };
            if !self.push_quickly(&text[at..], length) {
                break;
            }
            at += length;
            if ends(text[at]) && self.width.is_none_or(|width| width == count) {
                return Some(at);
            } else if text[at] != delimiter {
                break;
            }
            at += 1;
        }
        self.block.truncate(first);
        None
    }

    /// Whether the next row is at its start, and likely to be short.
    #[inline]
    pub fn expects_short_row(&self) -> bool {
        self.col() == 0 && (1..=SHORT_ROW).contains(&self.width.unwrap_or(self.block.widest))
    }

    /// Adds the cell that the first `length` bytes of `text` spell, and tells whether it did. It
    /// declines an unusual spelling, and the first float of an integer block.
    #[inline(always)]
    fn push_quickly(&mut self, text: &[u8], length: usize) -> bool {
        match self.spelling.quick_value(text, length) {
            Some(Value::Float(_)) if !self.block.is_float() => false,
            value => value.map(|value| self.block.push(value)).is_some(),
        }
    }

    /// Checks the totals of `line`, and adds its cells to the sums of the columns.
    pub fn check_totals(&mut self, line: u64) -> Result<()> {
        let Some(totals) = &mut self.totals else { return Ok(()) };
        totals.end_line(line, &self.block, &self.columns)
    }

    /// Ends the row, which is on `line` and has some cells.
    pub fn end(&mut self, line: u64) -> Result<()> {
        let length = self.col();
        match self.width {
            Some(width) if length < width => {
                let (cells, rule) =
                    (count(length, "1 cell", "{count} cells"), self.width_rule(width));
                let cause =
                    phrase!("the row ends after {cells}, but {rule}", cells = cells, rule = rule);
                return Err(invalid(cause).advise("complete it").suggest(RAGGED, "ragged", true));
            }
            Some(_) => {}
            None if self.is_ragged => {
                // Padding must not blow a block up far past the cells that it really has.
                let padded = (self.block.rows + 1).saturating_mul(self.block.widest.max(length));
                if padded > (4 * self.block.len()).max(1 << 16).min(self.affordable) {
                    self.seal();
                }
            }
            None => (self.width, self.width_line) = (Some(length), line),
        }
        self.accept(length, line);
        Ok(())
    }

    /// Makes a row of the next `length` cells, without checking that length.
    #[inline(always)]
    pub fn accept(&mut self, length: usize, line: u64) {
        self.block.end_row(length);
        self.lines.record(self.count, line);
        self.count += 1;
    }

    /// Checks that the input may end here, on `line`.
    pub fn end_input(&self, line: u64) -> Result<()> {
        match self.size {
            Some(size) if self.count < size.rows => {
                let last = self.count.checked_sub(1).and_then(|row| self.lines.line_of(row));
                let cause = phrase!(
                    "the input ends after {rows}, but {rule}",
                    rows = count(self.count, "1 row", "{count} rows"),
                    rule = height_rule(size),
                );
                Err(on(last.unwrap_or(line))(
                    invalid(cause).advise("add the rest").advise("correct the size"),
                ))
            }
            _ if self.count == 0 => Err(no_numbers(line)),
            _ => self.totals.as_ref().map_or(Ok(()), |totals| totals.tally.finish()),
        }
    }

    fn seal(&mut self) {
        if self.block.rows > 0 {
            self.sealed = Some(self.block.take_rows());
        }
    }

    fn width_rule(&self, width: usize) -> Phrase {
        match self.size {
            Some(size @ Size { cols: Some(_), .. }) => {
                size_rule(size, count(width, "1 column", "{count} columns"))
            }
            _ => phrase!(
                "the first row, on line {line}, has {count}",
                line = self.width_line,
                count = width
            ),
        }
    }

    #[cold]
    fn no_room(&self, field: &[u8]) -> Error {
        let (text, room) = (quote(field), self.room());
        match self.size {
            Some(size) if self.is_full() => invalid(phrase!(
                "{text} starts one row too many, as {rule}",
                text = text,
                rule = height_rule(size)
            ))
            .advise("remove the row")
            .advise("correct the size"),
            _ if room < self.most() => {
                let cause = phrase!(
                    "{text} is one cell too many, as {rule}",
                    text = text,
                    rule = self.width_rule(room)
                );
                let error = invalid(cause).advise("remove it");
                match self.size.and_then(|size| size.cols) {
                    Some(_) => error.advise("correct the size"),
                    None => error.suggest(RAGGED, "ragged", true),
                }
            }
            _ if room == MAX_WIDTH => {
                invalid(phrase!("a row may have at most {most} cells", most = MAX_WIDTH))
                    .advise("check the line ends")
                    .advise("save it as .npy")
            }
            // `TextFile` measures the rest of the row, and words this with the size that would do.
            _ => Error::new(ErrorKind::Memory, "the row does not fit in the memory budget"),
        }
    }
}

pub(super) fn no_numbers(line: u64) -> Error {
    on(line)(invalid("the input ends with no row of numbers").advise("give a grid, a row a line"))
}

fn height_rule(size: Size) -> Phrase {
    size_rule(size, count(size.rows, "1 row", "{count} rows"))
}

fn size_rule(size: Size, stated: Phrase) -> Phrase {
    phrase!("the size on line {line} is {stated}", line = size.line, stated = stated)
}

fn count(number: usize, one: &str, several: &str) -> Phrase {
    Phrase::from(if number == 1 { one } else { several }).with("count", number)
}
