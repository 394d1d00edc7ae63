//! The plain fold, a row at a time, for any algebra and any rules that a sweep can take.

use std::ops::Range;

use super::running;
use crate::algebra::{Algebra, Lane};
use crate::area::UNKNOWN_HEIGHT;
use crate::graph::{Graph, LatestRows, Node, count_too_large, with_digits};
use crate::problem::{CellSet, Problem, Task};
use crate::runtime::{Reporter, pages};
use crate::simd::Backend;
use crate::{Goal, Result};

/// The value of all the legal paths. A stream is folded as it is read.
pub(crate) fn fold_all<T: Lane, A: Algebra<T>>(
    task: &mut Task,
    goal: Goal,
    algebra: &A,
) -> Result<A::Value> {
    fold_all_by(task, goal, algebra, None)
}

/// A row that has been read, and whose `values` are to be worked out from those above it.
pub(super) struct FoldRow<'a, T: Lane, V> {
    pub graph: &'a Graph<'a, T, LatestRows>,
    pub starts: &'a CellSet,
    pub values: &'a mut [V],
    pub row: usize,
    /// The columns of the row that may be open.
    pub cols: Range<usize>,
    pub backend: Backend,
}

/// A quicker way to work out a row than node by node.
type RowKernel<T, A> = fn(&A, FoldRow<T, <A as Algebra<T>>::Value>) -> Result<()>;

/// [`fold_all`], by a `kernel` if there is one.
pub(super) fn fold_all_by<T: Lane, A: Algebra<T>>(
    task: &mut Task,
    goal: Goal,
    algebra: &A,
    kernel: Option<RowKernel<T, A>>,
) -> Result<A::Value> {
    let problem = task.problem()?;
    let height = least_height(&problem);
    let needed = Graph::<T, LatestRows>::ring_bytes(&problem, task, height, size_of::<A::Value>());
    let budget = task.budget().afford("a few rows of this grid", needed)?;
    let has_digits = std::mem::needs_drop::<A::Value>();
    let budget = if has_digits { budget.grown_for(with_digits(&problem, needed)) } else { budget };
    let graph = Graph::ring(&problem, goal, task, height)?;
    let mut fold = RowFold::new(graph, algebra, task.reporter)?;
    fold.kernel = kernel.or(fold.kernel);
    // Two more values are held: the total, and the one being worked out.
    fold.most_heap_bytes = (budget.for_engine() - needed as usize) / (fold.values.len() + 2);
    expect_passes(task, &problem, 1);

    let mut total = algebra.no_path();
    for starts in problem.start_groups() {
        fold.sweep(task, &starts, 0..problem.rows, &mut total)?;
    }
    task.feeds.cells.finish()?;
    if problem.rows == UNKNOWN_HEIGHT {
        // Only now is it known which row is the last, and whether the rules fit the grid.
        let ends = task.problem()?.end;
        for cell in ends.cells().take_while(|_| problem.end.hull.rows.start == UNKNOWN_HEIGHT - 1) {
            for node in fold.graph.nodes(cell, 0).filter(|&node| fold.graph.is_complete(node)) {
                algebra.add(&mut total, fold.value(node));
            }
        }
    }
    Ok(total)
}

/// The height of the least ring that holds a row with all those that lead to it.
pub(super) fn least_height(problem: &Problem) -> usize {
    (problem.depth() + 1).next_power_of_two()
}

/// Announces so many `passes` over the open cells, for each group of starts.
pub(super) fn expect_passes(task: &mut Task, problem: &Problem, passes: usize) {
    if problem.rows != UNKNOWN_HEIGHT {
        let passes = (passes * problem.start_groups().count()) as u64;
        task.reporter.expect(problem.open_cells(problem.rows).saturating_mul(passes));
    }
}

/// An order for the nodes of a row, in which each comes after those that lead to it.
pub(super) struct RowOrder {
    /// The nodes of a cell that no step to the left leads into. They come first, from left to right.
    rightward: Vec<Node>,
    /// The other nodes, which are taken from right to left. No way along the row leads from them to
    /// a `rightward` node.
    leftward: Vec<Node>,
}

impl RowOrder {
    fn new<T: Lane>(graph: &Graph<T, LatestRows>) -> Self {
        let problem = graph.problem;
        let nodes = (0..=problem.waypoints.len()).flat_map(|visited| graph.nodes((0, 0), visited));
        let (leftward, rightward) = nodes.partition(|node| {
            let mut steps = problem.states[node.state].ways.iter().map(|way| problem.moves[way.by]);
            steps.any(|step| step.dr == 0 && step.dc < 0)
        });
        Self { rightward, leftward }
    }

