//! Derives the working of a count from the working of the scores.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::table::fits;
use crate::error::phrase;
use crate::explain::limits::too_large;
use crate::explain::{Counts, RuledOut, Working};
use crate::{Error, Result};

/// Counts all the paths of a working, or only the best.
pub(super) fn working(scored: &Working, is_best: bool, modulo: Option<u64>) -> Result<Working> {
    if !fits(scored) {
        return Err(too_large(phrase!("the table of counts has too many states")));
    }
    let best = scored.path.as_ref().map(|path| path.score);
    let mut working = Working { path: None, ..scored.clone() };
    for entry in &mut working.entries {
        entry.winner = None;
        for candidate in entry.candidates.iter_mut().filter(|_| is_best) {
            if candidate.score.is_ok_and(|score| Some(score) != entry.score) {
                candidate.score = Err(RuledOut::NotBest);
            }
        }
    }
    for end in
        working.ends.iter_mut().filter(|end| is_best && end.score.is_ok_and(|it| Some(it) != best))
    {
        end.score = Err(RuledOut::NotBest);
    }

    // A search may settle an entry before another of the same score that leads to it. So the counts
    // are computed over and over, until none changes.
    let index: HashMap<_, _> =
        working.entries.iter().map(|entry| (entry.cell, entry.layer)).zip(0_usize..).collect();
    let reduced = |count: BigUint| modulo.map_or(count.clone(), |modulo| count % modulo);
    let mut counts = vec![BigUint::ZERO; working.entries.len()];
    for _ in 0..=working.entries.len().min(64) {
        let before = counts.clone();
        for (place, entry) in working.entries.iter().enumerate() {
            let legal = entry.candidates.iter().filter(|candidate| candidate.score.is_ok());
            let sources = legal.map(|candidate| candidate.from.zip(candidate.layer));
            counts[place] = reduced(
                sources
                    .map(|from| from.map_or(1_u8.into(), |from| counts[index[&from]].clone()))
                    .sum(),
            );
        }
        if counts == before {
            let ends = working.ends.iter().filter(|end| end.score.is_ok());
            let total = reduced(ends.map(|end| &counts[end.entry]).sum()).to_string();
            let entries = counts.iter().map(BigUint::to_string).collect();
            working.counts = Some(Counts { is_best, modulo, entries, by_start: Vec::new(), total });
            return Ok(working);
        }
    }
    Err(Error::input("steps that cost nothing leave these counts no order to be shown in")
        .advise("explain the score"))
}
