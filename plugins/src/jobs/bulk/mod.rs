//! Many states at a time, as the rows of a table: what arrays, notebooks and learned models take.

mod distances;

use std::sync::Arc;

use orbitry_engine::search::{self, BeamOptions, DistanceOptions, batch_beam, walk};
use orbitry_engine::{Action, Control, Move, Packed, Stop};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

pub use self::distances::Distances;
use self::distances::Item;
use crate::host::play::play;
use crate::reports::Answer;
use crate::{Error, Result};

/// About the items that a thread writes between two looks at the limits, and the most rows.
const TASK_ITEMS: usize = 1 << 16;
const TASK_ROWS: usize = 1 << 8;

/// Scores a batch of states with a number each: the lower, the nearer to the goal.
pub type Score<'a, T> = dyn FnMut(&[T]) -> Result<Vec<f32>> + Sync + 'a;

/// A puzzle's states in bulk. A *batch* is states end to end, each of [`width`](Self::width) items: the
/// [entries](orbitry_engine::puzzle::Entry) of its [vector](crate::Instance::vectors), or its one
/// [text](crate::Instance::texts).
///
/// What is random depends on the seed, and not on the threads.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::search::DistanceOptions;
/// use orbitry_plugins::{Registry, Shape};
///
/// let control = &Control::default();
/// let stacks = Registry::builtin().open("pancake:4", &Shape::default())?.vectors()?;
/// let table = stacks.distances(&DistanceOptions::default(), control)?;
/// let neighbours = stacks.neighbours(&[0, 1, 2, 3], control)?;
/// assert_eq!(neighbours[..4], [1, 0, 2, 3]);
/// assert_eq!(table.get(&neighbours, control)?, [1, 1, 1]);
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
///
/// # Errors
/// Each method fails if a state is bad or a limit is reached. Its result counts against the memory.
pub trait Bulk<T>: Send + Sync {
    /// The items in a state.
    fn width(&self) -> usize;

    /// The goal.
    fn goal(&self) -> Vec<T>;

    /// The batch of the states with these texts.
    fn read(&self, texts: &[String], control: &Control) -> Result<Vec<T>>;

    /// The text of each state.
    fn write(&self, states: &[T], control: &Control) -> Result<Vec<String>>;

    /// Each state after `word`, which must be legal on it.
    fn apply(&self, states: &[T], word: &[Move], control: &Control) -> Result<Vec<T>>;

    /// For each state, its child under each searched move. Where one is illegal, that is the state itself.
    fn neighbours(&self, states: &[T], control: &Control) -> Result<Vec<T>>;

    /// Reachable states, each as likely as any other. It fails where they cannot be drawn so.
    fn random_states(&self, count: usize, seed: u64, control: &Control) -> Result<Vec<T>>;

    /// Random [walks](walk), each the goal and the states after each of `length` moves.
    fn walks(&self, count: usize, length: usize, seed: u64, control: &Control) -> Result<Vec<T>>;

    /// A solution of one state, by a [beam](batch_beam) that calls `score` once a layer.
    fn beam(
        &self,
        start: &[T],
        score: &mut Score<'_, T>,
        options: &BeamOptions,
        control: &Control,
    ) -> Result<Answer>;

    /// A table of [distances](search::distances) from the goal. A limit that ends its search is not an
    /// error: it is told in the table.
    fn distances(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Box<dyn Distances<T>>>;
}

pub(crate) type State<C> = <<C as Codec>::Action as Action>::State;
pub(crate) type Sampler<'a, C> = Box<dyn Fn(&mut dyn Rng) -> Result<State<C>> + Sync + 'a>;

/// How a host holds states, and writes them as rows.
pub(crate) trait Codec: Send + Sync + 'static {
    type Item: Item;
    type Action: Packed;
    /// What a table of distances is made for. It has the same keys as the action.
    type Searched: Packed;

    fn action(&self) -> &Self::Action;

    /// At least 1.
    fn width(&self) -> usize;

    /// About the bytes that the items of a state own elsewhere.
    fn owned_bytes(&self) -> usize;

