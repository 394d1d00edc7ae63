//! Walking a path back through packed choices.

use std::ops::ControlFlow;

use super::{column_bytes, planes, two_bits};
use crate::area::Pos;
use crate::kernel::{Endpoints, Packing, Segment, Trace, corner};
use crate::machine::Way;
use crate::problem::Problem;
use crate::runtime::pages;
use crate::simd::BitOrder;
use crate::{Move, Result};

/// A path being walked back: its cells so far, and its state at the last of them.
pub(crate) struct Walk<'a> {
    pub problem: &'a Problem<'a>,
    pub path: Vec<Pos>,
    pub state: usize,
    pub endpoints: &'a Endpoints,
    /// The order in which the back end that made the choices stored their bits.
    pub order: BitOrder,
}

impl<'a> Walk<'a> {
    /// Goes on through the stretch in `trace`. Breaks on coming to the path's start.
    pub fn through(&mut self, trace: &Trace) -> Result<ControlFlow<()>> {
        let (problem, mut decoder) = (self.problem, None);
        // A path that cannot wind has at most a cell for each row and each column, and `path`
        // already has room for that many.
        let may_wind = problem.goes_sideways() && problem.moves.iter().any(|step| step.dc < 0);
        for segment in trace.segments.iter().rev() {
            if !segment.area.contains(self.path[self.path.len() - 1]) {
                continue;
            }
            if may_wind {
                pages::reserve(&mut self.path, segment.area.rows.len() * segment.area.cols.len())?;
            }
            let choices = &trace.bytes[segment.first..];
            let flow = match segment.lanes {
                8 => self.through_block::<8>(segment, choices, &mut decoder),
                _ => self.through_block::<16>(segment, choices, &mut decoder),
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn through_block<const LANES: usize>(
        &mut self,
        segment: &Segment,
        choices: &[u8],
        decoder: &mut Option<Decoder<'a>>,
    ) -> ControlFlow<()> {
        let (problem, area) = (self.problem, &segment.area);
        let width = area.cols.len();
        let (near_start, lag) = match segment.packing {
            Packing::Rows { near_start } => match shifts(problem) {
                Some(shifts) => return self.descend::<LANES>(segment, choices, shifts),
                None => (near_start, None),
            },
            Packing::Steps { near_start, lag } => (near_start, Some(lag)),
            Packing::Strips => {
                let reader = corner::Choices::<LANES>::new(problem, choices, width, self.order);
                return self.within(segment, choices, move |(row, col), at, _, _| {
                    let (up, left) = reader.get(at);
                    ((row - up, col - left), 0)
                });
            }
            Packing::Columns => {
                let bytes = column_bytes(problem);
                return self.within(segment, choices, |cell, (row, col), _, _| {
                    let byte = |byte: usize| {
                        usize::from(choices[(row * bytes + byte) * width + col]) << (8 * byte)
                    };
                    ((cell.0 - 1, (0..bytes).map(byte).sum()), 0)
                });
            }
        };
        decoder.take_if(|decoder| decoder.near_start != near_start);
        let decoder = decoder.get_or_insert_with(|| Decoder::new(problem, near_start));
        let vectors = if lag.is_some() { area.rows.len() } else { width }.div_ceil(LANES);
        if lag.is_none() && problem.goes_sideways() {
            return self.wind::<LANES>(segment, choices, decoder);
        }
        self.within(segment, choices, |cell, (row, col), state, _| {
            let at = lag.map_or((row, col), |lag| (col + lag * row, row));
            let Way { by, from, .. } = decoder.way::<LANES>(choices, vectors, at, state);
            let before = problem.before(cell, problem.moves[by]);
            (before.expect("a way in that wins is on the grid"), from)
        })
    }

    /// Walks back where there is one state and every move goes one row down. On a narrow grid this is
    /// a large share of the time, since each step waits for the last, so it loads as little as it can.
    fn descend<const LANES: usize>(
        &mut self,
        segment: &Segment,
        choices: &[u8],
        shifts: u32,
    ) -> ControlFlow<()> {
        let back = |(row, col): Pos, pair: usize, lane: usize| {
            let shift = (shifts >> (8 * two_bits::<LANES>(choices, pair, lane))) as i8;
            ((row - 1, col.wrapping_sub(shift as usize)), 0)
        };
        match segment.area.cols.len().div_ceil(LANES) {
            1 => self.within(segment, choices, |cell, (row, col), _, _| back(cell, row, col)),
            vectors => self.within(segment, choices, |cell, (row, col), _, _| {
                back(cell, row * vectors + col / LANES, col % LANES)
            }),
        }
    }

    /// Walks back a path that may run along the rows, and so take in most of the grid. Where a
    /// state has one way in besides its own run, its choices along a row are a string of bits, from
    /// which the length of a whole run is read at once.
    fn wind<const LANES: usize>(
        &mut self,
        segment: &Segment,
        choices: &[u8],
        decoder: &Decoder,
    ) -> ControlFlow<()> {
        let (problem, width) = (self.problem, segment.area.cols.len());
        let (vectors, start_rows) = (width.div_ceil(LANES), self.endpoints.start.hull.rows.end);
        self.within(segment, choices, |cell, (row, col), state, path| {
            let Way { by, from, .. } = decoder.way::<LANES>(choices, vectors, (row, col), state);
            let (step, (_, planes, before)) = (problem.moves[by], decoder.states[state]);
            let mut steps = 1;
            if (from, planes, step.dr, step.dc.abs()) == (state, 1, 0, 1) && cell.0 >= start_rows {
                #[cfg(test)]
                crate::tests::coverage::note(format_args!("walked a run"));
                let bytes = vectors * LANES / 8;
                let plane = &choices[(row * decoder.all_planes + before) * bytes..][..bytes];
                steps = run_length(plane, col, step.dc > 0);
                let in_row = |col| (cell.0, col);
                match step.dc > 0 {
                    true => path.extend((cell.1 + 1 - steps..cell.1).rev().map(in_row)),
                    false => path.extend((cell.1 + 1..cell.1 + steps).map(in_row)),
                }
            }
            let before = problem.before(cell, Move::new(step.dr, steps as isize * step.dc));
            (before.expect("a way in that wins is on the grid"), from)
        })
    }

    /// Walks back while the path is in `segment`. `step_back` is given the cell, its place in the
    /// block, the state and the path, and gives the cell and the state before. If it takes several
    /// steps, it adds the cells between to the path. This is never inlined, so that the loop for
    /// each `step_back` has all the registers to itself.
    #[inline(never)]
    fn within(
        &mut self,
        segment: &Segment,
        choices: &[u8],
        step_back: impl Fn(Pos, Pos, usize, &mut Vec<Pos>) -> (Pos, usize),
    ) -> ControlFlow<()> {
        let ((top, left), Endpoints { start, seeds, .. }) = (segment.area.corner(), self.endpoints);
        let begins_at = |cell, state| match seeds {
            Some(_) => start.contains(cell),
            None => state == 0 && segment.begins_at(choices, cell),
        };
        let start_rows = start.hull.rows.end;
        let mut path = std::mem::take(&mut self.path);
        let (mut cell, mut state) = (path[path.len() - 1], self.state);
        let flow = loop {
            if cell.0 < top {
                break ControlFlow::Continue(());
            }
            if cell.0 < start_rows && begins_at(cell, state) {
                break ControlFlow::Break(());
            }
            (cell, state) = step_back(cell, (cell.0 - top, cell.1 - left), state, &mut path);
            path.push(cell);
        };
        (self.path, self.state) = (path, state);
        flow
    }
}

/// How many bits are the same as bit number `first`, from that one down or up to the first that is not.
fn run_length(bits: &[u8], first: usize, is_downward: bool) -> usize {
    let same = if bits[first / 8] >> (first % 8) & 1 == 1 { u8::MAX } else { 0 };
    let mut length = 0;
    loop {
        let next = if is_downward { first.wrapping_sub(length) } else { first + length };
        let Some(changes) = bits.get(next / 8).map(|byte| byte ^ same) else { break };
        // The bits of this byte that lie ahead, and how many of them go on with the run.
        let (ahead, alike) = match is_downward {
            true => (next % 8 + 1, (changes << (7 - next % 8)).leading_zeros() as usize),
            false => (8 - next % 8, (changes >> (next % 8)).trailing_zeros() as usize),
        };
        if alike < ahead {
            return length + alike;
        }
        length += ahead;
    }
    length
}

/// The column shift of each move, packed a byte to a move. It is `None` unless there is one state,
/// and there are three or four short moves that each go one row down.
fn shifts(problem: &Problem) -> Option<u32> {
    let moves = &problem.moves;
    if problem.states.len() > 1 || problem.machine.wraps || planes(moves.len()) != 2 {
        return None;
    }
    (0..4).try_fold(0, |shifts, by: usize| {
        let step = moves[by.min(moves.len() - 1)];
        let shift = i8::try_from(step.dc).ok().filter(|_| step.dr == 1)?;
        Some(shifts | u32::from(shift as u8) << (8 * by))
    })
}

/// Reads choices that are laid out line by line and state by state.
struct Decoder<'a> {
    near_start: bool,
    /// For each state: its ways in, how many planes it has, and how many the states before it have.
    states: Vec<(&'a [Way], usize, usize)>,
    all_planes: usize,
}

impl<'a> Decoder<'a> {
    fn new(problem: &'a Problem, near_start: bool) -> Self {
        let mut all_planes = 0;
        let state = |state| {
            let ways = problem.states.ways_into(state, near_start);
            let before = all_planes;
            all_planes += planes(ways.len());
            (ways, planes(ways.len()), before)
        };
        Self { near_start, states: (0..problem.states.len()).map(state).collect(), all_planes }
    }

    #[inline(always)]
    fn way<const LANES: usize>(
        &self,
        choices: &[u8],
        vectors: usize,
        (line, at): Pos,
        state: usize,
    ) -> Way {
        let (ways, planes, before) = self.states[state];
        let first = (line * self.all_planes + before) * vectors + at / LANES * planes;
        let bit = |plane: usize| {
            let byte = choices[(first + plane) * (LANES / 8) + at % LANES / 8];
            usize::from(byte >> (at % 8) & 1) << plane
        };
        let number = match planes {
            1 => bit(0),
            2 => bit(0) | bit(1),
            _ => (0..planes).map(bit).sum(),
        };
        ways[number.min(ways.len() - 1)]
    }
}
