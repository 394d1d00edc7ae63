//! The features of GeoJSON, as cells of a map.

use pathsweep::__private::phrase;
use pathsweep::{Error, Map, MapPoint, Result};
use serde_json::Value;

use super::shapes::{self, Position};
use super::{Feature, tidy};
use crate::error::{invalid, quote};
use crate::map::{Georeference, System};

type Point = (f64, f64);

/// How far, in cells, a traced line may lie from the true one; and the most times that a segment is
/// halved to get that close.
const MOST_STRAY: f64 = 0.05;
const MOST_HALVINGS: u32 = 10;

/// What the numbers of a geometry are.
#[derive(Clone, Copy, PartialEq)]
pub enum Coordinates {
    /// Longitude and latitude, as RFC 7946 has it; unless the older member `crs` names a system, or
    /// some number is too large for an angle.
    Stated,
    /// Coordinates in the map's own system.
    Own,
}

/// The features of a collection, or else the one feature or geometry that `text` holds.
///
/// # Errors
/// If it is not GeoJSON, or its coordinates cannot be brought onto the map.
pub fn features_of(
    text: &str,
    map: &Georeference,
    coordinates: Coordinates,
) -> Result<Vec<Feature>> {
    let root: Value = serde_json::from_str(text).map_err(malformed)?;
    let items = root["features"].as_array().map_or(std::slice::from_ref(&root), Vec::as_slice);
    let in_item = |number: usize| {
        move |error: Error| error.located(phrase!("feature {number}", number = number + 1))
    };
    let mut all = Vec::new();
    for (number, item) in items.iter().enumerate() {
        let mut parts = Parts::default();
        parts.add(item.get("geometry").unwrap_or(item)).map_err(in_item(number))?;
        all.push(parts);
    }
    let is_angle = |&(x, y): &Point| x.abs() <= 360.0 && y.abs() <= 90.0;
    let frame = match root["crs"]["properties"]["name"].as_str() {
        _ if coordinates == Coordinates::Own => Frame::Bare,
        Some(name) => Frame::named(name, map)?,
        None if all.iter().flat_map(Parts::vertices).all(is_angle) => Frame::LonLat,
        None => Frame::Bare,
    };
    let features = items.iter().zip(all).enumerate().map(|(number, (item, parts))| {
        parts.feature(id(item, number), &frame, map).map_err(in_item(number))
    });
    features.collect()
}

