//! The nearest of many series to each of many others.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::bounds::{Around, BoundedSeries, LowerBounds};
use super::scorer::{Comparisons, Scorer, SeriesGroup, SeriesList, signed};
use crate::batch::scheduler::Scheduler;
use crate::error::phrase;
use crate::input::{LANES, Series, matrix};
use crate::simd::Backend;
use crate::{Error, Grid, Metric, Result, Solver};

/// A series that [`Solver::nearest`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its place among the series that were searched.
    pub index: usize,
    /// Its best score, as in [`Solver::solve_pairs`].
    pub score: f64,
}

impl Solver<'_> {
    /// For each of `xs` in turn, the `count` of `ys` with the best scores, the best first. The
    /// lowest index wins a tie.
    ///
    /// These are exactly the best of each row of [`solve_pairs`](Self::solve_pairs), but that matrix
    /// is never held, and a pair is dropped as soon as it is sure to lose. With a `band`, and series
    /// of one length, a lower bound rules out most pairs before they are begun.
    ///
    /// ```
    /// use pathsweep::{Grid, Metric, Preset, Solver};
    ///
    /// let query = Grid::new(&[0, 1, 2], (3, 1))?;
    /// let known = [Grid::new(&[2, 1, 0], (3, 1))?, Grid::new(&[0, 0, 1, 3], (4, 1))?];
    /// let found = Solver::new(&Preset::Corner.into()).nearest(&[query], &known, Metric::Euclidean, 1)?;
    /// assert_eq!((found[0].index, found[0].score), (1, 1.0));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_pairs`](Self::solve_pairs); and if `count` is 0, or more than there are `ys`.
    pub fn nearest(
        &self,
        xs: &[Grid<'_>],
        ys: &[Grid<'_>],
        metric: Metric,
        count: usize,
    ) -> Result<Vec<Neighbour>> {
        if ys.is_empty() {
            return Err(Error::input("ys is empty").advise("give it at least one series to search"));
        }
        if !(1..=ys.len()).contains(&count) {
            let most = ys.len();
            let cause = phrase!(
                "count is {count}, but there are {most} series to choose from",
                count,
                most
            );
            return Err(Error::input(cause).advise(phrase!("ask for 1 to {most}", most)));
        }
        let rules = self.rules.for_series()?;
        let solver = &self.under(&rules);
        let (xs, ys) =
            (SeriesList::new("xs", xs, metric, self)?, SeriesList::new("ys", ys, metric, self)?);
        let comparisons = Comparisons::new(solver, &xs, &ys, metric)?;
        let mut neighbours = matrix((xs.len(), count), || Neighbour { index: 0, score: 0.0 })?;
        let bounds = LowerBounds::of(&comparisons);
        // With bounds, each query makes groups of its own, from the series that are not ruled out.
        let order = if bounds.is_some() { Vec::new() } else { by_likeness(&ys.series) };
        let groups = comparisons.groups(&order);

        // With fewer queries than threads, each query's search is shared out too.
        let total = xs.len() as u64 * ys.len() as u64;
        let scheduler = Scheduler::new(solver, comparisons.work(solver), total);
        let parts = scheduler.threads().div_ceil(xs.len().max(1));
        let found = scheduler.run(xs.len() * parts, false, |item| {
            let (x, part) = (item.index / parts, item.index % parts);
            let scorer = Scorer::new(&comparisons, item.solver);
            let mut leaders =
                Leaders { comparisons: &comparisons, scorer, x, count, best: BinaryHeap::new() };
            match &bounds {
                Some(bounds) => {
                    let some = (part..ys.len()).step_by(parts);
                    leaders.try_within(bounds, some, item.solver.settings.backend)?;
                }
                None => leaders.try_all(groups.iter().skip(part).step_by(parts))?,
            }
            scheduler.advance((part..ys.len()).step_by(parts).len());
            Ok(leaders.best.into_vec())
        })?;

        let mut found = found.into_iter().flatten();
        for row in neighbours.chunks_exact_mut(count) {
            let mut best: Vec<_> = found.by_ref().take(parts).flatten().collect();
            best.sort_unstable();
            for (place, Ranked(Neighbour { index, score })) in row.iter_mut().zip(best) {
                *place = Neighbour { index, score: signed(self.rules.goal(), score) };
            }
        }
        Ok(neighbours)
    }
}

/// Orders the series by length and then by level. A group is dropped only when all its members are,
/// so it pays to have them alike.
fn by_likeness(all: &[Series]) -> Vec<usize> {
    let level = |series: &Series| (0..series.samples()).map(|at| series.value(at, 0)).sum();
    let levels: Vec<f64> = all.iter().map(level).collect();
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by(|&a, &b| {
        all[a].samples().cmp(&all[b].samples()).then(levels[a].total_cmp(&levels[b]))
    });
    order
}

/// The `count` of the ys that have scored least against `xs[x]` so far.
struct Leaders<'a> {
    comparisons: &'a Comparisons<'a>,
    scorer: Scorer<'a>,
    x: usize,
    count: usize,
    best: BinaryHeap<Ranked>,
}

