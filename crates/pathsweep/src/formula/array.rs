//! The arrays that formulas read: the cells, the grids and lists of `let`, and texts.

use std::ops::Range;

use super::{Bounds, Fault, List};
use crate::algebra::{Float, Value};
use crate::area::Pos;
use crate::input::{Cells, LazyGrid, with_cells};
use crate::runtime::{Poll, pages};
use crate::simd::{Backend, autovectorize};
use crate::{Grid, Number, Pairwise, Result};

/// An array of up to three dimensions. It is held as a grid whose rows join all but the last.
pub(crate) struct Array<'a> {
    /// The length in each dimension, with ones in front if there are fewer than three.
    pub(super) shape: [usize; 3],
    pub(super) rank: usize,
    pub is_float: bool,
    /// Bounds on the entries that are numbers.
    pub bounds: Bounds,
    store: Storage<'a>,
    /// The [`Mark`] of each entry, row after row. It is empty if all the entries are numbers.
    marks: Vec<u8>,
}

enum Storage<'a> {
    View(Grid<'a>),
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    Floats(Vec<f64>),
    Distances(&'a Pairwise),
}

/// Whether an entry can be read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Number,
    Wall,
    /// NaN, an infinity that is no wall, or an integer past 64 bits.
    Bad,
}

/// Which infinities are walls: the negative one, and the positive one.
type WallTest = [bool; 2];

impl<'a> Array<'a> {
    fn new(store: Storage<'a>, (rows, cols): Pos, is_float: bool, bounds: Bounds) -> Self {
        Self { shape: [1, rows, cols], rank: 2, is_float, bounds, store, marks: Vec::new() }
    }

    /// A view of `grid`, which is read once to find its bounds and its walls.
    pub fn of_grid(
        grid: Grid<'a>,
        walls: WallTest,
        backend: Backend,
        poll: &mut dyn Poll,
    ) -> Result<Self> {
        let mut array = Self::new(Storage::View(grid), grid.shape(), grid.is_float(), Bounds::ANY);
        let is_one_value = (grid.layout.row_stride, grid.layout.col_stride) == (0, 0);
        let lines = if grid.is_column_major() { grid.transposed() } else { grid };
        let lines = if is_one_value { lines.window(0..1, 0..1) } else { lines };
        let mut all: Option<Bounds> = None;
        for line in 0..lines.rows {
            let line = lines.window(line..line + 1, 0..lines.cols);
            let bounds = with_cells!(line.cells, cells => extremes(backend, cells, line));
            all = Some(all.map_or(bounds, |all| all.hull(bounds)));
            poll.work(line.cols)?;
        }
        array.bounds = all.unwrap_or(Bounds::point(0.0));
        let most = if array.is_float { f64::INFINITY } else { i64::MAX as f64 };
        if grid.walls.is_some() || array.bounds.size() >= most {
            let mark = |cell: Pos| match grid.get(cell.0, cell.1) {
                None => Mark::Wall,
                Some(Number::Float(value)) if !grid.is_float() || !value.is_finite() => {
                    let is_wall = value.is_infinite() && walls[usize::from(value > 0.0)];
                    if is_wall { Mark::Wall } else { Mark::Bad }
                }
                Some(_) => Mark::Number,
            };
            array.mark_all(&mut |cell, _| Ok(mark(cell)), poll)?;
        }
        Ok(array)
    }

    /// The distances of `pairwise`, each worked out when it is read.
    pub fn of_distances(pairwise: &'a Pairwise) -> Self {
        Self::new(Storage::Distances(pairwise), pairwise.shape(), true, Bounds::NOT_NEGATIVE)
    }

    pub fn of_list(list: &List) -> Self {
        let mut shape = [1; 3];
        shape[3 - list.shape().len()..].copy_from_slice(list.shape());
        let entries = list.entries();
        let array = Self::of_numbers((1, entries.len()), &|index| entries[index]);
        Self { shape, rank: list.shape().len(), ..array }
    }

