//! A best path from a sweep that records no choices.
//!
//! The sweep keeps its scores at a few frames. Each stretch between two of those is then swept
//! again in the same way, the last first, until the stretches are single frames. A path gains at
//! most one token in a frame, so a stretch whose end is known needs only a narrow [`Cone`] of
//! columns, and all the later sweeps cost little beside the first.

use std::ops::{Range, RangeInclusive};

use super::Labelling;
use super::kernel::{Group, Kernel};
use crate::Result;
use crate::runtime::Reporter;

/// The most checkpoints of one sweep.
const CHECKPOINTS: usize = 64;
/// Shorter stretches would cost more to begin than to sweep.
const SHORTEST_STRETCH: usize = 16;

/// The cells of some `frames` that may lie on a path which ends in the last, in one of `ends`.
struct Cone {
    frames: Range<usize>,
    ends: RangeInclusive<usize>,
}

impl Cone {
    /// The groups that hold its cells in `frame`, and the cells that those come from.
    fn groups(&self, frame: usize) -> Range<usize> {
        let lowest = self.ends.start().saturating_sub(2 * (self.frames.end - frame));
        let highest = *self.ends.end().min(&(2 * frame + 1));
        lowest / Group::COLUMNS..highest / Group::COLUMNS + 1
    }

    /// The frames between checkpoints.
    fn stretches(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + use<> {
        let (end, length) = (self.frames.end, stretch_length(self.frames.len()));
        self.frames.clone().step_by(length).map(move |first| first..end.min(first + length))
    }
}

fn stretch_length(frames: usize) -> usize {
    if frames <= CHECKPOINTS { 1 } else { frames.div_ceil(CHECKPOINTS).max(SHORTEST_STRETCH) }
}

/// The most bytes that [`best_path`] and its kernel hold, with the path.
pub(super) fn memory(frames: usize, columns: usize) -> usize {
    let groups = columns.div_ceil(Group::COLUMNS);
    let lengths = std::iter::successors(Some(frames), |&frames| {
        (frames > CHECKPOINTS).then(|| stretch_length(frames))
    });
    let kept =
        |frames: usize| frames.min(CHECKPOINTS) * groups.min(2 * frames / Group::COLUMNS + 2);
    (groups + lengths.map(kept).sum::<usize>()) * size_of::<Group>()
        + groups * Kernel::GROUP_BYTES
        + 2 * frames * size_of::<usize>()
}

/// The best path through so many `frames` and `columns`, if it scores above `least`.
pub(super) fn best_path(
    kernel: &Kernel,
    (frames, columns): (usize, usize),
    least: f64,
    reporter: &mut Reporter,
) -> Result<Option<Labelling>> {
    let mut scores = vec![Group::UNREACHED; columns.div_ceil(Group::COLUMNS)];
    scores[0] = Group::opening();
    let (last_token, last_blank) = (columns.saturating_sub(2), columns - 1);
    let whole = Cone { frames: 0..frames, ends: last_token..=last_blank };
    let mut walk = Walk { kernel, reporter, scores, path: vec![0; frames] };
    walk.reporter.expect(frames as u64 * columns as u64);
    let checkpoints = walk.sweep(&whole, columns)?;

    let score = |col: usize| walk.scores[col / Group::COLUMNS].score(col);
    let end = if score(last_blank) > score(last_token) { last_blank } else { last_token };
    let score = score(end);
    if score <= least {
        return Ok(None);
    }
    walk.back(&whole, &checkpoints, end)?;
    Ok(Some(Labelling { score, path: walk.path }))
}

struct Walk<'a, 'w> {
    kernel: &'a Kernel<'a>,
    reporter: &'a mut Reporter<'w>,
    scores: Vec<Group>,
    /// The column of each frame, filled in from the last.
    path: Vec<usize>,
}

impl Walk<'_, '_> {
    /// Takes the scores through `cone`, and gives those that came before each of its stretches.
    /// Each frame counts as so many `cells` of progress.
    fn sweep(&mut self, cone: &Cone, cells: usize) -> Result<Vec<Group>> {
        let size = cone.stretches().map(|stretch| cone.groups(stretch.start).len()).sum();
        let mut checkpoints = Vec::with_capacity(size);
        for stretch in cone.stretches() {
            checkpoints.extend_from_slice(&self.scores[cone.groups(stretch.start)]);
            for frame in stretch {
                let groups = cone.groups(frame);
                self.reporter.tick_each(cells, 0)?;
                self.reporter.work(groups.len() * Group::COLUMNS)?;
                self.kernel.advance(frame, &mut self.scores, groups);
            }
        }
        Ok(checkpoints)
    }

    /// Follows the path from `col`, in the last frame of `cone`, to its column before the first.
    fn back(&mut self, cone: &Cone, mut checkpoints: &[Group], mut col: usize) -> Result<usize> {
        for frames in cone.stretches().rev() {
            let groups = cone.groups(frames.start);
            let kept;
            (checkpoints, kept) = checkpoints.split_at(checkpoints.len() - groups.len());
            let before = |group: usize| kept.get(group - groups.start).unwrap_or(&Group::UNREACHED);
            if frames.len() == 1 {
                self.path[frames.start] = col;
                let score = |col: usize| before(col / Group::COLUMNS).score(col);
                col = self.kernel.source(frames.start, col, score);
                continue;
            }
            let narrower = Cone { frames, ends: col..=col };
            for group in narrower.groups(narrower.frames.start).start..=col / Group::COLUMNS {
                self.scores[group] = *before(group);
            }
            let checkpoints = self.sweep(&narrower, 0)?;
            col = self.back(&narrower, &checkpoints, col)?;
        }
        Ok(col)
    }
}
