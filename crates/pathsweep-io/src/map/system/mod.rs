//! A coordinate system that can be worked with. The crate `proj4rs` does the projecting, from a
//! PROJ definition that comes from EPSG's table, from well-known text or from GeoTIFF's keys.

mod epsg;
mod keys;
mod wkt;

use std::f64::consts::{PI, TAU};

use pathsweep::__private::phrase;
use pathsweep::Result;
use proj4rs::Proj;
use proj4rs::transform::transform;

use super::{Crs, GeoKeys};
use crate::settings::misfit;

/// WGS 84's radius at the equator, and at the poles, in metres.
const EARTH: (f64, f64) = (6_378_137.0, 6_356_752.314_245_179);
/// NAD27 is shifted by grids, which are not to hand. This is its mean shift over the 48 states.
const NAD27: &str = "+ellps=clrk66 +towgs84=-8,160,176";
/// How many metres that mean shift may be off within those states.
const NAD27_ERROR: f64 = 20.0;

/// A system; `None` if the files state none; or why the one that they state cannot be read.
pub(super) type Reading = Result<Option<System>, String>;

#[derive(Clone, Debug)]
pub(crate) struct System {
    pub epsg: Option<u16>,
    definition: String,
    own: Proj,
    wgs84: Proj,
    /// What X and Y are multiplied by for `proj4rs`, which takes angles in radians.
    unit: f64,
}

impl System {
    pub(super) fn read(crs: &Crs) -> Reading {
        match &crs.text {
            Some(text) if text.starts_with("LOCAL_CS") || text.starts_with("ENGCRS") => Ok(None),
            Some(text) if crs.is_geographic() && !text.contains('[') => {
                Self::new("+proj=longlat +ellps=WGS84", None).map(Some)
            }
            Some(text) => Self::of_text(text).map(Some),
            None if crs.keys.state_a_system() => keys::read(&crs.keys).map(Some),
            None => Ok(None),
        }
    }

    /// From `EPSG:N`, in that form or as a URN, or from well-known text.
    pub fn of_text(text: &str) -> Result<Self, String> {
        let name = text.to_ascii_uppercase();
        match name.rsplit_once(':').filter(|_| !text.contains('[')) {
            Some((_, "CRS84")) => Self::of_code(4326),
            Some((authority, code)) if authority.contains("EPSG") => {
                Self::of_code(code.trim().parse().map_err(|_| "its EPSG code is not known")?)
            }
            _ => wkt::read(text),
        }
    }

    fn of_code(code: u16) -> Result<Self, String> {
        let entry = epsg::with_code(code).ok_or_else(|| format!("EPSG:{code} is not known"))?;
        Self::new(entry.definition, Some(code))
    }

    fn new(definition: &str, epsg: Option<u16>) -> Result<Self, String> {
        let is_grid = |word: &&str| word.starts_with("+nadgrids=") && *word != "+nadgrids=@null";
        let words = definition.split_whitespace().filter(|word| !is_grid(word));
        let definition = words.collect::<Vec<_>>().join(" ").replace("+datum=NAD27", NAD27);
        let parse = |text| Proj::from_proj_string(text).map_err(|error| error.to_string());
        let (own, wgs84) = (parse(&definition)?, parse("+proj=longlat +datum=WGS84")?);
        if own.is_geocent() {
            return Err("it is centred on the Earth, and is no map".into());
        }
        let half_turn = if definition.contains("+grads") { 200.0 } else { 180.0 };
        let unit = if own.is_latlong() { PI / half_turn } else { 1.0 };
        Ok(Self { epsg, definition, own, wgs84, unit })
    }

    /// The longitude and latitude on WGS 84 of a point, in degrees.
    pub fn lon_lat(&self, (x, y): (f64, f64)) -> Result<(f64, f64)> {
        let found = convert(&self.own, &self.wgs84, (x * self.unit, y * self.unit));
        let found = found.map(|(lon, lat)| (lon.to_degrees(), lat.to_degrees()));
        let (lon, lat) = found.filter(|(_, lat)| lat.abs() < 90.0 + 1e-9).ok_or_else(|| {
            misfit(phrase!("the point {x},{y} of the map is nowhere on the Earth", x = x, y = y))
                .advise("correct the raster's coordinate system")
        })?;
        let lon = if lon.abs() > 180.0 { (lon + 180.0).rem_euclid(360.0) - 180.0 } else { lon };
        Ok((lon, lat.clamp(-90.0, 90.0)))
    }

