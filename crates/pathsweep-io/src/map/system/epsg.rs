//! EPSG's coordinate systems, from the table that `build.rs` writes.

const TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/epsg.tsv"));

/// One coordinate system of EPSG's table.
#[derive(Clone, Copy)]
pub(super) struct Registered {
    pub code: u16,
    name: &'static str,
    datum: &'static str,
    /// The system as a PROJ string.
    pub definition: &'static str,
}

fn entry(line: &'static str) -> Option<Registered> {
    let mut fields = line.split('\t');
    let code = fields.next()?.parse().ok()?;
    Some(Registered {
        code,
        name: fields.next()?,
        datum: fields.next()?,
        definition: fields.next()?,
    })
}

pub(super) fn with_code(code: u16) -> Option<Registered> {
    let lead = format!("{code}\t");
    TABLE.lines().find(|line| line.starts_with(&lead)).and_then(entry)
}

pub(super) fn with_name(name: &str) -> Option<Registered> {
    if name == "WGS_1984_Web_Mercator_Auxiliary_Sphere" {
        return with_code(3857);
    }
    let name = plain(name);
    TABLE.lines().filter_map(entry).find(|entry| plain(entry.name) == name)
}

/// The geographic system that has this `name`, or is on this `datum`.
pub(super) fn geographic(name: &str, datum: &str) -> Option<Registered> {
    let (name, datum) = (plain(name), plain(datum));
    let all = TABLE.lines().filter(|line| line.contains("\t+proj=longlat")).filter_map(entry);
    all.clone().find(|entry| plain(entry.name) == name).or_else(|| {
        all.clone().find(|entry| plain(entry.datum) == datum || plain(entry.name) == datum)
    })
}

/// A name without the parts that EPSG and Esri spell differently, so that `WGS 84 / UTM zone 52N`
/// and `WGS_1984_UTM_Zone_52N` come out the same.
fn plain(name: &str) -> String {
    let name = name.strip_prefix("GCS_").or(name.strip_prefix("D_")).unwrap_or(name);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|&word| word != "Datum");
    let short =
        words.map(|word| word.strip_prefix("19").filter(|year| year.len() == 2).unwrap_or(word));
    short.collect::<String>().to_lowercase()
}

impl Registered {
    /// The part of the definition that places the ellipsoid in the Earth.
    pub fn shift(self) -> String {
        self.part(&["+towgs84=", "+datum="])
    }

    /// The part of the definition that is its datum, with the ellipsoid and the prime meridian.
    pub fn base(self) -> String {
        self.part(&["+towgs84=", "+datum=", "+ellps=", "+a=", "+b=", "+rf=", "+pm="])
    }

    fn part(self, keys: &[&str]) -> String {
        let words = self.definition.split(' ');
        let words = words.filter(|word| keys.iter().any(|key| word.starts_with(key)));
        words.collect::<Vec<_>>().join(" ")
    }
}
