//! A whole grid in memory, seen as a graph.

use std::ops::Range;

use super::Outcome;
use crate::course::Course;
use crate::frame::{Area, Pos};
use crate::grid::{Ahead, Feed, stage};
use crate::lane::{Lane, Toll};
use crate::meter::Meter;
use crate::rules::Way;
use crate::simd::Backend;
use crate::{Goal, Move, Result, pages};

/// The rows of a stripe; see [`Board::place`].
pub(crate) const STRIPE: usize = 8;

/// A cell, with what a path that is there must remember.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub cell: Pos,
    /// How many `via` cells have been visited.
    pub stage: usize,
    pub state: usize,
}

pub(crate) struct Board<'a, T: Lane> {
    pub course: &'a Course<'a>,
    pub goal: Goal,
    /// Staged, and laid out as [`Self::place`] says. The last stripe is filled up with walls.
    pub cells: Vec<T>,
    /// As [`Course::toll`] numbers them.
    pub tolls: Vec<Toll<T>>,
    pub has_tolls: bool,
    /// The nodes of each cell.
    pub layers: usize,
}

impl<'a, T: Lane> Board<'a, T> {
    pub fn load(
        course: &'a Course<'a>,
        goal: Goal,
        backend: Backend,
        feed: &mut Feed,
        meter: &mut Meter,
    ) -> Result<Self> {
        let (rows, cols) = course.shape();
        let mut cells = pages::filled(T::WALL, rows.next_multiple_of(STRIPE) * cols);
        let mut staged = vec![T::ZERO; rows.min(STRIPE) * cols];
        for (top, stripe) in (0..).step_by(STRIPE).zip(cells.chunks_exact_mut(STRIPE * cols)) {
            let area = Area { rows: top..rows.min(top + STRIPE), cols: 0..cols };
            let block =
                feed.window(course, area)?.expect("a board's input is held, and has all its rows");
            stage((course, goal, backend), (block, (top, 0)), (&mut staged, cols))?;
            for (col, column) in stripe.chunks_exact_mut(STRIPE).enumerate() {
                column[..block.rows]
                    .iter_mut()
                    .enumerate()
                    .for_each(|(row, cell)| *cell = staged[row * cols + col]);
            }
            meter.tick(block.rows * cols)?;
        }
        let count = if course.rules.reach.is_some() {
            course.longest_shift() + 1
        } else {
            course.moves.len()
        };
        let tolls = (0..count).map(|by| course.toll(by)).collect();
        Ok(Self {
            course,
            goal,
            cells,
            tolls,
            has_tolls: course.rules.has_tolls(),
            layers: course.rules.layers(),
        })
    }

    /// Where a cell lies in memory: in stripes of rows, and in a stripe column by column. So its
    /// neighbours on all sides are mostly on its own page, which a search needs.
    #[inline(always)]
    fn place(&self, (row, col): Pos) -> usize {
        (row / STRIPE * self.course.cols + col) * STRIPE + row % STRIPE
    }

    #[inline(always)]
    pub fn cell(&self, cell: Pos) -> T {
        self.cells[self.place(cell)]
    }

    /// Asks for the cell a further `step` on from this one, and its `scores`, which a search will
    /// need when it comes back here.
    #[inline(always)]
    pub fn fetch_beyond(&self, scores: &[T], cell: Pos, step: Move) {
        if let Some(place) = self.course.after(cell, step).map(|cell| self.place(cell)) {
            Ahead::at(&self.cells[0]).after(place).fetch(8);
            Ahead::at(&scores[0]).after(place * self.layers).fetch(8);
        }
    }

    /// Every cell, in reading order.
    pub fn all_cells(&self) -> impl Iterator<Item = Pos> + use<T> {
        Area { rows: 0..self.course.rows, cols: 0..self.course.cols }.cells()
    }

    /// The best of a cell's `scores`, which has one for each node.
    pub fn best_at(&self, scores: &[T], cell: Pos) -> T {
        let layers = &scores[self.place(cell) * self.layers..][..self.layers];
        layers.iter().fold(T::WALL, |best, &score| if score < best { score } else { best })
    }

    pub fn node_count(&self) -> usize {
        self.cells.len() * self.layers
    }

