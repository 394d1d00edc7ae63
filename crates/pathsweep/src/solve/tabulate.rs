//! Finding the best score into every cell, or into every end.

use super::{Job, Method, ScoreTable, Scores};
use crate::algebra::{Lane, with_lane};
use crate::area::Area;
use crate::graph::{Table, search};
use crate::machine::{Loops, Machine};
use crate::problem::Problem;
use crate::runtime::pages;
use crate::sweep::{self, Counted};
use crate::{Grid, Result};

impl Job<'_, '_> {
    /// Whether one sweep gives the score of every cell.
    pub(super) fn is_one_sweep(&self) -> bool {
        let Machine {
            motion: _,
            automaton: _,
            costs: _,
            goal: _,
            ceiling: _,
            combine: _,
            scores_start: _,
            starts: _,
            waypoints,
            ends: _,
            closed: false,
            transposed: _,
            wraps: _,
            corridor: _,
            walls: _,
            loops: Loops::Never,
            formulas: None,
        } = self.task.machine
        else {
            return false;
        };
        self.method == Method::Sweep && waypoints.is_empty()
    }

    /// Shows `visit` blocks of the best scores into the cells, as an engine has them. Cells that no
    /// path reaches may be left out. With `ends_only`, cells that are not ends may be left out too,
    /// and only whole paths count.
    pub(super) fn each_block_of_scores(
        &mut self,
        ends_only: bool,
        visit: &mut dyn FnMut(&Problem, &Area, Grid<'_>),
    ) -> Result<()> {
        let problem = self.task.problem()?;
        if self.is_one_sweep() {
            let rows = if ends_only { problem.end.hull.rows.clone() } else { 0..problem.rows };
            let counted = if ends_only || problem.machine.automaton.has_chains() {
                Counted::Complete
            } else {
                Counted::All
            };
            return sweep::tabulate(&mut self.task, rows, counted, visit);
        }
        let mut visit = |area: &Area, scores: Grid<'_>| visit(&problem, area, scores);
        with_lane!(self.task.sum(), T => match self.method {
            Method::Search => search::tabulate::<T>(&problem, &mut self.task, ends_only, &mut visit),
            _ => self.tabulate_whole::<T>(&problem, ends_only, &mut visit),
        })
    }

    fn tabulate_whole<T: Lane + crate::Cell>(
        &mut self,
        problem: &Problem,
        ends_only: bool,
        visit: &mut dyn FnMut(&Area, Grid<'_>),
    ) -> Result<()> {
        let graph = self.graph::<T>(problem, problem.machine.goal, Table::<T>::NODE_BYTES)?;
        if !ends_only {
            let table = Table::new(&graph, self.task.reporter)?;
            return graph.each_row(visit, |cell| graph.best_at(&table.scores, cell));
        }
        let mut best = std::collections::HashMap::new();
        for starts in problem.start_groups() {
            let table = Table::from(&graph, starts, self.task.reporter)?;
            for node in graph.end_nodes() {
                let (score, least) =
                    (table.finished(node)?, best.entry(node.cell).or_insert(T::WALL));
                *least = if score < *least { score } else { *least };
            }
        }
        graph.each_row(visit, |cell| best.get(&cell).copied().unwrap_or(T::WALL))
    }

    /// See [`Solver::table`](crate::Solver::table).
    pub(super) fn table(&mut self) -> Result<ScoreTable> {
        let (problem, shape) = (self.task.problem()?, self.task.shape());
        let will_be_entered = self.method != Method::Search && !problem.has_corridor();
        let mut table = ScoreTable {
            shape,
            scores: Scores::new(self, shape.0.saturating_mul(shape.1), will_be_entered)?,
        };
        self.each_block_of_scores(false, &mut |problem, area, scores| {
            table.enter(problem, area, scores)
        })?;
        Ok(table)
    }

    /// See [`Solver::end_scores`](crate::Solver::end_scores).
    pub(super) fn end_scores(&mut self) -> Result<Scores> {
        let (machine, shape) = (self.task.machine, self.task.shape());
        let ends = crate::problem::cells_in_input(machine, "end", &machine.ends, shape)?;
        // For each row of the input that the ends span, the index among the scores of its first
        // end.
        let mut firsts = pages::with_capacity(ends.hull.rows.len() + 1)?;
        firsts.push(0);
        for row in ends.hull.rows.clone() {
            firsts.push(
                firsts[firsts.len() - 1]
                    + ends.in_row(row, 0..shape.1).map(|cols| cols.len()).sum::<usize>(),
            );
        }
        let mut found = Scores::new(self, firsts[firsts.len() - 1], false)?;
        self.each_block_of_scores(true, &mut |problem, area, scores| {
            let area = problem.orientation.to_input(area.clone(), problem.shape());
            let scores = problem.orientation.view_as_input(scores);
            for row in area.within(&ends.hull).rows {
                let before = ends.in_row(row, 0..area.cols.start).map(|cols| cols.len());
                let mut place = firsts[row - ends.hull.rows.start] + before.sum::<usize>();
                for cols in ends.in_row(row, area.cols.clone()) {
                    let (top, left) = (row - area.rows.start, cols.start - area.cols.start);
                    found.enter(
                        machine.goal,
                        scores.window(top..top + 1, left..left + cols.len()),
                        (place, 0),
                    );
                    place += cols.len();
                }
            }
        })?;
        Ok(found)
    }
}
