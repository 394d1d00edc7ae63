//! Errors and notes in each language. The solver and the readers word them in English, and a file
//! here gives the translation of each English phrase. One that it lacks is shown in English.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use pathsweep::__private::{Message, Phrase, Voice};
use pathsweep::Spelling;

use super::{Language, parse};

/// The Korean phrases, keyed by their English. The sections of the files are only for tidiness, and
/// are merged here.
pub(super) fn korean() -> &'static BTreeMap<String, String> {
    static PARSED: OnceLock<BTreeMap<String, String>> = OnceLock::new();
    PARSED.get_or_init(|| {
        let files = [include_str!("ko.toml"), include_str!("ko-judge.toml")];
        let files = files.map(|file| parse(file).expect("the tests read every language"));
        files.into_iter().flat_map(|sections| sections.into_values().flatten()).collect()
    })
}

impl Language {
    /// An error's or a note's `message` in this language, with its remedies.
    pub fn tell(self, message: &Message, spelling: Spelling) -> String {
        message.worded(self.voice(spelling))
    }

    /// One phrase of a message in this language.
    pub fn translate(self, phrase: &Phrase, spelling: Spelling) -> String {
        phrase.worded(self.voice(spelling))
    }

    fn voice(self, spelling: Spelling) -> Voice<'static> {
        match self {
            Self::English => spelling.into(),
            Self::Korean => {
                Voice { spelling, translate: &|english| korean().get(english).map(String::as_str) }
            }
        }
    }
}
