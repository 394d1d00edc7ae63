//! Many pairs at once score as each pair does alone.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;

use super::kernel::{PairKernel, Pairs};
use super::packed::Packed;
use super::scorer::{Comparisons, SeriesList};
use crate::runtime::Reporter;
use crate::simd::Backend;
use crate::tests::cases::pick;
use crate::tests::for_seeds;
use crate::{
    Combine, Engine, ErrorKind, Goal, Grid, Metric, Move, Pairwise, Place, Preset, Progress, Rules,
    RulesBuilder, Solver, Step, Sum,
};

struct Case {
    rules: Rules,
    metric: Metric,
    features: usize,
    xs: Vec<Vec<f64>>,
    ys: Vec<Vec<f64>>,
}

impl Case {
    fn new(rng: &mut Rng, rules: RulesBuilder) -> Self {
        use Metric::*;
        let (features, is_coarse) = (pick(rng, &[1, 1, 3]), rng.bool());
        let (lengths, most) = pick(rng, &[(1..=9, 12), (13..=13, 11), (8..=22, 10), (66..=71, 4)]);
        // Coarse values make ties, and fine ones make rounding matter.
        let mut list = || -> Vec<Vec<f64>> {
            let value =
                |rng: &mut Rng| if is_coarse { rng.u8(1..4).into() } else { rng.f64() - 0.3 };
            (0..rng.usize(1..=most))
                .map(|_| (0..rng.usize(lengths.clone()) * features).map(|_| value(rng)).collect())
                .collect()
        };
        let (xs, ys) = (list(), list());
        let metric = pick(rng, &[Euclidean, SqEuclidean, SqEuclidean, Cityblock, Cosine]);
        Self { rules: rules.build().unwrap(), metric, features, xs, ys }
    }

    fn grids<'a>(&self, list: &'a [Vec<f64>]) -> Vec<Grid<'a>> {
        let shape = |values: &[f64]| (values.len() / self.features, self.features);
        list.iter().map(|values| Grid::new(values, shape(values)).unwrap()).collect()
    }

    fn one_by_one(&self, xs: &[Grid], ys: &[Grid]) -> Vec<f64> {
        let solver = Solver::new(&self.rules).engine(Engine::Table).path(false);
        let score = |x, y| match solver.solve(&Pairwise::new(x, y, self.metric).unwrap()) {
            Ok(solution) => solution.best().score().to_f64(),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::NoPath);
                if self.rules.goal() == Goal::Max { f64::NEG_INFINITY } else { f64::INFINITY }
            }
        };
        xs.iter().flat_map(|&x| ys.iter().map(move |&y| score(x, y))).collect()
    }

    /// Checks `solve_pairs` and `nearest` on every back end. Gives whether the lanes were used.
    fn check(&self, rng: &mut Rng) -> bool {
        let (xs, others) = (self.grids(&self.xs), self.grids(&self.ys));
        let given = rng.bool().then_some(&others[..]);
        let ys = given.unwrap_or(&xs);
        let (expected, count) = (self.one_by_one(&xs, ys), rng.usize(1..=ys.len().min(3)));
        let sign = if self.rules.goal() == Goal::Max { -1.0 } else { 1.0 };
        let best_of = |row: &[f64]| {
            let mut row: Vec<_> = row.iter().copied().enumerate().collect();
            row.sort_by(|a, b| (sign * a.1).partial_cmp(&(sign * b.1)).unwrap());
            row.into_iter().take(count)
        };
        let nearest: Vec<_> = expected.chunks(ys.len()).flat_map(best_of).collect();
        let bits = |scores: &[f64]| scores.iter().map(|score| score.to_bits()).collect::<Vec<_>>();

        let solver = Solver::new(&self.rules);
        let lists =
            [&xs, ys].map(|grids| SeriesList::new("", grids, self.metric, &solver).unwrap());
        let comparisons = Comparisons::new(&solver, &lists[0], &lists[1], self.metric).unwrap();
        let in_lanes = comparisons.groups(&lists[1].by_length())[0].packed.is_some();
        for backend in Backend::all().take(if in_lanes { usize::MAX } else { 1 }) {
            let solver = solver.on(backend).eagerly(rng.usize(1..4));
            let scores = solver.solve_pairs(&xs, given, self.metric).unwrap();
            assert_eq!(bits(&scores), bits(&expected), "{solver:?}");
            let found = solver.nearest(&xs, ys, self.metric, count).unwrap();
            assert_eq!(found.iter().map(|it| (it.index, it.score)).collect::<Vec<_>>(), nearest);
        }
        in_lanes
    }
}

