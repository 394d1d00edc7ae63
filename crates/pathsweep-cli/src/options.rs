//! How to read a grid and how to solve it: the flags that subcommands share.

use std::cell::Cell;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use pathsweep::{Engine, Result, Rules, Solver, Sum, parse_size};
use pathsweep_io::{Format, GridFile, Header, Reader};
use pathsweep_judge::text;

use crate::output::note;
use crate::progress::Bar;

/// What messages call standard input.
pub const STDIN: &str = "standard input";

/// What a reader may hold under any budget. A reader knows only its own needs, so a size that it
/// suggested would be refused again by the solver, which can name the size that works.
const LEAST_READER_MEMORY: usize = 8 << 20;

/// The file that an argument names, or `None` for standard input.
pub fn named(file: Option<&PathBuf>) -> Option<&Path> {
    file.map(PathBuf::as_path).filter(|&path| path != Path::new("-"))
}

/// Standard input. If that is a terminal, the user hears why nothing is happening.
pub fn stdin() -> io::Stdin {
    if io::stdin().is_terminal() {
        let key = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        note(format_args!("reading standard input; end it with {key}"));
    }
    io::stdin()
}

/// The bytes of a file, or of standard input for `None`, and the name that messages give them.
pub fn open_bytes(file: Option<&Path>) -> Result<(Box<dyn Read>, String)> {
    Ok(match file {
        Some(path) => (Box::new(text::open(path)?), path.display().to_string()),
        None => (Box::new(stdin()), STDIN.to_owned()),
    })
}

#[derive(clap::Args)]
pub struct Options {
    /// auto, table (the plain textbook method) or exhaustive (every path)
    #[arg(long, default_value_t, help_heading = "How to solve")]
    engine: Engine,
    /// Sum in this float type, even if the cells are integers
    #[arg(long, value_name = "f64|f32", help_heading = "How to solve")]
    sum: Option<Sum>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "How to solve")]
    threads: Option<usize>,
    /// The memory budget. Every budget that works gives the same path
    #[arg(long, value_name = "SIZE", default_value = "512M", value_parser = parse_size)]
    #[arg(help_heading = "How to solve")]
    memory: usize,

    /// auto (by content), text, digits, npy, npz, png, tiff or xlsx
    #[arg(long, default_value_t, help_heading = "How to read")]
    format: Format,
    /// What the first line is: auto, none (data), size or names
    #[arg(long, default_value_t, help_heading = "How to read")]
    header: Header,
    /// What separates the cells of a text file: a character, tab or space
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = "How to read")]
    delimiter: Option<char>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = "How to read")]
    sheet: Option<String>,
    /// The member of an .npz archive
    #[arg(long, value_name = "NAME", help_heading = "How to read")]
    key: Option<String>,

    /// How many notes have been printed, so that a grid that is opened twice gives them once.
    #[arg(skip)]
    noted: Cell<usize>,
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        "comma" => Ok(','),
        "semicolon" => Ok(';'),
        _ => text.parse().map_err(|_| "write one character, such as ';', or tab or space"),
    }
}

impl Options {
    pub fn reader(&self, rules: &Rules) -> Reader {
        let mut reader = Reader::new(rules).format(self.format).header(self.header);
        reader = reader.memory(self.memory.max(LEAST_READER_MEMORY));
        reader = reader.threads(self.threads.unwrap_or(0));
        reader = self.sum.into_iter().fold(reader, Reader::sum);
        reader = self.delimiter.into_iter().fold(reader, Reader::delimiter);
        reader = self.sheet.iter().fold(reader, Reader::sheet);
        self.key.iter().fold(reader, Reader::key)
    }

    /// Opens a grid file, or standard input for `None`.
    pub fn open(&self, rules: &Rules, file: Option<&Path>) -> Result<GridFile> {
        match file {
            Some(path) => self.reader(rules).open(path),
            None => {
                // A deeper pipe lets its writer carry on while a block is swept. It may be refused.
                #[cfg(target_os = "linux")]
                let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
                self.reader(rules).read_from(stdin(), STDIN)
            }
        }
    }

    pub fn solver<'a>(&self, rules: &'a Rules) -> Solver<'a> {
        let solver = Solver::new(rules).engine(self.engine).memory(self.memory);
        self.sum.into_iter().fold(solver.threads(self.threads.unwrap_or(0)), Solver::sum)
    }

    /// Does `work` on `grid` under a progress bar. Then it prints the reader's notes, which may
    /// explain a failure too.
    pub fn run<T>(
        &self,
        rules: &Rules,
        grid: &mut GridFile,
        work: impl FnOnce(Solver, &mut GridFile) -> Result<T>,
    ) -> Result<T> {
        let bar = Bar::new(grid.gauge());
        let outcome = work(self.solver(rules).watch(&|progress| bar.show(progress)), grid);
        drop(bar);
        grid.notes().iter().skip(self.noted.get()).for_each(note);
        self.noted.set(self.noted.get().max(grid.notes().len()));
        outcome
    }
}
