//! A table as lines of numbers between commas.

use std::io::{self, Write};

use pathsweep::{Goal, Number, Scores};

use super::{Cells, Table};

/// Writes `table` as CSV. A cell that no path reaches is written as the infinity that is a wall
/// under `goal`.
pub fn write_csv(out: &mut dyn Write, table: &Table, goal: Goal) -> io::Result<()> {
    let ((rows, cols), wall) = (table.shape, if goal == Goal::Max { "-inf" } else { "inf" });
    for at in 0..rows * cols {
        let end = if (at + 1) % cols == 0 { '\n' } else { ',' };
        let number = match &table.cells {
            Cells::Scores(Scores::Int(scores)) => {
                (scores[at] != i64::MAX).then(|| scores[at].into())
            }
            Cells::Scores(Scores::Float(scores)) => {
                scores[at].is_finite().then(|| scores[at].into())
            }
            Cells::Labels(labels) => Some(Number::Int(labels[at].into())),
        };
        match number {
            Some(number) => write!(out, "{number}{end}")?,
            None => write!(out, "{wall}{end}")?,
        }
    }
    Ok(())
}
