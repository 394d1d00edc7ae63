//! The arithmetic of candidates and of the path.

use pathsweep::__private::explain::{Candidate, End, Path, RuledOut, Square, TableEntry};
use pathsweep::{Combine, Goal, Limit, Number, Step};

use super::{Cell, Words, place};
use crate::figures::figure;
use crate::language::say;

impl Words<'_> {
    pub(super) fn value(&self, cell: Cell) -> Number {
        match self.explanation.square(cell) {
            Square::Open(value) => value,
            _ => unreachable!("a legal step touches only open cells"),
        }
    }

    /// What the table shows for the entry at `index`: its score or its count, if it is reached.
    pub fn shown(&self, index: usize) -> Option<String> {
        let score = self.working.entries[index].score;
        match self.counts() {
            None => score.map(figure),
            Some(_) if score.is_none() && self.has_layers() => None,
            Some(counts) => Some(counts.entries[index].clone()),
        }
    }

    /// Whether some move is worth anything but just the cell that it enters.
    pub(super) fn has_costs(&self) -> bool {
        let is_plain = |by| self.cost(by, |at| at.to_string()) == "1";
        let has_grids = self.rules.moves.iter().any(|rule| rule.grid.is_some());
        has_grids || self.rules.turn_penalty.is_some() || !(0..self.rules.moves.len()).all(is_plain)
    }

    /// What each step of a move is worth, such as `2×(3+4)/2`. `cell` writes the cells along the
    /// move, where 0 is the one that it leaves.
    fn steps(&self, by: usize, cell: impl Fn(usize) -> String) -> Vec<String> {
        let steps = self.rules.moves[by].parts.iter().enumerate().map(|(index, part)| {
            let value = match self.rules.step {
                Step::Mean => format!("({}+{})/2", cell(index), cell(index + 1)),
                Step::Difference => format!("|{}-{}|", cell(index), cell(index + 1)),
                _ => cell(index + 1),
            };
            let is_weighted = part.weight.to_f64() != 1.0;
            if is_weighted { format!("{}×{value}", operand(part.weight)) } else { value }
        });
        steps.collect()
    }

    /// What joins the terms of a path.
    fn joint(&self) -> &'static str {
        if self.rules.combine == Combine::Worst { ", " } else { " + " }
    }

    /// `2×cell + 3`: the [steps](Self::steps) of a move, and the penalty that it always pays.
    pub(super) fn cost(&self, by: usize, cell: impl Fn(usize) -> String) -> String {
        self.steps(by, cell).join(self.joint()) + &self.penalty(self.rules.moves[by].penalty)
    }

    /// `a + b`, or `max(a, b)` if the worst term is the score.
    pub(super) fn combined(&self, terms: &[String]) -> String {
        let terms = terms.join(self.joint());
        match self.rules.combine {
            Combine::Worst if terms.contains(", ") => format!("{}({terms})", self.worst_goal()),
            _ => terms,
        }
    }

    /// Whether a penalty lowers the score.
    pub(super) fn is_taken_off(&self, penalty: Number) -> bool {
        (self.working.goal == Goal::Max) == (penalty.to_f64() > 0.0)
    }

    /// ` + 3`, or under `max` ` - 3`; nothing for no penalty.
    pub(super) fn penalty(&self, penalty: Number) -> String {
        match figure(penalty).trim_start_matches('-') {
            "0" => String::new(),
            size => format!(" {} {size}", if self.is_taken_off(penalty) { '-' } else { '+' }),
        }
    }

    /// What a legal candidate brings to the score as it enters `cell`, or starts there.
    fn term(&self, cell: Cell, candidate: &Candidate) -> Option<String> {
        if self.formulas().is_some() {
            return candidate.term.map(operand);
        }
        let Some((by, from)) = candidate.by.zip(candidate.from) else {
            return self.rules.scores_start.then(|| figure(self.value(cell)));
        };
        let cells = [&[from], &candidate.through[..], &[cell]].concat();
        let turn = self.rules.turn_penalty.filter(|_| candidate.is_turn);
        let penalties = candidate.grid_penalty.into_iter().chain(turn);
        let cost = self.cost(by, |at| operand(self.value(cells[at])));
        Some(penalties.fold(cost, |cost, penalty| cost + &self.penalty(penalty)))
    }

    /// `5 + 2 = 7`, or the count that the candidate brings, or why it is ruled out.
    pub fn verdict(&self, cell: Cell, candidate: &Candidate) -> String {
        let score = match candidate.score {
            Ok(score) => figure(score),
            Err(why) => return self.reason(why, candidate.by),
        };
        if let Some(counts) = self.counts() {
            return self.source(candidate).map_or("1".into(), |from| counts.entries[from].clone());
        }
        if let Some(change) = self.score_change(candidate) {
            return change;
        }
        let terms = candidate.before.map(figure).into_iter().chain(self.term(cell, candidate));
        equation(self.combined(&terms.collect::<Vec<_>>()), score)
    }

    /// The score or the count of the paths that stop at `end`, or why none may.
    pub fn ending(&self, end: &End) -> String {
        match (end.score, self.working.entries[end.entry].score) {
            (Err(why), _) => self.reason(why, None),
            (Ok(score), Some(entry)) if score != entry && self.counts().is_none() => {
                say!(self, "outcome.once-closed", open = figure(entry), closed = figure(score))
            }
            (Ok(_), _) => self.shown(end.entry).unwrap_or_default(),
        }
    }

    pub(super) fn reason(&self, why: RuledOut, by: Option<usize>) -> String {
        let key = match (why, by.map(|by| self.rules.moves[by].max_run)) {
            (RuledOut::Formula(number), _) => return self.stated_reason(number),
            (RuledOut::Outside, _) => return self.outside(),
            (RuledOut::RunTooLong, Some(Limit::Most(most))) if most > 1 => {
                return say!(self, "reason.run-long", times = most + 1);
            }
            (RuledOut::RunTooLong, _) => "reason.twice",
            (RuledOut::OffGrid, _) => "reason.off-grid",
            (RuledOut::Wall, _) => "reason.wall",
            (RuledOut::Unreachable, _) => "reason.unreachable",
            (RuledOut::RunTooShort, _) => "reason.run-short",
            (RuledOut::Reversal, _) => "reason.reversal",
            (RuledOut::NoShift, _) => "reason.no-shift",
            (RuledOut::CutsCorner, _) => "reason.corner",
            (RuledOut::Blocked, _) => "reason.blocked",
            (RuledOut::Forbidden, _) => "reason.forbidden",
            (RuledOut::NotBest, _) => "reason.not-best",
            (RuledOut::NotClosed, _) => "reason.not-closed",
            (RuledOut::OtherStart, _) => "reason.other-start",
            (RuledOut::Overflow, _) => "reason.overflow",
        };
        say!(self, key, across = self.across())
    }

    /// Each entry of the path, with the candidate that won it.
    pub fn visits(&self, path: &Path) -> impl Iterator<Item = (&TableEntry, &Candidate)> {
        path.entries.iter().map(|&index| {
            let entry = &self.working.entries[index];
            (entry, &entry.candidates[entry.winner.expect("the path's entries are reached")])
        })
    }

    /// `1 + 4 + 9 = 14`. A move that adds several things is in brackets.
    pub fn sum(&self, path: &Path) -> String {
        if let Some(changes) = self.score_changes(path) {
            return changes;
        }
        let initial = self
            .visits(path)
            .next()
            .and_then(|(_, first)| first.before)
            .filter(|_| self.formulas().is_some());
        let terms = self.visits(path).map(|(entry, winner)| self.term(entry.cell, winner));
        let terms = initial.map(|initial| Some(figure(initial))).into_iter().chain(terms);
        let closing = path.closing.map(|closing| closing.cost);
        let terms = if self.rules.combine == Combine::Worst {
            self.combined(&terms.flatten().chain(closing.map(figure)).collect::<Vec<_>>())
        } else {
            let bracket =
                |term: String| if term.contains(' ') { format!("({term})") } else { term };
            let terms: Vec<_> = terms.map(|term| term.map_or("0".into(), bracket)).collect();
            let closing = closing.filter(|cost| cost.to_f64() != 0.0).map(|cost| {
                let size = figure(cost);
                size.strip_prefix('-').map_or(format!(" + {size}"), |size| format!(" - {size}"))
            });
            terms.join(" + ") + &closing.unwrap_or_default()
        };
        if terms.is_empty() { path.score.to_string() } else { format!("{terms} = {}", path.score) }
    }

    /// `2 + 3 = 5`: the counts at the ends, and their total.
    pub fn total(&self) -> Option<String> {
        let counts = self.counts()?;
        let ends = self.working.ends.iter().filter(|end| end.score.is_ok());
        let terms: Vec<_> = match self.rules.closed && self.formulas().is_none() {
            true => counts.by_start.clone(),
            false => ends.map(|end| self.ending(end)).collect(),
        };
        let sign = if counts.modulo.is_some() { "≡" } else { "=" };
        Some(match terms.len() {
            0 | 1 => counts.total.clone(),
            _ => format!("{} {sign} {}", terms.join(" + "), counts.total),
        })
    }

    /// `(0,1) ↘ (1,2)`
    pub fn route(&self, path: &Path) -> String {
        let mut steps = Vec::new();
        for (entry, winner) in self.visits(path) {
            let cells = winner.through.iter().chain([&entry.cell]).map(|&cell| place(cell));
            let arrows = winner.by.map_or(vec![String::new()], |by| self.step_arrows(by));
            let step = |(arrow, cell)| format!("{arrow}\u{a0}{cell}").trim_start().to_owned();
            steps.extend(arrows.iter().zip(cells).map(step));
            // The user's states are shown where they change.
            let is_new =
                winner.layer != Some(entry.layer) && self.formulas().is_some() && self.has_layers();
            let label = is_new.then(|| {
                format!("\u{a0}[{}]", self.layer_label(entry.layer).replace(' ', "\u{a0}"))
            });
            steps
                .last_mut()
                .into_iter()
                .for_each(|step| *step += &(self.picks(winner) + label.as_deref().unwrap_or("")));
        }
        let round = path.closing.map(|closing| self.arrow(closing.by));
        steps.extend(round.map(|arrow| say!(self, "outcome.round", arrow = arrow)));
        steps.join(" ")
    }
}

/// `working = result`, or just the result if there is nothing to work out.
fn equation(working: String, result: String) -> String {
    if working.is_empty() || working == result { result } else { format!("{working} = {result}") }
}

/// A figure that may follow an operator.
fn operand(number: Number) -> String {
    if number.to_f64() < 0.0 { format!("({})", figure(number)) } else { figure(number) }
}