    /// The point at a longitude and latitude on WGS 84.
    pub fn point(&self, (lon, lat): (f64, f64)) -> Result<(f64, f64)> {
        let found = convert(&self.wgs84, &self.own, (lon.to_radians(), lat.to_radians()));
        let (x, y) = found.filter(|_| lat.abs() <= 90.0).ok_or_else(|| {
            misfit(phrase!(
                "longitude {lon}, latitude {lat} is outside the map's coordinate system",
                lon = lon,
                lat = lat
            ))
            .advise("give the longitude first")
        })?;
        Ok((x / self.unit, y / self.unit))
    }

    /// How much X grows in one turn round the Earth, if X is a longitude.
    pub fn full_turn(&self) -> Option<f64> {
        self.own.is_latlong().then(|| libm::round(TAU / self.unit))
    }

    /// How much X grows in one turn round the Earth, if X is in proportion to longitude, as in
    /// degrees and Mercator.
    pub(crate) fn period(&self) -> Option<f64> {
        let x = |lon: f64| self.point((lon, 0.0)).ok().map(|(x, _)| x);
        // Measure a degree in two places and take the smaller, since X jumps at the edge of the
        // map, which may lie within one of them.
        let degree = || Some((x(1.0)? - x(0.0)?).abs().min((x(3.0)? - x(2.0)?).abs()));
        self.full_turn()
            .or_else(|| Some(360.0 * degree().filter(|_| self.stretches_with_latitude())?))
    }

    /// Whether a length on the map is far from that on the ground, by a factor that the latitude sets.
    pub(super) fn stretches_with_latitude(&self) -> bool {
        self.own.is_latlong() || matches!(self.own.projname(), "merc" | "webmerc")
    }

    /// The metres on the ground that a cell of `(height, width)` at `centre` spans, in a system
    /// that [stretches with latitude](Self::stretches_with_latitude).
    pub(super) fn ground_size(
        &self,
        (x, y): (f64, f64),
        (height, width): (f64, f64),
    ) -> Result<(f64, f64)> {
        let (a, b) = self.own.ellipse_parameters();
        let (latitude, rise, turn) = if self.own.is_latlong() {
            self.lon_lat((x, y))?;
            (y * self.unit, height * self.unit, width * self.unit)
        } else {
            // Longitude is in proportion to X, so a short step measures it without going round.
            let (west, latitude) = self.lon_lat((x, y))?;
            let turn = (self.lon_lat((x + 1000.0, y))?.0 - west).rem_euclid(360.0) * width / 1000.0;
            let [low, high] = [-0.5, 0.5].map(|part| self.lon_lat((x, y + part * height)));
            (latitude.to_radians(), (high?.1 - low?.1).to_radians(), turn.to_radians())
        };
        // Web Mercator projects as if from a sphere, but its latitudes are those of WGS 84.
        let (a, b) = if a == b && a == EARTH.0 { EARTH } else { (a, b) };
        let (sine, cosine) = libm::sincos(latitude);
        let squared_eccentricity = 1.0 - (b / a) * (b / a);
        let bulge = 1.0 - squared_eccentricity * sine * sine;
        // The ellipsoid's radii of curvature, across the meridian and along it.
        let across = a / bulge.sqrt();
        let along = across * (1.0 - squared_eccentricity) / bulge;
        Ok((along * rise, across * cosine.abs() * turn))
    }

    /// How far off, in metres, its shift to WGS 84 may be at a longitude and latitude: 0 for a
    /// published shift, and infinity for none. As in PROJ, latitudes on a sphere are used as they
    /// are, with no shift.
    pub(super) fn shift_error(&self, (lon, lat): (f64, f64)) -> f64 {
        if self.definition.contains(NAD27) {
            let is_in_48_states = (-125.0..-66.9).contains(&lon) && (24.4..49.4).contains(&lat);
            return if is_in_48_states { NAD27_ERROR } else { f64::INFINITY };
        }
        let (a, b) = self.own.ellipse_parameters();
        let is_like_wgs84 = a == b || (a - EARTH.0).abs().max((b - EARTH.1).abs()) < 0.5;
        let is_shifted = ["+towgs84=", "+datum="].iter().any(|key| self.definition.contains(key));
        if is_like_wgs84 || is_shifted { 0.0 } else { f64::INFINITY }
    }

    /// Roughly the metres in a unit of Y.
    pub(super) fn metres(&self) -> f64 {
        if self.own.is_latlong() { EARTH.0 * self.unit } else { self.own.to_meter() }
    }

    /// The keys that state this system in a GeoTIFF by its code, if it has one.
    pub fn keys(&self) -> Option<GeoKeys> {
        self.epsg.map(|code| GeoKeys::of_code(code, self.own.is_latlong()))
    }
}

fn convert(from: &Proj, to: &Proj, (x, y): (f64, f64)) -> Option<(f64, f64)> {
    let mut point = (x, y, 0.0);
    transform(from, to, &mut point).ok()?;
    (point.0.is_finite() && point.1.is_finite()).then_some((point.0, point.1))
}
