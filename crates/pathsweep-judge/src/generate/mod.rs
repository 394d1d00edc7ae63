//! Valid inputs, repeatable by seed, in shapes that expose bugs.

mod fill;
mod given;
mod maze;
mod random;

use std::ops::RangeInclusive;

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{ErrorKind, Result};

pub(crate) use fill::Fill;
use random::Random;

use crate::problem::{Cases, InputLayout, Shape};
use crate::{Case, Problem, invalid};

const MOST_CELLS: usize = 1 << 26;
const ATTEMPTS: usize = 40;

/// How large an input to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Small enough to work through by hand.
    Small,
    /// As long as the problem allows one way, and as short as it allows the other.
    Thin,
    /// As large as the problem allows.
    Max,
}

/// An input, with the right output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// The cases of the input.
    pub cases: Vec<Case>,
    /// The right output.
    pub answer: String,
}

impl Problem {
    /// The test that `seed` stands for. Seeds that follow each other go through every pattern.
    pub fn generate(&self, size: Size, seed: u64) -> Result<Test> {
        self.recipe(size, seed).make(self)
    }

    /// The input of the test that [`generate`](Self::generate) gives. This works even for a problem
    /// with no rules.
    pub fn generate_input(&self, size: Size, seed: u64) -> Result<Vec<Case>> {
        Ok(self.recipe(size, seed).draw(self)?.0)
    }

    pub(crate) fn recipe(&self, size: Size, seed: u64) -> Recipe {
        let recipe = Recipe::new(size, seed);
        let allow = self.rules().ok().and_then(|rules| rules.formulas()?.allow.as_ref());
        let compares_cells = allow.is_some_and(|test| test.reads("prev"));
        let fill = match recipe.fill {
            // A grid of characters has too few values to bait a greedy choice, so a winding maze is
            // the trap.
            Fill::Trap if self.layout.alphabet.is_some() && self.may_wind() => Fill::Maze,
            // Where `allow` reads the cell left, as a test of heights does, hardly any path gets
            // through the plain patterns.
            Fill::Trap | Fill::Uniform | Fill::Extremes if compares_cells => Fill::Hillside,
            Fill::Highest if compares_cells => Fill::Slope,
            Fill::Needles if compares_cells => Fill::Spiral,
            Fill::Lane if compares_cells => Fill::Snake,
            Fill::NearHighest if compares_cells => Fill::Trail,
            fill => fill,
        };
        Recipe { fill, ..recipe }
    }

    /// The patterns that set one array of numbers against another, if a case has several.
    pub(crate) fn opposed_fills(&self) -> &'static [Fill] {
        let arrays = self.layout.fields.all.iter().filter(|it| !it.is_number() && !it.is_text());
        if arrays.count() > 1 { &[Fill::LowThenHigh, Fill::HighThenLow] } else { &[] }
    }

    /// Whether a path may go in any direction, as far as the file tells.
    pub(crate) fn may_wind(&self) -> bool {
        self.layout.has_grid() && self.rules().ok().is_none_or(|rules| rules.can_loop())
    }
}

/// The shape to aim for. Each number is first brought within the problem's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Any shape with at most so many rows and columns.
    UpTo(usize),
    Exactly(usize, usize),
}

impl Extent {
    pub const MAX: Self = Self::Exactly(usize::MAX, usize::MAX);
    pub const THIN: [Self; 2] = [Self::Exactly(usize::MAX, 1), Self::Exactly(1, usize::MAX)];

    /// The shapes of small inputs. Their count has no factor in common with that of `Fill::PLAIN`,
    /// so successive seeds pair every shape with every pattern.
    const SMALL: [Self; 7] = [
        Self::Exactly(4, 4),
        Self::Exactly(1, 1),
        Self::UpTo(4),
        Self::Exactly(1, 6),
        Self::UpTo(6),
        Self::Exactly(6, 1),
        Self::UpTo(8),
    ];

    /// The rows and the columns to aim for, whatever the limits.
    fn aim(self, random: &mut Random) -> (usize, usize) {
        match self {
            Self::UpTo(most) => (random.size(2, most), random.size(2, most)),
            Self::Exactly(rows, cols) => (rows, cols),
        }
    }
}

