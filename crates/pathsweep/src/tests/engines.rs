//! Exhaustive checks the table, and the table checks every kernel on every back end.

use super::cases::{Case, SIZES, Values, any_rules, founding_rules, is_quick, pick, rules_that};
use super::coverage::assert_ran;
use super::for_seeds;
use crate::simd::Backend;
use crate::{
    Combine, Engine, ErrorKind, Goal, Grid, Input, Limit, Number, Place, Preset, Rules, Scores,
    Solver, Sum,
};

fn assert_kernels_agree_with_table(case: &Case) {
    let expected = case.by(Engine::Table);
    for backend in Backend::all() {
        let solver = case.solver().on(backend);
        let found = solver.solve(case.input());
        case.assert_agrees(&found, &expected, case.has_one_path());
        case.assert_agrees(&solver.path(false).solve(case.input()), &found, true);
    }
}

/// Asserts that a solve on the fastest back end runs a vector kernel on one of these.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn assert_takes_one_of(names: &[&str]) {
    let (rules, fastest) = (Rules::default(), Backend::all().next().unwrap());
    let found = Solver::new(&rules).on(fastest).solve(Grid::from_rows(&[[1.5; 40]; 40])).unwrap();
    assert_eq!(found.best().score(), Number::Float(60.0));
    assert!(names.iter().any(|name| super::coverage::count(&format!("vectors on {name}")) > 0));
}

