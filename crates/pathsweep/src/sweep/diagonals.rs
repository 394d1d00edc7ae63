//! Time warping of two flat series within a narrow band, which is held by its diagonals.
//!
//! A block of rows is a rectangle, so a block that covers a narrow band is mostly walls. Here a
//! lane is a diagonal of the band, numbered from the lowest. The cells of one anti-diagonal lie on
//! all the even diagonals or on all the odd ones, and do not depend on each other:
//!
//! ```text
//! even[k] = cell + min(even[k], odd[k - 1], odd[k])
//! odd[k]  = cell + min(odd[k], even[k], even[k + 1])
//! ```
//!
//! Their distances come from a stretch of one series and a stretch of the other reversed, so nothing
//! is staged or transposed.

use fearless_simd::prelude::*;

use crate::area::Pos;
use crate::input::{CacheLine, LANES, Series};
use crate::kernel::two_bits;
use crate::machine::{Automaton, Corridor, CostClass, Loops, Machine, Motion, Walls};
use crate::problem::{Feed, Orientation, Outcome, Problem, Task, report};
use crate::runtime::{Reporter, pages};
use crate::simd::{Backend, Element, load, store_planes, vectorize};
use crate::{Combine, Goal, Move, Number, Result, Sum};

/// For each lane of a vector, whether the first move gives the best score; and whether the second does.
type BestMoves = [[u8; 1]; 2];

/// The best path, if the task is one for this kernel and all its choices fit the budget.
pub(super) fn solve(task: &mut Task, problem: &Problem) -> Result<Option<Outcome<Number>>> {
    let Feed::Lazy(feed) = &task.feeds.cells else { return Ok(None) };
    let flat = feed.grid.as_pairwise().and_then(|costs| costs.as_flat());
    let Some(([x, y], is_squared)) = flat else { return Ok(None) };
    let Some(band) = Band::of(problem) else { return Ok(None) };
    let pitch = if task.settings.path { band.vectors } else { 0 };
    let choice_count = band.steps() as u128 * pitch as u128 + band.vectors as u128;
    let needed = choice_count * size_of::<BestMoves>() as u128
        + (2 * band.padded() + 4 * (band.vectors + 2) * LANES) as u128 * size_of::<f64>() as u128;
    let largest = (1.0 + x.largest() + y.largest()).powi(2);
    if task.settings.sum == Some(Sum::F32)
        || largest * band.steps() as f64 >= f64::MAX / 4.0
        || needed > task.budget().for_engine() as u128
    {
        return Ok(None);
    }
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("diagonals on {}", task.settings.backend.name()));
    task.reporter.expect(band.steps() as u64 * band.diagonals.div_ceil(2) as u64);
    let (x, y) = problem.orientation.swap((x, y));
    let mut sweep = DiagonalSweep {
        band,
        is_squared,
        rows: pad(values(x).rev(), band.last_row() + 1 - band.shape.0, f64::WALL, band.padded())?,
        cols: pad(values(y), band.below, f64::FLOOR, band.padded())?,
        choices: pages::try_zeroed(choice_count as usize)?,
        pitch,
    };
    let score = sweep.run(task.settings.backend, task.reporter)?;
    let path = task.settings.path.then(|| band.walk_back(&sweep.choices)).transpose()?;
    Ok(Some(Outcome::Found { score: report(score.into(), Goal::Min, true), path }))
}

/// The open diagonals of a grid, and how they are dealt out to lanes.
#[derive(Clone, Copy)]
struct Band {
    shape: Pos,
    /// How many diagonals are open, and how many of those lie below the main one.
    diagonals: usize,
    below: usize,
    /// How many vectors it takes to give each even diagonal a lane.
    vectors: usize,
    /// Whether the move right comes before the move down. The diagonal one comes first.
    prefers_right: bool,
}

