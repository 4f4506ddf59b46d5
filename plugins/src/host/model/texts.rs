//! A model's states in bulk, as texts.

use orbitry_engine::search::{self, DistanceOptions, Distances};
use orbitry_engine::{Control, Packed};

use super::{Model, Modelled};
use crate::Result;
use crate::jobs::bulk::{Codec, Sampler};

impl<M: Model> Codec for Modelled<M> {
    type Item = String;
    type Action = Self;
    type Searched = Self;

    fn action(&self) -> &Self {
        self
    }

    fn width(&self) -> usize {
        1
    }

    /// A string may have twice the room that it uses.
    fn owned_bytes(&self) -> usize {
        2 * self.write(&self.goal).len()
    }

    fn decode(&self, row: &[String]) -> Result<M::State> {
        self.read(&row[0])
    }

    fn encode(&self, state: &M::State, row: &mut [String]) {
        row[0] = self.write(state);
    }

    fn read(&self, text: &str) -> Result<M::State> {
        self.model.read_state(text)
    }

    fn write(&self, state: &M::State) -> String {
        self.model.write_state(state)
    }

    fn pack(&self, state: &M::State, key: &mut [u64]) -> bool {
        self.model.obstacle(&self.goal, state).is_none() && Packed::pack(self, state, key)
    }

    fn sampler(&self, _: &Control) -> Result<Sampler<'_, Self>> {
        Ok(Box::new(|rng| self.random_state(rng)))
    }

    fn distances(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Distances<'_, Self>> {
        Ok(search::distances_with(self, self.ranking(), options, control)?)
    }
}
