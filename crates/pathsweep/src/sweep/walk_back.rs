//! Putting stretches of choices away, and bringing them back as the path is walked. See
//! [`checkpoint`](super::checkpoint).

use super::checkpoint::{Checkpoint, Saved, SavedStretch, Spilled, WatchedSpill, fingerprint};
use super::context::Context;
use super::{Sweep, input_changed};
use crate::Result;
use crate::area::Pos;
use crate::kernel::Walk;
use crate::problem::Feeds;
use crate::runtime::{Reporter, pages};
use crate::simd::BitOrder;

impl Sweep<'_> {
    pub(super) fn put_stretch_away(&mut self, reporter: &mut Reporter) -> Result<()> {
        let (history, Some(trace)) = (&mut self.history, &mut self.context.trace) else {
            return Ok(());
        };
        let store = &mut WatchedSpill { spill: &mut history.spill, reporter };
        let saved = if self.can_replay {
            let next = Checkpoint::store(&mut self.sweeper, self.context.is_float, store)?;
            Saved::Checkpoint {
                above: std::mem::replace(&mut history.above, next),
                below: fingerprint(&self.sweeper, self.context.problem, reporter)?,
            }
        } else {
            Saved::Spilled(Spilled::store(trace, store)?)
        };
        history.stretches.push(SavedStretch { rows: history.top..self.row, saved });
        history.top = self.row;
        trace.clear();
        Ok(())
    }

    /// Brings back the choices of a stretch.
    fn bring_back(
        &mut self,
        SavedStretch { rows, saved }: SavedStretch,
        feeds: &mut Feeds,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let (problem, store) =
            (self.context.problem, &mut WatchedSpill { spill: &mut self.history.spill, reporter });
        let trace = self.context.trace.get_or_insert_default();
        trace.clear();
        let (above, below) = match saved {
            Saved::Spilled(choices) => return choices.load(trace, store),
            Saved::Checkpoint { above, below } => (above, below),
        };
        self.context.blocks.trace_room = usize::MAX;
        (self.sweeper, self.context.is_float) = (above.load(problem, store)?, above.is_float);
        self.row = rows.start;
        reporter.expect(problem.open_cells(rows.end));
        Self::run_all(std::slice::from_mut(self), rows.end, feeds, reporter)?;
        if self.row != rows.end || fingerprint(&self.sweeper, problem, reporter)? != below {
            return Err(input_changed());
        }
        Ok(())
    }

    /// The best path into `cell` and `state`, from that cell back to its start, and the state there.
    pub(super) fn walk_back(
        &mut self,
        cell: Pos,
        mut state: usize,
        feeds: &mut Feeds,
        reporter: &mut Reporter,
    ) -> Result<(Vec<Pos>, usize)> {
        let problem = self.context.problem;
        let mut path = pages::with_capacity(
            cell.0 + 1 - self.context.endpoints.start.hull.rows.start
                + if problem.goes_sideways() { problem.cols } else { 0 },
        )?;
        path.push(cell);
        loop {
            let Context { trace, endpoints, backend, .. } = &mut self.context;
            let trace = trace.as_ref().expect("only a sweep with a path is walked back");
            let mut walk = Walk { problem, path, state, endpoints, order: BitOrder::of(*backend) };
            let has_begun = walk.through(trace)?.is_break();
            (path, state) = (walk.path, walk.state);
            if has_begun {
                return Ok((path, state));
            }
            let row = path[path.len() - 1].0;
            let stretch = std::iter::from_fn(|| self.history.stretches.pop())
                .find(|stretch| stretch.rows.contains(&row));
            self.bring_back(stretch.expect("a path starts within its sweep"), feeds, reporter)?;
        }
    }
}
