//! The small changes to a problem's rules that stand for the usual mistakes.

use pathsweep::__private::keys::Shape;
use pathsweep::{Goal, Limit, Number, Place, Rules};

use crate::formula::split_outside;
use crate::problem::{Keys, typed};
use crate::{Phrase, phrase};

/// Past this many moves, dropping each would only crowd out the other changes.
const MOST_MOVES: usize = 12;

/// The keys after each change, with words that finish "your answers are right if". The likeliest
/// mistakes come first. A change may give rules that are invalid, or that mean the same as the
/// problem's.
pub(super) fn all(keys: &Keys, rules: &Rules) -> Vec<(Phrase, Keys)> {
    let mut changes = Changes { keys, rules, all: Vec::new() };
    changes.moves();
    changes.memory();
    changes.states();
    changes.guards();
    changes.ends();
    changes.scores();
    changes.all
}

struct Changes<'a> {
    keys: &'a Keys,
    rules: &'a Rules,
    all: Vec<(Phrase, Keys)>,
}

fn text(text: impl Into<String>) -> Shape {
    Shape::Text(text.into())
}

impl Changes<'_> {
    fn set(&mut self, key: &'static str, shape: Shape, words: Phrase) {
        self.all.push((words, self.keys.with(key, shape)));
    }

    fn drop(&mut self, key: &str, words: Phrase) {
        self.all.extend(self.keys.get(key).map(|_| (words, self.keys.without(key))));
    }

    /// Adds a change that allows only the steps that also pass `test`. Unlike dropping a move, this
    /// keeps the moves' numbers, which formulas may read.
    fn narrow(&mut self, test: &str, words: Phrase) {
        let both =
            self.keys.text("allow").map_or(test.into(), |old| format!("({test}) and ({old})"));
        self.set("allow", text(both), words);
    }

    fn has_preset(&self, name: &str) -> bool {
        self.keys.text("preset").is_some_and(|own| own == name)
    }

    fn moves(&mut self) {
        let moves = self.rules.moves().map(|chain| chain.to_string()).collect::<Vec<_>>();
        let has = |name: &str| moves.iter().any(|own| own == name);
        if (has("up") || has("left")) && has("right") && has("down") {
            let words = phrase!("a path never goes up or left");
            self.narrow("dr >= 0 and dc >= 0", words);
        }
        for (index, name) in moves.iter().enumerate().filter(|_| moves.len() <= MOST_MOVES) {
            let words = phrase!("the move {name} is not allowed", name = name);
            self.narrow(&format!("move != {index}"), words);
        }
        let missing = |names: &[&str]| -> Vec<String> {
            names.iter().filter(|name| !has(name)).map(|&name| name.to_owned()).collect()
        };
        let slanted = ["down-right", "down-left", "up-right", "up-left"];
        let more = missing(if has("up") { &slanted } else { &slanted[..1] });
        if has("right") && has("down") && !more.is_empty() {
            let words = phrase!("a path may also move diagonally");
            self.set("moves", text([moves.clone(), more].concat().join(",")), words);
        }
        if self.rules.reach().is_some_and(|reach| reach != Limit::Most(1)) {
            let words = phrase!("a step shifts by one column at most");
            self.set("reach", Shape::Number(Number::Int(1)), words);
        }
    }

    /// Changes to the keys that restrict or price a path without a formula, such as `max-run`,
    /// `turn-penalty` and `via`.
    fn memory(&mut self) {
        if self.has_preset("zigzag") || self.keys.get("max-run").is_some() {
            let words = phrase!("a move may repeat");
            self.set("max-run", text("any"), words);
            let limits = self.keys.list("max-run").into_iter();
            let longer =
                limits.map(|own| own.parse().map_or(own, |most: u32| (most + 1).to_string()));
            let longer = Some(longer.collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty());
            let words = phrase!("a run may be one move longer");
            self.set("max-run", text(longer.unwrap_or("2".into())), words);
        }
        if self.has_preset("switch") || self.keys.get("must-shift").is_some() {
            let words = phrase!("a path may stay in its column");
            self.set("must-shift", Shape::Flag(false), words);
        }
        self.drop("min-run", phrase!("a run may have any length"));
        self.drop("turn-penalty", phrase!("turning is free"));
        self.drop("shift-penalty", phrase!("shifting is free"));
        let words = phrase!("the last row and the first are no neighbours");
        self.drop("closed", words);
        let words = phrase!("the first column and the last are no neighbours");
        self.drop("wrap", words);
        self.drop("no-corner-cut", phrase!("a step may cut a corner"));
        for key in ["via", "band", "bounds"] {
            self.drop(key, phrase!("there is no rule {key}", key = key));
        }
    }

    fn states(&mut self) {
        for key in ["state", "choose"] {
            for (name, shape) in self.keys.table(key) {
                let range = typed(shape);
                let Some((low, rest)) = range.split_once("..") else { continue };
                let (high, first) = rest.split_at(rest.find(" from ").unwrap_or(rest.len()));
                let with_high = |high: String| {
                    self.keys.with_entries(
                        key,
                        vec![(name.into(), text(format!("{low}..{high}{first}")))],
                    )
                };
                let changes = [
                    (
                        format!("({high}) - 1"),
                        phrase!("{name} stops one short of {high}", name = name, high = high),
                    ),
                    (
                        format!("({high}) + 1"),
                        phrase!("{name} may go one past {high}", name = name, high = high),
                    ),
                    (low.to_owned(), phrase!("{name} is always {low}", name = name, low = low)),
                ];
                self.all.extend(changes.map(|(high, words)| (words, with_high(high))));
            }
        }
        let update = self.keys.text("update").unwrap_or_default();
        let assignments = split_outside(&update, ';');
        for (index, left_out) in assignments.iter().enumerate().filter(|_| !update.is_empty()) {
            let rest = [&assignments[..index], &assignments[index + 1..]].concat().join("; ");
            let keys = if rest.is_empty() {
                self.keys.without("update")
            } else {
                self.keys.with("update", text(rest))
            };
            self.all.push((phrase!("a step leaves out {left_out}", left_out = left_out), keys));
        }
    }

    fn guards(&mut self) {
        if let Some(test) = self.keys.text("allow") {
            self.drop("allow", phrase!("a step need not have {test}", test = test));
        }
        if let Some(test) = self.keys.text("finish") {
            self.drop("finish", phrase!("a path need not end with {test}", test = test));
        }
        for key in ["allow", "finish", "update", "cost"] {
            let old = self.keys.text(key).unwrap_or_default();
            for new in off_by_one(&old) {
                let (old, changed) = (&old, text(&new));
                self.set(
                    key,
                    changed,
                    phrase!("{new} stands in place of {old}", new = new, old = old),
                );
            }
        }
        self.drop("blocked", phrase!("a wall may be entered"));
    }

    fn ends(&mut self) {
        let is_edge = |places: &[Place]| {
            matches!(places, [Place::Top | Place::Bottom | Place::Left | Place::Right | Place::Any])
        };
        if is_edge(self.rules.starts()) {
            let words = phrase!("a path must start in the first cell");
            self.set("start", text("top-left"), words);
        }
        if is_edge(self.rules.ends()) {
            let words = phrase!("a path must end in the last cell");
            self.set("end", text("bottom-right"), words);
        } else {
            let words = phrase!("a path may end anywhere in the last row");
            self.set("end", text("bottom"), words);
        }
    }

    fn scores(&mut self) {
        let words = if self.rules.scores_start() {
            phrase!("the first cell does not count")
        } else {
            phrase!("the first cell counts too")
        };
        self.set("skip-start", Shape::Flag(self.rules.scores_start()), words);
        match self.rules.goal() {
            Goal::Min => self.set("goal", text("max"), phrase!("the greatest score is wanted")),
            Goal::Max => self.set("goal", text("min"), phrase!("the least score is wanted")),
            Goal::Both => {}
        }
        self.drop("combine", phrase!("a path scores the sum of its steps"));
    }
}

/// `formula` once for each of its comparisons, with `<` for `<=` or the other way round.
fn off_by_one(formula: &str) -> Vec<String> {
    let is_sign = |at: usize| formula.get(at..).is_some_and(|rest| rest.starts_with(['<', '>']));
    let is_comparison =
        |&at: &usize| is_sign(at) && !is_sign(at + 1) && !is_sign(at.wrapping_sub(1));
    let changed = |at: usize| {
        let (head, tail) = formula.split_at(at + 1);
        tail.strip_prefix('=')
            .map_or_else(|| format!("{head}={tail}"), |tail| format!("{head}{tail}"))
    };
    (0..formula.len()).filter(is_comparison).map(changed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comparison_moves_by_one_and_a_shift_is_left_alone() {
        assert_eq!(off_by_one("a < 1 << b >= c"), ["a <= 1 << b >= c", "a < 1 << b > c"]);
    }
}
