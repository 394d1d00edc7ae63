//! Sweeping one strip, forwards for the masses and backwards for the chances.

use std::ops::Range;

use super::lanes::{self, Diagonal, LANES, Masses, SlantedWay, StripLanes, slot};
use super::slant::Slant;
use crate::Result;
use crate::algebra::{Mass, SoftMin};
use crate::area::Area;
use crate::graph::Gradient;
use crate::problem::{Largest, Problem, Staging, Target, Task};
use crate::runtime::pages;
use crate::simd::{Backend, Element, autovectorize};

/// A value for each cell in the last rows of a strip, which are those that lead to the next.
pub(super) struct Edge<V> {
    cols: Range<usize>,
    /// Row after row, from the last upwards.
    values: Vec<V>,
}

impl<V: Copy> Edge<V> {
    pub fn filled(value: V, depth: usize, cols: Range<usize>) -> Self {
        Self { values: vec![value; depth * cols.len()], cols }
    }

    /// The index of `col` in the row that is `up` rows above the next strip, if the edge has that
    /// column.
    #[inline(always)]
    fn place(&self, up: usize, col: usize) -> Option<usize> {
        self.cols.contains(&col).then(|| (up - 1) * self.cols.len() + col - self.cols.start)
    }
}

/// The paths that stop at one cell of a strip.
pub(super) struct Stop {
    step: usize,
    lane: usize,
    mass: Mass,
}

/// The working space that folds one strip at a time, and keeps what the way back needs.
pub(super) struct StripFold<'a> {
    problem: &'a Problem<'a>,
    soft: SoftMin,
    backend: Backend,
    slant: Slant,
    ways: Vec<SlantedWay>,
    /// The cells of a strip, with walls in the margins. Going back over a strip replaces them with
    /// their derivatives.
    cells: Vec<f64>,
    /// Each way's share at each step that is kept, with room after them for a step that is not.
    shares: Vec<StripLanes>,
    /// How many steps there are in all the strips that are kept for the way back.
    kept_steps: usize,
    /// Where paths stop in the strips that are kept, in the order of the steps.
    stops: Vec<Stop>,
}

