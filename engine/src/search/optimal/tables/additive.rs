//! An additive bound: each class of moves is bounded with the others free, and the bounds add up.
//!
//! A class needs as many moves as the worst of its [`cuts`] does. The strangers in all of its cuts are
//! counted at once, a byte for each, by adding one entry for every slot. A move changes only its own
//! class's counts, and only by the pieces that it carries, so a child is judged before it is made.

use itertools::Itertools;

use super::PruningTable;
use super::cuts::{self, Class};
use super::profile::Profile;
use crate::packed::Field;
use crate::puzzle::{Puzzle, State};
use crate::search::optimal::children::{Children, Origin, retain};
use crate::{Action, KeyHeuristic};

/// The most slots times pairs of moves, which keeps the set-up to a moment.
const MAX_COMPARED: usize = 1 << 24;
/// The most cuts of a class: the bytes of a vector register.
const CUTS: usize = 16;
/// A move is counted in so many parts, so that a product stands for the division by a capacity.
const PARTS: u16 = 256;

/// The strangers in each cut of a class.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Counts([u8; CUTS]);

impl Counts {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|cut| self.0[cut].wrapping_add(other.0[cut])))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|cut| self.0[cut].wrapping_sub(other.0[cut])))
    }
}

/// What the piece in one slot adds to the counts, by its code.
struct Term {
    field: Field,
    by_code: Vec<Counts>,
}

/// `counts`, with what each of `terms` adds for `key`.
#[inline(always)]
fn add(counts: Counts, terms: &[Term], key: &[u64]) -> Counts {
    terms.iter().fold(counts, |sum, term| sum.plus(term.by_code[term.field.get(key) as usize]))
}

/// The bound of one class.
struct ClassBound {
    /// One for each slot of the core.
    terms: Vec<Term>,
    /// For each cut, the parts of a move that a stranger needs, rounded down.
    shares: [u16; CUTS],
}

impl ClassBound {
    fn new(puzzle: &Puzzle, class: &Class) -> Self {
        let core = puzzle.core();
        let cut = |at: usize| class.cuts.get(at);
        let counts = |slot, code| {
            let is_stranger = |at| cut(at).is_some_and(|cut| cut.is_stranger(puzzle, slot, code));
            Counts(std::array::from_fn(|at| is_stranger(at).into()))
        };
        let term = |slot| Term {
            field: puzzle.layout().field(slot),
            by_code: (0..core.part(slot).codes()).map(|code| counts(slot, code)).collect(),
        };
        let shares = std::array::from_fn(|at| cut(at).map_or(0, |cut| PARTS / cut.capacity as u16));
        Self { terms: (0..core.len()).map(term).collect(), shares }
    }

    /// What taking a piece from one slot to another adds to the counts. Its twist plays no part.
    fn carrying(&self, from: usize, to: usize) -> Term {
        let changes = self.terms[to].by_code.iter().zip(&self.terms[from].by_code);
        let by_code = changes.map(|(after, before)| after.minus(*before)).collect();
        Term { field: self.terms[from].field, by_code }
    }

    #[inline(always)]
    fn counts(&self, key: &[u64]) -> Counts {
        add(Counts::default(), &self.terms, key)
    }

    /// The fewest moves of the class that take so many strangers out.
    #[inline(always)]
    fn moves(&self, counts: Counts) -> u32 {
        let rounded_up = |cut: usize| (u16::from(counts.0[cut]) * self.shares[cut]).div_ceil(PARTS);
        let moves: [u8; CUTS] = std::array::from_fn(|cut| rounded_up(cut) as u8);
        moves.into_iter().fold(0, u8::max).into()
    }

    /// No state's bound is higher.
    fn ceiling(&self) -> u32 {
        let can_count = |term: &&Term, cut: usize| term.by_code.iter().any(|own| own.0[cut] > 0);
        let most = |cut| self.terms.iter().filter(|term| can_count(term, cut)).count() as u8;
        self.moves(Counts(std::array::from_fn(most)))
    }
}

/// What a searched move does to the counts of its class.
#[derive(Default)]
struct Change {
    /// A move of no class changes nothing, and passes for one of the first.
    class: usize,
    terms: Vec<Term>,
}

