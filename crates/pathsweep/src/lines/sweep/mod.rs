//! Taking a front through one line.

mod step;

use std::ops::Range;

use super::LinePlan;
use super::draft::Draft;
use super::front::{LineFront, shared};
use super::geometry::has_room;
use super::store::LineStore;
use crate::algebra::Float;
use crate::area::{Area, Pos};
use crate::formula::{BlockEvaluator, Fault, Lanes};
use crate::input::pieces;
use crate::network::Room;
use crate::problem::CellSet;
use crate::program::{Cause, Score, Walker, slot};
use crate::runtime::{Reporter, pages};
use crate::simd::Backend;
use crate::{Move, Result};

/// No path is long enough for costs below this to add up to an overflow.
const LARGEST_COST: f64 = 1e290;

/// One step, from one layer.
#[derive(Clone, Copy)]
pub(super) struct LineWay {
    pub layer: usize,
    /// The step's number and the automaton's next state, as [`Walker::take`] wants them.
    pub out: (usize, u64),
}

pub(super) struct LineSweep<'p, T> {
    plan: &'p LinePlan<'p>,
    pub walker: Walker<'p>,
    block: BlockEvaluator<'p, T>,
    backend: Backend,
    /// For each step that has room on the grid, its offset and the ways that take it.
    pub steps: Vec<(Move, Vec<LineWay>)>,
    /// Where each step leads, from each layer and with each pick.
    destinations: Vec<Destination>,
    /// For each layer, the user's states.
    states: Vec<Vec<i64>>,
    /// Under a corridor, lanes that hold all the open cells of each line.
    open_lanes: Vec<Range<usize>>,
    /// For each lane of the block, 0 if its cell is not open. It is empty if they all are.
    open: Vec<T>,
    scratch: Vec<T>,
    /// The buffer for [`Draft::is_stale`], which is reused from block to block.
    is_stale: Vec<bool>,
}

/// Where a way and a pick lead, if the cells have no say in that.
#[derive(Clone, Copy)]
enum Destination {
    Unknown,
    OutOfRange,
    Layer(u64),
}

impl<'p, T: Float> LineSweep<'p, T> {
    /// Prepares a sweep. It fails unless the budget has room for `node_bytes` at each node of the
    /// front, and for `more` bytes besides.
    pub fn new(
        plan: &'p LinePlan<'p>,
        backend: Backend,
        (node_bytes, more): (usize, u128),
        (room, reporter): (Room, &mut Reporter),
    ) -> Result<Self> {
        let (program, geometry) = (plan.program, &plan.geometry);
        let (layers, has_corridor) = (&program.layers, program.problem.machine.corridor.is_some());
        let nodes =
            (geometry.depth + 1) as u128 * u128::from(layers.count) * geometry.width as u128;
        let ways = program.steps.len() * layers.count as usize * program.picks as usize;
        let fixed = program.code.block_bytes(&program.formulas_of_steps())
            + ways * size_of::<Destination>()
            + layers.count as usize
                * (program.steps.len() + layers.states.len() + 2)
                * size_of::<LineWay>()
            + usize::from(has_corridor) * geometry.count * size_of::<Range<usize>>();
        let bytes = nodes * node_bytes as u128 + more + fixed as u128;
        room.afford("a sweep of these states", bytes, Some(bytes))?;
        #[cfg(test)]
        crate::tests::coverage::note(format_args!(
            "formulas: lines of {}",
            std::any::type_name::<T>()
        ));

        let mut steps: Vec<_> = plan.offsets.iter().map(|&offset| (offset, Vec::new())).collect();
        for layer in 0..layers.count {
            for &out in &program.ways_out[layers.automaton.get(layer) as usize] {
                steps[out.0].1.push(LineWay { layer: layer as usize, out });
            }
        }
        steps.retain(|(offset, ways)| has_room(*offset, program.shape) && !ways.is_empty());
        let mut open_lanes =
            pages::filled(0..0, if has_corridor { geometry.count } else { 0 }, reporter)?;
        for row in (0..program.problem.rows).take_while(|_| has_corridor) {
            for col in program.problem.span(row) {
                let (line, lane) = geometry.locate(program.turned((row, col)));
                let lanes = &mut open_lanes[line];
                *lanes = if lanes.end == 0 {
                    lane..lane + 1
                } else {
                    lanes.start.min(lane)..lanes.end.max(lane + 1)
                };
            }
            reporter.work(1 + program.problem.span(row).len())?;
        }
        reporter.expect(program.problem.open_cells(program.problem.rows));
        let states = |layer| layers.states.iter().map(|state| state.get(layer)).collect();
        Ok(Self {
            plan,
            walker: Walker::new(program),
            block: BlockEvaluator::new(&program.code, backend),
            backend,
            destinations: vec![Destination::Unknown; ways],
            steps,
            states: (0..layers.count).map(states).collect(),
            open_lanes,
            open: Vec::new(),
            scratch: Vec::new(),
            is_stale: vec![true; layers.count as usize],
        })
    }

    /// A front with room for every lane, and for just the lines that steps reach back to.
    pub fn front(&self) -> LineFront {
        LineFront::new(self.plan.geometry.depth + 1, self.states.len(), 0..self.plan.geometry.width)
    }

