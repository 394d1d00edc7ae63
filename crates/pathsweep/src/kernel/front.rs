//! The rows of scores that a sweep still needs.

use std::ops::Range;

use super::ring::Ring;
use crate::Result;
use crate::algebra::Lane;
use crate::problem::Problem;
use crate::runtime::{Poll, pages};
use crate::simd::MOST_LANES;

/// The last rows of scores, with a margin either side so that no move needs an edge test.
///
/// Outside a row's span every score is a wall, except that where columns wrap the margins repeat the far
/// side of the row.
pub(crate) struct Front<T> {
    pub ring: Ring<T>,
    /// For each slot of the ring: the columns that may hold scores, and whether starts have been
    /// written to a state 0 that is only for starts.
    spans: Vec<(Range<usize>, bool)>,
    /// Where column 0 lies in a state's stretch of a line.
    pub margin: usize,
    cols: usize,
    states: usize,
    start_apart: bool,
    wrap: bool,
    /// A state and a column that a path reached lately, and so is likely to reach in the next row.
    witness: (usize, usize),
}

/// A compact copy of a [`Front`]: the span of each row, the oldest first, and the scores in them.
pub(crate) struct Snapshot<T> {
    pub spans: Vec<Range<usize>>,
    pub scores: Vec<T>,
}

impl<T> Snapshot<T> {
    pub fn new() -> Self {
        Self { spans: Vec::new(), scores: Vec::new() }
    }
}

impl<T: Lane> Front<T> {
    pub fn new(problem: &Problem, poll: &mut dyn Poll) -> Result<Self> {
        let (lines, states, margin) = (problem.depth() + 1, problem.states.len(), margin(problem));
        let ring = Ring::new(lines, states, problem.cols + 2 * margin + MOST_LANES, poll)?;
        Ok(Self {
            ring,
            spans: vec![(0..0, false); lines],
            margin,
            cols: problem.cols,
            states,
            start_apart: problem.states.start_apart(),
            wrap: problem.machine.wraps,
            witness: (states - 1, 0),
        })
    }

    /// Begins a row. The caller must then write `span` for every state that a move leads to.
    #[inline(always)]
    pub fn begin_row(&mut self, span: Range<usize>) {
        self.ring.turn();
        let slot = self.ring.slot(0);
        if self.spans[slot] != (span.clone(), false) {
            let (old, had_starts) = std::mem::replace(&mut self.spans[slot], (span.clone(), false));
            self.clear(old, span, had_starts);
        }
    }

    fn clear(&mut self, old: Range<usize>, new: Range<usize>, had_starts: bool) {
        let pitch = self.ring.pitch;
        for (state, line) in self.ring.newest().chunks_exact_mut(pitch).enumerate() {
            let line = &mut line[self.margin..];
            if state == 0 && had_starts {
                line[old.clone()].fill(T::WALL);
            }
            line[old.start..new.start.clamp(old.start, old.end)].fill(T::WALL);
            line[new.end.clamp(old.start, old.end)..old.end].fill(T::WALL);
        }
    }

    /// Tries to give every row this `span`, so that further rows with that span need no call to
    /// [`Self::begin_row`]. Gives `false` if a row has scores outside the span, or has starts.
    pub fn make_uniform(&mut self, span: &Range<usize>) -> bool {
        let is_within =
            |old: &Range<usize>| old.is_empty() || (span.start <= old.start && old.end <= span.end);
        let can = self.spans.iter().all(|(old, has_starts)| is_within(old) && !has_starts);
        if can {
            self.spans.fill((span.clone(), false));
        }
        can
    }

    /// Notes that state 0 of the newest row was written, though no move may lead to it.
    pub fn note_starts(&mut self) {
        self.spans[self.ring.slot(0)].1 = self.start_apart;
    }

    /// Fills the margins of the newest row, once it is complete.
    #[inline(always)]
    pub fn end_row(&mut self) {
        if self.wrap {
            let (margin, cols, pitch) = (self.margin, self.cols, self.ring.pitch);
            let reach = margin.min(cols);
            for line in self.ring.newest().chunks_exact_mut(pitch) {
                line.copy_within(margin..margin + reach, margin + cols);
                line.copy_within(margin + cols - reach..margin + cols, margin - reach);
            }
        }
    }

