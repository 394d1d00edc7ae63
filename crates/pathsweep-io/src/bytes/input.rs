//! The bytes that a format reads: a stream, or a file that can be read again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use pathsweep::__private::phrase;
use pathsweep::{Error, ErrorKind, Result};

use super::sidecars::Sidecars;
use crate::error::invalid;

/// Tells how far a [`GridFile`](crate::GridFile) has been read, even while a solver holds it.
#[derive(Clone, Debug)]
pub struct Gauge {
    position: Arc<AtomicU64>,
    length: Option<u64>,
}

impl Gauge {
    /// The position in the file, in bytes as stored.
    pub(crate) fn bytes(&self) -> u64 {
        self.position.load(Relaxed)
    }

    /// The position in the file as a fraction from 0 to 1, or `None` for a stream of unknown length.
    /// It goes back when rows are read again.
    pub fn fraction(&self) -> Option<f64> {
        self.length.map(|length| (self.bytes() as f64 / length as f64).min(1.0))
    }
}

/// What shows that a file has changed, short of reading it.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// `None` for a pipe or a device, and for files that claim no length, like those of `/proc`.
    fn of(file: &File) -> io::Result<Option<Self>> {
        let facts = file.metadata()?;
        let stamp = Self { length: facts.len(), modified: facts.modified().ok() };
        Ok((facts.is_file() && stamp.length > 0).then_some(stamp))
    }
}

enum Origin {
    File(File, Stamp),
    Stream(Box<dyn Read + Send>),
}

/// Unbuffered bytes. [`Seek`] works only when the [length](Self::length) is known.
pub(crate) struct Input {
    origin: Origin,
    /// Bytes that were peeked at, and are still to be read.
    ahead: Vec<u8>,
    position: Arc<AtomicU64>,
    pub sidecars: Sidecars,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(
                Error::new(ErrorKind::Io, "this is a directory").advise("name a file in it")
            );
        }
        let input = File::open(path).and_then(Self::file).map_err(|error| {
            let message = phrase!("cannot open it: {error}", error = &error);
            Error::saying(ErrorKind::Io, message)
                .advise("check the path and its permissions")
                .with_source(error)
        })?;
        Ok(Self { sidecars: Sidecars::of(path), ..input })
    }

    pub fn stream(stream: impl Read + Send + 'static) -> Self {
        Self::new(Origin::Stream(Box::new(stream)))
    }

    fn file(file: File) -> io::Result<Self> {
        Ok(match Stamp::of(&file)? {
            Some(stamp) => Self::new(Origin::File(file, stamp)),
            None => Self::stream(file),
        })
    }

    fn new(origin: Origin) -> Self {
        Self { origin, ahead: Vec::new(), position: Arc::default(), sidecars: Sidecars::default() }
    }

    pub fn gauge(&self) -> Gauge {
        Gauge { position: Arc::clone(&self.position), length: self.length() }
    }

    /// The length in bytes of a file that can seek; `None` for a stream.
    pub fn length(&self) -> Option<u64> {
        match &self.origin {
            Origin::File(_, stamp) => Some(stamp.length),
            Origin::Stream(_) => None,
        }
    }

    /// The next `count` bytes, or all that are left, without consuming them.
    pub fn peek(&mut self, count: usize) -> Result<&[u8]> {
        let missing = count.saturating_sub(self.ahead.len()) as u64;
        self.origin.bytes().take(missing).read_to_end(&mut self.ahead).map_err(read_error)?;
        Ok(&self.ahead[..count.min(self.ahead.len())])
    }

    /// This input if it can seek; otherwise the rest of it, in a temporary file with no name.
    pub fn into_seekable(mut self) -> Result<Self> {
        if self.length().is_some() {
            return Ok(self);
        }
        let failed = |error: io::Error| {
            let place = std::env::temp_dir();
            let message = phrase!(
                "cannot copy it to a temporary file in {place}: {error}",
                place = place.display(),
                error = &error
            );
            Error::saying(ErrorKind::Io, message)
                .advise("make room there, or set TMPDIR")
                .with_source(error)
        };
        let mut copy = tempfile::tempfile().map_err(failed)?;
        let mut chunk = vec![0; 64 << 10];
        while let count @ 1.. = read_some(&mut self, &mut chunk)? {
            io::Write::write_all(&mut copy, &chunk[..count]).map_err(failed)?;
        }
        copy.rewind().and_then(|()| Self::file(copy)).map_err(failed)
    }

    /// Fails if this is a file whose length or time of modification has changed since it was opened.
    pub fn check_unchanged(&self) -> Result<()> {
        match &self.origin {
            Origin::File(file, stamp) if Stamp::of(file).map_err(read_error)? != Some(*stamp) => {
                Err(changed())
            }
            _ => Ok(()),
        }
    }
}

impl Origin {
    fn bytes(&mut self) -> &mut dyn Read {
        match self {
            Self::File(file, _) => file,
            Self::Stream(stream) => stream,
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = if self.ahead.is_empty() {
            self.origin.bytes().read(buffer)?
        } else {
            let count = self.ahead.as_slice().read(buffer)?;
            self.ahead.drain(..count);
            count
        };
        self.position.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Seek for Input {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let Origin::File(file, _) = &mut self.origin else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        let position = file.seek(match target {
            SeekFrom::Current(by) => SeekFrom::Current(by.saturating_sub(self.ahead.len() as i64)),
            absolute => absolute,
        })?;
        self.ahead.clear();
        self.position.store(position, Relaxed);
        Ok(position)
    }
}

/// One read, tried again if a signal interrupts it. Zero is the end of the input.
pub(crate) fn read_some(from: &mut (impl Read + ?Sized), buffer: &mut [u8]) -> Result<usize> {
    loop {
        match from.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map_err(read_error),
        }
    }
}

/// Turns a failed read into an error for the user, unless a layer such as gzip has already done so.
pub(crate) fn read_error(error: io::Error) -> Error {
    let error = match error.downcast::<Error>() {
        Ok(worded) => return worded,
        Err(error) => error,
    };
    match error.kind() {
        io::ErrorKind::InvalidData => invalid(error.to_string()),
        io::ErrorKind::UnexpectedEof => {
            invalid("the file is cut off").advise("copy or save it again")
        }
        _ => Error::saying(ErrorKind::Io, phrase!("cannot read it: {error}", error = &error))
            .with_source(error),
    }
}

/// The error for a file that is not what it was on an earlier pass.
pub(crate) fn changed() -> Error {
    Error::new(ErrorKind::Io, "the file changed while it was being read")
        .advise("try again once it is still")
}
