//! The first lines of a text, and what they suggest about its separators.

use super::fields::{self, SPACE, is_line_end, unquote};
use super::spelling::Spelling;
use crate::tabular::{Field, Literal, Row, has_thousands};

/// How many bytes the guesses are made from.
pub(super) const SAMPLE: usize = 64 << 10;
/// The delimiters that can be guessed, in order of preference.
const DELIMITERS: [u8; 5] = [b';', b'\t', b',', b'|', SPACE];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    /// Whether the sample reaches the end of the line.
    pub is_whole: bool,
}

/// The lines of `text`, up to the size of a sample. CRLF counts as two line ends.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_all = text.len() < SAMPLE;
    let pieces = text[..text.len().min(SAMPLE)].split_inclusive(|&byte| is_line_end(byte));
    pieces.map(move |piece| match piece {
        [text @ .., b'\n' | b'\r'] => Line { text, is_whole: true },
        text => Line { text, is_whole: is_all },
    })
}

impl<'a> Line<'a> {
    /// The fields, with their quotes, and without one that is cut short.
    pub fn fields(self, delimiter: u8) -> Vec<&'a [u8]> {
        let mut fields: Vec<_> = fields::split(self.text, delimiter).collect();
        if !self.is_whole && fields.len() > 1 {
            fields.pop();
        }
        fields
    }
}

/// The value of a field of digits alone, or `usize::MAX` if it is larger than that.
pub(super) fn whole_number(field: &[u8]) -> Option<usize> {
    let digits = Some(unquote(field)).filter(|digits| !digits.is_empty())?;
    digits.iter().try_fold(0_usize, |value, &digit| {
        digit
            .is_ascii_digit()
            .then(|| value.saturating_mul(10).saturating_add((digit - b'0').into()))
    })
}

/// Judges lines, knowing how the wall is spelled and perhaps what the delimiter is.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub spelling: &'a Spelling,
    pub stated: Option<u8>,
}

