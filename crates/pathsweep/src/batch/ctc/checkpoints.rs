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
use crate::simd::vectorize;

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

/// The most groups that a sweep and all those within it keep at once.
fn most_kept(frames: usize, groups: usize) -> usize {
    let own = frames.min(CHECKPOINTS) * groups.min(2 * frames / Group::COLUMNS + 2);
    if frames <= CHECKPOINTS { own } else { own + most_kept(stretch_length(frames), groups) }
}

/// The most bytes that [`best_path`] and its kernel hold, with the path.
pub(super) fn memory((frames, columns): (usize, usize)) -> usize {
    let groups = columns.div_ceil(Group::COLUMNS);
    (groups + most_kept(frames, groups)) * size_of::<Group>()
        + groups * Kernel::GROUP_BYTES
        + frames * size_of::<usize>()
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
    let checkpoints = Vec::with_capacity(most_kept(frames, scores.len()));
    let mut walk = Walk { kernel, reporter, scores, checkpoints, path: vec![0; frames] };
    walk.reporter.expect(frames as u64 * columns as u64);
    walk.sweep(&whole, columns)?;

    let score = |col: usize| walk.scores[col / Group::COLUMNS].score(col);
    let end = if score(last_blank) > score(last_token) { last_blank } else { last_token };
    let score = score(end);
    if score <= least {
        return Ok(None);
    }
    walk.back(&whole, end)?;
    Ok(Some(Labelling { score, path: walk.path }))
}

struct Walk<'a, 'w> {
    kernel: &'a Kernel<'a>,
    reporter: &'a mut Reporter<'w>,
    scores: Vec<Group>,
    /// The scores before each stretch that is still to be walked, the latest last.
    checkpoints: Vec<Group>,
    /// The column of each frame, filled in from the last.
    path: Vec<usize>,
}

impl Walk<'_, '_> {
    /// Takes the scores through `cone`, with a checkpoint before each of its stretches. Each frame
    /// counts as so many `cells` of progress.
    fn sweep(&mut self, cone: &Cone, cells: usize) -> Result<()> {
        vectorize!(self.kernel.backend, simd => {
            for stretch in cone.stretches() {
                self.checkpoints.extend_from_slice(&self.scores[cone.groups(stretch.start)]);
                for frame in stretch {
                    let groups = cone.groups(frame);
                    self.reporter.tick_each(cells, 0)?;
                    self.reporter.work(groups.len() * Group::COLUMNS)?;
                    self.kernel.advance(simd, frame, &mut self.scores, groups);
                }
            }
            Ok(())
        })
    }

    /// Follows the path from `col`, in the last frame of `cone`, to its column before the first.
    /// It uses up the checkpoints of that cone's sweep.
    fn back(&mut self, cone: &Cone, mut col: usize) -> Result<usize> {
        for frames in cone.stretches().rev() {
            let (first, groups) = (frames.start, cone.groups(frames.start));
            let earlier = self.checkpoints.len() - groups.len();
            let kept = &self.checkpoints[earlier..];
            let before = |group: usize| kept.get(group - groups.start).unwrap_or(&Group::UNREACHED);
            if frames.len() == 1 {
                self.path[first] = col;
                col = self.kernel.source(first, col, |col| before(col / Group::COLUMNS).score(col));
                self.checkpoints.truncate(earlier);
            } else {
                let narrower = Cone { frames, ends: col..=col };
                for group in narrower.groups(first).start..=col / Group::COLUMNS {
                    self.scores[group] = *before(group);
                }
                self.checkpoints.truncate(earlier);
                self.sweep(&narrower, 0)?;
                col = self.back(&narrower, col)?;
            }
        }
        Ok(col)
    }
}
