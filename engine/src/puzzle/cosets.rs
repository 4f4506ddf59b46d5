//! The cosets of a subgroup as the states of a puzzle: a step of a method that no colouring tells.
//!
//! Let the moves make the group `G`, and let the subgroup be `H`. A rotation `r` may lie outside `G`, and
//! then moves take the coset `Hx` to `Hr` just if both lie in one double coset `HrG`. That is so if `H`
//! takes `Gx⁻¹` to `Gr⁻¹`, and the orbit of one of those two is nearly always tiny.

use std::sync::OnceLock;

use itertools::Itertools;
use num_bigint::BigUint;
use rand::Rng;

use super::{Puzzle, Reach, State};
use crate::error::SearchError;
use crate::group::Perm;
use crate::group::chain::Chain;
use crate::packed::Layout;
use crate::{Action, Control, Fingerprint, Move, Moves, Orbit, Packed, Stop};

/// The longest orbit that is listed to tell a double coset, and the most ways to hold a puzzle.
const MAX_ORBIT: usize = 1 << 12;

/// The cosets of a subgroup under the moves of a puzzle. A state is a coset's least element.
#[derive(Clone, Debug)]
pub struct Cosets {
    puzzle: Puzzle,
    /// The puzzle with the colouring that comes nearest.
    coloured: Puzzle,
    subgroup: Chain,
    /// That of the moves, which only a state outside their group needs.
    group: OnceLock<Chain>,
    /// The subgroup itself, unless another coset has been made the goal.
    goal: Perm,
    /// A key holds the image of each slot's first point.
    layout: Layout,
    count: BigUint,
    /// That of the puzzle under the subgroup's moves.
    next: Fingerprint,
}

impl Cosets {
    /// The cosets of `subgroup`, which holds the moves of `next` and all that keeps the goal.
    pub(super) fn new(
        puzzle: &Puzzle,
        coloured: Puzzle,
        subgroup: Chain,
        next: &Puzzle,
        control: &Control,
    ) -> Result<Self, Stop> {
        Ok(Self {
            puzzle: puzzle.clone(),
            coloured,
            group: OnceLock::new(),
            goal: subgroup.least_in_coset(Perm::identity(puzzle.points())),
            layout: Layout::new(vec![puzzle.points() as u32; puzzle.size()]),
            count: puzzle.group(control)?.order() / subgroup.order(),
            next: next.fingerprint(),
            subgroup,
        })
    }

    /// The puzzle that these are a step of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// That puzzle with the finest colouring that is the same all over a coset, and with the goal's
    /// colouring for its own.
    pub fn coloured(&self) -> Option<Puzzle> {
        self.coloured.clone().with_goal(&self.coloured.pieces(&self.colouring(&self.goal))).ok()
    }

    /// The number of cosets.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// The same cosets with another as the goal.
    #[must_use]
    pub fn with_goal(self, goal: Perm) -> Self {
        Self { goal, ..self }
    }

