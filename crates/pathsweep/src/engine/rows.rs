//! The vector engine for moves that all go down. No cell depends on its own row, so a row is
//! settled eight cells at a time.
//!
//! ```text
//! best[row][col] = cell + min over the moves of best[row - dr][col - dc]
//! ```

use super::block::{Pass, Probe};
use super::relax::{Line, Source, relax};
use crate::rules::Way;
use crate::simd::{Float, LANES};
use crate::trace::{line_bytes, planes};

pub(crate) fn sweep<T: Float>(pass: Pass<T>) -> Probe<T> {
    let Pass { course, backend, block, front, marks, near_start, choices } = pass;
    let (states, cols) = (&course.rules.states, block.area.cols.clone());
    let (tolls, has_tolls) = (course.tolls::<T>(), course.rules.has_tolls());
    let (pitch, first) = (front.ring.pitch, front.margin + cols.start);
    let vectors = if choices.is_empty() { 0 } else { cols.len().div_ceil(LANES) };
    let row_bytes = line_bytes(states, near_start, vectors * LANES);
    let mut probe = Probe::new();

    for (index, row) in block.area.rows.clone().enumerate() {
        front.begin_row(cols.clone());
        let (newest, older) = front.ring.split();
        let mut choices = &mut choices[index * row_bytes..][..row_bytes];
        for (state, ways) in states.arrivals(near_start) {
            let source = |way: usize| {
                let Way { by, from } = ways[way];
                let step = course.moves[by];
                let scores = older
                    .line(step.dr as usize, (from * pitch + first).wrapping_add_signed(-step.dc));
                Source { scores, toll: tolls[by] }
            };
            let line = Line {
                width: cols.len(),
                cells: block.row(index),
                negate: block.negate,
                has_tolls,
                scores: &mut newest[state * pitch + first..],
                choices: choices.split_off_mut(..vectors * planes(ways.len())).unwrap_or_default(),
                probe: &mut probe,
            };
            relax(backend, ways.len(), source, line);
        }
        marks.start_row(course, row, front, block.row(index), block.negate);
        marks.end_row(course, row, front);
    }
    probe
}
