//! The symmetries of a puzzle, found from its moves, goal and rules alone.
//!
//! They are the automorphisms of its `diagram`. A symmetry fixes the goal, so what it does to the
//! reachable states is settled by what it does to the moves' `effects`. Those that fix every effect
//! do nothing, and are divided out.

mod diagram;
mod effects;
mod forms;
mod images;
mod legality;
mod listed;
mod subgroup;

use std::cmp::Ordering;
use std::sync::OnceLock;

use itertools::Itertools;
use num_bigint::BigUint;

use self::diagram::Diagram;
pub(crate) use self::listed::Listed;
use self::subgroup::Subgroup;
use super::core::Core;
use super::{Puzzle, State};
use crate::group::graph::Automorphisms;
use crate::group::{Images, Perm};
use crate::{Control, Stop, Symmetry};

/// Trying every element beats labelling a graph up to about this order.
const TABLE_ORDER: usize = 1 << 13;
/// The most points in all the elements that are tried.
const TABLE_POINTS: usize = 1 << 21;

/// The rotations, mirrors and recolourings of a puzzle: the ways to rearrange its slots and twists
/// that keep the set of searched moves, the rules, and the goal up to the names of its pieces.
///
/// They keep each state's distance from the goal. As a [`Symmetry`] they rename the goal's pieces, so
/// they act only on states that [have those](Puzzle::has_goals_pieces), and panic on any other. For
/// other colourings, see [`least`](Self::least).
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
///
/// let ring = Puzzle::builder()
///     .slots(5)
///     .generator("L", "(1 2 3 4 5)".parse::<Cycles>()?)
///     .generator("X", "(1 2)".parse::<Cycles>()?)
///     .build()?;
/// // The mirror that swaps 1 and 2 keeps X, and turns L into L'.
/// assert_eq!(ring.symmetries(&Control::default())?.order(), 2u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Symmetries<'a> {
    puzzle: &'a Puzzle,
    core: &'a Core,
    diagram: Diagram,
    group: Automorphisms,
    /// The part of `group` that is meant, unless it is all.
    subgroup: Option<Subgroup>,
    /// The automorphisms that fix every reachable state.
    idle: Automorphisms,
    /// Effects that only those fix.
    base: Vec<usize>,
    /// Every element, if canonical forms are found by trying them all.
    table: OnceLock<Option<Vec<Listed>>>,
    /// The images of colourings that are only carried from slot to slot, if they can be.
    carrying: OnceLock<Option<Images>>,
}

/// One of the [`Symmetries`] of a puzzle, which tell what it does to the [slots](Symmetries::slots)
/// and to the [moves](Symmetries::moves). It has a meaning for that puzzle only.
///
/// Two are equal if they move and twist all pieces alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automorphism(pub(crate) Perm);

impl Puzzle {
    /// Whether `state` has the goal's pieces, each in an orbit where the goal has it, and agrees with
    /// the goal where no move reaches. Those are the states that the [`Symmetries`] act on.
    pub fn has_goals_pieces(&self, state: &State) -> bool {
        self.core().encode(self, state).is_some()
    }

    /// Finds every symmetry.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn symmetries(&self, control: &Control) -> Result<Symmetries<'_>, Stop> {
        control.check()?;
        let core = self.core();
        let diagram = Diagram::new(self, core, control)?;
        let group = diagram.graph.automorphisms(control)?;
        let (idle, base) = diagram.graph.stabiliser(diagram.effects.clone(), control)?;
        let (table, carrying) = Default::default();
        Ok(Symmetries {
            puzzle: self,
            core,
            diagram,
            group,
            subgroup: None,
            idle,
            base,
            table,
            carrying,
        })
    }
}

