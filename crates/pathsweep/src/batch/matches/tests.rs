//! Matches are those of their definition, ties and all.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;

use super::Spread;
use crate::tests::cases::pick;
use crate::tests::for_seeds;
use crate::{
    Best, Chain, Engine, ErrorKind, Goal, Grid, Input, Metric, Pairwise, Penalty, Place, Preset,
    Progress, Rows, Rules, RulesBuilder, Solver, Step,
};

fn open_ended(moves: &str) -> RulesBuilder {
    let moves = moves.split(',').map(|text| text.parse::<Chain>().unwrap());
    Rules::builder().chains(moves).start(Place::Top).end(Place::Bottom)
}

fn warping() -> RulesBuilder {
    open_ended("1:1,0:1,1:0")
}

fn any_rules(rng: &mut Rng) -> RulesBuilder {
    match rng.u8(..16) {
        0 => open_ended("1:1,1:0,1:-1"),
        1 => open_ended("1:1,1:2,2:1").weights([2, 3, 3]),
        2 => open_ended("1:1,1:1+0:1,1:1+1:0"),
        3 => open_ended("1:0,0:3,1:-1"),
        4 => warping().max_run([2]),
        5 => warping().min_run([1, 2, 1]),
        6 => warping().weights([2, 0, 1]).penalties([0, 1, 0]),
        7 => warping().penalties([0, -1, 0]),
        8 => warping().step(pick(rng, &[Step::Mean, Step::Difference])),
        9 => warping().turn_penalty(1).skip_start(true),
        10 => pick(rng, &[warping().end(Place::Right), open_ended("1:1,1:0").wrap(true)]),
        _ => warping(),
    }
}

/// Solves, walls off the path's columns, and repeats.
fn by_definition(rules: &Rules, grid: Grid, mut walls: Vec<bool>, count: usize) -> Vec<Best> {
    let (mut found, shape) = (Vec::new(), grid.shape());
    let line = |(row, col)| if rules.is_transposed() { row } else { col };
    while found.len() < count {
        let walled = grid.with_walls(Grid::new(&walls, shape).unwrap()).unwrap();
        let best = match Solver::new(rules).engine(Engine::Table).solve(walled) {
            Ok(solution) => solution.best().clone(),
            Err(error) if error.kind() == ErrorKind::NoPath => break,
            Err(error) => panic!("{error}"),
        };
        let lines = || best.path().unwrap().iter().map(|&cell| line(cell));
        let taken = lines().min().unwrap()..=lines().max().unwrap();
        for (index, wall) in walls.iter_mut().enumerate() {
            *wall |= taken.contains(&line((index / shape.1, index % shape.1)));
        }
        found.push(best);
    }
    found
}

#[test]
fn matches_are_those_of_solving_again_and_again() {
    let (cases, searched) = (Cell::new(0), Cell::new(0));
    for_seeds(150, |rng| {
        let (goal, transposed) = (pick(rng, &[Goal::Min, Goal::Max]), rng.u8(..4) == 0);
        let rules = any_rules(rng).goal(goal).transpose(transposed).build().unwrap();
        let (rows, cols) = (rng.usize(1..5), rng.usize(30..90));
        let shape = if transposed { (cols, rows) } else { (rows, cols) };
        let values = pick(rng, &[0..=1, 0..=2, 0..=30, 1..=2, -1..=6]);
        let sign = if goal == Goal::Max { -1 } else { 1 };
        let whole: Vec<i32> = (0..rows * cols).map(|_| sign * rng.i32(values.clone())).collect();
        let tenths: Vec<_> = whole.iter().map(|&cell| f64::from(cell) * 0.1).collect();
        let grid = if rng.bool() { Grid::new(&whole, shape) } else { Grid::new(&tenths, shape) };
        let (mut grid, has_walls) = (grid.unwrap(), rng.u8(..3) == 0);
        let walls: Vec<_> = whole.iter().map(|_| has_walls && rng.u8(..8) == 0).collect();
        if has_walls {
            grid = grid.with_walls(Grid::new(&walls, shape).unwrap()).unwrap();
        }

        let (solver, count) = (Solver::new(&rules), pick(rng, &[1, 5, 12, usize::MAX]));
        let expected = by_definition(&rules, grid, walls.clone(), count);
        assert_eq!(solver.matches(grid, count).unwrap(), expected, "{rules:?}");
        cases.set(cases.get() + 1);
        let is_searched = Spread::of(&solver, (rows, cols)).is_some() && expected.len() > 1;
        searched.set(searched.get() + usize::from(is_searched));
    });
    assert!(2 * searched.get() > cases.get(), "{searched:?} of {cases:?}");
}

#[test]
fn a_chain_strays_as_one_move_and_has_no_crossings() {
    let spread = |moves| {
        let rules = open_ended(moves).build().unwrap();
        let spread = Spread::of(&Solver::new(&rules), (5, 1000)).unwrap();
        (spread.left, spread.crossing.is_some())
    };
    assert_eq!(spread("1:1,1:1+0:1,1:1+1:0"), (Some(10), false));
    assert_eq!(spread("1:1,0:1,1:0"), (None, true));
}

