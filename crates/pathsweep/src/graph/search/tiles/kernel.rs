//! Relaxing one tile until none of its scores falls.
//!
//! A row is *dirty* if a score in it has fallen and has not been passed on.
//!
//! ```text
//! for each dirty row, going down and up in turn:
//!     repeat until nothing falls: row = min(row, (row + cost) moved left, (row + cost) moved right)
//!     for the row above, and the row below: next = min(next, row + cost, by each of three moves)
//!     and that row is dirty if anything fell
//!     and the same for each leap: a move of two rows or two columns, such as a knight's
//! ```
//!
//! Only dirty rows are touched, so a corridor one cell wide costs no more than a row for each step.

use fearless_simd::prelude::*;

use super::planes::Frame;
use super::row::TileRow;
use super::store::Tile;
use super::{SIDE, least, set_bits};
use crate::algebra::Float;
use crate::problem::{Form, Problem, StepCost};
use crate::simd::{Backend, splat, vectorize};
use crate::{Combine, Move};

/// The cost of leaving each cell of a row by each move, at `[dr + 1][dc + 1]`. It is a wall where
/// the step is forbidden, and for a move that the rules lack.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct RowCosts<T>([[[T; SIDE]; 3]; 3]);

/// The best scores that step out of a tile, into the cells around it.
pub(super) struct Border<T> {
    pub above: [T; SIDE],
    pub below: [T; SIDE],
    /// The columns on either side, each from the corner above the tile to the corner below it.
    pub left: [T; SIDE + 2],
    pub right: [T; SIDE + 2],
}

/// The best scores that leap out of a tile. The tile itself is the middle of this square, and is not used.
pub(super) type Landings<T> = [[T; SIDE + 4]; SIDE + 4];

/// What came of relaxing one tile.
pub(super) struct Relaxation<T> {
    /// A bit for each row that was dirty at some time.
    pub changed: u32,
    pub rows_relaxed: usize,
    pub border: Border<T>,
}

pub(super) struct TileKernel<T: Float> {
    /// Each move, with its cost.
    pub moves: Vec<(Move, StepCost<T>)>,
    combine: Combine,
    has_diagonals: bool,
    backend: Backend,
    /// The costs of each row of the tile being visited. A row is priced when it is first relaxed.
    costs: Vec<RowCosts<T>>,
    frame: Frame,
    leaps: Vec<Move>,
    /// For each row, the cost of leaving its cells by each leap.
    leap_costs: Vec<[T; SIDE]>,
}

impl<T: Float> TileKernel<T> {
    pub fn new(problem: &Problem, costs: Vec<StepCost<T>>, backend: Backend) -> Self {
        let leaps: Vec<_> = problem.moves.iter().copied().filter(|&step| is_leap(step)).collect();
        Self {
            frame: Frame::new(&problem.moves),
            leap_costs: vec![[T::WALL; SIDE]; SIDE * leaps.len()],
            leaps,
            moves: problem.moves.iter().copied().zip(costs).collect(),
            combine: problem.machine.combine,
            has_diagonals: problem
                .moves
                .iter()
                .any(|step| step.dr.abs() == 1 && step.dc.abs() == 1),
            backend,
            costs: vec![RowCosts([[[T::WALL; SIDE]; 3]; 3]); SIDE],
        }
    }

    #[inline(never)]
    pub fn relax(&mut self, mut tile: Tile<T>) -> Relaxation<T> {
        let (row, column) = ([T::WALL; SIDE], [T::WALL; SIDE + 2]);
        let border = Border { above: row, below: row, left: column, right: column };
        let mut relaxation = Relaxation { changed: 0, rows_relaxed: 0, border };
        vectorize!(self.backend, simd => self.relax_rows(simd, &mut tile, &mut relaxation));
        for row in set_bits(relaxation.changed.into()) {
            let (scores, Border { left, right, .. }) = (&tile.scores[row], &mut relaxation.border);
            for dr in if self.has_diagonals { 0..3 } else { 1..2 } {
                let [to_left, _, to_right] = &self.costs[row].0[dr];
                let step =
                    |col: usize, costs: &[T; SIDE]| self.combine.extend(scores[col], costs[col]);
                left[row + dr] = least(left[row + dr], step(0, to_left));
                right[row + dr] = least(right[row + dr], step(SIDE - 1, to_right));
            }
        }
        relaxation
    }

