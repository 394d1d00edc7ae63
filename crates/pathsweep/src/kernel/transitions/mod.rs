//! The kernel for `transitions`, which is Viterbi's recurrence.
//!
//! ```text
//! best[row][b] = min over the columns a of best[row - 1][a] + (cell + transitions[a][b])
//! ```
//!
//! Each vector of columns `b` keeps a list of just the columns `a` that may lead into it. So a
//! banded matrix costs its band, and every list is read from memory in order. Under a dense
//! matrix, each row tries only a [`shortlist`] of them.

mod shortlist;

use std::ops::Range;

use fearless_simd::prelude::*;
use shortlist::Shortlist;

use super::Pass;
use super::choices::write_columns;
use crate::Result;
use crate::algebra::{Float, Lane};
use crate::area::Pos;
use crate::runtime::Poll;
use crate::simd::{Backend, load, splat, vectorize};

/// The matrix, cut into groups of one vector of columns entered.
pub(crate) struct Transitions<T> {
    groups: Vec<ColumnWays<T>>,
    /// The number of each column, in the lane type.
    numbers: Vec<T>,
    /// The least penalty out of each column.
    cheapest: Vec<T>,
    /// Whether there are many columns, and every group has them all as sources.
    is_dense: bool,
    /// No finite entry is larger than this.
    pub largest: f64,
}

/// The ways into one vector of columns.
#[derive(Clone)]
struct ColumnWays<T> {
    /// The runs of columns that may lead into any of them, from the lowest.
    sources: Vec<Range<usize>>,
    /// A vector of penalties for each source. The first `padding` values are only there to align
    /// them.
    penalties: Vec<T>,
    padding: usize,
}

impl<T: Float> ColumnWays<T> {
    /// The penalties of each source.
    #[inline(always)]
    fn vectors(&self) -> &[T::Lanes] {
        T::vectors(&self.penalties[self.padding..])
    }
}

/// A row to settle, widened to whole groups.
pub(crate) struct ViterbiRow<'a, T> {
    number: usize,
    /// The scores of the row above, from column 0.
    above: &'a [T],
    /// The column in which `cells`, `scores` and `winners` begin.
    first: usize,
    cells: &'a [T],
    scores: &'a mut [T],
    /// The column that each score comes from.
    winners: &'a mut [u32],
}

/// Settles a row on vectors.
pub(crate) type SettleTransitions<T> =
    fn(Backend, &Transitions<T>, &mut Shortlist<T>, ViterbiRow<T>);

impl<T: Lane> Transitions<T> {
    /// The most bytes for an entry of the matrix.
    pub const ENTRY_BYTES: usize = 2 * size_of::<T>() + 4;

    pub fn new(cols: usize) -> Self {
        let numbers = (0..cols as i64).map(|col| T::from_number(col.into())).collect();
        let group = ColumnWays { sources: Vec::new(), penalties: Vec::new(), padding: 0 };
        let (groups, is_dense) =
            (vec![group; cols.div_ceil(T::LANES)], cols >= shortlist::FEWEST_COLUMNS);
        Self { groups, numbers, cheapest: Vec::with_capacity(cols), is_dense, largest: 0.0 }
    }

    /// Adds the staged `row` of the matrix that leaves column `from`. The rows must come in order.
    pub fn push(&mut self, from: usize, row: &[T]) {
        self.cheapest
            .push(row.iter().fold(T::WALL, |least, &it| if it < least { it } else { least }));
        for (group, penalties) in self.groups.iter_mut().zip(row.chunks(T::LANES)) {
            let is_source = penalties.iter().any(|penalty| !penalty.is_wall());
            self.is_dense &= is_source;
            if is_source {
                match group.sources.last_mut() {
                    Some(run) if run.end == from => run.end += 1,
                    _ => group.sources.push(from..from + 1),
                }
                group.penalties.extend_from_slice(penalties);
                group.penalties.resize(group.penalties.len().next_multiple_of(T::LANES), T::WALL);
            }
        }
    }

    /// Once every row is in, moves each vector to a cache line of its own, so that no load is split.
    pub fn align(&mut self, poll: &mut dyn Poll) -> Result<()> {
        for ColumnWays { penalties, padding, .. } in &mut self.groups {
            penalties.reserve_exact(T::LANES);
            *padding = penalties.as_ptr().align_offset(T::LANES * size_of::<T>()) % T::LANES;
            penalties.splice(..0, std::iter::repeat_n(T::WALL, *padding));
            poll.work(penalties.len())?;
        }
        Ok(())
    }
}

