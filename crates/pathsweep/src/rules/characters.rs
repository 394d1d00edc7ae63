//! Text with one character to a cell.

use std::{fmt, str::FromStr};

use crate::error::{Phrase, phrase};
use crate::names::quote;
use crate::{Blocked, Error, Number, Result};

/// What the characters of a text stand for, written like `.=1,S=0,#=wall` or `#=wall,else=1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Characters {
    named: Vec<(char, Option<Number>)>,
    other: Option<Option<Number>>,
    /// Whether each character that has a number gives its code point instead.
    gives_codes: bool,
    /// The `blocked` number, when characters give their code points. It is applied here, since a
    /// reader that sees only code points could not compare them with it.
    blocked: Option<f64>,
}

impl Characters {
    /// The value of a character: `Some(None)` for a wall, and `None` if it has no value. A digit
    /// stands for itself unless it is named.
    pub fn get(&self, character: char) -> Option<Option<Number>> {
        let named = self.iter().find(|&(named, _)| named == character).map(|(_, value)| value);
        let digit = || character.to_digit(10).map(|digit| Some(Number::Int(digit.into())));
        // Control characters and the replacement character come from bytes that were not text, so
        // `else` does not cover them.
        let is_text = !character.is_control() && character != char::REPLACEMENT_CHARACTER;
        let value = named.or_else(digit).or(self.other.filter(|_| is_text))?;
        let value = value.filter(|value| Some(value.to_f64()) != self.blocked);
        Some(value.map(|value| {
            if self.gives_codes { Number::Int(u32::from(character).into()) } else { value }
        }))
    }

    /// The value that `else` gives to the characters that are neither named nor digits, if it is given.
    pub fn other(&self) -> Option<Option<Number>> {
        self.other
    }

    /// Each named character and its value, which is `None` for a wall.
    pub fn iter(&self) -> impl Iterator<Item = (char, Option<Number>)> {
        self.named.iter().copied()
    }

    /// Makes these characters give their code points. If `blocked` is a number, it is taken out of
    /// there and applied by the characters instead.
    pub(super) fn giving_codes(self, blocked: &mut Option<Blocked>) -> Self {
        let blocked = match blocked.take_if(|blocked| matches!(blocked, Blocked::Number(_))) {
            Some(Blocked::Number(number)) => Some(number.to_f64()),
            _ => None,
        };
        Self { gives_codes: true, blocked, ..self }
    }

    /// Gives `character`, or for `None` all the others, the value that `word` spells.
    pub(super) fn name(&mut self, character: Option<char>, word: &str) -> Result<()> {
        let name = character.map_or("else".to_owned(), |character| format!("{character:?}"));
        let fault = |fault: Phrase| {
            Error::rules(phrase!("`cells` gives {name} {fault}", name = &name, fault))
        };
        if character.map_or(self.other.is_some(), |new| self.iter().any(|(named, _)| named == new))
        {
            return Err(fault("two values".into()).advise("name each character once"));
        }
        let value = match word.parse::<Number>() {
            _ if word.trim().eq_ignore_ascii_case("wall") => None,
            Ok(number) if number.to_f64().is_finite() => Some(number),
            _ => {
                let error = fault(phrase!("the value {value}", value = quote(word)));
                return Err(error.advise("write a finite number").advise("wall"));
            }
        };
        match character {
            Some(character) => self.named.push((character, value)),
            None => self.other = Some(value),
        }
        Ok(())
    }
}

impl FromStr for Characters {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut characters, mut rest) = (Self::default(), text);
        while !rest.is_empty() {
            // The character that is named may itself be a space, a comma or an equals sign. So an
            // entry is recognised by the equals sign that follows its first character.
            let mut chars = rest.chars();
            let first = (chars.next(), chars.as_str().strip_prefix('='));
            match rest.strip_prefix("else=").map_or(first, |after| (None, Some(after))) {
                (character, Some(after)) => {
                    let word;
                    (word, rest) = after.split_once(',').unwrap_or((after, ""));
                    characters.name(character, word)?;
                }
                (Some(' '), None) => rest = chars.as_str(),
                _ => {
                    let message =
                        phrase!("`cells` cannot be read from {text} on", text = quote(rest));
                    return Err(Error::rules(message)
                        .advise("write CHARACTER=VALUE for each, such as .=1,S=0,#=wall"));
                }
            }
        }
        Ok(characters)
    }
}

impl fmt::Display for Characters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |(name, value): (String, Option<Number>)| match value {
            Some(number) => format!("{name}={number}"),
            None => format!("{name}=wall"),
        };
        let named = self.iter().map(|(character, value)| (character.to_string(), value));
        let all = named.chain(self.other.map(|value| ("else".to_owned(), value)));
        f.pad(&all.map(entry).collect::<Vec<_>>().join(","))
    }
}
