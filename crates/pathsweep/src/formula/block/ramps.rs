//! Values that take no pass: the same in every lane, or rising evenly along them as an index does.

use std::ops::Range;

use super::BlockEvaluator;
use crate::Number;
use crate::algebra::Float;
use crate::formula::Binary;

/// How many lanes at either end may be put in doubt, so that the rest stay a ramp.
const EDGE_LANES: i64 = 3;

/// A value for each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lanes {
    Same(Number),
    /// The integer in the first lane, and how much each further lane adds.
    Ramp(i64, i64),
    /// The values follow no pattern, and are in the operation's [plane](BlockEvaluator::plane).
    Varied,
}

impl Lanes {
    pub fn ramp(first: i64, step: i64) -> Self {
        if step == 0 { Self::Same(first.into()) } else { Self::Ramp(first, step) }
    }

    pub(super) fn as_ramp(self) -> Option<(i64, i64)> {
        match self {
            Self::Same(Number::Int(value)) => Some((value, 0)),
            Self::Ramp(first, step) => Some((first, step)),
            _ => None,
        }
    }
}

impl<T: Float> BlockEvaluator<'_, T> {
    /// What an operator makes of two ramps, if that is a ramp again.
    pub(super) fn on_ramps(
        &mut self,
        operator: Binary,
        left: Lanes,
        right: Lanes,
    ) -> Option<Lanes> {
        let ((a, a_step), (b, b_step)) = (left.as_ramp()?, right.as_ramp()?);
        let last = self.count as i64 - 1;
        let order_at = |lane: i64| (a + lane * a_step).cmp(&(b + lane * b_step));
        let order = order_at(last / 2);
        // A test of a neighbour's index differs only at the edge of the grid. Those few lanes are
        // put in doubt, for the caller to take one by one.
        let edges = (0..EDGE_LANES).flat_map(|lane| [lane, last - lane]);
        let inset = if last > 8 * EDGE_LANES { EDGE_LANES } else { 0 };
        let is_one_order = [inset, last - inset].map(order_at) == [order; 2];
        let differs = |lane| match operator {
            Binary::Min | Binary::Max => order_at(lane) != order && order_at(lane).is_ne(),
            _ => operator.is_comparison() && order_at(lane) != order,
        };
        for lane in edges.filter(|&lane| is_one_order && inset > 0 && differs(lane)) {
            self.doubt(lane as usize);
        }
        Some(match operator {
            Binary::Add => Lanes::ramp(a + b, a_step + b_step),
            Binary::Subtract => Lanes::ramp(a - b, a_step - b_step),
            Binary::Multiply if a_step == 0 || b_step == 0 => {
                Lanes::ramp(a.checked_mul(b)?, (a * b_step).checked_add(b * a_step)?)
            }
            Binary::Min | Binary::Max if is_one_order => {
                if order.is_lt() == (operator == Binary::Min) { left } else { right }
            }
            _ if operator.is_comparison() && is_one_order => {
                Lanes::Same(operator.apply((order as i64).into(), 0.into()).ok()?)
            }
            _ => return None,
        })
    }
}

/// Those of the `lanes` in which the ramp's value lies in `0..end`.
pub(crate) fn inside(lanes: Range<usize>, (first, step): (i64, i64), end: usize) -> Range<usize> {
    let last = end as i64 - 1;
    let (low, high) = match step {
        0 if (0..=last).contains(&first) => return lanes,
        0 => (1, 0),
        1.. => (-first.div_euclid(step), (last - first).div_euclid(step)),
        _ => (-(last - first).div_euclid(-step), first.div_euclid(-step)),
    };
    let start = low.clamp(lanes.start as i64, lanes.end as i64);
    start as usize..(high + 1).clamp(start, lanes.end as i64) as usize
}
