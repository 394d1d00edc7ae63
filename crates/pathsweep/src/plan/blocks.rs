//! Choosing, for a sweep, each block of rows and the engine that takes it.

use super::goes_along_row;
use crate::Result;
use crate::budget::afford;
use crate::course::Course;
use crate::engine::{corner, jumps, wavefront};
use crate::frame::{Area, Pos};
use crate::grid::Feed;

use crate::simd::MOST_LANES;
use crate::sweep::{Marks, front_len};
use crate::trace::Layout;

/// Vectors to a block: few enough that staging leaves them in the cache.
const BLOCK_VECTORS: usize = 1 << 11;
/// Vectors to a block that is read in place, and to one that passes between threads.
const IN_PLACE_VECTORS: usize = 1 << 15;
const OVERLAP_VECTORS: usize = 1 << 13;
/// Memory beyond the bare need, without which a narrow grid would take a checkpoint at every row.
const LEAST_SLACK: u128 = 4096;
/// Cells times states to a block, so that a watcher is soon heard even under long run limits.
const MOST_ENTRIES: usize = 1 << 24;
/// Vectors down a block whose columns lie together in memory, so that each page visited gives enough.
const ACROSS_VECTORS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Rows,
    Corner,
    Wavefront,
    Jumps,
    Scan,
}

impl Kernel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Corner | Self::Wavefront => "wavefront",
            Self::Jumps => "jumps",
            Self::Scan => "scan",
        }
    }

    pub fn layout(self, course: &Course, near_start: bool) -> Layout {
        match self {
            Self::Rows | Self::Scan => Layout::Rows { near_start },
            Self::Wavefront => Layout::Steps { near_start, lag: wavefront::lag(course) },
            Self::Corner => Layout::Strips,
            Self::Jumps => Layout::Columns,
        }
    }
}

/// How one sweep cuts the grid into blocks, within its share of the budget.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks {
    /// The fastest kernel that serves the rules.
    pub kernel: Kernel,
    /// The memory for one block.
    room: usize,
    /// What a block needs for each of its cells, and for each of its rows.
    cell_bytes: usize,
    row_bytes: usize,
    /// What the front and the rest take, whatever the blocks.
    fixed: usize,
    /// The vectors to a block that is staged, and to one that is read in place.
    staged_vectors: usize,
    in_place_vectors: usize,
    is_across: bool,
    /// The memory for choices, and for checkpoints.
    pub trace_room: usize,
    pub checkpoint_room: usize,
}

impl Blocks {
    /// How many copies of a block there are when reading overlaps the sweep.
    pub const OVERLAP_COPIES: usize = 3;

    /// Shares out `budget` among so many `sweeps`, or refuses it as too small.
    pub fn new(
        course: &Course,
        marks: &Marks,
        feed: &Feed,
        with_path: bool,
        sweeps: usize,
        budget: usize,
    ) -> Result<Self> {
        let goes = |sign| goes_along_row(course.moves.iter().copied(), sign);
        let kernel = match () {
            _ if course.rules.reach.is_some() => Kernel::Jumps,
            _ if goes(-1) => Kernel::Scan,
            _ if !goes(1) => Kernel::Rows,
            _ if corner::serves(course.rules, course.moves.iter().copied())
                && marks.start.rows.len() == 1
                && marks.end.rows.len() <= 1 =>
            {
                Kernel::Corner
            }
            _ => Kernel::Wavefront,
        };

        // The front, a snapshot of its spans, the kernel's working space, and a flag for each start.
        let (cols, widest, word) =
            (course.cols as u128, course.widest_span() as u128, size_of::<f64>());
        let snapshot = (course.depth() * course.rules.states.len()) as u128 * widest;
        let working =
            if kernel == Kernel::Jumps { widest * jumps::COLUMN_BYTES as u128 } else { 0 };
        let fixed = (front_len(course) + 2 * snapshot) * word as u128
            + working
            + if with_path { course.start.cols.len() as u128 } else { 0 };
        let by_rows = if kernel == Kernel::Jumps {
            Layout::Columns
        } else {
            Layout::Rows { near_start: true }
        };
        let choice_bytes = if with_path { by_rows.size(course, (1, 8), 8).div_ceil(8) } else { 0 };
        let cell_bytes =
            word + choice_bytes + if matches!(feed, Feed::Costs(_)) { word } else { 0 };
        let row_bytes = if feed.has_buffer() { cols * (word as u128 + 1) } else { 0 };
        // A held input takes half the budget, and a path takes half of what the fixed part leaves.
        let shares = sweeps * if matches!(feed, Feed::Held(..)) { 2 } else { 1 };
        let parts = if with_path { 2 } else { 1 };
        let least = LEAST_SLACK + fixed + parts * (widest * cell_bytes as u128 + row_bytes);
        afford("sweeping rows this wide", least * shares as u128, budget)?;

        let free = budget / shares - fixed as usize;
        let room = free / parts as usize;
        let is_across = feed.is_across(course.frame);
        let checkpoint_room = (free - room) / 3;
        Ok(Self {
            kernel,
            room,
            cell_bytes,
            row_bytes: row_bytes as usize,
            fixed: fixed as usize,
            staged_vectors: BLOCK_VECTORS,
            // Costs are written before they are read, so they too should stay in the cache.
            in_place_vectors: if matches!(feed, Feed::Costs(_)) {
                BLOCK_VECTORS
            } else {
                IN_PLACE_VECTORS
            },
            is_across,
            trace_room: free - room - checkpoint_room,
            checkpoint_room,
        })
    }