    /// Where the leaps from the `changed` rows of the tile that was just relaxed land outside it.
    pub fn landings(&self, scores: &[[T; SIDE]; SIDE], changed: u32) -> Option<Landings<T>> {
        if self.leaps.is_empty() {
            return None;
        }
        let mut landings = [[T::WALL; SIDE + 4]; SIDE + 4];
        for row in set_bits(changed.into()) {
            for (leap, costs) in self.leaps.iter().zip(&self.leap_costs[row * self.leaps.len()..]) {
                let cols = match leap.dc {
                    _ if row.wrapping_add_signed(leap.dr) >= SIDE => 0..SIDE,
                    ..0 => 0..leap.dc.unsigned_abs(),
                    _ => SIDE - leap.dc.unsigned_abs()..SIDE,
                };
                let line = &mut landings[(row + 2).wrapping_add_signed(leap.dr)];
                for col in cols {
                    let place = &mut line[(col + 2).wrapping_add_signed(leap.dc)];
                    *place = least(*place, self.combine.extend(scores[row][col], costs[col]));
                }
            }
        }
        Some(landings)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn relax_rows<S: Simd>(&mut self, simd: S, tile: &mut Tile<T>, relaxation: &mut Relaxation<T>) {
        let (mut dirty, mut row, mut is_going_down) = (std::mem::take(tile.dirty), 0, true);
        while dirty != 0 {
            let (above, below) = (dirty & ((1 << row) - 1), dirty >> row << row);
            is_going_down = if is_going_down { below != 0 } else { above == 0 };
            row =
                if is_going_down { below.trailing_zeros() } else { above.ilog2() } as usize % SIDE;
            if relaxation.changed & (1 << row) == 0 {
                self.price(simd, tile.planes, (tile.top, row));
            }
            relaxation.changed |= 1 << row;
            relaxation.rows_relaxed += 1;

            let [up, along, down] = &self.costs[row].0;
            let scores = self.along_row(TileRow::load(simd, &tile.scores[row]), along);
            scores.store(&mut tile.scores[row]);
            let next =
                tile.scores.get_mut(row.wrapping_sub(1)).unwrap_or(&mut relaxation.border.above);
            dirty |= u32::from(self.onto_row(simd, scores, up, next)) << row >> 1;
            let next = tile.scores.get_mut(row + 1).unwrap_or(&mut relaxation.border.below);
            dirty |= u32::from(self.onto_row(simd, scores, down, next)) << row << 1;
            dirty &= !(1 << row | 1 << SIDE);
            for (leap, costs) in self.leaps.iter().zip(&self.leap_costs[row * self.leaps.len()..]) {
                let target = row.wrapping_add_signed(leap.dr);
                let Some(next) = tile.scores.get_mut(target) else { continue };
                let (mut offered, old) =
                    (scores.extend(self.combine, costs), TileRow::load(simd, next));
                for _ in 0..leap.dc.unsigned_abs() {
                    offered =
                        if leap.dc < 0 { offered.moved_left() } else { offered.moved_right() };
                }
                old.min(offered).store(next);
                dirty |= u32::from(offered.is_anywhere_below(old)) << target;
            }
        }
    }

    /// The `scores` of a row, after any number of steps along it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn along_row<S: Simd>(
        &self,
        mut scores: TileRow<S, T>,
        costs: &[[T; SIDE]; 3],
    ) -> TileRow<S, T> {
        loop {
            let left = scores.extend(self.combine, &costs[0]).moved_left();
            let offered = left.min(scores.extend(self.combine, &costs[2]).moved_right());
            if !offered.is_anywhere_below(scores) {
                return scores;
            }
            scores = scores.min(offered);
        }
    }

