//! The rules, in sentences.

use pathsweep::__private::explain::{LegalMove, ReachFacts, Region, Square};
use pathsweep::{Combine, Limit, Number, Step};

use super::{Words, place};
use crate::figures::figure;
use crate::language::say;
use crate::printable;

impl Words<'_> {
    /// What a legal path is, and how it scores.
    pub fn rule_sentences(&self) -> Vec<String> {
        let (start, end) = (self.regions(&self.rules.starts), self.regions(&self.rules.ends));
        let mut sentences = vec![say!(self, "rules.ends", start = start, end = end), self.moves()];
        sentences.extend(self.about_moves(|rule| self.run_limits(rule)));
        sentences.extend(self.restrictions());
        sentences.extend(self.formulas().into_iter().flat_map(|it| self.stated_sentences(it)));
        if !self.counts_every_path() {
            sentences.extend(self.scoring().filter(|_| !self.is_scored_by_formula()));
            sentences.extend(self.formulas().into_iter().flat_map(|it| self.stated_scoring(it)));
            sentences.extend(self.prices());
        }
        if let Some(counts) = self.counts() {
            let question = if counts.is_best { "rules.count-best" } else { "rules.count" };
            sentences.push(say!(self, question, best = self.best()));
            sentences
                .extend(counts.modulo.map(|modulo| say!(self, "rules.modulo", modulo = modulo)));
        }
        sentences
    }

    fn regions(&self, regions: &[Region]) -> String {
        self.list(regions.iter().map(|region| self.region(region)), "word.or")
    }

    fn region(&self, Region { rows, cols }: &Region) -> String {
        match (rows.len(), cols.len()) {
            (1, 1) => say!(self, "place.cell", cell = place((rows.start, cols.start))),
            (1, _) => say!(self, if rows.start == 0 { "place.top" } else { "place.bottom" }),
            (_, 1) => say!(self, if cols.start == 0 { "place.left" } else { "place.right" }),
            _ => say!(self, "place.any"),
        }
    }

    fn moves(&self) -> String {
        let (key, count) = match self.rules.reach {
            None => {
                let moves = (0..self.rules.moves.len()).map(|by| self.named_arrow(by));
                return say!(self, "rules.moves", moves = self.list(moves, "word.or"));
            }
            Some(ReachFacts { limit, must_shift, .. }) => match (limit, must_shift) {
                _ if self.rules.has_transitions => ("rules.transitions", 0),
                (Limit::Any, false) => ("rules.reach-any", 0),
                (Limit::Any, true) => ("rules.reach-other", 0),
                (Limit::Most(most), true) => ("rules.reach-exact", most),
                (Limit::Most(most), false) => ("rules.reach-most", most),
            },
        };
        let onward =
            say!(self, if self.rules.transpose { "rules.next-column" } else { "rules.next-row" });
        say!(self, key, onward = onward, across = self.across(), count = count)
    }

    fn run_limits(&self, rule: &LegalMove) -> Option<String> {
        Some(match (rule.min_run, rule.max_run) {
            (1, Limit::Any) => return None,
            (1, Limit::Most(most)) => say!(self, "rules.run-most", count = most),
            (least, Limit::Any) => say!(self, "rules.run-least", least = least),
            (least, Limit::Most(most)) if least == most => {
                say!(self, "rules.run-exact", most = most)
            }
            (least, Limit::Most(most)) => say!(self, "rules.run-range", least = least, most = most),
        })
    }

    fn restrictions(&self) -> impl Iterator<Item = String> {
        let rules = self.rules;
        let via = self.list(rules.via.iter().copied().map(place), "word.then");
        let has_chains = rules.moves.iter().any(|rule| rule.parts.len() > 1);
        let has_grids = rules.reach.is_none() && rules.moves.iter().any(|rule| rule.grid.is_some());
        let sentences = [
            has_chains.then(|| say!(self, "rules.chains")),
            has_grids.then(|| say!(self, "rules.forbidding")),
            rules.no_reverse.then(|| say!(self, "rules.no-reverse")),
            rules.wrap.then(|| say!(self, "rules.wrap", across = self.across())),
            rules.closed.then(|| say!(self, "rules.closed", line = self.line())),
            (!rules.via.is_empty()).then(|| say!(self, "rules.via", cells = via)),
            rules.band.map(|band| say!(self, "rules.band", band = band)),
            rules.has_bounds.then(|| say!(self, "rules.bounds", line = self.line())),
            self.characters().map(|values| say!(self, "rules.characters", values = values)),
            self.has(Square::Wall).then(|| say!(self, "rules.walls")),
            rules.no_corner_cut.then(|| say!(self, "rules.no-corner-cut")),
        ];
        sentences.into_iter().flatten()
    }

    /// `. = 1, # = a wall`
    fn characters(&self) -> Option<String> {
        let characters = self.rules.characters.as_ref()?;
        let named = characters
            .iter()
            .map(|(it, value)| (format!("‘{}’", printable(&it.to_string())), value));
        let other = characters.other().map(|value| (say!(self, "stated.other"), value));
        let named = named.chain(other).map(|(name, value)| {
            let value = value.map_or_else(|| say!(self, "reason.wall"), figure);
            format!("{name} = {value}").replace(' ', "\u{a0}")
        });
        Some(named.collect::<Vec<_>>().join(", "))
    }

    /// What the terms of a path are, and how they make its score.
    fn scoring(&self) -> impl Iterator<Item = String> {
        let rules = self.rules;
        let total = match (rules.combine, rules.step, rules.scores_start) {
            (Combine::Worst, Step::Enter, true) if self.has_costs() => "rules.worst-of-terms",
            (Combine::Worst, Step::Enter, true) => "rules.worst",
            (Combine::Worst, Step::Enter, false) if !self.has_costs() => "rules.worst-but-first",
            (Combine::Worst, ..) => "rules.worst-of-steps",
            (_, Step::Enter, true) => "rules.sum",
            (_, Step::Enter, false) => "rules.sum-but-first",
            _ => "rules.sum-of-steps",
        };
        let spacing = rules.spacing.map(|(rows, cols)| (figure(rows.into()), figure(cols.into())));
        let sentences = [
            Some(say!(self, total, worst = self.worst())),
            (rules.step == Step::Mean).then(|| say!(self, "rules.mean")),
            (rules.step == Step::Difference).then(|| say!(self, "rules.difference")),
            spacing.map(|(rows, cols)| say!(self, "rules.spacing", rows = rows, cols = cols)),
        ];
        sentences.into_iter().flatten()
    }

    /// The weights and the penalties.
    fn prices(&self) -> Vec<String> {
        let pays_by = |amount: String| self.pays(1.into(), amount);
        if self.rules.has_transitions {
            return self.about_moves(|_| pays_by("transition[a][b]".into()));
        }
        let size = |penalty| figure(penalty).trim_start_matches('-').to_owned();
        if let Some(ReachFacts { penalty, power, .. }) = self.rules.reach {
            let amount =
                format!("{}\u{a0}×\u{a0}d{}", size(penalty), if power == 2 { "²" } else { "" });
            let shift = |pays| say!(self, "rules.shift", across = self.across(), predicate = pays);
            return self.pays(penalty, amount).map(shift).into_iter().collect();
        }
        let mut sentences = self.about_moves(|rule| self.weighs(rule));
        sentences.extend(self.about_moves(|rule| self.pays(rule.penalty, size(rule.penalty))));
        sentences.extend(
            self.about_moves(|rule| rule.grid.and(pays_by(say!(self, "rules.penalty-grid")))),
        );
        let turn = self.rules.turn_penalty.and_then(|penalty| self.pays(penalty, size(penalty)));
        sentences.extend(turn.map(|predicate| say!(self, "rules.turn", predicate = predicate)));
        sentences
    }

    fn weighs(&self, rule: &LegalMove) -> Option<String> {
        let key = match (self.rules.step, rule.parts.len()) {
            (Step::Enter, 1) => "rules.weight-cell",
            (Step::Enter, _) => "rules.weight-cells",
            _ => "rules.weight-step",
        };
        let weights = self.list(rule.parts.iter().map(|part| figure(part.weight)), "word.then");
        let is_weighted = rule.parts.iter().any(|part| part.weight.to_f64() != 1.0);
        (is_weighted && !self.is_scored_by_formula()).then(|| say!(self, key, weight = weights))
    }

    /// `adds amount` or `takes off amount`, as a penalty of this sign does; `None` for a penalty of
    /// 0.
    fn pays(&self, penalty: Number, amount: String) -> Option<String> {
        let key = if self.is_taken_off(penalty) { "rules.takes-off" } else { "rules.adds" };
        (penalty.to_f64() != 0.0).then(|| say!(self, key, amount = amount))
    }

    /// A sentence for each different predicate that `says` gives, naming the moves that it is true
    /// of.
    fn about_moves(&self, says: impl Fn(&LegalMove) -> Option<String>) -> Vec<String> {
        let said: Vec<_> = self.rules.moves.iter().map(says).collect();
        let sentence = |(index, predicate): (usize, &Option<String>)| {
            let moves: Vec<_> = (0..said.len()).filter(|&by| said[by] == *predicate).collect();
            let predicate = predicate.as_ref().filter(|_| moves[0] == index)?;
            let names = self.list(moves.iter().map(|&by| self.named_arrow(by)), "word.or");
            let key =
                if moves.len() == said.len() { "rules.every-move" } else { "rules.some-moves" };
            Some(say!(self, key, moves = names, predicate = predicate))
        };
        said.iter().enumerate().filter_map(sentence).collect()
    }
}