    /// A grid with the `entry` for each index, row after row. An infinity is a wall.
    pub fn of_numbers(shape: Pos, entry: &dyn Fn(usize) -> Number) -> Self {
        let entries = (0..shape.0 * shape.1).map(entry);
        let mark = |entry: Number| match entry.to_f64() {
            value if value.is_finite() => Mark::Number,
            value if value.is_nan() => Mark::Bad,
            _ => Mark::Wall,
        };
        let (mut bounds, mut is_float, mut count) = (None::<Bounds>, false, 0);
        for number in entries.clone().filter(|&entry| mark(entry) == Mark::Number) {
            let point = Bounds::point(number.to_f64());
            bounds = Some(bounds.map_or(point, |bounds| bounds.hull(point)));
            (is_float, count) = (is_float || number.is_float(), count + 1);
        }
        let bounds = bounds.unwrap_or(Bounds::point(0.0));
        let wholes = entries.clone().map(|entry| entry.to_i64().unwrap_or(0));
        let store = match is_float {
            true => Storage::Floats(entries.clone().map(Number::to_f64).collect()),
            // Vectors can turn 32-bit integers into floats on any CPU.
            _ if bounds.size() <= i32::MAX.into() => {
                Storage::Narrow(wholes.map(|whole| whole as i32).collect())
            }
            _ => Storage::Wide(wholes.collect()),
        };
        let mut array = Self::new(store, shape, is_float, bounds);
        if count < entries.len() {
            array.marks = entries.map(|entry| mark(entry) as u8).collect();
        }
        array
    }

    /// A grid of one row or of one column, as an array of one dimension.
    pub fn flattened(self) -> Self {
        let store = match self.store {
            Storage::View(grid) if grid.cols == 1 => Storage::View(grid.transposed()),
            store => store,
        };
        Self { shape: [1, 1, self.shape.iter().product()], rank: 1, store, ..self }
    }

    /// The rows and columns of the grid that the array is held as.
    pub fn size(&self) -> Pos {
        (self.shape[0] * self.shape[1], self.shape[2])
    }

    /// Marks each entry anew, given its mark so far, and narrows the bounds to those that are numbers.
    pub fn mark_all(
        &mut self,
        mark: &mut dyn FnMut(Pos, Mark) -> Result<Mark>,
        poll: &mut dyn Poll,
    ) -> Result<()> {
        let ((rows, cols), mut bounds) = (self.size(), None::<Bounds>);
        let mut marks = pages::try_zeroed(rows.saturating_mul(cols))?;
        for (row, marks) in marks.chunks_mut(cols.max(1)).enumerate() {
            for (col, place) in marks.iter_mut().enumerate() {
                let found = mark((row, col), self.mark((row, col)))?;
                if found == Mark::Number {
                    let value = Bounds::point(self.number((row, col)).to_f64());
                    bounds = Some(bounds.map_or(value, |bounds| bounds.hull(value)));
                }
                *place = found as u8;
                poll.work(1)?;
            }
        }
        self.marks = if marks.iter().any(|&mark| mark != 0) { marks } else { Vec::new() };
        self.bounds = bounds.unwrap_or(Bounds::point(0.0));
        Ok(())
    }

    /// Whether any entry is not a number.
    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    #[inline(always)]
    pub fn mark(&self, (row, col): Pos) -> Mark {
        match self.marks.get(row * self.shape[2] + col) {
            None | Some(0) => Mark::Number,
            Some(1) => Mark::Wall,
            Some(_) => Mark::Bad,
        }
    }

    /// What is stored at an entry, whatever its mark.
    #[inline(always)]
    pub fn number(&self, (row, col): Pos) -> Number {
        fn number<C: Value>(cell: C) -> Number {
            if C::IS_FLOAT {
                Number::Float(cell.to_f64())
            } else {
                Number::Int(cell.to_i128() as i64)
            }
        }
        let index = row * self.shape[2] + col;
        match &self.store {
            Storage::View(grid) => {
                with_cells!(grid.cells, cells => number(cells[grid.layout.index(row, col)]))
            }
            Storage::Narrow(entries) => number(entries[index]),
            Storage::Wide(entries) => number(entries[index]),
            Storage::Floats(entries) => number(entries[index]),
            Storage::Distances(pairwise) => Number::Float(pairwise.distance(row, col)),
        }
    }

    /// Where the entry at an `index` is held, unless that is outside.
    #[inline(always)]
    pub(super) fn place(&self, index: [i64; 3]) -> Option<Pos> {
        let is_inside = (0..3).all(|axis| (index[axis] as u64) < self.shape[axis] as u64);
        is_inside
            .then(|| (index[0] as usize * self.shape[1] + index[1] as usize, index[2] as usize))
    }

