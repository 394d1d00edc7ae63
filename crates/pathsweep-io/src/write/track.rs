//! A path as longitudes and latitudes, through the centres of its cells.

use pathsweep::{Best, Result};
use proj4rs_geodesic::Geodesic;
use serde_json::Value;

use crate::map::Georeference;

/// A path, with the ids of the sites that it joins.
pub struct Route<'a> {
    /// The answer, which must include its path.
    pub best: &'a Best,
    /// The id of the site where the path starts, or null if that is not known.
    pub start: Value,
    /// The id of the site where the path ends, or null if that is not known.
    pub end: Value,
}

/// A route on the Earth.
pub struct Track<'a> {
    pub(super) route: Route<'a>,
    /// The longitude and latitude of each cell on WGS 84, rounded to about a tenth of a millimetre.
    pub(super) points: Vec<(f64, f64)>,
    /// The length in metres, measured on the ellipsoid.
    pub(super) length: f64,
}

impl<'a> Track<'a> {
    /// Places `route` on the Earth, by the `map` of its grid.
    ///
    /// # Errors
    /// If the map's system is not known.
    pub fn new(route: Route<'a>, map: &Georeference) -> Result<Self> {
        let cells = route.best.path().unwrap_or_default().iter();
        let points =
            cells.map(|&cell| map.lon_lat(map.centre(cell))).collect::<Result<Vec<_>>>()?;
        let earth = Geodesic::wgs84();
        let steps = points.array_windows().map(|[a, b]| earth.inverse(a.1, a.0, b.1, b.0).0);
        let length = rounded(steps.sum(), 1e4);
        let points = points.into_iter().map(|(lon, lat)| (rounded(lon, 1e9), rounded(lat, 1e9)));
        Ok(Self { route, points: points.collect(), length })
    }

    /// The line in parts, none of which crosses the antimeridian. Each has two points at least.
    pub(super) fn parts(&self) -> Vec<Vec<(f64, f64)>> {
        let mut parts = vec![Vec::from_iter(self.points.first().copied())];
        for &[from, to] in self.points.array_windows() {
            if (to.0 - from.0).abs() > 180.0 {
                let edge = 180_f64.copysign(from.0);
                let (before, after) = (180.0 - from.0.abs(), 180.0 - to.0.abs());
                let share = if before > 0.0 { before / (before + after) } else { 0.0 };
                let lat = rounded(from.1 + share * (to.1 - from.1), 1e9);
                parts.last_mut().expect("there is a part").push((edge, lat));
                parts.push(vec![(-edge, lat)]);
            }
            parts.last_mut().expect("there is a part").push(to);
        }
        // A centre may lie on the antimeridian itself.
        parts.iter_mut().for_each(Vec::dedup);
        parts.retain(|part| part.len() > 1);
        if parts.is_empty() {
            parts.extend(self.points.first().map(|&only| vec![only; 2]));
        }
        parts
    }
}

fn rounded(number: f64, scale: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    libm::round(number * scale) / scale + 0.0
}
