//! The distances between the samples of two series, computed as a sweep needs them.

use std::ops::Range;

use super::series::{CacheLine, LANES, Series, unpadded};
use super::{Buffer, Cells, Comparison, LazyGrid, WindowRequest, matrix, pieces};
use crate::area::{Area, Pos};
use crate::error::phrase;
use crate::runtime::pages;
use crate::simd::Backend;
use crate::{Error, Grid, Metric, Result};

/// A grid that is never stored: cell `(i, j)` is the distance from sample `i` of one series to
/// sample `j` of another, in `f64`. Only the cells near a `band` are ever computed.
///
/// Rules with no preset, `moves`, `reach` or `transitions` warp time here, as
/// [`Preset::Corner`](crate::Preset::Corner) does.
///
/// ```
/// use pathsweep::{Grid, Metric, Number, Pairwise, Preset, Solver};
///
/// let x = Grid::new(&[0.0, 1.0, 2.0], (3, 1))?;
/// let y = Grid::new(&[0.0, 0.0, 1.0, 2.5], (4, 1))?;
/// let costs = Pairwise::new(x, y, Metric::Euclidean)?;
/// let warped = Solver::new(&Preset::Corner.into()).solve(&costs)?;
/// assert_eq!(warped.best().score(), Number::Float(0.5));
/// # Ok::<(), pathsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pairwise {
    x: Series,
    y: Series,
    metric: Metric,
}

impl Pairwise {
    /// Takes each series as a grid with a row for each sample and a column for each feature.
    ///
    /// Integers are subtracted exactly, however large, and only their difference is rounded.
    ///
    /// # Errors
    /// If the series are empty or differ in their features, or if a value is not finite. Under
    /// [`Metric::Cosine`], also if a sample is all zeros.
    pub fn new(x: Grid<'_>, y: Grid<'_>, metric: Metric) -> Result<Self> {
        if x.cols != y.cols {
            return Err(Error::input(phrase!(
                "x has {of_x} features but y has {of_y}",
                of_x = x.cols,
                of_y = y.cols
            ))
            .advise("give each as (samples, features), with the same features"));
        }
        let (first, second) = (Series::new(&"x", x, metric)?, Series::new(&"y", y, metric)?);
        if first.is_rounded() || second.is_rounded() {
            return Ok(Self { x: first.split(x)?, y: second.split(y)?, metric });
        }
        Ok(Self { x: first, y: second, metric })
    }

