//! Reducing a grid as it streams past, in bounded memory.
//!
//! Cells are gathered into bins of 2^k lines by 2^j cells. When a grid outgrows the bins along an
//! axis, neighbours along it merge, so its shape need not be known.

use pathsweep::__private::Phrase;
use pathsweep::__private::explain::read_floats;
use pathsweep::{Grid, Result, RowSource, Rules, Solution};

use super::{Picture, layout};

/// The most bins along each axis. The bins then take at most 9 MiB.
pub(super) const MOST_BINS: usize = 768;
/// How many cells are converted at once. It is a power of two, so that no bin that is narrower than
/// a chunk straddles two chunks.
const CHUNK: usize = 2048;

/// The sum and the count of the open cells in a rectangle.
#[derive(Clone, Copy, Default)]
struct Bin {
    sum: f64,
    count: u64,
}

impl Bin {
    #[inline]
    fn add(&mut self, cells: &[f64]) {
        for &cell in cells {
            self.sum += if cell.is_finite() { cell } else { 0.0 };
            self.count += u64::from(cell.is_finite());
        }
    }

    fn merge(&mut self, other: Self) {
        *self = Self { sum: self.sum + other.sum, count: self.count + other.count };
    }
}

/// Bins over lines as a source gives them, which may be rows or columns.
#[derive(Default)]
struct Bins {
    lines: Vec<Vec<Bin>>,
    /// The base-2 logarithms of a bin's lines, and of its cells along a line.
    shifts: (u32, u32),
}

impl Bins {
    /// Makes the last line of bins the one for `line`, with enough of them for `length` cells.
    fn make_room(&mut self, line: usize, length: usize) {
        while length > MOST_BINS << self.shifts.1 {
            self.shifts.1 += 1;
            for bins in &mut self.lines {
                let merged = |pair: &[Bin]| {
                    let mut bin = pair[0];
                    bin.merge(pair.get(1).copied().unwrap_or_default());
                    bin
                };
                *bins = bins.chunks(2).map(merged).collect();
            }
        }
        if line >> self.shifts.0 == MOST_BINS {
            self.shifts.0 += 1;
            let mut old = std::mem::take(&mut self.lines).into_iter();
            while let (Some(mut first), Some(second)) = (old.next(), old.next()) {
                first.resize(first.len().max(second.len()), Bin::default());
                first.iter_mut().zip(second).for_each(|(bin, other)| bin.merge(other));
                self.lines.push(first);
            }
        }
        let (index, count) = (line >> self.shifts.0, length.div_ceil(1 << self.shifts.1));
        self.lines.resize_with(index + 1, Vec::new);
        let bins = &mut self.lines[index];
        if bins.len() < count {
            bins.resize(count, Bin::default());
        }
    }
}

/// A grid, reduced to at most [`MOST_BINS`] each way.
pub(super) struct HeatMap {
    /// The rows and columns of the whole grid.
    pub shape: (usize, usize),
    /// The rows and columns of the grid in one bin.
    pub bin: (usize, usize),
    pub width: usize,
    /// The mean of each bin's open cells, row after row; `None` where most are walls.
    pub means: Vec<Option<f64>>,
}

/// A row source that passes another on, and keeps a small picture of it.
pub struct Sketcher<'a> {
    source: &'a mut dyn RowSource,
    rules: &'a Rules,
    bins: Bins,
    /// The line that the source gives next, and the first that has never been seen.
    next: usize,
    unseen: usize,
    has_ended: bool,
    cells: Vec<f64>,
}

impl<'a> Sketcher<'a> {
    /// Watches `source`, of which nothing has been read, with walls where `rules` have them.
    pub fn new(source: &'a mut dyn RowSource, rules: &'a Rules) -> Self {
        let (bins, cells) = (Bins::default(), vec![0.0; CHUNK]);
        Self { source, rules, bins, next: 0, unseen: 0, has_ended: false, cells }
    }

    /// Draws the grid, with the paths of its `solution`.
    ///
    /// # Errors
    /// If the solver left rows unread, and they cannot be read.
    pub fn finish(mut self, solution: &Solution) -> Result<Picture> {
        let map = self.heat_map(solution.shape())?;
        Ok(layout::compose(&map, solution.answers(), self.rules))
    }

