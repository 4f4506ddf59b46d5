//! A step of a method: the goal is every state that some moves can solve.
//!
//! Those states are a subgroup's, and the states of the step are its cosets. Most often the subgroup is
//! all that keeps its own orbits, so the step is the same puzzle with a coarser goal. Otherwise, as
//! with the half turns of a cube, the step is a puzzle of [`Cosets`].

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rand::Rng;

use super::{Piece, Puzzle, Reach, State};
use crate::error::SearchError;
use crate::group::Perm;
use crate::group::chain::Chain;
use crate::packed::Layout;
use crate::{Action, Control, Fingerprint, Metric, Move, Moves, Packed, Stop};

/// What [`Puzzle::until`] makes of a puzzle.
#[derive(Clone, Debug)]
pub enum Until {
    /// The puzzle with pieces made identical and twists freed.
    Coloured(Box<Puzzle>),
    /// No colouring tells the subgroup's states from all others.
    Cosets(Box<Cosets>),
}

/// The cosets of a subgroup under the moves of a puzzle. A state is a coset's least element.
#[derive(Clone, Debug)]
pub struct Cosets {
    puzzle: Puzzle,
    /// The puzzle with the colouring that comes nearest.
    coloured: Puzzle,
    subgroup: Chain,
    /// The subgroup itself, unless another coset has been made the goal.
    goal: Perm,
    /// A key holds the image of each slot's first point.
    layout: Layout,
    count: BigUint,
    /// That of the puzzle under the subgroup's moves.
    next: Fingerprint,
}

impl Puzzle {
    /// The step that ends at any state that `moves` can solve.
    ///
    /// ```
    /// use orbitry_engine::group::Cycles;
    /// use orbitry_engine::puzzle::{Puzzle, Until};
    /// use orbitry_engine::{Action, Control};
    ///
    /// let ring = Puzzle::builder()
    ///     .slots(5)
    ///     .generator("L", Cycles::new([0..5])?)
    ///     .generator("X", Cycles::new([0..2])?)
    ///     .build()?;
    /// let step = ring.until(&ring.moves().parse("L")?, &Control::default())?;
    /// assert!(matches!(step, Until::Cosets(necklaces) if *necklaces.count() == 24u8.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those states are not the cosets of a subgroup, which takes rules or identical pieces, or a
    /// limit was reached.
    pub fn until(&self, moves: &[Move], control: &Control) -> Result<Until, SearchError> {
        let refused = SearchError::Unsupported;
        if self.has_rules() {
            return Err(refused("under rules, the states that some moves solve form no subgroup"));
        }
        let next = self.under(moves)?;
        let all = [self.moves.basic(), moves].concat();
        let whole = self.under(&all)?;
        let reach = whole.reach(control)?;
        let solved = next.reach(control)?.states();
        // With the goal's own twists, a label means the same in the step as in the whole puzzle.
        let coloured = self.coloured_by_orbits(&next, |slot| self.goal.cells[slot].twist.into());
        let coloured = coloured.ok_or(SearchError::Inconsistent)?;
        if coloured.under(&all)?.reach(control)?.states() * &solved == reach.states() {
            return Ok(Until::Coloured(coloured.into()));
        }

        let order = self.group(control)?.order();
        if order != whole.group(control)?.order() {
            return Err(refused("the searched moves cannot make these: search them too"));
        }
        let unseen = reach.stabiliser().generators().map(|element| element.cycles());
        let generators = next.on_points(moves).into_iter().chain(unseen).collect_vec();
        let subgroup = Chain::new(self.points(), &generators, control)?;
        if subgroup.order() != solved * reach.stabiliser().order() {
            return Err(refused(
                "with these identical pieces, the states that the moves solve form no subgroup",
            ));
        }
        let layout = Layout::new(vec![self.points() as u32; self.size()]);
        let count = order / subgroup.order();
        let puzzle = self.clone();
        let goal = subgroup.least_in_coset(Perm::identity(self.points()));
        let next = next.fingerprint();
        Ok(Until::Cosets(Cosets { puzzle, coloured, subgroup, goal, layout, count, next }.into()))
    }

    fn under(&self, moves: &[Move]) -> Result<Self, SearchError> {
        let other = self.clone().with_moves(Some(moves), Metric::Step);
        other.map_err(|_| SearchError::Unsupported("there are too many moves"))
    }

