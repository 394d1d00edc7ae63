//! `NAME.aux.xml`, where GDAL, QGIS and ArcGIS keep what they cannot write into the raster itself.
//!
//! ```xml
//! <PAMDataset>
//!   <SRS>PROJCS[...]</SRS>
//!   <GeoTransform>320000, 30, 0, 4160000, 0, -30</GeoTransform>
//!   <PAMRasterBand band="1">
//!     <NoDataValue>0</NoDataValue> <Scale>0.1</Scale> <Offset>-10</Offset>
//!   </PAMRasterBand>
//! </PAMDataset>
//! ```

use std::path::Path;

use pathsweep::__private::{Message, phrase};
use pathsweep::Result;
use roxmltree::{Document, Node};

use super::Transform;
use crate::bytes::input::read_error;
use crate::bytes::sidecars::Sidecars;
use crate::error::{invalid, printable, quote};

/// The most bytes in the file. Most of a large one is histograms and tables of classes.
const MAX_LENGTH: u64 = 16 << 20;

/// A stored value stands for itself times `factor`, plus `offset`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    pub factor: f64,
    pub offset: f64,
}

impl Scale {
    /// The scale with this `factor` and `offset`, or `None` if neither is stated.
    pub fn stated(factor: Option<f64>, offset: Option<f64>) -> Option<Self> {
        factor
            .or(offset)
            .map(|_| Self { factor: factor.unwrap_or(1.0), offset: offset.unwrap_or(0.0) })
    }

    pub fn changes_values(&self) -> bool {
        (self.factor, self.offset) != (1.0, 0.0)
    }

    pub fn note(self) -> Message {
        Message::new(phrase!(
            "the stored values were multiplied by {factor}, and {offset} was added, as the file says",
            factor = self.factor,
            offset = self.offset
        ))
    }
}

/// What the file says of the raster, and of one of its bands.
#[derive(Default)]
pub(crate) struct Auxiliary {
    pub transform: Option<Transform>,
    pub crs: Option<String>,
    pub no_data: Option<String>,
    /// A value for each band. A pixel that has them all is no-data.
    pub no_data_colour: Option<Vec<String>>,
    pub scale: Option<Scale>,
}

impl Auxiliary {
    /// Reads the `.aux.xml` file beside a raster, if there is one, for a `channel` counted from 0.
    /// A file that cannot be read is an error, since it may hold the no-data value that marks
    /// walls.
    pub fn beside(sidecars: &Sidecars, channel: usize) -> Result<Self> {
        let Some(path) = sidecars.with_added("aux.xml") else { return Ok(Self::default()) };
        Self::read(&path, channel).map_err(|error| {
            error.advise("correct or remove it").within(printable(&path.display().to_string()))
        })
    }

    fn read(path: &Path, channel: usize) -> Result<Self> {
        if path.metadata().map_err(read_error)?.len() > MAX_LENGTH {
            return Err(invalid("it is past the limit of 16 MiB"));
        }
        let bytes = std::fs::read(path).map_err(read_error)?;
        let text = String::from_utf8_lossy(&bytes);
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let document = parse_xml(&text)?;
        let (root, number) = (document.root_element(), (channel + 1).to_string());
        let is_band = |node: &Node| {
            node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some(&number)
        };
        let band = root.children().find(is_band);
        let of_band = |name| band.and_then(|band| child(band, name));
        let finite =
            |name| of_band(name).map(|node| numbers(node).map(|[value]| value)).transpose();
        // ArcGIS keeps the system in a part of its own.
        let esri = || root.descendants().find(|node| node.has_tag_name("SpatialReference"));
        let crs = child(root, "SRS").or_else(|| child(esri()?, "WKT"));
        let mut items = root.children().filter(|node| node.has_tag_name("Metadata"));
        let colour = items.find_map(|list| {
            list.children().find(|item| item.attribute("key") == Some("NODATA_VALUES"))
        });
        Ok(Self {
            transform: child(root, "GeoTransform")
                .map(numbers)
                .transpose()?
                .map(Transform::of_gdal),
            crs: crs.map(|node| content(node).into()),
            no_data: of_band("NoDataValue").map(|node| content(node).into()),
            no_data_colour: colour
                .map(|node| content(node).split_whitespace().map(String::from).collect()),
            scale: Scale::stated(finite("Scale")?, finite("Offset")?),
        })
    }
}

/// Parses some of GDAL's XML.
pub(crate) fn parse_xml(text: &str) -> Result<Document<'_>> {
    Document::parse(text).map_err(|error| {
        invalid(phrase!("its XML is broken: {fault}", fault = printable(&error.to_string())))
    })
}

fn child<'a>(parent: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|node| node.has_tag_name(name) && !content(*node).is_empty())
}

fn content<'a>(node: Node<'a, 'a>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

fn numbers<const N: usize>(node: Node) -> Result<[f64; N]> {
    let finite = |word: &str| word.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let numbers: Option<Vec<f64>> = content(node).split(',').map(finite).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        let (name, text) = (node.tag_name().name(), quote(content(node).as_bytes()));
        invalid(phrase!("its {name}, {text}, cannot be read", name = name, text = text))
    })
}
