//! `pathsweep stress`

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use pathsweep::{Result, Solver, parse_size};
use pathsweep_judge::stress::{Failure, Mebibytes, Report, SHRINK_TIME, Step, Stress, Verdict};
use pathsweep_judge::{Pair, Problem, invalid};
use serde_json::Value;

use crate::Answer;
use crate::output::{Out, print, say};
use crate::progress::StatusLine;

const EXAMPLES: &str = "\
Examples:
  pathsweep stress boj-17484 -- python3 mine.py
  pathsweep stress boj-2096 --out failures -- ./a.out
  pathsweep stress mine.toml --time-limit 0.5 --json -- java Main

Verdicts are AC, WA, RE, TLE, MLE and OLE; all but AC have exit status 1. An interpreter or a
virtual machine gets 3 x the time + 2 s, and its start-up memory, unless you state the limit.";

/// The most of a text that is shown.
const LINES: usize = 24;
const WIDTH: usize = 160;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id that `pathsweep problems` lists, or a .toml problem file
    problem: PathBuf,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The folder to save a counter-example in. Nothing is overwritten [default: this one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The time for each input, such as 2 or 500ms [default: the problem's]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// The peak memory for each input, such as 64M [default: the problem's]
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    memory_limit: Option<u64>,
    /// Your program and its arguments. It is run with no shell, and reads standard input
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = match text.strip_suffix("ms") {
        Some(number) => (number, 0.001),
        None => (text.strip_suffix('s').unwrap_or(text), 1.0),
    };
    let seconds = number.trim().parse().map(|number: f64| number * unit).ok();
    (seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds)).map(Duration::from_secs_f64))
        .ok_or("write seconds from 0.001 to 86400, such as 2 or 0.5")
}

fn memory_limit(text: &str) -> Result<u64> {
    match parse_size(text)? {
        // No program runs in so little, so the unit was forgotten.
        ..65_536 => Err(invalid("that is too few bytes; give a unit, as in 64M")),
        bytes => Ok(bytes as u64),
    }
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let problem = Problem::load(&self.problem)?;
        let folder = self.out.as_deref().unwrap_or(Path::new(""));
        if folder.is_file() {
            return Err(invalid(format!("--out: {} is a file; name a folder", folder.display())));
        }
        let report = self.stress(&problem)?;
        let input = report.failure.as_ref().map(|failure| problem.input_text(&failure.test.cases));
        let input = input.unwrap_or_default();
        if self.json {
            say(report.allowance);
            print(|out| json(out, &report, &input))?;
        } else {
            print(|out| describe(out, &problem, &report, &input))?;
        }
        let Some(failure) = &report.failure else { return Ok(Answer::Done) };
        // The verdict stands, even where the pair cannot be saved.
        match save(folder, &problem, failure, &input) {
            Ok(pair) => {
                say(format_args!("saved {} and {}", pair.input.display(), pair.output.display()))
            }
            Err(error) => say(format_args!("warning: {error}; choose another --out")),
        }
        Ok(Answer::Negative)
    }

    fn stress(&self, problem: &Problem) -> Result<Report> {
        let Self { seed, time_limit, memory_limit, .. } = *self;
        let stress = Stress { problem, command: &self.command, seed, time_limit, memory_limit };
        let mut line = StatusLine::new();
        stress.run(|step| match step {
            Step::Trying(number) => line.update(|_| format!("case {number}")),
            Step::Shrinking(verdict) => {
                line.show(&format!("{verdict}; shrinking for at most {} s", SHRINK_TIME.as_secs()));
            }
        })
    }
}

/// Saves the counter-example under the first name that is free.
fn save(folder: &Path, problem: &Problem, failure: &Failure, input: &str) -> Result<Pair> {
    let stem = format!("{}-{}", problem.id(), failure.verdict.code().to_lowercase());
    let mut number = 1;
    loop {
        let pair = Pair::new(folder, &format!("{stem}-{number}"));
        if pair.save(input, &failure.test.answer)? {
            return Ok(pair);
        }
        number += 1;
    }
}

fn json(out: &mut Out, report: &Report, input: &str) -> io::Result<()> {
    let verdict = report.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict);
    write!(out, r#"{{"verdict": "{}", "cases": {}"#, verdict.code(), report.cases)?;
    if let Some(Failure { test, stdout, .. }) = &report.failure {
        let actual = match verdict {
            Verdict::OutputLimitExceeded => &stdout[..stdout.floor_char_boundary(4096)],
            _ => stdout,
        };
        for (key, text) in [("input", input), ("expected", &test.answer), ("actual", actual)] {
            write!(out, r#", "{key}": {}"#, Value::from(text))?;
        }
    }
    writeln!(out, "}}")
}

fn describe(out: &mut Out, problem: &Problem, report: &Report, input: &str) -> io::Result<()> {
    writeln!(out, "{}", report.allowance)?;
    let Some(failure) = &report.failure else {
        write!(out, "{} on {} cases", Verdict::Accepted, report.cases)?;
        write!(out, ", in at most {:.2} s", report.slowest.as_secs_f64())?;
        if report.largest > 0 {
            write!(out, " and {}", Mebibytes(report.largest))?;
        }
        return writeln!(out);
    };
    write!(out, "{} on case {}, ", failure.verdict, report.cases)?;
    let seconds = SHRINK_TIME.as_secs();
    if failure.is_minimal {
        writeln!(out, "shrunk until nothing more helped (in under {seconds} s)")?;
    } else {
        writeln!(out, "shrunk until its {seconds} s ran out")?;
    }
    section(out, "input", input)?;
    section(out, "expected", &failure.test.answer)?;
    section(out, "actual", &failure.stdout)?;
    if failure.verdict == Verdict::RuntimeError {
        let lines: Vec<&str> = failure.stderr.lines().collect();
        let tail = lines[lines.len().saturating_sub(LINES)..].join("\n");
        section(out, &format!("stderr ({})", failure.status), &tail)?;
    }
    section(out, "best path, as row,column", &best_paths(problem, failure))
}

fn best_paths(problem: &Problem, failure: &Failure) -> String {
    let (cases, mut text) = (&failure.test.cases, String::new());
    for (case, number) in cases.iter().zip(1..) {
        let label = if cases.len() > 1 { format!("case {number}, ") } else { String::new() };
        match Solver::new(problem.rules()).solve(case.grid()) {
            Err(error) => text += &format!("{label}{error}\n"),
            Ok(solution) => {
                for best in solution.answers() {
                    let cells = best.path().unwrap_or_default().iter().take(WIDTH);
                    let cells: Vec<String> =
                        cells.map(|(row, col)| format!("{row},{col}")).collect();
                    text +=
                        &format!("{label}{} {}: {}\n", best.goal(), best.score(), cells.join(" "));
                }
            }
        }
    }
    text
}

/// The start of `text` under a title. A program's output must not be able to drive the terminal.
fn section(out: &mut Out, title: &str, text: &str) -> io::Result<()> {
    writeln!(out, "\n{title}:")?;
    for line in text.lines().take(LINES) {
        let harmless = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
        let shown: String = line.chars().take(WIDTH).map(harmless).collect();
        writeln!(out, "{shown}{}", if line.chars().nth(WIDTH).is_some() { " ..." } else { "" })?;
    }
    match text.lines().count() {
        0 => writeln!(out, "(nothing)"),
        count if count > LINES => writeln!(out, "({} more lines)", count - LINES),
        _ => Ok(()),
    }
}
