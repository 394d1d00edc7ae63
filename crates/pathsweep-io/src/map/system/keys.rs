//! A system from GeoTIFF's keys: by its code, by the text that they hold, or from its parts. The
//! parts are read here, since no crate does that.

use super::{System, epsg, wkt};
use crate::map::GeoKeys;
use crate::map::crs::GEOGRAPHIC_CODE;

const DATUM: u16 = 2050;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const FIRST_PARALLEL: u16 = 3078;
const SECOND_PARALLEL: u16 = 3079;
// Methods keep the same parameter under different keys: of the natural origin, the false origin or
// the centre.
const LONGITUDE: &[u16] = &[3080, 3084, 3088, 3095];
const LATITUDE: &[u16] = &[3081, 3085, 3089];
const EASTING: &[u16] = &[3082, 3086, 3090];
const NORTHING: &[u16] = &[3083, 3087, 3091];
const SCALE: &[u16] = &[3092, 3093];

pub(super) fn read(keys: &GeoKeys) -> Result<System, String> {
    let coded = keys.code().map(System::of_code);
    if let Some(Ok(system)) = coded {
        // As in GDAL, a unit that is stated beside a code overrides the code's own.
        let is_other = |metres: &f64| (metres / system.own.to_meter() - 1.0).abs() > 1e-9;
        return match unit(keys).filter(|_| !keys.is_geographic()).filter(is_other) {
            Some(metres) => {
                let words = system.definition.split(' ').filter(|word| !word.starts_with("+units"));
                let rest = words.collect::<Vec<_>>().join(" ");
                System::new(&format!("+to_meter={metres} {rest}"), None)
            }
            None => Ok(system),
        };
    }
    if let Some(text) = keys.wkt() {
        return wkt::read(&text);
    }
    let from_parts = || {
        let method = if keys.is_geographic() { "+proj=longlat".into() } else { projection(keys)? };
        System::new(&format!("{method} {}", datum(keys)?), keys.code())
    };
    from_parts().or_else(|why| coded.unwrap_or(Err(why)))
}

fn number(keys: &GeoKeys, any_of: &[u16]) -> Option<f64> {
    any_of.iter().find_map(|&key| keys.floats(key).first().copied())
}

/// The metres in a unit of X and Y.
fn unit(keys: &GeoKeys) -> Option<f64> {
    match keys.get(LINEAR_UNIT) {
        Some(9001) => Some(1.0),
        Some(9002) => Some(0.3048),
        Some(9003) => Some(1200.0 / 3937.0),
        Some(9036) => Some(1000.0),
        _ => number(keys, &[LINEAR_UNIT_SIZE]),
    }
}

fn datum(keys: &GeoKeys) -> Result<String, String> {
    // EPSG numbers the geographic system on datum 6xxx as 4xxx.
    let of_datum =
        keys.get(DATUM).filter(|code| (6001..7000).contains(code)).map(|code| code - 2000);
    let known =
        [keys.get(GEOGRAPHIC_CODE), of_datum].into_iter().flatten().find_map(epsg::with_code);
    let get = |key| number(keys, &[key]);
    let base = match (known, get(SEMI_MAJOR_AXIS), get(INVERSE_FLATTENING), keys.get(ELLIPSOID)) {
        (Some(known), ..) => known.base(),
        (_, Some(a), Some(rf), _) if rf != 0.0 => format!("+a={a} +rf={rf}"),
        (_, Some(a), ..) => format!("+a={a} +b={}", get(SEMI_MINOR_AXIS).unwrap_or(a)),
        (.., Some(7030)) => "+ellps=WGS84".into(),
        (.., Some(7019)) => "+ellps=GRS80".into(),
        _ => return Err("its keys name no ellipsoid".into()),
    };
    // If a PROJ string gives a parameter twice, the first value counts. So the file's own shift
    // goes before `base`, which may have one too.
    let shift: Vec<_> = keys.floats(TO_WGS84).iter().map(f64::to_string).collect();
    let shift =
        if shift.is_empty() { String::new() } else { format!("+towgs84={}", shift.join(",")) };
    let meridian = get(PRIME_MERIDIAN_LONGITUDE).filter(|&longitude| longitude != 0.0);
    Ok(format!("{shift} {base} {}", meridian.map(|pm| format!("+pm={pm}")).unwrap_or_default()))
}

fn projection(keys: &GeoKeys) -> Result<String, String> {
    let metres = unit(keys).or(keys.get(LINEAR_UNIT).is_none().then_some(1.0));
    let metres = metres.ok_or("its unit of length is not known")?;
    let get = |any_of: &[u16]| number(keys, any_of).unwrap_or(0.0);
    let (latitude, scale) = (get(LATITUDE), number(keys, SCALE).unwrap_or(1.0));
    let (first, second) = (get(&[FIRST_PARALLEL]), get(&[SECOND_PARALLEL]));
    let conic = |name| format!("{name} +lat_1={first} +lat_2={second}");
    let method = match (keys.get(METHOD), keys.get(PROJECTION)) {
        (None, Some(code @ (16001..=16060 | 16101..=16160))) => {
            let side = if code > 16100 { "+south" } else { "" };
            return Ok(format!("+proj=utm +zone={} {side} +to_meter={metres}", code % 100));
        }
        (Some(1), _) => "tmerc".into(),
        (Some(7), _) if first != 0.0 => format!("merc +lat_ts={first}"),
        (Some(7), _) => "merc".into(),
        (Some(8), _) => conic("lcc"),
        (Some(9), _) => format!("lcc +lat_1={latitude}"),
        (Some(10), _) => "laea".into(),
        (Some(11), _) => conic("aea"),
        (Some(12), _) => "aeqd".into(),
        (Some(13), _) => conic("eqdc"),
        (Some(14), _) => "stere".into(),
        (Some(15), _) => format!("stere +lat_0={} +lat_ts={latitude}", 90_f64.copysign(latitude)),
        (Some(16), _) => "sterea".into(),
        (Some(17), _) => format!("eqc +lat_ts={first}"),
        (Some(18), _) => "cass".into(),
        (Some(21), _) => "ortho".into(),
        (Some(22), _) => "poly".into(),
        (Some(23), _) => "robin".into(),
        (Some(24), _) => "sinu".into(),
        (Some(28), _) => format!("cea +lat_ts={first}"),
        _ => return Err("its projection is not among those that are known".into()),
    };
    let (longitude, x, y) = (get(LONGITUDE), get(EASTING) * metres, get(NORTHING) * metres);
    Ok(format!(
        "+proj={method} +lat_0={latitude} +lon_0={longitude} +k={scale} +x_0={x} +y_0={y} +to_meter={metres}"
    ))
}
