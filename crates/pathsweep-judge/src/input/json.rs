//! A JSON array of rows, with or without the `grid =` that a statement puts before it.

use pathsweep::{Error, Result};

use super::{Input, Table, empty};
use crate::invalid;
use crate::text::quote;

pub(super) fn read(input: &Input, text: &str, table: &mut Table) -> Result<()> {
    let mut parser = Parser { rest: text, line: 1 };
    if parser.peek().is_empty() {
        return Err(empty());
    }
    let unnamed = parser.rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    if let Some(rest) = unnamed.trim_start_matches(' ').strip_prefix('=') {
        parser.rest = rest;
    }
    parser.array(|parser| {
        parser.peek();
        table.rows.push((parser.line, 0));
        parser.array(|parser| {
            let value = parser.integer()?;
            table.push(input, value, parser.line)
        })
    })?;
    if parser.peek().is_empty() { Ok(()) } else { Err(parser.expected("the end of the input")) }
}

struct Parser<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Parser<'a> {
    /// Skips space, and gives the next bracket, comma or word. It is empty at the end.
    fn peek(&mut self) -> &'a str {
        let start = self.rest.find(|c: char| !c.is_whitespace());
        let (space, rest) = self.rest.split_at(start.unwrap_or(self.rest.len()));
        if !rest.is_empty() {
            self.line += space.matches('\n').count() as u64;
        }
        self.rest = rest;
        let end = rest.find(|c: char| c.is_whitespace() || matches!(c, '[' | ',' | ']'));
        &rest[..end.map_or(rest.len(), |end| end.max(1))]
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.rest = &self.rest[token.len()..];
        }
        found
    }

    fn expected(&mut self, what: &str) -> Error {
        let found = match self.peek() {
            "" => "the input is cut off".to_owned(),
            token => format!("{} stands", quote(token)),
        };
        invalid(format!(
            "line {}: {found} where {what} is due; write an array of rows, like [[1,2],[3,4]]",
            self.line
        ))
    }

    fn integer(&mut self) -> Result<i64> {
        let token = self.peek();
        let value = token.parse().or_else(|_| token.replace('\u{2212}', "-").parse());
        let value = value.map_err(|_| self.expected("an integer of at most 64 bits"))?;
        self.rest = &self.rest[token.len()..];
        Ok(value)
    }

    fn array(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.eat("[") {
            return Err(self.expected("`[`"));
        }
        while !self.eat("]") {
            item(self)?;
            if !self.eat(",") && self.peek() != "]" {
                return Err(self.expected("`,` or `]`"));
            }
        }
        Ok(())
    }
}
