//! Taking the front through one block, in the narrowest lanes that are provably safe.

use super::front::{Front, Snapshot};
use super::marks::Marks;
use crate::course::Course;
use crate::engine::divide::{self, Divide};
use crate::engine::{Block, Pass, Probe, corner, jumps, rows, scan, wavefront};
use crate::frame::Area;
use crate::grid::{Ahead, Cells, stage};
use crate::lane::Lane;
use crate::plan::{Blocks, Kernel, settled_row};
use crate::simd::{Backend, Float, MOST_LANES};
use crate::trace::Trace;
use crate::{Goal, Grid, Result};

/// Room either side of the staged cells, so that vectors can be loaded across their edges.
const SLACK: usize = 4 * MOST_LANES;

/// How far ahead `rows` fetches cells that it reads in place.
const LEAD_CELLS: usize = 4096;
/// Cells fetched further ahead than this would leave the cache before their turn.
const MOST_LEAD_BYTES: usize = 512 << 10;

/// The scores of a sweep, in whichever type it has come to need.
pub(crate) enum Lanes {
    F32(Scores<f32>),
    F64(Scores<f64>),
    I64(Scores<i64>),
}

/// Evaluates `$body` with `$scores` bound to the [`Scores`] inside `$lanes`.
macro_rules! with_scores {
    ($lanes:expr, $scores:ident => $body:expr) => {
        match $lanes {
            Lanes::F32($scores) => $body,
            Lanes::F64($scores) => $body,
            Lanes::I64($scores) => $body,
        }
    };
}
pub(crate) use with_scores;

impl Lanes {
    /// How many a vector has.
    pub fn count(&self) -> usize {
        match self {
            Self::F32(_) => f32::LANES,
            Self::F64(_) => f64::LANES,
            Self::I64(_) => i64::LANES,
        }
    }
}

/// The part of a sweep that is the same in every lane type.
pub(crate) struct Context<'a> {
    pub course: &'a Course<'a>,
    pub goal: Goal,
    pub backend: Backend,
    pub blocks: Blocks,
    pub marks: Marks,
    pub trace: Option<Trace>,
    pub is_float: bool,
    /// No cell so far, and no seed, is larger than this.
    pub largest: f64,
    /// Whether to try reading blocks in place. One wall, or one bad cell, ends that.
    pub in_place: bool,
    /// Whether this is one part of a [split](super::split) sweep, where paths may die out unremarked.
    pub is_part: bool,
}

/// Whether a sweep may begin by reading blocks in place.
pub(super) fn may_read_in_place(course: &Course, is_float: bool) -> bool {
    is_float && !course.has_corridor() && course.rules.blocked.is_none()
}

impl Context<'_> {
    /// A bound on every sum that a kernel forms before row `end`.
    fn bound(&self, largest: f64, end: usize) -> f64 {
        let (course, (rows, cols)) = (self.course, (end as f64, self.course.cols as f64));
        let cells = match self.blocks.kernel {
            Kernel::Rows => rows,
            // What a path loses by going down and left, it may make up along the row.
            Kernel::Corner | Kernel::Wavefront => {
                let leftmost = course.moves.iter().map(|step| -step.dc).fold(0, isize::max);
                rows * (1 + leftmost) as f64 + cols
            }
            Kernel::Scan => rows * cols,
            // It also compares differences of scores.
            Kernel::Jumps => 4.0 * rows,
        };
        let toll = |by| course.toll::<f64>(by);
        let tolls = (0..course.moves.len())
            .chain(course.rules.reach.map(|_| course.longest_shift()))
            .map(toll);
        let largest = largest.max(1.0);
        (cells + 1.0)
            * tolls
                .map(|toll| toll.weight.abs() * largest + toll.penalty.abs())
                .fold(largest, f64::max)
    }
}

type RunVector<T> = fn(Kernel, Pass<T>) -> Probe<T>;

/// A lane type as a sweep uses it.
pub(crate) trait Swept: Lane {
    /// Runs a vector kernel. `None` if this type has none.
    const VECTOR: Option<RunVector<Self>>;
    const DIVIDE: Option<Divide<Self>>;

