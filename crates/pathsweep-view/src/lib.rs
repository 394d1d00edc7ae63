//! Showing a solve: as a table in the terminal, as a page that steps through it, and as a picture.
//!
//! This crate is internal to the `pathsweep` command, and may change in any release.

mod figures;
mod language;
mod page;
mod picture;
mod terminal;
mod words;

pub use language::Language;
pub use page::{lesson_data, page};
pub use picture::{Picture, Sketcher};
pub use terminal::Terminal;

use pathsweep::__private::explain::Explanation;

/// The working for one grid, and what to call it.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// What to call the grid. Any text is safe, since it is never taken for markup or for a
    /// terminal's codes.
    pub title: String,
    /// Its number, from 1, if it is one of several cases of a contest's input.
    pub case: Option<usize>,
    /// The working of the solve: its rules, its tables and its paths.
    pub explanation: Explanation,
}

impl Lesson {
    fn heading(&self, language: Language) -> String {
        let case = self.case.map(|number| language.say("word.case", &[("number", &number)]));
        printable(&self.title) + &case.map(|case| format!(", {case}")).unwrap_or_default()
    }
}

/// `text` without the characters that command a terminal, or reorder the text around them.
fn printable(text: &str) -> String {
    let reorders = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|letter: char| letter.is_control() || reorders(letter), "\u{fffd}")
}
