//! The last few lines of scores.

use crate::Result;
use crate::algebra::Lane;
use crate::runtime::{Poll, pages};

/// A ring of lines. Each line holds a stretch of scores for every state, `pitch` apart, and they
/// all begin as walls.
pub(crate) struct Ring<T> {
    scores: Vec<T>,
    /// Where the first line begins, so that vectors are aligned.
    base: usize,
    lines: usize,
    line_len: usize,
    newest: usize,
    pub pitch: usize,
}

impl<T: Lane> Ring<T> {
    pub fn new(lines: usize, states: usize, width: usize, poll: &mut dyn Poll) -> Result<Self> {
        let pitch = width.next_multiple_of(T::LANES);
        let scores = pages::filled(T::WALL, lines * states * pitch + T::LANES, poll)?;
        let base = scores.as_ptr().align_offset(T::LANES * size_of::<T>()) % T::LANES;
        Ok(Self { scores, base, lines, line_len: states * pitch, newest: 0, pitch })
    }

    /// Makes the oldest line the newest, with its scores as they were.
    #[inline(always)]
    pub fn turn(&mut self) {
        self.newest = self.slot(self.lines - 1);
    }

    /// The place in the ring of the line that is `back` lines old.
    #[inline(always)]
    pub fn slot(&self, back: usize) -> usize {
        if back <= self.newest { self.newest - back } else { self.newest + self.lines - back }
    }

    /// Where in [`Self::all`] a `state` begins, in the line that is `back` lines old.
    #[inline(always)]
    pub fn offset(&self, back: usize, state: usize) -> usize {
        self.base + self.slot(back) * self.line_len + state * self.pitch
    }

    #[inline(always)]
    pub fn all(&mut self) -> &mut [T] {
        &mut self.scores
    }

    #[inline(always)]
    pub fn line(&self, back: usize) -> &[T] {
        &self.scores[self.offset(back, 0)..][..self.line_len]
    }

    #[inline(always)]
    pub fn newest(&mut self) -> &mut [T] {
        self.split().0
    }

    /// The newest line and the other, of a ring that has two.
    pub fn both(&mut self) -> [&mut [T]; 2] {
        let (first, second) = self.scores[self.base..].split_at_mut(self.line_len);
        if self.newest == 0 { [first, second] } else { [second, first] }
    }

    /// The newest line, to write, and the others, to read.
    #[inline(always)]
    pub fn split(&mut self) -> (&mut [T], Older<'_, T>) {
        let (before, rest) = self.scores[self.base..].split_at_mut(self.newest * self.line_len);
        let (line, after) = rest.split_at_mut(self.line_len);
        (
            line,
            Older {
                before,
                after,
                lines: self.lines,
                newest: self.newest,
                line_len: self.line_len,
            },
        )
    }
}

/// All the lines of a [`Ring`] but the newest.
pub(crate) struct Older<'a, T> {
    before: &'a [T],
    after: &'a [T],
    lines: usize,
    newest: usize,
    line_len: usize,
}

impl<'a, T> Older<'a, T> {
    /// The line that is `back` lines old, from `offset` on.
    #[inline(always)]
    pub fn line(&self, back: usize, offset: usize) -> &'a [T] {
        if back <= self.newest {
            &self.before[(self.newest - back) * self.line_len + offset..]
        } else {
            &self.after[(self.lines - back - 1) * self.line_len + offset..]
        }
    }
}
