//! Walking a path back through packed choices.

use std::ops::ControlFlow;

use super::layout::{Layout, column_bytes, planes};
use super::{Segment, Trace};
use crate::Move;
use crate::course::Course;
use crate::engine::corner;
use crate::frame::{Area, Pos};
use crate::rules::Way;
use crate::simd::LANES;

/// A path being walked back: its cells so far, and its state at the last of them.
pub(crate) struct Walk<'a, F> {
    pub course: &'a Course<'a>,
    pub path: Vec<Pos>,
    pub state: usize,
    /// Whether the best path into a cell and state starts there.
    pub begins_at: F,
}

impl<F: Fn(Pos, usize) -> bool> Walk<'_, F> {
    /// Goes on through the stretch in `trace`. Breaks on coming to the path's start.
    pub fn through(&mut self, trace: &Trace) -> ControlFlow<()> {
        let course = self.course;
        let back =
            |cell, step| course.before(cell, step).expect("a way in that wins is on the grid");
        let step_by = |cell, by: usize| back(cell, course.moves[by]);
        let mut decoder = None::<Decoder>;
        for Segment { area, layout, first } in trace.segments.iter().rev() {
            let (choices, width) = (&trace.bytes[*first..], area.cols.len());
            let (near_start, lag) = match *layout {
                // The commonest case, and on a narrow grid a large share of the time.
                Layout::Rows { .. }
                    if course.rules.states.len() == 1 && planes(course.moves.len()) == 2 =>
                {
                    let steps: [Move; 4] =
                        std::array::from_fn(|by| course.moves[by.min(course.moves.len() - 1)]);
                    let (pairs, vectors) = (choices.as_chunks::<2>().0, width.div_ceil(LANES));
                    self.within(area, |cell, (row, col), _| {
                        let bits =
                            u16::from_le_bytes(pairs[row * vectors + col / LANES]) >> (col % LANES);
                        (back(cell, steps[usize::from(bits & 1 | bits >> 7 & 2)]), 0)
                    })?;
                    continue;
                }
                Layout::Rows { near_start } => (near_start, None),
                Layout::Steps { near_start, lag } => (near_start, Some(lag)),
                Layout::Strips => {
                    let reader = corner::Choices::new(course, choices, width);
                    self.within(area, |cell, at, _| (step_by(cell, reader.get(at)), 0))?;
                    continue;
                }
                Layout::Columns => {
                    let bytes = column_bytes(course);
                    self.within(area, |cell, (row, col), _| {
                        let byte = |byte: usize| {
                            usize::from(choices[(row * bytes + byte) * width + col]) << (8 * byte)
                        };
                        ((cell.0 - 1, (0..bytes).map(byte).sum()), 0)
                    })?;
                    continue;
                }
            };
            decoder.take_if(|decoder| decoder.near_start != near_start);
            let decoder = decoder.get_or_insert_with(|| Decoder::new(course, near_start));
            let vectors = if lag.is_some() { area.rows.len() } else { width }.div_ceil(LANES);
            self.within(area, |cell, (row, col), state| {
                let at = lag.map_or((row, col), |lag| (col + lag * row, row));
                let Way { by, from } = decoder.way(choices, vectors, at, state);
                (step_by(cell, by), from)
            })?;
        }
        ControlFlow::Continue(())
    }

    /// Goes on while the path is in `area`. `step_back` gets the cell, its place in the area, and
    /// the state, and gives the cell and state before.
    #[inline(always)]
    fn within(
        &mut self,
        area: &Area,
        step_back: impl Fn(Pos, Pos, usize) -> (Pos, usize),
    ) -> ControlFlow<()> {
        let (mut cell, mut state) = (self.path[self.path.len() - 1], self.state);
        let flow = loop {
            if cell.0 < area.rows.start {
                break ControlFlow::Continue(());
            }
            if (self.begins_at)(cell, state) {
                break ControlFlow::Break(());
            }
            (cell, state) =
                step_back(cell, (cell.0 - area.rows.start, cell.1 - area.cols.start), state);
            self.path.push(cell);
        };
        self.state = state;
        flow
    }
}

/// Reads choices that are laid out line by line and state by state.
struct Decoder<'a> {
    near_start: bool,
    /// For each state: its ways in, its planes, and the planes of the states before it.
    states: Vec<(&'a [Way], usize, usize)>,
    all_planes: usize,
}

impl<'a> Decoder<'a> {
    fn new(course: &Course<'a>, near_start: bool) -> Self {
        let mut all_planes = 0;
        let state = |state| {
            let ways = course.rules.states.ways_into(state, near_start);
            let before = all_planes;
            all_planes += planes(ways.len());
            (ways, planes(ways.len()), before)
        };
        Self { near_start, states: (0..course.rules.states.len()).map(state).collect(), all_planes }
    }

    #[inline(always)]
    fn way(&self, choices: &[u8], vectors: usize, (line, at): Pos, state: usize) -> Way {
        let (ways, planes, before) = self.states[state];
        let first = (line * self.all_planes + before) * vectors + at / LANES * planes;
        let bit = |plane: usize| usize::from(choices[first + plane] >> (at % LANES) & 1) << plane;
        let number = match planes {
            1 => bit(0),
            2 => bit(0) | bit(1),
            _ => (0..planes).map(bit).sum(),
        };
        ways[number.min(ways.len() - 1)]
    }
}
