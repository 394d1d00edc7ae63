//! The numbers around the grids: how many cases there are, and the lines that size each.

use pathsweep::Result;

use super::{Checks, Draft, Input, at, empty, past_limits};
use crate::problem::{Cases, InputLayout, Side};
use crate::{Phrase, phrase};

const MOST_ROWS: i64 = u32::MAX as i64;
const MOST_COLS: i64 = 1 << 24;
const MOST_CELLS: i64 = 1 << 38;

/// Text that numbers can be read from.
pub(super) trait NumberSource {
    /// The next integer, or `None` at the end of the input.
    fn next_integer(&mut self) -> Result<Option<i64>>;

    /// The line of what was read last, or of what [`is_at_end`](Self::is_at_end) found.
    fn line(&self) -> u64;

    /// Whether only separators are left.
    fn is_at_end(&mut self) -> Result<bool>;

    /// The next integer, which must be there. If the input ends first, the error calls it `what`.
    fn due(&mut self, what: impl FnOnce() -> Phrase) -> Result<i64> {
        self.next_integer()?.ok_or_else(|| {
            let what = what();
            let message = phrase!("the input is cut off where {what} is due; add it", what = what);
            at(self.line(), message)
        })
    }
}

/// Calls `each` with the number of each case, from 1. `each` must read the case, or give `false` if
/// it finds the zeros that end the input.
pub(super) fn each_case<N: NumberSource>(
    layout: &InputLayout,
    tokens: &mut N,
    mut each: impl FnMut(u64, &mut N) -> Result<bool>,
) -> Result<()> {
    if tokens.is_at_end()? {
        return Err(empty());
    }
    let count = match layout.cases {
        Cases::One => 1,
        Cases::Counted => {
            let count = tokens.due(|| phrase!("the number of cases"))?;
            count.try_into().map_err(|_| {
                let message =
                    phrase!("{count} cannot be the number of cases; mend it", count = count);
                at(tokens.line(), message)
            })?
        }
        Cases::UntilZero | Cases::UntilEnd => u64::MAX,
    };
    for number in 1..=count {
        if (layout.cases == Cases::UntilEnd && tokens.is_at_end()?) || !each(number, tokens)? {
            break;
        }
    }
    if tokens.is_at_end()? {
        return Ok(());
    }
    let message =
        phrase!("the input should have ended before this; check the size line, or cut the rest");
    Err(at(tokens.line(), message))
}

/// Reads the numbers of one line into `draft`. It gives `false` for the zeros that end the input.
pub(super) fn read_numbers(
    layout: &InputLayout,
    tokens: &mut impl NumberSource,
    fields: &[usize],
    draft: &mut Draft,
) -> Result<bool> {
    let may_end = layout.cases == Cases::UntilZero && draft.given.iter().all(Vec::is_empty);
    for &field in fields {
        let what = || match (layout.fields.all[field].name.as_str(), may_end) {
            (name, true) => phrase!("{name}, or the closing 0,", name = name),
            ("rows", _) => phrase!("the number of rows"),
            ("cols", _) => phrase!("the number of columns"),
            (name, _) => name.into(),
        };
        let value = tokens.due(what)?;
        draft.push_item(field, value, tokens.line())?;
    }
    Ok(!may_end || fields.iter().any(|&field| draft.given[field] != [0]))
}

/// The shape of the grid whose sizes `draft` has just read, the last of them from `line`.
pub(super) fn shape(input: &Input, draft: &Draft, line: u64) -> Result<(usize, usize)> {
    let layout = &input.problem.layout;
    let [rows, cols] = layout.fields.sides.expect("a line is a grid").map(|side| match side {
        Side::Fixed(size) => size as i64,
        Side::Field(field) => draft.given[field][0],
    });
    if !(1..=MOST_ROWS).contains(&rows)
        || !(1..=MOST_COLS).contains(&cols)
        || rows * cols > MOST_CELLS
    {
        let message = phrase!(
            "a grid cannot be {rows} x {cols}; check the size line (it may give 1 to {most_rows} \
             rows, 1 to {most_cols} columns and {most_cells} cells)",
            rows = rows,
            cols = cols,
            most_rows = MOST_ROWS,
            most_cols = MOST_COLS,
            most_cells = MOST_CELLS
        );
        return Err(at(line, message));
    }
    let shape = (rows as usize, cols as usize);
    match (input.checks == Checks::Strict).then(|| layout.shape_breach(shape)).flatten() {
        Some(breach) => Err(past_limits(line, breach)),
        None => Ok(shape),
    }
}

/// The error for a grid of `due` cells, sized on `size_line`, that has only `found`.
pub(super) fn cut_off(line: u64, found: usize, due: usize, size_line: u64) -> pathsweep::Error {
    let message = phrase!(
        "the input is cut off after {found} of the {due} cells that line {size_line} promises; \
         add the rest, or mend the size",
        found = found,
        due = due,
        size_line = size_line
    );
    at(line, message)
}
