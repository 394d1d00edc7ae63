//! Esri's ASCII grid: a few lines that place it on a map, and then its cells between blanks.
//!
//! ```text
//! ncols        3
//! nrows        2
//! xllcorner    320000
//! yllcorner    4159940
//! cellsize     30
//! NODATA_value -9999
//! 1 -9999 5
//! 2 2 1
//! ```

use std::collections::HashMap;

use pathsweep::__private::{Phrase, phrase};
use pathsweep::Result;

use super::fields::{self, SPACE};
use super::layout::TextLayout;
use super::parser::{Flow, Text, field, skip_blanks};
use super::rows::Rows;
use super::sample::{self, Judge};
use super::scan::{Extent, Gaps, Scanner};
use super::spelling::{Literal, Spelling};
use super::titles::{skip_blank_lines, skip_line};
use crate::bytes::limits;
use crate::bytes::sidecars::Sidecars;
use crate::error::{invalid, quote};
use crate::format::ASC_KEYS;
use crate::map::{Auxiliary, Crs, GeoKeys, Georeference, Transform};
use crate::tabular::Size;

/// What marks no data where the files name nothing, as Esri has it.
const USUAL_NO_DATA: f64 = -9999.0;

/// The lines above the cells.
struct AscHeader {
    values: HashMap<&'static str, f64>,
    /// The line of `nrows`.
    line: u64,
}

/// Moves `text` past the header, and gives what that says.
pub(super) fn read_header(
    text: &mut Text,
    spelling: &mut Spelling,
    sidecars: &Sidecars,
) -> Result<(TextLayout, Option<Georeference>)> {
    let header = AscHeader::read(text, spelling)?;
    let (rows, cols) = limits::shape(header.count("nrows")?, header.count("ncols")?)?;
    let (width, height) = (header.cell_size("dx")?, header.cell_size("dy")?);
    let left = header.edge("xllcorner", "xllcenter", width)?;
    let top = header.edge("yllcorner", "yllcenter", height)? + rows as f64 * height;
    let beside = Auxiliary::beside(sidecars, 0)?;
    let stated = header.values.get("nodata_value").copied();
    let no_data = stated.or_else(|| beside.no_data.as_ref()?.parse().ok());
    spelling.no_data = no_data.or(Some(USUAL_NO_DATA));
    // Blanks alone separate the cells, so a comma is a decimal one.
    spelling.expects_commas = true;
    let note = |value: f64| format!("cells with the no-data value, {}, are walls", short(value));
    let layout = TextLayout {
        size: Some(Size { line: header.line, rows, cols: Some(cols) }),
        notes: no_data.map(note).into_iter().map(Into::into).collect(),
        ..TextLayout::default()
    };
    let transform = Transform { origin: (left, top), across: (width, 0.0), down: (0.0, -height) };
    let crs = Crs::first_of(beside.crs, GeoKeys::default(), sidecars);
    Ok((layout, Georeference::new((rows, cols), transform, crs)))
}

fn short(value: f64) -> String {
    if value.abs() < 1e16 { value.to_string() } else { format!("{value:e}") }
}

impl AscHeader {
    fn read(text: &mut Text, spelling: &Spelling) -> Result<Self> {
        let mut header = Self { values: HashMap::new(), line: 1 };
        loop {
            skip_blank_lines(text, Judge { spelling, stated: None })?;
            let line = sample::lines(text.text()).next().map_or(&[][..], |line| line.text);
            let words: Vec<_> = fields::split(line, SPACE).take(3).collect();
            let word = words.first().copied().unwrap_or_default();
            let Some(&key) = ASC_KEYS.iter().find(|key| word.eq_ignore_ascii_case(key.as_bytes()))
            else {
                return Ok(header);
            };
            let value = if let [_, value] = words[..] { Literal::parse(value) } else { None };
            let is_sound = value
                .is_some_and(|value| header.values.insert(key, value.number.to_f64()).is_none());
            if !is_sound {
                return Err(invalid(phrase!(
                    "line {line}: {text} is wrong",
                    line = text.line,
                    text = quote(line)
                ))
                .advise(phrase!("give {key} once, with one number", key = Phrase::key(key))));
            }
            if key == "nrows" {
                header.line = text.line;
            }
            skip_line(text)?;
        }
    }

    /// The value of `key`, which must be present and pass the test `be`. `kind` describes that test
    /// for the error.
    fn get(&self, key: &str, kind: &str, be: fn(f64) -> bool) -> Result<f64> {
        self.values.get(key).copied().filter(|&value| value.is_finite() && be(value)).ok_or_else(
            || {
                invalid(phrase!(
                    "an Esri ASCII grid needs a line with {key} and {kind}",
                    key = Phrase::key(key),
                    kind
                ))
                .advise("add or correct it")
            },
        )
    }

    fn count(&self, key: &str) -> Result<u64> {
        let is_count = |value: f64| value >= 1.0 && value == value as u64 as f64;
        self.get(key, "a whole number above 0", is_count).map(|value| value as u64)
    }

    /// `cellsize`, or else the key `own`, which GDAL writes for oblong cells.
    fn cell_size(&self, own: &str) -> Result<f64> {
        let key = if self.values.contains_key(own) { own } else { "cellsize" };
        self.get(key, "a number above 0", |value| value > 0.0)
    }

    /// The lower edge along one axis, which may be stated by the centre of a cell of this `size`.
    fn edge(&self, corner: &str, centre: &str, size: f64) -> Result<f64> {
        match self.values.contains_key(centre) {
            true => Ok(self.get(centre, "a number", |_| true)? - size / 2.0),
            false => self.get(corner, "a number", |_| true),
        }
    }
}

/// Reads a stretch of clean cells, or else one cell or line end.
pub(super) fn step(
    scanner: Option<&mut Scanner>,
    text: &mut Text,
    rows: &mut Rows,
) -> Result<Flow> {
    let (line, row, col) = (text.line, rows.count + 1, rows.col() + 1);
    let here = |error: pathsweep::Error| {
        error.within(format_args!("line {line}, cell {col} of row {row}"))
    };
    if !scanner.is_some_and(|scanner| quick_step(scanner, text, rows)) {
        if !skip_blanks(text, SPACE) || text.take_line_end()? {
            return Ok(Flow::More);
        } else if text.text().is_empty() {
            return Ok(Flow::End);
        }
        let (field, end) = field(text, SPACE, |_| false).map_err(here)?;
        rows.push(field).map_err(here)?;
        text.consume(end);
    }
    if rows.size.is_some_and(|size| size.cols == Some(rows.col())) {
        rows.end(line)?;
    }
    Ok(Flow::More)
}

/// Reads a stretch of clean cells within a row, and tells whether there was one.
fn quick_step(scanner: &mut Scanner, text: &mut Text, rows: &mut Rows) -> bool {
    // A cell and the blank after it take two bytes at least, so this much cannot overrun the row.
    let most = (2 * (rows.room() - rows.col())).min(text.text().len());
    let sight = &text.text()[..most];
    let length = scanner.scan(sight, Gaps::Loose(SPACE), Extent::OneLine);
    if length == 0 {
        return false;
    }
    let used = rows.push_stretch(scanner, sight, length);
    scanner.used(used);
    text.consume(used);
    used > 0
}
