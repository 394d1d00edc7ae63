//! What a sweep keeps for each node: the best score, on vectors; or the value of any other algebra.

use std::ops::Range;

use super::LinePlan;
use super::front::LineFront;
use super::sweep::LineSweep;
use crate::Result;
use crate::algebra::{Algebra, Float};
use crate::graph::count_too_large;
use crate::network::Room;
use crate::runtime::{Reporter, pages};
use crate::simd::{Backend, Element, autovectorize};

/// What some steps cost, lane by lane. A wall is a step that is not taken.
#[derive(Clone, Copy)]
pub(super) enum LaneCosts<'c, T> {
    /// One cost, for so many lanes.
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

/// The values of a [`LineFront`], by their indices.
pub(super) trait LineStore<T: Copy> {
    fn clear(&mut self, nodes: Range<usize>);

    fn is_reached(&self, node: usize) -> bool;

    /// Adds a path that starts at `node` with this `score`.
    fn start(&mut self, node: usize, score: T);

    /// Adds to the nodes from `to` on the paths into those from `from` on, each longer by a step.
    fn extend(&mut self, to: usize, from: usize, costs: LaneCosts<T>);

    /// The same, in place of what those nodes held.
    fn replace(&mut self, to: usize, from: usize, costs: LaneCosts<T>) {
        self.clear(to..to + costs.len());
        self.extend(to, from, costs);
    }
}

fn both<V>(values: &mut [V], to: usize, from: usize, count: usize) -> [&mut [V]; 2] {
    values.get_disjoint_mut([to..to + count, from..from + count]).expect("they are on two lines")
}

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

/// The nodes of a block of one line, while their values are being worked out. The first step into a
/// layer writes over what it held, which saves a pass to clear it.
pub(super) struct Draft<'a, T: Copy> {
    pub front: &'a mut LineFront,
    pub store: &'a mut dyn LineStore<T>,
    /// The place of the line's first layer in the front.
    pub base: usize,
    pub lanes: Range<usize>,
    /// For each layer, whether it still holds the values of an older line.
    pub is_stale: &'a mut [bool],
}

impl<T: Copy> Draft<'_, T> {
    /// Readies a `layer` for paths into some `lanes`. Gives the first of their nodes, and whether the
    /// caller must write over them.
    #[inline]
    fn open(&mut self, layer: usize, lanes: Range<usize>) -> (usize, bool) {
        let is_stale = std::mem::take(&mut self.is_stale[layer]);
        let index = |lane| self.front.index(self.base + layer, lane);
        for rest in [self.lanes.start..lanes.start, lanes.end..self.lanes.end] {
            if is_stale && !rest.is_empty() {
                self.store.clear(index(rest.start)..index(rest.end));
            }
        }
        (index(lanes.start), is_stale)
    }

    pub fn start(&mut self, layer: usize, lane: usize, score: T) {
        let (node, _) = self.open(layer, lane..lane);
        self.front.reach(self.base + layer);
        self.store.start(node, score);
    }

    /// Adds to a `layer`, from this `lane` on, the paths into the nodes `from` on, each longer by a step.
    #[inline]
    pub fn extend(&mut self, (layer, lane): (usize, usize), from: usize, costs: LaneCosts<T>) {
        self.front.reach(self.base + layer);
        match self.open(layer, lane..lane + costs.len()) {
            (to, true) => self.store.replace(to, from, costs),
            (to, false) => self.store.extend(to, from, costs),
        }
    }

    /// Clears the layers that no path has come to.
    pub fn finish(mut self) {
        for layer in 0..self.is_stale.len() {
            self.open(layer, self.lanes.start..self.lanes.start);
        }
    }
}

struct Folded<'a, A: Algebra<f64>> {
    algebra: &'a A,
    values: Vec<A::Value>,
}

impl<A: Algebra<f64>> LineStore<f64> for Folded<'_, A> {
    fn clear(&mut self, nodes: Range<usize>) {
        self.values[nodes].fill(self.algebra.no_path());
    }

    fn is_reached(&self, node: usize) -> bool {
        !self.algebra.is_no_path(&self.values[node])
    }

    fn start(&mut self, node: usize, score: f64) {
        self.algebra.add(&mut self.values[node], &self.algebra.start(score));
    }

    fn extend(&mut self, to: usize, from: usize, costs: LaneCosts<f64>) {
        let [to, from] = both(&mut self.values, to, from, costs.len());
        for (lane, (total, before)) in to.iter_mut().zip(&*from).enumerate() {
            if !self.algebra.is_no_path(before) && !costs.get(lane).is_wall() {
                self.algebra.add_way(total, before, costs.get(lane));
            }
        }
    }
}

/// The value of all the legal paths.
pub(crate) fn fold<A: Algebra<f64>>(
    plan: &LinePlan,
    algebra: &A,
    backend: Backend,
    (room, reporter): (Room, &mut Reporter),
) -> Result<A::Value> {
    let mut sweep =
        LineSweep::<f64>::new(plan, backend, (size_of::<A::Value>(), 0), (room, reporter))?;
    let mut front: LineFront = sweep.front();
    let mut store =
        Folded { algebra, values: pages::filled(algebra.no_path(), front.len(), reporter)? };
    let (mut total, nodes) = (algebra.no_path(), front.len() as u128);
    for line in 0..plan.geometry.count {
        sweep.line(line, &mut front, &mut store, reporter)?;
        for (_, index) in sweep.ends(line, &front, &store)? {
            algebra.add(&mut total, &store.values[index]);
        }
        // Exact counts grow by a few bits a line, so a look now and then is enough.
        if line % 16 == 0 {
            let held: usize = store.values.iter().map(|value| algebra.heap_bytes(value)).sum();
            let bytes = held as u128 + nodes * size_of::<A::Value>() as u128;
            room.afford("", bytes, None).map_err(|_| count_too_large())?;
            reporter.work(held)?;
        }
    }
    Ok(total)
}
