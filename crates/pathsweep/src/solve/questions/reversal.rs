//! The best score through each cell from two tables, each by the engine that a solve would use.
//!
//! ```text
//! through = the table from the starts + the table from the ends, with every move reversed
//!         - the cell itself, if both have paid for it
//! ```

use super::through_table::ThroughTable;
use super::{Job, Method};
use crate::area::Area;
use crate::machine::{Automaton, Cost, CostClass, Machine, Motion, Reads};
use crate::problem::{Feed, Orientation};
use crate::rules::{MoveRule, Steps};
use crate::runtime::pages;
use crate::simd::Element;
use crate::solve::Plan;
use crate::{Combine, Goal, Move, Result, Rules, ScoreTable, Scores, Step};

/// How many cells to read at once, when the input is read again just to subtract each cell from its
/// score.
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
        let mut through = ThroughTable::new(ScoreTable { shape, scores }, rules);

        let pays_twice = rules.combine == Combine::Sum && rules.step == Step::Enter;
        // The cells of an array are subtracted block by block, while they are still in the cache.
        let view = if let Feed::View(grid) = self.task.feeds.cells { Some(grid) } else { None };
        self.each_block_of_scores(false, &mut |problem, area, scores| {
            through.table.enter(problem, area, scores);
            if let Some(view) = view.filter(|_| pays_twice) {
                let area = problem.orientation.to_input(area.clone(), problem.shape());
                through.take_off(area.corner(), view.window(area.rows, area.cols));
            }
        })?;
        if pays_twice && view.is_none() {
            self.take_off_cells(&mut through)?;
        }

        let (reversed, orientation) = (reversed(rules), self.reversed_orientation()?);
        // The backward search may skip cells that lead to no end, so those must be marked as having
        // no path. A sweep skips only closed cells, which are so marked already.
        let flags = if self.method == Method::Search { shape.0 * shape.1 } else { 0 };
        let mut is_left_out = pages::filled(true, flags, self.task.reporter)?;
        self.score_under(&reversed, Plan { orientation, ..self.plan() }).each_block_of_scores(
            false,
            &mut |problem, area, scores| {
                let Area { rows, cols } = orientation.to_input(area.clone(), problem.shape());
                through.join((rows.start, cols.start), orientation.view_as_input(scores));
                for line in is_left_out.chunks_mut(shape.1).take(rows.end).skip(rows.start) {
                    line[cols.clone()].fill(false);
                }
            },
        )?;
        for index in (0..is_left_out.len()).filter(|&index| is_left_out[index]) {
            match &mut through.table.scores {
                Scores::Int(scores) => scores[index] = i64::WALL,
                Scores::Float(scores) => {
                    scores[index] = f64::WALL.negate_if(rules.goal == Goal::Max)
                }
            }
        }
        Ok(through.finish())
    }

    /// Reads the open cells again, and subtracts each from its score, since both tables pay for it.
    fn take_off_cells(&mut self, through: &mut ThroughTable) -> Result<()> {
        let problem = self.task.problem()?;
        let height = if problem.has_corridor() { 1 } else { BLOCK.div_ceil(problem.cols) };
        for top in (0..problem.rows).step_by(height).filter(|&top| !problem.span(top).is_empty()) {
            let area = Area { rows: top..problem.rows.min(top + height), cols: problem.span(top) };
            let cells =
                self.task.feeds.cells.window(&problem, area.clone())?.expect("the input is held");
            let corner = problem.orientation.to_input(area, problem.shape()).corner();
            through.take_off(corner, problem.orientation.view_as_input(cells));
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
