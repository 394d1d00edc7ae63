//! Turning cells as they come into cells as engines want them: one type, minimised, with every
//! kind of wall made [`WALL`](crate::simd::Element::WALL), and nothing forbidden left.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Problem;
use super::convert::{convert, put_walls};
use crate::algebra::{Lane, Value};
use crate::area::{Area, Pos};
use crate::error::{Phrase, phrase};
use crate::input::{LazyGrid, Strides, with_cells, zip_cells};
use crate::machine::{Motion, WallValue};
use crate::simd::{Backend, Element};
use crate::{Blocked, Columns, Error, Goal, Grid, Number, Result, Sum};

/// What staging depends on.
#[derive(Clone, Copy)]
pub(crate) struct Staging<'a> {
    pub problem: &'a Problem<'a>,
    pub goal: Goal,
    pub backend: Backend,
}

/// Where staged values go: rows that lie `pitch` apart. What lies between the rows must already be
/// zero or a staged value.
pub(crate) struct Target<'a, T> {
    pub values: &'a mut [T],
    pub pitch: usize,
}

impl<'a, T> Target<'a, T> {
    /// The values up to the last of a block of this shape, and their pitch.
    fn cut_to(self, (rows, cols): Pos) -> (&'a mut [T], usize) {
        (&mut self.values[..(rows - 1) * self.pitch + cols], self.pitch)
    }
}

impl Staging<'_> {
    /// Stages `block`, whose first cell is at `corner`. Gives a bound on the open cells' size.
    pub fn cells<T: Lane>(self, block: Grid<'_>, corner: Pos, target: Target<T>) -> Result<f64> {
        let area =
            Area { rows: corner.0..corner.0 + block.rows, cols: corner.1..corner.1 + block.cols };
        let (out, pitch) = target.cut_to(block.shape());
        let size = self.convert(block, (out, pitch));
        self.finish(
            (&area, size),
            (out, pitch),
            (block.is_float(), &|(row, col)| block.get(row, col)),
        )
    }

    /// Like [`Self::cells`], for an `area` of a lazy grid of `columns`. It converts the rows of
    /// `scores` that the area is taken from, and then gathers the columns.
    pub fn columns<T: Lane>(
        self,
        columns: &Columns,
        (scores, area): (Grid<'_>, &Area),
        target: Target<T>,
    ) -> Result<f64> {
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("staged, then gathered"));
        let mut staged = vec![T::ZERO; scores.rows * scores.cols];
        let size = self.convert(scores, (&mut staged, scores.cols));
        // A column that is never taken must not make the cells seem too large.
        let size =
            size.or_else(|| T::survey(self.backend, &staged)).filter(|&size| size < f32::EXACT);
        let (out, pitch) = target.cut_to(area.shape());
        let staged = (cast_slice(&staged), Strides::row_major(scores.cols), size_of::<T>());
        columns.gather(staged, area.cols.clone(), (cast_slice_mut(out), pitch));
        let cell = |(row, col): Pos| scores.get(row, columns.source(area.cols.start + col));
        self.finish((area, size), (out, pitch), (scores.is_float(), &cell))
    }

    /// Converts `block`, with its own walls. Gives a bound on the cells' size, if one comes for free.
    fn convert<T: Lane>(self, block: Grid<'_>, (out, pitch): (&mut [T], usize)) -> Option<f64> {
        let magnitude = convert(self.backend, block, self.goal == Goal::Max, (out, pitch));
        let flags = flag_blocked(block, self.problem.machine.walls.value.as_ref());
        if let Some(flags) = &flags {
            put_walls((flags, Strides::row_major(block.cols)), block.shape(), (out, pitch));
        }
        // What lay under a wall may be huge, and so would loosen the bound.
        T::size_at(magnitude).filter(|_| block.walls.is_none() && flags.is_none())
    }

    /// Puts walls in the converted cells of `area` that lie outside the corridor, and gives a bound
    /// on the size of the others. Unless that `size` is known already, it surveys the cells and
    /// refuses any forbidden one. `cell` gives a cell's value as the input has it, for the error.
    fn finish<T: Lane>(
        self,
        (area, size): (&Area, Option<f64>),
        (out, pitch): (&mut [T], usize),
        (is_float, cell): (bool, &dyn Fn(Pos) -> Option<Number>),
    ) -> Result<f64> {
        let (Self { problem, goal, backend }, (top, left)) = (self, area.corner());
        if problem.has_corridor() {
            for (row, line) in (top..).zip(out.chunks_mut(pitch)) {
                let (span, width) = (problem.span(row), area.cols.len());
                let clip = |col: usize| col.saturating_sub(left).min(width);
                line[..clip(span.start)].fill(T::WALL);
                line[clip(span.end)..width].fill(T::WALL);
            }
        }
        let mut size = size.or_else(|| T::survey(backend, out));
        if size.is_none() && problem.machine.goal == Goal::Both && is_float {
            out.iter_mut().filter(|cell| **cell == T::FLOOR).for_each(|cell| *cell = T::WALL);
            size = T::survey(backend, out);
        }
        size.ok_or_else(|| {
            let (row, col) = first_forbidden(out, pitch);
            forbidden::<T>(cell((row, col)), problem.to_input((top + row, left + col)), goal)
        })
    }

    /// Stages the row of a `matrix` of transitions that leaves column `from`, as [`Self::penalties`].
    pub fn transitions_from<T: Lane>(
        self,
        matrix: Grid<'_>,
        from: usize,
        values: &mut [T],
    ) -> Result<f64> {
        let (row, pitch) = (matrix.window(from..from + 1, 0..matrix.cols), matrix.cols);
        self.penalties(0, (row, (from, 0)), Target { values, pitch }, &|_| false)
    }

    /// Stages a `block` of the grid of penalties or transitions that has this `number`, and gives a
    /// bound on the size of its finite values. A value that no score can hold, such as NaN, is
    /// refused, unless `is_unused` holds for its place in the block.
    pub fn penalties<T: Lane>(
        self,
        number: usize,
        (block, corner): (Grid<'_>, Pos),
        target: Target<T>,
        is_unused: &dyn Fn(Pos) -> bool,
    ) -> Result<f64> {
        let (out, pitch) = target.cut_to(block.shape());
        let magnitude = convert(self.backend, block, false, (out, pitch));
        let size = T::size_at(magnitude).filter(|_| block.walls.is_none());
        if let Some(size) = size.or_else(|| T::survey(self.backend, out)) {
            return Ok(size);
        }
        for (index, value) in out.iter_mut().enumerate() {
            if !value.is_above_floor() && is_unused((index / pitch, index % pitch)) {
                *value = T::WALL;
            }
        }
        T::survey(self.backend, out).ok_or_else(|| {
            let (machine, (row, col)) = (self.problem.machine, first_forbidden(out, pitch));
            let value = block.get(row, col).unwrap_or(Number::Int(0));
            let (key, (row, col)) = match machine.motion {
                Motion::Matrix => ("transitions", (corner.0 + row, corner.1 + col)),
                _ => ("penalties", self.problem.to_input((corner.0 + row, corner.1 + col))),
            };
            let name = &machine.costs.grids[number];
            Error::input(phrase!(
                "the grid {name} in {key} holds {value} at row {row}, column {col}",
                name = format!("{name:?}"),
                key = Phrase::key(key),
                value,
                row,
                col
            ))
            .advise("give a number that a score can hold")
            .advise("inf to forbid the step, under either `goal`")
        })
    }
}

