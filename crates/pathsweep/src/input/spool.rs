//! Holding a stream of rows, so that they can be read again, backwards, or as columns.
//!
//! Each block is spilled as a chunk, already turned the way it will be read. So any stretch of
//! lines is one contiguous read from each chunk, even when the lines are the stream's columns.

use std::ops::Range;

use super::{Buffer, CellType};
use crate::area::{Area, Pos};
use crate::runtime::Spill;
use crate::{Grid, Result};

/// Blocks and panels larger than this are no faster.
const MOST_BYTES_AT_ONCE: usize = 16 << 20;

/// A block that has been spilled: its area of the grid, and its offsets in the spill.
struct Chunk {
    area: Area,
    kind: CellType,
    cells_at: u64,
    walls_at: Option<u64>,
}

pub(crate) struct Spool {
    /// Whether the lines served are the columns of the blocks pushed.
    turned: bool,
    spill: Spill,
    chunks: Vec<Chunk>,
    /// The shape of the grid as it is served, after any turning.
    shape: Pos,
    kind: Option<CellType>,
    has_walls: bool,
    bytes_at_once: usize,
    /// The lines that were last assembled from the chunks. `panel_rows` says which lines they are.
    panel: Buffer,
    panel_rows: Range<usize>,
    scratch: Buffer,
}

impl Spool {
    /// A spool that stays within `memory`, counting the block that is being pushed.
    pub fn new(turned: bool, memory: usize) -> Self {
        Self {
            turned,
            spill: Spill::new(memory / 2),
            chunks: Vec::new(),
            shape: (0, 0),
            kind: None,
            has_walls: false,
            bytes_at_once: (memory / 6).min(if turned { MOST_BYTES_AT_ONCE } else { 1 << 20 }),
            panel: Buffer::new(),
            panel_rows: 0..0,
            scratch: Buffer::new(),
        }
    }

    pub fn shape(&self) -> Pos {
        self.shape
    }

    pub fn is_float(&self) -> bool {
        self.kind.is_some_and(CellType::is_float)
    }

    /// How many rows the next block should have.
    pub fn rows_wanted(&self) -> usize {
        let (height, width) = if self.turned { (self.shape.1, self.shape.0) } else { self.shape };
        // Growing slowly guards against ragged rows, which may be far wider than those so far.
        (self.bytes_at_once / size_of::<u64>() / width.max(1)).clamp(1, height.max(1))
    }

    /// Adds rows. Where they are shorter than others, the missing cells are walls.
    pub fn push(&mut self, block: Grid<'_>) -> Result<()> {
        let (rows, cols) = self.shape;
        let (block, corner) =
            if self.turned { (block.transposed(), (0, cols)) } else { (block, (rows, 0)) };
        let area =
            Area { rows: corner.0..corner.0 + block.rows, cols: corner.1..corner.1 + block.cols };
        let is_ragged = if self.turned { block.rows != rows } else { block.cols != cols };
        self.has_walls |= block.walls.is_some() || (is_ragged && self.shape != (0, 0));
        self.shape = (rows.max(area.rows.end), cols.max(area.cols.end));
        if block.is_empty() {
            return Ok(());
        }
        let kind = block.cells.kind();
        self.kind = Some(self.kind.map_or(kind, |so_far| so_far.common(kind)));

        self.scratch.reserve(kind, block.shape(), block.walls.is_some())?;
        self.scratch.copy(block);
        let (cells, walls) = self.scratch.bytes();
        let cells_at = self.spill.put(cells)?;
        let walls_at = if walls.is_empty() { None } else { Some(self.spill.put(walls)?) };
        self.chunks.push(Chunk { area, kind, cells_at, walls_at });
        Ok(())
    }

    pub fn window(&mut self, Area { rows, cols }: Area) -> Result<Grid<'_>> {
        let held = self.panel_rows.clone();
        if rows.start < held.start || rows.end > held.end {
            let height = (self.bytes_at_once / self.row_bytes()).max(rows.len());
            let is_going_up = rows.start < held.start || (held.is_empty() && rows.start > 0);
            let first = if is_going_up { rows.end.saturating_sub(height) } else { rows.start };
            self.load(first..(first + height).min(self.shape.0))?;
        }
        let first = self.panel_rows.start;
        Ok(self.panel.view().window(rows.start - first..rows.end - first, cols))
    }

    /// The bytes that [`gather`](Self::gather) would take.
    pub fn whole_bytes(&self) -> usize {
        self.shape.0 * self.row_bytes()
    }

    /// Puts all the lines together in memory, so that any window can be served without a read. No
    /// more rows may be pushed afterwards.
    pub fn gather(&mut self) -> Result<()> {
        if !self.chunks.is_empty() {
            self.load(0..self.shape.0)?;
            (self.spill, self.chunks) = (Spill::new(0), Vec::new());
        }
        Ok(())
    }

    fn row_bytes(&self) -> usize {
        self.shape.1 * (self.kind.map_or(1, CellType::size) + usize::from(self.has_walls))
    }

    fn load(&mut self, rows: Range<usize>) -> Result<()> {
        let (kind, shape) = (self.kind.unwrap_or(CellType::U8), (rows.len(), self.shape.1));
        self.panel.reserve(kind, shape, self.has_walls)?;
        self.panel.reset(kind, shape, self.has_walls);
        for Chunk { area, kind, cells_at, walls_at } in &self.chunks {
            let shared = rows.start.max(area.rows.start)..rows.end.min(area.rows.end);
            if shared.is_empty() {
                continue;
            }
            let skipped = ((shared.start - area.rows.start) * area.cols.len()) as u64;
            self.scratch.reset(*kind, (shared.len(), area.cols.len()), walls_at.is_some());
            let (cells, walls) = self.scratch.bytes();
            self.spill.get(cells_at + skipped * kind.size() as u64, cells)?;
            if let Some(walls_at) = walls_at {
                self.spill.get(walls_at + skipped, walls)?;
            }
            self.panel.paste((shared.start - rows.start, area.cols.start), self.scratch.view());
        }
        self.panel_rows = rows;
        Ok(())
    }
}
