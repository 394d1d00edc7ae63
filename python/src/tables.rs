//! A score for each of many cells. The Python half documents these functions.

use numpy::ndarray::IntoDimension;
use numpy::{PyArray1, PyArrayMethods};
use pathsweep::{Goal, Scores};
use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::suggests;
use crate::request::Request;
use crate::values::Value;

#[pyfunction]
pub fn table<'py>(
    grid: &Bound<'py, PyAny>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: &Bound<'py, PyDict>,
    through: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let through = Value::new("through", through).flag()?;
    let request = if through { Request::new(preset, keywords) } else { endless(preset, keywords) }?;
    let table = request.ask(grid, |solver, input| match through {
        true => solver.through(input),
        false => solver.table(input),
    })?;
    let shape = table.shape();
    as_array(grid.py(), table.into_scores(), shape, request.rules.get().checked.goal())
}

#[pyfunction]
pub fn end_scores<'py>(
    grid: &Bound<'py, PyAny>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let request = Request::new(preset, keywords)?;
    let scores = request.ask(grid, |solver, input| solver.end_scores(input))?;
    let count = match &scores {
        Scores::Float(scores) => scores.len(),
        Scores::Int(scores) => scores.len(),
    };
    as_array(grid.py(), scores, count, request.rules.get().checked.goal())
}

/// For a question that ignores `end`. Rules must have one, so it is supplied where they lack it.
pub fn endless<'py>(
    preset: Option<&Bound<'py, PyAny>>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Request> {
    Request::new(preset, keywords).or_else(|error| {
        let is_stated = keywords.get_item("end")?.is_some_and(|end| !end.is_none());
        if is_stated || !suggests(error.value(keywords.py()), "end") {
            return Err(error);
        }
        let keywords = keywords.copy()?;
        keywords.set_item("end", "any")?;
        Request::new(preset, &keywords)
    })
}

/// Floats as they are, and integers as an array that is masked where no path reaches.
pub fn as_array(
    py: Python<'_>,
    scores: Scores,
    shape: impl IntoDimension + Copy,
    goal: Goal,
) -> PyResult<Bound<'_, PyAny>> {
    match scores {
        Scores::Float(scores) => Ok(PyArray1::from_vec(py, scores).reshape(shape)?.into_any()),
        Scores::Int(scores) => {
            let scores = PyArray1::from_vec(py, scores).reshape(shape)?;
            let mask = scores.rich_compare(i64::MAX, CompareOp::Eq)?;
            let array = py.import("numpy.ma")?.call_method1("MaskedArray", (scores, mask))?;
            // NumPy would fill with 999999, which passes for a score.
            array.setattr("fill_value", if goal == Goal::Max { i64::MIN } else { i64::MAX })?;
            Ok(array)
        }
    }
}
