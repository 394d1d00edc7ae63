//! The order in which a person would fill the table: line by line, the way the moves go.

use super::Order;
use crate::Result;
use crate::course::Course;
use crate::engine::{Board, Node};
use crate::frame::{Area, Frame};
use crate::lane::Lane;
use crate::meter::Meter;
use crate::plan::sweep_frame;

fn frame(course: &Course) -> Option<Frame> {
    let rules = course.rules;
    let frames = [rules.transpose, !rules.transpose].map(|turned| sweep_frame(rules, turned));
    frames.into_iter().flatten().next().filter(|_| !rules.can_loop)
}

pub(super) fn sweep_order(course: &Course) -> Option<Order> {
    let (frame, rules) = (frame(course)?, course.rules);
    let depths = rules.moves.iter().map(|rule| frame.turn(rule.step, rules.transpose).dr as usize);
    Some(Order {
        by_columns: frame.transposed,
        backwards: frame.upside_down,
        depth: depths.max().unwrap_or(1),
    })
}

/// Every node, each after all that lead to it.
pub(super) fn fill_order<T: Lane>(board: &Board<T>, meter: &mut Meter) -> Result<Vec<Node>> {
    let (course, rules) = (board.course, board.course.rules);
    let mut nodes = Vec::new();
    board.in_order(meter, |node| {
        nodes.push(node);
        Ok(true)
    })?;
    let Some(frame) = frame(course) else { return Ok(nodes) };
    let shape = frame.swap(course.frame.swap(course.shape()));
    nodes.sort_by_key(|node| {
        let place = frame.flip(Area::cell(frame.swap(course.to_input(node.cell))), shape);
        // Where moves go both ways along a line, those that go back take a second pass.
        let goes_back = rules.states[node.state].last.is_some_and(|(by, _)| {
            let step = frame.turn(rules.moves[by].step, rules.transpose);
            step.dr == 0 && step.dc < 0
        });
        let along = if goes_back { 2 * shape.1 - place.cols.start } else { place.cols.start };
        (place.rows.start, along, node.stage, node.state)
    });
    Ok(nodes)
}
