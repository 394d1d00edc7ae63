//! The core's errors as Python's exceptions.

use std::error::Error as _;

use pathsweep::{Error, ErrorKind};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

pyo3::import_exception!(pathsweep._errors, InputError);
pyo3::import_exception!(pathsweep._errors, KeywordError);
pyo3::import_exception!(pathsweep._errors, NoPathError);

/// The exception for `error`. One that Python raised in the first place comes back as it was.
pub fn raise(py: Python<'_>, error: Error) -> PyErr {
    if let Some(original) = error.source().and_then(|source| source.downcast_ref::<PyErr>()) {
        return original.clone_ref(py);
    }
    let message = in_keywords(&error.to_string());
    match error.kind() {
        ErrorKind::NoPath => NoPathError::new_err(message),
        ErrorKind::Rules | ErrorKind::Input | ErrorKind::Memory => InputError::new_err(message),
        _ => PyOSError::new_err(message),
    }
}

/// Wraps an exception so that it can pass through the core, to [`raise`].
pub fn carry(py: Python<'_>, exception: PyErr) -> Error {
    if exception.get_type(py).is(py.get_type::<InputError>()) {
        return Error::new(ErrorKind::Input, exception.value(py).to_string());
    }
    Error::new(ErrorKind::Io, "Python raised an exception").with_source(exception)
}

/// Respells what `message` quotes: `max-run` as `max_run`, and `--sum f64` as `sum="f64"`.
fn in_keywords(message: &str) -> String {
    let respell = |quoted: &str| match quoted.strip_prefix("--").and_then(|it| it.split_once(' ')) {
        Some((flag, value)) => format!("{flag}=\"{value}\""),
        None => quoted.replace('-', "_"),
    };
    let parts = message.split('`').enumerate();
    let parts = parts.map(|(index, part)| if index % 2 == 1 { respell(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}
