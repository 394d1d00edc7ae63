//! Taking one step at a time. This is what the formulas mean: every faster way is checked against it.

use super::data::load_cell;
use super::{Cause, CompiledMove, Joining, Offset, Program, Refusal, Score, slot};
use crate::area::Pos;
use crate::formula::{Fault, Id, Mark, SLOTS, Variables};
use crate::problem::cells_between;
use crate::{Move, Number};

/// Where a legal step leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub cell: Pos,
    pub layer: u64,
    pub cost: Score,
}

/// Stands at a node, and tries the steps out of it.
pub(crate) struct Walker<'p> {
    pub program: &'p Program<'p>,
    pub variables: Variables,
    cell: Pos,
    layer: u64,
    /// The score so far, unless only the legal steps are wanted.
    score: Option<Score>,
}

impl<'p> Walker<'p> {
    pub fn new(program: &'p Program<'p>) -> Self {
        Self { program, variables: [Number::Int(0); SLOTS], cell: (0, 0), layer: 0, score: None }
    }

    #[inline(always)]
    fn load(&mut self, cell: Pos, first: usize) {
        let program = self.program;
        load_cell(
            &program.code,
            (program.cells, program.characters),
            cell,
            &mut self.variables,
            first,
        );
    }

    #[inline(always)]
    fn integer(&self, id: Id, cause: Cause) -> Result<i64, Refusal> {
        self.program.code.integer(id, &self.variables).map_err(|fault| cause.with(fault))
    }

    #[inline(always)]
    fn test(&self, test: Option<Id>, cause: Cause) -> Result<(), Refusal> {
        match test.map(|id| self.program.code.evaluate(id, &self.variables)) {
            Some(Err(fault)) => Err(cause.with(fault)),
            Some(Ok(holds)) if !holds.is_true() => Err(cause.into()),
            _ => Ok(()),
        }
    }

