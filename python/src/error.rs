//! The core's errors as Python's exceptions.

use std::error::Error as _;

use pathsweep::__private::Message;
use pathsweep::{Error, ErrorKind, Result, Spelling};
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
    let message = error.worded(Spelling::Keywords);
    let exception = match error.kind() {
        ErrorKind::NoPath => return NoPathError::new_err(message),
        ErrorKind::Rules
        | ErrorKind::Input
        | ErrorKind::Loop
        | ErrorKind::Memory
        | ErrorKind::IllegalPath => InputError::new_err(message),
        _ => return PyOSError::new_err(message),
    };
    describe(exception.value(py), error.message()).err().unwrap_or(exception)
}

/// Gives an `InputError` its cause, and the keys that its remedies set.
fn describe(exception: &Bound<'_, PyAny>, message: &Message) -> PyResult<()> {
    let settings = message.remedies.iter().filter_map(|remedy| remedy.setting.as_ref());
    exception.setattr("_keys", settings.map(|setting| setting.key).collect::<Vec<_>>())?;
    exception.setattr("_cause", message.cause.worded(Spelling::Keywords.into()))
}

/// Whether a remedy of `exception` sets `key`.
pub fn suggests(exception: &Bound<'_, PyAny>, key: &str) -> bool {
    exception.getattr("_keys").and_then(|keys| keys.contains(key)).unwrap_or(false)
}

/// Wraps an exception so that it can pass through the core, to [`raise`].
pub fn carry(py: Python<'_>, exception: PyErr) -> Error {
    if exception.get_type(py).is(py.get_type::<InputError>()) {
        return Error::new(ErrorKind::Input, exception.value(py).to_string());
    }
    Error::new(ErrorKind::Io, "Python raised an exception").with_source(exception)
}

/// Takes the GIL in the middle of a solve, for `work`.
pub fn in_python<R>(work: impl FnOnce(Python<'_>) -> PyResult<R>) -> Result<R> {
    Python::try_attach(|py| work(py).map_err(|exception| carry(py, exception)))
        .unwrap_or_else(|| Err(Error::new(ErrorKind::Io, "Python is shutting down")))
}
