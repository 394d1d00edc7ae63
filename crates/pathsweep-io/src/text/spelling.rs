//! What a field means: a number, a wall, or a mistake.

use std::cell::Cell;

use pathsweep::__private::{Message, Phrase, phrase};
use pathsweep::{Blocked, Characters, Goal, Number, Sum};

use super::fields::{SPACE, unquote};
use super::scan::number;
use crate::error::quote;
use crate::map::no_data;
use crate::settings::{Purpose, Settings};
pub(super) use crate::tabular::Literal;
use crate::tabular::walls::is_blocked;
use crate::tabular::{self, has_thousands};

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Int(i64),
    Float(f64),
    Wall,
}

/// How one file spells its cells.
pub(super) struct Spelling {
    pub purpose: Purpose,
    goal: Option<Goal>,
    wall_number: Option<Number>,
    wall_token: Option<Vec<u8>>,
    /// Whether some field has been the `blocked` number or token.
    pub has_met_blocked: Cell<bool>,
    /// The value that the file itself names for a wall.
    pub no_data: Option<f64>,
    /// The rule `cells`.
    pub characters: Option<Characters>,
    /// The decimal mark, once one has been seen. A file has only one.
    pub point: Option<u8>,
    /// Whether `1,234` is a decimal, even before a clearer case such as `1,5` has been seen.
    pub expects_commas: bool,
    /// Whether some number has shown that thousands are set apart, by a separator other than the
    /// decimal mark.
    pub has_groups: bool,
}

impl Spelling {
    pub fn new(settings: &Settings) -> Self {
        let (wall_number, wall_token) = match settings.rules.blocked() {
            Some(Blocked::Number(number)) => (Some(*number), None),
            Some(token) => (None, Some(token.to_string().into_bytes())),
            None => (None, None),
        };
        let goal = settings.wall_goal();
        Self {
            purpose: settings.purpose,
            goal,
            wall_number,
            wall_token,
            has_met_blocked: Cell::new(false),
            no_data: None,
            characters: settings.rules.cells().cloned(),
            point: None,
            expects_commas: false,
            has_groups: false,
        }
    }

    pub fn wall_token(&self) -> Option<&[u8]> {
        self.wall_token.as_deref()
    }

    /// Whether the scanner can find the walls. It looks for one number, and matches it exactly.
    pub fn suits_scanner(&self) -> bool {
        let is_exact = |value: f64| self.wall_number.is_none() && no_data::is_short_integer(value);
        self.no_data.is_none_or(|value| value.is_nan() || is_exact(value))
    }

    /// The number that marks a wall, if it is a whole one.
    pub fn wall_integer(&self) -> Option<i64> {
        self.wall_number.or(self.no_data.map(Number::Float)).and_then(Number::to_i64)
    }

    pub fn wall_float(&self) -> Option<f64> {
        self.wall_number.map(Number::to_f64).or(self.no_data)
    }

    /// Records that a cell was the [`wall_integer`](Self::wall_integer).
    pub fn meet_wall_integer(&self) {
        self.has_met_blocked.set(self.wall_number.is_some());
    }

    fn meet_blocked(&self) -> Value {
        self.has_met_blocked.set(true);
        Value::Wall
    }

    /// Whether a field is a cell rather than a word, even if it is one that will be refused.
    pub fn is_cell(&self, field: &[u8]) -> bool {
        let field = unquote(field);
        !field.is_empty()
            && (self.wall_token() == Some(field)
                || Literal::parse(field).is_some()
                || has_thousands(field))
    }

    /// The value of a character that is a cell by itself.
    pub fn character(&self, character: char) -> Option<Value> {
        let number = match &self.characters {
            // The replacement character stands for bytes of another encoding, whose length is not
            // known, so it cannot be a cell.
            _ if character == char::REPLACEMENT_CHARACTER => return None,
            Some(characters) => characters.get(character)?,
            None => Some(Number::Int(character.to_digit(10)?.into())),
        };
        number.map_or(Some(Value::Wall), |number| self.value_of(number))
    }

    /// The cell or the wall that `number` stands for. It is `None` for NaN, and for the infinity
    /// that would beat every path, unless those are walls or plain values here.
    #[inline(always)]
    fn value_of(&self, number: Number) -> Option<Value> {
        match number {
            _ if self.wall_number.is_some_and(|wall| is_blocked(number, wall)) => {
                Some(self.meet_blocked())
            }
            _ if self.no_data.is_some_and(|wall| no_data::matches_text(number.to_f64(), wall)) => {
                Some(Value::Wall)
            }
            Number::Int(value) => Some(Value::Int(value)),
            Number::Float(value) if value.is_finite() || self.goal.is_none() => {
                Some(Value::Float(value))
            }
            Number::Float(f64::INFINITY) if self.goal != Some(Goal::Max) => Some(Value::Wall),
            Number::Float(f64::NEG_INFINITY) if self.goal != Some(Goal::Min) => Some(Value::Wall),
            Number::Float(_) => None,
        }
    }

    /// The value of the first `length` bytes of `text`, if they have a common spelling. It agrees
    /// with [`value`](Self::value) wherever it gives one.
    #[inline(always)]
    pub fn quick_value(&self, text: &[u8], length: usize) -> Option<Value> {
        let (text, length) = match text[..length] {
            [b'"', _, .., b'"'] => (&text[1..], length - 2),
            _ => (text, length),
        };
        let number = if let Some(value) = number::integer(text, length) {
            Number::Int(value)
        } else if let Some(value) = number::decimal(text, length, self.point) {
            Number::Float(value)
        } else if self.wall_token() == Some(&text[..length]) {
            return Some(self.meet_blocked());
        } else {
            Number::Float(self.long_float(&text[..length])?)
        };
        self.value_of(number)
    }

