//! Rules that speak of a raster's map: its points, and the size of its cells.

use std::{fmt, str::FromStr};

use super::{Move, Place, Preset, Rules};
use crate::error::phrase;
use crate::names::quote;
use crate::{Error, Number, Result};

/// A point of a raster's map: `@X,Y` in the map's own coordinates, or `@127.01E,37.52N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapPoint {
    /// The bits of `x` and `y`, so that places can be `Eq`.
    bits: [u64; 2],
    is_lon_lat: bool,
}

impl MapPoint {
    /// The point at `x` and `y` in the map's own coordinates: east, and then north.
    pub fn new(x: f64, y: f64) -> Self {
        Self { bits: [x, y].map(f64::to_bits), is_lon_lat: false }
    }

    /// The point at a longitude and a latitude on WGS 84, in degrees east and north.
    pub fn lon_lat(longitude: f64, latitude: f64) -> Self {
        Self { is_lon_lat: true, ..Self::new(longitude, latitude) }
    }

    /// Its `x` and `y`, or its longitude and latitude.
    pub fn coordinates(self) -> (f64, f64) {
        self.bits.map(f64::from_bits).into()
    }

    /// Whether it is a longitude and a latitude, whatever the map's own coordinates are.
    pub fn is_lon_lat(self) -> bool {
        self.is_lon_lat
    }

    /// Parses two angles that each end in a point of the compass, such as `127.01E,37.52N`, in
    /// either order.
    fn of_angles(text: &str) -> Option<Self> {
        let angle = |text: &str, [plus, minus]: [char; 2], most: f64| {
            let text = text.trim().to_ascii_uppercase();
            let number = text.strip_suffix([plus, minus])?.trim_end_matches([' ', '°']);
            let degrees = finite(number).filter(|degrees| degrees.abs() <= most)?;
            // An angle such as -5W is refused, since it could mean east or west.
            if text.ends_with(minus) { (degrees >= 0.0).then_some(-degrees) } else { Some(degrees) }
        };
        let both = |lon, lat| angle(lon, ['E', 'W'], 360.0).zip(angle(lat, ['N', 'S'], 90.0));
        let (first, second) = text.split_once(',')?;
        both(first, second).or(both(second, first)).map(|(lon, lat)| Self::lon_lat(lon, lat))
    }
}

impl FromStr for MapPoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let point = text.trim().strip_prefix('@').and_then(|numbers| {
            two_numbers(numbers).map(|(x, y)| Self::new(x, y)).or_else(|| Self::of_angles(numbers))
        });
        point.ok_or_else(|| {
            Error::rules(phrase!("{text} is not a point of a map", text = quote(text)))
                .advise("write @X,Y, such as @320040,4159920")
                .advise("a longitude and latitude, such as @127.01E,37.52N")
        })
    }
}

impl fmt::Display for MapPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (x, y) = self.coordinates();
        if !self.is_lon_lat {
            return write!(f, "@{x},{y}");
        }
        let (east, north) = (if x < 0.0 { 'W' } else { 'E' }, if y < 0.0 { 'S' } else { 'N' });
        write!(f, "@{}{east},{}{north}", x.abs(), y.abs())
    }
}

/// The size of a cell, from which each move has its length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Spacing {
    /// A cell's height and its width, written `DY,DX`, or as one number for both.
    Cell(f64, f64),
    /// The size of the raster's own cells, written `map`. See [`Rules::on_map`].
    Map,
}

impl From<f64> for Spacing {
    fn from(size: f64) -> Self {
        Self::Cell(size, size)
    }
}

impl From<(f64, f64)> for Spacing {
    fn from((height, width): (f64, f64)) -> Self {
        Self::Cell(height, width)
    }
}

impl FromStr for Spacing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("map") {
            return Ok(Self::Map);
        }
        two_numbers(text).map(Self::from).or(finite(text).map(Self::from)).ok_or_else(|| {
            Error::rules(phrase!("{text} is not a spacing", text = quote(text)))
                .advise("write one size, DY,DX, or map")
        })
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(height, width) => write!(f, "{height},{width}"),
            Self::Map => f.pad("map"),
        }
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().map(Number::to_f64).filter(|number| number.is_finite())
}

fn two_numbers(text: &str) -> Option<(f64, f64)> {
    let (first, second) = text.split_once(',')?;
    finite(first).zip(finite(second))
}

/// How a raster lies on its map.
pub trait Map {
    /// The `(row, column)` of the cell that holds `point`.
    ///
    /// # Errors
    /// If the point is off the raster.
    fn cell_at(&self, point: MapPoint) -> Result<(usize, usize)>;

    /// The height and the width of a cell at the raster's centre.
    ///
    /// # Errors
    /// If they are not known as lengths.
    fn cell_size(&self) -> Result<(f64, f64)>;

