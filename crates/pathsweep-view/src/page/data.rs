//! A lesson as the player reads it.

use std::cmp::Ordering;
use std::collections::HashMap;

use pathsweep::__private::explain::{Candidate, End, Path, Region, Square};
use serde_json::{Value, json};

use super::offers::Offers;
use crate::figures::figure;
use crate::language::say;
use crate::words::{Cell, Words, place};
use crate::{Language, Lesson};

/// All that the player needs to step through `lesson` in `language`.
pub fn lesson_data(lesson: &Lesson, language: Language) -> Value {
    let explanation = &lesson.explanation;
    let goals: Vec<_> = Words::each(explanation, language).collect();
    let (words, rules, (rows, cols)) = (&goals[0], &explanation.rules, explanation.shape);
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let layer = |layer| json!({"label": words.layer_label(layer), "name": words.layer_name(layer)});
    let layers = if words.has_layers() { explanation.layers.len() } else { 0 };
    json!({
        "title": lesson.heading(language),
        "size": words.size(),
        "rows": rows,
        "cols": cols,
        "squares": Value::from_iter(cells.map(|cell| square(words, cell))),
        "layers": Value::from_iter((0..layers).map(layer)),
        "moves": Value::from_iter(rules.moves.iter().map(|rule| json!(rule.step.offset()))),
        "order": explanation.order.map(|order| json!({
            "byColumns": order.by_columns, "backwards": order.backwards, "depth": order.depth,
        })),
        "hasStates": words.has_states(),
        "hasStages": !rules.via.is_empty(),
        "noPath": words.no_path(),
        "goals": Value::from_iter(goals.iter().map(goal)),
    })
}

fn square(words: &Words, cell: Cell) -> Value {
    let (kind, text) = match words.explanation.square(cell) {
        Square::Open(value) => ("open", figure(value)),
        Square::Wall => ("wall", say!(words, "reason.wall")),
        Square::Outside => ("outside", words.outside()),
        Square::Missing => ("missing", say!(words, "reason.off-grid")),
    };
    // A mark on every cell of an edge would only be clutter.
    let is_only = |regions: &[Region]| regions.iter().any(|region| region.only() == Some(cell));
    let marks = [
        is_only(&words.rules.starts).then_some("player.start-mark"),
        words.rules.via.contains(&cell).then_some("player.via-mark"),
        is_only(&words.rules.ends).then_some("player.end-mark"),
    ];
    json!({"kind": kind, "text": text, "marks": Value::from_iter(marks.into_iter().flatten())})
}

fn goal(words: &Words) -> Value {
    let working = words.working;
    let mut entries: Vec<_> = (0..working.entries.len()).map(|index| entry(words, index)).collect();
    for index in best_of_each_cell(words) {
        entries[index]["isCellsBest"] = true.into();
    }
    let offers = if words.is_search() { Offers::new(words) } else { Offers::default() };
    for (entry, made) in entries.iter_mut().zip(offers.by_entry) {
        entry["offers"] = made.into();
    }
    json!({
        "name": words.name(),
        "best": words.best(),
        "isSearch": words.is_search(),
        "isCount": words.counts().is_some(),
        "usesValues": !words.counts_every_path(),
        "hasModulus": words.counts().is_some_and(|counts| counts.modulo.is_some()),
        "total": words.counts().map(|counts| &counts.total),
        "totalSum": words.total(),
        "rules": words.rule_sentences(),
        "methodTitle": words.method_title(),
        "method": words.method(),
        "formula": words.formula(),
        "notes": words.notes(),
        "work": words.work(),
        "entries": entries,
        "startOffers": offers.at_start,
        "ends": ends(words),
        "tie": words.tie(),
        "path": working.path.as_ref().map(|found| path(words, found)),
    })
}

fn best_of_each_cell(words: &Words) -> impl Iterator<Item = usize> {
    let mut best = HashMap::new();
    for (index, entry) in words.working.entries.iter().enumerate() {
        let Some(score) = entry.score else { continue };
        let known = best.entry(entry.cell).or_insert((index, score));
        if words.is_better(score, known.1) {
            *known = (index, score);
        }
    }
    best.into_values().map(|(index, _)| index)
}

fn entry(words: &Words, index: usize) -> Value {
    let entry = &words.working.entries[index];
    let candidate = |candidate: &Candidate| {
        let layer = candidate.layer.filter(|_| words.has_layers());
        let layer = layer.map(|layer| format!("\u{a0}[{}]", words.layer_label(layer)));
        let name = match (candidate.by, candidate.from) {
            (None, _) => say!(words, "outcome.start-here"),
            (Some(by), None) => words.move_name(by),
            (_, Some(cell)) => {
                say!(words, "outcome.from", cell = place(cell) + &layer.unwrap_or_default())
            }
        };
        json!({
            "arrow": words.mark(candidate.by),
            "name": name + &words.picks(candidate),
            "by": candidate.by,
            "from": candidate.from,
            "source": words.source(candidate),
            "isOut": candidate.score.is_err(),
            "isRefused": words.is_refused(entry, candidate),
            "isTied": entry.score.is_some_and(|score| candidate.score == Ok(score)),
            "text": words.verdict(entry.cell, candidate),
        })
    };
    json!({
        "cell": entry.cell,
        "layer": entry.layer,
        "score": words.shown(index),
        "winner": entry.winner,
        "candidates": Value::from_iter(entry.candidates.iter().map(candidate)),
    })
}

/// The ends from the best to the worst. Among equal ones, the end of the chosen path comes first.
fn ends(words: &Words) -> Value {
    let path = words.working.path.as_ref();
    let winner = path.and_then(|path| path.entries.last().copied());
    let mut ends = words.working.ends.clone();
    ends.sort_by(|a, b| match (a.score, b.score) {
        (Ok(_), Ok(_)) if words.counts().is_some() => Ordering::Equal,
        (Ok(a), Ok(b)) if words.is_better(a, b) => Ordering::Less,
        (Ok(a), Ok(b)) if words.is_better(b, a) => Ordering::Greater,
        _ => {
            let rank = |end: &End| (end.score.is_err(), Some(end.entry) != winner);
            rank(a).cmp(&rank(b))
        }
    });
    let end = |end: &End| {
        json!({
            "entry": end.entry,
            "isOut": end.score.is_err(),
            "isTied": path.is_some_and(|path| end.score == Ok(path.score)),
            "text": words.ending(end),
        })
    };
    ends.iter().map(end).collect()
}

fn path(words: &Words, path: &Path) -> Value {
    let visits = words.visits(path).enumerate().map(|(index, (_, winner))| {
        let refusal = words.refusal(path, index);
        json!({
            "entry": path.entries[index],
            "by": winner.by,
            "move": winner.by.map(|by| words.named_arrow(by)),
            "through": winner.through,
            "refusal": refusal.map(|refusal| json!({"entry": refusal.entry, "text": refusal.text})),
        })
    });
    json!({
        "score": path.score.to_string(),
        "sum": words.sum(path),
        "route": words.route(path),
        "visits": Value::from_iter(visits),
    })
}
