//! How large a table a person can read.

use crate::area::Pos;
use crate::error::{Phrase, phrase};
use crate::problem::Orientation;
use crate::{Error, Grid, Result, RowSource, Rules};

const MOST_LINES: usize = 64;
const MOST_CELLS: usize = 1024;
const MOST_LAYERS: usize = 25;
const MOST_ENTRIES: usize = 4096;

/// The error for something that is too large to explain. It suggests drawing the path instead.
pub fn too_large(why: impl Into<Phrase>) -> Error {
    let advice = "draw a grid of any size with `pathsweep solve`";
    Error::input(phrase!("too large to explain: {why}", why = why.into()))
        .suggest(advice, "draw", "OUT.png")
}

/// Whether a table of so many entries, with so many `layers` to a cell, can be shown whole.
pub(super) fn can_show(layers: usize, entries: usize) -> bool {
    layers <= MOST_LAYERS && entries <= MOST_ENTRIES
}

/// Refuses a grid that is too large to explain. The shape may be that of the rows read so far.
pub(super) fn check(rules: &Rules, (rows, cols): Pos) -> Result<()> {
    // A chain is shown as one move. A search may be abridged, but still has to keep every score.
    let layers = if rules.steps.has_chains() { 1 } else { rules.machine().layers((rows, cols)) };
    let (most_layers, most_entries) =
        if rules.can_loop { (MOST_CELLS, usize::MAX) } else { (MOST_LAYERS, MOST_ENTRIES) };
    let why = if layers > most_layers {
        phrase!(
            "these rules about past moves and `via` cells need {layers} entries a cell, and the limit is {most}",
            layers = layers,
            most = most_layers,
        )
    } else if rows > MOST_LINES {
        phrase!("the grid has over {most} rows", most = MOST_LINES)
    } else if cols > MOST_LINES {
        phrase!("the grid has over {most} columns", most = MOST_LINES)
    } else if rows * cols > MOST_CELLS {
        phrase!("the grid has over {most} cells", most = MOST_CELLS)
    } else if rows * cols * layers > most_entries {
        phrase!(
            "at {layers} entries a cell, the table has over {most}",
            layers = layers,
            most = MOST_ENTRIES
        )
    } else {
        return Ok(());
    };
    Err(too_large(why))
}

/// A source that fails as soon as it proves too large.
pub(super) struct Small<'a> {
    rules: &'a Rules,
    source: &'a mut dyn RowSource,
    /// The shape of the lines read so far.
    shape: Pos,
}

impl<'a> Small<'a> {
    pub fn new(rules: &'a Rules, source: &'a mut dyn RowSource) -> Result<Self> {
        check(rules, source.shape().unwrap_or_default())?;
        Ok(Self { rules, source, shape: (0, 0) })
    }
}

impl RowSource for Small<'_> {
    fn read(&mut self, _: usize) -> Result<Option<Grid<'_>>> {
        let lines = Orientation::upright(self.source.is_column_major());
        let block = self.source.read(1)?;
        if let Some(block) = block {
            self.shape = (self.shape.0 + block.rows, self.shape.1.max(block.cols));
            check(self.rules, lines.swap(self.shape))?;
        }
        Ok(block)
    }

    fn shape(&self) -> Option<Pos> {
        self.source.shape()
    }

    fn is_column_major(&self) -> bool {
        self.source.is_column_major()
    }

    fn place(&self, cell: Pos) -> Option<Phrase> {
        self.source.place(cell)
    }
}