impl Band {
    /// The band of plain time warping from corner to corner, if that is what `problem` is.
    fn of(problem: &Problem) -> Option<Self> {
        let &Machine {
            motion: Motion::Steps(_),
            automaton: Automaton::Single(_),
            ref costs,
            goal: Goal::Min,
            ceiling: None,
            combine: Combine::Sum,
            scores_start: true,
            starts: _,
            ref waypoints,
            ends: _,
            closed: false,
            transposed: _,
            wraps: false,
            corridor: Some(Corridor { radius: Some(radius), spans: None }),
            walls: Walls { value: None, pad_short_rows: false },
            loops: Loops::Never,
            formulas: None,
        } = problem.machine
        else {
            return None;
        };
        let prefers_right = match problem.moves[..] {
            [Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN] => true,
            [Move::DOWN_RIGHT, Move::DOWN, Move::RIGHT] => false,
            _ => return None,
        };
        let ((rows, cols), diagonals) = (problem.shape(), problem.widest_span());
        let is_warping = costs.class == CostClass::Cell
            && waypoints.is_empty()
            && problem.orientation == Orientation::upright(problem.orientation.transposed)
            && (problem.start.hull.corner(), problem.start.hull.shape()) == ((0, 0), (1, 1))
            && problem.end.hull.corner() == (rows - 1, cols - 1);
        // Round the two corners the diagonals run off the grid, and that work is wasted.
        (is_warping && diagonals <= rows.min(cols) / 2).then(|| Self {
            shape: (rows, cols),
            diagonals,
            below: radius + rows.saturating_sub(cols),
            vectors: diagonals.div_ceil(2 * LANES),
            prefers_right,
        })
    }

    /// How many anti-diagonals the grid has. The sweep takes one at each step.
    fn steps(self) -> usize {
        self.shape.0 + self.shape.1 - 1
    }

    /// No lane comes to a later row than this one, which may be off the grid.
    fn last_row(self) -> usize {
        (self.steps() + self.below) / 2
    }

    /// The length of a series, with all the samples off the grid that a lane may come to.
    fn padded(self) -> usize {
        self.last_row() + self.diagonals + 2 * LANES
    }

    fn walk_back(self, choices: &[BestMoves]) -> Result<Vec<Pos>> {
        let (bytes, mut path) =
            (bytemuck::cast_slice(choices), pages::with_capacity(self.steps())?);
        // Bit `n` of `downs` is set if the choice `n` stands for a move that goes down, and bit `n`
        // of `rights` if the move goes right.
        let (downs, rights) = if self.prefers_right { (0b1011, 0b1110) } else { (0b1110, 0b1011) };
        let (mut row, mut col) = (self.shape.0 - 1, self.shape.1 - 1);
        path.push((row, col));
        while row + col > 0 {
            let lane = (col + self.below - row) / 2;
            let bits =
                two_bits::<LANES>(bytes, (row + col) * self.vectors + lane / LANES, lane % LANES);
            (row, col) = (row - (downs >> bits & 1), col - (rights >> bits & 1));
            path.push((row, col));
        }
        path.reverse();
        Ok(path)
    }
}

fn values(series: &Series) -> impl DoubleEndedIterator<Item = f64> {
    (0..series.samples()).map(|sample| series.value(sample, 0))
}

/// The `samples` of a series, with `before` copies of `filler` in front, and more behind to make up
/// the `length`. The two series have opposite infinities as fillers, so that any cell off the grid
/// is a wall.
fn pad(
    samples: impl Iterator<Item = f64>,
    before: usize,
    filler: f64,
    length: usize,
) -> Result<Vec<f64>> {
    let mut padded = pages::with_capacity(length)?;
    padded.resize(before, filler);
    padded.extend(samples);
    padded.resize(length, filler);
    Ok(padded)
}

struct DiagonalSweep {
    band: Band,
    is_squared: bool,
    /// The two series, [padded](pad). That of the rows is reversed.
    rows: Vec<f64>,
    cols: Vec<f64>,
    choices: Vec<BestMoves>,
    /// How far apart the choices of consecutive steps lie. It is 0 if they are not kept.
    pitch: usize,
}

/// The even diagonals, or the odd ones.
struct Half {
    /// The latest score on each of these diagonals, with a vector of walls at either end.
    scores: Vec<CacheLine>,
    /// What is added to each lane's cell: zero in the band, and a wall past it.
    walls: Vec<CacheLine>,
}

impl DiagonalSweep {
    /// Gives the best score.
    fn run(&mut self, backend: Backend, reporter: &mut Reporter) -> Result<f64> {
        let band @ Band { shape, diagonals, below, vectors, .. } = self.band;
        let [mut even, mut odd] = [0, 1].map(|parity| {
            let wall = |lane: usize| if 2 * lane + parity < diagonals { 0.0 } else { f64::WALL };
            let line = |vector| CacheLine(std::array::from_fn(|lane| wall(vector * LANES + lane)));
            Half {
                scores: vec![CacheLine::WALLS; vectors + 2],
                walls: (0..vectors).map(line).collect(),
            }
        });
        // The first cell is entered by a diagonal move, from a path that has no terms.
        *score_on(below, [&mut even, &mut odd]) = 0.0;
        vectorize!(backend, simd => {
            for step in 0..band.steps() {
                match (step + below) % 2 {
                    0 => self.settle::<_, false>(simd, step, &mut even, &odd),
                    _ => self.settle::<_, true>(simd, step, &mut odd, &even),
                }
                reporter.tick(diagonals.div_ceil(2))?;
            }
            Ok(*score_on(shape.1 + below - shape.0, [&mut even, &mut odd]))
        })
    }

