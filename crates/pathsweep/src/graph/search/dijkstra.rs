//! Dijkstra's search over cell and state, for any rules.
//!
//! ```text
//! take the waiting node with the least score
//! for each step from it: best[next] = min(best[next], score + cost), and next waits if that fell
//! ```
//!
//! Nearly every node may be waiting at once. So the heap holds groups of 64 nodes, each keyed by the
//! least score that waits in it, and takes less than a byte for each node whatever the cells are.

use std::hint::select_unpredictable;

use super::heap::Heap;
use super::memory::Allowance;
use super::origins::{Labeller, NONE, StartNumber};
use super::walk::{Explored, SearchWalk};
use super::{gain, least, set_bits};
use crate::Result;
use crate::algebra::Lane;
use crate::area::Pos;
use crate::graph::{Graph, Node, complete_nodes};
use crate::machine::Way;
use crate::problem::{CellSet, Outcome, Problem};
use crate::runtime::{Reporter, pages};

/// The bytes that each node needs: its score, its mark, and its share of the two queues.
pub(crate) const NODE_BYTES: usize = size_of::<f64>() + size_of::<u8>() + QUEUE_BYTES;
/// Each node's share of a queue. The search and the walk back use the same bytes in turn.
const QUEUE_BYTES: usize = 2;
const GROUP: usize = u64::BITS as usize;

/// Finds the best score, and its path if there is an allowance `for_path`.
pub(super) fn solve<T: Lane>(
    graph: &Graph<T>,
    for_path: Option<Allowance>,
    reporter: &mut Reporter,
) -> Result<Outcome<T>> {
    let exits = Exits::new(graph.problem);
    let (scores, end) = forward(graph, &exits, reporter, |node| graph.is_end(node))?;
    let Some(end) = end else { return Ok(graph.stuck(&scores)) };
    Searched { graph, exits, scores, marks: Vec::new() }.outcome(end, for_path, reporter)
}

/// Like [`solve`], for each of the `ends`, from one search.
pub(super) fn paths<T: Lane>(
    graph: &Graph<T>,
    ends: &[CellSet],
    for_path: Option<Allowance>,
    reporter: &mut Reporter,
) -> Result<Vec<Outcome<T>>> {
    let (problem, mut searched) = (graph.problem, Searched::everywhere(graph, reporter)?);
    let outcome = |ends: &CellSet| match searched.best_of(complete_nodes(problem, ends)) {
        Some(end) => searched.outcome(end, for_path, reporter),
        None => Ok(Outcome::Stuck { reached: 0..0 }),
    };
    ends.iter().map(outcome).collect()
}

/// The start that each cell's best path comes from, in reading order. The problem must have no
/// waypoints.
pub(super) fn origins<T: Lane>(
    graph: &Graph<T>,
    number: StartNumber,
    reporter: &mut Reporter,
) -> Result<Vec<i32>> {
    let (problem, mut searched) = (graph.problem, Searched::everywhere(graph, reporter)?);
    let mut labels = pages::filled(NONE, problem.rows * problem.cols, reporter)?;
    let mut labeller = Labeller::new(problem, graph.node_count(), number, reporter)?;
    // As in a table, a cell in the middle of a chain does not count.
    let states = if problem.machine.automaton.has_chains() { 1 } else { problem.states.len() };
    for (at, label) in labels.iter_mut().enumerate() {
        let nodes = graph.nodes((at / problem.cols, at % problem.cols), 0).take(states);
        if let Some(node) = searched.best_of(nodes) {
            *label = labeller.label(&mut searched, node)?;
        }
    }
    Ok(labels)
}

/// The best score of a path from a start into each node, by its [index](Graph::index). It is a wall
/// where no path leads.
pub(crate) fn from_starts<T: Lane>(graph: &Graph<T>, reporter: &mut Reporter) -> Result<Vec<T>> {
    Ok(forward(graph, &Exits::new(graph.problem), reporter, |_| false)?.0)
}

/// The best score of the steps that lead on from each node to an end, by its [index](Graph::index).
/// At an end that is the score of no terms, and it is a wall where no end can be reached.
pub(crate) fn to_ends<T: Lane>(graph: &Graph<T>, reporter: &mut Reporter) -> Result<Vec<T>> {
    let (problem, mut frontier) = (graph.problem, Frontier::new(graph, reporter)?);
    for node in graph.end_nodes().filter(|node| !graph.cell(node.cell).is_wall()) {
        frontier.offer(graph.index(node), problem.machine.combine.of_no_terms());
        reporter.work(1)?;
    }
    let work = problem.work_per_node();
    while let Some((node, score)) = frontier.take_least() {
        let mut ways = 0;
        graph.ways_in(node, |from, number| {
            ways += 1;
            if !graph.cell(from.cell).is_wall()
                && let Some(cost) = graph.cost(from.cell, node.cell, number)
            {
                frontier.relax(graph.index(from), score, cost);
            }
        });
        reporter.tick_each(1, work * (1 + ways / problem.moves.len()))?;
    }
    frontier.finish()
}

