//! The best start for a `closed` path, by branch and bound.
//!
//! Whether a path closes depends on where it began, so a start's score takes a pass of its own. But
//! one pass from a group of starts gives a lower bound for each: the best score of a path that
//! comes round to it from any of the group.
//!
//! ```text
//! bound all the starts by one pass
//! while some start's bound beats the best score so far:
//!     take the group with the least bound, and drop the starts that cannot win
//!     if one is left: solve from it
//!     otherwise: bound them again by a pass from them alone, and split them in two
//! ```
//!
//! A larger float never gives a smaller rounded sum, so the bound holds to the bit. Unlike the
//! argument that best paths need not cross, it also holds under any moves, weights and `wrap`.
//!
//! The bound is weak where paths gain by drifting sideways, from a good place to start to a good
//! place to end. So a path also pays a *potential* to start in a column, and gets it back on coming
//! round to that column. That leaves the score of a closed path as it was, whatever the potentials.
//! Each pass moves them halfway to the scores that came round, which makes drifting dear. (This is
//! Lagrangian relaxation, and is close to the wrap-around Viterbi algorithm for tail-biting codes.)
//!
//! The answer is always that of one pass for each start: the lowest column with the best score.

mod closing;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

pub(super) use closing::best_end;

use super::legs::{Attempt, Passes, Trial};
use super::starts::{Diamond, Potentials, Starts};
use super::stuck;
use crate::algebra::with_lane;
use crate::area::Area;
use crate::problem::{CellSet, Largest, Problem};
use crate::simd::Element;
use crate::sweep::Sweep;
use crate::{Number, Result, Sum};

/// About how many passes the search takes on most grids.
pub(super) fn likely_passes(problem: &Problem) -> u64 {
    2 + u64::from(problem.span(0).len().max(1).ilog2())
}

/// Finds the best closed path.
pub(super) fn best_trial(passes: &mut Passes) -> Result<Attempt<Trial>> {
    let problem = passes.problem;
    // This pass reads every cell, and goes as far as any path does. So it meets any bad cell, and
    // tells why there is no path.
    let measures_cells = passes.sum == Some(Sum::F32);
    let all = Starts { measures_cells, ..Starts::plain(problem.start.clone()) };
    let mut open = match passes.pass(&all)? {
        Ok(finished) => finished,
        Err(failure) => return Ok(Err(failure)),
    };
    let failure = stuck(&open.last_leg);
    let largest = Largest { cell: open.largest_cell, penalty: 0.0 };
    let largest_sum = open.last_leg.context.bound(largest, problem.rows);
    let may_overflow = largest_sum >= with_lane!(passes.sum, T => T::LARGEST) / 4.0;

    let mut group: Vec<_> = problem.span(0).map(PossibleStart::new).collect();
    let mut search = BranchAndBound {
        is_rough: passes.sum.is_some()
            && problem.machine.motion.reach().is_some()
            && problem.machine.costs.is_weighted(),
        passes,
        largest_cell: largest.cell,
        largest_sum,
        may_overflow,
        bounds_left: if may_overflow { 0 } else { group.len() / 4 + 16 },
        groups: BTreeMap::new(),
        best: None,
    };
    if !may_overflow && !group.is_empty() {
        search.raise_bounds(&mut group, &mut open.last_leg)?;
    }
    drop(open);
    search.split(group);
    Ok(search.run()?.ok_or(failure))
}

/// A score from a start, or a lower bound on it. The least wins, and then the lowest column.
#[derive(Clone, Copy)]
struct RankedStart {
    score: Number,
    col: usize,
}

/// A start that may yet be the best.
#[derive(Clone, Copy)]
struct PossibleStart {
    bound: RankedStart,
    potential: f64,
}

impl PossibleStart {
    fn new(col: usize) -> Self {
        Self { bound: RankedStart { score: f64::NEG_INFINITY.into(), col }, potential: 0.0 }
    }
}

struct BranchAndBound<'p, 'r, 'a, 'i> {
    passes: &'p mut Passes<'r, 'a, 'i>,
    /// Bounds on the size of a cell, and of any sum along a path.
    largest_cell: f64,
    largest_sum: f64,
    /// An overflow from any start, into any cell, is an error. So if one may happen, no start and
    /// no cell is left out.
    may_overflow: bool,
    /// Whether the kernel finds the best way in only to within rounding.
    is_rough: bool,
    /// How many more passes may be spent on raising bounds. This limits the time lost on a grid
    /// where bounds do not help.
    bounds_left: usize,
    /// The groups of starts that are left, keyed by their least bounds. Each is in the order of its columns.
    groups: BTreeMap<RankedStart, Vec<PossibleStart>>,
    best: Option<(RankedStart, Trial)>,
}

impl BranchAndBound<'_, '_, '_, '_> {
    fn run(mut self) -> Result<Option<Trial>> {
        while let Some((_, mut group)) = self.groups.pop_first() {
            group.retain(|start| self.would_win(start.bound));
            match group[..] {
                // No other group has a lower bound.
                [] => break,
                [only] => self.solve_from(only.bound.col)?,
                _ => {
                    self.bound_again(&mut group)?;
                    self.split(group);
                }
            }
        }
        Ok(self.best.map(|(_, trial)| trial))
    }

