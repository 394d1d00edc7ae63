//! The windows of a long series that are most like a query: the question of the UCR suite.
//!
//! A [`Screen`] rules out most windows by a lower bound, eight neighbours at a time. Those that
//! pass are scored exactly, a window to a lane, and [`Picks`] keeps the best that do not overlap. The
//! bound works from running sums, but a score never does, so an offset costs it no digits.

mod picks;
mod screen;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use picks::Picks;
use screen::Screen;

use super::kernel::{PairKernel, Pairs};
use super::packed::Packed;
use super::recurrence::Recurrence;
use crate::error::phrase;
use crate::input::{CacheLine, LANES, Series, unpadded};
use crate::runtime::Reporter;
use crate::simd::{Backend, Element, autovectorize};
use crate::{Error, Grid, Metric, Progress, Result, Solver};

/// No score overflows while the values are below this.
const HUGE: f64 = 1e140;

/// What [`Solver::search`] looks for. By default it is the one best window, normalised, with no band.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search {
    count: Option<usize>,
    max_score: Option<f64>,
    band: Option<usize>,
    normalize: bool,
}

impl Default for Search {
    fn default() -> Self {
        Self { count: None, max_score: None, band: None, normalize: true }
    }
}

impl Search {
    /// The most windows to find.
    pub fn count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Finds only windows that score at most this; and all of those, unless there is a `count`.
    pub fn max_score(self, score: f64) -> Self {
        Self { max_score: Some(score), ..self }
    }

    /// How many samples the warping may shift a sample by.
    pub fn band(self, radius: usize) -> Self {
        Self { band: Some(radius), ..self }
    }

    /// Whether each feature of the query and of each window is first brought to a mean of 0 and a
    /// deviation of 1. A flat one becomes zeros.
    pub fn normalize(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }
}

/// A window that [`Solver::search`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occurrence {
    /// Its first sample.
    pub start: usize,
    /// One past its last sample.
    pub stop: usize,
    /// The least sum of squared distances along a warping between it and the query.
    pub score: f64,
}

impl Solver<'_> {
    /// Scores each window of `series` that is as long as `query`, by time warping under squared
    /// distances. It takes the best, drops the windows that overlap that, and repeats. The earliest
    /// wins a tie.
    ///
    /// The answer is exact, and the memory does not grow with the series, which is read where it lies.
    /// Both have a row for each sample. This solver's rules play no part, and it uses one thread.
    ///
    /// ```
    /// use pathsweep::{Grid, Rules, Search, Solver};
    ///
    /// let (query, series) = (Grid::new(&[0, 1, 0], (3, 1))?, Grid::new(&[5, 6, 7, 9, 7, 6], (6, 1))?);
    /// let found = Solver::new(&Rules::default()).search(query, series, Search::default().band(1))?;
    /// assert_eq!((found[0].start, found[0].stop, found[0].score), (2, 5, 0.0));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is masked or not finite, other than NaN that pads an end; if the features differ;
    /// or if the query is the longer.
    pub fn search(
        &self,
        query: Grid<'_>,
        series: Grid<'_>,
        search: Search,
    ) -> Result<Vec<Occurrence>> {
        let (query, series, backend) = (unpadded(query), unpadded(series), self.settings.backend);
        // Progress counts windows, whichever part of the work calls the watcher.
        let (starts, done) = ((series.rows + 1).saturating_sub(query.rows), AtomicU64::new(0));
        let watcher = |_| {
            let progress = Progress { done: done.load(Relaxed), total: Some(starts as u64) };
            self.watcher.map_or(ControlFlow::Continue(()), |watcher| watcher(progress))
        };
        let mut reporter = Reporter::new(Some(&watcher));
        check_values("the query", query, backend, &mut reporter)?;
        check_values("the series", series, backend, &mut reporter)?;
        check_shapes(query, series)?;
        if search.max_score.is_some_and(f64::is_nan) {
            return Err(Error::rules("`max-score` is NaN").advise("give a number"));
        }
        let (length, features) = query.shape();
        let needed = PairKernel::memory(length) + 4 * size_of::<CacheLine>() * length * features;
        self.settings.budget().afford("a query this long", needed as u128)?;

        let mut windows = Windows::new(query.shape(), search.normalize, backend);
        let query = &windows.prepared(query)?;
        let mut screen = Screen::new(query, search.band, search.normalize, backend);
        let (recurrence, own) = (Recurrence::plain(search.band), Reporter::new(Some(&watcher)));
        let mut kernel = PairKernel::new(recurrence, Metric::SqEuclidean, backend, own);
        let count = search.count.unwrap_or(search.max_score.map_or(1, |_| usize::MAX));
        let mut picks = Picks::new(length, count, search.max_score.unwrap_or(f64::MAX));

        for first in (0..starts).step_by(length) {
            if picks.limit() < 0.0 {
                break;
            }
            let in_block = length.min(starts - first);
            done.store(first as u64, Relaxed);
            reporter.work(in_block * features)?;
            screen.load(series.window(first..first + in_block + length - 1, 0..features));
            while let Some(offset) = screen.next_within(picks.limit()) {
                reporter.work(length * features)?;
                windows.push(first + offset, |feature| screen.values(feature, offset));
                if windows.starts.len() == LANES {
                    windows.score(query, &mut kernel, &mut picks)?;
                }
            }
        }
        windows.score(query, &mut kernel, &mut picks)?;
        Ok(picks.finish())
    }
}

