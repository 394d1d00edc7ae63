//! The scalar sweep, for what vectors cannot do: moves both ways along a row, sums that might
//! overflow, and blocks too thin to fill the lanes. It checks every sum.
//!
//! ```text
//! for each cell, left to right: settle the states that a move down or right leads to
//! for each cell, right to left: settle the states that a move left leads to
//! ```

use super::block::Pass;
use crate::Result;
use crate::lane::{Lane, Toll};
use crate::rules::Way;
use crate::simd::LANES;
use crate::trace::{line_bytes, planes};

/// A state of the current row, ready to be settled at any column.
struct Target {
    /// Where its scores lie in the ring, at column 0.
    scores: usize,
    /// Its ways in, as a range of the row's sources.
    sources: std::ops::Range<usize>,
    /// Where its choices begin in the row's, and how many planes they have.
    choices: usize,
    planes: usize,
}

pub(crate) fn sweep<T: Lane>(pass: Pass<T>) -> Result<()> {
    let Pass { course, block, front, marks, near_start, choices, .. } = pass;
    let (states, cols) = (&course.rules.states, block.area.cols.clone());
    let (tolls, has_tolls) = (course.tolls::<T>(), course.rules.has_tolls());
    let vectors = if choices.is_empty() { 0 } else { cols.len().div_ceil(LANES) };
    let row_bytes = line_bytes(states, near_start, vectors * LANES);
    let mut sources: Vec<(usize, Toll<T>)> = Vec::new();
    let mut targets = [Vec::new(), Vec::new()];

    for (index, row) in block.area.rows.clone().enumerate() {
        front.begin_row(cols.clone());
        let (margin, pitch, line) =
            (front.margin, front.ring.pitch, front.ring.offset(0, 0) + front.margin);
        sources.clear();
        targets.iter_mut().for_each(Vec::clear);
        let mut first_choice = index * row_bytes;
        for (state, ways) in states.arrivals(near_start) {
            let first = sources.len();
            sources.extend(ways.iter().map(|&Way { by, from }| {
                let (dr, dc) = course.moves[by].offset();
                (
                    (front.ring.offset(dr as usize, from) + margin).wrapping_add_signed(-dc),
                    tolls[by],
                )
            }));
            let goes_left =
                ways.iter().any(|way| course.moves[way.by].dr == 0 && course.moves[way.by].dc < 0);
            let planes = if vectors == 0 { 0 } else { planes(ways.len()) };
            let target = Target {
                scores: line + state * pitch,
                sources: first..sources.len(),
                choices: first_choice,
                planes,
            };
            targets[usize::from(goes_left)].push(target);
            first_choice += planes * vectors;
        }

        let has_starts = marks.start.rows.contains(&row);
        let (cells, scores) = (&block.row(index)[..cols.len()], front.ring.all());
        for (is_leftwards, targets) in
            [false, true].into_iter().zip(&targets).filter(|(_, targets)| !targets.is_empty())
        {
            for count in 0..cols.len() {
                let offset = if is_leftwards { cols.len() - 1 - count } else { count };
                let (col, cell) = (cols.start + offset, cells[offset]);
                let is_start = has_starts && marks.start.cols.contains(&col);
                for target in targets {
                    let ways = &sources[target.sources.clone()];
                    let (best, way) = best_of(ways, &scores[col..], cell, has_tolls);
                    let is_reached = || {
                        !cell.is_wall()
                            && ways.iter().any(|&(from, _)| !scores[from + col].is_wall())
                    };
                    let starts_instead = is_start && states.len() == 1;
                    scores[target.scores + col] =
                        course.checked(best, (row, col), || !starts_instead && is_reached())?;
                    let planes = &mut choices[target.choices + offset / LANES * target.planes..]
                        [..target.planes];
                    for (bit, plane) in planes.iter_mut().enumerate() {
                        *plane |= ((way >> bit & 1) as u8) << (offset % LANES);
                    }
                }
                if is_start {
                    marks.start_at(
                        course,
                        (row, col),
                        [cell].into_iter(),
                        &mut scores[line + col..],
                        pitch,
                    );
                }
            }
        }
        if has_starts {
            front.note_starts();
        }
        marks.end_row(course, row, front);
    }
    Ok(())
}

/// The best score into `cell`, and the number of the way in that gives it.
#[inline(always)]
fn best_of<T: Lane>(
    ways: &[(usize, Toll<T>)],
    scores: &[T],
    cell: T,
    has_tolls: bool,
) -> (T, usize) {
    let (mut best, mut winner) = (T::WALL, 0);
    for (way, &(from, toll)) in ways.iter().enumerate() {
        let score = if has_tolls { scores[from].step(cell, toll) } else { scores[from] };
        winner = std::hint::select_unpredictable(score < best, way, winner);
        best = if score < best { score } else { best };
    }
    (if has_tolls { best } else { best.plus(cell) }, winner)
}
