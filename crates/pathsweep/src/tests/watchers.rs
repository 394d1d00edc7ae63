//! The watcher is called in proportion to the work, even where that finishes no cell.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{
    Counting, Engine, ErrorKind, Grid, Input, Limit, Move, Preset, Progress, Result, Rules, Solver,
};

/// Asserts that `question` can be stopped at the watcher's fourth call, with none of its cells done.
#[track_caller]
fn assert_stops_early<R>(rules: &Rules, question: impl Fn(Solver) -> Result<R>) {
    let calls = AtomicUsize::new(0);
    let watcher = |Progress { done, .. }| {
        assert_eq!(done, 0, "after {calls:?} calls");
        match calls.fetch_add(1, Relaxed) {
            ..3 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    let outcome = question(Solver::new(rules).watch(&watcher));
    assert_eq!(outcome.err().map(|error| error.kind()), Some(ErrorKind::Cancelled));
}

fn ones(shape: (usize, usize)) -> Grid<'static> {
    Grid::strided(&[1.0], shape, (0, 0)).unwrap()
}

#[test]
fn it_is_heard_while_the_rows_for_long_runs_are_made() {
    let runs = [Limit::Any, Limit::Most(100), Limit::Most(100)];
    let (rules, grid) =
        (Rules::builder().preset(Preset::Corner).max_run(runs).build().unwrap(), ones((200, 4000)));
    assert_stops_early(&rules, |solver| solver.solve(grid));
    assert_stops_early(&rules, |solver| solver.end_scores(grid));
    assert_stops_early(&rules, |solver| solver.count(grid, Counting::all()));
    assert_stops_early(&rules, |solver| solver.soft(grid, 1.0));
}

#[test]
fn it_is_heard_while_a_table_is_made() {
    let rules = Rules::builder().preset(Preset::Corner).band(1).build().unwrap();
    assert_stops_early(&rules, |solver| solver.table(ones((1100, 1100))));
    assert_stops_early(&rules, |solver| solver.engine(Engine::Table).solve(ones((1100, 1100))));
}

#[test]
fn it_is_heard_while_transitions_are_read() {
    let rules = Rules::builder().transitions("matrix").build().unwrap();
    let input = || Input::from(ones((1, 1100))).with_grid("matrix", ones((1100, 1100)));
    assert_stops_early(&rules, |solver| solver.solve(input()));
    assert_stops_early(&rules, |solver| solver.soft(input(), 1.0));
}

#[test]
fn it_is_heard_within_a_row_that_has_many_ways() {
    let rules = Rules::builder().reach(Limit::Most(900)).build().unwrap();
    assert_stops_early(&rules, |solver| solver.count(ones((2, 1000)), Counting::all()));
    assert_stops_early(&rules, |solver| solver.soft_with_gradient(ones((2, 1000)), 1.0));
}

#[test]
fn it_is_heard_within_a_row_whose_steps_read_many_cells() {
    let moves = (0..40).map(|number| Move::new(1, 20 * number));
    let rules = Rules::builder().moves(moves).no_corner_cut(true).build().unwrap();
    assert_stops_early(&rules, |solver| solver.solve(ones((3, 2000))));
    assert_stops_early(&rules, |solver| solver.table(ones((3, 2000))));
}

#[test]
fn every_engine_counts_the_cells_that_long_steps_read() {
    let moves = (0..8).map(|number| Move::new(1, 40 * number));
    let (rules, grid) =
        (Rules::builder().moves(moves).no_corner_cut(true).build().unwrap(), ones((3, 600)));
    let calls = AtomicUsize::new(0);
    let watcher = |_| {
        calls.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    };
    // The grid has too few cells and ways for even one call, were each way counted as one step.
    for engine in [Engine::Auto, Engine::Table] {
        let solver = Solver::new(&rules).engine(engine).watch(&watcher);
        let questions: [&dyn Fn() -> bool; 4] = [
            &|| solver.solve(grid).is_ok(),
            &|| solver.count(grid, Counting::all()).is_ok(),
            &|| solver.soft(grid, 1.0).is_ok(),
            &|| solver.through(grid).is_ok(),
        ];
        for (number, question) in questions.into_iter().enumerate() {
            assert!(question());
            assert!(calls.swap(0, Relaxed) >= 4, "question {number} by {engine}");
        }
    }
}
