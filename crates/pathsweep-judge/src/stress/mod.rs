//! Looking for an input that breaks a user's program.

mod hint;
mod reduce;
mod schedule;
mod shrink;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use pathsweep::__private::phrase;
use pathsweep::Result;

pub use reduce::SHRINK_TIME;
pub use schedule::LEAST_CASES;
use schedule::Stage;

use crate::case::fingerprint;
use crate::generate::Recipe;
use crate::mutant::{self, Mutant, witnesses};
use crate::referee::{Contestant, Reference, input_file};
use crate::run::{Run, Runner};
use crate::text::{quote, same_tokens};
use crate::{Allowance, Case, Overrides, Phrase, Problem, Suite, Test, Verdict, invalid};

/// How many of a program's outputs are kept, to find the mistake that agrees with them all.
const MOST_KEPT: usize = 400;

/// A stress test of one program on one problem.
#[derive(Clone, Copy)]
pub struct Stress<'a> {
    /// The problem that the program should solve.
    pub problem: &'a Problem,
    /// Tests to try before any that are generated.
    pub given: &'a Suite<'a>,
    /// The program or its source file, and its arguments. No shell reads them.
    pub command: &'a [OsString],
    /// The command of a program whose answers are right, to use in place of the problem's rules.
    pub against: Option<&'a [OsString]>,
    /// Chooses the inputs.
    pub seed: u64,
    /// How long to go on trying inputs, in place of the usual half minute at most.
    pub duration: Option<Duration>,
    /// Any limits that the user stated.
    pub overrides: Overrides,
    /// Whether to shrink a failing input, and look for the cause.
    pub explains: bool,
}

/// What a stress test is doing.
#[derive(Clone, Copy, Debug)]
pub enum Phase<'a> {
    /// Compiling the source file of this name.
    Compiling(&'a str),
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
    /// The fewest cells that were too many for the brute force, if any were.
    pub too_many_cells: Option<usize>,
    /// The name of the given test that the program failed, if it was one.
    pub failed_test: Option<String>,
    /// The counter-example, if one was found.
    pub failure: Option<Failure>,
    /// What is likely to be wrong with the program.
    pub hint: Option<Phrase>,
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
    fn new(verdict: Verdict, test: Test, run: Run) -> Self {
        let Run { stdout, stderr_tail: stderr, status, .. } = run;
        Self { verdict, test, stdout, stderr, status, is_minimal: false }
    }
}

impl Stress<'_> {
    /// Tries inputs until one fails, and shrinks that one. `watch` is told of each phase.
    pub fn run(self, mut watch: impl FnMut(Phase)) -> Result<Report> {
        let Self { problem, command, overrides, .. } = self;
        if self.against.is_none() {
            problem.rulebook()?;
        }
        // The runner is dropped last. It puts off Ctrl-C until then, so the programs can first
        // remove what was compiled.
        let runner = Runner::new()?;
        let compiling = |name: &str| watch(Phase::Compiling(name));
        let contestant = Contestant::new(command, problem, &runner, overrides, compiling)?;
        let allowance = contestant.allowance;
        let reference = |command| Reference::new(command, problem, &runner, allowance.time());
        let mut trial = Trial {
            stress: self,
            runner: &runner,
            contestant,
            reference: self.against.map(reference).transpose()?,
            // A brute force may answer another question than the rules do.
            mutants: if self.against.is_none() { Mutant::all(problem) } else { Vec::new() },
            witnesses: None,
            seen: HashSet::new(),
            outputs: Vec::new(),
            has_passed_large_answer: false,
            watch: &mut watch,
            report: Report {
                cases: 0,
                allowance,
                slowest: Duration::ZERO,
                largest: 0,
                too_many_cells: None,
                failed_test: None,
                failure: None,
                hint: None,
            },
        };
        match trial.search()? {
            Some(failure) if self.explains => trial.explain(failure)?,
            Some(failure) => trial.report.failure = Some(failure),
            None => trial.check_enough()?,
        }
        Ok(Report { allowance: trial.contestant.allowance, ..trial.report })
    }
}

/// A stress test under way.
struct Trial<'a> {
    stress: Stress<'a>,
    runner: &'a Runner,
    contestant: Contestant<'a>,
    reference: Option<Reference<'a>>,
    mutants: Vec<Mutant>,
    /// The tests that catch the mutants, once they have been looked for.
    witnesses: Option<Vec<Test>>,
    /// The fingerprint of each input so far, so that none counts twice.
    seen: HashSet<u64>,
    /// What the program printed for small inputs.
    outputs: Vec<(Test, String)>,
    /// Whether it has printed a right answer that does not fit in 32 bits.
    has_passed_large_answer: bool,
    watch: &'a mut dyn FnMut(Phase),
    report: Report,
}

