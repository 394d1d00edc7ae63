//! Binding a machine's formulas once for each move, so that whatever depends only on the move folds.

use super::data::in_key;
use super::{CompiledMove, Data, Digit, Joining, Layers, Offset, Program, Scoring, slot};
use crate::area::Pos;
use crate::error::phrase;
use crate::formula::{Array, Binary, Bounds, Formula, Id, Mark, Scope, Span, Unary};
use crate::machine::{CELL, Cost, Formulas, Machine, PREVIOUS_CELL, Reads};
use crate::problem::{Orientation, Problem, check_penalties_fit};
use crate::{Combine, Error, Goal, Move, Number, Result, Spacing, Sum};

const MOST_STATE_VALUES: u64 = 1 << 40;
const MOST_PICKS: u64 = 1 << 20;

impl<'a> Program<'a> {
    /// For one `goal`. The `machine` must name all its places, and have no `where` left.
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

/// A path that closes comes into its first cell by that step instead.
fn opens_with_step(machine: &Machine) -> bool {
    machine.scores_start && !machine.closed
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

/// The user's `states`, which have `count` values together, with all else that a path must remember.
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

struct Compiler<'a> {
    machine: &'a Machine,
    formulas: &'a Formulas,
    data: Data<'a>,
    goal: Goal,
    /// Whether scores are floats.
    is_float: bool,
    /// The names that every step has.
    scope: Scope,
    /// The value, the row and the column of the cell entered.
    entered: [Id; 3],
    /// The value of the cell left.
    left: Id,
    /// The user's states before a step.
    states: Vec<Id>,
}

impl<'a> Compiler<'a> {
    fn new(
        (machine, formulas): (&'a Machine, &'a Formulas),
        mut data: Data<'a>,
        goal: Goal,
    ) -> Self {
        let mut scope = data.scope.clone();
        let entered = data.define_cell(&mut scope, CELL, slot::ENTERED);
        let [left, ..] = data.define_cell(&mut scope, PREVIOUS_CELL, slot::LEFT);
        Self {
            machine,
            formulas,
            data,
            goal,
            is_float: false,
            scope,
            entered,
            left,
            states: Vec::new(),
        }
    }

    fn bind(&mut self, key: &str, formula: &Formula, scope: &Scope) -> Result<Id> {
        self.data.code.bind(formula, scope).map_err(in_key(key))
    }

    /// The same, for a formula that must give a whole number.
    fn bind_whole(&mut self, key: &str, formula: &Formula, scope: &Scope) -> Result<Id> {
        self.bind(key, formula, scope).map(|id| self.data.code.whole(id))
    }

    fn constant(&mut self, key: &str, formula: &Formula) -> Result<Number> {
        self.data.code.bind_constant(formula, &self.scope).map_err(in_key(key))
    }

    /// A digit for each of the ranges of a `key`, which may have so many values together.
    fn digits(
        &mut self,
        key: &str,
        spans: &[(String, Span)],
        (total, most): (&mut u64, u64),
    ) -> Result<Vec<Digit>> {
        let mut digits = Vec::new();
        for (name, span) in spans {
            let (low, high) = (self.constant(key, &span.low)?, self.constant(key, &span.high)?);
            let range =
                phrase!("{name} runs from {low} to {high}", name = name, low = low, high = high);
            let Some((low, high)) =
                low.to_i64().zip(high.to_i64()).filter(|(low, high)| low <= high)
            else {
                return Err(in_key(key)(
                    Error::rules(range).advise("give whole numbers, the lower first"),
                ));
            };
            digits.push(Digit::after(total, low, high.abs_diff(low).saturating_add(1)));
            if *total > most {
                let cause = phrase!(
                    "{range}, and together these may have 2^{bits} values",
                    range = range,
                    bits = most.ilog2()
                );
                return Err(in_key(key)(Error::rules(cause).advise("narrow the ranges")));
            }
        }
        Ok(digits)
    }

    /// Gives the states and the choices their variables. Gives the states' first values, and `finish`.
    fn define_states(
        &mut self,
        states: &[Digit],
        choices: &[Digit],
    ) -> Result<(Vec<Id>, Option<Id>)> {
        let (formulas, mut scope, mut firsts) = (self.formulas, self.scope.clone(), Vec::new());
        let bounds = |digit: &Digit| Bounds::new(digit.low as f64, digit.high() as f64);
        for (((name, span), digit), slot) in formulas.states.iter().zip(states).zip(slot::STATES..)
        {
            firsts.push(match &span.first {
                Some(first) => self.bind_whole("state", first, &scope)?,
                None => self.data.code.constant(digit.low),
            });
            // Only the step into the first cell can find a state outside its range.
            let state = self.data.code.variable(slot, false, bounds(digit));
            [name.clone(), format!("prev_{name}")]
                .iter()
                .for_each(|name| scope.define_number(name, state));
            self.states.push(state);
        }
        for (((name, _), digit), slot) in formulas.choices.iter().zip(choices).zip(slot::CHOICES..)
        {
            scope.define_number(name, self.data.code.variable(slot, false, bounds(digit)));
        }
        let finish = formulas.finish.as_ref().map(|finish| self.bind("finish", finish, &scope));
        self.scope = scope;
        Ok((firsts, finish.transpose()?))
    }

