//! The laws themselves, each tried on a sample of a given size.

use std::fmt::Debug;
use std::hash::Hash;

use hashbrown::HashSet;
use rand::prelude::*;

use super::Violation;
use crate::action::{key_of, push_key};
use crate::group::random::seeded;
use crate::{Action, Heuristic, Move, Orbit, Packed, Ranking, Symmetry};

/// The most states that each law is tried on.
const SAMPLES: usize = 64;
/// The most moves or group elements tried on each state.
const TRIES: usize = 48;
/// The most states whose distance from the goal is found by a plain search.
const NEARBY: usize = 1 << 12;
/// The work of a glance, in moves tried times the words of a key.
const GLANCE: usize = 1 << 10;

/// The laws on a sample that takes a moment: the larger the states, the fewer of them.
#[derive(Clone, Copy, Debug)]
pub struct Glance {
    samples: usize,
    tries: usize,
    nearby: usize,
    /// The most neighbours whose images under a symmetry are compared.
    images: usize,
}

/// The sample of the functions for tests.
pub(super) const FULL: Glance =
    Glance { samples: SAMPLES, tries: TRIES, nearby: NEARBY, images: usize::MAX };

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(Violation(format!($($message)+)));
        }
    };
}

impl Glance {
    /// A glance at the states of `packed`, unless even one move on one would take too long.
    pub fn at(packed: &impl Packed) -> Option<Self> {
        Self::at_words(packed, packed.key_words())
    }

    /// The same for states of about so many `words`.
    pub(crate) fn at_words(action: &impl Action, words: usize) -> Option<Self> {
        let work = GLANCE / words.max(1);
        let tries = action.moves().searched().len().min(work.isqrt()).clamp(1, TRIES);
        (work > 0).then_some(Self {
            samples: (work / tries).min(SAMPLES),
            tries,
            nearby: work,
            images: work,
        })
    }

    pub(super) fn samples<A: Action>(self, action: &A) -> Vec<A::State> {
        let mut rng = seeded();
        let mut state = action.goal();
        let mut states = Vec::new();
        for _ in 0..self.samples {
            states.push(state.clone());
            for &m in action.moves().searched().sample(&mut rng, 3) {
                state = action.apply(&state, m).unwrap_or(state);
            }
        }
        states
    }

    pub(super) fn action<A: Action>(self, action: &A) -> Result<(), Violation> {
        let moves = action.moves();
        let mut rng = seeded();
        for state in self.samples(action) {
            for &m in moves.searched().sample(&mut rng, self.tries) {
                let name = moves.name(m);
                let after = action.apply(&state, m);
                if let (Some(after), Some(inverse)) = (&after, moves.inverse(m)) {
                    require!(
                        action.apply(after, inverse).as_ref() == Some(&state),
                        "the inverse of {name} does not undo it on {state:?}: \
                     does `apply` handle negative powers, and is the order right?"
                    );
                }
                let steps =
                    vec![Move { power: m.power.signum(), ..m }; m.power.unsigned_abs() as _];
                if let Ok(stepped) = action.replay(&state, &steps) {
                    require!(
                        after == Some(stepped),
                        "{name} is not its generator repeated on {state:?}: does `apply` use the power?"
                    );
                }
                let order = moves.generators()[m.generator as usize].order();
                if let Some(order) = order.filter(|&order| order <= SAMPLES as u64) {
                    let round = action.replay(&state, &vec![m; order as usize]);
                    require!(
                        round.ok().is_none_or(|end| end == state),
                        "{name} made {order} times does not return to {state:?}: is the order right?"
                    );
                }
            }
        }
        Ok(())
    }

