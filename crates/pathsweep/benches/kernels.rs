//! Times each kernel, with its path and on one thread, against one vector read of the same array
//! and against the `table` engine, whose answer it must give.
//!
//! `cargo bench -p pathsweep` runs every case; `cargo bench -p pathsweep -- corner` runs some.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Level, dispatch};
use pathsweep::{Cell, Engine, Goal, Grid, Limit, Place, Preset, Rules, RulesBuilder, Solver, Sum};

const SQUARE: (usize, usize) = (4096, 4096);

/// The least time of several runs, in seconds.
fn best_time<R>(runs: usize, mut work: impl FnMut() -> R) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

/// One pass over the cells, as fast as the CPU can load them.
fn read<C: bytemuck::Pod>(cells: &[C]) -> u8 {
    let bytes: &[u8] = bytemuck::cast_slice(black_box(cells));
    dispatch!(Level::new(), _ => bytes.iter().fold(0, |most, &byte| byte.max(most)))
}

struct Bench {
    filters: Vec<String>,
}

impl Bench {
    /// `sum` is for float cells; `draw` makes a cell.
    fn run<C: Cell + bytemuck::Pod>(
        &self,
        name: &str,
        rules: RulesBuilder,
        shape: (usize, usize),
        sum: Option<Sum>,
        draw: fn(&mut fastrand::Rng) -> C,
    ) {
        let name = format!("{name}, {}", std::any::type_name::<C>());
        if !self.filters.is_empty() && !self.filters.iter().any(|filter| name.contains(filter)) {
            return;
        }
        let mut rng = fastrand::Rng::with_seed(1);
        let cells: Vec<C> = (0..shape.0 * shape.1).map(|_| draw(&mut rng)).collect();
        let (grid, rules) = (Grid::new(&cells, shape).unwrap(), rules.build().unwrap());
        let solver = Solver::new(&rules).threads(1).memory(8 << 30);
        let solver = sum.map_or(solver, |sum| solver.sum(sum));

        let (mut solved, mut reading) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..5 {
            solved = solved.min(best_time(3, || solver.solve(grid).unwrap()));
            reading = reading.min(best_time(3, || read(&cells)));
        }
        let found = solver.solve(grid).unwrap();
        assert!(solver.verify(grid, found.best().path().unwrap()).unwrap()[0].is_best, "{name}");

        // The table cannot loop, and takes time in the square of a long reach.
        let mut over_table = String::new();
        if !matches!(found.engine(), "search" | "jumps")
            && std::env::var_os("PATHSWEEP_BENCH_QUICK").is_none()
        {
            let start = Instant::now();
            let expected = solver.engine(Engine::Table).solve(grid).unwrap();
            over_table = format!("{:.4}", solved / start.elapsed().as_secs_f64());
            assert_eq!(found.answers(), expected.answers(), "{name}");
        }
        let (engine, per_cell) = (found.engine(), solved * 1e9 / cells.len() as f64);
        println!(
            "{name:<40} | {engine:<9} | {:>8.3} | {per_cell:>9.2} | {:>9.2} | {over_table:>10}",
            solved * 1e3,
            solved / reading
        );
    }
}

fn main() {
    let bench = Bench {
        filters: std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect(),
    };
    let preset = |preset| Rules::builder().preset(preset);
    let double = |name: &str, rules, shape| bench.run(name, rules, shape, None, fastrand::Rng::f64);
    let single = |name: &str, rules, shape| {
        bench.run(name, rules, shape, Some(Sum::F32), fastrand::Rng::f32)
    };
    let integer =
        |name: &str, rules, shape| bench.run(name, rules, shape, None, |rng| rng.i32(1..=100));
    println!(
        "{:<40} | {:<9} | {:>8} | {:>9} | {:>9} | {:>10}",
        "4096 x 4096 unless stated", "engine", "ms", "ns a cell", "over read", "over table"
    );

    for (name, rules) in [("descent", Preset::Descent), ("corner", Preset::Corner)] {
        double(name, preset(rules), SQUARE);
        single(name, preset(rules), SQUARE);
        integer(name, preset(rules), SQUARE);
        bench.run(name, preset(rules), SQUARE, None, |rng| rng.u8(..));
        double(&format!("{name} 1,000,000 x 3"), preset(rules), (1_000_000, 3));
        double(&format!("{name} 3 x 1,000,000"), preset(rules), (3, 1_000_000));
    }
    integer("zigzag", preset(Preset::Zigzag), SQUARE);
    integer("zigzag 1,000,000 x 3", preset(Preset::Zigzag), (1_000_000, 3));
    single("descent, transposed", preset(Preset::Descent).transpose(true), SQUARE);
    single("align, transposed 256 x 1024", preset(Preset::Align).transpose(true), (256, 1024));
    double("descent, penalties", preset(Preset::Descent).penalties([1, 0, 1]), SQUARE);
    double("corner, weights", preset(Preset::Corner).weights([2, 1, 1]), SQUARE);
    double(
        "corner, left to right",
        preset(Preset::Corner).start(Place::Left).end(Place::Right),
        SQUARE,
    );
    double(
        "corner, max-run 2",
        preset(Preset::Corner).max_run([Limit::Any, 2.into(), 2.into()]),
        SQUARE,
    );
    for radius in [10, 100, 1000] {
        double(&format!("corner, band {radius}"), preset(Preset::Corner).band(radius), SQUARE);
    }
    let sideways = ["left", "right", "down"].map(|name| name.parse().unwrap());
    integer(
        "left, right, down",
        preset(Preset::Corner).moves(sideways).no_reverse(true).goal(Goal::Max),
        SQUARE,
    );
    for shape @ (rows, cols) in [(5120, 512), (512, 5120)] {
        let any = || Rules::builder().reach(Limit::Any);
        double(&format!("reach any, must-shift {rows} x {cols}"), any().must_shift(true), shape);
        double(&format!("reach any, linear {rows} x {cols}"), any().shift_penalty(0.01), shape);
        double(
            &format!("reach any, squared {rows} x {cols}"),
            any().shift_penalty(0.01).shift_power(2),
            shape,
        );
    }
    double("maze 2048 x 2048", preset(Preset::Maze), (2048, 2048));
    integer("maze 2048 x 2048", preset(Preset::Maze), (2048, 2048));
    double("corner 16 x 16", preset(Preset::Corner), (16, 16));
    double("descent 16 x 16", preset(Preset::Descent), (16, 16));
}
