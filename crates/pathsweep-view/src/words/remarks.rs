//! What is worth saying about a table and its answer: ties, refusals, rounding and the work saved.

use pathsweep::__private::explain::{Candidate, Path, RuledOut, TableEntry};
use pathsweep::{Number, Spelling};

use super::{Words, place};
use crate::figures::{DIGITS, figure, grouped, is_rounded, magnitude};
use crate::language::say;

/// The most cells that a sentence lists.
const MOST_LISTED: usize = 8;

/// A better entry than the path's, in a cell of the path, that the path's next move may not follow.
pub struct Refusal {
    pub entry: usize,
    pub text: String,
}

impl Words<'_> {
    /// Whether a rule about past moves is all that keeps `candidate` from winning `entry`.
    pub fn is_refused(&self, entry: &TableEntry, candidate: &Candidate) -> bool {
        use RuledOut::{Reversal, RunTooLong, RunTooShort};
        let winner = entry.winner.and_then(|winner| entry.candidates[winner].before);
        matches!(candidate.score, Err(RunTooLong | RunTooShort | Reversal))
            && self.counts().is_none()
            && self.source(candidate).is_some()
            && candidate.before.zip(winner).is_some_and(|(own, won)| self.is_better(own, won))
    }

    /// Why the path does not use a better entry in the cell of this `visit`, if a rule about past
    /// moves refuses one.
    pub fn refusal(&self, path: &Path, visit: usize) -> Option<Refusal> {
        let entries = &self.working.entries;
        let next = &entries[*path.entries.get(visit + 1)?];
        let refused = next.candidates.iter().find(|candidate| self.is_refused(next, candidate))?;
        let (used, entry) = (&entries[path.entries[visit]], self.source(refused)?);
        let name = |entry: &TableEntry| {
            Some(format!("{}\u{a0}{}", self.layer_label(entry.layer), figure(entry.score?)))
        };
        let text = say!(
            self,
            "outcome.refusal",
            cell = place(used.cell),
            used = name(used)?,
            better = name(&entries[entry])?,
            arrow = self.mark(refused.by),
            reason = self.reason(refused.score.err()?, refused.by),
        );
        Some(Refusal { entry, text })
    }

    /// The end cells that share the best score, if there are several.
    pub fn tie(&self) -> Option<String> {
        let score = self.working.path.as_ref()?.score;
        let tied = self.working.ends.iter().filter(|end| end.score == Ok(score));
        let mut cells: Vec<_> =
            tied.map(|end| place(self.working.entries[end.entry].cell)).collect();
        cells.dedup();
        let cells = match cells.len() {
            0 | 1 => return None,
            2..=MOST_LISTED => self.list(cells, "word.and"),
            _ => format!("{}, …, {}", cells[..MOST_LISTED - 1].join(", "), cells.last()?),
        };
        Some(say!(self, "outcome.tie", cells = cells, score = figure(score)))
    }

    /// Why there is no path, if there is none.
    pub fn no_path(&self) -> Option<String> {
        let mut message = self.explanation.no_path.clone()?;
        message.cause = message.cause.part("cause").unwrap_or(&message.cause).clone();
        // A lesson is shown by the command and in the playground, and both take a rules file.
        let cause = self.language.tell(&message, Spelling::Toml);
        Some(say!(self, "outcome.no-path", cause = cause))
    }

    /// What a reader must know to read the table rightly.
    pub fn notes(&self) -> Vec<String> {
        let abridged = self.working.is_abridged.then(|| say!(self, "outcome.abridged"));
        [self.starts(), abridged, self.rounding()]
            .into_iter()
            .flatten()
            .chain(self.ruled_out())
            .collect()
    }

    /// Under `closed`: what each start gives, and whose table is shown.
    fn starts(&self) -> Option<String> {
        let first = place(self.working.only_start?);
        if self.counts().is_some() {
            return Some(say!(self, "outcome.starts-count", cell = first));
        }
        let gives = |&(cell, score): &(_, Option<Number>)| {
            let score = score.map_or_else(|| say!(self, "outcome.none"), figure);
            say!(self, "outcome.start-gives", score = score, cell = place(cell))
        };
        let scores = self.list(self.working.starts.iter().map(gives), "word.and");
        Some(say!(self, "outcome.starts", scores = scores, cell = first))
    }

    /// A warning, if some figure is not the number that it stands for.
    fn rounding(&self) -> Option<String> {
        let entries = self.working.entries.iter();
        let weights = self.rules.moves.iter().flat_map(|rule| &rule.parts).map(|part| part.weight);
        let numbers = entries.flat_map(|entry| [entry.score, Some(self.value(entry.cell))]);
        (self.counts().is_none() && numbers.flatten().chain(weights).any(is_rounded))
            .then(|| say!(self, "outcome.rounded", digits = DIGITS))
    }

    /// The time and the memory that a sweep saves.
    pub fn work(&self) -> Vec<String> {
        [self.effort(), self.memory()].into_iter().flatten().collect()
    }

    /// A sentence that compares the number of paths with the number of entries that it took to find
    /// the best.
    fn effort(&self) -> Option<String> {
        let digits = self.explanation.paths.as_ref()?;
        let paths = magnitude(digits)
            .map_or_else(|| grouped(digits), |near| say!(self, "word.about", number = near));
        let (entries, starts) = (self.working.entries.len(), self.working.starts.len());
        Some(say!(
            self,
            if starts > 1 { "outcome.effort-closed" } else { "outcome.effort" },
            paths = say!(self, "outcome.paths", count = paths),
            entries = say!(self, "outcome.entries", count = grouped(&entries.to_string())),
            starts = starts,
        ))
    }

    /// How little of the table a sweep keeps.
    fn memory(&self) -> Option<String> {
        let order = self.explanation.order?;
        let line = say!(self, if order.by_columns { "word.column" } else { "word.row" });
        let key = if order.depth == 0 { "outcome.memory-alone" } else { "outcome.memory" };
        let score = say!(self, key, line = line, count = order.depth, lines = order.depth + 1);
        let path = self.counts().is_none().then(|| say!(self, "outcome.memory-path"));
        Some(path.into_iter().fold(score, |score, path| format!("{score} {path}")))
    }
}
