//! The vector engine for moves that all go down. No cell depends on its own row, so a row is
//! settled a vector at a time.
//!
//! ```text
//! best[row][col] = cell + min over the moves of best[row - dr][col - dc]
//! ```

use super::block::{Pass, Probe};

use super::relax::{Line, Source, relax};
use super::steady;
use crate::lane::Toll;
use crate::rules::Way;
use crate::simd::Float;
use crate::trace::{line_bytes, planes};

pub(crate) fn sweep<T: Float>(mut pass: Pass<T>) -> Probe<T> {
    let (rules, area) = (pass.course.rules, pass.block.area.clone());
    let row_bytes = if pass.choices.is_empty() {
        0
    } else {
        line_bytes(&rules.states, pass.near_start, area.cols.len(), T::LANES)
    };
    let tolls = pass.course.tolls();
    let mut probe = Probe::new();
    let (steady, mut row) = (steady::choose(&pass), area.rows.start);
    while row < area.rows.end {
        match steady.map(|sweep| (sweep, steady::stretch_from(&pass, row))) {
            Some((sweep, rows)) if !rows.is_empty() => {
                row = rows.end;
                sweep(&mut pass, rows, row_bytes, &mut probe);
            }
            _ => {
                settle_row(&mut pass, row, (&tolls, rules.has_tolls()), row_bytes, &mut probe);
                row += 1;
            }
        }
    }
    probe
}

#[inline(always)]
fn settle_row<T: Float>(
    pass: &mut Pass<T>,
    row: usize,
    (tolls, has_tolls): (&[Toll<T>], bool),
    row_bytes: usize,
    probe: &mut Probe<T>,
) {
    let Pass { course, backend, block, front, marks, near_start, choices } = pass;
    let (index, cols) = (row - block.area.rows.start, block.area.cols.clone());
    let (pitch, first) = (front.ring.pitch, front.margin + cols.start);
    front.begin_row(cols.clone());
    let (newest, older) = front.ring.split();
    let mut choices = bytemuck::cast_slice_mut(&mut choices[index * row_bytes..][..row_bytes]);
    for (state, ways) in course.rules.states.arrivals(*near_start) {
        let source = |way: usize| {
            let Way { by, from } = ways[way];
            let (dr, dc) = course.moves[by].offset();
            Source {
                scores: older.line(dr as usize, (from * pitch + first).wrapping_add_signed(-dc)),
                toll: tolls[by],
            }
        };
        let line = Line {
            width: cols.len(),
            cells: block.row(index),

            negate: block.negate,
            ahead: block.ahead.below(index),
            has_tolls,
            scores: &mut newest[state * pitch + first..],
            choices: choices
                .split_off_mut(..cols.len().div_ceil(T::LANES) * planes(ways.len()))
                .unwrap_or_default(),
            probe,
        };
        relax(*backend, ways.len(), source, line);
    }
    marks.start_row(course, row, front, block.row(index), block.negate);
    marks.end_row(course, row, front);
}
