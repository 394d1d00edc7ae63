//! The soft minimum and its gradient on vectors, for plain moves such as those of time warping.
//!
//! The grid is cut into strips of rows. A lane is a row, and each lags the one above, so that the
//! cells of one step do not depend on each other.
//!
//! ```text
//! for each strip, downwards:  masses of its last rows = sweep(masses of the rows above it)
//! for each strip, upwards:    pass the chances back through it, by the share of each way in
//! ```
//!
//! The shares of the last few strips are kept on the way down. The other strips are swept again to
//! find their shares.

mod lanes;
mod slant;
mod strip;

use lanes::{LANES, Masses, StripLanes};
use slant::{Slant, strips};
use strip::{Edge, Stop, StripFold};

use crate::algebra::{Mass, SoftMin};
use crate::area::Area;
use crate::graph::Gradient;
use crate::machine::{Automaton, CostClass, Loops, Machine, Motion};
use crate::problem::{Feed, Problem, Task};
use crate::{Combine, Result};

/// With fewer rows than this, so many lanes would be idle that a plain fold is as quick.
const FEWEST_ROWS: usize = 8;
/// More shares than this would leave the cache, and take as long to read as to work out again.
const MOST_KEPT_BYTES: u128 = 1 << 20;

/// The mass of all the legal paths, with the derivatives of their soft minimum entered in `gradient`.
/// It is `None`, and `gradient` is untouched, if strips do not serve the task, whose input must be held.
pub(crate) fn soft_by_strips(
    task: &mut Task,
    soft: SoftMin,
    gradient: Option<&mut Gradient>,
) -> Result<Option<Mass>> {
    let spelled_out = task.problem()?.spell_out_reach();
    let problem = &Problem::new(
        spelled_out.as_ref().unwrap_or(task.machine),
        task.orientation,
        task.shape(),
    )?;
    let is_served = serves(problem.machine) && problem.rows >= FEWEST_ROWS;
    let Some((slant, ways)) = is_served.then(|| Slant::new(problem)).flatten() else {
        return Ok(None);
    };
    let needs = StripNeeds::new(task, problem, slant);
    let count = problem.rows.div_ceil(LANES);
    let (spacing, kept) = match gradient {
        Some(_) => needs.for_gradient(task, count)?,
        None => task.budget().afford("a strip of this grid", needs.for_score).map(|_| (0, 0))?,
    };
    let unkept_rows = (count - kept) * LANES;
    let again =
        problem.open_cells(unkept_rows.min(problem.rows)).saturating_mul(spacing.min(2) as u64);
    task.reporter.expect(problem.open_cells(problem.rows).saturating_add(again));

    let depth = problem.depth();
    let mut fold = StripFold::new(problem, soft, task.settings.backend, (slant, ways), kept)?;
    // Each checkpoint is the number of a strip, with the edge above it.
    let (mut total, mut checkpoints, mut edge) =
        (Mass::NONE, Vec::new(), Edge::filled(Mass::NONE, depth, 0..0));
    for (number, strip) in strips(problem).enumerate() {
        if !fold.load(task, &strip)? {
            return Ok(None);
        }
        let is_kept = number + kept >= count;
        let below = fold.advance(&strip, &edge, &mut total, is_kept);
        let above = std::mem::replace(&mut edge, below);
        if spacing > 0 && !is_kept && number % spacing == 0 {
            checkpoints.push((number, above));
        }
    }
    let Some(gradient) = gradient else { return Ok(Some(total)) };

    let strips: Vec<Area> = strips(problem).collect();
    let mut chances = Edge::filled(0.0, depth, 0..0);
    for (due, strip) in strips.iter().enumerate().rev() {
        while let Some(&(number, ref above)) = checkpoints.last().filter(|_| due + kept < count) {
            fold.load(task, &strips[number])?;
            let below = fold.advance(&strips[number], above, &mut { total }, number == due);
            if number == due {
                checkpoints.pop();
                break;
            }
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("edge found again"));
            checkpoints.push((number + 1, below));
        }
        let mut above = Edge::filled(0.0, depth, strips[due.saturating_sub(1)].cols.clone());
        fold.retreat(strip, total, (&chances, &mut above), gradient);
        chances = above;
    }
    Ok(Some(total))
}

/// Whether a cell has one node, and a step pays only for the cell that it enters.
fn serves(machine: &Machine) -> bool {
    let Machine {
        motion: Motion::Steps(_),
        automaton: Automaton::Single(_),
        costs,
        goal: _,
        ceiling: _,
        combine: Combine::Sum,
        scores_start: _,
        starts: _,
        waypoints,
        ends: _,
        closed: false,
        transposed: _,
        wraps: false,
        corridor: _,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = machine
    else {
        return false;
    };
    costs.class <= CostClass::Weighted && waypoints.is_empty()
}

/// Sizes of memory, in bytes.
struct StripNeeds {
    /// What a sweep for the score alone takes.
    for_score: u128,
    /// What it takes to keep the shares of one strip for the way back.
    shares: u128,
    /// What the masses of one [`Edge`] take.
    edge: u128,
}

impl StripNeeds {
    fn new(task: &Task, problem: &Problem, slant: Slant) -> Self {
        let bytes = |count: usize, size: usize| count as u128 * size as u128;
        // Any other feed makes a copy of the strip, with a flag for each wall.
        let copies = if matches!(task.feeds.cells, Feed::View(_)) { 1 } else { 3 };
        let (end_rows, end_cols) = problem.end.hull.shape();
        let edge = bytes(slant.width, problem.depth() * size_of::<Mass>());
        let for_score = bytes(slant.len(), copies * size_of::<f64>())
            + bytes(2 * slant.lead + problem.moves.len(), size_of::<Masses>())
            + 3 * edge;
        let shares =
            bytes(slant.steps((LANES, slant.width)), problem.moves.len() * size_of::<StripLanes>())
                + bytes(end_cols.min(slant.width), 2 * end_rows.min(LANES) * size_of::<Stop>());
        Self { for_score, shares, edge }
    }

    /// How many strips apart the checkpoints are to be, and how many strips are to keep their
    /// shares. If a checkpoint for every strip would pass the budget, the edges between checkpoints
    /// are found again on the way back, which takes a further sweep.
    fn for_gradient(&self, task: &Task, strips: usize) -> Result<(usize, usize)> {
        let fixed = self.for_score + self.shares + (2 * strips * size_of::<Area>()) as u128;
        let bytes =
            |spacing: usize| fixed + (strips.div_ceil(spacing) + spacing) as u128 * self.edge;
        let spacing =
            if bytes(1) <= task.budget().for_engine() as u128 { 1 } else { strips.isqrt() };
        let budget = task.budget().afford("the gradient of this grid", bytes(spacing))?;
        let spare = (budget.for_engine() as u128).saturating_sub(bytes(spacing));
        Ok((spacing, strips.min(1 + (spare.min(MOST_KEPT_BYTES) / self.shares) as usize)))
    }
}
