//! Turning cells as they come into cells as engines want them: one type, minimised, with every
//! kind of wall made [`Lane::WALL`], and nothing forbidden left.

use super::copy::zip_cells;
use super::{Grid, Value, with_cells};
use crate::course::Course;
use crate::frame::Pos;
use crate::lane::Lane;
use crate::simd::{Backend, vectorize};
use crate::{Blocked, Error, Goal, Number, Result};

/// Stages `block`, whose first cell is at `corner`, into `out`, with rows `pitch` apart. What lies
/// between the rows must already be zero or a staged cell. Gives a bound on the open cells' size.
pub(crate) fn stage<T: Lane>(
    (course, goal, backend): (&Course, Goal, Backend),
    (block, corner): (Grid<'_>, Pos),
    (out, pitch): (&mut [T], usize),
) -> Result<f64> {
    let out = &mut out[..(block.rows - 1) * pitch + block.cols];
    with_cells!(block.cells, cells => convert(backend, cells, block, goal == Goal::Max, (out, pitch)));
    if let Some(Blocked::Number(number)) = course.rules.blocked {
        with_cells!(block.cells, cells => block_out(cells, block, number, (out, pitch)));
    }
    if let Some(walls) = block.walls {
        zip_cells(walls, block.shape(), (out, pitch), |flag, place| {
            *place = if flag != 0 { T::WALL } else { *place }
        });
    }
    if course.has_corridor() {
        for (row, line) in (corner.0..).zip(out.chunks_mut(pitch)) {
            let span = course.span(row);
            let clip = |col: usize| col.saturating_sub(corner.1).min(block.cols);
            line[..clip(span.start)].fill(T::WALL);
            line[clip(span.end)..block.cols].fill(T::WALL);
        }
    }

    let (mut size, mut is_sound) = survey(backend, out);
    if !is_sound && course.rules.goal == Goal::Both && block.cells.kind().is_float() {
        out.iter_mut().filter(|cell| **cell == T::FLOOR).for_each(|cell| *cell = T::WALL);
        (size, is_sound) = survey(backend, out);
    }
    if is_sound {
        return Ok(size);
    }
    let index = out.iter().position(|cell| !cell.is_above_floor()).unwrap_or_default();
    let (row, col) = (index / pitch, index % pitch);
    Err(forbidden::<T>(
        block.get(row, col),
        course.to_input((corner.0 + row, corner.1 + col)),
        goal,
    ))
}

fn convert<C: Value, T: Lane>(
    backend: Backend,
    cells: &[C],
    block: Grid<'_>,
    negate: bool,
    out: (&mut [T], usize),
) {
    vectorize!(backend, simd => {
        zip_cells((cells, block.layout), block.shape(), out, #[inline(always)] |cell, place| *place = T::from_cell(cell, negate));
    });
}

fn block_out<C: Value, T: Lane>(
    cells: &[C],
    block: Grid<'_>,
    number: Number,
    out: (&mut [T], usize),
) {
    let Some(wall) = C::from_number(number) else { return };
    let is_nan = number.to_f64().is_nan();
    zip_cells((cells, block.layout), block.shape(), out, |cell, place| {
        *place = if cell == wall || (is_nan && cell.to_f64().is_nan()) { T::WALL } else { *place };
    });
}

/// A bound on the size of the cells that are not walls, and whether all are allowed.
fn survey<T: Lane>(backend: Backend, cells: &[T]) -> (f64, bool) {
    let rough =
        vectorize!(backend, simd => cells.iter().fold(0, |most, cell| most.max(cell.rough_size())));
    // The floor and NaN are the largest sizes there are, but may share theirs with a sound cell.
    let is_sound = rough < T::FLOOR.rough_size() || cells.iter().all(|cell| cell.is_above_floor());
    (if is_sound { T::size_from_rough(rough) } else { f64::NAN }, is_sound)
}

#[cold]
fn forbidden<T: Lane>(cell: Option<Number>, (row, col): Pos, goal: Goal) -> Error {
    let cell = cell.unwrap_or(Number::Int(0));
    let fault = match (cell.to_f64(), T::ZERO.to_number()) {
        (value, _) if value.is_nan() => {
            "NaN; fill it in, or set `blocked` to nan to make it a wall".to_owned()
        }
        (value, _) if value.is_infinite() => {
            format!(
                "{cell}, but under `goal` {goal} a wall is {}; change it, or set `blocked` to {cell}",
                -value
            )
        }
        (_, Number::Int(_)) => format!(
            "{cell}, but an exact score must lie within {} of zero; name it in `blocked`, or sum in floats (`--sum f64`)",
            i64::MAX - 1
        ),
        _ => format!("{cell}, too large for an f32; name it in `blocked`, or sum in f64"),
    };
    Error::input(format!("the cell at row {row}, column {col} is {fault}")).at((row, col))
}
