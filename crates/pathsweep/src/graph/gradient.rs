//! The derivative of the soft minimum by each cell, found by going back over the nodes.
//!
//! ```text
//! chance[node] = that a path stops here, + that it goes on by each way out
//! for each way in: flow = chance[node] * its share of mass[node]
//!                  chance[from] += flow
//!                  gradient += flow * the derivative of the step's cost
//! ```
//!
//! Each share is worked out at its own node, and they sum to 1 there. So rounding in a long sum of
//! scores is never divided by a small `gamma`.

use super::{Graph, Layout, Node};
use crate::algebra::{Mass, SoftMin};
use crate::area::{Area, Pos};
use crate::input::{Cells, Strides, zip_cells};
use crate::problem::{CellSet, Problem};
use crate::runtime::Reporter;
use crate::simd::Element;
use crate::{Grid, Result};

/// A derivative for each cell, row after row, as the input has them.
pub(crate) struct Gradient {
    pub values: Vec<f64>,
    pub cols: usize,
}

impl Gradient {
    /// Enters the derivatives for an `area` of the problem, which lie in rows `pitch` apart.
    pub fn enter(&mut self, problem: &Problem, area: &Area, (values, pitch): (&[f64], usize)) {
        let mut block = Grid::dense(Cells::F64(values), area.shape());
        block.layout = Strides::row_major(pitch);
        let block = problem.orientation.view_as_input(block);
        let (top, left) = problem.orientation.to_input(area.clone(), problem.shape()).corner();
        let out = (&mut self.values[top * self.cols + left..], self.cols);
        zip_cells((values, block.layout), block.shape(), out, |value, place| *place = value);
    }

    #[inline(always)]
    pub fn add(&mut self, problem: &Problem, cell: Pos, amount: f64) {
        if amount != 0.0 {
            let (row, col) = problem.to_input(cell);
            self.values[row * self.cols + col] += amount;
        }
    }
}

/// The backward pass over the paths from one set of starts, which adds their derivatives to the
/// gradient.
pub(crate) struct Backward<'a> {
    pub soft: SoftMin,
    pub starts: &'a CellSet,
    /// The mass of all the legal paths.
    pub total: Mass,
    /// For each node not yet visited, the chance that a path steps from it to a node that has been.
    pub chances: &'a mut [f64],
    pub gradient: &'a mut Gradient,
}

impl Backward<'_> {
    /// Goes back over `node`, after all the nodes that it leads to.
    #[inline]
    pub fn visit<L: Layout>(
        &mut self,
        graph: &Graph<f64, L>,
        masses: &[Mass],
        node: Node,
    ) -> Result<()> {
        let (soft, mass) = (self.soft, masses[graph.index(node)]);
        let chance = self.take_chance(graph, masses, node)?;
        if chance > 0.0 {
            graph.open_ways_in(node, |from, number, cost| {
                let flow = chance * soft.share(masses[graph.index(from)].after(cost), mass);
                self.chances[graph.index(from)] += flow;
                self.pay(graph, (from.cell, node.cell), number, flow);
            });
        }
        Ok(())
    }

    /// The chance that a path passes through `node`. Also adds the derivatives for the paths that
    /// start or close there.
    #[inline]
    pub fn take_chance<L: Layout>(
        &mut self,
        graph: &Graph<f64, L>,
        masses: &[Mass],
        node: Node,
    ) -> Result<f64> {
        let (soft, problem, index) = (self.soft, graph.problem, graph.index(node));
        let (cell, mass) = (graph.cell(node.cell), masses[index]);
        if cell.is_wall() || mass.best.is_wall() {
            return Ok(0.0);
        }
        let mut chance = std::mem::take(&mut self.chances[index]);
        if graph.is_end(node) {
            let stopping = soft.share(graph.finish(&soft, self.starts, node, &mass)?, self.total);
            chance += stopping;
            // A step that pays only for the cell that it enters closes a path for just its penalty.
            if problem.machine.closed
                && problem.machine.costs.pays_for_both_cells()
                && let Some(first) = self.starts.only()
                && let Some((_, number)) = graph.closing(node, first)
            {
                self.pay(graph, (node.cell, first), number, stopping);
            }
        }
        if chance < SoftMin::LEAST_CHANCE {
            return Ok(0.0);
        }
        if problem.machine.scores_start && graph.is_start(self.starts, node) {
            self.gradient.add(problem, node.cell, chance * soft.share(Mass::one_path(cell), mass));
        }
        Ok(chance)
    }

    /// Adds the derivatives of a step that paths take with this `chance`.
    #[inline(always)]
    fn pay<L: Layout>(
        &mut self,
        graph: &Graph<f64, L>,
        (from, to): (Pos, Pos),
        number: usize,
        chance: f64,
    ) {
        graph.slopes((from, to), number, |cell, slope| {
            self.gradient.add(graph.problem, cell, chance * slope)
        });
    }
}

impl Graph<'_, f64> {
    /// The bytes that each node needs for a gradient: its mass, its chance and its place in the order.
    pub const GRADIENT_NODE_BYTES: usize = size_of::<(Mass, f64, usize)>() + 1;

    /// The mass of all the legal paths. Adds the derivatives of their soft minimum to `gradient`.
    pub fn differentiate(
        &self,
        soft: SoftMin,
        gradient: &mut Gradient,
        reporter: &mut Reporter,
    ) -> Result<Mass> {
        let mut total =
            self.problem.machine.closed.then(|| self.fold_all(&soft, reporter)).transpose()?;
        let (order, chances) = (self.order(reporter)?, &mut vec![0.0; self.node_count()][..]);
        let work = self.problem.work_per_node();
        for starts in &mut self.problem.start_groups() {
            let masses = self.fold(&soft, &starts, reporter)?;
            let total = *total.get_or_insert(self.finish_all(&soft, &starts, &masses)?);
            let mut backward = Backward { soft, starts: &starts, total, chances, gradient };
            for &index in order.iter().rev() {
                backward.visit(self, &masses, self.node_at(index))?;
                reporter.tick_each(1, work)?;
            }
        }
        Ok(total.unwrap_or(Mass::NONE))
    }
}
