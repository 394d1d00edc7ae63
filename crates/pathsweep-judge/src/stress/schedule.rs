//! Which inputs to try, in what order, and for how long.

use std::time::Duration;

use crate::Problem;
use crate::generate::{Extent, Fill, Recipe, Size};

/// How many inputs a program must pass, however long it takes.
pub const LEAST_CASES: usize = 100;

/// One stage of a stress test: inputs of one kind, and how long to spend on them.
pub(super) struct Stage {
    pub recipes: Vec<Recipe>,
    /// How many of them even a slow program gets.
    pub least: usize,
    /// After those, the stage ends when it has taken this long.
    pub budget: Duration,
}

/// The seconds of the stages, in order.
const SECONDS: [f64; 5] = [9.0, 3.0, 4.0, 2.0, 9.0];

/// The sides of the growing inputs. They rise slowly at first, so that exponential time is caught
/// on a grid that can still be read.
const SIDES: [usize; 13] = [10, 12, 16, 20, 24, 32, 48, 64, 128, 256, 1024, 4096, 16_384];

/// The stages in order. Small inputs come first, since they make the best counter-examples, and the
/// very first is the smallest. Any `duration` is shared out in proportion to [`SECONDS`].
pub(super) fn stages(problem: &Problem, seed: u64, duration: Option<Duration>) -> [Stage; 5] {
    let layout = &problem.layout;
    // Neighbouring seeds start their counts far apart, so that they share no inputs.
    let mut last = seed.rotate_left(20);
    let mut seed = || {
        last = last.wrapping_add(1);
        last
    };
    let patterns: Vec<Recipe> = (0..154).map(|_| Recipe::new(Size::Small, seed())).collect();
    let mut recipe = |(extent, fill)| Recipe { extent, fill, seed: seed() };

    // Most bugs show on plain random grids, so those take every other turn.
    let extents = [(3, 3), (6, 6), (8, 3), (5, 8), (6, 2)].map(|(r, c)| Extent::Exactly(r, c));
    let plain = extents.into_iter().cycle().zip([Fill::Uniform, Fill::Digits].into_iter().cycle());
    let mut small = vec![recipe((Extent::Exactly(1, 1), Fill::Digits))];
    small.extend(plain.map(&mut recipe).zip(patterns).flat_map(<[Recipe; 2]>::from));

    let sides = [4, 5, 7, 6, 8, 9, 12].into_iter();
    let shapes =
        sides.flat_map(|side| Fill::SHAPES.map(|fill| (Extent::Exactly(side, side), fill)));
    let mazes = [5, 6, 7, 8, 10, 16].map(|side| (Extent::Exactly(side, side), Fill::Maze));
    let shapes = shapes.chain(mazes.into_iter().filter(|_| problem.may_wind()));

    // Where a guard compares cells, few paths get through a random grid.
    let has_guards = problem.rulebook().ok().is_none_or(|rulebook| rulebook.keys.has_guards());
    let hard: &[Fill] = if has_guards { &[Fill::DeadEnd, Fill::Lowest, Fill::Snake] } else { &[] };
    let scales = layout.scales.iter().map(|&field| *layout.fields.widest(field).end() as usize);
    let longest = scales.chain([*layout.rows.end(), *layout.cols.end()]).max().unwrap_or(0);
    let growing = SIDES.into_iter().filter(|&side| 2 * side <= longest).flat_map(|side| {
        let fills = [Fill::Uniform].into_iter().chain(hard.iter().copied());
        let squares = fills.map(move |fill| (Extent::Exactly(side, side), fill));
        squares.chain([(Extent::Exactly(side, 1), Fill::Highest)])
    });
    let fills = [Fill::Highest, Fill::Uniform, Fill::Lowest];
    let thin = fills.into_iter().flat_map(|fill| Extent::THIN.map(|extent| (extent, fill)));
    let mut full = [problem.opposed_fills(), &fills, hard].concat();
    let least_full = full.len() - usize::from(has_guards);
    if problem.may_wind() {
        full.extend([Fill::Hairpins, Fill::Maze, Fill::Spiral]);
    }
    // Each pattern is listed only once. A repeated input would not be run again, but it would still
    // be drawn and solved again.
    let mut seen = Vec::new();
    let full = full.into_iter().chain(Fill::PLAIN).filter(|fill| {
        seen.push(*fill);
        !seen[..seen.len() - 1].contains(fill)
    });

    let mut recipes = |kinds: Vec<_>| kinds.into_iter().map(&mut recipe).collect();
    let stages = [
        (small, LEAST_CASES),
        (recipes(shapes.collect()), 2 * Fill::SHAPES.len()),
        (recipes(growing.collect()), 3),
        (recipes(thin.collect()), 3),
        (recipes(full.map(|fill| (Extent::MAX, fill)).collect()), least_full),
    ];
    let scale = duration.map_or(1.0, |total| total.as_secs_f64() / SECONDS.iter().sum::<f64>());
    let mut budgets = SECONDS.into_iter().map(|seconds| Duration::from_secs_f64(seconds * scale));
    stages.map(|(recipes, least)| Stage {
        recipes,
        least,
        budget: budgets.next().unwrap_or_default(),
    })
}

/// Endless further inputs. They make up [`LEAST_CASES`] where the stages gave too few different
/// inputs, and they fill the rest of a long test. If `is_long`, every tenth may be larger.
pub(super) fn reserve(seed: u64, is_long: bool) -> impl Iterator<Item = Recipe> {
    let recipe = move |(number, recipe): (usize, Recipe)| match number % 200 {
        199 if is_long => Recipe { extent: Extent::MAX, ..recipe },
        place if is_long && place % 10 == 9 => Recipe { extent: Extent::UpTo(place), ..recipe },
        _ => recipe,
    };
    Recipe::varied(seed ^ 1 << 40).enumerate().map(recipe)
}

/// Ever larger sides, each with square inputs of the kinds that tend to be slow.
pub(super) fn ladder(seed: u64) -> impl Iterator<Item = (usize, [Recipe; 3])> {
    let fills = [Fill::Lowest, Fill::DeadEnd, Fill::Uniform];
    let recipes =
        move |side| fills.map(|fill| Recipe { extent: Extent::Exactly(side, side), fill, seed });
    [8].into_iter().chain(SIDES).map(move |side| (side, recipes(side)))
}