#[test]
#[cfg(target_arch = "aarch64")]
fn a_solve_takes_the_neon_kernels() {
    assert_takes_one_of(&["neon"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_solve_takes_the_x86_kernels() {
    assert_takes_one_of(&["avx512", "avx2", "sse2"]);
}

#[test]
fn every_engine_agrees_with_exhaustive_under_any_rules() {
    for_seeds(2500, |rng| {
        let shape = (rng.usize(1..=5), rng.usize(1..=5));
        let rules = rules_that(rng, shape, |rules| !rules.can_loop());
        let case = Case::new(rng, rules, shape);
        let same_path = case.has_one_path()
            && case.effective_sum().is_none()
            && case.rules.combine() == Combine::Sum;
        case.assert_agrees(&case.by(Engine::Table), &case.by(Engine::Exhaustive), same_path);
        assert_kernels_agree_with_table(&case);
    });
    assert!(super::coverage::count("path") > super::coverage::count("no path") / 2);
}

#[test]
fn the_founding_kernels_agree_with_the_table_round_every_lane_and_strip_size() {
    for_seeds(500, |rng| {
        let (rules, shape) = (founding_rules(rng), (pick(rng, &SIZES), pick(rng, &SIZES)));
        assert_kernels_agree_with_table(&Case::new(rng, rules, shape));
    });
    assert_ran(&[
        ("Rows f32", 500),
        ("Rows f64", 500),
        ("Corner f32", 200),
        ("Corner f64", 200),
        ("in place, walls false", 200),
        ("in place, walls true", 20),
        ("a whole row of starts", 20),
        ("path", 1500),
    ]);
}

#[test]
fn every_kernel_agrees_with_the_table_under_any_rules() {
    for_seeds(400, |rng| {
        let shape = (pick(rng, &SIZES), pick(rng, &SIZES));
        let rules = rules_that(rng, shape, |rules| !rules.can_loop() && is_quick(rules, shape));
        assert_kernels_agree_with_table(&Case::new(rng, rules, shape));
    });
    for kernel in ["Rows", "Corner", "Wavefront", "Reach", "Transitions", "Scan"] {
        assert_ran(&[(&format!("{kernel} f32"), 8), (&format!("{kernel} f64"), 8)]);
    }
    assert_ran(&[("path", 500)]);
}

#[test]
fn integers_stay_exact_when_a_path_only_just_outgrows_its_lanes() {
    for_seeds(400, |rng| {
        let shape = (rng.usize(4..=12), rng.usize(4..=12));
        let rules = rules_that(rng, shape, |rules| !rules.can_loop() && rules.grids().is_empty());
        // A path that goes straight down and across stays within the limit, and a winding one does not.
        let size = pick(rng, &[1 << 24, 1 << 53]) / (shape.0 + shape.1 + 2) as i64;
        let sign = if rules.goal() == Goal::Max { 1 } else { -1 };
        let cells = (0..shape.0 * shape.1).map(|_| sign * (size - rng.i64(0..4))).collect();
        let case = Case::of(rules, shape, Values::Int(cells));
        assert_kernels_agree_with_table(&case);
    });
    assert_ran(&[("Rows f64", 100), ("Wavefront f64", 20), ("Scan i64", 100), ("Reach i64", 20)]);
}

#[test]
fn squared_shifts_agree_with_the_table_at_every_level_of_division() {
    for_seeds(12, |rng| {
        let penalty = pick(rng, &[Number::Int(1), 3.into(), 0.25.into(), 0.001.into()]);
        let rules = Rules::builder().reach(Limit::Any).shift_penalty(penalty).shift_power(2);
        let shape = (3, pick(rng, &[80, 81, 289, 730]));
        assert_kernels_agree_with_table(&Case::new(rng, rules.build().unwrap(), shape));
    });
}

#[test]
fn dense_transitions_agree_with_the_table_though_most_columns_are_left_out() {
    for_seeds(60, |rng| {
        let (rows, cols) = (rng.usize(2..=6), pick(rng, &[48, 50, 64, 75]));
        let rules = Rules::builder().transitions("matrix").goal(pick(rng, &[Goal::Min, Goal::Max]));
        // Few values make ties, and so does rounding beside a vast cell or score.
        let (values, vast) = (pick(rng, &[8, 1000]), pick(rng, &[0.0, 0.0, 3e7, 1e16]));
        let (offset, sum) = (pick(rng, &[0.0, 0.0, vast]), pick(rng, &[Sum::F32, Sum::F64]));
        let mut draw = |count: usize, rare: f64, offset: f64| -> Vec<f64> {
            let value =
                |_| if rng.u8(..50) == 0 { rare } else { 0.3 * f64::from(rng.u32(..values)) };
            (0..count).map(value).map(|value| value - offset).collect()
        };
        let (cells, matrix) =
            (draw(rows * cols, vast, offset), draw(cols * cols, f64::INFINITY, 1.0));
        let walls: Vec<_> = cells.iter().map(|_| rng.u8(..20) == 0).collect();
        let grid = Grid::new(&cells, (rows, cols)).unwrap();
        let grid = grid.with_walls(Grid::new(&walls, (rows, cols)).unwrap()).unwrap();
        let input =
            || Input::from(grid).with_grid("matrix", Grid::new(&matrix, (cols, cols)).unwrap());
        for end in [Place::Bottom, Place::Cell(-1, rng.isize(0..48))] {
            let rules = rules.clone().end(end).build().unwrap();
            let answers = |solver: Solver| {
                let best = solver.sum(sum).solve(input()).map(|solution| solution.best().clone());
                (best.ok(), solver.sum(sum).table(input()).unwrap())
            };
            let expected = answers(Solver::new(&rules).engine(Engine::Table));
            for backend in Backend::all() {
                assert_eq!(answers(Solver::new(&rules).on(backend)), expected, "{backend:?}");
            }
        }
    });
    assert_ran(&[("shortlist, short true", 400), ("shortlist, short false", 40)]);
}

#[test]
fn grids_of_many_blocks_agree_with_the_table() {
    for_seeds(8, |rng| {
        let shape = pick(rng, &[(150, 300), (70, 1030), (6000, 3), (3, 6000), (1100, 260)]);
        let rules = match rng.bool() {
            true => founding_rules(rng),
            false => rules_that(rng, shape, |rules| {
                !rules.can_loop() && !rules.steps.are_between_columns() && is_quick(rules, shape)
            }),
        };
        assert_kernels_agree_with_table(&Case::new(rng, rules, shape));
    });
}

#[test]
fn a_sweep_names_the_same_unreachable_row_as_the_table() {
    for_seeds(300, |rng| {
        let (rules, shape) = (founding_rules(rng), (pick(rng, &SIZES), pick(rng, &SIZES)));
        let mut case = Case::new(rng, rules, shape);
        let blocked = rng.usize(..shape.0);
        case.walls = Some(
            (0..shape.0 * shape.1)
                .map(|index| index / shape.1 == blocked || rng.u32(..9) == 0)
                .collect(),
        );
        assert_eq!(
            case.by(Engine::Auto).unwrap_err().to_string(),
            case.by(Engine::Table).unwrap_err().to_string()
        );
    });
}

#[test]
fn the_score_table_is_the_same_from_a_sweep_as_from_the_table_engine() {
    for_seeds(650, |rng| {
        let shape = (rng.usize(1..=20), rng.usize(1..=20));
        let rules = match rng.u32(..4) {
            0 => Rules::from(Preset::Corner),
            _ => rules_that(rng, shape, |rules| !rules.can_loop() && rules.goal() != Goal::Both),
        };
        let case = Case::new(rng, rules, shape);
        if case.has_one_path() {
            let table = |engine| case.solver().engine(engine).table(case.input()).unwrap();
            let ends = |engine| case.solver().engine(engine).end_scores(case.input()).unwrap();
            assert_eq!(ends(Engine::Auto), ends(Engine::Table), "{case:?}");
            for backend in Backend::all() {
                let found = case.solver().on(backend).table(case.input()).unwrap();
                assert_eq!(found, table(Engine::Table), "{case:?}");
            }
        }
    });
    assert_ran(&[("Rows f64", 50), ("Corner f64", 20), ("Wavefront f64", 20)]);
}

#[test]
fn the_score_of_each_end_is_that_of_a_solve_to_it() {
    for_seeds(300, |rng| {
        let shape = (rng.usize(1..=5), rng.usize(1..=5));
        let rules = rules_that(rng, shape, |rules| {
            !rules.closed && rules.goal() != Goal::Both && rules.reach().is_none()
        });
        let case = Case::new(rng, rules, shape);
        let found: Vec<Option<f64>> = match case.solver().end_scores(case.input()) {
            Ok(Scores::Int(scores)) => {
                scores.iter().map(|&score| (score != i64::MAX).then_some(score as f64)).collect()
            }
            Ok(Scores::Float(scores)) => {
                scores.iter().map(|&score| score.is_finite().then_some(score)).collect()
            }
            Err(error) => return assert!(error.to_string().contains("can loop"), "{error}"),
        };
        let to = |(row, col)| {
            let rules = case.rules.to_builder().end(Place::Cell(row as isize, col as isize));
            let solved = Case { rules: rules.build().unwrap(), ..case.clone() }.by(Engine::Auto);
            solved.ok().map(|solution| solution.best().score().to_f64())
        };
        let ends =
            crate::problem::cells_in_input(case.rules.machine(), "end", &case.rules.end, shape)
                .unwrap();
        assert_eq!(found, ends.cells().map(to).collect::<Vec<_>>(), "{case:?}");
    });
}

#[test]
fn the_first_best_end_in_reading_order_wins_however_the_rules_are_turned() {
    let ends = [Place::Cell(2, 1), Place::Cell(1, 2)];
    for transpose in [false, true] {
        let rules = Rules::builder().preset(Preset::Corner).ends(ends).transpose(transpose);
        let case = Case::of(rules.build().unwrap(), (3, 3), Values::Int(vec![0; 9]));
        for engine in [Engine::Auto, Engine::Table, Engine::Exhaustive] {
            assert_eq!(case.by(engine).unwrap().best().path().unwrap().last(), Some(&(1, 2)));
        }
    }
}

#[test]
fn a_run_limit_that_no_path_can_reach_keeps_its_ties() {
    for_seeds(60, |rng| {
        let shape = (rng.usize(2..=12), rng.usize(2..=12));
        let (preset, least) = (pick(rng, &[Preset::Descent, Preset::Corner]), rng.usize(1..=2));
        let limited =
            |most: usize| Rules::builder().preset(preset).max_run([most]).min_run([least]);
        let cells = Values::Int((0..shape.0 * shape.1).map(|_| rng.i64(0..2)).collect());
        let [counted, lifted] =
            [20, 10_000].map(|most| Case::of(limited(most).build().unwrap(), shape, cells.clone()));
        let found = lifted.solver().memory(1 << 16).solve(lifted.input());
        lifted.assert_agrees(&found, &counted.by(Engine::Table), true);
    });
}

#[test]
fn verify_accepts_the_best_path_and_no_damaged_copy_of_it_beats_that() {
    for_seeds(1000, |rng| {
        let shape = (rng.usize(1..=6), rng.usize(1..=6));
        let rules = any_rules(rng, shape);
        let case = Case::new(rng, rules, shape);
        let Ok(solution) = case.by(Engine::Auto) else { return };
        let mut path = solution.best().path().unwrap().to_vec();
        assert!(case.solver().verify(case.input(), &path).unwrap()[0].is_best, "{case:?}");

        let step = rng.usize(..path.len());
        path[step] = (rng.usize(..=shape.0), rng.usize(..=shape.1));
        let verdicts = case.solver().verify(case.input(), &path).unwrap_or_else(|error| {
            assert_eq!(error.kind(), ErrorKind::IllegalPath, "{error}: {path:?} in {case:?}");
            Vec::new()
        });
        for verdict in verdicts {
            let gain = (verdict.best.to_f64() - verdict.score.to_f64())
                * if verdict.goal == Goal::Max { -1.0 } else { 1.0 };
            // A path with no term scores 0 under `worst`, and yet beats every other.
            let has_no_term =
                case.rules.combine() == Combine::Worst && verdict.best.to_f64() == 0.0;
            assert!(has_no_term || gain <= verdict.tolerance, "{path:?} in {case:?}");
        }
    });
}
