//! The vector step that `rows` and `wavefront` share: one state, along one line of cells.
//!
//! ```text
//! for each eight cells:
//!     best = min over the ways in of (their line of scores, loaded at the move's offset)
//!     store best + cells; store the compare masks as the choices
//! ```

use fearless_simd::prelude::*;

use super::block::Probe;
use crate::lane::Toll;
use crate::simd::{Backend, Float, LANES, load_or_zero, vectorize, within};
use crate::trace::planes;

/// One way in: the scores that it comes from, lined up with the cells, and what the step costs.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, T: Float> {
    pub scores: &'a [T],
    pub toll: Toll<T>,
}

/// A line to settle. The scores, in and out, have room for `width` rounded up to whole vectors.
pub(super) struct Line<'a, T> {
    pub width: usize,
    pub cells: &'a [T],
    pub negate: bool,
    pub has_tolls: bool,
    pub scores: &'a mut [T],
    /// For each vector, a byte for each bit of the number of the way in that won. May be empty.
    pub choices: &'a mut [u8],
    pub probe: &'a mut Probe<T>,
}

/// Settles `line` from its `count` ways in.
#[inline(always)]
pub(super) fn relax<'a, T: Float>(
    backend: Backend,
    count: usize,
    source: impl Fn(usize) -> Source<'a, T>,
    line: Line<T>,
) {
    match count {
        0 => line.scores[..line.width].fill(T::WALL),
        1 => dispatch(backend, [source(0)], line),
        2 => dispatch(backend, [source(0), source(1)], line),
        3 => dispatch(backend, [source(0), source(1), source(2)], line),
        _ => dispatch(backend, (0..count).map(source).collect::<Vec<_>>(), line),
    }
}

/// Compiles the loop for each case. When `sources` is an array, the loop over it unrolls.
#[inline(never)]
fn dispatch<'a, T: Float>(backend: Backend, sources: impl AsMut<[Source<'a, T>]>, line: Line<T>) {
    vectorize!(backend, simd => match (line.has_tolls, line.choices.is_empty()) {
        (false, false) => settle::<_, T, false, true>(simd, sources, line),
        (false, true) => settle::<_, T, false, false>(simd, sources, line),
        (true, false) => settle::<_, T, true, true>(simd, sources, line),
        (true, true) => settle::<_, T, true, false>(simd, sources, line),
    });
}

#[inline(always)]
fn settle<'a, S: Simd, T: Float, const TOLLS: bool, const CHOICES: bool>(
    simd: S,
    mut sources: impl AsMut<[Source<'a, T>]>,
    line: Line<T>,
) {
    let sources = sources.as_mut();
    let (whole, vectors) = (line.width / LANES, line.width.div_ceil(LANES));
    let planes = if CHOICES { planes(sources.len()) } else { 0 };
    for source in sources.iter_mut() {
        source.scores = &source.scores[..vectors * LANES];
    }
    let cells = &line.cells.as_chunks::<LANES>().0[..whole];
    let scores = &mut line.scores.as_chunks_mut::<LANES>().0[..vectors];
    let choices = &mut line.choices[..vectors * planes];
    let sign = T::from(1_u8).negate_if(line.negate);
    let mut probe = T::Vector::load_array(simd, line.probe.0);

    for index in 0..whole {
        let cells = T::Vector::load_array_ref(simd, &cells[index]) * sign;
        probe += cells.abs();
        let choices = &mut choices[index * planes..][..planes];
        scores[index] = best_of::<S, T, TOLLS>(simd, sources, index, cells, choices).to_array();
    }
    if whole < vectors {
        let first = (whole * LANES) as isize;
        let (cells, is_cell) =
            (load_or_zero(simd, line.cells, first) * sign, within::<S, T>(simd, first, line.width));
        probe += is_cell.select(cells.abs(), T::Vector::splat(simd, T::ZERO));
        let cells = is_cell.select(cells, T::Vector::splat(simd, T::WALL));
        scores[whole] =
            best_of::<S, T, TOLLS>(simd, sources, whole, cells, &mut choices[whole * planes..])
                .to_array();
    }
    line.probe.0 = probe.to_array();
}

/// The best scores into the vector of cells numbered `index`.
#[inline(always)]
fn best_of<S: Simd, T: Float, const TOLLS: bool>(
    simd: S,
    sources: &[Source<T>],
    index: usize,
    cells: T::Vector<S>,
    choices: &mut [u8],
) -> T::Vector<S> {
    let mut best = arrival::<S, T, TOLLS>(simd, sources[0], index, cells);
    let mut winner = T::Vector::splat(simd, T::ZERO).to_bits();
    let (zero, one) = (winner, !winner >> (8 * size_of::<T>() as u32 - 1));
    let mut number = zero;
    for (way, &source) in sources.iter().enumerate().skip(1) {
        let next = arrival::<S, T, TOLLS>(simd, source, index, cells);
        let wins = next.simd_lt(best);
        best = best.min(next);
        if sources.len() > 3 {
            number += one;
            winner =
                wins.select(T::Vector::from_bits(number), T::Vector::from_bits(winner)).to_bits();
        } else if let Some(plane) = choices.get_mut(way - 1) {
            // With three ways the masks are the bits, if 3 is read as 2.
            *plane = wins.to_bitmask() as u8;
        }
    }
    if sources.len() > 3 {
        for plane in choices {
            *plane = (winner & one).simd_eq(one).to_bitmask() as u8;
            winner >>= 1;
        }
    }
    // A weight of zero or less would turn a wall into something else.
    if TOLLS { cells.simd_eq(T::WALL).select(cells, best) } else { best + cells }
}

#[inline(always)]
fn arrival<S: Simd, T: Float, const TOLLS: bool>(
    simd: S,
    source: Source<T>,
    index: usize,
    cells: T::Vector<S>,
) -> T::Vector<S> {
    let before = T::Vector::load_array_ref(simd, &source.scores.as_chunks::<LANES>().0[index]);
    if TOLLS { before + (cells * source.toll.weight + source.toll.penalty) } else { before }
}
