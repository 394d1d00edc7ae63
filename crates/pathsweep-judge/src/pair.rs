//! Saving an input and its output as `NAME.in` and `NAME.out`, as online-judge-tools reads them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pathsweep::__private::phrase;
use pathsweep::Result;

use crate::cannot;

/// Where the two files of a test go.
#[derive(Debug)]
pub struct Pair {
    /// The `.in` file.
    pub input: PathBuf,
    /// The `.out` file.
    pub output: PathBuf,
}

impl Pair {
    /// The pair called `name` in `folder`.
    pub fn new(folder: &Path, name: &str) -> Self {
        Self {
            input: folder.join(format!("{name}.in")),
            output: folder.join(format!("{name}.out")),
        }
    }

    /// Writes each file whole, making the folder if need be. It never overwrites: where either name
    /// is taken by other contents, it writes nothing and gives `false`.
    pub fn save(&self, input: &str, output: &str) -> Result<bool> {
        let mut missing = Vec::new();
        for (path, text) in [(&self.output, output), (&self.input, input)] {
            match path.symlink_metadata() {
                Ok(facts) if facts.len() != text.len() as u64 => return Ok(false),
                Ok(_) if fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) => {}
                Ok(_) => return Ok(false),
                Err(_) => missing.push((path, text)),
            }
        }
        for (path, text) in missing {
            write_new(path, text)
                .map_err(|e| cannot(phrase!("write {path}", path = path.display()), e))?;
        }
        Ok(true)
    }
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // Opened by hand to get the usual permissions, not a temporary file's private ones.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(())
}
