//! The rules, laid over a grid of one shape, in one frame.

use std::ops::Range;

use crate::frame::{Area, Frame, Pos};
use crate::lane::{Lane, Toll};
use crate::{Error, Goal, Move, Number, Place, Result, Rules};

/// Stands in for the height of a stream that has not ended yet.
pub(crate) const UNKNOWN_HEIGHT: usize = isize::MAX as usize;

#[derive(Clone, Debug)]
pub(crate) struct Course<'a> {
    pub rules: &'a Rules,
    pub frame: Frame,
    pub rows: usize,
    pub cols: usize,
    pub moves: Vec<Move>,
    pub start: Area,
    pub end: Area,
    pub via: Vec<Pos>,
}

impl<'a> Course<'a> {
    /// Lays `rules` over an input of `shape`.
    pub fn new(rules: &'a Rules, frame: Frame, shape: Pos) -> Result<Self> {
        if shape.0 == 0 || shape.1 == 0 {
            return Err(Error::input("the grid is empty; give it at least one row and one column"));
        }
        let (rows, cols) = frame.swap(shape);
        let resolve = |key, place| {
            let area = resolve(key, place, rules.transpose, shape)?;
            Ok(frame.flip(area.transposed_if(frame.transposed), (rows, cols)))
        };
        let via = |&(row, col)| {
            resolve("via", Place::Cell(row, col)).map(|area| (area.rows.start, area.cols.start))
        };
        let turn = |step: Move| {
            let step = frame.turn(step, rules.transpose);
            if rules.wrap { Move::new(step.dr, step.dc % cols as isize) } else { step }
        };
        let course = Self {
            rules,
            frame,
            rows,
            cols,
            moves: rules.moves.iter().map(|rule| turn(rule.step)).collect(),
            start: resolve("start", rules.start)?,
            end: resolve("end", rules.end)?,
            via: rules.via.iter().map(via).collect::<Result<_>>()?,
        };
        course.check_bounds()?;
        Ok(course)
    }

    fn check_bounds(&self) -> Result<()> {
        let Some(bounds) = &self.rules.bounds else { return Ok(()) };
        let (line, across) = self.frame.swap(("row", "column"));
        if self.rows != UNKNOWN_HEIGHT && bounds.len() != self.rows {
            return Err(Error::rules(format!(
                "`bounds` needs one pair for each {line}, {1} in all, but has {0}; add or drop pairs",
                bounds.len(),
                self.rows
            )));
        }
        match bounds.iter().position(|&(_, last)| last >= self.cols) {
            None => Ok(()),
            Some(index) => Err(Error::rules(format!(
                "`bounds` opens {line} {index} up to {across} {}, but the last {across} is {}; both ends are included",
                bounds[index].1,
                self.cols - 1
            ))),
        }
    }

    pub fn shape(&self) -> Pos {
        (self.rows, self.cols)
    }

    /// How many rows down the longest step goes, and at least 1.
    pub fn depth(&self) -> usize {
        self.moves.iter().map(|step| step.dr.unsigned_abs()).fold(1, usize::max)
    }

    pub fn goes_sideways(&self) -> bool {
        self.moves.iter().any(|step| step.dr == 0)
    }

    /// About how many cells are open above row `end`.
    pub fn open_cells(&self, end: usize) -> u64 {
        (end as u64).saturating_mul(self.span(end / 2).len() as u64)
    }

    /// Whether `band` or `bounds` closes any cells.
    pub fn has_corridor(&self) -> bool {
        self.rules.band.is_some() || self.rules.bounds.is_some()
    }

