//! Looking for an input that breaks a user's program.

mod allowance;
mod runtime;
mod schedule;
mod shrink;
mod verdict;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{Seek, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use pathsweep::Result;

pub use allowance::{Allowance, Mebibytes};
use runtime::Runtime;
use schedule::Stage;
pub use verdict::Verdict;

use crate::run::{Limits, Run, Runner};
use crate::{Case, Problem, Test, cannot};

/// The longest that a counter-example is shrunk for.
pub const SHRINK_TIME: Duration = Duration::from_secs(10);

/// A stress test of one program on one problem.
pub struct Stress<'a> {
    /// The problem that the program should solve.
    pub problem: &'a Problem,
    /// The program and its arguments. No shell reads them.
    pub command: &'a [OsString],
    /// Chooses the inputs.
    pub seed: u64,
    /// In place of the problem's limit and any allowance.
    pub time_limit: Option<Duration>,
    /// In bytes, in place of the problem's limit and any allowance.
    pub memory_limit: Option<u64>,
}

/// What a stress test is doing.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Trying the input of this number, counted from 1.
    Trying(usize),
    /// Shrinking an input that got this verdict.
    Shrinking(Verdict),
}

/// How a stress test came out.
#[derive(Debug)]
pub struct Report {
    /// How many inputs were tried, up to the first failure.
    pub cases: usize,
    /// The limits that applied.
    pub allowance: Allowance,
    /// The longest time on any input.
    pub slowest: Duration,
    /// The most bytes on any input; 0 if that could not be measured.
    pub largest: u64,
    /// The counter-example, if one was found.
    pub failure: Option<Failure>,
}

/// An input that the program fails on.
#[derive(Debug)]
pub struct Failure {
    /// How it fails.
    pub verdict: Verdict,
    /// The input and the right output.
    pub test: Test,
    /// What the program printed.
    pub stdout: String,
    /// The end of what it wrote to stderr.
    pub stderr: String,
    /// How it ended.
    pub status: ExitStatus,
    /// Whether shrinking ended because nothing more helped, and not for lack of time.
    pub is_minimal: bool,
}

impl Failure {
    fn new(verdict: Verdict, test: Test, Run { stdout, stderr, status, .. }: Run) -> Self {
        Self { verdict, test, stdout, stderr, status, is_minimal: false }
    }
}

impl Stress<'_> {
    /// Tries inputs until one fails, and shrinks that one. `watch` hears of each step.
    pub fn run(&self, mut watch: impl FnMut(Step)) -> Result<Report> {
        let runner = Runner::new(self.command)?;
        let runtime = Runtime::of(self.command);
        let mut report = Report {
            cases: 0,
            allowance: Allowance::new(self.problem, runtime, self.time_limit, self.memory_limit),
            slowest: Duration::ZERO,
            largest: 0,
            failure: None,
        };
        let mut seen = HashSet::new();
        for Stage { recipes, budget } in schedule::stages(&self.problem.layout, self.seed) {
            let (start, least) = (Instant::now(), report.cases + Stage::LEAST);
            for recipe in recipes {
                if report.cases >= least && start.elapsed() > budget {
                    break;
                }
                let Test { cases, answer } = recipe.make(self.problem)?;
                if !seen.insert(seen.hasher().hash_one(&cases)) {
                    continue;
                }
                let input = self.input_file(&cases)?;
                // The program starts as a copy of this process, which must be small by then.
                drop(cases);
                report.cases += 1;
                watch(Step::Trying(report.cases));
                let limits = limits(&report.allowance, &answer);
                let run = runner.run(input, limits)?;
                report.allowance.observe(run.memory);
                report.slowest = report.slowest.max(run.time);
                report.largest = report.largest.max(run.memory);
                let verdict = Verdict::of(&run, limits, &answer);
                if verdict != Verdict::Accepted {
                    watch(Step::Shrinking(verdict));
                    let failure = Failure::new(verdict, recipe.make(self.problem)?, run);
                    report.failure = Some(self.shrink(&runner, &report.allowance, failure)?);
                    return Ok(report);
                }
            }
        }
        Ok(report)
    }

    /// A smaller input that fails in the same way, if one is found in time.
    fn shrink(&self, runner: &Runner, allowance: &Allowance, mut best: Failure) -> Result<Failure> {
        let deadline = Instant::now() + SHRINK_TIME;
        let cases = best.test.cases.clone();
        let mut still_fails = |cases: &[Case], left: Duration| {
            let Ok(answer) = self.problem.answer(cases) else { return Ok(false) };
            let limits = limits(allowance, &answer);
            let hurried = Limits { time: limits.time.min(left), ..limits };
            let run = runner.run(self.input_file(cases)?, hurried)?;
            let was_hurried = run.time > hurried.time && run.time <= limits.time;
            let is_same = !was_hurried && Verdict::of(&run, limits, &answer) == best.verdict;
            if is_same {
                best = Failure::new(best.verdict, Test { cases: cases.to_vec(), answer }, run);
            }
            Ok(is_same)
        };
        let flow = shrink::shrink(&self.problem.layout, cases, &mut |cases| {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Break(Ok(()));
            };
            still_fails(cases, left).map_or_else(|error| Break(Err(error)), Continue)
        });
        best.is_minimal = flow.is_continue() && Instant::now() < deadline;
        flow.break_value().transpose().map(|_| best)
    }

    fn input_file(&self, cases: &[Case]) -> Result<File> {
        let write = |mut file: File| {
            file.write_all(self.problem.input_text(cases).as_bytes())?;
            file.rewind().map(|()| file)
        };
        tempfile::tempfile()
            .and_then(write)
            .map_err(|error| cannot("write a temporary file", error))
    }
}

fn limits(allowance: &Allowance, answer: &str) -> Limits {
    let output = (1 << 20) + 2 * answer.len() as u64;
    Limits { time: allowance.time(), memory: allowance.memory(), output }
}
