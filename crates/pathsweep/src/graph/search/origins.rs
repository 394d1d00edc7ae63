//! Finding which start each best path comes from, from the scores alone.
//!
//! A step is *tight* if it arrives at just the score of its node. Any chain of tight steps from a
//! start is a best path. So, for each node that has no label yet:
//!
//! ```text
//! go back over tight steps, depth first, until a node has a label or is a start
//! give that label to every node that was met
//! ```
//!
//! A dead end on a plateau deserves the label too: it was reached somehow, and all the tight steps
//! into it come from nodes that were met. So each node is met once.

use super::walk::Explored;
use crate::algebra::Lane;
use crate::area::Pos;
use crate::problem::Problem;
use crate::runtime::{Reporter, pages};
use crate::{Combine, Result};

/// The label of a node that has none.
pub(crate) const NONE: i32 = -1;
/// The label of a node that the current walk back has met, until its start is known.
const MET: i32 = -2;

/// Gives the label of the start at a cell.
pub(crate) type StartNumber<'a> = &'a dyn Fn(Pos) -> i32;

/// Labels nodes with the start that their best path comes from.
pub(super) struct Labeller<'a, 'i, N> {
    /// The label of each node, by the node's number.
    pub labels: Vec<i32>,
    combine: Combine,
    start_number: StartNumber<'a>,
    /// The way back so far, and the dead ends beside it.
    trail: Vec<N>,
    dead_ends: Vec<N>,
    work: usize,
    pub reporter: &'a mut Reporter<'i>,
}

impl<'a, 'i, N: Copy> Labeller<'a, 'i, N> {
    pub fn new(
        problem: &Problem,
        nodes: usize,
        start_number: StartNumber<'a>,
        reporter: &'a mut Reporter<'i>,
    ) -> Result<Self> {
        let (labels, combine) = (pages::filled(NONE, nodes, reporter)?, problem.machine.combine);
        let (trail, dead_ends, work) = (Vec::new(), Vec::new(), problem.work_per_node());
        Ok(Self { labels, combine, start_number, trail, dead_ends, work, reporter })
    }

    /// The label of a `node` whose score is final.
    pub fn label<T: Lane, G: Explored<T, Node = N>>(
        &mut self,
        graph: &mut G,
        mut node: N,
    ) -> Result<i32> {
        let label = loop {
            match self.labels[graph.number(node)] {
                NONE | MET => self.labels[graph.number(node)] = MET,
                label => break label,
            }
            self.reporter.work(self.work)?;
            graph.turn_to(node)?;
            if let Some(from) = self.tight_step_into(graph, node) {
                push(&mut self.trail, node)?;
                node = from;
            } else {
                push(&mut self.dead_ends, node)?;
                if graph.opening(node) <= graph.score(node) {
                    break (self.start_number)(G::cell(node));
                }
                node = self.trail.pop().expect("every score comes from a start");
            }
        };
        for met in self.trail.drain(..).chain(self.dead_ends.drain(..)) {
            self.labels[graph.number(met)] = label;
        }
        Ok(label)
    }

    /// A node that has not been met, from which a tight step leads to `node`.
    #[inline(always)]
    fn tight_step_into<T: Lane, G: Explored<T, Node = N>>(&self, graph: &G, node: N) -> Option<N> {
        let (limit, mut found) = (graph.score(node), None);
        graph.ways_in(
            node,
            #[inline(always)]
            |from, step| {
                if found.is_none()
                    && let score = graph.score(from)
                    && score <= limit
                    && let Some(cost) = graph.cost(from, node, step)
                    && self.combine.extend(score, cost) <= limit
                    && self.labels[graph.number(from)] != MET
                {
                    found = Some(from);
                }
            },
        );
        found
    }
}

#[inline(always)]
pub(super) fn push<N>(nodes: &mut Vec<N>, node: N) -> Result<()> {
    pages::reserve(nodes, 1)?;
    nodes.push(node);
    Ok(())
}
