//! The cells that a picture marks with a letter: starts, ends and `via` cells.

use pathsweep::{Best, Place, Rules};

/// If the rules name more cells of one kind than this, marking them would hide the grid, so they
/// are left out. The ends of a path are always marked.
const MOST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Marker {
    Via,
    End,
    Start,
}

impl Marker {
    /// The markers, in the order in which a path meets them.
    pub const ALL: [Self; 3] = [Self::Start, Self::Via, Self::End];

    pub fn letter(self) -> &'static str {
        match self {
            Self::Start => "S",
            Self::Via => "V",
            Self::End => "E",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Via => "via",
            Self::End => "end",
        }
    }
}

/// The ends of each path, and the single cells that `rules` name. What comes later is drawn on top.
pub(super) fn markers(
    rules: &Rules,
    answers: &[Best],
    shape: (usize, usize),
) -> Vec<(Marker, (usize, usize))> {
    let index = |at: isize, count: usize| {
        if at < 0 {
            count.checked_add_signed(at)
        } else {
            Some(at as usize).filter(|&at| at < count)
        }
    };
    let cell = |place: &Place| match *place {
        Place::Cell(row, col) => index(row, shape.0).zip(index(col, shape.1)),
        _ => None,
    };
    let mut markers = Vec::new();
    for (marker, places) in Marker::ALL.into_iter().zip([rules.starts(), rules.via(), rules.ends()])
    {
        if places.len() <= MOST {
            markers.extend(places.iter().filter_map(cell).map(|cell| (marker, cell)));
        }
    }
    for path in answers.iter().filter_map(Best::path) {
        markers.extend(path.first().map(|&cell| (Marker::Start, cell)));
        markers.extend(path.last().map(|&cell| (Marker::End, cell)));
    }
    markers.sort_unstable();
    markers.dedup();
    markers
}
