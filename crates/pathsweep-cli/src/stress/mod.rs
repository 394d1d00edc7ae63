//! `pathsweep stress`

mod report;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pathsweep::__private::{Phrase, phrase};
use pathsweep::Result;
use pathsweep_judge::stress::{Failure, LEAST_CASES, Phase, Report, SHRINK_TIME, Stress};
use pathsweep_judge::{Pair, Problem, Suite, invalid};

use crate::Answer;
use crate::contest::{LimitArgs, Speech, against, seconds};
use crate::output::{print_text, say};
use crate::progress::StatusLine;

const EXAMPLES: &str = "\
Examples:
  pathsweep stress boj-17484 -- main.cpp          or a .c, .java, .rs or .py file
  pathsweep stress leetcode-174 -- solution.py    a `class Solution`, as the site takes it
  pathsweep stress boj-17484 --lang ko -- pypy3 mine.py
  pathsweep stress boj-2096 --tests samples --for 60 --out failures -- ./a.out
  pathsweep stress mine.toml --time-limit 0.5 --json -- java Main
  pathsweep stress mine.toml --against slow.py -- main.cpp

Verdicts are AC, WA, RE, TLE, MLE and OLE; all but AC have exit status 1. An interpreter or a
virtual machine gets 3 x the time + 2 s, and its start-up memory, unless you state the limit.";

/// How often progress is written where it cannot be redrawn, as in a log or an editor's console.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id that `pathsweep problems` lists, or a .toml problem file
    problem: PathBuf,
    /// A folder of .in and .out files to try first, after the problem's example
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Go on for about this long, but try at least 100 inputs [default: half a minute at most]
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The folder to save a counter-example in. Nothing is overwritten [default: this one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Take the right answers from your own brute force, such as 'python3 slow.py' or slow.cpp.
    /// The problem then needs no [rules]
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
    #[command(flatten)]
    pub speech: Speech,
    /// Your source file, or your program and its arguments. It is run with no shell, and reads standard input
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let (problem, speech) = (Problem::load(&self.problem)?, self.speech);
        let folder = self.out.as_deref().unwrap_or(Path::new(""));
        if folder.is_file() {
            return Err(invalid(phrase!(
                "--out: {folder} is a file; name a folder",
                folder = folder.display()
            )));
        }
        let report = self.stress(&problem)?;
        let input = report.failure.as_ref().map(|failure| problem.input_text(&failure.test.cases));
        let view = report::View {
            problem: &problem,
            report: &report,
            input: &input.unwrap_or_default(),
            // A brute force may answer another question than the rules do.
            shows_path: self.against.is_none(),
            speech,
        };
        if self.json {
            report.allowance.lines().into_iter().for_each(|line| say(speech.word(line)));
        }
        print_text(&if self.json { view.json() } else { view.text() })?;
        caveats(&report).into_iter().for_each(|caveat| speech.note(caveat));
        let Some(failure) = &report.failure else { return Ok(Answer::Done) };
        // The verdict stands, even where the pair cannot be saved.
        match save(folder, &problem, failure, view.input) {
            Ok(Pair { input, output }) => {
                let (input, output) = (input.display(), output.display());
                say(speech.word(phrase!(
                    "saved {input} and {output}",
                    input = input,
                    output = output
                )));
            }
            Err(error) => {
                let cause = error.message().cause.clone();
                say(speech.word(phrase!("warning: {cause}; choose another --out", cause)));
            }
        }
        Ok(Answer::Negative)
    }

    fn stress(&self, problem: &Problem) -> Result<Report> {
        let mut given = Suite::new(problem)?;
        given.add_example()?;
        self.tests.iter().try_for_each(|folder| given.add_folder(folder))?;
        let against = against(self.against.as_deref())?;
        let stress = Stress {
            problem,
            given: &given,
            command: &self.command,
            against: against.as_deref(),
            seed: self.seed,
            duration: self.duration,
            overrides: self.limits.into(),
            explains: true,
        };
        let mut line = StatusLine::new();
        let mut last_logged = (!io::stderr().is_terminal()).then(Instant::now);
        stress.run(|phase| {
            let status = || self.speech.word(status(phase));
            let Phase::Trying(_) = phase else { return line.show(&status()) };
            line.update(|_| status());
            if last_logged.is_some_and(|time| time.elapsed() >= LOG_INTERVAL) {
                say(status());
                last_logged = Some(Instant::now());
            }
        })
    }
}

fn status(phase: Phase) -> Phrase {
    match phase {
        Phase::Compiling(name) => phrase!("compiling {name}", name = name),
        Phase::Trying(number @ ..=LEAST_CASES) => {
            phrase!(
                "case {number} of at least {least_cases}",
                number = number,
                least_cases = LEAST_CASES
            )
        }
        Phase::Trying(number) => phrase!("case {number}", number = number),
        Phase::Shrinking(verdict) => {
            let (verdict, seconds) = (verdict.name(), SHRINK_TIME.as_secs());
            phrase!(
                "{verdict}; shrinking for at most {seconds} s",
                verdict = verdict,
                seconds = seconds
            )
        }
    }
}

/// What an `AC` does not promise.
fn caveats(report: &Report) -> Vec<Phrase> {
    let too_large = report.too_many_cells.map(|cells| {
        phrase!(
            "the brute force could not answer an input of {cells} cells, so from then on none as \
             large was tried; your program's speed at full size is not tested",
            cells = cells
        )
    });
    let too_few = (report.failure.is_none() && report.cases < LEAST_CASES).then(|| {
        phrase!("the problem's limits allow few inputs, and these were all that could be found")
    });
    too_large.into_iter().chain(too_few).collect()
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