fn id(item: &Value, number: usize) -> Value {
    let property = |name: &str| {
        let mut properties = item["properties"].as_object()?.iter();
        properties.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    let mut named =
        [item.get("id"), property("id"), property("name"), property("fid")].into_iter().flatten();
    named.find(|id| id.is_string() || id.is_number()).cloned().unwrap_or(number.into())
}

fn malformed(fault: impl std::fmt::Display) -> Error {
    invalid(phrase!("this is not GeoJSON: {fault}", fault = fault.to_string()))
        .advise("export it again")
}

/// The system that a file's coordinates are in.
enum Frame {
    /// The file names no system, so the map's own is assumed.
    Bare,
    Own,
    LonLat,
    Other(Box<System>),
}

impl Frame {
    fn named(name: &str, map: &Georeference) -> Result<Self> {
        let code = name.rsplit(':').next().and_then(|code| code.parse().ok());
        if code.is_some() && code == map.epsg() {
            return Ok(Self::Own);
        }
        let system = System::of_text(name).map_err(|why| {
            invalid(phrase!(
                "its system, {name}, cannot be read: {why}",
                name = quote(name.as_bytes()),
                why = why
            ))
            .advise("export it in EPSG:4326")
        })?;
        map.require_shift(&system)?;
        Ok(Self::Other(system.into()))
    }

    fn point(&self, (x, y): Point) -> Result<MapPoint> {
        Ok(match self {
            Self::Bare | Self::Own => MapPoint::new(x, y),
            Self::LonLat => MapPoint::lon_lat(x, y),
            Self::Other(system) => system.lon_lat((x, y)).map(|(x, y)| MapPoint::lon_lat(x, y))?,
        })
    }

    /// A `line` in the map's own coordinates. What is straight in this frame is curved there, so it
    /// gains points. It runs on across the antimeridian, and does not jump back round the Earth.
    fn trace(&self, line: &[Point], map: &Georeference) -> Result<Vec<Point>> {
        if matches!(self, Self::Bare | Self::Own) {
            return Ok(line.to_vec());
        }
        let period = map.system()?.period();
        let near = |point: Point, (x_before, _): Point| -> Result<Point> {
            let (x, y) = map.own(self.point(point)?)?;
            Ok((period.map_or(x, |turn| x + turn * libm::round((x_before - x) / turn)), y))
        };
        let (height, width) = map.transform.cell_size();
        let middle = |a: Point, b: Point| (a.0.midpoint(b.0), a.1.midpoint(b.1));
        let Some(&first) = line.first() else { return Ok(Vec::new()) };
        let (mut from, mut traced) = (first, vec![map.own(self.point(first)?)?]);
        // A stack of the points still to come, with the next on top. Each has the number of times
        // that the segment before it has been halved.
        let mut ahead: Vec<_> = line[1..].iter().rev().map(|&point| (point, 0)).collect();
        while let Some((to, halvings)) = ahead.pop() {
            let start = traced[traced.len() - 1];
            let end = near(to, start)?;
            let strays = near(middle(from, to), start).is_ok_and(|(x, y)| {
                let (chord_x, chord_y) = middle(start, end);
                (x - chord_x).abs().max((y - chord_y).abs()) > MOST_STRAY * height.min(width)
            });
            if strays && halvings < MOST_HALVINGS {
                ahead.extend([(to, halvings + 1), (middle(from, to), halvings + 1)]);
            } else {
                traced.push(end);
                from = to;
            }
        }
        Ok(traced)
    }
}

/// What a geometry is made of.
#[derive(Default)]
struct Parts {
    points: Vec<Point>,
    lines: Vec<Vec<Point>>,
    /// The rings of each polygon.
    polygons: Vec<Vec<Vec<Point>>>,
}

fn list<T>(value: &Value, each: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    value.as_array().ok_or_else(|| malformed("a list is missing"))?.iter().map(each).collect()
}

fn point(value: &Value) -> Result<Point> {
    value[0]
        .as_f64()
        .zip(value[1].as_f64())
        .ok_or_else(|| malformed("a point lacks its two numbers"))
}

impl Parts {
    fn add(&mut self, geometry: &Value) -> Result<()> {
        let line = |value: &Value| list(value, point);
        let polygon = |value: &Value| list(value, line);
        let numbers = &geometry["coordinates"];
        match geometry["type"].as_str() {
            Some("Point") => self.points.push(point(numbers)?),
            Some("MultiPoint") => self.points.extend(line(numbers)?),
            Some("LineString") => self.lines.push(line(numbers)?),
            Some("MultiLineString") => self.lines.extend(polygon(numbers)?),
            Some("Polygon") => self.polygons.push(polygon(numbers)?),
            Some("MultiPolygon") => self.polygons.extend(list(numbers, polygon)?),
            Some("GeometryCollection") => {
                let parts = geometry["geometries"].as_array().into_iter().flatten();
                parts.into_iter().try_for_each(|part| self.add(part))?;
            }
            None if geometry.is_null() => {}
            _ => return Err(malformed("a geometry has no known type")),
        }
        Ok(())
    }

    fn vertices(&self) -> impl Iterator<Item = &Point> {
        let lines = self.lines.iter().chain(self.polygons.iter().flatten());
        self.points.iter().chain(lines.flatten())
    }

    fn feature(&self, id: Value, frame: &Frame, map: &Georeference) -> Result<Feature> {
        let (mut cells, mut miss) = (Vec::new(), None);
        if !matches!(frame, Frame::Bare | Frame::Own) {
            map.system()?;
        }
        for &point in &self.points {
            match map.cell_at(frame.point(point)?) {
                Ok((row, col)) => cells.push((row, col..col + 1)),
                Err(error) => miss = Some(error),
            }
        }
        let trace = |line: &Vec<Point>| frame.trace(line, map);
        let lines = self.lines.iter().map(trace).collect::<Result<Vec<_>>>()?;
        let polygons = self.polygons.iter().map(|rings| rings.iter().map(trace).collect());
        let polygons = polygons.collect::<Result<Vec<Vec<_>>>>()?;
        for turn in map.turns() {
            let positions = |line: &Vec<Point>| -> Vec<Position> {
                line.iter().map(|&(x, y)| map.transform.position((x + turn, y))).collect()
            };
            for line in &lines {
                shapes::line(&positions(line), map.shape, &mut cells);
            }
            for rings in &polygons {
                let (rings, before): (Vec<_>, _) =
                    (rings.iter().map(positions).collect(), cells.len());
                shapes::polygon(&rings, map.shape, &mut cells);
                // A polygon that is too small or thin to hold the centre of any cell gets the cells
                // under its outline.
                if let Some(outline) = rings.first().filter(|_| cells.len() == before) {
                    shapes::line(outline, map.shape, &mut cells);
                }
            }
        }
        tidy(&mut cells);
        if cells.is_empty() && miss.is_none() {
            miss = Some(match self.vertices().next() {
                Some(_) => map.off_the_map("it").advise("leave it out"),
                None => invalid("it has no geometry").advise("leave it out"),
            });
        }
        let count = self.vertices().count();
        let is_bare = count > 0 && matches!(frame, Frame::Bare);
        Ok(Feature { id, cells, is_point: count == 1, is_bare, miss })
    }
}
