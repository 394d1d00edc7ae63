//! Holding an input in memory, since a formula may read any of it at any step.

use crate::area::{Area, Pos, UNKNOWN_HEIGHT};
use crate::input::{Buffer, Cells, LazyFeed, Strides, Supply};
use crate::network::Room;
use crate::problem::{Feed, Holding, Orientation, Settings, Stream};
use crate::program::Held;
use crate::runtime::Reporter;
use crate::simd::Backend;
use crate::solve::job::missing_grid;
use crate::{Error, Grid, Input, Pairwise, Result, Rules};

/// How many cells are read at once while an input is copied.
const CELLS_AT_ONCE: usize = 1 << 16;
/// What a cell of a copy takes at most, with its mark.
const CELL_BYTES: u128 = 10;

/// The caller's arrays, and copies of whatever else was given.
pub(super) struct HeldInput<'a> {
    cells: Option<HeldGrid<'a>>,
    series: Option<&'a Pairwise>,
    grids: Vec<(&'a str, HeldGrid<'a>)>,
    backend: Backend,
}

enum HeldGrid<'a> {
    View(Grid<'a>),
    Copy(Buffer),
}

impl HeldGrid<'_> {
    fn view(&self) -> Grid<'_> {
        match self {
            Self::View(grid) => *grid,
            Self::Copy(buffer) => buffer.view(),
        }
    }
}

impl<'a> HeldInput<'a> {
    pub fn new<'i: 'a>(
        rules: &'a Rules,
        input: &mut Input<'i>,
        settings: Settings,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let formulas = rules.formulas.as_deref().expect("these rules have formulas");
        let series = if let Supply::Lazy(lazy) = input.cells { lazy.as_pairwise() } else { None };
        if let Some(((_, features), _)) = series.and_then(|both| both.samples(0)) {
            rules.check_features(features)?;
        }
        let mut stored = Self { cells: None, series, grids: Vec::new(), backend: settings.backend };
        let has_walls = rules.blocked.is_some() || formulas.blocked.is_some();
        let reads_cells = ["cell", "prev", "grid"].into_iter().any(|name| formulas.reads(name))
            || (formulas.cost.is_none() && formulas.combine.is_none());
        stored.cells = match (&input.cells, series.map(Pairwise::shape)) {
            (Supply::Grid(grid), _) if formulas.size.is_some() && grid.is_empty() => None,
            _ if formulas.size.is_some() => {
                return Err(Error::rules(
                    "`size` stands in place of a grid, but a grid is given too",
                )
                .advise("leave one out, or name the grid with `let`"));
            }
            (_, Some(shape)) if !reads_cells && !has_walls => {
                Some(HeldGrid::View(Grid::strided(&[0.0], shape, (0, 0))?))
            }
            // Distances are worked out much faster a block at a time, so they are stored if they are few.
            (_, Some(shape)) if !has_walls && !stored.room(settings).fits(4 * bytes(shape)) => None,
            _ => Some(stored.keep(&mut input.cells, (rules.ragged, settings), reporter)?),
        };
        for name in &rules.grids {
            let given = input.grids.iter_mut().rfind(|(given, _)| given == name);
            let kept = stored.keep(
                &mut given.ok_or_else(|| missing_grid(name))?.1,
                (false, settings),
                reporter,
            )?;
            stored.grids.push((name, kept));
        }
        Ok(stored)
    }

    pub fn held(&self) -> Held<'_> {
        let grids = self.grids.iter().map(|(name, kept)| (*name, kept.view())).collect();
        Held {
            cells: self.cells.as_ref().map(HeldGrid::view),
            series: self.series,
            grids,
            backend: self.backend,
        }
    }

    /// How much of the budget the copies take.
    pub fn bytes(&self) -> usize {
        let all = self.cells.iter().chain(self.grids.iter().map(|(_, kept)| kept));
        let copies = all.filter(|kept| matches!(kept, HeldGrid::Copy(_))).map(HeldGrid::view);
        copies.map(|copy| copy.rows * copy.cols * (copy.cells.kind().size() + 2)).sum()
    }

    fn room(&self, settings: Settings) -> Room {
        Room::new(settings.budget(), self.bytes(), 0)
    }

    fn keep<'i: 'a>(
        &self,
        supply: &mut Supply<'i>,
        (ragged, settings): (bool, Settings),
        reporter: &mut Reporter,
    ) -> Result<HeldGrid<'a>> {
        // Half as much again is left for a spool, or for a copy that grows.
        let check_size = &|shape| {
            self.room(settings).afford("a grid that formulas read", bytes(shape) * 3 / 2, None)
        };
        let mut feed = match supply {
            Supply::Grid(grid) => return Ok(HeldGrid::View(*grid)),
            Supply::Lazy(lazy) => Feed::Lazy(LazyFeed::new(*lazy, settings.backend)),
            Supply::Source(source) if !ragged && !source.is_column_major() => {
                Feed::Stream(Stream::open(*source)?)
            }
            Supply::Source(source) => {
                source.shape().map(check_size).transpose()?;
                let memory = settings.budget().for_engine() / 3;
                let holding =
                    Holding { orientation: Orientation::default(), ragged, memory, check_size };
                Feed::hold(*source, holding, reporter)?
            }
        };
        let ((rows, cols), mut copy, mut small) = (feed.shape(), Buffer::new(), Vec::new());
        let (mut top, height) = (0, CELLS_AT_ONCE.div_ceil(cols.max(1)));
        while top < rows && cols > 0 {
            let area = Area { rows: top..rows.min(top + height), cols: 0..cols };
            // If a stream's height is not known, the budget can be asked only for the rows so far.
            let expected = if rows == UNKNOWN_HEIGHT { area.rows.end } else { rows };
            if top == 0 || rows == UNKNOWN_HEIGHT {
                check_size((expected, cols))?;
            }
            let Some(block) = feed.window_of_input(area, false)? else { break };
            copy.append(as_bytes(block, &mut small).unwrap_or(block), expected)?;
            top += block.rows;
            reporter.work(16 * block.rows * cols)?;
        }
        feed.finish()?;
        Ok(HeldGrid::Copy(copy))
    }
}

fn bytes((rows, cols): Pos) -> u128 {
    rows as u128 * cols as u128 * CELL_BYTES
}

/// Narrows a block of `i32` cells, as read from a text, to a byte each, if they all fit. A sweep
/// along the diagonals then finds far more of them in the cache.
fn as_bytes<'a>(block: Grid<'a>, bytes: &'a mut Vec<u8>) -> Option<Grid<'a>> {
    let Cells::I32(cells) = block.cells else { return None };
    let Strides { origin, row_stride, col_stride } = block.layout;
    let cells = cells.get(..block.rows * block.cols)?;
    if (origin, row_stride, col_stride) != (0, block.cols as isize, 1)
        || cells.iter().fold(0, |all, cell| all | cell) >> 8 != 0
    {
        return None;
    }
    bytes.clear();
    bytes.extend(cells.iter().map(|&cell| cell as u8));
    Some(Grid { cells: Cells::U8(bytes), ..block })
}