    /// As [`packed`](super::packed).
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn packed<A: Packed>(self, packed: &A) -> Result<(), Violation> {
        self.action(packed)?;
        let words = packed.key_words();
        require!(words > 0, "a key has no words");
        let moves: Vec<Move> =
            packed.moves().searched().sample(&mut seeded(), self.tries).copied().collect();
        let mut keys = Vec::new();
        let mut wanted = Vec::new();
        let mut expanded = Vec::new();
        for state in self.samples(packed) {
            let mut key = vec![0; words];
            require!(packed.pack(&state, &mut key), "the reachable state {state:?} has no key");
            require!(
                packed.unpack(&key) == state,
                "{state:?} does not come back from its key: is a field too narrow?"
            );
            keys.extend(key);
            for child in moves.iter().filter_map(|&m| packed.apply(&state, m)) {
                push_key(packed, &child, &mut wanted);
            }
        }
        packed.expand(&keys, &moves, &mut expanded);
        let sorted = |keys| itertools::sorted(<[u64]>::chunks(keys, words));
        require!(
            sorted(&expanded).eq(sorted(&wanted)),
            "`expand` and `apply` give different states"
        );
        Ok(())
    }

    /// As [`ranking`](super::ranking).
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn ranking<A: Action>(
        self,
        action: &A,
        ranking: &impl Ranking<A::State>,
    ) -> Result<(), Violation> {
        for state in self.samples(action) {
            let rank = ranking.rank(&state);
            require!(rank < ranking.size(), "the rank of {state:?} is not below the size");
            require!(
                ranking.unrank(rank) == state,
                "{state:?} does not come back from its rank: do two states share one?"
            );
            let fibre = ranking.fibre();
            if fibre > 1 {
                let next = |rank: u64| rank - rank % fibre + (rank + 1) % fibre;
                let beside = ranking.unrank(next(rank));
                let child = |state, m| action.apply(state, m).map(|child| ranking.rank(&child));
                let mut moves = action.moves().searched().iter();
                require!(
                    moves.all(|&m| child(&state, m).map(next) == child(&beside, m)),
                    "a move does not rotate the fibre of {state:?} whole"
                );
            }
        }
        Ok(())
    }

    /// As [`bound`](super::bound).
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn bound<A, H>(self, action: &A, heuristic: &H) -> Result<(), Violation>
    where
        A: Action,
        H: Heuristic<A::State> + ?Sized,
    {
        let moves = action.moves();
        let goal = action.goal();
        let mut rng = seeded();
        require!(
            heuristic.estimate(&goal) == 0,
            "the bound is not zero at the goal: is it for another?"
        );
        let check = |state: &A::State, length: u32| {
            let estimate = heuristic.estimate(state);
            require!(
                estimate <= length,
                "the bound of {state:?} is {estimate}, but it has a solution of length {length}: \
             does the metric count several steps as one move?"
            );
            Ok(())
        };
        let backwards: Vec<Move> =
            moves.searched().iter().filter_map(|&m| moves.inverse(m)).collect();
        let near = nearby(action, goal.clone(), &backwards, self.nearby);
        near.iter().try_for_each(|(state, distance)| check(state, *distance))?;
        for (start, distance) in near.sample(&mut rng, self.samples) {
            // A walk that never returns to a state gets further for its length.
            let mut state = start.clone();
            let mut visited = HashSet::new();
            for length in (distance + 1..).take(self.samples) {
                let mut before =
                    backwards.sample(&mut rng, self.tries).filter_map(|&m| action.apply(&state, m));
                let Some(next) = before.find(|s| !visited.contains(s)) else { break };
                visited.insert(std::mem::replace(&mut state, next));
                check(&state, length)?;
            }
        }
        if backwards.len() < moves.searched().len() {
            for state in self.samples(action) {
                let ahead = nearby(action, state.clone(), moves.searched(), self.nearby);
                let solved = ahead.iter().find(|(end, _)| *end == goal);
                solved.map_or(Ok(()), |&(_, length)| check(&state, length))?;
            }
        }
        Ok(())
    }

    /// As [`keyed`](super::keyed).
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn keyed<A, H>(self, packed: &A, heuristic: &H) -> Result<(), Violation>
    where
        A: Packed,
        H: Heuristic<A::State> + ?Sized,
    {
        let Some(keyed) = heuristic.keyed() else { return Ok(()) };
        let with_key = |state| Some((key_of(packed, &state)?, state));
        let (keys, states): (Vec<_>, Vec<_>) =
            self.samples(packed).into_iter().filter_map(with_key).unzip();
        let mut estimates = vec![0; states.len()];
        keyed.estimate_keys(&keys.concat(), &mut estimates);
        for (state, estimate) in states.iter().zip(estimates) {
            require!(
                estimate == heuristic.estimate(state),
                "{state:?} and its key have different estimates: do both read the same layout?"
            );
        }
        Ok(())
    }