    /// The block that begins at `rows.start`. If it will be read `in_place`, it may be larger.
    pub fn next(
        &self,
        course: &Course,
        marks: &Marks,
        rows: std::ops::Range<usize>,
        in_place: bool,
        lanes: usize,
    ) -> Area {
        let row = rows.start;
        let cuts = match self.kernel {
            Kernel::Corner if corner::can_start(course, marks, &course.span(row)) => {
                [marks.start.rows.start, marks.end.rows.end, rows.end]
            }
            Kernel::Corner => [marks.start.rows.start, marks.start.rows.end, marks.end.rows.end],
            Kernel::Rows if course.rules.states.len() > 1 => [settled_row(course, marks); 3],
            _ => [rows.end; 3],
        };
        let end = cuts.into_iter().filter(|&cut| cut > row).fold(rows.end, usize::min);
        let step = self.strip_rows(lanes);
        let tallest = |width: usize| self.tallest(course, width, in_place, lanes).min(end - row);
        if !course.has_corridor() {
            return Area { rows: row..row + tallest(course.cols), cols: 0..course.cols };
        }

        // Grow the block while its rows' spans still mostly overlap.
        let (mut cols, mut height) = (course.span(row), 1);
        let (mut open, limit) = (cols.len(), tallest(cols.len().max(1)));
        while height < limit {
            let span = course.span(row + height);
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
        }
        Area { rows: row..row + height, cols }
    }

    /// The most rows for a block of this `width`.
    pub fn tallest(&self, course: &Course, width: usize, in_place: bool, lanes: usize) -> usize {
        let quick = match self.kernel {
            Kernel::Wavefront => width.min(wavefront::MOST_ROWS),
            _ if self.is_across => (BLOCK_VECTORS / width).max(ACROSS_VECTORS) * lanes,
            _ if in_place => self.in_place_vectors * lanes / width,
            _ => self.staged_vectors * lanes / width,
        };
        let (quick, step) =
            (quick.min(MOST_ENTRIES / width / course.rules.states.len()), self.strip_rows(lanes));
        let height = quick.max(1).next_multiple_of(step).min(self.rows_afforded(width));
        if height > step { height - height % step } else { height.max(1) }
    }

    /// The rows that the kernel takes at once.
    fn strip_rows(&self, lanes: usize) -> usize {
        match self.kernel {
            Kernel::Corner | Kernel::Wavefront => corner::strip_rows(lanes),
            _ => 1,
        }
    }

    /// `height`, rounded down to whole blocks of a wavefront, unless it is less than one.
    pub fn in_whole_blocks(&self, height: usize) -> usize {
        let step = if self.kernel == Kernel::Wavefront { wavefront::MOST_ROWS } else { 1 };
        if height > step { height - height % step } else { height }
    }

    pub fn rows_afforded(&self, width: usize) -> usize {
        self.room / (width * self.cell_bytes + self.row_bytes)
    }

    /// The rows of a stretch that is split into `parts`. Each part has a front of its own, and its
    /// blocks [share](Self::shared_by) half the room.
    pub fn rows_afforded_split(&self, width: usize, parts: usize) -> usize {
        let room = (self.room / 2).saturating_sub(parts.saturating_mul(self.fixed));
        Self { room, ..*self }.rows_afforded(width)
    }

    /// For one of so many `threads`, which each have a block at once.
    pub fn shared_by(&self, threads: usize) -> Self {
        Self { room: self.room / threads, ..*self }
    }

    /// For blocks that pass between threads. They are large, so that the threads seldom meet.
    pub fn for_overlap(&self) -> Self {
        Self {
            staged_vectors: OVERLAP_VECTORS,
            in_place_vectors: OVERLAP_VECTORS,
            ..self.shared_by(Self::OVERLAP_COPIES)
        }
    }

    /// A little more than the choices for so many rows and columns will take.
    pub fn choice_bytes(&self, course: &Course, (rows, cols): Pos) -> usize {
        const ROWS: usize = wavefront::MOST_ROWS;
        let strip = self.kernel.layout(course, true).size(course, (ROWS, cols + ROWS), MOST_LANES);
        (strip / ROWS).saturating_mul(rows + corner::strip_rows(MOST_LANES))
    }

    /// The kernel for one block. Unless sums are `safe` from overflow, it must check them.
    pub fn kernel_for(&self, course: &Course, marks: &Marks, area: &Area, safe: bool) -> Kernel {
        let (height, width) = (area.rows.len(), area.cols.len());
        let suits = match self.kernel {
            Kernel::Jumps => true,
            Kernel::Corner => {
                let has_start = area.rows.contains(&marks.start.rows.start);
                safe && height > 1 && (!has_start || corner::can_start(course, marks, &area.cols))
            }
            // Long moves make the slant, and the steps that it must remember, outgrow the block.
            Kernel::Wavefront => {
                let history = wavefront::steps_back(course) * course.rules.states.len();
                let is_compact = wavefront::lag(course)
                    <= wavefront::MOST_LAG.min(8 * width / height)
                    && history * (height + course.depth()) <= (width * height).max(4096);
                safe && height >= 4 && is_compact
            }
            Kernel::Rows | Kernel::Scan => safe,
        };
        if suits { self.kernel } else { Kernel::Scan }
    }
}

/// The first row that no first move of a path can reach.
pub(crate) fn settled_row(course: &Course, marks: &Marks) -> usize {
    marks.start.rows.end + course.depth()
}