    fn would_win(&self, rank: RankedStart) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| rank < *best)
    }

    fn split(&mut self, mut group: Vec<PossibleStart>) {
        group.retain(|start| self.would_win(start.bound));
        for half in <[_; 2]>::from(group.split_at(group.len() / 2)) {
            if let Some(least) = half.iter().map(|start| start.bound).min() {
                self.groups.insert(least, half.to_vec());
            }
        }
    }

    /// The starts of a pass from these columns of the top row.
    fn starts(&self, cols: Range<usize>) -> Starts {
        // A rough kernel's rounding depends on the columns that it is given, so its blocks are not
        // trimmed.
        let is_trimmed = !(self.may_overflow || self.is_rough);
        let diamond = is_trimmed.then(|| Diamond::new(self.passes.problem, cols.clone()));
        Starts { diamond, ..Starts::plain(CellSet::from(Area { rows: 0..1, cols })) }
    }

    fn solve_from(&mut self, col: usize) -> Result<()> {
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("closed start"));
        if let Ok(trial) = self.passes.try_from(&self.starts(col..col + 1))? {
            let rank = RankedStart { score: trial.end.score, col };
            if self.would_win(rank) {
                self.best = Some((rank, trial));
            }
        }
        Ok(())
    }

    /// Raises the bounds of `group` by a pass from its starts alone.
    fn bound_again(&mut self, group: &mut Vec<PossibleStart>) -> Result<()> {
        let Some(left) = self.bounds_left.checked_sub(1) else { return Ok(()) };
        self.bounds_left = left;
        let (highest, cols) = (self.level_potentials(group), hull(group));
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("closed bound, potentials {}", highest > 0.0));
        let mut values = vec![f64::INFINITY; cols.len()];
        group.iter().for_each(|start| values[start.bound.col - cols.start] = start.potential);
        let potentials = Some(Potentials { values, largest_opening: self.largest_cell + highest });
        match self.passes.pass(&Starts { potentials, ..self.starts(cols) })? {
            Ok(mut finished) => self.raise_bounds(group, &mut finished.last_leg)?,
            Err(_) => group.clear(),
        }
        Ok(())
    }

    /// Shifts the potentials of `group` so that the lowest is 0, and gives the highest. If rounding
    /// would cost about as much as they could gain, they all become 0, and so the bounds are exact.
    fn level_potentials(&self, group: &mut [PossibleStart]) -> f64 {
        let potentials = || group.iter().map(|start| start.potential);
        let lowest = potentials().fold(f64::INFINITY, f64::min);
        let range = potentials().fold(lowest, f64::max) - lowest;
        // The limit keeps sums with a potential as far from overflow as the others are.
        let limit = if range > 4.0 * self.rounding() { self.largest_sum } else { 0.0 };
        let level = |potential: f64| match self.passes.sum {
            Some(_) => potential.min(limit),
            None => potential.min(limit).floor(),
        };
        group.iter_mut().for_each(|start| start.potential = level(start.potential - lowest));
        level(range)
    }

    /// Raises the bounds of `group` by a finished `sweep` from its starts, and moves each potential
    /// halfway to the score that came round. Drops the starts that no path comes round to.
    fn raise_bounds(&mut self, group: &mut Vec<PossibleStart>, sweep: &mut Sweep) -> Result<()> {
        closing::come_round(sweep, hull(group), self.passes.task.reporter)?;
        let is_exact = !self.is_rough && group.iter().all(|start| start.potential == 0.0);
        let rounding = if is_exact { 0.0 } else { self.rounding() };
        group.retain_mut(|PossibleStart { bound, potential }| {
            let Some(score) = sweep.scores_at(bound.col)[0] else { return false };
            let least = match self.passes.sum {
                Some(_) => Number::Float(score.to_f64() - *potential - rounding),
                None => Number::Int(i64::from_number(score) - *potential as i64),
            };
            *bound = RankedStart { score: least, ..*bound }.max(*bound);
            *potential = potential.midpoint(score.to_f64());
            true
        });
        Ok(())
    }

    /// The most by which rounding can make a path's score with a potential differ from its score
    /// without.
    fn rounding(&self) -> f64 {
        // Each addition errs by at most one part in `EXACT` of its sum. Sums go up to `largest_sum`
        // without a potential, and up to twice that with one. That makes three shares of error, and
        // the fourth is to spare.
        let additions = (self.passes.problem.rows + 4) as f64;
        let shares = if self.is_rough { 64.0 } else { 4.0 };
        shares * additions * (self.largest_sum / with_lane!(self.passes.sum, T => T::EXACT))
    }
}

/// The columns from the first start of `group` to its last.
fn hull(group: &[PossibleStart]) -> Range<usize> {
    group[0].bound.col..group[group.len() - 1].bound.col + 1
}

impl Ord for RankedStart {
    fn cmp(&self, other: &Self) -> Ordering {
        // Scores come from lanes of any type, and a float could not tell large integers apart.
        let by_score = match self.score.to_i64().zip(other.score.to_i64()) {
            Some((own, other)) => own.cmp(&other),
            None => self.score.to_f64().total_cmp(&other.score.to_f64()),
        };
        by_score.then(self.col.cmp(&other.col))
    }
}

impl PartialOrd for RankedStart {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RankedStart {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for RankedStart {}
