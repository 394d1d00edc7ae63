//! Counting paths. The best paths are counted as all the paths of a network that has only those.

use std::collections::HashMap;

use super::best::improving;
use super::fold::fold;
use super::survey::Survey;
use super::{Aim, Link, Network, OnLink, Room, SINK, SOURCE, Tree, loop_through};
use crate::algebra::Algebra;
use crate::error::phrase;
use crate::program::{Joining, Program, Score, Walker};
use crate::runtime::Reporter;
use crate::{Error, ErrorKind, Result};

/// The value of all the legal paths, or of only the best.
pub(crate) fn count<A: Algebra<f64>>(
    program: &Program,
    (algebra, only_best): (&A, bool),
    (room, reporter): (Room, &mut Reporter),
) -> Result<A::Value> {
    let mut walker = Walker::new(program);
    let mut network: Box<dyn Network> = match only_best {
        false => Box::new(walker),
        true => {
            let tree = Tree::new((program, &mut walker), Aim::LegalPaths, room, reporter)?;
            let Some(best) = tree.score(SINK) else { return Ok(algebra.no_path()) };
            match program.scoring.joining {
                Joining::Formula => Box::new(ByScore::new(walker, best, room, reporter)?),
                _ => Box::new(BestLinks { walker, tree, best }),
            }
        }
    };
    let survey = Survey::new(&mut *network, true, room, reporter)?;
    if let Some(node) = survey.on_loop {
        return Err(endless(program, network.inner(node), only_best));
    }
    let mut values = fold((program, &mut *network), (&survey, false), algebra, (room, reporter))?;
    Ok(survey.number(SINK).map_or_else(|| algebra.no_path(), |sink| values.swap_remove(sink)))
}

#[cold]
fn endless(program: &Program, node: u64, only_best: bool) -> Error {
    let cause = match only_best {
        true => phrase!("{cause} at no cost, so there is no end to the `best` paths"),
        false => phrase!("{cause}, so there is no end to the paths"),
    };
    let error = Error::saying(ErrorKind::Loop, cause.with("cause", loop_through(program, node)));
    let error = if only_best { error } else { error.suggest("count only the best", "best", true) };
    error.advise("rule the loop out with `allow`")
}

/// A network of only the links that a best path may take. Under a sum, those are the links that
/// earn the best score into their node. Under `combine worst`, they are those that cost no more
/// than the best whole path.
struct BestLinks<'p> {
    walker: Walker<'p>,
    tree: Tree,
    best: Score,
}

impl Network for BestLinks<'_> {
    fn node_count(&self) -> u64 {
        self.walker.node_count()
    }

    fn links(
        &mut self,
        node: u64,
        _: Option<Score>,
        reporter: &mut Reporter,
        visit: OnLink,
    ) -> Result<()> {
        let is_sum = self.walker.program.scoring.joining == Joining::Sum;
        self.walker.links(node, self.tree.score(node), reporter, &mut |link| {
            let best_there = self.tree.score(link.to);
            let is_best =
                if is_sum { best_there == Some(link.score) } else { link.score <= self.best };
            if is_best && best_there.is_some() { visit(link) } else { Ok(()) }
        })
    }
}

/// A node for each score that a path can have at a node of the program. Under a formula in `combine`
/// a best path need not be the best so far at each of its nodes, so all the scores are needed.
struct ByScore<'p> {
    walker: Walker<'p>,
    survey: Survey,
    best: Score,
    pairs: Vec<(u64, Score)>,
    numbers: HashMap<(u64, Score), u64>,
    room: Room,
}

impl<'p> ByScore<'p> {
    fn new(
        mut walker: Walker<'p>,
        best: Score,
        room: Room,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let survey = Survey::new(&mut walker, true, room, reporter)?;
        Ok(Self { walker, survey, best, pairs: Vec::new(), numbers: HashMap::new(), room })
    }
}

impl Network for ByScore<'_> {
    fn node_count(&self) -> u64 {
        1 << 62
    }

    fn inner(&self, node: u64) -> u64 {
        self.pairs[node as usize].0
    }

    fn links(
        &mut self,
        node: u64,
        _: Option<Score>,
        reporter: &mut Reporter,
        visit: OnLink,
    ) -> Result<()> {
        let program = self.walker.program;
        let (node, score) =
            if node >= SINK { (node, program.initial) } else { self.pairs[node as usize] };
        self.walker.links(node, Some(score), reporter, &mut |link| {
            match self.survey.on_loop {
                _ if self.survey.number(link.to).is_none() => return Ok(()),
                _ if link.to == SINK => {
                    return if link.score == self.best { visit(link) } else { Ok(()) };
                }
                Some(on_loop) if link.score < score && node != SOURCE => {
                    return Err(improving(program, on_loop, link.to));
                }
                // With a loop no step improves the score, so this path can no longer be a best one.
                Some(_) if link.score > self.best => return Ok(()),
                _ => {}
            }
            let to = *self.numbers.entry((link.to, link.score)).or_insert(self.pairs.len() as u64);
            if to == self.pairs.len() as u64 {
                self.room.push_link(&mut self.pairs, (link.to, link.score))?;
            }
            visit(Link { to, ..link })
        })
    }
}
