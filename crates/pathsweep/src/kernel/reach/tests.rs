use crate::simd::Backend;
use crate::tests::cases::{Case, SIZES, pick};
use crate::tests::coverage::assert_ran;
use crate::tests::for_seeds;
use crate::{Engine, Goal, Grid, Limit, Number, Place, Rules, RulesBuilder, Solver};

fn penalised(penalty: impl Into<Number>, power: u32) -> RulesBuilder {
    Rules::builder().reach(Limit::Any).shift_penalty(penalty).shift_power(power)
}

#[test]
fn vectors_agree_with_the_table_round_every_vector_size() {
    for_seeds(200, |rng| {
        let penalty = pick(rng, &[Number::Int(1), 40.into(), 0.25.into(), 0.003.into()]);
        let rules = penalised(penalty, rng.u32(1..=2))
            .goal(pick(rng, &[Goal::Min, Goal::Max]))
            .start(pick(rng, &[Place::Top, Place::Top, Place::TopRight, Place::Left]));
        let shape = (rng.usize(2..=5), pick(rng, &SIZES[9..]));
        let case = Case::new(rng, rules.build().unwrap(), shape);
        let first = case.by(Engine::Auto);
        case.assert_agrees(&first, &case.by(Engine::Table), case.has_one_path());
        for backend in Backend::all() {
            case.assert_agrees(&case.solver().on(backend).solve(case.input()), &first, true);
        }
    });
    assert_ran(&[("Divide f32", 100), ("Divide f64", 500), ("Carry f32", 100), ("Carry f64", 500)]);
}

#[test]
fn vectors_tell_an_overflow_from_a_wall() {
    for (large, power) in [(1e308, 1), (-1e308, 1), (1e308, 2), (-1e308, 2)] {
        let rules = penalised(1, power).build().unwrap();
        let solve = |rows: &[[f64; 40]]| Solver::new(&rules).solve(Grid::from_rows(rows));
        let mut rows = [[large; 40], [0.0; 40]];
        rows[1][37] = f64::INFINITY;
        assert_eq!(solve(&rows).unwrap().best().score(), Number::Float(large));
        rows[1][38] = large;
        assert_eq!(solve(&rows).unwrap_err().cell(), Some((1, 38)));
    }
    assert_ran(&[("Divide f64", 8), ("Carry f64", 8)]);
}
