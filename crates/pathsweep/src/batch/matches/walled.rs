//! An input that can be solved again and again, cut to a range of columns, with walls on the
//! columns that matches have taken.

use crate::area::{Area, Pos};
use crate::input::{Buffer, LazyGrid, Spool, Strides, Supply, WindowRequest};
use crate::problem::{Feed, Holding, Orientation};
use crate::runtime::Reporter;
use crate::{Grid, Result, Solver};

/// An input that can be read many times: the caller's own grid, or a spool of a row source's cells.
pub(super) enum Replayable<'a> {
    Borrowed(View<'a>),
    Read(Box<Spool>),
}

impl<'a> Replayable<'a> {
    /// Borrows a grid, or reads a row source into a spool, within one of `shares` equal parts of
    /// the budget.
    pub fn new(
        supply: Supply<'a>,
        solver: &Solver,
        shares: usize,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        // A cell, its flag for a wall, and a share of the spool that they are gathered from.
        const CELL_BYTES: usize = 12;
        let source = match supply {
            Supply::Grid(grid) => return Ok(Self::Borrowed(View::Grid(grid))),
            Supply::Lazy(grid) => return Ok(Self::Borrowed(View::Lazy(grid))),
            Supply::Source(source) => source,
        };
        let budget = solver.settings.memory;
        let check_size = &|(rows, cols): Pos| {
            let needed =
                (rows as u128 * cols as u128).saturating_mul((CELL_BYTES * shares) as u128);
            solver
                .settings
                .budget()
                .afford("holding the grid to find its matches", needed)
                .map(drop)
        };
        source.shape().map_or(Ok(()), check_size)?;
        let (orientation, ragged) = (Orientation::default(), solver.rules.is_ragged());
        let holding = Holding { orientation, ragged, memory: budget / shares / 4, check_size };
        match Feed::hold(source, holding, reporter)? {
            Feed::Held(spool, _) => Ok(Self::Read(spool)),
            _ => unreachable!("a held source is in a spool"),
        }
    }

    pub fn view(&mut self) -> Result<View<'_>> {
        match self {
            Self::Borrowed(view) => Ok(*view),
            Self::Read(spool) => match spool.shape() {
                (0, _) | (_, 0) => Grid::new::<u8>(&[], (0, 0)),
                (rows, cols) => spool.window(Area { rows: 0..rows, cols: 0..cols }),
            }
            .map(View::Grid),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Grid(Grid<'a>),
    Lazy(&'a dyn LazyGrid),
}

impl<'a> View<'a> {
    pub fn supply(self) -> Supply<'a> {
        match self {
            Self::Grid(grid) => Supply::Grid(grid),
            Self::Lazy(grid) => Supply::Lazy(grid),
        }
    }

    pub fn lazy(&self) -> &dyn LazyGrid {
        match self {
            Self::Grid(grid) => grid,
            Self::Lazy(grid) => *grid,
        }
    }
}

/// The columns of `cells` from `first` on, or if `transposed` the rows, with a wall on each that is `taken`.
pub(super) struct Walled<'a> {
    pub cells: &'a dyn LazyGrid,
    pub first: usize,
    pub taken: &'a [u8],
    pub transposed: bool,
}

impl LazyGrid for Walled<'_> {
    fn shape(&self) -> Pos {
        let (rows, cols) = self.cells.shape();
        if self.transposed { (self.taken.len(), cols) } else { (rows, self.taken.len()) }
    }

    fn is_float(&self) -> bool {
        self.cells.is_float()
    }

    fn work(&self) -> usize {
        self.cells.work()
    }

    fn has_walls(&self) -> bool {
        true
    }

    fn window<'b>(&'b self, request: WindowRequest, buffer: &'b mut Buffer) -> Result<Grid<'b>> {
        let Area { rows, cols } = request.area.transposed_if(self.transposed);
        let taken = &self.taken[cols.clone()];
        let area = Area { rows, cols: self.first + cols.start..self.first + cols.end };
        let request = WindowRequest { area: area.transposed_if(self.transposed), ..request };
        if !taken.contains(&1) {
            return self.cells.window(request, buffer);
        }
        let (row_stride, col_stride) = if self.transposed { (1, 0) } else { (0, 1) };
        let layout = Strides { origin: 0, row_stride, col_stride };
        if !self.cells.has_walls() {
            return Ok(Grid {
                walls: Some((taken, layout)),
                ..self.cells.window(request, buffer)?
            });
        }
        // A grid has room for only one mask, so the two are merged in a copy.
        let mut own = Buffer::new();
        let cells = self.cells.window(request, &mut own)?;
        buffer.reset(cells.cells.kind(), cells.shape(), true);
        buffer.paste((0, 0), cells);
        for (row, flags) in buffer.bytes().1.chunks_exact_mut(cells.cols).enumerate() {
            for (col, flag) in flags.iter_mut().enumerate() {
                *flag |= taken[layout.index(row, col)];
            }
        }
        Ok(buffer.view())
    }
}
