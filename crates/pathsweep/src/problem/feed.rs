//! One way to read every kind of input: a window at a time, in an engine's orientation.

use super::{Orientation, Problem};
use crate::area::{Area, Pos, UNKNOWN_HEIGHT};
use crate::error::phrase;
use crate::input::{Buffer, LazyFeed, Spool};
use crate::runtime::Reporter;
use crate::{Error, Grid, Result, RowSource};

/// One grid of the input: a view of an array, a lazy grid, or a row source that is held or
/// streamed.
pub(crate) enum Feed<'a> {
    View(Grid<'a>),
    Lazy(LazyFeed<'a>),
    /// A row source that has been read to its end, and whether the spool's lines are the input's
    /// rows or its columns.
    Held(Box<Spool>, Orientation),
    Stream(Stream<'a>),
}

/// How a source is to be held.
#[derive(Clone, Copy)]
pub(crate) struct Holding<'a> {
    /// The spool will be quick to read in this orientation.
    pub orientation: Orientation,
    pub ragged: bool,
    pub memory: usize,
    /// Is given the shape of what has been read so far, and refuses it if a grid so large could not
    /// be solved.
    pub check_size: &'a dyn Fn(Pos) -> Result<()>,
}

impl<'a> Feed<'a> {
    /// Reads all of `source` into a spool.
    pub fn hold(
        source: &mut dyn RowSource,
        holding: Holding,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let Holding { orientation, ragged, memory, check_size } = holding;
        let lines = Orientation::upright(source.is_column_major());
        let mut spool = Spool::new(lines.transposed != orientation.transposed, memory);
        let stated = source.shape().map(|shape| lines.swap(shape));
        let (mut height, mut width) = (0, stated.map(|(_, width)| width));
        while let Some(block) = source.read(spool.rows_wanted())? {
            let known_width = width.get_or_insert(block.cols);
            if !ragged || stated.is_some() {
                check_block(block, height, *known_width)?;
            }
            (height, *known_width) = (height + block.rows, block.cols.max(*known_width));
            if let Err(refusal) = check_size(lines.swap((height, *known_width))) {
                drop(spool);
                return Err(
                    refuse_rest(source, (height, *known_width), check_size).unwrap_or(refusal)
                );
            }
            spool.push(block)?;
            reporter.tick(block.rows * block.cols)?;
        }
        check_height(height, stated.map_or(height, |(height, _)| height))?;
        Ok(Self::Held(Box::new(spool), Orientation::upright(orientation.transposed)))
    }

    /// The input's shape. A stream that has not ended may have an [`UNKNOWN_HEIGHT`].
    pub fn shape(&self) -> Pos {
        match self {
            Self::View(grid) => grid.shape(),
            Self::Lazy(lazy) => lazy.grid.shape(),
            Self::Held(spool, lines) => lines.swap(spool.shape()),
            Self::Stream(stream) => stream.lines.swap(stream.shape),
        }
    }

    /// Whether the cells are floats. A stream may turn out to be.
    pub fn is_float(&self) -> bool {
        match self {
            Self::View(grid) => grid.cells.kind().is_float(),
            Self::Lazy(lazy) => lazy.grid.is_float(),
            Self::Held(spool, _) => spool.is_float(),
            Self::Stream(_) => false,
        }
    }

    /// Whether whole rows are read into a buffer that counts against a sweep's budget.
    pub fn has_buffer(&self) -> bool {
        matches!(self, Self::Held(..) | Self::Stream(_))
    }

    /// Whether the rows of `orientation` run across the order of the cells in memory.
    pub fn is_across(&self, orientation: Orientation) -> bool {
        matches!(self, Self::View(grid) if orientation.view(*grid).is_column_major())
    }

    pub fn can_replay(&self) -> bool {
        !matches!(self, Self::Stream(stream) if !stream.source.can_replay())
    }

    /// Reads `area` in the orientation of `problem`. A stream may give only the first rows of the
    /// area, and gives `None` once it has ended.
    pub fn window(&mut self, problem: &Problem, area: Area) -> Result<Option<Grid<'_>>> {
        let area = problem.orientation.to_input(area, problem.shape());
        let piece = self.window_of_input(area, problem.orientation.transposed)?;
        Ok(piece.map(|piece| problem.orientation.view(piece)))
    }

    /// Like [`Self::window`], but in the input's own coordinates. `transposed` tells a lazy grid
    /// whether the caller will read the window transposed.
    pub fn window_of_input(&mut self, area: Area, transposed: bool) -> Result<Option<Grid<'_>>> {
        Ok(match self {
            Self::View(grid) => Some(grid.window(area.rows, area.cols)),
            Self::Lazy(lazy) => Some(lazy.window(area, transposed)?),
            Self::Held(spool, lines) => {
                Some(lines.view(spool.window(area.transposed_if(lines.transposed))?))
            }
            Self::Stream(stream) => {
                let lines = stream.lines;
                stream.window(area.transposed_if(lines.transposed))?.map(|block| lines.view(block))
            }
        })
    }

    /// Makes sure that a stream which has given all its stated rows really ends there.
    pub fn finish(&mut self) -> Result<()> {
        match self {
            Self::Stream(stream) => stream.finish(),
            _ => Ok(()),
        }
    }
}

