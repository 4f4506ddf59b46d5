//! A step of a method that no colouring tells, as a model whose states are cosets.

use std::time::Duration;

use num_bigint::BigUint;
use orbitry_engine::group::Perm;
use orbitry_engine::puzzle::{Cosets, Puzzle, State};
use orbitry_engine::search::{SearchError, Short, SolveOptions, bidirectional};
use orbitry_engine::{Action, Control, Fingerprint, Move, Moves, Packed, Stop};
use rand::Rng;

use crate::host::permutation::{Permutation, check_pieces};
use crate::picture::Panel;
use crate::{Instance, Model, Result};

/// The memory for meeting in the middle, which bounds its time to a few seconds: on the keys of a puzzle,
/// and on those of cosets, which are slower.
const MEETING_BYTES: [usize; 2] = [512 << 20, 64 << 20];

pub(crate) struct Step {
    /// The whole puzzle, which reads and draws the states.
    pub(crate) whole: Permutation,
    pub(crate) cosets: Cosets,
}

impl Action for Step {
    type State = Perm;

    fn moves(&self) -> &Moves {
        self.cosets.moves()
    }

    fn goal(&self) -> Perm {
        self.cosets.goal()
    }

    fn apply(&self, coset: &Perm, m: Move) -> Option<Perm> {
        self.cosets.apply(coset, m)
    }
}

impl Packed for Step {
    fn key_words(&self) -> usize {
        self.cosets.key_words()
    }

    fn pack(&self, coset: &Perm, key: &mut [u64]) -> bool {
        self.cosets.pack(coset, key)
    }

    fn unpack(&self, key: &[u64]) -> Perm {
        self.cosets.unpack(key)
    }

    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        self.cosets.expand(keys, moves, out);
    }

    fn identity(&self) -> Option<Fingerprint> {
        self.cosets.identity()
    }
}

impl Model for Step {
    fn read_state(&self, text: &str) -> Result<Perm> {
        let state = self.whole.read_start(self.cosets.puzzle(), 0, text)?;
        check_pieces([(self.cosets.puzzle(), &state)])?;
        Ok(self.cosets.of(&state, &self.whole.rotations(), &Control::default())?)
    }

    fn write_state(&self, coset: &Perm) -> String {
        self.cosets.puzzle().write_state(&self.cosets.member(coset))
    }

    fn draw(&self, coset: &Perm) -> Vec<Panel> {
        self.whole.panels(&self.cosets.colouring(coset)).unwrap_or_default()
    }

    /// The colouring first, and then the few cosets that it leaves together.
    fn construct(
        &self,
        coset: &Perm,
        goal: &Perm,
        control: &Control,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let cosets = &self.cosets.clone().with_goal(goal.clone());
        let colouring = cosets.colouring(coset);
        let exactly = |coset: &Perm| {
            let puzzle = cosets.puzzle();
            let towards = puzzle.clone().with_goal(&puzzle.pieces(&cosets.member(goal))).ok()?;
            any_solution(&towards, &cosets.member(coset), control)
        };
        let both = || {
            let coloured = &cosets.coloured()?;
            let near = meet(coloured, &colouring, MEETING_BYTES[0], control);
            let first = near.or_else(|| any_solution(coloured, &colouring, control))?;
            let coset = cosets.replay(coset, &first).ok()?;
            let rest = meet(cosets, &coset, MEETING_BYTES[1], control).or_else(|| exactly(&coset));
            Some([first, rest?].concat())
        };
        both().map_or_else(|| control.check().map(|()| None), |word| Ok(Some(word)))
    }

    fn obstacle(&self, coset: &Perm, goal: &Perm) -> Option<String> {
        let are_apart = self.cosets.reaches(coset, goal, &Control::default()) == Ok(Some(false));
        are_apart.then(|| "the searched moves cannot solve the puzzle as it is held".to_owned())
    }

    fn group_order(&self) -> Option<BigUint> {
        self.cosets.puzzle().group(&Control::default()).ok().map(|group| group.order())
    }

    fn states(&self, _: &Perm) -> Option<BigUint> {
        Some(self.cosets.count().clone())
    }

    fn random_state(&self, _: &Perm, rng: &mut dyn Rng) -> Option<Perm> {
        self.cosets.random(rng, &Control::default()).ok()
    }
}

fn meet<A: Packed>(
    action: &A,
    start: &A::State,
    bytes: usize,
    control: &Control,
) -> Option<Vec<Move>> {
    bidirectional(action, start, &control.clone().with_memory(bytes.min(control.memory()))).ok()
}

fn any_solution(puzzle: &Puzzle, start: &State, control: &Control) -> Option<Vec<Move>> {
    let options = SolveOptions::default().with_effort(Duration::ZERO);
    let solve = || -> Result<_, SearchError> {
        Short::new(puzzle, &options, control)?.solve(start, control)
    };
    solve().ok().map(|solution| solution.moves)
}
