//! Threads that each take some of a sweep's columns. See [`Split`].

use super::Split;
use crate::area::Area;
use crate::kernel::{Front, Swept, Trace};
use crate::problem::{Feeds, Window};
use crate::runtime::{Reporter, together};
use crate::sweep::Sweep;
use crate::sweep::context::Context;
use crate::sweep::lanes::with_sweeper;
use crate::sweep::sweeper::Sweeper;
use crate::{Grid, Result};

/// Takes `sweeps` through the quiet rows, or to the end of a stream.
#[inline(never)]
pub(in crate::sweep) fn run(
    sweeps: &mut [Sweep],
    split: &Split,
    feeds: &mut Feeds,
    reporter: &mut Reporter,
) -> Result<()> {
    let problem = sweeps[0].context.problem;
    while sweeps[0].row < split.quiet.end {
        let rows = sweeps[0].row..split.quiet.end.min(sweeps[0].row + split.height);
        let Some(cells) = feeds.cells.window(problem, Area { rows, cols: 0..problem.cols })? else {
            break;
        };
        for sweep in sweeps.iter_mut() {
            sweep.advance_split(split, cells, reporter)?;
        }
        reporter.tick_each(cells.rows * cells.cols, problem.states.len())?;
    }
    Ok(())
}

impl Sweep<'_> {
    fn advance_split(
        &mut self,
        split: &Split,
        cells: Grid<'_>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let (top, end) = (self.row, self.row + cells.rows);
        self.make_ready_for(cells, reporter)?;
        if cells.rows >= split.least_height
            && with_sweeper!(&mut self.lanes, scores => in_parts(&mut scores.front, &mut self.context, split, (top, cells)))
        {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("split"));
            self.row = end;
        }
        // If a part met a bad cell or outgrew its lanes, or no path got through, one thread does the
        // stretch again, and so meets that just as it would have alone.
        while self.row < end {
            let Area { rows, cols } = self.next_block(end);
            let block = cells.window(rows.start - top..rows.end - top, cols.clone());
            self.advance(&Window::plain((rows.start, cols.start), block), reporter)?;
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
    let Some(mut parts) = parts.into_iter().collect::<Option<Vec<_>>>() else { return false };
    if parts.iter_mut().all(|(front, _)| !front.is_reached(0)) {
        return false;
    }
    for (number, (part_front, part)) in parts.into_iter().enumerate() {
        front.paste(&part_front, split.owned(number));
        context.largest = context.largest.max(part.largest);
        context.in_place &= part.in_place;
        context.endpoints.findings.reached =
            context.endpoints.findings.reached.max(part.endpoints.findings.reached);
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
    let (problem, end) = (whole.problem, top + cells.rows);
    let widest = split.cone(number, cells.rows);
    let blocks = whole.blocks.shared_by(2 * split.parts);
    let (layout, shape) = (blocks.kernel.packing(problem, false), (cells.rows, widest.len()));
    let trace =
        whole.trace.as_ref().map(|_| Trace::with_room(layout.size(problem, shape, T::LANES)));
    let mut context =
        Context { blocks, endpoints: whole.endpoints.outline(), trace, is_part: true, ..*whole };
    let unwatched = &mut Reporter::new(None);
    let mut scores = Sweeper::new(problem, unwatched).ok()?;
    scores.front.begin_as(above, widest);

    let mut row = top;
    while row < end {
        let cols = split.cone(number, end - row);
        let rows =
            row..end.min(row + blocks.tallest(problem, cols.len(), context.in_place, T::LANES));
        let block = cells.window(rows.start - top..rows.end - top, cols.clone());
        row = rows.end;
        let window = Window::plain((rows.start, cols.start), block);
        scores.advance(&mut context, &window, unwatched).ok().filter(|&fits| fits)?;
        if let Some(trace) = &mut context.trace {
            trace.trust_only(split.cone(number, end - row));
        }
    }
    Some((scores.front, context))
}