impl Judge<'_> {
    fn may_separate(self, byte: u8) -> bool {
        let in_wall = self.spelling.wall_token().is_some_and(|wall| wall.contains(&byte));
        self.stated == Some(byte) || byte == SPACE || DELIMITERS.contains(&byte) && !in_wall
    }

    pub fn is_comment(self, line: &[u8]) -> bool {
        matches!(line[fields::blanks(line, SPACE)..], [b'#'] | [b'#', b' ' | b'\t', ..])
            && self.spelling.wall_token() != Some(b"#")
    }

    /// What lies between separators of every kind, less empty pieces.
    pub fn pieces(self, text: &[u8]) -> impl Iterator<Item = &[u8]> {
        (text.split(move |&byte| self.may_separate(byte)))
            .flat_map(|part| fields::split(part, SPACE))
            .filter(|piece| !unquote(piece).is_empty())
    }

    /// Line `number`, as a survey sees it.
    pub fn row(self, line: Line<'_>, number: u64, delimiter: u8) -> Row {
        let texts = line.fields(delimiter);
        let mut fields: Vec<_> = texts.iter().map(|text| self.field(text)).collect();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1));
        let missing = fields.iter().position(|&field| field == Field::Missing);
        Row {
            missing: missing.map_or(Vec::new(), |at| unquote(texts[at]).into()),
            number,
            ends_empty: fields.len() < texts.len(),
            is_cut: !line.is_whole,
            is_indented: line.text.starts_with(b" "),
            quoted: texts[..fields.len()].iter().take_while(|text| text.starts_with(b"\"")).count(),
            fields,
        }
    }

    fn field(self, quoted: &[u8]) -> Field {
        let (text, is_cell) = (unquote(quoted), |piece| self.spelling.is_cell(piece));
        if text.is_empty() {
            Field::Empty
        } else if let Some(count) = whole_number(text) {
            Field::Count(count)
        } else if let Some(literal) = Literal::parse(text) {
            Field::Number(literal.number.to_f64())
        } else if is_cell(text)
            || self.pieces(quoted).nth(1).is_some() && self.pieces(quoted).all(is_cell)
        {
            // Numbers between other separators than the rest are a mistake, not a label.
            Field::Valueless
        } else {
            Field::of_word(text)
        }
    }

    /// Whether `text` starts with a number and is mostly numbers, however it is separated.
    pub fn is_mostly_cells(self, text: &[u8]) -> bool {
        let cells: Vec<bool> =
            self.pieces(text).map(|p| self.spelling.is_cell(p)).take(64).collect();
        cells.first() == Some(&true) && 2 * cells.iter().filter(|&&is| is).count() > cells.len()
    }

    /// The delimiter that makes sound rows of the most lines; failing that, the most cells.
    pub fn delimiter(self, sample: &[u8]) -> u8 {
        let merit = |delimiter: u8| {
            let merits = lines(sample).take(128).map(|line| self.merit(line, delimiter));
            merits.fold((0, 0), |sum, (rows, cells)| (sum.0 + rows, sum.1 + cells))
        };
        // If every line is one number like `1 250,5`, neither its blank nor its comma separates
        // cells. Choosing a tab leaves each line whole.
        let is_one_number =
            |line: Line<'_>| line.text.is_empty() || self.spelling.is_cell(line.text);
        let has_blank_and_comma = |line: Line<'_>| {
            !line.text.is_ascii() && line.text.contains(&b',') && has_thousands(line.text)
        };
        let top = lines(sample).take(128);
        if self.stated.is_none()
            && top.clone().any(has_blank_and_comma)
            && top.skip_while(|&line| !self.is_mostly_cells(line.text)).all(is_one_number)
        {
            return b'\t';
        }
        self.stated.unwrap_or_else(|| {
            let present = |byte: &u8| self.may_separate(*byte) && sample.contains(byte);
            let mut best = (SPACE, merit(SPACE));
            for delimiter in DELIMITERS[..4].iter().copied().rev().filter(present) {
                let (rows, cells) = merit(delimiter);
                if rows > best.1.0 || rows == best.1.0 && (rows > 0 || cells >= best.1.1.max(1)) {
                    best = (delimiter, (rows, cells));
                }
            }
            best.0
        })
    }

    /// Whether `delimiter` makes a sound row of the line (1 or 0), and how many cells it finds.
    fn merit(self, line: Line<'_>, delimiter: u8) -> (usize, usize) {
        let fields: Vec<_> = fields::split(line.text, delimiter).take(16).collect();
        let [first, rest @ ..] = &fields[..] else { return (0, 0) };
        let cells = fields.iter().filter(|field| self.spelling.is_cell(field)).count();
        if rest.is_empty() || cells == 0 {
            return (0, 0);
        }
        let is_sound = |field: &&[u8]| unquote(field).is_empty() || self.spelling.is_cell(field);
        // Blanks prove little: titles have them too, and tabs in a row may hide empty cells.
        let is_row = rest.iter().all(is_sound)
            && rest.iter().any(|field| !field.is_empty())
            && if delimiter == SPACE {
                is_sound(first) && !line.text.windows(2).any(|pair| pair == b"\t\t")
            } else {
                is_sound(first) || !self.pieces(first).all(|piece| self.spelling.is_cell(piece))
            };
        (is_row.into(), cells)
    }
}

/// The number in a field, if it shows beyond doubt that commas are the decimal mark, or that
/// thousands are set apart.
pub(super) fn telling_number(field: &[u8]) -> Option<Literal> {
    let field = unquote(field);
    Literal::parse(field).filter(|literal| match literal.is_grouped {
        true => literal.mark.is_some(),
        false => literal.mark == Some(b',') && !has_thousands(field),
    })
}

/// Whether plain blanks separate numbers that have no-break spaces where thousands would.
pub(super) fn may_split_thousands(sample: &[u8]) -> bool {
    lines(sample).take(64).filter(|line| !line.text.is_ascii()).any(|line| {
        let mut words = line.text.trim_ascii().split(u8::is_ascii_whitespace);
        words.clone().count() > 1 && words.any(|word| !word.is_ascii() && has_thousands(word))
    })
}
