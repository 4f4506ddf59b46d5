//! A state graph as the frontier searches see it: keys in, keys of neighbours out.

use num_bigint::BigUint;

use crate::action::{key_of, push_key};
use crate::index::KeyIndex;
use crate::packed::hash;
use crate::symmetry::orbit;
use crate::{Move, Packed, Ranking, Stop, Symmetry};

const SAMPLE_STEPS: usize = 256;

/// Keys, each made when it is asked for.
pub(crate) type Keys<'a> = Box<dyn Iterator<Item = Vec<u64>> + 'a>;

/// A graph on keys, each of which stands for one or more plain states.
///
/// It is called for whole batches, so the searches take it as `dyn` and are compiled only once. A
/// graph that is slow over a single key keeps to limits of its own, and may stop within a batch.
pub(crate) trait KeyGraph: Sync {
    /// The words in a key.
    fn words(&self) -> usize;

    /// The most neighbours that a key has.
    fn degree(&self) -> usize;

    /// Whether every edge runs both ways.
    fn is_undirected(&self) -> bool;

    /// Appends the neighbours of each of `keys` to `out`.
    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) -> Result<(), Stop>;

    /// The plain states that `keys` stand for.
    fn weigh(&self, keys: &[u64]) -> Result<BigUint, Stop>;

    /// The plain states that `key` stands for.
    fn members(&self, key: &[u64]) -> Keys<'_>;
}

impl dyn KeyGraph + '_ {
    /// The keys met on a fixed walk from `start`. They tell one graph from another.
    pub(super) fn sample(&self, start: &[u64]) -> Result<Vec<u64>, Stop> {
        self.walk(start, SAMPLE_STEPS)
    }

    /// `start`, and the keys after each of the first `steps` of that walk.
    pub(super) fn walk(&self, start: &[u64], steps: usize) -> Result<Vec<u64>, Stop> {
        let mut met = start.to_vec();
        let mut children = Vec::new();
        for step in 0..steps as u64 {
            children.clear();
            self.expand(&met[met.len() - self.words()..], &mut children)?;
            let next = children.chunks(self.words()).min_by_key(|key| hash(&[hash(key), step]));
            met.extend_from_slice(next.unwrap_or(start));
        }
        Ok(met)
    }
}

/// The states in the orbits of `seeds`.
pub(super) fn orbit_keys<'a, A: Packed>(
    action: &'a A,
    symmetry: &'a impl Symmetry<A::State>,
    seeds: Vec<A::State>,
) -> Keys<'a> {
    Box::new(orbit(symmetry, seeds).filter_map(|state| key_of(action, &state)))
}

/// The graph of an action on the canonical forms of a symmetry.
pub(crate) struct Quotient<'a, A, S> {
    action: &'a A,
    /// Left out when it is trivial, so that the action's own batched moves are used.
    symmetry: Option<&'a S>,
    moves: Vec<Move>,
}

impl<'a, A: Packed, S: Symmetry<A::State>> Quotient<'a, A, S> {
    pub(crate) fn new(action: &'a A, symmetry: &'a S) -> Self {
        let symmetry = (!symmetry.generators().is_empty()).then_some(symmetry);
        Self { action, symmetry, moves: action.moves().searched().to_vec() }
    }

    /// The graph on plain states.
    pub(super) fn unreduced(&self) -> Self {
        Self { action: self.action, symmetry: None, moves: self.moves.clone() }
    }

    pub(super) fn is_reduced(&self) -> bool {
        self.symmetry.is_some()
    }

    /// The same graph with its edges turned round, unless a move is one-way.
    pub(crate) fn reversed(&self) -> Option<Self> {
        Some(Self { moves: self.action.moves().undo(&self.moves)?, ..*self })
    }

    pub(crate) fn action(&self) -> &'a A {
        self.action
    }

    /// The key of the class of `state`.
    pub(crate) fn key(&self, state: &A::State) -> Option<Vec<u64>> {
        match self.symmetry {
            Some(symmetry) => key_of(self.action, &symmetry.canonical(state).0),
            None => key_of(self.action, state),
        }
    }

    /// Lifts a path of classes to the moves that follow it from `start`.
    ///
    /// A symmetry takes neighbours to neighbours, so whichever member of a class we stand on has
    /// a neighbour in the next class. No move needs to be conjugated.
    pub(crate) fn lift(&self, start: &A::State, path: &[Vec<u64>]) -> Option<Vec<Move>> {
        let mut state = start.clone();
        let mut word = Vec::new();
        for class in path {
            let leads_on = |&m: &Move| {
                let next = self.action.apply(&state, m)?;
                (self.key(&next).as_ref() == Some(class)).then_some((m, next))
            };
            let (m, next) = self.moves.iter().find_map(leads_on)?;
            word.push(m);
            state = next;
        }
        Some(word)
    }
}

impl<A: Packed, S: Symmetry<A::State>> KeyGraph for Quotient<'_, A, S> {
    fn words(&self) -> usize {
        self.action.key_words()
    }

    fn degree(&self) -> usize {
        self.moves.len()
    }

    fn is_undirected(&self) -> bool {
        self.action.moves().is_undirected()
    }

    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) -> Result<(), Stop> {
        let Some(symmetry) = self.symmetry else {
            self.action.expand(keys, &self.moves, out);
            return Ok(());
        };
        for key in keys.chunks_exact(self.words()) {
            let state = self.action.unpack(key);
            for child in self.moves.iter().filter_map(|&m| self.action.apply(&state, m)) {
                push_key(self.action, &symmetry.canonical(&child).0, out);
            }
        }
        Ok(())
    }

    fn weigh(&self, keys: &[u64]) -> Result<BigUint, Stop> {
        let keys = keys.chunks_exact(self.words());
        let Some(symmetry) = self.symmetry else { return Ok(keys.len().into()) };
        Ok(keys.map(|key| symmetry.orbit_size(&self.action.unpack(key))).sum())
    }

    fn members(&self, key: &[u64]) -> Keys<'_> {
        match self.symmetry {
            Some(symmetry) => orbit_keys(self.action, symmetry, vec![self.action.unpack(key)]),
            None => Box::new(std::iter::once(key.to_vec())),
        }
    }
}

/// A ranking of an action's states, as a numbering of its keys.
pub(super) struct Ranked<'a, A, R> {
    pub(super) action: &'a A,
    pub(super) ranking: R,
}

impl<A: Packed, R: Ranking<A::State>> KeyIndex for Ranked<'_, A, R> {
    fn size(&self) -> u64 {
        self.ranking.size()
    }

    fn rank(&self, key: &[u64]) -> u64 {
        self.ranking.rank(&self.action.unpack(key))
    }

    fn unrank(&self, rank: u64, key: &mut [u64]) {
        let packed = self.action.pack(&self.ranking.unrank(rank), key);
        debug_assert!(packed, "a reachable state has a key");
    }

    fn find(&self, key: &[u64]) -> Option<u64> {
        self.ranking.find(&self.action.unpack(key))
    }

    fn fibre(&self) -> u64 {
        self.ranking.fibre()
    }
}
