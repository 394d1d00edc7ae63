//! Sweeping a stream on a second thread, while this one reads and parses its next rows.

use std::ops::Range;
use std::sync::mpsc::{channel, sync_channel};
use std::thread;

use super::Sweep;
use crate::Result;
use crate::crew::{finish, start};
use crate::grid::{Buffer, Feed};
use crate::meter::Meter;

/// Takes `sweeps` on to row `end` or to the end of the stream. If the system refuses a thread, it
/// leaves them where they are.
#[inline(never)]
pub(super) fn run(
    sweeps: &mut [Sweep],
    end: usize,
    feed: &mut Feed,
    meter: &mut Meter,
) -> Result<()> {
    let (course, mut row) = (sweeps[0].context.course, sweeps[0].row);
    let blocks = sweeps[0].blocks_ahead(sweeps[0].context.blocks.for_overlap());
    // Two buffers go round: the source may reuse its own as soon as it is read again.
    let (send_full, full) = sync_channel::<(Range<usize>, Buffer)>(2);
    let (send_empty, empty) = channel();
    let mut unused = vec![Buffer::new(), Buffer::new()];

    let sweep_each = move || {
        for (cols, buffer) in full {
            sweeps.iter_mut().try_for_each(|sweep| sweep.advance(cols.clone(), buffer.view()))?;
            // The reader may have finished.
            let _ = send_empty.send(buffer);
        }
        Ok(())
    };
    let read_each = move || {
        while row < end {
            let area = blocks(row..end);
            let Some(cells) = feed.window(course, area.clone())? else { break };
            // A channel closes only if the sweep has failed.
            let Some(mut buffer) = unused.pop().or_else(|| empty.recv().ok()) else { break };
            buffer.copy(cells);
            if send_full.send((area.cols, buffer)).is_err() {
                break;
            }
            row += cells.rows;
            meter.tick_each(cells.rows * cells.cols, course.rules.states.len())?;
        }
        drop(send_full);
        Ok(())
    };
    thread::scope(|scope| {
        let Some(sweeper) = start(scope, sweep_each) else { return Ok(()) };
        let read = read_each();
        // The sweep's error is in an earlier row than the reader's.
        finish(sweeper).and(read)
    })
}
