//! A user's text, with a caret under the part at fault.

use std::fmt;
use std::ops::Range;

/// How many characters are shown either side of the start of the fault.
const CONTEXT: usize = 60;

/// A text, and the bytes of it that are at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    pub place: Range<usize>,
}

/// Shows the text, and the carets beneath it, as two indented lines.
impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, rest) = self.text.split_at(self.place.start);
        let skipped = before.chars().count().saturating_sub(CONTEXT);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" }.chars();
        let visible = |character: char| if character.is_control() { ' ' } else { character };
        let before: String =
            dots(skipped > 0).chain(before.chars().skip(skipped).map(visible)).collect();
        let shown = rest.chars().take(CONTEXT).map(visible);
        let after: String = shown.chain(dots(rest.chars().nth(CONTEXT).is_some())).collect();
        let fault = self.text[self.place.clone()].chars().take(CONTEXT);
        let (indent, length) = (width(before.chars()), width(fault).max(1));
        write!(f, "    {before}{after}\n    {}{}", " ".repeat(indent), "^".repeat(length))
    }
}

/// The columns that some characters take in a terminal, where those of East Asia take two.
fn width(characters: impl Iterator<Item = char>) -> usize {
    characters.map(|character| 1 + usize::from(matches!(character, '\u{2e80}'..='\u{d7a3}'))).sum()
}
