//! A number as people and spreadsheets write it.

use std::borrow::Cow;

use pathsweep::Number;

/// A number as it is written, `inf` and `nan` included.
#[derive(Clone, Copy)]
pub(crate) struct Literal {
    pub number: Number,
    /// Its decimal mark, a point or a comma. Thousands separators imply one: `1,250,000` implies a
    /// point.
    pub mark: Option<u8>,
    /// Whether it has separators between its thousands.
    pub is_grouped: bool,
    /// Whether it is an integer past 64 bits.
    pub is_huge: bool,
    /// Whether it is finite, but past the range of `f64`.
    pub overflows: bool,
}

impl Literal {
    /// Reads `1,250` and `1.250` as decimals. Thousands separators are read where they can be
    /// nothing else, as in `1,250.5` and `1.250.000`.
    pub fn parse(field: &[u8]) -> Option<Self> {
        let text = str::from_utf8(field).ok()?;
        Self::ungrouped(text).or_else(|| Self::grouped(field))
    }

    /// Reads a field whose first separator is known to come between thousands. A plain space is
    /// not taken for one, since it may as well come between two numbers.
    pub fn grouped(field: &[u8]) -> Option<Self> {
        let separator = thousands_separator(field).filter(|&separator| separator != ' ')?;
        let literal = Self::ungrouped(&str::from_utf8(field).ok()?.replace(separator, ""))?;
        let mark = match separator {
            ',' => Some(b'.'),
            '.' => Some(b','),
            _ => literal.mark,
        };
        Some(Self { mark, is_grouped: true, ..literal })
    }

    fn ungrouped(text: &str) -> Option<Self> {
        let mut text = Cow::Borrowed(text);
        if !text.is_ascii() {
            text = text.chars().map(to_ascii).collect();
        }
        let plain = |number, mark| Self {
            number,
            mark,
            is_grouped: false,
            is_huge: false,
            overflows: false,
        };
        if let Ok(value) = text.parse() {
            return Some(plain(Number::Int(value), None));
        }
        let mut mark = text.contains('.').then_some(b'.');
        if let Some((before, after)) = text.split_once(',') {
            let is_digit = |c: char| c.is_ascii_digit();
            if !(before.ends_with(is_digit) && after.starts_with(is_digit)) {
                return None;
            }
            (text, mark) = (format!("{before}.{after}").into(), Some(b','));
        }
        let value: f64 = text.parse().ok()?;
        let is_huge = text.bytes().skip(1).all(|byte| byte.is_ascii_digit()) && mark.is_none();
        let overflows = value.is_infinite() && text.bytes().any(|byte| byte.is_ascii_digit());
        Some(Self { is_huge, overflows, ..plain(Number::Float(value), mark) })
    }
}

/// Typographic minus signs and full-width forms, as ASCII.
fn to_ascii(c: char) -> char {
    match c {
        '\u{2212}' | '\u{2013}' => '-',
        '\u{ff0b}' | '\u{ff0d}' | '\u{ff0e}' | '\u{ff10}'..='\u{ff19}' => {
            char::from((u32::from(c) - 0xfee0) as u8)
        }
        _ => c,
    }
}

/// Whether the field may be a number with separators between its thousands, like `1,234`,
/// `1.234,5` or `12 345`.
pub(crate) fn has_thousands(field: &[u8]) -> bool {
    thousands_separator(field).is_some()
}

fn thousands_separator(field: &[u8]) -> Option<char> {
    let text = str::from_utf8(field).ok()?.trim_start_matches(['-', '+', '\u{2212}']);
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let separator = text.chars().find(|c| !c.is_ascii_digit())?;
    let point = |c| c != separator && (c == '.' || c == ',');
    let (whole, fraction) = text.split_once(point).unwrap_or((text, "0"));
    let mut groups = whole.split(separator);
    let is_grouped = ",.'\u{2019} \u{a0}\u{2009}\u{202f}".contains(separator)
        && is_digits(fraction)
        && groups.next().is_some_and(|lead| is_digits(lead) && lead.len() <= 3 && lead >= "1")
        && groups.all(|group| is_digits(group) && group.len() == 3);
    is_grouped.then_some(separator)
}
