//! How to read, and the choice of format.

use std::io::Read;
use std::path::Path;

use pathsweep::__private::{grown_budget, phrase};
use pathsweep::{ErrorKind, Result, Rules, Sum};

use crate::bytes::input::Input;
use crate::error::printable;
use crate::file::{FormatSource, GridFile};
use crate::format::{Format, Header};
use crate::settings::{Purpose, Settings, misfit};
use crate::text;

/// Opens grid files. The rules tell it what a wall looks like, and whether rows may be ragged.
#[derive(Clone, Debug)]
#[must_use]
pub struct Reader {
    settings: Settings,
    /// Whether the budget is the default, so that a file which needs more may have it.
    may_grow: bool,
}

impl Reader {
    /// A reader for grids that will be solved under `rules`.
    pub fn new(rules: &Rules) -> Self {
        Self { settings: Settings::new(rules), may_grow: true }
    }

    /// The format, in place of recognising it by content.
    pub fn format(mut self, format: Format) -> Self {
        self.settings.format = format;
        self
    }

    /// What the first line of a table is.
    pub fn header(mut self, header: Header) -> Self {
        self.settings.header = header;
        self
    }

    /// What separates the cells of a text file. A space stands for any run of spaces and tabs.
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.settings.delimiter = Some(delimiter);
        self
    }

    /// The sheet of a workbook to read.
    pub fn sheet(mut self, sheet: impl Into<String>) -> Self {
        self.settings.sheet = Some(sheet.into());
        self
    }

    /// The member of an `.npz` archive to read.
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.settings.key = Some(key.into());
        self
    }

    /// How many columns at the front of a table hold labels, even if they are numbers. With 0, none
    /// is taken for labels. In a sheet they are counted from the table's own first column.
    pub fn labels(mut self, columns: usize) -> Self {
        self.settings.labels = Some(columns);
        self
    }

    /// The channel or band of an image, counted from 1, whose stored values are the cells.
    pub fn channel(mut self, channel: usize) -> Self {
        self.settings.channel = Some(channel);
        self
    }

    /// Whether to apply the scale and offset that a raster states, as is the default. They make the
    /// cells floats.
    pub fn scaled(mut self, is_scaled: bool) -> Self {
        self.settings.is_scaled = is_scaled;
        self
    }

    /// What the file is read for, if not for the cells to solve.
    #[doc(hidden)]
    pub fn purpose(mut self, purpose: Purpose) -> Self {
        self.settings.purpose = purpose;
        self
    }

    /// Notes every title that is skipped above a text, for users who may not expect that.
    #[doc(hidden)]
    pub fn noting_titles(mut self) -> Self {
        self.settings.notes_titles = true;
        self
    }

    /// The [float type](pathsweep::Solver::sum) that the solve will sum in. Text may then hold integers past
    /// 64 bits.
    pub fn sum(mut self, sum: Sum) -> Self {
        self.settings.sum = Some(sum);
        self
    }

    /// The [memory budget](pathsweep::Solver::memory) in bytes. A file that needs more to be read is refused.
    pub fn memory(mut self, bytes: usize) -> Self {
        (self.settings.memory, self.may_grow) = (bytes, false);
        self
    }

    /// The most threads to use; 0, the default, is one for each core. Small files start none.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Opens the file at `path`, and reads as far as its first row.
    ///
    /// # Errors
    /// If it cannot be opened, or does not begin like a grid. Every error names the file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<GridFile> {
        let path = path.as_ref();
        match self.begin(Input::open(path), path.display().to_string()) {
            Err(error) if error.kind() == ErrorKind::Memory && self.may_grow && path.is_file() => {
                self.clone().memory(grown_budget(self.settings.memory)).open(path)
            }
            opened => opened,
        }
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

    #[cfg(feature = "maps")]
    pub(crate) fn budget(&self) -> usize {
        self.settings.memory
    }

    fn begin(&self, input: Result<Input>, name: String) -> Result<GridFile> {
        let name = printable(&name);
        match input.and_then(|input| Ok((input.gauge(), self.source(input)?))) {
            Ok((gauge, source)) => Ok(GridFile::new(name, source, gauge, &self.settings.rules)),
            Err(error) => Err(error.within(name)),
        }
    }

    fn source(&self, mut input: Input) -> Result<Box<dyn FormatSource>> {
        let settings = &self.settings;
        #[cfg(feature = "gzip")]
        if input.peek(2)? == crate::bytes::gzip::MAGIC {
            input = crate::bytes::gzip::unpack(input, settings.threads);
        }
        let format = match settings.format {
            Format::Auto => Format::recognise(input.peek(Format::HEAD)?)?,
            stated => stated,
        };
        if matches!(format, Format::Npy | Format::Npz | Format::Png | Format::Tiff) {
            settings.refuse_labels()?;
        }
        let is_text = matches!(format, Format::Text | Format::Digits);
        if settings.rules.cells().is_some() && !is_text {
            return Err(misfit(phrase!("`cells` is for text, but the format is {format}", format))
                .advise("drop it"));
        }
        if !matches!(format, Format::Png | Format::Tiff) {
            settings.channel_among(1)?;
        }
        match format {
            Format::Auto | Format::Text | Format::Digits => {
                text::open(input, &Settings { format, ..settings.clone() })
            }
            #[cfg(feature = "rasters")]
            Format::Asc => {
                let sidecars = input.sidecars.clone();
                let grid = text::open(input, &Settings { format, ..settings.clone() })?;
                crate::image::adjusted::open(grid, &sidecars, settings)
            }
            #[cfg(feature = "numpy")]
            Format::Npy => crate::numpy::npy::open(input, settings),
            #[cfg(feature = "numpy")]
            Format::Npz => crate::numpy::npz::open(input, settings),
            #[cfg(feature = "rasters")]
            Format::Png => crate::image::png::open(input, settings),
            #[cfg(feature = "rasters")]
            Format::Tiff => crate::image::tiff::open(input, settings),
            #[cfg(feature = "sheets")]
            Format::Xlsx => crate::xlsx::open(input, settings),
            #[cfg(not(all(feature = "numpy", feature = "rasters", feature = "sheets")))]
            _ => Err(crate::error::invalid(phrase!(
                "this build cannot read the format {format}",
                format
            ))
            .advise("give the grid as text")),
        }
    }
}