/// Searches from the starts, until it takes a node that `is_wanted`. Gives the scores and that node.
fn forward<T: Lane>(
    graph: &Graph<T>,
    exits: &Exits,
    reporter: &mut Reporter,
    is_wanted: impl Fn(Node) -> bool,
) -> Result<(Vec<T>, Option<Node>)> {
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("dijkstra"));
    let (problem, mut frontier) = (graph.problem, Frontier::new(graph, reporter)?);
    for cell in problem.start.cells() {
        let node = Node { cell, visited: graph.visited_after(0, cell), state: 0 };
        frontier.offer(graph.index(node), problem.opening(graph.cell(cell)));
        reporter.work(1)?;
    }
    // In a plain sum of cells every way into a node costs the same, so the first to come is the
    // best. Under other rules a later way may improve on it.
    let (may_improve, work) = (!problem.machine.is_sum_of_cells(), problem.work_per_node());
    let mut promising = vec![Default::default(); problem.moves.len()];
    while let Some((node, score)) = frontier.take_least() {
        if score.to_number().to_f64() > problem.ceiling() {
            return Ok((frontier.scores, None));
        }
        if is_wanted(node) {
            return Ok((frontier.scores, Some(node)));
        }
        // First list the exits that could improve on a score, with no branch for the CPU to
        // predict.
        let mut count = 0;
        for &exit in &exits.0[node.state] {
            let Some(next) = exit.taken_from(graph, node) else { continue };
            let index = graph.index(next);
            promising[count] = (exit, next.cell, index);
            let old = frontier.scores[index];
            count += usize::from(old.is_wall() | (may_improve & (old > score)));
        }
        for &(Exit { by, cost, .. }, cell, index) in &promising[..count] {
            if let Some(cost) = graph.cost(node.cell, cell, cost.into()) {
                frontier.relax(index, score, cost);
                graph.fetch_beyond(&frontier.scores, cell, problem.moves[usize::from(by)]);
            }
        }
        reporter.tick_each(1, work)?;
    }
    Ok((frontier.finish()?, None))
}

/// A way in, seen from the state that it leaves.
#[derive(Clone, Copy, Default)]
struct Exit {
    by: u16,
    cost: u16,
    to: u32,
}

impl Exit {
    /// The node that this exit leads to from `node`, if that is on the grid.
    #[inline(always)]
    fn taken_from<T: Lane>(self, graph: &Graph<T>, node: Node) -> Option<Node> {
        let cell = graph.problem.after(node.cell, graph.problem.moves[usize::from(self.by)])?;
        Some(Node {
            cell,
            visited: graph.visited_after(node.visited, cell),
            state: self.to as usize,
        })
    }
}

/// The exits from each state. A state has at most one for each move.
struct Exits(Vec<Vec<Exit>>);

impl Exits {
    fn new(problem: &Problem) -> Self {
        let mut exits = vec![Vec::new(); problem.states.len()];
        for (to, state) in (0..).zip(problem.states.iter()) {
            for &Way { by, from, cost } in &state.ways {
                exits[from].push(Exit { by: by as u16, cost: cost as u16, to });
            }
        }
        Self(exits)
    }
}

/// The scores so far, and the nodes that wait to pass theirs on.
struct Frontier<'a, T: Lane> {
    graph: &'a Graph<'a, T>,
    scores: Vec<T>,
    /// For each group, a bit for each node that waits.
    waiting: Vec<u64>,
    groups: Heap<T>,
    /// For each group, a bit for each node into which a sum has overflowed.
    overflowed: Vec<u64>,
}

impl<'a, T: Lane> Frontier<'a, T> {
    fn new(graph: &'a Graph<'a, T>, reporter: &mut Reporter) -> Result<Self> {
        gain::check(graph, reporter)?;
        let (count, groups) = (graph.node_count(), graph.node_count().div_ceil(GROUP));
        let mut scores = pages::with_capacity(count)?;
        while scores.len() < count {
            let more = (count - scores.len()).min(1 << 16);
            scores.resize(scores.len() + more, T::WALL);
            reporter.work(more)?;
        }
        let (waiting, overflowed) = (pages::try_zeroed(groups)?, pages::try_zeroed(groups)?);
        Ok(Self { graph, scores, waiting, groups: Heap::new(groups)?, overflowed })
    }

    /// Offers the node at `index` a path with this `score`, extended by a step of this `cost`.
    #[inline(always)]
    fn relax(&mut self, index: usize, score: T, cost: T::Wide) {
        let score = self.graph.problem.machine.combine.extend(score, cost);
        if score.is_wall() {
            self.overflowed[index / GROUP] |= 1 << (index % GROUP);
        }
        self.offer(index, score);
    }

    #[inline(always)]
    fn offer(&mut self, index: usize, score: T) {
        if score < self.scores[index] {
            self.scores[index] = score;
            self.waiting[index / GROUP] |= 1 << (index % GROUP);
            self.groups.lower(index / GROUP, score);
        }
    }

