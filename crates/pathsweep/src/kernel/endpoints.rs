//! Where the paths of a sweep start and end. Kernels only work out the scores of steps into a cell.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Front;
use crate::Number;
use crate::algebra::Lane;
use crate::area::{Area, Pos};
use crate::problem::{CellSet, Problem};

/// How many ends are passed over at once, when none of them is as good as the best so far.
const CHUNK: usize = 64;

/// The scores that a path has on entering its first cell, for each state; `None` for no path.
pub(crate) type Seeds = Vec<Option<Number>>;

/// A place where a path ends, and its score as the lanes hold it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoredEnd {
    pub score: Number,
    pub cell: Pos,
    pub state: usize,
}

/// What a sweep has found so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    pub best: Option<ScoredEnd>,
    /// One past the last row that any path reaches.
    pub reached: usize,
}

/// For each cell of an area, in reading order, whether starting there is best.
pub(crate) struct Beginnings {
    pub area: Area,
    pub flags: Vec<bool>,
}

/// The scores of some neighbouring cells of a row, in every state.
pub(crate) struct CellScores<S> {
    pub row: usize,
    pub cols: Range<usize>,
    /// The scores, beginning with that of the first cell in state 0.
    pub scores: S,
    /// How far apart the states lie.
    pub pitch: usize,
}

/// Where the paths of one sweep may start and end, and what the sweep has found so far.
pub(crate) struct Endpoints {
    pub start: CellSet,
    /// When the sweep carries on from a waypoint, the scores that it has there.
    pub seeds: Option<Seeds>,
    /// Where paths begin in the block being swept. It is noted only if the block's choices are
    /// kept.
    pub beginnings: Option<Beginnings>,
    pub end: CellSet,
    pub findings: Findings,
}

impl Endpoints {
    pub fn new(start: CellSet, seeds: Option<Seeds>, end: CellSet) -> Self {
        Self { start, seeds, beginnings: None, end, findings: Findings::default() }
    }

    /// A copy that has the same starts, seeds and ends, but none of what the sweep has found.
    pub fn outline(&self) -> Self {
        Self::new(self.start.clone(), self.seeds.clone(), self.end.clone())
    }

    /// Gets ready to note where paths begin in `block`.
    pub fn note_beginnings(&mut self, block: &Area) {
        let area = self.start.hull.within(block);
        let count = area.rows.len() * area.cols.len();
        self.beginnings = (count > 0).then(|| Beginnings { area, flags: vec![false; count] });
    }

    /// Notes that a kernel let the paths start at the one cell of `start`.
    pub fn note_only_start(&mut self) {
        if let Some(beginnings) = &mut self.beginnings {
            beginnings.flags.fill(true);
        }
    }

    /// Whether a path may begin at `cell`. None may in a sweep that carries on from a waypoint.
    pub fn may_start_afresh(&self, cell: Pos) -> bool {
        self.seeds.is_none() && self.start.contains(cell)
    }

    /// Lets paths start at `cells`, wherever that beats arriving.
    pub fn start_at<T: Lane>(
        &mut self,
        problem: &Problem,
        cells: impl Iterator<Item = T>,
        at: CellScores<&mut [T]>,
    ) {
        let CellScores { row, cols, scores, pitch } = at;
        if let Some(seeds) = &self.seeds {
            for (score, seed) in scores.iter_mut().step_by(pitch).zip(seeds) {
                *score = seed.map_or(T::WALL, T::from_number);
            }
            return;
        }
        let openings = cells.map(problem.openings()).zip(&mut scores[..cols.len()]);
        if let Some(Beginnings { area, flags }) = &mut self.beginnings {
            let first = (row - area.rows.start) * area.cols.len() + (cols.start - area.cols.start);
            for ((opening, score), begins) in openings.zip(&mut flags[first..]) {
                *begins = opening <= *score;
                *score = select_unpredictable(*begins, opening, *score);
            }
        } else {
            openings.for_each(|(opening, score)| {
                *score = if opening <= *score { opening } else { *score }
            });
        }
    }

    /// Lets paths end at these cells.
    pub fn end_at<T: Lane>(&mut self, problem: &Problem, at: CellScores<&[T]>) {
        let (CellScores { row, cols, scores, pitch }, best) = (at, &mut self.findings.best);
        for (state, _) in problem.states.iter().enumerate().filter(|(_, state)| state.complete) {
            let mut least = best.map_or(T::WALL, |best| T::from_number(best.score));
            let chunks = scores[state * pitch..][..cols.len()].chunks(CHUNK);
            for (first, scores) in cols.clone().step_by(CHUNK).zip(chunks) {
                if !scores.iter().fold(false, |any, &score| any | (score <= least)) {
                    continue;
                }
                for (col, &score) in (first..).zip(scores) {
                    let is_first = |best: ScoredEnd| {
                        problem.to_input((row, col)) < problem.to_input(best.cell)
                    };
                    if score < least || (score == least && best.is_some_and(is_first)) {
                        least = score;
                        *best =
                            Some(ScoredEnd { score: score.to_number(), cell: (row, col), state });
                    }
                }
            }
        }
    }

    /// Lets paths start in `row`, the newest of the front. `cells` begins at the row's span.
    #[inline(always)]
    pub fn start_row<T: Lane>(
        &mut self,
        problem: &Problem,
        row: usize,
        front: &mut Front<T>,
        cells: &[T],
        negate: bool,
    ) {
        if !self.start.hull.rows.contains(&row) {
            return;
        }
        let (span, pitch, margin) = (front.span(0), front.ring.pitch, front.margin);
        for cols in self.start.in_row(row, span.clone()) {
            let cells = cells[cols.start - span.start..].iter().map(|cell| cell.negate_if(negate));
            let scores = &mut front.ring.newest()[margin + cols.start..];
            self.start_at(problem, cells, CellScores { row, cols, scores, pitch });
            front.note_starts();
        }
    }

    /// Completes `row`, the newest of the front, and lets paths end in it.
    #[inline(always)]
    pub fn end_row<T: Lane>(&mut self, problem: &Problem, row: usize, front: &mut Front<T>) {
        front.end_row();
        if front.is_reached(0) {
            self.findings.reached = row + 1;
        }
        if self.end.hull.rows.contains(&row) {
            for cols in self.end.in_row(row, front.span(0)) {
                let scores = &front.ring.line(0)[front.margin + cols.start..];
                self.end_at(problem, CellScores { row, cols, scores, pitch: front.ring.pitch });
            }
        }
    }
}
