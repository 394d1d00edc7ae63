//! Every step out of every node that a path reaches, as the entries of a table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use crate::area::Pos;
use crate::error::{Phrase, phrase};
use crate::explain::limits::{can_show, too_large};
use crate::explain::{Candidate, Closing, End, Path, RuledOut, TableEntry, Working};
use crate::network::{Aim, Room, Survey, Tree};
use crate::program::{Cause, Joining, Landing, Program, Refusal, Route, Score, Walker};
use crate::runtime::Reporter;
use crate::{ErrorKind, Result};

/// Past this many steps, even an abridged table takes too long to work out.
const MOST_STEPS: usize = 1 << 18;

pub(super) struct NodeTable<'p> {
    program: &'p Program<'p>,
    pub can_loop: bool,
    /// The entry of each node. Entries and candidates still use the program's own layer numbers.
    entries: BTreeMap<u64, TableEntry>,
    /// What a path that stops at each of these nodes scores, and how it closes.
    ends: BTreeMap<u64, (Result<crate::Number, RuledOut>, Option<Closing>)>,
    scores: HashMap<u64, Score>,
}

impl<'p> NodeTable<'p> {
    /// Builds the table, and adds to `reasons` each reason for which a formula rules a step out.
    pub fn new(
        program: &'p Program<'p>,
        reasons: &mut Vec<Phrase>,
        (room, reporter): (Room, &mut Reporter),
    ) -> Result<Self> {
        let walker = &mut Walker::new(program);
        // Nodes that lead to no end are shown too, unless every loop lies among those nodes.
        let has_loop = Survey::new(walker, false, room, reporter)?.on_loop.is_some();
        let legal = Survey::new(walker, true, room, reporter)?;
        let is_whole = !has_loop || legal.on_loop.is_some() || legal.order.is_empty();
        let (tree, is_whole) = match Tree::new((program, walker), Aim::Everything, room, reporter) {
            Ok(tree) if is_whole => (tree, true),
            Err(error) if error.kind() != ErrorKind::Loop => return Err(error),
            _ => (Tree::new((program, walker), Aim::LegalPaths, room, reporter)?, false),
        };
        let scores: HashMap<_, _> =
            tree.scores().filter(|&(node, _)| is_whole || legal.number(node).is_some()).collect();
        let steps = (scores.len() + program.shape.0 * program.shape.1) * program.steps.len();
        if steps.saturating_mul(program.picks as usize) > MOST_STEPS {
            return Err(too_large(phrase!(
                "paths can take over {most} different steps",
                most = MOST_STEPS
            )));
        }
        let entry = |(&node, &score): (&u64, &Score)| {
            let (cell, layer) = program.place(node);
            let score = Some(program.scoring.report(score));
            (
                node,
                TableEntry {
                    cell,
                    layer: layer as usize,
                    score,
                    candidates: Vec::new(),
                    winner: None,
                },
            )
        };
        let (entries, can_loop) =
            (scores.iter().map(entry).collect(), has_loop && is_whole || legal.on_loop.is_some());
        let mut table = Self { program, can_loop, entries, ends: BTreeMap::new(), scores };
        table.add_starts(walker, reasons);
        for node in
            Vec::from_iter(table.entries.iter().filter(|it| it.1.score.is_some()).map(|it| *it.0))
        {
            table.add_steps(node, walker, reasons);
        }
        Ok(table)
    }

    fn add_starts(&mut self, walker: &mut Walker, reasons: &mut Vec<Phrase>) {
        let program = self.program;
        for cell in program.problem.start.cells().map(|cell| program.turned(cell)) {
            for pick in 0..walker.first_picks() {
                let mut candidate = self.candidate(program.initial, pick);
                candidate.picks.retain(|_| program.opens_with_step());
                candidate.before = candidate.before.filter(|_| {
                    program.formulas.initial.is_some() || program.formulas.combine.is_some()
                });
                self.offer(
                    (cell, 0),
                    candidate,
                    (program.initial, walker.begin(cell, pick, true)),
                    reasons,
                );
            }
        }
    }

