//! The arithmetic that joins a table from the starts to one from the ends, in place.

use std::cell::Cell;

use crate::algebra::{Lane, Value};
use crate::area::Pos;
use crate::input::{Cells, Strides, with_cells, zip_cells};
use crate::simd::Element;
use crate::{Combine, Goal, Grid, Rules, ScoreTable, Scores};

/// A table that begins as the best scores from the starts, and is turned in place into the best
/// scores through each cell.
pub(super) struct ThroughTable<'a> {
    pub table: ScoreTable,
    rules: &'a Rules,
    has_overflowed: Cell<bool>,
}

impl<'a> ThroughTable<'a> {
    pub fn new(table: ScoreTable, rules: &'a Rules) -> Self {
        Self { table, rules, has_overflowed: Cell::new(false) }
    }

    /// The table, unless a sum overflowed.
    pub fn finish(self) -> Option<ScoreTable> {
        (!self.has_overflowed.get()).then_some(self.table)
    }

    /// Subtracts each of a block of the input's `cells` from its score.
    pub fn take_off(&mut self, (top, left): Pos, cells: Grid<'_>) {
        let (pitch, overflow) = (self.table.shape.1, &self.has_overflowed);
        let (first, shape) = (top * pitch + left, cells.shape());
        with_cells!(cells.cells, values => match &mut self.table.scores {
            Scores::Float(out) => zip_cells((values, cells.layout), shape, (&mut out[first..], pitch), |cell, score| {
                *score -= if score.is_finite() { Value::to_f64(cell) } else { 0.0 };
            }),
            Scores::Int(out) => zip_cells((values, cells.layout), shape, (&mut out[first..], pitch), |cell, score| {
                if !score.is_wall() {
                    *score = exact_sum(*score, i64::from_cell(cell, true), overflow);
                }
            }),
        });
    }

    /// Joins a block of the scores from the ends, as an engine has them, to those from the starts.
    pub fn join(&mut self, corner: Pos, scores: Grid<'_>) {
        match scores.cells {
            Cells::F32(values) => self.join_lanes(corner, (values, scores.layout), scores.shape()),
            Cells::F64(values) => self.join_lanes(corner, (values, scores.layout), scores.shape()),
            Cells::I64(values) => self.join_lanes(corner, (values, scores.layout), scores.shape()),
            _ => unreachable!("scores are in a lane type"),
        }
    }

    fn join_lanes<T: Lane + Value>(
        &mut self,
        (top, left): Pos,
        scores: (&[T], Strides),
        shape: Pos,
    ) {
        let (pitch, overflow) = (self.table.shape.1, &self.has_overflowed);
        let (first, is_max) = (top * pitch + left, self.rules.goal == Goal::Max);
        let (is_sum, sign) = (self.rules.combine == Combine::Sum, 1.0.negate_if(is_max));
        match &mut self.table.scores {
            Scores::Float(out) if is_sum => {
                let has_overflowed =
                    zip_rows(scores, shape, (&mut out[first..], pitch), |on, there| {
                        let (on, before) = (Value::to_f64(on), *there);
                        *there = before + on * sign;
                        on.is_finite() & before.is_finite() & !there.is_finite()
                    });
                overflow.set(overflow.get() | has_overflowed);
            }
            Scores::Float(out) => {
                zip_cells(scores, shape, (&mut out[first..], pitch), |on, there| {
                    *there = Value::to_f64(on).max(*there * sign) * sign + 0.0;
                });
            }
            Scores::Int(out) => {
                zip_cells(scores, shape, (&mut out[first..], pitch), |on, there| {
                    let whole =
                        || on.to_number().to_i64().unwrap_or_else(|| Value::to_f64(on) as i64);
                    *there = match (is_sum, is_max) {
                        _ if on.is_wall() || there.is_wall() => i64::WALL,
                        (true, _) => exact_sum(*there, whole().negate_if(is_max), overflow),
                        (false, false) => whole().max(*there),
                        (false, true) => (-whole()).min(*there),
                    };
                })
            }
        }
    }
}

/// `a + b`. Sets `overflow` if the sum is outside the range of a score.
#[inline(always)]
fn exact_sum(a: i64, b: i64, overflow: &Cell<bool>) -> i64 {
    let sum = a.saturating_add(b);
    if sum.is_wall() || !sum.is_above_floor() {
        overflow.set(true);
    }
    sum
}

/// [`zip_cells`], telling whether any visit gave true. Rows that run backwards are vectorised too.
#[inline(always)]
fn zip_rows<C: Copy, T>(
    (cells, layout): (&[C], Strides),
    (rows, cols): Pos,
    (out, pitch): (&mut [T], usize),
    visit: impl Fn(C, &mut T) -> bool,
) -> bool {
    let any = Cell::new(false);
    if layout.col_stride.abs() != 1 {
        zip_cells((cells, layout), (rows, cols), (out, pitch), |cell, place| {
            any.set(any.get() | visit(cell, place))
        });
        return any.get();
    }
    let step = |any: bool, (&cell, place): (&C, &mut T)| any | visit(cell, place);
    (0..rows).zip(out.chunks_mut(pitch)).fold(false, |any, (row, line)| match layout.col_stride {
        1 => cells[layout.index(row, 0)..][..cols].iter().zip(line).fold(any, step),
        _ => cells[layout.index(row, cols - 1)..][..cols].iter().rev().zip(line).fold(any, step),
    })
}
