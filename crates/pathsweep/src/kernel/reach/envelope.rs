//! The best column within `reach` of each column, in linear time.
//!
//! The penalty is convex, so once a column further on beats one further back, it stays ahead. The
//! columns that ever win thus form a lower envelope, built with one push and at most one pop each.
//! `must-shift` and a linear penalty take a pass for each side; otherwise one pass covers both.

use std::ops::Range;

use crate::Number;
use crate::algebra::Lane;
use crate::problem::Problem;

/// Stands for a column where no column is in reach.
pub(super) const NOBODY: u32 = u32::MAX;

/// A column of the row above that some path reaches.
#[derive(Clone, Copy)]
struct Contender<T> {
    /// The column's place along the pass. Where columns wrap, each also has a place one width to
    /// either side. A pass from the right negates the places.
    place: isize,
    /// The first place at which it wins.
    from: isize,
    col: u32,
    score: T,
}

/// The columns of the row above that win somewhere along a pass, in the order in which they take
/// over.
pub(super) struct LowerEnvelope<T: Lane> {
    /// The least and the greatest of a cell's place minus its source's, in one pass.
    shifts: (isize, isize),
    is_two_sided: bool,
    penalty: T::Wide,
    is_squared: bool,
    /// How far apart a column's places are where columns wrap.
    lap: Option<isize>,
    sources: Vec<Contender<T>>,
}

impl<T: Lane> LowerEnvelope<T> {
    pub fn new(problem: &Problem) -> Self {
        let reach = problem.machine.motion.reach().expect("only a `reach` has an envelope");
        let (is_weighted, longest) =
            (problem.machine.costs.is_weighted(), problem.longest_shift() as isize);
        let is_squared = is_weighted && reach.power == 2;
        let is_two_sided = !reach.must_shift && (is_squared || !is_weighted);
        let shifts = (if is_two_sided { -longest } else { reach.must_shift.into() }, longest);
        let lap = problem.machine.wraps.then_some(problem.cols as isize);
        Self {
            shifts,
            is_two_sided,
            penalty: T::wide(reach.penalty),
            is_squared,
            lap,
            sources: Vec::new(),
        }
    }

    /// For each of `cols`, nominates columns from the `span` of the row `above`. The best one on
    /// its left goes in `left`, and the best on its right in `right`. If one pass covers both
    /// sides, the best of all goes in `left`, and `right` is untouched.
    pub fn nominate(
        &mut self,
        above: &[T],
        span: Range<usize>,
        cols: Range<usize>,
        [left, right]: [&mut [u32]; 2],
    ) {
        let (places, longest) = (cols.start as isize..cols.end as isize, self.shifts.1);
        let laps = self.lap.map_or([None, Some(0), None], |lap| [Some(-lap), Some(0), Some(lap)]);
        let in_reach = |lap: isize| {
            let clip =
                |place: isize| (place - lap).clamp(span.start as isize, span.end as isize) as usize;
            (lap, clip(places.start - longest)..clip(places.end + longest))
        };
        let stretches = laps.into_iter().flatten().map(in_reach);

        self.sources.clear();
        for (lap, cols) in stretches.clone() {
            cols.for_each(|col| self.push(col as isize + lap, col, above[col], places.end));
        }
        self.read_off(places.clone(), left);
        if !self.is_two_sided {
            self.sources.clear();
            for (lap, cols) in stretches.rev() {
                cols.rev().for_each(|col| {
                    self.push(-(col as isize + lap), col, above[col], 1 - places.start)
                });
            }
            self.read_off(1 - places.end..1 - places.start, right);
            right.reverse();
        }
    }

    /// Adds the next column, unless it would win only from the place `end` on.
    #[inline(always)]
    fn push(&mut self, place: isize, col: usize, score: T, end: isize) {
        if score.is_wall() {
            return;
        }
        let mut new = Contender { place, from: place + self.shifts.0, col: col as u32, score };
        while let Some(&old) = self.sources.last() {
            if old.from < new.from || !self.beats(new, old, old.from - place) {
                new.from = place + self.takeover(new, old);
                break;
            }
            self.sources.pop();
        }
        if new.from < end {
            self.sources.push(new);
        }
    }

    /// Whether `new` beats `old`, which is further back, at a cell `shift` places past `new`.
    #[inline(always)]
    fn beats(&self, new: Contender<T>, old: Contender<T>, shift: isize) -> bool {
        let gap = new.place - old.place;
        let saved = if self.is_squared { gap * (2 * shift + gap) } else { gap };
        let (saved, lost) = (
            self.penalty * T::wide(Number::Int(saved as i64)),
            new.score.widen() - old.score.widen(),
        );
        saved > lost || (saved == lost && new.col < old.col)
    }

    /// The least shift past `new` at which it beats `old`, or `old` is out of reach.
    #[inline(always)]
    fn takeover(&self, new: Contender<T>, old: Contender<T>) -> isize {
        let gap = new.place - old.place;
        let (least, expiry) = (self.shifts.0, (self.shifts.1 + 1 - gap).max(self.shifts.0));
        if !self.is_squared {
            return if self.beats(new, old, 0) { least } else { expiry };
        }
        // Where the parabolas cross is estimated in floats, to within one place, and then made exact.
        let lost = T::wide_to_f64(new.score.widen() - old.score.widen());
        let crossing = (lost / (T::wide_to_f64(self.penalty) * gap as f64) - gap as f64) * 0.5;
        let mut shift = ((crossing + (1 - least) as f64) as isize).clamp(0, expiry - least) + least;
        if shift > least && self.beats(new, old, shift - 1) {
            shift -= 1;
        } else if shift < expiry && !self.beats(new, old, shift) {
            shift += 1;
        }
        shift
    }

    /// Writes the winning column at each of `places`.
    fn read_off(&self, places: Range<isize>, nominees: &mut [u32]) {
        // First the number of the source that takes over at each place, counted from 1.
        nominees.fill(0);
        for (number, source) in (1..).zip(&self.sources) {
            nominees[(source.from - places.start).max(0) as usize] = number;
        }
        let mut number = 0;
        for (place, nominee) in places.zip(nominees) {
            number = number.max(*nominee);
            let winner = self.sources.get((number as usize).wrapping_sub(1));
            *nominee = winner
                .filter(|source| place - source.place <= self.shifts.1)
                .map_or(NOBODY, |source| source.col);
        }
    }
}
