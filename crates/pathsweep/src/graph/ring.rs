//! A graph of only the latest rows of a grid, for moves that never go up.

use std::ops::Range;

use super::{Graph, GraphCosts, LatestRows, stage_matrix};
use crate::algebra::Lane;
use crate::area::Area;
use crate::machine::Motion;
use crate::problem::{Feed, Largest, Problem, Staging, Target, Task};
use crate::runtime::pages;
use crate::{Goal, Result};

impl<'a, T: Lane> Graph<'a, T, LatestRows> {
    /// The memory for a ring of this `height`, with so many bytes for each node.
    pub fn ring_bytes(problem: &Problem, task: &Task, height: usize, node_bytes: usize) -> u128 {
        let cols = problem.cols as u128;
        let (cells, feeds) = (height as u128 * cols, &task.feeds);
        let values = match problem.machine.motion {
            Motion::Matrix => cells + 2 * cols * cols,
            _ => cells * (1 + feeds.grids.len() as u128),
        };
        // Each of these reads a row into a buffer of its own, with a flag for each wall.
        let buffers = feeds.grids.iter().chain([&feeds.cells]);
        let buffers = buffers.filter(|feed| !matches!(feed, Feed::View(_))).count() as u128;
        (values + 2 * buffers * cols) * size_of::<f64>() as u128
            + cells * problem.layers() as u128 * node_bytes as u128
            + problem.machine.state_bytes(task.shape())
    }

    /// A ring of walls. Its `height` must be a power of two, and more than the problem's depth.
    pub fn ring(
        problem: &'a Problem<'a>,
        goal: Goal,
        task: &mut Task,
        height: usize,
    ) -> Result<Self> {
        let cells = pages::filled(T::WALL, height * problem.cols, task.reporter)?;
        let grids = match &mut task.feeds.grids[..] {
            [matrix] if problem.machine.motion == Motion::Matrix => {
                let staging = Staging { problem, goal, backend: task.settings.backend };
                let (values, penalty) = stage_matrix(staging, matrix, task.reporter)?;
                problem.check_step_size::<T>(Largest { cell: 0.0, penalty })?;
                vec![values]
            }
            grids => grids.iter().map(|_| cells.clone()).collect(),
        };
        let (costs, layout) =
            (GraphCosts::new(problem, goal), LatestRows { spans: vec![0..0; height] });
        Ok(Self { problem, goal, cells, grids, costs, layout, layers: problem.layers() })
    }

    /// Reads a `row` in place of an older one, and gives the columns that may be open in it. `None`
    /// is a stream's end.
    pub fn load_row(&mut self, task: &mut Task, row: usize) -> Result<Option<Range<usize>>> {
        let (problem, slot) = (self.problem, self.layout.slot(row));
        let staging = Staging { problem, goal: self.goal, backend: task.settings.backend };
        // A stream must be read on, even past a row that is all closed.
        let span = Some(problem.span(row)).filter(|span| !span.is_empty()).unwrap_or(0..1);
        let area = Area { rows: row..row + 1, cols: span.clone() };
        let Some(block) = task.feeds.cells.window(problem, area.clone())? else { return Ok(None) };

        let (first, pitch) = (slot * problem.cols, span.len());
        let line = &mut self.cells[first..][..problem.cols];
        let old = std::mem::replace(&mut self.layout.spans[slot], span.clone());
        if old != span {
            line[old].fill(T::WALL);
        }
        let line = &mut line[span.clone()];
        let cell = staging.cells(block, area.corner(), Target { values: line, pitch })?;
        let mut largest = Largest { cell, penalty: 0.0 };
        if problem.machine.motion != Motion::Matrix {
            for (number, (feed, grid)) in
                task.feeds.grids.iter_mut().zip(&mut self.grids).enumerate()
            {
                let block = (feed.costs_over(problem, area.clone())?, area.corner());
                let target = Target { values: &mut grid[first + span.start..], pitch };
                let size =
                    staging.penalties(number, block, target, &|(_, col)| line[col].is_wall())?;
                largest.penalty = largest.penalty.max(size);
            }
        }
        problem.check_step_size::<T>(largest)?;
        Ok(Some(span))
    }

    /// The indices of the nodes in these columns of a `row`.
    pub fn indices(&self, row: usize, cols: Range<usize>) -> Range<usize> {
        let first = self.place((row, 0));
        (first + cols.start) * self.layers..(first + cols.end) * self.layers
    }
}
