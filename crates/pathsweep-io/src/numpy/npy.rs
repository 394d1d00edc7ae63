//! NumPy's `.npy`: a header, then the cells, which are read straight into the block handed over.

use std::io::{Read, Seek, SeekFrom};

use pathsweep::__private::{Message, phrase};
use pathsweep::{Error, Grid, Result, RowSource};

use super::header::{Dtype, NpyHeader};
use crate::bytes::block::AlignedBytes;
use crate::bytes::input::{Input, read_error, read_some};
use crate::bytes::limits::Need;
use crate::error::{cut_off, invalid};
use crate::file::FormatSource;
use crate::settings::Settings;

/// What an array is stored in: a file, a stream or a member of an archive.
pub(crate) trait Store: Read + Send {
    /// The length in bytes, if it is known before reading.
    fn length(&self) -> Option<u64>;
    fn can_replay(&self) -> bool;
    fn go_to(&mut self, offset: u64) -> Result<()>;
    fn check_unchanged(&self) -> Result<()>;
}

impl Store for Input {
    fn length(&self) -> Option<u64> {
        self.length()
    }

    fn can_replay(&self) -> bool {
        self.length().is_some()
    }

    fn go_to(&mut self, offset: u64) -> Result<()> {
        self.seek(SeekFrom::Start(offset)).map(drop).map_err(read_error)
    }

    fn check_unchanged(&self) -> Result<()> {
        self.check_unchanged()
    }
}

pub(crate) fn open(input: Input, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    Ok(Box::new(Array::open(Box::new(input), settings)?))
}

/// An array, as lines: its rows, or in Fortran order its columns.
pub(crate) struct Array {
    store: Box<dyn Store>,
    header: NpyHeader,
    dtype: Dtype,
    shape: (usize, usize),
    lines: usize,
    width: usize,
    next: usize,
    block: AlignedBytes,
    /// Whether the block holds the first line, which is yet to be handed over.
    is_primed: bool,
    is_replaying: bool,
    pub notes: Vec<String>,
}

impl Array {
    pub fn open(mut store: Box<dyn Store>, settings: &Settings) -> Result<Self> {
        let header = NpyHeader::read(&mut store)?;
        let (dtype, shape) = (header.dtype()?, header.grid_shape(settings.purpose)?);
        let (lines, width) = if header.is_fortran { (shape.1, shape.0) } else { shape };
        let (block, notes) = (AlignedBytes::default(), Vec::new());
        let mut array = Self {
            store,
            header,
            dtype,
            shape,
            lines,
            width,
            next: 0,
            block,
            is_primed: false,
            is_replaying: false,
            notes,
        };
        match array.store.length() {
            Some(length) if length < array.offset(lines) => return Err(array.too_short(length)),
            Some(length) if length > array.offset(lines) => return Err(array.too_long()),
            _ => {}
        }
        let line = width as u128 * dtype.size.max(dtype.kind.size()) as u128;
        Need { bytes: line, shape: Some((lines, width)) }
            .afford("one row of the array", settings.memory)?;
        if !array.store.can_replay() {
            // The solver allocates by the width, and a stream has no length to check the header
            // against. So read one line first, to show that the width is real.
            array.fill(1)?;
            array.is_primed = true;
        }
        if dtype.size > 8 {
            array.notes.push("long doubles were rounded to 64-bit floats".into());
        }
        Ok(array)
    }

    fn offset(&self, line: usize) -> u64 {
        self.header.length + line as u64 * self.width as u64 * self.dtype.size as u64
    }

    fn too_short(&self, length: u64) -> Error {
        let (tuple, needed) = (self.header.tuple(), self.offset(self.lines));
        cut_off(format!("an array of shape {tuple} takes {needed} bytes, but there are {length}"))
    }

    fn too_long(&self) -> Error {
        invalid(phrase!("more follows the array of shape {tuple}, so its header is wrong or arrays were appended", tuple = self.header.tuple()))
        .advise("save one array to a file")
    }

    /// Reads the next `count` lines into the block.
    fn fill(&mut self, count: usize) -> Result<()> {
        let Dtype { class, size, is_swapped, .. } = self.dtype;
        let wanted = count * self.width * size;
        let found = self.block.fill(&mut self.store, wanted)?;
        if found < wanted {
            self.store.check_unchanged()?;
            return Err(self.too_short(self.offset(self.next) + found as u64));
        }
        // After a seek the solver may stop at any row, so from then on every block checks that the
        // file has not changed.
        let is_last = self.next + count == self.lines;
        if is_last || self.is_replaying {
            self.store.check_unchanged()?;
        }
        // Reading on to the end is what makes gzip test its checksum.
        if is_last && read_some(&mut self.store, &mut [0])? > 0 {
            return Err(self.too_long());
        }
        if is_swapped {
            self.block.swap_bytes(size);
        }
        match (class, size) {
            ('b', _) => self.block.cells_mut().iter_mut().for_each(|b: &mut u8| *b = (*b).min(1)),
            ('f', 2) => self.block.widen_halves(),
            ('f', 16) => round_long_doubles(&mut self.block)?,
            _ => {}
        }
        Ok(())
    }
}

/// Turns the 80-bit floats of x86, each padded to 16 bytes, into `f64`.
fn round_long_doubles(block: &mut AlignedBytes) -> Result<()> {
    let words = block.cells_mut::<u64>();
    let count = words.len() / 2;
    for at in 0..count {
        let (digits, top) = (words[2 * at], words[2 * at + 1] as u16);
        let exponent = i32::from(top & 0x7fff);
        let power = |by: i32| f64::from_bits(((by.clamp(-1022, 1023) + 1023) as u64) << 52);
        let scale = exponent - 16383 - 63;
        let magnitude = match exponent {
            0x7fff if digits << 1 == 0 => f64::INFINITY,
            0x7fff => f64::NAN,
            _ => digits as f64 * power(scale / 2) * power(scale - scale / 2),
        };
        if (digits >> 63 == 1) != (exponent > 0) || magnitude.is_infinite() && exponent < 0x7fff {
            return Err(invalid(
                "a long double is too large for a 64-bit float, or is another machine's",
            )
            .advise("save `a.astype(float)`"));
        }
        words[at] = magnitude.to_bits() | u64::from(top >> 15) << 63;
    }
    block.resize(8 * count);
    Ok(())
}

impl FormatSource for Array {
    fn notes(&self) -> Vec<Message> {
        self.notes.iter().map(Message::new).collect()
    }
}

impl RowSource for Array {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        // The solver budgets 8 bytes for a cell, so read fewer rows of cells that are wider than
        // that.
        let most = (max_rows / self.dtype.size.div_ceil(8)).max(1);
        let mut count = most.min(self.lines - self.next);
        if count == 0 {
            return self.store.check_unchanged().map(|()| None);
        } else if std::mem::take(&mut self.is_primed) {
            count = 1;
        } else {
            self.fill(count)?;
        }
        self.next += count;
        self.block.grid(self.dtype.kind, (count, self.width)).map(Some)
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some(self.shape)
    }

    fn can_replay(&self) -> bool {
        self.store.can_replay()
    }

    fn seek(&mut self, row: usize) -> Result<()> {
        self.store.check_unchanged()?;
        let row = row.min(self.lines);
        self.store.go_to(self.offset(row))?;
        (self.next, self.is_replaying) = (row, true);
        Ok(())
    }

    fn is_column_major(&self) -> bool {
        self.header.is_fortran
    }
}
