//! The search that forgets its states: it marks a cell as done, where it should mark a cell and a
//! state. No change to the rules can say that, so the recurrence is followed here, step by step.

use std::collections::{BTreeMap, BTreeSet};

use pathsweep::__private::formula::{Formula, Kind, Span};
use pathsweep::{Constant, Error, ErrorKind, Goal, List, Number, Result};

use crate::problem::Posed;
use crate::recurrence::{Recurrence, Step};

/// Which paths to a cell go on, among those with its best score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ties {
    /// All of them. If the answer is wrong even so, it is wrong in whatever order a program tries
    /// its moves.
    All,
    First,
    Last,
}

/// A cell, and the values of the states.
type Node = ((i64, i64), Vec<i64>);

struct Search<'a> {
    recurrence: &'a Recurrence,
    posed: &'a Posed<'a>,
    names: BTreeMap<String, Constant>,
    shape: (i64, i64),
}

/// The best score that a search finds if it keeps only the best paths to each cell, whatever their
/// states.
pub(super) fn solve(recurrence: &Recurrence, posed: &Posed, ties: Ties) -> Result<Number> {
    let mut search = Search::new(recurrence, posed)?;
    // Scores are negated under `max`, so that lower is always better.
    let sign = if recurrence.goal == Goal::Min { 1 } else { -1 };
    let (mut waiting, mut order) = (BTreeSet::new(), 0..);
    let mut best: BTreeMap<_, (i64, Vec<Vec<i64>>)> = BTreeMap::new();
    let (mut offers, mut answer) = (search.starts(), None);
    for _ in 0..64 * search.shape.0 * search.shape.1 {
        for ((cell, states), score) in offers.drain(..) {
            let (known, kept) = best.entry(cell).or_insert((i64::MAX, Vec::new()));
            let score = score.saturating_mul(sign);
            let is_tie = score == *known && ties != Ties::First && !kept.contains(&states);
            if score < *known || is_tie {
                kept.retain(|_| is_tie && ties == Ties::All);
                kept.push(states.clone());
                *known = score;
                waiting.insert((score, order.next(), cell, states));
            }
        }
        let Some((score, _, cell, states)) = waiting.pop_first() else { break };
        if best[&cell].0 == score && best[&cell].1.contains(&states) {
            let node = (cell, states);
            if search.is_end(&node) {
                answer = Some(answer.map_or(score, |answer: i64| answer.min(score)));
            }
            offers = search.successors(&node, score * sign);
        }
    }
    answer
        .map(|score| Number::Int(score * sign))
        .ok_or_else(|| Error::new(ErrorKind::NoPath, "no path"))
}

impl<'a> Search<'a> {
    fn new(recurrence: &'a Recurrence, posed: &'a Posed) -> Result<Self> {
        let lets = recurrence.lets.iter().chain(&posed.lets).cloned();
        let mut search = Self { recurrence, posed, names: lets.collect(), shape: (0, 0) };
        let (rows, cols) = posed.cells.shape();
        search.shape = match &recurrence.size {
            Some([rows, cols]) => search.value(rows).zip(search.value(cols)).unwrap_or_default(),
            None => (rows as i64, cols as i64),
        };
        search.set("rows", search.shape.0);
        search.set("cols", search.shape.1);
        let mut entry =
            |cell| search.enter(cell, false).map_or(Number::Float(f64::INFINITY), Number::Int);
        let row = |row| (0..cols as i64).map(|col| entry((row, col))).collect();
        let grid = List::of_lists(&(0..rows as i64).map(row).collect::<Vec<List>>())?;
        search.names.insert("grid".into(), grid.into());
        Ok(search)
    }

    fn set(&mut self, name: &str, value: i64) {
        match self.names.get_mut(name) {
            Some(known) => *known = value.into(),
            None => drop(self.names.insert(name.into(), value.into())),
        }
    }

    /// The value of `formula`, unless it reads outside an array.
    fn value(&self, formula: &Formula) -> Option<i64> {
        // Most formulas are a number or a name, and binding the others takes far longer.
        if let Kind::Number(number) = formula.root.kind {
            return number.to_i64();
        }
        if let Some(Constant::Number(number)) =
            formula.root.name().and_then(|it| self.names.get(it))
        {
            return number.to_i64();
        }
        let names: Vec<_> = self.names.iter().map(|(name, value)| (name.as_str(), value)).collect();
        formula.evaluate(&names).ok()?.to_i64()
    }

    fn holds(&self, test: &Formula) -> bool {
        self.value(test).is_some_and(|value| value != 0)
    }

