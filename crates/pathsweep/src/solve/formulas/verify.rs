//! Judging a user's cells under formulas, with the best states and choices that they allow.

use std::collections::BTreeMap;

use super::{Ends, ask};
use crate::area::Pos;
use crate::error::{Phrase, phrase};
use crate::formula::Fault;
use crate::program::{Cause, Joining, Landing, Program, Refusal, Score, Walker};
use crate::rules::illegal_step;
use crate::runtime::Reporter;
use crate::{Error, ErrorKind, Input, Number, Place, Result, Solver, Sum, Verdict};

pub(in crate::solve) fn verify(
    solver: &Solver,
    input: Input,
    path: &[Pos],
) -> Result<Vec<Verdict>> {
    ask(
        (&solver.path(false), input, Ends::Needed),
        Some(&|solver, input| solver.verify(input, path)),
        |inquiry| {
            let mut verdicts = Vec::new();
            for &goal in inquiry.rules.goal.each() {
                let (program, room) = inquiry.program(goal)?;
                // Bad input is reported before a bad path.
                let best = inquiry.best(&program, room)?.1;
                let (score, size) = PathCheck::new(&program, path).score(inquiry.reporter)?;
                let best = best.map_or(score, |best| best.score);
                let precision = match (program.scoring.sum, program.scoring.joining) {
                    (None, _) | (_, Joining::Worst) => 0.0,
                    (Some(Sum::F32), _) => f32::EPSILON.into(),
                    (Some(Sum::F64), _) => f64::EPSILON,
                };
                let (tolerance, [score, best]) = (
                    path.len() as f64 * size * precision,
                    [score, best].map(|it| program.scoring.report(it)),
                );
                let is_best = match (score, best) {
                    (Number::Float(score), Number::Float(best)) => {
                        (score - best).abs() <= tolerance
                    }
                    _ => score == best,
                };
                verdicts.push(Verdict { goal, score, best, tolerance, is_best });
            }
            Ok(verdicts)
        },
    )
}

/// For each layer that the path can be in: its best score there, and the sum of the sizes of that
/// score's terms, which bounds the rounding.
type LayerTotals = BTreeMap<u64, (Score, f64)>;

/// Follows a user's path cell by cell, in every layer that the path could be in.
struct PathCheck<'p> {
    walker: Walker<'p>,
    path: &'p [Pos],
    next: LayerTotals,
    /// Of the refusals of the step being tried, the one that passed the most checks.
    refusal: Option<Refusal>,
}

impl<'p> PathCheck<'p> {
    fn new(program: &'p Program<'p>, path: &'p [Pos]) -> Self {
        Self { walker: Walker::new(program), path, next: LayerTotals::new(), refusal: None }
    }

    fn score(mut self, reporter: &mut Reporter) -> Result<(Score, f64)> {
        let (program, path) = (self.walker.program, self.path);
        let machine = program.problem.machine;
        let Some(end) = path.len().checked_sub(1) else {
            return Err(Error::new(ErrorKind::IllegalPath, "the path is empty")
                .advise("it needs at least one cell"));
        };
        if !program.is_start(path[0]) {
            let why = phrase!(
                "a path must begin at its `start`, {start}",
                start = Place::list(&machine.starts)
            );
            return Err(illegal_step(path, 0, why));
        }
        for pick in 0..self.walker.first_picks() {
            let step = self.walker.begin(path[0], pick, true);
            self.note(step, (program.initial, 0.0), reporter)?;
        }
        let mut totals = self.advance(0, || phrase!("no path may begin here"))?;
        for index in 1..=end {
            for (&layer, &total) in &totals {
                for &(number, state) in self.walker.stand(path[index - 1], layer, Some(total.0)) {
                    for pick in 0..program.picks {
                        self.walker.pick(pick);
                        let step = &program.steps[number];
                        if let Some((offset, cell)) =
                            self.walker.aim(step).ok().filter(|aim| aim.1 == path[index])
                        {
                            let step = self.walker.enter((step, state), offset, cell);
                            self.note(step, total, reporter)?;
                        }
                        reporter.work(program.work)?;
                    }
                }
            }
            totals = self
                .advance(index, || phrase!("none of the `moves` that may come next leads there"))?;
        }
        for (&layer, &total) in &totals {
            self.walker.stand(path[end], layer, Some(total.0));
            for pick in 0..if self.walker.is_at_end() { self.walker.last_picks() } else { 0 } {
                let step =
                    self.walker.stop(pick).map(|cost| Landing { cell: path[end], layer: 0, cost });
                self.note(step, total, reporter)?;
            }
        }
        self.refusal.take_if(|refusal| refusal.cause == Cause::OffGrid);
        let totals = self.advance(end, || match program.is_end(path[end]) {
            true => phrase!("the path stops before it has met `via`, `min-run` or `closed`"),
            false => {
                phrase!("a path must stop at its `end`, {end}", end = Place::list(&machine.ends))
            }
        })?;
        Ok(totals[&0])
    }

    /// Records one way of taking the current step, after a path with this `score` and `size`.
    fn note(
        &mut self,
        step: Result<Landing, Refusal>,
        (score, size): (Score, f64),
        reporter: &mut Reporter,
    ) -> Result<()> {
        let program = self.walker.program;
        self.refusal =
            self.refusal.into_iter().chain(step.err()).max_by_key(|refusal| refusal.cause);
        if let Some(Landing { cell, layer, cost }) = self.walker.legal(step)? {
            let overflow = || program.error(Cause::Score.with(Fault::Overflow), cell);
            let score = program.scoring.extend(score, cost).ok_or_else(overflow)?;
            let total = (score, size + program.scoring.report(cost).to_f64().abs());
            let best = self.next.entry(layer).or_insert(total);
            *best = if score < best.0 { total } else { *best };
        }
        reporter.work(program.work)
    }

    /// Ends the step at `index`, and gives the totals after it. If no way of taking it was legal,
    /// the error gives the reason for the refusal, or `otherwise` if there was no refusal.
    fn advance(&mut self, index: usize, otherwise: impl FnOnce() -> Phrase) -> Result<LayerTotals> {
        let (program, refusal) = (self.walker.program, self.refusal.take());
        if self.next.is_empty() {
            let why = refusal.map_or_else(otherwise, |refusal| program.reason(refusal));
            return Err(illegal_step(self.path, index, why));
        }
        Ok(std::mem::take(&mut self.next))
    }
}
