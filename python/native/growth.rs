//! What a breadth-first search is asked, and what it finds.

use std::path::PathBuf;

use orbitry_engine::Stop;
use orbitry_engine::num_bigint::BigUint;
use orbitry_engine::search::{self, BfsOptions, Classes};
use orbitry_plugins::picture::plot;
use pyo3::prelude::*;

use crate::error::raise;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Search {
    depth: Option<usize>,
    classes: bool,
    inverses: bool,
    work_dir: Option<PathBuf>,
}

impl From<Search> for BfsOptions {
    fn from(Search { depth, classes, inverses, work_dir }: Search) -> Self {
        let kind = if inverses { Classes::Inverse } else { Classes::Symmetry };
        Self::default()
            .with_depth(depth)
            .with_classes(classes.then_some(kind))
            .with_work_dir(work_dir)
    }
}

/// What cut a search short, unless it ended as it was asked to.
pub(crate) fn limit(stop: Option<Stop>) -> Option<String> {
    stop.filter(|&stop| stop != Stop::Depth).map(|stop| stop.to_string())
}

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Growth(pub(crate) search::Growth);

#[pymethods]
impl Growth {
    #[getter]
    fn layers(&self) -> Vec<BigUint> {
        self.0.layers.clone()
    }

    #[getter]
    fn classes(&self) -> Option<Vec<u64>> {
        self.0.classes.clone()
    }

    #[getter]
    fn diameter(&self) -> Option<usize> {
        self.0.diameter()
    }

    #[getter]
    fn complete(&self) -> bool {
        self.0.complete
    }

    #[getter]
    fn plan(&self) -> String {
        self.0.plan.to_string()
    }

    #[getter]
    fn limit(&self) -> Option<String> {
        limit(self.0.stop)
    }

    fn chart(&self, title: &str) -> PyResult<String> {
        plot::growth(title, &self.0).map_err(raise)
    }
}
