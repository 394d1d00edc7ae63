//! `pathsweep grade`

use std::path::{Path, PathBuf};

use pathsweep::__private::phrase;
use pathsweep::Result;
use pathsweep_judge::grade::{Grade, grade};
use pathsweep_judge::text::printable;
use pathsweep_judge::{Order, Problem, Suite, Verdict, invalid, split_command};
use serde_json::Value;

use crate::Answer;
use crate::contest::{LimitArgs, Speech};
use crate::output::{print_text, say};
use crate::progress::StatusLine;

const EXAMPLES: &str = "\
Examples:
  pathsweep grade boj-2206 class/*.py class/*.cpp
  pathsweep grade mine.toml --tests cases --json ann.java 'pypy3 ben.py'

A program that does not compile or start gets CE. The exit status is 0 only if all are AC.";

/// How many tests are generated where none are given.
const GENERATED: u32 = 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id that `pathsweep problems` lists, or a .toml problem file
    problem: PathBuf,
    /// Each a source file, a program, or a whole command in quotes
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<String>,
    /// A folder of .in and .out files [default: the example, and 20 generated tests]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The seed of the generated tests
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "tests")]
    seed: u64,
    /// Print a JSON list, with an object for each program
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub speech: Speech,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let problem = Problem::load(&self.problem)?;
        let commands =
            self.programs.iter().map(|text| command(text)).collect::<Result<Vec<_>>>()?;
        let mut suite = Suite::new(&problem)?;
        if let Some(folder) = &self.tests {
            suite.add_folder(folder)?;
        } else {
            suite.add_example()?;
            let order = Order::mixed(self.seed, GENERATED);
            order.fill(&problem, |name, input, answer| suite.add(name, input, answer))?;
        }
        let (mut line, count) = (StatusLine::new(), suite.names().len());
        let marks = grade(&problem, &suite, &commands, self.limits.into(), |program, test| {
            line.update(|_| {
                format!("{}: {}/{count}", printable(&self.programs[program]), test + 1)
            });
        })?;
        drop(line);
        print_text(&if self.json { self.json(&marks) } else { self.table(&marks, &suite) })?;
        marks
            .iter()
            .filter_map(|marks| marks.fault.as_ref())
            .for_each(|fault| say(self.speech.tell(fault)));
        let is_all_right = marks.iter().all(|marks| marks.verdict() == Verdict::Accepted);
        Ok(if is_all_right { Answer::Done } else { Answer::Negative })
    }

    fn json(&self, marks: &[Grade]) -> String {
        let object = |(program, marks): (&String, &Grade)| {
            let codes: Vec<_> =
                marks.verdicts.iter().map(|it| format!("{:?}", it.code())).collect();
            format!(
                r#"{{"program": {}, "verdict": "{}", "passed": {}, "tests": {}, "verdicts": [{}]}}"#,
                Value::from(program.as_str()),
                marks.verdict().code(),
                marks.passed(),
                codes.len(),
                codes.join(", ")
            )
        };
        let objects: Vec<String> = self.programs.iter().zip(marks).map(object).collect();
        format!("[{}]\n", objects.join(",\n "))
    }

    /// A row for each program and a column for each test, and then the tests that some program failed.
    fn table(&self, marks: &[Grade], suite: &Suite) -> String {
        let count = suite.names().len();
        let width = 2 * count.to_string().len() + 1;
        let row = |verdict: &str, passed: &str, cells: Vec<String>, program: &str| {
            let cells: String = cells.iter().map(|cell| format!("{cell:>4}")).collect();
            format!("{verdict:3} {passed:>width$} {cells}  {}\n", printable(program))
        };
        let title = self.speech.word(phrase!("program"));
        let mut text = row("", "", (1..=count).map(|test| test.to_string()).collect(), &title);
        for (program, marks) in self.programs.iter().zip(marks) {
            let cell = |&verdict: &Verdict| {
                if verdict == Verdict::Accepted { "." } else { verdict.code() }
            };
            let cells = marks.verdicts.iter().map(cell).map(str::to_owned).collect();
            text += &row(
                marks.verdict().code(),
                &format!("{}/{count}", marks.passed()),
                cells,
                program,
            );
        }
        let is_failed = |&(test, _): &(usize, &str)| {
            marks.iter().any(|it| it.fault.is_none() && it.verdicts[test] != Verdict::Accepted)
        };
        for (place, (test, name)) in suite.names().enumerate().filter(is_failed).enumerate() {
            let (number, gap) = (test + 1, if place == 0 { "\n" } else { "" });
            text += &format!(
                "{gap}{}\n",
                self.speech.word(phrase!("test {number}: {name}", number = number, name = name))
            );
        }
        text
    }
}

/// The words of one program. A file that is not there is the teacher's slip, and no student's `CE`.
fn command(text: &str) -> Result<Vec<std::ffi::OsString>> {
    let path = Path::new(text);
    if !text.contains(' ') && path.extension().is_some() && !path.exists() {
        return Err(invalid(phrase!(
            "there is no file {script}; check its name, and the folder",
            script = text
        )));
    }
    split_command(text)
}
