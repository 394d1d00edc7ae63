//! The cells of a sheet that are not empty, a row at a time.

use std::sync::Arc;

use pathsweep::__private::{Message, phrase};
use pathsweep::{Blocked, Goal, Number, Result};

use super::book::Book;
use super::xml::{Node, Xml};
use crate::error::{corrupt, quote};
use crate::settings::{Purpose, Settings};
use crate::tabular::walls::is_blocked;
use crate::tabular::{Field, Literal, not_a_number, or_wall};

/// The size of a sheet in Excel.
const MAX_ROWS: usize = 1 << 20;
const MAX_COLS: usize = 1 << 14;

pub(super) enum SheetValue {
    Int(i64),
    Float(f64),
    /// An infinity that the goal makes a wall.
    Wall,
    /// The `blocked` number or token.
    Blocked,
    /// Text, which may be a title or a label.
    Word(String),
    Date,
    /// What stands for a number but gives none, such as `#DIV/0!`, and what is wrong with it.
    Broken(Box<Message>),
}

impl SheetValue {
    fn broken(fault: Message) -> Self {
        Self::Broken(Box::new(fault))
    }

    /// What is wrong with it as a cell of a grid, if anything is.
    pub fn fault(&self, purpose: Purpose) -> Option<Message> {
        match self {
            Self::Word(text) => Some(not_a_number(text.as_bytes(), purpose)),
            Self::Date => {
                Some(Message::new("it is a date or a time").advise("format it as a number"))
            }
            Self::Broken(fault) => Some(Message::clone(fault)),
            Self::Int(_) | Self::Float(_) | Self::Wall | Self::Blocked => None,
        }
    }
}

pub(super) struct SheetCell {
    pub col: usize,
    pub value: SheetValue,
}

impl SheetCell {
    /// Whether it belongs in a grid, even if it will be refused.
    pub fn is_number(&self) -> bool {
        !matches!(self.value, SheetValue::Word(_) | SheetValue::Date)
    }

    pub fn text(&self) -> Option<&[u8]> {
        if let SheetValue::Word(text) = &self.value { Some(text.as_bytes()) } else { None }
    }

    pub fn field(&self) -> Field {
        match self.value {
            SheetValue::Int(value) => {
                value.try_into().map_or(Field::Number(value as f64), Field::Count)
            }
            SheetValue::Float(value) => Field::Number(value),
            SheetValue::Wall | SheetValue::Blocked | SheetValue::Broken(_) => Field::Valueless,
            SheetValue::Word(ref text) => Field::of_word(text.as_bytes()),
            SheetValue::Date => Field::Word,
        }
    }
}

/// A row with at least one cell. Rows count from 1, as in the spreadsheet, and columns from 0.
pub(super) struct SheetRow {
    pub number: usize,
    pub cells: Vec<SheetCell>,
}

impl SheetRow {
    pub fn first(&self) -> usize {
        self.cells[0].col
    }

    pub fn last(&self) -> usize {
        self.cells[self.cells.len() - 1].col
    }

    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = &SheetCell> {
        self.cells.iter().filter(|cell| cell.is_number())
    }

    pub fn has_numbers(&self) -> bool {
        self.numbers().next().is_some()
    }
}

/// The column of a reference such as `B7`, or `b7`.
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.trim_end_matches(|c: char| c.is_ascii_digit());
    let digit = |letter: u8| {
        letter.is_ascii_alphabetic().then(|| usize::from(letter.to_ascii_uppercase() - b'A') + 1)
    };
    let place = |col: usize, letter| Some(col * 26 + digit(letter)?).filter(|&col| col <= MAX_COLS);
    letters.bytes().try_fold(0, place)?.checked_sub(1)
}

/// A cell's `t` attribute.
#[derive(Clone, Copy, PartialEq)]
enum Stored {
    Number,
    Date,
    Shared,
    Text,
    Error,
}

pub(super) struct Sheet {
    xml: Xml,
    pub book: Arc<Book>,
    purpose: Purpose,
    goal: Option<Goal>,
    blocked: Option<Blocked>,
    row: usize,
    text: String,
}

impl Sheet {
    pub fn new(xml: Xml, book: Arc<Book>, settings: &Settings) -> Self {
        let (goal, blocked) = (settings.wall_goal(), settings.rules.blocked().cloned());
        Self { xml, book, purpose: settings.purpose, goal, blocked, row: 0, text: String::new() }
    }

    pub fn next_row(&mut self) -> Result<Option<SheetRow>> {
        loop {
            // Rows lie within `worksheet` and `sheetData`. Drawings have deeper ones.
            let is_in_data = self.xml.depth() == 2;
            let stated = match self.xml.next()? {
                None => return Ok(None),
                Some(Node::Open(element)) if is_in_data && element.is("row") => {
                    let [stated] = element.get(["r"])?;
                    stated.map(|stated| stated.parse().unwrap_or(0))
                }
                Some(_) => continue,
            };
            let number = stated.unwrap_or(self.row + 1);
            if !(self.row + 1..=MAX_ROWS).contains(&number) {
                return Err(corrupt(format!(
                    "the row after {} is out of order or range",
                    self.row
                )));
            }
            self.row = number;
            let cells = self.read_cells()?;
            if !cells.is_empty() {
                return Ok(Some(SheetRow { number, cells }));
            }
        }
    }

