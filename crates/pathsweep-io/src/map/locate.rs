//! From points to cells and back, in a map's own coordinates or in longitude and latitude.

use pathsweep::__private::phrase;
use pathsweep::{Error, Map, MapPoint, Result};

use super::system::{Reading, System};
use super::{Crs, Georeference};
use crate::error::quote;
use crate::settings::misfit;

/// How far, in cells, two rasters may lie apart and still be on one map. World files and Esri grids
/// round their numbers.
const SAME_PLACE: f64 = 0.02;

impl Georeference {
    /// The EPSG code of the map's coordinate system, if the file states the code or a name that
    /// EPSG knows.
    pub fn epsg(&self) -> Option<u16> {
        self.known_system().map_or_else(|| self.crs.keys.code(), |system| system.epsg)
    }

    /// The longitude and latitude on WGS 84 of a point of the map, in degrees.
    ///
    /// # Errors
    /// If the map's system is not known, or the point is nowhere on the Earth.
    pub fn lon_lat(&self, point: (f64, f64)) -> Result<(f64, f64)> {
        self.system()?.lon_lat(point)
    }

    /// This map in the system `crs`, which is `EPSG:N` or well-known text.
    ///
    /// # Errors
    /// If that cannot be read, or the map is known to be in another system.
    pub fn with_crs(&self, crs: &str) -> Result<Self> {
        let crs = Crs { text: Some(crs.trim().into()), ..Crs::default() };
        let named = Self { crs, system: Default::default(), ..self.clone() };
        if let Err(why) = named.reading() {
            let text = quote(named.crs.text.unwrap_or_default().as_bytes());
            let cause = phrase!("`crs` is {text}, which cannot be read", text = text);
            return Err(misfit(cause).advise("write EPSG:N, such as EPSG:32652").with_source(why));
        }
        if !self.has_system_of(&named) {
            let cause = phrase!(
                "the raster states another system{code} than `crs`, which reprojects nothing",
                code = self.epsg().map(|code| format!(", EPSG:{code},")).unwrap_or_default()
            );
            return Err(misfit(cause).advise("leave `crs` out").advise("correct the file"));
        }
        Ok(named)
    }

    /// Fails unless each cell of `other` lies on the same cell of this raster.
    #[doc(hidden)]
    pub fn require_same(&self, other: &Self) -> Result<()> {
        let lies_at = |own: (f64, f64), (row, col): (f64, f64)| {
            let found = self.transform.position(other.transform.point(row, col));
            (found.0 - own.0).abs().max((found.1 - own.1).abs()) <= SAME_PLACE
        };
        let corners = self.corners();
        let cause = if !self.has_system_of(other) {
            phrase!("it is in another coordinate system than the grid")
        } else if self.shape != other.shape
            || !corners.iter().all(|&own| corners.iter().any(|&corner| lies_at(own, corner)))
        {
            phrase!(
                "it lies on another map than the grid: it has {theirs}, and the grid has {ours}",
                theirs = other.summary(),
                ours = self.summary()
            )
        } else if !corners.iter().all(|&corner| lies_at(corner, corner)) {
            phrase!("its rows or columns are stored the other way round from the grid's")
        } else {
            return Ok(());
        };
        Err(misfit(cause).advise("resample it onto the grid's cells, as gdalwarp does"))
    }

    /// Fails unless the map's system is known, as it must be for longitudes and latitudes.
    #[doc(hidden)]
    pub fn require_system(&self) -> Result<()> {
        self.system().map(drop)
    }

    /// Fails unless the shift between the datum of `system` and WGS 84 is known to within a cell.
    pub(crate) fn require_shift(&self, system: &System) -> Result<()> {
        let Some(own) = self.known_system() else { return Ok(()) };
        let (rows, cols) = self.shape;
        let centre = own.lon_lat(self.transform.point(rows as f64 / 2.0, cols as f64 / 2.0));
        let error = system.shift_error(centre.unwrap_or_default());
        let (height, width) = self.transform.cell_size();
        let cause = match error {
            _ if error <= height.min(width) * own.metres() => return Ok(()),
            f64::INFINITY => phrase!(
                "no shift from the datum to WGS 84 is known here, so longitudes and latitudes could be off by hundreds of metres"
            ),
            _ => phrase!(
                "the shift from the datum to WGS 84 is known only to {error} m, which is more than a cell",
                error
            ),
        };
        Err(misfit(cause)
            .advise("keep to the map's own coordinates")
            .advise("reproject the file, as gdalwarp and ogr2ogr do"))
    }

    fn summary(&self) -> String {
        let ([west, east, south, north], (rows, cols)) = (self.extent(), self.shape);
        format!("{rows} x {cols} cells over X {west} to {east} and Y {south} to {north}")
    }

    /// Whether nothing shows that `other` is in another system. Two texts may name one system, so
    /// they are compared by where they put the corners.
    fn has_system_of(&self, other: &Self) -> bool {
        match (self.known_system(), other.known_system()) {
            (Some(ours), Some(theirs)) => self.agrees(ours, theirs),
            _ => self.epsg().zip(other.epsg()).is_none_or(|(ours, theirs)| ours == theirs),
        }
    }

