//! Dijkstra's search as a textbook has it, with a record of the order in which it settles nodes.
//! The solver's own search finds the same scores, but in no order that could be taught.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::Result;
use crate::algebra::Lane;
use crate::area::Pos;
use crate::graph::{Graph, Node, Table};
use crate::machine::Way;

pub(super) struct Dijkstra<'a, T: Lane> {
    pub table: Table<'a, T>,
    /// For each node, the node before it on its best path.
    pub before: Vec<Option<Node>>,
    /// Every node that some path reaches.
    pub settled: Vec<Node>,
}

/// A node in the queue.
struct Queued<T> {
    score: T,
    /// Among equal scores, the lowest turn is settled first.
    turn: usize,
    node: Node,
}

impl<'a, T: Lane> Dijkstra<'a, T> {
    /// Runs the search, and gives the score and the last node of its best path. That path goes
    /// through `cells` if every prefix of them is a best path too, as it always is under a sum.
    /// Otherwise it is another path with the same score.
    pub fn preferring(graph: &'a Graph<'a, T>, cells: &[Pos]) -> Result<(Self, Option<(T, Node)>)> {
        let plain = Self::run(graph, &[]);
        let best = plain.table.best_end()?;
        Ok(match best.and_then(|(score, _)| Some((score, plain.nodes_along(cells, score)?))) {
            Some((score, path)) => (Self::run(graph, &path), Some((score, path[path.len() - 1]))),
            None => (plain, best),
        })
    }

    /// Settles every node. The nodes of `path` are settled before others of the same score, and
    /// each is recorded as coming from the node before it in `path`.
    fn run(graph: &'a Graph<'a, T>, path: &[Node]) -> Self {
        let problem = graph.problem;
        let turns: HashMap<_, _> = path.iter().map(|&node| graph.index(node)).zip(0..).collect();
        let (mut queue, mut later_turns) = (BinaryHeap::new(), path.len()..);
        let mut queued = |node, score| {
            let turn = turns.get(&graph.index(node)).copied().or_else(|| later_turns.next());
            Queued { score, turn: turn.expect("the turns have no end"), node }
        };
        let mut scores = vec![T::WALL; graph.node_count()];
        for cell in problem.start.cells().filter(|&cell| !graph.cell(cell).is_wall()) {
            let node = Node { cell, visited: graph.visited_after(0, cell), state: 0 };
            scores[graph.index(node)] = problem.opening(graph.cell(cell));
            queue.push(queued(node, scores[graph.index(node)]));
        }

        let ways_out = ways_out(graph);
        let (mut before, mut settled) = (vec![None; scores.len()], Vec::new());
        while let Some(Queued { score, node: from, .. }) = queue.pop() {
            // A node whose score has improved is still in the queue with its old score too.
            if score > scores[graph.index(from)] {
                continue;
            }
            settled.push(from);
            for &(state, way) in &ways_out[from.state] {
                let Some(cell) = problem.after(from.cell, problem.moves[way.by]) else { continue };
                let node = Node { cell, visited: graph.visited_after(from.visited, cell), state };
                let (offer, index) =
                    (graph.step(score, (from.cell, cell), way.cost), graph.index(node));
                if offer < scores[index] {
                    (scores[index], before[index]) = (offer, Some(from));
                    queue.push(queued(node, offer));
                }
            }
        }
        for (turn, &node) in path.iter().enumerate() {
            before[graph.index(node)] = turn.checked_sub(1).map(|earlier| path[earlier]);
        }
        Self { table: Table { graph, starts: problem.start.clone(), scores }, before, settled }
    }

    /// Finds a node at each of `cells`, from a start to an end with this `score`, such that each
    /// node gets its best score from the node before it.
    fn nodes_along(&self, cells: &[Pos], score: T) -> Option<Vec<Node>> {
        let (table, graph, problem) = (&self.table, self.table.graph, self.table.graph.problem);
        let &first = cells.first()?;
        let start = Node { cell: first, visited: graph.visited_after(0, first), state: 0 };
        if table.score(start) != problem.opening(graph.cell(first)) {
            return None;
        }
        // For each cell, this lists the nodes that such a path can reach, each with the index of
        // its predecessor in the previous cell's list.
        let mut lists = vec![vec![(start, 0)]];
        for &cell in &cells[1..] {
            let earlier = &lists[lists.len() - 1];
            let reached = |node: Node| {
                let mut place = None;
                graph.ways_in(node, |from, cost| {
                    let known = earlier.iter().position(|&(known, _)| known == from);
                    let offer = || graph.step(table.score(from), (from.cell, cell), cost);
                    place = place.or(known.filter(|_| offer() == table.score(node)));
                });
                Some((node, place.filter(|_| !table.score(node).is_wall())?))
            };
            let visited = graph.visited_after(earlier.first()?.0.visited, cell);
            lists.push(graph.nodes(cell, visited).filter_map(reached).collect());
        }
        let is_best_end = |&(node, _): &(Node, _)| graph.is_end(node) && table.score(node) == score;
        let mut place = lists.last()?.iter().position(is_best_end)?;
        let mut nodes = Vec::new();
        for list in lists.iter().rev() {
            nodes.push(list[place].0);
            place = list[place].1;
        }
        nodes.reverse();
        // Under `worst` a path may go round a loop at no cost, but a table has each node once.
        let distinct: HashSet<_> = nodes.iter().map(|&node| graph.index(node)).collect();
        (distinct.len() == nodes.len()).then_some(nodes)
    }
}

/// For each state, the states that it leads to, each with the way into it.
fn ways_out<T: Lane>(graph: &Graph<T>) -> Vec<Vec<(usize, Way)>> {
    let states = &graph.problem.states;
    let mut ways_out = vec![Vec::new(); states.len()];
    for (to, state) in states.iter().enumerate() {
        state.ways.iter().for_each(|&way| ways_out[way.from].push((to, way)));
    }
    ways_out
}

impl<T: Lane> Ord for Queued<T> {
    /// The greatest is the next to be settled, as a `BinaryHeap` needs.
    fn cmp(&self, other: &Self) -> Ordering {
        let by_score = other.score.partial_cmp(&self.score).expect("no score is NaN");
        by_score.then(other.turn.cmp(&self.turn))
    }
}

impl<T: Lane> PartialOrd for Queued<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Lane> PartialEq for Queued<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T: Lane> Eq for Queued<T> {}
