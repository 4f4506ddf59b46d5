//! `orbitry._native`: the library's handles as Python classes. The package's own modules give them
//! their shapes, defaults and documentation.

mod batch;
mod bulk;
mod error;
mod growth;
mod job;
mod puzzle;
mod solver;
mod symmetries;
mod workbench;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::bulk::{Bulk, Distances};
    #[pymodule_export]
    use crate::growth::Growth;
    #[pymodule_export]
    use crate::job::Limits;
    #[pymodule_export]
    use crate::puzzle::{Puzzle, Shape};
    #[pymodule_export]
    use crate::solver::{Solutions, Solver};
    #[pymodule_export]
    use crate::symmetries::{Symmetries, Symmetry};
}
