//! A table as a NumPy array.

use std::io::{self, Write};

use pathsweep::Scores;

use super::{Cells, Table};

/// Writes `table` as an `.npy` file. Scores are `int64` or `float64`, and mark a cell that no path
/// reaches as [`Scores`] does. Labels are `int32`.
pub fn write_npy(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    const LEAD: &[u8] = b"\x93NUMPY\x01\x00";
    let (rows, cols) = table.shape;
    let (dtype, cells): (_, &[u8]) = match &table.cells {
        Cells::Scores(Scores::Int(scores)) => ("i8", bytemuck::cast_slice(scores)),
        Cells::Scores(Scores::Float(scores)) => ("f8", bytemuck::cast_slice(scores)),
        Cells::Labels(labels) => ("i4", bytemuck::cast_slice(labels)),
    };
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let header = format!(
        "{{'descr': '{order}{dtype}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}"
    );
    // The cells start on a multiple of 64 bytes, and this leaves room for any shape.
    let length = 128 - LEAD.len() - size_of::<u16>();
    out.write_all(LEAD)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{header:0$}", length - 1)?;
    out.write_all(cells)
}
