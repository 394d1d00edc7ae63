//! `rows` for steps that pay the cell as it is, and perhaps a penalty of that cell's own. These are
//! the rules of CTC alignment, and of seams by forward energy.
//!
//! ```text
//! best[row][col] = min over the moves of best[row - dr][col - dc] + (cell + penalty[move][row][col])
//! ```
//!
//! With no weight to multiply by, a wall stays a wall by itself, and a move without penalties loads none.

use std::convert::identity;

use fearless_simd::prelude::*;

use crate::Combine;
use crate::algebra::Float;
use crate::kernel::relax::{Line, least_of};
use crate::kernel::{LocalCost, Pass};
use crate::simd::{Backend, Prefetch, first_lanes, load, load_or_zero, splat, vectorize};

/// One way in. Both lines have room for the width rounded up to whole vectors.
#[derive(Clone, Copy)]
pub(super) struct AddedArrival<'a, T> {
    scores: &'a [T],
    penalties: &'a [T],
    is_bare: bool,
    /// The caller's penalties that will be staged next.
    ahead: Prefetch,
}

impl<'a, T: Float> AddedArrival<'a, T> {
    /// The way from `scores` into the block's row number `index`.
    #[inline(always)]
    pub fn new(scores: &'a [T], cost: &LocalCost<'a, T>, index: usize) -> Self {
        let LocalCost { rest, is_bare, .. } = cost;
        Self {
            scores,
            penalties: rest.row(index),
            is_bare: *is_bare,
            ahead: rest.ahead.below(index),
        }
    }
}

/// Whether this loop serves the block, for its states that have two or three ways in.
pub(super) fn serves<T: Float>(pass: &Pass<T>) -> bool {
    pass.problem.machine.combine == Combine::Sum
        && !pass.local_costs.is_empty()
        && pass.local_costs.iter().all(|cost| cost.weight == T::from(1_u8))
}

/// Settles `line` from two or three `ways` in.
#[inline(always)]
pub(super) fn settle<T: Float>(
    backend: Backend,
    ways: &[AddedArrival<T>],
    line: Line<T>,
    is_in_place: bool,
) {
    match *ways {
        [a, b] => settle_from::<T, 2, 1, 0>(backend, [a, b], line, is_in_place),
        [a, b, c] if a.is_bare && b.is_bare => {
            settle_from::<T, 3, 2, 2>(backend, [a, b, c], line, is_in_place)
        }
        [a, b, c] => settle_from::<T, 3, 2, 0>(backend, [a, b, c], line, is_in_place),
        _ => unreachable!("there are two or three ways in"),
    }
}

/// Settles `line` from `WAYS` ways in, whose choices take `PLANES` planes. The first `BARE` of the
/// ways have no penalties.
#[inline(never)]
fn settle_from<T: Float, const WAYS: usize, const PLANES: usize, const BARE: usize>(
    backend: Backend,
    ways: [AddedArrival<T>; WAYS],
    line: Line<T>,
    is_in_place: bool,
) {
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("added {WAYS} ways, {BARE} bare"));
    vectorize!(backend, simd => match is_in_place || line.choices.is_empty() {
        true => settle_with::<_, T, WAYS, PLANES, BARE, false>(simd, ways, line),
        false => settle_with::<_, T, WAYS, PLANES, BARE, true>(simd, ways, line),
    });
}

/// The loop of [`settle_from`]. `LEAN` means that the cells are staged and the choices kept, as in
/// a long alignment, so the loop need not negate the cells or bound their size.
#[cfg_attr(not(debug_assertions), inline(always))]
fn settle_with<
    S: Simd,
    T: Float,
    const WAYS: usize,
    const PLANES: usize,
    const BARE: usize,
    const LEAN: bool,
>(
    simd: S,
    ways: [AddedArrival<T>; WAYS],
    line: Line<T>,
) {
    // With everything cut to one length, the loop needs no bounds checks.
    let (count, whole) = (line.width.div_ceil(T::LANES), line.width / T::LANES);
    assert!(whole <= count);
    let mut before: [&[T::Lanes]; WAYS] = [&[]; _];
    let (mut penalties, mut aheads) = (before, [line.ahead; WAYS]);
    for (index, way) in ways.iter().enumerate() {
        before[index] = &T::vectors(way.scores)[..count];
        (penalties[index], aheads[index]) = (&T::vectors(way.penalties)[..count], way.ahead);
    }
    let scores = &mut T::vectors_mut(line.scores)[..count];
    let choices = line.choices.as_chunks_mut::<PLANES>().0;
    let choices = if LEAN { &mut choices[..count] } else { choices };
    // A closure may carry an attribute only as an argument.
    let mut best_into = identity(
        #[inline(always)]
        |index: usize, cells: T::Vector<S>| {
            let mut offers = [cells; WAYS];
            for (way, offer) in offers.iter_mut().enumerate() {
                if way >= BARE {
                    *offer += load(simd, penalties[way][index].as_ref());
                }
                *offer += load(simd, before[way][index].as_ref());
            }
            let planes: &mut [_] = match LEAN {
                true => &mut choices[index],
                false => choices.get_mut(index).map_or(&mut [], |planes| planes),
            };
            least_of::<_, T, WAYS>(
                simd,
                WAYS,
                #[inline(always)]
                |way| offers[way],
                planes,
            )
        },
    );

    let (sign, mut ahead) = (T::from(1_u8).negate_if(line.negate), line.ahead);
    let mut squares = load(simd, &line.magnitude.0);
    for (index, cells) in T::vectors(line.cells)[..whole].iter().enumerate() {
        ahead.fetch(T::LANES);
        if BARE == 0 {
            for ahead in &mut aheads {
                ahead.fetch(T::LANES);
            }
        }
        let mut cells = load(simd, cells.as_ref());
        if !LEAN {
            cells *= sign;
            squares = cells.mul_add(cells, squares);
        }
        scores[index] = best_into(index, cells).to_array();
    }
    if whole < count {
        let cells = load_or_zero(simd, line.cells, whole * T::LANES) * sign;
        let is_cell = first_lanes::<_, T>(simd, line.width % T::LANES);
        squares += is_cell.select(cells * cells, splat(simd, T::ZERO));
        scores[whole] = is_cell.select(best_into(whole, cells), splat(simd, T::WALL)).to_array();
    }
    squares.store_slice(&mut line.magnitude.0[..T::LANES]);
}
