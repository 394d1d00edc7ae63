//! A path within a budget.
//!
//! When the choices outgrow their room, the stretch of rows so far is put away, and comes back
//! while the path is walked. If the input can be read again, only the front at the top of the
//! stretch is kept, and the stretch is swept again. If not, its choices go to a temporary file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::front::Snapshot;
use super::lanes::{Lanes, Scores, Swept, with_scores};
use crate::course::Course;
use crate::lane::Lane;
use crate::shelf::Shelf;
use crate::trace::{Page, Segment};
use crate::{Number, Result};

/// A front that has been shelved.
pub(super) struct Checkpoint {
    /// Reads it back, into the lane type that it had.
    load: fn(&Self, &Course, &mut Shelf) -> Result<Lanes>,
    spans: Vec<Range<usize>>,
    at: u64,
    pub is_float: bool,
}

impl Checkpoint {
    pub fn store(lanes: &mut Lanes, is_float: bool, shelf: &mut Shelf) -> Result<Self> {
        let load: fn(&Self, &Course, &mut Shelf) -> Result<Lanes> = match lanes {
            Lanes::F32(_) => |this, course, shelf| this.scores(course, shelf).map(Lanes::F32),
            Lanes::F64(_) => |this, course, shelf| this.scores(course, shelf).map(Lanes::F64),
            Lanes::I64(_) => |this, course, shelf| this.scores(course, shelf).map(Lanes::I64),
        };
        with_scores!(lanes, scores => {
            let snapshot = scores.snapshot();
            let at = shelf.put(bytemuck::cast_slice(&snapshot.scores))?;
            Ok(Self { load, spans: snapshot.spans.clone(), at, is_float })
        })
    }

    pub fn load(&self, course: &Course, shelf: &mut Shelf) -> Result<Lanes> {
        (self.load)(self, course, shelf)
    }

    fn scores<T: Swept>(&self, course: &Course, shelf: &mut Shelf) -> Result<Scores<T>> {
        let count = self.spans.iter().map(Range::len).sum::<usize>() * course.rules.states.len();
        let mut scores = vec![T::ZERO; count];
        shelf.get(self.at, bytemuck::cast_slice_mut(&mut scores))?;
        Ok(Scores::from_snapshot(course, &Snapshot { spans: self.spans.clone(), scores }))
    }
}

/// A hash of a front's scores that does not depend on its lane type or its spans. If a second
/// sweep of a stretch ends with another, the input has changed.
pub(super) fn fingerprint(lanes: &Lanes, course: &Course) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (back, state) in (0..course.depth())
        .flat_map(|back| (0..course.rules.states.len()).map(move |state| (back, state)))
    {
        with_scores!(lanes, scores => {
            let span = scores.front.span(back);
            for (col, score) in span.clone().zip(&scores.front.row(back, state)[span]).filter(|(_, score)| !score.is_wall()) {
                let score: Number = score.to_number();
                (col, score.to_i64().ok_or(score.to_f64().to_bits())).hash(&mut hasher);
            }
        });
    }
    hasher.finish()
}

/// A stretch of rows that has been put away.
pub(super) struct Stretch {
    pub rows: Range<usize>,
    pub kept: Kept,
}

pub(super) enum Kept {
    /// The front above the stretch, and the [`fingerprint`] of the one below.
    Checkpoint {
        above: Checkpoint,
        below: u64,
    },
    Spilled(Vec<Spilled>),
}

/// A page of choices that has been shelved.
pub(super) struct Spilled {
    segments: Vec<Segment>,
    at: u64,
    len: usize,
}

impl Spilled {
    pub fn store(page: &mut Page, shelf: &mut Shelf) -> Result<Self> {
        Ok(Self {
            at: shelf.put(&page.bytes)?,
            len: page.bytes.len(),
            segments: std::mem::take(&mut page.segments),
        })
    }

    pub fn load(self, page: &mut Page, shelf: &mut Shelf) -> Result<()> {
        page.segments = self.segments;
        page.bytes.resize(self.len, 0);
        shelf.get(self.at, &mut page.bytes)
    }
}

pub(super) struct History {
    pub stretches: Vec<Stretch>,
    pub shelf: Shelf,
    /// The first row of the current stretch, and the front above it.
    pub top: usize,
    pub above: Checkpoint,
}
