//! The distances between two series.

use pyo3::prelude::*;

use crate::array::Array;
use crate::error::raise;
use crate::values::Value;

/// The base of `pathsweep.Pairwise`, which converts the series first.
#[pyclass(frozen, subclass, module = "pathsweep._native")]
pub struct Pairwise {
    pub costs: pathsweep::Pairwise,
}

#[pymethods]
impl Pairwise {
    #[new]
    fn new(x: &Bound<'_, PyAny>, y: &Bound<'_, PyAny>, metric: Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, x, y) = (x.py(), Array::converted(x)?, Array::converted(y)?);
        let metric = Value::new("metric", metric).word()?;
        let costs = py.detach(|| pathsweep::Pairwise::new(x.grid()?, y.grid()?, metric));
        Ok(Self { costs: costs.map_err(|error| raise(py, error))? })
    }

    /// The number of samples in each series.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.costs.shape()
    }
}
