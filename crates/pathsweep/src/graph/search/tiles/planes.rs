//! What a tile reads from the input: a *plane* of cells, and one for each grid of penalties. A plane
//! takes in the ring of cells around its tile, so that every step out of the tile can be priced.

use super::SIDE;
use crate::algebra::Float;
use crate::area::{Area, Pos};
use crate::problem::{Feed, Feeds, Largest, Operand, Problem, Staging, StepCost, Target};
use crate::simd::Backend;
use crate::{Goal, Grid, Move, Result};

/// Where the cells of a tile and its ring lie in its planes.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// How many cells wide the ring is: as many as the longest step.
    pub ring: usize,
}

impl Frame {
    pub fn new(steps: &[Move]) -> Self {
        let lengths = steps.iter().map(|step| step.dr.unsigned_abs().max(step.dc.unsigned_abs()));
        Self { ring: lengths.fold(1, usize::max) }
    }

    #[inline(always)]
    pub fn pitch(self) -> usize {
        SIDE + 2 * self.ring
    }

    /// How many values a plane holds.
    #[inline(always)]
    pub fn plane(self) -> usize {
        self.pitch() * self.pitch()
    }

    /// The place of a cell in its tile's first plane.
    #[inline(always)]
    pub fn place(self, (row, col): Pos) -> usize {
        (row % SIDE + self.ring) * self.pitch() + col % SIDE + self.ring
    }

    /// Where `step` leads from a `place`.
    #[inline(always)]
    pub fn after(self, place: usize, step: Move) -> usize {
        place.wrapping_add_signed(step.dr * self.pitch() as isize + step.dc)
    }

    /// The place of an `operand` of the step into the place `entered`.
    #[inline(always)]
    pub fn operand(self, entered: usize, operand: Operand) -> usize {
        match operand {
            Operand::Cell(step) => self.after(entered, Move::new(-step.dr, -step.dc)),
            Operand::Grid(grid) => entered + (1 + grid) * self.plane(),
        }
    }

    /// The `cost` of a `step` into the cell `to`, whose tile has these `planes`. It is `None` if the
    /// step is forbidden, or either of its cells is a wall.
    #[inline(always)]
    pub fn cost_into<T: Float>(
        self,
        planes: &[T],
        to: Pos,
        step: Move,
        cost: &StepCost<T>,
    ) -> Option<T> {
        let place = self.place(to);
        let read = |what| planes[self.operand(place, what)];
        let is_open = !read(Operand::Cell(step)).is_wall() && !planes[place].is_wall();
        cost.of(planes[place], to.0, read).filter(|_| is_open)
    }
}

/// The cells of the tile in this row and column of tiles.
#[inline(always)]
pub(super) fn area_of(problem: &Problem, (row, col): Pos) -> Area {
    Area {
        rows: row * SIDE..problem.rows.min((row + 1) * SIDE),
        cols: col * SIDE..problem.cols.min((col + 1) * SIDE),
    }
}

/// Stages any part of an input that is held.
pub(super) struct Stager<'a, 'i> {
    pub staging: Staging<'a>,
    pub feeds: &'a mut Feeds<'i>,
    pub frame: Frame,
}

impl<'a, 'i> Stager<'a, 'i> {
    pub fn new(
        problem: &'a Problem<'a>,
        goal: Goal,
        backend: Backend,
        feeds: &'a mut Feeds<'i>,
    ) -> Self {
        Self {
            staging: Staging { problem, goal, backend },
            feeds,
            frame: Frame::new(problem.machine.motion.steps()),
        }
    }

    /// Whether every tile can be read cheaply, in any order. To that end, spools are gathered into
    /// memory if they fit in `bytes`.
    pub fn gather(&mut self, bytes: usize) -> Result<bool> {
        let mut spools = Vec::new();
        for feed in self.feeds.grids.iter_mut().chain([&mut self.feeds.cells]) {
            match feed {
                Feed::View(_) => {}
                Feed::Held(spool, _) => spools.push(spool),
                Feed::Lazy(_) | Feed::Stream(_) => return Ok(false),
            }
        }
        let fits = spools.iter().map(|spool| spool.whole_bytes()).sum::<usize>() <= bytes;
        spools.into_iter().filter(|_| fits).try_for_each(|spool| spool.gather())?;
        Ok(fits)
    }

    /// How many planes a tile has.
    pub fn planes(&self) -> usize {
        1 + self.feeds.grids.len()
    }

    /// Every tile, in reading order.
    pub fn tiles(&self) -> Area {
        let (rows, cols) = self.staging.problem.shape();
        Area { rows: 0..rows.div_ceil(SIDE), cols: 0..cols.div_ceil(SIDE) }
    }

    /// Stages a `tile` into `planes`, which must be filled with walls beforehand.
    pub fn tile<T: Float>(&mut self, tile: Pos, planes: &mut [T]) -> Result<Largest> {
        let (problem, ring, pitch) = (self.staging.problem, self.frame.ring, self.frame.pitch());
        let Area { rows, cols } = area_of(problem, tile);
        let around = Area {
            rows: rows.start.saturating_sub(ring)..problem.rows.min(rows.end + ring),
            cols: cols.start.saturating_sub(ring)..problem.cols.min(cols.end + ring),
        };
        // Each line of the tile is on a page of its own, where the hardware would not look ahead.
        let fetch = |block: Grid| {
            let lines = if block.is_column_major() { block.transposed() } else { block };
            (0..lines.rows).for_each(|line| lines.prefetch(0).below(line).fetch(2 * SIDE));
        };
        if let Feed::View(grid) = self.feeds.cells {
            fetch(problem.orientation.view(grid).window(around.rows.clone(), around.cols.clone()));
        }
        for feed in self.feeds.grids.iter_mut().filter(|feed| matches!(feed, Feed::View(_))) {
            fetch(feed.costs_over(problem, around.clone())?);
        }
        let first = ring * (usize::from(rows.start == 0) * pitch + usize::from(cols.start == 0));
        self.area(around, Target { values: &mut planes[first..], pitch }, self.frame.plane())
    }

    /// Stages the cells of `area`, and then each grid of penalties `plane` places further on.
    pub fn area<T: Float>(
        &mut self,
        area: Area,
        target: Target<T>,
        plane: usize,
    ) -> Result<Largest> {
        let (staging, pitch, corner) = (self.staging, target.pitch, area.corner());
        let mut planes = target.values.chunks_mut(plane);
        let cells = planes.next().expect("the first plane is for the cells");
        let block = self.feeds.cells.window(staging.problem, area.clone())?;
        let block = block.expect("the input is held");
        let cell = staging.cells(block, corner, Target { values: cells, pitch })?;

        let mut penalty = 0.0_f64;
        for (number, (feed, values)) in self.feeds.grids.iter_mut().zip(planes).enumerate() {
            let block = feed.costs_over(staging.problem, area.clone())?;
            let is_unused = |(row, col): Pos| cells[row * pitch + col].is_wall();
            let target = Target { values, pitch };
            penalty =
                penalty.max(staging.penalties(number, (block, corner), target, &is_unused)?);
        }
        Ok(Largest { cell, penalty })
    }
}
