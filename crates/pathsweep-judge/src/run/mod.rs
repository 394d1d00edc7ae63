//! Running a user's program once, under limits, and leaving nothing of it behind.
//!
//! Its three streams are nameless temporary files. So it can never block on a pipe, and a child of
//! its that keeps one open cannot keep us waiting.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pathsweep::{Error, ErrorKind, Result};

#[cfg(not(unix))]
use portable::{Process, Supervisor};
#[cfg(unix)]
use unix::{Process, Supervisor};

use crate::{cannot, invalid};

/// Whether this platform can tell how much memory a program used.
pub const MEASURES_MEMORY: bool = cfg!(unix);

/// How much of the end of stderr is kept.
const STDERR_TAIL: u64 = 2048;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

/// What a process has used so far, as far as the platform can tell.
#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    /// The peak resident bytes of its largest process.
    memory: u64,
    /// How long it was ready to run while the processors were busy with others.
    queued: Duration,
}

/// How a run went. One that was stopped has passed a limit.
#[derive(Debug)]
pub(crate) struct Run {
    pub status: ExitStatus,
    pub time: Duration,
    pub memory: u64,
    /// The bytes written to stdout.
    pub output: u64,
    pub stdout: String,
    pub stderr: String,
}

/// Runs one command again and again. While it lives, Ctrl-C stops the command before it stops us.
pub(crate) struct Runner<'a> {
    program: &'a Path,
    args: &'a [OsString],
    supervisor: Supervisor,
}

impl<'a> Runner<'a> {
    pub fn new(command: &'a [OsString]) -> Result<Self> {
        let (program, args) =
            command.split_first().ok_or_else(|| invalid("give a command to run"))?;
        let supervisor = Supervisor::new().map_err(|error| cannot("catch Ctrl-C", error))?;
        Ok(Self { program: Path::new(program), args, supervisor })
    }

    pub fn run(&self, input: File, limits: Limits) -> Result<Run> {
        let failed = |error| cannot(format_args!("follow {}", self.program.display()), error);
        let scratch =
            || tempfile::tempfile().map_err(|error| cannot("make a temporary file", error));
        let (stdout, stderr) = (scratch()?, scratch()?);
        let mut command = Command::new(self.program);
        command.args(self.args).stdin(input);
        command.stdout(stdout.try_clone().map_err(failed)?);
        command.stderr(stderr.try_clone().map_err(failed)?);
        let process = self.supervisor.spawn(command, limits).map_err(|e| self.unrunnable(e))?;
        let run = self.follow(process, limits, &stdout, &stderr).map_err(failed);
        if self.supervisor.is_interrupted() {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        run
    }

    fn follow(
        &self,
        mut process: Process,
        limits: Limits,
        stdout: &File,
        mut stderr: &File,
    ) -> io::Result<Run> {
        let start = Instant::now();
        let mut peak = Usage::default();
        let time = loop {
            let (has_ended, usage) = (process.has_ended()?, process.usage());
            peak = Usage {
                memory: peak.memory.max(usage.memory),
                queued: peak.queued.max(usage.queued),
            };
            let time = start.elapsed().saturating_sub(peak.queued);
            let is_over = time > limits.time
                || peak.memory > limits.memory
                || stdout.metadata()?.len() > limits.output;
            if has_ended || is_over || self.supervisor.is_interrupted() {
                break time;
            }
            // Chatter on stderr is no fault, but it must not fill the disk.
            if stderr.metadata()?.len() > 1 << 24 {
                stderr.set_len(0)?;
                stderr.rewind()?;
            }
            sleep((time / 16).clamp(Duration::from_micros(200), Duration::from_millis(4)));
        };
        let (status, memory) = process.finish()?;
        Ok(Run {
            status,
            time,
            memory: memory.max(peak.memory),
            output: stdout.metadata()?.len(),
            stdout: text(stdout, 0, limits.output)?,
            stderr: text(
                stderr,
                stderr.metadata()?.len().saturating_sub(STDERR_TAIL),
                STDERR_TAIL,
            )?,
        })
    }

    fn unrunnable(&self, error: io::Error) -> Error {
        let name = self.program.display();
        let is_bare = self.program.components().count() == 1;
        let remedy = match error.kind() {
            io::ErrorKind::NotFound if is_bare && self.program.is_file() => {
                format!("write ./{name}, or put its interpreter first")
            }
            io::ErrorKind::NotFound if name.to_string().contains(' ') => {
                "no shell is used, so give the command's words apart, without quotes".to_owned()
            }
            io::ErrorKind::NotFound => "check the command after --".to_owned(),
            _ => "compile it, make it executable, or put its interpreter first".to_owned(),
        };
        invalid(format!("cannot run {name}: {error}; {remedy}"))
    }
}

fn text(mut file: &File, start: u64, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