    /// The cells, if they are already of this type.
    fn borrow(cells: Cells<'_>) -> Option<&[Self]>;
}

fn run_vector<T: Float>(kernel: Kernel, pass: Pass<T>) -> Probe<T> {
    match kernel {
        Kernel::Corner => corner::sweep(pass),
        Kernel::Wavefront => {
            wavefront::sweep(pass);
            Probe::new()
        }
        _ => rows::sweep(pass),
    }
}

macro_rules! swept {
    ($($type:ty, $variant:ident, $vector:expr, $divide:expr;)+) => {$(
        impl Swept for $type {
            const VECTOR: Option<RunVector<Self>> = $vector;
            const DIVIDE: Option<Divide<Self>> = $divide;

            fn borrow(cells: Cells<'_>) -> Option<&[Self]> {
                if let Cells::$variant(cells) = cells { Some(cells) } else { None }
            }
        }
    )+};
}
swept! {
    f32, F32, Some(run_vector), Some(divide::nominate);
    f64, F64, Some(run_vector), Some(divide::nominate);
    i64, I64, None, None;
}

pub(crate) struct Scores<T> {
    pub front: Front<T>,
    staged: Vec<T>,
    /// The front as it was before the block, in case the block must be done again.
    before: Snapshot<T>,
}

impl<T: Swept> Scores<T> {
    pub fn new(course: &Course) -> Self {
        Self { front: Front::new(course), staged: Vec::new(), before: Snapshot::new() }
    }

    pub fn from_snapshot(course: &Course, snapshot: &Snapshot<T>) -> Self {
        let mut scores = Self::new(course);
        scores.front.restore(snapshot);
        scores
    }

    pub fn snapshot(&mut self) -> &Snapshot<T> {
        self.front.save(&mut self.before);
        &self.before
    }

    pub fn convert<U: Swept>(&mut self, course: &Course) -> Scores<U> {
        self.staged = Vec::new();
        let Snapshot { spans, scores } = self.snapshot();
        Scores::from_snapshot(
            course,
            &Snapshot {
                spans: spans.clone(),
                scores: scores.iter().map(|score| score.convert()).collect(),
            },
        )
    }

    /// Takes the front through `cells`, which fill `area`. Gives `false`, with nothing done, if
    /// these lanes might not hold integers exactly.
    pub fn advance(&mut self, context: &mut Context, area: &Area, cells: Grid<'_>) -> Result<bool> {
        if context.in_place && self.advance_in_place(context, area, cells)? {
            return Ok(true);
        }
        // Rows a power of two apart would fight over the cache. Narrow rows stay dense, to be staged as one.
        let pitch = if cells.cols < 256 {
            cells.cols
        } else {
            cells.cols.next_multiple_of(MOST_LANES) + MOST_LANES
        };
        let mut staged = std::mem::take(&mut self.staged);
        staged.resize(cells.rows * pitch + 3 * SLACK, T::ZERO);
        let origin = SLACK + staged.as_ptr().align_offset(T::LANES * size_of::<T>()) % T::LANES;
        let setting = (context.course, context.goal, context.backend);
        let largest = stage(
            setting,
            (cells, (area.rows.start, area.cols.start)),
            (&mut staged[origin..], pitch),
        )?
        .max(context.largest);
        let bound = context.bound(largest, area.rows.end);
        if !context.is_float && bound >= T::EXACT {
            return Ok(false);
        }
        context.largest = largest;
        let kernel = context.blocks.kernel.for_block(
            context.course,
            &context.marks,
            area,
            T::VECTOR.is_some() && bound < T::LARGEST / 4.0,
        );
        if matches!(kernel, Kernel::Corner | Kernel::Wavefront) {
            self.front.save(&mut self.before);
        }
        let block = Block {
            area: area.clone(),
            cells: &staged,
            origin,
            pitch,

            negate: false,
            ahead: Ahead::of(cells, cells.rows * cells.cols),
        };
        self.run(context, kernel, block.clone(), true)?;
        self.find_last_row_reached(context, kernel, block)?;
        self.staged = staged;
        Ok(true)
    }

