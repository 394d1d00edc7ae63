//! Grids written as text.
//!
//! ```text
//! bytes -> titles, layout -> table | brackets | characters | asc -> rows -> block
//!          (guess, once)     (cut into fields)                      (check)
//! ```

mod asc;
mod block;
mod brackets;
mod characters;
#[cfg(any(test, feature = "internal-fuzzing"))]
pub(crate) mod differential;
mod fields;
mod layout;
mod lines;
mod parser;
mod replay;
mod rows;
mod sample;
mod scan;
mod spelling;
mod table;
mod titles;
pub(crate) mod tokens;
mod totals;

use pathsweep::__private::{Message, Phrase, phrase};
use pathsweep::{Error, ErrorKind, Grid, Result, RowSource};

use crate::bytes::input::{Input, changed};
use crate::bytes::limits::Need;
use crate::bytes::utf16;
use crate::bytes::window::Window;
use crate::error::invalid;
use crate::file::FormatSource;
use crate::format::{Format, Header};
use crate::map::Georeference;
use crate::settings::Settings;
use crate::tabular::Medium;
use block::Block;
use layout::TextLayout;
use parser::{Flow, Grammar, Parser, on};
use replay::{Checked, Mark, Marks};
use rows::{CELL_BYTES, Rows};
use sample::SAMPLE;
use scan::{Backend, Scanner};
use spelling::Spelling;

/// The most cells that a size line is trusted for, when the input's length is not known. A larger
/// shape is not passed on to the solver, which would plan for it.
const MAX_PROMISE: u64 = 1 << 40;

const AS_DIGITS: &str = "take each digit as a cell";

pub(crate) fn open(input: Input, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    open_with(input, settings, Some(Backend::chosen()))
}

/// Like [`open`], on a given back end. With none, the scanner is not used.
pub(crate) fn open_with(
    input: Input,
    settings: &Settings,
    backend: Option<Backend>,
) -> Result<Box<dyn FormatSource>> {
    let sidecars = input.sidecars.clone();
    let mut text = Window::new(Checked::new(utf16::decode(input)?), SAMPLE + Checked::ROOM);
    let mut spelling = Spelling::new(settings);
    let (grammar, mut layout, map) = if settings.format == Format::Asc {
        let (layout, map) = asc::read_header(&mut text, &mut spelling, &sidecars)?;
        (Grammar::Wrapped, layout, map)
    } else if settings.rules.cells().is_some() {
        let layout = characters::read_layout(&mut text, settings, &spelling)?;
        (Grammar::Characters(Default::default()), layout, None)
    } else {
        let (grammar, layout) = layout::read(&mut text, settings, &mut spelling)?;
        (grammar, layout, None)
    };
    if !matches!(grammar, Grammar::Table(_)) {
        settings.refuse_labels()?;
    }
    if layout.is_like_digits {
        let note = Message::new("each line was read as one number");
        layout.notes.push(note.suggest(AS_DIGITS, "format", Format::Digits));
    }
    let scanner = backend.filter(|_| spelling.suits_scanner()).map(Scanner::new);
    let rows = Rows::new(settings, spelling, &layout);
    let parser = Parser { text, grammar, rows, scanner, flow: Flow::More };
    let (marks, settings) = (Marks::new(mark(&parser)), settings.clone());
    let mut file = TextFile { parser, layout, marks, map, settings, is_given: false, shape: None };
    file.fill(1)?;
    file.shape = file.promised_shape();
    Ok(Box::new(file))
}

struct TextFile {
    parser: Parser,
    layout: TextLayout,
    marks: Marks,
    map: Option<Georeference>,
    settings: Settings,
    /// Whether the rows that are ready have been given to the solver. Those are the sealed rows if
    /// there are any, and otherwise the rows of the block.
    is_given: bool,
    shape: Option<(usize, usize)>,
}

fn mark(parser: &Parser) -> Mark {
    let Parser { text, rows, grammar, .. } = parser;
    let (offset, is_float) = (text.offset(), rows.block.is_float());
    Mark { row: rows.count, offset, line: text.line, grammar: *grammar, is_float }
}

impl TextFile {
    /// What the size line says, unless the input is plainly too short for it.
    fn promised_shape(&self) -> Option<(usize, usize)> {
        let (text, shape) = (&self.parser.text, (self.layout.size?.rows, self.parser.rows.width?));
        let seen = text.is_drained().then(|| text.offset() + text.text().len() as u64);
        let most = seen.or(text.input.input().length()).unwrap_or(MAX_PROMISE);
        ((shape.0 as u64).saturating_mul(shape.1 as u64) <= most).then_some(shape)
    }