fn first_forbidden<T: Lane>(staged: &[T], pitch: usize) -> Pos {
    let index = staged.iter().position(|cell| !cell.is_above_floor()).unwrap_or_default();
    (index / pitch, index % pitch)
}

/// A flag for each cell of `block`, set where it holds the `blocked` value. It is `None` if no cell
/// of this type can hold that value.
pub(crate) fn flag_blocked(block: Grid<'_>, value: Option<&Blocked>) -> Option<Vec<u8>> {
    #[inline(never)]
    fn flag<C: Value>(cells: &[C], block: Grid<'_>, value: Option<&Blocked>) -> Option<Vec<u8>> {
        let wall = WallValue::<C>::new(value)?;
        let mut flags = vec![0; block.rows * block.cols];
        zip_cells((cells, block.layout), block.shape(), (&mut flags, block.cols), |cell, flag| {
            *flag = u8::from(wall.matches(cell));
        });
        Some(flags)
    }
    with_cells!(block.cells, cells => flag(cells, block, value))
}

/// Whether any cell of `block` holds the `value` that marks a wall.
pub(crate) fn has_wall_value(block: Grid<'_>, value: Option<&Blocked>) -> bool {
    flag_blocked(block, value).is_some_and(|flags| flags.contains(&1))
}

#[cold]
pub(crate) fn forbidden<T: Lane>(cell: Option<Number>, (row, col): Pos, goal: Goal) -> Error {
    let cell = cell.unwrap_or(Number::Int(0));
    let is = |fault: Phrase| {
        Error::input(phrase!("the cell at row {row}, column {col} is {fault}", row, col, fault))
            .at((row, col))
    };
    let as_wall =
        |error: Error| error.suggest("make it a wall", "blocked", cell.to_string().to_lowercase());
    match (cell.to_f64(), T::ZERO.to_number()) {
        (value, _) if value.is_nan() => as_wall(is("NaN".into()).advise("change it")),
        (value, _) if value.is_infinite() => as_wall(
            is(phrase!(
                "{cell}, but under `goal` {goal} a wall is {wall}",
                cell,
                goal,
                wall = -value
            ))
            .advise("change it"),
        ),
        (_, Number::Int(_)) => {
            let most = i64::MAX - 1;
            as_wall(is(phrase!(
                "too large, since an exact score must lie within {most} of zero",
                most
            )))
            .suggest("sum in floats", "sum", Sum::F64)
        }
        _ => as_wall(is(phrase!("{cell}, too large for an f32", cell))).suggest(
            "sum in f64",
            "sum",
            Sum::F64,
        ),
    }
}
