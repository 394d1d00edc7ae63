//! A row of a table, reduced to the kind of thing that each field holds.

use pathsweep::__private::{Phrase, phrase};

use super::totals::names_total;

/// What a table is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Medium {
    /// Text with blanks between its cells. A title's words then need not stand over any column.
    Spaced,
    /// Text with a delimiter.
    Delimited,
    Sheet,
}

impl Medium {
    /// Whether the fields of a title stand over the columns.
    pub fn is_aligned(self) -> bool {
        self != Self::Spaced
    }

    /// What its users call the row of this number.
    pub fn row(self, number: u64) -> Phrase {
        match self {
            Self::Sheet => phrase!("row {number}", number = number),
            _ => phrase!("line {line}", line = number),
        }
    }

    /// What its users call the column at this index.
    pub fn column(self, col: usize) -> Phrase {
        match self {
            Self::Sheet => phrase!("column {number}", number = Self::letters(col)),
            _ => phrase!("column {number}", number = col + 1),
        }
    }

    /// The letters of a sheet's column.
    pub fn letters(col: usize) -> String {
        let last = char::from(b'A' + (col % 26) as u8);
        if col < 26 { last.into() } else { format!("{}{last}", Self::letters(col / 26 - 1)) }
    }
}

/// The kind of thing that a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Field {
    Empty,
    /// A whole number from 0 up, as a size, an index or a year is.
    Count(usize),
    Number(f64),
    /// A cell with no value: a wall, or one that will be refused.
    Valueless,
    /// What stands for a number that is not there, such as `NA`, `-` or `1o`.
    Missing,
    /// Text that is more likely a damaged number than a label, such as `5%` or `...`.
    Spoilt,
    /// A word such as `Total`.
    Total,
    /// The name of a column of labels, such as `id`.
    Index,
    Word,
}

impl Field {
    /// The kind of a field that is neither empty nor a cell.
    pub fn of_word(text: &[u8]) -> Self {
        if names_total(text) {
            Self::Total
        } else if names_index(text) {
            Self::Index
        } else if is_missing(text) {
            Self::Missing
        } else if is_spoilt(text) {
            Self::Spoilt
        } else {
            Self::Word
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::Empty
    }

    /// Whether it belongs in a grid, even if it will be refused.
    pub fn is_cell(self) -> bool {
        matches!(self, Self::Count(_) | Self::Number(_) | Self::Valueless)
    }

    pub fn is_word(self) -> bool {
        !self.is_empty() && !self.is_cell()
    }

    pub fn count(self) -> Option<usize> {
        if let Self::Count(count) = self { Some(count) } else { None }
    }

    pub fn value(self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(count as f64),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }
}

/// Whether `text` is the name of a column of labels. `Unnamed: 0` is what pandas calls an index
/// that it has saved and read back.
fn names_index(text: &[u8]) -> bool {
    let names = ["id", "index", "year", "Unnamed: 0"];
    names.iter().any(|name| text.eq_ignore_ascii_case(name.as_bytes()))
        || text.starts_with(b"Unnamed: 0.")
}

fn is_missing(text: &[u8]) -> bool {
    let words = [
        "NA",
        "N/A",
        "<NA>",
        "n.a.",
        "null",
        "None",
        "nil",
        "missing",
        "undefined",
        "\\N",
        "\u{2013}",
        "\u{2014}",
    ];
    let is_signs = text.len() <= 2 && text.iter().all(u8::is_ascii_punctuation);
    // A spreadsheet writes `#N/A`, `#DIV/0!` and `#NAME?`, and `###` in too narrow a column.
    let is_error = matches!(text, [b'#', .., b'!' | b'?' | b'#'] | b"#N/A");
    let is_mistyped = text.first().is_some_and(u8::is_ascii_digit)
        && text.iter().all(|byte| byte.is_ascii_digit() || b"oOlI".contains(byte));
    is_signs
        || is_error
        || is_mistyped
        || words.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether `text` is punctuation alone, or a number with a sign or a unit stuck to it.
fn is_spoilt(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let is_sign = |c: char| !c.is_alphanumeric() && c != char::REPLACEMENT_CHARACTER;
    let number = text.trim_start_matches(is_sign);
    let unit = number.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let is_date_or_time = unit.starts_with([':', '/', '-']) && unit.len() > 1;
    let is_unit = unit.chars().count() <= 3 && !is_date_or_time || unit.starts_with(' ');
    number.is_empty() || unit.len() < number.len() && is_unit
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// Its line, or its row of the sheet, from 1.
    pub number: u64,
    /// The fields, without any empty ones at the end.
    pub fields: Vec<Field>,
    pub ends_empty: bool,
    /// Whether the sample ends before the row does.
    pub is_cut: bool,
    pub is_indented: bool,
    /// How many fields at the front are in quotes.
    pub quoted: usize,
    /// The text of its first [`Field::Missing`].
    pub missing: Vec<u8>,
}

impl Row {
    pub fn width(&self) -> usize {
        self.fields.len()
    }

    pub fn get(&self, col: usize) -> Field {
        self.fields.get(col).copied().unwrap_or(Field::Empty)
    }

    /// How many fields at the front are empty.
    pub fn indent(&self) -> usize {
        self.fields.iter().take_while(|field| field.is_empty()).count()
    }

    /// Whether no field is empty past the [indent](Self::indent).
    pub fn is_full(&self) -> bool {
        self.fields[self.indent()..].iter().all(|field| !field.is_empty())
    }

    pub fn cell_columns(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.width()).filter(|&col| self.fields[col].is_cell())
    }

    pub fn has_cells(&self) -> bool {
        self.cells_end() > 0
    }

    /// The width, less any words after the last cell.
    pub fn cells_end(&self) -> usize {
        self.cell_columns().next_back().map_or(0, |last| last + 1)
    }

    /// Whether a word before its first cell says that it holds totals.
    pub fn is_total(&self) -> bool {
        self.fields.iter().take_while(|field| !field.is_cell()).any(|&field| field == Field::Total)
    }

    /// Whether the two rows may be equally wide. A row that the sample cuts short may have any
    /// width.
    pub fn may_match(&self, other: &Self) -> bool {
        self.width() == other.width() || self.is_cut || other.is_cut
    }
}

/// Whether `fields` are all numbers, each greater than the last.
pub(super) fn rise(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.value().is_some())
        && fields.windows(2).all(|pair| pair[0].value() < pair[1].value())
}

/// Whether there are several `fields`, and they are whole numbers that rise in equal steps.
pub(super) fn rise_evenly(fields: &[Field]) -> bool {
    let whole = |field: Field| match field {
        Field::Number(value) if value >= 0.0 || value != value as i64 as f64 => None,
        _ => field.value(),
    };
    let mut steps = fields.windows(2).map(|pair| Some(whole(pair[1])? - whole(pair[0])?));
    steps.next().is_some_and(|first| first > Some(0.0) && steps.all(|step| step == first))
}

/// Whether there are some `fields`, and each could be a year.
pub(super) fn are_years(fields: &[Field]) -> bool {
    !fields.is_empty() && fields.iter().all(|field| matches!(field, Field::Count(1800..2200)))
}