    /// The height and the width of the cells in each row, if they vary, as they do in degrees.
    ///
    /// # Errors
    /// As for [`cell_size`](Self::cell_size).
    fn row_sizes(&self) -> Result<Option<Vec<(f64, f64)>>> {
        Ok(None)
    }
}

impl Rules {
    /// Whether these rules name a [`MapPoint`] or [`Spacing::Map`], and so must be put
    /// [on a map](Self::on_map) before they can be solved.
    pub fn needs_map(&self) -> bool {
        let mut places = self.start.iter().chain(&*self.end).chain(&self.via);
        self.spacing == Some(Spacing::Map) || places.any(|place| matches!(place, Place::Point(_)))
    }

    /// These rules, with cells in place of the points of `map`, and with its spacing. The spacing
    /// that `terrain` presets becomes the true shape of a cell, in units of the width of the cell
    /// at the map's centre.
    ///
    /// Sizes that vary by row are not a key, so [`to_builder`](Self::to_builder) does not keep them.
    ///
    /// # Errors
    /// Any error from `map`, with the name of the key that caused it.
    pub fn on_map(&self, map: &dyn Map) -> Result<Self> {
        let locate = |key: &str, places: &[Place]| {
            let locate = |&place| match place {
                Place::Point(point) => (map.cell_at(point))
                    .map(|(row, col)| Place::Cell(row as isize, col as isize))
                    .map_err(|error| error.within(format_args!("`{key}`"))),
                place => Ok(place),
            };
            places.iter().map(locate).collect::<Result<Vec<_>>>()
        };
        let mut keys = self.to_builder();
        for (key, places) in [("start", &mut keys.start), ("end", &mut keys.end)] {
            if let Some(places) = places {
                places.named = locate(key, &places.named)?.into();
            }
        }
        if let Some(via) = &mut keys.via {
            via.0 = locate("via", &via.0)?;
        }
        let is_presets = self.spacing.is_some() && keys.spacing.is_none();
        if self.spacing != Some(Spacing::Map) && !is_presets {
            return keys.build();
        }
        let sizes = map.cell_size().and_then(|size| Ok((size, map.row_sizes()?)));
        let (centre, rows) = sizes.map_err(|error| error.within("`spacing`"))?;
        if self.transpose && rows.is_some() {
            return Err(Error::rules(
                "`transpose` does not go with a map whose cells vary in size by row",
            )
            .advise("turn the `moves` instead")
            .point_to("give one size", "spacing"));
        }
        if rows.is_some() && self.formulas().is_some_and(|formulas| !formulas.jumps.is_empty()) {
            return Err(Error::rules(
                "jumps in `moves` do not go with a map whose cells vary in size by row",
            )
            .point_to("give one size", "spacing"));
        }
        let is_in_map_units = !is_presets || keys.preset == Some(Preset::Walk);
        let unit = if is_in_map_units { 1.0 } else { centre.1 };
        let in_units = |(height, width): (f64, f64)| (height / unit, width / unit);
        let (height, width) = in_units(centre);
        keys = keys.spacing(if self.transpose { (width, height) } else { (height, width) });
        let row_sizes = rows.map(|rows| rows.into_iter().map(in_units).collect());
        Ok(Self { row_sizes, ..keys.build()? })
    }

    /// The length of a `step` into `row`, divided by its length at the map's centre; or `None` if
    /// cells do not vary in size. The length comes from the mean size of the cells in the rows that
    /// the step leaves and enters.
    pub(crate) fn stretch(&self, step: Move, row: usize) -> Option<f64> {
        let (Some(sizes), Some(Spacing::Cell(height, width))) = (&self.row_sizes, self.spacing)
        else {
            return None;
        };
        let [from, to] =
            [row.saturating_add_signed(-step.dr), row].map(|row| sizes[row.min(sizes.len() - 1)]);
        let length = |height: f64, width: f64| {
            let (down, across) = (step.dr as f64 * height, step.dc as f64 * width);
            (down * down + across * across).sqrt()
        };
        let here = length((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
        Some(if step.offset() == (0, 0) { 1.0 } else { here / length(height, width) })
    }

    /// Whether these are rules for a route, whose diagonal steps may pass between two walls.
    #[doc(hidden)]
    pub fn may_slip_between_walls(&self) -> bool {
        let is_diagonal =
            |rule: &super::MoveRule| rule.step.dr.abs() == 1 && rule.step.dc.abs() == 1;
        self.spacing.is_some()
            && self.can_loop()
            && !self.no_corner_cut
            && self.steps.moves().iter().any(is_diagonal)
    }

    /// Whether `end` was given, and not left to a preset.
    #[doc(hidden)]
    pub fn states_its_end(&self) -> bool {
        self.stated.0.end.is_some()
    }
}
