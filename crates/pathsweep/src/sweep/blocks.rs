//! Cutting a sweep into blocks of rows, within the budget.

use super::Leg;
use super::needs::Needs;
use crate::Result;
use crate::area::{Area, Pos};
use crate::kernel::{Endpoints, Kernel, corner, settled_row, wavefront};
use crate::problem::{Feed, Problem, Task};
use crate::simd::MOST_LANES;

/// The vectors in a staged block. They are few enough to be still in the cache when they are swept.
const BLOCK_VECTORS: usize = 1 << 11;
/// The vectors in a block that is read in place.
const IN_PLACE_VECTORS: usize = 1 << 15;
/// Memory beyond the bare need, without which a narrow grid would take a checkpoint at every row.
const LEAST_SLACK: u128 = 4096;
/// The most cells times states in a block, so that a cancelled solve soon stops even under long run limits.
const MOST_ENTRIES: usize = 1 << 24;
/// The most steps to compute one block of a lazy grid, since that cannot be cancelled midway.
const MOST_LAZY_WORK: usize = 1 << 28;
/// The height of a block of cells that are costly to compute. Each block reads the whole of one series.
const COSTLY_ROWS: usize = 64;
/// The least height, in vectors, of a block of a column-major grid. A shorter one would use only a few
/// cells of each page that it touches.
const ACROSS_VECTORS: usize = 8;
/// In a corridor this wide, it pays to begin a block a few closed columns early, so that its
/// vectors of scores are aligned.
const ALIGNED_COLS: usize = 512;

/// How one sweep cuts the grid into blocks, within its share of the budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocks {
    /// The fastest kernel that serves the problem.
    pub kernel: Kernel,
    /// The memory for one block.
    room: usize,
    /// What a block needs for each of its cells, and for each of its rows.
    cell_bytes: usize,
    row_bytes: usize,
    /// The vectors to a block that is staged, and to one that is read in place.
    staged_vectors: usize,
    in_place_vectors: usize,
    /// The steps that it takes to compute a cell.
    cell_work: usize,
    /// Whether the sweep's rows run across the order of the cells in memory.
    is_across: bool,
    /// The memory for choices, and for checkpoints.
    pub trace_room: usize,
    pub checkpoint_room: usize,
}

impl Blocks {
    /// Shares out a task's budget for a `leg`, or refuses it as too small.
    pub fn new(task: &Task, problem: &Problem, leg: &Leg) -> Result<Self> {
        let endpoints = Endpoints::new(leg.start.clone(), None, leg.end.clone());
        let kernel = Kernel::choose(problem, &endpoints);
        let Needs { fixed, cell_bytes, row_bytes, layers } = Needs::new(task, problem, kernel, leg);
        // If the path is wanted, its choices and checkpoints take half of the memory that the fixed
        // needs leave.
        let parts = if leg.with_path { 2 } else { 1 };
        let least = LEAST_SLACK
            + fixed
            + parts * (problem.widest_span() as u128 * cell_bytes as u128 + row_bytes);
        let budget =
            task.budget().afford("sweeping rows this wide", least * leg.sharers as u128)?;

        let free = budget.for_engine() / leg.sharers - fixed as usize;
        let room = free / parts as usize;
        let checkpoint_room = (free - room) / 3;
        let feed = &task.feeds.cells;
        // A lazy grid's own window needs room in the cache too, beside the layers staged from it.
        let is_crowded = layers > 1 && matches!(feed, Feed::Lazy(_));
        let staged_vectors = BLOCK_VECTORS / if is_crowded { 2 * layers } else { layers };
        // A block whose costs or cells are computed before they are swept should still be in the
        // cache then, so it is no larger than a staged one.
        let is_written = layers > 1 || matches!(feed, Feed::Lazy(_));
        Ok(Self {
            kernel,
            room,
            cell_bytes,
            row_bytes: row_bytes as usize,
            staged_vectors,
            in_place_vectors: if is_written { staged_vectors } else { IN_PLACE_VECTORS },
            cell_work: if let Feed::Lazy(lazy) = feed { lazy.grid.work().max(1) } else { 1 },
            is_across: feed.is_across(problem.orientation),
            trace_room: free - room - checkpoint_room,
            checkpoint_room,
        })
    }

