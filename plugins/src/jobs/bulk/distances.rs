//! The engine's table of distances as an owned value that speaks in batches.

use std::sync::Arc;

use orbitry_engine::search::{self, DistanceOptions, Plan};
use orbitry_engine::{Control, Packed, Stop};
use self_cell::self_cell;

use super::{Codec, count, state_at, states, tabulate};
use crate::Result;

/// The fewest moves that make each state of the goal. [`Bulk::distances`](super::Bulk::distances) makes one.
pub trait Distances<T>: Send + Sync {
    /// The number of states at each distance that the table holds.
    fn layers(&self) -> &[u64];

    /// How the search was run.
    fn plan(&self) -> &Plan;

    /// What ended the search, unless the table has every state that the goal reaches.
    fn stop(&self) -> Option<Stop>;

    /// The distance of each of a batch of `states`, or -1 if it is past the last layer or unreachable.
    ///
    /// # Errors
    /// A state is bad, or a limit was reached.
    fn get(&self, states: &[T], control: &Control) -> Result<Vec<i32>>;

    /// The batch of the states at a distance, in no promised order. Past the last layer it is empty.
    ///
    /// # Errors
    /// A limit was reached.
    fn layer(&self, depth: usize, control: &Control) -> Result<Vec<T>>;
}

/// A table, with the codec that it borrows from.
struct Borrowed<'a, C: Codec> {
    codec: &'a C,
    table: search::Distances<'a, C::Searched>,
}

impl<C: Codec> Distances<C::Item> for Borrowed<'_, C> {
    fn layers(&self) -> &[u64] {
        self.table.layers()
    }

    fn plan(&self) -> &Plan {
        self.table.plan()
    }

    fn stop(&self) -> Option<Stop> {
        self.table.stop()
    }

    fn get(&self, states: &[C::Item], control: &Control) -> Result<Vec<i32>> {
        let Self { codec, table } = self;
        let words = codec.action().key_words();
        tabulate(count(*codec, states)?, 1, control, &|first, distances| {
            let mut keys = vec![0; distances.len() * words];
            let mut filled = 0;
            for (at, distance) in (first..).zip(&mut *distances) {
                let key = &mut keys[filled..][..words];
                if codec.pack(&state_at(*codec, states, at)?, key) {
                    filled += words;
                } else {
                    key.fill(0);
                    *distance = -1;
                }
            }
            let keyed = distances.iter_mut().filter(|distance| **distance == 0);
            for (distance, found) in keyed.zip(table.of_keys(&keys[..filled])) {
                *distance = found.map_or(-1, |found| found as i32);
            }
            Ok(())
        })
    }

    fn layer(&self, depth: usize, control: &Control) -> Result<Vec<C::Item>> {
        let action = self.codec.action();
        let words = action.key_words();
        let keys = self.table.layer(depth, control)?;
        let room =
            control.clone().with_memory(control.memory().saturating_sub(size_of_val(&keys[..])));
        states(self.codec, keys.len() / words, &room, |at| {
            Ok(action.unpack(&keys[at * words..][..words]))
        })
    }
}

/// A codec, with its type erased but for its items.
trait Owner<T>: Send + Sync {
    fn lend(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Box<dyn Distances<T> + '_>>;
}

impl<C: Codec> Owner<C::Item> for C {
    fn lend(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Box<dyn Distances<C::Item> + '_>> {
        Ok(Box::new(Borrowed { codec: self, table: self.distances(options, control)? }))
    }
}

/// Makes a table of batches of `$item` an owned value. A `self_cell` takes no type parameters.
macro_rules! owned {
    ($module:ident, $item:ty) => {
        mod $module {
            use super::*;

            type Lent<'a> = Box<dyn Distances<$item> + 'a>;

            self_cell! {
                struct Owned {
                    owner: Arc<dyn Owner<$item>>,
                    #[covariant]
                    dependent: Lent,
                }
            }

            impl Item for $item {
                fn distances(
                    codec: Arc<impl Codec<Item = Self>>,
                    options: &DistanceOptions,
                    control: &Control,
                ) -> Result<Box<dyn Distances<Self>>> {
                    Ok(Box::new(Owned::try_new(codec, |codec| codec.lend(options, control))?))
                }
            }

            impl Distances<$item> for Owned {
                fn layers(&self) -> &[u64] {
                    self.borrow_dependent().layers()
                }

                fn plan(&self) -> &Plan {
                    self.borrow_dependent().plan()
                }

                fn stop(&self) -> Option<Stop> {
                    self.borrow_dependent().stop()
                }

                fn get(&self, states: &[$item], control: &Control) -> Result<Vec<i32>> {
                    self.borrow_dependent().get(states, control)
                }

                fn layer(&self, depth: usize, control: &Control) -> Result<Vec<$item>> {
                    self.borrow_dependent().layer(depth, control)
                }
            }
        }
    };
}

/// What a row is made of.
pub(crate) trait Item: Clone + Default + Send + Sync {
    /// A table that owns its codec.
    fn distances(
        codec: Arc<impl Codec<Item = Self>>,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Box<dyn Distances<Self>>>;
}

owned!(of_vectors, orbitry_engine::puzzle::Entry);
owned!(of_texts, String);
