//! Keeping what the walk back needs within the budget.
//!
//! When the choices outgrow their room, the stretch of rows so far is put away, and comes back
//! while the path is walked. If the input can be read again, only the front at the top of the
//! stretch is kept, and the stretch is swept again. If not, its choices go to a temporary file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::lanes::{AnySweeper, with_sweeper};
use super::sweeper::Sweeper;
use crate::kernel::{Segment, Snapshot, Swept, Trace};
use crate::problem::Problem;
use crate::runtime::{Reporter, Spill, pages};
use crate::simd::Element;
use crate::{Number, Result};

/// A spill that is written and read in pieces, with a check for cancellation between them.
pub(super) struct WatchedSpill<'a, 'w> {
    pub spill: &'a mut Spill,
    pub reporter: &'a mut Reporter<'w>,
}

impl WatchedSpill<'_, '_> {
    fn put(&mut self, bytes: &[u8]) -> Result<u64> {
        let at = self.spill.len();
        for piece in bytes.chunks(pages::PIECE) {
            self.reporter.work(piece.len())?;
            self.spill.put(piece)?;
        }
        Ok(at)
    }

    fn get(&mut self, at: u64, bytes: &mut [u8]) -> Result<()> {
        for (at, piece) in (at..).step_by(pages::PIECE).zip(bytes.chunks_mut(pages::PIECE)) {
            self.reporter.work(piece.len())?;
            self.spill.get(at, piece)?;
        }
        Ok(())
    }
}

type Load = fn(&Checkpoint, &Problem, &mut WatchedSpill) -> Result<AnySweeper>;

/// A front that has been spilled.
pub(super) struct Checkpoint {
    /// Reads the front back, into the lane type that it had.
    load: Load,
    spans: Vec<Range<usize>>,
    at: u64,
    pub is_float: bool,
}

impl Checkpoint {
    /// The checkpoint of a `sweeper` that has swept nothing yet.
    pub fn blank(sweeper: &AnySweeper, is_float: bool) -> Self {
        let load: Load = match sweeper {
            AnySweeper::F32(_) => {
                |this, problem, store| this.scores(problem, store).map(AnySweeper::F32)
            }
            AnySweeper::F64(_) => {
                |this, problem, store| this.scores(problem, store).map(AnySweeper::F64)
            }
            AnySweeper::I64(_) => {
                |this, problem, store| this.scores(problem, store).map(AnySweeper::I64)
            }
        };
        Self { load, spans: Vec::new(), at: 0, is_float }
    }

    pub fn store(
        sweeper: &mut AnySweeper,
        is_float: bool,
        store: &mut WatchedSpill,
    ) -> Result<Self> {
        let blank = Self::blank(sweeper, is_float);
        with_sweeper!(sweeper, sweeper => {
            let snapshot = sweeper.snapshot(store.reporter)?;
            let at = store.put(bytemuck::cast_slice(&snapshot.scores))?;
            Ok(Self { spans: snapshot.spans.clone(), at, ..blank })
        })
    }

    pub fn load(&self, problem: &Problem, store: &mut WatchedSpill) -> Result<AnySweeper> {
        (self.load)(self, problem, store)
    }

    fn scores<T: Swept>(&self, problem: &Problem, store: &mut WatchedSpill) -> Result<Sweeper<T>> {
        let count = self.spans.iter().map(Range::len).sum::<usize>() * problem.states.len();
        let mut scores = pages::try_zeroed::<T>(count)?;
        store.get(self.at, bytemuck::cast_slice_mut(&mut scores))?;
        Sweeper::from_snapshot(
            problem,
            &Snapshot { spans: self.spans.clone(), scores },
            store.reporter,
        )
    }
}

/// A hash of a front's scores that does not depend on its lane type or its spans. If a second sweep
/// of a stretch ends with a different hash, the input has changed.
pub(super) fn fingerprint(
    sweeper: &AnySweeper,
    problem: &Problem,
    reporter: &mut Reporter,
) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for (back, state) in (0..problem.depth())
        .flat_map(|back| (0..problem.states.len()).map(move |state| (back, state)))
    {
        with_sweeper!(sweeper, sweeper => {
            let span = sweeper.front.span(back);
            reporter.work(span.len())?;
            for (col, score) in span.clone().zip(&sweeper.front.row(back, state)[span]).filter(|(_, score)| !score.is_wall()) {
                let score: Number = score.to_number();
                (col, score.to_i64().ok_or(score.to_f64().to_bits())).hash(&mut hasher);
            }
        });
    }
    Ok(hasher.finish())
}

/// A stretch of rows that has been put away.
pub(super) struct SavedStretch {
    pub rows: Range<usize>,
    pub saved: Saved,
}

/// What is kept of a stretch, so that its choices can be had again.
pub(super) enum Saved {
    /// The front above the stretch, and the [`fingerprint`] of the one below.
    Checkpoint {
        above: Checkpoint,
        below: u64,
    },
    Spilled(Spilled),
}

/// Choices that have been spilled.
pub(super) struct Spilled {
    segments: Vec<Segment>,
    at: u64,
    len: usize,
}

impl Spilled {
    pub fn store(trace: &mut Trace, store: &mut WatchedSpill) -> Result<Self> {
        Ok(Self {
            at: store.put(&trace.bytes)?,
            len: trace.bytes.len(),
            segments: std::mem::take(&mut trace.segments),
        })
    }

    /// Reads the choices back, into an empty `trace`.
    pub fn load(self, trace: &mut Trace, store: &mut WatchedSpill) -> Result<()> {
        trace.segments = self.segments;
        pages::grow(&mut trace.bytes, 0, self.len, store.reporter)?;
        store.get(self.at, &mut trace.bytes)
    }
}

/// The stretches that a sweep has put away, and where the current stretch begins.
pub(super) struct History {
    pub stretches: Vec<SavedStretch>,
    pub spill: Spill,
    /// The first row of the current stretch, and the front above it.
    pub top: usize,
    pub above: Checkpoint,
}
