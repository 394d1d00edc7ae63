//! Grids that are never stored, but computed a window at a time.

use super::{Buffer, Columns, Pairwise};
use crate::area::{Area, Pos};
use crate::simd::Backend;
use crate::{Grid, Result};

/// A grid whose cells are computed when an engine asks for them. Several threads may ask at once.
pub(crate) trait LazyGrid: Sync {
    fn shape(&self) -> Pos;

    fn is_float(&self) -> bool;

    /// About how many vector steps one cell takes to compute, such as the features compared.
    fn work(&self) -> usize;

    /// Whether it is known, without a look at the cells, that none is below zero.
    fn is_never_negative(&self) -> bool {
        false
    }

    /// Whether its cells are the distances between two series, which are warped by default.
    fn is_between_series(&self) -> bool {
        false
    }

    /// Whether a window may come with a mask of walls.
    fn has_walls(&self) -> bool {
        false
    }

    /// This grid as [`Columns`], if it only picks columns from another grid.
    fn as_columns(&self) -> Option<&Columns<'_>> {
        None
    }

    /// This grid as a [`Pairwise`], if its cells are the distances between two series that it
    /// holds.
    fn as_pairwise(&self) -> Option<&Pairwise> {
        None
    }

    /// Computes the requested area into `buffer`. The result is laid out to be read row by row, or
    /// column by column if the request is `transposed`.
    fn window<'b>(&'b self, request: WindowRequest, buffer: &'b mut Buffer) -> Result<Grid<'b>>;
}

/// A stored grid can stand wherever a lazy one can. Its windows are views.
impl LazyGrid for Grid<'_> {
    fn shape(&self) -> Pos {
        self.shape()
    }

    fn is_float(&self) -> bool {
        self.cells.kind().is_float()
    }

    fn work(&self) -> usize {
        0
    }

    fn has_walls(&self) -> bool {
        self.walls.is_some()
    }

    fn window<'b>(&'b self, request: WindowRequest, _: &'b mut Buffer) -> Result<Grid<'b>> {
        Ok(Grid::window(*self, request.area.rows, request.area.cols))
    }
}

/// The part of a [`LazyGrid`] that an engine wants next.
#[derive(Clone, Debug)]
pub(crate) struct WindowRequest {
    pub area: Area,
    pub transposed: bool,
    pub backend: Backend,
}

/// A [`LazyGrid`], with room for the window being read.
pub(crate) struct LazyFeed<'a> {
    pub grid: &'a dyn LazyGrid,
    backend: Backend,
    buffer: Buffer,
}

impl<'a> LazyFeed<'a> {
    pub fn new(grid: &'a dyn LazyGrid, backend: Backend) -> Self {
        Self { grid, backend, buffer: Buffer::new() }
    }

    /// A second feed of the same grid, with a buffer of its own.
    pub fn another(&self) -> Self {
        Self::new(self.grid, self.backend)
    }

    pub fn window(&mut self, area: Area, transposed: bool) -> Result<Grid<'_>> {
        let request = WindowRequest { area, transposed, backend: self.backend };
        self.grid.window(request, &mut self.buffer)
    }
}
