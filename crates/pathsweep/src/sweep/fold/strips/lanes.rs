//! One step of a strip, for all its lanes at once, forwards and backwards.
//!
//! These are plain loops over arrays, with no branch, which the compiler vectorises. No lane waits
//! for another, so the long chains of arithmetic in [`exp2`] overlap.

use std::ops::{Index, IndexMut};

use crate::algebra::{Mass, SoftMin};
use crate::simd::{exp2, split_exponent};

/// The rows of a strip.
pub(super) const LANES: usize = 32;

/// The most rows that a move may go down.
pub(super) const MOST_DEPTH: usize = 4;

pub(super) type StripLanes = [f64; LANES];

/// A move, as a strip sees it.
#[derive(Clone, Copy)]
pub(super) struct SlantedWay {
    /// How many lanes up the move comes from.
    pub lanes: usize,
    /// How many steps back the move comes from: at least one.
    pub steps: usize,
    pub weight: f64,
    pub penalty: f64,
}

/// A number for each lane at one step, and for each of the rows just above the strip. It is indexed
/// by lane, and those rows are lanes -1, -2 and so on.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Diagonal([f64; MOST_DEPTH + LANES]);

impl Diagonal {
    pub const fn filled(value: f64) -> Self {
        Self([value; _])
    }

    /// For each lane, the number that is so many `lanes` up from it.
    #[inline(always)]
    fn up(&self, lanes: usize) -> &StripLanes {
        self.0[MOST_DEPTH - lanes..].first_chunk().expect("a line has every lane")
    }

    #[inline(always)]
    fn up_mut(&mut self, lanes: usize) -> &mut StripLanes {
        self.0[MOST_DEPTH - lanes..].first_chunk_mut().expect("a line has every lane")
    }
}

impl Index<isize> for Diagonal {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: isize) -> &f64 {
        &self.0[MOST_DEPTH.wrapping_add_signed(lane)]
    }
}

impl IndexMut<isize> for Diagonal {
    #[inline(always)]
    fn index_mut(&mut self, lane: isize) -> &mut f64 {
        &mut self.0[MOST_DEPTH.wrapping_add_signed(lane)]
    }
}

/// The [`Mass`] of each lane at one step.
#[derive(Clone, Copy)]
pub(super) struct Masses {
    best: Diagonal,
    exponent: Diagonal,
    mantissa: Diagonal,
}

impl Masses {
    pub const NONE: Self = Self {
        best: Diagonal::filled(Mass::NONE.best),
        exponent: Diagonal::filled(Mass::NONE.exponent),
        mantissa: Diagonal::filled(Mass::NONE.mantissa),
    };

    #[inline(always)]
    pub fn get(&self, lane: isize) -> Mass {
        Mass { best: self.best[lane], exponent: self.exponent[lane], mantissa: self.mantissa[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: isize, mass: Mass) {
        (self.best[lane], self.exponent[lane], self.mantissa[lane]) =
            (mass.best, mass.exponent, mass.mantissa);
    }
}

/// The place of a `step` in a ring of the latest ones, whose length is a power of two.
#[inline(always)]
pub(super) fn slot<T>(ring: &[T], step: usize) -> usize {
    step & (ring.len() - 1)
}

/// Works out the masses at `step`, whose lanes enter these `cells`. Leaves the weight of each way in
/// `weights`, and gives their sum.
#[inline(always)]
pub(super) fn advance(
    (soft, ways): (SoftMin, &[SlantedWay]),
    (ring, step): (&mut [Masses], usize),
    cells: &StripLanes,
    weights: &mut [StripLanes],
) -> StripLanes {
    let source = |way: &SlantedWay| &ring[slot(ring, step.wrapping_sub(way.steps))];

    // `weights` holds first each way's best score, and then its exponent against the best of all.
    let mut best = [f64::INFINITY; LANES];
    for (way, scores) in ways.iter().zip(&mut *weights) {
        let before = *source(way).best.up(way.lanes);
        for lane in 0..LANES {
            let cost = way.weight * cells[lane] + way.penalty;
            let score = before[lane] + if cells[lane] < f64::INFINITY { cost } else { cells[lane] };
            (scores[lane], best[lane]) =
                (score, if score < best[lane] { score } else { best[lane] });
        }
    }
    // Where no path comes, each exponent is NaN, loses this comparison, and so weighs nothing.
    let mut highest = [-1.0; LANES];
    for (way, scores) in ways.iter().zip(&mut *weights) {
        let before = *source(way).exponent.up(way.lanes);
        for lane in 0..LANES {
            let mass = Mass { best: scores[lane], exponent: before[lane], mantissa: 1.0 };
            let exponent = soft.exponent_against(mass, best[lane]);
            scores[lane] = exponent;
            highest[lane] = if exponent > highest[lane] { exponent } else { highest[lane] };
        }
    }
    let mut sum = [0.0; LANES];
    for (way, exponents) in ways.iter().zip(weights) {
        let before = *source(way).mantissa.up(way.lanes);
        for lane in 0..LANES {
            exponents[lane] = before[lane] * exp2(exponents[lane] - highest[lane]);
            sum[lane] += exponents[lane];
        }
    }

    let masses = &mut ring[slot(ring, step)];
    *masses.best.up_mut(0) = best;
    let (mantissas, exponents) = (masses.mantissa.up_mut(0), masses.exponent.up_mut(0));
    for lane in 0..LANES {
        let (mantissa, carry) = split_exponent(sum[lane]);
        (mantissas[lane], exponents[lane]) = (mantissa, highest[lane] + carry);
    }
    sum
}

/// Turns the `weights` of the ways in, which have this `sum`, into their shares of it.
#[inline(always)]
pub(super) fn share_out(weights: &mut [StripLanes], mut sum: StripLanes) {
    for sum in &mut sum {
        *sum = if *sum > 0.0 { 1.0 / *sum } else { 0.0 };
    }
    for weights in weights {
        for lane in 0..LANES {
            weights[lane] *= sum[lane];
        }
    }
}

/// Passes the chances at `step` back along the ways in, by their `shares`, and gives the derivative
/// by each lane's cell. A share that no way in claims belongs to paths that start there, and
/// counts with this `opening_weight`.
#[inline(always)]
pub(super) fn retreat(
    (ways, opening_weight): (&[SlantedWay], f64),
    (ring, step): (&mut [Diagonal], usize),
    shares: &[StripLanes],
) -> StripLanes {
    let (mut chances, mut slopes) = (*ring[slot(ring, step)].up(0), [0.0; LANES]);
    for lane in 0..LANES {
        chances[lane] = if chances[lane] < SoftMin::LEAST_CHANCE { 0.0 } else { chances[lane] };
        slopes[lane] = chances[lane] * opening_weight;
    }
    for (way, &shares) in ways.iter().zip(shares) {
        let before = ring[slot(ring, step.wrapping_sub(way.steps))].up_mut(way.lanes);
        let further_weight = way.weight - opening_weight;
        for lane in 0..LANES {
            let flow = chances[lane] * shares[lane];
            before[lane] += flow;
            slopes[lane] += flow * further_weight;
        }
    }
    slopes
}
