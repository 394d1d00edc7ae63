//! The sweep under any algebra, for counts and soft scores.

use std::ops::Range;

use super::LinePlan;
use super::front::LineFront;
use super::store::{LaneCosts, LineStore, both};
use super::sweep::LineSweep;
use crate::Result;
use crate::algebra::Algebra;
use crate::graph::count_too_large;
use crate::network::Room;
use crate::runtime::{Reporter, pages};
use crate::simd::{Backend, Element};

/// The store that keeps an algebra's value for each node.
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
