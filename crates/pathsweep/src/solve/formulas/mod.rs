//! Every question, for rules that have formulas.
//!
//! The input is held, and `where` and `size` are worked out on it. If the keys can say all that is left,
//! their engines answer. Otherwise the formulas are bound to the input as a program.

mod answers;
mod hold;
mod no_path;
mod prices;
#[cfg(test)]
mod tests;
mod verify;

use std::sync::Arc;

pub(super) use answers::{count, end_scores, soft, solve, table, through};
pub(crate) use no_path::diagnose;
pub(super) use verify::verify;

use crate::error::phrase;
use crate::formula::{Formula, Mark};
use crate::machine::Formulas;
use crate::network::Room;
use crate::problem::Settings;
use crate::program::{Data, Held, Program};
use crate::runtime::Reporter;
use crate::{Engine, Error, ErrorKind, Goal, Input, Place, Result, Rules, Solver, Spacing};

/// About what a listed start or end takes, in the copies that the rules and a problem keep.
const PLACE_BYTES: usize = 2 * size_of::<Place>();

/// One question about one input that is held.
pub(crate) struct Inquiry<'a, 'w> {
    /// The rules, with each `where` among the starts and ends replaced by the cells that it picks.
    pub rules: &'a Rules,
    pub engine: Engine,
    pub settings: Settings,
    pub reporter: &'a mut Reporter<'w>,
    held: &'a Held<'a>,
    /// The input as it was first taken in, until a program takes it over.
    data: Option<Data<'a>>,
    held_bytes: usize,
}

impl<'a> Inquiry<'a, '_> {
    /// The program for a goal, and the memory that its engine may take.
    pub fn program(&mut self, goal: Goal) -> Result<(Program<'a>, Room)> {
        let machine = self.rules.machine();
        let formulas = (machine, machine.formulas.as_deref().expect("these rules have formulas"));
        let data =
            self.data.take().map_or_else(|| Data::new(formulas, self.held, self.reporter), Ok)?;
        let room = Room::new(self.settings.budget(), self.held_bytes, 0);
        let states = machine.state_bytes(data.shape);
        room.afford("the states of the run limits", states, None)?;
        Ok((Program::new(formulas, data, (goal, self.settings.sum))?, room))
    }
}

/// Whether a question is about whole paths, and so has no answer without an end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ends {
    Needed,
    Ignored,
}

/// A question as the keys' engines answer it.
pub(crate) type Question<'a, R> = dyn Fn(&Solver, Input) -> Result<R> + 'a;

/// Answers a question `by_keys` if it can, or else `by_formulas`.
pub(crate) fn ask<R>(
    (solver, input, ends): (&Solver, Input, Ends),
    by_keys: Option<&Question<'_, R>>,
    by_formulas: impl Fn(&mut Inquiry) -> Result<R>,
) -> Result<R> {
    let mut answer = None;
    open(solver, input, ends, &mut |inquiry| {
        if let Some(by_keys) = by_keys {
            with_keys(solver, inquiry, &mut |solver, input| {
                by_keys(solver, input).map(|it| answer = Some(it))
            })?;
        }
        if answer.is_none() {
            answer = Some(by_formulas(inquiry)?);
        }
        Ok(())
    })?;
    Ok(answer.expect("the work is done once the input is held"))
}

/// Answers a question by the keys' engines, if they can take these rules.
pub(crate) fn ask_of_keys<R>(
    solver: &Solver,
    input: Input,
    question: &Question<'_, R>,
) -> Result<Option<R>> {
    let by_keys = |solver: &Solver, input: Input| question(solver, input).map(Some);
    ask((solver, input, Ends::Ignored), Some(&by_keys), |_| Ok(None))
}

fn open(
    solver: &Solver,
    mut input: Input,
    ends: Ends,
    work: &mut dyn FnMut(&mut Inquiry) -> Result<()>,
) -> Result<()> {
    let warping = input.cells.is_between_series().then(|| solver.rules.for_series()).transpose()?;
    let (rules, settings) = (warping.as_deref().unwrap_or(solver.rules), solver.settings);
    let formulas: &Formulas = rules.formulas.as_deref().expect("these rules have formulas");
    if rules.spacing == Some(Spacing::Map) {
        return Err(super::job::no_map());
    }
    let result = (|| {
        let reporter = &mut Reporter::new(solver.watcher);
        let stored = hold::HeldInput::new(rules, &mut input, settings, reporter)?;
        let held = &stored.held();
        let mut data = Data::new((rules.machine(), formulas), held, reporter)?;
        let room = Room::new(settings.budget(), stored.bytes(), 0);
        let afford = &|count| {
            room.afford("listing the cells that `where` picks", (count * PLACE_BYTES) as u128, None)
        };
        let mut places = |key, named: &[Place], tests: &[Formula]| {
            let places: Arc<[Place]> = data.places(key, (named, tests), afford, reporter)?.into();
            match (tests.first(), key, ends) {
                (_, "end", Ends::Ignored) if places.is_empty() => Ok([Place::Any].into()),
                (Some(test), ..) if places.is_empty() => Err(Error::saying(
                    ErrorKind::NoPath,
                    phrase!(
                        "no path: no open cell meets the `{key}`, where {test}",
                        key = key,
                        test = test
                    ),
                )),
                _ => Ok(places),
            }
        };
        let start = places("start", &rules.start, &formulas.starts)?;
        let rules =
            &Rules { end: places("end", &rules.end, &formulas.ends)?, start, ..rules.clone() };
        let (engine, held_bytes) = (solver.engine, stored.bytes());
        work(&mut Inquiry { rules, engine, settings, reporter, held, data: Some(data), held_bytes })
    })();
    result.map_err(|error| input.cells.locate(error))
}

/// Does `work` under rules with no formula, if there are such rules that mean the same. The keys'
/// engines judge loops by the moves alone. So where the moves can loop, their refusal of the rules
/// or the input is ignored, and the engines for formulas decide.
fn with_keys(
    solver: &Solver,
    inquiry: &mut Inquiry,
    work: &mut dyn FnMut(&Solver, Input) -> Result<()>,
) -> Result<()> {
    let Some(rules) = inquiry.rules.by_keys() else {
        return prices::with_prices(solver, inquiry, work);
    };
    let Some(mut data) = inquiry.data.take() else { return Ok(()) };
    let cells = &mut data.code.arrays[data.cells];
    if cells.has_marks() {
        // The keys' engines look for bad cells themselves.
        let mark = &mut |_, mark| Ok(if mark == Mark::Bad { Mark::Number } else { mark });
        cells.mark_all(mark, inquiry.reporter)?;
    }
    let input = match (cells.view_with_walls(), inquiry.held.series) {
        (None, Some(series)) => Input::from(series),
        (cells, _) => Input::from(cells.expect("only distances are not stored")),
    };
    let input =
        inquiry.held.grids.iter().fold(input, |input, &(name, grid)| input.with_grid(name, grid));
    let solver = Solver { rules: &rules, ..*solver };
    match work(&solver, input) {
        Err(error)
            if rules.can_loop && matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) =>
        {
            Ok(())
        }
        result => result,
    }
}
