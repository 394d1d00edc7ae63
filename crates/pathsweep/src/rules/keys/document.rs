//! TOML whose every value knows its key and its line, for messages.
#![expect(missing_docs, reason = "internal, and a method's name often says it all")]

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::{Given, Misfit, Shape};
use crate::error::{Phrase, phrase};
use crate::names::{choose_from, quote, unknown};
use crate::{Error, Number, Result};

/// The latest version of rules files and problem files.
pub(super) const VERSION: i64 = 1;

/// The line, from 1, that holds the byte at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A parsed TOML file.
pub struct Document<'a> {
    text: &'a str,
    root: DeValue<'a>,
}

impl<'a> Document<'a> {
    /// Parses `text`. The version is checked first, since a later version may have keys that this
    /// release does not know.
    pub fn parse(text: &'a str) -> Result<Self> {
        let root = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start));
            let shown = quote(text.lines().nth(line - 1).unwrap_or_default());
            let cause = phrase!(
                "{text} is not valid TOML: {why}",
                text = shown,
                why = Phrase::from(error.message())
            );
            Error::input(cause).located(phrase!("line {line}", line = line))
        })?;
        let document = Self { text, root: DeValue::Table(root.into_inner()) };
        if let Some(value) = document.root().get("version") {
            match value.integer()? {
                1..=VERSION => {}
                ..1 => {
                    return Err(value
                        .error("versions count from 1")
                        .advise(phrase!("write {version}", version = VERSION)));
                }
                later => {
                    return Err(value.error(phrase!("this file is of version {later}, but this pathsweep reads only version {version}", later, version = VERSION)).advise("upgrade pathsweep"));
                }
            }
        }
        Ok(document)
    }

    pub fn root(&self) -> Entry<'_> {
        Entry { text: self.text, key: "", offset: 0, value: &self.root }
    }
}

/// A value in a [`Document`].
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    text: &'a str,
    key: &'a str,
    offset: usize,
    value: &'a DeValue<'a>,
}

impl<'a> Entry<'a> {
    pub fn error(self, cause: impl Into<Phrase>) -> Error {
        self.locate(Error::input(cause.into()))
    }

    fn line(self) -> Phrase {
        phrase!("line {line}", line = line_at(self.text, self.offset))
    }

    pub fn locate(self, error: Error) -> Error {
        error.located(format!("`{}`", self.key).into()).located(self.line())
    }

    pub fn expected(self, wanted: impl Into<Phrase>) -> Error {
        self.error(phrase!("write {wanted}", wanted = wanted.into()))
    }

    fn child(self, key: &'a str, span: Range<usize>, value: &'a DeValue<'a>) -> Self {
        Self { key, offset: span.start, value, ..self }
    }

    fn entries(self) -> impl Iterator<Item = Self> {
        (self.value.as_table().into_iter().flatten())
            .map(move |(key, value)| self.child(key.get_ref(), key.span(), value.get_ref()))
    }

    /// The keys, if this is a table.
    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        self.entries().map(|entry| entry.key)
    }

    /// Checks that this is a table with none but `known` keys.
    pub fn table(self, known: &[&str]) -> Result<Self> {
        if !self.value.is_table() {
            return Err(self.expected(phrase!("a table, headed [{key}]", key = self.key)));
        }
        let others = self.entries().filter(|entry| !known.contains(&entry.key));
        let Some(entry) = others.min_by_key(|entry| entry.offset) else { return Ok(self) };
        Err(choose_from(Error::input(unknown("key", entry.key, known)), known)
            .located(entry.line()))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|entry| entry.key == key)
    }

    /// The value of `key`, or an error that suggests writing `example`.
    pub fn require(self, key: &str, example: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| {
            let message = phrase!("`{key}` is missing", key);
            if self.key.is_empty() {
                Error::input(message)
                    .advise(phrase!("add it, as in {example}", example = Phrase::from(example)))
            } else {
                self.error(message)
            }
        })
    }

    /// The items, if this is an array.
    pub fn items(self) -> Option<Vec<Self>> {
        let items = self.value.as_array()?.iter();
        Some(items.map(|item| self.child(self.key, item.span(), item.get_ref())).collect())
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.value.as_str()
    }

    pub fn flag(self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false, without quotes"))
    }

    pub fn integer(self) -> Result<i64> {
        (self.value.as_integer())
            .and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok())
            .ok_or_else(|| self.expected("a whole number of at most 64 bits, without quotes"))
    }

    /// A string or a number, as it would be typed on the command line.
    pub fn word(self) -> Result<String> {
        match self.value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(_) => Ok(self.integer()?.to_string()),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            _ => Err(self.expected("a number, or text in quotes")),
        }
    }

    /// A [word](Self::word), or the words of an array with `separator` between them.
    pub fn joined(self, separator: &str) -> Result<String> {
        let Some(items) = self.items() else { return self.word() };
        Ok(items.into_iter().map(Self::word).collect::<Result<Vec<_>>>()?.join(separator))
    }

    /// This value, for a rule key to read.
    pub(super) fn given(self) -> Result<Given> {
        let shape = match self.value {
            DeValue::Boolean(on) => Shape::Flag(*on),
            DeValue::String(text) => Shape::Text(text.to_string()),
            DeValue::Integer(_) => Shape::Number(self.integer()?.into()),
            DeValue::Float(number) => {
                number.as_str().parse::<Number>().map_or(Shape::Other, Shape::Number)
            }
            DeValue::Array(_) => Shape::List(
                self.items().into_iter().flatten().map(Self::given).collect::<Result<_>>()?,
            ),
            DeValue::Table(_) => {
                let entry = |entry: Self| Ok((entry.key.to_owned(), entry.given()?));
                let mut entries: Vec<_> = self.entries().collect();
                entries.sort_by_key(|entry| entry.offset);
                Shape::Table(entries.into_iter().map(entry).collect::<Result<_>>()?)
            }
            DeValue::Datetime(_) => Shape::Other,
        };
        Ok(Given { shape, origin: self.offset })
    }

    /// The error for a part of this value that its key could not read.
    pub(super) fn blame(self, misfit: Misfit) -> Error {
        let part = Self { offset: misfit.origin(), ..self };
        part.locate(Error::input(Error::from(misfit).message().clone()))
    }

    /// The choice that this string names.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|&&(name, _)| Some(name) == self.as_str());
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<String> = choices.iter().map(|(name, _)| quote(name)).collect();
            self.expected(phrase!("one of {names}", names = names.join(", ")))
        })
    }
}
