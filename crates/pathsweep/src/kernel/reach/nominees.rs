//! A row under any `reach`, in any lane type, checking every sum.
//!
//! Each cell gets a nominee, a column of the row above, from either side, and takes the better.
//! With no limit on the reach and no squared penalty, a side's nominee is a running best. Otherwise
//! nominees come from a [`LowerEnvelope`].

use std::hint::select_unpredictable;
use std::ops::Range;

use super::ReachRow;
use super::envelope::{LowerEnvelope, NOBODY};
use crate::Result;
use crate::algebra::{Lane, MoveCost};
use crate::kernel::Endpoints;
use crate::machine::Reach;
use crate::problem::Problem;
use crate::simd::{Backend, MOST_LANES, autovectorize};

pub(super) struct Nominees<'a, T: Lane> {
    problem: &'a Problem<'a>,
    backend: Backend,
    reach: Reach,
    is_weighted: bool,
    /// The envelope that finds the nominees, or `None` if running bests find them.
    envelope: Option<LowerEnvelope<T>>,
    /// For each cell, a column on its left, and one on its right.
    sides: [Vec<u32>; 2],
    /// The scores in those columns of the row above.
    befores: [Vec<T>; 2],
}

impl<'a, T: Lane> Nominees<'a, T> {
    /// Makes the working space for rows of this many `cells`.
    pub fn new(problem: &'a Problem<'a>, backend: Backend, reach: Reach, cells: usize) -> Self {
        let is_weighted = problem.machine.costs.is_weighted();
        let envelope = (!problem.has_running_reach()).then(|| LowerEnvelope::new(problem));
        let sides = [(); 2].map(|()| vec![NOBODY; cells]);
        let befores = [(); 2].map(|()| Vec::new());
        Self { problem, backend, reach, is_weighted, envelope, sides, befores }
    }

    /// Writes the scores of `row`, and gives the column that each came from.
    pub fn settle(&mut self, mut row: ReachRow<T>, endpoints: &Endpoints) -> Result<&[u32]> {
        let (backend, [left, right]) = (self.backend, &mut self.sides);
        if self.envelope.is_none() && !self.is_weighted {
            autovectorize!(backend, from_the_best(&mut row, self.reach, left));
        } else {
            match &mut self.envelope {
                Some(envelope) => {
                    envelope.nominate(row.above, row.span.clone(), row.cols.clone(), [left, right]);
                }
                None => running_bests(&row, self.reach, [left, right]),
            }
            for (scores, cols) in self.befores.iter_mut().zip(&self.sides) {
                let score = |&col: &u32| row.above.get(col as usize).copied().unwrap_or(T::WALL);
                scores.clear();
                scores.extend(cols.iter().map(score));
            }
            autovectorize!(backend, self.take_better(&mut row));
        }

        let (winners, scores) = (&self.sides[0], &row.scores[..row.cols.len()]);
        let pairs = scores.iter().zip(row.cells);
        let fits =
            |(score, cell): (&T, &T)| score.is_above_floor() & (score.is_wall() == cell.is_wall());
        if !autovectorize!(backend, pairs.clone().fold(true, |all, pair| all & fits(pair))) {
            for ((col, (&score, cell)), &winner) in row.cols.zip(pairs).zip(winners) {
                let place = (row.number, col);
                let is_reached =
                    || winner != NOBODY && !cell.is_wall() && !endpoints.may_start_afresh(place);
                self.problem.checked(score, place, is_reached)?;
            }
        }
        Ok(winners)
    }