    /// As [`new`](Self::new), but samples at the end of a series that are all NaN are padding, and
    /// are left out.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn padded(x: Grid<'_>, y: Grid<'_>, metric: Metric) -> Result<Self> {
        Self::new(unpadded(x), unpadded(y), metric)
    }

    /// The number of samples in each series.
    pub fn shape(&self) -> (usize, usize) {
        (self.x.samples(), self.y.samples())
    }

    /// The distances in a rectangle of the grid, row after row, just as a solve sees them.
    ///
    /// # Errors
    /// If the rectangle reaches outside the grid, or is too large for this machine's memory.
    pub fn cells(&self, rows: Range<usize>, cols: Range<usize>) -> Result<Vec<f64>> {
        const ROWS_AT_ONCE: usize = 16;
        let (height, width) = self.shape();
        if rows.end > height || cols.end > width {
            return Err(Error::input(phrase!(
                "rows {rows} and columns {cols} reach outside the {height} x {width} grid",
                rows = format!("{rows:?}"),
                cols = format!("{cols:?}"),
                height,
                width
            ))
            .advise("ask for fewer"));
        }
        let (mut cells, mut buffer) = (matrix((rows.len(), cols.len()), || 0.0)?, Buffer::new());
        pages::expect::<[f64; ROWS_AT_ONCE]>(cols.len())?;
        let blocks = cells.chunks_mut((ROWS_AT_ONCE * cols.len()).max(1));
        for (rows, out) in pieces(rows, ROWS_AT_ONCE).zip(blocks) {
            let area = Area { rows, cols: cols.clone() };
            let block = self.distances(Backend::chosen(), area, false, &mut buffer);
            let Cells::F64(distances) = block.cells else { unreachable!("distances are f64") };
            for (row, out) in out.chunks_exact_mut(cols.len()).enumerate() {
                out.copy_from_slice(&distances[block.layout.index(row, 0)..][..cols.len()]);
            }
        }
        Ok(cells)
    }

    /// The distance in one cell.
    pub(crate) fn distance(&self, row: usize, col: usize) -> f64 {
        let (features, mut out) = (self.y.features(), [[0.0; LANES]]);
        let panels = &self.y.lines()[col / LANES * features..][..features];
        Comparison { metric: self.metric, x: &self.x, rows: row..row + 1, panels }
            .write(Backend::chosen(), &mut out);
        out[0][col % LANES]
    }

    /// Both series, and whether their differences are squared, if each distance is just the
    /// absolute or squared difference of two numbers. That needs one feature, and a metric other
    /// than cosine.
    pub(crate) fn as_flat(&self) -> Option<([&Series; 2], bool)> {
        (self.x.features() == 1 && self.metric != Metric::Cosine)
            .then_some(([&self.x, &self.y], self.metric == Metric::SqEuclidean))
    }

    /// The shape of series `which`, 0 or 1, and a function that gives its values by index, sample
    /// after sample. It is `None` under [`Metric::Cosine`], which keeps only the samples'
    /// directions.
    pub(crate) fn samples(&self, which: usize) -> Option<(Pos, impl Fn(usize) -> f64)> {
        let series = [&self.x, &self.y][which];
        let parts = 1 + usize::from(series.is_split());
        let features = series.features() / parts;
        let value = move |index: usize| {
            let first = index % features * parts;
            (first..first + parts).map(|part| series.value(index / features, part)).sum()
        };
        (self.metric != Metric::Cosine).then_some(((series.samples(), features), value))
    }

    /// The distances in `area`. Each row lies together in memory, or if `transposed` each column.
    fn distances<'b>(
        &self,
        backend: Backend,
        area: Area,
        transposed: bool,
        buffer: &'b mut Buffer,
    ) -> Grid<'b> {
        let (x, y) = if transposed { (&self.y, &self.x) } else { (&self.x, &self.y) };
        let Area { rows, cols } = area.transposed_if(transposed);
        // Whole panels are computed, and then the columns that were asked for are cut out.
        let (first, end) = (cols.start / LANES, cols.end.div_ceil(LANES));
        let shape = (rows.len(), (end - first) * LANES);
        let room = buffer.scratch::<f64>(shape.0 * shape.1 + LANES);
        let aligned = room.as_ptr().align_offset(align_of::<CacheLine>()) % LANES;
        let cells = &mut room[aligned..][..shape.0 * shape.1];
        let panels = &y.lines()[first * y.features()..end * y.features()];
        Comparison { metric: self.metric, x, rows, panels }.write(backend, cells.as_chunks_mut().0);
        let cut = cols.start - first * LANES..cols.end - first * LANES;
        let grid = Grid::dense(Cells::F64(cells), shape).window(0..shape.0, cut);
        if transposed { grid.transposed() } else { grid }
    }
}

impl LazyGrid for Pairwise {
    fn shape(&self) -> Pos {
        self.shape()
    }

    fn is_float(&self) -> bool {
        true
    }

    fn as_pairwise(&self) -> Option<&Pairwise> {
        Some(self)
    }

    fn work(&self) -> usize {
        self.x.features()
    }

    fn is_never_negative(&self) -> bool {
        true
    }

    fn is_between_series(&self) -> bool {
        true
    }

    fn window<'b>(&'b self, request: WindowRequest, buffer: &'b mut Buffer) -> Result<Grid<'b>> {
        let WindowRequest { area, transposed, backend } = request;
        let Area { rows, cols } = area.clone().transposed_if(transposed);
        // A tall window that is narrower than a vector fills the lanes better if it is transposed.
        let is_thin = cols.len() < LANES && rows.len() >= 4 * LANES;
        Ok(self.distances(backend, area, transposed != is_thin, buffer))
    }
}
