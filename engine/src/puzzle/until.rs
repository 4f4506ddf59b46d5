//! A step of a method: the goal is every state that some moves can solve.
//!
//! Those states are a subgroup's, and the states of the step are its cosets. Most often the subgroup is
//! all that keeps its own orbits, so the step is the same puzzle with a coarser goal. Otherwise, as
//! with the half turns of a cube, the step is a puzzle of [`Cosets`].

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::{Cosets, Piece, Puzzle};
use crate::error::SearchError;
use crate::group::chain::Chain;
use crate::{Control, Metric, Move};

/// What [`Puzzle::until`] makes of a puzzle.
#[derive(Clone, Debug)]
pub enum Until {
    /// The puzzle with pieces made identical and twists freed.
    Coloured(Box<Puzzle>),
    /// No colouring tells the subgroup's states from all others.
    Cosets(Box<Cosets>),
}

impl Puzzle {
    /// The step that ends at any state that `moves` can solve. A colouring stands for it only if it
    /// tells those states from all others that the searched moves, these and some `others` can make.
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
    /// let step = ring.until(&ring.moves().parse("L")?, &[], &Control::default())?;
    /// assert!(matches!(step, Until::Cosets(necklaces) if *necklaces.count() == 24u8.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those states are not the cosets of a subgroup, which takes rules or identical pieces, or a
    /// limit was reached.
    pub fn until(
        &self,
        moves: &[Move],
        others: &[Move],
        control: &Control,
    ) -> Result<Until, SearchError> {
        let refused = SearchError::Unsupported;
        if self.has_rules() {
            return Err(refused("under rules, the states that some moves solve form no subgroup"));
        }
        let next = self.under(moves)?;
        let all = [self.moves.basic(), moves].concat();
        let whole = self.under(&all)?;
        let solved = next.reach(control)?.states();
        // With the goal's own twists, a label means the same in the step as in the whole puzzle.
        let coloured = self.coloured_by_orbits(&next, |slot| self.goal.cells[slot].twist.into());
        let coloured = coloured.ok_or(SearchError::Inconsistent)?;
        let turning = [&all, others].concat();
        let turned = self.under(&turning)?;
        let turned = turned.reach(control)?;
        if coloured.under(&turning)?.reach(control)?.states() * &solved == turned.states() {
            return Ok(Until::Coloured(coloured.into()));
        }

        let reach = whole.reach(control)?;
        if self.group(control)?.order() != whole.group(control)?.order() {
            return Err(refused("the searched moves cannot make these: search them too"));
        }
        if turned.stabiliser().order() != reach.stabiliser().order() {
            return Err(refused(
                "in this step, identical pieces hide what the unsearched moves do",
            ));
        }
        let unseen = reach.stabiliser().generators().map(|element| element.cycles());
        let generators = next.on_points(moves).into_iter().chain(unseen).collect_vec();
        let subgroup = Chain::new(self.points(), &generators, control)?;
        if subgroup.order() != solved * reach.stabiliser().order() {
            return Err(refused(
                "with these identical pieces, the states that the moves solve form no subgroup",
            ));
        }
        Ok(Until::Cosets(Cosets::new(self, coloured, subgroup, &next, control)?.into()))
    }

    pub(super) fn under(&self, moves: &[Move]) -> Result<Self, SearchError> {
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
