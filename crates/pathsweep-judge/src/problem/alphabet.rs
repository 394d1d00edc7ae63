//! The characters of a grid that has one to a cell.
//!
//! A cell is held as its character's place in the alphabet, called its code. The open characters
//! come first, from the least value up, so generating and shrinking treat codes as they do numbers.

use std::ops::RangeInclusive;

use pathsweep::__private::keys::Entry;
use pathsweep::__private::phrase;
use pathsweep::{Characters, Number, Result};

use super::layout::range;

#[derive(Clone, Copy, Debug)]
struct Symbol {
    character: char,
    /// `None` for a wall.
    value: Option<i64>,
    /// Whether a valid input may hold this character. One that is not allowed is still read, unless
    /// the checks are strict.
    is_allowed: bool,
    /// Whether it is one of the `marks`, of which a grid holds only so many.
    is_mark: bool,
}

impl Symbol {
    fn new(character: char, number: Option<Number>, table: Entry) -> Result<Self> {
        let fault = || {
            table.error(phrase!(
                "`cells` gives {character} a fraction; write a whole number",
                character = format_args!("{character:?}")
            ))
        };
        let value = number.map(|number| number.to_i64().ok_or_else(fault)).transpose()?;
        Ok(Self { character, value, is_allowed: true, is_mark: false })
    }

    /// Whether a grid may hold this character any number of times.
    fn is_common(&self) -> bool {
        self.is_allowed && !self.is_mark
    }
}

#[derive(Debug)]
pub(crate) struct Alphabet(Vec<Symbol>);

impl Alphabet {
    /// Reads the alphabet of the `[input]` table, where `values` says which characters are allowed.
    /// `cells` gives their values, and is `None` only if the problem has no rules. Characters of
    /// the value `blocked` are walls.
    pub fn parse(
        table: Entry,
        values: Option<Entry>,
        cells: Option<&Characters>,
        blocked: Option<i64>,
    ) -> Result<Self> {
        let named = cells.into_iter().flat_map(Characters::iter);
        let named = named.map(|(character, number)| Symbol::new(character, number, table));
        let mut symbols = named.collect::<Result<Vec<_>>>()?;
        let named_values: Vec<_> = symbols.iter().map(|symbol| symbol.value).collect();
        let listed = values.and_then(Entry::as_str);
        let digits = values.filter(|_| listed.is_none()).map(range).transpose()?;
        for (character, value) in ('0'..='9').zip(0..) {
            // A digit is not allowed if `cells` gives its value to a character, since an input
            // writes that character instead.
            let is_allowed = digits.as_ref().is_some_and(|digits| digits.contains(&value))
                && !named_values.contains(&Some(value));
            add(&mut symbols, Symbol { character, value: Some(value), is_allowed, is_mark: false });
        }
        let marks: String = table.get("marks").into_iter().flat_map(Entry::keys).collect();
        for (character, place) in listed.unwrap_or_default().chars().chain(marks.chars()).zip(0..) {
            // With no rules, nothing asks for a character's value.
            let number = cells.map_or(Some(Some(Number::Int(place))), |own| own.get(character));
            let number = number.ok_or_else(|| {
                values.unwrap_or(table).error(phrase!(
                    "{character} has no value; name it in `cells` under [rules]",
                    character = format_args!("{character:?}")
                ))
            })?;
            add(&mut symbols, Symbol::new(character, number, table)?);
        }
        for symbol in &mut symbols {
            symbol.is_mark = marks.contains(symbol.character);
            symbol.is_allowed = symbol.is_mark
                || listed.map_or(symbol.is_allowed, |list| list.contains(symbol.character));
        }
        for symbol in
            symbols.iter_mut().filter(|symbol| blocked.is_some() && symbol.value == blocked)
        {
            symbol.value = None;
            symbol.is_allowed |= digits.is_some();
        }
        if symbols.iter().any(|symbol| symbol.character.is_whitespace()) {
            return Err(
                table.error("a space cannot be a cell of a problem; choose another character")
            );
        }
        symbols.sort_by_key(|own| (!own.is_common(), own.value.is_none(), own.value));
        if !symbols[0].is_common() || symbols[0].value.is_none() {
            return Err(table.error(
                "no open character is allowed; name one in `cells` under [rules], or give \
                 `values` as digits, such as [0, 1], or as characters, such as \".#\"",
            ));
        }
        Ok(Self(symbols))
    }

    /// The codes of the characters that are allowed, and are neither walls nor marks.
    pub fn open(&self) -> RangeInclusive<i64> {
        let open = self.0.iter().take_while(|symbol| symbol.is_common() && symbol.value.is_some());
        0..=open.count() as i64 - 1
    }

    /// The code of the first wall that is allowed.
    pub fn wall(&self) -> Option<i64> {
        let next = self.open().end() + 1;
        self.0.get(next as usize).is_some_and(Symbol::is_common).then_some(next)
    }

    pub fn code(&self, character: char) -> Option<i64> {
        self.0.iter().position(|symbol| symbol.character == character).map(|code| code as i64)
    }

    pub fn character(&self, code: i64) -> char {
        self.0[code as usize].character
    }

    pub fn value(&self, code: i64) -> Option<i64> {
        self.0[code as usize].value
    }

    pub fn allows(&self, code: i64) -> bool {
        self.0[code as usize].is_allowed
    }

    /// Each character that is allowed, and its value, which is `None` for a wall.
    pub fn iter(&self) -> impl Iterator<Item = (char, Option<i64>)> {
        self.0.iter().filter(|own| own.is_allowed).map(|own| (own.character, own.value))
    }

    /// The characters that are allowed, for a message.
    pub fn allowed(&self) -> String {
        self.iter().map(|(character, _)| format!("{character:?}")).collect::<Vec<_>>().join(", ")
    }
}

/// Adds `symbol`, unless its character is there already.
fn add(symbols: &mut Vec<Symbol>, symbol: Symbol) {
    if symbols.iter().all(|known| known.character != symbol.character) {
        symbols.push(symbol);
    }
}
