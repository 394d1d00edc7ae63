//! The working for one goal: its entries in the order in which a person would find them, its ends,
//! and its path.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use super::candidates::TableReader;
use super::dijkstra::Dijkstra;
use super::scene::Scene;
use super::{Closing, End, Path, RuledOut, Working, limits, order};
use crate::algebra::Lane;
use crate::area::Pos;
use crate::graph::{Node, Table};
use crate::problem::CellSet;
use crate::runtime::Reporter;
use crate::{Move, Number, Result};

/// The working of moves that cannot loop. Under `closed` it shows the table of the best start.
pub(super) fn filled<T: Lane>(scene: &Scene<T>, reporter: &mut Reporter) -> Result<Working> {
    let mut working = of_table(scene, &Table::new(scene.graph, reporter)?, reporter)?;
    for start in closed_starts(scene) {
        let best = Table::from(scene.graph, CellSet::cell(start), reporter)?.best_end()?;
        working
            .starts
            .push((scene.problem.to_input(start), best.and_then(|(score, _)| scene.score(score))));
    }
    Ok(working)
}

/// Under `closed`, the open starts, each of which has a table of its own.
pub(super) fn closed_starts<T: Lane>(scene: &Scene<T>) -> impl Iterator<Item = Pos> {
    let Scene { graph, problem, .. } = scene;
    problem.start.cells().filter(|&cell| problem.machine.closed && !graph.cell(cell).is_wall())
}

pub(super) fn of_table<T: Lane>(
    scene: &Scene<T>,
    table: &Table<T>,
    reporter: &mut Reporter,
) -> Result<Working> {
    let mut nodes = order::fill_order(scene.graph, reporter)?;
    nodes.retain(|&node| scene.has_entry(node));
    TableReader { scene, table, best_way: &|node| table.best_way(node) }
        .working(&nodes, table.best_end()?)
}

/// The working of a search, which settles ties in favour of `path`, the solver's own.
pub(super) fn searched<T: Lane>(scene: &Scene<T>, path: &[Pos]) -> Result<Working> {
    let (graph, problem) = (scene.graph, scene.problem);
    let path: Vec<_> = path.iter().map(|&cell| problem.orientation.swap(cell)).collect();
    let (search, end) = Dijkstra::preferring(graph, &path)?;
    let best_way = |node| search.before[graph.index(node)];

    let mut nodes = search.settled.clone();
    let is_abridged = !limits::can_show(problem.layers(), nodes.len());
    if is_abridged {
        let on_path = successors(end.map(|(_, node)| node), |&node| best_way(node));
        let on_path: HashSet<_> = on_path.map(|node| graph.index(node)).collect();
        let mut seen = HashSet::new();
        nodes.retain(|&node| seen.insert(node.cell) || on_path.contains(&graph.index(node)));
    } else {
        // The search never reaches these nodes, but a reader will look for them: the only entry of
        // a cell, or an entry at an end.
        let cells =
            graph.all_cells().filter(|&cell| problem.layers() == 1 || problem.end.contains(cell));
        let is_unmet = |&node: &Node| scene.has_entry(node) && search.table.score(node).is_wall();
        for cell in cells {
            nodes.extend(graph.nodes(cell, problem.waypoints.len()).filter(is_unmet));
        }
    }
    let working =
        TableReader { scene, table: &search.table, best_way: &best_way }.working(&nodes, end)?;
    Ok(Working { is_abridged, ..working })
}

impl<T: Lane> TableReader<'_, T> {
    /// The working that has an entry for each of the `nodes`. `best` is the score and the last node
    /// of the best path.
    fn working(&self, nodes: &[Node], best: Option<(T, Node)>) -> Result<Working> {
        let (scene, graph, problem) = (self.scene, self.scene.graph, self.scene.problem);
        let indices: HashMap<_, _> = nodes.iter().map(|&node| graph.index(node)).zip(0..).collect();
        let entry_of = |node| indices.get(&graph.index(node)).copied();

        let mut ends = Vec::new();
        for (entry, &node) in nodes.iter().enumerate() {
            if problem.end.contains(node.cell) && node.visited == problem.waypoints.len() {
                ends.push(End { entry, score: self.ending(node)? });
            }
        }
        sort_by_node(&mut ends, nodes);

        let only_start = self.table.starts.only().filter(|_| problem.machine.closed);
        let path = best.map(|(score, end)| {
            let walk = successors(Some(end), |&node| (self.best_way)(node));
            let mut entries: Vec<_> = walk.filter_map(entry_of).collect();
            entries.reverse();
            Path {
                score: scene.score(score).expect("the best end is reached"),
                entries,
                closing: only_start.and_then(|first| self.closing(end, first)),
            }
        });
        Ok(Working {
            goal: graph.goal,
            entries: nodes.iter().map(|&node| self.entry(node)).collect(),
            is_abridged: false,
            starts: Vec::new(),
            only_start: only_start.map(|cell| problem.to_input(cell)),
            ends,
            path,
            counts: None,
        })
    }

    /// What a path that stops at `node` scores.
    fn ending(&self, node: Node) -> Result<Result<Number, RuledOut>> {
        Ok(match self.scene.score(self.table.score(node)) {
            None => Err(RuledOut::Unreachable),
            Some(_) if !self.scene.graph.is_end(node) => Err(RuledOut::RunTooShort),
            Some(_) => self.scene.score(self.table.finished(node)?).ok_or(RuledOut::NotClosed),
        })
    }

    /// The cheapest move from `last` round to the `first` cell.
    fn closing(&self, last: Node, first: Pos) -> Option<Closing> {
        let Scene { graph, problem, moves, .. } = self.scene;
        let (cost, number) = graph.closing(last, first)?;
        let lands = |dc| problem.after((0, last.cell.1), Move::new(0, dc)) == Some((0, first.1));
        let by = match problem.machine.motion.is_between_columns() {
            true => moves.iter().position(|steps| lands(steps[0].step.dc))?,
            false => number % moves.len(),
        };
        Some(Closing { by, cost: self.scene.number(T::narrow(cost))? })
    }
}

fn sort_by_node(ends: &mut [End], nodes: &[Node]) {
    ends.sort_by_key(|end| (nodes[end.entry].cell, nodes[end.entry].state));
}
