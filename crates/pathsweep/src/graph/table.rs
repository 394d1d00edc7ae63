//! The textbook table of best scores, for any rules that cannot loop, and the walk back through it.

use super::{Graph, Node};
use crate::Result;
use crate::algebra::Lane;
use crate::problem::{CellSet, Outcome};
use crate::runtime::{Reporter, pages};

/// The best score into every node of a graph, for the paths from one set of starts.
pub(crate) struct Table<'a, T: Lane> {
    pub graph: &'a Graph<'a, T>,
    /// The cells that the paths of this table start from. Under `closed` a path closes only if
    /// there is just one.
    pub starts: CellSet,
    /// The best score into each node.
    pub scores: Vec<T>,
}

impl<'a, T: Lane> Table<'a, T> {
    /// The bytes that each node needs.
    pub const NODE_BYTES: usize = size_of::<f64>() + 1;

    /// Fills the table. Under `closed` it is the table of the best start alone, or of all the
    /// starts if no path closes.
    pub fn new(graph: &'a Graph<'a, T>, reporter: &mut Reporter) -> Result<Self> {
        let mut best = (T::WALL, graph.problem.start.clone());
        for starts in graph.problem.start_groups().filter(|_| graph.problem.machine.closed) {
            let table = Self::from(graph, starts, reporter)?;
            if let Some((score, _)) = table.best_end()?.filter(|&(score, _)| score < best.0) {
                best = (score, table.starts);
            }
        }
        Self::from(graph, best.1, reporter)
    }

    /// The table of the paths from `starts`.
    pub fn from(graph: &'a Graph<'a, T>, starts: CellSet, reporter: &mut Reporter) -> Result<Self> {
        let scores = graph.fold(&graph.problem.machine.combine, &starts, reporter)?;
        Ok(Self { graph, starts, scores })
    }

    pub fn score(&self, node: Node) -> T {
        self.scores[self.graph.index(node)]
    }

    /// The node before `node` on the best path into it, unless that path starts there.
    pub fn best_way(&self, node: Node) -> Option<Node> {
        let (graph, problem) = (self.graph, self.graph.problem);
        if graph.is_start(&self.starts, node)
            && problem.opening(graph.cell(node.cell)) <= self.score(node)
        {
            return None;
        }
        let (mut best, is_sum_of_cells) = ((T::WALL, None), problem.machine.is_sum_of_cells());
        graph.ways_in(node, |from, cost| {
            let before = self.score(from);
            let score = if is_sum_of_cells {
                before
            } else {
                graph.step(before, (from.cell, node.cell), cost)
            };
            if score < best.0 {
                best = (score, Some(from));
            }
        });
        best.1
    }

    /// The score of the best whole path that stops at `node`, or a wall.
    pub fn finished(&self, node: Node) -> Result<T> {
        self.graph.finish(
            &self.graph.problem.machine.combine,
            &self.starts,
            node,
            &self.score(node),
        )
    }

    /// The first of the best ends in the input's reading order, with the score of a whole path.
    pub fn best_end(&self) -> Result<Option<(T, Node)>> {
        let mut best: Option<(T, Node)> = None;
        for node in self.graph.end_nodes() {
            let score = self.finished(node)?;
            let key = |(score, node): (T, Node)| (score, self.graph.problem.to_input(node.cell));
            if !score.is_wall() && best.is_none_or(|best| key((score, node)) < key(best)) {
                best = Some((score, node));
            }
        }
        Ok(best)
    }

    /// The nodes of the best path into `end`, from its start.
    pub fn walk_back(&self, end: Node) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for node in std::iter::successors(Some(end), |&node| self.best_way(node)) {
            pages::reserve(&mut nodes, 1)?;
            nodes.push(node);
        }
        nodes.reverse();
        Ok(nodes)
    }

    pub fn outcome(&self) -> Result<Outcome<T>> {
        let Some((score, end)) = self.best_end()? else {
            return Ok(self.graph.stuck(&self.scores));
        };
        let nodes = self.walk_back(end)?;
        let mut path = pages::with_capacity(nodes.len())?;
        path.extend(nodes.iter().map(|node| node.cell));
        Ok(Outcome::Found { score, path: Some(path) })
    }
}
