//! The first lines of a text, and what they suggest about its separators.

use super::fields::{self, SPACE, is_line_end, unquote};
use super::spelling::{Literal, Spelling, has_thousands};

/// How many bytes the guesses are made from.
pub(super) const SAMPLE: usize = 64 << 10;
/// In order of preference.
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

/// A line, cut into fields.
pub(super) struct Row<'a> {
    pub text: &'a [u8],
    /// With their quotes, and without the empty ones at the end or one that is cut short.
    pub fields: Vec<&'a [u8]>,
    pub ends_empty: bool,
    pub is_whole: bool,
}

impl<'a> Row<'a> {
    pub fn new(line: Line<'a>, delimiter: u8) -> Self {
        let mut fields: Vec<_> = fields::split(line.text, delimiter).collect();
        if !line.is_whole && fields.len() > 1 {
            fields.pop();
        }
        let all = fields.len();
        fields.truncate(fields.iter().rposition(|f| !unquote(f).is_empty()).map_or(0, |at| at + 1));
        Self { text: line.text, ends_empty: fields.len() < all, fields, is_whole: line.is_whole }
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    pub fn starts_empty(&self) -> bool {
        self.fields.first().is_some_and(|field| unquote(field).is_empty())
    }

    /// Whether the two may be equally wide, for all that the sample shows.
    pub fn may_match(&self, other: &Self) -> bool {
        self.width() == other.width() || !(self.is_whole && other.is_whole)
    }
}

/// The first of `fields`, if there are several and they count up by one.
pub(super) fn counts_from<'a>(fields: impl IntoIterator<Item = &'a [u8]>) -> Option<usize> {
    let numbers: Vec<usize> = fields.into_iter().map(whole_number).collect::<Option<_>>()?;
    let counts = numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    (counts && numbers.len() > 1).then(|| numbers[0])
}

/// The value of a field of digits alone. It saturates.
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

/// Whether some cell has a comma that can only be a decimal one.
pub(super) fn has_decimal_commas(rows: &[Row<'_>], skipped: usize) -> bool {
    let mut fields =
        rows.iter().flat_map(|row| row.fields.iter().skip(skipped)).map(|f| unquote(f));
    fields.any(|field| {
        field.contains(&b',') && Literal::parse(field).is_some() && !has_thousands(field)
    })
}

/// Whether plain blanks separate numbers that have no-break spaces where thousands would.
pub(super) fn may_split_thousands(sample: &[u8]) -> bool {
    lines(sample).take(64).filter(|line| !line.text.is_ascii()).any(|line| {
        let mut words = line.text.trim_ascii().split(u8::is_ascii_whitespace);
        words.clone().count() > 1 && words.any(|word| !word.is_ascii() && has_thousands(word))
    })
}