impl Symmetries<'_> {
    /// The number of symmetries that differ on the states that the puzzle's group reaches.
    /// Inversion is not counted.
    pub fn order(&self) -> BigUint {
        match &self.subgroup {
            Some(subgroup) => subgroup.order.clone(),
            None => self.group.order() / self.idle.order(),
        }
    }

    /// The number of automorphisms of the diagram, with those that fix every reachable state.
    fn order_on_diagram(&self) -> BigUint {
        self.subgroup.as_ref().map_or_else(|| self.group.order(), |own| own.group.order())
    }

    /// Automorphisms of the diagram that generate the group.
    fn on_diagram(&self) -> &[Perm] {
        self.subgroup.as_ref().map_or(self.group.generators(), |own| &own.generators)
    }

    /// Whether each state has an inverse at the same distance. That takes distinct pieces, twists
    /// that all count alike, no rule, and the inverse of each move among the moves.
    pub fn allows_inversion(&self) -> bool {
        let distinct = self.diagram.legend.colours == self.core.points();
        distinct && !self.puzzle.has_rules() && self.diagram.closed_under_inverse
    }

    /// Every element of a large subgroup of at most `limit`, the whole group if it fits, with the
    /// identity first. No two act alike on the reachable states, where they are closed under
    /// products.
    pub(crate) fn listed(&self, limit: usize) -> Vec<Listed> {
        let acts = |g: &&Perm| self.base.iter().any(|&effect| g.image(effect) != effect);
        let acting = self.on_diagram().iter().filter(acts).collect_vec();
        let elements = listed::subgroup(&acting, &self.base, self.core.points(), limit);
        elements.iter().map(|element| self.list(element)).collect()
    }

    /// The identity, and then the symmetries that do `others` to the core's points, if all are ones.
    pub(crate) fn relisted(&self, others: &[Perm]) -> Option<Vec<Listed>> {
        let identity = Perm::identity(self.core.points());
        let all = [&identity].into_iter().chain(others);
        all.map(|own| self.extension(own).map(|_| self.list(own))).collect()
    }

    /// The canonical form of a state of the core under the whole group, and the size of its orbit.
    pub(crate) fn canonical_codes(
        &self,
        codes: &[u32],
        control: &Control,
    ) -> Result<(Vec<u32>, BigUint), Stop> {
        self.canonise(codes, |_| (), control)
    }

    /// The same, and tells `witness` an element that reaches the form.
    fn canonise(
        &self,
        codes: &[u32],
        witness: impl FnOnce(&Perm),
        control: &Control,
    ) -> Result<(Vec<u32>, BigUint), Stop> {
        let Some(table) = self.table() else {
            if self.subgroup.is_some() {
                return self.canonise_by_orbit(codes, witness, control);
            }
            // Canonical labels order the vertices alike all over an orbit, and so pick an element.
            let graph = self.diagram.with_state(self.core, codes);
            let (own, labels) = graph.canonical(control)?;
            let element = self.list(&self.group.least(&labels).inverse());
            witness(element.points());
            return Ok((element.act(self.core, codes).collect(), self.group.order() / own.order()));
        };
        let mut form = codes.to_vec();
        let mut best = &table[0];
        let mut ties = 1;
        for element in &table[1..] {
            match element.act(self.core, codes).cmp(form.iter().copied()) {
                Ordering::Less => {
                    form.clear();
                    form.extend(element.act(self.core, codes));
                    (best, ties) = (element, 1);
                }
                Ordering::Equal => ties += 1,
                Ordering::Greater => {}
            }
        }
        witness(best.points());
        Ok((form, (table.len() / ties).into()))
    }

    /// The list leaves out what fixes the reachable states, so it serves for all states only if
    /// that fixes the others too.
    fn table(&self) -> Option<&[Listed]> {
        let table = self.table.get_or_init(|| {
            let limit = TABLE_ORDER.min(TABLE_POINTS / self.core.points().max(1));
            let mut left_out = self.idle.generators().iter();
            let idle = |generator| self.list(generator).is_idle(self.core);
            (self.order() <= limit.into() && left_out.all(idle)).then(|| self.listed(limit))
        });
        table.as_deref()
    }

    fn encode(&self, state: &State) -> Vec<u32> {
        let codes = self.core.encode(self.puzzle, state);
        codes.expect("the symmetries act only on states that have the goal's pieces")
    }

    fn on_points(&self, automorphism: &Perm) -> Perm {
        Perm::trusted((0..self.core.points()).map(|point| automorphism.image(point) as u32))
    }

    /// Writes out an automorphism of the diagram, of which only the points are needed.
    fn list(&self, automorphism: &Perm) -> Listed {
        Listed::new(self.core, &self.diagram.legend, self.on_points(automorphism))
    }
}

impl Symmetry<State> for Symmetries<'_> {
    type Element = Automorphism;

    fn generators(&self) -> Vec<Automorphism> {
        self.on_diagram().iter().map(|g| Automorphism(self.on_points(g))).collect()
    }

    fn known_order(&self) -> Option<BigUint> {
        Some(self.order())
    }

    fn act(&self, state: &State, Automorphism(points): &Automorphism) -> State {
        let Self { puzzle, core, .. } = *self;
        assert_eq!(points.degree(), core.points(), "the symmetry belongs to another puzzle");
        core.decode(puzzle, &self.list(points).act(core, &self.encode(state)).collect_vec())
    }

    fn then(&self, first: &Automorphism, second: &Automorphism) -> Automorphism {
        Automorphism(first.0.then(&second.0))
    }

    fn inverse(&self, element: &Automorphism) -> Automorphism {
        Automorphism(element.0.inverse())
    }

    fn canonical(&self, state: &State) -> (State, Automorphism) {
        let mut element = Perm::identity(self.core.points());
        let witness = |points: &Perm| element.clone_from(points);
        let found = self.canonise(&self.encode(state), witness, &Control::default());
        let (form, _) = found.expect("no limit is set");
        (self.core.decode(self.puzzle, &form), Automorphism(element))
    }

    fn orbit_size(&self, state: &State) -> BigUint {
        let form = self.canonical_codes(&self.encode(state), &Control::default());
        form.expect("no limit is set").1
    }
}
