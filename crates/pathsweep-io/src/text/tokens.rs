//! Integers between spaces, commas and line breaks, as a contest's input has them.

use std::io::Read;
use std::num::IntErrorKind;

use pathsweep::__private::{Phrase, phrase};
use pathsweep::Result;

use super::fields::BYTE_ORDER_MARK;
use super::scan::{Backend, Extent, Gaps, Scanner, number};
use crate::bytes::window::{MAX_FIELD, MAX_GAP, Window};
use crate::error::{invalid, quote};

/// Some integers, in the narrower type if they all fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers<'a> {
    /// Every one fits in 32 bits.
    Narrow(&'a [i32]),
    /// At least one needs more than 32 bits.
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
    window: Window<R>,
    scanner: Option<Scanner>,
    queue: Queue,
    /// Where in the queue the last fill starts, and where the integers not yet given out start.
    given: (usize, usize),
    /// The last fill, if it needs 64 bits; otherwise empty.
    wide: Vec<i64>,
    line: u64,
    /// The offset of the end of the last integer parsed.
    last_seen: u64,
}

/// Integers that have been parsed, which may be a stretch ahead of those that were asked for.
#[derive(Default)]
struct Queue {
    values: Vec<i32>,
    /// The index and the value of each that needs more than 32 bits.
    large: Vec<(usize, i64)>,
    /// For each line, the index of its first integer, and its line number.
    lines: Vec<(usize, u64)>,
}

impl Queue {
    #[inline]
    fn push(&mut self, value: i64) {
        if i32::try_from(value).is_err() {
            self.large.push((self.values.len(), value));
        }
        self.values.push(value as i32);
    }

    #[inline]
    fn start_line(&mut self, index: usize, line: u64) {
        match self.lines.last_mut() {
            Some(last) if last.0 == index => last.1 = line,
            _ => self.lines.push((index, line)),
        }
    }

    fn line_of(&self, index: usize) -> u64 {
        let started = self.lines.partition_point(|&(first, _)| first <= index);
        self.lines[..started].last().map_or(1, |&(_, line)| line)
    }

    fn discard(&mut self, count: usize) {
        self.values.drain(..count);
        self.large.retain(|&(index, _)| index >= count);
        self.large.iter_mut().for_each(|(index, _)| *index -= count);
        let started = self.lines.partition_point(|&(first, _)| first <= count);
        self.lines.drain(..started.saturating_sub(1));
        self.lines.iter_mut().for_each(|(first, _)| *first = first.saturating_sub(count));
    }
}

