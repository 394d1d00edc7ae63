//! Rules and contest problems as data, and what the `pathsweep` command does with them.
//!
//! This crate is internal to the command, and may change in any release. Its file formats will not.

mod case;
mod catalogue;
pub mod files;
mod formula;
mod generate;
pub mod grade;
mod input;
mod mutant;
mod package;
mod pair;
mod problem;
mod program;
mod recurrence;
mod referee;
mod run;
mod solution;
pub mod stress;
mod suite;
pub mod text;

pub use case::Case;
pub use catalogue::catalogue;
pub use generate::{Size, Test};
pub use input::{Checks, Input};
pub use package::LEAST_MEMORY_MIB;
pub use pair::Pair;
pub use problem::{About, Asked, Example, Posed, Problem};
pub use program::split_command;
pub use referee::{Allowance, Mebibytes, Overrides, Verdict};
pub use solution::Target;
pub use suite::{Order, Suite};

use std::io;

use pathsweep::__private::{Message, Phrase, phrase};
use pathsweep::{Error, ErrorKind};

/// An error in something that the user wrote.
pub fn invalid(message: impl Into<Message>) -> Error {
    Error::saying(ErrorKind::Input, message)
}

/// The failure of `action`, such as `read grid.txt`.
pub fn cannot(action: impl Into<Phrase>, error: io::Error) -> Error {
    let cause = phrase!("cannot {action}: {why}", action = action.into(), why = reason(&error));
    Error::saying(ErrorKind::Io, cause).with_source(error)
}

/// Why the system refused. The commonest reasons are worded here, so that they can be translated.
fn reason(error: &io::Error) -> Phrase {
    match error.kind() {
        io::ErrorKind::NotFound => phrase!("there is no such file or folder"),
        io::ErrorKind::PermissionDenied => phrase!("permission is denied"),
        io::ErrorKind::IsADirectory => phrase!("it is a folder"),
        _ => phrase!("{error}", error),
    }
}
