//! Formulas with no states, under moves that can loop, such as a walk on slopes.
//!
//! A step's cost then depends only on its move and the cell that it enters. So it is worked out once,
//! on vectors, into a grid of penalties for each move, and the search of the keys takes it from there.

use std::ops::Range;

use super::Inquiry;
use crate::formula::{BlockEvaluator, Fault, Lanes};
use crate::machine::{Machine, Motion};
use crate::program::{Joining, Offset, Program, Walker, slot};
use crate::rules::{MoveRule, Steps};
use crate::runtime::{Reporter, pages};
use crate::simd::Backend;
use crate::{Engine, Error, ErrorKind, Goal, Grid, Input, Move, Result, Rules, Solver, Step, Sum};

/// A thinner grid is not searched on vectors, so its prices would not pay.
const LEAST_SIDE: usize = 16;
/// About what the search keeps for each cell and move, beside the prices themselves.
const SEARCH_BYTES: u128 = 13;

/// Does `work` under rules that pay from a grid of prices for each move, if such rules serve. A
/// fault in a formula, or a step that gains, may lie where no path goes. So in either case nothing
/// is done here, and the general engine judges the input.
pub(super) fn with_prices(
    solver: &Solver,
    inquiry: &mut Inquiry,
    work: &mut dyn FnMut(&Solver, Input) -> Result<()>,
) -> Result<()> {
    let rules = inquiry.rules;
    let formulas = rules.formulas().expect("these rules have formulas");
    let is_stateless = formulas.states.is_empty() && formulas.choices.is_empty();
    if !(is_stateless
        && rules.can_loop
        && rules.goal == Goal::Min
        && inquiry.engine == Engine::Auto)
    {
        return Ok(());
    }
    let (program, room) = inquiry.program(Goal::Min)?;
    let (Some(moves), Some(cells)) = (moves_to_price(&program), program.cells().view_with_walls())
    else {
        return Ok(());
    };
    let prices = (program.shape.0 * program.shape.1 * moves.len()) as u128;
    if room.afford("pricing", prices * (size_of::<f64>() as u128 + SEARCH_BYTES), None).is_err() {
        return Ok(());
    }
    let mut pricer = Pricer::new(&program, inquiry.settings.backend);
    let Some(grids) = pricer.price(&moves, inquiry.reporter)? else { return Ok(()) };
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("formulas: prices"));

    let rules = &paying_from_grids(rules);
    let mut input = Input::from(cells);
    for (name, grid) in rules.grids.iter().zip(&grids) {
        input = input.with_grid(name, Grid::new(grid, program.shape)?);
    }
    let taken = inquiry.held_bytes + prices as usize * size_of::<f64>();
    let solver = Solver { rules, ..*solver }.less_memory(taken);
    match work(&solver, input) {
        // The search's own message would blame `penalties`, which the user never gave.
        Err(error) if error.kind() == ErrorKind::NoPath => Err(Error::saying(
            ErrorKind::NoPath,
            "no path: the `end` cannot be reached from the `start`",
        )
        .advise("loosen the rules, or clear some walls")),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        _ => Ok(()),
    }
}

/// The offset of each step in the input, if a path's score is just the sum of their prices in `f64`.
fn moves_to_price(program: &Program) -> Option<Vec<Move>> {
    let Machine {
        motion: Motion::Steps(steps),
        automaton: _,
        costs: _,
        goal: _,
        ceiling: _,
        combine: _,
        scores_start: false,
        starts: _,
        waypoints: _,
        ends: _,
        closed: _,
        transposed: _,
        wraps: false,
        corridor: _,
        walls: _,
        loops: _,
        formulas: Some(_),
    } = program.problem.machine
    else {
        return None;
    };
    let is_served = program.layers.count == 1
        && program.steps.len() == steps.len()
        && (program.scoring.joining, program.scoring.sum) == (Joining::Sum, Some(Sum::F64))
        && program.formulas.initial.is_none()
        && program.finish.is_none()
        && program.shape.0.min(program.shape.1) >= LEAST_SIDE
        && program.code.fits::<f64>(&program.formulas_of_steps());
    let offset = |step: &crate::program::CompiledMove| match step.offset {
        Offset::Fixed(offset) if offset.offset() != (0, 0) => Some(offset),
        _ => None,
    };
    program.steps.iter().map(offset).collect::<Option<_>>().filter(|_| is_served)
}