#[test]
fn ten_matches_in_a_long_series_take_little_more_than_one_pass() {
    let (rules, mut rng) = (warping().build().unwrap(), Rng::with_seed(3));
    let values: Vec<_> = (0..6008).map(|_| rng.f64()).collect();
    let series = |values| Grid::new(values, (<[f64]>::len(values), 1)).unwrap();
    let costs =
        Pairwise::new(series(&values[..8]), series(&values[8..]), Metric::Euclidean).unwrap();
    let done = AtomicU64::new(0);
    let watcher = |progress: Progress| {
        done.store(progress.done, Relaxed);
        ControlFlow::Continue(())
    };
    let found = Solver::new(&rules).watch(&watcher).matches(&costs, 10).unwrap();
    assert!((48_000..60_000).contains(&done.into_inner()));
    let cells = costs.cells(0..8, 0..6000).unwrap();
    let grid = Grid::new(&cells, (8, 6000)).unwrap();
    assert_eq!(found, by_definition(&rules, grid, vec![false; 48_000], 10));
}

#[test]
fn a_match_may_lie_across_slabs() {
    // One match is drawn out over the edge of the first slab, and another straddles that of the second.
    let (query, mut rng) = ([3.0, 2.0], Rng::with_seed(4));
    let mut values: Vec<_> = (0..17_000).map(|_| rng.f64()).collect();
    values[8100] = 3.0;
    values[8101..8300].fill(2.0);
    values[16_383..16_385].copy_from_slice(&[3.1, 2.1]);
    let [x, y] = [&query[..], &values].map(|it| Grid::new(it, (it.len(), 1)).unwrap());
    let costs = Pairwise::new(x, y, Metric::Euclidean).unwrap();
    let cells = costs.cells(0..2, 0..values.len()).unwrap();
    let grid = Grid::new(&cells, costs.shape()).unwrap();
    for keys in [warping(), warping().penalties([0, 0, 9]), open_ended("1:1,1:2")] {
        let rules = keys.build().unwrap();
        let found = Solver::new(&rules).matches(&costs, 4).unwrap();
        assert_eq!(found, by_definition(&rules, grid, vec![false; cells.len()], 4));
        assert_eq!(found[1].path(), Some(&[(0, 16_383), (1, 16_384)][..]));
    }
}

#[test]
fn sources_and_grids_of_penalties_are_read_once() {
    let cells = [[1, 5, 2, 7], [1, 5, 2, 7]];
    let rules = open_ended("1:0").penalties([Penalty::Grid("toll".into())]).build().unwrap();
    let (mut rows, mut tolls) = (Rows::new(cells), Rows::new([[9, 0, 0, 0]]));
    let found =
        Solver::new(&rules).matches(Input::from(&mut rows).with_grid("toll", &mut tolls), 3);
    let scores: Vec<_> = found.unwrap().iter().map(|best| best.score().to_f64()).collect();
    assert_eq!(scores, [4.0, 10.0, 11.0]);
}

#[test]
fn no_path_is_no_match_but_bad_input_is_an_error() {
    let rules = Rules::from(Preset::Descent);
    let solver = Solver::new(&rules);
    assert!(solver.matches(Grid::from_rows(&[[f64::INFINITY; 20]]), 3).unwrap().is_empty());
    assert!(solver.matches(Grid::from_rows(&[[1; 20]]), 0).unwrap().is_empty());
    let mut cells = [[0.0; 20]];
    cells[0][17] = f64::NAN;
    assert_eq!(solver.matches(Grid::from_rows(&cells), 2).unwrap_err().cell(), Some((0, 17)));
    let stop = |_| ControlFlow::Break(());
    let stopped = solver.watch(&stop).matches(Grid::from_rows(&[[1; 20]]), 2);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn the_budget_that_a_refusal_names_works() {
    let rules = warping().build().unwrap();
    let within = |memory| Solver::new(&rules).memory(memory).matches(&mut Rows::new([[1; 500]]), 2);
    let refusal = within(16 << 10).unwrap_err();
    let named = crate::parse_size(refusal.setting("memory").unwrap()).unwrap();
    assert_eq!(within(named).unwrap().len(), 2);
}

#[test]
fn two_series_are_warped_unless_the_rules_say_otherwise() {
    let (query, series) = ([1, 2, 3], [3, 2, 1, 9, 1, 2, 2, 4]);
    let [x, y] = [&query[..], &series].map(|it| Grid::new(it, (it.len(), 1)).unwrap());
    let costs = Pairwise::new(x, y, Metric::Euclidean).unwrap();
    let best = |rules: Rules| Solver::new(&rules).matches(&costs, 1).unwrap().remove(0);
    assert_eq!(best(Rules::default()), best(warping().build().unwrap()));
    assert_eq!(best(Rules::default()).score().to_f64(), 1.0);
    assert_eq!(best(Preset::Descent.into()).path(), Some(&[(0, 2), (1, 1), (2, 0)][..]));
}

#[test]
fn matches_stop_at_the_greatest_score() {
    let (rules, grid) = (Rules::default(), Grid::from_rows(&[[4, 1, 3, 2]]));
    let within = |count, most| Solver::new(&rules).matches_within(grid, count, most);
    let lengths =
        [(usize::MAX, 3.0), (2, 3.0), (9, 0.5)].map(|it| within(it.0, it.1).unwrap().len());
    assert_eq!(lengths, [3, 2, 0]);
    assert!(within(1, f64::NAN).is_err());
}

#[test]
fn a_band_that_limits_no_warping_is_refused() {
    let rules = warping().band(1).build().unwrap();
    let refusal = Solver::new(&rules).matches(Grid::from_rows(&[[1; 9]; 3]), 1).unwrap_err();
    let moves = refusal.setting("moves").unwrap();
    assert!(refusal.to_string().contains("`search`") && open_ended(moves).build().is_ok());
    assert_eq!(Solver::new(&rules).matches(Grid::from_rows(&[[1; 3]; 3]), 1).unwrap().len(), 1);
}
