//! Formulas over two series, compiled so that eight pairs are scored at once.
//!
//! Once the move, the choices and the states are fixed, all that is left of such rules is a list of
//! ways from state to state, each with a cost. A cost reads two samples of `x`, which are the same in
//! every lane, and two of `y`. Those lie column after column, with the eight series side by side.

use super::recurrence::MOVES;
use crate::formula::{
    Array, Binary, Bounds, Code, Expr, Formula, Id, Kind, Meaning, Scope, Span, Unary,
};
use crate::input::LANES;
use crate::machine::{
    Automaton, Corridor, CostClass, Formulas, Loops, Machine, Motion, SERIES, Walls,
};
use crate::{Combine, Engine, Goal, Metric, Move, Number, Place, Preset, Rules, Solver, Sum};

/// The most combinations of the states, or of the choices. With more, most are seldom reached.
const MOST_VALUES: usize = 8;
/// No sum of costs below this can overflow.
const LARGEST_COST: f64 = 1e150;

/// The variables that a kernel sets.
pub(super) mod slot {
    pub const ROW: usize = 0;
    /// The sample of `x` in this row, and in the row above.
    pub const X: usize = 1;
    pub const X_ABOVE: usize = 2;
    /// Each lane's index in the array of the ys, which begins with a column of padding.
    pub const PLACE: usize = 3;
}

/// One way into a state.
#[derive(Clone, Copy)]
pub(super) struct PairWay {
    pub step: Move,
    pub from: usize,
    pub to: usize,
    pub cost: Id,
}

/// What holds for all the series that will be compared. Each has one feature.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub metric: Metric,
    pub longest: usize,
    pub largest: f64,
}

/// Rules with formulas, as a list of the ways between their states, each with a cost.
pub(super) struct Ways<'a> {
    pub code: Code<'a>,
    /// The number of the array that holds the ys.
    pub ys: usize,
    /// The ways into the first cell, and into the others.
    pub openings: Vec<PairWay>,
    pub steps: Vec<PairWay>,
    /// Whether a path may end in each state.
    pub may_end: Vec<bool>,
    /// The states, in an order in which a move along the row never leads back.
    pub order: Vec<usize>,
    pub band: Option<usize>,
    /// Whether two series are known to score the same when they change places.
    pub is_symmetric: bool,
}

impl<'a> Ways<'a> {
    /// The ways of `solver`'s rules, if they warp from corner to corner at a `cost`, and whether a
    /// step is legal depends only on its move, its choices and a few states.
    pub fn of(solver: &Solver<'a>, extent: Extent) -> Option<Self> {
        let &Machine {
            motion: Motion::Steps(ref moves),
            automaton: Automaton::Single(_),
            ref costs,
            goal,
            ceiling: None,
            combine: Combine::Sum,
            scores_start: true,
            ref starts,
            ref waypoints,
            ref ends,
            closed: false,
            transposed: false,
            wraps: false,
            ref corridor,
            walls: Walls { value: None, pad_short_rows: false },
            loops: Loops::Never,
            formulas: Some(ref formulas),
        } = solver.rules.machine()
        else {
            return None;
        };
        let band = match *corridor {
            None => None,
            Some(Corridor { radius, spans: None }) => radius,
            Some(_) => return None,
        };
        let is_warping = costs.class == CostClass::Cell
            && moves.iter().all(|step| MOVES.contains(step))
            && matches!(
                (&**starts, &**waypoints, &**ends),
                ([Place::TopLeft], [], [Place::BottomRight])
            );
        let is_plain = solver.engine == Engine::Auto && solver.settings.sum != Some(Sum::F32);
        if !(is_warping && is_plain) || solver.rules.needs_map() {
            return None;
        }
        let is_symmetric = moves.len() == MOVES.len() && is_elastic_distance(formulas);
        Some(Self {
            band,
            is_symmetric,
            ..WaysCompiler::new(formulas, extent, goal)?.compile(moves)?
        })
    }
}

/// Whether these are the formulas of a preset that is a distance, whatever its constants.
fn is_elastic_distance(formulas: &Formulas) -> bool {
    let bare = |formulas: &Formulas| Formulas { constants: Vec::new(), ..formulas.clone() };
    let presets = [Preset::Msm, Preset::Twe, Preset::Erp].map(Rules::from);
    presets.iter().any(|rules| rules.formulas.as_deref().map(bare) == Some(bare(formulas)))
}

/// One combination of the states or of the choices, as each name with its value.
type Bindings<'a> = Vec<(&'a str, i64)>;

struct WaysCompiler<'a> {
    formulas: &'a Formulas,
    cost: Formula,
    goal: Goal,
    extent: Extent,
    code: Code<'a>,
    constants: Scope,
    /// The arrays of the ys, and of the column that each of their entries is in.
    ys: usize,
    cols: usize,
}