    #[inline(always)]
    fn take_least(&mut self) -> Option<(Node, T)> {
        let (score, group) = self.groups.peek()?;
        let (scores, waiting) = (&self.scores[group * GROUP..], &mut self.waiting[group]);
        // One pass finds the members that have the group's key, and the least of the other scores.
        let (mut best, mut next) = (0_u64, T::WALL);
        for member in set_bits(*waiting) {
            let is_best = scores[member] <= score;
            best |= u64::from(is_best) << member;
            next = least(next, select_unpredictable(is_best, T::WALL, scores[member]));
        }
        let member = best.trailing_zeros() as usize;
        *waiting &= !(1 << member);
        if *waiting == 0 {
            self.groups.remove_first();
        } else if best.is_power_of_two() {
            self.groups.raise_first(next);
        }
        Some((self.graph.node_at(group * GROUP + member), score))
    }

    /// The scores of a search that has run out of nodes, unless the best into some node overflowed.
    fn finish(self) -> Result<Vec<T>> {
        let members = |(group, &bits)| set_bits(bits).map(move |member| group * GROUP + member);
        let mut overflowed = (0_usize..).zip(&self.overflowed).flat_map(members);
        match overflowed.find(|&index: &usize| self.scores[index].is_wall()) {
            Some(index) => Err(self.graph.problem.overflow::<T>(self.graph.node_at(index).cell)),
            None => Ok(self.scores),
        }
    }
}

/// What a search leaves for the walk back.
struct Searched<'a, T: Lane> {
    graph: &'a Graph<'a, T>,
    exits: Exits,
    scores: Vec<T>,
    /// For each node, one more than the number of the move that leads on from it, or 0.
    marks: Vec<u8>,
}

impl<'a, T: Lane> Searched<'a, T> {
    fn everywhere(graph: &'a Graph<'a, T>, reporter: &mut Reporter) -> Result<Self> {
        let (exits, scores) = (Exits::new(graph.problem), from_starts(graph, reporter)?);
        Ok(Self { graph, exits, scores, marks: Vec::new() })
    }

    /// The first of `nodes` that has the least score, if a path reaches any.
    fn best_of(&self, nodes: impl Iterator<Item = Node>) -> Option<Node> {
        let mut best = (T::WALL, None);
        for node in nodes {
            if self.score(node) < best.0 {
                best = (self.score(node), Some(node));
            }
        }
        best.1.filter(|_| self.graph.problem.is_reached(best.0))
    }

    /// The score at `end`, and its path if there is an allowance `for_path`.
    fn outcome(
        &mut self,
        end: Node,
        for_path: Option<Allowance>,
        reporter: &mut Reporter,
    ) -> Result<Outcome<T>> {
        let (problem, score, nodes) = (self.graph.problem, self.score(end), self.scores.len());
        let path = for_path.map(|allowance| {
            let most_ways = problem.states.iter().map(|state| state.ways.len()).fold(1, usize::max);
            let mut walk = SearchWalk {
                combine: problem.machine.combine,
                spare_bytes: allowance.beyond_whole_grid() + (nodes * QUEUE_BYTES) as u128,
                work: problem.work_per_node() * most_ways.div_ceil(problem.moves.len()),
                reporter,
            };
            // Fresh pages cost nothing until a mark is made on them.
            self.marks = Vec::new();
            self.marks = pages::try_zeroed(nodes)?;
            walk.back_from(self, end)
        });
        Ok(Outcome::Found { score, path: path.transpose()? })
    }
}

impl<T: Lane> Explored<T> for Searched<'_, T> {
    type Node = Node;

    fn cell(node: Node) -> Pos {
        node.cell
    }

    fn number(&self, node: Node) -> usize {
        self.graph.index(node)
    }

    fn node(&self, number: usize) -> Node {
        self.graph.node_at(number)
    }

    fn score(&self, node: Node) -> T {
        self.scores[self.graph.index(node)]
    }

    fn opening(&self, node: Node) -> T {
        let (graph, problem) = (self.graph, self.graph.problem);
        let is_start = graph.is_start(&problem.start, node);
        if is_start { problem.opening(graph.cell(node.cell)) } else { T::WALL }
    }

    #[inline(always)]
    fn ways_in(&self, node: Node, visit: impl FnMut(Node, usize)) {
        self.graph.ways_in(node, visit);
    }

    fn cost(&self, from: Node, to: Node, step: usize) -> Option<T::Wide> {
        self.graph.cost(from.cell, to.cell, step).filter(|_| !self.graph.cell(from.cell).is_wall())
    }

    fn mark(&mut self, node: Node, step: usize) -> Result<()> {
        self.marks[self.graph.index(node)] = (step % self.graph.problem.moves.len() + 1) as u8;
        Ok(())
    }

    fn is_marked(&self, node: Node) -> bool {
        self.marks[self.graph.index(node)] != 0
    }

    fn follow_mark(&self, node: Node) -> Node {
        let by = u16::from(self.marks[self.graph.index(node)] - 1);
        let exit = self.exits.0[node.state].iter().find(|exit| exit.by == by);
        exit.and_then(|exit| exit.taken_from(self.graph, node)).expect("a mark is a legal step")
    }
}
