//! Counting modulo some number, a whole row at once.
//!
//! ```text
//! counts = the starts + for each move down: the row that it comes from, shifted
//! then, from left to right: counts[col] = 0 at a wall, and otherwise += counts[col - 1]
//! ```

use std::ops::Range;

use super::rows::{FoldRow, fold_all_by};
use crate::algebra::PathsModulo;
use crate::machine::{Automaton, Loops, Machine, Motion};
use crate::problem::{Problem, Task};
use crate::simd::{Element, autovectorize};
use crate::{Move, Result};

const RIGHT: Move = Move::new(0, 1);

/// Adds to a row of counts from a row above it, of which these columns are open.
type AddRow<'a> = dyn Fn(&mut [i64], &[i64], Range<usize>) + 'a;

/// How many legal paths there are. A stream is counted as it is read.
pub(crate) fn count_modulo(task: &mut Task, modulo: PathsModulo) -> Result<i64> {
    let has_kernel = serves(&task.problem()?);
    fold_all_by(task, task.machine.goal.each()[0], &modulo, has_kernel.then_some(count_row))
}

/// Whether [`count_row`] takes this problem: a cell has one node, and only its own walls bar a step.
fn serves(problem: &Problem) -> bool {
    let Machine {
        motion,
        automaton: Automaton::Single(_),
        costs,
        goal: _,
        ceiling: _,
        combine: _,
        scores_start: _,
        starts: _,
        waypoints,
        ends: _,
        closed: _,
        transposed: _,
        wraps,
        corridor: _,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = problem.machine
    else {
        return false;
    };
    matches!((motion, wraps), (Motion::Steps(_), _) | (Motion::Reach(_), false))
        && waypoints.is_empty()
        && costs.iter().all(|cost| cost.others.is_empty())
        && problem.moves.iter().all(|&step| step.dr > 0 || step == RIGHT)
}

fn count_row(
    &modulo: &PathsModulo,
    FoldRow { graph, starts, values, row, cols, backend }: FoldRow<f64, i64>,
) -> Result<()> {
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("row of remainders"));
    let (problem, own) = (graph.problem, graph.indices(row, 0..graph.problem.cols));
    let (line, width) = (&mut values[own.clone()], problem.cols as isize);
    line[cols.clone()].fill(0);
    starts.in_row(row, cols.clone()).for_each(|starts| line[starts].fill(modulo.one()));

    let mut add_from = |up: usize, add: &AddRow| {
        if let Some(above) = row.checked_sub(up) {
            let rows = [own.clone(), graph.indices(above, 0..problem.cols)];
            let [line, source] =
                values.get_disjoint_mut(rows).expect("the ring is taller than a move");
            add(line, source, problem.span(above));
        }
    };
    for step in problem.moves.iter().filter(|step| step.dr > 0) {
        let round_the_edge = problem.machine.wraps.then_some(step.dc - width * step.dc.signum());
        for shift in round_the_edge.filter(|_| step.dc != 0).into_iter().chain([step.dc]) {
            add_from(step.dr as usize, &|line, source, open| {
                let first = open.start.saturating_add_signed(shift).max(cols.start);
                let end = open.end.saturating_add_signed(shift).min(cols.end);
                if first < end {
                    let source = &source[first.wrapping_add_signed(-shift)..];
                    autovectorize!(
                        backend,
                        for (count, &more) in line[first..end].iter_mut().zip(source) {
                            *count = modulo.sum(*count, more);
                        }
                    );
                }
            });
        }
    }
    if let Some(reach) = problem.machine.motion.reach() {
        add_from(1, &|line, source, open| {
            let count_at = |col: usize| if open.contains(&col) { source[col] } else { 0 };
            let longest = problem.longest_shift();
            let before_first = cols.start.saturating_sub(longest)..cols.start + longest;
            let mut in_reach =
                before_first.map(count_at).fold(0, |sum, count| modulo.sum(sum, count));
            for col in cols.clone() {
                in_reach = modulo.sum(in_reach, count_at(col + longest));
                let barred = if reach.must_shift { count_at(col) } else { 0 };
                line[col] = modulo.sum(line[col], modulo.difference(in_reach, barred));
                in_reach = modulo.difference(in_reach, count_at(col.wrapping_sub(longest)));
            }
        });
    }

    let places = graph.indices(row, cols);
    let (line, cells) = (&mut values[places.clone()], &graph.cells[places]);
    if problem.moves.contains(&RIGHT) {
        let mut left = 0;
        for (count, cell) in line.iter_mut().zip(cells) {
            left = if cell.is_wall() { 0 } else { modulo.sum(left, *count) };
            *count = left;
        }
    } else {
        autovectorize!(
            backend,
            for (count, cell) in line.iter_mut().zip(cells) {
                *count = if cell.is_wall() { 0 } else { *count };
            }
        );
    }
    Ok(())
}
