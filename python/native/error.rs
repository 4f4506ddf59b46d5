//! The library's errors as exceptions.

use orbitry_plugins::Error;
use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};

pyo3::import_exception!(orbitry._errors, LimitReached);
pyo3::import_exception!(orbitry._errors, Unreachable);

pub(crate) fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        Error::No(_) => Unreachable::new_err(message),
        Error::Input { .. } => PyValueError::new_err(message),
        Error::Unfinished { at_least, .. } => LimitReached::new_err((message, at_least)),
        Error::Write(_) => PyOSError::new_err(message),
        _ if error.is_limit() => LimitReached::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}
