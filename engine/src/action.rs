//! What a puzzle must say about itself: its states and what each move does to them.

use std::fmt::Debug;
use std::hash::Hash;

use crate::{Fingerprint, Move, Moves};

/// States, and named moves that act on them.
///
/// A [`Puzzle`](crate::puzzle::Puzzle) is an `Action` already. Implement the trait where moves are
/// not fixed permutations of slots, and test it with [`laws::action`](crate::laws::action).
///
/// ```
/// use orbitry_engine::{Action, Generator, Metric, Move, Moves};
///
/// /// A dial with twelve positions.
/// struct Dial(Moves);
///
/// impl Action for Dial {
///     type State = i32;
///     fn moves(&self) -> &Moves { &self.0 }
///     fn goal(&self) -> i32 { 0 }
///     fn apply(&self, hour: &i32, m: Move) -> Option<i32> {
///         Some((hour + m.power).rem_euclid(12))
///     }
/// }
///
/// let dial = Dial(Moves::new([Generator::cyclic("H", 12)], Metric::Step)?);
/// assert_eq!(dial.replay(&0, &dial.moves().parse("H5 H9")?), Ok(2));
/// # Ok::<(), orbitry_engine::MoveError>(())
/// ```
pub trait Action: Sync {
    /// One position of the puzzle.
    type State: Clone + Eq + Hash + Debug + Send + Sync;

    /// The names of the generators, and the powers of them that a search may use.
    fn moves(&self) -> &Moves;

    /// The solved state.
    fn goal(&self) -> Self::State;

    /// The state after a move, or `None` where the move is illegal.
    ///
    /// The move may be any power of any generator, searched or not. A negative power undoes the
    /// positive one, and is never asked of a [one-way](crate::Generator::one_way) generator.
    fn apply(&self, state: &Self::State, m: Move) -> Option<Self::State>;

    /// The state after a sequence of moves.
    ///
    /// # Errors
    /// The position in `word` of the first illegal move.
    fn replay(&self, state: &Self::State, word: &[Move]) -> Result<Self::State, usize> {
        let mut moves = word.iter().enumerate();
        moves.try_fold(state.clone(), |state, (at, &m)| self.apply(&state, m).ok_or(at))
    }
}

/// An action whose states fit in a fixed number of words, so that billions can be stored.
///
/// A key is the whole state and never a hash of it: this is what makes counts exact.
pub trait Packed: Action {
    /// The number of words in a key: at least one.
    fn key_words(&self) -> usize;

    /// Writes the key of `state` into `key`, which arrives zeroed.
    ///
    /// Returns `false` for a state that has no key. Every state that moves connect to the goal
    /// must have one.
    #[must_use]
    fn pack(&self, state: &Self::State, key: &mut [u64]) -> bool;

    /// The state that has this key.
    fn unpack(&self, key: &[u64]) -> Self::State;

    /// Appends to `out`, in any order, the key of each legal move's result on each of `keys`.
    ///
    /// This is the inner loop of the frontier searches. Override it to move whole batches without
    /// unpacking them.
    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        expand_plainly(self, keys, moves, out);
    }

    /// Stands for all that decides the keys and what each move does. A checkpoint itself records
    /// the goal, and the names of the moves that are searched.
    ///
    /// No sample of states can tell two actions apart. So a search goes on from a checkpoint only if
    /// both have the same identity, and without one it finds the checkpoint's layers again.
    fn identity(&self) -> Option<Fingerprint> {
        None
    }
}

/// What [`Packed::expand`] must agree with: one state and one move at a time.
pub(crate) fn expand_plainly<A>(action: &A, keys: &[u64], moves: &[Move], out: &mut Vec<u64>)
where
    A: Packed + ?Sized,
{
    for key in keys.chunks_exact(action.key_words()) {
        let state = action.unpack(key);
        for child in moves.iter().filter_map(|&m| action.apply(&state, m)) {
            push_key(action, &child, out);
        }
    }
}

/// Appends the key of `state` to `keys`, if it has one.
pub(crate) fn push_key<A: Packed + ?Sized>(action: &A, state: &A::State, keys: &mut Vec<u64>) {
    let start = keys.len();
    keys.resize(start + action.key_words(), 0);
    if !action.pack(state, &mut keys[start..]) {
        keys.truncate(start);
    }
}

/// The key of `state`, if it has one.
pub(crate) fn key_of<A: Packed + ?Sized>(action: &A, state: &A::State) -> Option<Vec<u64>> {
    let mut key = vec![0; action.key_words()];
    action.pack(state, &mut key).then_some(key)
}

/// A guess at how far a state is from the goal, to guide a search. Any closure
/// `Fn(&State) -> u32` is one.
pub trait Heuristic<State>: Send + Sync {
    /// Smaller for states that look nearer to the goal. The unit is the heuristic's own.
    fn estimate(&self, state: &State) -> u32;

    /// The same guess, made from [keys](Packed). An optimal search that is bounded by it makes its
    /// children by [`Packed::expand`], and never unpacks a state.
    fn keyed(&self) -> Option<&dyn KeyHeuristic> {
        None
    }
}

/// A [`Heuristic`] that reads a batch of keys at once, so that its waits for memory can overlap.
/// Test it with [`laws::keyed`](crate::laws::keyed).
pub trait KeyHeuristic: Send + Sync {
    /// Writes the estimate of each of `keys`.
    fn estimate_keys(&self, keys: &[u64], estimates: &mut [u32]);
}

impl<State, F: Fn(&State) -> u32 + Send + Sync> Heuristic<State> for F {
    fn estimate(&self, state: &State) -> u32 {
        self(state)
    }
}
