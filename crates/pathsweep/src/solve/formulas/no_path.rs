//! Saying why a program has no path: which formula, or which range, stopped the most steps.

use std::collections::BTreeMap;

use super::Inquiry;
use crate::error::{Phrase, phrase};
use crate::network::{Reached, Room};
use crate::program::{Cause, Landing, Program, Refusal, Walker};
use crate::runtime::Reporter;
use crate::{Error, ErrorKind, Place, Result};

/// The tally stops after this many steps have been tried, which takes a fraction of a second.
const MOST_TRIED: usize = 1 << 21;

#[cold]
pub(crate) fn diagnose(inquiry: &mut Inquiry, program: &mut Program, room: Room) -> Error {
    match cause(inquiry, program, room) {
        Ok((cause, advice)) => {
            Error::saying(ErrorKind::NoPath, phrase!("no path: {cause}", cause = cause))
                .advise(advice)
        }
        Err(error) => error,
    }
}

fn cause(
    inquiry: &mut Inquiry,
    program: &mut Program,
    room: Room,
) -> Result<(Phrase, &'static str)> {
    inquiry.settings.path = false;
    if program.finish.take().is_some() && inquiry.best(program, room)?.1.is_some() {
        let reason = program.reason(Cause::Finish.into());
        return Ok((
            phrase!("paths reach the `end`, but there {reason}", reason = reason),
            "loosen it",
        ));
    }
    let obstacle =
        phrase!("the `end`, {end}, cannot be reached", end = Place::list(&inquiry.rules.end));
    let mut tally = BTreeMap::new();
    match tally_refusals(program, &mut tally, room, inquiry.reporter) {
        Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
        _ => {}
    }
    Ok(match tally.into_values().max_by_key(|&(count, _)| count) {
        Some((_, refusal)) => {
            let cause = phrase!(
                "{obstacle}; most steps that are ruled out fail because {reason}",
                obstacle = obstacle
            );
            (cause.with("reason", program.reason(refusal)), "loosen that")
        }
        None => (obstacle, "loosen the rules, or clear some walls"),
    })
}

/// Counts the steps out of reachable nodes that each formula and each range refuses.
fn tally_refusals(
    program: &Program,
    tally: &mut BTreeMap<(Cause, bool), (usize, Refusal)>,
    room: Room,
    reporter: &mut Reporter,
) -> Result<()> {
    let (mut walker, mut reached, mut tried) =
        (Walker::new(program), Reached::new(program.node_count(), room)?, 0);
    let mut note = |step: Result<Landing, Refusal>, reached: &mut Reached| {
        match step {
            Ok(landing) => drop(reached.add(program.node(landing.cell, landing.layer))?),
            Err(refusal)
                if matches!(refusal.cause, Cause::Range(_))
                    || program.formula_of(refusal.cause).is_some() =>
            {
                tally.entry((refusal.cause, refusal.fault.is_some())).or_insert((0, refusal)).0 +=
                    1;
            }
            Err(_) => {}
        }
        tried += 1;
        reporter.work(program.work).map(|()| tried < MOST_TRIED)
    };
    for cell in program.problem.start.cells().map(|cell| program.turned(cell)) {
        for pick in 0..walker.first_picks() {
            if !note(walker.begin(cell, pick, false), &mut reached)? {
                return Ok(());
            }
        }
    }
    let mut next = 0;
    while let Some((cell, layer)) = reached.nodes.get(next).map(|&node| program.place(node)) {
        for &way in walker.stand(cell, layer, None) {
            for pick in 0..program.picks {
                walker.pick(pick);
                if !note(walker.take(way), &mut reached)? {
                    return Ok(());
                }
            }
        }
        next += 1;
    }
    Ok(())
}
