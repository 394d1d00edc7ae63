//! Binding a machine's formulas once for each move, so that whatever depends only on the move folds.

use super::data::in_key;
use super::{CompiledMove, Data, Digit, Offset, slot};
use crate::error::phrase;
use crate::formula::{Array, Binary, Bounds, Formula, Id, Scope, Span, Unary};
use crate::machine::{CELL, Cost, Formulas, Machine, PREVIOUS_CELL, Reads};
use crate::problem::Orientation;
use crate::{Combine, Error, Goal, Move, Number, Result, Spacing};

/// Whether a path picks its choices at its first cell, and runs `update` there. A closed path does
/// so on its closing step instead.
pub(super) fn opens_with_step(machine: &Machine) -> bool {
    machine.scores_start && !machine.closed
}

/// Turns the machine's costs and the user's formulas into a [`CompiledMove`] for each step.
pub(super) struct Compiler<'a> {
    machine: &'a Machine,
    formulas: &'a Formulas,
    pub data: Data<'a>,
    goal: Goal,
    /// Whether scores are floats.
    pub is_float: bool,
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
    pub fn new(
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

    /// Like [`bind`](Self::bind), for a formula that must give a whole number.
    fn bind_whole(&mut self, key: &str, formula: &Formula, scope: &Scope) -> Result<Id> {
        self.bind(key, formula, scope).map(|id| self.data.code.whole(id))
    }

    pub fn constant(&mut self, key: &str, formula: &Formula) -> Result<Number> {
        self.data.code.bind_constant(formula, &self.scope).map_err(in_key(key))
    }

    /// Makes a digit for each of the ranges of a `key`, and multiplies `total` by its number of
    /// values. It is an error for the total to pass `most`.
    pub fn digits(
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

    /// Defines a variable for each state and choice. Returns the formulas for the states' first
    /// values, and for `finish`.
    pub fn define_states(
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
    pub fn steps(&mut self) -> Result<[Vec<CompiledMove>; 3]> {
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

    /// The offset of the move numbered `by`, and the formulas that `dr` and `dc` then stand for.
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

    /// Defines `dr`, `dc` and `length` in `scope`, and returns the length. A `stretch` multiplies
    /// the length.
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
