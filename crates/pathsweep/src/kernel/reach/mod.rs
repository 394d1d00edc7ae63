//! The engine for `reach`: about linear time in the width, however far a step may shift.
//!
//! ```text
//! best[row][col] = cell + min over the columns j in reach of best[row - 1][j] + penalty(|col - j|)
//! ```
//!
//! With a penalty and no limit on the reach, a row is settled in [`vectors`]. Under any
//! other rules, and where a sum overflows, each cell takes the better of two [`nominees`].

mod carry;
mod divide;
mod envelope;
mod nominees;
#[cfg(test)]
mod tests;
pub(super) mod vectors;

use std::ops::Range;

use nominees::Nominees;
use vectors::{SettleReach, Workspace};

use super::Pass;
use super::choices::write_columns;
use crate::algebra::Lane;
use crate::machine::{Automaton, CostClass, Loops, Machine, Motion, Reach};
use crate::problem::Problem;
use crate::simd::Prefetch;
use crate::{Combine, Result};

/// The bytes of working space for each column, at most.
pub(crate) const COLUMN_BYTES: usize = 128;

/// A row to settle.
pub(crate) struct ReachRow<'a, T> {
    number: usize,
    /// The scores of the row above, from column 0 on into its margin.
    above: &'a [T],
    /// The columns of the row above that may hold scores. All the others are walls.
    span: Range<usize>,
    /// The columns to settle. The cells and the scores begin at the first, and go on past the last.
    cols: Range<usize>,
    cells: &'a [T],
    scores: &'a mut [T],
    ahead: Prefetch,
}

#[inline(never)]
pub(crate) fn sweep<T: Lane>(pass: Pass<T>, settle: Option<SettleReach<T>>) -> Result<()> {
    let Pass { problem, backend, block, front, endpoints, choices, mut record, .. } = pass;
    let reach = problem.machine.motion.reach().expect("the plan chose `jumps` for a `reach`");
    let (cols, margin) = (block.area.cols.clone(), front.margin);
    let mut in_vectors = settle
        .filter(|_| suits_vectors(problem))
        .and_then(|settle| Some((settle, Workspace::new(reach, problem.cols, cols.len())?)));
    let mut nominees = Nominees::new(problem, backend, reach, cols.len());

    for (index, number) in block.area.rows.clone().enumerate() {
        let (span, cells) = (front.span(0), block.row(index));
        front.begin_row(cols.clone());
        let (newest, older) = front.ring.split();
        let (above, scores) = (older.line(1, margin), &mut newest[margin + cols.start..]);
        let ahead = block.ahead.below(index);
        let mut row = ReachRow { number, above, span, cols: cols.clone(), cells, scores, ahead };
        let settled = in_vectors.as_mut().and_then(|(settle, space)| {
            settle(backend, space, &mut row).then(|| &space.winners[..cols.len()])
        });
        let winners = match settled {
            Some(winners) => winners,
            None => nominees.settle(row, endpoints)?,
        };
        write_columns(problem, backend, choices, index, winners);
        endpoints.start_row(problem, number, front, cells, false);
        endpoints.end_row(problem, number, front);
        if let Some(record) = &mut record {
            record.copy_row(index, front);
        }
    }
    Ok(())
}

fn suits_vectors(problem: &Problem) -> bool {
    // The rounding of the vector code depends on the columns that it is given. In a corridor those
    // vary with the blocks, so it takes no corridor.
    let Machine {
        motion: Motion::Reach(Reach { columns: _, penalty: _, power: 1 | 2, must_shift: false }),
        automaton: Automaton::Single(_),
        costs,
        goal: _,
        ceiling: _,
        combine: Combine::Sum,
        scores_start: _,
        starts: _,
        waypoints: _,
        ends: _,
        closed: _,
        transposed: _,
        wraps: false,
        corridor: None,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = problem.machine
    else {
        return false;
    };
    costs.class == CostClass::Weighted && problem.reaches_every_column()
}
