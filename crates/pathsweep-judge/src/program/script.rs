//! Finding a program as the system would, and reading a script's `#!` line.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use pathsweep::__private::phrase;
use pathsweep::Result;

use crate::invalid;
use crate::text::{printable, quote};

/// An executable file that starts with `#!`.
pub(super) struct Script {
    path: PathBuf,
    /// What follows the `#!`, without the line's end.
    pub line: String,
    ends_in_crlf: bool,
}

impl Script {
    /// The script that running `program` would start, if it is one.
    pub fn find(program: &Path) -> Option<Self> {
        let path = locate(program).filter(|_| cfg!(unix))?;
        let mut head = Vec::new();
        File::open(&path).ok()?.take(256).read_to_end(&mut head).ok()?;
        let head = String::from_utf8_lossy(head.strip_prefix(b"#!")?);
        let line = head.split('\n').next()?;
        Some(Self { path, line: line.trim().to_owned(), ends_in_crlf: line.ends_with('\r') })
    }

    /// Refuses a script that cannot start. The system would say only that some file is missing.
    pub fn check(&self) -> Result<()> {
        let interpreter = self.line.split_whitespace().next();
        let fault = if self.ends_in_crlf {
            phrase!(
                "its `#!` line ends in CRLF, a Windows line ending, and the system reads the CR as \
                 part of the line; save it with LF line endings"
            )
        } else if let Some(missing) = interpreter.filter(|name| !Path::new(name).exists()) {
            phrase!(
                "its `#!` line names {missing}, which is not there; mend the line",
                missing = quote(missing)
            )
        } else {
            return Ok(());
        };
        let name = printable(&self.path.to_string_lossy());
        Err(invalid(phrase!(
            "cannot run {name}: {fault}, or put its interpreter first",
            name,
            fault
        )))
    }
}

/// The executable file that `program` names: by its path, or in a folder of `PATH` if it is bare.
pub(super) fn locate(program: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return is_executable(program).then(|| program.to_owned());
    }
    let mut name = program.as_os_str().to_owned();
    name.push(env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(&name)).find(|path| is_executable(path))
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|facts| facts.is_file() && facts.mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(path: &Path) -> bool {
    path.is_file()
}
