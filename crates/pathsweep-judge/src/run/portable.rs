//! Processes on Windows, where memory is not measured, and Ctrl-C reaches the whole console.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};

use super::{Limits, Usage};

pub(super) struct Supervisor;

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn spawn(&self, mut command: Command, _: Limits) -> io::Result<Process> {
        command.spawn().map(Process)
    }
}

pub(super) struct Process(Child);

impl Process {
    pub fn has_ended(&mut self) -> io::Result<bool> {
        Ok(self.0.try_wait()?.is_some())
    }

    pub fn usage(&self) -> Usage {
        Usage::default()
    }

    pub fn finish(&mut self) -> io::Result<(ExitStatus, u64)> {
        if !self.has_ended()? {
            // Either may fail because the program has just ended.
            let _ = (Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.id().to_string()]))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
            let _ = self.0.kill();
        }
        Ok((self.0.wait()?, 0))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
