//! How the choices made in a block are packed.

use crate::area::Pos;
use crate::kernel::corner;
use crate::machine::States;
use crate::problem::Problem;
use crate::simd::{Backend, autovectorize};

/// How many bits it takes to number this many `ways` in. Each bit is stored in a plane of its own.
#[inline(always)]
pub(crate) fn planes(ways: usize) -> usize {
    ways.next_power_of_two().trailing_zeros() as usize
}

/// The bytes of choices for one line of `width` cells, in vectors of so many `lanes`.
pub(crate) fn line_bytes(states: &States, near_start: bool, width: usize, lanes: usize) -> usize {
    states.arrivals(near_start).map(|(_, ways)| planes(ways.len())).sum::<usize>()
        * (width.next_multiple_of(lanes) / 8)
}

/// The two bits of a `lane`, in `choices` that are pairs of planes.
#[inline(always)]
pub(crate) fn two_bits<const LANES: usize>(choices: &[u8], pair: usize, lane: usize) -> usize {
    let mut word = [0; 4];
    word[..LANES / 4].copy_from_slice(&choices[pair * (LANES / 4)..][..LANES / 4]);
    let bits = u32::from_le_bytes(word) >> lane;
    (bits & 1 | bits >> (LANES - 1) & 2) as usize
}

/// The bytes that hold the number of a column.
pub(crate) fn column_bytes(problem: &Problem) -> usize {
    planes(problem.cols).div_ceil(8).max(1)
}

/// Writes the column that each cell of a block's row number `index` came from, if `choices` are kept.
pub(crate) fn write_columns(
    problem: &Problem,
    backend: Backend,
    choices: &mut [u8],
    index: usize,
    columns: &[u32],
) {
    let bytes = if choices.is_empty() { 0 } else { column_bytes(problem) };
    let planes = choices[index * columns.len() * bytes..].chunks_mut(columns.len()).take(bytes);
    autovectorize!(
        backend,
        for (byte, plane) in planes.enumerate() {
            for (place, from) in plane.iter_mut().zip(columns) {
                *place = (from >> (8 * byte)) as u8;
            }
        }
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    /// Row by row; in a row, state by state; in a state, for each vector, a plane for each bit of
    /// the number of the way in. A plane has a bit for each lane.
    Rows { near_start: bool },
    /// Like `Rows`, but each line is a step of a wavefront, with a lane for each row of the block.
    Steps { near_start: bool, lag: usize },
    /// As [`corner::Choices`] reads them.
    Strips,
    /// Row by row, a plane for each byte of the column that the step came from.
    Columns,
}

impl Packing {
    /// The bytes for a block of this shape, in vectors of so many `lanes`.
    pub fn size(self, problem: &Problem, (height, width): Pos, lanes: usize) -> usize {
        let states = &problem.states;
        match self {
            Self::Rows { near_start } => height * line_bytes(states, near_start, width, lanes),
            Self::Steps { near_start, lag } => {
                (width + lag * (height - 1)) * line_bytes(states, near_start, height, lanes)
            }
            Self::Strips => corner::choice_bytes(problem, (height, width), lanes),
            Self::Columns => height * width * column_bytes(problem),
        }
    }
}
