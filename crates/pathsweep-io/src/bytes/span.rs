//! Several readers over one file, for formats whose parts lie anywhere in it.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pathsweep::Result;

use super::input::{Input, changed, read_error, read_some};
use crate::error::cut_off;

#[derive(Clone)]
pub(crate) struct SharedFile {
    input: Arc<Mutex<Input>>,
    pub length: u64,
}

impl SharedFile {
    /// Shares `input`. A stream cannot seek, so it is first copied to a temporary file.
    pub fn new(input: Input) -> Result<Self> {
        let input = input.into_seekable()?;
        let length = input.length().ok_or_else(|| cut_off("it is empty"))?;
        Ok(Self { input: Arc::new(Mutex::new(input)), length })
    }

    fn lock(&self) -> MutexGuard<'_, Input> {
        self.input.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn check_unchanged(&self) -> Result<()> {
        self.lock().check_unchanged()
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        let mut input = self.lock();
        input.seek(SeekFrom::Start(offset.min(self.length))).map_err(read_error)?;
        read_some(&mut *input, buffer)
    }

    /// The `count` bytes at `offset`, which must be within the file.
    pub fn span(&self, offset: u64, count: u64) -> Result<Span> {
        match offset.saturating_add(count) {
            end if end <= self.length => Ok(Span { file: self.clone(), left: offset..end }),
            end => Err(cut_off(format!("a part ends at byte {end}, of {}", self.length))),
        }
    }
}

/// A part of a file, unbuffered. Its I/O errors wrap errors that are ready to show to the user.
#[derive(Clone)]
pub(crate) struct Span {
    file: SharedFile,
    left: Range<u64>,
}

impl Span {
    pub fn remaining(&self) -> u64 {
        self.left.end - self.left.start
    }

    pub fn skip(mut self, count: u64) -> Self {
        self.left.start += count.min(self.remaining());
        self
    }

    /// A good size for a buffer to read this span through.
    pub fn buffer_size(&self) -> usize {
        self.remaining().clamp(1, 32 << 10) as usize
    }
}

impl Read for Span {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.remaining().min(buffer.len() as u64) as usize;
        if most == 0 {
            return Ok(0);
        }
        match self.file.read_at(&mut buffer[..most], self.left.start).map_err(io::Error::other)? {
            0 => Err(io::Error::other(changed())),
            count => {
                self.left.start += count as u64;
                Ok(count)
            }
        }
    }
}