impl Leaders<'_> {
    /// The score above which a series cannot join the leaders.
    fn limit(&self) -> f64 {
        let worst = self.best.peek().filter(|_| self.best.len() == self.count);
        worst.map_or(f64::INFINITY, |worst| worst.0.score)
    }

    fn try_group(&mut self, group: &SeriesGroup) -> Result<()> {
        let limit = self.limit();
        for (&index, score) in group.members.iter().zip(self.scorer.score(self.x, group, limit)?) {
            if score <= limit {
                self.best.push(Ranked(Neighbour { index, score: score + 0.0 }));
            }
            if self.best.len() > self.count {
                self.best.pop();
            }
        }
        Ok(())
    }

    /// Tries the likeliest groups first, since a good score found early prunes the rest.
    fn try_all<'g>(&mut self, groups: impl Iterator<Item = &'g SeriesGroup<'g>>) -> Result<()> {
        let query = &self.comparisons.xs.series[self.x];
        let guess =
            |group: &SeriesGroup| group.packed.as_ref().map_or(0.0, |packed| packed.guess(query));
        let mut groups: Vec<_> = groups.map(|group| (guess(group), group)).collect();
        groups.sort_by(|a, b| a.0.total_cmp(&b.0));
        groups.into_iter().try_for_each(|(_, group)| self.try_group(group))
    }

    /// Tries those of the series at `indices` that `bounds` cannot rule out, the lowest bound first.
    fn try_within(
        &mut self,
        bounds: &LowerBounds,
        indices: impl Iterator<Item = usize>,
        backend: Backend,
    ) -> Result<()> {
        let query = &self.comparisons.xs.series[self.x];
        let by_bound = |a: &BoundedSeries, b: &BoundedSeries| a.bound.total_cmp(&b.bound);
        let mut all: Vec<_> = indices.map(|index| BoundedSeries { index, bound: 0.0 }).collect();
        bounds.raise(backend, query, Around::X, &mut all);
        // The first few set a limit, so that most of the rest need no second bound and no sorting.
        let few = self.count.next_multiple_of(LANES).min(all.len());
        if few < all.len() {
            all.select_nth_unstable_by(few, by_bound);
        }
        let mut rest = all.split_off(few);
        self.try_candidates(&all)?;
        let limit = self.limit();
        rest.retain(|candidate| candidate.bound <= limit);
        bounds.raise(backend, query, Around::Y, &mut rest);
        rest.retain(|candidate| candidate.bound <= limit);
        rest.sort_unstable_by(by_bound);
        self.try_candidates(&rest)
    }

    /// Tries `candidates` a group at a time, until a group's first is ruled out.
    fn try_candidates(&mut self, candidates: &[BoundedSeries]) -> Result<()> {
        for group in candidates.chunks(LANES) {
            if group[0].bound > self.limit() {
                break;
            }
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("a group within its bounds"));
            let members: Vec<_> = group.iter().map(|candidate| candidate.index).collect();
            self.try_group(&self.comparisons.groups(&members)[0])?;
        }
        Ok(())
    }
}

/// A neighbour that is ordered by score and then by index. No score is NaN or a negative zero.
#[derive(PartialEq)]
struct Ranked(Neighbour);

impl Eq for Ranked {}

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.score.total_cmp(&other.0.score).then(self.0.index.cmp(&other.0.index))
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
