//! The languages. All the wording of each is in one file, which `en.toml` describes.
//! Errors and notes are worded where they arise, and translated in `messages`.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::str::FromStr;
use std::sync::OnceLock;

use toml::de::DeTable;

mod messages;
#[cfg(test)]
mod tests;

/// `say!(words, "rules.via", cells = list)`: a phrase in the language of `words`, filled in.
macro_rules! say {
    ($words:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $words.language.say($key, &[$((stringify!($name), &$value)),*])
    };
}
pub(crate) use say;

/// Phrases by their section, and then by their name.
type Phrases = BTreeMap<String, BTreeMap<String, String>>;

/// A language that lessons can be worded in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// `en`
    #[default]
    English,
    /// `ko`
    Korean,
}

impl Language {
    pub(crate) const ALL: [Self; 2] = [Self::English, Self::Korean];

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Korean => "ko",
        }
    }

    /// What a lesson calls standard input.
    pub fn stdin(self) -> String {
        self.say("word.stdin", &[])
    }

    pub(crate) fn phrases(self) -> &'static Phrases {
        static PARSED: [OnceLock<Phrases>; 2] = [OnceLock::new(), OnceLock::new()];
        let file = match self {
            Self::English => include_str!("en.toml"),
            Self::Korean => include_str!("ko.toml"),
        };
        PARSED[self as usize].get_or_init(|| parse(file).expect("the tests read every language"))
    }

    fn phrase(self, key: &str) -> Option<&'static str> {
        let (section, name) = key.split_once('.')?;
        Some(self.phrases().get(section)?.get(name)?)
    }

    /// The phrase for `key`, with each `{name}` in it replaced by the value of that name.
    pub(crate) fn say(self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let value = |name| values.iter().find(|(known, _)| *known == name).map(|(_, value)| value);
        let is_one = value("count").is_some_and(|count| count.to_string() == "1");
        let singular = is_one.then(|| self.phrase(&format!("{key}-one"))).flatten();
        let phrase = singular.or(self.phrase(key)).expect("the tests look up every key");
        let mut text = String::new();
        // Text and names take turns between the braces.
        for (index, part) in phrase.split(['{', '}']).enumerate() {
            match index % 2 {
                0 => text += part,
                _ => write!(text, "{}", value(part).expect("the tests compare the names"))
                    .expect("a string takes any text"),
            }
        }
        text
    }
}

impl FromStr for Language {
    type Err = &'static str;

    fn from_str(code: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.into_iter().find(|known| known.code().eq_ignore_ascii_case(code));
        named.ok_or("write en for English, or ko for Korean")
    }
}

fn parse(file: &str) -> Option<Phrases> {
    let mut phrases = Phrases::new();
    for (title, section) in DeTable::parse(file).ok()?.get_ref() {
        let known = phrases.entry(title.get_ref().to_string()).or_default();
        for (name, phrase) in section.get_ref().as_table()? {
            known.insert(name.get_ref().to_string(), phrase.get_ref().as_str()?.to_owned());
        }
    }
    Some(phrases)
}
