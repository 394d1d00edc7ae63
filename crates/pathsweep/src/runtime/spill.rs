//! Somewhere to put bytes: in memory up to a limit, and past it in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::pages;
use crate::error::phrase;
use crate::{Error, ErrorKind, Result};

pub(crate) struct Spill {
    limit: usize,
    len: u64,
    memory: Vec<u8>,
    /// The bytes past the limit. The file has no name, so the system removes it however the process
    /// ends.
    file: Option<File>,
}

impl Spill {
    pub fn new(limit: usize) -> Self {
        Self { limit, len: 0, memory: Vec::new(), file: None }
    }

    /// How many bytes are stored.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Stores `bytes` after those stored before, and gives their offset.
    pub fn put(&mut self, bytes: &[u8]) -> Result<u64> {
        let fits = bytes.len().min(self.limit - self.memory.len());
        // The buffer grows only if the system has room for it to double and for the solve besides.
        // Otherwise all further bytes go to the file.
        let must_grow = self.memory.len() + fits > self.memory.capacity();
        if must_grow && !pages::are_there(3 * (self.memory.len() + fits) as u128) {
            self.limit = self.memory.len();
        }
        let (near, far) = bytes.split_at(fits.min(self.limit - self.memory.len()));
        self.memory.extend_from_slice(near);
        if !far.is_empty() {
            self.write(far).map_err(failure)?;
        }
        self.len += bytes.len() as u64;
        Ok(self.len - bytes.len() as u64)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)
    }

    /// Fills `bytes` from what was stored at `offset`.
    pub fn get(&mut self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let (held, in_file) = (self.memory.len() as u64, offset.saturating_sub(self.limit as u64));
        let stored = &self.memory[offset.min(held) as usize..];
        let (near, far) = bytes.split_at_mut(bytes.len().min(stored.len()));
        near.copy_from_slice(&stored[..near.len()]);
        let Some(file) = self.file.as_mut().filter(|_| !far.is_empty()) else { return Ok(()) };
        file.seek(SeekFrom::Start(in_file)).and_then(|_| file.read_exact(far)).map_err(failure)
    }
}

fn failure(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    let message = phrase!(
        "cannot use a temporary file in {folder}: {cause}",
        folder = folder.display(),
        cause = &cause
    );
    Error::saying(ErrorKind::Io, message)
        .advise("free some space, point TMPDIR elsewhere, or raise the memory budget")
        .with_source(cause)
}

#[cfg(test)]
mod tests {
    use super::Spill;

    #[test]
    fn any_stretch_comes_back_from_memory_or_the_file_or_both() {
        let bytes: Vec<u8> = (0..12).collect();
        for limit in 0..14 {
            let mut spill = Spill::new(limit);
            let places: Vec<_> = bytes.chunks(5).map(|part| spill.put(part).unwrap()).collect();
            assert_eq!((places, spill.file.is_some()), (vec![0, 5, 10], limit < 12));
            for (first, end) in (0..=12).flat_map(|end| (0..=end).map(move |first| (first, end))) {
                let mut found = vec![0; end - first];
                spill.get(first as u64, &mut found).unwrap();
                assert_eq!(found, bytes[first..end]);
            }
        }
    }
}
