//! Saying why a program failed.

use std::time::{Duration, Instant};

use pathsweep::Result;

use super::{Failure, Trial};
use crate::generate::Recipe;
use crate::referee::{input_file, silence};
use crate::run::Limits;
use crate::{Mebibytes, Phrase, Verdict, phrase};

/// How long the program is run on more inputs, to tell apart the mistakes that fit so far.
const PROBING_TIME: Duration = Duration::from_secs(4);
/// With fewer outputs than this, some mistake would fit by chance.
const LEAST_OUTPUTS: usize = 8;

/// Whether an output has a number that does not fit in 32 bits.
pub(super) fn is_large(output: &str) -> bool {
    output
        .split_whitespace()
        .any(|word| word.parse::<i128>().is_ok_and(|it| i32::try_from(it).is_err()))
}

impl Trial<'_> {
    /// What is likely to be behind `failure`, if anything stands out.
    pub(super) fn hint(&mut self, failure: &Failure) -> Result<Option<Phrase>> {
        let is_silent = self.report.cases == 1 && failure.stdout.trim().is_empty();
        let cause = silence();
        let silent = is_silent.then(|| {
            phrase!("nothing was printed on the very first input; {cause}", cause = cause)
        });
        Ok(match failure.verdict {
            Verdict::RuntimeError => self.crash(failure)?.or(silent),
            Verdict::WrongAnswer if is_silent => silent,
            Verdict::WrongAnswer => self.mistake(failure)?.or_else(|| self.overflow(failure)),
            _ => None,
        })
    }

    /// The first mutant that agrees with everything that the program has printed.
    fn mistake(&mut self, failure: &Failure) -> Result<Option<Phrase>> {
        let problem = self.stress.problem;
        let mut suspects: Vec<usize> = (0..self.mutants.len()).collect();
        suspects.retain(|&at| self.mutants[at].explains(problem, &failure.test, &failure.stdout));
        if suspects.is_empty() {
            return Ok(None);
        }
        let witnesses = self.witnesses()?.into_iter().map(|test| Ok(test.cases));
        let others = Recipe::varied(!self.stress.seed).step_by(8).take(3 * LEAST_OUTPUTS);
        let began = Instant::now();
        for cases in witnesses.chain(others.map(|recipe| recipe.draw(problem).map(|drawn| drawn.0)))
        {
            let Some(left) = PROBING_TIME.checked_sub(began.elapsed()) else { break };
            self.retry(&cases?, failure.verdict, left)?;
        }
        let mut inputs: Vec<u64> =
            self.outputs.iter().map(|(test, _)| crate::case::fingerprint(&test.cases)).collect();
        inputs.sort_unstable();
        inputs.dedup();
        let fits = |&at: &usize| {
            self.outputs
                .iter()
                .all(|(test, printed)| self.mutants[at].explains(problem, test, printed))
        };
        let found = suspects.into_iter().find(fits).filter(|_| inputs.len() >= LEAST_OUTPUTS);
        let change = found.map(|at| self.mutants[at].change.clone());
        Ok(change.map(|change| phrase!("your answers are right if {change}", change = change)))
    }

    /// A hint of overflow, if the program is wrong just when the answer needs over 32 bits.
    fn overflow(&self, failure: &Failure) -> Option<Phrase> {
        let is_right_or_large = |(test, printed): &(crate::Test, String)| {
            is_large(&test.answer) || crate::text::same_tokens(&test.answer, printed)
        };
        let fits = is_large(&failure.test.answer)
            && !is_large(&failure.stdout)
            && !self.has_passed_large_answer
            && self.outputs.iter().all(is_right_or_large);
        fits.then(|| {
            phrase!(
                "your answers are right only while they fit in 32 bits; this looks like an \
                 overflow, so use 64-bit integers (long long, long)"
            )
        })
    }

    /// The line at which a C or C++ program goes wrong.
    fn crash(&self, failure: &Failure) -> Result<Option<Phrase>> {
        let problem = self.stress.problem;
        let input = input_file(&problem.input_text(&failure.test.cases))?;
        let limits = self.generous(failure);
        let finding = self.contestant.program.diagnose(&problem.layout, self.runner, input, limits);
        Ok(finding.map(|(place, fault)| {
            phrase!("at {place}, the sanitizers found: {fault}", place, fault = Phrase::from(fault))
        }))
    }

    /// How much memory the program takes for `failure`, if it is not stopped at the limit.
    pub(super) fn peak(&self, failure: &Failure) -> Result<Phrase> {
        let input = input_file(&self.stress.problem.input_text(&failure.test.cases))?;
        let limits = self.generous(failure);
        let run = self.contestant.run(input, limits)?;
        let peak = Mebibytes(run.memory.max(self.report.largest));
        Ok(if run.memory > limits.memory || run.time > limits.time {
            phrase!("its memory reached {peak}, and it had still not finished", peak = peak)
        } else {
            phrase!("its memory peaked at {peak}, on the input before it was shrunk", peak = peak)
        })
    }

    /// Limits with more time and memory than usual, so that a program can show what is wrong with
    /// it.
    fn generous(&self, failure: &Failure) -> Limits {
        let limits = self.contestant.limits(&failure.test.answer);
        let time = limits.time + Duration::from_secs(5);
        Limits { time, memory: limits.memory.saturating_add(1 << 30), ..limits }
    }
}
