//! The cells under a line or a polygon. A position is a row and a column, with their fractions.

use super::Run;

pub(super) type Position = (f64, f64);

/// Adds every cell that a line passes through. Each shares a side with the one before it, so no
/// diagonal step slips through a line of walls.
pub(super) fn line(points: &[Position], (rows, cols): (usize, usize), runs: &mut Vec<Run>) {
    for pair in points.windows(2) {
        let (top, bottom) =
            if pair[0].0 <= pair[1].0 { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        for row in span(top.0, bottom.0, rows) {
            let edges = [row as f64, row as f64 + 1.0];
            let enters = if edges[0] <= top.0 { top.1 } else { crossing(top, bottom, edges[0]) };
            let leaves =
                if edges[1] >= bottom.0 { bottom.1 } else { crossing(top, bottom, edges[1]) };
            let cols = span(enters.min(leaves), enters.max(leaves), cols);
            runs.extend((!cols.is_empty()).then_some((row, cols)));
        }
    }
}

/// Adds the cells whose centres are inside a polygon and outside its holes, as GDAL does.
pub(super) fn polygon(rings: &[Vec<Position>], (rows, cols): (usize, usize), runs: &mut Vec<Run>) {
    // The index of the first row or column whose centre lies at or past `at`.
    let past = |at: f64, count: usize| (libm::ceil(at - 0.5) as usize).min(count);
    let mut crossings = Vec::new();
    for ring in rings {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            for row in past(from.0.min(to.0), rows)..past(from.0.max(to.0), rows) {
                crossings.push((row, past(crossing(from, to, row as f64 + 0.5), cols)));
            }
        }
    }
    // A ring crosses each row an even number of times: in, and out again.
    crossings.sort_unstable();
    let inside =
        crossings.as_chunks().0.iter().map(|&[(row, left), (_, right)]| (row, left..right));
    runs.extend(inside.filter(|(_, cols)| !cols.is_empty()));
}

/// The column at which the line through two positions meets `row`.
fn crossing(from: Position, to: Position, row: f64) -> f64 {
    from.1 + (to.1 - from.1) * (row - from.0) / (to.0 - from.0)
}

/// Those of `count` rows or columns that hold any of the positions from `low` to `high`.
fn span(low: f64, high: f64, count: usize) -> std::ops::Range<usize> {
    (low as usize).min(count)..((high + 1.0) as usize).min(count)
}
