//! `pathsweep problems`

use std::path::PathBuf;

use pathsweep::Result;
use pathsweep_judge::{Problem, catalogue};

use crate::Answer;
use crate::output::print_text;

const EXAMPLES: &str = "\
Examples:
  pathsweep problems
  pathsweep problems boj-2096 > mine.toml    start a problem of your own from this one";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id to print the file of, or a .toml file to check and print
    problem: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        match self.problem {
            Some(name) => print_text(Problem::load(name)?.text())?,
            None => print_text(&list()?)?,
        }
        Ok(Answer::Done)
    }
}

fn list() -> Result<String> {
    let problems = catalogue().map(Problem::load).collect::<Result<Vec<_>>>()?;
    let widest = |field: fn(&Problem) -> &str| {
        problems.iter().map(|problem| field(problem).len()).max().unwrap_or(0)
    };
    let (ids, summaries) = (widest(Problem::id), widest(Problem::summary));
    let line = |problem: &Problem| {
        format!("{:ids$}  {:summaries$}  {}\n", problem.id(), problem.summary(), problem.link())
    };
    Ok(problems.iter().map(line).collect())
}
