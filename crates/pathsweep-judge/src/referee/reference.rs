//! The user's own brute force, as the source of right answers.

use std::ffi::OsString;
use std::time::Duration;

use pathsweep::__private::phrase;
use pathsweep::Result;

use super::{input_file, silence};
use crate::program::Program;
use crate::run::{Limits, Runner};
use crate::text::{ending, excerpt};
use crate::{Case, Problem, invalid};

/// The brute force's limits. It is expected to be slow, but its time is still kept short, since it
/// runs on every input.
const LIMITS: Limits = Limits { time: Duration::from_secs(5), memory: 2 << 30, output: 1 << 26 };

/// A crash on more cells than this is put down to the size, as when recursion gets too deep.
const FEW_CELLS: usize = 256;

pub(crate) struct Reference<'a> {
    program: Program,
    problem: &'a Problem,
    runner: &'a Runner,
    limits: Limits,
    has_answered: bool,
    /// The fewest cells that were too many for the brute force. No input as large is tried again.
    pub too_many_cells: Option<usize>,
}

impl<'a> Reference<'a> {
    /// Prepares the brute force. It gets at least `time`, the limit of the program under test.
    pub fn new(
        command: &[OsString],
        problem: &'a Problem,
        runner: &'a Runner,
        time: Duration,
    ) -> Result<Self> {
        let program = Program::prepare(command, &problem.layout, runner, |_| ());
        let program = program.map_err(|error| error.within("--against"))?;
        let limits = Limits { time: time.max(LIMITS.time), ..LIMITS };
        Ok(Self { program, problem, runner, limits, has_answered: false, too_many_cells: None })
    }

    /// Its output for `cases`, or `None` if they are too large for it.
    pub fn answer(&mut self, cases: &[Case]) -> Result<Option<String>> {
        let cells = cases
            .iter()
            .map(|case| self.problem.layout.weight(case))
            .fold(0, usize::saturating_add);
        if self.too_many_cells.is_some_and(|too_many| cells >= too_many) {
            return Ok(None);
        }
        let input = input_file(&self.problem.input_text(cases))?;
        let run = self.runner.run(&self.program.words, input, self.limits)?;
        let is_first = !std::mem::replace(&mut self.has_answered, true);
        if is_first {
            self.program.check_started(&run).map_err(|error| error.within("--against"))?;
        }
        let is_spent = run.time > self.limits.time || run.memory > self.limits.memory;
        if !is_first && (is_spent || (!run.status.success() && cells > FEW_CELLS)) {
            self.too_many_cells = Some(cells);
            return Ok(None);
        }
        let fault = if is_spent {
            let (seconds, gib) = (self.limits.time.as_secs_f64(), self.limits.memory >> 30);
            phrase!(
                "took over {seconds} s or {gib}G on the smallest input; mend it first",
                seconds,
                gib
            )
        } else if run.output > self.limits.output {
            phrase!("printed over {most}M; mend it first", most = self.limits.output >> 20)
        } else if !run.status.success() {
            phrase!(
                "failed ({status}); mend it first. It said:\n{lines}",
                status = run.status,
                lines = ending(&run.stderr_tail)
            )
        } else if is_first && run.stdout.trim().is_empty() {
            phrase!("printed nothing; {silence}", silence = silence())
        } else {
            return Ok(Some(run.stdout.trim_start_matches('\u{feff}').to_owned()));
        };
        let (name, input) = (self.program.name(), excerpt(&self.problem.input_text(cases)));
        Err(invalid(phrase!(
            "--against: {name} {fault}\nThe input was:\n{input}",
            name,
            fault,
            input
        )))
    }

    /// Its output for `cases`, if it gives one in the time that is `left`. This serves shrinking,
    /// so a failure of the brute force is no error: that would lose the counter-example already
    /// found.
    pub fn try_answer(&self, cases: &[Case], left: Duration) -> Result<Option<String>> {
        let limits = Limits { time: self.limits.time.min(left), ..self.limits };
        let run = self.runner.run(
            &self.program.words,
            input_file(&self.problem.input_text(cases))?,
            limits,
        )?;
        let is_whole = run.status.success() && run.output <= limits.output;
        Ok(is_whole.then(|| run.stdout.trim_start_matches('\u{feff}').to_owned()))
    }
}
