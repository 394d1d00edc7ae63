//! Solving one grid.

use numpy::{PyArray1, PyArrayMethods};
use pathsweep::{Goal, Progress, Result, Scores, Solver};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::best::Best;
use crate::error::InputError;
use crate::input::Input;
use crate::request::Request;
use crate::watch::Watch;

/// Finds the best path through `grid`.
///
/// `grid` is any two-dimensional array of numbers, nested lists, a tensor, an array on disk, or the
/// result of `pairwise`. `preset` is a name or `Rules`. Every rule (see `Rules`) is a keyword, and
/// so are these:
///
/// - `path`: False finds only the score.
/// - `sum`: "f64" or "f32", the floats to sum in. Without it, integers are exact.
/// - `memory`: the budget, in bytes or like "64M". The default is "512M".
/// - `threads`: the most to use. The default is one for each core.
/// - `engine`: "auto", or the plain "table" or "exhaustive".
/// - `progress`: True shows a bar on standard error.
///
/// Raises `NoPathError` if no path obeys the rules, and `InputError` for a bad grid or bad rules.
///
/// >>> cost = np.array([[1, 3, 5], [4, 1, 2], [6, 3, 1]])
/// >>> ps.solve(cost, "dtw")
/// Best(score=3, path=[(0, 0), (1, 1), (2, 2)])
/// >>> ps.solve(cost, goal="max", path=False).score
/// 13
#[pyfunction]
#[pyo3(signature = (grid, preset=None, **keywords))]
pub fn solve<'py>(
    grid: &Bound<'py, PyAny>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Best> {
    let request = Request::new(grid.py(), preset, keywords)?.for_one_goal()?;
    let solution = run(grid, &request, |solver, input| solver.solve(input))?;
    Best::from_core(grid.py(), solution.into_answers().swap_remove(0))
}

/// Finds the least and the greatest path in one pass over `grid`. The arguments are `solve`'s.
///
/// >>> low, high = ps.solve_both([[1, 2, 3], [4, 5, 6]])
/// >>> low.score, high.score
/// (5, 9)
#[pyfunction]
#[pyo3(signature = (grid, preset=None, **keywords))]
pub fn solve_both<'py>(
    grid: &Bound<'py, PyAny>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyTuple>> {
    let py = grid.py();
    let mut request = Request::new(py, preset, keywords)?;
    if request.rules.get().checked.goal() != Goal::Both {
        let goal = keywords.map(|keywords| keywords.get_item("goal")).transpose()?.flatten();
        if goal.is_some_and(|goal| !goal.is_none()) {
            return Err(InputError::new_err("for one `goal`, call `solve`, not `solve_both`"));
        }
        request.rules = Py::new(py, request.rules.get().toward(py, Goal::Both)?)?;
    }
    let answers = run(grid, &request, |solver, input| solver.solve(input))?.into_answers();
    let answers = answers.into_iter().map(|best| Best::from_core(py, best));
    PyTuple::new(py, answers.collect::<PyResult<Vec<_>>>()?)
}

/// Finds the best score into every cell of `grid`. The arguments are `solve`'s.
///
/// A float solve gives float64, infinite where no path reaches (negative under `max`). An integer
/// solve gives a masked array of int64, masked there. The table is outside the `memory` budget.
///
/// >>> ps.table([[1.0, 3.0], [4.0, 1.0]], "dtw")
/// array([[1., 4.],
///        [5., 2.]])
/// >>> ps.table([[1, 3], [4, 1]], "align").tolist()
/// [[1, None], [5, 2]]
#[pyfunction]
#[pyo3(signature = (grid, preset=None, **keywords))]
pub fn table<'py>(
    grid: &Bound<'py, PyAny>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = grid.py();
    let request = Request::new(py, preset, keywords)?;
    let table = run(grid, &request, |solver, it| solver.table(it))?;
    let shape = table.shape();
    match table.into_scores() {
        Scores::Float(scores) => Ok(PyArray1::from_vec(py, scores).reshape(shape)?.into_any()),
        Scores::Int(scores) => {
            let unreached = scores.iter().map(|&score| score == i64::MAX);
            let mask = PyArray1::from_iter(py, unreached).reshape(shape)?;
            let scores = PyArray1::from_vec(py, scores).reshape(shape)?;
            let table = py.import("numpy.ma")?.call_method1("MaskedArray", (scores, mask))?;
            // NumPy would fill with 999999, which passes for a score.
            let is_max = request.rules.get().checked.goal() == Goal::Max;
            table.setattr("fill_value", if is_max { i64::MIN } else { i64::MAX })?;
            Ok(table)
        }
    }
}

fn run<R: Send>(
    grid: &Bound<'_, PyAny>,
    request: &Request,
    work: impl Fn(Solver<'_>, pathsweep::Input<'_>) -> Result<R> + Send,
) -> PyResult<R> {
    let input = &Input::new(grid, request.walls(grid.py()), request)?;
    Watch::over(grid.py(), request.progress, move |watch| {
        let watcher = |progress: Progress| watch.poll(progress.done, progress.total);
        input.run(request.solver().watch(&watcher), request.memory, work)
    })
}
