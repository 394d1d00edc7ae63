//! Starts, ends and walls that come from files, and rules laid over the grid's map.

mod geojson;
mod points;
mod raster;
mod scene;
mod shapes;
mod walls;

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pathsweep::__private::afford;
use pathsweep::{Error, Place, Result};
use serde_json::Value;

pub use geojson::{Coordinates, features_of};
pub use scene::{Scene, Site};
pub use walls::{SeenWalls, Walls};

use crate::bytes::input::{Input, read_error};
use crate::bytes::utf16;
use crate::error::printable;
use crate::map::Georeference;
use crate::reader::Reader;
use crate::settings::misfit;

/// The extensions by which a front end tells the name of a file of places from a place, or from a
/// `blocked` value.
const EXTENSIONS: [&str; 13] = [
    "geojson", "json", "csv", "tsv", "txt", "tif", "tiff", "asc", "png", "npy", "npz", "xlsx", "gz",
];
/// The extensions of files that hold places, but in formats that cannot be read.
const UNREAD: [&str; 4] = ["shp", "gpkg", "kml", "gpx"];
/// About how many bytes a byte of GeoJSON comes to when it is parsed.
const PARSED_SIZE: u128 = 8;

/// One value of `start`, `end` or `via`.
#[derive(Clone, Debug)]
pub enum Source {
    /// A place that the rules can hold themselves.
    Place(Place),
    /// GeoJSON, a table of points, or a raster.
    File(PathBuf),
}

impl Source {
    /// Whether `text` is the name of a file of places.
    pub fn is_file(text: &Path) -> bool {
        ends_in(text, &EXTENSIONS) || ends_in(text, &UNREAD)
    }
}

/// The keys that name files, which the rules cannot hold. A key that names none is empty here.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each field is the key of its name")]
pub struct Places {
    pub start: Vec<Source>,
    pub end: Vec<Source>,
    pub via: Vec<Source>,
    pub blocked: Vec<PathBuf>,
}

impl Places {
    /// Every file that they name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let sources = self.start.iter().chain(&self.end).chain(&self.via);
        let files =
            sources.filter_map(|it| if let Source::File(path) = it { Some(path) } else { None });
        files.chain(&self.blocked).map(PathBuf::as_path)
    }
}

/// A row, and some of its columns.
pub type Run = (usize, Range<usize>);

/// A point, line, polygon or patch of a raster, as cells of the grid.
pub struct Feature {
    /// What its file calls it, or else its number there.
    pub id: Value,
    /// The feature's cells, in reading order, with no cell twice.
    pub cells: Vec<Run>,
    /// Whether it is one point.
    pub is_point: bool,
    /// Whether its coordinates were used as they are, since its file does not say what system they
    /// are in.
    pub is_bare: bool,
    /// The error to report if one of its points is off the map, or if it has no cell on the map.
    pub miss: Option<Error>,
}

/// What a file of places holds.
struct Contents {
    features: Vec<Feature>,
    /// The shape of the file, if it is a raster. It must be the grid's shape.
    shape: Option<(usize, usize)>,
}

/// Reads a file of places, whose kind is told by its content.
fn read(path: &Path, map: Option<&Georeference>, reader: &Reader) -> Result<Contents> {
    let name = printable(&path.display().to_string());
    let vectors = read_vectors(path, map, reader.budget()).map_err(|error| error.within(&name))?;
    match vectors {
        Some(features) => Ok(Contents { features, shape: None }),
        None => raster::read(reader.open(path)?, map, reader.budget(), &name),
    }
}

/// Reads the features of GeoJSON, or of a table with columns of coordinates. It is `None` for any
/// other file.
fn read_vectors(
    path: &Path,
    map: Option<&Georeference>,
    memory: usize,
) -> Result<Option<Vec<Feature>>> {
    if ends_in(path, &UNREAD) {
        return Err(misfit("this kind of file is not read").advise("export it as GeoJSON"));
    }
    let input = Input::open(path)?;
    let length = input.length().unwrap_or(0);
    let mut input = utf16::decode(input)?;
    let head = String::from_utf8_lossy(input.peek(4096)?).into_owned();
    let head = head.trim_start_matches('\u{feff}').trim_start();
    // The head of an image may hold text that looks like names, but it also holds a zero byte.
    let columns = points::PointColumns::find(head).filter(|_| !head.contains('\0'));
    if columns.is_none() && !head.starts_with('{') {
        return Ok(None);
    }
    afford("reading these places", PARSED_SIZE * u128::from(length), memory)?;
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).map_err(read_error)?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    match columns {
        Some(columns) if !head.starts_with('{') => columns.read(text, map).map(Some),
        _ => features_of(text, map.ok_or_else(needs_map)?, Coordinates::Stated).map(Some),
    }
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|end| extensions.iter().any(|it| end.eq_ignore_ascii_case(it)))
}

fn needs_map() -> Error {
    misfit("it holds points of a map, but the grid does not say where it lies on one")
        .advise("give a GeoTIFF, an Esri .asc grid, or an image with a world file")
}

/// Puts `runs` in reading order, and joins those that touch.
fn tidy(runs: &mut Vec<Run>) {
    runs.sort_unstable_by_key(|(row, cols)| (*row, cols.start));
    runs.dedup_by(|next, last| {
        let is_joined = next.0 == last.0 && next.1.start <= last.1.end;
        if is_joined {
            last.1.end = last.1.end.max(next.1.end);
        }
        is_joined
    });
}
