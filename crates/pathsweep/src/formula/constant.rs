//! What `let` may give a name to.

use std::fmt::{self, Display, Write};
use std::str::FromStr;
use std::sync::Arc;

use super::{Array, Code, Expr, Formula, Kind, Meaning, Scope};
use crate::{Error, Number, Result};

/// A value that formulas know by name. It is made from a number, a `&str`, a [`List`], or an array or
/// a vector of numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constant {
    /// One finite number.
    Number(Number),
    /// An array of code points.
    Text(String),
    /// An array of numbers.
    List(List),
    /// The [grid of this name](crate::Input::with_grid).
    Grid(String),
}

/// Numbers in up to three dimensions. An infinite entry is a wall, and so is one that a short row lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    shape: Vec<usize>,
    entries: Arc<[Number]>,
}

const WALL: Number = Number::Float(f64::INFINITY);

impl List {
    /// The list whose items are these lists, each padded with walls to the shape of the largest.
    ///
    /// # Errors
    /// If they are not all nested equally deep, or if this makes more than three dimensions.
    pub fn of_lists(items: &[Self]) -> Result<Self> {
        const MOST_ENTRIES: usize = 1 << 26;
        let rank = items.iter().map(|item| item.shape.len()).max().unwrap_or(0);
        if rank > 2 || items.iter().any(|item| item.shape.len() != rank && item.shape != [0]) {
            return Err(Error::rules("the items of this list are nested unevenly, or too deep")
                .advise("give one, two or three dimensions, the same for every item"));
        }
        let along = |axis| items.iter().filter_map(|item| item.shape.get(axis).copied()).max();
        let inner: Vec<usize> = (0..rank).filter_map(along).collect();
        let (width, size) = (inner.last().copied().unwrap_or(1), inner.iter().product::<usize>());
        if size.saturating_mul(items.len()) > MOST_ENTRIES {
            return Err(Error::rules("this list has over 2^26 entries").advise("give it as a grid"));
        }
        let mut entries = vec![WALL; size * items.len()];
        for (item, place) in items.iter().zip(entries.chunks_mut(size.max(1))) {
            let rows = item.entries.chunks(item.shape.last().map_or(1, |&width| width.max(1)));
            for (row, place) in rows.zip(place.chunks_mut(width)) {
                place[..row.len()].copy_from_slice(row);
            }
        }
        Ok(Self {
            shape: [items.len()].into_iter().chain(inner).collect(),
            entries: entries.into(),
        })
    }

    /// Its length in each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its entries, with the last index running fastest.
    pub fn entries(&self) -> &[Number] {
        &self.entries
    }

    /// One number, as a list of no dimensions.
    pub(crate) fn of_one(number: Number) -> Self {
        Self { shape: Vec::new(), entries: [number].into() }
    }

    pub(crate) fn of_text(text: &str) -> Self {
        text.chars().map(|character| i64::from(u32::from(character))).collect()
    }

    /// The list that `part` writes out. `number` gives the value of anything else in it.
    pub(super) fn written(
        part: &Expr,
        number: &mut dyn FnMut(&Expr) -> Result<Number>,
    ) -> Result<Self> {
        let is_character =
            |item: &Expr| matches!(&item.kind, Kind::Text(text) if text.chars().count() == 1);
        match &part.kind {
            Kind::Text(text) => Ok(Self::of_text(text)),
            Kind::List(items) if items.iter().all(is_character) => {
                items.iter().map(number).collect()
            }
            Kind::List(items) => {
                let items = items.iter().map(|item| Self::written(item, number));
                Self::of_lists(&items.collect::<Result<Vec<_>>>()?)
            }
            _ => number(part).map(Self::of_one),
        }
    }
}

impl<N: Into<Number>> FromIterator<N> for List {
    fn from_iter<I: IntoIterator<Item = N>>(numbers: I) -> Self {
        let entries: Arc<[Number]> = numbers.into_iter().map(Into::into).collect();
        Self { shape: vec![entries.len()], entries }
    }
}

