//! The translation of each rule to the machine. This is the only place where the engines' side of
//! the solver reads [`Rules`].

use super::automaton::{RunLimit, Runs};
use super::costs::{Cost, Term};
use super::{Automaton, Corridor, CostClass, Costs, Loops, Machine, Motion, Reads, Walls};
use crate::rules::{MoveRule, Steps};
use crate::{Limit, Move, Number, Rules, Step};

/// A reach of up to so many columns is quicker as a list of steps.
const LONGEST_REACH_TO_LIST: usize = 12;

impl Rules {
    /// The machine of these rules. It is compiled when it is first asked for.
    #[inline]
    pub(crate) fn machine(&self) -> &Machine {
        self.compiled.0.get_or_init(|| Box::new(compile(self)))
    }
}

fn compile(rules: &Rules) -> Machine {
    // Every field is named, so that a new rule cannot be left out of the machine by mistake.
    let &Rules {
        goal,
        ref steps,
        step,
        spacing,
        ref row_sizes,
        max_score,
        turn_penalty,
        combine,
        ref start,
        ref end,
        no_reverse,
        no_corner_cut,
        wrap,
        closed,
        band,
        ref bounds,
        ref via,
        skip_start,
        ragged,
        ref blocked,
        // The reader of a text turns its characters into numbers.
        cells: _,
        transpose,
        ref grids,
        cost_grids,
        can_loop,
        ref formulas,
        stated: _,
        compiled: _,
    } = rules;
    let motion = match steps {
        Steps::Moves(moves) => listed(moves),
        Steps::Reach(reach) => Motion::Reach(*reach),
        Steps::Transitions => Motion::Matrix,
    };

    let mut list = step_costs(steps.moves(), step, no_corner_cut);
    for (cost, rule) in list.iter_mut().zip(steps.moves()) {
        let rows = 0..row_sizes.as_ref().map_or(0, |sizes| sizes.len());
        cost.stretches = rows.filter_map(|row| rules.stretch(rule.step, row)).collect();
    }
    if turn_penalty.is_some() {
        let turns = list.clone().into_iter().map(|cost| Cost { surcharge: turn_penalty, ..cost });
        list.extend(turns);
    }
    let mut numbers = steps.prices().flat_map(<[Number; 2]>::from).chain(turn_penalty);
    let is_float = matches!(step, Step::Mean | Step::Line)
        || spacing.is_some()
        || numbers.any(|number| number.to_i64().is_none());
    let has_jumps = formulas.as_ref().is_some_and(|formulas| !formulas.jumps.is_empty());

    Machine {
        automaton: automaton(steps.moves(), no_reverse && !has_jumps, turn_penalty.is_some()),
        costs: Costs {
            class: class(&motion, &list),
            list,
            grids: grids[..cost_grids].to_vec(),
            is_float,
        },
        motion,
        goal,
        ceiling: max_score,
        combine,
        scores_start: !skip_start && step == Step::Enter,
        starts: start.clone(),
        waypoints: via.clone(),
        ends: end.clone(),
        closed,
        transposed: transpose,
        wraps: wrap,
        corridor: (band.is_some() || bounds.is_some())
            .then(|| Corridor { radius: band, spans: bounds.clone() }),
        walls: Walls { value: blocked.clone(), pad_short_rows: ragged },
        loops: match can_loop {
            false => Loops::Never,
            true if rules.loops_only_by_reversing() => Loops::ByReversing,
            true => Loops::Freely,
        },
        formulas: formulas.clone(),
    }
}

fn listed(moves: &[MoveRule]) -> Motion {
    Motion::Steps(moves.iter().map(|rule| rule.step).collect())
}