/// A row source that is solved as it is read.
pub(crate) struct Stream<'a> {
    source: &'a mut dyn RowSource,
    lines: Orientation,
    /// The number of lines and their length, as the source gives them.
    shape: Pos,
    next_row: usize,
    /// The first row, when it was read early to learn the width.
    peeked: Option<Buffer>,
    has_ended: bool,
}

impl<'a> Stream<'a> {
    pub fn open(source: &'a mut dyn RowSource) -> Result<Self> {
        let lines = Orientation::upright(source.is_column_major());
        let mut peeked = None;
        let shape = match source.shape() {
            Some(shape) => lines.swap(shape),
            None => source.read(1)?.map_or((0, 0), |first| {
                peeked.insert(Buffer::new()).copy(first);
                (UNKNOWN_HEIGHT, first.cols)
            }),
        };
        Ok(Self { source, lines, shape, next_row: 0, peeked, has_ended: false })
    }

    fn window(&mut self, Area { rows, cols }: Area) -> Result<Option<Grid<'_>>> {
        if self.has_ended && rows.start == self.shape.0 {
            return Ok(None);
        }
        if rows.start != self.next_row {
            self.source.seek(rows.start)?;
            self.next_row = rows.start;
        }
        if self.next_row > 0 {
            self.peeked = None;
        }
        let block = match &self.peeked {
            Some(first) => first.view(),
            None => match self.source.read(rows.len())? {
                Some(block) => block,
                None if self.shape.0 == UNKNOWN_HEIGHT => {
                    (self.shape.0, self.has_ended) = (self.next_row, true);
                    return Ok(None);
                }
                None => return check_height(self.next_row, self.shape.0).map(|()| None),
            },
        };
        check_block(block, self.next_row, self.shape.1)?;
        if block.rows > rows.len() {
            let message = phrase!(
                "the source gave {rows} rows when asked for at most {asked}",
                rows = block.rows,
                asked = rows.len()
            );
            return Err(Error::input(message));
        }
        self.next_row += block.rows;
        Ok(Some(block.window(0..block.rows, cols)))
    }

    fn finish(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.has_ended, true) && self.source.read(1)?.is_some() {
            return Err(Error::input(phrase!(
                "the source has more than the {rows} rows it stated",
                rows = self.shape.0
            )));
        }
        Ok(())
    }
}

/// The error for a source whose lines so far, of this `shape`, are already too large. Only the
/// whole size tells which budget would work, so this reads on for a while, keeping no cells.
#[cold]
fn refuse_rest(
    source: &mut dyn RowSource,
    mut shape: Pos,
    check_size: &dyn Fn(Pos) -> Result<()>,
) -> Option<Error> {
    const MOST_CELLS: usize = 1 << 25;
    let (lines, first_rows) = (Orientation::upright(source.is_column_major()), shape.0);
    while (shape.0 - first_rows) * shape.1.max(16) < MOST_CELLS {
        match source.read(1 + (1 << 14) / shape.1.max(1)) {
            Ok(Some(block)) => shape = (shape.0 + block.rows.max(1), shape.1.max(block.cols)),
            Ok(None) => return check_size(lines.swap(shape)).err(),
            Err(error) => return Some(error),
        }
    }
    let refusal = check_size(lines.swap(shape)).err()?;
    let refusal = refusal.instead_of("memory", "raise `memory` to suit all of them");
    Some(
        refusal
            .within(format_args!("the input goes on after {} rows, and for those alone", shape.0)),
    )
}

fn check_block(block: Grid<'_>, row: usize, width: usize) -> Result<()> {
    if block.rows == 0 {
        return Err(Error::input(phrase!("the source gave an empty block at row {row}", row))
            .advise("end it with `None`"));
    }
    if block.cols != width {
        let cols = block.cols;
        return Err(Error::input(phrase!(
            "row {row} has {cols} cells, but the grid is {width} wide",
            row,
            cols,
            width
        ))
        .advise("mend the row, or set `ragged`"));
    }
    Ok(())
}

fn check_height(found: usize, stated: usize) -> Result<()> {
    if found != stated {
        return Err(Error::input(phrase!(
            "the source has {found} rows, but {stated} were expected; was it cut off, or changed?",
            found,
            stated
        )));
    }
    Ok(())
}
