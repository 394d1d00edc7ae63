//! `pathsweep completions`

use std::ffi::OsStr;
use std::io::Write;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use pathsweep::Result;

use crate::output::print;
use crate::{Answer, Cli};

const EXAMPLES: &str = "\
Examples:
  pathsweep completions bash > ~/.local/share/bash-completion/completions/pathsweep
  pathsweep completions fish > ~/.config/fish/completions/pathsweep.fish
  pathsweep completions zsh > ~/.zfunc/_pathsweep";

/// A parser, with words for a shell to offer. Unlike with clap's choices, it may take others too.
#[derive(Clone)]
pub struct Hinted<P>(pub P, pub &'static str);

impl<P: TypedValueParser> TypedValueParser for Hinted<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        text: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.0.parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.1.is_empty()).then(|| Box::new(self.1.split(' ').map(PossibleValue::new)) as _)
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write the script for
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pathsweep", &mut script);
        print(|out| out.write_all(&script))?;
        Ok(Answer::Done)
    }
}
