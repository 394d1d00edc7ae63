//! What the terminal's tables hold, before they are laid out.

use std::collections::{HashMap, HashSet};

use anstyle::Style;
use pathsweep::__private::explain::Square;

use super::{FAINT, PATH, PLAIN};
use crate::figures::figure;
use crate::language::say;
use crate::words::{START, Words};

/// One place in a table.
#[derive(Clone, Default)]
pub struct Slot {
    pub arrow: String,
    pub figure: String,
    pub style: Style,
}

impl Slot {
    pub fn faint(mark: &str) -> Self {
        Self { figure: mark.to_owned(), style: FAINT, ..Self::default() }
    }

    /// The slot of a cell that has no number, or `None` for an open cell.
    fn closed(square: Square) -> Option<Self> {
        match square {
            Square::Open(_) => None,
            Square::Wall => Some(Self::faint("#")),
            Square::Outside => Some(Self::faint("~")),
            Square::Missing => Some(Self::default()),
        }
    }
}

/// A line of a table: its label and its slots. With no slots, it is blank.
pub type Line = (String, Vec<Slot>);

fn row_label(words: &Words, row: usize) -> String {
    format!("{row:>0$}", (words.explanation.shape.0 - 1).to_string().len())
}

/// The cells, with the path marked.
pub fn grid(words: &Words) -> Vec<Line> {
    let (explanation, working) = (words.explanation, words.working);
    let visits = working.path.iter().flat_map(|path| words.visits(path));
    let path: HashSet<_> =
        visits.flat_map(|(entry, winner)| winner.through.iter().chain([&entry.cell])).collect();
    let slot = |cell| match explanation.square(cell) {
        Square::Open(value) => {
            let is_on_path = path.contains(&cell);
            Slot {
                figure: figure(value),
                style: if is_on_path { PATH } else { PLAIN },
                ..Slot::default()
            }
        }
        other => Slot::closed(other).unwrap_or_default(),
    };
    let line = |row| {
        (row_label(words, row), (0..explanation.shape.1).map(|col| slot((row, col))).collect())
    };
    (0..explanation.shape.0).map(line).collect()
}

/// The entries: for each row, a line for each layer that some path gets to.
pub fn scores(words: &Words) -> Vec<Line> {
    let (explanation, working) = (words.explanation, words.working);
    let path: HashSet<_> = working.path.iter().flat_map(|path| &path.entries).collect();
    let mut slots = HashMap::new();
    for (index, entry) in working.entries.iter().enumerate() {
        let Some(figure) = words.shown(index) else { continue };
        let style = if path.contains(&index) { PATH } else { PLAIN };
        slots.insert(
            (entry.cell, entry.layer),
            Slot { arrow: words.winning_arrow(entry), figure, style },
        );
    }

    let (rows, cols) = explanation.shape;
    // Layers need labels only if the arrows do not tell them apart. Arrows show the last move, but
    // not a run, the waypoints visited or a user's state; and counts have no arrows.
    let says_more =
        |layer| words.counts().is_some() || words.layer_label(layer).contains(['×', 'v', '=']);
    let has_labels = words.has_layers() && (0..explanation.layers.len()).any(says_more);
    let mut lines = Vec::new();
    for row in 0..rows {
        let is_reached =
            |&layer: &usize| (0..cols).any(|col| slots.contains_key(&((row, col), layer)));
        let mut layers: Vec<_> =
            (0..explanation.layers.len()).filter(is_reached).map(Some).collect();
        layers.resize(layers.len().max(1), None);
        if row > 0 && words.has_layers() {
            lines.push(Line::default());
        }
        for (index, layer) in layers.into_iter().enumerate() {
            let mut label = row_label(words, row);
            if index > 0 {
                label = " ".repeat(label.len());
            }
            if let Some(layer) = layer.filter(|_| has_labels) {
                label += &format!("  {}", words.layer_label(layer));
            }
            let slot = |col| {
                let entry = layer.and_then(|layer| slots.get(&((row, col), layer)).cloned());
                entry.or(Slot::closed(explanation.square((row, col)))).unwrap_or(Slot::faint("·"))
            };
            lines.push((label, (0..cols).map(slot).collect()));
        }
    }
    lines
}

/// What the marks in `table` mean.
pub fn legend(words: &Words, table: &[Line]) -> String {
    let has = |test: &dyn Fn(&Slot) -> bool| table.iter().flat_map(|(_, slots)| slots).any(test);
    let has_shift = |slot: &Slot| words.rules.reach.is_some() && slot.arrow.chars().count() > 1;
    let keys = [
        (has(&|slot| !["", START].contains(&&*slot.arrow)), say!(words, "legend.arrow")),
        (has(&has_shift), say!(words, "legend.shift")),
        (has(&|slot| slot.arrow == START), say!(words, "legend.start")),
        (has(&|slot| slot.style == PATH), say!(words, "legend.path")),
        (has(&|slot| slot.figure == "·"), say!(words, "legend.unreached")),
        (words.has(Square::Wall), say!(words, "legend.wall")),
        (words.has(Square::Outside), format!("~ {}", words.outside())),
    ];
    let keys = keys.into_iter().filter(|(is_used, _)| *is_used);
    keys.map(|(_, key)| key.replace(' ', "\u{a0}")).collect::<Vec<_>>().join("\u{a0}\u{a0} ")
}
