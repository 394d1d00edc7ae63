//! How the choices made in a block are packed.

use crate::course::Course;
use crate::engine::corner;
use crate::frame::Pos;
use crate::rules::States;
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
    /// As [`corner::Choices`] reads them.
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
}