/// Where a parent stands in one class.
#[derive(Clone, Copy, Default)]
struct Standing {
    counts: Counts,
    /// The moves that the other classes need.
    others: u32,
}

pub(super) struct Additive {
    words: usize,
    classes: Vec<ClassBound>,
    /// One for each searched move.
    changes: Vec<Change>,
    /// With so many moves left, nothing is pruned.
    ceiling: usize,
    profile: Profile,
}

impl Additive {
    /// The bound of `puzzle`, if it has classes to add. One alone is no match for a pattern database.
    pub(super) fn new(puzzle: &Puzzle) -> Option<Self> {
        if puzzle.moves().searched().len().pow(2) * puzzle.core().len() > MAX_COMPARED {
            return None;
        }
        let moves = cuts::slot_moves(puzzle);
        let classes = Some(cuts::classes(puzzle, &moves)).filter(|classes| classes.len() > 1)?;
        let bounds = classes.iter().map(|class| ClassBound::new(puzzle, class)).collect_vec();
        let mut changes = moves.iter().map(|_| Change::default()).collect_vec();
        for (class, (Class { moves: members, .. }, bound)) in
            classes.iter().zip(&bounds).enumerate()
        {
            for &m in members {
                let cycles = moves[m].cycles();
                let terms = cycles.arrows().map(|(from, to)| bound.carrying(from, to)).collect();
                changes[m] = Change { class, terms };
            }
        }
        let ceiling = bounds.iter().map(ClassBound::ceiling).sum::<u32>() as usize;
        let words = puzzle.layout().words();
        let additive =
            Self { words, classes: bounds, changes, ceiling, profile: Profile::default() };
        Some(Self { profile: Profile::new(puzzle, &additive), ..additive })
    }

    /// For each of `parents` in turn, its standing in each class.
    fn standings(&self, parents: &[u64]) -> Vec<Standing> {
        let mut all = vec![Standing::default(); parents.len() / self.words * self.classes.len()];
        let each = all.chunks_exact_mut(self.classes.len());
        for (key, standings) in parents.chunks_exact(self.words).zip(each) {
            let mut total = 0;
            for (class, standing) in self.classes.iter().zip(&mut *standings) {
                standing.counts = class.counts(key);
                standing.others = class.moves(standing.counts);
                total += standing.others;
            }
            standings.iter_mut().for_each(|standing| standing.others = total - standing.others);
        }
        all
    }
}

impl KeyHeuristic for Additive {
    fn estimate_keys(&self, keys: &[u64], estimates: &mut [u32]) {
        for (key, estimate) in keys.chunks_exact(self.words).zip(estimates) {
            *estimate = self.classes.iter().map(|class| class.moves(class.counts(key))).sum();
        }
    }
}

impl PruningTable<State> for Additive {
    fn prune_moves(&self, parents: &[u64], children: &mut Children, depth: usize) {
        if depth >= self.ceiling {
            return;
        }
        let standings = self.standings(parents);
        let positions = children.positions;
        retain(&mut children.alive, |_, child| {
            let Origin { m, parent } = positions.origin(child);
            let Change { class, ref terms } = self.changes[m];
            let Standing { counts, others } = standings[parent * self.classes.len() + class];
            let counts = add(counts, terms, &parents[parent * self.words..][..self.words]);
            (others + self.classes[class].moves(counts)) as usize <= depth
        });
    }

    fn horizon(&self) -> f64 {
        self.profile.horizon
    }

    fn passing(&self, depth: f64) -> f64 {
        self.profile.passing(depth)
    }

    fn bytes(&self) -> usize {
        let of_classes = self.classes.iter().flat_map(|class| &class.terms);
        let terms = of_classes.chain(self.changes.iter().flat_map(|change| &change.terms));
        terms.map(|term| size_of_val(&term.by_code[..])).sum()
    }
}

#[cfg(test)]
mod tests {
    use itertools::{chain, iproduct};

    use super::*;
    use crate::action::key_of;
    use crate::group::Cycles;
    use crate::puzzle::{Motion, Piece, PieceSet};
    use crate::search::optimal::children::Positions;
    use crate::{Metric, Orbit, Packed, laws};

    const METRICS: [Metric; 3] = [Metric::Step, Metric::Turn, Metric::Directed];

