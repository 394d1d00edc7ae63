use fastrand::Rng;

use crate::simd::Backend;
use crate::tests::cases::{Case, SIZES, Values, one_in, pick};
use crate::tests::coverage::assert_ran;
use crate::tests::for_seeds;
use crate::{Engine, Goal, Limit, Move, Number, Place, Rules};

/// Left and right under `no-reverse`, with moves down, and now and then another key.
fn two_way_rules(rng: &mut Rng, (rows, cols): (usize, usize)) -> Rules {
    let lists = ["left,right,down", "left,right,down", "left,right,1:1,2:-1", "left,right"];
    let mut moves: Vec<Move> =
        pick(rng, &lists).split(',').map(|name| name.parse().unwrap()).collect();
    rng.shuffle(&mut moves);
    let mut rules = Rules::builder()
        .moves(moves.clone())
        .no_reverse(true)
        .goal(pick(rng, &[Goal::Min, Goal::Max, Goal::Both]))
        .start(pick(rng, &[Place::TopLeft, Place::Top, Place::Right, Place::Any]))
        .end(pick(rng, &[Place::BottomRight, Place::Bottom, Place::Left]));
    let numbers = [Number::Int(1), 2.into(), 0.into(), (-1).into(), 0.3.into()];
    if one_in(rng, 3) {
        rules = rules.weights(moves.iter().map(|_| pick(rng, &numbers)).collect::<Vec<_>>());
    }
    if one_in(rng, 4) {
        rules = rules.turn_penalty(pick(rng, &[Number::Int(2), 0.3.into()]));
    }
    if one_in(rng, 4) {
        let limit = |step: &Move| if step.dr == 0 { Limit::Most(1000) } else { Limit::Most(2) };
        rules = rules.max_run(moves.iter().map(limit).collect::<Vec<_>>());
    }
    if one_in(rng, 4) {
        rules = rules.band(rng.usize(..10));
    }
    if one_in(rng, 5) {
        rules = rules.via([(rng.isize(0..rows as isize), rng.isize(0..cols as isize))]);
    }
    rules.build().unwrap()
}

#[test]
fn moves_both_ways_along_the_row_agree_with_the_table() {
    for_seeds(150, |rng| {
        let shape = (pick(rng, &[1, 2, 5, 12]), pick(rng, &SIZES));
        let rules = two_way_rules(rng, shape);
        let case = Case::new(rng, rules, shape);
        let expected = case.by(Engine::Table);
        for backend in Backend::all() {
            let solver = case.solver().on(backend);
            let found = solver.solve(case.input());
            case.assert_agrees(&found, &expected, case.has_one_path());
            case.assert_agrees(&solver.path(false).solve(case.input()), &found, true);
        }
    });
    assert_ran(&[("TwoWay f32", 150), ("TwoWay f64", 150), ("walked a run", 100), ("path", 300)]);
}

#[test]
fn a_row_that_is_settled_in_pieces_agrees_with_the_table() {
    let (mut rng, shape) = (Rng::with_seed(0), (2, 40_000));
    // These sums are too large for floats, so they are made a cell at a time.
    let cells = Values::Int((0..shape.0 * shape.1).map(|_| rng.i64(0..1 << 45)).collect());
    for (start, end) in [(Place::TopLeft, Place::BottomRight), (Place::TopRight, Place::BottomLeft)]
    {
        let rules = Rules::builder().moves([Move::LEFT, Move::RIGHT, Move::DOWN]).no_reverse(true);
        let case = Case::of(rules.start(start).end(end).build().unwrap(), shape, cells.clone());
        case.assert_agrees(&case.by(Engine::Auto), &case.by(Engine::Table), true);
    }
    assert_ran(&[("scan in halves", 4)]);
}
