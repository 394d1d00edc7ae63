//! The flags that the subcommands for contest problems share.

use std::ffi::OsString;
use std::time::Duration;

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{Error, Result, Spelling, parse_size};
use pathsweep_judge::{Overrides, invalid, split_command};
use pathsweep_view::Language;

use crate::output::say;

#[derive(Clone, Copy, clap::Args)]
pub struct Speech {
    /// English or Korean [default: English]
    #[arg(long, value_name = "en|ko")]
    pub lang: Option<Language>,
}

impl Speech {
    pub fn is_korean(self) -> bool {
        self.lang == Some(Language::Korean)
    }

    pub fn word(self, phrase: Phrase) -> String {
        self.lang.unwrap_or_default().translate(&phrase, Spelling::Flags)
    }

    pub fn note(self, note: Phrase) {
        say(self.word(phrase!("note: {note}", note)));
    }

    /// What an `error` about a contest problem says in this language.
    pub fn tell(self, error: &Error) -> String {
        self.lang.unwrap_or_default().tell(without_rule_flags(error).message(), Spelling::Flags)
    }
}

/// The `error`, less any remedy by a flag that the subcommands for contest problems lack.
pub fn without_rule_flags(error: &Error) -> Error {
    let mut message = error.message().clone();
    message.remedies.retain(|remedy| {
        remedy.setting.as_ref().is_none_or(|it| !["blocked", "sum"].contains(&it.key))
    });
    Error::saying(error.kind(), message)
}

#[derive(Clone, Copy, clap::Args)]
pub struct LimitArgs {
    /// The time for each input, such as 2 or 500ms [default: the problem's]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The peak memory for each input, such as 64M [default: the problem's]
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    memory_limit: Option<u64>,
}

impl From<LimitArgs> for Overrides {
    fn from(args: LimitArgs) -> Self {
        Self { time: args.time_limit, memory: args.memory_limit }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = match text.strip_suffix("ms") {
        Some(number) => (number, 0.001),
        None => (text.strip_suffix('s').unwrap_or(text), 1.0),
    };
    let seconds = number.trim().parse().map(|number: f64| number * unit).ok();
    (seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds)).map(Duration::from_secs_f64))
        .ok_or("write seconds from 0.001 to 86400, such as 2 or 0.5")
}

fn memory_limit(text: &str) -> Result<u64> {
    match parse_size(text)? {
        // No program runs in so little, so the unit was forgotten.
        ..65_536 => Err(invalid("that is too few bytes; give a unit, as in 64M")),
        bytes => Ok(bytes as u64),
    }
}

/// The words of the command that `--against` gives, if it is there.
pub fn against(text: Option<&str>) -> Result<Option<Vec<OsString>>> {
    text.map(split_command).transpose().map_err(|error| error.within("--against"))
}