impl<'a> StripFold<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        soft: SoftMin,
        backend: Backend,
        (slant, ways): (Slant, Vec<SlantedWay>),
        kept_strips: usize,
    ) -> Result<Self> {
        let steps = kept_strips * slant.steps((LANES, slant.width)) + 1;
        let (cells, shares) =
            (vec![f64::WALL; slant.len()], pages::with_capacity(steps * ways.len())?);
        Ok(Self {
            problem,
            soft,
            backend,
            slant,
            ways,
            cells,
            shares,
            kept_steps: 0,
            stops: Vec::new(),
        })
    }

    /// Reads the cells of `strip`. Gives `false` if they are so large that a sum might overflow,
    /// since the lanes would not notice that.
    pub fn load(&mut self, task: &mut Task, strip: &Area) -> Result<bool> {
        let (problem, pitch) = (self.problem, self.slant.pitch);
        let (margin, values) = self.cells.split_at_mut(self.slant.origin());
        margin.fill(f64::WALL);
        for (row, line) in values.chunks_mut(pitch).enumerate() {
            line[if row < strip.rows.len() { strip.cols.len() } else { 0 }..].fill(f64::WALL);
        }
        let block = task.feeds.cells.window(problem, strip.clone())?.expect("the input is held");
        let staging = Staging { problem, goal: problem.machine.goal, backend: self.backend };
        let cell = staging.cells(block, strip.corner(), Target { values, pitch })?;
        task.reporter.tick_each(block.rows * block.cols, self.ways.len())?;
        let most_steps = problem.rows as f64 * problem.cols as f64;
        Ok(problem.largest_step(Largest { cell, penalty: 0.0 }) * most_steps < f64::MAX / 4.0)
    }

    /// Sweeps the `strip` that was loaded, from the edge `above` it to its own. Adds the paths that
    /// stop in it to `total`. If it `keeps` the strip, that can be gone back over.
    pub fn advance(
        &mut self,
        strip: &Area,
        above: &Edge<Mass>,
        total: &mut Mass,
        keeps: bool,
    ) -> Edge<Mass> {
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("soft strip"));
        let Self {
            problem,
            soft,
            backend,
            slant,
            ref ways,
            ref cells,
            ref mut shares,
            kept_steps,
            ref mut stops,
        } = *self;
        let (depth, steps) = (problem.depth(), slant.steps(strip.shape()));
        self.kept_steps += if keeps { steps } else { 0 };
        shares.resize(shares.len().max((self.kept_steps + 1) * ways.len()), [0.0; LANES]);
        let (starts, ends) =
            (slant.meeting(strip, &problem.start), slant.meeting(strip, &problem.end));
        let ring = &mut vec![Masses::NONE; (slant.lead + 1).next_power_of_two()][..];
        let mut below = Edge::filled(Mass::NONE, depth, strip.cols.clone());
        autovectorize!(
            backend,
            for step in 0..steps {
                let cells = slant.read(cells, step);
                let place = kept_steps + if keeps { step } else { 0 };
                let shares = &mut shares[place * ways.len()..][..ways.len()];
                let sum = lanes::advance((soft, ways), (ring, step), &cells, shares);
                if keeps {
                    lanes::share_out(shares, sum);
                }
                let masses = &mut ring[slot(ring, step)];
                for lane in starts.lanes_at(step).filter(|&lane| !cells[lane].is_wall()) {
                    let arriving = masses.get(lane as isize);
                    let all = soft.union(Mass::one_path(problem.opening(cells[lane])), arriving);
                    masses.set(lane as isize, all);
                    shares.iter_mut().for_each(|shares| shares[lane] *= soft.share(arriving, all));
                }
                for lane in ends.lanes_at(step) {
                    let mass = masses.get(lane as isize);
                    if !mass.best.is_wall() {
                        *total = soft.union(*total, mass);
                        stops.extend(keeps.then_some(Stop { step: place, lane, mass }));
                    }
                }
                for up in 1..depth + 1 {
                    let (over, last) = (-(up as isize), (LANES - up) as isize);
                    let place = above.place(up, slant.col(strip, step, over));
                    masses.set(over, place.map_or(Mass::NONE, |place| above.values[place]));
                    if let Some(place) = below.place(up, slant.col(strip, step, last)) {
                        below.values[place] = masses.get(last);
                    }
                }
            }
        );
        below
    }

    /// Goes back over the `strip` that was kept last, and enters its part of the `gradient`. The
    /// chances that paths leave its edge are in `below`; those of the edge over it go in `above`.
    pub fn retreat(
        &mut self,
        strip: &Area,
        total: Mass,
        (below, above): (&Edge<f64>, &mut Edge<f64>),
        gradient: &mut Gradient,
    ) {
        let Self {
            problem,
            soft,
            backend,
            slant,
            ref ways,
            ref mut cells,
            ref shares,
            ref mut kept_steps,
            ref mut stops,
        } = *self;
        let steps = slant.steps(strip.shape());
        *kept_steps -= steps;
        let (depth, opening_weight) = (problem.depth(), f64::from(problem.machine.scores_start));
        let ring = &mut vec![Diagonal::filled(0.0); (slant.lead + 1).next_power_of_two()][..];
        autovectorize!(
            backend,
            for step in (0..steps).rev() {
                let chances = &mut ring[slot(ring, step)];
                while let Some(stop) = stops.pop_if(|stop| stop.step == *kept_steps + step) {
                    chances[stop.lane as isize] += soft.share(stop.mass, total);
                }
                for up in 1..depth + 1 {
                    let (over, last) = (-(up as isize), (LANES - up) as isize);
                    if let Some(place) = below.place(up, slant.col(strip, step, last)) {
                        chances[last] += below.values[place];
                    }
                    if let Some(place) = above.place(up, slant.col(strip, step, over)) {
                        above.values[place] = chances[over];
                    }
                }
                let shares = &shares[(*kept_steps + step) * ways.len()..][..ways.len()];
                let slopes = lanes::retreat((ways, opening_weight), (ring, step), shares);
                slant.write(cells, step, &slopes);
                ring[slot(ring, step)] = Diagonal::filled(0.0);
            }
        );
        gradient.enter(problem, strip, (&cells[slant.origin()..], slant.pitch));
    }
}
