//! The distances between the samples of two series, computed as a sweep needs them.

use super::copy::zip_strided;
use super::{Cell, Cells, Grid, Value, with_cells};
use crate::frame::{Area, Pos};
use crate::names::named;
use crate::simd::{Backend, autovectorize};
use crate::{Error, Result};

/// How far apart two samples are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The root of the summed squared differences.
    #[default]
    Euclidean,
    /// The summed squared differences.
    SqEuclidean,
    /// The summed absolute differences.
    Cityblock,
    /// One minus the cosine of the angle between them, from 0 to 2.
    Cosine,
}
named!(Metric, "metric", "euclidean" => Euclidean, "sqeuclidean" => SqEuclidean, "cityblock" => Cityblock, "cosine" => Cosine);

/// A grid that is never stored: cell `(i, j)` is the distance from sample `i` of one series to
/// sample `j` of another, in `f64`. Only the cells near a `band` are ever computed.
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

/// How many distances are summed at once, in registers.
const GROUP: usize = 32;

/// Samples stored feature by feature, each padded so that a whole group can always be read.
#[derive(Clone, Debug)]
struct Series {
    values: Vec<f64>,
    samples: usize,
    pitch: usize,
}

impl Pairwise {
    /// Takes each series as a grid with a row for each sample and a column for each feature.
    ///
    /// # Errors
    /// If the series are empty or differ in their features, or if a value is not finite. Under
    /// [`Metric::Cosine`], also if a sample is all zeros.
    pub fn new(x: Grid<'_>, y: Grid<'_>, metric: Metric) -> Result<Self> {
        if x.cols != y.cols {
            return Err(Error::input(format!(
                "x has {} features but y has {}; give each as (samples, features), with the same features",
                x.cols, y.cols
            )));
        }
        Ok(Self { x: Series::new("x", x, metric)?, y: Series::new("y", y, metric)?, metric })
    }

    /// The number of samples in each series.
    pub fn shape(&self) -> (usize, usize) {
        (self.x.samples, self.y.samples)
    }
}

impl Series {
    fn new(name: &str, grid: Grid<'_>, metric: Metric) -> Result<Self> {
        fn convert<C: Cell + Value>(cells: &[C], grid: Grid<'_>, out: (&mut [f64], usize)) {
            zip_strided((cells, grid.layout), grid.shape(), out, |cell, place| {
                *place = cell.to_f64()
            });
        }
        let (samples, features) = grid.shape();
        if grid.is_empty() || grid.walls.is_some() {
            return Err(Error::input(format!(
                "{name} is empty or masked; give it samples, and no walls"
            )));
        }
        let pitch = samples + GROUP;
        let mut values = vec![0.0; pitch * features];
        with_cells!(grid.cells, cells => convert(cells, grid.transposed(), (&mut values, pitch)));

        // Past this a distance could overflow, and pass for a wall.
        let largest = (f64::MAX / features as f64).sqrt() / 4.0;
        if let Some(index) = values.iter().position(|value| value.is_nan() || value.abs() > largest)
        {
            return Err(Error::input(format!(
                "sample {} of {name} holds {:?}; fill it in or drop it, since values must be finite and below {largest:.0e}",
                index % pitch,
                values[index]
            )));
        }
        if metric == Metric::Cosine {
            for sample in 0..samples {
                let norm = values[sample..]
                    .iter()
                    .step_by(pitch)
                    .map(|value| value * value)
                    .sum::<f64>()
                    .sqrt();
                if norm == 0.0 {
                    let remedy = "which has no cosine; drop it, or use another metric";
                    return Err(Error::input(format!(
                        "sample {sample} of {name} is all zeros, {remedy}"
                    )));
                }
                values[sample..].iter_mut().step_by(pitch).for_each(|value| *value /= norm);
            }
        }
        Ok(Self { values, samples, pitch })
    }
}

/// A [`Pairwise`], with room for the window being swept.
pub(crate) struct Costs<'a> {
    pairwise: &'a Pairwise,
    backend: Backend,
    window: Vec<f64>,
}

impl<'a> Costs<'a> {
    pub fn new(pairwise: &'a Pairwise, backend: Backend) -> Self {
        Self { pairwise, backend, window: Vec::new() }
    }

    pub fn shape(&self) -> Pos {
        self.pairwise.shape()
    }

    /// Computes `area`, laid out column by column if it will be read `transposed`.
    pub fn window(&mut self, area: Area, transposed: bool) -> Grid<'_> {
        let Pairwise { x, y, metric } = self.pairwise;
        let (x, y) = if transposed { (y, x) } else { (x, y) };
        let area = area.transposed_if(transposed);
        let shape = (area.rows.len(), area.cols.len());
        if self.window.len() < shape.0 * shape.1 + GROUP {
            self.window.resize(shape.0 * shape.1 + GROUP, 0.0);
        }
        let out = &mut self.window[..];
        let squared = |a: f64, b: f64| (a - b) * (a - b);
        let absolute = |a: f64, b: f64| (a - b).abs();
        autovectorize!(
            self.backend,
            match metric {
                Metric::Euclidean if x.values.len() > x.pitch =>
                    fill(x, y, &area, out, squared, f64::sqrt),
                Metric::Euclidean | Metric::Cityblock =>
                    fill(x, y, &area, out, absolute, |sum| sum),
                Metric::SqEuclidean => fill(x, y, &area, out, squared, |sum| sum),
                Metric::Cosine =>
                    fill(x, y, &area, out, |a, b| a * b, |dot| (1.0 - dot).clamp(0.0, 2.0)),
            }
        );
        let grid = Grid::dense(Cells::F64(&self.window), shape);
        if transposed { grid.transposed() } else { grid }
    }
}

/// Writes `finish(sum of term(x[i], y[j]) over the features)` for each cell, row after row. A row's
/// last group spills into the next row, which then overwrites it.
#[inline(always)]
fn fill(
    x: &Series,
    y: &Series,
    area: &Area,
    out: &mut [f64],
    term: impl Fn(f64, f64) -> f64,
    finish: impl Fn(f64) -> f64,
) {
    for (index, row) in area.rows.clone().enumerate() {
        let out = &mut out[index * area.cols.len()..];
        for col in area.cols.clone().step_by(GROUP) {
            let mut sums = [0.0; GROUP];
            let (mut at_x, mut at_y) = (row, col);
            while let Some(&a) = x.values.get(at_x) {
                for (sum, &b) in sums.iter_mut().zip(&y.values[at_y..][..GROUP]) {
                    *sum += term(a, b);
                }
                (at_x, at_y) = (at_x + x.pitch, at_y + y.pitch);
            }
            for (place, sum) in out[col - area.cols.start..][..GROUP].iter_mut().zip(sums) {
                *place = finish(sum);
            }
        }
    }
}
