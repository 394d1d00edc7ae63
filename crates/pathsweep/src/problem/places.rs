//! The cells where a path starts and ends, and its waypoints.

use std::ops::Range;
use std::sync::Arc;

use super::Orientation;
use crate::area::{Area, Pos, UNKNOWN_HEIGHT};
use crate::error::{Phrase, phrase};
use crate::machine::Machine;
use crate::{Error, Place, Result};

/// Some cells of a grid, at least one: those where a path may start, or end.
#[derive(Clone, Debug)]
pub(crate) struct CellSet {
    /// The least rectangle that holds them all.
    pub hull: Area,
    /// Which cells of the hull are in the set, or `None` if all of them are.
    parts: Option<Arc<Parts>>,
}

/// The cells of a [`CellSet`] that does not fill its hull.
#[derive(Debug)]
struct Parts {
    /// The places that have several cells, such as an edge of the grid.
    edges: Vec<Area>,
    /// The places that are single cells, in reading order.
    cells: Vec<Pos>,
}

impl From<Area> for CellSet {
    fn from(hull: Area) -> Self {
        Self { hull, parts: None }
    }
}

impl CellSet {
    pub fn cell(cell: Pos) -> Self {
        Area::cell(cell).into()
    }

    /// The cells that the `places` of a `key` name, in the engine's orientation.
    pub(super) fn new(key: &str, places: &[Place], view: PlaceView) -> Result<Self> {
        let mut hull = view.resolve(key, places[0])?;
        if places.len() == 1 {
            return Ok(hull.into());
        }
        let mut parts = Parts { edges: Vec::new(), cells: Vec::new() };
        for &place in places {
            let area = view.resolve(key, place)?;
            hull = hull.with(&area);
            match (area.rows.len(), area.cols.len()) {
                (1, 1) => parts.cells.push((area.rows.start, area.cols.start)),
                _ if parts.edges.contains(&area) => {}
                _ => parts.edges.push(area),
            }
        }
        parts.cells.sort_unstable();
        Ok(Self { parts: (!parts.edges.contains(&hull)).then(|| Arc::new(parts)), hull })
    }

    #[inline(always)]
    pub fn contains(&self, cell: Pos) -> bool {
        let is_in = |parts: &Parts| {
            parts.edges.iter().any(|edge| edge.contains(cell))
                || parts.cells.binary_search(&cell).is_ok()
        };
        self.hull.contains(cell) && self.parts.as_deref().is_none_or(is_in)
    }

    /// The one cell, if there is just one.
    pub fn only(&self) -> Option<Pos> {
        let Area { rows, cols } = &self.hull;
        (rows.len() == 1 && cols.len() == 1).then_some((rows.start, cols.start))
    }

    /// The stretches of `row` that are in the set and within `cols`, from left to right.
    #[inline(always)]
    pub fn in_row(
        &self,
        row: usize,
        cols: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        let within = Area { rows: row..row + 1, cols }.within(&self.hull);
        let (mut rest, parts) =
            if within.is_empty() { (0..0, None) } else { (within.cols, self.parts.clone()) };
        std::iter::from_fn(move || {
            let next =
                parts.as_ref().map_or(Some(rest.clone()), |parts| parts.next((row, rest.start)))?;
            let next = next.start.max(rest.start)..next.end.min(rest.end);
            rest.start = next.end;
            (!next.is_empty()).then_some(next)
        })
    }

    /// Every cell of the set, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        let (mut row, mut rest) =
            (self.hull.rows.start, self.hull.cols.start..self.hull.cols.start);
        std::iter::from_fn(move || {
            if rest.is_empty() {
                (row, rest) = self.stretch_from((row, rest.end))?;
            }
            Some((row, rest.next()?))
        })
    }

    /// The row and the columns of the first stretch from this cell on, in reading order.
    fn stretch_from(&self, (first_row, mut col): Pos) -> Option<(usize, Range<usize>)> {
        (first_row..self.hull.rows.end).find_map(|row| {
            let cols = std::mem::take(&mut col)..self.hull.cols.end;
            Some((row, self.in_row(row, cols).next()?))
        })
    }
}

