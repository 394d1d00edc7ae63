//! The tags that make a TIFF a map, read as GDAL reads them.

use pathsweep::Result;

use super::directory::{Directory, Tag};
use crate::bytes::limits;
use crate::bytes::sidecars::Sidecars;
use crate::map::{Auxiliary, Crs, GeoKeys, Georeference, Scale, Transform, parse_xml};

/// Where the page lies: by the `.aux.xml` file, or else its own tags, or else a world file.
pub(super) fn georeference(
    page: &Directory,
    beside: &Auxiliary,
    sidecars: &Sidecars,
) -> Result<Option<Georeference>> {
    let shape = limits::shape(page.size(Tag::ImageLength)?, page.size(Tag::ImageWidth)?)?;
    let directory = page.numbers(Tag::GeoKeyDirectory, u16::MAX.into()).unwrap_or_default();
    let keys = GeoKeys {
        directory: directory.into_iter().map(|number| number as u16).collect(),
        numbers: page.floats(Tag::GeoDoubleParams),
        text: page.bytes(Tag::GeoAsciiParams).unwrap_or_default(),
    };
    let transform = match tagged_transform(page) {
        Some(centres) if keys.is_pixel_point() => Some(centres.moved(-0.5, -0.5)),
        None => Transform::beside(sidecars, &["tfw", "tifw", "tiffw", "wld"]),
        corners => corners,
    };
    let crs = Crs::first_of(beside.crs.clone(), keys, sidecars);
    Ok(beside
        .transform
        .or(transform)
        .and_then(|transform| Georeference::new(shape, transform, crs)))
}

/// The transform that the page's own tags state. Tie points with no pixel scale are control points
/// for a warp, and give no transform.
fn tagged_transform(page: &Directory) -> Option<Transform> {
    match (&page.floats(Tag::ModelPixelScale)[..], &page.floats(Tag::ModelTiepoint)[..]) {
        (&[width, height, ..], &[col, row, _, x, y, _, ..]) if width != 0.0 && height != 0.0 => {
            // GDAL takes north to be up even where the height is negative.
            let tied =
                Transform { origin: (x, y), across: (width, 0.0), down: (0.0, -height.abs()) };
            Some(tied.moved(-row, -col))
        }
        _ => {
            let matrix: [f64; 16] = page.floats(Tag::ModelTransformation).try_into().ok()?;
            let column = |index: usize| (matrix[index], matrix[4 + index]);
            Some(Transform { origin: column(3), across: column(0), down: column(1) })
        }
    }
}

/// What the page's own tags say of `channel`, in the terms of an `.aux.xml` file.
pub(super) fn values(page: &Directory, channel: usize) -> Result<Auxiliary> {
    let trimmed = |text: &str| text.trim_matches(['\0', ' ']).to_owned();
    let (metadata, sample) = (trimmed(&page.text(Tag::GdalMetadata)), channel.to_string());
    // GDAL ignores metadata that it cannot parse. An item is `<Item sample="0" role="scale">0.1</Item>`.
    let document = parse_xml(&metadata).ok();
    let item = |wanted: &[(&str, &str)]| {
        let has = |item: &roxmltree::Node, (key, value): (&str, &str)| {
            item.attribute(key).is_some_and(|found| found.eq_ignore_ascii_case(value))
        };
        let mut items = document.as_ref()?.root_element().children();
        items.find(|item| wanted.iter().all(|&pair| has(item, pair)))?.text()
    };
    let number = |role| {
        let text = item(&[("role", role), ("sample", &sample)])?;
        text.trim().parse().ok().filter(|value: &f64| value.is_finite())
    };
    Ok(Auxiliary {
        no_data: Some(trimmed(&String::from_utf8_lossy(&page.bytes(Tag::GdalNoData)?))),
        no_data_colour: item(&[("name", "NODATA_VALUES")])
            .map(|text| text.split_whitespace().map(String::from).collect()),
        scale: Scale::stated(number("scale"), number("offset")),
        ..Auxiliary::default()
    })
}