impl InputLayout {
    /// The shape within the limits that is nearest to this one.
    fn nearest_shape(&self, (rows, cols): (usize, usize), random: &mut Random) -> (usize, usize) {
        let clamp = |size: usize, to: &RangeInclusive<usize>| size.clamp(*to.start(), *to.end());
        let (least_rows, least_cols) = (*self.rows.start(), *self.cols.start());
        let most = self.max_cells;
        if self.shape != Shape::Rectangle {
            let area = if self.shape == Shape::Square { most } else { most.saturating_mul(2) };
            let side = clamp(rows, &self.rows).min(area.isqrt());
            let side = side - usize::from(self.cells((side, side)) > most);
            return (side, side);
        }
        let (mut rows, cols) = (clamp(rows, &self.rows), clamp(cols, &self.cols));
        if self.cells((rows, cols)) > most {
            // `max-cells` does not allow both sizes at once, so pick a tall, square or wide grid.
            let wish = random.pick(&[rows, most.isqrt(), most / cols]);
            rows = wish.clamp(least_rows, rows.min(most / least_cols));
        }
        (rows, cols.min(most / rows))
    }
}

/// All that is needed to make a test again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub extent: Extent,
    pub fill: Fill,
    pub seed: u64,
}

impl Recipe {
    pub fn new(size: Size, seed: u64) -> Self {
        fn cycle<T: Copy>(items: &[T], seed: u64) -> T {
            items[(seed % items.len() as u64) as usize]
        }
        let extent = match size {
            Size::Small => cycle(&Extent::SMALL, seed),
            Size::Thin => cycle(&Extent::THIN, seed),
            Size::Max => Extent::MAX,
        };
        Self { extent, fill: cycle(&Fill::PLAIN, seed), seed }
    }

    /// An endless stream of small inputs of every kind, whose sides grow to at most 12.
    pub fn varied(seed: u64) -> impl Iterator<Item = Self> {
        // The seed is scrambled, so that neighbouring seeds share no inputs.
        let mut random = Random(!seed.rotate_left(20));
        (0..).map(move |number: usize| {
            let most = (3 + number / 40).min(random.pick(&[5, 6, 8, 12]));
            let fills =
                [&[Fill::Uniform, Fill::Digits, Fill::Strewn][..], &Fill::SHAPES, &Fill::PLAIN];
            let fills = random.pick(&[fills[0], fills[0], fills[1], fills[2]]);
            Self { extent: Extent::UpTo(most), fill: random.pick(fills), seed: random.next() }
        })
    }

    /// The test, for a problem that has rules.
    pub fn make(self, problem: &Problem) -> Result<Test> {
        problem.rulebook()?;
        let (cases, answer) = self.draw(problem)?;
        Ok(Test { cases, answer: answer.expect("there are rules") })
    }

    /// The cases of the test, and their answer if the problem has rules. Cases that break a promise
    /// or have no answer are drawn again.
    pub fn draw(self, problem: &Problem) -> Result<(Vec<Case>, Option<String>)> {
        let mut random = Random(self.seed);
        let mut fault = Phrase::from("");
        for attempt in 0..ATTEMPTS {
            // Retries change the pattern first, then the shape. The last ones take the largest
            // shape, which holds any cell that the rules name.
            let fill = if attempt == 0 { self.fill } else { random.pick(&Fill::PLAIN) };
            let extent = match (attempt, self.extent) {
                (..4, extent) | (..20, extent @ Extent::MAX) => extent,
                (..36, _) => Extent::UpTo(attempt),
                _ => Extent::MAX,
            };
            let wall = problem.layout.wall.filter(|_| attempt % 4 != 3);
            let cases = Self { extent, fill, ..self }.cases(problem, wall, &mut random)?;
            let cases = cases.into_iter().map(|case| with_few_paths(problem, case, &mut random));
            let cases = cases.collect::<Result<Vec<_>>>()?;
            match problem.valid_answer(&cases) {
                Ok(answer) => return Ok((cases, answer)),
                // Retrying with a smaller input would let a slow program pass.
                Err(error) if error.kind() == ErrorKind::Memory => {
                    return Err(error.instead_of("memory", "lower the problem's limits"));
                }
                Err(error) => fault = error.message().cause.clone(),
            }
        }
        Err(invalid(phrase!(
            "{id}: none of {attempts} generated inputs has an answer ({fault}); narrow [input] to \
             what the rules and any `require` suit, or give `no-path` under [output]",
            id = problem.id(),
            attempts = ATTEMPTS,
            fault
        )))
    }

