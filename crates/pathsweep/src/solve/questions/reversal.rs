//! The best score through each cell from two tables, each by the engine that a solve would use.
//!
//! ```text
//! through = the table from the starts + the table from the ends, with every move reversed
//!         - the cell itself, if both have paid for it
//! ```

use std::cell::Cell;

use super::{Job, Method};
use crate::algebra::{Lane, Value};
use crate::area::{Area, Pos};
use crate::input::{Cells, Strides, with_cells, zip_cells};
use crate::machine::{Automaton, Cost, CostClass, Machine, Motion, Reads};
use crate::problem::{Feed, Orientation};
use crate::rules::{MoveRule, Steps};
use crate::runtime::pages;
use crate::simd::Element;
use crate::solve::Plan;
use crate::{Combine, Goal, Grid, Move, Result, Rules, ScoreTable, Scores, Step};

/// The cells to read at once, when the input is read again for their sake alone.
const BLOCK: usize = 1 << 12;

impl Job<'_, '_> {
    /// The table of [`Solver::through`](crate::Solver::through); or `None` if a path would not score
    /// the same backwards, or a sum overflowed.
    pub(super) fn through_by_reversal(&mut self) -> Result<Option<ScoreTable>> {
        let (rules, shape) = (self.rules, self.task.shape());
        if !(self.is_one_sweep() || self.method == Method::Search)
            || !is_reversible(self.task.machine)
        {
            return Ok(None);
        }
        #[cfg(test)]
        crate::tests::coverage::note(format_args!("reversal by {:?}", self.method));
        let may_skip_cells = self.method == Method::Search || self.task.problem()?.has_corridor();
        let scores = Scores::new(self, shape.0.saturating_mul(shape.1), !may_skip_cells)?;
        let mut sums = ThroughTable {
            table: ScoreTable { shape, scores },
            rules,
            has_overflowed: Cell::new(false),
        };

        let pays_twice = rules.combine == Combine::Sum && rules.step == Step::Enter;
        // The cells of a view are taken off while they are still in the cache.
        let view = if let Feed::View(grid) = self.task.feeds.cells { Some(grid) } else { None };
        self.each_block_of_scores(false, &mut |problem, area, scores| {
            sums.table.enter(problem, area, scores);
            if let Some(view) = view.filter(|_| pays_twice) {
                let area = problem.orientation.to_input(area.clone(), problem.shape());
                sums.take_off(area.corner(), view.window(area.rows, area.cols));
            }
        })?;
        if pays_twice && view.is_none() {
            self.take_off_cells(&mut sums)?;
        }

        let (reversed, orientation) = (reversed(rules), self.reversed_orientation()?);
        // A search may leave out cells that lead to no end. A sweep leaves out only closed ones.
        let flags = if self.method == Method::Search { shape.0 * shape.1 } else { 0 };
        let mut is_left_out = pages::filled(true, flags, self.task.reporter)?;
        self.score_under(&reversed, Plan { orientation, ..self.plan() }).each_block_of_scores(
            false,
            &mut |problem, area, scores| {
                let Area { rows, cols } = orientation.to_input(area.clone(), problem.shape());
                sums.join((rows.start, cols.start), orientation.view_as_input(scores));
                for line in is_left_out.chunks_mut(shape.1).take(rows.end).skip(rows.start) {
                    line[cols.clone()].fill(false);
                }
            },
        )?;
        for index in (0..is_left_out.len()).filter(|&index| is_left_out[index]) {
            match &mut sums.table.scores {
                Scores::Int(scores) => scores[index] = i64::WALL,
                Scores::Float(scores) => {
                    scores[index] = f64::WALL.negate_if(rules.goal == Goal::Max)
                }
            }
        }
        Ok((!sums.has_overflowed.get()).then_some(sums.table))
    }

    /// Reads the open cells again, and takes each off its score.
    fn take_off_cells(&mut self, sums: &mut ThroughTable) -> Result<()> {
        let problem = self.task.problem()?;
        let height = if problem.has_corridor() { 1 } else { BLOCK.div_ceil(problem.cols) };
        for top in (0..problem.rows).step_by(height).filter(|&top| !problem.span(top).is_empty()) {
            let area = Area { rows: top..problem.rows.min(top + height), cols: problem.span(top) };
            let cells =
                self.task.feeds.cells.window(&problem, area.clone())?.expect("the input is held");
            let corner = problem.orientation.to_input(area, problem.shape()).corner();
            sums.take_off(corner, problem.orientation.view_as_input(cells));
            self.task.reporter.work(cells.rows * cells.cols)?;
        }
        Ok(())
    }

    /// The orientation in which this job's engine can follow the reversed moves.
    fn reversed_orientation(&self) -> Result<Orientation> {
        let (forward, is_sweep) = (self.task.orientation, self.method == Method::Sweep);
        Ok(Orientation {
            upside_down: forward.upside_down != is_sweep,
            mirrored: forward.mirrored != (is_sweep && self.task.problem()?.goes_sideways()),
            ..forward
        })
    }
}

/// Whether a path is as legal backwards, and has the same terms but for its first and last cell.
fn is_reversible(machine: &Machine) -> bool {
    let Machine {
        motion: motion @ (Motion::Steps(_) | Motion::Reach(_)),
        automaton: Automaton::Single(_),
        costs,
        goal: _,
        ceiling: _,
        combine,
        scores_start,
        starts: _,
        waypoints,
        ends: _,
        closed: false,
        transposed: _,
        wraps: _,
        corridor: _,
        walls: _,
        loops: _,
        formulas: None,
    } = machine
    else {
        return false;
    };
    let is_alike_both_ways = |cost: &Cost| {
        cost.others.iter().chain([&cost.cells]).all(|term| match term.reads {
            Reads::Entered => term.factor.to_f64() == 1.0 && cost.stretches.is_empty(),
            Reads::Mean | Reads::Difference | Reads::Touched | Reads::Crossed(_) => true,
            Reads::Grid(_) => false,
        })
    };
    waypoints.is_empty()
        && match combine {
            Combine::Sum => costs.iter().all(is_alike_both_ways),
            Combine::Worst => {
                costs.class == CostClass::Cell && *scores_start && !motion.is_between_columns()
            }
        }
}