fn warping() -> RulesBuilder {
    Rules::builder().preset(Preset::Corner)
}

fn column(values: &[f64]) -> Grid<'_> {
    Grid::new(values, (values.len(), 1)).unwrap()
}

#[test]
fn lanes_score_each_pair_to_the_bit() {
    let (cases, in_lanes) = (Cell::new(0), Cell::new(0));
    for_seeds(70, |rng| {
        let mut rules = match rng.u8(..10) {
            0 => warping().weights([2, 1, 1]).skip_start(rng.bool()),
            1 => warping().weights([1.5, 0.0, 0.7]).penalties([0.0, 0.1, 0.3]),
            2 => warping().weights([1, -1, 2]).goal(pick(rng, &[Goal::Min, Goal::Max])),
            3 => warping().moves([Move::DOWN, Move::DOWN_RIGHT]).goal(Goal::Max),
            4 => warping().moves([Move::RIGHT, Move::DOWN]).penalties([-0.2, 0.0]),
            _ => warping(),
        };
        if rng.bool() {
            rules = rules.band(pick(rng, &[0, 1, 2, 5, usize::MAX]));
        }
        let rules = rules.transpose(rng.u8(..4) == 0);
        cases.set(cases.get() + 1);
        in_lanes.set(in_lanes.get() + usize::from(Case::new(rng, rules).check(rng)));
    });
    assert!(4 * in_lanes.get() > 3 * cases.get(), "{in_lanes:?} of {cases:?}");
}

#[test]
fn other_rules_take_the_ordinary_solver() {
    for_seeds(12, |rng| {
        let others = [
            warping().max_run([2]),
            warping().start(Place::Top).end(Place::Bottom),
            warping().moves([Move::DOWN_RIGHT, Move::new(1, 2), Move::new(2, 1)]),
            warping().blocked(0),
            warping().step(Step::Mean),
            warping().turn_penalty(1),
            warping().combine(Combine::Worst),
        ];
        let rules = pick(rng, &others);
        assert!(!Case::new(rng, rules).check(rng));
    });
}

#[test]
fn a_limit_prunes_only_what_is_above_it() {
    let rising: Vec<f64> = (0..40).map(f64::from).collect();
    let raised = |by: f64| rising.iter().map(|value| value + by).collect::<Vec<_>>();
    let values = [rising.clone(), raised(1.0), raised(30.0)];
    let grids = values.each_ref().map(|values| column(values));
    let rules = Preset::Corner.into();
    let list = SeriesList::new("", &grids, Metric::Cityblock, &Solver::new(&rules)).unwrap();
    let comparisons = Comparisons::new(&Solver::new(&rules), &list, &list, Metric::Cityblock);
    let (recurrence, ys) = (comparisons.unwrap().recurrence, Packed::new(&list.series, &[1, 2]));
    for backend in Backend::all() {
        let reporter = Reporter::new(None);
        let mut kernel = PairKernel::new(recurrence.unwrap(), Metric::Cityblock, backend, reporter);
        let mut score = |limit| kernel.solve(Pairs { x: &list.series[0], ys: &ys, limit }).unwrap();
        assert_eq!((score(f64::INFINITY)[0], score(2.0)[0]), (2.0, 2.0));
        assert!(score(f64::INFINITY)[1].is_finite());
        assert_eq!(score(0.5)[..2], [f64::INFINITY; 2]);
    }
}

