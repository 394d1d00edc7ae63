//! The candidates for an entry of a full table: every way in, legal or not.

use super::scene::{NumberedStep, Scene};
use super::{Candidate, RuledOut, Square, TableEntry};
use crate::algebra::Lane;
use crate::area::Pos;
use crate::graph::{Node, Table};
use crate::problem::report;
use crate::{Goal, Limit};

/// Reads a finished table of scores back as entries, each with its candidates.
pub(super) struct TableReader<'a, T: Lane> {
    pub scene: &'a Scene<'a, T>,
    pub table: &'a Table<'a, T>,
    /// Gives the node that comes before a node on the best path into it, or `None` if that path
    /// starts there.
    pub best_way: &'a dyn Fn(Node) -> Option<Node>,
}

impl<T: Lane> TableReader<'_, T> {
    pub fn entry(&self, node: Node) -> TableEntry {
        let (scene, problem) = (self.scene, self.scene.problem);
        let mut candidates = Vec::from_iter(self.start(node));
        match problem.states[node.state].last {
            Some((by, _)) => candidates.extend(self.arrivals(node, by)),
            None if scene.state_count() > 1 => {}
            None => {
                (0..scene.moves.len()).for_each(|by| candidates.extend(self.arrivals(node, by)))
            }
        }
        // Under a wide `reach` many shifts leave the grid. Showing one on each side is enough.
        if self.scene.rules.steps.are_between_columns() {
            let is_off = |candidate: &Candidate| candidate.score == Err(RuledOut::OffGrid);
            candidates.dedup_by(|a, b| is_off(a) && is_off(b));
            let is_any = self.scene.rules.reach().is_none_or(|limit| limit == Limit::Any);
            candidates.retain(|candidate| !(is_any && node.cell.0 > 0 && is_off(candidate)));
        }

        let (mut source, mut through) = ((self.best_way)(node), Vec::new());
        while let Some(along) = source.filter(|&along| along.state >= scene.state_count()) {
            through.insert(0, problem.to_input(along.cell));
            source = (self.best_way)(along);
        }
        let source = source.map(|from| (problem.to_input(from.cell), scene.layer(from)));
        let score = scene.score(self.table.score(node));
        let winner = candidates.iter().position(|candidate| {
            score.is_some_and(|score| candidate.score == Ok(score))
                && (candidate.from.zip(candidate.layer), &candidate.through) == (source, &through)
        });
        TableEntry {
            cell: problem.to_input(node.cell),
            layer: scene.layer(node),
            score,
            candidates,
            winner,
        }
    }

    fn start(&self, node: Node) -> Option<Candidate> {
        let Scene { graph, problem, .. } = self.scene;
        graph.is_start(&problem.start, node).then(|| {
            let opening = self.scene.score(problem.opening(graph.cell(node.cell)));
            let score = opening.filter(|_| self.table.starts.contains(node.cell));
            Candidate { score: score.ok_or(RuledOut::OtherStart), ..Candidate::blank(None) }
        })
    }

    /// The candidates that come into `node` by the move numbered `by`: one from each entry of the
    /// cell that the move leaves.
    fn arrivals(&self, node: Node, by: usize) -> Vec<Candidate> {
        let (scene, graph, problem) = (self.scene, self.scene.graph, self.scene.problem);
        let steps = &scene.moves[by];
        let Some(cells) = self.cells_along(steps, node.cell) else {
            return vec![Candidate { score: Err(RuledOut::OffGrid), ..Candidate::blank(Some(by)) }];
        };
        let last = steps.len() - 1;
        let grid_penalty = graph.grid_penalty((cells[last], node.cell), steps[last].cost);
        let mut shared = Candidate {
            from: Some(problem.to_input(cells[0])),
            through: cells[1..=last].iter().map(|&cell| problem.to_input(cell)).collect(),
            ..Candidate::blank(Some(by))
        };
        if let Some(why) = self.obstacle(steps, &cells, grid_penalty) {
            return vec![Candidate { score: Err(why), ..shared }];
        }
        shared.grid_penalty =
            grid_penalty.map(|value| report(value.to_number(), Goal::Min, scene.is_float));

        let arrival = |earlier: Node| {
            let before = Some(self.table.score(earlier)).filter(|score| !score.is_wall())?;
            let turn = self.turn(earlier.state, node.state)?;
            let extra = if turn == Ok(true) { problem.moves.len() } else { 0 };
            let after = steps.iter().zip(cells.windows(2)).fold(before, |score, (step, pair)| {
                graph.step(score, (pair[0], pair[1]), step.cost + extra)
            });
            Some(Candidate {
                layer: Some(scene.layer(earlier)),
                before: scene.number(before),
                is_turn: turn == Ok(true),
                picks: Vec::new(),
                term: None,
                score: turn.and(scene.score(after).ok_or(RuledOut::Overflow)),
                ..shared.clone()
            })
        };
        let mut arrivals = Vec::new();
        for stage in 0..node.visited + 1 {
            if graph.visited_after(stage, node.cell) == node.visited {
                arrivals.extend(
                    graph.nodes(cells[0], stage).take(scene.state_count()).filter_map(arrival),
                );
            }
        }
        if arrivals.is_empty() { vec![shared] } else { arrivals }
    }

    /// The cells of a move into `cell`, from the one that it leaves; `None` if one is off the grid.
    fn cells_along(&self, steps: &[NumberedStep], cell: Pos) -> Option<Vec<Pos>> {
        let mut cells = vec![cell];
        for step in steps.iter().rev() {
            let before = self.scene.problem.before(cells[0], step.step);
            cells.insert(0, before.filter(|&cell| self.scene.square(cell) != Square::Missing)?);
        }
        Some(cells)
    }

    /// What rules out a move along `cells`, whatever came before it.
    fn obstacle(
        &self,
        steps: &[NumberedStep],
        cells: &[Pos],
        grid_penalty: Option<T>,
    ) -> Option<RuledOut> {
        let Scene { graph, rules, .. } = self.scene;
        let must_shift = rules.steps.reach().is_some_and(|reach| reach.must_shift);
        let is_barred = |(step, pair): (&NumberedStep, &[Pos])| {
            graph.cost(pair[0], pair[1], step.cost).is_none()
        };
        Some(match self.scene.square(cells[0]) {
            Square::Wall => RuledOut::Wall,
            Square::Outside => RuledOut::Outside,
            _ if must_shift && steps[0].cost == 0 => RuledOut::NoShift,
            _ if cells.iter().any(|&cell| graph.cell(cell).is_wall()) => RuledOut::Blocked,
            _ if grid_penalty.is_some_and(T::is_wall) => RuledOut::Forbidden,
            _ if steps.iter().zip(cells.windows(2)).any(is_barred) => RuledOut::CutsCorner,
            _ => return None,
        })
    }

    /// Whether the move into state `to` pays `turn-penalty` after state `from`, or else why it may
    /// not follow that state. It is `None` if the same move would lead from `from` to some state
    /// other than `to`.
    fn turn(&self, from: usize, to: usize) -> Option<Result<bool, RuledOut>> {
        let problem = self.scene.problem;
        let (earlier, later) = (&problem.states[from], &problem.states[to]);
        if self.scene.state_count() == 1 {
            return Some(Ok(false));
        }
        if let Some(way) = later.ways.iter().find(|way| way.from == from) {
            return Some(Ok(way.cost != way.by));
        }
        let ((last, _), (by, run)) = earlier.last.zip(later.last)?;
        let why = match (last == by, earlier.complete) {
            (true, _) => (from == to
                && self.scene.rules.steps.moves()[by].max_run == Limit::Most(run))
            .then_some(RuledOut::RunTooLong),
            (false, false) => (run == 1).then_some(RuledOut::RunTooShort),
            (false, true) => (run == 1).then_some(RuledOut::Reversal),
        };
        why.map(Err)
    }
}

impl Candidate {
    /// A candidate by the move `by` that no path reaches, for the caller to fill in.
    fn blank(by: Option<usize>) -> Self {
        Self {
            by,
            from: None,
            layer: None,
            through: Vec::new(),
            before: None,
            grid_penalty: None,
            is_turn: false,
            picks: Vec::new(),
            term: None,
            score: Err(RuledOut::Unreachable),
        }
    }
}
