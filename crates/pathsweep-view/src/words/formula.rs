//! The recurrence, as a formula.

use pathsweep::__private::explain::{Layer, ReachFacts, Region};
use pathsweep::{Combine, Goal, Limit};

use super::{START, Words};
use crate::figures::figure;
use crate::language::say;

const CELL: &str = "cell[r][c]";
/// A formula of this many characters or more is given a line for each candidate.
const WIDTH: usize = 80;

impl Words<'_> {
    /// The lines of the formula: the start, the step and the answer. A search has none.
    pub fn formula(&self) -> Vec<String> {
        if let Some(formulas) = self.formulas() {
            return self.stated_formula(formulas);
        } else if self.is_search() {
            return Vec::new();
        }
        let mut lines = vec![self.opening()];
        if let Some(reach) = self.rules.reach {
            lines.push(self.shifts(reach));
        } else if self.has_states() {
            lines.extend(self.states()[1..].iter().map(|state| self.state_step(state)));
        } else {
            lines.extend(self.plain_step().lines().map(String::from));
        }
        let turn = self.rules.turn_penalty.filter(|_| self.counts().is_none());
        lines.extend(turn.map(|penalty| say!(self, "formula.turn", penalty = figure(penalty))));
        lines.push(self.answer());
        let is_best = self.counts().is_some_and(|counts| counts.is_best);
        lines.extend(is_best.then(|| say!(self, "formula.only-best")));
        lines
    }

    pub(super) fn table(&self) -> &'static str {
        if self.counts().is_some() { "ways" } else { "best" }
    }

    /// `min(terms)`, or in a count `sum(terms)`.
    pub(super) fn over(&self, terms: String) -> String {
        match self.counts() {
            Some(_) => format!("sum({terms})"),
            None => format!("{}({terms})", self.working.goal),
        }
    }

    /// `best[r-1][c+1]`
    fn before(&self, by: usize) -> String {
        format!("{}{}", self.table(), back(self.rules.moves[by].step.offset()))
    }

    /// ` + name`, or under `max` ` - name`: a penalty that varies.
    pub(super) fn pays_by(&self, name: &str) -> String {
        format!(" {} {name}", if self.working.goal == Goal::Max { '-' } else { '+' })
    }

    /// What a move is worth, in terms of the cells along it.
    fn move_cost(&self, by: usize) -> String {
        let rule = &self.rules.moves[by];
        let cell = |at: usize| {
            let rest = rule.parts[at..].iter().map(|part| part.step.offset());
            format!("cell{}", back(rest.fold((0, 0), |(r, c), (dr, dc)| (r + dr, c + dc))))
        };
        let grid = rule.grid.map(|_| self.pays_by(&format!("penalty{}[r][c]", self.arrow(by))));
        self.cost(by, cell) + &grid.unwrap_or_default()
    }

    fn plain_step(&self) -> String {
        let moves = 0..self.rules.moves.len();
        let befores: Vec<_> = moves.clone().map(|by| self.before(by)).collect();
        let head = format!("{}[r][c] = ", self.table());
        if self.counts().is_some() {
            return wrapped(&head, &befores, " +");
        }
        let (head, terms, tail) = match (self.has_costs(), self.rules.combine) {
            (true, _) => {
                let term = |by| self.combined(&[self.before(by), self.move_cost(by)]);
                (head, moves.map(term).collect(), "")
            }
            (false, Combine::Worst) => {
                (format!("{head}{}({CELL}, ", self.worst_goal()), befores, ")")
            }
            (false, _) => (format!("{head}{CELL} + "), befores, ""),
        };
        match &terms[..] {
            [only] => format!("{head}{only}{tail}"),
            _ => wrapped(&format!("{head}{}(", self.working.goal), &terms, ",") + ")" + tail,
        }
    }

    fn state_step(&self, state: &Layer) -> String {
        let (by, _) = state.last.expect("only the first state has no last move");
        let earlier = state.follows.iter().map(|&from| self.state_label(&self.states()[from]));
        let earlier: Vec<_> = earlier.collect();
        let among =
            |term| self.over(say!(self, "formula.among", term = term, states = earlier.join(" ")));
        let (before, cost) = (self.before(by), self.move_cost(by));
        let source = match &earlier[..] {
            [only] => format!("{before}[{only}]"),
            _ => among(format!("{before}[m]")),
        };
        let value = match (self.counts(), self.rules.turn_penalty) {
            (Some(_), _) => source,
            (None, None) => self.combined(&[cost, source]),
            (None, Some(_)) => {
                among(self.combined(&[format!("{before}[m]"), cost + &self.pays_by("turn(m)")]))
            }
        };
        format!("{}[r][c][{}] = {value}", self.table(), self.state_label(state))
    }

    fn shifts(&self, reach: ReachFacts) -> String {
        let (at, here) = if self.rules.transpose { ("[k][c-1]", "r") } else { ("[r-1][k]", "c") };
        let mut penalty = self.penalty(reach.penalty);
        if self.rules.has_transitions {
            penalty = self.pays_by(&format!("transition[k][{here}]"));
        } else if !penalty.is_empty() {
            penalty += &format!("×|{here}-k|{}", if reach.power == 2 { "²" } else { "" });
        }
        let range = match (reach.limit, reach.must_shift) {
            (Limit::Any, false) if self.rules.has_transitions => say!(self, "formula.allowed"),
            (Limit::Any, false) => say!(self, "formula.all"),
            (Limit::Any, true) => format!("k ≠ {here}"),
            (Limit::Most(most), false) => format!("|{here}-k| ≤ {most}"),
            (Limit::Most(most), true) => format!("1 ≤ |{here}-k| ≤ {most}"),
        };
        let over =
            |term: String| self.over(say!(self, "formula.range", term = term, range = range));
        let before = format!("{}{at}", self.table());
        let value = match (self.counts(), self.rules.combine) {
            (Some(_), _) => over(before),
            (None, Combine::Worst) => over(self.combined(&[before, format!("{CELL}{penalty}")])),
            (None, _) => format!("{CELL} + {}", over(before + &penalty)),
        };
        format!("{}[r][c] = {value}", self.table())
    }

    fn opening(&self) -> String {
        let (mut at, free) = subscripts(&self.rules.starts);
        let is_by_start = self.rules.closed && free.is_some_and(|free| free != ANYWHERE);
        if let Some(free) = free.filter(|_| is_by_start) {
            at = at.replace(free, "s");
        }
        let state = if self.has_states() { format!("[{START}]") } else { String::new() };
        let value = match (self.counts(), self.rules.scores_start) {
            (Some(_), _) => "1".into(),
            (None, true) => format!("cell{at}"),
            (None, false) => "0".into(),
        };
        let mut line = format!("{}{at}{state} = {value}", self.table());
        if free == Some(ANYWHERE) {
            line = say!(self, "formula.at-starts", line = line);
        }
        let is_contested = self.working.entries.iter().any(|entry| {
            let mut legal = entry.candidates.iter().filter(|candidate| candidate.score.is_ok());
            legal.next().is_some_and(|first| first.by.is_none()) && legal.next().is_some()
        });
        match (is_contested, self.counts()) {
            (true, None) => say!(self, "formula.contested", line = line),
            (true, Some(_)) => say!(self, "formula.contested-count", line = line),
            _ if is_by_start => say!(self, "formula.each-start", line = line),
            _ => line,
        }
    }

    fn answer(&self) -> String {
        let (at, free) = subscripts(&self.rules.ends);
        let state = if self.has_states() { "[m]" } else { "" };
        let mut term = format!("{}{at}{state}", self.table());
        if self.rules.closed && self.has_costs() && self.counts().is_none() {
            term = say!(self, "formula.closing", term = term);
        }
        let names = [self.rules.closed.then_some("s"), free, self.has_states().then_some("m")];
        if names == [None; 3] {
            return format!("answer = {term}");
        }
        let name =
            |name: &str| if name == ANYWHERE { say!(self, "formula.ends") } else { name.into() };
        let names = self.list(names.into_iter().flatten().map(name), "word.and");
        let mut every = say!(self, "formula.every", term = term, names = names);
        if self.rules.closed {
            every = say!(self, "formula.closes", every = every);
        } else if self.states().iter().any(|state| !state.is_complete) {
            every = say!(self, "formula.long-enough", every = every);
        }
        format!("answer = {}", self.over(every))
    }
}

