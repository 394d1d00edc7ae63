//! Taking the front through one block, in one lane type.

use super::context::{Context, Counted};
use super::local_costs::LocalCosts;
use super::staged::{Staged, stage_transitions};
use crate::Result;
use crate::area::Area;
use crate::kernel::{
    Block, Front, Kernel, Pass, Record, Snapshot, Swept, Trace, Transitions, corner,
    needs_local_costs, settled_row,
};
use crate::problem::{Largest, Problem, Window};
use crate::runtime::{Reporter, pages};
use crate::simd::Prefetch;
use crate::{Goal, Grid};

/// How far ahead `rows` fetches cells that it reads in place.
const LEAD_CELLS: usize = 4096;
/// Cells fetched further ahead than this would leave the cache before their turn.
const MOST_LEAD_BYTES: usize = 512 << 10;

/// The part of a sweep that depends on its lane type: the front, and the buffers for one block.
pub(super) struct Sweeper<T: Swept> {
    pub front: Front<T>,
    /// The front as it was before the block, in case the block must be done again.
    before: Snapshot<T>,
    staged: Staged<T>,
    /// See [`Pass::expects_walls`].
    expects_walls: bool,
    /// These three are made when they are first needed.
    local_costs: Option<LocalCosts<T>>,
    transitions: Option<Transitions<T>>,
    pub record: Option<Record<T>>,
}

impl<T: Swept> Sweeper<T> {
    pub fn new(problem: &Problem, reporter: &mut Reporter) -> Result<Self> {
        Ok(Self {
            front: Front::new(problem, reporter)?,
            before: Snapshot::new(),
            staged: Staged::new(),
            expects_walls: false,
            local_costs: None,
            transitions: None,
            record: None,
        })
    }

    pub fn from_snapshot(
        problem: &Problem,
        snapshot: &Snapshot<T>,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let mut sweeper = Self::new(problem, reporter)?;
        sweeper.front.restore(snapshot, reporter)?;
        Ok(sweeper)
    }

    pub fn snapshot(&mut self, reporter: &mut Reporter) -> Result<&Snapshot<T>> {
        self.front.save(&mut self.before, reporter)?;
        Ok(&self.before)
    }

    /// The same front, in other lanes. This sweeper must not be used again.
    pub fn convert<U: Swept>(
        &mut self,
        problem: &Problem,
        reporter: &mut Reporter,
    ) -> Result<Sweeper<U>> {
        (self.staged, self.local_costs, self.transitions) = (Staged::new(), None, None);
        let Snapshot { spans, scores } = self.snapshot(reporter)?;
        let mut converted =
            Snapshot { spans: spans.clone(), scores: pages::with_capacity(scores.len())? };
        pages::in_pieces(scores.len(), reporter, |piece| {
            converted.scores.extend(scores[piece].iter().map(|score| score.convert::<U>()));
        })?;
        Sweeper::from_snapshot(problem, &converted, reporter)
    }

    /// Takes the front through `window`. Gives `false`, with nothing done, if these lanes might not
    /// hold integers exactly.
    pub fn advance(
        &mut self,
        context: &mut Context,
        window: &Window,
        reporter: &mut Reporter,
    ) -> Result<bool> {
        context.in_place &= window.ungathered.is_none();
        if context.in_place && self.advance_in_place(context, window, reporter)? {
            return Ok(true);
        }
        let (problem, area, cells) = (context.problem, &window.area, window.cells());
        let mut staged = std::mem::replace(&mut self.staged, Staged::new());
        let cell = staged.stage_cells(context.staging(), window)?;
        let block = staged.block(area, cells.prefetch(cells.rows * cells.cols));
        let penalty = self.stage_grids(context, window, &block, reporter)?;
        let largest = context.largest.max(Largest { cell, penalty });
        let bound = context.bound(largest, area.rows.end);
        if !context.is_float && bound >= T::EXACT {
            return Ok(false);
        }
        problem.check_step_size::<T>(largest)?;
        context.largest = largest;

        let is_safe = T::VECTORS.is_some() && bound < T::LARGEST / 4.0;
        let kernel = context.blocks.kernel.for_block(problem, &context.endpoints, area, is_safe);
        if kernel.is_slanted() {
            self.front.save(&mut self.before, reporter)?;
        }
        self.run(context, kernel, block.clone(), reporter)?;
        if !self.note_last_rows(context, kernel, area) {
            // The paths died out within the block. Going row by row shows where.
            self.front.restore(&self.before, reporter)?;
            let trace = context.trace.take();
            self.run(context, Kernel::Scan, block, reporter)?;
            context.trace = trace;
        }
        self.staged = staged;
        Ok(true)
    }

    /// Stages the penalties or the transitions of `window`, and gives a bound on their size.
    fn stage_grids(
        &mut self,
        context: &Context,
        window: &Window,
        cells: &Block<T>,
        reporter: &mut Reporter,
    ) -> Result<f64> {
        let staging = context.staging();
        if context.blocks.kernel == Kernel::Transitions && self.transitions.is_none() {
            self.transitions = Some(stage_transitions(staging, window.grids[0], reporter)?);
        }
        match &self.transitions {
            Some(transitions) => Ok(transitions.largest),
            None if needs_local_costs(context.problem.machine) => {
                let costs = self.local_costs.get_or_insert_with(|| LocalCosts::new(staging));
                costs.stage_penalties(staging, window, cells)
            }
            None => Ok(0.0),
        }
    }

