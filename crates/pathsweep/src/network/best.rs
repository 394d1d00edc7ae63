//! The best score into each node.
//!
//! Where moves can loop, Dijkstra's search is tried first, and is right if it meets no step that
//! improves a score. Otherwise a survey finds the nodes that lie on a legal path. With no loop among
//! them, they are taken in order. With one, the search is run again on them alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::survey::Survey;
use super::{Link, Network, Reached, Room, SINK, SOURCE, loop_through};
use crate::error::phrase;
use crate::program::{Program, Route, Score};
use crate::runtime::Reporter;
use crate::{Error, ErrorKind, Result};

/// Which scores must be right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Sink,
    /// The scores of all the nodes on a legal path.
    LegalPaths,
    /// The scores of all the nodes that a start leads to.
    Everything,
}

/// The best paths from the source.
pub(crate) struct Tree {
    pub reached: Reached,
    best: Vec<BestWay>,
}

/// The best way into a node so far.
#[derive(Clone, Copy)]
struct BestWay {
    score: Score,
    /// The number of the node before.
    from: u32,
    pick: u32,
    /// The [`rank`] that breaks ties: 0 for starting here, or else one more than the move's index.
    rank: u8,
}

const UNREACHED: BestWay = BestWay { score: Score::NONE, from: 0, pick: 0, rank: u8::MAX };

impl Tree {
    pub fn new(
        (program, network): (&Program, &mut dyn Network),
        aim: Aim,
        room: Room,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let stops_early = aim == Aim::Sink && program.never_improves();
        if program.problem.machine.can_loop()
            && let Ok(tree) = Self::search((program, network), (None, stops_early), room, reporter)?
        {
            return Ok(tree);
        }
        let survey = Survey::new(network, aim != Aim::Everything, room, reporter)?;
        let Some(node) = survey.on_loop else {
            return Self::in_order((program, network), survey, reporter);
        };
        Self::search((program, network), (Some(&survey), false), room, reporter)?
            .map_err(|improved| improving(program, node, improved))
    }

    /// Dijkstra's search, over the nodes that count in the `survey` if there is one. If it meets a
    /// step that improves the score, it stops, and the inner `Err` is the node that the step
    /// enters.
    fn search(
        (program, network): (&Program, &mut dyn Network),
        (survey, stops_early): (Option<&Survey>, bool),
        room: Room,
        reporter: &mut Reporter,
    ) -> Result<Result<Self, u64>> {
        let mut reached = Reached::new(network.node_count(), room)?;
        reached.add(SOURCE)?;
        let mut best = vec![BestWay { score: program.initial, ..UNREACHED }];
        // Of equal scores the earlier found comes first, which crosses a plateau by few steps.
        let mut queue = BinaryHeap::from([Reverse((program.initial, 0_u32))]);
        while let Some(Reverse((score, from))) = queue.pop() {
            let (node, mut improved) = (reached.nodes[from as usize], None);
            if score > best[from as usize].score {
                continue;
            } else if node == SINK && stops_early {
                break;
            }
            network.links(node, Some(score), reporter, &mut |link| {
                if survey.is_some_and(|survey| survey.number(link.to).is_none()) {
                    return Ok(());
                } else if link.score < score && node != SOURCE && link.to != SINK {
                    improved = Some(link.to);
                }
                let (number, is_new) = reached.add(link.to)?;
                best.extend(is_new.then_some(UNREACHED));
                if link.score < best[number].score {
                    best[number] = BestWay { score: link.score, from, pick: link.pick, rank: 0 };
                    if queue.len() == queue.capacity() {
                        room.afford_links(queue.len(), size_of::<(Score, u32)>())?;
                    }
                    queue.push(Reverse((link.score, number as u32)));
                }
                Ok(())
            })?;
            if let Some(node) = improved {
                return Ok(Err(node));
            }
        }
        Ok(Ok(Self { reached, best }))
    }

    /// The textbook table. Ties go to starting here, then to the earlier move, then to the lower node.
    fn in_order(
        (program, network): (&Program, &mut dyn Network),
        survey: Survey,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let nodes = &survey.reached.nodes;
        let mut best = vec![UNREACHED; nodes.len()];
        best[0].score = program.initial;
        let key = |way: BestWay| (way.score, way.rank, nodes[way.from as usize], way.pick);
        for &from in &survey.order {
            let node = nodes[from as usize];
            network.links(node, Some(best[from as usize].score), reporter, &mut |link| {
                let way = BestWay {
                    score: link.score,
                    from,
                    pick: link.pick,
                    rank: rank(program, node, link),
                };
                if let Some(number) = survey.number(link.to).filter(|&to| key(way) < key(best[to]))
                {
                    best[number] = way;
                }
                Ok(())
            })?;
        }
        Ok(Self { reached: survey.reached, best })
    }

    /// The best score into a node, if it has one.
    #[inline]
    pub fn score(&self, node: u64) -> Option<Score> {
        Some(self.best[self.reached.number(node)?].score).filter(|&score| score != Score::NONE)
    }

    /// Each node that has a score, with that score. The source and the sink are left out.
    pub fn scores(&self) -> impl Iterator<Item = (u64, Score)> {
        let all = self.reached.nodes.iter().zip(&self.best).map(|(&node, best)| (node, best.score));
        all.filter(|&(node, score)| node < SINK && score != Score::NONE)
    }

    /// The best path, if there is one.
    pub fn route(&self, program: &Program) -> Option<Route> {
        let (score, last) = (self.score(SINK)?, self.best[self.reached.number(SINK)?]);
        let before =
            |&number: &usize| Some(self.best[number].from as usize).filter(|&from| from != 0);
        let numbers = std::iter::successors(Some(last.from as usize), before);
        let mut visits: Vec<_> =
            numbers.map(|number| (self.reached.nodes[number], self.best[number].pick)).collect();
        visits.reverse();
        if !program.closings.is_empty() {
            visits[0].1 = last.pick;
        }
        Some(Route { score, visits })
    }
}

/// The place of a link out of `node` among the ways into the next, in the order that breaks ties.
pub(super) fn rank(program: &Program, node: u64, link: Link) -> u8 {
    if node == SOURCE || link.to == SINK { 0 } else { 1 + program.steps[link.step].by as u8 }
}

/// The error for a loop through the node `on_loop`, when a step into the node `improved` improves
/// the score.
#[cold]
pub(super) fn improving(program: &Program, on_loop: u64, improved: u64) -> Error {
    let ((row, col), _) = program.place(improved);
    let cause = phrase!(
        "{cause}, so no step may improve the score, but one into row {row}, column {col} does",
        cause = loop_through(program, on_loop),
        row = row,
        col = col
    );
    Error::saying(ErrorKind::Loop, cause)
        .advise("rule the loop out with `allow`, or count the steps in a `state`")
        .at((row, col))
}
