//! Settling one state along a row, a cell at a time.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::PendingState;
use crate::Result;
use crate::algebra::{Lane, MoveCost};
use crate::area::Pos;
use crate::kernel::Endpoints;
use crate::kernel::choices::planes;
use crate::kernel::relax::Pricing;
use crate::problem::Problem;

/// One way in, for the newest row.
#[derive(Clone, Copy)]
pub(super) struct ScalarWay<'a, T: Lane> {
    /// Where in the ring it comes from, at the block's first column.
    pub from: usize,
    pub cost: MoveCost<T>,
    /// Under a local cost, what takes the place of the penalty at each cell. Otherwise it is empty.
    pub rest: &'a [T],
}

/// Some cells of the newest row, in one state.
pub(super) struct RowPart<'a, T> {
    pub problem: &'a Problem<'a>,
    pub endpoints: &'a Endpoints,
    pub pricing: Pricing,
    pub target: &'a PendingState<'a>,
    /// Whether a path may start in every one of these cells.
    pub has_starts: bool,
    /// The row's cell in the block's first column. The fields below count from there.
    pub corner: Pos,
    pub offsets: Range<usize>,
    pub cells: &'a [T],
    /// Where in the ring the scores go.
    pub to: usize,
    /// Where this state's choices go. It is empty unless choices are kept.
    pub choices: &'a mut [u8],
}

impl<T: Lane> RowPart<'_, T> {
    /// Settles the cells in the order of the target's heading. When `ways` is an array, the loop
    /// over it unrolls.
    #[inline(always)]
    pub fn settle<'w>(
        mut self,
        ways: impl AsRef<[ScalarWay<'w, T>]>,
        ring: &mut [T],
    ) -> Result<()> {
        let (ways, ring) = (ways.as_ref(), Cell::from_mut(ring).as_slice_of_cells());
        let Range { start, end } = self.offsets;
        let (cells, scores) = (&self.cells[..end], &ring[self.to..][..end]);
        let openings = self.problem.openings();
        for count in start..end {
            let offset = if self.target.heading < 0 { end - 1 - (count - start) } else { count };
            let cell = cells[offset];
            let (mut best, mut winner) = (T::WALL, 0);
            for (number, way) in ways.iter().enumerate() {
                let score = way.offer(self.pricing, ring[way.from + offset].get(), cell, offset);
                winner = select_unpredictable(score < best, number, winner);
                best = if best < score { best } else { score };
            }
            let best = if self.pricing == Pricing::Cell { best.plus(cell) } else { best };
            if !(best.is_above_floor() && best < T::WALL) {
                let is_open =
                    |way: &ScalarWay<T>| way.is_open(ring[way.from + offset].get(), offset);
                self.check(best, offset, !cell.is_wall() && ways.iter().any(is_open))?;
            }
            let opening = if self.has_starts { openings(cell) } else { T::WALL };
            scores[offset].set(if opening < best { opening } else { best });
            if !self.choices.is_empty() {
                self.write_choice(offset, winner, planes(ways.len()));
            }
        }
        Ok(())
    }

    /// Packs the number of the `winner` as a vector kernel would, in so many `planes`.
    #[inline(always)]
    fn write_choice(&mut self, offset: usize, winner: usize, planes: usize) {
        for plane in 0..planes {
            let bit = (offset / T::LANES * planes + plane) * T::LANES + offset % T::LANES;
            self.choices[bit / 8] |= ((winner >> plane & 1) as u8) << (offset % 8);
        }
    }

    /// Refuses a score that overflowed. A score that is too high does not matter in a cell where a
    /// path may start, since starting beats it.
    #[inline(always)]
    fn check(&self, score: T, offset: usize, is_reached: bool) -> Result<T> {
        let cell = (self.corner.0, self.corner.1 + offset);
        let may_start = || self.target.state == 0 && self.endpoints.may_start_afresh(cell);
        self.problem.checked(score, cell, || is_reached && !may_start())
    }
}

impl<T: Lane> ScalarWay<'_, T> {
    /// What this way offers to the `cell` at an `offset`, from the score `before` it.
    #[inline(always)]
    fn offer(&self, pricing: Pricing, before: T, cell: T, offset: usize) -> T {
        match pricing {
            Pricing::Cell => before,
            Pricing::Weighted => before.step(cell, self.cost),
            Pricing::Local(_) if cell.is_wall() || self.rest[offset].is_wall() => T::WALL,
            Pricing::Local(combine) => {
                let cost = MoveCost { penalty: self.rest[offset].widen(), ..self.cost };
                combine.extend(before, cost.of(cell))
            }
        }
    }

    /// Whether any path comes this way to an `offset`, given the score `before` it.
    #[inline(always)]
    fn is_open(&self, before: T, offset: usize) -> bool {
        !before.is_wall() && self.rest.get(offset).is_none_or(|rest| !rest.is_wall())
    }
}