    /// Runs a vector kernel on the caller's own floats, in the hope that they are all finite and
    /// modest, which it checks as it goes. If they were not, undoes the block and gives `false`.
    fn advance_in_place(
        &mut self,
        context: &mut Context,
        area: &Area,
        grid: Grid<'_>,
    ) -> Result<bool> {
        let kernel = context.blocks.kernel.for_block(context.course, &context.marks, area, true);
        let is_plain =
            grid.walls.is_none() && grid.layout.col_stride == 1 && grid.layout.row_stride >= 0;
        let Some(cells) = T::borrow(grid.cells).filter(|_| is_plain && T::VECTOR.is_some()) else {
            context.in_place = false;
            return Ok(false);
        };
        if !matches!(kernel, Kernel::Rows | Kernel::Corner) {
            return Ok(false);
        }
        let (origin, pitch, negate) =
            (grid.layout.origin, grid.layout.row_stride as usize, context.goal == Goal::Max);
        let lead = match kernel {
            Kernel::Corner => corner::strip_rows(T::LANES) * grid.cols,
            _ => LEAD_CELLS,
        };
        let ahead = if lead * size_of::<T>() <= MOST_LEAD_BYTES {
            Ahead::of(grid, lead)
        } else {
            Ahead::nothing()
        };
        let tally = context.marks.tally;
        self.front.save(&mut self.before);
        let total = self.run(
            context,
            kernel,
            Block { area: area.clone(), cells, origin, pitch, negate, ahead },
            true,
        )?;
        let largest = context.largest.max(total);
        let is_sound =
            total.is_finite() && context.bound(largest, area.rows.end) < T::LARGEST / 4.0;
        if is_sound && self.note_last_rows(context, kernel, area) {
            context.largest = largest;
            return Ok(true);
        }
        // A bad cell may have spoilt the margins too.
        self.front = Front::new(context.course);
        self.front.restore(&self.before);
        context.marks.tally = tally;
        context.trace.as_mut().map(Trace::pop);
        context.in_place = false;
        Ok(false)
    }

    /// Gives the bound from a vector kernel's [`Probe`].
    fn run(
        &mut self,
        context: &mut Context,
        kernel: Kernel,
        block: Block<T>,
        record: bool,
    ) -> Result<f64> {
        let Context { course, backend, marks, trace, .. } = context;
        let near_start = block.area.rows.start < settled_row(course, marks);
        let choices = match trace.as_mut().filter(|_| record) {
            Some(trace) => {
                trace.push(course, block.area.clone(), kernel.layout(course, near_start), T::LANES)
            }
            None => &mut [],
        };
        let pass = Pass {
            course,
            backend: *backend,
            block,
            front: &mut self.front,
            marks,
            near_start,
            choices,
        };
        match (kernel, T::VECTOR) {
            (Kernel::Jumps, _) => jumps::sweep(pass, T::DIVIDE).map(|()| 0.0),
            (Kernel::Scan, _) | (_, None) => scan::sweep(pass).map(|()| 0.0),
            (_, Some(run)) => Ok(run(kernel, pass).bound()),
        }
    }

    /// A wavefront shows only its block's last rows. Notes the last of those that is reached, and
    /// gives `false` if the paths may have died out unseen.
    fn note_last_rows(&self, context: &mut Context, kernel: Kernel, area: &Area) -> bool {
        if !matches!(kernel, Kernel::Corner | Kernel::Wavefront) {
            return true;
        }
        let (depth, marks) = (context.course.depth(), &mut context.marks);
        if let Some(back) = (0..depth).find(|&back| self.front.is_reached(back)) {
            marks.tally.reached = area.rows.end - back;
            return true;
        }
        let has_starts =
            marks.start.rows.start < area.rows.end && area.rows.start < marks.start.rows.end;
        !has_starts && self.before.scores.iter().all(|score| score.is_wall())
    }

    /// If the paths died out within `block`, does it again row by row, to learn where.
    fn find_last_row_reached(
        &mut self,
        context: &mut Context,
        kernel: Kernel,
        block: Block<T>,
    ) -> Result<()> {
        if !self.note_last_rows(context, kernel, &block.area) && !context.is_part {
            self.front.restore(&self.before);
            self.run(context, Kernel::Scan, block, false)?;
        }
        Ok(())
    }
}
