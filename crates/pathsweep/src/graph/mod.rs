//! A grid in memory, seen as a graph: all of it, or a ring of its latest rows.

mod costs;
pub(crate) mod exhaustive;
mod fold;
mod gradient;
mod layout;
mod ring;
pub(crate) mod search;
mod shortest;
mod table;
mod through;

use std::ops::Range;

use costs::GraphCosts;
pub(crate) use fold::{count_too_large, with_digits};
pub(crate) use gradient::{Backward, Gradient};
pub(crate) use layout::{LatestRows, Layout, STRIPE, Stripes};
pub(crate) use table::Table;

use crate::Cell;
use crate::algebra::Lane;
use crate::area::{Area, Pos};
use crate::error::phrase;
use crate::machine::{Machine, Motion, Way};
use crate::problem::{
    CellSet, Feed, Largest, Orientation, Outcome, Problem, Staging, Target, Task,
};
use crate::runtime::{Reporter, pages};
use crate::simd::Prefetch;
use crate::{Error, Goal, Grid, Move, Result};

/// A cell, with what a path that is there must remember.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub cell: Pos,
    /// How many waypoints have been visited.
    pub visited: usize,
    pub state: usize,
}

/// A problem with its staged cells and costs in memory, so that the ways into any node can be
/// priced.
pub(crate) struct Graph<'a, T: Lane, L = Stripes> {
    pub problem: &'a Problem<'a>,
    pub goal: Goal,
    /// The staged cells, laid out as the `layout` says. Places with no cell hold walls.
    pub cells: Vec<T>,
    /// Each grid of penalties, laid out as the cells are; or the grid of transitions.
    grids: Vec<Vec<T>>,
    costs: GraphCosts<T>,
    layout: L,
    /// How many nodes each cell has.
    pub layers: usize,
}

/// The memory for the graph of an input of `shape`, with so many bytes for each node. Refuses a
/// graph too large to number.
pub(crate) fn bytes_needed(
    machine: &Machine,
    orientation: Orientation,
    shape: Pos,
    node_bytes: usize,
) -> Result<u128> {
    let ((rows, cols), layers) = (orientation.swap(shape), machine.layers(shape) as u128);
    let cells = (rows as u128).next_multiple_of(STRIPE as u128) * cols as u128;
    if cells.max(layers) > u32::MAX.into() {
        let message = phrase!(
            "a table or a search of the whole grid is limited to {max} cells",
            max = u32::MAX
        );
        return Err(Error::input(message).advise("crop or shrink the grid"));
    }
    let values = match machine.motion {
        Motion::Matrix => cells + 2 * (cols as u128).pow(2),
        _ => cells * (1 + machine.costs.grids.len() as u128),
    };
    Ok(values * size_of::<f64>() as u128
        + cells * layers * node_bytes as u128
        + machine.state_bytes(shape))
}

impl<'a, T: Lane> Graph<'a, T> {
    /// Reads all of a task's input, which must be held.
    pub fn load(problem: &'a Problem<'a>, goal: Goal, task: &mut Task) -> Result<Self> {
        let staging = Staging { problem, goal, backend: task.settings.backend };
        let (Task { feeds, reporter, .. }, mut largest) = (task, Largest::default());
        let cells = in_stripes(problem, reporter, |area, target, reporter| {
            let block = feeds.cells.window(problem, area.clone())?.expect("the input is held");
            largest.cell = largest.cell.max(staging.cells(block, area.corner(), target)?);
            reporter.tick(block.rows * block.cols)
        })?;
        let (costs, layers) = (GraphCosts::new(problem, goal), problem.layers());
        let mut graph =
            Self { problem, goal, cells, grids: Vec::new(), costs, layout: Stripes, layers };

        for (number, feed) in feeds.grids.iter_mut().enumerate() {
            let grid = if problem.machine.motion == Motion::Matrix {
                let (matrix, size) = stage_matrix(staging, feed, reporter)?;
                largest.penalty = size;
                matrix
            } else {
                in_stripes(problem, reporter, |area, target, reporter| {
                    let (block, (top, _)) =
                        (feed.costs_over(problem, area.clone())?, area.corner());
                    let is_unused = |(row, col)| graph.cell((top + row, col)).is_wall();
                    let size =
                        staging.penalties(number, (block, area.corner()), target, &is_unused)?;
                    largest.penalty = largest.penalty.max(size);
                    reporter.work(block.rows * block.cols)
                })?
            };
            graph.grids.push(grid);
        }
        problem.check_step_size::<T>(largest)?;
        Ok(graph)
    }