fn step_costs(moves: &[MoveRule], step: Step, no_corner_cut: bool) -> Vec<Cost> {
    let reads = match step {
        Step::Enter => Reads::Entered,
        Step::Mean | Step::Line => Reads::Mean,
        Step::Difference => Reads::Difference,
    };
    let guard = no_corner_cut.then_some(Term { reads: Reads::Touched, factor: Number::Int(0) });
    let from_grid = |number| Term { reads: Reads::Grid(number), factor: Number::Int(1) };
    let cost = |(by, rule): (usize, &MoveRule)| {
        // Each cell of a line has an equal share of the weight, so its two ends have twice that.
        let crossed = if step == Step::Line { crossed(rule.step) } else { Vec::new() };
        let share = rule.weight.to_f64() / (crossed.len() + 2) as f64;
        let factor = if crossed.is_empty() { rule.weight } else { Number::Float(2.0 * share) };
        let between = crossed
            .into_iter()
            .map(|cell| Term { reads: Reads::Crossed(cell), factor: share.into() });
        Cost {
            by,
            penalty: rule.penalty,
            surcharge: None,
            others: guard.into_iter().chain(rule.grid.map(from_grid)).chain(between).collect(),
            cells: Term { reads, factor },
            stretches: Default::default(),
        }
    };
    moves.iter().enumerate().map(cost).collect()
}

/// The cells, other than its two ends, whose insides the line of `step` crosses. Each is given as
/// the move from it to the cell entered, and those nearest the cell entered come first.
fn crossed(step: Move) -> Vec<Move> {
    let (down, across) = (step.dr.abs(), step.dc.abs());
    let (mut cells, mut i, mut j) = (Vec::new(), 0, 0);
    while (i, j) != (down, across) {
        // The line leaves a cell by whichever edge it comes to first, or by both at a corner.
        let (to_next_row, to_next_col) = ((2 * i + 1) * across, (2 * j + 1) * down);
        i += isize::from(to_next_row <= to_next_col);
        j += isize::from(to_next_col <= to_next_row);
        cells.push(Move::new(i * step.dr.signum(), j * step.dc.signum()));
    }
    cells.pop();
    cells
}

fn class(motion: &Motion, costs: &[Cost]) -> CostClass {
    match motion {
        Motion::Steps(_) => costs.iter().map(Cost::class).fold(CostClass::Cell, Ord::max),
        Motion::Reach(reach) if reach.penalty.to_f64() == 0.0 => CostClass::Cell,
        Motion::Reach(_) => CostClass::Weighted,
        Motion::Matrix => CostClass::Grids,
    }
}

fn automaton(moves: &[MoveRule], no_reverse: bool, turns_pay: bool) -> Automaton {
    let is_limited = |rule: &MoveRule| rule.min_run > 1 || rule.max_run != Limit::Any;
    let has_opposite = |rule: &MoveRule| moves.iter().any(|other| other.step.reverses(rule.step));
    if turns_pay || moves.iter().any(is_limited) || (no_reverse && moves.iter().any(has_opposite)) {
        let limit =
            |rule: &MoveRule| RunLimit { step: rule.step, least: rule.min_run, most: rule.max_run };
        return Automaton::Runs(Runs::new(
            moves.iter().map(limit).collect(),
            !no_reverse,
            turns_pay,
        ));
    }
    Automaton::of_chains(moves.len(), |by| moves[by].ends_move, |a, b| moves[a] == moves[b])
}

impl Machine {
    /// This machine with its `reach` replaced by a list of steps, one for each shift of up to
    /// `longest` columns. It is `None` unless the machine has a reach that is quicker as such a
    /// list.
    pub fn with_shifts_as_steps(&self, longest: usize) -> Option<Self> {
        let reach = self.motion.reach().filter(|_| longest <= LONGEST_REACH_TO_LIST && !self.wraps);
        let moves = reach?.as_moves(longest)?;
        let (motion, list) = (listed(&moves), step_costs(&moves, Step::Enter, false));
        Some(Self {
            automaton: automaton(&moves, false, false),
            costs: Costs { class: class(&motion, &list), list, ..self.costs.clone() },
            motion,
            ..self.clone()
        })
    }
}