#[test]
fn what_lanes_cannot_hold_is_left_to_the_ordinary_solver() {
    let rules = Rules::from(Preset::Corner);
    let solver = Solver::new(&rules);
    let stamps = [[1i64 << 60], [(1 << 60) + 3]];
    let stamps = stamps.each_ref().map(|stamp| Grid::new(stamp, (1, 1)).unwrap());
    assert_eq!(solver.solve_pairs(&stamps, None, Metric::Euclidean).unwrap(), [0.0, 3.0, 3.0, 0.0]);

    let (high, low) = ([column(&[3e153; 9])], [column(&[-3e153; 9])]);
    let overflow = solver.solve_pairs(&high, Some(&low), Metric::SqEuclidean).unwrap_err();
    assert!(overflow.to_string().starts_with("xs[0] and ys[0]: the score"), "{overflow}");

    let tenths = [column(&[0.0]), column(&[0.1])];
    let rough = solver.sum(Sum::F32).solve_pairs(&tenths, None, Metric::Euclidean).unwrap();
    assert_eq!(rough[1], f64::from(0.1f32));
}

#[test]
fn a_few_long_series_keep_their_roles_when_the_lists_change_places() {
    let rules = warping().weights([1, 2, 5]).build().unwrap();
    let mut rng = Rng::with_seed(1);
    let mut series = |samples| (0..samples).map(|_| rng.f64()).collect::<Vec<_>>();
    let (xs, ys) = ((65..74).map(&mut series).collect(), vec![series(7)]);
    let case = Case { rules, metric: Metric::Euclidean, features: 1, xs, ys };
    let (xs, ys) = (case.grids(&case.xs), case.grids(&case.ys));
    let scores = Solver::new(&case.rules).solve_pairs(&xs, Some(&ys), case.metric).unwrap();
    assert_eq!(scores, case.one_by_one(&xs, &ys));
}

#[test]
fn refusals_name_the_series() {
    let rules = Rules::from(Preset::Corner);
    let (solver, metric, good) = (Solver::new(&rules), Metric::Euclidean, column(&[1.0]));
    let refusal =
        |ys: &[Grid]| solver.solve_pairs(&[good], Some(ys), metric).unwrap_err().to_string();
    assert!(refusal(&[good, column(&[f64::NAN, 1.0])]).starts_with("sample 0 of ys[1] holds NaN"));
    assert!(refusal(&[Grid::from_rows(&[[1, 2]])]).contains("but ys[0] has 2"));
    assert!(solver.solve_pairs(&[], None, metric).unwrap().is_empty());
    assert!(solver.solve_pairs(&[good], Some(&[]), metric).unwrap().is_empty());
    assert!(solver.nearest(&[], &[good], metric, 1).unwrap().is_empty());
    for count in [0, 2] {
        let refusal = solver.nearest(&[good], &[good], metric, count).unwrap_err();
        assert!(refusal.to_string().ends_with("ask for 1 to 1"));
    }
}

