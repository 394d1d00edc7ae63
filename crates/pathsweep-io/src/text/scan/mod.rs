//! The fast way through clean text, a stretch of a few kilobytes at a time.
//!
//! ```text
//! edges:     compare 64 bytes at once, for a bit at each token's start and end and each line's end
//! integers:  gather the last bytes of every token, and turn eight tokens at once into numbers
//! decimals:  or, if they are not all integers, turn one token at once into a float
//! number:    or, among walls and longer numbers, parse each a word at a time
//! ```
//!
//! The scanner never reports an error. It stops short of anything unusual, and its caller's plain
//! code, which can read everything, takes over for a field or two.

mod decimals;
mod edges;
mod integers;
pub(crate) mod number;

use std::ops::Range;

use edges::Edges;
use integers::Words;
pub(crate) use pathsweep::__private::Backend;
use pathsweep::__private::vectorize;

use crate::bytes::window::MAX_FIELD;

/// The most bytes in a stretch. No token in one can then be past the limit on a field.
const REACH: usize = MAX_FIELD;
/// The bytes that are compared at once.
const BLOCK: usize = 64;
/// The blanks before a stretch, for loads that look back from a token's end.
const MARGIN: usize = 32;

/// Room for a stretch's tokens: every other byte may end one, and loops overshoot.
const CAPACITY: usize = REACH / 2 + BLOCK;

/// A copy of the stretch, between blanks. Its fixed size lets loads go unchecked.
type Padded = [u8; MARGIN + REACH + 2 * BLOCK];

/// What lies between tokens, besides any number of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gaps {
    /// Any number of this byte and of line ends.
    Loose(u8),
    /// One of this byte, or line ends, or the one and then the others.
    Delimited(u8),
    /// One comma, and any number of line ends.
    Listed,
}

/// Where a stretch must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Before the end of the line.
    OneLine,
    /// Before a `]`.
    OneArray,
    /// Nowhere.
    ManyLines,
}

/// The end of a line in a stretch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Break {
    /// How many of the stretch's tokens come before it.
    pub tokens: usize,
    /// Where the next line starts.
    pub next: usize,
}

pub(crate) struct Scanner {
    backend: Backend,
    text: Box<Padded>,
    edges: Edges,
    words: Words,
    /// The starts and the ends of the tokens.
    positions: Box<[[u16; CAPACITY]; 2]>,
    /// How many bytes to scan next time: twice as many as were used last time, so that little work
    /// is wasted.
    reach: usize,
    /// A back-off for text that the scanner cannot help with: how many more calls of `scan` to
    /// skip, and how many to skip after the next stretch that is of little use.
    rest: (u32, u32),
}

impl Scanner {
    const MIN_REACH: usize = 2 * BLOCK;

    pub fn new(backend: Backend) -> Self {
        let text = Box::new([b' '; _]);
        let (edges, words) = (Edges::new(), Words::new());
        let positions = Box::new([[0; _]; _]);
        Self { backend, text, edges, words, positions, reach: Self::MIN_REACH, rest: (0, 0) }
    }

    /// Takes a stretch of well-separated tokens from the front of `text`, and gives its length.
    /// The text must start where a field may start, and the stretch ends at such a place.
    pub fn scan(&mut self, text: &[u8], gaps: Gaps, extent: Extent) -> usize {
        if self.rest.0 > 0 {
            self.rest.0 -= 1;
            return 0;
        }
        let mut limit = self.reach.min(text.len());
        while let length @ 1.. = whole_fields(text, limit, gaps) {
            let (stretch, after) = self.text[MARGIN..].split_at_mut(length);
            stretch.copy_from_slice(&text[..length]);
            after[..2 * BLOCK].fill(b' ');
            let (padded, edges) = (&*self.text, &mut self.edges);
            match vectorize!(self.backend, simd => edges.find(simd, padded, length, gaps, extent)) {
                Ok(()) => return length,
                Err(flaw) => limit = flaw,
            }
        }
        self.used(0);
        0
    }

    /// Records how many bytes of the stretch the caller used, to size the next stretch or to back
    /// off.
    pub fn used(&mut self, bytes: usize) {
        self.reach = (2 * bytes).clamp(Self::MIN_REACH, REACH);
        self.rest = if bytes < 16 { (self.rest.1, (2 * self.rest.1 + 1).min(255)) } else { (0, 0) };
    }

    /// The stretch's tokens, if all are integers well within 32 bits.
    pub fn integers(&mut self) -> Option<&[i32]> {
        let (text, edges, words) = (&*self.text, &self.edges, &mut self.words);
        let fit = edges.only_integers
            && vectorize!(self.backend, simd => words.convert(simd, text, edges.ends()));
        fit.then(|| self.words.values(self.edges.tokens))
    }

    /// Adds the [listed](Self::list_tokens) tokens to `floats` until one is not a short decimal or
    /// integer, or is the `wall`. Tells how many that was.
    pub fn decimals(&self, floats: &mut Vec<f64>, point: u8, wall: Option<f64>) -> usize {
        let first = floats.len();
        floats.resize(first + self.edges.tokens, 0.0);
        let (text, tokens, new) = (&*self.text, self.tokens(0), &mut floats[first..]);
        let mut count =
            vectorize!(self.backend, simd => decimals::convert(simd, text, tokens, point, new));
        if let Some(wall) = wall {
            count = new[..count].iter().position(|&value| value == wall).unwrap_or(count);
        }
        floats.truncate(first + count);
        count
    }

    /// Lists where each token starts and ends. [`integers`](Self::integers) does not need this.
    pub fn list_tokens(&mut self) {
        let ([starts, ends], edges) = (&mut *self.positions, &self.edges);
        vectorize!(self.backend, _simd => {
            list_bits(edges.starts(), starts);
            list_bits(edges.ends(), ends);
        });
    }

    /// Where each [listed](Self::list_tokens) token lies in the stretch, from the `first` on.
    #[inline(always)]
    pub fn tokens(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        let [starts, ends] = self.positions.each_ref().map(|all| &all[first..self.edges.tokens]);
        starts.iter().zip(ends).map(|(&start, &end)| start.into()..end.into())
    }

    pub fn breaks(&self) -> &[Break] {
        &self.edges.breaks
    }
}

/// The longest length, up to `limit`, at which `text` is between two fields.
fn whole_fields(text: &[u8], limit: usize, gaps: Gaps) -> usize {
    let ends_line = |at: usize| match text[at] {
        b'\r' => text.get(at + 1).is_some_and(|&next| next != b'\n'),
        byte => byte == b'\n',
    };
    let last = (0..limit).rfind(|&at| match gaps {
        Gaps::Loose(byte) => [byte, b' ', b'\t'].contains(&text[at]) || ends_line(at),
        Gaps::Delimited(byte) => text[at] == byte || ends_line(at),
        Gaps::Listed => text[at] == b',',
    });
    last.map_or(0, |at| at + 1)
}

/// Lists the positions of the set bits. It goes by eights, past the last, to branch less.
#[inline(always)]
fn list_bits(masks: &[u64], positions: &mut [u16; CAPACITY]) {
    let mut count = 0;
    for (block, &mask) in masks.iter().enumerate() {
        let (mut mask, first) = (mask, count);
        count += mask.count_ones() as usize;
        for at in (first..count).step_by(8) {
            for position in &mut positions[at..at + 8] {
                *position = (block * BLOCK) as u16 + mask.trailing_zeros() as u16;
                mask &= mask.wrapping_sub(1);
            }
        }
    }
}
