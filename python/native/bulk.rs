//! States in bulk, and tables of their distances.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use orbitry_engine::puzzle::Entry;
use orbitry_engine::search::{BeamOptions, DistanceOptions};
use orbitry_plugins::{self as library, Instance};
use pyo3::prelude::*;

use crate::batch::{Either, Item, either};
use crate::error::raise;
use crate::growth::limit;
use crate::job::Limits;
use crate::solver::Answer;

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Bulk {
    puzzle: Box<dyn Instance>,
    rows: Either<dyn library::Bulk<Entry>, dyn library::Bulk<String>>,
}

impl Bulk {
    pub(crate) fn new(puzzle: Box<dyn Instance>) -> library::Result<Self> {
        let rows = match puzzle.puzzle() {
            Some(_) => Either::Vectors(puzzle.vectors()?),
            None => Either::Texts(puzzle.texts()?),
        };
        Ok(Self { puzzle, rows })
    }
}

#[pymethods]
impl Bulk {
    /// The entries in a vector, unless the states are texts.
    #[getter]
    fn slots(&self) -> Option<usize> {
        if let Either::Vectors(rows) = &self.rows { Some(rows.width()) } else { None }
    }

    fn goal(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        either!(&self.rows, |rows| Item::give(py, rows.goal()))
    }

    fn read(&self, py: Python<'_>, texts: Vec<String>, limits: &Limits) -> PyResult<Py<PyAny>> {
        either!(&self.rows, |rows| {
            Item::give(py, limits.run_on(py, texts.len(), |control| rows.read(&texts, control))?)
        })
    }

    fn write(
        &self,
        py: Python<'_>,
        states: &Bound<'_, PyAny>,
        limits: &Limits,
    ) -> PyResult<Vec<String>> {
        either!(&self.rows, |rows: T| T::lend(states, |states| {
            limits.run_on(py, states.len(), |control| rows.write(states, control))
        }))
    }

    fn apply(
        &self,
        py: Python<'_>,
        states: &Bound<'_, PyAny>,
        moves: &str,
        limits: &Limits,
    ) -> PyResult<Py<PyAny>> {
        let word = self.puzzle.moves().parse(moves).map_err(raise)?;
        either!(&self.rows, |rows: T| T::lend(states, |states| {
            let items = states.len().max(word.len());
            T::give(py, limits.run_on(py, items, |control| rows.apply(states, &word, control))?)
        }))
    }

    fn neighbours(
        &self,
        py: Python<'_>,
        states: &Bound<'_, PyAny>,
        limits: &Limits,
    ) -> PyResult<Py<PyAny>> {
        either!(&self.rows, |rows: T| T::lend(states, |states| {
            T::give(
                py,
                limits.run_on(py, states.len(), |control| rows.neighbours(states, control))?,
            )
        }))
    }

    fn random_states(
        &self,
        py: Python<'_>,
        count: usize,
        seed: u64,
        limits: &Limits,
    ) -> PyResult<Py<PyAny>> {
        either!(&self.rows, |rows| {
            Item::give(py, limits.run(py, |control| rows.random_states(count, seed, control))?)
        })
    }

    fn walks(
        &self,
        py: Python<'_>,
        count: usize,
        length: usize,
        seed: u64,
        limits: &Limits,
    ) -> PyResult<Py<PyAny>> {
        either!(&self.rows, |rows| {
            Item::give(py, limits.run(py, |control| rows.walks(count, length, seed, control))?)
        })
    }

    fn beam(
        &self,
        start: &Bound<'_, PyAny>,
        score: Py<PyAny>,
        width: usize,
        max_depth: usize,
        limits: &Limits,
    ) -> PyResult<Answer> {
        let options = BeamOptions::default().with_width(width).with_max_depth(max_depth);
        either!(&self.rows, |rows| beam(&**rows, start, score.into(), &options, limits))
    }

    fn distances(
        &self,
        py: Python<'_>,
        depth: Option<usize>,
        limits: &Limits,
    ) -> PyResult<Distances> {
        let options = &DistanceOptions::default().with_depth(depth);
        limits.run(py, |control| {
            Ok(Distances(match &self.rows {
                Either::Vectors(rows) => Either::Vectors(rows.distances(options, control)?),
                Either::Texts(rows) => Either::Texts(rows.distances(options, control)?),
            }))
        })
    }
}

/// `score` takes a batch, and returns a contiguous array of `float32`.
fn beam<T: Item>(
    rows: &dyn library::Bulk<T>,
    start: &Bound<'_, PyAny>,
    score: Arc<Py<PyAny>>,
    options: &BeamOptions,
    limits: &Limits,
) -> PyResult<Answer> {
    let call = |py: Python<'_>, score: &Py<PyAny>, states: Vec<T>| {
        let scores = score.bind(py).call1((T::give(py, states)?,))?;
        Ok(scores.extract::<PyReadonlyArray1<'_, f32>>()?.as_slice()?.to_vec())
    };
    T::lend(start, |state| {
        limits.converse(start.py(), |control, caller| {
            let mut ask = |states: &[T]| {
                let (score, states) = (score.clone(), states.to_vec());
                caller.ask(move |py| call(py, &score, states))
            };
            rows.beam(state, &mut ask, options, control).map(Answer::from)
        })
    })
}

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Distances(Either<dyn library::Distances<Entry>, dyn library::Distances<String>>);

#[pymethods]
impl Distances {
    #[getter]
    fn layers(&self) -> Vec<u64> {
        either!(&self.0, |table| table.layers().to_vec())
    }

    #[getter]
    fn plan(&self) -> String {
        either!(&self.0, |table| table.plan().to_string())
    }

    #[getter]
    fn complete(&self) -> bool {
        either!(&self.0, |table| table.stop().is_none())
    }

    #[getter]
    fn limit(&self) -> Option<String> {
        either!(&self.0, |table| limit(table.stop()))
    }

    fn get<'py>(
        &self,
        states: &Bound<'py, PyAny>,
        limits: &Limits,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let py = states.py();
        let distances = either!(&self.0, |table: T| T::lend(states, |states| {
            limits.run_on(py, states.len(), |control| table.get(states, control))
        }));
        Ok(distances?.into_pyarray(py))
    }

    fn layer(&self, py: Python<'_>, depth: usize, limits: &Limits) -> PyResult<Py<PyAny>> {
        either!(&self.0, |table| Item::give(
            py,
            limits.run(py, |control| table.layer(depth, control))?
        ))
    }
}
