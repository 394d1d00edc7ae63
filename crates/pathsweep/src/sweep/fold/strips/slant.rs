//! How the cells of a strip are dealt out to its lanes and steps.

use std::ops::Range;

use super::lanes::{LANES, MOST_DEPTH, SlantedWay, StripLanes};
use crate::Move;
use crate::area::{Area, Pos};
use crate::problem::{CellSet, Problem};

/// The most steps back that a move may come from. It bounds the steps that a strip spends on margins.
const MOST_STEPS_BACK: usize = 64;

/// Each lane is a row, and lags the one above by enough that every move comes from an earlier step.
#[derive(Clone, Copy)]
pub(super) struct Slant {
    /// How many columns each lane is behind the one above.
    lag: usize,
    /// The steps before the first lane comes to its first cell. They bring in the rows above.
    pub lead: usize,
    /// How far apart the rows of a strip lie in memory.
    pub pitch: usize,
    /// The columns of the widest strip, or a few more.
    pub width: usize,
}

impl Slant {
    /// The slant for a problem's moves, and each move as a slanted strip sees it. It is `None` if a
    /// move goes too far, or to the left along the row.
    pub fn new(problem: &Problem) -> Option<(Self, Vec<SlantedWay>)> {
        let lag_for = |&Move { dr, dc }: &Move| match dr {
            0 => (dc > 0).then_some(0),
            _ => Some(((1 - dc).max(0) as usize).div_ceil(dr as usize)),
        };
        let lag =
            problem.moves.iter().map(lag_for).try_fold(0, |most, lag| Some(lag?.max(most)))?;
        let way = |(number, step): (usize, &Move)| {
            let (lanes, cost) = (step.dr as usize, problem.cost::<f64>(number));
            let steps = (lanes * lag).wrapping_add_signed(step.dc);
            SlantedWay { lanes, steps, weight: cost.weight, penalty: cost.penalty }
        };
        let ways: Vec<SlantedWay> = problem.moves.iter().enumerate().map(way).collect();
        let lead = ways.iter().map(|way| way.steps).max()?;
        // A band may have very many rows, and this code cannot be cancelled, so the width of a band
        // is bounded without visiting them.
        let width = match problem.listed_spans() {
            Some(_) => strips(problem).map(|strip| strip.cols.len()).max()?,
            None => problem.cols.min(problem.widest_span().saturating_add(LANES)),
        };
        // An odd number of cache lines keeps the rows from crowding into one set of the cache.
        let pitch = ((width + lead + LANES * lag).div_ceil(8) | 1) * 8;
        let fits = problem.depth() <= MOST_DEPTH && lead.max(lag) <= MOST_STEPS_BACK;
        fits.then_some((Self { lag, lead, pitch, width }, ways))
    }

    /// The place in memory of a strip's first cell. Margins lie before it, and between the rows.
    pub fn origin(self) -> usize {
        self.lead + (LANES - 1) * self.lag
    }

    /// The places that a strip takes in memory, with its margins.
    pub fn len(self) -> usize {
        self.origin() + LANES * self.pitch
    }

    /// How many steps a strip of this shape takes.
    pub fn steps(self, (rows, cols): Pos) -> usize {
        self.lead + cols + (rows - 1) * self.lag
    }

    /// The column where a `lane` of `strip` is at `step`. A column to the left of the grid wraps
    /// round to a huge number.
    #[inline(always)]
    pub fn col(self, strip: &Area, step: usize, lane: isize) -> usize {
        (strip.cols.start + step)
            .wrapping_sub(self.lead)
            .wrapping_add_signed(-lane * self.lag as isize)
    }

    /// The places in memory from that of the first lane at `step` to that of the last, and their stride.
    #[inline(always)]
    fn places(self, step: usize) -> (Range<usize>, usize) {
        let (first, stride) = (self.origin() + step - self.lead, self.pitch - self.lag);
        (first..first + (LANES - 1) * stride + 1, stride)
    }

    #[inline(always)]
    pub fn read(self, values: &[f64], step: usize) -> StripLanes {
        let ((places, stride), mut lanes) = (self.places(step), [0.0; LANES]);
        let values = &values[places];
        for (lane, value) in lanes.iter_mut().enumerate() {
            *value = values[lane * stride];
        }
        lanes
    }

    #[inline(always)]
    pub fn write(self, values: &mut [f64], step: usize, lanes: &StripLanes) {
        let (places, stride) = self.places(step);
        let values = &mut values[places];
        for (lane, &value) in lanes.iter().enumerate() {
            values[lane * stride] = value;
        }
    }

    /// Where `strip` meets a `set` of cells.
    pub fn meeting<'a>(self, strip: &'a Area, set: &'a CellSet) -> Meeting<'a> {
        let Area { rows, cols } = set.hull.within(strip);
        let (mut lanes, mut steps) = (0..0, 0..0);
        if !rows.is_empty() && !cols.is_empty() {
            lanes = rows.start - strip.rows.start..rows.end - strip.rows.start;
            let step =
                |lane: usize, col: usize| self.lead + lane * self.lag + col - strip.cols.start;
            steps = step(lanes.start, cols.start)..step(lanes.end - 1, cols.end);
        }
        Meeting { slant: self, strip, set, lanes, steps }
    }
}

/// The lanes and the steps at which a strip may be on a cell of some set.
pub(super) struct Meeting<'a> {
    slant: Slant,
    strip: &'a Area,
    set: &'a CellSet,
    lanes: Range<usize>,
    steps: Range<usize>,
}

impl Meeting<'_> {
    /// The lanes that are on a cell of the set at `step`.
    #[inline(always)]
    pub fn lanes_at(&self, step: usize) -> impl Iterator<Item = usize> {
        let lanes = if self.steps.contains(&step) { self.lanes.clone() } else { 0..0 };
        lanes.filter(move |&lane| {
            let col = self.slant.col(self.strip, step, lane as isize);
            self.set.contains((self.strip.rows.start + lane, col))
        })
    }
}

/// Each strip of a problem, with all the columns that are open in any of its rows, and at least one.
pub(super) fn strips(problem: &Problem) -> impl Iterator<Item = Area> {
    (0..problem.rows).step_by(LANES).map(|top| {
        let rows = top..problem.rows.min(top + LANES);
        let spans = rows.clone().map(|row| problem.span(row)).filter(|span| !span.is_empty());
        let cols = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..1);
        Area { rows, cols }
    })
}
