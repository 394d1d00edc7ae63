//! An open grid file, whatever its format.

use std::cell::OnceCell;
use std::fmt;

use pathsweep::__private::{Message, Phrase, has_blocked_cell, phrase};
use pathsweep::{Grid, Result, RowSource, Rules, Spelling};

use crate::bytes::input::Gauge;
use crate::map::Georeference;

/// What each format provides. Its errors, notes and places leave out the file's name.
pub(crate) trait FormatSource: RowSource + Send {
    /// What the user should hear about how the file was understood.
    fn notes(&self) -> Vec<Message>;

    fn georeference(&self) -> Option<&Georeference> {
        None
    }

    /// The bytes that it holds besides the blocks that it gives out.
    fn memory(&self) -> u128 {
        0
    }

    /// Whether it has itself made a wall of some cell for being the `blocked` number or token.
    fn has_met_blocked(&self) -> bool {
        false
    }
}

/// A grid that is being read from a file or a stream. Make one with a [`Reader`](crate::Reader).
pub struct GridFile {
    name: String,
    source: Box<dyn FormatSource>,
    gauge: Gauge,
    /// Whether every row has been read.
    has_ended: bool,
    /// The rules, kept only while they have a `blocked` value that no cell has yet matched.
    unmet: Option<Rules>,
    /// A cache of the notes as text, which each read or seek clears.
    worded: OnceCell<Vec<String>>,
}

impl GridFile {
    pub(crate) fn new(
        name: String,
        source: Box<dyn FormatSource>,
        gauge: Gauge,
        rules: &Rules,
    ) -> Self {
        let unmet = rules.blocked().map(|_| rules.clone());
        Self { name, source, gauge, has_ended: false, unmet, worded: OnceCell::new() }
    }

    /// What the user should hear about how the file was understood, such as that labels were
    /// skipped. Reading may add more, so ask after the solve, whether it succeeded or not.
    pub fn notes(&self) -> &[String] {
        self.worded.get_or_init(|| self.messages().iter().map(Message::to_string).collect())
    }

    /// The [notes](Self::notes) as data, for a front end that words them in its own way.
    #[doc(hidden)]
    pub fn messages(&self) -> Vec<Message> {
        self.source.notes()
    }

    /// Where the cells lie on a map: for a GeoTIFF, an Esri grid, or an image with a world file.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.source.georeference()
    }

    /// Whether the whole file has been read, and no cell was the rules' `blocked` number or token.
    pub fn lacks_blocked(&self) -> bool {
        self.has_ended && self.unmet.is_some() && !self.source.has_met_blocked()
    }

    /// The bytes that reading holds, such as a row of a TIFF's tiles, besides the blocks that a solver
    /// counts for itself. To keep both within one budget, give the solver that much less.
    pub fn memory(&self) -> usize {
        self.source.memory().try_into().unwrap_or(usize::MAX)
    }

    /// A handle that tells how far the file has been read.
    pub fn gauge(&self) -> Gauge {
        self.gauge.clone()
    }
}

impl RowSource for GridFile {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        self.worded.take();
        self.unmet.take_if(|_| self.source.has_met_blocked());
        let block = self.source.read(max_rows.max(1)).map_err(|error| error.within(&self.name))?;
        match block {
            Some(block) => {
                drop(self.unmet.take_if(|rules| !self.has_ended && has_blocked_cell(block, rules)))
            }
            None => self.has_ended = true,
        }
        Ok(block)
    }

    fn shape(&self) -> Option<(usize, usize)> {
        self.source.shape()
    }

    fn can_replay(&self) -> bool {
        self.source.can_replay()
    }

    fn seek(&mut self, row: usize) -> Result<()> {
        self.worded.take();
        self.source.seek(row).map_err(|error| error.within(&self.name))
    }

    fn is_column_major(&self) -> bool {
        self.source.is_column_major()
    }

    fn locate(&self, cell: (usize, usize)) -> Option<String> {
        Some(self.place(cell).map_or_else(String::new, |it| it.worded(Spelling::Flags.into())))
    }

    fn place(&self, cell: (usize, usize)) -> Option<Phrase> {
        let name = (!self.name.is_empty()).then(|| phrase!("{name}", name = &self.name));
        let parts = name.into_iter().chain(self.source.place(cell));
        parts.reduce(|name, place| phrase!("{name}: {place}", name, place))
    }
}

impl fmt::Debug for GridFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GridFile").field("name", &self.name).finish_non_exhaustive()
    }
}
