//! Patterns of values, each aimed at a kind of bug.

use std::ops::RangeInclusive;

use super::maze::{corridors, depths};
use super::random::Random;

/// A pattern for the values of a grid or an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Uniform,
    /// Values near zero, which are easy to check by hand.
    Digits,
    /// A slightly better start that leads to a far worse finish, to catch greedy choices.
    Trap,
    /// Two or three neighbouring values.
    Ties,
    /// Only the highest value, to catch overflow and an "infinity" that is too small.
    Highest,
    /// Only the lowest and the highest value.
    Extremes,
    /// Only the lowest value, to catch a memo that takes 0 for "unknown", and a maximum that starts
    /// at 0.
    Lowest,
    /// Mostly one extreme, with a few cells of the other that are worth a detour.
    Needles,
    Equal,
    /// One column holds the lowest or the highest value throughout. That tempts a path to stay in
    /// the column, which rules on runs or on shifts forbid.
    Lane,
    /// Large sums that still differ.
    NearHighest,
    /// Winding corridors of the lowest value, between walls or the highest.
    Maze,
    /// One corridor that doubles back at every second row, to make the path as long as possible.
    Hairpins,
    /// The lowest value, strewn with a few other values, such as one key and its door.
    Strewn,
    /// Values that rise or fall evenly from the first cell to the last, so that a guard on heights
    /// lets a great many paths through.
    Slope,
    /// Ones, twos and a few threes, for jumps by a cell's value that should stay on a small grid.
    Short,
    /// A rough slope, which lets some paths through and not others.
    Hillside,
    /// A slope whose last cell is like its first. A search with no memo tries every path in vain.
    DeadEnd,
    /// Values that rise or fall along a route that turns back at the end of each row, or column.
    Snake,
    /// Values that rise or fall along a route that winds in to the centre.
    Spiral,
    /// Values that rise or fall along the corridors of a maze.
    Trail,
    /// The first array all lowest and the next nearly highest, as light and precious items are.
    LowThenHigh,
    /// The first array nearly highest, and the next all lowest.
    HighThenLow,
}

impl Fill {
    /// The patterns that lay out slopes, routes or obstacles, for rules with guards or walls.
    pub const SHAPES: [Self; 9] = [
        Self::Hillside,
        Self::Snake,
        Self::Strewn,
        Self::Slope,
        Self::Trail,
        Self::Maze,
        Self::Spiral,
        Self::DeadEnd,
        Self::Hairpins,
    ];

    /// The other patterns. Their order gives each seed its meaning, so it must not change.
    pub const PLAIN: [Self; 11] = [
        Self::Uniform,
        Self::Digits,
        Self::Trap,
        Self::Ties,
        Self::Highest,
        Self::Extremes,
        Self::Lowest,
        Self::Needles,
        Self::Equal,
        Self::Lane,
        Self::NearHighest,
    ];

    /// The pattern of the array that has this `number` among those of a case.
    pub(super) fn of_array(self, number: usize) -> Self {
        match (self, number % 2) {
            (Self::LowThenHigh, 0) | (Self::HighThenLow, 1) => Self::Lowest,
            (Self::LowThenHigh | Self::HighThenLow, _) => Self::NearHighest,
            _ => self,
        }
    }

