//! What an input holds and in what order: the `lines` of `[input]`, and their limits.
//!
//! A line is written as a statement would sketch it: `N M K`, `V[N]`, `board[N][M]`, or
//! `items[N][W, V]` for N lines whose columns have names. A size that no line gives is measured
//! from the data.

use std::ops::RangeInclusive;

use pathsweep::__private::Phrase;
use pathsweep::__private::keys::Entry;
use pathsweep::Result;

use crate::formula::{Formula, Numbers, is_name, names_in};
use crate::{invalid, phrase};

/// A named part of an input, other than its grid.
#[derive(Debug)]
pub(crate) struct Field {
    pub name: String,
    /// The formulas of its lengths: none for a number, one for an array or a text, and two for a
    /// table.
    pub sizes: Vec<Formula>,
    pub values: Values,
}

/// What each item of a field may be.
#[derive(Debug)]
pub(crate) enum Values {
    Between(Formula, Formula),
    /// The field is a text made of these letters.
    Letters(Vec<char>),
}

/// One entry of `lines`. The numbers in it are indices into [`Fields::all`].
#[derive(Debug, PartialEq)]
pub(crate) enum Line {
    Numbers(Vec<usize>),
    Array(usize),
    /// Arrays of one length, written side by side under one name.
    Columns(String, Vec<usize>),
    Grid(String),
}

/// What a function would get as one argument.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Argument<'a> {
    Field(usize),
    Columns(&'a [usize]),
    Grid,
}

/// One of the two sizes of the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Fixed(usize),
    Field(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Fields {
    pub lines: Vec<Line>,
    /// Every field, each after the fields that its sizes and limits name.
    pub all: Vec<Field>,
    /// The grid's rows and columns, if there is a grid.
    pub sides: Option<[Side; 2]>,
}

/// An entry of `lines` as it was written, before its names are turned into indices of fields.
enum Sketch<'a> {
    Numbers(Vec<&'a str>),
    Array(&'a str, Vec<&'a str>),
    Columns(&'a str, &'a str, Vec<&'a str>),
    Grid(&'a str, [&'a str; 2]),
}

impl Field {
    pub fn number(name: &str, range: &RangeInclusive<usize>) -> Self {
        let end = |end: &usize| Formula::whole(*end as i64);
        let values = Values::Between(end(range.start()), end(range.end()));
        Self { name: name.to_owned(), sizes: Vec::new(), values }
    }

    pub fn is_number(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.values, Values::Letters(_))
    }

    /// The least and the greatest item. A text's items are code points.
    pub fn range(&self, numbers: &Numbers) -> Result<RangeInclusive<i64>> {
        match &self.values {
            Values::Between(low, high) => Ok(low.value(numbers)?..=high.value(numbers)?),
            Values::Letters(letters) => Ok(letters[0] as i64..=letters[letters.len() - 1] as i64),
        }
    }

    /// How many items it has along each of its sizes.
    pub fn lengths(&self, numbers: &Numbers) -> Result<Vec<usize>> {
        let length = |size: &Formula| {
            let (name, length) = (&self.name, size.value(numbers)?);
            length.try_into().map_err(|_| {
                invalid(phrase!(
                    "{name} cannot have a length of {length}; mend {size}",
                    name = name,
                    length = length,
                    size = size
                ))
            })
        };
        self.sizes.iter().map(length).collect()
    }

    /// Whether `item` is allowed, where `range` is this field's.
    pub fn allows(&self, item: i64, range: &RangeInclusive<i64>) -> bool {
        match &self.values {
            Values::Between(..) => range.contains(&item),
            Values::Letters(letters) => letters.iter().any(|&letter| letter as i64 == item),
        }
    }

    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let limits = match &self.values {
            Values::Between(low, high) => Some([low, high]),
            Values::Letters(_) => None,
        };
        self.sizes.iter().chain(limits.into_iter().flatten())
    }
}

