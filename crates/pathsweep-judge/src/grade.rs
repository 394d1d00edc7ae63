//! Running several programs on the same tests.

use std::ffi::OsString;

use pathsweep::{Error, ErrorKind, Result};

use crate::referee::Contestant;
use crate::run::Runner;
use crate::{Overrides, Problem, Suite, Verdict};

/// How one program did.
#[derive(Debug)]
pub struct Grade {
    /// Its verdict on each test, in order.
    pub verdicts: Vec<Verdict>,
    /// Why it could not be run, if every verdict is `CE`.
    pub fault: Option<Error>,
}

impl Grade {
    /// Its verdict on the first test that it failed, as an online judge gives it.
    pub fn verdict(&self) -> Verdict {
        let failure = self.verdicts.iter().find(|&&verdict| verdict != Verdict::Accepted);
        failure.copied().unwrap_or(Verdict::Accepted)
    }

    /// How many tests it passed.
    pub fn passed(&self) -> usize {
        self.verdicts.iter().filter(|&&verdict| verdict == Verdict::Accepted).count()
    }
}

/// Runs each of `commands` on every test. One that cannot be run does not stop the others. `watch`
/// is called with the indices of the program and of the test that are about to run.
pub fn grade(
    problem: &Problem,
    suite: &Suite,
    commands: &[Vec<OsString>],
    overrides: Overrides,
    mut watch: impl FnMut(usize, usize),
) -> Result<Vec<Grade>> {
    let runner = Runner::new()?;
    let mut verdicts = |program: usize| -> Result<Vec<Verdict>> {
        watch(program, 0);
        let mut contestant =
            Contestant::new(&commands[program], problem, &runner, overrides, |_| ())?;
        let tests = suite.tests().iter().enumerate().inspect(|&(test, _)| watch(program, test));
        tests.map(|(_, test)| Ok(contestant.attempt(test.open()?, &test.answer)?.0)).collect()
    };
    let grade = |program| match verdicts(program) {
        Ok(verdicts) => Ok(Grade { verdicts, fault: None }),
        Err(fault) if fault.kind() == ErrorKind::Input => Ok(Grade {
            verdicts: vec![Verdict::CompileError; suite.tests().len()],
            fault: Some(fault),
        }),
        Err(error) => Err(error),
    };
    (0..commands.len()).map(grade).collect()
}
