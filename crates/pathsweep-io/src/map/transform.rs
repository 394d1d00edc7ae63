//! The affine map from rows and columns to X and Y.

use crate::bytes::sidecars::Sidecars;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    /// The outer corner of the first cell.
    pub origin: (f64, f64),
    /// What one column further adds to X and Y.
    pub across: (f64, f64),
    /// What one row further adds.
    pub down: (f64, f64),
}

impl Transform {
    /// From the six numbers of GDAL's geotransform.
    pub fn of_gdal([x, a, b, y, d, e]: [f64; 6]) -> Self {
        Self { origin: (x, y), across: (a, d), down: (b, e) }
    }

    /// What a world file says, if one with any of these `extensions` lies beside the raster.
    pub fn beside(sidecars: &Sidecars, extensions: &[&str]) -> Option<Self> {
        let text = extensions.iter().find_map(|extension| sidecars.text(extension))?;
        let numbers =
            text.split_whitespace().take(6).map(|word| word.replace(',', ".").parse().ok());
        let [a, d, b, e, x, y] = numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()?;
        // A world file places the first cell by its centre.
        Some(Self { origin: (x, y), across: (a, d), down: (b, e) }.moved(-0.5, -0.5))
    }

    /// The same cells, with the origin at this position.
    pub fn moved(self, row: f64, col: f64) -> Self {
        Self { origin: self.point(row, col), ..self }
    }

    /// The point at a position, which is counted in cells from the origin.
    pub fn point(&self, row: f64, col: f64) -> (f64, f64) {
        let Self { origin, across, down } = self;
        (origin.0 + col * across.0 + row * down.0, origin.1 + col * across.1 + row * down.1)
    }

    /// The row and column of a point, with their fractions. A point within rounding of the edge
    /// between two cells is put on it: -179.9 is one cell of 0.1 from -180, though no float says so.
    pub fn position(&self, point: (f64, f64)) -> (f64, f64) {
        let Self { origin, across, down } = self;
        let (x, y) = (point.0 - origin.0, point.1 - origin.1);
        let (row, col) =
            ((across.0 * y - across.1 * x) / self.area(), (down.1 * x - down.0 * y) / self.area());
        let largest =
            [point.0, point.1, origin.0, origin.1].map(f64::abs).into_iter().fold(0.0, f64::max);
        let snap = |at: f64, size: f64| {
            let (edge, slack) = (libm::round(at), 1e-9 + 8.0 * f64::EPSILON * largest / size);
            if (at - edge).abs() <= slack { edge } else { at }
        };
        let (height, width) = self.cell_size();
        (snap(row, height), snap(col, width))
    }

    /// Whether rows run along X, and columns along Y.
    pub fn is_upright(&self) -> bool {
        self.across.1 == 0.0 && self.down.0 == 0.0
    }

    pub fn is_invertible(&self) -> bool {
        self.area().is_normal() && self.origin.0.is_finite() && self.origin.1.is_finite()
    }

    /// Whether a cell's sides are at right angles, to within the digits that a world file has.
    pub fn is_rectangular(&self) -> bool {
        (self.across.0 * self.down.0 + self.across.1 * self.down.1).abs()
            <= 1e-6 * self.area().abs()
    }

    /// A cell's height and width.
    pub fn cell_size(&self) -> (f64, f64) {
        let length = |(x, y): (f64, f64)| (x * x + y * y).sqrt();
        (length(self.down), length(self.across))
    }

    /// The signed area of one cell. It is negative where north is up.
    fn area(&self) -> f64 {
        self.across.0 * self.down.1 - self.across.1 * self.down.0
    }
}
