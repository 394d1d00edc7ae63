//! The tiles that a search has come to. Each takes the next free *slot*, so memory follows the
//! area explored. Where the input is at hand, only the latest tiles keep their planes, and any other
//! is read again if the search comes back to it.

use super::bound::Priority;
use super::planes::{self, Frame, Stager};
use super::{SIDE, survey};
use crate::Result;
use crate::algebra::Float;
use crate::area::{Area, Pos};
use crate::graph::search::heap::Heap;
use crate::graph::search::memory::{Allowance, window_bytes};
use crate::machine::Machine;
use crate::problem::Feed;
use crate::runtime::{Budget, Reporter, pages};
use crate::simd::Prefetch;

/// A tile's share of the queue of the walk back.
const QUEUE_BYTES: usize = 48;

/// How many tiles keep their planes, for each row and each column of tiles in the grid. That is
/// ample for a search's frontier. Tests keep so few that even small grids are read again.
const KEPT_PER_LINE: usize = if cfg!(test) { 0 } else { 8 };

/// The memory that tiles take.
#[derive(Clone, Copy)]
pub(in crate::graph::search) struct Footprint {
    fixed: u128,
    each: u128,
}

impl Footprint {
    /// The footprint of tiles with lanes of type `T`, on an input of this `shape`.
    pub fn new<T>(machine: &Machine, shape: Pos, budget: Budget) -> Self {
        let (planes, steps) = (1 + machine.costs.grids.len(), machine.motion.steps());
        let frame = Frame::new(steps);
        let directory = count(shape) * size_of::<u32>() as u128;
        let buffers =
            (planes * survey::BLOCK + (1 + steps.len().max(8)) * SIDE * SIDE) * size_of::<T>();
        let window = window_bytes(machine, shape, budget, frame.pitch());
        let each = planes * frame.plane() * size_of::<T>()
            + size_of::<TileScores<T>>()
            + size_of::<(Slot, u32)>()
            + SIDE * SIDE * mark_bits(steps.len()) / 8
            + Heap::<Priority>::ITEM_BYTES
            + QUEUE_BYTES;
        Self { fixed: directory + buffers as u128 + window, each: each as u128 }
    }

    /// The bytes taken once there are enough tiles to cover a rectangle of this `shape`.
    pub fn of(self, shape: Pos) -> u128 {
        self.fixed + count(shape) * self.each
    }
}

fn count((rows, cols): Pos) -> u128 {
    rows.div_ceil(SIDE) as u128 * cols.div_ceil(SIDE) as u128
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct TileScores<T>([[T; SIDE]; SIDE]);

/// What is kept about a tile, apart from its scores, planes and marks.
struct Slot {
    /// Its row and column among the tiles.
    tile: [u32; 2],
    /// The entry of `owners` in which its planes were last staged. Another tile may have taken that
    /// since.
    entry: u32,
    dirty: u32,
    is_visited: bool,
    has_marks: bool,
}

/// A tile, as the kernel works on it.
pub(super) struct Tile<'a, T> {
    /// The row of the grid at which the tile begins.
    pub top: usize,
    pub planes: &'a [T],
    pub scores: &'a mut [[T; SIDE]; SIDE],
    /// A bit for each row in which a score has fallen since the last visit.
    pub dirty: &'a mut u32,
}

pub(super) struct TileStore<'a, 'i, T> {
    stager: Stager<'a, 'i>,
    /// For each tile in reading order, one more than its slot, or 0 if it has none.
    directory: Vec<u32>,
    /// How many tiles lie side by side.
    across: usize,
    slots: Vec<Slot>,
    scores: Vec<TileScores<T>>,
    planes: Vec<T>,
    /// The slot that owns each entry of `planes`. There are at most `most_owners` entries, which
    /// are reused in turn, and `staged` counts how often one has been filled.
    owners: Vec<u32>,
    most_owners: usize,
    staged: usize,
    /// A few bits for each cell of each slot; see [`TileStore::mark`].
    marks: Vec<u8>,
    mark_bits: usize,
    /// Whether any slot has marks.
    has_marks: bool,
    /// How many values all the planes of one tile hold.
    tile_values: usize,
    /// How many slots the budget has room for.
    capacity: usize,
    /// Whether a search has left its scores and marks here.
    is_used: bool,
    /// About how many values it takes to read one more tile.
    pub work_of_a_read: usize,
    allowance: Allowance,
    /// What the slots leave of the budget.
    pub spare_bytes: u128,
}

