//! A row under a linear penalty and no limit on the reach, by carrying the best column along it.
//!
//! Each further column costs the same. So of all the columns to one side of a vector of cells, one is
//! the best for every lane.
//!
//! ```text
//! for each vector of cells:              try its own columns
//! for each vector of cells, rightwards:  try the column that is carried from the left
//! for each vector of cells, leftwards:   try the column that is carried from the right
//! ```

use fearless_simd::prelude::*;

use super::ReachRow;
use super::vectors::{Winners, Workspace};
use crate::algebra::Float;
use crate::simd::{MOST_LANES, lane_numbers, splat, whole};

impl<T: Float> Workspace<T> {
    /// Fills `self.bests` with the best way into each cell of `row`, under a linear penalty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn carry<S: Simd>(&mut self, simd: S, row: &ReachRow<T>) {
        let (lanes, count) =
            (lane_numbers::<S, T>(simd), splat(simd, whole::<T>(T::LANES as isize)));
        let (from_left, from_right) =
            ((lanes + T::from(1_u8)) * self.penalty, (count - lanes) * self.penalty);
        let (across, mut from_lane) = (count * self.penalty, [lanes; MOST_LANES]);
        for (lane, penalties) in (0_u8..).zip(&mut from_lane) {
            *penalties = (lanes - T::from(lane)).abs() * self.penalty;
        }
        let bests = &mut self.bests[..];
        let columns = T::vectors(&self.columns[row.cols.start..]);
        let above = T::vectors(&row.above[row.cols.start..]).iter().zip(columns);

        for (best, (scores, columns)) in bests.iter_mut().zip(above) {
            let mut own = Winners::<S, T>::new(simd, columns.as_ref()[0]);
            for (lane, &penalties) in from_lane[..T::LANES].iter().enumerate() {
                let arrivals = penalties + scores.as_ref()[lane];
                own = own.or(Winners { arrivals, columns: splat(simd, columns.as_ref()[lane]) });
            }
            *best = own.stored();
        }
        let mut carried = Winners::<S, T>::new(simd, T::ZERO);
        for best in bests.iter_mut() {
            let last = Winners::of_lane(simd, best, T::LANES - 1);
            *best = carried.after(from_left).or(Winners::load(simd, best)).stored();
            carried = carried.after(across).or(last);
        }
        carried = Winners::new(simd, T::ZERO);
        for best in bests.iter_mut().rev() {
            let first = Winners::of_lane(simd, best, 0);
            *best = Winners::load(simd, best).or(carried.after(from_right)).stored();
            carried = first.or(carried.after(across));
        }
    }
}
