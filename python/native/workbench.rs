//! What sequences do, as dictionaries.

use orbitry_engine::num_bigint::BigUint;
use orbitry_plugins::reports;
use pyo3::prelude::*;

#[derive(IntoPyObject)]
pub(crate) struct Description {
    order: BigUint,
    moved: usize,
    cycles: String,
    inverse: Vec<String>,
}

impl From<reports::Description> for Description {
    fn from(
        reports::Description { order, moved, cycles, inverse, .. }: reports::Description,
    ) -> Self {
        Self { order, moved, cycles, inverse }
    }
}

#[derive(IntoPyObject)]
pub(crate) struct Algorithm {
    moves: Vec<String>,
    length: usize,
    moved: usize,
    cycles: String,
    notation: String,
}

impl From<reports::Algorithm> for Algorithm {
    fn from(algorithm: reports::Algorithm) -> Self {
        let notation = algorithm.to_string();
        let reports::Algorithm { moves, length, moved, cycles, .. } = algorithm;
        Self { moves, length, moved, cycles, notation }
    }
}

#[derive(IntoPyObject)]
pub(crate) struct Scramble {
    state: String,
    moves: Vec<String>,
}

impl From<reports::Scramble> for Scramble {
    fn from(reports::Scramble { state, moves, .. }: reports::Scramble) -> Self {
        Self { state, moves }
    }
}
