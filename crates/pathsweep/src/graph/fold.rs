//! The plain recurrence, for any question about paths that cannot loop. It is the reference for
//! every faster way to answer one.
//!
//! ```text
//! value[node] = the path that starts here, if one may,
//!             + for each way in: the paths of value[from], each longer by that step
//! ```

use std::ops::ControlFlow;

use super::{Graph, Layout, Node};
use crate::algebra::{Algebra, Lane};
use crate::problem::CellSet;
use crate::problem::Problem;
use crate::runtime::{Reporter, pages};
use crate::{Error, ErrorKind, Result};

impl<T: Lane> Graph<'_, T> {
    /// The value of each node, by its [index](Self::index), for the paths from `starts`.
    pub fn fold<A: Algebra<T>>(
        &self,
        algebra: &A,
        starts: &CellSet,
        reporter: &mut Reporter,
    ) -> Result<Vec<A::Value>> {
        self.fold_until(algebra, starts, reporter, |_, _| ControlFlow::Continue(()))
    }

    /// Like [`Self::fold`], but shows `inspect` the value of each node that a path reaches, and
    /// stops early if `inspect` breaks.
    pub fn fold_until<A: Algebra<T>>(
        &self,
        algebra: &A,
        starts: &CellSet,
        reporter: &mut Reporter,
        mut inspect: impl FnMut(Node, &A::Value) -> ControlFlow<()>,
    ) -> Result<Vec<A::Value>> {
        let mut values = pages::filled(algebra.no_path(), self.node_count(), reporter)?;
        self.in_order(reporter, &mut |node| {
            let mut total = algebra.no_path();
            if !self.gather(algebra, (starts, &values), node, &mut total)? {
                return Ok(ControlFlow::Continue(()));
            }
            let flow = inspect(node, &total);
            values[self.index(node)] = total;
            Ok(flow)
        })?;
        Ok(values)
    }

    /// The value of all the legal paths.
    pub fn fold_all<A: Algebra<T>>(
        &self,
        algebra: &A,
        reporter: &mut Reporter,
    ) -> Result<A::Value> {
        self.fold_all_within(algebra, usize::MAX, reporter)
    }

    /// Like [`Self::fold_all`], but fails if the values would hold more than `spare` bytes on the
    /// heap.
    pub fn fold_all_within<A: Algebra<T>>(
        &self,
        algebra: &A,
        spare: usize,
        reporter: &mut Reporter,
    ) -> Result<A::Value> {
        let mut total = algebra.no_path();
        for starts in self.problem.start_groups() {
            let mut held = 0;
            let values = self.fold_until(algebra, &starts, reporter, |_, value| {
                held += algebra.heap_bytes(value);
                if held > spare { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if held > spare {
                return Err(count_too_large());
            }
            algebra.add(&mut total, &self.finish_all(algebra, &starts, &values)?);
        }
        Ok(total)
    }

    /// The value of the whole paths from `starts`, given the `values` of all the nodes.
    pub(super) fn finish_all<A: Algebra<T>>(
        &self,
        algebra: &A,
        starts: &CellSet,
        values: &[A::Value],
    ) -> Result<A::Value> {
        let mut total = algebra.no_path();
        self.each_end(&mut |node| {
            let whole = self.finish(algebra, starts, node, &values[self.index(node)])?;
            algebra.add(&mut total, &whole);
            Ok(())
        })?;
        Ok(total)
    }

    #[inline(never)]
    fn each_end(&self, visit: &mut dyn FnMut(Node) -> Result<()>) -> Result<()> {
        self.end_nodes().try_for_each(visit)
    }

    /// The index of every node, each after all the nodes that lead to it.
    pub(super) fn order(&self, reporter: &mut Reporter) -> Result<Vec<usize>> {
        let mut order = Vec::with_capacity(self.node_count());
        self.in_order(reporter, &mut |node| {
            order.push(self.index(node));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(order)
    }

    /// Calls `visit` for every node, each after all the nodes that lead to it, until it breaks. The
    /// moves must not be able to loop.
    #[inline(never)]
    pub fn in_order(
        &self,
        reporter: &mut Reporter,
        visit: &mut dyn FnMut(Node) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut is_done = vec![false; self.node_count()];
        let (mut waiting, work) = (Vec::new(), self.problem.work_per_step());
        for cell in self.all_cells() {
            for visited in (0..self.problem.waypoints.len() + 1).rev() {
                for state in (0..self.problem.states.len()).rev() {
                    waiting.push(Node { cell, visited, state });
                }
            }
            while let Some(&node) = waiting.last() {
                let (before, mut ways) = (waiting.len(), 0);
                if !is_done[self.index(node)] {
                    self.ways_in(node, |from, _| {
                        ways += 1;
                        if !is_done[self.index(from)] {
                            waiting.push(from);
                        }
                    });
                    if waiting.len() > before {
                        continue;
                    }
                    is_done[self.index(node)] = true;
                    reporter.tick_each(1, 1 + ways * work)?;
                    if visit(node)?.is_break() {
                        return Ok(());
                    }
                }
                waiting.pop();
            }
        }
        Ok(())
    }
}

impl<T: Lane, L: Layout> Graph<'_, T, L> {
    /// Adds the paths from `starts` into `node` to `total`, which must begin with no paths. The
    /// `values` of the nodes that lead to `node` must be known. Tells whether any path reaches
    /// `node`.
    #[inline(always)]
    pub fn gather<A: Algebra<T>>(
        &self,
        algebra: &A,
        (starts, values): (&CellSet, &[A::Value]),
        node: Node,
        total: &mut A::Value,
    ) -> Result<bool> {
        let cell = self.cell(node.cell);
        if cell.is_wall() {
            return Ok(false);
        }
        let mut is_reached = self.is_start(starts, node);
        if is_reached {
            *total = algebra.start(self.problem.opening(cell));
        }
        self.open_ways_in(
            node,
            #[inline(always)]
            |from, _, cost| {
                let before = &values[self.index(from)];
                if !algebra.is_no_path(before) {
                    algebra.add_way(total, before, cost);
                    is_reached = true;
                }
            },
        );
        if is_reached && algebra.has_overflowed(total) {
            return Err(self.problem.overflow::<T>(node.cell));
        }
        Ok(is_reached)
    }

    /// The [ways in](Self::ways_in) that nothing on the grid forbids, each with its cost too.
    #[inline(always)]
    pub(super) fn open_ways_in(&self, node: Node, mut visit: impl FnMut(Node, usize, T::Wide)) {
        self.ways_in(
            node,
            #[inline(always)]
            |from, number| {
                if !self.cell(from.cell).is_wall()
                    && let Some(cost) = self.cost(from.cell, node.cell, number)
                {
                    visit(from, number, cost);
                }
            },
        );
    }

    /// [`Self::open_ways_in`], compiled once for all its callers instead of inlined.
    #[inline(never)]
    pub(super) fn each_open_way_in(&self, node: Node, visit: &mut dyn FnMut(Node, usize, T::Wide)) {
        self.open_ways_in(node, visit);
    }

    /// The value of the whole paths that stop at `node`, where `value` is that of the paths from
    /// `starts` into `node`. Under `closed` the paths must all start at one cell, and they pay for
    /// the step round to that cell.
    pub fn finish<A: Algebra<T>>(
        &self,
        algebra: &A,
        starts: &CellSet,
        node: Node,
        value: &A::Value,
    ) -> Result<A::Value> {
        let mut total = algebra.no_path();
        if !self.is_end(node) || algebra.is_no_path(value) {
            return Ok(total);
        }
        if !self.problem.machine.closed {
            return Ok(value.clone());
        }
        if let Some((cost, _)) = starts.only().and_then(|first| self.closing(node, first)) {
            algebra.add_way(&mut total, value, cost);
            if algebra.has_overflowed(&total) {
                return Err(self.problem.overflow::<T>(node.cell));
            }
        }
        Ok(total)
    }
}

/// The error for values that outgrow the budget. Only exact counts can do so.
#[cold]
pub(crate) fn count_too_large() -> Error {
    Error::new(ErrorKind::Memory, "the counts of these paths have too many digits for the budget")
        .suggest("count modulo some number", "modulo", 1_000_000_007)
        .advise("raise `memory`")
}

/// Roughly the most memory that nodes which now take this many `bytes` could need, once each holds
/// an exact count. A count gains a few bits with each step of a path.
pub(crate) fn with_digits(problem: &Problem, bytes: u128) -> u128 {
    bytes.saturating_mul(problem.rows as u128 + problem.cols as u128) / 8
}
