//! Errors in what a file holds, and the wording that they share.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pathsweep::__private::{Message, phrase};
use pathsweep::{Error, ErrorKind, Result};

/// An error in what a file holds. `GridFile` and `Reader` put the file's name in front.
pub(crate) fn invalid(message: impl Into<Message>) -> Error {
    Error::saying(ErrorKind::Input, message)
}

pub(crate) fn corrupt(fault: impl Display) -> Error {
    invalid(phrase!("the file is corrupt: {fault}", fault)).advise("copy or save it again")
}

pub(crate) fn cut_off(fault: impl Display) -> Error {
    invalid(phrase!("the file is cut off, or its header is wrong: {fault}", fault))
        .advise("copy or save it again")
}

/// Runs a decoder on untrusted bytes. If it panics, that is an error in the file.
pub(crate) fn contain<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(corrupt("its decoder gave up")))
}

/// Reports a decoder's failure as a corrupt file, unless it only wraps one of our own errors.
pub(crate) fn decode_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(corrupt)
}

/// The first 20 of `names`, and a count of the rest, for a message.
pub(crate) fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(20).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// The start of a user's text, fit for a message: short, in quotes, with control characters
/// escaped.
pub(crate) fn quote(text: &[u8]) -> String {
    const MOST: usize = 40;
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * MOST + 4)]);
    match text.char_indices().nth(MOST) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// `text` with every character that could drive a terminal, or reorder a line, written as its code.
pub fn printable(text: &str) -> String {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().fold(String::new(), |mut shown, c| {
        if is_unsafe(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
        shown
    })
}
