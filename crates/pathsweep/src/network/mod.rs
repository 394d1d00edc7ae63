//! The general engines for formulas. They know only the links out of a node, and keep only the nodes
//! that they reach. So they serve jumps, loops that depend on the data, and states too many to list.
//!
//! Every path runs from one [`SOURCE`], which has a link to each start, to one [`SINK`].

mod best;
mod breadth_first;
mod count;
mod exhaustive;
mod fold;
mod memo;
mod reached;
mod survey;
mod through;

pub(crate) use best::{Aim, Tree};
pub(crate) use breadth_first::breadth_first;
pub(crate) use count::count;
pub(crate) use exhaustive::exhaustive;
pub(crate) use fold::soft;
pub(crate) use memo::count_by_memo;
pub(crate) use reached::{Reached, Room};
pub(crate) use survey::Survey;
pub(crate) use through::through;

use crate::Result;
use crate::error::{Phrase, phrase};
use crate::formula::Fault;
use crate::program::{Cause, Landing, Program, Score, Walker};
use crate::runtime::Reporter;

pub(crate) const SOURCE: u64 = u64::MAX;
pub(crate) const SINK: u64 = u64::MAX - 1;

/// A legal step out of a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub to: u64,
    /// The number of its step among the program's. It is 0 out of the source, and into the sink.
    pub step: usize,
    pub pick: u32,
    pub cost: Score,
    /// The score after the step. If no score before it was given, this is just the cost.
    pub score: Score,
}

/// A callback that is given each link out of a node.
pub(crate) type OnLink<'v> = &'v mut dyn FnMut(Link) -> Result<()>;

/// A graph that is known only by the links out of each node.
pub(crate) trait Network {
    /// Apart from the source and the sink, nodes are numbered below this.
    fn node_count(&self) -> u64;

    /// The program's node that a `node` of this network stands for.
    fn inner(&self, node: u64) -> u64 {
        node
    }

    /// Shows `visit` each link out of `node`, for a path that has this `score` there.
    fn links(
        &mut self,
        node: u64,
        score: Option<Score>,
        reporter: &mut Reporter,
        visit: OnLink,
    ) -> Result<()>;
}

impl Network for Walker<'_> {
    fn node_count(&self) -> u64 {
        self.program.node_count()
    }

    fn links(
        &mut self,
        node: u64,
        score: Option<Score>,
        reporter: &mut Reporter,
        visit: OnLink,
    ) -> Result<()> {
        let program = self.program;
        let link = |to, (step, pick), Landing { cell, cost, .. }| -> Result<Link> {
            let after = score.map_or(Some(cost), |score| program.scoring.extend(score, cost));
            let score =
                after.ok_or_else(|| program.error(Cause::Score.with(Fault::Overflow), cell))?;
            Ok(Link { to, step, pick, cost, score })
        };
        if node == SOURCE {
            for cell in program.problem.start.cells().map(|cell| program.turned(cell)) {
                for pick in 0..self.first_picks() {
                    let step = self.begin(cell, pick, score.is_some());
                    if let Some(landing) = self.legal(step)? {
                        visit(link(program.node(cell, landing.layer), (0, pick), landing)?)?;
                    }
                    reporter.work(program.work)?;
                }
            }
        } else if node != SINK {
            let (cell, layer) = program.place(node);
            let ways = self.stand(cell, layer, score);
            for pick in 0..program.picks {
                self.pick(pick);
                for &way in ways {
                    let step = self.take(way);
                    if let Some(landing) = self.legal(step)? {
                        visit(link(
                            program.node(landing.cell, landing.layer),
                            (way.0, pick),
                            landing,
                        )?)?;
                    }
                }
                reporter.work(program.work * (1 + ways.len()))?;
            }
            for pick in 0..if self.is_at_end() { self.last_picks() } else { 0 } {
                let step = self.stop(pick);
                if let Some(cost) = self.legal(step)? {
                    visit(link(SINK, (0, pick), Landing { cell, layer, cost })?)?;
                }
                reporter.work(program.work)?;
            }
        }
        Ok(())
    }
}

/// The start of a message about a loop through this `node`.
fn loop_through(program: &Program, node: u64) -> Phrase {
    let ((row, col), _) = program.place(node);
    phrase!("a path can loop through the cell at row {row}, column {col}", row = row, col = col)
}
