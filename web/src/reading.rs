//! How to read the grid: what the command takes as flags, and the page keeps in its address.

use pathsweep::__private::phrase;
use pathsweep::{Result, Sum};
use pathsweep_io::Reader;
use pathsweep_judge::invalid;
use serde_json::Value;

/// The settings that the page has, besides the rules.
pub const KEYS: [&str; 5] = ["header", "labels", "format", "delimiter", "sum"];

/// The float type that `settings` ask to sum in.
pub fn sum(settings: &Value) -> Result<Option<Sum>> {
    settings["sum"].as_str().map(str::parse).transpose()
}

/// `reader`, with each of the `settings`.
pub fn apply(mut reader: Reader, settings: &Value) -> Result<Reader> {
    for key in KEYS {
        let Some(value) = settings[key].as_str() else { continue };
        let unusable = || {
            invalid(phrase!("`{key}` cannot be {value}", key, value = format_args!("{value:?}")))
                .advise("remove it")
        };
        reader = match key {
            "header" => reader.header(value.parse()?),
            "labels" => reader.labels(value.parse().map_err(|_| unusable())?),
            "format" => reader.format(value.parse()?),
            "delimiter" => reader.delimiter(value.parse().map_err(|_| unusable())?),
            _ => reader.sum(value.parse()?),
        };
    }
    Ok(reader)
}
