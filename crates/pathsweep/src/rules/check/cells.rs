//! The checker's view of single cells: which are open, and which lie where.

use super::Checker;
use crate::area::Pos;
use crate::{Move, Number, Place, Step};

impl Checker<'_> {
    /// A cell or a shape as the rules see it, which under `transpose` is swapped. Applying this
    /// again gives back the input's coordinates.
    pub(super) fn in_rules(&self, (row, col): Pos) -> Pos {
        if self.rules.transpose { (col, row) } else { (row, col) }
    }

    /// The value of a cell, or why no path may be there.
    pub(super) fn open_cell(&self, cell: Pos) -> Result<Number, String> {
        let ((row, col), (rows, cols)) = (self.in_rules(cell), self.in_rules(self.shape));
        if row >= rows || col >= cols {
            return Err(format!("that is outside the {} x {} grid", self.shape.0, self.shape.1));
        }
        if let Some(radius) = self.rules.band {
            let (radius, excess) = (radius as i128, cols as i128 - rows as i128);
            let diagonals = -radius + excess.min(0)..=radius + excess.max(0);
            if !diagonals.contains(&(col as i128 - row as i128)) {
                return Err(format!("that is outside the `band` of {radius}"));
            }
        }
        if let Some(&(first, last)) = self.rules.bounds.as_ref().and_then(|bounds| bounds.get(row))
            && !(first..=last).contains(&col)
        {
            return Err(format!("that is outside its `bounds`, {first} to {last}"));
        }
        self.values.cell(cell).ok_or_else(|| "that cell is a wall".to_owned())
    }

    pub(super) fn is_at(&self, cell: Pos, place: Place) -> bool {
        let ((row, col), (rows, cols)) = (self.in_rules(cell), self.in_rules(self.shape));
        let (top, bottom, left, right) = (row == 0, row + 1 == rows, col == 0, col + 1 == cols);
        let is_index = |index: isize, at: usize, count: usize| {
            index == at as isize || index == at as isize - count as isize
        };
        match place {
            Place::Top => top,
            Place::Bottom => bottom,
            Place::Left => left,
            Place::Right => right,
            Place::TopLeft => top && left,
            Place::TopRight => top && right,
            Place::BottomLeft => bottom && left,
            Place::BottomRight => bottom && right,
            Place::Any => true,
            Place::Cell(row, col) => {
                is_index(row, cell.0, self.shape.0) && is_index(col, cell.1, self.shape.1)
            }
            Place::Point(_) => false,
        }
    }

    /// Under `no-corner-cut`, the cells that the line of a legal `step` from `from` touches.
    /// Without that rule there are none.
    pub(super) fn touched(&self, from: Pos, step: Move) -> Vec<Pos> {
        // A line meets a square unless all four corners lie strictly on one side of it.
        let meets = |sides: [isize; 4]| sides.iter().sum::<isize>().abs() < 4;
        if self.rules.no_corner_cut { self.on_line(from, step, meets) } else { Vec::new() }
    }

    /// Under `step` line, the cells that a legal `step` from `from` crosses between its two ends,
    /// from the last back to the first. Under any other `step` there are none.
    pub(super) fn crossed(&self, from: Pos, step: Move) -> Vec<Pos> {
        if self.rules.step != Step::Line || step.offset() == (0, 0) {
            return Vec::new();
        }
        let cells = self.on_line(from, step, |sides| sides.contains(&1) && sides.contains(&-1));
        cells[1..cells.len() - 1].iter().rev().copied().collect()
    }

    /// The cells in the rectangle that a step spans, from its first cell on, that pass the test
    /// `sides`. The test is told which side of the step's line each corner of a cell lies on: -1,
    /// 1, or 0 for on the line.
    fn on_line(&self, from: Pos, step: Move, sides: fn([isize; 4]) -> bool) -> Vec<Pos> {
        let ((row, col), (rows, cols)) = (self.in_rules(from), self.in_rules(self.shape));
        let (dr, dc) = step.offset();
        let around = |step: isize| (0..=step.abs()).map(move |count| count * step.signum());
        let meets = |&(down, across): &(isize, isize)| {
            let side =
                |(y, x): (isize, isize)| ((2 * down + y) * dc - (2 * across + x) * dr).signum();
            sides([(-1, -1), (-1, 1), (1, -1), (1, 1)].map(side))
        };
        let place = |(down, across): (isize, isize)| {
            let wrapped = |at: usize, by: isize, count: usize| {
                (at as isize + by).rem_euclid(count as isize) as usize
            };
            self.in_rules((wrapped(row, down, rows), wrapped(col, across, cols)))
        };
        around(dr)
            .flat_map(|down| around(dc).map(move |across| (down, across)))
            .filter(meets)
            .map(place)
            .collect()
    }

    /// Every cell whose value [`Self::score`] may ask for.
    pub fn cells_needed(&self) -> Vec<Pos> {
        let is_on_grid = |cell: &Pos| cell.0 < self.shape.0 && cell.1 < self.shape.1;
        let path = &self.path[..self.path.iter().take_while(|cell| is_on_grid(cell)).count()];
        let mut cells = path.to_vec();
        if self.rules.no_corner_cut || self.rules.step == Step::Line {
            let closing = path.last().zip(path.first()).filter(|_| self.rules.closed);
            let steps = path.windows(2).map(|pair| (pair[0], pair[1], false));
            for (from, to, closes) in steps.chain(closing.map(|(&from, &to)| (from, to, true))) {
                for by in
                    self.readings(from, to, closes).into_iter().flatten().filter_map(|it| it.by)
                {
                    let step = self.rules.steps.moves()[by].step;
                    cells.extend(
                        self.touched(from, step).into_iter().chain(self.crossed(from, step)),
                    );
                }
            }
        }
        cells
    }
}
