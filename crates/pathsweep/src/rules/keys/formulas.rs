//! The values of the keys that hold formulas. They keep the text as it was given, to write it back.

use std::marker::PhantomData;
use std::sync::Arc;

use super::values::{KeyValue, Read, list, text};
use super::{Files, Given, Misfit, RulesBuilder, Shape};
use crate::error::phrase;
use crate::formula::{Assignment, Constant, Formula, List, Span};
use crate::{Combine, Error, Number, Place, Result};

/// A text that should read as a `T`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::rules) struct Text<T>(pub String, PhantomData<T>);

/// Values by name, in the order given.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::rules) struct Named<T>(pub Vec<(String, T)>);

/// What `combine` holds.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::rules) enum Combining {
    Named(Combine),
    Formula(String),
}

/// What `start` or `end` holds.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::rules) struct Places {
    pub named: Arc<[Place]>,
    /// The formulas after `where`.
    pub tests: Vec<String>,
}

impl<T, S: Into<String>> From<S> for Text<T> {
    fn from(text: S) -> Self {
        Self(text.into(), PhantomData)
    }
}

impl FromIterator<Place> for Places {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        Self { named: places.into_iter().collect(), tests: Vec::new() }
    }
}

impl<T> Named<T> {
    /// The values `below`, and those `above`, which replace any of the same name.
    pub(super) fn overlay(below: Option<Self>, above: Option<Self>) -> Option<Self> {
        let (mut all, above) = match (below, above) {
            (Some(below), Some(above)) => (below.0, above.0),
            (below, above) => return below.or(above),
        };
        for (name, value) in above {
            match all.iter_mut().find(|(known, _)| *known == name) {
                Some(entry) => entry.1 = value,
                None => all.push((name, value)),
            }
        }
        Some(Self(all))
    }

    fn with(table: Option<Self>, name: impl Into<String>, value: T) -> Option<Self> {
        Self::overlay(table, Some(Self(vec![(name.into(), value)])))
    }
}

impl RulesBuilder {
    /// Adds to `let`: gives a number, a list, a text or a grid a name for formulas to read.
    ///
    /// ```
    /// use pathsweep::{Grid, Number, Preset, Rules, Solver};
    ///
    /// // The fewest cells through a maze, breaking at most K of its walls.
    /// let rules = Rules::builder().preset(Preset::Maze).define("K", 1).state("broken", "0..K");
    /// let rules = rules.update("broken += cell").cost("1").build()?;
    /// let solution = Solver::new(&rules).solve(Grid::from_rows(&[[0, 1, 0]]))?;
    /// assert_eq!(solution.best().score(), Number::Int(3));
    /// assert_eq!(solution.best().state("broken"), Some(&[0, 1, 1][..]));
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    pub fn define(self, name: impl Into<String>, value: impl Into<Constant>) -> Self {
        Self { constants: Named::with(self.constants, name, value.into()), ..self }
    }

    /// Adds a whole number that a path carries: `LOW..HIGH`, both included, or `LOW..HIGH from FIRST`.
    pub fn state(self, name: impl Into<String>, range: impl Into<String>) -> Self {
        Self { state: Named::with(self.state, name, range.into().into()), ..self }
    }

    /// Adds a whole number, `LOW..HIGH`, that a path picks afresh at each step.
    pub fn choose(self, name: impl Into<String>, range: impl Into<String>) -> Self {
        Self { choose: Named::with(self.choose, name, range.into().into()), ..self }
    }

    /// Sets `combine` to a formula for the score after a step, from the `score` before it.
    pub fn combine_by(self, formula: impl Into<String>) -> Self {
        Self { combine: Some(Combining::Formula(formula.into())), ..self }
    }

    /// Sets `start` to the cells for which a formula is true.
    pub fn start_where(self, formula: impl Into<String>) -> Self {
        Self { start: Some(Places { named: [].into(), tests: vec![formula.into()] }), ..self }
    }

    /// Sets `end` to the cells for which a formula is true.
    pub fn end_where(self, formula: impl Into<String>) -> Self {
        Self { end: Some(Places { named: [].into(), tests: vec![formula.into()] }), ..self }
    }
}

/// The formula in `where FORMULA`.
pub(in crate::rules) fn after_where(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix("where")?;
    rest.starts_with(|next: char| next.is_whitespace() || next == '(').then(|| rest.trim())
}

/// What a [`Text`] can be read as.
pub(in crate::rules) trait Grammar {
    /// The separator between its two formulas, if it may also be given as a list of two.
    const BETWEEN: Option<&str> = None;

    fn check(text: &str) -> Result<()>;
}

impl Grammar for Formula {
    fn check(text: &str) -> Result<()> {
        Self::parse(text).map(drop)
    }
}

impl Grammar for [Formula; 2] {
    const BETWEEN: Option<&str> = Some(", ");

    fn check(text: &str) -> Result<()> {
        Formula::parse_pair(text).map(drop)
    }
}

impl Grammar for Span {
    const BETWEEN: Option<&str> = Some("..");

    fn check(text: &str) -> Result<()> {
        Self::parse(text).map(drop)
    }
}

impl Grammar for Assignment {
    fn check(text: &str) -> Result<()> {
        Self::parse_all(text).map(drop)
    }
}

