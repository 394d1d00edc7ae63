//! Formulas of an input's numbers: the limits, the sizes and the output of a problem file.

use std::fmt;

use pathsweep::__private::keys::Entry;
use pathsweep::__private::{formula, phrase};
use pathsweep::{Constant, Result};

use crate::invalid;

/// The numbers that a formula may name.
pub(crate) type Numbers<'a> = [(&'a str, i64)];

/// A formula that comes to a whole number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    text: String,
    /// The parsed formula, or `None` for a plain number or a plain name, which needs no parsing.
    /// Most formulas of a problem file are that plain.
    tree: Option<formula::Formula>,
}

impl Formula {
    pub fn whole(number: i64) -> Self {
        Self { text: number.to_string(), tree: None }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let is_plain = text.parse::<i64>().is_ok() || names_in(text).eq([text]);
        let tree = (!is_plain).then(|| formula::Formula::parse(text)).transpose()?;
        Ok(Self { text: text.to_owned(), tree })
    }

    /// Reads a whole number, or a formula in quotes.
    pub fn read(value: Entry) -> Result<Self> {
        match value.as_str() {
            Some(text) => Self::parse(text).map_err(|error| value.locate(error)),
            None => value.integer().map(Self::whole),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its value, if it names nothing.
    pub fn constant(&self) -> Option<i64> {
        self.value(&[]).ok()
    }

    pub fn value(&self, numbers: &Numbers) -> Result<i64> {
        let Some(tree) = &self.tree else {
            let named =
                numbers.iter().find(|(name, _)| *name == self.text).map(|&(_, value)| value);
            let value = named.or(self.text.parse().ok());
            return value
                .ok_or_else(|| invalid(phrase!("{formula} is not known here", formula = self)));
        };
        let values: Vec<Constant> = numbers.iter().map(|&(_, value)| value.into()).collect();
        let names: Vec<_> = numbers.iter().map(|&(name, _)| name).zip(&values).collect();
        let value = tree.evaluate(&names)?;
        value.to_i64().ok_or_else(|| {
            invalid(phrase!(
                "{formula} comes to {value}; make it whole, as `//` does",
                formula = self,
                value
            ))
        })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_in_name)
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The words of a formula, each with its offset. Text in quotes is skipped.
pub(crate) fn words_in(formula: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut quote = None;
    let is_gap = move |character: char| {
        if quote.take_if(|&mut open| open == character).is_none() && "'\"".contains(character) {
            quote.get_or_insert(character);
        }
        quote.is_some() || !is_in_name(character)
    };
    let words = formula.split(is_gap).filter(|word| is_name(word));
    words.map(move |word| (word.as_ptr().addr() - formula.as_ptr().addr(), word))
}

/// The names that a formula reads: its words, but for functions and keywords.
pub(crate) fn names_in(formula: &str) -> impl Iterator<Item = &str> {
    const KEYWORDS: [&str; 8] = ["and", "or", "not", "in", "if", "else", "True", "False"];
    let is_call = |end: usize| formula[end..].trim_start().starts_with('(');
    let names = words_in(formula).filter(move |&(start, word)| !is_call(start + word.len()));
    names.map(|(_, word)| word).filter(|word| !KEYWORDS.contains(word))
}

/// The parts of `text` between each `separator` that is outside brackets and quotes.
pub(crate) fn split_outside(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let is_split = |character: char| {
        match (character, quote) {
            (_, Some(open)) => quote = quote.filter(|_| character != open),
            ('\'' | '"', _) => quote = Some(character),
            ('(' | '[', _) => depth += 1,
            (')' | ']', _) => depth -= 1,
            _ => return character == separator && depth == 0,
        }
        false
    };
    text.split(is_split).map(str::trim).collect()
}

/// The two formulas of `ROWS, COLS`.
pub(crate) fn split_pair(text: &str) -> Option<[&str; 2]> {
    split_outside(text, ',').try_into().ok()
}
