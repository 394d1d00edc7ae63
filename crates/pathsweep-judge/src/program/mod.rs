//! From what the user typed to a command that can be run again and again.

mod harness;
mod java;
mod runtime;
mod sanitizer;
mod script;
mod source;
mod start;

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use pathsweep::Result;
use tempfile::TempDir;

pub(crate) use runtime::Runtime;
use script::Script;
use source::{Language, Source};

use crate::problem::InputLayout;
use crate::run::{self, Limits, Run, Runner};
use crate::text::{printable, quote};
use crate::{cannot, invalid, phrase};

const COMPILERS: &str = "cc gcc clang c++ g++ clang++ javac rustc";

/// A user's program, ready to run.
pub(crate) struct Program {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub runtime: Runtime,
    typed: Vec<OsString>,
    /// Holds what was compiled, until the program is dropped.
    _build: Option<TempDir>,
}

impl Program {
    /// Compiles the first of `typed` if it is a source file; the rest are the program's arguments.
    /// `watch` is called with the name of a file that is about to be compiled.
    pub fn prepare(
        typed: &[OsString],
        layout: &InputLayout,
        runner: &Runner,
        watch: impl FnOnce(&str),
    ) -> Result<Self> {
        let (first, args) = typed.split_first().ok_or_else(|| invalid("give a command to run"))?;
        let (path, file) = (Path::new(first), printable(&first.to_string_lossy()));
        let mut build = None;
        let mut words = match (Script::find(path), Language::of(path)) {
            (Some(script), _) => script.check().map(|()| vec![first.clone()])?,
            // A whole command in quotes, such as 'python3 a.py', also ends in an extension. So a
            // name with a space is a source file only if that file exists.
            (None, Some(language)) if path.is_file() || !file.contains(' ') => {
                if let Some(other) = args.iter().find(|arg| Language::of(arg.as_ref()).is_some()) {
                    return Err(invalid(phrase!(
                        "{other} is a second source file, and would only be an argument of {file}; test \
                         one at a time, or several with `pathsweep grade`",
                        file,
                        other = printable(&other.to_string_lossy())
                    )));
                }
                let folder = TempDir::new().map_err(|error| cannot("make a folder", error))?;
                let folder = build.insert(folder).path();
                watch(&file);
                Source { path, folder, runner, layout, has_sanitizers: false }.build(language)?
            }
            _ if runtime::is_among(&file, COMPILERS) => {
                return Err(invalid(phrase!(
                    "{file} is a compiler, not a solution; give the source file alone, such as \
                     main.cpp, or the program that you built",
                    file
                )));
            }
            _ => vec![first.clone()],
        };
        words.extend_from_slice(args);
        Ok(Self { runtime: Runtime::of(&words), words, typed: typed.to_vec(), _build: build })
    }

    /// What the user called it, for messages.
    pub fn name(&self) -> String {
        printable(&self.typed.join(" ".as_ref()).to_string_lossy())
    }

    /// Where a C or C++ source goes wrong on `input` under the sanitizers, and how. It gives `None`
    /// for any other program, if the compiler has no sanitizers, or if they see no fault.
    pub fn diagnose(
        &self,
        layout: &InputLayout,
        runner: &Runner,
        input: File,
        limits: Limits,
    ) -> Option<(String, String)> {
        let path = Path::new(&self.typed[0]);
        let language = Language::of(path).filter(|it| [Language::C, Language::Cpp].contains(it))?;
        let folder = TempDir::new().ok()?;
        let source = Source { path, folder: folder.path(), runner, layout, has_sanitizers: true };
        let mut command = run::command(&source.build(language).ok()?);
        command.args(&self.typed[1..]);
        command.envs(["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name, sanitizer::OPTIONS)));
        sanitizer::finding(&runner.run_command(command, input, limits).ok()?.stderr_head, path)
    }

    /// Refuses a program whose `first` run shows that it never started. No input is to blame then.
    pub fn check_started(&self, first: &Run) -> Result<()> {
        match start::fault(&self.words[1..], first) {
            Some(fault) => {
                Err(invalid(phrase!("cannot run {name}: {fault}", name = self.name(), fault)))
            }
            None => Ok(()),
        }
    }
}

/// The words of a command that came as one text. Quotes group words as in a shell, but nothing is
/// expanded or redirected.
pub fn split_command(text: &str) -> Result<Vec<OsString>> {
    if Path::new(text).is_file() {
        return Ok(vec![text.into()]);
    }
    // On Windows a backslash is part of a path, and escapes nothing.
    let escaped = if cfg!(windows) { text.replace('\\', r"\\") } else { text.to_owned() };
    match shlex::split(&escaped) {
        None => Err(invalid(phrase!("{text} has a quote that is not closed", text = quote(text)))),
        Some(words) if words.is_empty() => {
            Err(invalid("give a command, such as 'python3 slow.py'"))
        }
        Some(words) => Ok(words.into_iter().map(Into::into).collect()),
    }
}
