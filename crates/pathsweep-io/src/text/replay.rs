//! Reading a file again: where to start from, and proof that its bytes are the same.

use std::io::{self, Read, Seek, SeekFrom};

use pathsweep::Result;

use super::parser::Grammar;
use crate::bytes::input::{Input, changed, read_error};

/// The bytes that one checksum covers.
const SEGMENT: usize = 64 << 10;

/// An input that gives out no byte of a file until it has checked it against earlier passes.
pub(super) struct Checked {
    input: Input,
    checksums: Vec<u32>,
    /// The index of the segment that the input is at.
    next: usize,
    /// How many bytes at the front of that segment to drop.
    skip: usize,
}

impl Checked {
    pub fn new(input: Input) -> Self {
        Self { input, checksums: Vec::new(), next: 0, skip: 0 }
    }

    /// The least size of the buffer that is passed to each read.
    pub const ROOM: usize = SEGMENT;

    pub fn input(&self) -> &Input {
        &self.input
    }

    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.input.check_unchanged()?;
        let segment = offset / SEGMENT as u64;
        (self.next, self.skip) = (segment as usize, (offset % SEGMENT as u64) as usize);
        self.input.seek(SeekFrom::Start(segment * SEGMENT as u64)).map(drop).map_err(read_error)
    }
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(length) = self.input.length() else { return self.input.read(buffer) };
        let left = length.saturating_sub(self.next as u64 * SEGMENT as u64);
        if left == 0 {
            return self.input.check_unchanged().map(|()| 0).map_err(io::Error::other);
        }
        let segment = &mut buffer[..left.min(SEGMENT as u64) as usize];
        self.input.read_exact(segment).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other(changed()),
            _ => error,
        })?;
        let checksum = crc32fast::hash(segment);
        if self.next == self.checksums.len() {
            self.checksums.push(checksum);
        } else if self.checksums[self.next] != checksum {
            return Err(io::Error::other(changed()));
        }
        self.next += 1;
        let skip = std::mem::take(&mut self.skip);
        if skip > 0 {
            segment.copy_within(skip.., 0);
        }
        Ok(segment.len() - skip)
    }
}

/// All that it takes to go on reading from the start of a row.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub row: usize,
    pub offset: u64,
    pub line: u64,
    pub grammar: Grammar,
    pub is_float: bool,
}

/// Marks spread evenly over the file. They thin out as it grows, so that their number is bounded.
pub(super) struct Marks {
    marks: Vec<Mark>,
    spacing: u64,
}

impl Marks {
    const MOST: usize = 2048;

    pub fn new(first: Mark) -> Self {
        Self { marks: vec![first], spacing: 16 << 10 }
    }

    pub fn offer(&mut self, mark: Mark) {
        if self.marks.last().is_some_and(|last| mark.offset < last.offset + self.spacing) {
            return;
        }
        if self.marks.len() == Self::MOST {
            self.marks = self.marks.iter().step_by(2).copied().collect();
            self.spacing = mark.offset / self.marks.len() as u64;
        }
        self.marks.push(mark);
    }

    /// The last mark at or before `row`.
    pub fn before(&self, row: usize) -> Mark {
        self.marks[self.marks.partition_point(|mark| mark.row <= row) - 1]
    }
}
