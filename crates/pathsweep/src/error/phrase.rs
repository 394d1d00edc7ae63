//! A piece of wording that can still be translated: its English text, and what fills its blanks.

use std::fmt::{self, Display};

use super::Spelling;

/// `phrase!("{text} is not a number", text = quote(field))`: a [`Phrase`] with its blanks filled. A
/// blank's name alone stands for the variable of that name.
#[doc(hidden)]
#[macro_export]
macro_rules! __phrase {
    ($english:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::__private::Phrase::from($english)
            $(.with(stringify!($name), $crate::__phrase!(@last $name $(, $value)?)))*
    };
    (@last $name:ident) => { $name };
    (@last $name:ident, $value:expr) => { $value };
}

/// English text, with the rules' keys between backticks and blanks such as `{row}`. As in gettext,
/// that text is also what a translation is looked up by.
#[derive(Clone, PartialEq, Eq)]
pub struct Phrase {
    english: String,
    blanks: Vec<(&'static str, Filling)>,
}

/// What a blank holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filling {
    /// A number or a user's text, which is shown as it is.
    Verbatim(String),
    /// A nested phrase, which is translated in its turn.
    Phrase(Phrase),
}

/// How a front end words things.
#[derive(Clone, Copy)]
pub struct Voice<'a> {
    /// How the front end writes keys and their values.
    pub spelling: Spelling,
    /// Looks up the translation of an English text. Where there is none, the English is shown.
    pub translate: &'a dyn Fn(&str) -> Option<&'a str>,
}

impl From<Spelling> for Voice<'_> {
    fn from(spelling: Spelling) -> Self {
        Self { spelling, translate: &|_| None }
    }
}

impl Phrase {
    /// A key of the rules, which each front end spells in its own way.
    pub fn key(key: &str) -> Self {
        format!("`{key}`").into()
    }

    /// Fills the blank `{name}`.
    #[must_use]
    pub fn with(mut self, name: &'static str, filling: impl Into<Filling>) -> Self {
        self.blanks.push((name, filling.into()));
        self
    }

    /// The nested phrase that fills the blank `{name}`, if a phrase fills it.
    pub fn part(&self, name: &str) -> Option<&Self> {
        self.blanks.iter().find_map(|blank| match blank {
            (known, Filling::Phrase(part)) if *known == name => Some(part),
            _ => None,
        })
    }

    /// The first verbatim text that fills a blank `{name}`, such as `{line}`, in this phrase or in
    /// one nested within it.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.blanks.iter().find_map(|(known, filling)| match filling {
            Filling::Verbatim(text) => (*known == name).then_some(text.as_str()),
            Filling::Phrase(part) => part.value(name),
        })
    }

    /// The text in a front end's `voice`, with its blanks filled.
    pub fn worded(&self, voice: Voice<'_>) -> String {
        let text = (voice.translate)(&self.english).unwrap_or(&self.english);
        let text = voice.spelling.keys_in(text);
        let mut pieces = text.split('{');
        let mut worded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let blank = piece.split_once('}').and_then(|(name, rest)| {
                Some((&self.blanks.iter().find(|blank| blank.0 == name)?.1, rest))
            });
            match blank {
                Some((Filling::Verbatim(text), rest)) => worded.extend([text.as_str(), rest]),
                Some((Filling::Phrase(inner), rest)) => worded.extend([&inner.worded(voice), rest]),
                None => worded.extend(["{", piece]),
            }
        }
        worded
    }
}

impl fmt::Debug for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.worded(Spelling::Flags.into()), f)
    }
}

impl<T: Into<String>> From<T> for Phrase {
    fn from(english: T) -> Self {
        Self { english: english.into(), blanks: Vec::new() }
    }
}

impl<T: Display> From<T> for Filling {
    fn from(value: T) -> Self {
        Self::Verbatim(value.to_string())
    }
}

impl From<Phrase> for Filling {
    fn from(phrase: Phrase) -> Self {
        Self::Phrase(phrase)
    }
}
