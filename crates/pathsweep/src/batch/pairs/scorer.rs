//! Scoring one series against a few others: in lanes where the rules allow, or else one by one.

use std::ops::Range;

use super::kernel::{PairKernel, Pairs};
use super::packed::Packed;
use super::recurrence::Recurrence;
use super::tiles;
use super::ways::{Extent, Ways};
use crate::error::phrase;
use crate::input::{LANES, Series, unpadded};
use crate::runtime::{Reporter, pages};
use crate::{Error, ErrorKind, Goal, Grid, Metric, Pairwise, Result, Solver};

/// A solve of its own fills every lane. That beats a group with fewer members than this, unless the
/// series are so short that beginning a solve is most of the work.
const FEWEST_MEMBERS: usize = 3;
const SHORT: usize = 64;

/// One of the two lists of series, checked.
pub(super) struct SeriesList<'a> {
    name: &'static str,
    pub grids: &'a [Grid<'a>],
    pub series: Vec<Series>,
}

impl<'a> SeriesList<'a> {
    pub fn new(
        name: &'static str,
        grids: &'a [Grid<'a>],
        metric: Metric,
        solver: &Solver,
    ) -> Result<Self> {
        let mut reporter = Reporter::new(solver.watcher);
        // The series are copied, and then packed in lanes or given an envelope, in many small parts.
        let values = |grid: &Grid| grid.rows.saturating_add(4 * LANES).saturating_mul(grid.cols);
        pages::expect::<[f64; 3]>(grids.iter().map(values).fold(0, usize::saturating_add))?;
        let read = |(index, &grid): (usize, &Grid)| {
            reporter.work(grid.rows.saturating_mul(grid.cols))?;
            Series::new(&format_args!("{name}[{index}]"), unpadded(grid), metric)
        };
        Ok(Self { name, grids, series: grids.iter().enumerate().map(read).collect::<Result<_>>()? })
    }

    pub fn len(&self) -> usize {
        self.series.len()
    }

    /// The indices from the shortest series to the longest, so that the members of a group are
    /// about equally long.
    pub fn by_length(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.len()).collect();
        order.sort_by_key(|&index| self.series[index].samples());
        order
    }

    fn samples(&self) -> usize {
        self.series.iter().map(Series::samples).sum()
    }
}

/// What is to be compared, and how.
pub(super) struct Comparisons<'a> {
    pub xs: &'a SeriesList<'a>,
    pub ys: &'a SeriesList<'a>,
    pub metric: Metric,
    /// The rules as the kernel takes them. With neither this nor an `extent`, each pair needs the
    /// ordinary solver.
    pub recurrence: Option<Recurrence>,
    /// Present if the rules have formulas that compile to [`Ways`].
    extent: Option<Extent>,
    /// Whether two series are known to score the same when they change places.
    pub is_symmetric: bool,
    /// Whether the two lists have changed places, so that the ys are the rows of the rules.
    is_swapped: bool,
    longest: usize,
}

impl<'a> Comparisons<'a> {
    pub fn new(
        solver: &Solver,
        xs: &'a SeriesList,
        ys: &'a SeriesList,
        metric: Metric,
    ) -> Result<Self> {
        if solver.rules.goal() == Goal::Both {
            return Err(Error::rules("`goal` both has two answers for each pair of series")
                .advise("choose min or max"));
        }
        let mut named = [xs, ys].into_iter().flat_map(|list| {
            list.series.iter().enumerate().map(|(index, it)| (list.name, index, it.features()))
        });
        let (first, _, features) = named.next().unwrap_or_default();
        if let Some((name, index, found)) = named.find(|&(.., found)| found != features) {
            return Err(Error::input(phrase!(
                "{first}[0] has {features} features but {name}[{index}] has {found}",
                first,
                features,
                name,
                index,
                found
            ))
            .advise("give each series as (samples, features), with the same features"));
        }

        let all = || xs.series.iter().chain(&ys.series);
        let longest = all().map(Series::samples).fold(0, usize::max);
        let largest = all().map(Series::largest).fold(1.0, f64::max);
        let gap = 2.0 * largest;
        // Only the ordinary solver reports an overflow, and subtracts large integers exactly.
        let recurrence = Recurrence::of(solver).filter(|recurrence| {
            recurrence.cannot_overflow(2 * longest, gap * gap * features as f64)
                && !all().any(Series::is_rounded)
        });
        let extent = Extent { metric, longest, largest };
        let is_flat = features == 1 && metric != Metric::Cosine && !all().any(Series::is_rounded);
        let ways = is_flat.then(|| Ways::of(solver, extent)).flatten();
        let is_symmetric = recurrence.is_some_and(|it| it == it.transposed())
            || ways.as_ref().is_some_and(|ways| ways.is_symmetric);
        let extent = ways.map(|_| extent);
        Ok(Self { xs, ys, metric, recurrence, extent, is_symmetric, is_swapped: false, longest })
    }

    /// The same comparisons, with the xs in the lanes.
    pub fn swapped(self) -> Self {
        let recurrence = self.recurrence.map(Recurrence::transposed);
        Self { xs: self.ys, ys: self.xs, recurrence, is_swapped: !self.is_swapped, ..self }
    }

