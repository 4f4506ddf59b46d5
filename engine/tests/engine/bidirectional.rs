use std::convert::Infallible;

use itertools::Itertools;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{Puzzle, State};
use orbitry_engine::search::{
    BfsOptions, Guided, SearchError, Short, SolveOptions, bfs_with, bidirectional,
};
use orbitry_engine::{Action, Control, Generator, Metric, Move, Moves, Packed};
use orbitry_engine::{Symmetry, laws};
use rand::prelude::*;

use crate::common::{distances, layers, random_puzzle, scrambled};

#[test]
fn shortest_lengths_agree_with_the_naive_search() {
    let rng = &mut StdRng::seed_from_u64(3);
    let control = &Control::default();
    for _ in 0..150 {
        let puzzle = random_puzzle(rng);
        let start = scrambled(&puzzle, rng);
        let found = bidirectional(&puzzle, &start, control).ok().map(|word| word.len());
        assert_eq!(found, distances(&puzzle, start).get(&puzzle.goal()).copied(), "{puzzle:?}");
    }
}

/// Conjugation by a dihedral group, which is not abelian and so shows a swapped product.
#[derive(Clone)]
struct Dihedral<'a>(&'a Puzzle, Vec<Perm>);

impl Symmetry<State> for Dihedral<'_> {
    type Element = Perm;

    fn generators(&self) -> Vec<Perm> {
        self.1.clone()
    }

    fn act(&self, state: &State, by: &Perm) -> State {
        let old = self.0.pieces(state);
        let back = by.inverse();
        let label =
            |slot| by.image(old[back.image(slot)].label().parse::<usize>().unwrap() - 1) + 1;
        self.0.read_state(&(0..old.len()).map(label).join(" ")).unwrap()
    }

    fn then(&self, first: &Perm, second: &Perm) -> Perm {
        first.then(second)
    }

    fn inverse(&self, element: &Perm) -> Perm {
        element.inverse()
    }

    fn canonical(&self, state: &State) -> (State, Perm) {
        let images = self.1.iter().map(|element| (self.act(state, element), element.clone()));
        images.min_by_key(|(image, _)| self.0.write_state(image)).unwrap()
    }
}

/// The puzzle, as an action that tells the solver of this symmetry.
impl Action for Dihedral<'_> {
    type State = State;

    fn moves(&self) -> &Moves {
        self.0.moves()
    }

    fn goal(&self) -> State {
        self.0.goal()
    }

    fn apply(&self, state: &State, m: Move) -> Option<State> {
        self.0.apply(state, m)
    }
}

impl Packed for Dihedral<'_> {
    fn key_words(&self) -> usize {
        self.0.key_words()
    }

    fn pack(&self, state: &State, key: &mut [u64]) -> bool {
        self.0.pack(state, key)
    }

    fn unpack(&self, key: &[u64]) -> State {
        self.0.unpack(key)
    }
}

impl Guided for Dihedral<'_> {
    fn with_goal(&self, _: State) -> Self {
        unreachable!("only an optimal search asks")
    }

    fn symmetry(&self) -> impl Symmetry<State> {
        self.clone()
    }
}

#[test]
fn a_quotient_counts_plain_states_and_lifts_shortest_paths() {
    const N: usize = 6;
    let swap = |at: usize| Cycles::new([[at, (at + 1) % N]]).unwrap();
    let ring =
        (0..N).fold(Puzzle::builder().slots(N), |b, at| b.generator(format!("S{at}"), swap(at)));
    let ring = ring.build().unwrap();
    let control = &Control::default();
    let element = |(shift, sign)| Perm::new((0..N).map(|slot| (slot * sign + shift) % N)).unwrap();
    let group = Dihedral(&ring, (0..N).cartesian_product([1, N - 1]).map(element).collect());
    laws::quotient(&ring, &group).unwrap();

    let growth =
        bfs_with(&ring, &group, None::<&Infallible>, &BfsOptions::default(), control).unwrap();
    assert_eq!(growth.layers, layers(&ring));
    let classes = distances(&ring, ring.goal()).into_keys().map(|state| group.canonical(&state).0);
    assert_eq!(growth.stored.iter().sum::<u64>(), classes.unique().count() as u64);

    let mut solver = Short::guided(&group, &SolveOptions::default()).unwrap();
    let rng = &mut StdRng::seed_from_u64(4);
    let distances = distances(&ring, ring.goal());
    for start in (0..20).map(|_| scrambled(&ring, rng)) {
        assert_eq!(solver.solve(&start, control).unwrap().moves.len(), distances[&start]);
    }
}

/// A number that may be halved if it is even, or lowered by three.
struct Countdown(Moves);

impl Action for Countdown {
    type State = u64;

    fn moves(&self) -> &Moves {
        &self.0
    }

    fn goal(&self) -> u64 {
        1
    }

    fn apply(&self, &n: &u64, m: Move) -> Option<u64> {
        if m.generator == 0 { n.is_multiple_of(2).then_some(n / 2) } else { n.checked_sub(3) }
    }
}

impl Packed for Countdown {
    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, &n: &u64, key: &mut [u64]) -> bool {
        key[0] = n;
        true
    }

    fn unpack(&self, key: &[u64]) -> u64 {
        key[0]
    }
}

#[test]
fn one_way_moves_are_searched_from_the_state_alone() {
    let game = Countdown(Moves::new(["H", "T"].map(Generator::one_way), Metric::Step).unwrap());
    let solve = |n| bidirectional(&game, &n, &Control::default());
    assert_eq!(solve(100).unwrap().len(), distances(&game, 100)[&1]);
    assert!(matches!(solve(99), Err(SearchError::Unreachable(_))));
}
