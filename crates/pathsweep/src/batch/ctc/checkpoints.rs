//! A best path from a sweep that records no choices.
//!
//! The sweep keeps its scores at a few frames. Each stretch between two of those is then swept
//! again in the same way, the last first, until the stretches are single frames. A path gains at
//! most one token in a frame, so a stretch whose end is known needs only a narrow [`Cone`] of
//! columns, and all the later sweeps cost little beside the first.
//!
//! A path that leaves tokens out may gain any number. Then the scores narrow the stretch: it cannot
//! start from a column whose score is too low to reach the one that is known at its end.

use std::ops::{Range, RangeInclusive};

use super::kernel::{CtcKernel, TokenScores};
use super::{IMPOSSIBLE, Labelling, Transcript};
use crate::Result;
use crate::runtime::{Reporter, pages};
use crate::simd::vectorize;

/// The most checkpoints of one sweep.
const CHECKPOINTS: usize = 64;
/// Shorter stretches would cost more to begin than to sweep.
const SHORTEST_STRETCH: usize = 16;

/// The cells of the `frames` that may lie on a path whose last frame is in one of the columns
/// `ends`.
struct Cone {
    frames: Range<usize>,
    ends: RangeInclusive<usize>,
    /// If paths may jump, the lowest column that one may start from.
    floor: Option<usize>,
}

impl Cone {
    /// The groups of [`TokenScores`] that hold the cone's cells in `frame`, and the cells that
    /// those come from.
    fn groups(&self, frame: usize) -> Range<usize> {
        if let Some(floor) = self.floor {
            return floor / TokenScores::COLUMNS..self.ends.end() / TokenScores::COLUMNS + 1;
        }
        let lowest = self.ends.start().saturating_sub(2 * (self.frames.end - frame));
        let highest = *self.ends.end().min(&(2 * frame + 1));
        lowest / TokenScores::COLUMNS..highest / TokenScores::COLUMNS + 1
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

/// The most groups that a sweep and all the sweeps nested within it keep at once.
fn most_kept(frames: usize, groups: usize, may_jump: bool) -> usize {
    let widest = if may_jump { groups } else { groups.min(2 * frames / TokenScores::COLUMNS + 2) };
    let within =
        (frames > CHECKPOINTS).then(|| most_kept(stretch_length(frames), groups, may_jump));
    frames.min(CHECKPOINTS) * widest + within.unwrap_or(0)
}

/// The most bytes that [`best_path`] and its kernel hold, with the path.
pub(super) fn memory((frames, columns): (usize, usize), transcript: &Transcript) -> usize {
    let groups = columns.div_ceil(TokenScores::COLUMNS);
    let peaks = if transcript.is_plain() { 0 } else { size_of::<f64>() };
    (groups + most_kept(frames, groups, !transcript.optional.is_empty())) * size_of::<TokenScores>()
        + groups * CtcKernel::GROUP_BYTES
        + frames * (size_of::<usize>() + peaks)
}

/// The best path through so many `frames` and `columns`, if one has a finite score.
pub(super) fn best_path(
    kernel: CtcKernel,
    (frames, columns): (usize, usize),
    reporter: &mut Reporter,
) -> Result<Option<Labelling>> {
    let mut scores =
        pages::filled(TokenScores::UNREACHED, columns.div_ceil(TokenScores::COLUMNS), reporter)?;
    scores[0] = TokenScores::opening();
    let (last_token, last_blank) = (columns.saturating_sub(2), columns - 1);
    let may_jump = !kernel.omissions.is_empty();
    let whole =
        Cone { frames: 0..frames, ends: last_token..=last_blank, floor: may_jump.then_some(0) };
    let mut checkpoints = Vec::new();
    pages::reserve(&mut checkpoints, most_kept(frames, scores.len(), may_jump))?;
    let mut walk =
        CheckpointWalk { kernel, reporter, scores, checkpoints, path: pages::try_zeroed(frames)? };
    walk.reporter.expect(frames as u64 * columns as u64);
    walk.sweep(&whole, columns)?;

    let score = |col: usize| walk.scores[col / TokenScores::COLUMNS].score(col);
    let end = if score(last_blank) > score(last_token) { last_blank } else { last_token };
    let jump = walk.kernel.omissions.source(last_blank, 0..columns, score);
    let jump = jump.filter(|jump| jump.score > score(end));
    let (end, total) = jump.map_or((end, score(end)), |jump| (jump.col, jump.score));
    if total == IMPOSSIBLE {
        return Ok(None);
    }
    walk.back(&whole, (end, score(end)))?;
    Ok(Some(Labelling { score: total, path: walk.path }))
}

/// The state that the first sweep and the sweeps of the walk back share.
struct CheckpointWalk<'a, 'w> {
    kernel: CtcKernel<'a>,
    reporter: &'a mut Reporter<'w>,
    scores: Vec<TokenScores>,
    /// The scores before each stretch that is still to be walked, the latest last.
    checkpoints: Vec<TokenScores>,
    /// The column of each frame, filled in from the last.
    path: Vec<usize>,
}

impl CheckpointWalk<'_, '_> {
    /// Takes the scores through `cone`, with a checkpoint before each of its stretches. Each frame
    /// counts as so many `cells` of progress.
    fn sweep(&mut self, cone: &Cone, cells: usize) -> Result<()> {
        vectorize!(self.kernel.backend, simd => {
            for stretch in cone.stretches() {
                self.checkpoints.extend_from_slice(&self.scores[cone.groups(stretch.start)]);
                for frame in stretch {
                    let groups = cone.groups(frame);
                    self.reporter.tick_each(cells, 0)?;
                    self.reporter.work(groups.len() * TokenScores::COLUMNS)?;
                    self.kernel.advance(simd, frame, &mut self.scores, groups);
                }
            }
            Ok(())
        })
    }

    /// Follows the path back from its column and score in the last frame of `cone`. Gives its
    /// column and score just before the first frame, and uses up the checkpoints of the cone's
    /// sweep.
    fn back(&mut self, cone: &Cone, (mut col, mut score): (usize, f64)) -> Result<(usize, f64)> {
        for frames in cone.stretches().rev() {
            let (first, groups) = (frames.start, cone.groups(frames.start));
            let earlier = self.checkpoints.len() - groups.len();
            let kept = &self.checkpoints[earlier..];
            let group = |at: usize| {
                kept.get(at.wrapping_sub(groups.start)).unwrap_or(&TokenScores::UNREACHED)
            };
            let before = |col: usize| group(col / TokenScores::COLUMNS).score(col);
            let known = groups.start * TokenScores::COLUMNS..col + 1;
            if frames.len() == 1 {
                self.path[first] = col;
                col = self.kernel.source((first, col), known, before);
                score = before(col);
                self.checkpoints.truncate(earlier);
            } else {
                let floor = cone.floor.map(|_| {
                    let gain = self.kernel.most_gained(frames.clone());
                    let rounding =
                        4.0 * f64::EPSILON * frames.len() as f64 * (score.abs() + gain.abs() + 1.0);
                    known
                        .clone()
                        .find(|&col| before(col) >= score - gain - rounding)
                        .unwrap_or(known.start)
                });
                let narrower = Cone { frames, ends: col..=col, floor };
                for at in narrower.groups(first).start..=col / TokenScores::COLUMNS {
                    self.scores[at] = *group(at);
                }
                self.checkpoints.truncate(earlier);
                self.sweep(&narrower, 0)?;
                (col, score) = self.back(&narrower, (col, score))?;
            }
        }
        Ok((col, score))
    }
}