impl<R: Read> Tokens<R> {
    /// Reads from `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self::with(input, Some(Backend::chosen()))
    }

    /// Like [`new`](Self::new), on a given back end. With none, the scanner is not used.
    pub(crate) fn with(input: R, backend: Option<Backend>) -> Self {
        Self {
            window: Window::new(input, 64 << 10),
            scanner: backend.map(Scanner::new),
            queue: Queue::default(),
            given: (0, 0),
            wide: Vec::new(),
            line: 1,
            last_seen: 0,
        }
    }

    /// The next integer, or `None` at the end of the input.
    pub fn next_integer(&mut self) -> Result<Option<i64>> {
        Ok(match self.fill(1)? {
            Integers::Narrow(values) => values.first().map(|&value| value.into()),
            Integers::Wide(values) => values.first().copied(),
        })
    }

    /// The next `count` integers; fewer only at the end of the input. Memory grows with what is
    /// really there, not with `count`.
    pub fn fill(&mut self, count: usize) -> Result<Integers<'_>> {
        let mut from = self.given.1;
        if self.queue.values.len() - from < count {
            self.queue.discard(from);
            (from, self.given) = (0, (0, 0));
            while self.queue.values.len() < count && (self.parse_stretch() || self.parse_one()?) {}
        }
        let to = from + count.min(self.queue.values.len() - from);
        self.given = (from, to);
        if to > from {
            self.line = self.queue.line_of(to - 1);
        }

        let before = |end| self.queue.large.partition_point(|&(index, _)| index < end);
        let large = &self.queue.large[before(from)..before(to)];
        self.wide.clear();
        if !large.is_empty() {
            self.wide.extend(self.queue.values[from..to].iter().map(|&value| i64::from(value)));
            for &(index, value) in large {
                self.wide[index - from] = value;
            }
        }
        Ok(self.filled())
    }

    /// What the last [`fill`](Self::fill) gave.
    pub fn filled(&self) -> Integers<'_> {
        if self.wide.is_empty() {
            Integers::Narrow(&self.queue.values[self.given.0..self.given.1])
        } else {
            Integers::Wide(&self.wide)
        }
    }

    /// The line, from 1, of the last integer read; or of the next token, after
    /// [`is_at_end`](Self::is_at_end) has found one.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The line of the integer at `index` in the last [`fill`](Self::fill).
    pub fn line_of(&self, index: usize) -> u64 {
        self.queue.line_of(self.given.0.saturating_add(index))
    }

    /// Whether only separators are left.
    pub fn is_at_end(&mut self) -> Result<bool> {
        if self.given.1 == self.queue.values.len() && !self.find_token()? {
            return Ok(true);
        }
        self.line = self.queue.line_of(self.given.1);
        Ok(false)
    }

    /// Parses what the scanner can of the text at hand, and tells whether that was any integer.
    fn parse_stretch(&mut self) -> bool {
        let Some(scanner) = &mut self.scanner else { return false };
        let text = self.window.text();
        let mut used = scanner.scan(text, Gaps::Loose(b','), Extent::ManyLines);
        if used == 0 {
            return false;
        }
        let first = self.queue.values.len();
        if let Some(values) = scanner.integers() {
            self.queue.values.extend_from_slice(values);
        } else {
            scanner.list_tokens();
            for token in scanner.tokens(0) {
                let Some(value) = number::integer(&text[token.start..], token.len()) else {
                    used = token.start;
                    break;
                };
                self.queue.push(value);
            }
        }
        for end in scanner.breaks().iter().take_while(|end| end.next <= used) {
            self.window.line += 1;
            self.queue.start_line(first + end.tokens, self.window.line);
        }
        scanner.used(used);
        self.window.consume(used);
        let found = self.queue.values.len() > first;
        if found {
            self.last_seen = self.window.offset();
        }
        found
    }

    /// Skips separators, and tells whether a token follows.
    fn find_token(&mut self) -> Result<bool> {
        while self.window.offset() - self.last_seen <= MAX_GAP {
            if self.window.take_line_end()? {
                self.queue.start_line(self.queue.values.len(), self.window.line);
                continue;
            }
            let length = match self.window.text().first() {
                None => return Ok(false),
                Some(&byte) if is_separator(byte) => 1,
                Some(0xef) if self.window.offset() == 0 => {
                    if !self.window.peek(3)?.starts_with(BYTE_ORDER_MARK) {
                        return Ok(true);
                    }
                    BYTE_ORDER_MARK.len()
                }
                Some(_) => return Ok(true),
            };
            self.window.consume(length);
        }
        let (line, most) = (self.window.line, MAX_GAP >> 20);
        Err(invalid(phrase!("line {line}: over {most} MiB of blanks with no number", line, most))
            .advise("remove them"))
    }

    /// Parses one token the plain way, if there is one.
    fn parse_one(&mut self) -> Result<bool> {
        if !self.find_token()? {
            return Ok(false);
        }
        let mut length = 0;
        while length <= MAX_FIELD
            && self.window.peek(length + 1)?.get(length).is_some_and(|&byte| !is_separator(byte))
        {
            length += 1;
        }
        let token = &self.window.text()[..length];
        let (fault, advice) = match String::from_utf8_lossy(token).parse::<i64>() {
            _ if length > MAX_FIELD => ("is too long to be a number", "check the input"),
            Ok(value) => {
                self.queue.push(value);
                self.window.consume(length);
                self.last_seen = self.window.offset();
                return Ok(true);
            }
            Err(error) => match error.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                    ("does not fit in 64 bits", "use smaller numbers")
                }
                _ if token.contains(&0) => ("is not an integer", "save the input as UTF-8 text"),
                _ => ("is not an integer", "correct or remove it"),
            },
        };
        Err(invalid(phrase!(
            "line {line}: {text} {fault}",
            line = self.window.line,
            text = quote(token),
            fault = Phrase::from(fault)
        ))
        .advise(advice))
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b',' | b'\t'..=b'\r')
}
