//! The average of some series under time warping: Petitjean's DTW barycentre averaging.

use super::recurrence::MOVES;
use super::scorer::{Comparisons, SeriesGroup, SeriesList};
use super::tracer::Tracer;
use crate::area::Pos;
use crate::batch::scheduler::Scheduler;
use crate::input::Series;
use crate::machine::Machine;
use crate::runtime::Reporter;
use crate::{Error, Goal, Grid, Metric, Pairwise, Result, Solver};

const METRIC: Metric = Metric::SqEuclidean;
/// The most scores that are held at once while looking for the medoid.
const MOST_SCORES: usize = 1 << 24;

impl Solver<'_> {
    /// A series whose squared distances to `xs`, once each is warped to it, have a low sum. It comes
    /// sample after sample, each with the features of `xs`.
    ///
    /// It begins as `init`, or else as the medoid: the first of `xs` with the least such sum. Each of
    /// the `iterations` warps all the series to it, and moves each of its samples to the mean of
    /// those that it was paired with. They stop early if nothing moves. The series are as for
    /// [`solve_pairs`](Self::solve_pairs), and the average is the rows of the rules.
    ///
    /// ```
    /// use pathsweep::{Grid, Rules, Solver};
    ///
    /// let series = [Grid::new(&[0, 4, 0, 0], (4, 1))?, Grid::new(&[0, 0, 6, 0], (4, 1))?];
    /// let average = Solver::new(&Rules::default()).barycenter(&series, None, 30)?;
    /// assert_eq!(average, [0.0, 5.0, 0.0, 0.0]);
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_pairs`](Self::solve_pairs); if there are no series, or the goal is not the
    /// least; and [`NoPath`](crate::ErrorKind::NoPath) if a series cannot be warped to the average.
    pub fn barycenter(
        &self,
        xs: &[Grid<'_>],
        init: Option<Grid<'_>>,
        iterations: usize,
    ) -> Result<Vec<f64>> {
        let rules = self.rules.for_series()?;
        let solver = &self.under(&rules).path(true);
        if rules.goal() != Goal::Min {
            let refusal = Error::rules("an average is as near to its series as it can be");
            return Err(refusal.suggest("ask for the least score", "goal", "min"));
        }
        if xs.is_empty() {
            return Err(
                Error::input("xs is empty").advise("give it at least one series to average")
            );
        }
        let all = SeriesList::new("xs", xs, METRIC, solver)?;
        let init = [init.map_or_else(|| medoid(solver, xs), Ok)?];
        let init = SeriesList::new("init", &init, METRIC, solver)?;
        let comparisons = Comparisons::new(solver, &init, &all, METRIC)?;
        let order = all.by_length();
        let groups = comparisons.groups(&order);
        let radius = traced_band(&comparisons, rules.machine());

        let first = &init.series[0];
        let shape = (first.samples(), first.features());
        let mut values: Vec<_> =
            (0..shape.0 * shape.1).map(|at| first.value(at / shape.1, at % shape.1)).collect();
        // Keeping the choices and walking back takes about twice the work of a score.
        let total = (iterations as u64).saturating_mul(xs.len() as u64);
        let scheduler = Scheduler::new(solver, comparisons.work(solver).saturating_mul(2), total);
        for _ in 0..iterations {
            let grid = Grid::new(&values, shape)?;
            let average =
                Average { grid, series: Series::new(&"the average", grid, METRIC)?, radius };
            let parts = scheduler.run(groups.len(), false, |item| {
                let group = &groups[item.index];
                scheduler.advance(group.members.len());
                average.pair_with(&all, group, item.solver)
            })?;
            let means = PairedSums::means(parts.into_iter().flatten(), &values, shape);
            if means == values {
                break;
            }
            values = means;
        }
        Ok(values)
    }
}

/// The first series with the least sum of scores against all.
fn medoid<'a>(solver: &Solver, xs: &[Grid<'a>]) -> Result<Grid<'a>> {
    let mut sums = Vec::with_capacity(xs.len());
    for rows in xs.chunks((MOST_SCORES / xs.len()).max(1)) {
        let scores = solver.solve_pairs(rows, (rows.len() < xs.len()).then_some(xs), METRIC)?;
        sums.extend(scores.chunks(xs.len()).map(|row| row.iter().sum::<f64>()));
    }
    let least = (0..xs.len()).min_by(|&a, &b| sums[a].total_cmp(&sums[b]));
    Ok(xs[least.unwrap_or_default()])
}

/// The radius of the band, if a [`Tracer`] finds the same paths as this `machine`, ties and all. The
/// inner `None` means that there is no band.
fn traced_band(comparisons: &Comparisons, machine: &Machine) -> Option<Option<usize>> {
    let has_its_order = machine.motion.steps() == MOVES && !machine.transposed;
    comparisons.recurrence.filter(|it| has_its_order && !it.is_weighted()).map(|it| it.band)
}

/// The average as it stands in one iteration.
struct Average<'a> {
    grid: Grid<'a>,
    series: Series,
    /// See [`traced_band`].
    radius: Option<Option<usize>>,
}

impl Average<'_> {
    /// Warps each member of `group` to the average, in lanes if the rules and the budget allow.
    fn pair_with(
        &self,
        all: &SeriesList,
        group: &SeriesGroup,
        solver: Solver,
    ) -> Result<PairedSums> {
        let mut sums = PairedSums::new(self.grid.shape());
        let tracer = (group.packed.as_ref().zip(self.radius))
            .map(|(packed, radius)| Tracer::new(&self.series, packed, radius));
        if let Some(mut tracer) = tracer.filter(|it| it.memory() <= solver.settings.memory) {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("paths in lanes"));
            tracer.sweep(solver.settings.backend, &mut Reporter::new(solver.watcher))?;
            for (lane, &index) in group.members.iter().enumerate() {
                tracer.path(lane).for_each(|cell| sums.add(cell, &all.series[index]));
            }
            return Ok(sums);
        }
        for &index in group.members {
            let costs = Pairwise::padded(self.grid, all.grids[index], METRIC)?;
            let solution = solver.solve(&costs).map_err(|it| it.within(format!("xs[{index}]")))?;
            let path = solution.best().path().unwrap_or_default();
            path.iter().rev().for_each(|&cell| sums.add(cell, &all.series[index]));
        }
        Ok(sums)
    }
}

/// For each sample of the average, the sum and the number of the samples that it was paired with.
struct PairedSums {
    totals: Vec<f64>,
    counts: Vec<usize>,
}

impl PairedSums {
    fn new((samples, features): Pos) -> Self {
        Self { totals: vec![0.0; samples * features], counts: vec![0; samples] }
    }

    #[inline]
    fn add(&mut self, (row, col): Pos, series: &Series) {
        self.counts[row] += 1;
        for feature in 0..series.features() {
            self.totals[row * series.features() + feature] += series.value(col, feature);
        }
    }

    /// Adds the `parts` in their order, so that the threads play no part in the rounding. A sample
    /// that every path stepped over keeps its `old` value.
    fn means(parts: impl Iterator<Item = Self>, old: &[f64], shape: Pos) -> Vec<f64> {
        let mut whole = Self::new(shape);
        for part in parts {
            whole.totals.iter_mut().zip(part.totals).for_each(|(total, more)| *total += more);
            whole.counts.iter_mut().zip(part.counts).for_each(|(count, more)| *count += more);
        }
        let mean = |at: usize| match whole.counts[at / shape.1] {
            0 => old[at],
            count => whole.totals[at] / count as f64,
        };
        (0..old.len()).map(mean).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::simd::Backend;
    use crate::tests::cases::pick;
    use crate::tests::{coverage, for_seeds};
    use crate::{Engine, ErrorKind, Grid, Preset, Rules, Solver};

    #[test]
    fn lanes_give_the_average_that_plain_solves_do() {
        for_seeds(40, |rng| {
            // Whole numbers tie often, and their sums are exact in any order.
            let (features, shortest) = (pick(rng, &[1, 1, 3]), pick(rng, &[1, 12]));
            let values: Vec<Vec<_>> = (0..rng.usize(2..20))
                .map(|_| (0..features * rng.usize(shortest..=12)).map(|_| rng.i32(0..4)).collect())
                .collect();
            let xs: Vec<_> = values
                .iter()
                .map(|it| Grid::new(it, (it.len() / features, features)).unwrap())
                .collect();
            let band = pick(rng, &[None, Some(0), Some(2)]);
            let rules = band.into_iter().fold(Rules::builder(), |it, band| it.band(band));
            let (rules, init) = (rules.build().unwrap(), rng.bool().then_some(xs[1]));
            let average = |solver: Solver| solver.barycenter(&xs, init, 3).unwrap();
            let expected = average(Solver::new(&rules).engine(Engine::Table));
            for backend in Backend::all() {
                assert_eq!(average(Solver::new(&rules).on(backend)), expected, "{backend:?}");
            }
            assert_eq!(average(Solver::new(&rules).eagerly(3)), expected);
        });
        coverage::assert_ran(&[("paths in lanes", 60 * Backend::all().count())]);
    }

    #[test]
    fn a_series_that_cannot_be_warped_is_named() {
        let xs = [Grid::new(&[1, 2], (2, 1)).unwrap(), Grid::new(&[1, 2, 3], (3, 1)).unwrap()];
        let rules = Rules::builder().preset(Preset::Align).goal(crate::Goal::Min).build().unwrap();
        let error = Solver::new(&rules).barycenter(&xs, Some(xs[0]), 1).unwrap_err();
        assert_eq!((error.kind(), &error.to_string()[..5]), (ErrorKind::NoPath, "xs[1]"));
    }
}
