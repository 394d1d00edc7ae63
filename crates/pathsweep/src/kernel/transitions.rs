//! The kernel for `transitions`, which is Viterbi's recurrence.
//!
//! ```text
//! best[row][b] = min over the columns a of best[row - 1][a] + (cell + transitions[a][b])
//! ```
//!
//! Each vector of columns `b` keeps a list of just the columns `a` that may lead into it. So a
//! banded matrix costs its band, and every list is read from memory in order.

use fearless_simd::prelude::*;

use super::Pass;
use super::choices::write_columns;
use crate::Result;
use crate::algebra::{Float, Lane};
use crate::simd::{Backend, MOST_LANES, load, load_or_zero, splat, vectorize};

/// The matrix, cut into groups of one vector of columns entered.
pub(crate) struct Transitions<T> {
    groups: Vec<Group<T>>,
    /// The number of each column, in the lane type.
    numbers: Vec<T>,
    /// No finite entry is larger than this.
    pub largest: f64,
}

/// The ways into one vector of columns.
#[derive(Clone)]
pub(crate) struct Group<T> {
    /// The columns that may lead into any of them, from the lowest.
    sources: Vec<u32>,
    /// A vector for each source.
    penalties: Vec<T>,
}

/// The best scores into a vector of cells, and the columns that they come from.
type Arrivals<T> = ([T; MOST_LANES], [u32; MOST_LANES]);

/// The row above: the score in each column, and its number.
#[derive(Clone, Copy)]
pub(crate) struct Above<'a, T> {
    scores: &'a [T],
    numbers: &'a [T],
}

/// Settles a vector of cells.
pub(crate) type Settle<T> = fn(Backend, &Group<T>, Above<T>, &[T]) -> Arrivals<T>;

impl<T: Lane> Transitions<T> {
    /// The most bytes for an entry of the matrix.
    pub const ENTRY_BYTES: usize = 2 * size_of::<T>() + 4;

    pub fn new(cols: usize) -> Self {
        let group = Group { sources: Vec::new(), penalties: Vec::new() };
        let numbers = (0..cols as i64).map(|col| T::from_number(col.into())).collect();
        Self { groups: vec![group; cols.div_ceil(T::LANES)], numbers, largest: 0.0 }
    }

    /// Adds the staged `row` of the matrix that leaves column `from`. The rows must come in order.
    pub fn push(&mut self, from: usize, row: &[T]) {
        for (group, penalties) in self.groups.iter_mut().zip(row.chunks(T::LANES)) {
            if penalties.iter().any(|penalty| !penalty.is_wall()) {
                group.sources.push(from as u32);
                group.penalties.extend_from_slice(penalties);
                group.penalties.resize(group.sources.len() * T::LANES, T::WALL);
            }
        }
    }
}

/// Without `vector`, it goes a cell at a time, and checks every sum.
#[inline(never)]
pub(super) fn sweep<T: Lane>(pass: Pass<T>, vector: Option<Settle<T>>) -> Result<()> {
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
    let Transitions { groups, numbers, .. } = transitions.expect("the sweep loads the transitions");
    let cols = block.area.cols.clone();
    // The row's cells and results, widened to whole groups.
    let whole = cols.start / T::LANES * T::LANES..cols.end.next_multiple_of(T::LANES);
    let within = cols.start - whole.start..cols.end - whole.start;
    let (mut cells, mut winners) = (vec![T::WALL; whole.len()], vec![0; whole.len()]);
    let mut scores = cells.clone();

    for (index, row) in block.area.rows.clone().enumerate() {
        cells[within.clone()].copy_from_slice(&block.row(index)[..cols.len()]);
        let above = front.row(0, 0);
        // Of a matrix that outgrows the cache, the groups that were read last are still there.
        let is_leftward = vector.is_some() && row % 2 == 1;
        for done in (0..whole.len()).step_by(T::LANES) {
            let offset = if is_leftward { whole.len() - T::LANES - done } else { done };
            let (first, lanes) = (whole.start + offset, offset..offset + T::LANES);
            let (group, cells) = (&groups[first / T::LANES], &cells[lanes.clone()]);
            let (best, from) = match vector {
                Some(settle) => settle(backend, group, Above { scores: above, numbers }, cells),
                None => settle_singly(group, above, cells, |score, lane, is_reached| {
                    let cell = (row, first + lane);
                    problem.checked(score, cell, || is_reached && !endpoints.may_start_afresh(cell))
                })?,
            };
            scores[lanes.clone()].copy_from_slice(&best[..T::LANES]);
            winners[lanes].copy_from_slice(&from[..T::LANES]);
            poll(group.penalties.len())?;
        }
        front.begin_row(cols.clone());
        let margin = front.margin;
        front.ring.newest()[margin..][cols.clone()].copy_from_slice(&scores[within.clone()]);
        write_columns(problem, choices, index, &winners[within.clone()]);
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
    group: &Group<T>,
    above: Above<T>,
    cells: &[T],
) -> Arrivals<T> {
    vectorize!(backend, simd => {
        let (scores, numbers) = (above.scores, &above.numbers[..above.scores.len()]);
        let cells = load_or_zero(simd, cells, 0);
        let (mut best, mut from) = (splat(simd, T::WALL), splat(simd, T::ZERO));
        for (&source, penalties) in group.sources.iter().zip(T::vectors(&group.penalties)) {
            let arrival = (cells + load(simd, penalties.as_ref())) + scores[source as usize];
            from = arrival.simd_lt(best).select(splat(simd, numbers[source as usize]), from);
            best = best.min(arrival);
        }
        let mut scores = [T::WALL; MOST_LANES];
        best.store_slice(&mut scores[..T::LANES]);
        (scores, T::to_columns(from))
    })
}

/// `check` gets each best score, its lane, and whether any path gets there.
fn settle_singly<T: Lane>(
    group: &Group<T>,
    above: &[T],
    cells: &[T],
    check: impl Fn(T, usize, bool) -> Result<T>,
) -> Result<Arrivals<T>> {
    let (mut scores, mut winners) = ([T::WALL; MOST_LANES], [0; MOST_LANES]);
    for (lane, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_wall()) {
        let mut is_reached = false;
        for (&source, penalties) in group.sources.iter().zip(group.penalties.chunks(T::LANES)) {
            let (before, penalty) = (above[source as usize], penalties[lane]);
            if !before.is_wall() && !penalty.is_wall() {
                let score = T::narrow(before.widen() + (cell.widen() + penalty.widen()));
                if score < scores[lane] {
                    (scores[lane], winners[lane]) = (score, source);
                }
                is_reached = true;
            }
        }
        check(scores[lane], lane, is_reached)?;
    }
    Ok((scores, winners))
}
