//! Any algebra over a network with no loop, and the gradient of the soft best.

use super::survey::Survey;
use super::{Link, Network, Room, SINK, SOURCE, loop_through};
use crate::algebra::{Algebra, Mass, SoftMin};
use crate::area::Pos;
use crate::error::phrase;
use crate::formula::Fault;
use crate::graph::count_too_large;
use crate::program::{Cause, Program, Score, Walker};
use crate::runtime::{Reporter, pages};
use crate::{Error, ErrorKind, Goal, Result};

/// The value of the paths into each node of a `survey`, by the node's number. Unless `keeps_all`,
/// only the sink's value is kept.
pub(super) fn fold<A: Algebra<f64>>(
    (program, network): (&Program, &mut dyn Network),
    (survey, keeps_all): (&Survey, bool),
    algebra: &A,
    (room, reporter): (Room, &mut Reporter),
) -> Result<Vec<A::Value>> {
    let real = |score: Score| program.scoring.number(score).to_f64();
    let mut values = pages::filled(algebra.no_path(), survey.reached.nodes.len(), reporter)?;
    let (mut held, mut afforded) = (0, 0);
    values[0] = algebra.start(real(program.initial));
    held += algebra.heap_bytes(&values[0]);
    for number in survey.order.iter().map(|&number| number as usize) {
        let node = survey.reached.nodes[number];
        let value = std::mem::replace(&mut values[number], algebra.no_path());
        network.links(node, None, reporter, &mut |link| {
            if let Some(total) = survey.number(link.to).map(|number| &mut values[number]) {
                held -= algebra.heap_bytes(total);
                algebra.add_way(total, &value, real(link.cost));
                held += algebra.heap_bytes(total);
                if algebra.has_overflowed(total) {
                    let (cell, _) = program.place(if link.to == SINK { node } else { link.to });
                    return Err(program.error(Cause::Score.with(Fault::Overflow), cell));
                }
            }
            Ok(())
        })?;
        match algebra.heap_bytes(&value) {
            _ if keeps_all || node == SINK => values[number] = value,
            0 => {}
            bytes => {
                // Asking the budget may take a call to the system, so it is asked only as the
                // counts grow.
                if held > afforded {
                    room.afford("", 2 * held as u128, None).map_err(|_| count_too_large())?;
                    afforded = held + held / 8;
                }
                reporter.work(bytes)?;
                held -= bytes;
            }
        }
    }
    Ok(values)
}

/// The mass of all the legal paths. Adds the derivatives of their soft best to `gradient`.
pub(crate) fn soft(
    program: &Program,
    soft: SoftMin,
    gradient: Option<&mut dyn FnMut(Pos, f64)>,
    (room, reporter): (Room, &mut Reporter),
) -> Result<Mass> {
    let walker = &mut Walker::new(program);
    let survey = Survey::new(walker, true, room, reporter)?;
    if let Some(node) = survey.on_loop {
        let cause = phrase!(
            "{cause}, so `soft` would have no end of paths to weigh",
            cause = loop_through(program, node)
        );
        return Err(Error::saying(ErrorKind::Loop, cause).advise("rule the loop out with `allow`"));
    }
    let masses = fold((program, walker), (&survey, true), &soft, (room, reporter))?;
    let Some(sink) = survey.number(SINK) else { return Ok(Mass::NONE) };
    let Some(gradient) = gradient else { return Ok(masses[sink]) };

    // The chance that a path visits each node is that of the links out of it, together.
    let (mut chances, again) = (vec![0.0; masses.len()], &mut Walker::new(program));
    chances[sink] = 1.0;
    for from in survey.order.iter().rev().map(|&number| number as usize) {
        let node = survey.reached.nodes[from];
        walker.links(node, None, reporter, &mut |link| {
            if let Some(to) =
                survey.number(link.to).filter(|&to| chances[to] >= SoftMin::LEAST_CHANCE)
            {
                let part = masses[from].after(program.scoring.number(link.cost).to_f64());
                let flow = chances[to] * soft.share(part, masses[to]);
                chances[from] += flow;
                add_slopes(again, (node, link), flow, gradient);
            }
            Ok(())
        })?;
    }
    Ok(masses[sink])
}

/// Takes a link again, and adds the derivatives of its cost, which paths pay with this `chance`.
fn add_slopes(
    walker: &mut Walker,
    (node, link): (u64, Link),
    chance: f64,
    add: &mut dyn FnMut(Pos, f64),
) {
    let (program, legal) = (walker.program, "the link has been taken before");
    let step = if node == SOURCE {
        walker.begin(program.place(link.to).0, link.pick, false).expect(legal);
        &program.opening
    } else {
        let (cell, layer) = program.place(node);
        let ways = walker.stand(cell, layer, None);
        let way = |number| *ways.iter().find(|way| way.0 == number).expect(legal);
        if link.to != SINK {
            walker.pick(link.pick);
            walker.take(way(link.step)).expect(legal);
            &program.steps[link.step]
        } else if program.closings.is_empty() {
            return;
        } else {
            let (_, number) = walker.close(link.pick).expect(legal);
            walker.go_round(way(number), link.pick).expect(legal);
            &program.closings[number]
        }
    };
    // Under `max` both the cost and the soft score are negated.
    let weight = if program.scoring.goal == Goal::Max { -chance } else { chance };
    if let Some(cost) = step.cost {
        program.code.slopes((cost, weight), (&walker.variables, program.cells), add).expect(legal);
    }
}