    /// As [`parity`](super::parity).
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn parity<A: Action>(
        self,
        action: &A,
        parity: impl Fn(&A::State) -> Option<usize>,
    ) -> Result<(), Violation> {
        let moves = action.moves();
        let mut rng = seeded();
        require!(
            parity(&action.goal()).is_none_or(|own| own == 0),
            "the parity is not zero at the goal: is it for another?"
        );
        for state in self.samples(action) {
            let Some(before) = parity(&state) else { continue };
            for &m in moves.searched().sample(&mut rng, self.tries) {
                let after = action.apply(&state, m).and_then(|child| parity(&child));
                require!(
                    after.is_none_or(|after| before + after == 1),
                    "{} does not change the parity of {state:?}: is it an even power?",
                    moves.name(m)
                );
            }
        }
        Ok(())
    }

    pub(super) fn symmetry<State, S>(self, symmetry: &S, states: &[State]) -> Result<(), Violation>
    where
        State: Clone + Eq + Hash + Debug,
        S: Symmetry<State>,
    {
        let generators = symmetry.generators();
        let mut rng = seeded();
        for state in states {
            let (form, mut element) = symmetry.canonical(state);
            require!(
                symmetry.act(state, &element) == form,
                "the element given with the canonical form of {state:?} does not reach it: \
             is it the inverse of the right one?"
            );
            let mut image = form.clone();
            for generator in generators.sample(&mut rng, self.tries) {
                image = symmetry.act(&image, generator);
                element = symmetry.then(&element, generator);
                require!(
                    symmetry.act(state, &element) == image,
                    "a product does not act on {state:?} as its factors do: does `then` swap them?"
                );
                require!(
                    symmetry.act(&image, &symmetry.inverse(&element)) == *state,
                    "the inverse of {element:?} does not undo it"
                );
                require!(
                    symmetry.canonical(&image).0 == form,
                    "{state:?} and {image:?} share an orbit but not a canonical form"
                );
            }
        }
        Ok(())
    }

    /// As [`quotient`](super::quotient).
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn quotient<A: Action, S: Symmetry<A::State>>(
        self,
        action: &A,
        group: &S,
    ) -> Result<(), Violation> {
        let states = self.samples(action);
        self.symmetry(group, &states)?;
        let neighbours = |state: &A::State| -> HashSet<A::State> {
            let others = action.moves().searched().iter().filter_map(|&m| action.apply(state, m));
            others.collect()
        };
        // Each state costs all of the moves, for each generator.
        let generators = group.generators();
        let moves = action.moves().searched().len();
        let afforded = (self.images / (generators.len() * moves).max(1)).min(states.len());
        for element in generators {
            require!(
                group.act(&action.goal(), &element) == action.goal(),
                "{element:?} moves the goal: should it relabel the pieces too?"
            );
            for state in &states[states.len() - afforded..] {
                let mapped =
                    neighbours(state).iter().map(|near| group.act(near, &element)).collect();
                require!(
                    neighbours(&group.act(state, &element)) == mapped,
                    "{element:?} does not keep the neighbours of {state:?}: \
                 do the chosen moves, the metric or a legality rule break the symmetry?"
                );
            }
        }
        Ok(())
    }
}

/// The `most` states that the fewest `moves` make of `start`, each with that number.
fn nearby<A: Action>(
    action: &A,
    start: A::State,
    moves: &[Move],
    most: usize,
) -> Vec<(A::State, u32)> {
    let orbit = Orbit::new(start).nearest(most, |state| {
        let state = state.clone();
        moves.iter().map(move |&m| action.apply(&state, m))
    });
    let distances = orbit.distances().into_iter().map(|distance| distance as u32);
    orbit.into_points().into_iter().zip(distances).collect()
}
