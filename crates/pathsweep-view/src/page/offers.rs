//! A search's working, in the order in which the search does it. The working lists each candidate
//! under the entry that it leads into. But a search meets a candidate as an offer, made when the
//! entry that it comes from is settled.

use pathsweep::__private::explain::Candidate;
use pathsweep::{Goal, Number};
use serde_json::{Value, json};

use crate::figures::figure;
use crate::language::say;
use crate::words::Words;

#[derive(Default)]
pub struct Offers {
    /// The offers of the starts, which are waiting before any entry is settled.
    pub at_start: Vec<Value>,
    /// The offers that each entry makes when it is settled.
    pub by_entry: Vec<Vec<Value>>,
}

impl Offers {
    /// Lists the offers. The entries of `words` must be in the order in which they are settled.
    pub fn new(words: &Words) -> Self {
        let entries = &words.working.entries;
        let mut offers = Self { at_start: Vec::new(), by_entry: vec![Vec::new(); entries.len()] };
        for (target, entry) in entries.iter().enumerate() {
            let mut candidates: Vec<_> = entry.candidates.iter().collect();
            candidates.sort_by_key(|candidate| words.source(candidate));
            let winner = entry.winner.map(|winner| &entry.candidates[winner]);
            let mut waiting = Waiting { words, target, score: None, winner };
            for candidate in candidates {
                match (candidate.by, words.source(candidate)) {
                    (None, _) => offers.at_start.push(waiting.hear(candidate)),
                    (_, Some(source)) => offers.by_entry[source].push(waiting.hear(candidate)),
                    (_, None) => {}
                }
            }
        }
        for made in &mut offers.by_entry {
            made.sort_by_key(|offer| offer["by"].as_u64());
        }
        offers
    }
}

/// An entry, with the best score that it has been offered so far.
struct Waiting<'a> {
    words: &'a Words<'a>,
    target: usize,
    score: Option<Number>,
    /// The offer that wins in the end, or `None` once it has been made.
    winner: Option<&'a Candidate>,
}

impl Waiting<'_> {
    /// Takes the offer if it is the best so far, and describes it. An offer that is ruled out, or
    /// that comes after the entry is settled, has no score.
    fn hear(&mut self, candidate: &Candidate) -> Value {
        let words = self.words;
        let is_late = words.source(candidate).is_some_and(|source| source >= self.target);
        let score = candidate.score.ok().filter(|_| !is_late);
        let improves = |new| self.score.is_none_or(|old| words.is_better(new, old));
        let is_winner = self.winner.take_if(|winner| std::ptr::eq(*winner, candidate)).is_some();
        let is_taken = is_winner || (self.winner.is_some() && score.is_some_and(improves));
        let outcome = match (score, self.score) {
            _ if is_late => say!(words, "search.settled"),
            (None, _) => String::new(),
            (_, None) => say!(words, "search.new"),
            (Some(new), Some(old)) if new == old => say!(words, "search.tie", score = figure(old)),
            (_, Some(old)) if is_taken => say!(words, "search.better", score = figure(old)),
            (_, Some(old)) => say!(words, "search.worse", score = figure(old)),
        };
        if is_taken {
            self.score = score;
        }
        let sign = if words.working.goal == Goal::Max { -1.0 } else { 1.0 };
        let cell = words.working.entries[self.target].cell;
        json!({
            "entry": self.target,
            "by": candidate.by,
            "arrow": words.mark(candidate.by),
            "text": if is_late { String::new() } else { words.verdict(cell, candidate) },
            "outcome": outcome,
            "score": score.map(figure),
            "rank": score.map(|score| sign * score.to_f64()),
            "isTaken": is_taken,
        })
    }
}