    /// Prefetches the cell one `step` on from `cell`, and its `scores`, which a search will need
    /// when it goes on from `cell`.
    #[inline(always)]
    pub fn fetch_beyond(&self, scores: &[T], cell: Pos, step: Move) {
        if let Some(place) = self.problem.after(cell, step).map(|cell| self.place(cell)) {
            Prefetch::at(&self.cells[0]).after(place).fetch(8);
            Prefetch::at(&scores[0]).after(place * self.layers).fetch(8);
        }
    }

    /// Every cell, in reading order.
    pub fn all_cells(&self) -> impl Iterator<Item = Pos> + use<T> {
        Area { rows: 0..self.problem.rows, cols: 0..self.problem.cols }.cells()
    }

    /// The best score among the nodes of `cell`, where `scores` has one for each node of the graph.
    /// With chains, only a score between moves counts.
    pub fn best_at(&self, scores: &[T], cell: Pos) -> T {
        let count = if self.problem.machine.automaton.has_chains() { 1 } else { self.layers };
        let layers = &scores[self.place(cell) * self.layers..][..count];
        layers.iter().fold(T::WALL, |best, &score| if score < best { score } else { best })
    }

    /// Shows `visit` each row of a table that has `score` for each cell.
    pub fn each_row(
        &self,
        visit: &mut dyn FnMut(&Area, Grid<'_>),
        score: impl Fn(Pos) -> T,
    ) -> Result<()>
    where
        T: Cell,
    {
        let (cols, mut scores) = (self.problem.cols, Vec::new());
        for row in 0..self.problem.rows {
            scores.clear();
            scores.extend((0..cols).map(|col| score((row, col))));
            visit(&Area { rows: row..row + 1, cols: 0..cols }, Grid::new(&scores, (1, cols))?);
        }
        Ok(())
    }

    /// The outcome when `scores`, one for each node, reach no end.
    pub fn stuck(&self, scores: &[T]) -> Outcome<T> {
        Outcome::stuck(
            self.all_cells()
                .filter(|&cell| {
                    let layers = &scores[self.place(cell) * self.layers..][..self.layers];
                    layers.iter().any(|score| !score.is_wall())
                })
                .map(|(row, _)| row),
        )
    }

    /// The node that has this [index](Self::index).
    pub fn node_at(&self, index: usize) -> Node {
        let (layer, states) = (index % self.layers, self.problem.states.len());
        let cell = Stripes.cell_at(self.problem.cols, index / self.layers);
        Node { cell, visited: layer / states, state: layer % states }
    }
}

impl<T: Lane, L: Layout> Graph<'_, T, L> {
    #[inline(always)]
    fn place(&self, cell: Pos) -> usize {
        self.layout.place(self.problem.cols, cell)
    }

    #[inline(always)]
    pub fn cell(&self, cell: Pos) -> T {
        self.cells[self.place(cell)]
    }

    pub fn node_count(&self) -> usize {
        self.cells.len() * self.layers
    }

    #[inline(always)]
    pub fn index(&self, Node { cell, visited, state }: Node) -> usize {
        self.place(cell) * self.layers + visited * self.problem.states.len() + state
    }

    /// The nodes of `cell` for paths that have `visited` so many waypoints, in the order that breaks ties.
    pub fn nodes(&self, cell: Pos, visited: usize) -> impl Iterator<Item = Node> + use<T, L> {
        (0..self.problem.states.len()).map(move |state| Node { cell, visited, state })
    }

    /// How many waypoints a path has visited once it enters `cell`, if it had `visited` so many before.
    #[inline(always)]
    pub fn visited_after(&self, visited: usize, cell: Pos) -> usize {
        visited + self.problem.waypoints[visited..].iter().take_while(|&&next| next == cell).count()
    }

    /// Whether a path that starts in `starts` may start at `node`.
    pub fn is_start(&self, starts: &CellSet, node: Node) -> bool {
        node.state == 0
            && starts.contains(node.cell)
            && node.visited == self.visited_after(0, node.cell)
    }

