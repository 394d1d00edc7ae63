//! A table of points, a line to each, under a line that names its columns.

use csv::{ReaderBuilder, StringRecord, Trim};
use pathsweep::__private::phrase;
use pathsweep::{Map, MapPoint, Result};
use serde_json::Value;

use super::{Feature, needs_map};
use crate::error::{invalid, quote};
use crate::map::Georeference;

#[derive(Clone, Copy, PartialEq)]
enum PointKind {
    LonLat,
    Own,
    Cell,
}

/// The names that each kind's two columns may have. The first pair that a table has is read.
const NAMES: [(PointKind, &[&str], &[&str]); 3] = [
    (PointKind::LonLat, &["lon", "longitude", "lng", "long", "경도"], &["lat", "latitude", "위도"]),
    (PointKind::Own, &["x", "easting", "point_x"], &["y", "northing", "point_y"]),
    (PointKind::Cell, &["row"], &["col", "column"]),
];

/// The most lines of titles above the names.
const MOST_TITLES: usize = 10;

/// How a table of points is laid out: its delimiter, and which columns hold what.
pub(super) struct PointColumns {
    delimiter: u8,
    /// How many records lie above the names.
    titles: usize,
    count: usize,
    kind: PointKind,
    coordinates: [usize; 2],
    id: Option<usize>,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).trim(Trim::All).has_headers(false).flexible(true);
    // A text in memory, in records of any length, cannot fail to be read.
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

impl PointColumns {
    /// `None` if no line near the top of `text` names columns of coordinates.
    pub fn find(text: &str) -> Option<Self> {
        let mut tops = b",;\t ".iter().flat_map(|&delimiter| {
            let top = records(text, delimiter).take(MOST_TITLES + 1).enumerate();
            top.map(move |(titles, names)| (delimiter, titles, names))
        });
        tops.find_map(|(delimiter, titles, names)| {
            let column = |known: &[&str]| {
                known
                    .iter()
                    .find_map(|known| names.iter().position(|it| it.eq_ignore_ascii_case(known)))
            };
            let (kind, coordinates) =
                NAMES.iter().find_map(|&(kind, x, y)| Some((kind, [column(x)?, column(y)?])))?;
            let id = column(&["id", "name", "fid"]);
            Some(Self { delimiter, titles, count: names.len(), kind, coordinates, id })
        })
    }

    pub fn read(&self, text: &str, map: Option<&Georeference>) -> Result<Vec<Feature>> {
        let mut features = Vec::new();
        for record in records(text, self.delimiter).skip(self.titles + 1) {
            let line = record.position().map_or(0, csv::Position::line);
            if record.iter().any(|field| !field.is_empty()) {
                let feature = self.feature(&record, features.len(), map);
                features.push(
                    feature.map_err(|error| error.located(phrase!("line {line}", line = line)))?,
                );
            }
        }
        Ok(features)
    }

    fn feature(
        &self,
        record: &StringRecord,
        number: usize,
        map: Option<&Georeference>,
    ) -> Result<Feature> {
        if record.len() != self.count {
            let cause = phrase!(
                "it has {found} fields, under {count} names",
                found = record.len(),
                count = self.count
            );
            return Err(invalid(cause).advise("correct it"));
        }
        let [x, y] = self.coordinates.map(|column| {
            let is_sound = |value: &f64| match self.kind {
                PointKind::Cell => *value == *value as u32 as f64,
                _ => value.is_finite(),
            };
            // A coordinate never has a thousands separator as its only mark, so a comma is a
            // decimal mark.
            record[column].replace(',', ".").parse().ok().filter(is_sound).ok_or_else(|| {
                let text = quote(record[column].as_bytes());
                invalid(phrase!("{text} is not a coordinate", text = text)).advise("correct it")
            })
        });
        let (x, y) = (x?, y?);
        let cell = match (self.kind, map) {
            (PointKind::Cell, _) => Ok((x as usize, y as usize)),
            (_, None) => return Err(needs_map()),
            (PointKind::Own, Some(map)) => map.cell_at(MapPoint::new(x, y)).map_err(|error| {
                match map.cell_at(MapPoint::lon_lat(x, y)) {
                    Ok(_) => {
                        map.off_the_map("it").advise("for degrees, name the columns lon and lat")
                    }
                    Err(_) => error,
                }
            }),
            (PointKind::LonLat, Some(map)) => {
                map.system().map(|_| map.cell_at(MapPoint::lon_lat(x, y)))?
            }
        };
        let id = match self.id.map(|column| &record[column]).filter(|id| !id.is_empty()) {
            // An id such as 007 stays a text.
            Some(id) => id
                .parse()
                .ok()
                .filter(|it: &i64| it.to_string() == id)
                .map_or(id.into(), Value::from),
            None => number.into(),
        };
        let cells = cell.iter().map(|&(row, col)| (row, col..col + 1)).collect();
        let is_bare = !matches!(self.kind, PointKind::LonLat);
        Ok(Feature { id, cells, is_point: true, is_bare, miss: cell.err() })
    }
}
