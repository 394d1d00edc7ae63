//! `rows` for the commonest rules, over a plain stretch: rows of the same columns, where no path
//! starts, and none ends before the last row. One loop takes every row and every state, so a narrow
//! grid pays nothing between its rows, and states share their loads.

use std::array;
use std::convert::identity;
use std::ops::Range;

use fearless_simd::prelude::*;

use crate::Combine;
use crate::algebra::{Float, MagnitudeBound, MoveCost};
use crate::kernel::Pass;
use crate::kernel::choices::planes;
use crate::kernel::relax::{best_of, least_of, weighted};
use crate::machine::{Automaton, CostClass, Loops, Machine, Motion, Way};
use crate::simd::{Prefetch, Vectorized, first_lanes, load, load_or_zero, splat, vectorize};

/// A grid of more bytes than this is taken to come from main memory, and not from a cache.
const CACHED_BYTES: usize = 32 << 20;

/// Settles a plain stretch, writing so many bytes of choices for each row.
type SettleStretch<T> = fn(&mut Pass<T>, Range<usize>, usize, &mut MagnitudeBound<T>);

/// The loop for this block, if every move goes one row down, and the states are few and alike.
pub(super) fn choose<T: Float>(pass: &Pass<T>) -> Option<SettleStretch<T>> {
    let problem = pass.problem;
    let Machine {
        motion: Motion::Steps(_),
        automaton: Automaton::Single(_) | Automaton::Runs(_),
        costs,
        goal: _,
        ceiling: _,
        combine: Combine::Sum,
        scores_start: _,
        starts: _,
        waypoints: _,
        ends: _,
        closed: _,
        transposed: _,
        wraps: false,
        corridor: _,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = problem.machine
    else {
        return None;
    };
    if costs.class > CostClass::Weighted
        || pass.record.is_some()
        || problem.goes_sideways()
        || (pass.near_start && problem.states.start_apart())
        || problem.depth() > 1
    {
        return None;
    }
    let counts = || problem.states.arrivals(pass.near_start).map(|(_, ways)| ways.len());
    match (problem.states.len(), counts().min()?, counts().max()?) {
        (1, 2, 2) => Some(sweep::<T, 1, 2>),
        (1, 3, 3) => Some(sweep::<T, 1, 3>),
        (4, 2, 2) => Some(sweep::<T, 3, 2>),
        _ => None,
    }
}

/// The plain stretch that begins at `row`, which may be empty.
pub(super) fn stretch_from<T: Float>(pass: &mut Pass<T>, row: usize) -> Range<usize> {
    let (area, endpoints) = (&pass.block.area, &pass.endpoints);
    if row < endpoints.start.hull.rows.end || !pass.front.make_uniform(&area.cols) {
        return row..row;
    }
    let ends = &endpoints.end.hull.rows;
    row..if row < ends.end {
        area.rows.end.min(ends.start.max(row).saturating_add(1))
    } else {
        area.rows.end
    }
}

/// One way in: from which of the states, by how many columns, and at what cost.
type FusedWay<T> = (usize, isize, MoveCost<T>);

/// Where a state's scores and choices go, for one row.
type Outputs<'a, T> = (&'a mut [<T as Vectorized>::Lanes], &'a mut [<T as Vectorized>::Plane]);

const fn no_outputs<'a, T: Float>() -> Outputs<'a, T> {
    (&mut [], &mut [])
}

fn sweep<T: Float, const STATES: usize, const WAYS: usize>(
    pass: &mut Pass<T>,
    rows: Range<usize>,
    row_bytes: usize,
    magnitude: &mut MagnitudeBound<T>,
) {
    let Pass { problem, backend, block, front, endpoints, near_start, choices, .. } = pass;
    // Where there are several states, state 0 is only for starts.
    let (states, skipped) = (&problem.states, usize::from(STATES > 1));
    let source =
        |Way { by, from, cost }| (from - skipped, problem.moves[by].dc, problem.cost::<T>(cost));
    let ways_into = |state| states.ways_into(state + skipped, *near_start);
    let (index, width) = (rows.start - block.area.rows.start, block.area.cols.len());
    let (line_pitch, first) = (front.ring.pitch, front.margin + block.area.cols.start);
    let stretch = PlainStretch::<T, STATES, WAYS> {
        sources: array::from_fn(|state| array::from_fn(|way| source(ways_into(state)[way]))),
        is_weighted: problem.machine.costs.is_weighted(),
        height: rows.len(),
        width,
        cells: block.row(index),
        cell_pitch: block.pitch,
        sign: T::from(1_u8).negate_if(block.negate),
        ahead: block.ahead.below(index),
        lines: front.ring.both().map(|line| &mut line[skipped * line_pitch..]),
        line_pitch,
        first,
        choices: bytemuck::cast_slice_mut(&mut choices[index * row_bytes..]),
        magnitude,
    };
    let is_narrow = width <= T::LANES && problem.moves.iter().all(|step| step.dc.abs() <= 1);
    let is_large = problem.rows.saturating_mul(width * size_of::<T>()) > CACHED_BYTES;
    let is_streamed = block.is_in_place && is_large && STATES == 1 && !is_narrow;
    let backend = if is_streamed { backend.for_streaming() } else { *backend };
    let reached = vectorize!(backend, simd => match (stretch.is_weighted, stretch.choices.is_empty()) {
        _ if is_narrow => stretch.in_registers(simd),
        (true, false) => stretch.in_memory::<_, true, true>(simd),
        (true, true) => stretch.in_memory::<_, true, false>(simd),
        (false, false) => stretch.in_memory::<_, false, true>(simd),
        (false, true) => stretch.in_memory::<_, false, false>(simd),
    });
    if rows.len() % 2 == 1 {
        front.ring.turn();
    }
    if reached > 0 {
        endpoints.findings.reached = rows.start + reached;
    }
    endpoints.end_row(problem, rows.end - 1, front);
}

/// A plain stretch to settle. Each method that settles it gives how many of its rows a path
/// reaches.
struct PlainStretch<'a, T: Float, const STATES: usize, const WAYS: usize> {
    sources: [[FusedWay<T>; WAYS]; STATES],
    is_weighted: bool,
    height: usize,
    width: usize,
    cells: &'a [T],
    cell_pitch: usize,
    sign: T,
    ahead: Prefetch,
    /// The scores of the row above, and room for another row. The two swap roles after each row.
    lines: [&'a mut [T]; 2],
    /// How far apart the states lie in a line, and where in each the stretch's columns begin.
    line_pitch: usize,
    first: usize,
    choices: &'a mut [T::Plane],
    magnitude: &'a mut MagnitudeBound<T>,
}

impl<T: Float, const STATES: usize, const WAYS: usize> PlainStretch<'_, T, STATES, WAYS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_memory<S: Simd, const WEIGHTED: bool, const CHOICES: bool>(self, simd: S) -> usize {
        let Self { sources, width, lines: [mut above, mut below], line_pitch, first, .. } = self;
        let (last, planes) = ((width - 1) / T::LANES, if CHOICES { planes(WAYS) } else { 0 });
        let (zeros, walls) = (splat(simd, T::ZERO), splat(simd, T::WALL));
        let (sign, is_cell) =
            (splat(simd, self.sign), first_lanes::<S, T>(simd, width - last * T::LANES));
        let (mut squares, mut reached) = (load(simd, &self.magnitude.0), 0);
        let mut choices = self.choices;

        for row in 0..self.height {
            // With everything cut to one length, the loop needs no bounds checks.
            let mut from: [[&[T::Lanes]; WAYS]; STATES] = [[&[]; WAYS]; STATES];
            let mut to: [Outputs<T>; STATES] = [const { no_outputs::<T>() }; STATES];
            let mut rest = &mut below[..];
            for state in 0..STATES {
                for (way, &(from_state, dc, _)) in sources[state].iter().enumerate() {
                    let start = (from_state * line_pitch + first).wrapping_add_signed(-dc);
                    from[state][way] = &T::vectors(&above[start..])[..last + 1];
                }
                let (line, own);
                (line, rest) = rest.split_at_mut(line_pitch);
                (own, choices) = choices.split_at_mut((last + 1) * planes);
                to[state] = (&mut T::vectors_mut(&mut line[first..])[..last + 1], own);
            }
            let mut ahead = self.ahead.below(row);
            let cells = &self.cells[row * self.cell_pitch..];
            let whole = &T::vectors(cells)[..last];
            // A closure may carry an attribute only as an argument.
            let mut settle = identity(
                #[inline(always)]
                |state: usize, index: usize, cells: T::Vector<S>| {
                    let (scores, choices) = &mut to[state];
                    let choices = &mut choices[index * planes..][..planes];
                    let (from, sources) = (from[state], sources[state]);
                    let offer = identity(
                        #[inline(always)]
                        |way: usize| {
                            let before = load(simd, from[way][index].as_ref());
                            if WEIGHTED {
                                weighted::<S, T>(before, cells * sign, sources[way].2)
                            } else {
                                before
                            }
                        },
                    );
                    let best = match WEIGHTED {
                        true => {
                            best_of::<S, T, WAYS>(simd, WAYS, offer, (cells * sign, true), choices)
                        }
                        // A product with 1 or -1 is exact, so fusing it changes nothing.
                        false => {
                            cells.mul_add(sign, least_of::<S, T, WAYS>(simd, WAYS, offer, choices))
                        }
                    };
                    scores[index] = best.to_array();
                },
            );
            let mut settle_all = identity(
                #[inline(always)]
                |index: usize, cells: T::Vector<S>| {
                    // The compiler would not unroll a loop over the states.
                    settle(0, index, cells);
                    if const { STATES == 3 } {
                        settle(1, index, cells);
                        settle(2, index, cells);
                    }
                },
            );
            for (index, cells) in (0..last).zip(whole) {
                ahead.fetch(T::LANES);
                let cells = load(simd, cells.as_ref());
                squares = cells.mul_add(cells, squares);
                settle_all(index, cells);
            }
            ahead.fetch(T::LANES);
            let cells = load_or_zero(simd, cells, last * T::LANES);
            squares += is_cell.select(cells * cells, zeros);
            settle_all(last, is_cell.select(cells, walls * sign));

            // This nearly always stops at the first vector.
            'row: for index in 0..=last {
                for (scores, _) in &to {
                    if load(simd, scores[index].as_ref()).simd_lt(walls).any_true() {
                        reached += 1;
                        break 'row;
                    }
                }
            }
            (above, below) = (below, above);
        }
        squares.store_slice(&mut self.magnitude.0[..T::LANES]);
        reached
    }

    /// Settles rows that fit one vector, under moves of at most one column. It shifts the scores in
    /// registers, since loading them at an offset just after they were stored would stall the CPU.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_registers<S: Simd>(self, simd: S) -> usize {
        let Self { sources, lines, line_pitch, first, .. } = self;
        let (zeros, walls) = (splat(simd, T::ZERO), splat(simd, T::WALL));
        let is_cell = first_lanes::<S, T>(simd, self.width);
        let (mut squares, mut reached) = (load(simd, &self.magnitude.0), 0);
        let mut choices = self.choices.chunks_exact_mut(planes(WAYS));
        let mut scores = [walls; STATES];
        for (state, scores) in scores.iter_mut().enumerate() {
            *scores = load(simd, &lines[0][state * line_pitch + first..]);
        }

        for row in 0..self.height {
            let cells = load_or_zero(simd, self.cells, row * self.cell_pitch) * self.sign;
            squares += is_cell.select(cells * cells, zeros);
            let (cells, above, mut least) = (is_cell.select(cells, walls), scores, walls);
            for state in 0..STATES {
                let way = identity(
                    #[inline(always)]
                    |way: usize| {
                        let (from, dc, cost) = sources[state][way];
                        let scores = above[from.min(STATES - 1)];
                        let before = match dc {
                            0 => scores,
                            1 => scores.shift_elements_right::<1>(T::WALL),
                            _ => scores.shift_elements_left::<1>(T::WALL),
                        };
                        if self.is_weighted {
                            weighted::<S, T>(before, cells, cost)
                        } else {
                            before
                        }
                    },
                );
                let choices = choices.next().unwrap_or_default();
                scores[state] =
                    best_of::<S, T, WAYS>(simd, WAYS, way, (cells, self.is_weighted), choices);
                least = least.min(scores[state]);
            }
            reached += usize::from(least.simd_lt(walls).any_true());
        }
        for (state, scores) in scores.iter().enumerate() {
            scores
                .store_slice(&mut lines[self.height % 2][state * line_pitch + first..][..T::LANES]);
        }
        squares.store_slice(&mut self.magnitude.0[..T::LANES]);
        reached
    }
}