    /// The caller's own cells as a block, if `kernel` can read them as they are.
    fn in_place<'g>(
        context: &Context,
        kernel: Kernel,
        area: &Area,
        grid: Grid<'g>,
    ) -> Option<Block<'g, T>> {
        let is_plain =
            grid.walls.is_none() && grid.layout.col_stride == 1 && grid.layout.row_stride >= 0;
        let cells = T::borrow(grid.cells).filter(|_| is_plain && T::VECTORS.is_some())?;
        let lead = if kernel == Kernel::Corner {
            corner::strip_rows(T::LANES) * grid.cols
        } else {
            LEAD_CELLS
        };
        let is_near = lead * size_of::<T>() <= MOST_LEAD_BYTES;
        Some(Block {
            area: area.clone(),
            cells,
            origin: grid.layout.origin,
            pitch: grid.layout.row_stride as usize,
            negate: context.goal == Goal::Max,
            is_in_place: true,
            ahead: if is_near { grid.prefetch(lead) } else { Prefetch::nothing() },
        })
    }

    /// Runs a vector kernel on the caller's own floats, in the hope that they are all finite and
    /// modest, which it checks as it goes. If they were not, undoes the block and gives `false`.
    fn advance_in_place(
        &mut self,
        context: &mut Context,
        window: &Window,
        reporter: &mut Reporter,
    ) -> Result<bool> {
        let (problem, area) = (context.problem, &window.area);
        let kernel = context.blocks.kernel.for_block(problem, &context.endpoints, area, true);
        let Some(block) = Self::in_place(context, kernel, area, window.cells()) else {
            context.in_place = false;
            return Ok(false);
        };
        if !matches!(kernel, Kernel::Rows | Kernel::Corner) {
            return Ok(false);
        }
        // A penalty that is refused here may lie on a wall, which only staging can tell.
        let Ok(penalty) = self.stage_grids(context, window, &block, reporter) else {
            return Ok(false);
        };
        let findings = context.endpoints.findings;
        self.front.save(&mut self.before, reporter)?;
        let cell = self.run(context, kernel, block, reporter)?;
        let largest = context.largest.max(Largest { cell, penalty });
        let is_sound = cell.is_finite() && context.bound(largest, area.rows.end) < T::LARGEST / 4.0;
        if is_sound && self.note_last_rows(context, kernel, area) {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("in place, walls {}", self.expects_walls));
            context.largest = largest;
            return Ok(true);
        }
        // A bad cell may have spoilt the margins too.
        self.front = Front::new(problem, reporter)?;
        self.front.restore(&self.before, reporter)?;
        context.endpoints.findings = findings;
        context.trace.as_mut().map(Trace::pop);
        self.expects_walls = kernel == Kernel::Corner && !self.expects_walls && !cell.is_finite();
        if self.expects_walls {
            return self.advance_in_place(context, window, reporter);
        }
        context.in_place = false;
        Ok(false)
    }

    /// See [`Kernel::run`].
    fn run(
        &mut self,
        context: &mut Context,
        kernel: Kernel,
        block: Block<T>,
        reporter: &mut Reporter,
    ) -> Result<f64> {
        let Context { problem, backend, endpoints, trace, recording, .. } = context;
        let (area, backend) = (block.area.clone(), *backend);
        let near_start = area.rows.start < settled_row(problem, endpoints);
        let choices = match trace {
            Some(trace) => {
                endpoints.note_beginnings(&area);
                trace.push(
                    problem,
                    area.clone(),
                    kernel.packing(problem, near_start),
                    T::LANES,
                    reporter,
                )?
            }
            None => &mut [],
        };
        let record = recording.map(|counted| {
            let counts = |&state: &usize| counted == Counted::All || problem.states[state].complete;
            let record = self.record.get_or_insert_with(|| {
                Record::new((0..problem.states.len()).filter(counts).collect())
            });
            record.begin(
                &area,
                if kernel == Kernel::Corner { corner::strip_rows(T::LANES) } else { 1 },
            );
            record
        });
        let local_costs = match &mut self.local_costs {
            Some(costs) => costs.over(backend, &block, reporter)?,
            None => Vec::new(),
        };
        let size = kernel.run(Pass {
            problem,
            backend,
            block,
            local_costs: &local_costs,
            transitions: self.transitions.as_ref(),
            front: &mut self.front,
            endpoints,
            expects_walls: self.expects_walls,
            near_start,
            choices,
            record,
            poll: reporter,
        })?;
        if let Some((trace, beginnings)) = trace.as_mut().zip(endpoints.beginnings.take()) {
            trace.note_beginnings(beginnings);
        }
        Ok(size)
    }

    /// A slanted kernel leaves only its block's last rows in the front. This notes the last of
    /// those rows that a path reaches. Gives `false` if the paths may have died out in an earlier
    /// row of the block.
    fn note_last_rows(&mut self, context: &mut Context, kernel: Kernel, area: &Area) -> bool {
        if !kernel.is_slanted() {
            return true;
        }
        let (depth, endpoints) = (context.problem.depth(), &mut context.endpoints);
        if let Some(back) = (0..depth).find(|&back| self.front.is_reached(back)) {
            endpoints.findings.reached = area.rows.end - back;
            return true;
        }
        let starts = &endpoints.start.hull.rows;
        let has_starts = starts.start < area.rows.end && area.rows.start < starts.end;
        !has_starts && self.before.scores.iter().all(|score| score.is_wall())
    }
}