    /// The columns of `row` that `band` and `bounds` leave open.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        let row = if self.frame.upside_down { self.rows - 1 - row } else { row };
        let (mut first, mut end) = (0, self.cols);
        if let Some(radius) = self.rules.band {
            first = row.saturating_sub(radius).saturating_sub(self.rows.saturating_sub(self.cols));
            end = end.min(radius.saturating_add(row + 1 + self.cols.saturating_sub(self.rows)));
        }
        if let Some(bounds) = &self.rules.bounds {
            // A stream with more rows than `bounds` is refused when it ends.
            let (low, high) = bounds.get(row).map_or((0, 0), |&(low, last)| (low, last + 1));
            (first, end) = (first.max(low), end.min(high));
        }
        let first = first.min(end);
        if self.frame.mirrored { self.cols - end..self.cols - first } else { first..end }
    }

    /// The most columns that any row has open, or a little more.
    pub fn widest_span(&self) -> usize {
        let band = self.rules.band.map(|radius| {
            radius.saturating_mul(2).saturating_add(self.rows.abs_diff(self.cols) + 1)
        });
        let bounds = self
            .rules
            .bounds
            .iter()
            .flat_map(|rows| rows.iter().map(|(first, last)| last - first + 1))
            .max();
        band.into_iter().chain(bounds).fold(self.cols, usize::min)
    }

    /// Where `step` leads from a cell, if that is on the grid.
    #[inline(always)]
    pub fn after(&self, (row, col): Pos, step: Move) -> Option<Pos> {
        let (row, mut col) = (row.wrapping_add_signed(step.dr), col.wrapping_add_signed(step.dc));
        if col >= self.cols && self.rules.wrap {
            col = if step.dc < 0 { col.wrapping_add(self.cols) } else { col - self.cols };
        }
        (row < self.rows && col < self.cols).then_some((row, col))
    }

    /// Where `step` comes from to reach a cell, if that is on the grid.
    #[inline(always)]
    pub fn before(&self, cell: Pos, step: Move) -> Option<Pos> {
        self.after(cell, Move::new(-step.dr, -step.dc))
    }

    /// How far `reach` shifts between two columns, if it may.
    pub fn shift(&self, from: usize, to: usize) -> Option<usize> {
        let reach = self.rules.reach?;
        let direct = from.abs_diff(to);
        let shift = if self.rules.wrap { direct.min(self.cols - direct) } else { direct };
        (shift <= reach.columns.or_max() && !(reach.must_shift && shift == 0)).then_some(shift)
    }

    /// The longest shift that `reach` allows on this grid.
    pub fn longest_shift(&self) -> usize {
        let room = if self.rules.wrap { self.cols / 2 } else { self.cols - 1 };
        self.rules.reach.map_or(0, |reach| reach.columns.or_max().min(room))
    }

    /// The toll of a move, by its index, or with `reach` of a shift, by its length.
    pub fn toll<T: Lane>(&self, by: usize) -> Toll<T> {
        match self.rules.reach {
            Some(reach) => Toll::shift(T::wide(reach.penalty), reach.power, by),
            None => Toll::new(self.rules.moves[by].weight, self.rules.moves[by].penalty),
        }
    }

    /// The toll of each move.
    pub fn tolls<T: Lane>(&self) -> Vec<Toll<T>> {
        (0..self.moves.len()).map(|by| self.toll(by)).collect()
    }

    /// The rules with a short `reach` spelled out as moves, which vector kernels can take.
    pub fn spell_out_reach(&self) -> Option<Rules> {
        const LONGEST: usize = 12;
        let longest = self.longest_shift();
        self.rules
            .reach
            .filter(|_| longest <= LONGEST && !self.rules.wrap)
            .and_then(|_| self.rules.with_shifts_as_moves(longest))
    }

    /// What a path scores at its first cell.
    #[inline(always)]
    pub fn opening<T: Lane>(&self, cell: T) -> T {
        if self.rules.skip_start && !cell.is_wall() { T::ZERO } else { cell }
    }

    /// Adds to `score` the move that closes a path from column `last` round to column `first`.
    pub fn close<T: Lane>(&self, score: T, last: usize, first: usize) -> Result<T> {
        let closes = |&by: &usize| {
            self.after((0, last), Move::new(0, self.moves[by].dc)) == Some((0, first))
        };
        let mut best = T::WALL;
        let mut any = false;
        for by in (0..self.moves.len()).filter(closes).chain(self.shift(last, first)) {
            let closed = score.step(T::ZERO, self.toll(by));
            best = if closed < best { closed } else { best };
            any = true;
        }
        self.checked(best, (self.rows - 1, last), || any && !score.is_wall())
    }

    /// Passes on the best score into `cell`, unless it overflowed. An overflow upwards looks like
    /// a wall, so `is_reached` must then tell whether any path gets there.
    #[inline(always)]
    pub fn checked<T: Lane>(
        &self,
        score: T,
        cell: Pos,
        is_reached: impl FnOnce() -> bool,
    ) -> Result<T> {
        if !score.is_above_floor() || (score.is_wall() && is_reached()) {
            return Err(self.overflow::<T>(cell));
        }
        Ok(score)
    }

    #[cold]
    pub fn overflow<T: Lane>(&self, cell: Pos) -> Error {
        let (row, col) = self.to_input(cell);
        let remedy = match (T::ZERO.to_number(), size_of::<T>()) {
            (Number::Int(_), _) => {
                "a 64-bit integer; scale the cells down, or sum in floats (`--sum f64`)"
            }
            (_, 4) => "an f32; scale the cells down, or sum in f64",
            _ => "an f64; scale the cells down, and mark walls with an infinity",
        };
        Error::input(format!(
            "the score into the cell at row {row}, column {col} overflows {remedy}"
        ))
        .at((row, col))
    }

    #[inline]
    pub fn to_input(&self, cell: Pos) -> Pos {
        let area = self.frame.to_input(Area::cell(cell), self.shape());
        (area.rows.start, area.cols.start)
    }
}