impl<N: Into<Number>> From<N> for Constant {
    fn from(number: N) -> Self {
        Self::Number(number.into())
    }
}

impl From<&str> for Constant {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<List> for Constant {
    fn from(list: List) -> Self {
        Self::List(list)
    }
}

impl<N: Into<Number>> From<Vec<N>> for Constant {
    fn from(numbers: Vec<N>) -> Self {
        Self::List(numbers.into_iter().collect())
    }
}

impl<N: Into<Number>, const LENGTH: usize> From<[N; LENGTH]> for Constant {
    fn from(numbers: [N; LENGTH]) -> Self {
        Self::List(numbers.into_iter().collect())
    }
}

/// Reads a constant as a flag spells it: a number, a list in brackets, a text in quotes, or a
/// grid's name.
impl FromStr for Constant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(number) = text.parse() {
            return Ok(Self::Number(number));
        }
        if !text.starts_with(['[', '(', '\'', '"']) {
            // A number may be written as a formula, such as 10**9 + 7. So 2024-05 is a number too,
            // and not a grid's name.
            let worked = Formula::parse(text).and_then(|formula| formula.evaluate(&[]));
            return Ok(worked.map_or_else(|_| Self::Grid(text.to_owned()), Self::Number));
        }
        let formula = Formula::parse_data(text)?;
        let number = &mut |part: &Expr| match &part.kind {
            Kind::Number(number) => Ok(*number),
            Kind::Name(name) if name == "inf" => Ok(WALL),
            _ => Formula { text: formula.text.clone(), root: part.clone() }.evaluate(&[]),
        };
        Ok(match &formula.root.kind {
            Kind::Text(text) => Self::Text(text.clone()),
            Kind::List(_) => Self::List(List::written(&formula.root, number)?),
            _ => Self::Number(number(&formula.root)?),
        })
    }
}

/// Writes the constant as a flag spells it.
impl Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn nested(f: &mut fmt::Formatter<'_>, shape: &[usize], entries: &[Number]) -> fmt::Result {
            let Some((&count, inner)) = shape.split_first() else { return entries[0].fmt(f) };
            let size: usize = inner.iter().product();
            f.write_char('[')?;
            for index in 0..count {
                f.write_str(if index > 0 { ", " } else { "" })?;
                nested(f, inner, &entries[index * size..][..size])?;
            }
            f.write_char(']')
        }
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => write!(f, "'{}'", text.replace('\\', r"\\").replace('\'', r"\'")),
            Self::List(list) => nested(f, &list.shape, &list.entries),
            Self::Grid(name) => f.pad(name),
        }
    }
}

impl Code<'_> {
    /// What a name means when it stands for `constant`. It is `None` for a grid, which only the
    /// input can supply.
    pub(crate) fn meaning_of(&mut self, constant: &Constant) -> Option<Meaning> {
        Some(match constant {
            Constant::Number(number) => Meaning::Number(self.constant(*number)),
            Constant::Text(text) => Meaning::Text(self.add(Array::of_list(&List::of_text(text)))),
            Constant::List(list) => Meaning::Array(self.add(Array::of_list(list))),
            Constant::Grid(_) => return None,
        })
    }
}

impl Formula {
    /// Works out the formula, which may read no names but these `constants`.
    pub fn evaluate(&self, constants: &[(&str, &Constant)]) -> Result<Number> {
        let (mut code, mut scope) = (Code::default(), Scope::default());
        for (name, constant) in constants.iter().filter(|(name, _)| self.reads(name)) {
            code.meaning_of(constant).into_iter().for_each(|meaning| scope.define(name, meaning));
        }
        self.check_names(&constants.iter().map(|&(name, _)| name).collect::<Vec<_>>(), &[])?;
        code.bind_constant(self, &scope)
    }
}
