//! The engine for `reach`: linear time in the width, however far a step may shift.
//!
//! ```text
//! best[row][col] = cell + min over the columns j in reach of best[row - 1][j] + penalty(|col - j|)
//! ```
//!
//! The penalty is convex, so once a column further right beats one further left, it stays ahead.
//! The columns that ever win thus form a lower envelope, built with one push and at most one pop
//! each. `must-shift` and a linear penalty take a pass for each side. With no limit on the reach
//! and no square, the envelope is only ever one column: a running best.

use std::hint::select_unpredictable;

use super::block::Pass;
use crate::lane::{Lane, Toll};
use crate::trace::column_bytes;
use crate::{Number, Result};

/// The bytes of working space for each column, at most.
pub(crate) const COLUMN_BYTES: usize = 200;

/// A column of the row above that some path reaches.
#[derive(Clone, Copy)]
struct Source<T> {
    /// Its place along the pass: under `wrap` a column also stands a width to either side, and a
    /// pass from the right negates places.
    place: isize,
    col: usize,
    score: T,
}

/// One pass: which shifts it covers, and what they cost.
#[derive(Clone, Copy)]
struct Side<T: Lane> {
    /// The least and the greatest of a cell's place minus its source's.
    shifts: (isize, isize),
    penalty: T::Wide,
    is_squared: bool,
}

pub(crate) fn sweep<T: Lane>(pass: Pass<T>) -> Result<()> {
    let Pass { course, block, front, marks, choices, .. } = pass;
    let reach = course.rules.reach.expect("the plan chose `jumps` for a `reach`");
    let (cols, has_tolls, penalty) =
        (block.area.cols.clone(), course.rules.has_tolls(), T::wide(reach.penalty));
    let is_squared = has_tolls && reach.power == 2;
    let sees_all =
        reach.columns.or_max() >= if course.rules.wrap { course.cols / 2 } else { course.cols - 1 };
    let is_running = sees_all && !is_squared && !(course.rules.wrap && has_tolls);
    let longest = if is_running { course.cols } else { course.longest_shift() } as isize;
    let is_two_sided = !is_running && !reach.must_shift && (is_squared || !has_tolls);
    let shifts = (if is_two_sided { -longest } else { reach.must_shift.into() }, longest);
    let side = Side::<T> { shifts, penalty, is_squared };
    let laps = if course.rules.wrap && !is_running { -1..=1 } else { 0..=0 };
    let places = cols.start as isize..cols.end as isize;
    let choice_bytes = if choices.is_empty() { 0 } else { column_bytes(course) };
    let (mut sources, mut envelope, mut winners) = (Vec::new(), Vec::new(), Vec::new());

    for (index, row) in block.area.rows.clone().enumerate() {
        sources.clear();
        for lap in laps.clone() {
            let above = front.span(0).zip(&front.row(0, 0)[front.span(0)]);
            let all = above.map(|(col, &score)| Source {
                place: col as isize + lap * course.cols as isize,
                col,
                score,
            });
            let in_reach = places.start - longest..places.end + longest;
            sources.extend(
                all.filter(|source| !source.score.is_wall() && in_reach.contains(&source.place)),
            );
        }

        let cells = &block.row(index)[..cols.len()];
        winners.clear();
        winners.resize(cols.len(), (T::WALL, usize::MAX));
        for direction in [1, -1].into_iter().take(if is_two_sided { 1 } else { 2 }) {
            let offer = |place: isize, source: Source<T>| {
                let offset = (direction * place - places.start) as usize;
                let toll = Toll::shift(penalty, reach.power, place.abs_diff(source.place));
                let score =
                    if has_tolls { source.score.step(cells[offset], toll) } else { source.score };
                let (best, from) = winners[offset];
                let wins = (score < best) | ((score == best) & (source.col < from));
                winners[offset] = select_unpredictable(wins, (score, source.col), (best, from));
            };
            let mut places = places.clone();
            if direction < 0 {
                sources.reverse();
                sources.iter_mut().for_each(|source| source.place = -source.place);
                places = 1 - places.end..1 - places.start;
            }
            if is_running {
                side.running_best(&sources, places, offer)
            } else {
                side.envelope(&sources, places, &mut envelope, offer)
            }
        }

        front.begin_row(cols.clone());
        let first = front.margin + cols.start;
        let scores = &mut front.ring.newest()[first..][..cols.len()];
        for (offset, (&(best, from), &cell)) in winners.iter().zip(cells).enumerate() {
            let at = (row, cols.start + offset);
            let is_reached = || from != usize::MAX && !cell.is_wall() && !marks.start.contains(at);
            scores[offset] =
                course.checked(if has_tolls { best } else { best.plus(cell) }, at, is_reached)?;
        }
        let choices = &mut choices[index * cols.len() * choice_bytes..];
        for (byte, plane) in choices.chunks_mut(cols.len()).take(choice_bytes).enumerate() {
            plane
                .iter_mut()
                .zip(&winners)
                .for_each(|(place, &(_, from))| *place = (from >> (8 * byte)) as u8);
        }
        marks.start_row(course, row, front, cells, false);
        marks.end_row(course, row, front);
    }
    Ok(())
}