    /// The classes of points that the moves join.
    pub(crate) fn orbits(&self) -> UnionFind<usize> {
        let mut classes = UnionFind::new(self.points());
        for cycles in self.on_points(self.moves.basic()) {
            cycles.arrows().for_each(|(point, image)| _ = classes.union(point, image));
        }
        classes
    }

    /// For each point, the least that the moves of `next` join it to, or that looks alike in the goal.
    pub(crate) fn classes_under(&self, next: &Self) -> Vec<usize> {
        let mut classes = next.orbits();
        for (point, alike) in self.goal_colours().into_iter().enumerate() {
            classes.union(point, alike);
        }
        let roots = classes.into_labeling();
        let mut least = vec![0; roots.len()];
        roots.iter().enumerate().rev().for_each(|(point, &root)| least[root] = point);
        roots.into_iter().map(|root| least[root]).collect()
    }

    /// The same puzzle with its pieces told apart only as far as the moves of `next` keep them so.
    /// The first piece of each kind gets the twist that `twist_at` gives for its slot.
    pub(crate) fn coloured_by_orbits(
        &self,
        next: &Self,
        twist_at: impl Fn(usize) -> usize,
    ) -> Option<Self> {
        let classes = self.classes_under(next);
        let pieces = (0..self.size()).map(|slot| {
            let own = &classes[self.slots.points_of(slot)];
            // A piece is named after its least class, and is twisted by as much as that lies along.
            let twist = own.iter().position_min().unwrap_or(0);
            let first = self.slots.slot_at(own[twist]);
            let twist = (twist + twist_at(first)) % own.len();
            Piece::new(self.goal.label(first)).twisted(twist).modulo(own.iter().unique().count())
        });
        self.clone().with_goal(&pieces.collect_vec()).ok()
    }
}

impl Cosets {
    /// The puzzle that these are a step of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// That puzzle with the finest colouring that is the same all over a coset, and with the colouring
    /// of `goal` as its own.
    pub fn coloured_towards(&self, goal: &Perm) -> Option<Puzzle> {
        self.coloured.clone().with_goal(&self.coloured.pieces(&self.colouring(goal))).ok()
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
    /// The state is unreachable, or identical pieces hide how it was turned, or a limit was reached.
    pub fn of(
        &self,
        state: &State,
        rotations: &[Move],
        control: &Control,
    ) -> Result<Perm, SearchError> {
        let coset = |reach: &Reach<'_>| {
            let (_, element) = reach.making(state, control)?.ok_or(SearchError::Inconsistent)?;
            Ok(self.subgroup.least_in_coset(element))
        };
        let reach = self.puzzle.reach(control)?;
        let Some(why) = reach.obstacle(state, control)? else { return coset(&reach) };
        let turning = self.puzzle.under(&[self.moves().basic(), rotations].concat())?;
        let turned = turning.reach(control)?;
        if turned.obstacle(state, control)?.is_some() {
            return Err(SearchError::Unreachable(why));
        } else if turned.stabiliser().order() != reach.stabiliser().order() {
            return Err(SearchError::Unsupported(
                "with these identical pieces, the step needs the puzzle held as its goal is",
            ));
        }
        coset(&turned)
    }

    /// Whether no moves can take a coset to `goal`, since a rotation has set them apart. Where
    /// rotations change the moves' group, it sees only what the colouring shows.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn are_apart(&self, coset: &Perm, goal: &Perm, control: &Control) -> Result<bool, Stop> {
        let group = self.puzzle.group(control)?;
        let back = coset.inverse();
        let stays = |m: &Perm| group.contains(&coset.then(m).then(&back));
        if group.contains(&back.then(goal)) {
            return Ok(false);
        } else if self.perms(self.moves().basic()).iter().all(stays) {
            return Ok(true);
        }
        let Some(coloured) = self.coloured_towards(goal) else { return Ok(false) };
        Ok(coloured.reach(control)?.obstacle(&self.colouring(coset), control)?.is_some())
    }

    /// One state of a coset, the same each time.
    pub fn member(&self, coset: &Perm) -> State {
        self.puzzle.goal.after(coset, &self.puzzle.slots)
    }

    /// The state of the [coloured](Self::coloured_towards) puzzle that all of a coset's show.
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
        let halves = |Fingerprint(own)| [own as u64, (own >> u64::BITS) as u64];
        Some(Fingerprint::of([self.puzzle.fingerprint(), self.next].into_iter().flat_map(halves)))
    }
}
