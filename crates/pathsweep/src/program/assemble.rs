//! Putting a program together: its input checked, its layers numbered, and its steps compiled.

use super::compiler::{Compiler, opens_with_step};
use super::{CompiledMove, Data, Digit, Joining, Layers, Program, Scoring};
use crate::area::Pos;
use crate::error::phrase;
use crate::formula::Mark;
use crate::machine::{Formulas, Machine};
use crate::problem::{Orientation, Problem, check_penalties_fit};
use crate::{Combine, Error, Goal, Number, Result, Sum};

const MOST_STATE_VALUES: u64 = 1 << 40;
const MOST_PICKS: u64 = 1 << 20;

impl<'a> Program<'a> {
    /// Builds the program for one `goal`. Each `where` among the starts and ends of the `machine`
    /// must already have been replaced by the cells that it picks.
    pub fn new(
        (machine, formulas): (&'a Machine, &'a Formulas),
        data: Data<'a>,
        (goal, sum): (Goal, Option<Sum>),
    ) -> Result<Self> {
        let orientation = Orientation::upright(machine.transposed);
        let problem = Problem::new(machine, orientation, data.shape)?;
        let is_used = |cell| {
            let (row, col) = orientation.swap(cell);
            problem.span(row).contains(&col)
        };
        data.check_cells(machine.goal, is_used)?;
        check_penalties(machine, &data, is_used)?;

        let mut compiler = Compiler::new((machine, formulas), data, goal);
        let (mut count, mut picks) = (1, 1);
        let states = compiler.digits("state", &formulas.states, (&mut count, MOST_STATE_VALUES))?;
        let choices = compiler.digits("choose", &formulas.choices, (&mut picks, MOST_PICKS))?;
        let layers = layers(&problem, formulas, (states, count))?;
        let (firsts, finish) = compiler.define_states(&layers.states, &choices)?;

        let initial =
            formulas.initial.as_ref().map(|formula| compiler.constant("initial", formula));
        let initial = initial.transpose()?;
        let Data { code, penalties, cells, .. } = &compiler.data;
        let has_floats = penalties.iter().chain([cells]).any(|&array| code.arrays[array].is_float);
        compiler.is_float = has_floats
            || sum.is_some()
            || machine.costs.is_float
            || initial.is_some_and(Number::is_float);
        let mut steps = compiler.steps()?;
        let mut costs = steps.iter().flatten().filter_map(|step| step.cost);
        // Only now is it known whether `score` is a float.
        if !compiler.is_float && costs.any(|cost| compiler.data.code.is_float(cost)) {
            compiler.is_float = true;
            steps = compiler.steps()?;
        }

        let joining = match machine.combine {
            _ if formulas.combine.is_some() => Joining::Formula,
            Combine::Sum => Joining::Sum,
            Combine::Worst => Joining::Worst,
        };
        let scoring = Scoring { sum: sum.or(compiler.is_float.then_some(Sum::F64)), joining, goal };
        let negated = |number| match (goal, number) {
            (Goal::Max, Number::Int(value)) => Number::Int(value.saturating_neg()),
            (Goal::Max, Number::Float(value)) => Number::Float(-value),
            _ => number,
        };
        let initial = initial.map_or(Some(scoring.neutral()), |number| scoring.of(negated(number)));
        let too_large = || Error::rules("`initial` overflows a score").advise("scale it down");

        let mut ways_out = vec![Vec::new(); problem.states.len()];
        for (to, state) in (0..).zip(problem.states.iter()) {
            state.ways.iter().for_each(|way| ways_out[way.from].push((way.cost, to)));
        }
        ways_out.iter_mut().for_each(|ways| ways.sort_by_key(|&(cost, _)| machine.costs[cost].by));
        let ([mut opening, steps, closings], Data { code, shape, cells, characters, .. }) =
            (steps, compiler.data);
        let of_step = |step: &CompiledMove| {
            let formulas = step.updates.iter().chain(&step.allow).chain(&step.cost);
            formulas.map(|&id| code.work(id)).sum::<usize>()
                + if step.keeps_clear { shape.0 + shape.1 } else { 8 }
        };
        Ok(Self {
            work: steps.iter().map(of_step).fold(1, usize::max),
            problem,
            formulas,
            code,
            shape,
            cells,
            characters,
            layers,
            choices,
            picks: picks as u32,
            firsts,
            opening: opening.remove(0),
            steps,
            closings,
            ways_out,
            finish,
            scoring,
            initial: initial.ok_or_else(too_large)?,
        })
    }

    /// Whether a path picks its choices at its first cell, and runs `update` there.
    pub fn opens_with_step(&self) -> bool {
        opens_with_step(self.problem.machine)
    }
}

fn check_penalties(machine: &Machine, data: &Data, is_used: impl Fn(Pos) -> bool) -> Result<()> {
    for (name, &array) in machine.costs.grids.iter().zip(&data.penalties) {
        let (grid, cells) = (&data.code.arrays[array], &data.code.arrays[data.cells]);
        let (rows, cols) = grid.size();
        check_penalties_fit(name, (rows, cols), data.shape)?;
        let all = crate::area::Area { rows: 0..data.shape.0, cols: 0..data.shape.1 }.cells();
        let is_bad = |&(row, col): &Pos| {
            grid.mark((row % rows, col % cols)) == Mark::Bad
                && cells.mark((row, col)) == Mark::Number
                && is_used((row, col))
        };
        if let Some((row, col)) = all.take_while(|_| grid.has_marks()).find(is_bad) {
            let cause = phrase!(
                "the grid {name} in `penalties` holds no penalty at row {row}, column {col}",
                name = format_args!("{name:?}"),
                row = row,
                col = col
            );
            return Err(Error::input(cause).advise("give a number, or inf to forbid the step"));
        }
    }
    Ok(())
}

/// Lays out the digits of a layer: the user's `states`, which have `count` values together, and
/// then all else that a path must remember.
fn layers(
    problem: &Problem,
    formulas: &Formulas,
    (states, mut count): (Vec<Digit>, u64),
) -> Result<Layers> {
    let shape = problem.orientation.swap(problem.shape());
    let mut digit =
        |low: usize, values: usize| Digit::after(&mut count, -(low as i64), values as u64);
    let automaton = digit(0, problem.states.len());
    let waypoints = digit(0, problem.waypoints.len() + 1);
    let first_column = digit(0, if problem.machine.closed { problem.cols } else { 1 });
    let last_jump = [shape.0, shape.1].map(|length| {
        if formulas.bars_reversing_jumps { digit(length, 2 * length + 1) } else { digit(0, 1) }
    });
    if shape.0 as u128 * shape.1 as u128 * u128::from(count) >= 1 << 62 {
        return Err(Error::rules("these states, at every cell, come to over 2^62 nodes")
            .advise("narrow the ranges in `state`"));
    }
    Ok(Layers { count, states, automaton, waypoints, first_column, last_jump })
}
