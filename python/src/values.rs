//! Reading the value of a keyword.

use std::str::FromStr;

use pathsweep::{Limit, Move, Number, Place};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFrozenSet, PySet, PyString};

use crate::error::{InputError, raise};

/// A Python value, and the keyword that it was given for.
#[derive(Clone)]
pub struct Value<'k, 'py> {
    key: &'k str,
    pub object: Bound<'py, PyAny>,
}

impl<'k, 'py> Value<'k, 'py> {
    pub fn new(key: &'k str, object: Bound<'py, PyAny>) -> Self {
        Self { key, object }
    }

    pub fn wrong(&self, wanted: &str) -> PyErr {
        let brief = self.object.py().import("reprlib");
        match brief.and_then(|brief| brief.call_method1("repr", (&self.object,))) {
            Ok(shown) => InputError::new_err(format!("`{}` got {shown}; give {wanted}", self.key)),
            Err(error) => error,
        }
    }

    pub fn text(&self) -> Option<&str> {
        self.object.cast::<PyString>().ok()?.to_str().ok()
    }

    /// A name, or anything else as the command line spells it.
    pub fn word<T: FromStr<Err = pathsweep::Error>>(&self) -> PyResult<T> {
        let text = self.text().ok_or_else(|| self.wrong("its name as a string"))?;
        text.parse().map_err(|error| raise(self.object.py(), error))
    }

    pub fn flag(&self) -> PyResult<bool> {
        self.object.extract().or_else(|_| match self.whole() {
            Some(bit @ (0_u8 | 1)) => Ok(bit == 1),
            _ => Err(self.wrong("True or False")),
        })
    }

    /// An integer, or a float that is whole.
    fn whole<T: TryFrom<i64>>(&self) -> Option<T> {
        let float = || Number::Float(self.object.extract().ok()?).to_i64();
        let is_flag = self.object.is_instance_of::<PyBool>();
        self.object.extract::<i64>().ok().or_else(float).filter(|_| !is_flag)?.try_into().ok()
    }

    pub fn count<T: TryFrom<i64>>(&self) -> PyResult<T> {
        self.whole().ok_or_else(|| self.wrong("a whole number from 0 up"))
    }

    pub fn number(&self) -> PyResult<Number> {
        match self.object.extract() {
            Ok(whole) => Ok(Number::Int(whole)),
            Err(_) if self.text().is_some() => self.word(),
            Err(_) => self.object.extract().map(Number::Float).map_err(|_| self.wrong("a number")),
        }
    }

    pub fn size(&self) -> PyResult<usize> {
        match self.text() {
            Some(text) => pathsweep::parse_size(text).map_err(|it| raise(self.object.py(), it)),
            None => self.whole().ok_or_else(|| self.wrong("bytes, or a size such as \"64M\"")),
        }
    }

    pub fn limit(&self) -> PyResult<Limit> {
        match self.text() {
            Some(_) => self.word(),
            None if self.object.is_none() => Ok(Limit::Any),
            None => (self.whole().map(Limit::Most))
                .ok_or_else(|| self.wrong("a whole number from 0 up, or \"any\"")),
        }
    }

    pub fn step(&self) -> PyResult<Move> {
        match self.text() {
            Some(_) => self.word(),
            None => (self.pair("a list of names or of (dr, dc) pairs"))
                .map(|(dr, dc)| Move::new(dr, dc)),
        }
    }

    pub fn place(&self) -> PyResult<Place> {
        match self.text() {
            Some(_) => self.word(),
            None => (self.pair("an edge, a corner or (row, column)"))
                .map(|(row, col)| Place::Cell(row, col)),
        }
    }

    pub fn pair<T: TryFrom<i64>>(&self, wanted: &str) -> PyResult<(T, T)> {
        let pair = match self.items()?.as_deref() {
            Some([first, second]) => first.whole().zip(second.whole()),
            _ => None,
        };
        pair.ok_or_else(|| self.wrong(wanted))
    }

    /// Reads each item of a sequence or of comma-separated text. A lone value is a list of one.
    pub fn list<T>(&self, read: impl Fn(&Self) -> PyResult<T>) -> PyResult<Vec<T>> {
        if let Some(text) = self.text() {
            let item = |word| Self::new(self.key, PyString::new(self.object.py(), word).into_any());
            return text.split(',').map(|word| read(&item(word))).collect();
        }
        self.items()?.unwrap_or_else(|| vec![self.clone()]).iter().map(read).collect()
    }

    /// As [`list`](Self::list), where an item may be a pair: two whole numbers are a lone pair.
    pub fn pairs<T>(&self, read: impl Fn(&Self) -> PyResult<T>) -> PyResult<Vec<T>> {
        // Asking for the length first leaves an iterator unread.
        let is_lone = self.object.len().is_ok_and(|it| it == 2) && self.pair::<i64>("").is_ok();
        if is_lone { Ok(vec![read(self)?]) } else { self.list(read) }
    }

    /// The items, if this holds any in an order.
    fn items(&self) -> PyResult<Option<Vec<Self>>> {
        let object = &self.object;
        let has_no_order = object.is_instance_of::<PySet>()
            || object.is_instance_of::<PyFrozenSet>()
            || object.is_instance_of::<PyDict>();
        let is_text = object.is_instance_of::<PyString>() || object.is_instance_of::<PyBytes>();
        let Some(mut items) = object.try_iter().ok().filter(|_| !has_no_order && !is_text) else {
            return Ok(None);
        };
        // What has no length may be endless.
        if object.len().is_err() {
            let lists = object.py().import("pathsweep._lists")?;
            items = lists.call_method1("listed", (self.key, items))?.try_iter()?;
        }
        items.map(|item| Ok(Self::new(self.key, item?))).collect::<PyResult<_>>().map(Some)
    }
}
