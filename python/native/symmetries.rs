//! Symmetries, one at a time and as a group.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use orbitry_engine::group::Perm;
use orbitry_engine::num_bigint::BigUint;
use orbitry_plugins::{self as library, Automorphism};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rayon::prelude::*;

use crate::error::raise;
use crate::growth::{Growth, Search};
use crate::job::Limits;

/// One symmetry of a puzzle. `a * b` acts as `a` and then as `b`.
///
/// Two are equal if they do the same to the slots and to the moves.
#[pyclass(frozen, module = "orbitry")]
pub(crate) struct Symmetry {
    own: Automorphism,
    group: Arc<dyn library::Symmetries>,
}

#[pymethods]
impl Symmetry {
    /// Where each slot goes, from 0, or `None` if it is no permutation of slots.
    #[getter]
    fn slots(&self) -> Option<Vec<usize>> {
        let images = |slots: &Perm| (0..slots.degree()).map(|slot| slots.image(slot)).collect();
        self.own.slots.as_ref().map(images)
    }

    /// The image of each generator that is searched, by name.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.own.moves.clone().into_py_dict(py)
    }

    fn __mul__(&self, second: &Self) -> PyResult<Self> {
        let own = self.group.then(&self.own, &second.own).map_err(raise)?;
        Ok(Self { own, group: self.group.clone() })
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.own == other.own
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.own.hash(&mut hasher);
        hasher.finish()
    }

    fn __repr__(&self) -> String {
        format!("<Symmetry {}>", self.own)
    }
}

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Symmetries(pub(crate) Arc<dyn library::Symmetries>);

#[pymethods]
impl Symmetries {
    #[getter]
    fn order(&self) -> Option<BigUint> {
        self.0.order()
    }

    fn generators(&self, py: Python<'_>) -> Vec<Symmetry> {
        let generators = py.detach(|| self.0.generators());
        generators.into_iter().map(|own| Symmetry { own, group: self.0.clone() }).collect()
    }

    fn subgroup(
        &self,
        py: Python<'_>,
        generators: Vec<Py<Symmetry>>,
        limits: &Limits,
    ) -> PyResult<Self> {
        let generators: Vec<_> =
            generators.iter().map(|symmetry| symmetry.get().own.clone()).collect();
        limits.run(py, |control| Ok(Self(self.0.subgroup(&generators, control)?.into())))
    }

    fn canonical(
        &self,
        py: Python<'_>,
        states: Vec<String>,
        limits: &Limits,
    ) -> PyResult<Vec<String>> {
        limits.run(py, |control| {
            states.par_iter().map(|own| self.0.canonical(own, control)).collect()
        })
    }

    fn orbit_sizes(
        &self,
        py: Python<'_>,
        states: Vec<String>,
        limits: &Limits,
    ) -> PyResult<Vec<BigUint>> {
        limits.run(py, |control| {
            let size = |state: &String| {
                control.check()?;
                self.0.orbit_size(state)
            };
            states.par_iter().map(size).collect()
        })
    }

    fn bfs(&self, py: Python<'_>, search: Search, limits: &Limits) -> PyResult<Growth> {
        limits.run(py, |control| self.0.bfs(&search.into(), control).map(Growth))
    }
}
