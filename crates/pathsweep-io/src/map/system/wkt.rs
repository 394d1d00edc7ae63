//! A system from well-known text, in OGC's form or Esri's. The crate `proj4wkt` parses it.

use proj4wkt::builder::{Builder, Node};

use super::{System, epsg};

/// The most brackets in a text, since the parser recurses for each. No real system has a quarter as
/// many.
const MOST_BRACKETS: usize = 400;
const WEB_MERCATOR: u16 = 3857;

pub(super) fn read(text: &str) -> Result<System, String> {
    if text.matches(['[', '(']).count() > MOST_BRACKETS {
        return Err("its text is too long".into());
    }
    let text = horizontal(text).ok_or("it is not the well-known text of a map")?;
    let root = Builder::new().parse(text).map_err(|_| "it is not well-known text")?;
    let mut definition = proj4wkt::wkt_to_projstring(text)
        .map_err(|_| "its projection is not among those that are known")?;
    let (name, base) = match &root {
        Node::PROJCRS(projected) => (projected.name, &projected.geogcs),
        Node::GEOGCRS(geographic) => (geographic.name, geographic),
        _ => return Err("it is not the system of a map".into()),
    };
    let is_in_grads = base.unit.as_ref().is_some_and(|unit| (0.015..0.016).contains(&unit.factor));
    if is_in_grads && matches!(root, Node::GEOGCRS(_)) {
        definition += " +grads";
    }
    let stated = stated_code(text).and_then(epsg::with_code);
    let named = stated.or_else(|| epsg::with_name(name));
    // Version 1 of well-known text cannot say that Web Mercator projects as if from a sphere.
    if named.is_some_and(|named| named.code == WEB_MERCATOR) && text.contains("Mercator_1SP") {
        return System::of_code(WEB_MERCATOR);
    }
    // Esri's text never says how its datum lies in WGS 84, and GDAL's seldom does. Latitudes on a
    // sphere, such as Web Mercator's, are used with no shift.
    if let Some(own) = extension(text) {
        definition = own.to_owned();
    } else if definition.contains("+R=") {
        definition += " +nadgrids=@null";
    } else if base.datum.to_wgs84.is_empty()
        && let Some(known) = stated.or_else(|| epsg::geographic(base.name, base.datum.name))
    {
        let words = definition.split(' ').filter(|word| !word.starts_with("+towgs84="));
        definition = format!("{} {}", words.collect::<Vec<_>>().join(" "), known.shift());
    }
    let mut system = System::new(&definition, None)?;
    // A text may have been edited but kept its old name or code. So keep the code only if both
    // describe the same system.
    let coded = named.and_then(|it| System::of_code(it.code).ok());
    system.epsg = coded.filter(|coded| is_same(&system, coded)).and_then(|coded| coded.epsg);
    Ok(system)
}

/// The part of `text` that places the cells. A compound system also has one for heights.
fn horizontal(text: &str) -> Option<&str> {
    let keywords = ["PROJCS[", "PROJCRS[", "GEOGCS[", "GEOGCRS[", "GEODCRS["];
    let first = keywords.iter().filter_map(|keyword| text.find(keyword)).min()?;
    // What follows the system in a `BOUNDCRS` is its shift, which the parser would lose.
    let text = text.get(first..).filter(|_| !text.contains("BOUNDCRS["))?;
    let (mut depth, mut is_quoted) = (0, false);
    let end = text.find(|letter| {
        is_quoted ^= letter == '"';
        depth += i32::from(letter == '[' && !is_quoted) - i32::from(letter == ']' && !is_quoted);
        letter == ']' && !is_quoted && depth == 0
    })?;
    Some(&text[..=end])
}

/// The definition for PROJ that GDAL adds where the rest of the text would be wrong.
fn extension(text: &str) -> Option<&str> {
    text.split_once("EXTENSION[\"PROJ4\",")?.1.split('"').nth(1)
}

/// The code in a closing `AUTHORITY["EPSG","32652"]]`. A code that is nested deeper names only a
/// part of the system, such as its datum.
fn stated_code(text: &str) -> Option<u16> {
    let (_, rest) = text.rsplit_once("\"EPSG\",")?;
    rest.trim_end().strip_suffix("]]")?.trim().trim_matches('"').parse().ok()
}

/// Whether two systems put a point near their origin within a few centimetres of each other.
fn is_same(one: &System, other: &System) -> bool {
    let origin = (one.own.false_easting(), one.own.false_northing());
    let probe = match one.full_turn() {
        Some(_) => (10.0, 10.0),
        None => ((origin.0 + 5e4) / one.own.to_meter(), (origin.1 + 5e4) / one.own.to_meter()),
    };
    match (one.lon_lat(probe), other.lon_lat(probe)) {
        (Ok(a), Ok(b)) => (a.0 - b.0).abs().max((a.1 - b.1).abs()) < 1e-6,
        _ => false,
    }
}
