//! Holding a program to a problem's limits and answers, one input at a time.

mod allowance;
mod reference;
mod verdict;

use std::ffi::OsString;
use std::fs::File;
use std::io::{Seek, Write};

use pathsweep::Result;

pub use allowance::{Allowance, Mebibytes, Overrides};
pub(crate) use reference::Reference;
pub use verdict::Verdict;

use crate::program::Program;
use crate::run::{Limits, Run, Runner};
use crate::{Phrase, Problem, cannot, phrase};

/// A program under test.
pub(crate) struct Contestant<'a> {
    pub program: Program,
    pub allowance: Allowance,
    runner: &'a Runner,
    has_run: bool,
}

impl<'a> Contestant<'a> {
    /// Compiles `command` if it is a source file, after calling `watch` with the file's name.
    pub fn new(
        command: &[OsString],
        problem: &Problem,
        runner: &'a Runner,
        overrides: Overrides,
        watch: impl FnOnce(&str),
    ) -> Result<Self> {
        let program = Program::prepare(command, &problem.layout, runner, watch)?;
        let allowance = Allowance::new(problem, program.runtime, overrides);
        Ok(Self { program, allowance, runner, has_run: false })
    }

    /// What a run may use, where the right output is `answer`.
    pub fn limits(&self, answer: &str) -> Limits {
        let output = (1 << 20) + 2 * answer.len() as u64;
        Limits { time: self.allowance.time(), memory: self.allowance.memory(), output }
    }

    pub fn run(&self, input: File, limits: Limits) -> Result<Run> {
        self.runner.run(&self.program.words, input, limits)
    }

    /// Runs the program on `input`, and judges the run. It is an error if the very first run shows
    /// that the program never started.
    pub fn attempt(&mut self, input: File, answer: &str) -> Result<(Verdict, Run)> {
        let limits = self.limits(answer);
        let run = self.run(input, limits)?;
        if !std::mem::replace(&mut self.has_run, true) {
            self.program.check_started(&run)?;
        }
        self.allowance.observe(run.memory);
        Ok((Verdict::of(&run, limits, answer), run))
    }
}

/// A nameless file that holds `text`, to be a program's input.
pub(crate) fn input_file(text: &str) -> Result<File> {
    let write = |mut file: File| {
        file.write_all(text.as_bytes())?;
        file.rewind().map(|()| file)
    };
    tempfile::tempfile().and_then(write).map_err(|error| cannot("write a temporary file", error))
}

/// What to tell someone whose program prints nothing.
pub(crate) fn silence() -> Phrase {
    phrase!("a program must read standard input and print to standard output, and not use files")
}