/// Rules with the same moves, starts and ends, in which each move pays only from a grid of its own.
fn paying_from_grids(rules: &Rules) -> Rules {
    let from_grid = |(number, rule): (usize, &MoveRule)| MoveRule {
        weight: 0.into(),
        penalty: 0.into(),
        grid: Some(number),
        ..*rule
    };
    let moves = rules.steps.moves();
    Rules {
        steps: Steps::Moves(moves.iter().enumerate().map(from_grid).collect()),
        grids: (0..moves.len()).map(|number| number.to_string()).collect(),
        cost_grids: moves.len(),
        step: Step::Enter,
        skip_start: true,
        // These are in the prices, or in the walls of the cells.
        row_sizes: None,
        blocked: None,
        formulas: None,
        ..rules.clone()
    }
}

/// Works out the grids of prices: on vectors, and by the walker where those are in doubt.
struct Pricer<'p> {
    program: &'p Program<'p>,
    block: BlockEvaluator<'p, f64>,
    walker: Walker<'p>,
}

impl<'p> Pricer<'p> {
    fn new(program: &'p Program<'p>, backend: Backend) -> Self {
        Self {
            program,
            block: BlockEvaluator::new(&program.code, backend),
            walker: Walker::new(program),
        }
    }

    /// For each of the `moves`, what it costs into each cell, or infinity where it is not legal.
    /// `None` if a formula has a fault.
    fn price(&mut self, moves: &[Move], reporter: &mut Reporter) -> Result<Option<Vec<Vec<f64>>>> {
        let (rows, cols) = self.program.shape;
        let grids = moves.iter().map(|_| pages::try_zeroed(rows * cols));
        let mut grids = grids.collect::<Result<Vec<Vec<f64>>>>()?;
        for row in 0..rows {
            for (by, (&offset, grid)) in moves.iter().zip(&mut grids).enumerate() {
                let line = &mut grid[row * cols..][..cols];
                line.fill(f64::INFINITY);
                if row.wrapping_add_signed(-offset.dr) >= rows {
                    continue;
                }
                let entered =
                    offset.dc.max(0) as usize..cols.saturating_add_signed(offset.dc.min(0));
                for first in entered.clone().step_by(BlockEvaluator::<f64>::MOST_LANES) {
                    let cols = first..entered.end.min(first + BlockEvaluator::<f64>::MOST_LANES);
                    if !self.price_block((by, offset), (row, cols.clone()), &mut line[cols]) {
                        return Ok(None);
                    }
                }
                reporter.work(cols * (1 + self.program.work / 8))?;
            }
        }
        Ok(Some(grids))
    }

    /// Prices one move into these `cols` of a `row`. Returns `false` if a formula has a fault
    /// there.
    fn price_block(
        &mut self,
        (by, offset): (usize, Move),
        (row, cols): (usize, Range<usize>),
        prices: &mut [f64],
    ) -> bool {
        let program = self.program;
        let left = |lane: usize| {
            (
                row.wrapping_add_signed(-offset.dr),
                (cols.start + lane).wrapping_add_signed(-offset.dc),
            )
        };
        self.block.begin(prices.len());
        for (first, (row, col)) in [(slot::ENTERED, (row, cols.start)), (slot::LEFT, left(0))] {
            self.block.set_cells(first, [Lanes::ramp(row as i64, 0), Lanes::ramp(col as i64, 1)]);
        }
        let doubts = match self.on_vectors(by, prices) {
            Ok(()) => self.block.doubts().to_vec(),
            Err(_) => (0..prices.len()).collect(),
        };
        let is_open =
            |lane| program.is_open(left(lane)) && program.is_open((row, cols.start + lane));
        for lane in doubts.into_iter().filter(|&lane| is_open(lane)) {
            let way = self.walker.stand(left(lane), 0, None).iter().find(|way| way.0 == by);
            let step = self.walker.take(*way.expect("one state has every step"));
            let Ok(landing) = self.walker.legal(step) else { return false };
            prices[lane] =
                landing.map_or(f64::INFINITY, |it| program.scoring.number(it.cost).to_f64());
        }
        // What lies under a wall may be anything, and so may a price that was worked out from it.
        if program.cells().has_marks() || program.problem.machine.corridor.is_some() {
            (0..prices.len())
                .filter(|&lane| !is_open(lane))
                .for_each(|lane| prices[lane] = f64::INFINITY);
        }
        true
    }

    fn on_vectors(&mut self, by: usize, prices: &mut [f64]) -> Result<(), Fault> {
        let (step, block) = (&self.program.steps[by], &mut self.block);
        let cost = step.cost.expect("a move has a cost");
        block.evaluate(cost)?;
        block.spread(cost);
        prices.copy_from_slice(block.plane(cost));
        if let Some(allow) = step.allow {
            block.evaluate(allow)?;
            block.spread(allow);
            for (price, &holds) in prices.iter_mut().zip(block.plane(allow)) {
                *price = if holds == 0.0 { f64::INFINITY } else { *price };
            }
        }
        Ok(())
    }
}