    /// The coset that holds a state of the puzzle, which may have been turned by `rotations`.
    ///
    /// # Errors
    /// No rotation of the goal can be reached, or it is too hard to tell which can, or a limit was reached.
    pub fn of(
        &self,
        state: &State,
        rotations: &[Move],
        control: &Control,
    ) -> Result<Perm, SearchError> {
        let coset = |reach: &Reach<'_>| -> Result<Perm, SearchError> {
            let (_, element) = reach.making(state, control)?.ok_or(SearchError::Inconsistent)?;
            Ok(self.subgroup.least_in_coset(element))
        };
        let reach = self.puzzle.reach(control)?;
        let Some(why) = reach.obstacle(state, control)? else { return coset(&reach) };
        let turning = self.puzzle.under(&[self.moves().basic(), rotations].concat())?;
        let turned = turning.reach(control)?;
        if turned.obstacle(state, control)?.is_some() {
            return Err(SearchError::Unreachable(why));
        }
        let coset = coset(&turned)?;
        // Identical pieces may hide which coset the state is in.
        let is_told = turned.stabiliser().order() == reach.stabiliser().order();
        let reaches = if is_told { self.reaches_any(&coset, rotations, control)? } else { None };
        match reaches {
            Some(true) => Ok(coset),
            Some(false) => Err(SearchError::Unreachable(why)),
            None => Err(SearchError::Unsupported(
                "the searched moves cannot solve the state as it is held, and this step takes it no other way",
            )),
        }
    }

    /// Whether moves take a coset to some rotation of the goal, if that can be told of each.
    fn reaches_any(
        &self,
        coset: &Perm,
        rotations: &[Move],
        control: &Control,
    ) -> Result<Option<bool>, Stop> {
        let turns = self.perms(rotations);
        let turned = |goal: &Perm| {
            turns.iter().map(|turn| self.subgroup.least_in_coset(goal.then(turn))).collect_vec()
        };
        let Some(goals) = Orbit::new(self.goal()).whole_within(MAX_ORBIT, turned) else {
            return Ok(None);
        };
        let mut reaches_any = false;
        for goal in goals.points() {
            let Some(reaches) = self.reaches(coset, goal, control)? else { return Ok(None) };
            reaches_any |= reaches;
        }
        Ok(Some(reaches_any))
    }

    /// Whether moves take a coset to `goal`. That is always told of one that came from [`of`](Self::of),
    /// and a rotation of the goal.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn reaches(
        &self,
        coset: &Perm,
        goal: &Perm,
        control: &Control,
    ) -> Result<Option<bool>, Stop> {
        if self.puzzle.group(control)?.contains(&coset.inverse().then(goal)) {
            return Ok(Some(true));
        }
        let group = self.group(control)?;
        let [first, second] = [coset, goal].map(|own| group.least_in_coset(own.inverse()));
        let steps = |own: &Perm| {
            self.subgroup
                .generators()
                .map(|step| group.least_in_coset(own.then(step)))
                .collect_vec()
        };
        let mut tries =
            [1, MAX_ORBIT].into_iter().cartesian_product([(&second, &first), (&first, &second)]);
        Ok(tries.find_map(|(most, (from, to))| {
            Some(Orbit::new(from.clone()).whole_within(most, steps)?.position(to).is_some())
        }))
    }

    fn group(&self, control: &Control) -> Result<&Chain, Stop> {
        if let Some(known) = self.group.get() {
            return Ok(known);
        }
        let moves = self.puzzle.on_points(self.moves().basic());
        Chain::new(self.puzzle.points(), &moves, control).map(|own| self.group.get_or_init(|| own))
    }

    /// One state of a coset, the same each time.
    pub fn member(&self, coset: &Perm) -> State {
        self.puzzle.goal.after(coset, &self.puzzle.slots)
    }

    /// The state of the [coloured](Self::coloured) puzzle that all of a coset's show.
    pub fn colouring(&self, coset: &Perm) -> State {
        self.coloured.goal.after(coset, &self.puzzle.slots)
    }

    /// A coset, each as likely as any other.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn random(&self, rng: &mut (impl Rng + ?Sized), control: &Control) -> Result<Perm, Stop> {
        Ok(self.subgroup.least_in_coset(self.puzzle.group(control)?.random(rng)))
    }

    fn perms(&self, moves: &[Move]) -> Vec<Perm> {
        self.puzzle.on_points(moves).iter().map(|own| own.to_perm(self.puzzle.points())).collect()
    }

    fn write_key(&self, coset: &Perm, key: &mut [u64]) {
        let firsts = (0..self.puzzle.size()).map(|slot| self.puzzle.slots.points_of(slot).start);
        self.layout.pack(firsts.map(|point| coset.image(point) as u32), key);
    }
}

impl Action for Cosets {
    type State = Perm;

    fn moves(&self) -> &Moves {
        &self.puzzle.moves
    }

    fn goal(&self) -> Perm {
        self.goal.clone()
    }

    fn apply(&self, coset: &Perm, m: Move) -> Option<Perm> {
        self.puzzle.effects.get(m.generator as usize)?;
        Some(self.subgroup.least_in_coset(coset.then(&self.perms(&[m])[0])))
    }
}

impl Packed for Cosets {
    fn key_words(&self) -> usize {
        self.layout.words()
    }

    fn pack(&self, coset: &Perm, key: &mut [u64]) -> bool {
        self.write_key(coset, key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Perm {
        let slots = &self.puzzle.slots;
        Perm::trusted(self.layout.unpack(key).flat_map(|first| {
            let points = slots.points_of(slots.slot_at(first as usize));
            (first..points.end as u32).chain(points.start as u32..first)
        }))
    }

    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        let perms = self.perms(moves);
        for coset in keys.chunks_exact(self.key_words()).map(|key| self.unpack(key)) {
            for perm in &perms {
                let start = out.len();
                out.resize(start + self.key_words(), 0);
                self.write_key(&self.subgroup.least_in_coset(coset.then(perm)), &mut out[start..]);
            }
        }
    }

    fn identity(&self) -> Option<Fingerprint> {
        Some(Fingerprint::of(
            [self.puzzle.fingerprint(), self.next].into_iter().flat_map(Fingerprint::words),
        ))
    }
}