    fn agrees(&self, ours: &System, theirs: &System) -> bool {
        let (height, width) = self.transform.cell_size();
        // Datums as close as WGS 84 and NAD83 differ by a metre or two, which is less than most cells.
        let slack = height.min(width) / 2.0;
        self.corners().iter().all(|&(row, col)| {
            let point = self.transform.point(row, col);
            let back = |from: &System| from.lon_lat(point).and_then(|at| ours.point(at)).ok();
            match (back(ours), back(theirs)) {
                (Some(a), Some(b)) => (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= slack,
                (a, b) => a.is_none() && b.is_none(),
            }
        })
    }

    fn reading(&self) -> Result<Option<&System>, String> {
        let reading: &Reading = self.system.get_or_init(|| System::read(&self.crs));
        reading.as_ref().map(Option::as_ref).map_err(String::clone)
    }

    pub(crate) fn known_system(&self) -> Option<&System> {
        self.reading().ok().flatten()
    }

    /// The system, for work that cannot do without it.
    pub(crate) fn system(&self) -> Result<&System> {
        let cause = match self.reading() {
            Ok(Some(system)) => {
                // This runs for every point, so skip the full check for the many systems whose
                // shift to WGS 84 is known everywhere.
                if system.shift_error((0.0, 0.0)) > 0.0 {
                    self.require_shift(system)?;
                }
                return Ok(system);
            }
            Ok(None) => phrase!(
                "the raster names no coordinate system, so it has no longitudes and latitudes"
            ),
            Err(why) => phrase!("the raster's coordinate system cannot be read: {why}", why = why),
        };
        Err(misfit(cause).point_to("name it as EPSG:N", "crs"))
    }

    /// The offsets in X that leave a point at the same place on the Earth: 0, and a full turn
    /// either way if X follows longitude. They are needed since a map's longitudes may run from 0
    /// to 360.
    pub(crate) fn turns(&self) -> Vec<f64> {
        let turn = self.known_system().and_then(System::period);
        turn.map_or(vec![0.0], |turn| vec![0.0, turn, -turn])
    }

    /// The cell that holds a point in the map's own coordinates.
    pub(crate) fn find(&self, (x, y): (f64, f64)) -> Option<(usize, usize)> {
        let index =
            |at: f64, count: usize| (0.0..count as f64).contains(&at).then_some(at as usize);
        self.turns().into_iter().find_map(|turn| {
            let (row, col) = self.transform.position((x + turn, y));
            index(row, self.shape.0).zip(index(col, self.shape.1))
        })
    }

    /// The error for `what`, which is not on the raster. It gives the raster's extent.
    pub(crate) fn off_the_map(&self, what: &str) -> Error {
        let [west, east, south, north] = self.extent();
        misfit(phrase!(
            "{what} is off the map, where X is {west} to {east} and Y is {south} to {north}{system}",
            what = what,
            west = west,
            east = east,
            south = south,
            north = north,
            system = self.epsg().map(|code| format!(" in EPSG:{code}")).unwrap_or_default()
        ))
    }

    /// A point in the map's own coordinates.
    pub(crate) fn own(&self, point: MapPoint) -> Result<(f64, f64)> {
        match point.is_lon_lat() {
            true => self.system()?.point(point.coordinates()),
            false => Ok(point.coordinates()),
        }
    }

    fn cell_at_lon_lat(&self, point: MapPoint) -> Result<(usize, usize)> {
        let (x, y) = self.own(point)?;
        self.find((x, y)).ok_or_else(|| {
            self.off_the_map(&format!("the point {point}, which comes to {x:.3},{y:.3},"))
                .advise("correct it")
        })
    }
}

impl Map for Georeference {
    /// As in GDAL, a cell holds its top and left edges, and not the other two. The error for a point
    /// off the map gives the map's extent.
    fn cell_at(&self, point: MapPoint) -> Result<(usize, usize)> {
        if point.is_lon_lat() {
            return self.cell_at_lon_lat(point);
        }
        let (x, y) = point.coordinates();
        self.find((x, y)).ok_or_else(|| {
            let error = self.off_the_map(&format!("the point {x},{y}"));
            let [west, east, south, north] = self.extent();
            let as_lon_lat = [(x, y), (y, x)].map(|(lon, lat)| MapPoint::lon_lat(lon, lat));
            if self.find((y, x)).is_some() {
                error.advise("give X before Y")
            } else if (west..=east).contains(&x) && (south..=north).contains(&y) {
                error.advise("it is on an edge or past a turned one, so move it inwards")
            } else if let Some(meant) = as_lon_lat.iter().find(|&&at| self.cell_at(at).is_ok()) {
                error.advise(phrase!("for a longitude and latitude, write {point}", point = meant))
            } else {
                error
                    .advise("give a point in those coordinates")
                    .advise("a longitude and latitude, such as @127.01E,37.52N")
            }
        })
    }

    /// The size is in the map's own units, except for degrees and Mercator, where it is in metres
    /// on the ground at the map's centre. It fails if the cells are not rectangles.
    fn cell_size(&self) -> Result<(f64, f64)> {
        self.size_at(self.shape.0 as f64 / 2.0)
    }

    /// Sizes vary only for degrees and Mercator, and are then in metres on the ground.
    fn row_sizes(&self) -> Result<Option<Vec<(f64, f64)>>> {
        let varies = self.known_system().is_some_and(System::stretches_with_latitude);
        varies
            .then(|| (0..self.shape.0).map(|row| self.size_at(row as f64 + 0.5)).collect())
            .transpose()
    }
}