    /// Sets the names by which formulas read a cell: the cell entered, or with `is_prev` the cell
    /// left. It gives the cell's value, or `None` if no path may be there.
    fn enter(&mut self, (row, col): (i64, i64), is_prev: bool) -> Option<i64> {
        if !(0..self.shape.0).contains(&row) || !(0..self.shape.1).contains(&col) {
            return None;
        }
        let (cells, place) = (&self.posed.cells, (row as usize, col as usize));
        let value = if cells.shape() == (0, 0) {
            0
        } else {
            cells.grid().get(place.0, place.1)?.to_i64()?
        };
        let character = cells.characters().and_then(|grid| grid.get(place.0, place.1)?.to_i64());
        let names = if is_prev {
            ["prev", "prev_char", "prev_row", "prev_col"]
        } else {
            ["cell", "char", "row", "col"]
        };
        names
            .into_iter()
            .zip([value, character.unwrap_or(0), row, col])
            .for_each(|(name, it)| self.set(name, it));
        (is_prev || !self.recurrence.blocked.as_ref().is_some_and(|test| self.holds(test)))
            .then_some(value)
    }

    fn set_states(&mut self, states: &[i64]) {
        for ((name, _), &value) in self.recurrence.states.iter().zip(states) {
            self.set(name, value);
            self.set(&format!("prev_{name}"), value);
        }
    }

    fn is_end(&mut self, (cell, states): &Node) -> bool {
        self.set_states(states);
        self.enter(*cell, false).is_some() && self.holds(&self.recurrence.end)
    }

    fn range(&self, span: &Span) -> std::ops::RangeInclusive<i64> {
        self.value(&span.low).unwrap_or(1)..=self.value(&span.high).unwrap_or(0)
    }

    /// Every way to pick the choices of `step`.
    fn picks(&self, step: &'a Step) -> Vec<Vec<(&'a str, i64)>> {
        step.choices.iter().fold(vec![Vec::new()], |picks, (name, span)| {
            let more = |pick: &Vec<_>| {
                self.range(span)
                    .map(|it| [&pick[..], &[(&**name, it)]].concat())
                    .collect::<Vec<_>>()
            };
            picks.iter().flat_map(more).collect()
        })
    }

    /// The node and the score after `step` into `cell`, whose choices and move are already set.
    fn finish(&mut self, step: &Step, cell: (i64, i64)) -> Option<(Node, i64)> {
        self.enter(cell, false)?;
        for assignment in &step.update {
            self.set(&assignment.target.to_string(), self.value(&assignment.value)?);
        }
        let state = |(name, span): &(String, Span)| match self.names[name] {
            Constant::Number(Number::Int(value)) => {
                self.range(span).contains(&value).then_some(value)
            }
            _ => None,
        };
        let states = self.recurrence.states.iter().map(state).collect::<Option<_>>()?;
        step.allow.iter().all(|test| self.holds(test)).then_some(())?;
        Some(((cell, states), self.value(&step.score)?))
    }

    fn starts(&mut self) -> Vec<(Node, i64)> {
        let (recurrence, (rows, cols), mut found) = (self.recurrence, self.shape, Vec::new());
        for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            if self.enter(cell, false).is_none() || !self.holds(&recurrence.start) {
                continue;
            }
            self.enter(cell, true);
            let first =
                |(_, span): &(String, Span)| self.value(span.first.as_ref().unwrap_or(&span.low));
            let Some(states) = recurrence.states.iter().map(first).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            for pick in self.picks(&recurrence.first) {
                let own = [
                    ("move", -1),
                    ("dr", 0),
                    ("dc", 0),
                    ("score", self.value(&recurrence.initial).unwrap_or(0)),
                ];
                pick.into_iter().chain(own).for_each(|(name, value)| self.set(name, value));
                self.set_states(&states);
                found.extend(self.finish(&recurrence.first, cell));
            }
        }
        found
    }

    fn successors(&mut self, (cell, states): &Node, score: i64) -> Vec<(Node, i64)> {
        let (recurrence, mut found) = (self.recurrence, Vec::new());
        self.enter(*cell, true);
        self.set("score", score);
        for pick in self.picks(&recurrence.step) {
            pick.into_iter().for_each(|(name, value)| self.set(name, value));
            for ([down, right], index) in recurrence.moves.iter().zip(0..) {
                self.set_states(states);
                let Some((dr, dc)) = self.value(down).zip(self.value(right)) else { continue };
                [("move", index), ("dr", dr), ("dc", dc)]
                    .into_iter()
                    .for_each(|(name, it)| self.set(name, it));
                let (row, col) = (cell.0.saturating_add(dr), cell.1.saturating_add(dc));
                let col = if recurrence.wraps { col.rem_euclid(self.shape.1) } else { col };
                found.extend(self.finish(&recurrence.step, (row, col)));
            }
        }
        found
    }
}
