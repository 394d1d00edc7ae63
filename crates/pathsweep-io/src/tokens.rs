//! Integers between spaces, commas and line breaks, as a contest's input has them.
//!
//! This module serves the `pathsweep` command, and may change in any release.

use std::io::{BufRead, BufReader, Read};

use pathsweep::Result;

use crate::input::read_error;
use crate::invalid;

/// Some integers, in the narrower type if they all fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers<'a> {
    /// Every one fits in 32 bits.
    Narrow(&'a [i32]),
    /// Some do not.
    Wide(&'a [i64]),
}

impl Integers<'_> {
    /// How many there are.
    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(values) => values.len(),
            Self::Wide(values) => values.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Reads integers one at a time, or many at once. Errors start with `line L`.
pub struct Tokens<R> {
    input: BufReader<R>,
    pending: Vec<String>,
    line: u64,
    lines: Vec<u64>,
    narrow: Vec<i32>,
    wide: Vec<i64>,
}

impl<R: Read> Tokens<R> {
    /// Reads from `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        let input = BufReader::new(input);
        Self { input, pending: vec![], line: 0, lines: vec![], narrow: vec![], wide: vec![] }
    }

    /// The next integer, or `None` at the end of the input.
    pub fn next_integer(&mut self) -> Result<Option<i64>> {
        self.is_at_end()?;
        let wrong = |token| invalid(format!("line {}: {token:?} is not an integer", self.line));
        self.pending.pop().map(|token| token.parse().map_err(|_| wrong(token))).transpose()
    }

    /// The next `count` integers; fewer only at the end of the input. Memory grows with what is
    /// really there, not with `count`.
    pub fn fill(&mut self, count: usize) -> Result<Integers<'_>> {
        self.wide.clear();
        self.lines.clear();
        while self.wide.len() < count {
            let Some(value) = self.next_integer()? else { break };
            self.wide.push(value);
            self.lines.push(self.line);
        }
        self.narrow = self.wide.iter().map_while(|&value| value.try_into().ok()).collect();
        let fits = self.narrow.len() == self.wide.len();
        Ok(if fits { Integers::Narrow(&self.narrow) } else { Integers::Wide(&self.wide) })
    }

    /// The line, from 1, of the last integer read; or of the next token, after
    /// [`is_at_end`](Self::is_at_end) has found one.
    pub fn line(&self) -> u64 {
        self.line.max(1)
    }

    /// The line of the integer at `index` in the last [`fill`](Self::fill).
    pub fn line_of(&self, index: usize) -> u64 {
        self.lines.get(index).copied().unwrap_or(self.line())
    }

    /// Whether only separators are left.
    pub fn is_at_end(&mut self) -> Result<bool> {
        while self.pending.is_empty() {
            let mut text = String::new();
            if self.input.read_line(&mut text).map_err(read_error)? == 0 {
                return Ok(true);
            }
            self.line += 1;
            let tokens = text.rsplit(|c: char| c.is_whitespace() || c == ',' || c == '\u{feff}');
            self.pending.extend(tokens.filter(|token| !token.is_empty()).map(String::from));
        }
        Ok(false)
    }
}
