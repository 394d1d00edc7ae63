//! How a stress test came out, as text or as JSON.

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{ErrorKind, Result, Solver};
use pathsweep_judge::stress::{Failure, Report, SHRINK_TIME};
use pathsweep_judge::text::{ending, excerpt, printable};
use pathsweep_judge::{Case, Mebibytes, Problem, Verdict};
use serde_json::Value;

use crate::contest::Speech;

/// More of a path than this would not fit on its line.
const MOST_PATH_CELLS: usize = 64;
/// A longer input is not worth reading on the screen, and is only saved.
const MOST_SHOWN_BYTES: usize = 400;

pub struct View<'a> {
    pub problem: &'a Problem,
    pub report: &'a Report,
    /// The failure's input.
    pub input: &'a str,
    pub shows_path: bool,
    pub speech: Speech,
}

impl View<'_> {
    pub fn json(&self) -> String {
        let Report { cases, failure, hint, failed_test, .. } = self.report;
        let verdict = failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict);
        let mut text = format!(r#"{{"verdict": "{}", "cases": {cases}"#, verdict.code());
        let mut add =
            |key: &str, value: &str| text += &format!(r#", "{key}": {}"#, Value::from(value));
        if let Some(Failure { test, stdout, .. }) = failure {
            add("input", self.input);
            add("expected", &test.answer);
            let is_endless = verdict == Verdict::OutputLimitExceeded;
            add(
                "actual",
                if is_endless { &stdout[..stdout.floor_char_boundary(4096)] } else { stdout },
            );
        }
        failed_test.iter().for_each(|name| add("test", name));
        hint.iter().for_each(|hint| add("hint", &self.speech.word(hint.clone())));
        text + "}\n"
    }

    pub fn text(&self) -> String {
        let report = self.report;
        let lines = report.allowance.lines().into_iter().chain([self.headline()]);
        let mut text: String = lines.map(|line| self.speech.word(line) + "\n").collect();
        for (title, body) in report.failure.iter().flat_map(|failure| self.sections(failure)) {
            text += &format!("\n{}:\n{}\n", self.speech.word(title), self.speech.word(body));
        }
        if let Some(hint) = report.hint.clone() {
            let hint = self.speech.word(phrase!("hint: {hint}", hint = hint));
            text += &format!("\n{}\n", printable(&hint));
        }
        text
    }

    fn headline(&self) -> Phrase {
        let Report { cases, slowest, largest, failure, failed_test, .. } = self.report;
        let Some(failure) = failure else {
            let (verdict, time) =
                (Verdict::Accepted.name(), format!("{:.2}", slowest.as_secs_f64()));
            let memory = Mebibytes(*largest);
            return match largest {
                0 => phrase!(
                    "{verdict} on {cases} cases, in at most {time} s",
                    verdict = verdict,
                    cases = cases,
                    time = time
                ),
                _ => phrase!(
                    "{verdict} on {cases} cases, in at most {time} s and {memory}",
                    verdict = verdict,
                    cases = cases,
                    time = time,
                    memory = memory
                ),
            };
        };
        let (verdict, seconds) = (failure.verdict.name(), SHRINK_TIME.as_secs());
        let case = match failed_test {
            Some(name) => name.as_str().into(),
            None => phrase!("case {number}", number = cases),
        };
        if failure.is_minimal {
            phrase!(
                "{verdict} on {case}, shrunk until nothing more helped (in under {seconds} s)",
                verdict = verdict,
                case = case,
                seconds = seconds
            )
        } else {
            phrase!(
                "{verdict} on {case}, shrunk until its {seconds} s ran out",
                verdict = verdict,
                case = case,
                seconds = seconds
            )
        }
    }

    /// Only a wrong answer is worked through by hand, so only that shows the answers and the path.
    fn sections(&self, failure: &Failure) -> Vec<(Phrase, Phrase)> {
        let is_short = self.input.len() <= MOST_SHOWN_BYTES;
        let input = if is_short { excerpt(self.input) } else { self.outline(failure) };
        let mut sections = vec![(phrase!("input"), input)];
        match failure.verdict {
            Verdict::WrongAnswer | Verdict::OutputLimitExceeded => {
                sections.push((phrase!("expected"), excerpt(&failure.test.answer)));
                sections.push((phrase!("actual"), excerpt(&failure.stdout)));
            }
            Verdict::RuntimeError => {
                let status = failure.status;
                sections
                    .push((phrase!("stderr ({status})", status = status), ending(&failure.stderr)));
            }
            _ => {}
        }
        let asked = self.problem.asked();
        let has_path = self.shows_path && (asked.score || asked.best_count);
        if has_path && is_short && failure.verdict == Verdict::WrongAnswer {
            let title = phrase!("best path, as row,column");
            sections.push((title, excerpt(&self.best_paths(&failure.test.cases))));
        }
        sections
    }

    /// A few words in place of an input that is too long to show.
    fn outline(&self, failure: &Failure) -> Phrase {
        let shape =
            failure.test.cases.iter().map(Case::shape).max_by_key(|(rows, cols)| rows * cols);
        let bytes = self.input.len();
        match shape.unwrap_or_default() {
            (0, _) => phrase!("({bytes} bytes; see the saved file)", bytes = bytes),
            (rows, cols) => {
                phrase!("(a grid of {rows} x {cols}; see the saved file)", rows = rows, cols = cols)
            }
        }
    }

    fn best_paths(&self, cases: &[Case]) -> String {
        let mut text = String::new();
        for (case, number) in cases.iter().zip(1..) {
            let case_name = self.speech.word(phrase!("case {number}", number));
            let label = if cases.len() > 1 { case_name + ", " } else { String::new() };
            let lines = self.paths(case).unwrap_or_else(|error| match error.kind() {
                ErrorKind::NoPath => vec![self.speech.word(phrase!("no path"))],
                _ => vec![self.speech.tell(&error)],
            });
            text.extend(lines.iter().map(|line| format!("{label}{line}\n")));
        }
        text
    }

    fn paths(&self, case: &Case) -> Result<Vec<String>> {
        let posed = self.problem.pose(case)?;
        let solution = Solver::new(posed.rules()).solve(posed.grid())?;
        let lines = solution.answers().iter().map(|best| {
            let cells = best.path().unwrap_or_default().iter().take(MOST_PATH_CELLS);
            let cells: Vec<String> = cells.map(|(row, col)| format!("{row},{col}")).collect();
            format!("{} {}: {}", best.goal(), best.score(), cells.join(" "))
        });
        Ok(lines.collect())
    }
}