impl Trial<'_> {
    /// The first failure, as it was found.
    fn search(&mut self) -> Result<Option<Failure>> {
        let Stress { problem, seed, duration, .. } = self.stress;
        let began = Instant::now();
        if let Some(failure) = self.try_given()? {
            return Ok(Some(failure));
        }
        for test in self.witnesses()? {
            if let Some(failure) =
                self.try_cases(|| Ok((test.cases.clone(), Some(test.answer.clone()))))?
            {
                return Ok(Some(failure));
            }
        }
        for Stage { recipes, least, budget } in schedule::stages(problem, seed, duration) {
            let (start, least) = (Instant::now(), self.report.cases + least);
            let is_done = |trial: &Self| trial.report.cases >= least && start.elapsed() > budget;
            if let Some(failure) = self.try_until(recipes, is_done)? {
                return Ok(Some(failure));
            }
        }
        let deadline = began + duration.unwrap_or_default();
        let is_done = |trial: &Self| trial.report.cases >= LEAST_CASES && Instant::now() > deadline;
        self.try_until(schedule::reserve(seed, duration.is_some()), is_done)
    }

    fn witnesses(&mut self) -> Result<Vec<Test>> {
        if self.witnesses.is_none() {
            self.witnesses = Some(witnesses(self.stress.problem, &self.mutants, self.stress.seed)?);
        }
        Ok(self.witnesses.clone().unwrap_or_default())
    }

    fn try_given(&mut self) -> Result<Option<Failure>> {
        let problem = self.stress.problem;
        for test in self.stress.given.tests() {
            let cases = test.cases(problem)?;
            self.seen.insert(fingerprint(&cases));
            let own = self.reference.as_mut().map(|reference| reference.answer(&cases));
            if let Some(own) =
                own.transpose()?.flatten().filter(|own| !same_tokens(&test.answer, own))
            {
                return Err(invalid(phrase!(
                    "--against: the brute force prints {own} for {name}, whose output is {answer}; mend it first",
                    own = quote(own.trim()),
                    name = &test.name,
                    answer = quote(test.answer.trim())
                )));
            }
            drop(cases);
            if let Some(failure) =
                self.try_input(test.open()?, &test.answer, || test.cases(problem))?
            {
                self.report.failed_test = Some(test.name.clone());
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Tries `recipes` until the trial `is_done`, or until they give no new input for a long while.
    fn try_until(
        &mut self,
        recipes: impl IntoIterator<Item = Recipe>,
        is_done: impl Fn(&Self) -> bool,
    ) -> Result<Option<Failure>> {
        let (problem, mut repeats) = (self.stress.problem, 0);
        for recipe in recipes {
            if is_done(self) || repeats > 20 * LEAST_CASES {
                break;
            }
            let before = self.report.cases;
            if let Some(failure) = self.try_cases(|| recipe.draw(problem))? {
                return Ok(Some(failure));
            }
            repeats = if self.report.cases > before { 0 } else { repeats + 1 };
        }
        Ok(None)
    }

    /// Runs the program on what `draw` gives, unless that was tried before or has no answer.
    fn try_cases(
        &mut self,
        draw: impl Fn() -> Result<(Vec<Case>, Option<String>)>,
    ) -> Result<Option<Failure>> {
        let (cases, by_rules) = draw()?;
        if !self.seen.insert(fingerprint(&cases)) {
            return Ok(None);
        }
        let answer = match &mut self.reference {
            Some(reference) => reference.answer(&cases)?,
            None => by_rules,
        };
        let Some(answer) = answer else { return Ok(None) };
        let input = input_file(&self.stress.problem.input_text(&cases))?;
        // The program starts as a copy of this process, which must be small for the program's
        // memory to be measured. So large cases are dropped here, and drawn again on a failure.
        let small = Some(cases).filter(|cases| self.is_small(cases));
        self.try_input(input, &answer, || small.clone().map_or_else(|| Ok(draw()?.0), Ok)).inspect(
            |failure| {
                if let (None, Some(cases)) = (failure, &small) {
                    self.keep(
                        Test { cases: cases.clone(), answer: answer.clone() },
                        answer.clone(),
                    );
                }
            },
        )
    }

    /// Runs the program on `input`. Its `cases` are asked for only if it fails.
    fn try_input(
        &mut self,
        input: File,
        answer: &str,
        cases: impl FnOnce() -> Result<Vec<Case>>,
    ) -> Result<Option<Failure>> {
        let report = &mut self.report;
        report.cases += 1;
        (self.watch)(Phase::Trying(report.cases));
        let (verdict, run) = self.contestant.attempt(input, answer)?;
        report.slowest = report.slowest.max(run.time);
        report.largest = report.largest.max(run.memory);
        if verdict == Verdict::Accepted {
            self.has_passed_large_answer |= hint::is_large(answer);
            return Ok(None);
        }
        Ok(Some(Failure::new(verdict, Test { cases: cases()?, answer: answer.to_owned() }, run)))
    }

    fn is_small(&self, cases: &[Case]) -> bool {
        cases.iter().all(|case| self.stress.problem.layout.weight(case) <= mutant::MOST_CELLS)
    }

    /// Remembers what the program `printed`, if the test is small.
    fn keep(&mut self, test: Test, printed: String) {
        if self.outputs.len() < MOST_KEPT && self.is_small(&test.cases) {
            self.outputs.push((test, printed));
        }
    }

    /// Shrinks `failure`, and looks for its cause.
    fn explain(&mut self, failure: Failure) -> Result<()> {
        (self.watch)(Phase::Shrinking(failure.verdict));
        // The peak is measured before shrinking. A shrunken input needs only a little more than the
        // limit, so its peak would say nothing.
        let peak = (failure.verdict == Verdict::MemoryLimitExceeded).then(|| self.peak(&failure));
        let failure = self.reduce(failure)?;
        self.report.hint = match peak {
            Some(peak) => Some(peak?),
            None => self.hint(&failure)?,
        };
        self.report.failure = Some(failure);
        Ok(())
    }

    /// Refuses to accept a program on the few inputs that a slow brute force could answer.
    fn check_enough(&mut self) -> Result<()> {
        let Report { cases, too_many_cells, .. } = &mut self.report;
        *too_many_cells = self.reference.as_ref().and_then(|reference| reference.too_many_cells);
        match too_many_cells {
            Some(cells) if *cases < LEAST_CASES => Err(invalid(phrase!(
                "--against: {cells} cells are too many for the brute force, so only {cases} inputs \
                 passed of the {least} that a verdict needs; make it faster, or give it \
                 longer with --time-limit",
                cells,
                cases,
                least = LEAST_CASES
            ))),
            _ => Ok(()),
        }
    }
}
