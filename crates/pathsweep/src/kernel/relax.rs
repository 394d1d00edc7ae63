//! The vector step that `rows` and `wavefront` share: one state, along one line of cells.
//!
//! ```text
//! for each vector of cells:
//!     best = min over the ways in of (their line of scores, loaded at the move's offset)
//!     store best + cells; store the compare masks as the choices
//! ```
//!
//! If the ways differ in cost, each is priced before they are compared.

use fearless_simd::prelude::*;

use super::choices::planes;
use crate::Combine;
use crate::algebra::{Float, MagnitudeBound, MoveCost};
use crate::machine::Machine;
use crate::simd::{
    Backend, Prefetch, first_lanes, load, load_or_zero, splat, store_planes, vectorize,
};

/// How a way in is priced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pricing {
    /// The score before, plus the cell.
    Cell,
    /// The score before, plus `weight * cell + penalty`.
    Weighted,
    /// The score before, combined with a [`LocalCost`](super::LocalCost).
    Local(Combine),
}

impl Pricing {
    pub fn of(machine: &Machine) -> Self {
        match (super::needs_local_costs(machine), machine.costs.is_weighted()) {
            (true, _) => Self::Local(machine.combine),
            (false, true) => Self::Weighted,
            (false, false) => Self::Cell,
        }
    }
}

/// One way in: the scores that it comes from, lined up with the cells, and what the step costs.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a, T: Float> {
    pub scores: &'a [T],
    pub cost: MoveCost<T>,
    /// Under [`Pricing::Local`], what takes the place of the cost's penalty at each cell.
    pub rest: &'a [T],
}

/// A line to settle. The scores, in and out, have room for `width` rounded up to whole vectors.
pub(super) struct Line<'a, T: Float> {
    pub width: usize,
    pub cells: &'a [T],
    pub negate: bool,
    pub ahead: Prefetch,
    pub pricing: Pricing,
    pub scores: &'a mut [T],
    /// For each vector, a plane for each bit of the number of the way in that won. May be empty.
    pub choices: &'a mut [T::Plane],
    pub magnitude: &'a mut MagnitudeBound<T>,
}

/// Settles `line` from its `count` ways in.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn relax<'a, T: Float>(
    backend: Backend,
    count: usize,
    way: impl Fn(usize) -> Arrival<'a, T>,
    line: Line<T>,
) {
    match count {
        0 => line.scores[..line.width].fill(T::WALL),
        1 => dispatch::<T, 1>(backend, [way(0)], Line { choices: &mut [], ..line }),
        2 => dispatch::<T, 2>(backend, [way(0), way(1)], line),
        3 => dispatch::<T, 3>(backend, [way(0), way(1), way(2)], line),
        _ => dispatch::<T, MANY>(backend, (0..count).map(way).collect::<Vec<_>>(), line),
    }
}

/// The value of `WAYS` for four or more ways in, whose number is known only at run time.
const MANY: usize = usize::MAX;

/// Each kind of [`Pricing`], as a constant. Everything below is inlined many times over. Only a
/// branch on a constant is dropped before the inlining, so using constants keeps the build quick.
const CELL: u8 = 0;
const WEIGHTED: u8 = 1;
const LOCAL: u8 = 2;

