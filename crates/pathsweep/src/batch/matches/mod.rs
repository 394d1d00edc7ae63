//! The best few paths that share no column.

mod search;
mod spread;
#[cfg(test)]
mod tests;
mod walled;

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use search::MatchSearch;
use spread::Spread;
use walled::{Replayable, View, Walled};

use super::scheduler::cancelled;
use crate::area::Pos;
use crate::error::phrase;
use crate::input::Supply;
use crate::runtime::{Reporter, afford, pages};
use crate::{Best, Error, ErrorKind, Goal, Input, Place, Progress, Result, Rules, Solver};

impl Solver<'_> {
    /// Finds the best path, walls off every column from its least to its greatest, and repeats, until
    /// there are `count` paths or none is left. They come with their cells, the best first.
    ///
    /// To search a long series for a short query, make the query the rows, and let paths run from
    /// [`Top`](crate::Place::Top) to [`Bottom`](crate::Place::Bottom). All the matches then take
    /// about one pass over the grid, if no move goes up or straight left, and no rule names a place
    /// in the grid, as `band` and `via` do. Any other rules take one solve for each match.
    ///
    /// Under `transpose`, rows are walled off. A [`RowSource`](crate::RowSource) is first read into
    /// memory, within half the budget. A score for each column is outside the budget.
    ///
    /// ```
    /// use pathsweep::{Grid, Metric, Pairwise, Place, Preset, Rules, Solver};
    ///
    /// let (query, series) = (Grid::new(&[1, 5], (2, 1))?, Grid::new(&[9, 2, 5, 9, 1, 5], (6, 1))?);
    /// let rules = Rules::builder().preset(Preset::Corner).start(Place::Top).end(Place::Bottom).build()?;
    /// let found = Solver::new(&rules).matches(&Pairwise::new(query, series, Metric::Euclidean)?, 2)?;
    /// assert_eq!(found[0].path(), Some(&[(0, 4), (1, 5)][..]));
    /// assert_eq!(found[1].path(), Some(&[(0, 1), (1, 2)][..]));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), except that the lack of a path is no error. It also refuses
    /// [`Goal::Both`], and a `band` on a grid so wide that the band would not limit the warping.
    pub fn matches<'i>(&self, input: impl Into<Input<'i>>, count: usize) -> Result<Vec<Best>> {
        self.find_matches(input.into(), Wanted { count, max_score: f64::INFINITY })
    }

    /// Those of the [`matches`](Self::matches) that score at most `max_score`. For all of them, give
    /// a `count` of [`usize::MAX`].
    ///
    /// # Errors
    /// As for [`matches`](Self::matches); and if `max_score` is NaN, or the goal is not the least.
    pub fn matches_within<'i>(
        &self,
        input: impl Into<Input<'i>>,
        count: usize,
        max_score: f64,
    ) -> Result<Vec<Best>> {
        if self.rules.goal() != Goal::Min {
            let message = "`max-score` drops the worst matches only if the `goal` is min";
            return Err(Error::rules(message).advise("leave it out, or negate the cells"));
        }
        if max_score.is_nan() {
            return Err(Error::rules("`max-score` is NaN").advise("give a number"));
        }
        self.find_matches(input.into(), Wanted { count, max_score })
    }

    fn find_matches(&self, Input { cells, grids }: Input, wanted: Wanted) -> Result<Vec<Best>> {
        if self.rules.goal() == Goal::Both {
            return Err(Error::rules("matches are for one `goal`")
                .advise("ask for min and for max in turn"));
        }
        let warping = cells.is_between_series().then(|| open_ended(self.rules)).transpose()?;
        let (names, grids): (Vec<_>, Vec<_>) = grids.into_iter().unzip();
        let supplies: Vec<_> = [cells].into_iter().chain(grids).collect();
        let sources = supplies.iter().filter(|supply| matches!(supply, Supply::Source(_))).count();
        let (memory, reporter) = (self.settings.memory, &mut Reporter::new(self.watcher));
        let store = |supply| Replayable::new(supply, self, 2 * sources, reporter);
        let mut stored = supplies.into_iter().map(store).collect::<Result<Vec<_>>>()?;
        let views = stored.iter_mut().map(Replayable::view).collect::<Result<Vec<_>>>()?;

        let solver = self.under(warping.as_deref().unwrap_or(self.rules));
        let solver = solver.less_memory(if sources > 0 { memory.div_ceil(2) } else { 0 });
        let field = Field::new(solver, views[0], names.iter().zip(&views[1..]).collect())?;
        check_band(solver.rules, field.shape())?;
        let found = field.matches(wanted, reporter);
        // A solve that is refused names its own need, which is only half of a budget that works.
        let need = found.as_ref().err().and_then(|error| error.budget_needed());
        if let Some(need) = need.filter(|_| sources > 0) {
            afford("finding these matches", 2 * need, memory)?;
        }
        found
    }
}

/// When to stop finding matches.
#[derive(Clone, Copy)]
struct Wanted {
    count: usize,
    max_score: f64,
}

/// The rules for two series. If they get time warping by default, it runs from the top to the bottom.
fn open_ended(rules: &Rules) -> Result<Cow<'_, Rules>> {
    let Cow::Owned(warping) = rules.for_series()? else { return Ok(Cow::Borrowed(rules)) };
    let edges = Rules::builder().start(Place::Top).end(Place::Bottom);
    edges.overlay(warping.to_builder()).build().map(Cow::Owned)
}

