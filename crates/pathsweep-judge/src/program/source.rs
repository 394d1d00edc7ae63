//! Source files, which are compiled once, with flags like an online judge's.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use pathsweep::Result;

use super::harness;
use super::script::locate;
use crate::problem::InputLayout;
use crate::run::{self, Limits, Runner};
use crate::text::{self, excerpt, printable};
use crate::{cannot, invalid, phrase};

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 4 << 30, output: 1 << 24 };

// Warnings are off, so that the first lines of a failure are about the error.
const C_FLAGS: &str = "-O2 -w -DONLINE_JUDGE -lm";
const CPP_FLAGS: &str = "-O2 -w -DONLINE_JUDGE -std=gnu++17";
const SANITIZER_FLAGS: &str =
    " -g -O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";
const RUST_FLAGS: &str = "-O -Awarnings --edition=2021 --crate-name=main";

/// The commands to try for Python. On Windows, `python3` often only opens the Microsoft Store.
const PYTHONS: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" => Self::Cpp,
            "java" => Self::Java,
            "py" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }
}

/// A source file, and an empty folder to build it in.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub folder: &'a Path,
    pub runner: &'a Runner,
    /// How the input is written, which tells how to call a lone function.
    pub layout: &'a InputLayout,
    /// Whether C and C++ are to check themselves as they run.
    pub has_sanitizers: bool,
}

impl Source<'_> {
    /// Compiles the file, and gives the command that runs it.
    pub fn build(&self, language: Language) -> Result<Vec<OsString>> {
        if !self.path.is_file() {
            return Err(invalid(phrase!(
                "cannot run {name}: there is no such file; check its name, and the folder",
                name = self.name()
            )));
        }
        match language {
            Language::C => {
                let flags =
                    C_FLAGS.to_owned() + if self.has_sanitizers { SANITIZER_FLAGS } else { "" };
                self.native(self.tool(&["gcc", "cc", "clang"])?, self.path, &flags)
            }
            Language::Cpp => self.cpp(),
            Language::Rust => self.native(self.tool(&["rustc"])?, self.path, RUST_FLAGS),
            Language::Java => self.java(),
            Language::Python if harness::is_needed(self.layout, &self.code()?) => {
                let main = self.write("harness.py", harness::PYTHON)?;
                let function = self.layout.function.as_str();
                Ok(vec![self.tool(PYTHONS)?, main.into(), self.path.into(), function.into()])
            }
            Language::Python => Ok(vec![self.tool(PYTHONS)?, self.path.into()]),
        }
    }

    pub fn code(&self) -> Result<String> {
        text::read(text::open(self.path)?, 16).map_err(|error| error.within(self.name()))
    }

    /// Writes a file in the folder.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        fs::write(&path, text).map_err(|error| cannot("write a temporary file", error))?;
        Ok(path)
    }

    /// Compiles a C++ file. Loading the C++ library takes a good part of a 4 MB limit, so the
    /// library is linked statically where it can be, as judges do.
    fn cpp(&self) -> Result<Vec<OsString>> {
        let compiler = self.tool(&["g++", "c++", "clang++"])?;
        let question = [compiler.clone(), "-print-file-name=libstdc++.a".into()];
        let library = self.runner.run(&question, Stdio::null(), COMPILER_LIMITS)?.stdout;
        let is_found = Path::new(library.trim()).is_absolute();
        let link = if is_found { " -static-libstdc++ -static-libgcc" } else { "" };
        let flags = CPP_FLAGS.to_owned() + if self.has_sanitizers { SANITIZER_FLAGS } else { link };
        let code = self.code()?;
        if !harness::is_needed(self.layout, &code) {
            return self.native(compiler, self.path, &flags);
        }
        let whole = self.write("harness.cpp", &harness::cpp(self.layout, &code, &self.name()))?;
        self.native(compiler, &whole, &flags)
    }

    fn native(&self, compiler: OsString, file: &Path, flags: &str) -> Result<Vec<OsString>> {
        let program = OsString::from(self.folder.join(format!("main{EXE_SUFFIX}")));
        let mut words = vec![compiler, file.into(), "-o".into(), program.clone()];
        words.extend(flags.split(' ').map(Into::into));
        self.compile(&words, file)?;
        Ok(vec![program])
    }

    /// The first of `names` that is installed.
    pub fn tool(&self, names: &[&str]) -> Result<OsString> {
        let found = names.iter().find(|name| locate(Path::new(name)).is_some());
        found.map(Into::into).ok_or_else(|| {
            invalid(phrase!("cannot run {name}: it needs {tool}, which is not on the PATH; install it, or give the \
                 command that runs your program", name = self.name(), tool = names.join(" / ")
            ))
        })
    }

    /// Runs a compiler on `given`, which is the source file or a copy of it.
    pub fn compile(&self, words: &[OsString], given: &Path) -> Result<()> {
        // A compiler that is stopped leaves its temporary files, so they go in the folder too.
        let mut command = run::command(words);
        command.env("TMPDIR", self.folder);
        let run = self.runner.run_command(command, Stdio::null(), COMPILER_LIMITS)?;
        if run.status.success() {
            return Ok(());
        }
        let (name, compiler) = (self.name(), words[0].display());
        if run.time > COMPILER_LIMITS.time || run.memory > COMPILER_LIMITS.memory {
            return Err(invalid(phrase!(
                "{compiler} took over {time} s or {memory}G for {name}; compile it yourself, and give the program",
                compiler,
                time = COMPILER_LIMITS.time.as_secs(),
                memory = COMPILER_LIMITS.memory >> 30,
                name
            )));
        }
        let said = (run.stdout + &run.stderr_head).replace(&*given.to_string_lossy(), &name);
        Err(invalid(phrase!(
            "compile error in {name}; {compiler} says:\n{lines}",
            name,
            compiler,
            lines = excerpt(&said)
        )))
    }

    pub fn name(&self) -> String {
        printable(&self.path.to_string_lossy())
    }
}
