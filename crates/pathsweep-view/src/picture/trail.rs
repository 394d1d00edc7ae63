//! A path of any length, as lines that the eye can follow.

use super::{Point, Rect};

/// Where cells are smaller than this many pixels, a path is averaged over stretches this long.
const STRETCH: f64 = 3.0;
/// The longest line, in pixels. A longer one would hide the grid, so it is averaged further.
const LONGEST_LINE: f64 = 100_000.0;
/// A path that wraps round the grid's edge more often than this is drawn as one line.
const MOST_CROSSINGS: usize = 256;

/// Where a grid lies in the picture.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub area: Rect,
    pub shape: (usize, usize),
}

impl Plot {
    /// The width and height of a cell.
    pub fn cell(&self) -> Point {
        (self.area.size.0 / self.shape.1 as f64, self.area.size.1 / self.shape.0 as f64)
    }

    pub fn centre(&self, (row, col): (usize, usize)) -> Point {
        let ((x, y), (width, height)) = (self.area.corner, self.cell());
        (x + (col as f64 + 0.5) * width, y + (row as f64 + 0.5) * height)
    }

    /// The lines of `path`: several, if it leaves by one end of the `wrapping` axis for the other.
    pub fn trail(&self, path: &[(usize, usize)], wrapping: Option<usize>) -> Vec<Vec<Point>> {
        let along = |(row, col): (usize, usize)| if wrapping == Some(0) { row } else { col };
        let stays = |&a: &_, &b: &_| 2 * along(a).abs_diff(along(b)) <= along(self.shape);
        if wrapping.is_none() || path.chunk_by(stays).count() > MOST_CROSSINGS {
            return vec![self.smoothed(path)];
        }
        let mut lines: Vec<_> = path.chunk_by(stays).map(|piece| self.smoothed(piece)).collect();
        for index in 1..lines.len() {
            let (from, to) = (lines[index - 1][lines[index - 1].len() - 1], lines[index][0]);
            let Rect { corner, size } = self.area;
            let edge = |point: Point, other: Point| match wrapping {
                Some(0) => {
                    (from.0.midpoint(to.0), corner.1 + size.1 * f64::from(point.1 > other.1))
                }
                _ => (corner.0 + size.0 * f64::from(point.0 > other.0), from.1.midpoint(to.1)),
            };
            lines[index - 1].push(edge(from, to));
            lines[index].insert(0, edge(to, from));
        }
        lines
    }

    /// Whether [`trail`](Self::trail) gives means, and not every cell.
    pub fn is_fine(&self) -> bool {
        self.cell().0.min(self.cell().1) < STRETCH / 2.0
    }

    fn smoothed(&self, path: &[(usize, usize)]) -> Vec<Point> {
        if !self.is_fine() {
            return path.iter().map(|&cell| self.centre(cell)).collect();
        }
        // The path is cut into patches only along an axis whose cells are small. Otherwise a path
        // that changes column at every step, as down a million rows of three, would paint over the
        // whole grid.
        let (width, height) = self.cell();
        let patch = |(row, col): (usize, usize)| {
            let index = |at: usize, size: f64| {
                if size < STRETCH { (at as f64 * size / STRETCH) as usize } else { 0 }
            };
            (index(row, height), index(col, width))
        };
        let patches = path.chunk_by(|&a, &b| patch(a) == patch(b));
        let mut means: Vec<_> =
            patches.map(|cells| mean(cells.iter().map(|&at| self.centre(at)))).collect();
        while length(&means) > LONGEST_LINE {
            means = means.chunks(2).map(|pair| mean(pair.iter().copied())).collect();
        }
        let (first, last) = (self.centre(path[0]), self.centre(path[path.len() - 1]));
        [first].into_iter().chain(means).chain([last]).collect()
    }
}

fn mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as f64;
    let (x, y) = points.fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    (x / count, y / count)
}

fn length(line: &[Point]) -> f64 {
    line.windows(2)
        .map(|ends| (ends[0].0 - ends[1].0).abs().max((ends[0].1 - ends[1].1).abs()))
        .sum()
}