    /// Visits the nodes in these columns of a `row`: in this order, or else in its reverse.
    #[inline(always)]
    pub fn visit(
        &self,
        (row, cols): (usize, Range<usize>),
        is_reversed: bool,
        mut visit: impl FnMut(Node) -> Result<()>,
    ) -> Result<()> {
        let (first, second) = (&self.rightward, &self.leftward);
        let halves = if is_reversed {
            [(second, true), (first, false)]
        } else {
            [(first, true), (second, false)]
        };
        for (nodes, ascends) in halves.into_iter().filter(|(nodes, _)| !nodes.is_empty()) {
            for offset in 0..cols.len() {
                let col = if ascends { cols.start + offset } else { cols.end - 1 - offset };
                for &node in nodes {
                    visit(Node { cell: (row, col), ..node })?;
                }
            }
        }
        Ok(())
    }
}

/// The values of the nodes in a ring of rows.
pub(super) struct RowFold<'a, T: Lane, A: Algebra<T>> {
    pub graph: Graph<'a, T, LatestRows>,
    pub order: RowOrder,
    /// The value of each node, by its index. The values of closed cells are left over from earlier
    /// rows.
    pub values: Vec<A::Value>,
    algebra: &'a A,
    kernel: Option<RowKernel<T, A>>,
    no_path: A::Value,
    /// What each value may hold on the heap.
    most_heap_bytes: usize,
}

impl<'a, T: Lane, A: Algebra<T>> RowFold<'a, T, A> {
    pub fn new(
        graph: Graph<'a, T, LatestRows>,
        algebra: &'a A,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let (order, no_path) = (RowOrder::new(&graph), algebra.no_path());
        let values = pages::filled(algebra.no_path(), graph.node_count(), reporter)?;
        let is_running = algebra.may_regroup() && running::reach_of(graph.problem).is_some();
        let kernel = is_running.then_some(running::fold_row as RowKernel<T, A>);
        Ok(Self { graph, order, values, algebra, kernel, no_path, most_heap_bytes: 0 })
    }

    fn value(&self, node: Node) -> &A::Value {
        match self.graph.cell(node.cell).is_wall() {
            true => &self.no_path,
            false => &self.values[self.graph.index(node)],
        }
    }

    /// Reads and folds `rows`, whose rows above must be in the ring. Adds the whole paths from
    /// `starts` that stop in them to `total`.
    pub fn sweep(
        &mut self,
        task: &mut Task,
        starts: &CellSet,
        rows: Range<usize>,
        total: &mut A::Value,
    ) -> Result<()> {
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("fold by rows"));
        let (algebra, problem) = (self.algebra, self.graph.problem);
        let ways = problem.work_per_node();
        // Each node's value is worked out here and then swapped into place, so that the memory of a
        // long count is reused.
        let mut value = algebra.no_path();
        for row in rows {
            let Some(cols) = self.graph.load_row(task, row)? else { break };
            let (graph, values) = (&self.graph, &mut self.values[..]);
            if let Some(kernel) = self.kernel {
                let backend = task.settings.backend;
                kernel(
                    algebra,
                    FoldRow { graph, starts, values, row, cols: cols.clone(), backend },
                )?;
                for value in &values[graph.indices(row, cols.clone())] {
                    if algebra.heap_bytes(value) > self.most_heap_bytes {
                        return Err(count_too_large());
                    }
                }
            } else {
                self.order.visit((row, cols.clone()), false, |node| {
                    value.clone_from(&self.no_path);
                    graph.gather(algebra, (starts, values), node, &mut value)?;
                    let heap_bytes = algebra.heap_bytes(&value);
                    if heap_bytes > self.most_heap_bytes {
                        return Err(count_too_large());
                    }
                    std::mem::swap(&mut values[graph.index(node)], &mut value);
                    task.reporter.work(ways * (1 + heap_bytes / 64))
                })?;
            }
            for col in problem.end.in_row(row, cols.clone()).flatten() {
                for node in graph.nodes((row, col), problem.waypoints.len()) {
                    algebra.add(total, &graph.finish(algebra, starts, node, self.value(node))?);
                }
                task.reporter.work(problem.states.len())?;
            }
            task.reporter.tick_each(cols.len(), ways)?;
        }
        Ok(())
    }
}
