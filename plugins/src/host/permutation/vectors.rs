//! A permutation puzzle's states in bulk, as vectors.

use orbitry_engine::puzzle::{Entry, Puzzle, Vector, Vectors};
use orbitry_engine::search::{self, DistanceOptions, Distances};
use orbitry_engine::{Control, Packed};

use super::Permutation;
use crate::host::instance::sealed::Hosted;
use crate::host::relabel::check_rules_bind;
use crate::jobs::bulk::{Codec, Sampler};
use crate::{Error, Result};

pub(super) struct AsVectors {
    opened: Permutation,
    vectors: Vectors,
}

impl AsVectors {
    pub(super) fn new(opened: &Permutation) -> Result<Self> {
        if opened.first().size() == 0 {
            return Err(Error::input("a puzzle without slots has no vectors"));
        }
        Ok(Self { opened: opened.clone(), vectors: Vectors::new(opened.first().clone())? })
    }

    fn vector(&self, state: &orbitry_engine::puzzle::State) -> Result<Vector> {
        let stranger =
            |piece| Error::input(format!("the goal has no piece like `{piece}` in that set"));
        self.vectors.vector(state).map_err(stranger)
    }
}

impl Codec for AsVectors {
    type Item = Entry;
    type Action = Vectors;
    type Searched = Puzzle;

    fn action(&self) -> &Vectors {
        &self.vectors
    }

    fn width(&self) -> usize {
        self.vectors.puzzle().size()
    }

    fn owned_bytes(&self) -> usize {
        0
    }

    fn decode(&self, row: &[Entry]) -> Result<Vector> {
        let vector = self.vectors.check(row)?;
        let puzzle = self.opened.first();
        if puzzle.has_rules() {
            check_rules_bind(puzzle, puzzle, &self.opened.legal(self.vectors.state(&vector))?)?;
        }
        Ok(vector)
    }

    fn encode(&self, vector: &Vector, row: &mut [Entry]) {
        row.copy_from_slice(vector);
    }

    fn read(&self, text: &str) -> Result<Vector> {
        self.vector(&self.opened.read_start(self.opened.first(), 0, text)?)
    }

    fn write(&self, vector: &Vector) -> String {
        self.opened.first().write_state(&self.vectors.state(vector))
    }

    fn pack(&self, vector: &Vector, key: &mut [u64]) -> bool {
        self.vectors.pack(vector, key)
    }

    fn check_unrestricted(&self) -> Result<()> {
        self.opened.check_unrestricted()
    }

    fn sampler(&self, control: &Control) -> Result<Sampler<'_, Self>> {
        let reach = self.opened.uniform(control)?;
        Ok(Box::new(move |rng| self.vector(&reach.random(rng))))
    }

    fn distances(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Distances<'_, Puzzle>> {
        Ok(search::distances(self.opened.first(), options, control)?)
    }
}