    #[inline(always)]
    pub fn index(&self, Node { cell, stage, state }: Node) -> usize {
        self.place(cell) * self.layers + stage * self.course.rules.states.len() + state
    }

    /// The nodes of `cell` at `stage`, in the order that breaks ties.
    pub fn nodes(&self, cell: Pos, stage: usize) -> impl Iterator<Item = Node> + use<T> {
        (0..self.course.rules.states.len()).map(move |state| Node { cell, stage, state })
    }

    /// The stage that a path is at once it has entered `cell`.
    #[inline(always)]
    pub fn stage_after(&self, stage: usize, cell: Pos) -> usize {
        stage + self.course.via[stage..].iter().take_while(|&&via| via == cell).count()
    }

    /// Whether a path that starts in `starts` may start at `node`.
    pub fn is_start(&self, starts: &Area, node: Node) -> bool {
        node.state == 0
            && starts.contains(node.cell)
            && node.stage == self.stage_after(0, node.cell)
    }

    #[inline(always)]
    pub fn is_end(&self, node: Node) -> bool {
        self.course.end.contains(node.cell)
            && node.stage == self.course.via.len()
            && self.course.rules.states[node.state].complete
    }

    /// Calls `visit` with each node that leads to `node`, and the number of the step's toll, in the
    /// order that breaks ties.
    #[inline(always)]
    pub fn ways_in(&self, node: Node, mut visit: impl FnMut(Node, usize)) {
        let (course, (row, col)) = (self.course, node.cell);
        for stage in
            (0..=node.stage).filter(|&stage| self.stage_after(stage, node.cell) == node.stage)
        {
            for &Way { by, from } in &course.rules.states[node.state].ways {
                if let Some(cell) = course.before(node.cell, course.moves[by]) {
                    visit(Node { cell, stage, state: from }, by);
                }
            }
            if course.rules.reach.is_some() && row > 0 {
                for from in self.within_reach(col) {
                    if let Some(shift) = course.shift(from, col) {
                        visit(Node { cell: (row - 1, from), stage, state: 0 }, shift);
                    }
                }
            }
        }
    }

    /// Columns that include all those within `reach` of `col`.
    pub fn within_reach(&self, col: usize) -> Range<usize> {
        let (longest, cols) = (self.course.longest_shift(), self.course.cols);
        let crosses_edge = self.course.rules.wrap && (col < longest || col + longest >= cols);
        if crosses_edge {
            0..cols
        } else {
            col.saturating_sub(longest)..cols.min(col + longest + 1)
        }
    }

    /// The score after a step into `cell`, by the toll numbered `by`.
    #[inline(always)]
    pub fn step(&self, score: T, cell: T, by: usize) -> T {
        if self.has_tolls { score.step(cell, self.tolls[by]) } else { score.plus(cell) }
    }

    /// The outcome when `scores`, one for each node, reach no end.
    pub fn stuck(&self, scores: &[T]) -> Outcome<T> {
        Outcome::stuck(
            self.all_cells()
                .filter(|&cell| !self.best_at(scores, cell).is_wall())
                .map(|(row, _)| row),
        )
    }

    /// Calls `visit` for every node, each after all the nodes that lead to it. The moves must not
    /// be able to loop. Stops when `visit` gives `false`.
    pub fn in_order(
        &self,
        meter: &mut Meter,
        mut visit: impl FnMut(Node) -> Result<bool>,
    ) -> Result<()> {
        let mut is_done = vec![false; self.node_count()];
        let mut waiting = Vec::new();
        for cell in self.all_cells() {
            waiting.extend((0..=self.course.via.len()).flat_map(|stage| self.nodes(cell, stage)));
            waiting.reverse();
            while let Some(&node) = waiting.last() {
                let before = waiting.len();
                if !is_done[self.index(node)] {
                    self.ways_in(node, |from, _| {
                        waiting.extend(Some(from).filter(|&from| !is_done[self.index(from)]))
                    });
                    if waiting.len() > before {
                        continue;
                    }
                    is_done[self.index(node)] = true;
                    meter.tick_each(1, 1 + self.course.longest_shift())?;
                    if !visit(node)? {
                        return Ok(());
                    }
                }
                waiting.pop();
            }
        }
        Ok(())
    }
}
