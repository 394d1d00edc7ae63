//! The checker's view of a step: which moves it could be, and whether they may come next.

use super::Checker;
use crate::area::Pos;
use crate::rules::{MoveRule, Reach, Steps};
use crate::{Limit, Move, Number};

/// The index of the path's last step among the steps of the `moves`, and the length of its run.
pub(super) type LastMove = Option<(usize, usize)>;

/// One way to read a step of the path.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The step's index among the steps of the `moves`; `None` under `reach` or `transitions`.
    pub by: Option<usize>,
    pub weight: Number,
    /// The penalty, and how many times it is paid.
    pub penalty: (Number, usize),
    /// The grid that holds a further penalty, and the entry there.
    pub entry: Option<(usize, Pos)>,
}

impl Checker<'_> {
    /// The ways to go between two cells, or why there is none. A step that `closes` the path goes
    /// one row down, round the bottom edge.
    pub(super) fn readings(
        &self,
        from: Pos,
        to: Pos,
        closes: bool,
    ) -> Result<Vec<Reading>, String> {
        let ((from_row, from_col), (to_row, to_col)) = (self.in_rules(from), self.in_rules(to));
        let down = if closes { 1 } else { to_row as isize - from_row as isize };
        let plain = Reading { by: None, weight: 1.into(), penalty: (0.into(), 1), entry: None };
        match &self.rules.steps {
            Steps::Moves(moves) => {
                self.fitting(moves, Move::new(down, to_col as isize - from_col as isize), to)
            }
            steps if down != 1 => {
                Err(format!("with `{}`, every step goes one row down", steps.key()))
            }
            Steps::Reach(reach) => {
                let times = self.shift(*reach, from_col.abs_diff(to_col))?.pow(reach.power);
                Ok(vec![Reading { penalty: (reach.penalty, times), ..plain }])
            }
            Steps::Transitions => {
                Ok(vec![Reading { entry: Some((0, (from_col, to_col))), ..plain }])
            }
        }
    }

    fn fitting(&self, moves: &[MoveRule], taken: Move, to: Pos) -> Result<Vec<Reading>, String> {
        let cols = self.in_rules(self.shape).1 as isize;
        let fits = |Move { dr, dc }| {
            dr == taken.dr && (dc == taken.dc || (self.rules.wrap && (dc - taken.dc) % cols == 0))
        };
        let reading = |(by, rule): (usize, &MoveRule)| Reading {
            by: Some(by),
            weight: rule.weight,
            penalty: (rule.penalty, 1),
            entry: rule.grid.map(|grid| (grid, to)),
        };
        let readings: Vec<_> =
            moves.iter().enumerate().filter(|(_, rule)| fits(rule.step)).map(reading).collect();
        if readings.is_empty() {
            return Err(format!("{taken} is not among the `moves`, {}", self.move_names()));
        }
        Ok(readings)
    }

    fn move_names(&self) -> String {
        self.rules.moves().map(|chain| chain.to_string()).collect::<Vec<_>>().join(", ")
    }

    /// The length of the shift between two columns that are so far `apart`.
    fn shift(&self, reach: Reach, apart: usize) -> Result<usize, String> {
        let cols = self.in_rules(self.shape).1;
        let shift = if self.rules.wrap { apart.min(cols - apart) } else { apart };
        match reach.columns {
            _ if reach.must_shift && shift == 0 => {
                Err("`must-shift` needs the column to change".to_owned())
            }
            Limit::Most(most) if shift > most => {
                Err(format!("a shift of {shift} is past the `reach` of {most}"))
            }
            _ => Ok(shift),
        }
    }

    /// What a grid of `penalties` or `transitions` adds to the penalty of a step, or why the step
    /// is forbidden at this place.
    pub(super) fn local_penalty(
        &self,
        reading: &Reading,
        from: Pos,
        to: Pos,
    ) -> Result<Number, String> {
        let step = reading.by.map(|by| self.rules.steps.moves()[by].step);
        let mut touched = step.into_iter().flat_map(|step| self.touched(from, step));
        if let Some((row, col)) = touched.find(|&cell| self.open_cell(cell).is_err()) {
            return Err(format!(
                "it touches {row},{col}, which is not open, as `no-corner-cut` needs"
            ));
        }
        let Some((grid, entry)) = reading.entry else { return Ok(0.into()) };
        self.values.penalty(grid, entry).ok_or_else(|| match step {
            Some(step) => format!("`penalties` forbids {step} into {},{}", to.0, to.1),
            None => format!("`transitions` forbids going from {} to {}", entry.0, entry.1),
        })
    }

    /// The values of the cells that a step crosses between its ends, or why it is barred.
    pub(super) fn cells_crossed(
        &self,
        step: Option<Move>,
        from: Pos,
    ) -> Result<Vec<Number>, String> {
        let value = |(row, col)| {
            self.open_cell((row, col))
                .map_err(|_| format!("its line crosses {row},{col}, which is not open"))
        };
        step.into_iter().flat_map(|step| self.crossed(from, step)).map(value).collect()
    }

    /// The [`LastMove`] after taking step `by`, or why that step may not follow the move `before`.
    pub(super) fn last_move_after(
        &self,
        before: LastMove,
        by: usize,
    ) -> Result<(usize, usize), String> {
        let moves = self.rules.steps.moves();
        let rule = &moves[by];
        let due = before.filter(|&(last, _)| !moves[last].ends_move).map(|(last, _)| last + 1);
        let goes_on = by > 0 && !moves[by - 1].ends_move;
        if due != goes_on.then_some(by) {
            return Err(format!(
                "no chain among the `moves`, {}, has {} here",
                self.move_names(),
                rule.step
            ));
        }
        match before {
            _ if goes_on => Ok((by, 1)),
            Some((last, run)) if last == by => match rule.max_run {
                Limit::Most(most) if run == most => Err(format!(
                    "{} repeats {} times, past its `max-run` of {most}",
                    rule.step,
                    run + 1
                )),
                Limit::Most(_) => Ok((by, run + 1)),
                Limit::Any => Ok((by, (run + 1).min(rule.min_run))),
            },
            Some((last, _))
                if self.rules.no_reverse
                    && moves[last].step.offset() == (-rule.step.dr, -rule.step.dc) =>
            {
                Err(format!("{} follows its opposite, which `no-reverse` forbids", rule.step))
            }
            _ => self.may_stop(before).map(|()| (by, 1)),
        }
    }

    /// Whether a run is long enough to end, and a chain is finished.
    pub(super) fn may_stop(&self, last: LastMove) -> Result<(), String> {
        match last.map(|(by, run)| (&self.rules.steps.moves()[by], run)) {
            Some((rule, _)) if !rule.ends_move => {
                Err("the path stops in the middle of a chain of the `moves`".to_owned())
            }
            Some((rule, run)) if run < rule.min_run => Err(format!(
                "the run of {} ends after {run}, short of its `min-run` of {}",
                rule.step, rule.min_run
            )),
            _ => Ok(()),
        }
    }
}