    fn read_cells(&mut self) -> Result<Vec<SheetCell>> {
        let (inside, mut cells, mut next) = (self.xml.depth(), Vec::new(), 0);
        while self.xml.depth() >= inside {
            let Some(Node::Open(element)) = self.xml.next()? else { continue };
            if !element.is("c") {
                continue;
            }
            let [reference, kind, style] = element.get(["r", "t", "s"])?;
            let col = reference.map_or(Some(next), |reference| column_of(&reference));
            let col = col.filter(|col| (next..MAX_COLS).contains(col)).ok_or_else(|| {
                corrupt(format!("a cell of row {} is out of order or range", self.row))
            })?;
            let style = style.and_then(|style| style.parse().ok()).unwrap_or(0);
            let is_inline = kind.as_deref() == Some("inlineStr");
            let stored = match kind.as_deref() {
                Some("s") => Stored::Shared,
                Some("str" | "inlineStr") => Stored::Text,
                Some("e") => Stored::Error,
                Some("d") => Stored::Date,
                None | Some("n") if self.book.shows_date(style) => Stored::Date,
                _ => Stored::Number,
            };
            let has_formula = self.xml.read_value(&mut self.text, is_inline)?;
            cells.extend(self.value(stored, has_formula)?.map(|value| SheetCell { col, value }));
            next = col + 1;
        }
        Ok(cells)
    }

    /// What the cell that has just been read holds, if anything.
    fn value(&self, stored: Stored, has_formula: bool) -> Result<Option<SheetValue>> {
        let mut text = self.text.trim();
        if stored == Stored::Shared && !text.is_empty() {
            let string = text.parse().ok().and_then(|index| self.book.string(index));
            text = string.ok_or_else(|| corrupt("a cell's text is missing"))?.trim();
        }
        let is_token = matches!(&self.blocked, Some(Blocked::Token(token)) if token == text);
        let quoted = || quote(text.as_bytes());
        Ok(Some(match stored {
            Stored::Number | Stored::Date if text.is_empty() && has_formula => SheetValue::broken(
                Message::new("the formula has no saved value")
                    .advise("open the workbook in a spreadsheet, and save it"),
            ),
            // XlsxWriter saves 0 for every formula, and asks the spreadsheet to work them out.
            Stored::Number if has_formula && text == "0" && self.book.is_uncomputed => {
                SheetValue::broken(
                    Message::new("the formula was never computed")
                        .advise("recalculate the workbook in a spreadsheet, and save it"),
                )
            }
            _ if text.is_empty() => return Ok(None),
            _ if is_token => SheetValue::Blocked,
            Stored::Date => SheetValue::Date,
            Stored::Error => {
                let fault = Message::new(phrase!("{text} is an error", text = quoted()));
                SheetValue::broken(or_wall(
                    fault.advise("correct it"),
                    text.as_bytes(),
                    self.purpose,
                ))
            }
            _ => match parse(text) {
                Some(number) => self.judge(number, text),
                None if is_grouped(text) => SheetValue::broken(
                    Message::new(phrase!(
                        "{text} is text with a comma or a space in it",
                        text = quoted()
                    ))
                    .advise("convert it to a number"),
                ),
                None => SheetValue::Word(text.into()),
            },
        }))
    }

    /// The value of a cell that holds `number`. Walls are found here, so that an infinite wall does
    /// not make the solve float. The solver refuses any other NaN or infinity.
    fn judge(&self, number: Number, text: &str) -> SheetValue {
        let is_wall =
            matches!(self.blocked, Some(Blocked::Number(wall)) if is_blocked(number, wall));
        match number {
            Number::Float(value) if value.is_infinite() && text.contains(char::is_numeric) => {
                SheetValue::broken(
                    Message::new("it is too large for a 64-bit float")
                        .advise("scale the grid down"),
                )
            }
            _ if is_wall => SheetValue::Blocked,
            Number::Float(f64::INFINITY) if self.goal.is_some_and(|goal| goal != Goal::Max) => {
                SheetValue::Wall
            }
            Number::Float(f64::NEG_INFINITY) if self.goal.is_some_and(|goal| goal != Goal::Min) => {
                SheetValue::Wall
            }
            Number::Float(value) => SheetValue::Float(value),
            Number::Int(value) => SheetValue::Int(value),
        }
    }
}

/// Parses a cell's number. A sheet does not tell 3.0 from 3, so a whole number is an integer
/// however it is written. A sheet stores its own numbers with a point, so a lone comma comes from
/// text. That comma may mark decimals or thousands, so it gives `None`.
fn parse(text: &str) -> Option<Number> {
    let literal = Literal::parse(text.as_bytes())?;
    let is_clear = literal.is_grouped || literal.mark != Some(b',');
    is_clear.then(|| literal.number.to_i64().map_or(literal.number, Number::Int))
}

/// Whether `text` is like `1,5` or `1 250`: a number, but which one depends on the country.
fn is_grouped(text: &str) -> bool {
    let text = text.trim_start_matches(['-', '+', '\u{2212}']);
    let is_mark = |c: char| c == ',' || c.is_whitespace();
    text.contains(is_mark)
        && text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c == '.' || is_mark(c))
}