#[test]
fn a_watcher_can_stop_a_pair_part_way() {
    let (rules, values) = (Rules::from(Preset::Corner), vec![0.0; 20_000]);
    let (long, calls) = ([column(&values); 3], AtomicU64::new(0));
    let watcher = |progress: Progress| {
        assert_eq!((progress.done, progress.total), (0, Some(9)));
        match calls.fetch_add(1, Relaxed) % 2 {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    let solver = Solver::new(&rules).threads(1).watch(&watcher);
    let errors = [
        solver.solve_pairs(&long, None, Metric::Euclidean).unwrap_err(),
        solver.nearest(&long, &long, Metric::Euclidean, 1).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Cancelled; 2]);
}

#[test]
fn lower_bounds_leave_the_nearest_as_they_are() {
    let (tried, all) = ("a group within its bounds", std::cell::Cell::new(0));
    for_seeds(20, |rng| {
        let (length, features) = (rng.usize(6..20), pick(rng, &[1, 1, 2]));
        // Tenths tie, and their sums round differently in each order.
        let mut walk = || {
            let steps = std::iter::successors(Some(rng.i32(0..6)), |it| Some(it + rng.i32(-1..=1)));
            steps.take(length * features).map(|it| f64::from(it) / 10.0).collect()
        };
        let values: Vec<Vec<f64>> = (0..63).map(|_| walk()).collect();
        let series: Vec<_> =
            values.iter().map(|it| Grid::new(it, (length, features)).unwrap()).collect();
        let (xs, ys, count) = (&series[..4], &series[3..], pick(rng, &[1, 3, 9]));
        let metric = pick(rng, &[Metric::SqEuclidean, Metric::Cityblock]);
        let rules = Rules::builder().band(rng.usize(0..3)).build().unwrap();
        let scores = Solver::new(&rules).solve_pairs(xs, Some(ys), metric).unwrap();
        let mut expected = Vec::new();
        for row in scores.chunks(ys.len()) {
            let mut row: Vec<_> = row.iter().copied().enumerate().collect();
            row.sort_by(|a, b| a.1.total_cmp(&b.1));
            expected.extend_from_slice(&row[..count]);
        }
        let solvers = Backend::all().map(|backend| Solver::new(&rules).on(backend).threads(1));
        for solver in solvers.chain([Solver::new(&rules).eagerly(9)]) {
            let found = solver.nearest(xs, ys, metric, count).unwrap();
            assert_eq!(found.iter().map(|it| (it.index, it.score)).collect::<Vec<_>>(), expected);
            all.set(all.get() + xs.len() * ys.len() / 8);
        }
    });
    let groups = crate::tests::coverage::count(tried);
    assert!((all.get() / 20..all.get() / 2).contains(&groups), "{groups} of {all:?}");
}

#[test]
fn formulas_in_lanes_score_as_each_pair_does_alone() {
    let warping = || Rules::builder().preset(Preset::Corner);
    let all = [
        Rules::builder().preset(Preset::Msm).define("c", 0.25),
        Rules::builder().preset(Preset::Twe).moves([Move::DOWN, Move::DOWN_RIGHT]),
        Rules::builder().preset(Preset::Twe),
        Rules::builder().preset(Preset::Erp).define("g", 0.5),
        warping().cost("cell * (1 + abs(row - prev_col)) - move").goal(Goal::Max),
        warping().state("turns", "0..2").update("turns += dr != dc").cost("cell - prev_turns"),
        // These are not served, or meet a fault in some lane.
        warping().cost("cell + x[0]"),
        warping().cost("cell").allow("row != 2 or dc"),
        warping().define("toll", vec![1, 2, 3]).cost("cell + toll[abs(row - col)]"),
    ];
    let round = Cell::new(0);
    for_seeds(27, |rng| {
        let rules = all[round.replace(round.get() + 1) % all.len()].clone();
        let rules =
            pick(rng, &[None, Some(0), Some(3)]).into_iter().fold(rules, RulesBuilder::band);
        let (rules, longest) = (rules.build().unwrap(), pick(rng, &[4, 9, 9, 45]));
        let values: Vec<Vec<f64>> = (0..if longest > 9 { 3 } else { 9 })
            .map(|_| (0..rng.usize(longest - 3..=longest)).map(|_| rng.f64() - 0.5).collect())
            .collect();
        let xs: Vec<_> = values.iter().map(|it| Grid::new(it, (it.len(), 1)).unwrap()).collect();
        let metric = pick(rng, &[Metric::Euclidean, Metric::SqEuclidean]);
        let scores = |solver: Solver| solver.threads(1).solve_pairs(&xs, None, metric).unwrap();
        let expected = scores(Solver::new(&rules).engine(Engine::Table));
        for backend in Backend::all() {
            assert_eq!(scores(Solver::new(&rules).on(backend)), expected, "{rules:?}");
        }
    });
    crate::tests::coverage::assert_ran(&[("formulas in lanes", 100 * Backend::all().count())]);
}