    fn add_steps(&mut self, node: u64, walker: &mut Walker, reasons: &mut Vec<Phrase>) {
        let (program, score) = (self.program, self.scores[&node]);
        let (from, layer) = program.place(node);
        for &(number, state) in walker.stand(from, layer, Some(score)) {
            for pick in 0..program.picks {
                let step = &program.steps[number];
                walker.pick(pick);
                let Ok((offset, cell)) = walker.aim(step) else { continue };
                let source = Candidate {
                    by: Some(step.by),
                    from: Some(from),
                    layer: Some(layer as usize),
                    ..self.candidate(score, pick)
                };
                self.offer(
                    (cell, layer),
                    source,
                    (score, walker.enter((step, state), offset, cell)),
                    reasons,
                );
            }
        }
        if program.is_end(from)
            && program.layers.waypoints.get(layer) == program.layers.waypoints.high()
        {
            let ending = |pick| {
                let (cost, closing) = match program.closings.is_empty() {
                    true => (walker.stop(pick)?, None),
                    false => walker
                        .close(pick)
                        .map(|(cost, number)| (cost, Some(program.closings[number].by)))?,
                };
                let closing = closing.map(|by| Closing { by, cost: program.scoring.report(cost) });
                Ok((program.scoring.extend(score, cost).ok_or(Cause::Score)?, closing))
            };
            let picks = if program.closings.is_empty() { 1 } else { program.picks };
            let best = (0..picks)
                .map(ending)
                .min_by_key(|ending: &Result<_, Refusal>| ending.map_or(Score::NONE, |it| it.0));
            let end = match best.expect("there is a pick") {
                _ if !walker.is_at_end() => (Err(RuledOut::RunTooShort), None),
                Ok((score, closing)) => (Ok(program.scoring.report(score)), closing),
                Err(refusal) => (Err(self.ruled_out(refusal, reasons)), None),
            };
            self.ends.insert(node, end);
        }
    }

    /// A candidate with this `pick`, from the score `before`. It describes a start until the caller
    /// gives it a move, and its own score is yet to be filled in.
    fn candidate(&self, before: Score, pick: u32) -> Candidate {
        let Program { scoring, choices, .. } = self.program;
        Candidate {
            by: None,
            from: None,
            layer: None,
            through: Vec::new(),
            before: (scoring.joining != Joining::Worst || before != scoring.neutral())
                .then(|| scoring.report(before)),
            grid_penalty: None,
            is_turn: false,
            picks: choices.iter().map(|choice| choice.get(pick.into())).collect(),
            term: None,
            score: Err(RuledOut::Overflow),
        }
    }

    /// Adds `candidate` to the entry that its `step` lands in. A step that is ruled out lands in no
    /// layer, so it is listed under the cell's entry for the layer that it left, or else under the
    /// cell's first entry.
    fn offer(
        &mut self,
        (cell, layer): (Pos, u64),
        mut candidate: Candidate,
        (before, step): (Score, Result<Landing, Refusal>),
        reasons: &mut Vec<Phrase>,
    ) {
        let (program, scoring) = (self.program, self.program.scoring);
        let entry = match step {
            Ok(landing) => {
                let is_scored = candidate.by.is_some() || program.opening.cost.is_some();
                candidate.term = is_scored.then(|| scoring.report(landing.cost));
                candidate.score = scoring
                    .extend(before, landing.cost)
                    .map(|it| scoring.report(it))
                    .ok_or(RuledOut::Overflow);
                self.entries.get_mut(&program.node(cell, landing.layer))
            }
            Err(refusal) if matches!(refusal.cause, Cause::Wall | Cause::Closed) => None,
            Err(refusal) => {
                candidate.score = Err(self.ruled_out(refusal, reasons));
                let (same, nodes) = (
                    program.node(cell, layer),
                    program.node(cell, 0)..program.node(cell, program.layers.count),
                );
                let first = self.entries.range(nodes).next().map(|(&node, _)| node);
                let node = first.filter(|_| !self.entries.contains_key(&same)).unwrap_or(same);
                let unreached = TableEntry {
                    cell,
                    layer: layer as usize,
                    score: None,
                    candidates: Vec::new(),
                    winner: None,
                };
                Some(self.entries.entry(node).or_insert(unreached))
            }
        };
        entry
            .into_iter()
            .zip([candidate])
            .for_each(|(entry, candidate)| entry.candidates.push(candidate));
    }

    fn ruled_out(&self, refusal: Refusal, reasons: &mut Vec<Phrase>) -> RuledOut {
        match refusal.cause {
            Cause::OffGrid => RuledOut::NotClosed,
            Cause::Reversal => RuledOut::Reversal,
            Cause::CutsCorner => RuledOut::CutsCorner,
            Cause::Score => RuledOut::Forbidden,
            _ => {
                let reason = self.program.reason(refusal);
                reasons.extend((!reasons.contains(&reason)).then(|| reason.clone()));
                RuledOut::Formula(
                    reasons.iter().position(|known| *known == reason).unwrap_or_default(),
                )
            }
        }
    }

    fn source(&self, candidate: &Candidate) -> Option<u64> {
        Some(self.program.node(candidate.from?, candidate.layer? as u64))
    }