/// The rules of the paths from the ends to the starts. A `reach` still goes one row down, so it
/// must be swept upside down.
fn reversed(rules: &Rules) -> Rules {
    let back =
        |rule: &MoveRule| MoveRule { step: Move::new(-rule.step.dr, -rule.step.dc), ..*rule };
    let steps = match &rules.steps {
        Steps::Moves(moves) => Steps::Moves(moves.iter().map(back).collect()),
        steps => steps.clone(),
    };
    Rules {
        steps,
        start: rules.end.clone(),
        end: rules.start.clone(),
        skip_start: false,
        ..rules.clone()
    }
}

/// A table of the scores from the starts, on its way to being that of the scores through.
struct ThroughTable<'a> {
    table: ScoreTable,
    rules: &'a Rules,
    has_overflowed: Cell<bool>,
}

impl ThroughTable<'_> {
    /// Takes a block of the input's `cells` off their scores.
    fn take_off(&mut self, (top, left): Pos, cells: Grid<'_>) {
        let (pitch, overflow) = (self.table.shape.1, &self.has_overflowed);
        let (first, shape) = (top * pitch + left, cells.shape());
        with_cells!(cells.cells, values => match &mut self.table.scores {
            Scores::Float(out) => zip_cells((values, cells.layout), shape, (&mut out[first..], pitch), |cell, score| {
                *score -= if score.is_finite() { Value::to_f64(cell) } else { 0.0 };
            }),
            Scores::Int(out) => zip_cells((values, cells.layout), shape, (&mut out[first..], pitch), |cell, score| {
                if !score.is_wall() {
                    *score = exact_sum(*score, i64::from_cell(cell, true), overflow);
                }
            }),
        });
    }

    /// Joins a block of the scores from the ends, as an engine has them, to those from the starts.
    fn join(&mut self, corner: Pos, scores: Grid<'_>) {
        match scores.cells {
            Cells::F32(values) => self.join_lanes(corner, (values, scores.layout), scores.shape()),
            Cells::F64(values) => self.join_lanes(corner, (values, scores.layout), scores.shape()),
            Cells::I64(values) => self.join_lanes(corner, (values, scores.layout), scores.shape()),
            _ => unreachable!("scores are in a lane type"),
        }
    }

    fn join_lanes<T: Lane + Value>(
        &mut self,
        (top, left): Pos,
        scores: (&[T], Strides),
        shape: Pos,
    ) {
        let (pitch, overflow) = (self.table.shape.1, &self.has_overflowed);
        let (first, is_max) = (top * pitch + left, self.rules.goal == Goal::Max);
        let (is_sum, sign) = (self.rules.combine == Combine::Sum, 1.0.negate_if(is_max));
        match &mut self.table.scores {
            Scores::Float(out) if is_sum => {
                let has_overflowed =
                    zip_rows(scores, shape, (&mut out[first..], pitch), |on, there| {
                        let (on, before) = (Value::to_f64(on), *there);
                        *there = before + on * sign;
                        on.is_finite() & before.is_finite() & !there.is_finite()
                    });
                overflow.set(overflow.get() | has_overflowed);
            }
            Scores::Float(out) => {
                zip_cells(scores, shape, (&mut out[first..], pitch), |on, there| {
                    *there = Value::to_f64(on).max(*there * sign) * sign + 0.0;
                });
            }
            Scores::Int(out) => {
                zip_cells(scores, shape, (&mut out[first..], pitch), |on, there| {
                    let whole =
                        || on.to_number().to_i64().unwrap_or_else(|| Value::to_f64(on) as i64);
                    *there = match (is_sum, is_max) {
                        _ if on.is_wall() || there.is_wall() => i64::WALL,
                        (true, _) => exact_sum(*there, whole().negate_if(is_max), overflow),
                        (false, false) => whole().max(*there),
                        (false, true) => (-whole()).min(*there),
                    };
                })
            }
        }
    }
}

/// `a + b`, noting in `overflow` if that is no score.
#[inline(always)]
fn exact_sum(a: i64, b: i64, overflow: &Cell<bool>) -> i64 {
    let sum = a.saturating_add(b);
    if sum.is_wall() || !sum.is_above_floor() {
        overflow.set(true);
    }
    sum
}

/// [`zip_cells`], telling whether any visit gave true. Rows that run backwards are vectorised too.
#[inline(always)]
fn zip_rows<C: Copy, T>(
    (cells, layout): (&[C], Strides),
    (rows, cols): Pos,
    (out, pitch): (&mut [T], usize),
    visit: impl Fn(C, &mut T) -> bool,
) -> bool {
    let any = Cell::new(false);
    if layout.col_stride.abs() != 1 {
        zip_cells((cells, layout), (rows, cols), (out, pitch), |cell, place| {
            any.set(any.get() | visit(cell, place))
        });
        return any.get();
    }
    let step = |any: bool, (&cell, place): (&C, &mut T)| any | visit(cell, place);
    (0..rows).zip(out.chunks_mut(pitch)).fold(false, |any, (row, line)| match layout.col_stride {
        1 => cells[layout.index(row, 0)..][..cols].iter().zip(line).fold(any, step),
        _ => cells[layout.index(row, cols - 1)..][..cols].iter().rev().zip(line).fold(any, step),
    })
}