/// `[r-1][c+1]`: the cell from which a move of this offset leads to row r, column c.
fn back((dr, dc): (isize, isize)) -> String {
    let less = |by: isize| if by == 0 { String::new() } else { format!("{:+}", -by) };
    format!("[r{}][c{}]", less(dr), less(dc))
}

/// `head` and the `terms` with `joint` between them: on one line if they fit, or else on one each.
fn wrapped(head: &str, terms: &[String], joint: &str) -> String {
    let line = format!("{head}{}", terms.join(&format!("{joint} ")));
    if line.chars().count() < WIDTH {
        return line;
    }
    format!("{head}{}", terms.join(&format!("{joint}\n{:1$}", "", head.chars().count())))
}

/// The free indices of a formula where the starts, or the ends, are neither one cell nor one edge.
const ANYWHERE: &str = "r, c";

/// The subscripts of a cell in `regions`, such as `[0][c]`, and any index in them that is free.
fn subscripts(regions: &[Region]) -> (String, Option<&'static str>) {
    match regions {
        [region] if region.only().is_some() => {
            (format!("[{}][{}]", region.rows.start, region.cols.start), None)
        }
        [Region { rows, .. }] if rows.len() == 1 => (format!("[{}][c]", rows.start), Some("c")),
        [Region { cols, .. }] if cols.len() == 1 => (format!("[r][{}]", cols.start), Some("r")),
        _ => ("[r][c]".into(), Some(ANYWHERE)),
    }
}