fn check_values(name: &str, grid: Grid, backend: Backend, reporter: &mut Reporter) -> Result<()> {
    if grid.is_empty() || grid.walls.is_some() {
        let fault = if grid.is_empty() { "is empty" } else { "is masked" };
        return Err(Error::input(phrase!("{name} {fault}", name, fault))
            .advise("give a number for each sample"));
    }
    let limit = if grid.cells.kind().is_float() { HUGE } else { f64::EXACT };
    let Some((sample, feature)) = grid.find_outside(-limit..=limit, backend, reporter)? else {
        return Ok(());
    };
    let value = grid.get(sample, feature).map_or(f64::NAN, |value| value.to_f64());
    let remedy = match value.is_finite() {
        true => "subtract an offset, or scale the values down",
        false => "fill it in, or search the parts on either side of it",
    };
    Err(Error::input(phrase!(
        "sample {sample} of {name} holds {value}",
        sample,
        name,
        value = format!("{value:?}")
    ))
    .advise(remedy))
}

fn check_shapes(query: Grid, series: Grid) -> Result<()> {
    if query.cols != series.cols {
        let message = phrase!(
            "the query has {cols} features but the series has {of_series}",
            cols = query.cols,
            of_series = series.cols
        );
        return Err(Error::input(message).advise("give each as (samples, features)"));
    }
    if query.rows > series.rows {
        let message = phrase!(
            "the query has {rows} samples but the series only {of_series}",
            rows = query.rows,
            of_series = series.rows
        );
        return Err(Error::input(message).advise("give the shorter one first"));
    }
    Ok(())
}

/// The windows that wait to be scored, one to a lane.
struct Windows {
    packed: Packed,
    starts: Vec<usize>,
    features: usize,
    normalize: bool,
    backend: Backend,
}

impl Windows {
    fn new((length, features): (usize, usize), normalize: bool, backend: Backend) -> Self {
        let lines = vec![CacheLine::ZEROS; length * features];
        let packed = Packed { lines, lengths: [length; LANES], width: length, is_even: true };
        Self { packed, starts: Vec::new(), features, normalize, backend }
    }

    /// The query, normalised by the same steps as a window, so that a copy of it scores exactly 0.
    fn prepared(&mut self, query: Grid) -> Result<Series> {
        let raw = Series::new(&"the query", query, Metric::SqEuclidean)?;
        self.packed = Packed::new(&[raw], &[0]);
        self.normalise();
        let values: Vec<_> = self.packed.lines.iter().map(|line| line.0[0]).collect();
        Series::new(&"the query", Grid::new(&values, query.shape())?, Metric::SqEuclidean)
    }

    fn push<'v>(&mut self, start: usize, values: impl Fn(usize) -> &'v [f64]) {
        let lane = self.starts.len();
        for feature in 0..self.features {
            let lines = self.packed.lines[feature..].iter_mut().step_by(self.features);
            lines.zip(values(feature)).for_each(|(line, &value)| line.0[lane] = value);
        }
        self.starts.push(start);
    }

    /// Offers each window to `picks`, and empties the lanes.
    fn score(&mut self, query: &Series, kernel: &mut PairKernel, picks: &mut Picks) -> Result<()> {
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("windows in lanes"));
        self.normalise();
        let scores = kernel.solve(Pairs { x: query, ys: &self.packed, limit: picks.limit() })?;
        self.starts.drain(..).zip(scores).for_each(|(start, score)| picks.offer(start, score));
        Ok(())
    }

    /// Each lane is first taken relative to its first sample. That is exact under a large offset, and
    /// leaves a flat window exactly zero.
    fn normalise(&mut self) {
        let (features, length) = (self.features, self.packed.width as f64);
        for feature in (0..features).filter(|_| self.normalize) {
            let lines = &mut self.packed.lines[feature..];
            autovectorize!(self.backend, {
                let (origins, mut sums, mut squares) = (lines[0].0, [0.0; LANES], [0.0; LANES]);
                for line in lines.iter().step_by(features) {
                    (0..LANES).for_each(|lane| sums[lane] += line.0[lane] - origins[lane]);
                }
                let means = sums.map(|sum| sum / length);
                for line in lines.iter_mut().step_by(features) {
                    for lane in 0..LANES {
                        line.0[lane] = line.0[lane] - origins[lane] - means[lane];
                        squares[lane] += line.0[lane] * line.0[lane];
                    }
                }
                let scales = squares.map(|sum| scale(sum / length));
                for line in lines.iter_mut().step_by(features) {
                    (0..LANES).for_each(|lane| line.0[lane] *= scales[lane]);
                }
            });
        }
    }
}

/// What brings values of this `variance` to a deviation of 1; or 0, if they are flat.
#[inline(always)]
fn scale(variance: f64) -> f64 {
    if variance >= f64::MIN_POSITIVE { 1.0 / variance.sqrt() } else { 0.0 }
}