    fn decode(&self, row: &[Self::Item]) -> Result<State<Self>>;

    fn encode(&self, state: &State<Self>, row: &mut [Self::Item]);

    fn read(&self, text: &str) -> Result<State<Self>>;

    fn write(&self, state: &State<Self>) -> String;

    /// Packs `state` as [`Packed::pack`] does, unless it is known that the goal cannot reach it.
    fn pack(&self, state: &State<Self>, key: &mut [u64]) -> bool;

    /// Fails if the definition forbids some moves to follow each other, which no beam obeys.
    fn check_unrestricted(&self) -> Result<()> {
        Ok(())
    }

    fn sampler(&self, control: &Control) -> Result<Sampler<'_, Self>>;

    fn distances(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<search::Distances<'_, Self::Searched>>;
}

pub(crate) fn bulk<C: Codec>(codec: C) -> Box<dyn Bulk<C::Item>> {
    Box::new(Rows(Arc::new(codec)))
}

struct Rows<C>(Arc<C>);

/// It is `dyn`, so that the sharing out is compiled once for all jobs and puzzles.
type Fill<'a, T> = dyn Fn(usize, &mut [T]) -> Result<()> + Sync + 'a;

/// Makes `count` rows of `width` items, on all threads. `fill` is given some rows at a time, after the
/// position of the first. How they are split depends only on their width.
fn tabulate<T: Clone + Default + Send>(
    count: usize,
    width: usize,
    control: &Control,
    fill: &Fill<'_, T>,
) -> Result<Vec<T>> {
    let items = count.saturating_mul(width);
    if items.saturating_mul(size_of::<T>()) > control.memory().min(isize::MAX as usize) {
        return Err(Stop::Memory.into());
    }
    let mut table = vec![T::default(); items];
    let rows = (TASK_ITEMS / width.max(1)).clamp(1, TASK_ROWS);
    table.par_chunks_mut(rows * width.max(1)).enumerate().try_for_each(|(task, part)| {
        control.check()?;
        fill(task * rows, part)
    })?;
    Ok(table)
}

/// The generator for the rows from `first` on.
fn rng(seed: u64, first: usize) -> StdRng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..16].copy_from_slice(&(first as u64).to_le_bytes());
    StdRng::from_seed(key)
}

/// The number of states in a batch.
fn count<C: Codec>(codec: &C, states: &[C::Item]) -> Result<usize> {
    let (items, width) = (states.len(), codec.width());
    let cause = || format!("expected states of {width} entries each, found {items} in all");
    items.is_multiple_of(width).then_some(items / width).ok_or_else(|| Error::input(cause()))
}

/// Decodes the state at a position of a batch. An error names it, unless it is the only one.
fn state_at<C: Codec>(codec: &C, states: &[C::Item], at: usize) -> Result<State<C>> {
    let state = codec.decode(&states[at * codec.width()..][..codec.width()]);
    state.map_err(|error| if states.len() > codec.width() { in_row(error, at) } else { error })
}

fn in_row(error: Error, row: usize) -> Error {
    error.at(&format!("row {row}"), None)
}

/// Makes `count` rows of so many `states` each, as by [`tabulate`].
fn batch<C: Codec>(
    codec: &C,
    count: usize,
    states: usize,
    control: &Control,
    fill: impl Fn(usize, &mut [C::Item]) -> Result<()> + Sync,
) -> Result<Vec<C::Item>> {
    let owned = count.saturating_mul(states).saturating_mul(codec.owned_bytes());
    let room = control.clone().with_memory(control.memory().saturating_sub(owned));
    tabulate(count, states.saturating_mul(codec.width()), &room, &fill)
}

/// A batch of `count` states, each made of its position.
fn states<C: Codec>(
    codec: &C,
    count: usize,
    control: &Control,
    state: impl Fn(usize) -> Result<State<C>> + Sync,
) -> Result<Vec<C::Item>> {
    batch(codec, count, 1, control, |first, rows| {
        let mut rows = (first..).zip(rows.chunks_mut(codec.width()));
        rows.try_for_each(|(at, row)| state(at).map(|state| codec.encode(&state, row)))
    })
}