    fn heat_map(&mut self, shape: (usize, usize)) -> Result<HeatMap> {
        let is_turned = self.is_column_major();
        let turn = |(a, b): (usize, usize)| if is_turned { (b, a) } else { (a, b) };
        while self.unseen < turn(shape).0 && !self.has_ended {
            self.read(1)?;
        }
        let bin = turn((1 << self.bins.shifts.0, 1 << self.bins.shifts.1));
        let (height, width) = (shape.0.div_ceil(bin.0), shape.1.div_ceil(bin.1));
        let mean = |index: usize| {
            let (row, col) = (index / width, index % width);
            let area =
                bin.0.min(shape.0 - row * bin.0) as u64 * bin.1.min(shape.1 - col * bin.1) as u64;
            let (line, along) = turn((row, col));
            let Bin { sum, count } = *self.bins.lines.get(line)?.get(along)?;
            // A sum of cells near the largest float may overflow to either infinity, or to NaN if
            // it meets both.
            let mean =
                if sum.is_nan() { 0.0 } else { (sum / count as f64).clamp(f64::MIN, f64::MAX) };
            (2 * count >= area).then_some(mean)
        };
        Ok(HeatMap { shape, bin, width, means: (0..height * width).map(mean).collect() })
    }
}

impl RowSource for Sketcher<'_> {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        let Some(block) = self.source.read(max_rows)? else {
            self.has_ended = true;
            return Ok(None);
        };
        let (rows, cols) = block.shape();
        for row in self.unseen.saturating_sub(self.next)..rows {
            self.bins.make_room(self.next + row, cols);
            let shift = self.bins.shifts.1;
            let bins = self.bins.lines.last_mut().expect("the line has bins");
            for col in (0..cols).step_by(CHUNK) {
                let cells = &mut self.cells[..CHUNK.min(cols - col)];
                read_floats(block, self.rules, (row, col), cells);
                for (bin, cells) in bins[col >> shift..].iter_mut().zip(cells.chunks(1 << shift)) {
                    bin.add(cells);
                }
            }
        }
        self.next += rows;
        self.unseen = self.unseen.max(self.next);
        Ok(Some(block))
    }

    fn shape(&self) -> Option<(usize, usize)> {
        self.source.shape()
    }

    fn can_replay(&self) -> bool {
        self.source.can_replay()
    }

    fn seek(&mut self, row: usize) -> Result<()> {
        self.source.seek(row)?;
        self.next = row;
        Ok(())
    }

    fn is_column_major(&self) -> bool {
        self.source.is_column_major()
    }

    fn place(&self, cell: (usize, usize)) -> Option<Phrase> {
        self.source.place(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ragged lines of `f32`, given one at a time.
    struct Lines {
        lines: Vec<Vec<f32>>,
        next: usize,
        are_columns: bool,
    }

    impl RowSource for Lines {
        fn read(&mut self, _: usize) -> Result<Option<Grid<'_>>> {
            self.next += 1;
            self.lines.get(self.next - 1).map(|line| Grid::new(line, (1, line.len()))).transpose()
        }

        fn seek(&mut self, row: usize) -> Result<()> {
            self.next = row;
            Ok(())
        }

        fn is_column_major(&self) -> bool {
            self.are_columns
        }
    }

    #[test]
    fn each_bin_is_the_mean_of_its_open_cells_however_they_arrive() {
        let rules = Rules::builder().blocked(0.1).build().unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        for (height, width) in
            [(1_usize, 1), (5, 7), (768, 2), (769, 2), (3500, 3), (4, 5000), (800, 790)]
        {
            let values = [0.1, f32::INFINITY, 1.0, 2.0, 5.0, -8.0];
            let lines: Vec<Vec<f32>> = (1..=height)
                .map(|line| (0..width * line / height).map(|_| values[rng.usize(..6)]).collect())
                .collect();
            for are_columns in [false, true] {
                let turn = |(a, b): (usize, usize)| if are_columns { (b, a) } else { (a, b) };
                let mut source = Lines { lines: lines.clone(), next: 0, are_columns };
                let mut sketcher = Sketcher::new(&mut source, &rules);
                (0..height.div_ceil(2)).for_each(|_| drop(sketcher.read(1)));
                sketcher.seek(height / 4).unwrap();
                let map = sketcher.heat_map(turn((height, width))).unwrap();
                assert!(map.width.max(map.means.len() / map.width) <= MOST_BINS);

                let mut plain = vec![(0.0, 0, 0); map.means.len()];
                for (line, along) in (0..height).flat_map(|a| (0..width).map(move |b| (a, b))) {
                    let (row, col) = turn((line, along));
                    let (sum, open, all) =
                        &mut plain[row / map.bin.0 * map.width + col / map.bin.1];
                    *all += 1;
                    if let Some(&cell) =
                        lines[line].get(along).filter(|cell| values[2..].contains(cell))
                    {
                        (*sum, *open) = (*sum + f64::from(cell), *open + 1);
                    }
                }
                let mean = |(sum, open, all)| (2 * open >= all).then(|| sum / f64::from(open));
                assert!(
                    map.means == plain.into_iter().map(mean).collect::<Vec<_>>(),
                    "{height} x {width}"
                );
            }
        }
    }
}