/// A formula's text. A number is a formula too.
fn source(given: &Given) -> Read<'_, String> {
    match &given.shape {
        Shape::Text(text) => Ok(text.clone()),
        Shape::Number(number) => Ok(number.to_string()),
        Shape::Flag(on) => Ok(if *on { "True" } else { "False" }.to_owned()),
        _ => Err(given.wrong("", "a formula, as text")),
    }
}

impl<T: Grammar> KeyValue for Text<T> {
    fn read<'g>(given: &'g Given, _: &dyn Files) -> Read<'g, Self> {
        let text = match (given.items(), T::BETWEEN) {
            (Some([first, second]), Some(between)) => {
                [source(first)?, source(second)?].join(between)
            }
            _ => source(given)?,
        };
        T::check(&text).map_err(|error| Misfit::Text(given, error))?;
        Ok(text.into())
    }

    fn write(&self) -> Given {
        text(&self.0)
    }
}

impl<T: KeyValue> KeyValue for Named<T> {
    fn read<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, Self> {
        if let Shape::Table(entries) = &given.shape {
            let entry =
                |(name, value): &'g (String, Given)| Ok((name.clone(), T::read(value, files)?));
            return entries.iter().map(entry).collect::<Read<_>>().map(Self);
        }
        let entry = |item: &'g Given| {
            let wrong = || item.wrong("", "NAME=VALUE, or a table of names and values");
            let (name, value) = item.text().and_then(|it| it.split_once('=')).ok_or_else(wrong)?;
            let value =
                T::read(&text(value), files).map_err(|misfit| Misfit::Text(item, misfit.into()))?;
            Ok((name.trim().to_owned(), value))
        };
        given.as_list(false).iter().map(entry).collect::<Read<_>>().map(Self)
    }

    fn write(&self) -> Given {
        Shape::Table(self.0.iter().map(|(name, value)| (name.clone(), value.write())).collect())
            .into()
    }
}

fn nested(given: &Given) -> Read<'_, List> {
    match &given.shape {
        Shape::Number(number) => Ok(List::of_one(*number)),
        Shape::Flag(on) => Ok(List::of_one(Number::Int((*on).into()))),
        Shape::Text(text) => Ok(List::of_text(text)),
        Shape::List(items) => {
            let items = items.iter().map(nested).collect::<Read<Vec<_>>>()?;
            List::of_lists(&items).map_err(|error| Misfit::Text(given, error))
        }
        _ => Err(given.wrong("", "a number, a list, a text or a grid")),
    }
}

impl KeyValue for Constant {
    fn read<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, Self> {
        let Shape::Text(word) = &given.shape else {
            let list = nested(given)?;
            return Ok(if list.shape().is_empty() {
                list.entries()[0].into()
            } else {
                list.into()
            });
        };
        match word.parse().map_err(|error| Misfit::Text(given, error))? {
            Self::Grid(name) if name.is_empty() => Err(given.wrong("", "a value after the name")),
            Self::Grid(name) => Ok(Self::Grid(files.grid(&name))),
            constant => Ok(constant),
        }
    }

    fn write(&self) -> Given {
        fn rows(shape: &[usize], entries: &[Number]) -> Given {
            let Some((&count, inner)) = shape.split_first() else { return entries[0].write() };
            let size: usize = inner.iter().product();
            list((0..count).map(|index| rows(inner, &entries[index * size..][..size])))
        }
        match self {
            Self::Number(number) => number.write(),
            Self::List(list) => rows(list.shape(), list.entries()),
            _ => text(self),
        }
    }
}

impl KeyValue for Combining {
    fn read<'g>(given: &'g Given, _: &dyn Files) -> Read<'g, Self> {
        let text = source(given)?;
        let is_word = text.trim().chars().all(char::is_alphabetic);
        match text.parse() {
            Ok(combine) => Ok(Self::Named(combine)),
            Err(error) if is_word && !["score", "cell"].contains(&text.trim()) => {
                let advice = phrase!("write a formula, such as max(score, cell) + 1");
                Err(Misfit::Text(given, Error::advise(error, advice)))
            }
            Err(_) => {
                Text::<Formula>::read(given, &super::NoFiles).map(|text| Self::Formula(text.0))
            }
        }
    }

    fn write(&self) -> Given {
        match self {
            Self::Named(combine) => text(combine),
            Self::Formula(formula) => text(formula),
        }
    }
}

impl KeyValue for Places {
    fn read<'g>(given: &'g Given, _: &dyn Files) -> Read<'g, Self> {
        let (mut named, mut tests) = (Vec::new(), Vec::new());
        for item in given.as_list(true) {
            match item.text().and_then(after_where) {
                Some(test) => {
                    Formula::parse(test).map_err(|error| Misfit::Text(item, error))?;
                    tests.push(test.to_owned());
                }
                None => named.push(super::values::place(item, given)?),
            }
        }
        Ok(Self { named: named.into(), tests })
    }

    fn write(&self) -> Given {
        let tests = self.tests.iter().map(|test| text(format_args!("where {test}")));
        let mut all: Vec<_> = self.named.iter().map(text).chain(tests).collect();
        if all.len() == 1 { all.remove(0) } else { list(all) }
    }
}
