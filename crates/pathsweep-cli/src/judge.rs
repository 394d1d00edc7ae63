//! `pathsweep judge`

use std::path::PathBuf;

use pathsweep::{Result, parse_size};
use pathsweep_judge::{Checks, Input, Problem};

use crate::Answer;
use crate::contest::Speech;
use crate::options::{named, open_bytes};
use crate::output::print_text;

const EXAMPLES: &str = "\
Examples:
  pathsweep judge boj-2096 input.txt
  echo 2 2  1 2  3 4 | pathsweep judge boj-11048
  pathsweep judge mine.toml input.txt --strict";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id that `pathsweep problems` lists, or a .toml problem file
    problem: PathBuf,
    /// The contest's input [default: standard input]
    file: Option<PathBuf>,
    /// Reject what a validator would: values past the limits, and lines or numbers written otherwise
    #[arg(long)]
    strict: bool,
    /// The solver's memory budget [default: 512M, or up to half of what is free if that is too little]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,
    #[command(flatten)]
    pub speech: Speech,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let problem = Problem::load(&self.problem)?;
        let file = named(self.file.as_ref());
        let (bytes, name) = open_bytes(file)?;
        let checks = if self.strict { Checks::Strict } else { Checks::Lenient };
        let mut input = Input::new(&problem, checks);
        let output = input.judge(bytes, self.memory);
        input.notes().iter().for_each(|own| self.speech.note(own.cause.clone()));
        // Reading a language's phrases takes longer than a small input does, so only an error asks.
        let stdin = || self.speech.lang.unwrap_or_default().stdin();
        print_text(&output.map_err(|error| error.within(file.map_or_else(stdin, |_| name)))?)?;
        Ok(Answer::Done)
    }
}