impl Fields {
    /// Reads `lines` and `limits`. The first table is the grid, if the rules want one.
    pub fn parse(lines: Entry, limits: Entry, wants_grid: bool) -> Result<Self> {
        let sketches = sketches(lines, wants_grid)?;
        let mut shapes: Vec<(&str, Vec<&str>)> = Vec::new();
        let mut grid = None;
        for sketch in &sketches {
            match sketch {
                Sketch::Numbers(names) => shapes.extend(names.iter().map(|&name| (name, vec![]))),
                Sketch::Array(name, own) => shapes.push((name, own.clone())),
                Sketch::Columns(_, size, names) => {
                    shapes.extend(names.iter().map(|&name| (name, vec![*size])));
                }
                Sketch::Grid(name, _) => grid = Some(*name),
            }
        }
        let mut names: Vec<&str> = shapes.iter().map(|&(name, _)| name).chain(grid).collect();
        if let Some(index) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(
                lines.error(phrase!("{name} is there twice; rename one", name = names[index]))
            );
        }
        // The other names under `limits` are numbers that the input does not write.
        for name in limits.keys().filter(|name| !names.contains(name)).collect::<Vec<_>>() {
            shapes.push((name, Vec::new()));
            names.push(name);
        }
        limits.table(&names)?;
        let field = |(name, sizes): &(&str, Vec<&str>)| {
            let values = limits.require(name, &format!("`{name} = [1, 100]`"))?;
            let size = |size: &&str| Formula::parse(size).map_err(|error| lines.locate(error));
            let sizes = sizes.iter().map(size).collect::<Result<Vec<_>>>()?;
            Ok(Field { name: (*name).to_owned(), values: self::values(values, &sizes)?, sizes })
        };
        let all = in_order(shapes.iter().map(field).collect::<Result<_>>()?, limits)?;
        let mut fields = Self { all, ..Self::default() };
        for sketch in sketches {
            let place = |name: &str| fields.find(name).expect("each name became a field");
            let line = match sketch {
                Sketch::Numbers(names) => Line::Numbers(names.into_iter().map(place).collect()),
                Sketch::Array(name, _) => Line::Array(place(name)),
                Sketch::Columns(name, _, names) => {
                    Line::Columns(name.to_owned(), names.into_iter().map(place).collect())
                }
                Sketch::Grid(name, [rows, cols]) => {
                    fields.sides = Some([fields.side(rows, lines)?, fields.side(cols, lines)?]);
                    Line::Grid(name.to_owned())
                }
            };
            fields.lines.push(line);
        }
        Ok(fields)
    }

    fn side(&self, size: &str, lines: Entry) -> Result<Side> {
        let field = self.find(size).filter(|&field| self.all[field].is_number());
        let fixed = size.parse().ok().filter(|&size| size > 0).map(Side::Fixed);
        fixed.or(field.map(Side::Field)).ok_or_else(|| {
            lines.error(phrase!(
                "the grid's size {size} is neither a number from 1 up nor a name under \
                 [input.limits]; make it one",
                size = format_args!("{size:?}")
            ))
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|field| field.name == name)
    }

    /// The name of the grid, if there is one.
    pub fn grid_name(&self) -> Option<&str> {
        self.lines.iter().find_map(|line| match line {
            Line::Grid(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The input as the arguments of a function, with their names.
    pub fn arguments(&self) -> Vec<(&str, Argument<'_>)> {
        let field = |&at: &usize| (self.all[at].name.as_str(), Argument::Field(at));
        let mut arguments = Vec::new();
        for line in &self.lines {
            match line {
                Line::Numbers(own) => arguments.extend(own.iter().map(field)),
                Line::Array(own) => arguments.push(field(own)),
                Line::Columns(name, own) => arguments.push((name, Argument::Columns(own))),
                Line::Grid(name) => arguments.push((name, Argument::Grid)),
            }
        }
        arguments
    }

    /// The least and the greatest that a field's items can be in any case. Its limits are evaluated
    /// only at the extremes of the numbers that they name, which is assumed to be enough.
    pub fn widest(&self, field: usize) -> RangeInclusive<i64> {
        let own = &self.all[field];
        let named = own.formulas().flat_map(|formula| names_in(formula.text()));
        let mut corners: Vec<Vec<(&str, i64)>> = vec![Vec::new()];
        for (name, other) in named.filter_map(|name| Some((name, self.find(name)?))).take(12) {
            let ends = <[i64; 2]>::from(self.widest(other).into_inner());
            let with = |known: &Vec<_>| ends.map(|end| [&known[..], &[(name, end)]].concat());
            corners = corners.iter().flat_map(with).collect();
        }
        let ranges =
            corners.iter().map(|numbers| own.range(numbers).unwrap_or(i64::MIN..=i64::MAX));
        let ends: Vec<i64> =
            ranges.flat_map(|range| <[i64; 2]>::from(range.into_inner())).collect();
        *ends.iter().min().expect("there is a corner")..=*ends.iter().max().expect("likewise")
    }

    /// Whether some line gives this number.
    pub fn is_written(&self, field: usize) -> bool {
        self.lines.iter().any(|line| matches!(line, Line::Numbers(own) if own.contains(&field)))
    }

    /// Whether this number is one of the grid's sizes.
    pub fn is_side(&self, field: usize) -> bool {
        self.sides.is_some_and(|sides| sides.contains(&Side::Field(field)))
    }

    /// The number that `size` names, if it has to be measured from the data.
    pub fn measured(&self, size: &Formula) -> Option<usize> {
        self.find(size.text()).filter(|&field| !self.is_written(field))
    }

    /// Each number that `given` holds so far, under its name.
    pub fn numbers(&self, given: &[Vec<i64>]) -> Vec<(&str, i64)> {
        let pairs = self.all.iter().zip(given).filter(|(field, _)| field.is_number());
        pairs.filter_map(|(field, items)| Some((field.name.as_str(), *items.first()?))).collect()
    }

    /// The sets of named numbers to evaluate `formula` on. If it names a column, there is a set for
    /// each line of the columns, which adds that line's items to the input's numbers. Otherwise
    /// there is one set, of the input's numbers alone.
    pub fn scopes(&self, formula: &str, given: &[Vec<i64>]) -> Vec<Vec<(&str, i64)>> {
        let numbers = self.numbers(given);
        let Some(columns) = self.columns_in(formula) else { return vec![numbers] };
        let scope = |line: usize| {
            let own = columns.iter().map(|&field| (&*self.all[field].name, given[field][line]));
            numbers.iter().copied().chain(own).collect()
        };
        (0..given[columns[0]].len()).map(scope).collect()
    }

    /// If `formula` names a column, all the columns of the same entry of `lines`, such as W and V
    /// in `items[N][W, V]`.
    pub fn columns_in(&self, formula: &str) -> Option<&[usize]> {
        let is_named = |&field: &usize| names_in(formula).any(|name| name == self.all[field].name);
        self.lines.iter().find_map(|line| match line {
            Line::Columns(_, columns) if columns.iter().any(is_named) => Some(&columns[..]),
            _ => None,
        })
    }

    /// Parses a formula, which may name the input's numbers and the columns of one entry of
    /// `lines`.
    pub fn formula(&self, text: &str, entry: Entry) -> Result<Formula> {
        let formula = Formula::parse(text).map_err(|error| entry.locate(error))?;
        let columns = self.columns_in(text).unwrap_or_default();
        let is_known = |name: &&str| {
            self.find(name).is_some_and(|at| self.all[at].is_number() || columns.contains(&at))
        };
        match names_in(text).find(|name| !is_known(name)) {
            Some(name) => Err(entry.error(unknown(name))),
            None => Ok(formula),
        }
    }
}

fn unknown(name: &str) -> Phrase {
    phrase!("{name} is not a number of this input; give it a range under [input.limits]", name)
}

fn sketches(lines: Entry<'_>, mut wants_grid: bool) -> Result<Vec<Sketch<'_>>> {
    let items = lines.items().filter(|items| !items.is_empty());
    let items = items.ok_or_else(|| lines.expected("a list, such as [\"N M\", \"grid[N][M]\"]"))?;
    let mut sketches = Vec::new();
    for item in items {
        let sketch = item.as_str().and_then(|text| sketch(text, wants_grid)).ok_or_else(|| {
            item.expected("each line as \"N M\", \"V[N]\", \"grid[N][M]\" or \"items[N][W, V]\"")
        })?;
        wants_grid &= !matches!(sketch, Sketch::Grid(..));
        sketches.push(sketch);
    }
    Ok(sketches)
}

fn sketch(text: &str, wants_grid: bool) -> Option<Sketch<'_>> {
    fn checked<'a>(names: impl Iterator<Item = &'a str>) -> Option<Vec<&'a str>> {
        let names: Vec<&str> = names.map(str::trim).collect();
        (!names.is_empty() && names.iter().all(|name| is_name(name))).then_some(names)
    }
    let Some((name, sizes)) = text.trim().split_once('[') else {
        return checked(text.split_whitespace()).map(Sketch::Numbers);
    };
    let name = Some(name.trim()).filter(|name| is_name(name))?;
    let sizes: Vec<&str> = sizes.strip_suffix(']')?.split("][").map(str::trim).collect();
    match sizes[..] {
        [size, names] if names.contains(',') => {
            Some(Sketch::Columns(name, size, checked(names.split(','))?))
        }
        [rows, cols] if wants_grid => Some(Sketch::Grid(name, [rows, cols])),
        [_] | [_, _] => Some(Sketch::Array(name, sizes)),
        _ => None,
    }
}

fn values(limit: Entry, sizes: &[Formula]) -> Result<Values> {
    match (limit.items().as_deref(), limit.as_str()) {
        (Some(&[low, high]), _) => {
            let (low, high) = (Formula::read(low)?, Formula::read(high)?);
            match low.constant().zip(high.constant()) {
                Some((least, most)) if least > most => {
                    Err(limit.expected(phrase!("the lesser first: [{most}, {least}]", most, least)))
                }
                _ => Ok(Values::Between(low, high)),
            }
        }
        (None, Some(text)) if sizes.len() == 1 => {
            letters(text).map(Values::Letters).ok_or_else(|| {
                limit.expected("the letters of a text with no spaces, such as \"a-z\" or \"ACGT\"")
            })
        }
        (None, None) => Ok(Values::Between(Formula::read(limit)?, Formula::read(limit)?)),
        _ => Err(limit.expected("[least, most]; only a text such as \"s[n]\" has letters")),
    }
}

/// The letters that `text` lists, in order, where `a-z` stands for those between too.
fn letters(text: &str) -> Option<Vec<char>> {
    let (written, mut letters): (Vec<char>, _) = (text.chars().collect(), Vec::new());
    let mut rest = &written[..];
    while let [first, ..] = *rest {
        let (last, length) = if let [_, '-', last, ..] = *rest { (last, 3) } else { (first, 1) };
        letters.extend(first..=last);
        rest = &rest[length..];
    }
    letters.sort_unstable();
    letters.dedup();
    let is_sound = |letter: &char| !letter.is_whitespace() && !letter.is_control();
    (!letters.is_empty() && letters.iter().all(is_sound)).then_some(letters)
}

/// Sorts the `waiting` fields, so that each comes after the numbers that it depends on.
fn in_order(mut waiting: Vec<Field>, limits: Entry) -> Result<Vec<Field>> {
    let mut placed: Vec<Field> = Vec::new();
    while !waiting.is_empty() {
        let missing = |field: &Field| {
            let is_placed = |name| placed.iter().any(|own| own.is_number() && own.name == name);
            let mut names = field.formulas().flat_map(|formula| names_in(formula.text()));
            names.find(|&name| !is_placed(name)).map(str::to_owned)
        };
        if let Some(next) = waiting.iter().position(|field| missing(field).is_none()) {
            placed.push(waiting.remove(next));
            continue;
        }
        let is_number = |name: &str| waiting.iter().any(|own| own.is_number() && own.name == name);
        return Err(match waiting.iter().filter_map(missing).find(|name| !is_number(name)) {
            Some(name) => limits.error(unknown(&name)),
            None => limits.error("some depend on each other in a circle; make one a constant"),
        });
    }
    Ok(placed)
}