    /// Gets the next rows ready, and tells how many there are.
    fn fill(&mut self, max_rows: usize) -> Result<usize> {
        let rows = &mut self.parser.rows;
        if std::mem::take(&mut self.is_given) && rows.sealed.take().is_none() {
            rows.block.clear();
            if self.parser.flow == Flow::More {
                self.marks.offer(mark(&self.parser));
            }
        }
        let start = self.parser.text.offset();
        match self.parser.fill(max_rows) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.afford_row(start)?;
                return Err(error);
            }
            other => other.map_err(|error| self.advise(error))?,
        }
        if self.parser.flow == Flow::End {
            self.doubt_at_end()?;
        }
        let rows = &self.parser.rows;
        Ok(rows.sealed.as_ref().unwrap_or(&rows.block).rows)
    }

    /// Measures the row being read, and refuses it with the budget that it needs. Its block began
    /// at byte `start`.
    fn afford_row(&mut self, start: u64) -> Result<()> {
        let line = self.parser.text.line;
        let width = self.parser.measure_row()?;
        // The file's length tells roughly how many such rows it has.
        let (text, size) = (&self.parser.text, self.layout.size);
        let guess = text.input.input().length().map(|all| all / (text.offset() - start).max(1));
        let rows = size.map_or(guess.unwrap_or(0) as usize + 2, |size| size.rows);
        let need = Need { bytes: width as u128 * CELL_BYTES as u128, shape: Some((rows, width)) };
        need.afford("reading a row this long", self.settings.memory).map_err(on(line))
    }

    /// Adds what the layout suggests to an error.
    fn advise(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::Input || error.setting("format").is_some() {
            return error;
        } else if self.layout.is_like_digits {
            return error.suggest(AS_DIGITS, "format", Format::Digits);
        }
        let error = characters::remedy(error, &self.layout.maybe_map, &self.settings);
        match self.layout.maybe_title.is_some_and(|title| self.parser.text.line <= title + 1) {
            true => error.suggest("skip the first line, as a title", "header", Header::Names),
            false => error,
        }
    }

    /// Raises the doubts that only the number of rows can settle.
    fn doubt_at_end(&mut self) -> Result<()> {
        let rows = &self.parser.rows;
        if let Some(size) = self.layout.doubt.take()
            && size.fits(rows.count - 1, rows.width)
        {
            size.doubt(Medium::Delimited, &self.settings, &mut self.layout.notes)?;
        }
        match &self.parser.grammar {
            Grammar::Brackets(brackets) if brackets.wraps && rows.count == 1 => {
                Err(invalid("the array may be one row, or have a row on each line")
                    .advise("put each row in its own brackets")
                    .advise("join the lines"))
            }
            _ => Ok(()),
        }
    }
}

impl FormatSource for TextFile {
    fn notes(&self) -> Vec<Message> {
        let totals = self.parser.rows.totals.as_ref().and_then(|totals| totals.tally.note());
        self.layout.notes.iter().cloned().chain(totals.map(Message::new)).collect()
    }

    fn georeference(&self) -> Option<&Georeference> {
        self.map.as_ref()
    }

    fn has_met_blocked(&self) -> bool {
        self.parser.rows.spelling.has_met_blocked.get()
    }
}

impl RowSource for TextFile {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        if self.fill(max_rows)? == 0 {
            return Ok(None);
        }
        self.is_given = true;
        let Rows { sealed, block, .. } = &mut self.parser.rows;
        sealed.as_mut().unwrap_or(block).finish().map(Some)
    }

    fn shape(&self) -> Option<(usize, usize)> {
        self.shape
    }

    fn can_replay(&self) -> bool {
        self.parser.text.input.input().length().is_some()
    }

    fn seek(&mut self, row: usize) -> Result<()> {
        let (mark, parser) = (self.marks.before(row), &mut self.parser);
        parser.text.input.seek(mark.offset)?;
        parser.text.restart(mark.offset, mark.line);
        (parser.grammar, parser.flow, self.is_given) = (mark.grammar, Flow::More, false);
        let rows = &mut parser.rows;
        (rows.count, rows.block, rows.sealed) = (mark.row, Block::new(mark.is_float), None);

        let at_once = ((1 << 14) / rows.width.unwrap_or(usize::MAX)).max(1);
        let mut next = mark.row;
        while next < row {
            match self.fill(at_once.min(row - next))? {
                0 => return Err(changed()),
                count => next += count,
            }
            self.is_given = true;
        }
        Ok(())
    }

    fn place(&self, (row, _): (usize, usize)) -> Option<Phrase> {
        self.parser.rows.lines.line_of(row).map(|line| phrase!("line {line}", line))
    }
}
