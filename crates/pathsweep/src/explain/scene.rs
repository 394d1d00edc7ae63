//! A graph, with what is needed to give its cells, moves and scores in the user's terms.

use super::{Layer, Square};
use crate::algebra::Lane;
use crate::area::{Area, Pos};
use crate::graph::{Graph, Node};
use crate::machine::State;
use crate::problem::{Problem, report};
use crate::rules::Steps;
use crate::{Combine, Move, Number, Rules};

pub(super) struct Scene<'a, T: Lane> {
    pub rules: &'a Rules,
    pub graph: &'a Graph<'a, T>,
    pub problem: &'a Problem<'a>,
    pub is_float: bool,
    /// Each move, as its steps. A `reach` or `transitions` is spelled out as a move for each shift.
    pub moves: Vec<Vec<NumberedStep>>,
    pub squares: Vec<Square>,
}

/// One step of a move, as the problem has it.
#[derive(Clone, Copy)]
pub(super) struct NumberedStep {
    pub step: Move,
    /// The number of the step's cost, when the step pays no `turn-penalty`.
    pub cost: usize,
}

impl<'a, T: Lane> Scene<'a, T> {
    pub fn new(rules: &'a Rules, graph: &'a Graph<'a, T>, is_float: bool) -> Self {
        let problem = graph.problem;
        let mut scene = Self {
            rules,
            graph,
            problem,
            is_float,
            moves: whole_moves(rules, problem),
            squares: Vec::new(),
        };
        scene.squares = scene.read_squares();
        scene
    }

    /// A cell or a cost as the user sees it, unless it is a wall or has overflowed.
    pub fn number(&self, value: T) -> Option<Number> {
        (!value.is_wall() && value.is_above_floor())
            .then(|| report(value.to_number(), self.graph.goal, self.is_float))
    }

    /// A score as the user sees it. Under `combine` worst, a path with no terms scores 0.
    pub fn score(&self, score: T) -> Option<Number> {
        let has_no_terms = self.rules.combine == Combine::Worst && score == T::FLOOR;
        self.number(if has_no_terms { T::ZERO } else { score })
    }

    fn read_squares(&self) -> Vec<Square> {
        let problem = self.problem;
        let (rows, cols) = problem.orientation.swap(problem.shape());
        let square = |cell: Pos| {
            let (row, col) = problem.orientation.swap(cell);
            match self.number(self.graph.cell((row, col))) {
                Some(value) => Square::Open(value),
                None if problem.span(row).contains(&col) => Square::Wall,
                None => Square::Outside,
            }
        };
        let mut squares: Vec<_> =
            Area { rows: 0..rows, cols: 0..cols }.cells().map(square).collect();
        if self.rules.ragged && self.rules.blocked.is_none() {
            for row in squares.chunks_mut(cols) {
                let length = row.iter().rposition(|&square| square != Square::Wall);
                row[length.map_or(0, |last| last + 1)..].fill(Square::Missing);
            }
        }
        squares
    }

    /// What is at a cell of the problem.
    pub fn square(&self, cell: Pos) -> Square {
        let (row, col) = self.problem.to_input(cell);
        self.squares[row * self.problem.orientation.swap(self.problem.shape()).1 + col]
    }

    /// How many states have entries. A chain is shown as one move, so the states part of the way
    /// along it have none.
    pub fn state_count(&self) -> usize {
        if self.rules.steps.has_chains() { 1 } else { self.problem.states.len() }
    }

    /// Whether `node` gets an entry: that is, whether a path could be there between moves, judging
    /// by the node's own cell and state alone.
    pub fn has_entry(&self, node: Node) -> bool {
        let is_for_starts = node.state == 0 && self.state_count() > 1;
        node.state < self.state_count()
            && !self.graph.cell(node.cell).is_wall()
            && self.problem.waypoints.get(node.visited) != Some(&node.cell)
            && (!is_for_starts || self.graph.is_start(&self.problem.start, node))
    }

    pub fn layer(&self, node: Node) -> usize {
        node.visited * self.state_count() + node.state
    }

    pub fn layers(&self) -> Vec<Layer> {
        let states = &self.problem.states[..self.state_count()];
        layers(states, 1 + self.problem.waypoints.len())
    }
}

fn layers(states: &[State], stages: usize) -> Vec<Layer> {
    let stage = |visited| {
        states.iter().map(move |state| Layer {
            stage: visited,
            last: state.last,
            is_complete: state.complete,
            follows: state.ways.iter().map(|way| way.from).collect(),
            values: Vec::new(),
        })
    };
    (0..stages).flat_map(stage).collect()
}

pub(super) fn whole_moves(rules: &Rules, problem: &Problem) -> Vec<Vec<NumberedStep>> {
    let steps = &rules.steps;
    if let Steps::Moves(rules) = steps {
        let numbered =
            problem.moves.iter().enumerate().map(|(cost, &step)| NumberedStep { step, cost });
        let numbered: Vec<_> = numbered.collect();
        return numbered
            .split_inclusive(|step| rules[step.cost].ends_move)
            .map(Vec::from)
            .collect();
    }
    // Half way round a ring, left and right are the same shift.
    let longest = problem.longest_shift() as isize;
    let is_twin = |dc| rules.wrap && -2 * dc == problem.cols as isize;
    let shift = |dc: isize| {
        let cost = if steps.reach().is_some() { dc.unsigned_abs() } else { 0 };
        vec![NumberedStep { step: Move::new(1, dc), cost }]
    };
    (-longest..=longest).rev().filter(|&dc| !is_twin(dc)).map(shift).collect()
}
