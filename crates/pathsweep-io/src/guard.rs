//! What the binary formats do about sizes and bytes that cannot be trusted.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pathsweep::{Error, ErrorKind, Result};

use crate::invalid;

/// The most cells that a header may state.
const MAX_CELLS: u128 = 1 << 44;

/// Deflate unpacks one byte to at most this many.
pub(crate) const MAX_DEFLATE_RATIO: u64 = 1032;

/// The rows and columns that a header states, if they are within the limit.
pub(crate) fn shape(rows: u64, cols: u64) -> Result<(usize, usize)> {
    match (usize::try_from(rows), usize::try_from(cols)) {
        (Ok(rows), Ok(cols)) if rows as u128 * cols as u128 <= MAX_CELLS => Ok((rows, cols)),
        _ => {
            Err(corrupt(format!("its header states {rows} x {cols} cells, past the limit of 2^44")))
        }
    }
}

/// Refuses `work` if it needs more than `budget`, naming the size that would do.
pub(crate) fn afford(work: &str, needed: u128, budget: usize) -> Result<()> {
    if needed <= budget as u128 {
        return Ok(());
    }
    let (unit, shift) = if needed < 10 << 20 { ('K', 10) } else { ('M', 20) };
    let size = format!("{}{unit}", needed.div_ceil(1 << shift));
    let message = format!(
        "{work} needs {size} of memory, which is past the budget; raise it (`--memory {size}`)"
    );
    Err(Error::new(ErrorKind::Memory, message))
}

pub(crate) fn corrupt(fault: impl Display) -> Error {
    invalid(format!("the file is corrupt: {fault}; copy or save it again"))
}

pub(crate) fn cut_off(fault: impl Display) -> Error {
    invalid(format!("the file is cut off, or its header is wrong: {fault}; copy or save it again"))
}

/// Runs a decoder on untrusted bytes. If it panics, that is an error in the file.
pub(crate) fn contain<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(corrupt("its decoder gave up")))
}

/// Words a decoder's failure, unless it only passes on one that has been worded.
pub(crate) fn decode_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(corrupt)
}

/// Some of `names`, for a message.
pub(crate) fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(20).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}
