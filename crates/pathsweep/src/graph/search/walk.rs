//! Finding a best path from the scores alone, back from its end.
//!
//! ```text
//! limit = the score of the end
//! until the node is a start that opens at no more than the limit:
//!     if a step from a lower score arrives within the limit: take it, and make that score the limit
//!     otherwise: go breadth first, by steps that add nothing, to the nearest node where one does
//! ```
//!
//! So the path crosses a plateau of zeros by the fewest steps. Under `combine worst` every step
//! within the end's score adds nothing, and the whole path is one such crossing.
//!
//! The scores need not be final. Each is that of some path, and rounding never turns a lower score
//! into a higher sum, so the path found scores no more than the end does.

use super::queue::Queue;
use crate::algebra::Lane;
use crate::area::Pos;
use crate::runtime::{Reporter, pages};
use crate::{Combine, Result};

/// A graph that has been searched. Its steps go by the numbers of their costs.
pub(super) trait Explored<T: Lane> {
    type Node: Copy + PartialEq;

    fn cell(node: Self::Node) -> Pos;
    fn number(&self, node: Self::Node) -> usize;
    fn node(&self, number: usize) -> Self::Node;

    /// Must be called before asking for the opening of a `node`, or the cost of a step into it.
    #[inline(always)]
    fn turn_to(&mut self, _node: Self::Node) -> Result<()> {
        Ok(())
    }

    /// The best score found, or a wall.
    fn score(&self, node: Self::Node) -> T;
    /// What a path scores by starting here, or a wall if none may.
    fn opening(&self, node: Self::Node) -> T;

    /// Calls `visit` with the node that each step into `node` leaves, and the step.
    fn ways_in(&self, node: Self::Node, visit: impl FnMut(Self::Node, usize));
    /// The cost of a step, or `None` if it is forbidden or leaves a wall. `to` must have a score or
    /// a mark.
    fn cost(&self, from: Self::Node, to: Self::Node, step: usize) -> Option<T::Wide>;

    /// Notes that `step` leads on from `node` towards the end.
    fn mark(&mut self, node: Self::Node, step: usize) -> Result<()>;
    fn is_marked(&self, node: Self::Node) -> bool;
    /// Where the mark of `node` leads.
    fn follow_mark(&self, node: Self::Node) -> Self::Node;
}

/// How a best path comes to a node.
enum Origin<N> {
    Start,
    /// By a step from this node, which has a lower score.
    Step(N),
}

/// The walk back from an end to a start, over any [`Explored`] graph.
pub(super) struct SearchWalk<'a, 'i> {
    pub combine: Combine,
    /// The part of the budget that is free for the queue of a crossing.
    pub spare_bytes: u128,
    /// The work of looking at all the steps into a node.
    pub work: usize,
    pub reporter: &'a mut Reporter<'i>,
}

impl SearchWalk<'_, '_> {
    /// The cells of a best path to `end`, from its start.
    pub fn back_from<T: Lane, G: Explored<T>>(
        &mut self,
        graph: &mut G,
        end: G::Node,
    ) -> Result<Vec<Pos>> {
        let (mut path, mut node, mut queue) = (Vec::new(), end, Queue::new(self.spare_bytes));
        loop {
            push(&mut path, G::cell(node))?;
            self.reporter.work(self.work)?;
            graph.turn_to(node)?;
            let origin = match self.origin(graph, node, graph.score(node)) {
                Some(origin) => origin,
                None => self.cross_plateau(graph, node, &mut queue, &mut path)?,
            };
            let Origin::Step(from) = origin else { break };
            node = from;
        }
        path.reverse();
        Ok(path)
    }

    /// A way to be at `node` within the `limit`, other than from the same plateau.
    #[inline(always)]
    fn origin<T: Lane, G: Explored<T>>(
        &self,
        graph: &G,
        node: G::Node,
        limit: T,
    ) -> Option<Origin<G::Node>> {
        if graph.opening(node) <= limit {
            return Some(Origin::Start);
        }
        let mut origin = None;
        if self.combine == Combine::Sum {
            graph.ways_in(
                node,
                #[inline(always)]
                |from, step| {
                    if origin.is_none()
                        && let score = graph.score(from)
                        && score < limit
                        && let Some(cost) = graph.cost(from, node, step)
                        && Combine::Sum.extend(score, cost) <= limit
                    {
                        origin = Some(Origin::Step(from));
                    }
                },
            );
        }
        origin
    }

    /// Extends `path` back from `last` to the nearest node that has an origin, and gives that origin.
    ///
    /// The marks are never cleared. A marked node scores at least the limit, or it would have been
    /// an origin, so no later crossing needs it.
    #[inline(never)]
    fn cross_plateau<T: Lane, G: Explored<T>>(
        &mut self,
        graph: &mut G,
        last: G::Node,
        queue: &mut Queue,
        path: &mut Vec<Pos>,
    ) -> Result<Origin<G::Node>> {
        let (limit, mut node, mut free_steps) = (graph.score(last), last, Vec::new());
        queue.clear();
        let origin = loop {
            graph.ways_in(
                node,
                #[inline(always)]
                |from, step| {
                    let is_free = |cost| self.combine.extend(limit, cost) <= limit;
                    if from != last
                        && !graph.is_marked(from)
                        && graph.cost(from, node, step).is_some_and(is_free)
                    {
                        free_steps.push((from, step));
                    }
                },
            );
            for (from, step) in free_steps.drain(..) {
                graph.mark(from, step)?;
                queue.push(graph.number(from))?;
            }
            self.reporter.work(2 * self.work)?;
            node = graph.node(queue.pop()?.expect("every score comes from a start"));
            graph.turn_to(node)?;
            if let Some(origin) = self.origin(graph, node, limit) {
                break origin;
            }
        };
        let walked = path.len();
        while node != last {
            push(path, G::cell(node))?;
            self.reporter.work(1)?;
            node = graph.follow_mark(node);
        }
        path[walked..].reverse();
        Ok(origin)
    }
}

#[inline(always)]
fn push(path: &mut Vec<Pos>, cell: Pos) -> Result<()> {
    pages::reserve(path, 1)?;
    path.push(cell);
    Ok(())
}
