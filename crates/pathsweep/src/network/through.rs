//! The best score of a whole path through each node: the best way there, joined to the best way on.

use super::{Aim, Link, Network, OnLink, Room, SINK, SOURCE, Tree};
use crate::Result;
use crate::formula::Fault;
use crate::program::{Cause, Joining, Program, Score, Walker};
use crate::runtime::Reporter;

/// Shows `visit` each node that lies on a legal path, with the best score of one through it.
pub(crate) fn through(
    program: &Program,
    (room, reporter): (Room, &mut Reporter),
    visit: &mut dyn FnMut(u64, Score),
) -> Result<()> {
    let walker = &mut Walker::new(program);
    let there = Tree::new((program, walker), Aim::LegalPaths, room, reporter)?;
    if program.scoring.joining == Joining::Formula {
        // What the rest of a path does depends on the score so far, so each node needs its own search.
        for first in there.scores() {
            let on =
                Tree::new((program, &mut Onward { walker, first }), Aim::Sink, room, reporter)?;
            on.score(SINK).into_iter().for_each(|score| visit(first.0, score));
        }
        return Ok(());
    }
    let mut links = Vec::new();
    for (node, _) in there.scores() {
        walker.links(node, None, reporter, &mut |link| {
            room.push_link(&mut links, (link.to, Link { to: node, ..link }))
        })?;
    }
    links.sort_unstable_by_key(|&(from, link)| (from, link.to));
    let on =
        Tree::new((program, &mut Reversed { program, links }), Aim::Everything, room, reporter)?;
    for (node, rest) in on.scores() {
        let whole = there.score(node).and_then(|there| program.scoring.extend(there, rest));
        visit(node, whole.ok_or_else(|| overflow(program, node))?);
    }
    Ok(())
}

fn overflow(program: &Program, node: u64) -> crate::Error {
    program.error(Cause::Score.with(Fault::Overflow), program.place(node).0)
}

/// The paths that go on from one node, with one score.
struct Onward<'w, 'p> {
    walker: &'w mut Walker<'p>,
    first: (u64, Score),
}

impl Network for Onward<'_, '_> {
    fn node_count(&self) -> u64 {
        self.walker.node_count()
    }

    fn links(
        &mut self,
        node: u64,
        score: Option<Score>,
        reporter: &mut Reporter,
        visit: OnLink,
    ) -> Result<()> {
        match (node, self.first) {
            (SOURCE, (to, score)) => visit(Link { to, step: 0, pick: 0, cost: score, score }),
            _ => self.walker.links(node, score, reporter, visit),
        }
    }
}

/// The links turned round, so that the source stands where the sink did.
struct Reversed<'p> {
    program: &'p Program<'p>,
    /// Each link, after the node that it now leaves. They are sorted by that node.
    links: Vec<(u64, Link)>,
}

impl Network for Reversed<'_> {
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
        // The initial score is counted in the forward search, so it is left out here.
        let (node, score) = if node == SOURCE { (SINK, None) } else { (node, score) };
        let first = self.links.partition_point(|&(from, _)| from < node);
        for &(_, link) in self.links[first..].iter().take_while(|&&(from, _)| from == node) {
            let after = score
                .map_or(Some(link.cost), |score| self.program.scoring.extend(score, link.cost));
            visit(Link { score: after.ok_or_else(|| overflow(self.program, link.to))?, ..link })?;
            reporter.work(8)?;
        }
        Ok(())
    }
}
