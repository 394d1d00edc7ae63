//! What a sweep keeps for each node, and the store that keeps the best score, on vectors.

use std::ops::Range;

use crate::algebra::Float;
use crate::simd::{Backend, autovectorize};

/// The cost of a step in each lane. A wall is a step that is not taken.
#[derive(Clone, Copy)]
pub(super) enum LaneCosts<'c, T> {
    /// One cost, and the number of lanes that have it.
    Same(T, usize),
    Each(&'c [T]),
}

impl<T: Copy> LaneCosts<'_, T> {
    pub fn len(self) -> usize {
        match self {
            Self::Same(_, count) => count,
            Self::Each(costs) => costs.len(),
        }
    }

    pub fn get(self, lane: usize) -> T {
        match self {
            Self::Same(cost, _) => cost,
            Self::Each(costs) => costs[lane],
        }
    }
}

/// The values of a [`LineFront`](super::front::LineFront), by their indices.
pub(super) trait LineStore<T: Copy> {
    fn clear(&mut self, nodes: Range<usize>);

    fn is_reached(&self, node: usize) -> bool;

    /// Adds a path that starts at `node` with this `score`.
    fn start(&mut self, node: usize, score: T);

    /// Extends the paths into the nodes from `from` on by a step with these `costs`, and adds them
    /// to the nodes from `to` on.
    fn extend(&mut self, to: usize, from: usize, costs: LaneCosts<T>);

    /// Like [`extend`](Self::extend), but discards what the nodes from `to` on held.
    fn replace(&mut self, to: usize, from: usize, costs: LaneCosts<T>) {
        self.clear(to..to + costs.len());
        self.extend(to, from, costs);
    }
}

pub(super) fn both<V>(values: &mut [V], to: usize, from: usize, count: usize) -> [&mut [V]; 2] {
    values.get_disjoint_mut([to..to + count, from..from + count]).expect("they are on two lines")
}

/// The store that keeps the best score into each node.
pub(super) struct Least<T> {
    pub scores: Vec<T>,
    pub backend: Backend,
}

impl<T: Float> LineStore<T> for Least<T> {
    fn clear(&mut self, nodes: Range<usize>) {
        autovectorize!(self.backend, self.scores[nodes].fill(T::WALL));
    }

    fn is_reached(&self, node: usize) -> bool {
        !self.scores[node].is_wall()
    }

    fn start(&mut self, node: usize, score: T) {
        self.scores[node] = if score < self.scores[node] { score } else { self.scores[node] };
    }

    fn extend(&mut self, to: usize, from: usize, costs: LaneCosts<T>) {
        self.relax::<true>(to, from, costs);
    }

    fn replace(&mut self, to: usize, from: usize, costs: LaneCosts<T>) {
        self.relax::<false>(to, from, costs);
    }
}

impl<T: Float> Least<T> {
    fn relax<const KEEPS: bool>(&mut self, to: usize, from: usize, costs: LaneCosts<T>) {
        let [to, from] = both(&mut self.scores, to, from, costs.len());
        // A cost out of a node that no path reaches may be NaN, and then loses this comparison.
        let relax = |best: &mut T, score: T| {
            let old = if KEEPS { *best } else { T::WALL };
            // Without the sum the compiler would use a masked store, which is very slow on AMD's CPUs.
            *best = if score < old { score } else { old }.plus(T::ZERO);
        };
        autovectorize!(
            self.backend,
            match costs {
                LaneCosts::Same(cost, _) => {
                    for (best, before) in to.iter_mut().zip(&*from) {
                        relax(best, before.plus(cost));
                    }
                }
                LaneCosts::Each(costs) => {
                    for ((best, before), &cost) in to.iter_mut().zip(&*from).zip(costs) {
                        relax(best, before.plus(cost));
                    }
                }
            }
        );
    }
}
