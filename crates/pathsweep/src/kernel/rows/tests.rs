//! The rarer cases of `rows` give the table's path.

use crate::simd::Backend;
use crate::tests::cases::{Case, SIZES, one_in, pick};
use crate::tests::coverage::assert_ran;
use crate::tests::for_seeds;
use crate::{Engine, Goal, Grid, Input, Move, Penalty, Place, Rules, RulesBuilder, Solver, Sum};

#[test]
fn penalties_of_each_cell_give_the_path_of_the_table() {
    for_seeds(60, |rng| {
        let (rows, cols) = (rng.usize(2..12), pick(rng, &[3, 8, 21, 32, 45]));
        let (grid, moves) =
            (|| Penalty::Grid("tolls".into()), [Move::DOWN, Move::DOWN_RIGHT, Move::DOWN_LEFT]);
        let penalties = pick(
            rng,
            &[
                vec![0.into(), grid()],
                vec![0.into(), 0.into(), grid()],
                vec![1.into(), grid(), 0.into()],
            ],
        );
        let keys =
            Rules::builder().moves(moves.into_iter().take(penalties.len())).penalties(penalties);
        let keys = keys.goal(pick(rng, &[Goal::Min, Goal::Max]));
        let rules = if rng.bool() { keys.band(2) } else { keys }.build().unwrap();

        let cells: Vec<_> = (0..rows * cols).map(|_| f64::from(rng.u8(..4)) * 0.1).collect();
        let height = pick(rng, &[1, rows]);
        let tolls: Vec<_> =
            (0..height * cols).map(|_| pick(rng, &[0.0, -0.1, 0.3, f64::INFINITY])).collect();
        let solver =
            Solver::new(&rules).sum(pick(rng, &[Sum::F32, Sum::F64])).path(rng.u8(..4) > 0);
        let best = |solver: Solver| {
            let input = Input::from(Grid::new(&cells, (rows, cols)).unwrap());
            let input = input.with_grid("tolls", Grid::new(&tolls, (height, cols)).unwrap());
            solver
                .solve(input)
                .map(|solution| solution.best().clone())
                .map_err(|error| error.kind())
        };
        let expected = best(solver.engine(Engine::Table));
        for backend in Backend::all() {
            assert_eq!(best(solver.on(backend)), expected, "{rules:?}");
        }
    });
    assert_ran(&[
        ("added 2 ways, 0 bare", 50),
        ("added 3 ways, 0 bare", 50),
        ("added 3 ways, 2 bare", 50),
    ]);
}

#[test]
fn steps_along_the_row_that_cannot_go_on_give_the_path_of_the_table() {
    let chains = [
        "moves = '1:1+0:1,1:1,1:1+1:0'\nweights = '2+1,2,2+1'",
        "moves = '0:1+1:1,1:0,1:1+0:1+0:1'",
        "moves = '1:0+0:-1,1:0+0:2,1:0'\npenalties = '1,-1,2'",
    ];
    let runs = [
        "moves = 'down-right,right,down'\nmax-run = 'any,3,2'",
        "moves = 'left,down,right'\nno-reverse = true\nmax-run = '2,any,3'\nturn-penalty = 1",
        "moves = '0:2,down,down-left'\nmax-run = 3\nstep = 'difference'",
    ];
    for_seeds(120, |rng| {
        let (rows, cols) = (pick(rng, &[2, 5, 12]), pick(rng, &SIZES));
        let has_chains = rng.bool();
        let mut rules =
            RulesBuilder::from_toml(pick(rng, if has_chains { &chains } else { &runs }))
                .unwrap()
                .goal(pick(rng, &[Goal::Min, Goal::Max]))
                .start(pick(rng, &[Place::Top, Place::Left, Place::Any]))
                .end(pick(rng, &[Place::Bottom, Place::Right]));
        if one_in(rng, 4) {
            rules = rules.band(rng.usize(..10));
        }
        if !has_chains && one_in(rng, 3) {
            rules = rules.via([(rng.isize(0..rows as isize), rng.isize(0..cols as isize))]);
        }
        let case = Case::new(rng, rules.build().unwrap(), (rows, cols));
        let expected = case.by(Engine::Table);
        for backend in Backend::all() {
            let found = case.solver().on(backend).solve(case.input());
            case.assert_agrees(&found, &expected, case.has_one_path());
        }
    });
    assert_ran(&[("rows, with steps along them", 150), ("path", 150)]);
}
