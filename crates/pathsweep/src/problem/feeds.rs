//! The cells and the other grids of one input, read together.

use super::{Feed, Orientation, Problem};
use crate::area::{Area, Pos};
use crate::error::phrase;
use crate::machine::{Machine, Motion};
use crate::{Columns, Error, Grid, Result};

pub(crate) struct Feeds<'a> {
    pub cells: Feed<'a>,
    /// The grids of costs, in the machine's order. None of them is a stream.
    pub grids: Vec<Feed<'a>>,
}

/// All that the steps into a block of cells depend on, as an engine sees it.
pub(crate) struct Window<'a> {
    pub area: Area,
    /// The cells of `around`.
    surroundings: Grid<'a>,
    /// The area, with the cells above and beside it that its steps look at.
    pub around: Area,
    /// Each grid of penalties over the area; or the whole grid of transitions.
    pub grids: Vec<Grid<'a>>,
    /// The lazy `Columns` whose cells have yet to be gathered, if there is one. This window's cells
    /// are then the rows of scores that those columns are taken from.
    pub ungathered: Option<&'a Columns<'a>>,
}

impl<'a> Window<'a> {
    /// A window for steps that read only the cell that they enter. `(top, left)` is the place of
    /// its first cell.
    pub fn plain((top, left): Pos, cells: Grid<'a>) -> Self {
        let area = Area { rows: top..top + cells.rows, cols: left..left + cells.cols };
        Self {
            around: area.clone(),
            area,
            surroundings: cells,
            grids: Vec::new(),
            ungathered: None,
        }
    }

    /// The cells of the area, and of all that is [around](Self::around) it.
    pub fn cells(&self) -> Grid<'a> {
        self.surroundings
    }
}

impl Feeds<'_> {
    /// Whether any of the grids holds floats. A stream of cells may turn out to.
    pub fn is_float(&self) -> bool {
        self.cells.is_float() || self.grids.iter().any(Feed::is_float)
    }

    /// Refuses grids that do not fit the cells.
    pub fn check_shapes(&self, machine: &Machine) -> Result<()> {
        let (rows, cols) = self.cells.shape();
        let states = if machine.transposed { rows } else { cols };
        for (name, (height, width)) in
            machine.costs.grids.iter().zip(self.grids.iter().map(Feed::shape))
        {
            if machine.motion != Motion::Matrix {
                check_penalties_fit(name, (height, width), (rows, cols))?;
            } else if (height, width) != (states, states) {
                return Err(misfit(("transitions", name), (height, width), (rows, cols)).advise(phrase!("make it {states} x {states}: a row for each state left, and a column for each entered", states)));
            }
        }
        Ok(())
    }

    /// Reads all that the steps into `area` depend on. A stream may give only the first rows of the
    /// area, and gives `None` once it has ended.
    pub fn window(&mut self, problem: &Problem, area: Area) -> Result<Option<Window<'_>>> {
        let around = problem.surroundings(&area);
        let Some(cells) = self.cells.window(problem, around.clone())? else { return Ok(None) };
        if !problem.machine.costs.has_terms() {
            return Ok(Some(Window::plain((area.rows.start, area.cols.start), cells)));
        }
        let grids = self.grids.iter_mut().map(|grid| grid.costs_over(problem, area.clone()));
        let grids = grids.collect::<Result<_>>()?;
        // A stream may give fewer rows than it was asked for.
        let end = around.rows.start + cells.rows;
        let [area, around] = [area, around].map(|area| Area { rows: area.rows.start..end, ..area });
        Ok(Some(Window { area, around, surroundings: cells, grids, ungathered: None }))
    }

    /// Like [`Self::window`], for a caller that will stage the cells. Where many columns are copies
    /// of a few, it is quicker to stage the few and then gather them, so the cells may be left
    /// [ungathered](Window::ungathered).
    pub fn window_to_stage(&mut self, problem: &Problem, area: Area) -> Result<Option<Window<'_>>> {
        let is_plain = problem.orientation == Orientation::default()
            && !problem.machine.costs.reads_neighbours();
        let columns = match &self.cells {
            Feed::Lazy(lazy) if is_plain => lazy.grid.as_columns(),
            _ => None,
        };
        let Some(columns) = columns.filter(|columns| columns.scores().cols <= area.cols.len())
        else {
            return self.window(problem, area);
        };
        let grids = self.grids.iter_mut().map(|grid| grid.costs_over(problem, area.clone()));
        let scores = columns.scores();
        Ok(Some(Window {
            grids: grids.collect::<Result<_>>()?,
            surroundings: scores.window(area.rows.clone(), 0..scores.cols),
            around: area.clone(),
            area,
            ungathered: Some(columns),
        }))
    }
}

/// Refuses the grid of penalties of this `name`, unless its shape suits that of the cells.
pub(crate) fn check_penalties_fit(
    name: &str,
    (height, width): Pos,
    (rows, cols): Pos,
) -> Result<()> {
    if [1, rows].contains(&height) && [1, cols].contains(&width) {
        return Ok(());
    }
    let error = misfit(("penalties", name), (height, width), (rows, cols));
    Err(error.advise("give it that shape, or one row for all rows"))
}

fn misfit((key, name): (&str, &str), (height, width): Pos, (rows, cols): Pos) -> Error {
    Error::input(phrase!(
        "the grid {name} in `{key}` is {height} x {width}, but the cells are {rows} x {cols}",
        name = format_args!("{name:?}"),
        key,
        height,
        width,
        rows,
        cols
    ))
}

impl Feed<'_> {
    /// The values of this grid of penalties over `area`. If this is the grid of transitions, `area`
    /// is ignored and the whole grid is given.
    pub fn costs_over(&mut self, problem: &Problem, area: Area) -> Result<Grid<'_>> {
        let (height, width) = self.shape();
        let held = "a grid of costs is held, and has all its rows";
        if problem.machine.motion == Motion::Matrix {
            return Ok(self
                .window_of_input(Area { rows: 0..height, cols: 0..width }, false)?
                .expect(held));
        }
        let Area { rows, cols } = problem.orientation.to_input(area, problem.shape());
        let shape = (rows.len(), cols.len());
        let stored = Area {
            rows: if height == 1 { 0..1 } else { rows },
            cols: if width == 1 { 0..1 } else { cols },
        };
        let mut piece = self.window_of_input(stored, problem.orientation.transposed)?.expect(held);
        for strides in [Some(&mut piece.layout), piece.walls.as_mut().map(|walls| &mut walls.1)]
            .into_iter()
            .flatten()
        {
            strides.row_stride *= isize::from(height > 1);
            strides.col_stride *= isize::from(width > 1);
        }
        (piece.rows, piece.cols) = shape;
        Ok(problem.orientation.view(piece))
    }
}

impl Problem<'_> {
    /// The furthest that a step reads to the left or right of the cell that it enters, in columns.
    pub fn side_reach(&self) -> usize {
        let steps =
            (0..self.moves.len()).flat_map(|by| self.touched(by)).chain(self.moves.iter().copied());
        steps.map(|step| step.dc.unsigned_abs()).max().unwrap_or(0)
    }

    /// `area`, with the cells that the steps of a sweep into it look at.
    fn surroundings(&self, area: &Area) -> Area {
        if !self.machine.costs.reads_neighbours() {
            return area.clone();
        }
        let reach = if self.machine.wraps { self.cols } else { self.side_reach() };
        Area {
            rows: area.rows.start.saturating_sub(self.depth())..area.rows.end,
            cols: area.cols.start.saturating_sub(reach)..self.cols.min(area.cols.end + reach),
        }
    }
}