    fn cases(self, problem: &Problem, wall: Option<i64>, random: &mut Random) -> Result<Vec<Case>> {
        let layout = &problem.layout;
        let jumps = problem.rules().ok().and_then(|rules| rules.formulas()).map(|own| &own.jumps);
        let jumps_by_value =
            jumps.into_iter().flatten().flatten().flatten().any(|it| it.reads("prev"));
        // Small cases after the first catch state that is not reset.
        let count = if layout.cases == Cases::One { 1 } else { random.size(1, 3) };
        let case = |index| {
            let (extent, fill) = match index {
                0 => (self.extent, self.fill),
                _ => (Extent::UpTo(5), random.pick(&Fill::PLAIN)),
            };
            let is_short = jumps_by_value && [Fill::Digits, Fill::Ties, Fill::Trap].contains(&fill);
            let (fill, aim) = (if is_short { Fill::Short } else { fill }, extent.aim(random));
            let shape = if layout.has_grid() { layout.nearest_shape(aim, random) } else { (0, 0) };
            let mut cells = cells(layout, shape, fill, wall, random)?;
            let given = given::draw(layout, shape, aim, fill, random)?;
            given::place_marks(layout, shape, &mut cells, &given, random);
            layout.mended(shape, cells, given)
        };
        (0..count).map(case).collect::<Result<_>>().map_err(|error| error.within(problem.id()))
    }
}

/// The cells of a grid in reading order: those of `fill`, and in most grids some of `wall`.
fn cells(
    layout: &InputLayout,
    (rows, cols): (usize, usize),
    fill: Fill,
    wall: Option<i64>,
    random: &mut Random,
) -> Result<Vec<i64>> {
    if rows == 0 {
        return Ok(Vec::new());
    }
    if rows.saturating_mul(cols) > MOST_CELLS {
        return Err(invalid(phrase!(
            "a {rows} x {cols} grid is over the {most} cells that can be generated; lower \
             its sizes, or give `max-cells`",
            rows,
            cols,
            most = MOST_CELLS
        )));
    }
    let paint = fill.painter(layout.values.clone(), layout.wall, (rows, cols), random);
    let wall = wall.filter(|_| ![Fill::Maze, Fill::Hairpins].contains(&fill) && !random.one_in(3));
    let odds = random.pick(&[5, 12, 4 * (rows + cols)]);
    let row = |row| -> Vec<i64> {
        let cell =
            |col| wall.filter(|_| random.one_in(odds)).unwrap_or_else(|| paint(row, col, random));
        (0..layout.width(row, cols)).map(cell).collect()
    };
    Ok((0..rows).flat_map(row).collect())
}

/// `case`, with just enough more walls to keep the promise `max-count`. Drawing again would not
/// do: a large grid nearly always has far too many paths, or none.
fn with_few_paths(problem: &Problem, case: Case, random: &mut Random) -> Result<Case> {
    let layout = &problem.layout;
    let Some(wall) = layout.wall else { return Ok(case) };
    if problem.count_breach(&case)?.is_none() {
        return Ok(case);
    }
    let values = case.values();
    let mut order: Vec<usize> = (1..values.len() - 1).collect();
    random.shuffle(&mut order);
    let with_walls = |count: usize| {
        let mut values = values.clone();
        order[..count].iter().for_each(|&index| values[index] = wall);
        layout.mended(case.shape(), values, case.given.clone())
    };
    let (mut too_few, mut enough) = (0, order.len());
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        match problem.count_breach(&with_walls(middle)?)? {
            Some(_) => too_few = middle,
            None => enough = middle,
        }
    }
    with_walls(enough)
}
