//! The rule keys, stated once for flags, rules files and problem files.

use std::path::Path;
use std::str::FromStr;

use pathsweep::{Blocked, Error, Limit, Number, Place, Result, RowSource, Rules, RulesBuilder};
use pathsweep_io::Reader;

use crate::document::{self, Document, Value};
use crate::invalid;
use crate::text::quote;

const MOST_BOUNDS: usize = 1 << 24;

/// One key of the rule language.
pub struct Key {
    /// Its name in TOML, and after `--`.
    pub name: &'static str,
    /// What it takes.
    pub takes: Takes,
    /// What it means, in a line.
    pub help: &'static str,
}

/// States a key from its text on the command line.
pub type Setter = fn(RulesBuilder, &str) -> Result<RulesBuilder>;

/// What a key takes. The text in a variant is the value's name in `--help`.
#[derive(Clone, Copy)]
pub enum Takes {
    /// Nothing; in TOML, true or false.
    Flag(fn(RulesBuilder, bool) -> RulesBuilder),
    /// A word, or a list with commas; in TOML, an array too.
    Text(&'static str, Setter),
    /// A [`cell`] each time that it is given; in TOML, an array of them.
    Via,
    /// A file of [`bounds`]; in TOML, an array of pairs too.
    Bounds,
}

macro_rules! keys {
    ($($name:literal, $takes:expr, $help:literal;)+) => {
        /// Every key, in the order of the manual.
        pub const KEYS: &[Key] = &[$(Key { name: $name, takes: $takes, help: $help }),+];
    };
}

macro_rules! text {
    ($value:literal, $setter:ident, $parse:expr) => {
        Takes::Text($value, |rules, text| Ok(rules.$setter($parse(text)?)))
    };
}

keys! {
    "preset", text!("NAME", preset, str::parse),
        "descent (the default), zigzag, corner or dtw, align, triangle, switch or maze";
    "goal", text!("GOAL", goal, str::parse),
        "min (the default), max or both";
    "moves", text!("LIST", moves, list),
        "Legal steps, in the order that breaks ties: down, up-left and so on, or DR:DC";
    "weights", text!("LIST", weights, list::<Number>),
        "For each move, what multiplies the cell that it enters";
    "penalties", text!("LIST", penalties, list::<Number>),
        "For each move, how much worse it makes the score";
    "reach", text!("K|any", reach, Limit::from_str),
        "In place of moves: one row down, and up to K columns either way";
    "shift-penalty", text!("P", shift_penalty, Number::from_str),
        "With reach: each step pays P x (columns shifted)^power";
    "shift-power", text!("1|2", shift_power, count),
        "With reach: a linear (the default) or a squared shift penalty";
    "must-shift", Takes::Flag(RulesBuilder::must_shift),
        "With reach: the column must change at every step";
    "start", text!("PLACE", start, str::parse),
        "Where the path may begin: top, bottom, left, right, a corner like top-left, or R,C";
    "end", text!("PLACE", end, str::parse),
        "Where it may stop. Negative indices count from the far side";
    "max-run", text!("LIST", max_run, list::<Limit>),
        "How often a move may repeat in a row: one limit, or one (or any) for each move";
    "min-run", text!("LIST", min_run, counts),
        "How often a move must repeat in a row: one count, or one for each move";
    "no-reverse", Takes::Flag(RulesBuilder::no_reverse),
        "A move may not be followed by its opposite";
    "wrap", Takes::Flag(RulesBuilder::wrap),
        "The first and last columns are neighbours";
    "closed", Takes::Flag(RulesBuilder::closed),
        "One more move must lead from the last cell, round the bottom edge, to the first";
    "band", text!("R", band, count),
        "Only cells within R columns of the diagonal are open";
    "bounds", Takes::Bounds,
        "A two-column file: each row's first and last open column";
    "via", Takes::Via,
        "A cell that the path must visit. Repeat it for several, in order";
    "skip-start", Takes::Flag(RulesBuilder::skip_start),
        "The first cell is not scored";
    "ragged", Takes::Flag(RulesBuilder::ragged),
        "Rows may differ in length; cells missing on the right are walls";
    "blocked", text!("VALUE", blocked, Blocked::from_str),
        "Cells of this value are walls, such as '#', -9999 or nan";
    "transpose", Takes::Flag(RulesBuilder::transpose),
        "Rows and columns swap roles in the rules: down is rightwards";
}

fn list<T: FromStr<Err = Error>>(text: &str) -> Result<Vec<T>> {
    text.split(',').map(str::parse).collect()
}

fn count<T: FromStr>(text: &str) -> Result<T> {
    (text.trim().parse()).map_err(|_| {
        invalid(format!("{} is not a count; write a whole number from 0 up", quote(text)))
    })
}

fn counts(text: &str) -> Result<Vec<usize>> {
    text.split(',').map(count).collect()
}

/// Reads `R,C`.
pub fn cell(text: &str) -> Result<(isize, isize)> {
    match text.parse() {
        Ok(Place::Cell(row, col)) => Ok((row, col)),
        _ => Err(invalid(format!("{} is not a cell; write R,C, such as 0,2", quote(text)))),
    }
}

/// Reads each row's first and last open column from a file in any format that a grid may have.
pub fn bounds(path: &Path) -> Result<Vec<(usize, usize)>> {
    let mut file = Reader::new(&Rules::default()).open(path)?;
    let by_column = file.is_column_major();
    let not_two = || {
        invalid("`bounds` needs two columns: each row's first and last open column")
            .within(path.display())
    };
    let mut columns = [Vec::new(), Vec::new()];
    let mut done = 0;
    while let Some(block) = file.read(16)? {
        let (rows, cols) = block.shape();
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let side = if by_column { done + row } else { col };
            columns.get_mut(side).ok_or_else(not_two)?.push(block.get(row, col));
        }
        done += rows;
        if columns[0].len() > MOST_BOUNDS {
            let message = format!("`bounds` may have at most {MOST_BOUNDS} rows; use `band`");
            return Err(invalid(message).within(path.display()));
        }
    }
    if columns[0].len() != columns[1].len() {
        return Err(not_two());
    }
    let column = |row: usize, side: usize| {
        let whole = columns[side][row].and_then(|number| number.to_i64()?.try_into().ok());
        whole.ok_or_else(|| {
            invalid("a column of `bounds` is a whole number from 0 up; mend this one")
                .within(file.locate((row, side)).unwrap_or_default())
        })
    };
    (0..columns[0].len()).map(|row| Ok((column(row, 0)?, column(row, 1)?))).collect()
}