impl Parts {
    /// The first stretch of a row that does not end before this cell.
    fn next(&self, (row, col): Pos) -> Option<Range<usize>> {
        let cell = self.cells.get(self.cells.partition_point(|&cell| cell < (row, col)));
        let parts = self.edges.iter().cloned().chain(cell.copied().map(Area::cell));
        let ahead = parts.filter(|part| part.rows.contains(&row) && part.cols.end > col);
        ahead.map(|part| part.cols).min_by_key(|cols| cols.start)
    }
}

/// The cells that the `places` of a `key` name, in the coordinates of an input of `shape`.
pub(crate) fn cells_in_input(
    machine: &Machine,
    key: &str,
    places: &[Place],
    shape: Pos,
) -> Result<CellSet> {
    CellSet::new(key, places, PlaceView { machine, orientation: Orientation::default(), shape })
}

/// What it takes to find a [`Place`] in an engine's grid.
#[derive(Clone, Copy)]
pub(super) struct PlaceView<'a> {
    pub machine: &'a Machine,
    pub orientation: Orientation,
    /// The shape of the input, before it is turned.
    pub shape: Pos,
}

impl PlaceView<'_> {
    pub fn resolve(self, key: &str, place: Place) -> Result<Area> {
        let area = self.in_input(key, place)?.transposed_if(self.orientation.transposed);
        Ok(self.orientation.flip(area, self.orientation.swap(self.shape)))
    }

    fn in_input(self, key: &str, place: Place) -> Result<Area> {
        let (rows, cols) = Orientation::upright(self.machine.transposed).swap(self.shape);
        let (top, bottom, left, right) = (0..1, rows - 1..rows, 0..1, cols - 1..cols);
        let (rows, cols) = match place {
            Place::Top => (top, 0..cols),
            Place::Bottom => (bottom, 0..cols),
            Place::Left => (0..rows, left),
            Place::Right => (0..rows, right),
            Place::TopLeft => (top, left),
            Place::TopRight => (top, right),
            Place::BottomLeft => (bottom, left),
            Place::BottomRight => (bottom, right),
            Place::Any => (0..rows, 0..cols),
            Place::Cell(row, col) => {
                let outside = |range: Phrase| {
                    let cause = phrase!(
                        "{key} is {place}, outside the grid: {range}",
                        key = Phrase::key(key),
                        place = place,
                        range = range
                    );
                    Error::rules(cause)
                };
                let row = index(row, self.shape.0, "rows").map_err(outside)?;
                return Ok(Area::cell((
                    row,
                    index(col, self.shape.1, "columns").map_err(outside)?,
                )));
            }
            Place::Point(_) => {
                let message = phrase!(
                    "{key} is {place}, a point of a map, but this grid lies on no map",
                    key = Phrase::key(key),
                    place
                );
                return Err(Error::rules(message).advise("give a row and a column"));
            }
        };
        Ok(Area { rows, cols }.transposed_if(self.machine.transposed))
    }
}

/// Resolves an `index` among `count` rows or columns, where a negative one counts from the far
/// side. If it is outside them, the error says which indices are valid.
fn index(index: isize, count: usize, lines: &str) -> Result<usize, Phrase> {
    let resolved = if index < 0 { count.checked_add_signed(index) } else { Some(index as usize) };
    resolved.filter(|&resolved| resolved < count).ok_or_else(|| match count {
        UNKNOWN_HEIGHT => "no grid is that large".into(),
        _ => phrase!(
            "its {lines} are 0 to {last}, or -{count} to -1 from the far side",
            lines = Phrase::from(lines),
            last = count - 1,
            count = count
        ),
    })
}
