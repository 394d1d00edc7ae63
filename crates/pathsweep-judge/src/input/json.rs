//! The arguments of a function as JSON values: one to a line, or named as a statement shows them,
//! as in `grid = [[1,2],[3,4]], k = 1`. The named form is not JSON, so no JSON parser takes it.

use pathsweep::{Error, Result};

use super::draft::misfit;
use super::{Checks, Draft, Input, at, past_limits};
use crate::problem::{Argument, InputLayout};
use crate::text::quote;
use crate::{Phrase, phrase};

pub(super) fn read(input: &Input, text: &str) -> Result<Draft> {
    let layout = &input.problem.layout;
    let mut parser = Parser { layout, checks: input.checks, rest: text, line: 1 };
    let (mut draft, mut waiting) = (Draft::new(layout), layout.fields.arguments());
    let is_alone = waiting.len() == 1;
    parser.eat("Input:");
    while !waiting.is_empty() {
        let name = parser.name().filter(|_| !is_alone);
        let place = waiting.iter().position(|(own, _)| name.is_none_or(|name| name == *own));
        let place = place.ok_or_else(|| parser.unexpected(name, waiting[0].0))?;
        let (name, argument) = waiting.remove(place);
        if parser.peek().is_empty() {
            return Err(parser.expected(name));
        }
        parser.argument(name, argument, &mut draft)?;
        parser.eat(",");
    }
    if parser.peek().is_empty() {
        return Ok(draft);
    }
    Err(parser.expected(phrase!("the end of the input")))
}

struct Parser<'a> {
    layout: &'a InputLayout,
    checks: Checks,
    rest: &'a str,
    line: u64,
}

