//! Runs the built program as a user would: through `sh`, in a folder of its own.
#![allow(dead_code, reason = "each test file uses a part")]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_pathsweep");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A temporary folder that holds a copy of `examples/`.
pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        copy_folder(&repository().join("examples"), &folder.path("examples"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `script`, ready to run here with the program on its `PATH`.
    pub fn shell(&self, script: &str) -> Command {
        let programs = Path::new(PROGRAM).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([programs].into_iter().chain(env::split_paths(&inherited)));
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(&self.0).stdin(Stdio::null());
        command.env("PATH", path.unwrap()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, script: &str) -> Outcome {
        let output = self.shell(script).output().unwrap();
        Outcome {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// What `script` prints. It must succeed.
    #[track_caller]
    pub fn stdout(&self, script: &str) -> String {
        let outcome = self.run(script);
        assert_eq!(outcome.status, 0, "{script}: {outcome:?}");
        outcome.stdout
    }

    /// Checks that `script` ends in `status`, with no result, and with all of `words` on stderr.
    #[track_caller]
    pub fn fails(&self, script: &str, status: i32, words: &[&str]) {
        let outcome = self.run(script);
        assert_eq!((outcome.status, &*outcome.stdout), (status, ""), "{script}: {outcome:?}");
        for word in words {
            assert!(outcome.stderr.contains(word), "{script}: no {word:?} in {outcome:?}");
        }
    }
}
