//! `pathsweep explain`

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anstream::ColorChoice;
use clap::value_parser;
use pathsweep::__private::explain::{Questions, explain, too_large};
use pathsweep::__private::keys::KEYS;
use pathsweep::__private::phrase;
use pathsweep::Result;
use pathsweep_judge::{Asked, Checks, Input, Problem, cannot, invalid};
use pathsweep_view::{Language, Lesson, Terminal, page};

use crate::Answer;
use crate::contest::Speech;
use crate::destination::Destination;
use crate::options::{Options, named, open_bytes};
use crate::output::{print_text, say};
use crate::rules::RuleArgs;
use crate::task::{Passes, Task};

const EXAMPLES: &str = "\
Examples:
  pathsweep explain grid.txt
  pathsweep explain grid.txt --preset zigzag --html steps.html
  pathsweep explain grid.txt --preset corner --count
  pathsweep explain input.txt --problem boj-2096 --lang ko

The grid may have up to 1,024 cells. For a larger one, see `pathsweep solve --draw`.";

/// Of a contest's input. No set of grids that anyone could read is longer.
const MOST_MIB: u64 = 1;
/// How many cases are explained when none is chosen.
const MOST_CASES: usize = 20;
/// The flags for reading a grid, which a problem's layout replaces.
const READING: [&str; 9] =
    ["format", "header", "delimiter", "sheet", "key", "labels", "channel", "scaled", "crs"];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A small grid, or with --problem the contest's input [default: standard input]
    file: Option<PathBuf>,
    /// Take the rules and the input's layout from a problem: an id, or a .toml file
    #[arg(long, conflicts_with_all = KEYS.iter().map(|key| key.name).chain(["rules"]).chain(READING))]
    problem: Option<PathBuf>,
    /// Explain only this case of the contest's input, counted from 1
    #[arg(long, value_name = "N", requires = "problem")]
    case: Option<NonZeroUsize>,
    /// Show the table of how many legal paths there are, in place of the best score
    #[arg(long, conflicts_with = "problem")]
    count: bool,
    /// Count only the paths with the best score, and show their scores too
    #[arg(long, requires = "count")]
    best: bool,
    /// Take each count modulo this number
    #[arg(long, value_name = "M", requires = "count", value_parser = value_parser!(u64).range(1..1 << 63))]
    modulo: Option<u64>,
    /// Also write a self-contained page that steps through the solve
    #[arg(long, value_name = "OUT.html")]
    html: Option<PathBuf>,
    /// English or Korean [default: English, but a page follows its browser]
    #[arg(long, value_name = "en|ko")]
    pub lang: Option<Language>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let file = named(self.file.as_ref());
        let html = self
            .html
            .as_ref()
            .map(|out| Destination::new("--html", out, &["html", "htm"], &[file]));
        let html = html.transpose()?;
        let language = self.lang.unwrap_or_default();
        let name = file.map_or_else(|| language.stdin().into(), Path::to_string_lossy);
        let problem = self.problem.as_deref().map(Problem::load).transpose()?;
        let lessons = match &problem {
            Some(problem) => self.cases(problem, file, &name)?,
            None => vec![self.grid(file, &name)?],
        };
        if let Some(html) = html {
            let about = |language| {
                let about = problem.as_ref()?.about(language == Language::Korean);
                Some([about.summary.as_str(), about.statement.as_str()])
            };
            html.write(page(&name, &lessons, &about, self.lang).as_bytes())?;
        }
        let terminal = Terminal {
            has_colour: anstream::stdout().current_choice() == ColorChoice::AlwaysAnsi,
            width: terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into()),
            language,
        };
        print_text(
            &lessons.iter().map(|lesson| terminal.show(lesson)).collect::<Vec<_>>().join("\n"),
        )?;
        let mut failures = lessons.iter().filter_map(|lesson| lesson.explanation.no_path.as_ref());
        Ok(failures.next().inspect(|why| say(why)).map_or(Answer::Done, |_| Answer::Negative))
    }

    fn grid(&self, file: Option<&Path>, name: &str) -> Result<Lesson> {
        let questions = Questions {
            score: !self.count || self.best,
            count: self.count && !self.best,
            best_count: self.best,
            modulo: self.modulo,
        };
        let mut task = Task::open(
            &self.options,
            self.rules.build()?,
            &self.rules.places()?,
            file,
            Passes::One,
        )?;
        let explanation = task.ask(|solver, grid| explain(solver, grid, questions))?;
        Ok(Lesson { title: name.to_owned(), case: None, explanation })
    }

    fn cases(&self, problem: &Problem, file: Option<&Path>, name: &str) -> Result<Vec<Lesson>> {
        let (source, _) = open_bytes(file)?;
        let mut bytes = Vec::new();
        (source.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes))
            .map_err(|error| cannot(phrase!("read {name}", name), error))?;
        if bytes.len() as u64 > MOST_MIB << 20 {
            return Err(too_large(format!("{name} has over {MOST_MIB} MiB")));
        }
        let mut input = Input::new(problem, Checks::Lenient);
        let cases = input.cases(&bytes[..]);
        let speech = Speech { lang: self.lang };
        input.notes().iter().for_each(|own| speech.note(own.cause.clone()));
        let cases = cases.map_err(|error| error.within(name))?;

        let count = cases.len();
        let chosen = match self.case.map(NonZeroUsize::get) {
            _ if count == 0 => return Err(invalid(phrase!("{name} has no case to explain", name))),
            Some(number) if number > count => {
                return Err(invalid(phrase!(
                    "--case {number}: the last case of {name} is {count}",
                    number,
                    name,
                    count
                )));
            }
            Some(number) => number..=number,
            None => 1..=count.min(MOST_CASES),
        };
        if self.case.is_none() && count > MOST_CASES {
            speech.note(phrase!(
                "these are the first {shown} of {count} cases; --case N shows another",
                shown = MOST_CASES,
                count
            ));
        }
        let Asked { score, count: all, best_count, modulo } = problem.asked();
        let lesson = |number: usize| {
            let (title, case) =
                (format!("{}, {name}", problem.id()), (count > 1).then_some(number));
            let place = case.map_or(title.clone(), |_| format!("{title}, case {number}"));
            let posed = problem.pose(&cases[number - 1])?;
            let explanation = explain(
                self.options.solver(posed.rules()),
                posed.grid(),
                Questions { score, count: all, best_count, modulo },
            );
            Ok(Lesson {
                title,
                case,
                explanation: explanation.map_err(|error| error.within(place))?,
            })
        };
        chosen.map(lesson).collect()
    }
}
