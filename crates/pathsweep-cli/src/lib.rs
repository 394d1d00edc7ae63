//! The `pathsweep` command, with a module for each subcommand.
//!
//! This library is internal: it lets the program and the Python package install the same command.

mod completions;
mod contest;
mod count;
mod destination;
mod draw;
mod each;
mod explain;
mod generate;
mod grade;
mod judge;
mod options;
mod origin;
mod output;
mod outputs;
mod package;
mod path_file;
mod problems;
mod progress;
mod report;
mod rules;
mod series;
mod solution;
mod solve;
mod stress;
mod task;
mod verify;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use contest::Speech;
use pathsweep::__private::phrase;
use pathsweep::{ErrorKind, Result, Spelling};

const EXAMPLES: &str = "\
Examples:
  pathsweep solve grid.txt --path                the cheapest way from top to bottom
  pathsweep solve cost.npy --preset dtw          dynamic time warping
  pathsweep judge boj-2096 input.txt             a contest's input in, its output out
  pathsweep stress boj-17484 -- python3 mine.py  find an input that breaks a solution

Exit status: 0 done; 1 a negative answer, such as no path; 2 bad input or usage.";

/// Finds the exact best path through a grid of numbers, under rules that you state.
#[derive(Parser)]
#[command(name = "pathsweep", bin_name = "pathsweep", version, after_help = EXAMPLES)]
#[command(max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find the best score through a grid, and its path
    Solve(solve::Args),
    /// Count the legal paths through a grid, or only the best
    Count(count::Args),
    /// Say whether a path is legal, what it scores, and whether it is the best
    Verify(verify::Args),
    /// Show the recurrence, the table and the path for a small grid
    Explain(explain::Args),
    /// List the catalogue of contest problems, or print one problem's file
    Problems(problems::Args),
    /// Read a contest's input, and print its exact output
    Judge(judge::Args),
    /// Write valid inputs for a problem, in shapes that expose bugs
    Generate(generate::Args),
    /// Find a small input that breaks your program for a problem
    Stress(stress::Args),
    /// Run several programs on the same tests, and print a table of verdicts
    Grade(grade::Args),
    /// Print a problem's solution, as a program in C++, Java or Python
    Solution(solution::Args),
    /// Write a problem as the package that DOMjudge and Kattis import
    Package(package::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

/// How a subcommand that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Done,
    /// A path that is not best, or a counter-example.
    Negative,
}

impl Command {
    fn speech(&self) -> Speech {
        match self {
            Self::Explain(args) => Speech { lang: args.lang },
            Self::Problems(problems::Args { speech, .. })
            | Self::Judge(judge::Args { speech, .. })
            | Self::Stress(stress::Args { speech, .. })
            | Self::Grade(grade::Args { speech, .. }) => *speech,
            _ => Speech { lang: None },
        }
    }

    fn run(self) -> Result<Answer> {
        let of_problem = match self {
            Self::Solve(args) => return args.run(),
            Self::Count(args) => return args.run(),
            Self::Verify(args) => return args.run(),
            Self::Explain(args) => return args.run(),
            Self::Completions(args) => return args.run(),
            Self::Problems(args) => args.run(),
            Self::Judge(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Stress(args) => args.run(),
            Self::Grade(args) => args.run(),
            Self::Solution(args) => args.run(),
            Self::Package(args) => args.run(),
        };
        of_problem.map_err(|error| contest::without_rule_flags(&error))
    }
}

/// Runs the command, and gives its exit status. The first of `args` is the program's name.
pub fn run(args: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let has_codes = |arg: &OsString| arg.to_string_lossy().contains(char::is_control);
    let command = match Cli::try_parse_from(&args) {
        Ok(cli) => cli.command,
        // The message may quote an argument, whose codes a terminal cannot tell from its colours.
        Err(usage) if usage.use_stderr() && args.iter().any(has_codes) => {
            output::say(usage.to_string().trim_end());
            return 2;
        }
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let speech = command.speech();
    let error = match command.run() {
        Ok(Answer::Done) => return 0,
        Ok(Answer::Negative) => return 1,
        Err(error) => error,
    };
    let message = speech.lang.unwrap_or_default().tell(error.message(), Spelling::Flags);
    let (line, status) = match error.kind() {
        ErrorKind::NoPath => (phrase!("{message}", message), 1),
        ErrorKind::IllegalPath => (phrase!("illegal path: {message}", message), 1),
        _ => (phrase!("error: {message}", message), 2),
    };
    output::say(speech.word(line));
    status
}