    #[inline(always)]
    pub fn span(&self, back: usize) -> Range<usize> {
        self.spans[self.ring.slot(back)].0.clone()
    }

    /// One state of the row that is `back` rows old, from column 0.
    #[inline(always)]
    pub fn row(&self, back: usize, state: usize) -> &[T] {
        &self.ring.line(back)[state * self.ring.pitch + self.margin..][..self.cols]
    }

    /// Whether any path reaches the row that is `back` rows old.
    #[inline(always)]
    pub fn is_reached(&mut self, back: usize) -> bool {
        let ((state, col), span) = (self.witness, self.span(back));
        let near = self.row(back, state).get(col).filter(|_| span.contains(&col));
        near.is_some_and(|score| !score.is_wall()) || self.find_witness(back)
    }

    /// Whether the row that is `back` rows old has any score that is not a wall. Paths drift, so
    /// this looks first to the right of the last witness.
    fn find_witness(&mut self, back: usize) -> bool {
        const CHUNK: usize = 32;
        let span = self.span(back);
        let middle = self.witness.1.clamp(span.start, span.end);
        let last_score = |state: usize, cols: Range<usize>| {
            let chunks = cols.clone().step_by(CHUNK).zip(self.row(back, state)[cols].chunks(CHUNK));
            chunks
                .filter(|(_, scores)| {
                    scores.iter().fold(false, |any, score| any | !score.is_wall())
                })
                .find_map(|(first, scores)| {
                    Some(first + scores.iter().rposition(|score| !score.is_wall())?)
                })
        };
        let found = (0..self.states).rev().find_map(|state| {
            let col = last_score(state, middle..span.end)
                .or_else(|| last_score(state, span.start..middle));
            Some((state, col?))
        });
        self.witness = found.unwrap_or(self.witness);
        found.is_some()
    }

    /// Copies the rows that later ones depend on.
    pub fn save(&self, snapshot: &mut Snapshot<T>, poll: &mut dyn Poll) -> Result<()> {
        snapshot.spans.clear();
        snapshot.scores.clear();
        for back in (0..self.spans.len() - 1).rev() {
            snapshot.spans.push(self.span(back));
            for state in 0..self.states {
                pages::extend(&mut snapshot.scores, &self.row(back, state)[self.span(back)], poll)?;
            }
        }
        Ok(())
    }

    pub fn restore(&mut self, snapshot: &Snapshot<T>, poll: &mut dyn Poll) -> Result<()> {
        let mut scores = &snapshot.scores[..];
        for span in &snapshot.spans {
            let row = scores.split_off(..self.states * span.len());
            self.push_row(span.clone(), row.expect("a snapshot has every state of every span"));
            poll.work(self.states * span.len())?;
        }
        Ok(())
    }

    /// Adds a whole row, given as its span's scores for each state in turn.
    pub fn push_row(&mut self, span: Range<usize>, scores: &[T]) {
        self.begin_row(span.clone());
        let pitch = self.ring.pitch;
        for (state, line) in self.ring.newest().chunks_exact_mut(pitch).enumerate() {
            line[self.margin..][span.clone()]
                .copy_from_slice(&scores[state * span.len()..][..span.len()]);
        }
        self.note_starts();
        self.end_row();
    }
}

/// The columns of padding either side of a row, which are enough for the widest move.
fn margin(problem: &Problem) -> usize {
    let widest = problem.moves.iter().map(|step| step.dc.unsigned_abs()).max();
    widest.unwrap_or(0).max(1).next_multiple_of(MOST_LANES)
}

/// At most how many scores a [`Front`] holds.
pub(crate) fn front_len(problem: &Problem) -> u128 {
    let width = problem.cols as u128 + 2 * (margin(problem) + MOST_LANES) as u128;
    ((problem.depth() + 1) * problem.states.len()) as u128 * width
}
