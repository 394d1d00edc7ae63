//! Reading and writing the names of things, the same way everywhere.

use crate::error::{Phrase, phrase};
use crate::{Error, Result};

/// Finds `text` among `names`, or says which name it most resembles.
pub(crate) fn find<T: Copy>(what: &str, names: &[(&str, T)], text: &str) -> Result<T> {
    Ok(names[position(what, &mut names.iter().map(|&(name, _)| name), text)?].1)
}

fn position(what: &str, names: &mut dyn Iterator<Item = &str>, text: &str) -> Result<usize> {
    let same = |name: &str| {
        let wanted = text
            .trim()
            .bytes()
            .map(|byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() });
        name.bytes().eq(wanted)
    };
    let names: Vec<&str> = names.collect();
    let found = names.iter().position(|name| same(name));
    found.ok_or_else(|| choose_from(Error::rules(unknown(what, text, &names)), &names))
}

/// Says that `text` is none of the `names` of `what`, and which of them it most resembles.
pub(crate) fn unknown(what: &str, text: &str, names: &[&str]) -> Phrase {
    let cause = phrase!("unknown {what} {text}", what = Phrase::from(what), text = quote(text));
    did_you_mean(cause, text, names.iter().copied())
}

/// `cause`, and then the one of `names` that `text` may be a slip for.
pub fn did_you_mean<'a>(
    cause: Phrase,
    text: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Phrase {
    match nearest(text, names) {
        Some(name) => phrase!("{cause} (did you mean {name}?)", cause = cause, name = quote(name)),
        None => cause,
    }
}

/// Lists the `names` as the remedy for an [`unknown`] one.
pub(crate) fn choose_from(error: Error, names: &[&str]) -> Error {
    error.advise(phrase!("choose from {names}", names = names.join(", ")))
}

/// The one of `names` that is a slip of the hand from `text`, if any is.
pub fn nearest<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text: String = text.chars().take(64).flat_map(char::to_lowercase).collect();
    let (distance, name) =
        names.into_iter().map(|name| (strsim::damerau_levenshtein(name, &text), name)).min()?;
    (distance <= (name.len() / 3).max(2) && distance < text.len()).then_some(name)
}

/// The first name that `value` has.
pub(crate) fn name_of<T: PartialEq>(
    names: &[(&'static str, T)],
    value: &T,
) -> Option<&'static str> {
    names.iter().find(|(_, named)| named == value).map(|&(name, _)| name)
}

/// Implements `FromStr` and `Display` for an enum from a list of its names.
macro_rules! named {
    ($type:ty, $what:literal, $($name:literal => $value:ident),+ $(,)?) => {
        impl $type {
            const NAMES: &[(&str, Self)] = &[$(($name, Self::$value)),+];
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::names::find($what, Self::NAMES, text)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::names::name_of(Self::NAMES, self).unwrap_or_default())
            }
        }
    };
}
pub(crate) use named;

/// The start of `text`, quoted and safe to show in a message.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
