//! The rules, laid over the grid.
#![expect(missing_docs, reason = "internal, and a field's name often says it all")]

use std::ops::Range;

use super::scene::{NumberedStep, whole_moves};
use crate::area::Area;
use crate::problem::{CellSet, Problem};
use crate::rules::formulas::Formulas;
use crate::rules::{MoveRule, Steps};
use crate::{Characters, Combine, Limit, Move, Number, Rules, Spacing, Step};

/// What an explanation needs to know of the rules, in the input's coordinates.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The moves. A `reach` gives one for each shift that fits the grid, even a shift of 0 that
    /// `must-shift` forbids.
    pub moves: Vec<LegalMove>,
    /// `transitions` count as a reach to any column, with no penalty of its own.
    pub reach: Option<ReachFacts>,
    pub has_transitions: bool,
    pub step: Step,
    pub combine: Combine,
    /// The distances between rows and between columns.
    pub spacing: Option<(f64, f64)>,
    pub turn_penalty: Option<Number>,
    pub starts: Vec<Region>,
    pub ends: Vec<Region>,
    pub via: Vec<(usize, usize)>,
    pub band: Option<usize>,
    pub has_bounds: bool,
    pub characters: Option<Characters>,
    pub no_reverse: bool,
    pub no_corner_cut: bool,
    pub wrap: bool,
    pub closed: bool,
    pub scores_start: bool,
    /// Whether `reach`, `wrap` and `closed` speak of rows where they would of columns.
    pub transpose: bool,
    pub can_loop: bool,
    pub loops_only_by_reversing: bool,
    /// The formulas about steps, if there are any. `can_loop` then says whether paths can loop on
    /// this particular grid.
    pub formulas: Option<Formulas>,
    /// The least and the greatest value of each state, and then of each choice.
    pub ranges: Vec<(i64, i64)>,
}

#[derive(Clone, Debug)]
pub struct LegalMove {
    /// The offset from the cell where the move begins to the cell where it ends.
    pub step: Move,
    /// The steps of the move. Only a chain has more than one.
    pub parts: Vec<Part>,
    pub penalty: Number,
    /// The number of its grid of penalties.
    pub grid: Option<usize>,
    pub min_run: usize,
    pub max_run: Limit,
}

/// One step of a move.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub step: Move,
    /// Under `spacing`, this includes the step's length.
    pub weight: Number,
}

#[derive(Clone, Copy, Debug)]
pub struct ReachFacts {
    pub limit: Limit,
    pub penalty: Number,
    pub power: u32,
    pub must_shift: bool,
}

/// One cell, a whole edge, or the whole grid.
#[derive(Clone, Debug)]
pub struct Region {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Region {
    /// The region's cell, if it has just one.
    pub fn only(&self) -> Option<(usize, usize)> {
        (self.rows.len() == 1 && self.cols.len() == 1).then_some((self.rows.start, self.cols.start))
    }
}

impl Facts {
    pub(super) fn new(rules: &Rules, problem: &Problem) -> Self {
        let reach = match rules.steps {
            Steps::Moves(_) => None,
            Steps::Reach(crate::rules::Reach { columns, penalty, power, must_shift }) => {
                Some(ReachFacts { limit: columns, penalty, power, must_shift })
            }
            Steps::Transitions => Some(ReachFacts {
                limit: Limit::Any,
                penalty: 0.into(),
                power: 1,
                must_shift: false,
            }),
        };
        Self {
            moves: whole_moves(rules, problem)
                .iter()
                .map(|steps| legal_move(rules, problem, steps, reach))
                .collect(),
            reach,
            has_transitions: rules.steps == Steps::Transitions,
            step: rules.step,
            combine: rules.combine,
            spacing: match rules.spacing {
                Some(Spacing::Cell(rows, cols)) => Some((rows, cols)),
                _ => None,
            },
            turn_penalty: rules.turn_penalty,
            starts: regions(problem, &problem.start),
            ends: regions(problem, &problem.end),
            via: problem.waypoints.iter().map(|&cell| problem.to_input(cell)).collect(),
            band: rules.band,
            has_bounds: rules.bounds.is_some(),
            characters: rules.cells.clone(),
            no_reverse: rules.no_reverse,
            no_corner_cut: rules.no_corner_cut,
            wrap: rules.wrap,
            closed: rules.closed,
            scores_start: rules.scores_start(),
            transpose: rules.transpose,
            can_loop: rules.can_loop,
            loops_only_by_reversing: rules.can_loop
                && !rules.no_reverse
                && rules.loops_only_by_reversing(),
            formulas: rules.formulas().cloned(),
            ranges: Vec::new(),
        }
    }
}

fn legal_move(
    rules: &Rules,
    problem: &Problem,
    steps: &[NumberedStep],
    reach: Option<ReachFacts>,
) -> LegalMove {
    let rule = |&NumberedStep { step, cost }: &NumberedStep| {
        let Some(reach) = reach else { return rules.steps.moves()[cost] };
        let times = (cost as i64).pow(reach.power);
        let whole = reach.penalty.to_i64().and_then(|whole| whole.checked_mul(times));
        let penalty = whole.map_or((reach.penalty.to_f64() * times as f64).into(), Number::Int);
        let grid = (rules.steps == Steps::Transitions).then_some(0);
        MoveRule { penalty, grid, ..MoveRule::plain(step) }
    };
    let part = |MoveRule { step, weight, .. }| {
        let (dr, dc) = problem.orientation.swap(step.offset());
        Part { step: Move::new(dr, dc), weight }
    };
    let parts: Vec<_> = steps.iter().map(rule).map(part).collect();
    let join =
        |whole: Move, part: &Part| Move::new(whole.dr + part.step.dr, whole.dc + part.step.dc);
    let MoveRule { penalty, grid, min_run, max_run, .. } = rule(&steps[steps.len() - 1]);
    LegalMove {
        step: parts.iter().fold(Move::new(0, 0), join),
        parts,
        penalty,
        grid,
        min_run,
        max_run,
    }
}

/// Describes `cells` by few regions: the whole grid, or else whole edges and then single cells.
fn regions(problem: &Problem, cells: &CellSet) -> Vec<Region> {
    let (rows, cols) = problem.shape();
    let large = [
        (0..rows, 0..cols),
        (0..1, 0..cols),
        (rows - 1..rows, 0..cols),
        (0..rows, 0..1),
        (0..rows, cols - 1..cols),
    ];
    let large = large.into_iter().map(|(rows, cols)| Area { rows, cols });
    let mut found: Vec<Area> = Vec::new();
    for area in large.chain(cells.cells().map(Area::cell)) {
        let is_new = |cell| !found.iter().any(|known| known.contains(cell));
        if area.cells().all(|cell| cells.contains(cell)) && area.cells().any(is_new) {
            found.push(area);
        }
    }
    let region = |area| {
        let Area { rows, cols } = problem.orientation.to_input(area, problem.shape());
        Region { rows, cols }
    };
    found.into_iter().map(region).collect()
}