    /// The step into the first cell; a step for each of the machine's costs; and those that close a path.
    fn steps(&mut self) -> Result<[Vec<CompiledMove>; 3]> {
        let costs = &self.machine.costs;
        let steps = costs.iter().map(|cost| self.step(cost, false)).collect::<Result<_>>()?;
        let closings = costs.iter().filter(|_| self.machine.closed).collect::<Vec<_>>();
        let closings =
            closings.into_iter().map(|cost| self.step(cost, true)).collect::<Result<_>>()?;
        Ok([vec![self.opening()?], steps, closings])
    }

    fn is_scored_by_formula(&self) -> bool {
        self.formulas.cost.is_some() || self.formulas.combine.is_some()
    }

    fn opening(&mut self) -> Result<CompiledMove> {
        let mut step = self.bare_step(0, Offset::Fixed(Move::new(0, 0)));
        if opens_with_step(self.machine) {
            let (zero, mut scope) = (self.data.code.constant(0), self.scope.clone());
            scope.define_number("move", self.data.code.constant(-1));
            self.define_offsets(&mut scope, [zero; 2], None);
            self.add_formulas(&mut step, scope)?;
            step.allow = None;
        }
        let pays_for_cell = self.machine.scores_start && !self.is_scored_by_formula();
        let paid = step.own_cost.or(pays_for_cell.then_some(self.entered[0]));
        step.cost = paid.map(|paid| self.minimised(paid));
        Ok(step)
    }

    fn bare_step(&self, by: usize, offset: Offset) -> CompiledMove {
        let (updates, states) = (Vec::new(), self.states.clone());
        CompiledMove {
            by,
            offset,
            keeps_clear: false,
            updates,
            states,
            allow: None,
            cost: None,
            own_cost: None,
        }
    }

    fn step(&mut self, cost: &Cost, closes: bool) -> Result<CompiledMove> {
        let (machine, mut scope) = (self.machine, self.scope.clone());
        scope.define_number("move", self.data.code.constant(cost.by as i64));
        let (offset, offsets) = self.offset(cost.by, &scope)?;
        let stretch = (!cost.stretches.is_empty()).then(|| {
            let (code, rows) = (&mut self.data.code, &cost.stretches);
            let array = code.add(Array::of_numbers((rows.len(), 1), &|row| rows[row].into()));
            let zero = code.constant(0);
            code.read(array, &[self.entered[1], zero])
        });
        let length = self.define_offsets(&mut scope, offsets, stretch);
        let mut step = self.bare_step(cost.by, offset);
        self.add_formulas(&mut step, scope)?;

        let code = &mut self.data.code;
        let [entered, row, col] = self.entered;
        let number = |number: Number| match machine.costs.is_float {
            true => Number::Float(number.to_f64()),
            false => number.to_i64().map_or(number, Number::Int),
        };
        let [penalty, surcharge] =
            [cost.penalty, cost.surcharge.unwrap_or(0.into())].map(|it| code.constant(number(it)));
        let mut penalty = code.binary(Binary::Add, penalty, surcharge);
        let mut paid = step.own_cost;
        for term in cost.others.iter().chain(Some(&cost.cells).filter(|_| paid.is_none())) {
            let mut factor = code.constant(number(term.factor));
            // A fixed move's weight has its length in it already.
            if matches!(offset, Offset::Jump(_)) && self.formulas.spacing.is_some() {
                factor = code.binary(Binary::Multiply, factor, length);
            }
            if let Some(stretch) = stretch {
                factor = code.binary(Binary::Multiply, factor, stretch);
            }
            let value = match term.reads {
                Reads::Crossed(back) => {
                    let (dr, dc) = Orientation::upright(machine.transposed).swap(back.offset());
                    let index = [(row, dr), (col, dc)].map(|(at, offset)| {
                        let offset = code.constant(offset as i64);
                        code.binary(Binary::Subtract, at, offset)
                    });
                    let cell = code.read(self.data.cells, &index);
                    let share = code.binary(Binary::Multiply, factor, cell);
                    let sign = if self.goal == Goal::Max { Binary::Subtract } else { Binary::Add };
                    penalty = code.binary(sign, penalty, share);
                    continue;
                }
                Reads::Touched => {
                    let is_short = matches!(offset, Offset::Fixed(Move { dr, dc }) if dr.abs() + dc.abs() <= 1);
                    step.keeps_clear = !is_short;
                    continue;
                }
                Reads::Grid(grid) => {
                    let (array, zero) = (self.data.penalties[grid], code.constant(0));
                    let (rows, cols) = code.arrays[array].size();
                    let index = [(rows, row), (cols, col)]
                        .map(|(count, id)| if count == 1 { zero } else { id });
                    let read = code.read(array, &index);
                    penalty = code.binary(Binary::Add, read, penalty);
                    continue;
                }
                // A sum has paid for the first cell already.
                Reads::Entered if closes && machine.combine == Combine::Sum => code.constant(0),
                Reads::Entered => entered,
                Reads::Mean => {
                    let half = code.constant(0.5);
                    factor = code.binary(Binary::Multiply, factor, half);
                    let left = code.float_if(true, self.left);
                    code.binary(Binary::Add, left, entered)
                }
                Reads::Difference => {
                    let difference = code.binary(Binary::Subtract, self.left, entered);
                    code.unary(Unary::Abs, difference)
                }
            };
            let value = code.float_if(self.is_float, value);
            paid = Some(code.binary(Binary::Multiply, factor, value));
        }
        let paid = self.minimised(paid.expect("a cost has a term for its cells"));
        step.cost = Some(self.data.code.binary(Binary::Add, paid, penalty));
        Ok(step)
    }

