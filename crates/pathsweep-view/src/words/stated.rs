//! The words for rules that are stated by formula. They use the user's own names and formulas.

use std::collections::BTreeMap;

use pathsweep::__private::explain::{Candidate, Layer, Path, RuledOut};
use pathsweep::__private::formula::{Formula, Formulas};
use pathsweep::{Combine, Constant, Spelling};

use super::{Words, place};
use crate::figures::figure;
use crate::language::say;
use crate::printable;

/// The most characters of a constant that are shown.
const LONGEST_CONSTANT: usize = 60;

/// A user's text, made printable, and with no-break spaces so that it stays on one line.
fn shown(text: &dyn std::fmt::Display) -> String {
    printable(&text.to_string().split_whitespace().collect::<Vec<_>>().join("\u{a0}"))
}

impl<'a> Words<'a> {
    /// The formulas about steps, if there are any.
    pub fn formulas(&self) -> Option<&'a Formulas> {
        self.rules.formulas.as_ref()
    }

    /// Whether a formula says what a step scores.
    pub(super) fn is_scored_by_formula(&self) -> bool {
        self.formulas().is_some_and(|it| it.cost.is_some() || it.combine.is_some())
    }

    /// `0:(prev)`, if this move is a jump.
    pub(super) fn jump(&self, by: usize) -> Option<String> {
        let jump = self.formulas()?.jumps.get(by).filter(|jump| **jump != [None, None])?;
        let (dr, dc) = self.rules.moves[by].step.offset();
        let fixed = if self.rules.transpose { [dc, dr] } else { [dr, dc] };
        let [down, across] =
            [0, 1].map(|axis| jump[axis].as_ref().map_or(fixed[axis].to_string(), |it| shown(it)));
        Some(format!("{down}:{across}"))
    }

    /// What the formulas say of a path, but for its score.
    pub(super) fn stated_sentences(&self, formulas: &Formulas) -> Vec<String> {
        let mut sentences = Vec::new();
        let constant = |(name, value): &(String, Constant)| {
            let value = shown(value);
            let cut = value.chars().nth(LONGEST_CONSTANT).map_or("", |_| "…");
            format!(
                "{name}\u{a0}=\u{a0}{}{cut}",
                value.chars().take(LONGEST_CONSTANT).collect::<String>()
            )
        };
        if !formulas.constants.is_empty() {
            let values = self.list(formulas.constants.iter().map(constant), "word.and");
            sentences.push(say!(self, "stated.let", values = values));
        }
        let named = formulas.states.iter().chain(&formulas.choices).zip(&self.rules.ranges);
        for (index, ((name, span), &(low, high))) in named.enumerate() {
            let key = if index < formulas.states.len() { "stated.state" } else { "stated.choice" };
            let first = span.first.as_ref().map_or(low.to_string(), |first| shown(first));
            sentences.push(say!(self, key, name = name, low = low, high = high, first = first));
        }
        if !formulas.update.is_empty() {
            sentences.push(say!(self, "stated.update", formula = assignments(formulas).join("; ")));
        }
        let tests = [("stated.allow", &formulas.allow), ("stated.finish", &formulas.finish)];
        sentences.extend(
            tests
                .into_iter()
                .filter_map(|(key, test)| Some(say!(self, key, formula = shown(test.as_ref()?)))),
        );
        sentences
    }

    /// How a formula makes the score.
    pub(super) fn stated_scoring(&self, formulas: &Formulas) -> Vec<String> {
        let (key, formula) = match (&formulas.combine, self.rules.combine) {
            (Some(_), _) => ("stated.combine", &formulas.combine),
            (None, Combine::Worst) => ("stated.worst", &formulas.cost),
            (None, _) => ("stated.cost", &formulas.cost),
        };
        let is_first_scored = self.rules.scores_start && !self.rules.closed;
        let sentences = [
            formula
                .as_ref()
                .map(|formula| say!(self, key, formula = shown(formula), worst = self.worst())),
            formula.as_ref().map(|_| {
                say!(self, if is_first_scored { "stated.first" } else { "stated.not-first" })
            }),
            formulas
                .initial
                .as_ref()
                .map(|initial| say!(self, "stated.initial", formula = shown(initial))),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// The names of the numbers in a layer.
    fn value_names(&self, formulas: &Formulas) -> Vec<String> {
        let names = formulas.states.iter().map(|(name, _)| name.clone());
        names.chain(self.rules.closed.then(|| say!(self, "stated.first-column"))).collect()
    }

    /// `broken=1 keys=3`, after the last move if that is remembered too.
    pub(super) fn stated_label(&self, formulas: &Formulas, layer: &Layer) -> String {
        let last = layer.last.map(|(by, run)| format!("{}×{run}", self.arrow(by)));
        let values = self.value_names(formulas).into_iter().zip(&layer.values);
        last.into_iter()
            .chain(values.map(|(name, value)| format!("{name}={value}")))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// `best[r][c][broken]`, or with a `prefix`, `best[prev_r][prev_c][prev_broken]`.
    fn stated_entry(&self, formulas: &Formulas, prefix: &str) -> String {
        let has_moves = self.explanation.layers.iter().any(|layer| layer.last.is_some());
        let others = [has_moves.then_some("m"), (!self.rules.via.is_empty()).then_some("v")];
        let names = ["r", "c"].into_iter().map(String::from).chain(self.value_names(formulas));
        let names = names.chain(others.into_iter().flatten().map(String::from));
        names.fold(self.table().to_owned(), |entry, name| format!("{entry}[{prefix}{name}]"))
    }

    pub(super) fn stated_method(&self, formulas: &Formulas) -> Vec<String> {
        let (entry, best) = (self.stated_entry(formulas, ""), self.best());
        let key = if self.counts().is_some() { "stated.method-count" } else { "stated.method" };
        let names = self.list(formulas.states.iter().map(|(name, _)| name.clone()), "word.and");
        let paragraphs = [
            (!formulas.states.is_empty()).then(|| say!(self, "stated.why", names = names)),
            Some(say!(self, key, entry = entry, best = best)),
            self.counts()
                .filter(|counts| counts.is_best)
                .map(|_| say!(self, "method.count-best", best = best)),
            self.is_search().then(|| say!(self, "stated.loops")),
            self.is_search().then(|| say!(self, "method.dijkstra")),
        ];
        paragraphs.into_iter().flatten().collect()
    }

    /// The recurrence: what an entry is, over which steps, and the answer.
    pub(super) fn stated_formula(&self, formulas: &Formulas) -> Vec<String> {
        let (entry, before) =
            (self.stated_entry(formulas, ""), self.stated_entry(formulas, "prev_"));
        let cost = match &formulas.cost {
            Some(cost) if cost.to_string().contains(' ') => format!("({})", shown(cost)),
            Some(cost) => shown(cost),
            None if self.has_costs() => say!(self, "stated.step"),
            None => "cell".into(),
        };
        let has_penalties = self.rules.turn_penalty.is_some()
            || self
                .rules
                .moves
                .iter()
                .any(|rule| rule.grid.is_some() || rule.penalty.to_f64() != 0.0);
        let penalty = if has_penalties && self.is_scored_by_formula() {
            self.pays_by("penalty")
        } else {
            String::new()
        };
        let term = match (self.counts(), &formulas.combine) {
            (Some(_), _) => before.clone(),
            (None, Some(combine)) => shown(combine) + &penalty,
            (None, None) if self.rules.combine == Combine::Worst => {
                format!("{}({before}, {cost}{penalty})", self.worst_goal())
            }
            (None, None) => format!("{before} + {cost}{penalty}"),
        };
        let choices = formulas.choices.iter().map(|(name, _)| name.clone());
        let names = self.list([say!(self, "stated.move")].into_iter().chain(choices), "word.and");
        let mut lines = vec![
            format!("{entry} = {}", self.over(term)),
            say!(self, "stated.over", names = names),
        ];
        let score = formulas
            .combine
            .as_ref()
            .filter(|_| self.counts().is_none())
            .map(|_| format!("score = {before}"));
        let conditions = score
            .into_iter()
            .chain(assignments(formulas))
            .chain(formulas.allow.as_ref().map(|it| shown(it)));
        lines.extend(conditions.map(|condition| say!(self, "stated.with", formula = condition)));
        let ends = match &formulas.finish {
            Some(finish) => say!(self, "stated.finished", term = entry, formula = shown(finish)),
            None => say!(self, "stated.ends", term = entry),
        };
        lines.push(format!("answer = {}", self.over(ends)));
        lines.into_iter().map(|line| line.replace('\u{a0}', " ")).collect()
    }

    /// ` (spare=1)`: what a candidate has picked, if there are choices.
    pub fn picks(&self, candidate: &Candidate) -> String {
        let choices = self.formulas().into_iter().flat_map(|formulas| &formulas.choices);
        let picks: Vec<_> = choices
            .zip(&candidate.picks)
            .map(|((name, _), value)| format!("{name}={value}"))
            .collect();
        if picks.is_empty() { String::new() } else { format!("\u{a0}({})", picks.join(",\u{a0}")) }
    }

    /// Under a formula in `combine`, the scores before and after a legal candidate.
    pub(super) fn score_change(&self, candidate: &Candidate) -> Option<String> {
        self.formulas()?.combine.as_ref()?;
        Some(format!("{} → {}", figure(candidate.before?), figure(candidate.score.ok()?)))
    }

    /// Under a formula in `combine`, the score at each cell of the path.
    pub(super) fn score_changes(&self, path: &Path) -> Option<String> {
        self.formulas()?.combine.as_ref()?;
        let first = self.visits(path).next().and_then(|(_, winner)| winner.before);
        let scores =
            first.into_iter().chain(self.visits(path).filter_map(|(entry, _)| entry.score));
        let scores = scores.chain(path.closing.map(|_| path.score));
        Some(scores.map(figure).collect::<Vec<_>>().join(" → "))
    }

    pub(super) fn stated_reason(&self, number: usize) -> String {
        printable(&self.language.translate(&self.explanation.reasons[number], Spelling::Toml))
    }

    /// For each formula or range that rules steps out, how many, and the first of them.
    pub(super) fn ruled_out(&self) -> Vec<String> {
        let mut found = BTreeMap::new();
        for entry in &self.working.entries {
            for candidate in &entry.candidates {
                if let Err(RuledOut::Formula(reason)) = candidate.score {
                    found.entry(reason).or_insert((0, entry.cell, candidate)).0 += 1;
                }
            }
        }
        let sentence = |(reason, (count, cell, candidate)): (usize, (usize, _, &Candidate))| {
            let label = candidate
                .layer
                .map(|layer| self.layer_label(layer))
                .filter(|label| !label.is_empty());
            let from = candidate
                .from
                .map(place)
                .into_iter()
                .chain(label.map(|label| format!("[{label}]")));
            let step =
                from.chain([self.mark(candidate.by), place(cell)]).collect::<Vec<_>>().join(" ");
            let step = step.replace(' ', "\u{a0}") + &self.picks(candidate);
            say!(
                self,
                "stated.ruled-out",
                count = count,
                step = step,
                reason = self.stated_reason(reason)
            )
        };
        found.into_iter().map(sentence).collect()
    }
}

/// Each assignment of `update`, as it was written.
fn assignments(formulas: &Formulas) -> Vec<String> {
    let text = |target: &Formula, value: &Formula| match value.root.place.start
        == target.root.place.start
    {
        true => shown(value),
        false => shown(&format_args!("{target} = {value}")),
    };
    formulas.update.iter().map(|assignment| text(&assignment.target, &assignment.value)).collect()
}
