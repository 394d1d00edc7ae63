//! A row under `reach` any, with no penalty or a linear one, in time linear in its width.
//!
//! The paths from one side of a column are those from that side of its neighbour, and those of the
//! neighbour itself, each longer by the penalty. So one running total from each side serves the row.
//!
//! ```text
//! side[col]       = (side[col - 1] + above[col - 1]) longer by the penalty; likewise from the right
//! value[row][col] = the path that starts here + (both sides + above[col]) longer by the cell
//! ```

use std::ops::Range;

use super::rows::FoldRow;
use crate::Result;
use crate::algebra::{Algebra, Lane, Mass, SoftMin};
use crate::graph::{Backward, Graph, LatestRows, Node};
use crate::machine::{Automaton, Loops, Machine, Motion, Reach};
use crate::problem::Problem;
use crate::simd::Element;

/// The reach of a problem whose rows these running totals serve.
pub(super) fn reach_of(problem: &Problem) -> Option<Reach> {
    let Machine {
        motion: Motion::Reach(reach),
        automaton: Automaton::Single(_),
        costs: _,
        goal: _,
        ceiling: _,
        combine: _,
        scores_start: _,
        starts: _,
        waypoints,
        ends: _,
        closed: _,
        transposed: _,
        wraps: _,
        corridor: _,
        walls: _,
        loops: Loops::Never,
        formulas: None,
    } = problem.machine
    else {
        return None;
    };
    (waypoints.is_empty() && problem.has_running_reach()).then_some(*reach)
}

/// The two passes along a `row`, from the left and then from the right. Each is the columns that
/// span this row and the one above, and whether a cell takes the paths from its own column in that
/// pass. The top row has no passes.
fn passes(
    problem: &Problem,
    row: usize,
    reach: Reach,
) -> impl Iterator<Item = (impl Iterator<Item = usize> + use<>, bool)> + use<> {
    let (above, own) = (problem.span(row.saturating_sub(1)), problem.span(row));
    let Range { start, end } = above.start.min(own.start)..above.end.max(own.end);
    [false, true][..if row > 0 { 2 } else { 0 }].iter().map(move |&is_leftward| {
        let cols =
            (start..end).map(move |col| if is_leftward { end - 1 - (col - start) } else { col });
        (cols, !is_leftward && !reach.must_shift)
    })
}

fn node(row: usize, col: usize) -> Node {
    Node { cell: (row, col), visited: 0, state: 0 }
}

/// Where the value of a cell is kept, if the cell is open.
fn open<T: Lane>(graph: &Graph<T, LatestRows>, row: usize, col: usize) -> Option<usize> {
    (!graph.cell((row, col)).is_wall()).then(|| graph.index(node(row, col)))
}

/// Works out the values of a row.
pub(super) fn fold_row<T: Lane, A: Algebra<T>>(
    algebra: &A,
    FoldRow { graph, starts, values, row, cols, backend: _ }: FoldRow<T, A::Value>,
) -> Result<()> {
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("row of running totals"));
    let (problem, reach) = (graph.problem, reach_of(graph.problem).expect("it was asked first"));
    let mut is_reached = vec![false; cols.len()];
    for (col, is_reached) in cols.clone().zip(&mut is_reached) {
        let cell = graph.cell((row, col));
        *is_reached = !cell.is_wall() && graph.is_start(starts, node(row, col));
        values[graph.index(node(row, col))] =
            if *is_reached { algebra.start(problem.opening(cell)) } else { algebra.no_path() };
    }
    for (pass, takes_own_column) in passes(problem, row, reach) {
        let (mut side, mut has_paths) = (algebra.no_path(), false);
        for col in pass {
            let above = open(graph, row - 1, col).filter(|&at| !algebra.is_no_path(&values[at]));
            let (early, late) = if takes_own_column { (above, None) } else { (None, above) };
            early.inspect(|&at| algebra.add(&mut side, &values[at]));
            if let Some(at) = open(graph, row, col).filter(|_| has_paths || early.is_some()) {
                algebra.add_way(&mut values[at], &side, graph.cell((row, col)).widen());
                is_reached[col - cols.start] = true;
            }
            late.inspect(|&at| algebra.add(&mut side, &values[at]));
            has_paths |= above.is_some();
            if problem.machine.costs.is_weighted() {
                let before = std::mem::replace(&mut side, algebra.no_path());
                algebra.add_way(&mut side, &before, T::wide(reach.penalty));
            }
        }
    }
    let has_overflowed = |&col: &usize| {
        is_reached[col - cols.start] && algebra.has_overflowed(&values[graph.index(node(row, col))])
    };
    cols.clone().find(has_overflowed).map_or(Ok(()), |col| Err(problem.overflow::<T>((row, col))))
}

/// Goes back over a row, after the one below it: each running total hands its chance back along the row.
pub(super) fn go_back(
    backward: &mut Backward,
    graph: &Graph<f64, LatestRows>,
    masses: &[Mass],
    row: usize,
) -> Result<()> {
    let (problem, reach) = (graph.problem, reach_of(graph.problem).expect("it was asked first"));
    let (soft, penalty, cols) = (backward.soft, reach.penalty.to_f64(), problem.span(row));
    let chances = cols.clone().map(|col| backward.take_chance(graph, masses, node(row, col)));
    let chances = chances.collect::<Result<Vec<f64>>>()?;
    let share =
        |part: Mass, whole: Mass| if part.best.is_wall() { 0.0 } else { soft.share(part, whole) };

    for (pass, takes_own_column) in passes(problem, row, reach) {
        // For each column, the running total that comes to it, and the mass of its cell in the row
        // above.
        let (mut side, mut totals) = (Mass::NONE, Vec::new());
        for col in pass {
            let above = open(graph, row - 1, col).map_or(Mass::NONE, |at| masses[at]);
            totals.push((col, side, above));
            side = soft.union(side, above).after(penalty);
        }
        // The chance that a path goes on in the running total, past this column.
        let mut passing = 0.0;
        for &(col, side, above) in totals.iter().rev() {
            let both = soft.union(side, above);
            let entering = open(graph, row, col).map_or(0.0, |at| {
                let taken = if takes_own_column { both } else { side };
                chances[col - cols.start] * share(taken.after(graph.cell((row, col))), masses[at])
            });
            backward.gradient.add(problem, (row, col), entering);
            let (shared, sideways) =
                if takes_own_column { (passing + entering, 0.0) } else { (passing, entering) };
            if let Some(at) = open(graph, row - 1, col) {
                backward.chances[at] += shared * share(above, both);
            }
            passing = shared * share(side, both) + sideways;
            passing = if passing < SoftMin::LEAST_CHANCE { 0.0 } else { passing };
        }
    }
    Ok(())
}