/// The cells of the input that `place` names.
fn resolve(key: &str, place: Place, transpose: bool, shape: Pos) -> Result<Area> {
    let (rows, cols) = if transpose { (shape.1, shape.0) } else { shape };
    let (top, bottom, left, right) = (0..1, rows - 1..rows, 0..1, cols - 1..cols);
    let (rows, cols) = match place {
        Place::Top => (top, 0..cols),
        Place::Bottom => (bottom, 0..cols),
        Place::Left => (0..rows, left),
        Place::Right => (0..rows, right),
        Place::TopLeft => (top, left),
        Place::TopRight => (top, right),
        Place::BottomLeft => (bottom, left),
        Place::BottomRight => (bottom, right),
        Place::Cell(row, col) => {
            let index = |index: isize, count: usize, name: &str| {
                let resolved =
                    if index < 0 { count.checked_add_signed(index) } else { Some(index as usize) };
                resolved.filter(|&resolved| resolved < count).ok_or_else(|| {
                    let range = match count {
                        UNKNOWN_HEIGHT => "no grid is that large".to_owned(),
                        _ => format!(
                            "its {name} are 0 to {}, or -{count} to -1 from the far side",
                            count - 1
                        ),
                    };
                    Error::rules(format!("`{key}` is {place}, outside the grid: {range}"))
                })
            };
            return Ok(Area::cell((index(row, shape.0, "rows")?, index(col, shape.1, "columns")?)));
        }
    };
    Ok(Area { rows, cols }.transposed_if(transpose))
}

/// A score as the user sees it: negated back under `max`, and an integer unless the solve is float.
pub(crate) fn report(score: Number, goal: Goal, is_float: bool) -> Number {
    let sign = if goal == Goal::Max { -1 } else { 1 };
    if is_float {
        // Adding zero turns -0.0 into 0.0, on which instruction sets disagree.
        Number::Float(score.to_f64() * sign as f64 + 0.0)
    } else {
        Number::Int(<i64 as Lane>::from_number(score) * sign)
    }
}
