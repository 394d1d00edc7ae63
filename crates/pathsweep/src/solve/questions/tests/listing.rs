//! Small cases, a listing of their paths, and comparisons to within rounding.

use fastrand::Rng;

use crate::area::{Area, Pos};
use crate::rules::Checker;
use crate::tests::cases::{Case, Values, rules_that};
use crate::{Combine, Goal, Move, Place, Rules, ScoreTable, Soft, Sum};

/// A case for one goal, of at most this `size` each way, under rules that `suit`.
pub fn case(rng: &mut Rng, size: Pos, suit: impl Fn(&Rules) -> bool) -> Case {
    let shape = (rng.usize(1..=size.0), rng.usize(1..=size.1));
    let rules = rules_that(rng, shape, |rules| rules.goal != Goal::Both && suit(rules));
    Case::new(rng, rules, shape)
}

/// Whether a path's cells tell its moves, so that a listing of cells has each path once.
pub fn cells_tell_moves(rules: &Rules) -> bool {
    !rules.steps.has_chains() && (!rules.wrap || rules.steps.are_between_columns())
}

/// Whether the steps cannot loop even without their run limits and chains, so that a listing ends.
pub fn can_be_listed(rules: &Rules) -> bool {
    let steps = rules.steps.moves().iter().map(|rule| rule.step);
    let mut steps: Vec<Move> = steps.collect();
    steps.sort_by_key(|step| step.offset());
    steps.dedup();
    let plain = Rules::builder().moves(steps).start(Place::Any).end(Place::Any);
    let plain = plain.no_reverse(rules.no_reverse).wrap(rules.wrap).build();
    rules.steps.are_between_columns() || plain.is_ok_and(|plain| !plain.can_loop)
}

pub fn has_soft_score(rules: &Rules) -> bool {
    !rules.can_loop && rules.combine == Combine::Sum
}

/// Every legal path of up to `longest` cells, with the score that the checker gives it.
pub fn listing(case: &Case, longest: usize) -> Vec<(Vec<Pos>, f64)> {
    let (rules, (rows, cols)) = (&case.rules, case.shape);
    let cells = || Area { rows: 0..rows, cols: 0..cols }.cells();
    let in_rules = |(row, col): Pos| if rules.transpose { (col, row) } else { (row, col) };
    let may_step = |from: Pos, to: Pos| {
        let ((from, to), width) = ((in_rules(from), in_rules(to)), in_rules(case.shape).1 as isize);
        let taken = Move::new(to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize);
        let fits = |step: Move| {
            step == taken
                || (rules.wrap && step.dr == taken.dr && (step.dc - taken.dc) % width == 0)
        };
        rules.steps.moves().iter().any(|rule| fits(rule.step))
            || (rules.steps.are_between_columns() && taken.dr == 1)
    };
    let (mut waiting, mut paths): (Vec<_>, _) =
        (cells().map(|cell| vec![cell]).collect(), Vec::new());
    while let Some(path) = waiting.pop() {
        let goes_back = |to| rules.no_reverse && path.len() > 1 && path[path.len() - 2] == to;
        let next = cells().filter(|&to| {
            path.len() < longest && may_step(path[path.len() - 1], to) && !goes_back(to)
        });
        waiting.extend(next.map(|to| [&path[..], &[to]].concat()));
        let (sum, shape) = (case.effective_sum(), case.shape);
        if let Ok((score, _)) =
            (Checker { rules, sum, shape, path: &path, values: case }).score(rules.goal)
        {
            let has_no_term = path.len() == 1 && !rules.scores_start() && !rules.closed;
            let beats_all = has_no_term && rules.combine == Combine::Worst;
            paths.push((
                path,
                if beats_all { f64::NEG_INFINITY } else { score.to_f64() * sign(case) },
            ));
        }
    }
    paths
}

/// What makes a lower score the better one.
pub fn sign(case: &Case) -> f64 {
    if case.rules.goal == Goal::Max { -1.0 } else { 1.0 }
}

pub fn least(scores: impl Iterator<Item = f64>) -> f64 {
    scores.fold(f64::INFINITY, f64::min)
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64, case: &Case) {
    let is_near = found == expected
        || (found - expected).abs() <= tolerance * expected.abs().clamp(1.0, f64::MAX);
    assert!(is_near, "found {found}, expected {expected} in {case:?}");
}

#[track_caller]
pub fn assert_soft_near(found: &Soft, expected: &Soft, case: &Case) {
    assert_near(found.score(), expected.score(), 1e-11, case);
    for (&found, &expected) in found.gradient().unwrap().iter().zip(expected.gradient().unwrap()) {
        assert_near(found, expected, 1e-11, case);
    }
}

/// Asserts that `table` has the `expected` score, as minimised, for each cell.
#[track_caller]
pub fn assert_table(table: &ScoreTable, case: &Case, expected: impl Fn(Pos) -> f64) {
    let tolerance = match case.effective_sum() {
        None => 0.0,
        Some(Sum::F32) => 1e-3,
        Some(_) => 1e-11,
    };
    // Huge cells of both signs cancel, and leave their rounding.
    let rounding = match &case.values {
        Values::Int(cells) if tolerance > 0.0 => {
            1e-14 * cells.iter().map(|cell| cell.unsigned_abs() as f64).fold(0.0, f64::max)
        }
        _ => 0.0,
    };
    for cell in (Area { rows: 0..case.shape.0, cols: 0..case.shape.1 }).cells() {
        let (found, expected) = (minimised(table, case, cell), expected(cell));
        assert_near(found, expected, tolerance + rounding / expected.abs().max(1.0), case);
    }
}

pub fn minimised(table: &ScoreTable, case: &Case, (row, col): Pos) -> f64 {
    table.get(row, col).map_or(f64::INFINITY, |score| score.to_f64() * sign(case))
}
