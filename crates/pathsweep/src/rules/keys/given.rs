//! What a user gave for a key, in a form that every front end can make.

use std::fmt::{self, Write};

use crate::error::{Phrase, phrase};
use crate::names::quote;
use crate::{Error, Number, Result};

/// A value from a flag, a TOML file or Python, before its key has made sense of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Given {
    /// The value itself.
    pub shape: Shape,
    /// A number by which the front end can find the value again for a message, such as its offset
    /// in a file.
    pub origin: usize,
}

/// The kinds of [`Given`] value.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants name themselves")]
pub enum Shape {
    Flag(bool),
    Number(Number),
    /// Spelled as on a command line, so a list may be one text with commas.
    Text(String),
    List(Vec<Given>),
    Table(Vec<(String, Given)>),
    /// Something that no key takes.
    Other,
}

impl From<Shape> for Given {
    fn from(shape: Shape) -> Self {
        Self { shape, origin: 0 }
    }
}

/// A value, or an item of one, that its key cannot take.
#[derive(Debug)]
pub enum Misfit<'g> {
    /// It has the wrong form.
    Form {
        /// The value at fault.
        given: &'g Given,
        /// What it should be, such as "a count"; or empty, if `wanted` says enough.
        kind: &'static str,
        /// What to write instead.
        wanted: &'static str,
    },
    /// Its text, or the file that it names, could not be read.
    Text(&'g Given, Error),
}

impl Misfit<'_> {
    /// The [origin](Given::origin) of the value at fault.
    pub fn origin(&self) -> usize {
        let (Self::Form { given, .. } | Self::Text(given, _)) = self;
        given.origin
    }
}

/// Words the misfit for someone who typed the value as text. The caller names the key.
impl From<Misfit<'_>> for Error {
    fn from(misfit: Misfit<'_>) -> Self {
        let write = |wanted| phrase!("write {wanted}", wanted = Phrase::from(wanted));
        match misfit {
            Misfit::Text(_, error) => error,
            Misfit::Form { kind: "", wanted, .. } => Self::rules(write(wanted)),
            Misfit::Form { given, kind, wanted } => {
                let (text, kind) = (quote(&given.as_typed()), Phrase::from(kind));
                Self::rules(phrase!("{text} is not {kind}", text = text, kind = kind))
                    .advise(write(wanted))
            }
        }
    }
}

/// How a front end finds the files that keys name.
pub trait Files {
    /// Reads each row's first and last open column.
    fn bounds(&self, name: &str) -> Result<Vec<(usize, usize)>>;

    /// The name under which the rules will ask for a grid that the user called `name`.
    fn grid(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// For a front end that has no files.
pub struct NoFiles;

impl Files for NoFiles {
    fn bounds(&self, _: &str) -> Result<Vec<(usize, usize)>> {
        Err(Error::rules("`bounds` cannot come from a file here")
            .advise("list a (first, last) pair for each row"))
    }
}

impl Given {
    /// The value as it would be typed after a flag.
    fn as_typed(&self) -> String {
        match &self.shape {
            Shape::Text(text) => text.clone(),
            Shape::List(items) => items.iter().map(Self::as_typed).collect::<Vec<_>>().join(","),
            _ => self.to_string(),
        }
    }
}

/// Writes it as a TOML value.
impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Flag(on) => on.fmt(f),
            Shape::Number(number) if number.to_f64().is_nan() => f.write_str("nan"),
            Shape::Number(number) => number.fmt(f),
            Shape::Text(text) => write_string(f, text),
            Shape::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Shape::Table(entries) => {
                let entry = |(key, value): &(String, Self)| {
                    format!("{} = {value}", Self::from(Shape::Text(key.clone())))
                };
                write!(f, "{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            Shape::Other => f.write_str("this"),
        }
    }
}

fn write_string(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(f, "\\{character}")?,
            _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}
