//! Batches as they cross the boundary: a flat array of entries, or a list of texts.

use numpy::{IntoPyArray, PyReadonlyArray1};
use orbitry_engine::puzzle::Entry;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// What the rows of a batch are made of.
pub(crate) trait Item: Clone + Send + Sync + 'static {
    /// Lends `job` the items of a batch.
    fn lend<R>(batch: &Bound<'_, PyAny>, job: impl FnOnce(&[Self]) -> PyResult<R>) -> PyResult<R>;

    fn give(py: Python<'_>, items: Vec<Self>) -> PyResult<Py<PyAny>>;
}

/// Neither way copies.
impl Item for Entry {
    fn lend<R>(batch: &Bound<'_, PyAny>, job: impl FnOnce(&[Self]) -> PyResult<R>) -> PyResult<R> {
        job(batch.extract::<PyReadonlyArray1<'_, Self>>()?.as_slice()?)
    }

    fn give(py: Python<'_>, items: Vec<Self>) -> PyResult<Py<PyAny>> {
        items.into_pyarray(py).into_py_any(py)
    }
}

impl Item for String {
    fn lend<R>(batch: &Bound<'_, PyAny>, job: impl FnOnce(&[Self]) -> PyResult<R>) -> PyResult<R> {
        job(&batch.extract::<Vec<Self>>()?)
    }

    fn give(py: Python<'_>, items: Vec<Self>) -> PyResult<Py<PyAny>> {
        items.into_py_any(py)
    }
}

/// A handle whose batches are of one kind or the other.
pub(crate) enum Either<Vectors: ?Sized, Texts: ?Sized> {
    Vectors(Box<Vectors>),
    Texts(Box<Texts>),
}

/// Evaluates an expression for whichever kind a handle is of, with the type of its items in scope.
macro_rules! either {
    ($handle:expr, |$own:ident: $item:ident| $body:expr) => {
        match $handle {
            Either::Vectors($own) => {
                type $item = orbitry_engine::puzzle::Entry;
                $body
            }
            Either::Texts($own) => {
                type $item = String;
                $body
            }
        }
    };
    ($handle:expr, |$own:ident| $body:expr) => {
        match $handle {
            Either::Vectors($own) => $body,
            Either::Texts($own) => $body,
        }
    };
}

pub(crate) use either;
