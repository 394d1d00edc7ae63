//! `pathsweep problems`

use std::path::PathBuf;

use pathsweep::__private::phrase;
use pathsweep::Result;
use pathsweep_judge::text::printable;
use pathsweep_judge::{Mebibytes, Problem, catalogue};

use crate::Answer;
use crate::contest::Speech;
use crate::output::{print_text, say};

const EXAMPLES: &str = "\
Examples:
  pathsweep problems                         each id, the idea that it teaches, and a summary
  pathsweep problems boj-2096 --lang ko      only its statement and its example, in Korean
  pathsweep problems boj-2096                its whole file, with the rules
  pathsweep problems boj-2096 > mine.toml    start a problem of your own from this one

The exit status is 1 if the file's example disagrees with the rest of it.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id to print the file of, or a .toml file to check and print
    problem: Option<PathBuf>,
    #[command(flatten)]
    pub speech: Speech,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let Some(name) = &self.problem else {
            return print_text(&self.list()?).map(|()| Answer::Done);
        };
        let problem = Problem::load(name)?;
        match self.speech.lang {
            Some(_) => print_text(&printable(&self.statement(&problem)))?,
            None => print_text(problem.text())?,
        }
        let Some(fault) = problem.example_fault() else { return Ok(Answer::Done) };
        say(self.speech.word(fault));
        Ok(Answer::Negative)
    }

    fn list(&self) -> Result<String> {
        let problems = catalogue().map(Problem::load).collect::<Result<Vec<_>>>()?;
        let widest = |field: fn(&Problem) -> &str| {
            problems.iter().map(|problem| field(problem).len()).max().unwrap_or(0)
        };
        let (ids, tags) = (widest(Problem::id), widest(Problem::tag));
        let line = |problem: &Problem| {
            let summary = &problem.about(self.speech.is_korean()).summary;
            format!("{:ids$}  {:tags$}  {summary}\n", problem.id(), problem.tag())
        };
        Ok(problems.iter().map(line).collect())
    }

    /// The problem as a contestant would see it, with nothing that gives the method away.
    fn statement(&self, problem: &Problem) -> String {
        let about = problem.about(self.speech.is_korean());
        let (time, memory) = problem.limits();
        let (seconds, memory) = (time.as_secs_f64(), Mebibytes(memory));
        let limits = phrase!("Limits: {seconds} s, {memory}", seconds = seconds, memory = memory);
        let mut parts = vec![
            format!("{}: {}\n{}", problem.id(), about.summary, problem.link()),
            about.statement.clone(),
            self.speech.word(limits),
        ];
        if let Some(example) = problem.example() {
            let titles = [phrase!("Example input"), phrase!("Example output")];
            let texts = titles.into_iter().zip([&example.input, &example.output]);
            parts
                .extend(texts.map(|(title, text)| format!("{}:\n{text}", self.speech.word(title))));
        }
        let parts = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}