impl<'a> Parser<'a> {
    /// Skips space, and gives the next sign or word. It is empty at the end.
    fn peek(&mut self) -> &'a str {
        let start = self.rest.find(|c: char| !c.is_whitespace());
        let (space, rest) = self.rest.split_at(start.unwrap_or(self.rest.len()));
        if !rest.is_empty() {
            self.line += space.matches('\n').count() as u64;
        }
        self.rest = rest;
        let end = rest.find(|c: char| c.is_whitespace() || "[,]=\"'".contains(c));
        &rest[..end.map_or(rest.len(), |end| end.max(1))]
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.rest = &self.rest[token.len()..];
        }
        found
    }

    /// The name before an `=`, if one comes next.
    fn name(&mut self) -> Option<&'a str> {
        let name = self.peek();
        self.rest = self.rest[name.len()..].trim_start_matches([' ', '\t']).strip_prefix('=')?;
        Some(name)
    }

    fn expected(&mut self, what: impl Into<Phrase>) -> Error {
        let found = Some(self.peek()).filter(|token| !token.is_empty());
        self.unexpected(found, what)
    }

    fn unexpected(&self, found: Option<&str>, what: impl Into<Phrase>) -> Error {
        let sample = |&(name, argument): &(&str, Argument)| {
            let value = match argument {
                Argument::Field(at) if self.layout.fields.all[at].is_text() => "\"ab\"",
                Argument::Field(at) => {
                    ["1", "[1,2]", "[[1,2],[3,4]]"][self.layout.fields.all[at].sizes.len()]
                }
                Argument::Grid if self.layout.alphabet.is_some() => "[\"..\",\"..\"]",
                Argument::Grid | Argument::Columns(_) => "[[1,2],[3,4]]",
            };
            format!("{name} = {value}")
        };
        let what: Phrase = what.into();
        let form = self.layout.fields.arguments().iter().map(sample).collect::<Vec<_>>().join(", ");
        let message = match found.map(quote) {
            Some(found) => phrase!(
                "{found} stands where {what} is due; write the input like {form}",
                found = found,
                what = what,
                form = form
            ),
            None => phrase!(
                "the input is cut off where {what} is due; write it like {form}",
                what = what,
                form = form
            ),
        };
        at(self.line, message)
    }

    fn argument(&mut self, name: &str, argument: Argument, draft: &mut Draft) -> Result<()> {
        let (layout, line) = (self.layout, self.line);
        let item = |parser: &mut Self, field, draft: &mut Draft| {
            let item = parser.integer()?;
            draft.push_item(field, item, parser.line)
        };
        let (field, lengths) = match argument {
            Argument::Grid => return self.grid(draft),
            Argument::Columns(own) => {
                let rows = self.table(name, Some(own.len()), |parser, col| {
                    item(parser, own[col % own.len()], draft)
                })?;
                (own[0], rows[..1].to_vec())
            }
            Argument::Field(at) if layout.fields.all[at].is_text() => {
                (at, vec![self.text(|letter| draft.push_item(at, letter as i64, line))?])
            }
            Argument::Field(at) => match layout.fields.all[at].sizes.len() {
                0 => return item(self, at, draft),
                1 => (at, vec![self.array(|parser, _| item(parser, at, draft))?]),
                _ => (at, self.table(name, None, |parser, _| item(parser, at, draft))?),
            },
        };
        draft.measure(layout, field, line, lengths);
        Ok(())
    }

    /// Reads the grid. A row of numbers is an array, and a row of characters is a text or an array
    /// of texts.
    fn grid(&mut self, draft: &mut Draft) -> Result<()> {
        let layout = self.layout;
        self.array(|parser, _| {
            let is_array = parser.peek() == "[";
            let line = parser.line;
            draft.rows.push((line, 0));
            let mut characters = |parser: &mut Self| {
                parser.text(|character| draft.push_character(layout, character, line)).map(drop)
            };
            match layout.alphabet {
                Some(_) if !is_array => characters(parser),
                Some(_) => parser.array(|parser, _| characters(parser)).map(drop),
                None => {
                    let cell =
                        |parser: &mut Self, _| draft.push_cell(parser.integer()?, parser.line);
                    parser.array(cell).map(drop)
                }
            }
        })?;
        draft.shape = draft.shape_by_rows(layout)?;
        Ok(())
    }

    /// Reads rows that are all `width` long, or all as long as the first if no `width` is given. It
    /// gives the number of rows, followed by their width if that is known.
    fn table(
        &mut self,
        name: &str,
        mut width: Option<usize>,
        mut item: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let rows = self.array(|parser, row| {
            let length = parser.array(&mut item)?;
            let due = *width.get_or_insert(length);
            let name = || phrase!("row {row} of {name}", row = row, name = name);
            if length == due {
                Ok(())
            } else {
                Err(misfit(parser.line, name(), length, due as i64))
            }
        })?;
        Ok([rows].into_iter().chain(width).collect())
    }

    fn integer(&mut self) -> Result<i64> {
        let token = self.peek();
        let value = token.parse::<i64>().or_else(|_| token.replace('\u{2212}', "-").parse());
        let value = value.map_err(|_| self.expected(phrase!("an integer of at most 64 bits")))?;
        if self.checks == Checks::Strict && token != value.to_string() {
            let breach = phrase!("{token} should be written {value}", token = token, value = value);
            return Err(past_limits(self.line, breach));
        }
        self.rest = &self.rest[token.len()..];
        Ok(value)
    }

    /// Reads a text in quotes, and gives its length.
    fn text(&mut self, mut letter: impl FnMut(char) -> Result<()>) -> Result<usize> {
        let quote = match self.peek() {
            "\"" => '"',
            "'" => '\'',
            _ => return Err(self.expected(phrase!("a text in quotes"))),
        };
        let (mut letters, mut length) = (self.rest[1..].chars(), 0);
        loop {
            let next = match letters.next() {
                Some(next) if next == quote => break,
                Some('\\') => letters.next().filter(|escaped| "\"'\\/".contains(*escaped)),
                next => next.filter(|&next| next != '\n'),
            };
            let what = || phrase!("a letter or the closing quote");
            letter(next.ok_or_else(|| self.unexpected(None, what()))?)?;
            length += 1;
        }
        self.rest = letters.as_str();
        Ok(length)
    }

    /// Calls `item` with the place of each item of an array, and gives how many there are.
    fn array(&mut self, mut item: impl FnMut(&mut Self, usize) -> Result<()>) -> Result<usize> {
        if !self.eat("[") {
            return Err(self.expected("`[`"));
        }
        let mut count = 0;
        while !self.eat("]") {
            item(self, count)?;
            count += 1;
            if !self.eat(",") && self.peek() != "]" {
                return Err(self.expected(phrase!("`,` or `]`")));
            }
        }
        Ok(count)
    }
}