impl<C: Codec> Bulk<C::Item> for Rows<C> {
    fn width(&self) -> usize {
        self.0.width()
    }

    fn goal(&self) -> Vec<C::Item> {
        let mut row = vec![C::Item::default(); self.width()];
        self.0.encode(&self.0.action().goal(), &mut row);
        row
    }

    fn read(&self, texts: &[String], control: &Control) -> Result<Vec<C::Item>> {
        let place = |error, at| if texts.len() > 1 { in_row(error, at) } else { error };
        states(&*self.0, texts.len(), control, |at| {
            self.0.read(&texts[at]).map_err(|e| place(e, at))
        })
    }

    fn write(&self, states: &[C::Item], control: &Control) -> Result<Vec<String>> {
        let codec = &*self.0;
        tabulate(count(codec, states)?, 1, control, &|first, texts| {
            let mut texts = (first..).zip(texts);
            texts.try_for_each(|(at, text)| {
                state_at(codec, states, at).map(|own| *text = codec.write(&own))
            })
        })
    }

    fn apply(&self, starts: &[C::Item], word: &[Move], control: &Control) -> Result<Vec<C::Item>> {
        let codec = &*self.0;
        let after = |at| play(codec.action(), state_at(codec, starts, at)?, word, control);
        states(codec, count(codec, starts)?, control, after)
    }

    fn neighbours(&self, states: &[C::Item], control: &Control) -> Result<Vec<C::Item>> {
        let codec = &*self.0;
        let moves = codec.action().moves().searched();
        batch(codec, count(codec, states)?, moves.len(), control, |first, rows| {
            for (at, children) in (first..).zip(rows.chunks_mut(moves.len() * codec.width())) {
                let state = state_at(codec, states, at)?;
                for (&m, row) in moves.iter().zip(children.chunks_mut(codec.width())) {
                    codec.encode(codec.action().apply(&state, m).as_ref().unwrap_or(&state), row);
                }
            }
            Ok(())
        })
    }

    fn random_states(&self, count: usize, seed: u64, control: &Control) -> Result<Vec<C::Item>> {
        let codec = &*self.0;
        let draw = codec.sampler(control)?;
        batch(codec, count, 1, control, |first, rows| {
            let rng = &mut rng(seed, first);
            let mut rows = rows.chunks_mut(codec.width());
            rows.try_for_each(|row| draw(rng).map(|state| codec.encode(&state, row)))
        })
    }

    fn walks(
        &self,
        count: usize,
        length: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Vec<C::Item>> {
        let codec = &*self.0;
        let states = length.saturating_add(1);
        batch(codec, count, states, control, |first, walks| {
            let rng = &mut rng(seed, first);
            for rows in walks.chunks_mut(states * codec.width()) {
                let mut walk = walk(codec.action(), rng);
                for part in rows.chunks_mut(TASK_ROWS * codec.width()) {
                    control.check()?;
                    let steps = part.chunks_mut(codec.width()).zip(&mut walk);
                    steps.for_each(|(row, state)| codec.encode(&state, row));
                }
            }
            Ok(())
        })
    }

    fn beam(
        &self,
        start: &[C::Item],
        score: &mut Score<'_, C::Item>,
        options: &BeamOptions,
        control: &Control,
    ) -> Result<Answer> {
        let codec = &*self.0;
        codec.check_unrestricted()?;
        if count(codec, start)? != 1 {
            return Err(Error::input("a beam starts from one state"));
        }
        let mut rows = Vec::new();
        let score = |states: &[State<C>]| {
            rows.resize(states.len() * codec.width(), C::Item::default());
            rows.chunks_mut(codec.width())
                .zip(states)
                .for_each(|(row, own)| codec.encode(own, row));
            score(&rows)
        };
        let word = batch_beam(codec.action(), score, &codec.decode(start)?, options, control)?;
        Ok(Answer::unproved(codec.action().moves(), word))
    }

    fn distances(
        &self,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Box<dyn Distances<C::Item>>> {
        Item::distances(self.0.clone(), options, control)
    }
}
