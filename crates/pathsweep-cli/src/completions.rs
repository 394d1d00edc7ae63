//! `pathsweep completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use pathsweep::Result;

use crate::output::print;
use crate::{Answer, Cli};

const EXAMPLES: &str = "\
Examples:
  pathsweep completions bash > ~/.local/share/bash-completion/completions/pathsweep
  pathsweep completions fish > ~/.config/fish/completions/pathsweep.fish
  pathsweep completions zsh > ~/.zfunc/_pathsweep";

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