/// Takes the front through a block. Without a `vector` function to settle each row, it goes a cell
/// at a time and checks every sum.
#[inline(never)]
pub(super) fn sweep<T: Lane>(pass: Pass<T>, vector: Option<SettleTransitions<T>>) -> Result<()> {
    let Pass {
        problem,
        backend,
        block,
        transitions,
        front,
        endpoints,
        choices,
        mut record,
        poll,
        ..
    } = pass;
    let transitions = transitions.expect("the sweep loads the transitions");
    let cols = block.area.cols.clone();
    // The row's cells and results, widened to whole groups.
    let whole = cols.start / T::LANES * T::LANES..cols.end.next_multiple_of(T::LANES);
    let within = cols.start - whole.start..cols.end - whole.start;
    let (mut cells, mut winners) = (vec![T::WALL; whole.len()], vec![0; whole.len()]);
    let (mut scores, mut shortlist) = (cells.clone(), Shortlist::new());
    let groups = &transitions.groups[whole.start / T::LANES..whole.end / T::LANES];
    let work: usize = groups.iter().map(|group| group.penalties.len()).sum();

    for (index, row) in block.area.rows.clone().enumerate() {
        cells[within.clone()].copy_from_slice(&block.row(index)[..cols.len()]);
        let (above, first) = (front.row(0, 0), whole.start);
        let line = ViterbiRow {
            number: row,
            above,
            first,
            cells: &cells,
            scores: &mut scores,
            winners: &mut winners,
        };
        match vector {
            Some(settle) => settle(backend, transitions, &mut shortlist, line),
            None => settle_singly(transitions, line, |score, cell, is_reached| {
                poll.work(problem.cols)?;
                problem.checked(score, cell, || is_reached && !endpoints.may_start_afresh(cell))
            })?,
        }
        poll.work(work)?;
        front.begin_row(cols.clone());
        let margin = front.margin;
        front.ring.newest()[margin..][cols.clone()].copy_from_slice(&scores[within.clone()]);
        write_columns(problem, backend, choices, index, &winners[within.clone()]);
        endpoints.start_row(problem, row, front, block.row(index), false);
        endpoints.end_row(problem, row, front);
        if let Some(record) = &mut record {
            record.copy_row(index, front);
        }
    }
    Ok(())
}

pub(super) fn settle<T: Float>(
    backend: Backend,
    transitions: &Transitions<T>,
    shortlist: &mut Shortlist<T>,
    row: ViterbiRow<T>,
) {
    vectorize!(backend, simd => {
        let shortlist = shortlist.make(simd, transitions, &row);
        let ViterbiRow { number, above, first, cells, scores, winners } = row;
        for done in (0..cells.len()).step_by(T::LANES) {
            // Of a matrix that outgrows the cache, the groups that were read last are still there.
            // So the rows go left and right in turn.
            let offset = if number % 2 == 0 { done } else { cells.len() - T::LANES - done };
            let group = &transitions.groups[(first + offset) / T::LANES];
            let (mut arrivals, mut rest) = (Arrivals::<_, T>::new(simd, &cells[offset..]), group.vectors());
            if let Some(sources) = shortlist {
                for source in sources {
                    arrivals.offer(source.number, source.score, &rest[source.col]);
                }
            } else {
                for run in &group.sources {
                    let (before, numbers) = (&above[run.clone()], &transitions.numbers[run.clone()]);
                    let penalties = rest.split_off(..run.len()).expect("each source has its penalties");
                    for ((&before, &number), penalties) in before.iter().zip(numbers).zip(penalties) {
                        arrivals.offer(number, before, penalties);
                    }
                }
            }
            arrivals.best.store_slice(&mut scores[offset..][..T::LANES]);
            winners[offset..][..T::LANES].copy_from_slice(&T::to_columns(arrivals.from)[..T::LANES]);
        }
    });
}

/// The best ways so far into a vector of cells, and the columns that they come from.
struct Arrivals<S: Simd, T: Float> {
    simd: S,
    cells: T::Vector<S>,
    best: T::Vector<S>,
    from: T::Vector<S>,
}

impl<S: Simd, T: Float> Arrivals<S, T> {
    #[inline(always)]
    fn new(simd: S, cells: &[T]) -> Self {
        let (best, from) = (splat(simd, T::WALL), splat(simd, T::ZERO));
        Self { simd, cells: load(simd, cells), best, from }
    }

    /// Tries the ways from column `number`, whose score is `before`.
    #[inline(always)]
    fn offer(&mut self, number: T, before: T, penalties: &T::Lanes) {
        let arrival = (self.cells + load(self.simd, penalties.as_ref())) + before;
        self.from = arrival.simd_lt(self.best).select(splat(self.simd, number), self.from);
        self.best = self.best.min(arrival);
    }
}

/// Settles `row` a cell at a time. `check` is given each best score, its cell, and whether any path
/// gets there.
fn settle_singly<T: Lane>(
    transitions: &Transitions<T>,
    row: ViterbiRow<T>,
    mut check: impl FnMut(T, Pos, bool) -> Result<T>,
) -> Result<()> {
    let ViterbiRow { number, above, first, cells, scores, winners } = row;
    scores.fill(T::WALL);
    for (offset, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_wall()) {
        let (col, mut is_reached) = (first + offset, false);
        let group = &transitions.groups[col / T::LANES];
        let penalties = group.penalties[group.padding..].chunks(T::LANES);
        for (source, penalties) in group.sources.iter().cloned().flatten().zip(penalties) {
            let (before, penalty) = (above[source], penalties[col % T::LANES]);
            if !before.is_wall() && !penalty.is_wall() {
                let score = T::narrow(before.widen() + (cell.widen() + penalty.widen()));
                if score < scores[offset] {
                    (scores[offset], winners[offset]) = (score, source as u32);
                }
                is_reached = true;
            }
        }
        check(scores[offset], (number, col), is_reached)?;
    }
    Ok(())
}
