//! The order in which a person would fill the table: line by line, the way the moves go.

use super::Order;
use crate::algebra::Lane;
use crate::area::Area;
use crate::graph::{Graph, Node};
use crate::problem::{Orientation, Problem};
use crate::rules::MoveRule;
use crate::runtime::Reporter;
use crate::solve::sweep_orientation;
use crate::{Result, Rules};

fn orientation(problem: &Problem) -> Option<Orientation> {
    let machine = problem.machine;
    let frames =
        [machine.transposed, !machine.transposed].map(|turned| sweep_orientation(machine, turned));
    frames.into_iter().flatten().next().filter(|_| !machine.can_loop())
}

pub(super) fn sweep_order(rules: &Rules, problem: &Problem) -> Option<Order> {
    let orientation = orientation(problem)?;
    let descent = |rule: &MoveRule| orientation.turn(rule.step, rules.transpose).dr as usize;
    let moves = rules.steps.moves().split_inclusive(|rule| rule.ends_move);
    let depths = moves.map(|steps| steps.iter().map(descent).sum());
    Some(Order {
        by_columns: orientation.transposed,
        backwards: orientation.upside_down,
        depth: depths.max().unwrap_or(1),
    })
}

/// Every node, each after all that lead to it.
pub(super) fn fill_order<T: Lane>(graph: &Graph<T>, reporter: &mut Reporter) -> Result<Vec<Node>> {
    let mut nodes = Vec::new();
    graph.in_order(reporter, &mut |node| {
        nodes.push(node);
        Ok(std::ops::ControlFlow::Continue(()))
    })?;
    sort_by_line(graph.problem, &mut nodes);
    Ok(nodes)
}

fn sort_by_line(problem: &Problem, nodes: &mut [Node]) {
    let (Some(orientation), machine) = (orientation(problem), problem.machine) else { return };
    let shape = orientation.swap(problem.orientation.swap(problem.shape()));
    nodes.sort_by_key(|node| {
        let place =
            orientation.flip(Area::cell(orientation.swap(problem.to_input(node.cell))), shape);
        // Where moves go both ways along a line, those that go back take a second pass.
        let goes_back = problem.states[node.state].last.is_some_and(|(by, _)| {
            let step = orientation.turn(machine.motion.steps()[by], machine.transposed);
            step.dr == 0 && step.dc < 0
        });
        let along = if goes_back { 2 * shape.1 - place.cols.start } else { place.cols.start };
        (place.rows.start, along, node.visited, node.state)
    });
}
