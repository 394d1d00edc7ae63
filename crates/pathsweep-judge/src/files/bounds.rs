//! The file that the rule `bounds` names.

use std::path::Path;

use pathsweep::__private::phrase;
use pathsweep::{Result, RowSource, Rules};
use pathsweep_io::Reader;

use crate::invalid;

const MOST_BOUNDS: usize = 1 << 24;

/// Reads each row's first and last open column from a file in any format that a grid may have.
pub(super) fn read(path: &Path) -> Result<Vec<(usize, usize)>> {
    let mut file = Reader::new(&Rules::default()).open(path)?;
    let by_column = file.is_column_major();
    let not_two = || {
        invalid("`bounds` needs two columns: each row's first and last open column")
            .within(path.display())
    };
    let mut columns = [Vec::new(), Vec::new()];
    let mut done = 0;
    while let Some(block) = file.read(16)? {
        let (rows, cols) = block.shape();
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let side = if by_column { done + row } else { col };
            columns.get_mut(side).ok_or_else(not_two)?.push(block.get(row, col));
        }
        done += rows;
        if columns[0].len() > MOST_BOUNDS {
            let message =
                phrase!("`bounds` may have at most {most} rows; use `band`", most = MOST_BOUNDS);
            return Err(invalid(message).within(path.display()));
        }
    }
    if columns[0].len() != columns[1].len() {
        return Err(not_two());
    }
    let column = |row: usize, side: usize| {
        let whole = columns[side][row].and_then(|number| number.to_i64());
        // A first column left of the grid is clipped, as the core clips a last one right of it.
        let whole = whole.and_then(|col| if side == 0 { col.max(0) } else { col }.try_into().ok());
        whole.ok_or_else(|| {
            invalid("a column of `bounds` is a whole number from 0 up; mend this one")
                .within(file.locate((row, side)).unwrap_or_default())
        })
    };
    (0..columns[0].len()).map(|row| Ok((column(row, 0)?, column(row, 1)?))).collect()
}
