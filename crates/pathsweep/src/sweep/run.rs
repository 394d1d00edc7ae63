//! Feeding a sweep its blocks, on one thread or through a [`pipeline`].

use std::ops::Range;

use super::Sweep;
use super::blocks::Blocks;
use super::context::Context;
use super::pipeline;
use crate::Result;
use crate::area::Area;
use crate::problem::{Feed, Feeds};
use crate::runtime::Reporter;

impl<'a> Sweep<'a> {
    /// The block that this sweep would take next, if it may go as far as row `end`.
    pub fn next_block(&self, end: usize) -> Area {
        let Context { problem, blocks, endpoints, in_place, .. } = &self.context;
        blocks.next(problem, endpoints, self.row..end, *in_place, self.sweeper.lanes())
    }

    /// Like [`Self::next_block`], as a function of the rows that are left. Threads use it to cut
    /// `blocks` before this sweep has come to them.
    pub(super) fn blocks_ahead(&self, blocks: Blocks) -> impl Fn(Range<usize>) -> Area + use<'a> {
        let Context { problem, ref endpoints, in_place, .. } = self.context;
        let (endpoints, lanes) = (endpoints.outline(), self.sweeper.lanes());
        move |rows| blocks.next(problem, &endpoints, rows, in_place, lanes)
    }

    /// Takes all of `sweeps`, which are at the same row, on to row `end` or to the end of a stream.
    pub fn run_all(
        sweeps: &mut [Self],
        end: usize,
        feeds: &mut Feeds,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let Self { context: Context { problem, blocks, .. }, threads, row, .. } = &sweeps[0];
        if let Feed::Lazy(costs) = &feeds.cells {
            let threads = pipeline::threads_to_use(
                *threads,
                (problem, blocks),
                costs.grid.work(),
                end.saturating_sub(*row),
            );
            if threads > 1 {
                pipeline::run(sweeps, (end, threads), costs, reporter)?;
            }
        }
        // This takes all the rows, or any that the pipeline left.
        while sweeps[0].row < end {
            let problem = sweeps[0].context.problem;
            let Some(window) = feeds.window_to_stage(problem, sweeps[0].next_block(end))? else {
                break;
            };
            for sweep in sweeps.iter_mut() {
                sweep.advance(&window, reporter)?;
            }
            reporter
                .tick_each(window.area.rows.len() * window.area.cols.len(), problem.states.len())?;
        }
        Ok(())
    }
}
