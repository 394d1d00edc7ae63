//! Turning the grid so that every path runs down it.

use std::ops::Range;

use crate::area::{Area, Pos};
use crate::{Grid, Move};

/// How an engine's coordinates relate to the input's: first transposed, then flipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub transposed: bool,
    pub upside_down: bool,
    pub mirrored: bool,
}

impl Orientation {
    pub fn upright(transposed: bool) -> Self {
        Self { transposed, ..Self::default() }
    }

    /// Swaps a pair if the orientation is transposed. This serves for shapes, in either direction.
    pub fn swap<T>(self, (a, b): (T, T)) -> (T, T) {
        if self.transposed { (b, a) } else { (a, b) }
    }

    /// Flips an area of a grid whose shape in this orientation is `shape`. This is its own inverse.
    pub fn flip(self, area: Area, shape: Pos) -> Area {
        let flip = |range: Range<usize>, count: usize, on| {
            if on { count - range.end..count - range.start } else { range }
        };
        Area {
            rows: flip(area.rows, shape.0, self.upside_down),
            cols: flip(area.cols, shape.1, self.mirrored),
        }
    }

    /// The input's view of `area`.
    pub fn to_input(self, area: Area, shape: Pos) -> Area {
        self.flip(area, shape).transposed_if(self.transposed)
    }

    /// The input's view of a cell.
    #[inline]
    pub fn cell_to_input(self, cell: Pos, shape: Pos) -> Pos {
        self.to_input(Area::cell(cell), shape).corner()
    }

    /// This orientation's view of a piece of the input.
    pub fn view(self, grid: Grid<'_>) -> Grid<'_> {
        let grid = if self.transposed { grid.transposed() } else { grid };
        let grid = if self.upside_down { grid.upside_down() } else { grid };
        if self.mirrored { grid.mirrored() } else { grid }
    }

    /// The input's view of a piece of this orientation's grid.
    pub fn view_as_input(self, grid: Grid<'_>) -> Grid<'_> {
        let flipped = Self { transposed: false, ..self }.view(grid);
        if self.transposed { flipped.transposed() } else { flipped }
    }

    /// This orientation's view of a machine's `step`. `transpose` tells whether the machine itself
    /// is transposed.
    pub fn turn(self, step: Move, transpose: bool) -> Move {
        let (dr, dc) =
            if self.transposed == transpose { (step.dr, step.dc) } else { (step.dc, step.dr) };
        Move::new(if self.upside_down { -dr } else { dr }, if self.mirrored { -dc } else { dc })
    }
}