    /// How far the move of this number goes, and its offsets for the formulas that follow.
    fn offset(&mut self, by: usize, scope: &Scope) -> Result<(Offset, [Id; 2])> {
        let (turn, fixed) =
            (Orientation::upright(self.machine.transposed), self.machine.motion.steps()[by]);
        let mut offsets = [fixed.dr, fixed.dc].map(|offset| self.data.code.constant(offset as i64));
        let jump = self.formulas.jumps.get(by).filter(|jump| jump.iter().any(Option::is_some));
        let Some(jump) = jump else {
            let (dr, dc) = turn.swap(fixed.offset());
            return Ok((Offset::Fixed(Move::new(dr, dc)), turn.swap(offsets.into()).into()));
        };
        for (offset, formula) in offsets.iter_mut().zip(jump) {
            if let Some(formula) = formula {
                *offset = self.bind_whole("moves", formula, scope)?;
            }
        }
        let variables =
            [0, 1].map(|axis| self.data.code.variable(slot::OFFSETS + axis, false, Bounds::ANY));
        Ok((Offset::Jump(offsets), variables))
    }

    /// Names a move's offsets and its length, and gives the length. A `stretch` multiplies that.
    fn define_offsets(&mut self, scope: &mut Scope, [dr, dc]: [Id; 2], stretch: Option<Id>) -> Id {
        let sizes = match self.formulas.spacing {
            Some(Spacing::Cell(height, width)) => (height, width),
            _ => (1.0, 1.0),
        };
        let (code, (height, width)) =
            (&mut self.data.code, Orientation::upright(self.machine.transposed).swap(sizes));
        let [down, across] = [(dr, height), (dc, width)].map(|(offset, size)| {
            let size = code.constant(size);
            let distance = code.binary(Binary::Multiply, offset, size);
            code.binary(Binary::Multiply, distance, distance)
        });
        let square = code.binary(Binary::Add, down, across);
        let length = code.unary(Unary::Sqrt, square);
        let length =
            stretch.map_or(length, |stretch| code.binary(Binary::Multiply, length, stretch));
        for (name, id) in [("dr", dr), ("dc", dc), ("length", length)] {
            scope.define_number(name, id);
        }
        length
    }

    /// Gives a step what the user wrote for it: `update`, `allow`, and `cost` or `combine`.
    fn add_formulas(&mut self, step: &mut CompiledMove, mut scope: Scope) -> Result<()> {
        let formulas = self.formulas;
        for (assignment, slot) in formulas.update.iter().zip(slot::ASSIGNED..) {
            let value = self.bind_whole("update", &assignment.value, &scope)?;
            let name = assignment.target.root.name();
            let state = formulas.states.iter().position(|state| Some(state.0.as_str()) == name);
            let state = state.expect("only states are assigned to");
            step.updates.push(value);
            step.states[state] = self.data.code.stored(slot, value);
            scope.define_number(&formulas.states[state].0, step.states[state]);
        }
        step.allow =
            formulas.allow.as_ref().map(|it| self.bind("allow", it, &scope)).transpose()?;
        step.own_cost =
            formulas.cost.as_ref().map(|it| self.bind("cost", it, &scope)).transpose()?;
        if let Some(combine) = &formulas.combine {
            let slot = slot::SCORE + usize::from(self.is_float);
            scope.define_number("score", self.data.code.variable(slot, self.is_float, Bounds::ANY));
            let id = self.bind("combine", combine, &scope)?;
            step.own_cost = Some(self.data.code.never_falling(id, slot).ok_or_else(|| {
                let cause =
                    "`combine` must never fall as score rises, and its form does not show that";
                let advice =
                    "build it from +, min, max, and factors and tests that do not read score";
                combine.blame_all(
                    Error::rules(cause).advise(advice).advise("keep the value in a `state`"),
                )
            })?);
        }
        Ok(())
    }

    fn minimised(&mut self, paid: Id) -> Id {
        let paid = self.data.code.float_if(self.is_float, paid);
        if self.goal == Goal::Max { self.data.code.unary(Unary::Negate, paid) } else { paid }
    }
}