    #[inline(always)]
    pub(super) fn get(&self, index: [i64; 3]) -> Result<Number, Fault> {
        let place = self.place(index).ok_or(Fault::NoEntry)?;
        match self.mark(place) {
            Mark::Number => Ok(self.number(place)),
            Mark::Wall => Err(Fault::NoEntry),
            Mark::Bad => Err(Fault::BadEntry),
        }
    }

    /// Its entries as a grid, with no marks; or `None` if they are not stored.
    pub fn view(&self) -> Option<Grid<'_>> {
        let cells = match &self.store {
            Storage::View(grid) => return Some(*grid),
            Storage::Narrow(entries) => Cells::I32(entries),
            Storage::Wide(entries) => Cells::I64(entries),
            Storage::Floats(entries) => Cells::F64(entries),
            Storage::Distances(_) => return None,
        };
        Some(Grid::dense(cells, self.size()))
    }

    /// Like [`view`](Self::view), but with a wall at each entry that is not a number.
    pub fn view_with_walls(&self) -> Option<Grid<'_>> {
        let grid = self.view()?;
        let mask = Grid::dense(Cells::U8(&self.marks), self.size());
        if self.has_marks() { grid.with_walls(mask).ok() } else { Some(grid) }
    }

    /// Fills `out` with the entries from `first` on, each a `step` from the one before.
    pub(super) fn load<T: Float>(
        &self,
        backend: Backend,
        (first, step): (Pos, (isize, isize)),
        out: &mut [T],
    ) {
        let Some(grid) = self.view() else {
            for (place, lane) in out.iter_mut().zip(0..) {
                let row = first.0.wrapping_add_signed(lane * step.0);
                *place =
                    T::from_number(self.number((row, first.1.wrapping_add_signed(lane * step.1))));
            }
            return;
        };
        let stride = step.0 * grid.layout.row_stride + step.1 * grid.layout.col_stride;
        let start = grid.layout.index(first.0, first.1);
        with_cells!(grid.cells, cells => load(backend, cells, (start, stride), out));
    }
}

fn load<C: Value, T: Float>(
    backend: Backend,
    cells: &[C],
    (start, stride): (usize, isize),
    out: &mut [T],
) {
    let run = |first: usize| -> Range<usize> { first..first + out.len() };
    match stride {
        0 => out.fill(T::from_cell(cells[start], false)),
        1 | -1 => {
            let run = &cells[run(if stride > 0 { start } else { start + 1 - out.len() })];
            autovectorize!(backend, {
                if stride > 0 {
                    for (place, &cell) in out.iter_mut().zip(run) {
                        *place = T::from_cell(cell, false);
                    }
                } else {
                    for (place, &cell) in out.iter_mut().zip(run.iter().rev()) {
                        *place = T::from_cell(cell, false);
                    }
                }
            });
        }
        _ => {
            for (place, lane) in out.iter_mut().zip(0..) {
                *place = T::from_cell(cells[start.wrapping_add_signed(lane * stride)], false);
            }
        }
    }
}

/// Bounds on a `line` of one row. They are infinite if any cell is not finite.
fn extremes<C: Value>(backend: Backend, cells: &[C], line: Grid<'_>) -> Bounds {
    const LANES: usize = 64;
    let first = cells[line.layout.index(0, 0)];
    let is_nan = |cell: C| cell.partial_cmp(&cell).is_none();
    let (mut low, mut high, mut has_nan) = ([first; LANES], [first; LANES], false);
    let run =
        if line.layout.col_stride == 1 { &cells[line.layout.origin..][..line.cols] } else { &[] };
    let chunks = run.as_chunks::<LANES>().0;
    autovectorize!(
        backend,
        for chunk in chunks {
            for (lane, &cell) in chunk.iter().enumerate() {
                low[lane] = if cell < low[lane] { cell } else { low[lane] };
                high[lane] = if cell > high[lane] { cell } else { high[lane] };
                has_nan |= is_nan(cell);
            }
        }
    );
    let (mut least, mut most) = (first, first);
    let mut note = |low: C, high: C| {
        least = if low < least { low } else { least };
        most = if high > most { high } else { most };
        has_nan |= is_nan(low);
    };
    for col in chunks.len() * LANES..line.cols {
        let cell = cells[line.layout.index(0, col)];
        note(cell, cell);
    }
    for lane in 0..if chunks.is_empty() { 0 } else { LANES } {
        note(low[lane], high[lane]);
    }
    if has_nan { Bounds::ANY } else { Bounds::new(least.to_f64(), most.to_f64()) }
}
