//! All the matches from one pass over the grid, and a few small solves for each.
//!
//! The pass finds a bound on the score into each end. Walls can only make scores worse, so these stay
//! bounds for ever. The end with the best bound is solved again, in a window of columns that is
//! sure to hold any path that good. If it earns its bound, it is the next match. If not, walls have
//! spoilt it and probably its neighbours, so their bounds are worked out afresh.
//!
//! A window breaks ties as the whole grid does: the scores along the match are the same in both, and
//! the ways in that lost can only be worse in the window.

use std::ops::Range;

use super::walled::View;
use super::{Field, Spread};
use crate::input::pieces;
use crate::runtime::{Reporter, pages};
use crate::{Best, Goal, Number, Place, Result, Rules, Scores};

/// A score as an integer whose least is the best, so that exact and float solves share the code.
type Rank = i64;
const NO_PATH: Rank = Rank::MAX;

/// How many bounds one entry of [`MatchSearch::least`] covers.
const BLOCK: usize = 512;

/// Distances are computed a strip of rows at a time. The pass takes them in slabs of so many columns,
/// so that a strip stays in the cache.
const SLAB: usize = 8192;

pub(super) struct MatchSearch<'a> {
    field: Field<'a>,
    spread: Spread,
    /// For each column, no path that is left ends there with a better score.
    bounds: Vec<Rank>,
    /// The least of each block of bounds.
    least: Vec<Rank>,
}

/// The columns in which the paths to a range of ends are solved again.
struct EndWindow {
    cols: Range<usize>,
    /// A bound on the score of any path to those ends that leaves these columns.
    outside: Rank,
}

impl<'a> MatchSearch<'a> {
    pub fn new(field: Field<'a>, mut spread: Spread, reporter: &mut Reporter) -> Result<Self> {
        let (rows, cols) = field.shape();
        let is_computed = field.cells.lazy().as_pairwise().is_some();
        if spread.left.is_some() || !cells_never_improve(&field, reporter)? {
            spread.crossing = None;
        }
        let has_windows = spread.left.is_some() || spread.crossing.is_some();
        let slab = if is_computed && has_windows { SLAB.max(32 * rows) } else { cols };
        let bounds = pages::filled(Rank::MIN, cols, reporter)?;
        let least = vec![NO_PATH; cols.div_ceil(BLOCK)];
        let mut search = Self { field, spread, bounds, least };
        pieces(0..cols, slab).try_for_each(|ends| search.refresh(ends, Rank::MIN))?;
        Ok(search)
    }

    pub fn next(&mut self) -> Result<Option<Best>> {
        let (rules, goal) = (self.field.solver.rules, self.field.solver.rules.goal());
        while let Some((end, bound)) = self.most_promising() {
            let EndWindow { cols, outside } = self.window(end..end + 1, bound)?;
            let (row, col) = self.field.turn((-1, (end - cols.start) as isize));
            let to_end = Rules { end: [Place::Cell(row, col)].into(), ..rules.clone() };
            match self.field.best(&to_end, cols.clone(), true)? {
                Some(best) if rank(best.score(), goal) <= bound => {
                    let taken = self.field.take(&best);
                    self.bounds[taken.clone()].fill(NO_PATH);
                    self.note_changes(taken);
                    return Ok(Some(best));
                }
                worse => {
                    self.bounds[end] =
                        outside.min(worse.map_or(NO_PATH, |it| rank(it.score(), goal)));
                    self.refresh(
                        end.saturating_sub(cols.len())..self.bounds.len().min(end + cols.len()),
                        bound,
                    )?;
                }
            }
        }
        Ok(None)
    }

    /// The first end with the best bound, and that bound.
    fn most_promising(&self) -> Option<(usize, Rank)> {
        let (block, &bound) = self.least.iter().enumerate().min_by_key(|&(_, &least)| least)?;
        let offset = self.bounds[block * BLOCK..].iter().position(|&other| other == bound)?;
        (bound < NO_PATH).then_some((block * BLOCK + offset, bound))
    }

    /// Works out the bounds of `ends` again, so that an end stays at `bound` only if a path earns
    /// that score.
    fn refresh(&mut self, ends: Range<usize>, bound: Rank) -> Result<()> {
        let EndWindow { cols, outside } = self.window(ends.clone(), bound)?;
        let inside = end_ranks(&self.field, cols.clone())?;
        for end in ends.clone() {
            self.bounds[end] = self.bounds[end].max(inside[end - cols.start].min(outside));
        }
        self.note_changes(ends);
        Ok(())
    }

    /// A window that holds every path to one of `ends` whose score is as good as `bound`.
    fn window(&self, ends: Range<usize>, bound: Rank) -> Result<EndWindow> {
        let (Spread { left, right, stride, crossing }, taken) = (&self.spread, &self.field.taken);
        let end = taken.len().min(ends.end + right);
        let mut margin = match (left, crossing) {
            (Some(left), _) => *left,
            (None, Some(_)) => 2 * self.field.shape().0,
            (None, None) => ends.start,
        };
        loop {
            let first = ends.start.saturating_sub(margin);
            let barrier =
                taken[first..ends.start].windows(*stride).rposition(|run| !run.contains(&0));
            let Some(crossing) = crossing.as_ref().filter(|_| first > 0 && barrier.is_none())
            else {
                let first = first + barrier.map_or(0, |at| at + stride);
                return Ok(EndWindow { cols: first..end, outside: NO_PATH });
            };
            let across = self.field.best(crossing, first..ends.start + 1, false)?;
            let outside = across.map_or(NO_PATH, |best| rank(best.score(), crossing.goal()));
            if outside > bound {
                return Ok(EndWindow { cols: first..end, outside });
            }
            margin *= 2;
        }
    }

    fn note_changes(&mut self, ends: Range<usize>) {
        let blocks = self.bounds.chunks(BLOCK).zip(&mut self.least);
        for (bounds, least) in blocks.take(ends.end.div_ceil(BLOCK)).skip(ends.start / BLOCK) {
            *least = bounds.iter().copied().fold(NO_PATH, Rank::min);
        }
    }
}

/// Whether it is known that no cell makes a score better.
fn cells_never_improve(field: &Field, reporter: &mut Reporter) -> Result<bool> {
    let is_max = field.solver.rules.goal() == Goal::Max;
    let range = if is_max { f64::NEG_INFINITY..=0.0 } else { 0.0..=f64::INFINITY };
    Ok(match field.cells {
        View::Grid(grid) => {
            grid.find_outside(range, field.solver.settings.backend, reporter)?.is_none()
        }
        View::Lazy(grid) => !is_max && grid.is_never_negative(),
    })
}

/// The best score into each end of a grid of only these `cols`.
fn end_ranks(field: &Field, cols: Range<usize>) -> Result<Vec<Rank>> {
    let (rules, goal) = (field.solver.rules, field.solver.rules.goal());
    Ok(match field.ask(rules, cols, &|solver, input| solver.end_scores(input))? {
        Scores::Int(scores) => scores.into_iter().map(|score| rank(score.into(), goal)).collect(),
        Scores::Float(scores) => scores.into_iter().map(|score| rank(score.into(), goal)).collect(),
    })
}

fn rank(score: Number, goal: Goal) -> Rank {
    let rank = match score {
        Number::Int(i64::MAX) => return NO_PATH,
        Number::Float(score) if score.is_infinite() => return NO_PATH,
        Number::Int(score) => score,
        // The bits of floats of one sign are in the order of their sizes.
        Number::Float(score) => score.abs().to_bits() as i64 * if score < 0.0 { -1 } else { 1 },
    };
    if goal == Goal::Max { -rank } else { rank }
}
