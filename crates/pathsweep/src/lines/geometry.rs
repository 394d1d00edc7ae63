//! The lines of a sweep: how each cell is a line and a lane, and what a move does to those.

use std::ops::Range;

use crate::Move;
use crate::area::{Area, Pos};
use crate::formula::inside;

/// The steepest lines that are tried.
const MOST_SLANT: isize = 8;

/// A family of parallel lines. The lanes are the columns, and the cell in a row and a column is on
/// line `sign * row + slant * column - first`. If `is_swapped`, rows and columns change roles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Geometry {
    is_swapped: bool,
    sign: isize,
    slant: isize,
    first: isize,
    height: usize,
    /// How many lanes and lines there are.
    pub width: usize,
    pub count: usize,
    /// How many lines the longest move crosses.
    pub depth: usize,
}

impl Geometry {
    /// The least slanted lines that all these `moves` go forward across, if there are any.
    pub fn new(shape: Pos, moves: &[Move], is_by_columns: bool) -> Option<Self> {
        let slants = (0..=MOST_SLANT).flat_map(|slant| [slant, -slant]);
        let all = slants.flat_map(|slant| {
            // Straight lines should follow the memory. Slanted ones cannot, and should be few lanes wide.
            let is_swapped = if slant == 0 { is_by_columns } else { shape.0 < shape.1 };
            [is_swapped, !is_swapped]
                .into_iter()
                .flat_map(move |swap| [1, -1].map(|sign| (swap, sign, slant)))
        });
        all.into_iter().find_map(|(is_swapped, sign, slant)| {
            let (height, width) = if is_swapped { (shape.1, shape.0) } else { shape };
            let spans = [sign * (height as isize - 1), slant.checked_mul(width as isize - 1)?];
            let first = spans[0].min(0) + spans[1].min(0);
            let count = spans[0].unsigned_abs() + spans[1].unsigned_abs() + 1;
            let mut geometry =
                Self { is_swapped, sign, slant, first, height, width, count, depth: 1 };
            for &step in moves.iter().filter(|step| has_room(**step, shape)) {
                let lines =
                    usize::try_from(geometry.shift(step).0).ok().filter(|&lines| lines > 0)?;
                geometry.depth = geometry.depth.max(lines);
            }
            Some(geometry)
        })
    }

    fn swap<T>(&self, (a, b): (T, T)) -> (T, T) {
        if self.is_swapped { (b, a) } else { (a, b) }
    }

    /// How many lines a move goes forward, and how many lanes it goes across.
    pub fn shift(&self, step: Move) -> (isize, isize) {
        let (down, across) = self.swap(step.offset());
        (self.sign * down + self.slant * across, across)
    }

    /// The line and the lane of a cell.
    pub fn locate(&self, cell: Pos) -> Pos {
        let (row, lane) = self.swap(cell);
        ((self.sign * row as isize + self.slant * lane as isize - self.first) as usize, lane)
    }

    /// The row and the column at a `lane` of a `line`, each with what one more lane adds to it.
    pub fn ramps(&self, line: usize, lane: usize) -> ((i64, i64), (i64, i64)) {
        let row = self.sign * (line as isize + self.first - self.slant * lane as isize);
        self.swap(((row as i64, (-self.sign * self.slant) as i64), (lane as i64, 1)))
    }

    pub fn cell(&self, line: usize, lane: usize) -> Pos {
        let (row, col) = self.ramps(line, lane);
        (row.0 as usize, col.0 as usize)
    }

    /// The lanes in which a `line` crosses an `area`.
    pub fn crossing(&self, line: usize, area: &Area) -> Range<usize> {
        let (row, col) = self.ramps(line, 0);
        let within = |lanes, ((first, step), range): ((i64, i64), &Range<usize>)| {
            inside(lanes, (first - range.start as i64, step), range.len())
        };
        [(row, &area.rows), (col, &area.cols)].into_iter().fold(0..self.width, within)
    }

    /// The lanes in which a `line` crosses the grid.
    pub fn lanes(&self, line: usize) -> Range<usize> {
        let (rows, cols) = self.swap((self.height, self.width));
        self.crossing(line, &Area { rows: 0..rows, cols: 0..cols })
    }
}

/// Whether a grid of this shape has any cell from which `step` stays on the grid.
pub(super) fn has_room(step: Move, (rows, cols): Pos) -> bool {
    step.dr.unsigned_abs() < rows && step.dc.unsigned_abs() < cols
}
