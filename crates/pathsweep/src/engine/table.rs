//! The textbook table, for any rules that cannot loop. It is the reference for every fast kernel.
//!
//! ```text
//! best[node] = min(cell, if a path may start here;
//!                  best[from] + weight * cell + penalty, for each way in)
//! ```

use super::Outcome;
use super::board::{Board, Node};
use crate::Result;
use crate::frame::Area;
use crate::lane::Lane;
use crate::meter::Meter;

/// The bytes that each node needs.
pub(crate) const NODE_BYTES: usize = size_of::<f64>() + 1;

pub(crate) struct Table<'a, T: Lane> {
    pub board: &'a Board<'a, T>,
    /// Under `closed`, the one cell that the paths of this table start from.
    pub starts: Area,
    /// The best score into each node.
    pub scores: Vec<T>,
}

impl<'a, T: Lane> Table<'a, T> {
    /// Fills the table. Under `closed` that is the table of the best column to start from.
    pub fn new(board: &'a Board<'a, T>, meter: &mut Meter) -> Result<Self> {
        let course = board.course;
        let mut table =
            Self { board, starts: course.start.clone(), scores: vec![T::WALL; board.node_count()] };
        if course.rules.closed {
            let mut best = (T::WALL, course.start.clone());
            for start in course.start.cells() {
                table.starts = Area::cell(start);
                table.fill(meter)?;
                if let Some((score, _)) = table.best_end()?.filter(|&(score, _)| score < best.0) {
                    best = (score, table.starts.clone());
                }
            }
            table.starts = best.1;
        }
        table.fill(meter)?;
        Ok(table)
    }

    pub fn fill(&mut self, meter: &mut Meter) -> Result<()> {
        let board = self.board;
        board.in_order(meter, |node| {
            self.scores[board.index(node)] = self.best_way(node)?.0;
            Ok(true)
        })
    }

    pub fn score(&self, node: Node) -> T {
        self.scores[self.board.index(node)]
    }

    /// The best score into `node`, and the node before it unless the path starts there.
    pub fn best_way(&self, node: Node) -> Result<(T, Option<Node>)> {
        let (board, cell) = (self.board, self.board.cell(node.cell));
        let (mut best, mut best_from, mut is_reached) = (T::WALL, None, false);
        board.ways_in(node, |from, by| {
            let before = self.score(from);
            is_reached |= !before.is_wall() && !cell.is_wall();
            // Without tolls the ways in are compared first, and the cell is added to the winner.
            let score = if board.has_tolls { board.step(before, cell, by) } else { before };
            if score < best {
                (best, best_from) = (score, Some(from));
            }
        });
        if !board.has_tolls {
            best = best.plus(cell);
        }
        if board.is_start(&self.starts, node) && board.course.opening(cell) <= best {
            (best, best_from) = (board.course.opening(cell), None);
        }
        Ok((board.course.checked(best, node.cell, || is_reached)?, best_from))
    }

    /// The first of the best ends, with the score of a whole path.
    pub fn best_end(&self) -> Result<Option<(T, Node)>> {
        let (board, course) = (self.board, self.board.course);
        let mut best: Option<(T, Node)> = None;
        let nodes = course.end.cells().flat_map(|cell| board.nodes(cell, course.via.len()));
        for node in nodes.filter(|&node| board.is_end(node)) {
            let score = match (course.rules.closed, self.starts.cols.len()) {
                (false, _) => self.score(node),
                (true, 1) => course.close(self.score(node), node.cell.1, self.starts.cols.start)?,
                (true, _) => T::WALL, // No one start was found to close.
            };
            if score < best.map_or(T::WALL, |(score, _)| score) {
                best = Some((score, node));
            }
        }
        Ok(best)
    }

    /// The nodes of the best path into `end`, from its start.
    pub fn walk_back(&self, end: Node) -> Result<Vec<Node>> {
        let mut nodes = vec![end];
        while let (_, Some(from)) = self.best_way(nodes[nodes.len() - 1])? {
            nodes.push(from);
        }
        nodes.reverse();
        Ok(nodes)
    }

    pub fn outcome(&self) -> Result<Outcome<T>> {
        let Some((score, end)) = self.best_end()? else {
            return Ok(self.board.stuck(&self.scores));
        };
        let path = self.walk_back(end)?.into_iter().map(|node| node.cell).collect();
        Ok(Outcome::Found { score, path: Some(path) })
    }
}