impl<'a> WaysCompiler<'a> {
    fn new(formulas: &'a Formulas, extent: Extent, goal: Goal) -> Option<Self> {
        let Formulas {
            constants: lets,
            size: None,
            starts,
            ends,
            blocked: None,
            states,
            choices,
            update: _,
            allow: _,
            cost: Some(cost),
            finish: _,
            combine: None,
            initial: None,
            jumps,
            stays: false,
            spacing: None,
            bars_reversing_jumps: false,
            characters: None,
        } = formulas
        else {
            return None;
        };
        let mut names =
            lets.iter().map(|it| &it.0).chain(states.iter().chain(choices).map(|it| &it.0));
        let hides_a_series = names.any(|name| SERIES.contains(&name.as_str()));
        if hides_a_series || !(starts.is_empty() && ends.is_empty() && jumps.is_empty()) {
            return None;
        }
        let (mut code, mut constants, mut cost) = (Code::default(), Scope::default(), cost.clone());
        for (name, constant) in lets {
            let meaning: Meaning = code.meaning_of(constant)?;
            constants.define(name, meaning);
        }
        name_samples(&mut cost.root);
        // These two values only set the array's bounds. The kernel puts each group of series in
        // their place.
        let extremes = [-extent.largest, extent.largest].map(Number::Float);
        let ys = code.add(Array::of_numbers((2, 1), &|index| extremes[index]).flattened());
        let places = (extent.longest + 1) * LANES;
        let col = |place: usize| Number::Int((place / LANES).saturating_sub(1) as i64);
        let cols = code.add(Array::of_numbers((places, 1), &col).flattened());
        Some(Self { formulas, cost, goal, extent, code, constants, ys, cols })
    }

    fn compile(mut self, moves: &[Move]) -> Option<Ways<'a>> {
        let Formulas { states, choices, finish, .. } = self.formulas;
        let (all, picks) = (self.combinations(states)?, self.combinations(choices)?);
        let mut first = Vec::new();
        for (name, Span { low, first: stated, .. }) in states {
            first.push((
                name.as_str(),
                self.whole(stated.as_ref().unwrap_or(low), &self.constants.clone())?,
            ));
        }
        let (mut openings, mut steps) = (Vec::new(), Vec::new());
        for pick in &picks {
            openings.extend(self.way((-1, Move::new(0, 0)), (&first, pick), &all)?);
            for (number, &step) in (0..).zip(moves) {
                for before in &all {
                    steps.extend(self.way((number, step), (before, pick), &all)?);
                }
            }
        }
        let mut may_end = Vec::new();
        for values in &all {
            let scope = self.scope_with(self.constants.clone(), values, "");
            may_end.push(self.holds(finish.as_ref(), &scope)?);
        }

