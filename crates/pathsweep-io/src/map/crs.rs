//! A map's coordinate system, as its files state it: GeoTIFF's keys, or a text.

use crate::bytes::sidecars::Sidecars;

// The keys of the GeoTIFF standard that say what kind of system it is, and their values.
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
pub(super) const GEOGRAPHIC_CODE: u16 = 2048;
const PROJECTED_CODE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
/// The tags that hold the keys' floats and their text.
const NUMBERS_TAG: u16 = 34736;
const TEXT_TAG: u16 = 34737;
/// GDAL and ArcGIS keep a system that the keys cannot state as well-known text, after these words.
const WKT_LEAD: &str = "ESRI PE String = ";

#[derive(Clone, Debug, Default)]
pub(crate) struct Crs {
    pub keys: GeoKeys,
    /// Well-known text or `EPSG:N`. It overrides the keys.
    pub text: Option<String>,
}

impl Crs {
    /// What the `.aux.xml` file has `stated`, or else the raster's own `keys`, or else a `.prj` file.
    pub fn first_of(stated: Option<String>, keys: GeoKeys, sidecars: &Sidecars) -> Self {
        let text = stated.or_else(|| sidecars.text("prj").filter(|_| !keys.state_a_system()));
        Self { keys, text: text.filter(|text| !text.is_empty()) }
    }

    /// Whether the files say nothing at all of a system, not even that it is a local one.
    pub fn is_unstated(&self) -> bool {
        self.text.is_none() && !self.keys.state_a_system() && self.keys.text.is_empty()
    }

    /// Whether the system says that its coordinates are angles, even if the rest of it cannot be
    /// read.
    pub fn is_geographic(&self) -> bool {
        let Some(text) = &self.text else { return self.keys.is_geographic() };
        let words = text.split_whitespace().take(2).map(str::to_ascii_uppercase);
        // The second form is that of ArcInfo, which came before well-known text.
        text.starts_with("GEOG") || words.eq(["PROJECTION", "GEOGRAPHIC"])
    }
}

/// A GeoTIFF's three tags of keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct GeoKeys {
    /// A header, and then for each key its number, the tag that holds its value, a count, and the
    /// value itself or its place in that tag.
    pub directory: Vec<u16>,
    pub numbers: Vec<f64>,
    pub text: Vec<u8>,
}

impl GeoKeys {
    pub fn of_code(code: u16, is_geographic: bool) -> Self {
        match is_geographic {
            true => Self::stating(GEOGRAPHIC, [GEOGRAPHIC_CODE, 0, 1, code]),
            false => Self::stating(PROJECTED, [PROJECTED_CODE, 0, 1, code]),
        }
    }

    pub fn of_wkt(wkt: &str) -> Self {
        // The tag takes only ASCII, and `|` ends a key's text. Other characters and `|` occur only
        // in names, so it is safe to replace them.
        let wkt = wkt.replace(|letter: char| !letter.is_ascii() || letter == '|', "_");
        let text = format!("{WKT_LEAD}{wkt}|\0").into_bytes();
        let length = u16::try_from(text.len() - 1).unwrap_or(u16::MAX);
        Self { text, ..Self::stating(USER_DEFINED, [PROJECTED_CITATION, TEXT_TAG, length, 0]) }
    }

    fn stating(model: u16, system: [u16; 4]) -> Self {
        let (model, raster) = ([MODEL_TYPE, 0, 1, model], [RASTER_TYPE, 0, 1, PIXEL_IS_AREA]);
        Self { directory: [[1, 1, 0, 3], model, raster, system].concat(), ..Self::default() }
    }

    fn entry(&self, key: u16, tag: u16) -> Option<&[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1).find(|entry| entry[..2] == [key, tag])
    }

    /// The code that `key` holds, unless it is undefined, or is user-defined and so spelled out by
    /// other keys.
    pub fn get(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|entry| entry[3]).filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn floats(&self, key: u16) -> &[f64] {
        let floats = |&[_, _, count, first]: &[u16; 4]| {
            self.numbers.get(first.into()..)?.get(..count.into())
        };
        self.entry(key, NUMBERS_TAG).and_then(floats).unwrap_or_default()
    }

    /// Whether the file places its cells by their centres.
    pub fn is_pixel_point(&self) -> bool {
        self.get(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn state_a_system(&self) -> bool {
        [MODEL_TYPE, GEOGRAPHIC_CODE, PROJECTED_CODE].iter().any(|&key| self.get(key).is_some())
            || self.wkt().is_some()
    }

    pub fn is_geographic(&self) -> bool {
        match self.get(MODEL_TYPE) {
            Some(model) => model == GEOGRAPHIC,
            None => match self.wkt() {
                Some(wkt) => wkt.starts_with("GEOG"),
                None => {
                    self.entry(PROJECTED_CODE, 0).is_none() && self.get(GEOGRAPHIC_CODE).is_some()
                }
            },
        }
    }

    /// The EPSG code of the whole system.
    pub fn code(&self) -> Option<u16> {
        self.get(if self.is_geographic() { GEOGRAPHIC_CODE } else { PROJECTED_CODE })
    }

    pub fn wkt(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.text);
        text.split_once(WKT_LEAD)?.1.split(['|', '\0']).next().map(String::from)
    }
}
