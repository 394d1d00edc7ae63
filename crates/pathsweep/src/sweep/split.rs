//! Threads that each take some of a sweep's columns. See [`Split`].

use super::lanes::{Context, Lanes, Scores, Swept, with_scores};
use super::{Front, Sweep};
use crate::crew::together;
use crate::frame::Area;
use crate::grid::Feed;
use crate::meter::Meter;
use crate::plan::Split;
use crate::trace::Trace;
use crate::{Grid, Result};

/// Takes `sweeps` through the quiet rows, or to the end of a stream.
#[inline(never)]
pub(super) fn run(
    sweeps: &mut [Sweep],
    split: &Split,
    feed: &mut Feed,
    meter: &mut Meter,
) -> Result<()> {
    let course = sweeps[0].context.course;
    while sweeps[0].row < split.quiet.end {
        let rows = sweeps[0].row..split.quiet.end.min(sweeps[0].row + split.height);
        let Some(cells) = feed.window(course, Area { rows, cols: 0..course.cols })? else { break };
        for sweep in sweeps.iter_mut() {
            sweep.advance_split(split, cells)?;
        }
        meter.tick_each(cells.rows * cells.cols, course.rules.states.len())?;
    }
    Ok(())
}

impl Sweep<'_> {
    fn advance_split(&mut self, split: &Split, cells: Grid<'_>) -> Result<()> {
        let (top, end) = (self.row, self.row + cells.rows);
        self.make_ready_for(cells)?;
        if cells.rows >= split.least_height
            && with_scores!(&mut self.lanes, scores => in_parts(&mut scores.front, &mut self.context, split, (top, cells)))
        {
            self.row = end;
        }
        // If a part met a bad cell or outgrew its lanes, or no path got through, one thread does the
        // stretch again, and so meets that just as it would have alone.
        while self.row < end {
            let Area { rows, cols } = self.next_block(end);
            self.advance(cols.clone(), cells.window(rows.start - top..rows.end - top, cols))?;
        }
        Ok(())
    }
}

/// Takes `front` through `cells`, whose first row is `top`. Gives `false`, with nothing done, unless
/// every part succeeds and some path reaches the last row.
fn in_parts<T: Swept>(
    front: &mut Front<T>,
    context: &mut Context,
    split: &Split,
    (top, cells): (usize, Grid<'_>),
) -> bool {
    let parts =
        together(split.parts, |number| one_part(front, context, (split, number), (top, cells)));
    let Some(parts) = parts.into_iter().collect::<Option<Vec<_>>>() else { return false };
    if parts.iter().all(|(front, _)| !front.is_reached(0)) {
        return false;
    }
    for (number, (part_front, part)) in parts.into_iter().enumerate() {
        front.paste(&part_front, split.owned(number));
        context.largest = context.largest.max(part.largest);
        context.in_place &= part.in_place;
        context.marks.tally.reached = context.marks.tally.reached.max(part.marks.tally.reached);
        if let Some((trace, choices)) = context.trace.as_mut().zip(part.trace) {
            trace.append(choices);
        }
    }
    true
}

fn one_part<'a, T: Swept>(
    above: &Front<T>,
    whole: &Context<'a>,
    (split, number): (&Split, usize),
    (top, cells): (usize, Grid<'_>),
) -> Option<(Front<T>, Context<'a>)> {
    let (course, end) = (whole.course, top + cells.rows);
    let widest = split.cone(number, cells.rows);
    let blocks = whole.blocks.shared_by(2 * split.parts);
    let (layout, shape) = (blocks.kernel.layout(course, false), (cells.rows, widest.len()));
    let trace =
        whole.trace.as_ref().map(|_| Trace::with_room(layout.size(course, shape, T::LANES)));
    let mut context =
        Context { blocks, marks: whole.marks.outline(), trace, is_part: true, ..*whole };
    let mut scores = Scores::new(course);
    scores.front.begin_as(above, widest);

    let mut row = top;
    while row < end {
        let cols = split.cone(number, end - row);
        let rows =
            row..end.min(row + blocks.tallest(course, cols.len(), context.in_place, T::LANES));
        let block = cells.window(rows.start - top..rows.end - top, cols.clone());
        row = rows.end;
        scores.advance(&mut context, &Area { rows, cols }, block).ok().filter(|&fits| fits)?;
        if let Some(trace) = &mut context.trace {
            trace.trust_only(split.cone(number, end - row));
        }
    }
    Some((scores.front, context))
}
