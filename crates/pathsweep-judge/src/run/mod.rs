//! Running a user's program once, under limits, and leaving nothing of it behind.
//!
//! The program's three streams are nameless temporary files. So it can never block on a pipe, and a
//! child process that keeps a stream open cannot keep us waiting.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pathsweep::__private::phrase;
use pathsweep::{Error, ErrorKind, Result};

#[cfg(not(unix))]
use portable::{Process, Supervisor};
#[cfg(unix)]
use unix::{Process, Supervisor};

use crate::text::printable;
use crate::{cannot, invalid, reason};

/// Whether this platform can tell how much memory a program used.
pub const MEASURES_MEMORY: bool = cfg!(unix);

/// How much is kept of each end of stderr.
const STDERR_KEPT: u64 = 4096;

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

/// How a run went. A run that was stopped shows a time, a memory or an output over its limit.
#[derive(Debug)]
pub(crate) struct Run {
    pub status: ExitStatus,
    pub time: Duration,
    pub memory: u64,
    /// The bytes written to stdout.
    pub output: u64,
    pub stdout: String,
    /// The start of stderr, where a compiler puts its first error.
    pub stderr_head: String,
    /// The end of stderr, where a program that crashes says why.
    pub stderr_tail: String,
}

/// Runs commands one at a time. While it lives, Ctrl-C stops the command and gives an error; the
/// signal ends this process only when the runner is dropped.
pub(crate) struct Runner {
    supervisor: Supervisor,
}

impl Runner {
    pub fn new() -> Result<Self> {
        let supervisor = Supervisor::new().map_err(|error| cannot("catch Ctrl-C", error))?;
        Ok(Self { supervisor })
    }

    /// Runs `words`, a program and its arguments, with no shell.
    pub fn run(&self, words: &[OsString], input: impl Into<Stdio>, limits: Limits) -> Result<Run> {
        self.run_command(command(words), input, limits)
    }

    pub fn run_command(
        &self,
        mut command: Command,
        input: impl Into<Stdio>,
        limits: Limits,
    ) -> Result<Run> {
        let program = &PathBuf::from(command.get_program());
        let failed =
            |error| cannot(phrase!("follow {program}", program = program.display()), error);
        let scratch =
            || tempfile::tempfile().map_err(|error| cannot("make a temporary file", error));
        let (stdout, stderr) = (scratch()?, scratch()?);
        command.stdin(input);
        command.stdout(stdout.try_clone().map_err(failed)?);
        command.stderr(stderr.try_clone().map_err(failed)?);
        let process = self.supervisor.spawn(command, limits).map_err(|e| unrunnable(program, e))?;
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
        let tail_start = stderr.metadata()?.len().saturating_sub(STDERR_KEPT);
        Ok(Run {
            status,
            time,
            memory: memory.max(peak.memory),
            output: stdout.metadata()?.len(),
            stdout: text(stdout, 0, limits.output)?,
            stderr_head: text(stderr, 0, STDERR_KEPT)?,
            stderr_tail: text(stderr, tail_start, STDERR_KEPT)?,
        })
    }
}

/// The command of `words`, a program and its arguments.
pub(crate) fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

fn unrunnable(program: &Path, error: io::Error) -> Error {
    let name = &printable(&program.to_string_lossy());
    let is_bare = program.components().count() == 1;
    let remedy = match error.kind() {
        io::ErrorKind::NotFound if is_bare && program.is_file() => {
            phrase!("write ./{name}, or put its interpreter first", name)
        }
        io::ErrorKind::NotFound if name.contains(' ') => {
            phrase!("no shell is used, so give the command's words apart, without quotes")
        }
        io::ErrorKind::NotFound => phrase!("check the command's spelling, and the folder"),
        _ => phrase!("compile it, make it executable, or put its interpreter first"),
    };
    invalid(phrase!("cannot run {name}: {fault}", name, fault = reason(&error))).advise(remedy)
}

fn text(mut file: &File, start: u64, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