    #[inline(always)]
    pub fn is_end(&self, node: Node) -> bool {
        self.problem.end.contains(node.cell) && self.is_complete(node)
    }

    /// Whether a path could stop at `node`, if its cell were an end.
    #[inline(always)]
    pub fn is_complete(&self, node: Node) -> bool {
        node.visited == self.problem.waypoints.len() && self.problem.states[node.state].complete
    }

    /// The nodes where a path may stop. Those of one cell are in the order that breaks ties.
    pub fn end_nodes(&self) -> impl Iterator<Item = Node> {
        complete_nodes(self.problem, &self.problem.end)
    }

    /// Calls `visit` with each node that leads to `node`, and the number of the step's cost, in the
    /// order that breaks ties.
    #[inline(always)]
    pub fn ways_in(&self, node: Node, mut visit: impl FnMut(Node, usize)) {
        let (problem, (row, col)) = (self.problem, node.cell);
        for visited in 0..node.visited + 1 {
            if self.visited_after(visited, node.cell) != node.visited {
                continue;
            }
            for &Way { by, from, cost } in &problem.states[node.state].ways {
                if let Some(cell) = problem.before(node.cell, problem.moves[by]) {
                    visit(Node { cell, visited, state: from }, cost);
                }
            }
            if problem.machine.motion.is_between_columns() && row > 0 {
                for from in self.within_reach(col) {
                    if let Some(shift) = problem.shift(from, col) {
                        visit(Node { cell: (row - 1, from), visited, state: 0 }, shift);
                    }
                }
            }
        }
    }

    /// Columns that include all those within `reach` of `col`.
    pub fn within_reach(&self, col: usize) -> Range<usize> {
        let (longest, cols) = (self.problem.longest_shift(), self.problem.cols);
        let crosses_edge = self.problem.machine.wraps && (col < longest || col + longest >= cols);
        if crosses_edge {
            0..cols
        } else {
            col.saturating_sub(longest)..cols.min(col + longest + 1)
        }
    }
}

/// The nodes where a path could stop, if these `cells` were the ends.
fn complete_nodes(problem: &Problem, cells: &CellSet) -> impl Iterator<Item = Node> {
    let nodes = move |cell| {
        let states = (0..problem.states.len()).filter(|&state| problem.states[state].complete);
        states.map(move |state| Node { cell, visited: problem.waypoints.len(), state })
    };
    cells.cells().flat_map(nodes)
}

/// The whole matrix of transitions, row after row, and a bound on the size of its entries.
fn stage_matrix<T: Lane>(
    staging: Staging,
    feed: &mut Feed,
    reporter: &mut Reporter,
) -> Result<(Vec<T>, f64)> {
    let (matrix, cols) =
        (feed.costs_over(staging.problem, Area::cell((0, 0)))?, staging.problem.cols);
    let (mut staged, mut largest) = (pages::try_zeroed(cols * cols)?, 0.0);
    for (from, values) in staged.chunks_exact_mut(cols).enumerate() {
        largest = staging.transitions_from(matrix, from, values)?.max(largest);
        reporter.work(cols)?;
    }
    Ok((staged, largest))
}

/// A whole grid, laid out in [`Stripes`]. `stage` stages the rows of each stripe.
fn in_stripes<T: Lane>(
    problem: &Problem,
    reporter: &mut Reporter,
    mut stage: impl FnMut(Area, Target<T>, &mut Reporter) -> Result<()>,
) -> Result<Vec<T>> {
    let (rows, cols) = problem.shape();
    let mut values = pages::filled(T::WALL, rows.next_multiple_of(STRIPE) * cols, reporter)?;
    let mut staged = vec![T::ZERO; rows.min(STRIPE) * cols];
    for (top, stripe) in (0..).step_by(STRIPE).zip(values.chunks_exact_mut(STRIPE * cols)) {
        let height = STRIPE.min(rows - top);
        stage(
            Area { rows: top..top + height, cols: 0..cols },
            Target { values: &mut staged, pitch: cols },
            reporter,
        )?;
        for (col, column) in stripe.chunks_exact_mut(STRIPE).enumerate() {
            for (row, value) in column[..height].iter_mut().enumerate() {
                *value = staged[row * cols + col];
            }
        }
    }
    Ok(values)
}