    /// A torus with one character of `goal` in each cell. Each shift twists one of its pieces.
    fn torus(columns: usize, goal: &str, twists: usize, metric: Metric) -> Puzzle {
        let size = goal.len();
        let across = (0..size / columns).map(|row| (row * columns..).take(columns).collect_vec());
        let down = (0..columns).map(|column| (column..size).step_by(columns).collect_vec());
        let mut torus = Puzzle::builder().set(PieceSet::new("tiles", size, twists)).metric(metric);
        for (line, name) in chain(across, down).zip('A'..) {
            let twist = (line[0], 1 % twists);
            let shift = Motion::from(Cycles::new([line]).unwrap()).twisting([twist]);
            torus = torus.generator(name, shift);
        }
        torus.goal(goal.chars().map(Piece::new)).build().unwrap()
    }

    fn estimates(additive: &Additive, keys: &[u64]) -> Vec<u32> {
        let mut estimates = vec![0; keys.len() / additive.words];
        additive.estimate_keys(keys, &mut estimates);
        estimates
    }

    #[test]
    fn no_state_of_a_small_torus_is_nearer_than_its_bound() {
        let boards =
            [(3, "abcdef", 2), (4, "abcdefgh", 1), (3, "abbcdddee", 1), (4, "aabbaabbcccc", 1)];
        for ((columns, goal, twists), metric) in iproduct!(boards, METRICS) {
            let torus = torus(columns, goal, twists, metric);
            let backwards = torus.moves().undo(torus.moves().searched()).unwrap();
            let orbit = Orbit::new(key_of(&torus, &torus.goal()).unwrap()[0]).whole(|&key| {
                let mut parents = Vec::new();
                torus.expand(&[key], &backwards, &mut parents);
                parents
            });
            let estimates = estimates(&Additive::new(&torus).unwrap(), orbit.points());
            for (&estimate, distance) in estimates.iter().zip(orbit.distances()) {
                assert!(estimate as usize <= distance, "{goal} in {metric}");
            }
            assert!(estimates.iter().any(|&estimate| estimate >= 3), "{goal} in {metric}");
        }
    }

    #[test]
    fn the_bounds_of_rows_and_of_columns_add_up() {
        for (metric, moves) in METRICS.into_iter().zip([6, 4, 6]) {
            let torus = torus(5, "abcdefghijklmnopqrstuvwxy", 1, metric);
            let word = torus.moves().parse("A2 B F2 G").unwrap();
            let key = key_of(&torus, &torus.replay(&torus.goal(), &word).unwrap()).unwrap();
            assert_eq!(estimates(&Additive::new(&torus).unwrap(), &key), [moves], "{metric}");
        }
    }

    #[test]
    fn children_are_pruned_from_their_parents_as_by_their_own_keys() {
        let boards = [(4, "abcdefghijklmnopqrst", 3), (6, "aaabbbcccdddeeefffggghhh", 1)];
        for ((columns, goal, twists), metric) in iproduct!(boards, METRICS) {
            let torus = torus(columns, goal, twists, metric);
            let additive = Additive::new(&torus).unwrap();
            let states = &laws::samples(&torus)[..32];
            let parents = states.iter().flat_map(|own| key_of(&torus, own).unwrap()).collect_vec();
            let mut keys = Vec::new();
            torus.shift(&parents, |_| true, &mut keys);
            let estimates = estimates(&additive, &keys);
            for depth in 0..=additive.ceiling {
                let mut children = Children {
                    words: additive.words,
                    positions: Positions::new(states.len()),
                    alive: (0..estimates.len() as u32).collect(),
                    ..Children::default()
                };
                additive.prune_moves(&parents, &mut children, depth);
                let within = estimates.iter().positions(|&estimate| estimate as usize <= depth);
                itertools::assert_equal(children.alive, within.map(|child| child as u32));
            }
        }
    }

    #[test]
    fn a_puzzle_whose_classes_confine_no_piece_has_no_bound() {
        let swaps = [[0, 1], [1, 2], [2, 0]].into_iter().zip('A'..);
        let triangle = swaps.fold(Puzzle::builder().slots(3), |triangle, (pair, name)| {
            triangle.generator(name, Cycles::new([pair]).unwrap())
        });
        assert!(Additive::new(&triangle.build().unwrap()).is_none());
    }
}