/// Reads a rules file.
pub fn rules_file(path: &Path) -> Result<RulesBuilder> {
    let text = document::read(path)?;
    Document::parse(&text)
        .and_then(|document| from_table(document.root(), &["version"], path))
        .map_err(|error| error.within(path.display()))
}

/// The rules that `table` states, in the TOML file at `path`. It may hold `others` keys too.
pub(crate) fn from_table(table: Value, others: &[&str], path: &Path) -> Result<RulesBuilder> {
    let known: Vec<&str> = KEYS.iter().map(|key| key.name).chain(others.iter().copied()).collect();
    table.table(&known)?;
    KEYS.iter().try_fold(Rules::builder(), |rules, key| {
        let Some(value) = table.get(key.name) else { return Ok(rules) };
        Ok(match key.takes {
            Takes::Flag(set) => set(rules, value.flag()?),
            Takes::Text(_, set) => {
                set(rules, &flag_text(key, value)?).map_err(|e| value.error(e))?
            }
            Takes::Via => rules.via(cells(value)?),
            Takes::Bounds => rules.bounds(corridor(value, path)?),
        })
    })
}

/// What `value` would be on the command line.
fn flag_text(key: &Key, value: Value) -> Result<String> {
    match (key.name, value.items()) {
        ("moves", Some(moves)) => {
            let moves: Result<Vec<_>> = moves.into_iter().map(|step| step.joined(":")).collect();
            Ok(moves?.join(","))
        }
        ("blocked", _) => value.word(),
        _ => value.joined(","),
    }
}

/// An array of cells, or a lone one.
fn cells(value: Value) -> Result<Vec<(isize, isize)>> {
    let is_lone = |items: &Vec<Value>| items.first().is_some_and(|item| item.integer().is_ok());
    let items = value.items().filter(|items| !is_lone(items)).unwrap_or_else(|| vec![value]);
    items.into_iter().map(|item| cell(&item.joined(",")?).map_err(|e| item.error(e))).collect()
}

/// An array of pairs, or the name of a file beside the one at `path`.
fn corridor(value: Value, path: &Path) -> Result<Vec<(usize, usize)>> {
    if let Some(name) = value.as_str() {
        return bounds(&path.parent().unwrap_or(path).join(name))
            .map_err(|error| value.error(error));
    }
    let wanted = "a file's name, or pairs of columns from 0 up, such as [[0, 1], [0, 2]]";
    let pair = |item: Value| match counts(&item.joined(",")?).as_deref() {
        Ok(&[first, last]) => Ok((first, last)),
        _ => Err(item.expected(wanted)),
    };
    value.items().ok_or_else(|| value.expected(wanted))?.into_iter().map(pair).collect()
}