impl<'a, 'i, T: Float> TileStore<'a, 'i, T> {
    pub fn new(
        mut stager: Stager<'a, 'i>,
        Footprint { fixed, each }: Footprint,
        allowance: Allowance,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let (tiles, tile_values) = (stager.tiles(), stager.planes() * stager.frame.plane());
        let mark_bits = mark_bits(stager.staging.problem.moves.len());
        let (count, room) =
            (tiles.rows.len() * tiles.cols.len(), allowance.bytes().saturating_sub(fixed));
        let capacity = (room / each).min(count as u128) as usize;
        let kept = (2 + KEPT_PER_LINE * (tiles.rows.len() + tiles.cols.len())).min(capacity);
        let saved =
            if capacity == count { (count - kept) * tile_values * size_of::<T>() } else { 0 };
        let is_at_hand = stager.gather(saved)?;
        let most_owners = if is_at_hand { kept } else { capacity };
        let is_spooled = !is_at_hand
            && stager.feeds.grids.iter().chain([&stager.feeds.cells]).any(Feed::has_buffer);
        // A spool reads whole rows to give one tile, so it is quickest to take them all in order.
        let reads_all_now = is_spooled && capacity == count;
        let reads_whole_rows = is_spooled && !reads_all_now;
        let mut store = Self {
            stager,
            directory: pages::try_zeroed(count)?,
            across: tiles.cols.len(),
            slots: pages::with_capacity(capacity)?,
            scores: pages::with_capacity(capacity)?,
            planes: pages::with_capacity(most_owners * tile_values)?,
            owners: pages::with_capacity(most_owners)?,
            most_owners,
            staged: 0,
            marks: pages::try_zeroed(capacity * SIDE * SIDE * mark_bits / 8)?,
            mark_bits,
            has_marks: false,
            tile_values,
            capacity,
            is_used: false,
            work_of_a_read: tile_values * if reads_whole_rows { tiles.cols.len() } else { 1 },
            allowance,
            spare_bytes: room - capacity as u128 * (each - QUEUE_BYTES as u128),
        };
        for tile in tiles.cells().take_while(|_| reads_all_now) {
            store.load(tile)?;
            reporter.work(tile_values)?;
        }
        Ok(store)
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame {
        self.stager.frame
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// How many tiles have been read.
    pub fn loaded(&self) -> usize {
        self.slots.len()
    }

    /// Prefetches the planes of the tile in `slot`, which a visit will soon need.
    pub fn prefetch(&self, slot: usize) {
        Prefetch::at(&self.planes(slot)[0]).fetch(self.tile_values.next_multiple_of(8));
    }

    /// The slot of the tile in this row and column of tiles, which is read if it has none.
    #[inline(always)]
    pub fn load(&mut self, tile: Pos) -> Result<usize> {
        self.slot(tile).map_or_else(|| self.read(tile), Ok)
    }

    #[inline(never)]
    fn read(&mut self, tile: Pos) -> Result<usize> {
        let slot = self.slots.len();
        if slot == self.capacity {
            return Err(self.allowance.exhausted());
        }
        self.scores.push(TileScores([[T::WALL; SIDE]; SIDE]));
        let position = [tile.0 as u32, tile.1 as u32];
        self.slots.push(Slot {
            tile: position,
            entry: 0,
            dirty: 0,
            is_visited: false,
            has_marks: false,
        });
        self.directory[tile.0 * self.across + tile.1] = slot as u32 + 1;
        self.stage(slot)?;
        Ok(slot)
    }

    /// Makes sure that the tile in `slot` has its planes, until another is loaded or refreshed.
    #[inline(always)]
    pub fn refresh(&mut self, slot: usize) -> Result<()> {
        let is_there = self.owners[self.slots[slot].entry as usize] == slot as u32;
        if is_there { Ok(()) } else { self.stage(slot) }
    }

    /// Reads the planes of the tile in `slot`, in place of the oldest if there is no more room.
    #[inline(never)]
    fn stage(&mut self, slot: usize) -> Result<()> {
        let (entry, tile) = (self.staged % self.most_owners, self.tile(slot));
        let values = entry * self.tile_values..(entry + 1) * self.tile_values;
        if entry == self.owners.len() {
            self.owners.push(0);
            self.planes.resize(values.end, T::WALL);
        } else {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("planes given up"));
            self.planes[values.clone()].fill(T::WALL);
        }
        (self.owners[entry], self.slots[slot].entry) = (slot as u32, entry as u32);
        self.staged += 1;
        self.stager.tile(tile, &mut self.planes[values]).map(drop)
    }

    /// The planes of the tile in `slot`, which must be [fresh](Self::refresh).
    #[inline(always)]
    pub fn planes(&self, slot: usize) -> &[T] {
        &self.planes[self.slots[slot].entry as usize * self.tile_values..][..self.tile_values]
    }

    /// Copies the scores of the tile in `slot`, and of its ring, into a `plane`.
    pub fn frame_scores(&self, slot: usize, plane: &mut [T]) {
        let (frame, (top, left)) = (self.frame(), self.area(slot).corner());
        let (rows, cols) = self.stager.staging.problem.shape();
        for (down, line) in plane.chunks_exact_mut(frame.pitch()).enumerate() {
            let row = (top + down).wrapping_sub(frame.ring);
            let own = self.scores(slot).get(down.wrapping_sub(frame.ring));
            own.inspect(|own| line[frame.ring..][..SIDE].copy_from_slice(*own));
            let skipped = if own.is_some() { SIDE } else { 0 };
            for across in (0..frame.ring).chain(frame.ring + skipped..frame.pitch()) {
                let col = (left + across).wrapping_sub(frame.ring);
                line[across] =
                    if row < rows && col < cols { self.score((row, col)) } else { T::WALL };
            }
        }
    }

    /// Makes ready for another search.
    pub fn forget_scores(&mut self, reporter: &mut Reporter) -> Result<()> {
        self.forget_marks();
        if std::mem::replace(&mut self.is_used, true) {
            for (slot, scores) in self.slots.iter_mut().zip(&mut self.scores) {
                *slot = Slot { dirty: 0, is_visited: false, ..*slot };
                scores.0.as_flattened_mut().fill(T::WALL);
                reporter.work(SIDE * SIDE)?;
            }
        }
        Ok(())
    }

    /// Makes ready for another walk back.
    pub fn forget_marks(&mut self) {
        if std::mem::take(&mut self.has_marks) {
            let marks = self.marks.chunks_mut(SIDE * SIDE * self.mark_bits / 8);
            for (slot, marks) in self.slots.iter_mut().zip(marks) {
                if std::mem::take(&mut slot.has_marks) {
                    marks.fill(0);
                }
            }
        }
    }

    #[inline(always)]
    fn slot(&self, (row, col): Pos) -> Option<usize> {
        (self.directory[row * self.across + col] as usize).checked_sub(1)
    }

    /// The slot of the tile that holds `cell`.
    #[inline(always)]
    fn slot_of(&self, (row, col): Pos) -> Option<usize> {
        self.slot((row / SIDE, col / SIDE))
    }

    /// The slots in use, in the reading order of their tiles.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.directory.iter().filter_map(|&entry| (entry as usize).checked_sub(1))
    }