    /// Settles the cells whose row and column add up to `step`, which lie on the diagonals of `own`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle<S: Simd, const IS_ODD: bool>(
        &mut self,
        simd: S,
        step: usize,
        own: &mut Half,
        other: &Half,
    ) {
        let (count, shifted) = (self.band.vectors, step + self.band.below);
        let rows = &self.rows[self.band.last_row() - shifted / 2..].as_chunks::<LANES>().0[..count];
        let cols = &self.cols[shifted.div_ceil(2)..].as_chunks::<LANES>().0[..count];
        let (scores, walls) = (&mut own.scores[1..][..count], &own.walls[..count]);
        let (lower, higher) = (
            &other.scores[usize::from(IS_ODD)..][..count],
            &other.scores[usize::from(IS_ODD) + 1..][..count],
        );
        let choices = &mut self.choices[step * self.pitch..][..count];
        for index in 0..count {
            let (diagonal, lower, higher) =
                (scores[index].load(simd), lower[index].load(simd), higher[index].load(simd));
            let (left, up) = match IS_ODD {
                true => (lower, lower.slide::<1>(higher)),
                false => (lower.slide::<{ LANES - 1 }>(higher), higher),
            };
            let best = diagonal.min(left).min(up);
            let second = if self.band.prefers_right { left } else { up };
            store_planes::<_, f64, 2>(
                simd,
                [diagonal.simd_eq(best), second.simd_eq(best)],
                &mut choices[index],
            );
            let gap = load::<_, f64>(simd, &cols[index]) - load::<_, f64>(simd, &rows[index]);
            let cells = if self.is_squared { gap * gap } else { gap.abs() };
            scores[index].0 = (best + (cells + walls[index].load(simd))).to_array();
        }
    }
}

fn score_on(diagonal: usize, halves: [&mut Half; 2]) -> &mut f64 {
    let ([even, odd], lane) = (halves, diagonal / 2);
    let half = if diagonal.is_multiple_of(2) { even } else { odd };
    &mut half.scores[1 + lane / LANES].0[lane % LANES]
}

#[cfg(test)]
mod tests {
    use crate::simd::Backend;
    use crate::tests::cases::pick;
    use crate::tests::coverage::assert_ran;
    use crate::tests::for_seeds;
    use crate::{Engine, Grid, Metric, Move, Pairwise, Preset, Rules, Solver};

    #[test]
    fn a_band_by_diagonals_has_the_tables_score_and_path_to_the_bit() {
        for_seeds(150, |rng| {
            let rows = rng.usize(2..90);
            let cols = pick(rng, &[rows, rows + 1, rows + 9, rows - rows / 4]);
            // Few values make ties.
            let values = pick(rng, &[3, 1000]);
            let [x, y] = [rows, cols].map(|count| -> Vec<f64> {
                (0..count).map(|_| 0.3 * f64::from(rng.u32(..values))).collect()
            });
            let (x, y) = (Grid::new(&x, (rows, 1)).unwrap(), Grid::new(&y, (cols, 1)).unwrap());
            let metric = pick(rng, &[Metric::Euclidean, Metric::SqEuclidean]);
            let costs = Pairwise::new(x, y, metric).unwrap();
            let mut moves = [Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN];
            rng.shuffle(&mut moves[1..]);
            let rules = Rules::from(Preset::Corner).to_builder().moves(moves).transpose(rng.bool());
            let rules = rules.band(pick(rng, &[0, 1, 6, 7, 8, 15, 16])).build().unwrap();
            let expected = Solver::new(&rules).engine(Engine::Table).solve(&costs).unwrap();
            for backend in Backend::all() {
                let solver = Solver::new(&rules).on(backend);
                assert_eq!(solver.solve(&costs).unwrap().best(), expected.best(), "{rules:?}");
                let alone = solver.path(false).solve(&costs).unwrap();
                assert_eq!(alone.best().score(), expected.best().score());
            }
        });
        for backend in Backend::all() {
            assert_ran(&[(&format!("diagonals on {}", backend.name()), 100)]);
        }
    }
}