/// Refuses a `band` that would not limit a match. A band is widened to hold both corners of the
/// grid, so in a long series it holds any warping.
fn check_band(rules: &Rules, (rows, cols): Pos) -> Result<()> {
    let is_free = rules.starts().contains(&Place::Top) || rules.ends().contains(&Place::Bottom);
    if is_free && rules.band().is_some_and(|radius| cols.saturating_sub(rows) > radius) {
        let message = phrase!(
            "`band` lies round the diagonal of the whole {rows} x {cols} grid, so it would not limit how a match warps",
            rows,
            cols
        );
        return Err(Error::rules(message).advise("call `search`, whose `band` does").suggest(
            "limit the slope",
            "moves",
            "1:1,1:1+0:1,1:1+1:0",
        ));
    }
    Ok(())
}

/// The grid, with the columns that matches have taken so far. Rows and columns are the rules' own.
struct Field<'a> {
    solver: Solver<'a>,
    cells: View<'a>,
    grids: Vec<(&'a String, &'a View<'a>)>,
    /// For each column, 1 if a match has taken it, or else 0.
    taken: Vec<u8>,
    /// How many cells the solves so far have covered, for the watcher's progress.
    done: AtomicU64,
}

impl<'a> Field<'a> {
    fn new(
        solver: Solver<'a>,
        cells: View<'a>,
        grids: Vec<(&'a String, &'a View<'a>)>,
    ) -> Result<Self> {
        let mut field = Self { solver, cells, grids, taken: Vec::new(), done: AtomicU64::new(0) };
        field.taken = pages::try_zeroed(field.shape().1)?;
        Ok(field)
    }

    fn shape(&self) -> Pos {
        self.turn(self.cells.lazy().shape())
    }

    /// From the input's rows and columns to the rules', or back.
    fn turn<T>(&self, (row, col): (T, T)) -> (T, T) {
        if self.solver.rules.is_transposed() { (col, row) } else { (row, col) }
    }

    fn matches(mut self, wanted: Wanted, reporter: &mut Reporter) -> Result<Vec<Best>> {
        let mut next: Box<dyn FnMut() -> Result<Option<Best>>> =
            match Spread::of(&self.solver, self.shape()) {
                Some(spread) if wanted.count > 0 => {
                    let mut search = MatchSearch::new(self, spread, reporter)?;
                    Box::new(move || search.next())
                }
                _ => Box::new(move || self.next()),
            };
        let mut found = Vec::new();
        while found.len() < wanted.count
            && let Some(best) = next()?.filter(|best| best.score().to_f64() <= wanted.max_score)
        {
            found.push(best);
        }
        Ok(found)
    }

    /// The next match, by a solve of the whole grid.
    fn next(&mut self) -> Result<Option<Best>> {
        let best = self.best(self.solver.rules, 0..self.taken.len(), true)?;
        best.iter().for_each(|best| _ = self.take(best));
        Ok(best)
    }

    /// Walls off the columns of a match, and gives them.
    fn take(&mut self, best: &Best) -> Range<usize> {
        let cols = || best.path().unwrap_or_default().iter().map(|&cell| self.turn(cell).1);
        let cols = cols().min().unwrap_or_default()..cols().max().map_or(0, |last| last + 1);
        self.taken[cols.clone()].fill(1);
        cols
    }

    /// The best path under `rules` on a grid of only these `cols`, in the whole grid's coordinates.
    fn best(&self, rules: &Rules, cols: Range<usize>, with_path: bool) -> Result<Option<Best>> {
        let (down, right) = self.turn((0, cols.start));
        match self.ask(rules, cols, &|solver, input| solver.path(with_path).solve(input)) {
            Ok(solution) => {
                let mut best = solution.into_answers().swap_remove(0);
                best.path.iter_mut().flatten().for_each(|at| *at = (at.0 + down, at.1 + right));
                Ok(Some(best))
            }
            Err(error) if error.kind() == ErrorKind::NoPath => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Asks a `question` under `rules` of a grid of only these `cols`.
    fn ask<R>(
        &self,
        rules: &Rules,
        cols: Range<usize>,
        question: &dyn Fn(Solver, Input) -> Result<R>,
    ) -> Result<R> {
        let before = self.done.fetch_add(self.shape().0 as u64 * cols.len() as u64, Relaxed);
        let watcher = |Progress { done, total }| {
            let progress = Progress { done: before + done, total: total.map(|it| before + it) };
            self.solver.watcher.map_or(ControlFlow::Continue(()), |watcher| watcher(progress))
        };
        // A small solve never calls its watcher, and there may be a great many.
        if watcher(Progress { done: 0, total: None }).is_break() {
            return Err(cancelled());
        }
        let is_whole = cols.len() == self.taken.len() && !self.taken.contains(&1);
        let walled = Walled {
            cells: self.cells.lazy(),
            first: cols.start,
            taken: &self.taken[cols],
            transposed: rules.is_transposed(),
        };
        let cells = if is_whole { self.cells.supply() } else { Supply::Lazy(&walled) };
        let grids = self.grids.iter().map(|&(name, grid)| (name.clone(), grid.supply())).collect();
        question(Solver { rules, ..self.solver }.watch(&watcher), Input { cells, grids })
    }
}
