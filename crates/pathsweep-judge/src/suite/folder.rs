//! The tests in a folder: each `NAME.in`, with its `NAME.out` or `NAME.ans`.

use std::fs;
use std::path::{Path, PathBuf};

use pathsweep::Result;

use super::Suite;
use crate::input::MOST_TEXT_MIB;
use crate::text::{self, printable};
use crate::{cannot, invalid, phrase};

impl Suite<'_> {
    /// Adds the tests in `folder` and in the folders below it. The rules answer an input that has
    /// no output beside it.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let mut inputs = Vec::new();
        find_inputs(folder, &mut inputs)?;
        if inputs.is_empty() {
            let folder = folder.display();
            return Err(invalid(phrase!(
                "{folder} has no tests; name each input NAME.in, and its output NAME.out",
                folder = folder
            )));
        }
        inputs.sort_by_cached_key(|path| sort_key(&path.to_string_lossy()));
        for input in inputs {
            let read = |path: &Path| text::read(text::open(path)?, MOST_TEXT_MIB);
            let output = ["out", "ans"].map(|extension| input.with_extension(extension));
            let output = output.iter().find(|path| path.exists()).map(|path| read(path));
            let name = printable(&input.to_string_lossy());
            let mut add =
                |output: Option<String>| self.add_given(&name, &read(&input)?, output.as_deref());
            output.transpose().and_then(&mut add).map_err(|error| error.within(&name))?;
        }
        Ok(())
    }
}

fn find_inputs(folder: &Path, inputs: &mut Vec<PathBuf>) -> Result<()> {
    let failed = |error| cannot(phrase!("list {folder}", folder = folder.display()), error);
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        // Hidden files are an editor's or an archiver's, such as the `._1.in` that macOS adds.
        if entry.file_name().to_string_lossy().starts_with('.') {
            continue;
        }
        if entry.file_type().map_err(failed)?.is_dir() {
            find_inputs(&entry.path(), inputs)?;
        } else if entry.path().extension().is_some_and(|extension| extension == "in") {
            inputs.push(entry.path());
        }
    }
    Ok(())
}

/// `name` with its numbers padded, so that 2 comes before 10.
fn sort_key(name: &str) -> Vec<u8> {
    let runs =
        name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    let padding =
        |run: &[u8]| 20_usize.saturating_sub(run.len()) * usize::from(run[0].is_ascii_digit());
    runs.flat_map(|run| [&vec![b'0'; padding(run)], run].concat()).collect()
}