    /// The block that begins at `rows.start`. If it will be read `in_place`, it may be larger.
    pub fn next(
        &self,
        problem: &Problem,
        endpoints: &Endpoints,
        rows: std::ops::Range<usize>,
        in_place: bool,
        lanes: usize,
    ) -> Area {
        let row = rows.start;
        let cuts = match self.kernel {
            Kernel::Corner if corner::can_start(problem, endpoints, &problem.span(row)) => {
                [endpoints.start.hull.rows.start, endpoints.end.hull.rows.end, rows.end]
            }
            Kernel::Corner => [
                endpoints.start.hull.rows.start,
                endpoints.start.hull.rows.end,
                endpoints.end.hull.rows.end,
            ],
            Kernel::Rows | Kernel::TwoWay if problem.states.start_apart() => {
                [settled_row(problem, endpoints); 3]
            }
            _ => [rows.end; 3],
        };
        let end = cuts.into_iter().filter(|&cut| cut > row).fold(rows.end, usize::min);
        let step = self.strip_rows(lanes);
        let tallest = |width: usize| self.tallest(problem, width, in_place, lanes).min(end - row);
        if !problem.has_corridor() {
            return Area { rows: row..row + tallest(problem.cols), cols: 0..problem.cols };
        }

        // Grow the block while its rows' spans still mostly overlap.
        let (mut cols, mut height) = (problem.span(row), 1);
        let (mut open, limit) = (cols.len(), tallest(cols.len().max(1)));
        while height < limit {
            let span = problem.span(row + height);
            let wider = cols.start.min(span.start)..cols.end.max(span.end);
            open += span.len();
            let area = wider.len() * (height + 1);
            let is_wasteful = if height % step == 0 {
                area > open + open / 4 + 256
            } else {
                area > 4 * open + 4096
            };
            if is_wasteful || area * self.cell_bytes + (height + 1) * self.row_bytes > self.room {
                break;
            }
            (cols, height) = (wider, height + 1);
        }
        if cols.is_empty() {
            cols = 0..1;
        } else if self.kernel == Kernel::Rows && cols.len() >= ALIGNED_COLS {
            cols.start -= cols.start % lanes;
        }
        Area { rows: row..row + height, cols }
    }

    /// The most rows for a block of this `width`.
    fn tallest(&self, problem: &Problem, width: usize, in_place: bool, lanes: usize) -> usize {
        let quick = match self.kernel {
            Kernel::Wavefront => width.min(wavefront::MOST_ROWS),
            _ if self.is_across => (BLOCK_VECTORS / width).max(ACROSS_VECTORS) * lanes,
            _ if in_place => self.in_place_vectors * lanes / width,
            _ => self.staged_vectors * lanes / width,
        };
        let quick = quick.max((self.cell_work / 4).min(COSTLY_ROWS));
        let (quick, step) =
            (quick.min(MOST_ENTRIES / width / problem.states.len()), self.strip_rows(lanes));
        let height = quick.max(1).next_multiple_of(step).min(self.rows_afforded(width));
        let height = height.min((MOST_LAZY_WORK / width / self.cell_work).max(2));
        if height > step { height - height % step } else { height.max(1) }
    }

    /// The rows that the kernel takes at once.
    fn strip_rows(&self, lanes: usize) -> usize {
        match self.kernel {
            Kernel::Corner | Kernel::Wavefront => corner::strip_rows(lanes),
            _ => 1,
        }
    }

    /// How many blocks fit at once, if each is to fill the kernel's lanes.
    pub fn strips_afforded(&self, width: usize) -> usize {
        self.rows_afforded(width) / self.strip_rows(MOST_LANES)
    }

    fn rows_afforded(&self, width: usize) -> usize {
        self.room / (width * self.cell_bytes + self.row_bytes)
    }

    /// These settings with the memory for a block shared among `threads`, which each hold a block
    /// at once.
    pub fn shared_by(&self, threads: usize) -> Self {
        Self { room: self.room / threads, ..*self }
    }

    /// Enough bytes for the choices of a whole sweep of this many rows and columns.
    pub fn choice_bytes(&self, problem: &Problem, (rows, cols): Pos) -> usize {
        const ROWS: usize = wavefront::MOST_ROWS;
        let strip =
            self.kernel.packing(problem, true).size(problem, (ROWS, cols + ROWS), MOST_LANES);
        (strip / ROWS
            + problem.start.hull.cols.len().div_ceil(8)
                * usize::from(problem.start.hull.rows.len() > 1))
        .saturating_mul(rows + self.strip_rows(MOST_LANES))
    }
}
