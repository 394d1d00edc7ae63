//! Where a raster's cells lie on its map, and on the Earth.
#![cfg_attr(not(feature = "maps"), allow(dead_code, reason = "a place is then only kept"))]

mod auxiliary;
mod crs;
#[cfg(feature = "maps")]
mod ground;
#[cfg(feature = "maps")]
mod locate;
pub(crate) mod no_data;
#[cfg(feature = "maps")]
mod system;
mod transform;

pub(crate) use auxiliary::{Auxiliary, Scale, parse_xml};
pub(crate) use crs::{Crs, GeoKeys};
#[cfg(feature = "maps")]
pub(crate) use system::System;
pub(crate) use transform::Transform;

/// Where the cells of a raster lie on its own map, from [`GridFile::georeference`](crate::GridFile::georeference).
///
/// A point is `(x, y)`: east and north, or longitude and latitude. As a [`Map`](pathsweep::Map),
/// this is what [`Rules::on_map`](pathsweep::Rules::on_map) takes.
#[derive(Clone, Debug)]
pub struct Georeference {
    pub(crate) shape: (usize, usize),
    pub(crate) transform: Transform,
    pub(crate) crs: Crs,
    /// The system that `crs` describes, which is parsed when it is first needed.
    #[cfg(feature = "maps")]
    system: std::sync::OnceLock<system::Reading>,
}

impl Georeference {
    /// `None` if the transform gives the cells no area.
    pub(crate) fn new(shape: (usize, usize), transform: Transform, crs: Crs) -> Option<Self> {
        transform.is_invertible().then_some(Self {
            shape,
            transform,
            crs,
            #[cfg(feature = "maps")]
            system: Default::default(),
        })
    }

    /// The place of a raster that GDAL has read: its six numbers, and its system as well-known text.
    #[doc(hidden)]
    pub fn of_gdal(shape: (usize, usize), numbers: [f64; 6], wkt: Option<String>) -> Option<Self> {
        Self::new(shape, Transform::of_gdal(numbers), Crs { text: wkt, ..Crs::default() })
    }

    /// The raster's rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The point at the centre of the cell at `(row, column)`.
    pub fn centre(&self, (row, col): (usize, usize)) -> (f64, f64) {
        self.transform.point(row as f64 + 0.5, col as f64 + 0.5)
    }

    /// The rows and columns of the four outer corners.
    fn corners(&self) -> [(f64, f64); 4] {
        let (rows, cols) = (self.shape.0 as f64, self.shape.1 as f64);
        [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)]
    }

    /// The least and greatest X, and then Y, less the noise of rounding in their last digits.
    fn extent(&self) -> [f64; 4] {
        let corners = self.corners().map(|(row, col)| self.transform.point(row, col));
        let (mut xs, mut ys) = (corners.map(|corner| corner.0), corners.map(|corner| corner.1));
        xs.sort_by(f64::total_cmp);
        ys.sort_by(f64::total_cmp);
        [xs[0], xs[3], ys[0], ys[3]].map(|edge| format!("{edge:.12e}").parse().unwrap_or(edge))
    }
}
