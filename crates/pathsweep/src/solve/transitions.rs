//! Telling a matrix of log probabilities from one of penalties.

use crate::area::Area;
use crate::problem::Feed;
use crate::{Error, Result};

/// How far from 1 a row's probabilities may sum, if their logs were typed to a digit or two.
const TOLERANCE: f64 = 0.025;

/// Refuses a `matrix` whose rows are log probabilities. As penalties, they would reward the
/// unlikeliest steps, under either goal.
pub(super) fn check_penalties(matrix: &mut Feed) -> Result<()> {
    let ((rows, cols), mut has_fraction) = (matrix.shape(), false);
    for row in 0..rows {
        let area = Area { rows: row..row + 1, cols: 0..cols };
        let Some(entries) = matrix.window_of_input(area, false)? else { return Ok(()) };
        let entries = (0..cols).filter_map(|col| entries.get(0, col)).map(|entry| entry.to_f64());
        let mut total = None;
        for entry in entries.filter(|entry| entry.is_finite()) {
            if entry > TOLERANCE {
                return Ok(());
            }
            has_fraction |= entry.fract() != 0.0;
            *total.get_or_insert(0.0) += libm::exp(entry);
        }
        // A state that cannot be left has no probabilities.
        if total.is_some_and(|total| (total - 1.0).abs() > TOLERANCE) {
            return Ok(());
        }
    }
    // A matrix of whole numbers, such as a row of 0 and -9, is taken to hold rewards whose
    // exponentials sum to 1 only by chance.
    if !has_fraction || rows < 2 {
        return Ok(());
    }
    let message = "the rows of `transitions` are log probabilities, but it holds penalties under either `goal`";
    Err(Error::input(message).advise("negate them"))
}