    fn long_float(&self, token: &[u8]) -> Option<f64> {
        let at = token.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+'))?;
        let value: f64 = match token[at] {
            b'.' | b',' if self.point != Some(token[at]) => return None,
            b',' => {
                let mut copy = [0; 32];
                let copy = copy.get_mut(..token.len())?;
                copy.copy_from_slice(token);
                copy[at] = b'.';
                let around = token.get(at.checked_sub(1)?..at + 2)?;
                let is_between_digits = around[0].is_ascii_digit() && around[2].is_ascii_digit();
                fast_float2::parse(copy).ok().filter(|_| is_between_digits)?
            }
            _ => fast_float2::parse(token).ok()?,
        };
        (value.is_finite() || token[at].eq_ignore_ascii_case(&b'i') || value.is_nan())
            .then_some(value)
    }

    /// Parses a field as this file writes numbers. If the file is known to put commas between
    /// thousands, `1,250` is a whole number.
    pub fn literal(&self, text: &[u8]) -> Option<Literal> {
        let literal = Literal::parse(text)?;
        let may_be_grouped = self.has_groups && literal.mark != self.point;
        may_be_grouped.then(|| Literal::grouped(text)).flatten().or(Some(literal))
    }

    /// The value of any field, or what is wrong with it and what to do.
    pub fn value(&mut self, field: &[u8], sums_floats: bool) -> Result<Value, Message> {
        let text = unquote(field);
        if self.wall_token() == Some(text) {
            return Ok(self.meet_blocked());
        }
        let Some(literal) = self.literal(text) else {
            return Err(not_a_number(text, self.purpose));
        };
        let fault = |cause: &str| Message::new(Phrase::from(cause).with("text", quote(text)));
        let or_wall =
            |message, wall: &str| tabular::or_wall(message, wall.as_bytes(), self.purpose);
        Err(match (self.value_of(literal.number), literal.mark) {
            _ if literal.overflows => {
                fault("{text} is too large for a 64-bit float").advise("scale the grid down")
            }
            (Some(Value::Float(_)), _) if literal.is_huge && !sums_floats => {
                fault("{text} does not fit in 64 bits").suggest("round it", "sum", Sum::F64)
            }
            (Some(Value::Float(_)), Some(b','))
                if self.point != Some(b',')
                    && !self.expects_commas
                    && !literal.is_grouped
                    && has_thousands(text) =>
            {
                fault("{text} may have a thousands separator")
                    .advise("remove it")
                    .advise("write decimals with a point")
            }
            (Some(Value::Float(_) | Value::Int(_)), Some(mark))
                if *self.point.get_or_insert(mark) != mark =>
            {
                fault("{text} mixes decimal points with decimal commas")
                    .advise("use one, and no thousands separators")
            }
            (Some(value), mark) => {
                self.has_groups |= literal.is_grouped && mark.is_some();
                return Ok(value);
            }
            (None, _) if literal.number.to_f64().is_nan() => {
                or_wall(fault("{text} is not a number").advise("correct it"), "nan")
            }
            (None, _) => {
                let (own, wall) =
                    if self.goal == Some(Goal::Min) { ("-inf", "inf") } else { ("inf", "-inf") };
                let advice = phrase!("write `{wall}` for a wall", wall = wall);
                or_wall(fault("{text} would beat every path").advise(advice), own)
            }
        })
    }
}

/// What is wrong with `text`, which is not one number, and what to do.
pub(super) fn not_a_number(text: &[u8], purpose: Purpose) -> Message {
    let separator = text.iter().find(|byte| b",;\t |".contains(byte));
    let pieces_are_numbers = |&separator: &u8| {
        let mut pieces = text.split(|&byte| byte == separator).filter(|piece| !piece.is_empty());
        pieces.all(|piece| Literal::parse(piece.trim_ascii()).is_some())
    };
    let fault = |cause: &str| Message::new(Phrase::from(cause).with("text", quote(text)));
    match text {
        [] => tabular::empty_cell(purpose),
        b"..." | b"\xe2\x80\xa6" => {
            fault("{text} stands for cells that were left out").advise("save the whole array")
        }
        [b'"', rest @ ..] if !rest.contains(&b'"') => {
            fault("{text} has no closing quote").advise("add it")
        }
        [b'(', b'0'..=b'9', .., b')'] | [b'0'..=b'9', .., b'-'] => {
            fault("{text} is not a number").advise("write a negative one with a minus in front")
        }
        [b'`', b'`', b'`', ..] => fault("{text} is a code fence").advise("remove it"),
        _ if has_thousands(text) => fault("{text} has thousands separators").advise("remove them"),
        _ if separator.is_some_and(pieces_are_numbers) => {
            let fault = fault("{text} is not one number");
            match separator {
                Some(&SPACE | b'\t') => {
                    fault.suggest("split at blanks", "delimiter", SPACE as char)
                }
                _ => fault
                    .advise("use one separator throughout")
                    .point_to("name the separator", "delimiter"),
            }
        }
        _ => tabular::not_a_number(text, purpose),
    }
}