/// Compiles the loop for each case. When `ways` is an array, the loop over it unrolls.
#[inline(never)]
fn dispatch<'a, T: Float, const WAYS: usize>(
    backend: Backend,
    ways: impl AsMut<[Arrival<'a, T>]>,
    line: Line<T>,
) {
    vectorize!(backend, simd => match (line.pricing, !line.choices.is_empty()) {
        (Pricing::Cell, true) if const { WAYS > 1 } => settle::<_, T, WAYS, CELL>(simd, ways, line, true),
        (Pricing::Cell, _) => settle::<_, T, WAYS, CELL>(simd, ways, line, false),
        (Pricing::Weighted, keeps_choices) => settle::<_, T, WAYS, WEIGHTED>(simd, ways, line, keeps_choices),
        (Pricing::Local(_), keeps_choices) => settle::<_, T, WAYS, LOCAL>(simd, ways, line, keeps_choices),
    });
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn settle<'a, S: Simd, T: Float, const WAYS: usize, const PRICING: u8>(
    simd: S,
    mut ways: impl AsMut<[Arrival<'a, T>]>,
    line: Line<T>,
    keeps_choices: bool,
) {
    let ways = ways.as_mut();
    let (count, whole) = (ways.len(), line.width / T::LANES);
    let planes = if keeps_choices { planes(count) } else { 0 };
    let (sign, is_priced) = (T::from(1_u8).negate_if(line.negate), PRICING != CELL);
    let takes_worst = line.pricing == Pricing::Local(Combine::Worst);
    let mut squares = load(simd, &line.magnitude.0);

    if line.width > whole * T::LANES {
        let first = whole * T::LANES;
        let cells = load_or_zero(simd, line.cells, first) * sign;
        let is_cell = first_lanes::<S, T>(simd, line.width - first);
        squares += is_cell.select(cells * cells, splat(simd, T::ZERO));
        let cells = is_cell.select(cells, splat(simd, T::WALL));
        best_of::<S, T, WAYS>(
            simd,
            count,
            #[inline(always)]
            |way: usize| ways[way].price::<S, PRICING>(simd, whole, cells, takes_worst),
            (cells, is_priced),
            &mut line.choices[whole * planes..][..planes],
        )
        .store_slice(&mut line.scores[first..][..T::LANES]);
    }

    // With everything cut to one length, the loop needs no bounds checks.
    for way in ways.iter_mut() {
        way.scores = bytemuck::cast_slice(&T::vectors(way.scores)[..whole]);
        if PRICING == LOCAL {
            way.rest = bytemuck::cast_slice(&T::vectors(way.rest)[..whole]);
        }
    }
    let (cells, scores) =
        (&T::vectors(line.cells)[..whole], &mut T::vectors_mut(line.scores)[..whole]);
    let (mut choices, mut ahead) = (&mut line.choices[..], line.ahead);
    for index in 0..whole {
        ahead.fetch(T::LANES);
        let cells = load(simd, cells[index].as_ref()) * sign;
        squares = cells.mul_add(cells, squares);
        let choices = choices.split_off_mut(..planes).expect("there are choices for every vector");
        scores[index] = best_of::<S, T, WAYS>(
            simd,
            count,
            #[inline(always)]
            |way: usize| ways[way].price::<S, PRICING>(simd, index, cells, takes_worst),
            (cells, is_priced),
            choices,
        )
        .to_array();
    }
    squares.store_slice(&mut line.magnitude.0[..T::LANES]);
}

impl<T: Float> Arrival<'_, T> {
    /// What this way offers to the line's vector number `index`, which holds `cells`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn price<S: Simd, const PRICING: u8>(
        &self,
        simd: S,
        index: usize,
        cells: T::Vector<S>,
        takes_worst: bool,
    ) -> T::Vector<S> {
        let before = load(simd, T::vectors(self.scores)[index].as_ref());
        match PRICING {
            CELL => before,
            WEIGHTED => weighted::<S, T>(before, cells, self.cost),
            _ => {
                let cost =
                    cells * self.cost.weight + load(simd, T::vectors(self.rest)[index].as_ref());
                if takes_worst { before.max(cost) } else { before + cost }
            }
        }
    }
}

/// What a way with a weight offers to `cells` from the scores `before` it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn weighted<S: Simd, T: Float>(
    before: T::Vector<S>,
    cells: T::Vector<S>,
    cost: MoveCost<T>,
) -> T::Vector<S> {
    before + (cells * cost.weight + cost.penalty)
}

/// The best scores into `cells`, by `count` ways in. `offer` gives each way's score, which has paid
/// for the cell only if it `is_priced`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn best_of<S: Simd, T: Float, const WAYS: usize>(
    simd: S,
    count: usize,
    offer: impl Fn(usize) -> T::Vector<S>,
    (cells, is_priced): (T::Vector<S>, bool),
    choices: &mut [T::Plane],
) -> T::Vector<S> {
    let best = least_of::<S, T, WAYS>(simd, count, offer, choices);
    // A weight of zero or less would turn a wall into something else.
    if is_priced { cells.simd_eq(T::WALL).select(cells, best) } else { best + cells }
}

/// The least of `count` offers, which is `WAYS` unless that is [`MANY`]. Writes a plane of `choices`
/// for each bit of the winners' numbers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn least_of<S: Simd, T: Float, const WAYS: usize>(
    simd: S,
    count: usize,
    offer: impl Fn(usize) -> T::Vector<S>,
    choices: &mut [T::Plane],
) -> T::Vector<S> {
    let mut best = offer(0);
    if const { WAYS == 1 } {
        return best;
    }
    if const { WAYS == 2 || WAYS == 3 } {
        let second = offer(1);
        let second_wins = second.simd_lt(best);
        best = best.min(second);
        if const { WAYS == 3 } {
            // The two compare masks serve as the winner's number. Both are set only when the third
            // way won, so the walk back reads 3 as 2.
            let third = offer(2);
            if let Some(planes) = choices.first_chunk_mut() {
                store_planes::<S, T, 2>(simd, [second_wins, third.simd_lt(best)], planes);
            }
            best = best.min(third);
        } else if let Some(plane) = choices.first_chunk_mut() {
            store_planes::<S, T, 1>(simd, [second_wins], plane);
        }
        return best;
    }

    let zero = splat(simd, T::ZERO).to_bits();
    let one = !zero >> (8 * size_of::<T>() as u32 - 1);
    let (mut number, mut winner) = (zero, zero);
    for index in 1..count {
        let next = offer(index);
        number += one;
        let wins = next.simd_lt(best);
        winner = wins.select(T::Vector::from_bits(number), T::Vector::from_bits(winner)).to_bits();
        best = best.min(next);
    }
    for plane in choices {
        store_planes::<S, T, 1>(simd, [(winner & one).simd_eq(one)], std::array::from_mut(plane));
        winner >>= 1;
    }
    best
}
