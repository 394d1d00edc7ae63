//! How the choices made in a block are packed, and reading one back.

use crate::course::Course;
use crate::engine::corner;
use crate::frame::{Area, Pos};
use crate::rules::{States, Way};
use crate::simd::LANES;

/// The bits that tell one of so many ways in from the others.
#[inline(always)]
pub(crate) fn planes(ways: usize) -> usize {
    ways.next_power_of_two().trailing_zeros() as usize
}

/// The bytes of choices for one line of `width` cells.
pub(crate) fn line_bytes(states: &States, near_start: bool, width: usize) -> usize {
    states.arrivals(near_start).map(|(_, ways)| planes(ways.len())).sum::<usize>()
        * width.div_ceil(LANES)
}

/// The bytes that hold the number of a column.
pub(crate) fn column_bytes(course: &Course) -> usize {
    planes(course.cols).div_ceil(8).max(1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Row by row; in a row, state by state; in a state, for each eight cells, a byte for each bit
    /// of the number of the way in.
    Rows { near_start: bool },
    /// The same, but a line is a step of a wavefront, and its cells are the rows.
    Steps { near_start: bool, lag: usize },
    /// As [`corner::choice`] reads them.
    Strips,
    /// Row by row, a plane for each byte of the column that the step came from.
    Columns,
}

impl Layout {
    /// The bytes for a block of this shape.
    pub fn size(self, course: &Course, (height, width): Pos) -> usize {
        let states = &course.rules.states;
        match self {
            Self::Rows { near_start } => height * line_bytes(states, near_start, width),
            Self::Steps { near_start, lag } => {
                (width + lag * (height - 1)) * line_bytes(states, near_start, height)
            }
            Self::Strips => corner::choice_bytes(height, width),
            Self::Columns => height * width * column_bytes(course),
        }
    }

    /// The cell and state that the best path into `cell` and `state` comes from.
    #[inline(always)]
    pub fn step_back(
        self,
        course: &Course,
        area: &Area,
        choices: &[u8],
        cell: Pos,
        state: usize,
    ) -> (Pos, usize) {
        let (row, col, width) =
            (cell.0 - area.rows.start, cell.1 - area.cols.start, area.cols.len());
        let states = &course.rules.states;
        let Way { by, from } = match self {
            Self::Rows { near_start } => {
                read_way(states, near_start, choices, width, (row, col), state)
            }
            Self::Steps { near_start, lag } => read_way(
                states,
                near_start,
                choices,
                area.rows.len(),
                (col + lag * row, row),
                state,
            ),
            Self::Strips => Way { by: corner::choice(course, choices, width, (row, col)), from: 0 },
            Self::Columns => {
                let bytes = column_bytes(course);
                let from = (0..bytes).map(|byte| {
                    usize::from(choices[(row * bytes + byte) * width + col]) << (8 * byte)
                });
                return ((cell.0 - 1, from.sum()), 0);
            }
        };
        (course.before(cell, course.moves[by]).expect("a way in that wins is on the grid"), from)
    }
}

#[inline(always)]
fn read_way(
    states: &States,
    near_start: bool,
    choices: &[u8],
    width: usize,
    (line, at): Pos,
    state: usize,
) -> Way {
    let (mut before, mut all) = (0, 0);
    for (other, ways) in states.arrivals(near_start) {
        before = if other == state { all } else { before };
        all += planes(ways.len());
    }
    let ways = states.ways_into(state, near_start);
    let first = (line * all + before) * width.div_ceil(LANES) + at / LANES * planes(ways.len());
    let bits = choices[first..][..planes(ways.len())]
        .iter()
        .map(|plane| usize::from(plane >> (at % LANES) & 1));
    ways[bits.rfold(0, |number, bit| 2 * number + bit).min(ways.len() - 1)]
}
