//! What a run comes to.

use std::fmt;

use crate::run::{Limits, Run};

/// A judge's word on a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are the judges' own names")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
}

impl Verdict {
    /// Limits come first, as a program that was stopped has no answer or status of its own.
    pub(super) fn of(run: &Run, limits: Limits, expected: &str) -> Self {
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
        self.names().0
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::TimeLimitExceeded => ("TLE", "time limit exceeded"),
            Self::MemoryLimitExceeded => ("MLE", "memory limit exceeded"),
            Self::OutputLimitExceeded => ("OLE", "output limit exceeded"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (code, meaning) = self.names();
        write!(f, "{code} ({meaning})")
    }
}

fn same_tokens(expected: &str, actual: &str) -> bool {
    let mut actual = actual.trim_start_matches('\u{feff}').split_whitespace();
    expected.split_whitespace().all(|due| actual.next().is_some_and(|token| is_same(due, token)))
        && actual.next().is_none()
}

/// A fractional score need only be right to six digits. All else must be spelled the same.
fn is_same(due: &str, token: &str) -> bool {
    let is_fractional = due.contains(['.', 'e']) && due.ends_with(|c: char| c.is_ascii_digit());
    match (due.parse::<f64>(), token.parse::<f64>()) {
        (Ok(due), Ok(value)) if is_fractional => (due - value).abs() <= 1e-6 * due.abs().max(1.0),
        _ => due == token,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spacing_and_rounding_are_forgiven() {
        for (expected, actual, same) in [
            ("18 6\n", " 18\r\n6", true),
            ("18 6\n", "18", false),
            ("18 6\n", "18 6 0", false),
            ("18\n", "18.0", false),
            ("1. 22\n", "1 22", false),
            ("2.5\n", "2.5000001", true),
            ("2.0\n", "2", true),
            ("2.5\n", "2.51", false),
            ("2.5\n", "nan", false),
        ] {
            assert_eq!(same_tokens(expected, actual), same, "{expected:?} {actual:?}");
        }
    }
}
