//! Counting by a depth-first search with a memo, for a few fixed moves that only a guard keeps from
//! looping, and no states.
//!
//! The guard is worked out on vectors, a row at a time, into a bit for each move into each cell.
//!
//! ```text
//! count[cell] = the path that starts here, + count[cell before] for each move whose bit is set
//! ```

use super::{Network, Room, SOURCE};
use crate::algebra::Algebra;
use crate::formula::{BlockEvaluator, Lanes, inside};
use crate::input::pieces;
use crate::program::{Program, Walker, slot};
use crate::runtime::{Reporter, pages};
use crate::simd::Backend;
use crate::{Move, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    NotYet,
    Begun,
    Done,
}

/// The count of all the legal paths; or `None`, if this does not serve the program. That includes any
/// loop, fault or lack of memory, which the general engine will tell apart from those that cannot matter.
pub(crate) fn count_by_memo<A: Algebra<f64>>(
    program: &Program,
    algebra: &A,
    backend: Backend,
    (room, reporter): (Room, &mut Reporter),
) -> Result<Option<A::Value>> {
    let (cells, cols) = (program.shape.0 * program.shape.1, program.shape.1);
    let bytes = cells as u128 * (size_of::<A::Value>() + 2 + 2 * size_of::<(usize, u8)>()) as u128;
    let is_served = |offsets: &Vec<Move>| {
        offsets.len() <= 8 && program.node_count() == cells as u64 && program.picks == 1
    };
    let Some(offsets) = program.plain_offsets().filter(is_served).filter(|_| room.fits(2 * bytes))
    else {
        return Ok(None);
    };
    let Some(ways_in) = legal_moves(program, &offsets, backend, reporter)? else { return Ok(None) };
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("formulas: memo"));

    let mut counts = pages::filled(algebra.no_path(), cells, reporter)?;
    let (mut statuses, walker) =
        (pages::filled(Status::NotYet, cells, reporter)?, &mut Walker::new(program));
    walker.links(SOURCE, None, reporter, &mut |start| {
        counts[start.to as usize] = algebra.start(0.0);
        Ok(())
    })?;
    let shifts: Vec<isize> = offsets.iter().map(|step| step.dr * cols as isize + step.dc).collect();
    let (mut total, mut trail, mut held) = (algebra.no_path(), Vec::new(), 0);
    for end in program
        .problem
        .end
        .cells()
        .map(|cell| program.turned(cell))
        .filter(|&cell| program.is_open(cell))
    {
        walker.stand(end, 0, None);
        match walker.stop(0) {
            Err(refusal) if refusal.is_error() => return Ok(None),
            Err(_) => continue,
            Ok(_) => {}
        }
        let end = end.0 * cols + end.1;
        // Each cell on the way back, with the moves into it that have yet to be added.
        trail.extend((statuses[end] == Status::NotYet).then_some((end, ways_in[end])));
        while let Some((cell, mut moves)) = trail.pop() {
            statuses[cell] = Status::Begun;
            while moves != 0 {
                let before = cell.wrapping_add_signed(-shifts[moves.trailing_zeros() as usize]);
                match statuses[before] {
                    Status::Begun => return Ok(None),
                    Status::NotYet => {
                        trail.extend([(cell, moves), (before, ways_in[before])]);
                        break;
                    }
                    Status::Done => {
                        let [count, more] =
                            counts.get_disjoint_mut([cell, before]).expect("only one is done");
                        algebra.add(count, more);
                        moves &= moves - 1;
                    }
                }
            }
            if moves == 0 {
                statuses[cell] = Status::Done;
                held += algebra.heap_bytes(&counts[cell]);
                if held > 0 && !room.fits(bytes + held as u128) {
                    return Ok(None);
                }
                reporter.tick_each(1, 8 + algebra.heap_bytes(&counts[cell]))?;
            }
        }
        algebra.add(&mut total, &counts[end]);
    }
    Ok(Some(total))
}

/// For each cell, a bit for each of the moves with these `offsets` that may enter it from an open cell.
fn legal_moves(
    program: &Program,
    offsets: &[Move],
    backend: Backend,
    reporter: &mut Reporter,
) -> Result<Option<Vec<u8>>> {
    if !program.code.fits::<f64>(&program.formulas_of_steps())
        || !program.layers.states.is_empty()
        || !program.choices.is_empty()
    {
        return Ok(None);
    }
    let ((rows, cols), walker) = (program.shape, &mut Walker::new(program));
    let (mut block, mut all) =
        (BlockEvaluator::<f64>::new(&program.code, backend), pages::try_zeroed::<u8>(rows * cols)?);
    let has_closed_cells =
        program.cells().has_marks() || program.problem.machine.corridor.is_some();
    for (row, line) in all.chunks_mut(cols).enumerate() {
        for lanes in pieces(0..cols, BlockEvaluator::<f64>::MOST_LANES) {
            block.begin(lanes.len());
            let (top, left) = (row as i64, lanes.start as i64);
            block.set_cells(slot::ENTERED, [Lanes::ramp(top, 0), Lanes::ramp(left, 1)]);
            for (number, (step, &Move { dr, dc })) in program.steps.iter().zip(offsets).enumerate()
            {
                let Some(above) = row.checked_add_signed(-dr).filter(|&above| above < rows) else {
                    continue;
                };
                block.set_cells(
                    slot::LEFT,
                    [Lanes::ramp(above as i64, 0), Lanes::ramp(left - dc as i64, 1)],
                );
                if step.allow.into_iter().chain(step.cost).any(|id| block.evaluate(id).is_err()) {
                    return Ok(None);
                }
                let on_grid = inside(0..lanes.len(), (left - dc as i64, 1), cols);
                let (bits, bit) = (&mut line[lanes.clone()], 1 << number);
                match step.allow.inspect(|&allow| block.spread(allow)) {
                    None => bits[on_grid.clone()].iter_mut().for_each(|bits| *bits |= bit),
                    Some(allow) => {
                        let tests = bits[on_grid.clone()]
                            .iter_mut()
                            .zip(&block.plane(allow)[on_grid.clone()]);
                        tests
                            .for_each(|(bits, &holds)| *bits |= if holds == 0.0 { 0 } else { bit });
                    }
                }
                let ends = |lane: usize| {
                    [
                        (above, (lanes.start + lane).wrapping_add_signed(-dc)),
                        (row, lanes.start + lane),
                    ]
                };
                for &lane in block.doubts().iter().filter(|lane| on_grid.contains(lane)) {
                    walker.stand(ends(lane)[0], 0, None);
                    match program.is_open(ends(lane)[0]).then(|| walker.take((number, 0))) {
                        Some(Err(refusal)) if refusal.is_error() => return Ok(None),
                        Some(Ok(_)) => bits[lane] |= bit,
                        _ => bits[lane] &= !bit,
                    }
                }
                for lane in on_grid.take_while(|_| has_closed_cells) {
                    bits[lane] &= if ends(lane).iter().all(|&cell| program.is_open(cell)) {
                        !0
                    } else {
                        !bit
                    };
                }
            }
            reporter.work(lanes.len() * program.work)?;
        }
    }
    Ok(Some(all))
}
