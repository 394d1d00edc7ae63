//! How to read, and the choice of format.

use std::io::Read;
use std::path::Path;

use pathsweep::{Result, Rules, Solver, Sum};

use crate::file::Source;
use crate::input::Input;
use crate::{Format, GridFile, Header, gzip, image, npy, npz, text, xlsx};

/// Opens grid files. The rules tell it what a wall looks like, and whether rows may be ragged.
#[derive(Clone, Debug)]
#[must_use]
pub struct Reader {
    pub(crate) rules: Rules,
    pub(crate) format: Format,
    pub(crate) header: Header,
    pub(crate) delimiter: Option<char>,
    pub(crate) sheet: Option<String>,
    pub(crate) key: Option<String>,
    pub(crate) sum: Option<Sum>,
    pub(crate) memory: usize,
    pub(crate) threads: usize,
}

impl Reader {
    /// A reader for grids that will be solved under `rules`.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            format: Format::Auto,
            header: Header::Auto,
            delimiter: None,
            sheet: None,
            key: None,
            sum: None,
            memory: Solver::DEFAULT_MEMORY,
            threads: 0,
        }
    }

    /// The format, in place of recognising it by content.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// What the first line of a table is.
    pub fn header(self, header: Header) -> Self {
        Self { header, ..self }
    }

    /// What separates the cells of a text file. A space stands for any run of spaces and tabs.
    pub fn delimiter(self, delimiter: char) -> Self {
        Self { delimiter: Some(delimiter), ..self }
    }

    /// The sheet of a workbook to read.
    pub fn sheet(self, sheet: impl Into<String>) -> Self {
        Self { sheet: Some(sheet.into()), ..self }
    }

    /// The member of an `.npz` archive to read.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// The [float type](Solver::sum) that the solve will sum in. Text may then hold integers past
    /// 64 bits.
    pub fn sum(self, sum: Sum) -> Self {
        Self { sum: Some(sum), ..self }
    }

    /// The [memory budget](Solver::memory) in bytes. A file that needs more to be read is refused.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The most threads to use; 0, the default, is one for each core. Small files start none.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Opens the file at `path`, and reads as far as its first row.
    ///
    /// # Errors
    /// If it cannot be opened, or does not begin like a grid. Every error names the file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<GridFile> {
        let path = path.as_ref();
        self.begin(Input::open(path), path.display().to_string())
    }

    /// Reads from a stream, such as standard input, that messages will call `name`.
    ///
    /// # Errors
    /// If it does not begin like a grid.
    pub fn read_from(
        &self,
        stream: impl Read + Send + 'static,
        name: impl Into<String>,
    ) -> Result<GridFile> {
        self.begin(Ok(Input::stream(stream)), name.into())
    }

    fn begin(&self, input: Result<Input>, name: String) -> Result<GridFile> {
        match input.and_then(|input| Ok((input.gauge(), self.source(input)?))) {
            Ok((gauge, source)) => Ok(GridFile { name, source, gauge }),
            Err(error) => Err(error.within(name)),
        }
    }

    fn source(&self, mut input: Input) -> Result<Box<dyn Source>> {
        if input.peek(gzip::MAGIC.len())? == gzip::MAGIC {
            input = gzip::unpack(input, self.threads);
        }
        let format = match self.format {
            Format::Auto => Format::recognise(input.peek(Format::HEAD)?)?,
            stated => stated,
        };
        match format {
            Format::Auto | Format::Text | Format::Digits => text::open(input, self),
            Format::Npy => npy::open(input, self),
            Format::Npz => npz::open(input, self),
            Format::Png => image::png::open(input, self),
            Format::Tiff => image::tiff::open(input, self),
            Format::Xlsx => xlsx::open(input, self),
        }
    }
}