    /// Writes each cell's score, and puts its winner in place of its left nominee.
    #[inline(always)]
    fn take_better(&mut self, row: &mut ReachRow<T>) {
        let Self { problem, reach, is_weighted, sides: [ref mut left, ref right], .. } = *self;
        let (penalty, count) = (T::wide(reach.penalty), row.cols.len());
        let lap = if problem.machine.wraps { problem.cols as u32 } else { u32::MAX };
        let (cells, scores) = (&row.cells[..count], &mut row.scores[..count]);
        let (left, right) = (&mut left[..count], &right[..count]);
        let [on_left, on_right] = self.befores.each_ref().map(|scores| &scores[..count]);
        let first_col = row.cols.start as u32;
        for index in 0..count {
            let (col, cell) = (first_col + index as u32, cells[index]);
            let offer = |from: u32, before: T| {
                let direct = if from == NOBODY { 0 } else { col.abs_diff(from) };
                let cost = MoveCost::shift(penalty, reach.power, direct.min(lap - direct) as usize);
                if is_weighted { before.step(cell, cost) } else { before }
            };
            let (one, other) = (left[index], right[index]);
            let (best, rival) = (offer(one, on_left[index]), offer(other, on_right[index]));
            let is_beaten = (rival < best) | ((rival == best) & (other < one));
            left[index] = select_unpredictable(is_beaten, other, one);
            let best = if rival < best { rival } else { best };
            scores[index] = if is_weighted { best } else { best.plus(cell) };
        }
    }
}

/// Settles a row where shifts are free, so that every cell comes from the best column above. Under
/// `must-shift`, the cell in that very column comes from the second best.
#[inline(always)]
fn from_the_best<T: Lane>(row: &mut ReachRow<T>, reach: Reach, winners: &mut [u32]) {
    let (score, col) = first_least(row.above, row.span.clone());
    winners.fill(col);
    for (place, &cell) in row.scores.iter_mut().zip(&row.cells[..winners.len()]) {
        *place = score.plus(cell);
    }
    if reach.must_shift && row.cols.contains(&(col as usize)) {
        let left = first_least(row.above, row.span.start..col as usize);
        let right = first_least(row.above, col as usize + 1..row.span.end);
        let ((score, second), own) =
            (if right.0 < left.0 { right } else { left }, col as usize - row.cols.start);
        (row.scores[own], winners[own]) = (score.plus(row.cells[own]), second);
    }
}

/// The least of the `scores` in these `cols`, and the first column that has it.
#[inline(always)]
fn first_least<T: Lane>(scores: &[T], cols: Range<usize>) -> (T, u32) {
    let lesser = |a: T, b: T| if b < a { b } else { a };
    let (chunks, rest) = scores[cols.clone()].as_chunks::<MOST_LANES>();
    let mut lanes = [T::WALL; MOST_LANES];
    for chunk in chunks {
        lanes = std::array::from_fn(|lane| lesser(lanes[lane], chunk[lane]));
    }
    let least = lanes.iter().chain(rest).copied().fold(T::WALL, lesser);
    let lacks = |chunk: &&[T; MOST_LANES]| chunk.iter().fold(true, |all, &it| all & (it != least));
    let skipped = chunks.iter().take_while(lacks).count() * MOST_LANES;
    let col = cols.skip(skipped).find(|&col| scores[col] == least && !least.is_wall());
    (least, col.map_or(NOBODY, |col| col as u32))
}

/// Goes along the row above from either end, carrying the best column so far, whose score grows by
/// the penalty at each column. Writes the carried columns to the `nominees` of each cell of `row`.
/// In each direction a sum must wait for the one before, so the two directions share a loop.
#[inline(never)]
fn running_bests<T: Lane>(row: &ReachRow<T>, reach: Reach, nominees: [&mut [u32]; 2]) {
    let ReachRow { above, span, cols, .. } = row;
    let (all, penalty) =
        (span.start.min(cols.start)..span.end.max(cols.end), T::wide(reach.penalty));
    let mut bests = [(T::WALL.widen(), NOBODY); 2];
    for ends in all.clone().zip(all.rev()) {
        for (side, col) in [ends.0, ends.1].into_iter().enumerate() {
            let (best, earlier) = bests[side];
            let (carried, here) = (best + penalty, above[col].widen());
            // A tie goes to the lower column.
            let wins = if side == 1 { here <= carried } else { here < carried };
            let from = select_unpredictable(wins & !above[col].is_wall(), col as u32, earlier);
            bests[side] = (if here < carried { here } else { carried }, from);
            if let Some(nominee) = nominees[side].get_mut(col.wrapping_sub(cols.start)) {
                *nominee = if reach.must_shift { earlier } else { from };
            }
        }
    }
}