    /// Goes to a node. Gives the ways out of it, each as a step's number and the automaton's next
    /// state.
    #[inline(always)]
    pub fn stand(&mut self, cell: Pos, layer: u64, score: Option<Score>) -> &'p [(usize, u64)] {
        let program = self.program;
        (self.cell, self.layer, self.score) = (cell, layer, score);
        self.load(cell, slot::LEFT);
        for (state, slot) in program.layers.states.iter().zip(slot::STATES..) {
            self.variables[slot] = state.get(layer).into();
        }
        if program.scoring.joining == Joining::Formula {
            let score = program.scoring.report(score.unwrap_or(Score::ZERO));
            self.variables[slot::SCORE..][..2].fill(score);
        }
        &program.ways_out[program.layers.automaton.get(layer) as usize]
    }

    #[inline(always)]
    pub fn pick(&mut self, pick: u32) {
        for (choice, slot) in self.program.choices.iter().zip(slot::CHOICES..) {
            self.variables[slot] = choice.get(pick.into()).into();
        }
    }

    /// How many picks there are at a path's first cell.
    pub fn first_picks(&self) -> u32 {
        if self.program.opens_with_step() { self.program.picks } else { 1 }
    }

    /// Begins a path at `cell` with this `pick`. If `is_scored`, it starts from the initial score.
    pub fn begin(&mut self, cell: Pos, pick: u32, is_scored: bool) -> Result<Landing, Refusal> {
        let program = self.program;
        self.check_open(cell)?;
        self.stand(cell, 0, is_scored.then_some(program.initial));
        self.load(cell, slot::ENTERED);
        self.pick(pick);
        for (state, &first) in program.firsts.iter().enumerate() {
            self.variables[slot::STATES + state] = self.integer(first, Cause::First(state))?.into();
        }
        let first_column = program.layers.first_column.part(program.turned(cell).1 as i64);
        let hidden = first_column.unwrap_or(0)
            + self.jump_part(Move::new(0, 0))
            + self.waypoints_part(0, cell);
        self.work_out(&program.opening, cell, hidden)
    }

    /// Takes a way out of this node, with the choices that have been [picked](Self::pick).
    #[inline(always)]
    pub fn take(&mut self, (number, state): (usize, u64)) -> Result<Landing, Refusal> {
        let step = &self.program.steps[number];
        let (offset, cell) = self.aim(step)?;
        self.enter((step, state), offset, cell)
    }

    /// The offset of a step from this node, and the cell that it leads to.
    #[inline(always)]
    pub fn aim(&mut self, step: &CompiledMove) -> Result<(Move, Pos), Refusal> {
        let offset = self.offset(step)?;
        Ok((offset, self.after(offset, false).ok_or(Cause::OffGrid)?))
    }

    #[inline(always)]
    fn offset(&mut self, step: &CompiledMove) -> Result<Move, Refusal> {
        let [down, across] = match step.offset {
            Offset::Fixed(offset) => return Ok(offset),
            Offset::Jump(offsets) => offsets,
        };
        let down = self.integer(down, Cause::Jump(step.by, 0))?;
        let (dr, dc) = self.program.turned((down, self.integer(across, Cause::Jump(step.by, 1))?));
        self.variables[slot::OFFSETS..][..2].copy_from_slice(&[dr.into(), dc.into()]);
        match (isize::try_from(dr), isize::try_from(dc)) {
            (Ok(0), Ok(0)) => Err(Cause::NoMovement.into()),
            (Ok(dr), Ok(dc)) => Ok(Move::new(dr, dc)),
            _ => Err(Cause::OffGrid.into()),
        }
    }

    /// The cell at an `offset` from here. A step that `closes` the path goes round the bottom edge.
    #[inline(always)]
    fn after(&self, offset: Move, closes: bool) -> Option<Pos> {
        let Program { problem, .. } = self.program;
        let ((row, col), (dr, dc)) =
            (self.program.turned(self.cell), self.program.turned(offset.offset()));
        let row =
            row.checked_add_signed(dr).map(|row| if closes { row % problem.rows } else { row })?;
        let col = match problem.machine.wraps {
            true => (col + dc.rem_euclid(problem.cols as isize) as usize) % problem.cols,
            false => col.checked_add_signed(dc)?,
        };
        (row < problem.rows && col < problem.cols).then(|| self.program.turned((row, col)))
    }

    #[inline(always)]
    fn check_open(&self, cell: Pos) -> Result<(), Cause> {
        match self.program.is_in_corridor(cell) {
            true if self.program.cells().mark(cell) == Mark::Number => Ok(()),
            true => Err(Cause::Wall),
            false => Err(Cause::Closed),
        }
    }

    /// Completes a step that has been [aimed](Self::aim), and that leads the automaton to `state`.
    #[inline(always)]
    pub fn enter(
        &mut self,
        (step, state): (&CompiledMove, u64),
        offset: Move,
        cell: Pos,
    ) -> Result<Landing, Refusal> {
        let layers = &self.program.layers;
        self.check_open(cell)?;
        let mut hidden = layers.automaton.part(state as i64).unwrap_or(0);
        let is_plain =
            layers.waypoints.count | layers.first_column.count | layers.last_jump[0].count == 1;
        if !is_plain || step.keeps_clear {
            hidden += self.remember(step, offset, cell)?;
        }
        self.load(cell, slot::ENTERED);
        self.work_out(step, cell, hidden)
    }

    /// Checks `no-reverse` and `no-corner-cut`. Gives the part of the next layer that holds the
    /// first column, the last jump and the waypoints visited.
    fn remember(&self, step: &CompiledMove, offset: Move, cell: Pos) -> Result<u64, Cause> {
        let (program, layers) = (self.program, &self.program.layers);
        let last = layers.last_jump.map(|digit| digit.get(self.layer) as isize);
        if last != [0, 0] && offset.reverses(Move::new(last[0], last[1])) {
            return Err(Cause::Reversal);
        }
        if step.keeps_clear {
            // Only under `wrap` can a line be longer than the grid, and then it has met every column.
            let most = 2 * (program.shape.0 + program.shape.1) + 8192;
            let is_open = |to| self.after(to, true).is_some_and(|cell| program.is_open(cell));
            if !cells_between(offset).take(most).all(is_open) {
                return Err(Cause::CutsCorner);
            }
        }
        let first_column =
            layers.first_column.part(layers.first_column.get(self.layer)).unwrap_or(0);
        let visited = layers.waypoints.get(self.layer) as usize;
        Ok(first_column + self.jump_part(offset) + self.waypoints_part(visited, cell))
    }

    fn jump_part(&self, offset: Move) -> u64 {
        let [down, across] = self.program.layers.last_jump;
        // A jump that is longer than the grid is not remembered, and counts as none.
        let part = |(dr, dc): (isize, isize)| Some(down.part(dr as i64)? + across.part(dc as i64)?);
        part(offset.offset()).or_else(|| part((0, 0))).unwrap_or(0)
    }

    fn waypoints_part(&self, visited: usize, cell: Pos) -> u64 {
        let program = self.program;
        let ahead = program.problem.waypoints[visited..].iter();
        let visited =
            visited + ahead.take_while(|&&waypoint| waypoint == program.turned(cell)).count();
        program.layers.waypoints.part(visited as i64).unwrap_or(0)
    }

    /// Runs a step's formulas. The `hidden` part of the next layer is all but the user's states.
    #[inline(always)]
    fn work_out(
        &mut self,
        step: &CompiledMove,
        cell: Pos,
        hidden: u64,
    ) -> Result<Landing, Refusal> {
        let (program, mut layer) = (self.program, hidden);
        for (index, &update) in step.updates.iter().enumerate() {
            self.variables[slot::ASSIGNED + index] =
                self.integer(update, Cause::Update(index))?.into();
        }
        for (index, (&state, digit)) in step.states.iter().zip(&program.layers.states).enumerate() {
            layer +=
                digit.part(self.integer(state, Cause::Range(index))?).ok_or(Cause::Range(index))?;
        }
        self.test(step.allow, Cause::Allow)?;
        let Some(cost) = step.cost else {
            return Ok(Landing { cell, layer, cost: self.no_cost() });
        };
        let cost = program.code.evaluate(cost, &self.variables);
        match cost.and_then(|cost| program.scoring.of(cost).ok_or(Fault::Overflow)) {
            Ok(cost) => Ok(Landing { cell, layer, cost }),
            Err(fault) => self.blame(step, fault).map(|cost| Landing { cell, layer, cost }),
        }
    }

    /// The cost of a step that is not scored.
    fn no_cost(&self) -> Score {
        match (self.program.scoring.joining, self.score) {
            (Joining::Formula, Some(score)) => score,
            _ => self.program.scoring.neutral(),
        }
    }

    /// Tells whether the `fault` in a step's cost lies in the user's formula, or in the rest of the
    /// cost.
    fn blame(&self, step: &CompiledMove, fault: Fault) -> Result<Score, Refusal> {
        let is_own = |own| self.program.code.evaluate(own, &self.variables).is_err();
        let cause = if step.own_cost.is_some_and(is_own) { Cause::Cost } else { Cause::Score };
        // With no score to go by, a formula in `combine` was tried on 0, which no path need have.
        let is_trial = self.program.scoring.joining == Joining::Formula && self.score.is_none();
        if is_trial && fault != Fault::NoEntry { Ok(Score::ZERO) } else { Err(cause.with(fault)) }
    }

    /// Whether a path could stop at this node, leaving aside `finish` and `closed`.
    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        let Program { problem, layers, .. } = self.program;
        self.program.is_end(self.cell)
            && layers.waypoints.get(self.layer) == layers.waypoints.high()
            && problem.states[layers.automaton.get(self.layer) as usize].complete
    }

    /// How many ways there are to stop at an end. A path that closes picks its choices once more.
    pub fn last_picks(&self) -> u32 {
        if self.program.closings.is_empty() { 1 } else { self.program.picks }
    }

    /// The cost of stopping at this node, which [is at an end](Self::is_at_end), with this `pick`.
    pub fn stop(&mut self, pick: u32) -> Result<Score, Refusal> {
        if self.program.closings.is_empty() {
            return self.finish(self.cell, self.layer).map(|()| self.no_cost());
        }
        self.close(pick).map(|(cost, _)| cost)
    }

    /// The cost and the number of the best step that leads round to the path's first cell.
    pub fn close(&mut self, pick: u32) -> Result<(Score, usize), Refusal> {
        let (cell, layer, score) = (self.cell, self.layer, self.score);
        let mut best: Result<(Score, usize), Refusal> = Err(Cause::OffGrid.into());
        for &way in self.stand(cell, layer, score) {
            let landing = self.go_round(way, pick);
            let found =
                landing.and_then(|it| self.finish(it.cell, it.layer).map(|()| (it.cost, way.0)));
            self.stand(cell, layer, score);
            best = match (best, found) {
                (_, Err(refusal)) if refusal.is_error() => return Err(refusal),
                (Ok(best), Ok(found)) => Ok(best.min(found)),
                (Err(before), Err(refusal)) if before.cause > refusal.cause => Err(before),
                (Ok(best), Err(_)) => Ok(best),
                (Err(_), found) => found,
            };
        }
        best
    }

    /// Takes a way out of this node, round the bottom edge to the path's first cell.
    pub fn go_round(
        &mut self,
        (number, state): (usize, u64),
        pick: u32,
    ) -> Result<Landing, Refusal> {
        let (program, step) = (self.program, &self.program.closings[number]);
        let first = program.turned((0, program.layers.first_column.get(self.layer) as usize));
        self.pick(pick);
        let offset = self.offset(step)?;
        if self.after(offset, true) != Some(first) {
            return Err(Cause::OffGrid.into());
        }
        self.enter((step, state), offset, first)
    }

    /// Tests `finish` on a node. This overwrites the variables of the states, so the walker must
    /// then [stand](Self::stand) anew, unless it already stands at that node.
    fn finish(&mut self, cell: Pos, layer: u64) -> Result<(), Refusal> {
        if self.program.finish.is_some() {
            self.load(cell, slot::ENTERED);
            for (state, slot) in self.program.layers.states.iter().zip(slot::STATES..) {
                self.variables[slot] = state.get(layer).into();
            }
        }
        self.test(self.program.finish, Cause::Finish)
    }

    /// The cell that an error should name, when the last step tried is refused for this `cause`.
    pub fn cell_at_fault(&self, cause: Cause) -> Pos {
        let index =
            |slot: usize| self.variables[slot::ENTERED + slot].to_i64().unwrap_or(0) as usize;
        if cause < Cause::First(0) { self.cell } else { (index(1), index(2)) }
    }

    /// The step's value if it is legal, `None` if it is not, or the error that it meets.
    #[inline(always)]
    pub fn legal<T>(&self, step: Result<T, Refusal>) -> crate::Result<Option<T>> {
        match step {
            Ok(value) => Ok(Some(value)),
            Err(refusal) if refusal.is_error() => {
                Err(self.program.error(refusal, self.cell_at_fault(refusal.cause)))
            }
            Err(_) => Ok(None),
        }
    }
}
