//! Text files that are read whole, however an editor or a shell saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use pathsweep::__private::quote;
use pathsweep::__private::{Phrase, phrase};
use pathsweep::Result;

use crate::{cannot, invalid};

const EXCERPT_LINES: usize = 24;
const EXCERPT_WIDTH: usize = 160;

/// Opens a file to read it.
pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| cannot(phrase!("open {path}", path = path.display()), error))
}

/// Reads at most `most_mib` MiB of UTF-8 or UTF-16, and makes every line end in `\n`. Bytes of
/// other encodings become U+FFFD, which does no harm in a comment.
pub fn read(input: impl Read, most_mib: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let count = (input.take((most_mib << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot("read it", error))?;
    if count as u64 > most_mib << 20 {
        return Err(invalid(phrase!(
            "it is over the limit of {most_mib} MiB; is it the right file?",
            most_mib
        )));
    }
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes).into(),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes).into(),
        _ => String::from_utf8_lossy(&bytes),
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// `text` with no control characters but tabs and line ends, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let is_harmful = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
    text.replace("\r\n", "\n").replace(is_harmful, "\u{fffd}")
}

/// The first lines of `text`, each cut to a terminal's width or so, and [`printable`].
pub fn excerpt(text: &str) -> Phrase {
    let mut shown = String::new();
    for line in text.lines().take(EXCERPT_LINES) {
        shown += &match line.char_indices().nth(EXCERPT_WIDTH) {
            Some((end, _)) => printable(&line[..end]) + " ...\n",
            None => printable(line) + "\n",
        };
    }
    match text.lines().count() {
        0 => phrase!("(nothing)"),
        count if count > EXCERPT_LINES => {
            phrase!("{shown}({more} more lines)", shown, more = count - EXCERPT_LINES)
        }
        _ => phrase!("{lines}", lines = &shown[..shown.len() - 1]),
    }
}

/// The last lines of `text`, as an [`excerpt`].
pub fn ending(text: &str) -> Phrase {
    let lines: Vec<&str> = text.lines().collect();
    excerpt(&lines[lines.len().saturating_sub(EXCERPT_LINES)..].join("\n"))
}

/// Whether `actual` has the words of `expected`, however they are spaced.
pub(crate) fn same_tokens(expected: &str, actual: &str) -> bool {
    let mut actual = actual.trim_start_matches('\u{feff}').split_whitespace();
    expected.split_whitespace().all(|due| actual.next().is_some_and(|token| is_same(due, token)))
        && actual.next().is_none()
}

/// A fractional score need only be right to six digits. All else must be spelled the same.
fn is_same(due: &str, token: &str) -> bool {
    let is_fractional = due.contains(['.', 'e']) && due.ends_with(|c: char| c.is_ascii_digit());
    match (due.parse::<f64>(), token.parse::<f64>()) {
        (Ok(due), Ok(value)) if is_fractional => (due - value).abs() <= 1e-6 * due.abs().max(1.0),
        _ => due == token,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        for bytes in [
            b"1 2\r\n3\r\n".to_vec(),
            b"\xef\xbb\xbf1 2\r3\r".to_vec(),
            utf16("\u{feff}1 2\r\n3\r\n", u16::to_le_bytes),
            utf16("\u{feff}1 2\n3\n", u16::to_be_bytes),
            utf16("1 2\n3\n", u16::to_le_bytes),
        ] {
            assert_eq!(read(&bytes[..], 1).unwrap(), "1 2\n3\n", "{bytes:?}");
        }
    }

    #[test]
    fn only_spacing_and_rounding_are_forgiven() {
        for (expected, actual, same) in [
            ("18 6\n", " 18\r\n6", true),
            ("18 6\n", "18", false),
            ("18 6\n", "18 6 0", false),
            ("18\n", "18.0", false),
            ("1. 22\n", "1 22", false),
            ("2.5\n", "2.5000001", true),
            ("2.0\n", "2", true),
            ("2.5\n", "2.51", false),
            ("2.5\n", "nan", false),
        ] {
            assert_eq!(same_tokens(expected, actual), same, "{expected:?} {actual:?}");
        }
    }

    #[test]
    fn endless_input_is_refused() {
        assert!(read(std::io::repeat(b'1'), 1).unwrap_err().to_string().contains("1 MiB"));
    }
}