    /// About how long all the comparisons take, in swept cells.
    pub fn work(&self, solver: &Solver) -> usize {
        let features = self.xs.series.first().map_or(0, Series::features);
        let cells = self.xs.samples().saturating_mul(self.ys.samples()).saturating_mul(features);
        match self.recurrence {
            Some(_) => cells / 4,
            None => {
                let pairs = self.xs.len().saturating_mul(self.ys.len());
                solver.work((cells, 1)).saturating_add(solver.work((0, 0)).saturating_mul(pairs))
            }
        }
    }

    /// Cuts `order`, which lists the ys, into the groups that are scored at once.
    pub fn groups<'o>(&self, order: &'o [usize]) -> Vec<SeriesGroup<'o>> {
        let size = if self.recurrence.is_some() || self.extent.is_some() { LANES } else { 1 };
        let group = |(number, members): (usize, &'o [usize])| {
            let is_short = members.iter().all(|&index| self.ys.series[index].samples() <= SHORT);
            let is_packed = self.extent.is_some()
                || (self.recurrence.is_some() && (members.len() >= FEWEST_MEMBERS || is_short));
            let packed = is_packed.then(|| Packed::new(&self.ys.series, members));
            SeriesGroup { members, places: number * size..number * size + members.len(), packed }
        };
        order.chunks(size).enumerate().map(group).collect()
    }
}

/// The ys that are scored against an x at once.
pub(super) struct SeriesGroup<'o> {
    pub members: &'o [usize],
    /// Where the members stand in the order of all the ys.
    pub places: Range<usize>,
    /// The members side by side, if they are scored in lanes.
    pub packed: Option<Packed>,
}

/// Scores pairs on one thread.
pub(super) struct Scorer<'a> {
    comparisons: &'a Comparisons<'a>,
    solver: Solver<'a>,
    kernel: Option<PairKernel<'a>>,
    ways: Option<(Ways<'a>, Reporter<'a>)>,
}

impl<'a> Scorer<'a> {
    pub fn new(comparisons: &'a Comparisons<'a>, solver: Solver<'a>) -> Self {
        let needed = PairKernel::memory(comparisons.longest);
        let fits = needed <= solver.settings.memory && pages::are_there(needed as u128);
        let kernel = comparisons.recurrence.filter(|_| fits).map(|recurrence| {
            let reporter = Reporter::new(solver.watcher);
            PairKernel::new(recurrence, comparisons.metric, solver.settings.backend, reporter)
        });
        let ways = comparisons.extent.and_then(|extent| Ways::of(&solver, extent));
        let ways =
            ways.filter(|ways| tiles::memory(ways, comparisons.longest) <= solver.settings.memory);
        let ways = ways.map(|ways| (ways, Reporter::new(solver.watcher)));
        Self { comparisons, solver: solver.path(false), kernel, ways }
    }

    /// The score of `xs[x]` against each member of `group`, negated under `max`, and infinite where
    /// there is no path. A score above `limit` may come out greater than it is.
    pub fn score(&mut self, x: usize, group: &SeriesGroup, limit: f64) -> Result<[f64; LANES]> {
        let Comparisons { xs, recurrence, .. } = self.comparisons;
        if let (Some(kernel), Some(ys)) = (&mut self.kernel, &group.packed) {
            let can_prune = limit.is_finite() && recurrence.is_some_and(|it| it.only_grows());
            let limit = if can_prune { limit } else { f64::INFINITY };
            return kernel.solve(Pairs { x: &xs.series[x], ys, limit });
        }
        if let (Some((ways, reporter)), Some(ys)) = (&mut self.ways, &group.packed)
            && let Some(scores) =
                tiles::scores(ways, (&xs.series[x], ys), self.solver.settings.backend, reporter)?
        {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("formulas in lanes"));
            return Ok(scores);
        }
        let mut scores = [f64::INFINITY; LANES];
        for (score, &y) in scores.iter_mut().zip(group.members) {
            *score = self.score_alone(x, y)?;
        }
        Ok(scores)
    }

    fn score_alone(&self, x: usize, y: usize) -> Result<f64> {
        let Comparisons { xs, ys, metric, is_swapped, .. } = *self.comparisons;
        let ((xs, x), (ys, y)) = if is_swapped { ((ys, y), (xs, x)) } else { ((xs, x), (ys, y)) };
        let costs = Pairwise::padded(xs.grids[x], ys.grids[y], metric)?;
        match self.solver.solve(&costs) {
            Ok(solution) => Ok(signed(self.solver.rules.goal(), solution.best().score().to_f64())),
            Err(error) if error.kind() == ErrorKind::NoPath => Ok(f64::INFINITY),
            Err(error) => Err(error.within(format!("{}[{x}] and {}[{y}]", xs.name, ys.name))),
        }
    }
}

/// Turns a score into one whose least is the best, or back. Zero is never negative, as in a solve.
pub(super) fn signed(goal: Goal, score: f64) -> f64 {
    (if goal == Goal::Max { -score } else { score }) + 0.0
}
