//! Whether an input is written as the contest would write it: on the same lines, in plain numbers.
//!
//! What pasting does to a text is let pass: CRLF, blanks at the end, and no last newline.

use pathsweep::Result;

use super::past_limits;
use crate::problem::InputLayout;
use crate::text::quote;
use crate::{Case, phrase};

/// Compares `text` with what `layout` writes for the `cases` that were read from it.
pub(super) fn check(layout: &InputLayout, text: &str, cases: &[Case]) -> Result<()> {
    let due = layout.write(cases);
    let found = text.lines().map(str::trim_end).chain(std::iter::repeat(""));
    for ((due, found), line) in due.lines().zip(found).zip(1..) {
        if due != found && !(layout.has_leading_zeros && due == without_zeros(found)) {
            let (due, found) = (quote(due), quote(found));
            let breach = phrase!(
                "it is {found}, where the contest would write {due}",
                found = found,
                due = due
            );
            return Err(past_limits(line, breach));
        }
    }
    Ok(())
}

fn without_zeros(line: &str) -> String {
    let plain = |word: &str| {
        let zeros = word.bytes().take_while(|&byte| byte == b'0').count();
        let digits = word.bytes().take_while(u8::is_ascii_digit).count();
        word[zeros.min(digits.saturating_sub(1))..].to_owned()
    };
    line.split_inclusive([' ', ',']).map(plain).collect()
}
