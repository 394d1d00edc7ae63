//! The score of every pair of series.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::scorer::{Comparisons, Scorer, SeriesList, signed};
use crate::batch::scheduler::Scheduler;
use crate::input::{LANES, matrix};
use crate::{Grid, Metric, Result, Solver};

/// The most xs that meet a group of ys in one item of work, while the group stays in the cache.
const MOST_XS: usize = 64;
/// With this many items for each thread, the threads finish at about the same time.
const ITEMS_PER_THREAD: usize = 16;

impl Solver<'_> {
    /// The best score of each of `xs` against each of `ys`, or against each of `xs` if there are
    /// none. There is a row of scores for each of `xs`, one row after another.
    ///
    /// A series is a grid with a row for each sample, of any length, and may be
    /// [padded](crate::Pairwise::padded) with NaN. Each score is, to the bit, that of solving the
    /// pair's distances. Where there is no path it is infinite: positive under
    /// [`Goal::Min`](crate::Goal::Min), and negative under [`Goal::Max`](crate::Goal::Max).
    ///
    /// Time warping from corner to corner, with any weights, penalties and band, solves eight pairs
    /// at once, and so does a `cost` over the samples of series with one feature. Other rules take
    /// one pair at a time. The watcher's [`Progress`](crate::Progress) counts pairs. The scores and
    /// a copy of the series are outside the memory budget.
    ///
    /// ```
    /// use pathsweep::{Grid, Metric, Preset, Solver};
    ///
    /// let series = [Grid::new(&[0, 1, 2], (3, 1))?, Grid::new(&[0, 0, 1, 5], (4, 1))?];
    /// let scores = Solver::new(&Preset::Corner.into()).solve_pairs(&series, None, Metric::Euclidean)?;
    /// assert_eq!(scores, [0.0, 3.0, 3.0, 0.0]);
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Pairwise::new`](crate::Pairwise::new) and [`solve`](Self::solve), naming the series;
    /// and for [`Goal::Both`](crate::Goal::Both).
    pub fn solve_pairs(
        &self,
        xs: &[Grid<'_>],
        ys: Option<&[Grid<'_>]>,
        metric: Metric,
    ) -> Result<Vec<f64>> {
        self.under(&*self.rules.for_series()?).score_pairs(xs, ys, metric)
    }

    fn score_pairs(
        &self,
        xs: &[Grid<'_>],
        ys: Option<&[Grid<'_>]>,
        metric: Metric,
    ) -> Result<Vec<f64>> {
        let xs = &SeriesList::new("xs", xs, metric, self)?;
        let others = ys.map(|ys| SeriesList::new("ys", ys, metric, self)).transpose()?;
        let ys = others.as_ref().unwrap_or(xs);
        let mut comparisons = Comparisons::new(self, xs, ys, metric)?;
        // Threads write scattered entries, each its own.
        let scores = matrix((xs.len(), ys.len()), AtomicU64::default)?;

        let mut strides = (ys.len(), 1);
        let lanes_used =
            |xs: &SeriesList, ys: &SeriesList| xs.len() * ys.len().next_multiple_of(LANES);
        if comparisons.recurrence.is_some() && lanes_used(ys, xs) < lanes_used(xs, ys) * 7 / 8 {
            (comparisons, strides) = (comparisons.swapped(), (1, ys.len()));
        }
        let is_symmetric = others.is_none() && comparisons.is_symmetric;
        let (goal, entries) = (self.rules.goal(), scores.as_slice());
        self.fill(&comparisons, is_symmetric, move |x, y, score| {
            entries[x * strides.0 + y * strides.1].store(signed(goal, score).to_bits(), Relaxed);
        })?;
        Ok(scores.into_iter().map(|bits| f64::from_bits(bits.into_inner())).collect())
    }

    /// Calls `put(x, y, score)` for every pair. If the scores are symmetric, each is found only once.
    fn fill(
        &self,
        comparisons: &Comparisons,
        is_symmetric: bool,
        put: impl Fn(usize, usize, f64) + Clone + Sync,
    ) -> Result<()> {
        let (xs, ys) = (comparisons.xs.by_length(), comparisons.ys.by_length());
        let groups = comparisons.groups(&ys);
        let scheduler = Scheduler::new(self, comparisons.work(self), (xs.len() * ys.len()) as u64);
        let height = xs.len() * groups.len() / (ITEMS_PER_THREAD * scheduler.threads());
        let stacks: Vec<_> = xs.chunks(height.clamp(1, MOST_XS)).collect();

        scheduler.run(stacks.len() * groups.len(), false, |item| {
            let (stack, group) = (item.index / groups.len(), &groups[item.index % groups.len()]);
            // Each item clones `put`, since a shared one's captures would be read again after each
            // atomic store.
            let put = put.clone();
            let (mut scorer, mut pairs) = (Scorer::new(comparisons, item.solver), 0);
            for (place, &x) in (stack * stacks[0].len()..).zip(stacks[stack]) {
                if is_symmetric && place >= group.places.end {
                    break;
                }
                let is_mirrored = is_symmetric && place < group.places.start;
                let scores = scorer.score(x, group, f64::INFINITY)?;
                for (&y, &score) in group.members.iter().zip(&scores) {
                    put(x, y, score);
                    if is_mirrored {
                        put(y, x, score);
                    }
                }
                pairs += group.members.len() * if is_mirrored { 2 } else { 1 };
            }
            scheduler.advance(pairs);
            Ok(())
        })?;
        Ok(())
    }
}