impl<T: Lane> Side<T> {
    /// Whether `new` beats `old`, which is further back, at a cell `shift` places past `new`.
    #[inline(always)]
    fn beats(&self, new: Source<T>, old: Source<T>, shift: isize) -> bool {
        let gap = new.place - old.place;
        let saved = if self.is_squared { gap * (2 * shift + gap) } else { gap };
        let (saved, lost) = (
            self.penalty * T::wide(Number::Int(saved as i64)),
            new.score.widen() - old.score.widen(),
        );
        (saved > lost) | ((saved == lost) & (new.col < old.col))
    }

    /// Offers each of `places` its best source, when no source ever falls out of reach.
    #[inline(always)]
    fn running_best(
        &self,
        sources: &[Source<T>],
        places: std::ops::Range<isize>,
        mut offer: impl FnMut(isize, Source<T>),
    ) {
        let Some(&(mut best)) = sources.first() else { return };
        let mut next = 1;
        for place in places.start.max(best.place + self.shifts.0)..places.end {
            while let Some(&new) =
                sources.get(next).filter(|new| new.place + self.shifts.0 <= place)
            {
                best = select_unpredictable(self.beats(new, best, 0), new, best);
                next += 1;
            }
            offer(place, best);
        }
    }

    /// Offers each of `places` its best source in reach. `envelope` is working space: the sources
    /// that ever win, each with the first place where it does.
    #[inline(always)]
    fn envelope(
        &self,
        sources: &[Source<T>],
        places: std::ops::Range<isize>,
        envelope: &mut Vec<(isize, Source<T>)>,
        mut offer: impl FnMut(isize, Source<T>),
    ) {
        envelope.clear();
        for &new in sources {
            let mut from = new.place + self.shifts.0;
            while let Some(&(old_from, old)) = envelope.last() {
                from = new.place + self.takeover(new, old);
                if from > old_from {
                    break;
                }
                envelope.pop();
                from = new.place + self.shifts.0;
            }
            envelope.push((from, new));
        }
        for (index, &(from, source)) in envelope.iter().enumerate() {
            let until =
                envelope.get(index + 1).map_or(places.end, |&(next, _)| next.min(places.end));
            for place in from.max(places.start)..until.min(source.place + self.shifts.1 + 1) {
                offer(place, source);
            }
        }
    }

    /// The least shift past `new` at which it beats `old`, or `old` is out of reach.
    #[inline(always)]
    fn takeover(&self, new: Source<T>, old: Source<T>) -> isize {
        let gap = new.place - old.place;
        let (least, expiry) = (self.shifts.0, (self.shifts.1 + 1 - gap).max(self.shifts.0));
        if !self.is_squared {
            return if self.beats(new, old, 0) { least } else { expiry };
        }
        // Where the parabolas cross is estimated in floats, and then made exact.
        let lost = T::wide_to_f64(new.score.widen() - old.score.widen());
        let crossing = (lost / (T::wide_to_f64(self.penalty) * gap as f64) - gap as f64) / 2.0;
        let mut shift = ((crossing - least as f64 + 1.0) as isize).clamp(0, expiry - least) + least;
        while shift > least && self.beats(new, old, shift - 1) {
            shift -= 1;
        }
        while shift < expiry && !self.beats(new, old, shift) {
            shift += 1;
        }
        shift
    }
}
