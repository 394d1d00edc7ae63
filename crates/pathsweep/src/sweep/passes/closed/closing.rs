//! The move from the bottom row round to the top. It pays its penalty, and for no cell.

use std::ops::Range;

use crate::algebra::{Lane, with_lane};
use crate::area::Area;
use crate::kernel::{Block, Front, Pass, ScoredEnd, Swept};
use crate::runtime::Reporter;
use crate::simd::Prefetch;
use crate::sweep::Sweep;
use crate::sweep::context::Context;
use crate::sweep::lanes::with_sweeper;
use crate::{Result, Sum};

/// The first of the best ends of a finished `sweep`, with the move round to the column `first`.
pub(in super::super) fn best_end(
    sweep: &Sweep,
    first: usize,
    sum: Option<Sum>,
) -> Result<Option<ScoredEnd>> {
    with_lane!(sum, T => best_end_in::<T>(sweep, first))
}

fn best_end_in<T: Lane>(sweep: &Sweep, first: usize) -> Result<Option<ScoredEnd>> {
    let (problem, mut scores) = (sweep.context.problem, Vec::new());
    sweep.each_score(|col, score| scores.push((col, T::from_number(score))));
    let (mut least, mut best) = (T::WALL, None);
    for (last, score) in scores {
        let mut closed: Option<T> = None;
        problem.closing_steps(0, (last, first), &mut |cost| {
            let offer = score.step(T::ZERO, problem.cost(cost));
            closed = closed.filter(|&known| known <= offer).or(Some(offer));
        });
        let Some(closed) = closed else { continue };
        let cell = (problem.rows - 1, last);
        if problem.checked(closed, cell, || true)? < least {
            (least, best) = (closed, Some(ScoredEnd { score: closed.to_number(), cell, state: 0 }));
        }
    }
    Ok(best)
}

/// Makes the closing move into all of `cols` at once, by taking a finished `sweep` through one more
/// row, whose cells are 0. The caller must know that no sum can overflow.
pub(super) fn come_round(
    sweep: &mut Sweep,
    cols: Range<usize>,
    reporter: &mut Reporter,
) -> Result<()> {
    let area = Area { rows: sweep.row..sweep.row + 1, cols };
    with_sweeper!(&mut sweep.sweeper, sweeper => {
        sweep_zeros(&sweep.context, &mut sweeper.front, area, reporter)
    })
}

fn sweep_zeros<T: Swept>(
    context: &Context,
    front: &mut Front<T>,
    area: Area,
    reporter: &mut Reporter,
) -> Result<()> {
    let (cells, ahead) = (&vec![T::ZERO; area.cols.len()], Prefetch::nothing());
    context.blocks.kernel.run(Pass {
        problem: context.problem,
        backend: context.backend,
        block: Block { area, cells, origin: 0, pitch: 0, negate: false, is_in_place: false, ahead },
        local_costs: &[],
        transitions: None,
        front,
        endpoints: &mut context.endpoints.outline(),
        near_start: false,
        expects_walls: false,
        choices: &mut [],
        record: None,
        poll: reporter,
    })?;
    Ok(())
}