    /// The nodes in the order in which they are shown. If paths can loop, that is the order in
    /// which a search settles them. If not, each node comes after all that lead to it, with ties in
    /// reading order.
    fn order(&self) -> Vec<u64> {
        let (mut onward, mut awaited) = (HashMap::<u64, Vec<u64>>::new(), HashMap::new());
        for (&node, entry) in &self.entries {
            let is_awaited = |candidate: &&Candidate| match self.can_loop {
                true => entry.score.is_some_and(|score| candidate.score == Ok(score)),
                false => candidate.score.is_ok(),
            };
            let sources: Vec<_> =
                entry.candidates.iter().filter(is_awaited).map(|it| self.source(it)).collect();
            sources
                .iter()
                .flatten()
                .for_each(|&source| onward.entry(source).or_default().push(node));
            // A search waits for just one of a node's best predecessors. A table waits for every
            // one.
            let count = if self.can_loop {
                usize::from(!sources.is_empty() && !sources.contains(&None))
            } else {
                sources.iter().flatten().count()
            };
            awaited.insert(node, count);
        }
        let rank = |node: u64| {
            let score = self.scores.get(&node).copied().unwrap_or(Score::NONE);
            Reverse((if self.can_loop { score } else { Score::ZERO }, node))
        };
        let mut ready: BinaryHeap<_> =
            awaited.iter().filter(|it| *it.1 == 0).map(|it| rank(*it.0)).collect();
        let mut order = Vec::new();
        while let Some(Reverse((_, node))) = ready.pop() {
            order.push(node);
            for next in onward.get(&node).into_iter().flatten() {
                let count = awaited.get_mut(next).expect("every entry has a count");
                ready.extend((*count == 1).then(|| rank(*next)));
                *count = count.saturating_sub(1);
            }
        }
        order
    }

    /// The working, whose path is this `route`.
    pub fn working(&self, route: Option<&Route>) -> Working {
        let order = self.order();
        let index: HashMap<_, _> = order.iter().copied().zip(0_usize..).collect();
        let mut entries: Vec<_> = order.iter().map(|node| self.entries[node].clone()).collect();
        for (place, entry) in entries.iter_mut().enumerate() {
            entry.candidates.sort_by_key(|candidate| candidate.by);
            let wins = |candidate: &Candidate| {
                entry.score.is_some_and(|score| candidate.score == Ok(score))
                    && self.source(candidate).is_none_or(|source| index[&source] < place)
            };
            entry.winner = entry.candidates.iter().position(wins);
        }
        let path = route.map(|Route { score, visits }| {
            for (visit, &(node, pick)) in visits.iter().enumerate() {
                let (before, picks) = (
                    visit.checked_sub(1).map(|it| visits[it].0),
                    self.candidate(*score, pick).picks,
                );
                let entry = &mut entries[index[&node]];
                let is_taken = |candidate: &Candidate| {
                    self.source(candidate) == before
                        && candidate.score.ok() == entry.score
                        && (candidate.picks.is_empty() || candidate.picks == picks)
                };
                entry.winner = entry.candidates.iter().position(is_taken).or(entry.winner);
            }
            Path {
                score: self.program.scoring.report(*score),
                entries: visits.iter().map(|(node, _)| index[node]).collect(),
                closing: visits.last().and_then(|(node, _)| self.ends[node].1),
            }
        });
        Working {
            goal: self.program.scoring.goal,
            ends: self
                .ends
                .iter()
                .map(|(node, &(score, _))| End { entry: index[node], score })
                .collect(),
            entries,
            is_abridged: false,
            starts: Vec::new(),
            only_start: None,
            path,
            counts: None,
        }
    }
}

/// Whether every entry of `working` can be shown.
pub(super) fn fits(working: &Working) -> bool {
    let layers: HashSet<_> = working.entries.iter().map(|entry| entry.layer).collect();
    can_show(layers.len(), working.entries.len())
}

/// Gives `working` as it is if it can be shown whole. Otherwise only each cell's best entry and the
/// entries on the path are kept.
pub(super) fn abridged(mut working: Working) -> Working {
    if fits(&working) {
        return working;
    }
    let sign = if working.goal == crate::Goal::Max { -1.0 } else { 1.0 };
    let mut best = HashMap::new();
    for (index, entry) in working.entries.iter().enumerate() {
        let offer = (entry.score.map_or(f64::INFINITY, |score| sign * score.to_f64()), index);
        best.entry(entry.cell)
            .and_modify(|best| *best = if offer < *best { offer } else { *best })
            .or_insert(offer);
    }
    let on_path = working.path.iter().flat_map(|path| path.entries.clone());
    let mut kept: Vec<_> = best.into_values().map(|(_, index)| index).chain(on_path).collect();
    kept.sort_unstable();
    kept.dedup();
    let renumbered =
        |entry: &mut usize| kept.binary_search(entry).map(|index| *entry = index).is_ok();
    working.ends.retain_mut(|end| renumbered(&mut end.entry));
    working.path.iter_mut().for_each(|path| path.entries.retain_mut(renumbered));
    let entries = kept.iter().map(|&index| working.entries[index].clone()).collect();
    Working { entries, is_abridged: true, ..working }
}