    /// The row and column of the tile in `slot`.
    #[inline(always)]
    pub fn tile(&self, slot: usize) -> Pos {
        self.slots[slot].tile.map(|line| line as usize).into()
    }

    #[inline(always)]
    pub fn area(&self, slot: usize) -> Area {
        planes::area_of(self.stager.staging.problem, self.tile(slot))
    }

    #[inline(always)]
    pub fn scores(&self, slot: usize) -> &[[T; SIDE]; SIDE] {
        &self.scores[slot].0
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, slot: usize) -> Tile<'_, T> {
        Tile {
            top: self.tile(slot).0 * SIDE,
            planes: &self.planes[self.slots[slot].entry as usize * self.tile_values..]
                [..self.tile_values],
            scores: &mut self.scores[slot].0,
            dirty: &mut self.slots[slot].dirty,
        }
    }

    /// The tile in `slot`, and whether this search visits it for the first time.
    pub fn visit(&mut self, slot: usize) -> Result<(Tile<'_, T>, bool)> {
        self.refresh(slot)?;
        let is_first = !std::mem::replace(&mut self.slots[slot].is_visited, true);
        Ok((self.tile_mut(slot), is_first))
    }

    /// The best score so far into any `cell` of the grid.
    #[inline(always)]
    pub fn score(&self, cell: Pos) -> T {
        self.slot_of(cell).map_or(T::WALL, |slot| self.scores(slot)[cell.0 % SIDE][cell.1 % SIDE])
    }

    /// The planes of the tile that holds `cell`, which must be fresh.
    #[inline(always)]
    pub fn planes_at(&self, cell: Pos) -> &[T] {
        self.planes(self.slot_of(cell).expect("the tile is loaded"))
    }

    /// The staged value of a `cell` whose tile is fresh.
    pub fn value(&self, cell: Pos) -> T {
        self.planes_at(cell)[self.frame().place(cell)]
    }

    /// Notes the number of a move, `by`, at a `cell` that has no mark yet.
    #[inline(always)]
    pub fn mark(&mut self, cell: Pos, by: usize) -> Result<()> {
        let slot = self.load((cell.0 / SIDE, cell.1 / SIDE))?;
        let bit = self.first_bit(slot, cell);
        self.marks[bit / 8] |= (by as u8 + 1) << (bit % 8);
        (self.slots[slot].has_marks, self.has_marks) = (true, true);
        Ok(())
    }

    #[inline(always)]
    pub fn mark_at(&self, cell: Pos) -> Option<usize> {
        let bit = self.first_bit(self.slot_of(cell)?, cell);
        let mark = usize::from(self.marks[bit / 8] >> (bit % 8));
        (mark & ((1 << self.mark_bits) - 1)).checked_sub(1)
    }

    /// Where the mark of a cell begins.
    #[inline(always)]
    fn first_bit(&self, slot: usize, (row, col): Pos) -> usize {
        ((slot * SIDE + row % SIDE) * SIDE + col % SIDE) * self.mark_bits
    }
}

/// How many bits a mark takes. A mark is 0, or one more than the number of one of the `moves`.
fn mark_bits(moves: usize) -> usize {
    if moves < 16 { 4 } else { 8 }
}
