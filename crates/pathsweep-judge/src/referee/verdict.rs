//! What a run comes to.

use crate::run::{Limits, Run};
use crate::text::same_tokens;
use crate::{Phrase, phrase};

/// What a judge says of a program's run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are the judges' own names")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    /// It did not compile, or did not start.
    CompileError,
}

impl Verdict {
    /// The verdict on `run`. The limits are checked first, since a program that was stopped has no
    /// answer or status of its own.
    pub(crate) fn of(run: &Run, limits: Limits, expected: &str) -> Self {
        if run.output > limits.output {
            Self::OutputLimitExceeded
        } else if run.memory > limits.memory {
            Self::MemoryLimitExceeded
        } else if run.time > limits.time {
            Self::TimeLimitExceeded
        } else if !run.status.success() {
            Self::RuntimeError
        } else if same_tokens(expected, &run.stdout) {
            Self::Accepted
        } else {
            Self::WrongAnswer
        }
    }

    /// `AC`, `WA` and so on.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded => "OLE",
            Self::CompileError => "CE",
        }
    }

    /// Its code, and what that stands for.
    pub fn name(self) -> Phrase {
        match self {
            Self::Accepted => phrase!("AC (accepted)"),
            Self::WrongAnswer => phrase!("WA (wrong answer)"),
            Self::RuntimeError => phrase!("RE (runtime error)"),
            Self::TimeLimitExceeded => phrase!("TLE (time limit exceeded)"),
            Self::MemoryLimitExceeded => phrase!("MLE (memory limit exceeded)"),
            Self::OutputLimitExceeded => phrase!("OLE (output limit exceeded)"),
            Self::CompileError => phrase!("CE (compile error)"),
        }
    }
}
