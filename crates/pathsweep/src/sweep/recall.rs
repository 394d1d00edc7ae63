//! Putting stretches of choices away, and bringing them back as the path is walked. See
//! [`history`](super::history).

use super::history::{Checkpoint, Kept, Spilled, Stretch, fingerprint};
use super::lanes::Context;
use super::{Sweep, input_changed};

use crate::frame::Pos;
use crate::grid::Feed;
use crate::meter::Meter;
use crate::trace::Walk;
use crate::{Result, pages};

impl Sweep<'_> {
    pub(super) fn put_stretch_away(&mut self) -> Result<()> {
        let (history, Some(trace)) = (&mut self.history, &mut self.context.trace) else {
            return Ok(());
        };
        let kept = if self.can_replay {
            let next =
                Checkpoint::store(&mut self.lanes, self.context.is_float, &mut history.shelf)?;
            Kept::Checkpoint {
                above: std::mem::replace(&mut history.above, next),
                below: fingerprint(&self.lanes, self.context.course),
            }
        } else {
            let pages = trace.pages().map(|page| Spilled::store(page, &mut history.shelf));
            Kept::Spilled(pages.collect::<Result<_>>()?)
        };
        history.stretches.push(Stretch { rows: history.top..self.row, kept });
        history.top = self.row;
        trace.clear();
        Ok(())
    }

    /// Brings back the choices of a stretch.
    fn recall(
        &mut self,
        Stretch { rows, kept }: Stretch,
        feed: &mut Feed,
        meter: &mut Meter,
    ) -> Result<()> {
        let (course, shelf) = (self.context.course, &mut self.history.shelf);
        let trace = self.context.trace.get_or_insert_default();
        trace.clear();
        let (above, below) = match kept {
            Kept::Spilled(pages) => {
                return pages.into_iter().try_for_each(|page| page.load(trace.turn_page(), shelf));
            }
            Kept::Checkpoint { above, below } => (above, below),
        };
        self.context.blocks.trace_room = usize::MAX;
        (self.lanes, self.context.is_float) = (above.load(course, shelf)?, above.is_float);
        self.row = rows.start;
        meter.expect(course.open_cells(rows.end));
        Self::run_all(std::slice::from_mut(self), rows.end, feed, meter)?;
        if self.row != rows.end || fingerprint(&self.lanes, course) != below {
            return Err(input_changed());
        }
        Ok(())
    }

    /// The best path into `cell` and `state`, from that cell back to its start, and the state there.
    pub(super) fn walk_back(
        &mut self,
        cell: Pos,
        mut state: usize,
        feed: &mut Feed,
        meter: &mut Meter,
    ) -> Result<(Vec<Pos>, usize)> {
        let course = self.context.course;
        let mut path = pages::with_capacity(
            cell.0 + 1 - self.context.marks.start.rows.start
                + if course.goes_sideways() { course.cols } else { 0 },
        );
        path.push(cell);
        loop {
            let Context { trace, marks, .. } = &mut self.context;
            let trace = trace.as_mut().expect("only a sweep with a path is walked back");
            let mut walk = Walk { course, path, state, marks };
            let has_begun = walk.through(trace).is_break();
            (path, state) = (walk.path, walk.state);
            if has_begun {
                return Ok((path, state));
            }
            let row = path[path.len() - 1].0;
            let stretch = std::iter::from_fn(|| self.history.stretches.pop())
                .find(|stretch| stretch.rows.contains(&row));
            self.recall(stretch.expect("a path starts within its sweep"), feed, meter)?;
        }
    }
}