    /// A function that gives the value at each row and column of one grid in this pattern.
    pub(super) fn painter(
        self,
        values: RangeInclusive<i64>,
        wall: Option<i64>,
        (rows, cols): (usize, usize),
        random: &mut Random,
    ) -> impl Fn(usize, usize, &mut Random) -> i64 + use<> {
        let (low, high) = values.into_inner();
        let around = move |centre: i64, radius: i64| {
            centre.saturating_sub(radius).max(low)..=centre.saturating_add(radius).min(high)
        };
        let base = random.value(low..=high);
        let (one, other) = random.pick(&[(low, high), (high, low)]);
        let lane = random.size(0, cols - 1);
        let is_diagonal = random.one_in(2);
        let is_open = if self == Self::Maze { corridors((rows, cols), random) } else { Vec::new() };
        let ranks = self.ranks((rows, cols), is_diagonal, random);
        let top = ranks.iter().copied().max().unwrap_or(0).max(1);
        let (odds, kinds) = match self {
            Self::Strewn => (random.size(2, 5), [0; 4].map(|_| random.value(low..=high))),
            _ => (1, [low; 4]),
        };
        move |row, col, random| match self {
            Self::Slope
            | Self::Hillside
            | Self::DeadEnd
            | Self::Snake
            | Self::Spiral
            | Self::Trail => {
                // Steps of 1 keep the numbers readable. A narrow range can only have flat stretches.
                let (rank, span) = (ranks[row * cols + col], high.abs_diff(low).min(top as u64));
                let rank = if one == low { rank } else { top - rank };
                low.wrapping_add_unsigned((rank as u128 * u128::from(span) / top as u128) as u64)
            }
            Self::Hairpins if row % 2 == 0 || row + 1 == rows => low,
            Self::Hairpins if col == if row % 4 == 1 { cols - 1 } else { 0 } => low,
            Self::Hairpins => wall.unwrap_or(high),
            Self::Strewn if random.one_in(odds) => random.pick(&kinds),
            Self::Strewn => low,
            Self::Short => random.pick(&[1, 1, 2, 2, 3]).clamp(low, high),
            Self::Maze if is_open[row * cols + col] => low,
            Self::Maze => wall.unwrap_or(high),
            Self::Uniform | Self::LowThenHigh | Self::HighThenLow => random.value(low..=high),
            Self::Digits => random.value(around(0.clamp(low, high), 9)),
            Self::Ties => random.value(around(base, 1)),
            Self::Highest => high,
            Self::Lowest => low,
            Self::Equal => base,
            Self::Extremes => random.pick(&[low, high]),
            Self::NearHighest => random.value(around(high, 3)),
            Self::Needles if random.one_in(cols.clamp(4, 50)) => one,
            Self::Needles => other,
            Self::Lane if col == lane => one,
            Self::Lane => random.value(low..=high),
            Self::Trap => {
                let is_left = if is_diagonal { col * rows < row * cols } else { 2 * col < cols };
                let (bait, prize) = if is_left { (one, other) } else { (other, one) };
                let is_early = row <= rows / 3 && (!is_diagonal || col <= cols / 3);
                let near_middle = around(low.midpoint(high), 1).into_inner();
                if is_early { bait.clamp(near_middle.0, near_middle.1) } else { prize }
            }
        }
    }

    /// How far along this pattern's slope or route each cell is, in reading order. The list is
    /// empty for a pattern that has neither.
    fn ranks(
        self,
        (rows, cols): (usize, usize),
        by_column: bool,
        random: &mut Random,
    ) -> Vec<usize> {
        let each = |rank: &dyn Fn(usize, usize) -> usize| -> Vec<usize> {
            (0..rows * cols).map(|index| rank(index / cols, index % cols)).collect()
        };
        let snake = |line: usize, place, length: usize| {
            line * length + if line.is_multiple_of(2) { place } else { length - 1 - place }
        };
        match self {
            Self::Slope => each(&|row, col| row + col),
            Self::Hillside => each(&|row, col| row + col)
                .iter()
                .map(|rank| 3 * rank + random.size(0, 5))
                .collect(),
            Self::DeadEnd => each(&|row, col| (row + col) % (rows + cols - 2).max(1)),
            Self::Snake if by_column => each(&|row, col| snake(col, row, rows)),
            Self::Snake => each(&|row, col| snake(row, col, cols)),
            Self::Spiral => each(&|row, col| spiral(row, col, (rows, cols))),
            Self::Trail => depths(&corridors((rows, cols), random), (rows, cols)),
            _ => Vec::new(),
        }
    }
}

/// How many cells come before this one on a clockwise spiral from the first.
fn spiral(row: usize, col: usize, (rows, cols): (usize, usize)) -> usize {
    let ring = row.min(col).min(rows - 1 - row).min(cols - 1 - col);
    let (height, width) = (rows - 2 * ring, cols - 2 * ring);
    let (row, col) = (row - ring, col - ring);
    let is_outward = row == 0 || col + 1 == width;
    let along = if is_outward { row + col } else { 2 * (height + width - 2) - row - col };
    rows * cols - height * width + along
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snake_and_a_spiral_pass_through_every_cell_by_single_steps() {
        for (rows, cols) in [(1, 1), (1, 5), (5, 1), (3, 4), (4, 3), (5, 5), (6, 2)] {
            for (fill, by_column) in
                [(Fill::Snake, false), (Fill::Snake, true), (Fill::Spiral, true)]
            {
                let ranks = fill.ranks((rows, cols), by_column, &mut Random(0));
                let cell = |rank| ranks.iter().position(|&own| own == rank).unwrap();
                for (from, to) in (1..rows * cols).map(|rank| (cell(rank - 1), cell(rank))) {
                    let step =
                        (from / cols).abs_diff(to / cols) + (from % cols).abs_diff(to % cols);
                    assert_eq!(step, 1, "{fill:?} {rows} x {cols}");
                }
            }
        }
    }
}