        // A state is finished along the row by one scan, after the states that lead into it.
        let along = || steps.iter().filter(|way| way.step == Move::RIGHT);
        let stays = |state| along().filter(|way| (way.from, way.to) == (state, state)).count();
        let order: Vec<_> = match along().all(|way| way.from <= way.to) {
            true => (0..all.len()).collect(),
            false => {
                along().all(|way| way.from >= way.to).then(|| (0..all.len()).rev().collect())?
            }
        };
        let costs: Vec<_> = openings.iter().chain(&steps).map(|way| way.cost).collect();
        let is_served = order.iter().all(|&state| stays(state) <= 1)
            && self.code.fits::<f64>(&costs)
            && costs.iter().all(|&cost| self.code.bounds(cost).size() <= LARGEST_COST);
        let Self { code, ys, .. } = self;
        is_served.then_some(Ways {
            code,
            ys,
            openings,
            steps,
            may_end,
            order,
            band: None,
            is_symmetric: false,
        })
    }

    /// Every way to give these names values in their ranges.
    fn combinations(&mut self, spans: &'a [(String, Span)]) -> Option<Vec<Bindings<'a>>> {
        let (mut all, scope) = (vec![Bindings::new()], self.constants.clone());
        for (name, span) in spans {
            let range = self.whole(&span.low, &scope)?..=self.whole(&span.high, &scope)?;
            let longer = range.flat_map(|value| {
                all.iter().map(move |it| [&it[..], &[(&**name, value)]].concat())
            });
            all = longer.take(MOST_VALUES + 1).collect();
        }
        (1..=MOST_VALUES).contains(&all.len()).then_some(all)
    }

    /// The way that a move and a pick of the choices make from the states `before`, if it is legal.
    /// The outer `None` is for formulas that lanes do not serve.
    fn way(
        &mut self,
        (number, step): (i64, Move),
        (before, pick): (&Bindings<'a>, &Bindings<'a>),
        all: &[Bindings<'a>],
    ) -> Option<Option<PairWay>> {
        let of_move = vec![("move", number), ("dr", step.dr as i64), ("dc", step.dc as i64)];
        let mut scope = self.constants.clone();
        for (values, prefix) in [(&of_move, ""), (pick, ""), (before, "prev_"), (before, "")] {
            scope = self.scope_with(scope, values, prefix);
        }
        let mut after = before.clone();
        for assignment in &self.formulas.update {
            let value = self.whole(&assignment.value, &scope)?;
            let state = after.iter_mut().find(|it| Some(it.0) == assignment.target.root.name())?;
            state.1 = value;
            scope.define_number(state.0, self.code.constant(value));
        }
        let place = |values: &Bindings| all.iter().position(|other| other == values);
        let (from, Some(to)) = (place(before)?, place(&after)) else { return Some(None) };
        if number >= 0 && !self.holds(self.formulas.allow.as_ref(), &scope)? {
            return Some(None);
        }
        self.define_cells(&mut scope, step);
        let cost = self.code.bind(&self.cost, &scope).ok()?;
        let cost = if self.goal == Goal::Max { self.code.unary(Unary::Negate, cost) } else { cost };
        Some(Some(PairWay { step, from, to, cost }))
    }

    /// Names the places and the samples of the cell that `step` enters, and of the one that it leaves.
    fn define_cells(&mut self, scope: &mut Scope, step: Move) {
        let (code, Extent { metric, longest, largest }) = (&mut self.code, self.extent);
        let row = code.variable(slot::ROW, false, Bounds::new(0.0, longest as f64));
        let place =
            code.variable(slot::PLACE, false, Bounds::new(0.0, ((longest + 1) * LANES) as f64));
        let [x, x_above] = [slot::X, slot::X_ABOVE]
            .map(|slot| code.variable(slot, true, Bounds::new(-largest, largest)));
        let mut less = |id: Id, amount: isize| {
            let amount = code.constant(amount as i64);
            code.binary(Binary::Subtract, id, amount)
        };
        let (prev_row, prev_place) = (less(row, step.dr), less(place, step.dc * LANES as isize));
        let y = code.read(self.ys, &[place]);
        let gap = code.binary(Binary::Subtract, x, y);
        let cell = match metric {
            Metric::SqEuclidean => code.binary(Binary::Multiply, gap, gap),
            _ => code.unary(Unary::Abs, gap),
        };
        for (name, id) in [
            ("cell", cell),
            ("row", row),
            ("prev_row", prev_row),
            ("col", code.read(self.cols, &[place])),
            ("prev_col", code.read(self.cols, &[prev_place])),
            ("x[row]", x),
            ("x[prev_row]", if step.dr == 0 { x } else { x_above }),
            ("y[col]", y),
            ("y[prev_col]", code.read(self.ys, &[prev_place])),
        ] {
            scope.define_number(name, id);
        }
    }

    fn scope_with(&mut self, mut scope: Scope, values: &Bindings, prefix: &str) -> Scope {
        for &(name, value) in values {
            scope.define_number(&format!("{prefix}{name}"), self.code.constant(value));
        }
        scope
    }

    fn constant(&mut self, formula: &Formula, scope: &Scope) -> Option<Number> {
        self.code.bind_constant(formula, scope).ok()
    }

    fn whole(&mut self, formula: &Formula, scope: &Scope) -> Option<i64> {
        if let Number::Int(value) = self.constant(formula, scope)? { Some(value) } else { None }
    }

    fn holds(&mut self, test: Option<&Formula>, scope: &Scope) -> Option<bool> {
        test.map_or(Some(true), |test| self.constant(test, scope).map(Number::is_true))
    }
}

/// Turns each entry such as `x[row]` into a name that is spelt so. Only the four that a lane has at
/// hand are given a meaning, so a formula that reads any other fails to bind, and is not served.
fn name_samples(part: &mut Expr) {
    let parts = match &mut part.kind {
        Kind::Index(parts) => {
            if let [array, index] = &parts[..]
                && let (Some(series), Some(index)) = (array.name(), index.name())
                && SERIES.contains(&series)
            {
                part.kind = Kind::Name(format!("{series}[{index}]"));
                return;
            }
            &mut parts[..]
        }
        Kind::Number(_) | Kind::Text(_) | Kind::Name(_) => return,
        Kind::Unary(_, part) => std::slice::from_mut(&mut **part),
        Kind::Binary(_, parts) | Kind::And(parts) | Kind::Or(parts) => &mut parts[..],
        Kind::If(parts) => &mut parts[..],
        Kind::List(parts) | Kind::Compare(parts, _) | Kind::Call(_, parts) => &mut parts[..],
    };
    parts.iter_mut().for_each(name_samples);
}
