//! Which of several starts is the best for each cell.

use std::collections::HashMap;

use super::shared::Shared;
use super::{Sites, sites};
use crate::algebra::with_lane;
use crate::area::Pos;
use crate::graph::search::{self, NONE};
use crate::input::matrix;
use crate::problem::Orientation;
use crate::solve::Job;
use crate::{Error, Input, Place, Result, ScoreTable, Solver};

/// For each cell, the start that its best path comes from. See [`Solver::origins`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origins {
    shape: Pos,
    numbers: Vec<i32>,
}

impl Origins {
    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The number of a cell's start, from 0; `None` if no path reaches it, or it is off the grid.
    pub fn get(&self, row: usize, col: usize) -> Option<usize> {
        let index = (row < self.shape.0 && col < self.shape.1).then(|| row * self.shape.1 + col)?;
        self.numbers[index].try_into().ok()
    }

    /// All the numbers, row after row, with -1 where no path reaches.
    pub fn into_numbers(self) -> Vec<i32> {
        self.numbers
    }
}

impl Solver<'_> {
    /// Finds, for each cell, which of the `starts` its score in the [table](Self::table) comes from.
    /// They take the place of the rules' own. At a tie it is any of the best, the same each time.
    /// The result is outside the memory budget.
    ///
    /// Where the moves can loop, one search serves all the starts. Otherwise each takes a table.
    ///
    /// ```
    /// use pathsweep::{Grid, Place, Preset, Solver};
    ///
    /// let starts = [[Place::Cell(0, 3)], [Place::Cell(0, 0)]];
    /// let origins = Solver::new(&Preset::Maze.into()).origins(Grid::from_rows(&[[1, 1, 1, 1]]), &starts)?;
    /// assert_eq!(origins.into_numbers(), [1, 1, 0, 0]);
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`table`](Self::table), and under `closed`, whose table is that of one start.
    pub fn origins<'i>(
        &self,
        input: impl Into<Input<'i>>,
        starts: &[impl AsRef<[Place]>],
    ) -> Result<Origins> {
        self.path(false).origins_of(input.into(), &sites(starts))
    }

    fn origins_of(&self, input: Input, starts: &Sites) -> Result<Origins> {
        self.check_sites("start", starts)?;
        if self.rules.closed {
            return Err(Error::rules("a `closed` path has no origin").advise("leave `closed` out"));
        }
        if !self.is_searched() || !self.rules.machine().waypoints.is_empty() {
            return self.origins_by_tables(input, starts);
        }
        let rules = &self.rules.between(Some(&starts.concat()), None);
        Job::run_held(&Solver { rules, ..*self }, input, |job| searched(job, starts))
    }

    fn origins_by_tables(&self, input: Input, starts: &Sites) -> Result<Origins> {
        let (shared, solver) = Shared::new(input, self)?;
        let rules = &self.rules.between(Some(starts[0]), None);
        let question = |solver: &Solver, input: Input| solver.origins_of(input, starts);
        if let Some(origins) = (Solver { rules, ..solver }).as_searched(&shared, &question)? {
            return Ok(origins);
        }
        let table = |start: &[Place]| {
            let rules = &self.rules.between(Some(start), None);
            Solver { rules, ..solver }.table(shared.input())
        };
        // A start is the origin wherever its own table has the score of the table from them all.
        let best: ScoreTable = table(&starts.concat())?;
        let (shape @ (rows, cols), mut numbers) = (best.shape(), matrix(best.shape(), || NONE)?);
        for (number, start) in (0..).zip(starts) {
            let own = table(start)?;
            let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
            for ((row, col), origin) in
                cells.zip(&mut numbers).filter(|(_, origin)| **origin == NONE)
            {
                if own.get(row, col).is_some_and(|score| Some(score) == best.get(row, col)) {
                    *origin = number;
                }
            }
        }
        Ok(Origins { shape, numbers })
    }
}

fn searched(job: &mut Job, starts: &Sites) -> Result<Origins> {
    let (problem, shape, mut numbers) = (job.task.problem()?, job.task.shape(), HashMap::new());
    for (number, places) in (0..).zip(starts) {
        for cell in problem.cells_of("start", places)?.cells() {
            numbers.entry(cell).or_insert(number);
        }
    }
    let number = &|cell| numbers[&cell];
    let found =
        with_lane!(job.task.sum(), T => search::origins::<T>(&problem, &mut job.task, number))?;
    if problem.orientation == Orientation::default() {
        return Ok(Origins { shape, numbers: found });
    }
    let mut numbers = matrix(shape, || NONE)?;
    for (at, number) in found.into_iter().enumerate() {
        let (row, col) = problem.to_input((at / problem.cols, at % problem.cols));
        numbers[row * shape.1 + col] = number;
    }
    Ok(Origins { shape, numbers })
}