    /// Lowers the `next` row by the steps from `scores`, and tells whether any of it fell.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn onto_row<S: Simd>(
        &self,
        simd: S,
        scores: TileRow<S, T>,
        [left, straight, right]: &[[T; SIDE]; 3],
        next: &mut [T; SIDE],
    ) -> bool {
        let mut offered = scores.extend(self.combine, straight);
        if self.has_diagonals {
            offered = offered.min(scores.extend(self.combine, left).moved_left());
            offered = offered.min(scores.extend(self.combine, right).moved_right());
        }
        let old = TileRow::load(simd, next);
        old.min(offered).store(next);
        offered.is_anywhere_below(old)
    }

    /// Works out the costs of leaving `row`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn price<S: Simd>(&mut self, simd: S, planes: &[T], (top, row): (usize, usize)) {
        let (frame, mut leap) = (self.frame, row * self.leaps.len());
        for (step, cost) in &self.moves {
            let entered = (
                frame.after(frame.place((row, 0)), *step),
                (top + row).wrapping_add_signed(step.dr),
            );
            let total = costs_into(simd, (frame, planes), entered, cost);
            if is_leap(*step) {
                total.store(&mut self.leap_costs[leap]);
                leap += 1;
            } else {
                total.store(&mut self.costs[row].0[(step.dr + 1) as usize][(step.dc + 1) as usize]);
            }
        }
    }

    /// For each cell of a tile whose scores are final, the number, from 1, of a move that comes from a
    /// lower score and arrives at just the cell's own. The `scores` are laid out as one of the `planes` is.
    #[inline(never)]
    pub fn tight_steps(&self, (planes, scores): (&[T], &[T]), top: usize) -> [[T; SIDE]; SIDE] {
        let (frame, mut found) = (self.frame, [[T::ZERO; SIDE]; SIDE]);
        vectorize!(self.backend, simd => for (row, found) in found.iter_mut().enumerate() {
            let first = frame.place((row, 0));
            let (own, walls) = (TileRow::load(simd, &scores[first..]), splat(simd, T::WALL));
            let mut numbers = TileRow::splat(simd, T::from(NO_STEP));
            for (number, (step, cost)) in (1..=self.moves.len() as u8).zip(&self.moves) {
                let before = &scores[frame.after(first, Move::new(-step.dr, -step.dc))..];
                let before = before.first_chunk().expect("a row is whole");
                let arriving = costs_into(simd, (frame, planes), (first, top + row), cost).extend(self.combine, before);
                let number = splat(simd, T::from(number));
                let tight = arriving.zip(own, #[inline(always)] |arriving, own| arriving.simd_le(own).select(number, walls));
                let lower = TileRow::load(simd, before).zip(own, #[inline(always)] |before, own| before.simd_lt(own).select(number, walls));
                numbers = numbers.min(tight.zip(lower, #[inline(always)] |a, b| a.max(b)));
            }
            numbers.store(found);
        });
        found
    }
}

/// Stands for the number of a tight step, at a cell that has none.
pub(super) const NO_STEP: u8 = u8::MAX;

/// The `cost` of a step into each cell of a row, rounded as [`StepCost::of`] does. The cells begin
/// at the `first` place of the planes, and lie in this `row` of the grid.
#[cfg_attr(not(debug_assertions), inline(always))]
fn costs_into<S: Simd, T: Float>(
    simd: S,
    (frame, planes): (Frame, &[T]),
    (first, row): (usize, usize),
    cost: &StepCost<T>,
) -> TileRow<S, T> {
    let (entered, mut total) =
        (TileRow::load(simd, &planes[first..]), TileRow::splat(simd, cost.constant));
    for term in cost.terms_in(row) {
        let operand = TileRow::load(simd, &planes[frame.operand(first, term.operand)..]);
        let value = match term.form {
            Form::Alone => operand,
            Form::Sum => operand.zip(
                entered,
                #[inline(always)]
                |a, b| a + b,
            ),
            Form::Difference => operand.zip(
                entered,
                #[inline(always)]
                |a, b| (a - b).abs(),
            ),
        };
        let factor = splat(simd, term.factor);
        total = total.zip(
            value,
            #[inline(always)]
            |total, value| factor * value + total,
        );
    }
    // No cost overflows, so one that is not finite has read a wall.
    let walls = splat(simd, T::WALL);
    total.zip(
        total,
        #[inline(always)]
        |cost, _| cost.abs().simd_lt(walls).select(cost, walls),
    )
}

#[inline(always)]
fn is_leap(step: Move) -> bool {
    step.dr.abs().max(step.dc.abs()) > 1
}