    /// Works out the values of a `line`, from those of the lines before it.
    pub fn line(
        &mut self,
        line: usize,
        front: &mut LineFront,
        store: &mut dyn LineStore<T>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let lanes =
            self.open_lanes.get(line).cloned().unwrap_or_else(|| self.plan.geometry.lanes(line));
        let lanes = front.begin(line, lanes);
        // Blocks of equal size leave no short one at the end.
        let size = lanes
            .len()
            .div_ceil(lanes.len().div_ceil(BlockEvaluator::<T>::MOST_LANES).max(1))
            .next_multiple_of(16);
        let mut is_stale = std::mem::take(&mut self.is_stale);
        for lanes in pieces(lanes, size.max(1)) {
            is_stale.fill(true);
            let (base, is_stale) = (front.base(line), &mut is_stale[..]);
            let mut draft = Draft { front, store, base, lanes: lanes.clone(), is_stale };
            self.start(line, &mut draft, reporter)?;
            self.enter(line, &lanes);
            for step in 0..self.steps.len() {
                self.step(step, line, &mut draft, reporter)?;
            }
            draft.finish();
            reporter.tick(lanes.len())?;
        }
        self.is_stale = is_stale;
        reporter.work(16)
    }

    /// Those of the `cells` that lie in these `lanes` of a `line`, each with its lane.
    fn among(
        &self,
        cells: &'p CellSet,
        line: usize,
        lanes: &Range<usize>,
    ) -> impl Iterator<Item = (usize, Pos)> + use<'p, T> {
        let LinePlan { program, geometry, .. } = self.plan;
        let hull: Area = cells.hull.clone().transposed_if(program.problem.orientation.transposed);
        let lanes = shared(lanes, &geometry.crossing(line, &hull));
        lanes
            .map(move |lane| (lane, geometry.cell(line, lane)))
            .filter(|&(_, cell)| cells.contains(program.turned(cell)))
    }

    /// Converts `cost` to the lane type. If it is `None` or too large, that is an overflow at
    /// `cell`.
    fn checked(&self, cost: Option<Score>, cell: Pos) -> Result<T> {
        let cost = cost
            .map(|cost| self.plan.lane::<T>(cost))
            .filter(|cost| cost.to_f64().abs() < LARGEST_COST);
        cost.ok_or_else(|| self.plan.program.error(Cause::Score.with(Fault::Overflow), cell))
    }

    /// The layer and the score of a path that begins at `cell` with this `pick`, if one may.
    pub fn opening(&mut self, cell: Pos, pick: u32) -> Result<Option<(usize, T)>> {
        let (program, step) = (self.plan.program, self.walker.begin(cell, pick, true));
        let Some(landing) = self.walker.legal(step)? else { return Ok(None) };
        Ok(Some((
            landing.layer as usize,
            self.checked(program.scoring.extend(program.initial, landing.cost), cell)?,
        )))
    }

    fn start(&mut self, line: usize, draft: &mut Draft<T>, reporter: &mut Reporter) -> Result<()> {
        for (lane, cell) in self.among(&self.plan.program.problem.start, line, &draft.lanes) {
            for pick in 0..self.walker.first_picks() {
                if let Some((layer, score)) = self.opening(cell, pick)? {
                    draft.start(layer, lane, score);
                }
                reporter.work(self.plan.program.work)?;
            }
        }
        Ok(())
    }

    /// Each node of a `line` where a path may stop, with its index in the store.
    pub fn ends(
        &mut self,
        line: usize,
        front: &LineFront,
        store: &dyn LineStore<T>,
    ) -> Result<Vec<(u64, usize)>> {
        let (program, mut ends) = (self.plan.program, Vec::new());
        for (lane, cell) in self.among(&program.problem.end, line, &front.used(line)) {
            for layer in 0..self.states.len() {
                let index = front.index(front.base(line) + layer, lane);
                if store.is_reached(index) {
                    self.walker.stand(cell, layer as u64, None);
                    let stop = self.walker.is_at_end().then(|| self.walker.stop(0));
                    if stop.map(|stop| self.walker.legal(stop)).transpose()?.flatten().is_some() {
                        ends.push((program.node(cell, layer as u64), index));
                    }
                }
            }
        }
        Ok(ends)
    }

    /// Sets the variables from the `first` on to the cells that lie `back` from those of the block.
    fn set_cells(&mut self, first: usize, (line, lane): Pos, back: Move) {
        let (row, col) = self.plan.geometry.ramps(line, lane);
        let place = [(row, back.dr), (col, back.dc)]
            .map(|((at, step), back)| Lanes::ramp(at - back as i64, step));
        self.block.set_cells(first, place);
    }

    /// Begins the block of cells in these `lanes` of a `line`, and notes which of them are open.
    fn enter(&mut self, line: usize, lanes: &Range<usize>) {
        let LinePlan { program, geometry, .. } = self.plan;
        self.block.begin(lanes.len());
        self.set_cells(slot::ENTERED, (line, lanes.start), Move::new(0, 0));
        self.open.clear();
        if program.cells().has_marks() || !self.open_lanes.is_empty() {
            let is_open = |lane| program.is_open(geometry.cell(line, lane));
            self.open
                .extend(lanes.clone().map(|lane| if is_open(lane) { T::WALL } else { T::ZERO }));
            if self.open.iter().all(|open| open.is_wall()) {
                self.open.clear();
            }
        }
    }

    /// The layer and the cost of coming into `cell` by a `way`, if that is legal.
    pub fn arrive(&mut self, cell: Pos, way: LineWay, pick: u32) -> Result<Option<(usize, T)>> {
        let Move { dr, dc } = self.plan.offsets[way.out.0];
        let before = (cell.0.wrapping_add_signed(-dr), cell.1.wrapping_add_signed(-dc));
        self.walker.stand(before, way.layer as u64, None);
        self.walker.pick(pick);
        let step = self.walker.take(way.out);
        let Some(landing) = self.walker.legal(step)? else { return Ok(None) };
        Ok(Some((landing.layer as usize, self.checked(Some(landing.cost), cell)?)))
    }
}
