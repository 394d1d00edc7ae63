//! The tiles of a finished search, as the walk back sees them.

use super::kernel::NO_STEP;
use super::store::TileStore;
use super::{SIDE, TiledLeg, Tiles};
use crate::algebra::{Float, Lane};
use crate::area::{Area, Pos};
use crate::graph::search::memory::Allowance;
use crate::graph::search::origins::{Labeller, NONE, StartNumber, push};
use crate::graph::search::walk::{Explored, SearchWalk};
use crate::input::pieces;
use crate::problem::{CellSet, Outcome, Problem, StepCost, Task};
use crate::runtime::pages;
use crate::{Move, Result};

/// Stands for the number of the step into a cell, at a cell that no path reaches.
const UNREACHED: u8 = 0;

impl<'a, 'i, T: Float> Tiles<'a, 'i, T> {
    /// A best path to each of the `ends`, unless the numbers are too large for the lanes.
    pub fn paths(
        problem: &'a Problem<'a>,
        task: &'a mut Task<'_, 'i>,
        allowance: Allowance,
        ends: &[CellSet],
    ) -> Result<Option<Vec<Outcome<f64>>>> {
        let wants_path = task.settings.path;
        let Some(mut tiles) = Self::everywhere(problem, task, allowance)? else { return Ok(None) };
        let (leg, mut outcomes) = (TiledLeg::everywhere(problem), Vec::new());
        for ends in ends {
            let scores = ends.cells().map(|cell| (tiles.store.score(cell), cell));
            let best = scores.reduce(|best, next| if next.0 < best.0 { next } else { best });
            outcomes.push(match best.filter(|(score, _)| problem.is_reached(*score)) {
                Some((score, end)) => {
                    tiles.store.forget_marks();
                    let path = wants_path.then(|| tiles.path(&leg, end)).transpose()?;
                    Outcome::Found { score: Lane::convert(score), path }
                }
                None => Outcome::Stuck { reached: 0..0 },
            });
        }
        Ok(Some(outcomes))
    }

    /// The start that each cell's best path comes from, unless the numbers are too large for the lanes.
    pub fn origins(
        problem: &'a Problem<'a>,
        task: &'a mut Task<'_, 'i>,
        allowance: Allowance,
        number: StartNumber,
    ) -> Result<Option<Vec<i32>>> {
        let Some(tiles) = Self::everywhere(problem, task, allowance)? else { return Ok(None) };
        let (Self { mut store, kernel, reporter, .. }, leg) =
            (tiles, TiledLeg::everywhere(problem));
        // Nearly every cell has a tight step into it from a lower score. Vectors find those steps.
        let mut steps = pages::try_zeroed::<u8>(problem.rows * problem.cols)?;
        let mut scores = vec![T::WALL; store.frame().plane()];
        for slot in store.slots().collect::<Vec<_>>() {
            store.refresh(slot)?;
            store.frame_scores(slot, &mut scores);
            let Area { rows, cols } = store.area(slot);
            let found = kernel.tight_steps((store.planes(slot), &scores), rows.start);
            for ((row, found), scores) in rows.zip(&found).zip(store.scores(slot)) {
                let line = steps[row * problem.cols..][cols.clone()].iter_mut();
                for ((step, number), &score) in line.zip(found).zip(scores) {
                    *step =
                        if problem.is_reached(score) { number.to_f64() as u8 } else { UNREACHED };
                }
            }
            reporter.work(SIDE * SIDE * problem.moves.len())?;
        }

        let shifts = problem.moves.iter().map(|step| step.dr * problem.cols as isize + step.dc);
        let (shifts, mut trail): (Vec<isize>, _) = (shifts.collect(), Vec::new());
        let mut labeller = Labeller::new(problem, steps.len(), number, reporter)?;
        let graph =
            &mut SearchedTiles { problem, store: &mut store, moves: &kernel.moves, leg: &leg };
        for cells in pieces(0..steps.len(), problem.cols) {
            for mut at in cells.filter(|&at| steps[at] != UNREACHED) {
                while labeller.labels[at] == NONE && steps[at] != NO_STEP {
                    push(&mut trail, at)?;
                    at = at.wrapping_add_signed(-shifts[usize::from(steps[at]) - 1]);
                }
                let label = match labeller.labels[at] {
                    NONE => labeller.label(graph, graph.node(at))?,
                    label => label,
                };
                trail.drain(..).for_each(|at| labeller.labels[at] = label);
            }
            labeller.reporter.work(problem.cols)?;
        }
        Ok(Some(labeller.labels))
    }

    /// The cells of a best path to `end`, in the `leg` that was searched last.
    pub(super) fn path(&mut self, leg: &TiledLeg<T>, end: Pos) -> Result<Vec<Pos>> {
        let Self { problem, store, kernel, reporter, .. } = self;
        let mut walk = SearchWalk {
            combine: problem.machine.combine,
            spare_bytes: store.spare_bytes,
            work: problem.moves.len() + store.work_of_a_read / SIDE,
            reporter,
        };
        walk.back_from(&mut SearchedTiles { problem, store, moves: &kernel.moves, leg }, end)
    }
}

struct SearchedTiles<'s, 'a, 'i, T: Float> {
    problem: &'a Problem<'a>,
    store: &'s mut TileStore<'a, 'i, T>,
    moves: &'s [(Move, StepCost<T>)],
    leg: &'s TiledLeg<T>,
}

impl<T: Float> Explored<T> for SearchedTiles<'_, '_, '_, T> {
    type Node = Pos;

    fn cell(cell: Pos) -> Pos {
        cell
    }

    fn number(&self, (row, col): Pos) -> usize {
        row * self.problem.cols + col
    }

    fn node(&self, number: usize) -> Pos {
        (number / self.problem.cols, number % self.problem.cols)
    }

    #[inline(always)]
    fn turn_to(&mut self, (row, col): Pos) -> Result<()> {
        let slot = self.store.load((row / SIDE, col / SIDE))?;
        self.store.refresh(slot)
    }

    #[inline(always)]
    fn score(&self, cell: Pos) -> T {
        self.store.score(cell)
    }

    #[inline(always)]
    fn opening(&self, cell: Pos) -> T {
        let is_start = self.leg.starts.contains(cell);
        if is_start { self.leg.opening(self.problem, self.store.value(cell)) } else { T::WALL }
    }

    #[inline(always)]
    fn ways_in(&self, cell: Pos, mut visit: impl FnMut(Pos, usize)) {
        for (by, &(step, _)) in self.moves.iter().enumerate() {
            if let Some(from) = self.problem.before(cell, step) {
                visit(from, by);
            }
        }
    }

    #[inline(always)]
    fn cost(&self, _: Pos, to: Pos, by: usize) -> Option<T> {
        let (step, cost) = &self.moves[by];
        self.store.frame().cost_into(self.store.planes_at(to), to, *step, cost)
    }

    #[inline(always)]
    fn mark(&mut self, cell: Pos, by: usize) -> Result<()> {
        self.store.mark(cell, by)
    }

    #[inline(always)]
    fn is_marked(&self, cell: Pos) -> bool {
        self.store.mark_at(cell).is_some()
    }

    fn follow_mark(&self, cell: Pos) -> Pos {
        let next =
            self.store.mark_at(cell).and_then(|by| self.problem.after(cell, self.moves[by].0));
        next.expect("a mark is a legal step")
    }
}
