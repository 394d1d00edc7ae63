//! Any grid from Python, in a form that can be solved without the GIL.

use pathsweep::{ErrorKind, Result, Solver};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

use crate::array::{Array, Walled};
use crate::blocks::Blocks;
use crate::error::InputError;
use crate::pairwise::Pairwise;
use crate::request::Request;

pub enum Input {
    Array(Walled),
    Pairwise(Py<Pairwise>),
    Blocks(Blocks),
}

impl Input {
    /// Takes `grid`, with a wall wherever the mask `walls` is true.
    pub fn new(
        grid: &Bound<'_, PyAny>,
        walls: Option<&Bound<'_, PyAny>>,
        request: &Request,
    ) -> PyResult<Self> {
        static ADAPT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        if let (Some(cells), None) = (Array::view(grid).filter(|it| !it.is_boolean), walls) {
            return Ok(Self::Array(Walled { cells, walls: None }));
        }
        if let Ok(costs) = grid.cast::<Pairwise>() {
            return match walls {
                None => Ok(Self::Pairwise(costs.clone().unbind())),
                Some(_) => Err(InputError::new_err(
                    "a mask in `blocked` does not go with `pairwise`; use `band` or `bounds`",
                )),
            };
        }
        let adapt = ADAPT.import(grid.py(), "pathsweep._inputs", "adapt")?;
        let is_float = request.sum.is_some();
        let adapted = adapt.call1((grid, walls, &request.rules, is_float, request.memory))?;
        if adapted.is_instance_of::<PyTuple>() {
            Walled::converted(&adapted).map(Self::Array)
        } else {
            Blocks::new(adapted).map(Self::Blocks)
        }
    }

    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Array(array) => array.cells.shape(),
            Self::Pairwise(costs) => costs.get().costs.shape(),
            Self::Blocks(blocks) => blocks.shape,
        }
    }

    /// Does `work` on this input, with `solver` held to `memory`.
    pub fn run<R>(
        &self,
        solver: Solver<'_>,
        memory: usize,
        work: impl Fn(Solver<'_>, pathsweep::Input<'_>) -> Result<R>,
    ) -> Result<R> {
        let solver = solver.memory(memory);
        match self {
            Self::Array(array) => work(solver, array.rows(0..self.shape().0)?.into()),
            Self::Pairwise(costs) => work(solver, (&costs.get().costs).into()),
            Self::Blocks(blocks) => {
                let reading_ahead =
                    |room| work(solver.memory(memory - room), (&mut blocks.reader(room)).into());
                // Stores are slow to ask, so large blocks get a share, if the solver can spare it.
                match reading_ahead(memory / 4) {
                    Err(error) if error.kind() == ErrorKind::Memory => reading_ahead(0),
                    result => result,
                }
            }
        }
    }
}
