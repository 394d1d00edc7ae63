//! A file that may have to be read more than once, even if it is a pipe.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use pathsweep::__private::phrase;
use pathsweep::Result;
use pathsweep_io::{GridFile, Reader};
use pathsweep_judge::cannot;

use crate::options::{open_bytes, open_with};

/// How often a task's files will be read from their start.
#[derive(Clone, Copy, PartialEq)]
pub enum Passes {
    One,
    /// A pipe must then be copied.
    Several,
}

/// Where a file's bytes are to be had.
pub enum Origin {
    /// `None` is standard input.
    File(Option<PathBuf>),
    /// A pipe's bytes, in a temporary file, and the pipe's name.
    Copy(File, String),
}

impl Origin {
    pub fn new(file: Option<&Path>, passes: Passes) -> Result<Self> {
        // A name that is missing, or a folder's, is left for the reader to refuse.
        let is_pipe = file.is_none_or(|path| path.exists() && !path.is_file() && !path.is_dir());
        if passes == Passes::One || !is_pipe {
            return Ok(Self::File(file.map(Into::into)));
        }
        let (mut bytes, name) = open_bytes(file)?;
        let copy =
            tempfile::tempfile().and_then(|mut copy| io::copy(&mut bytes, &mut copy).map(|_| copy));
        Ok(Self::Copy(
            copy.map_err(|error| cannot(phrase!("keep a copy of {name}", name = &name), error))?,
            name,
        ))
    }

    pub fn open(&self, reader: &Reader) -> Result<GridFile> {
        match self {
            Self::File(file) => open_with(reader, file.as_deref()),
            Self::Copy(copy, name) => {
                let rewound = copy.try_clone().and_then(|mut copy| copy.rewind().map(|()| copy));
                reader.read_from(rewound.map_err(|error| cannot("read the copy", error))?, name)
            }
        }
    }
}
