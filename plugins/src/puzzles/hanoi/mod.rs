//! The Tower of Hanoi, on any number of pegs.
//!
//! The discs on a peg are always in order, so a state is just the peg of each disc. These are bit
//! fields of one integer, smallest disc lowest, and a few word operations find a peg's top disc.

mod construction;

use std::array::from_fn;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::puzzle::Piece;
use orbitry_engine::{
    Action, Control, Fingerprint, Generator, Metric, Move, Moves, Packed, Ranking, Stop, Symmetry,
};
use rand::prelude::*;
use smallvec::SmallVec;

use super::{number, pair};
use crate::picture::{Cell, Panel, Tint};
use crate::{About, Arguments, Error, Instance, Model, Plugin, Result, Shape};

const MAX_PEGS: usize = 16;

type Peg = u8;
/// The peg of each disc.
type Discs = u128;

pub(crate) struct Hanoi;

impl Plugin for Hanoi {
    fn about(&self) -> About {
        About::new("hanoi", "DISCS,PEGS", "AB moves a disc from peg A to B; all end on the last")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (discs, pegs) = pair(arguments);
        let pegs = number("PEGS", pegs, 2..=MAX_PEGS)? as Peg;
        let discs = number("DISCS", discs, 1..=(Discs::BITS / Fields::width(pegs)) as usize)?;
        shape.model(Towers::new(discs as u32, pegs)?)
    }
}

/// Where the discs lie in a state.
#[derive(Clone, Copy)]
struct Fields {
    /// The bits in a field.
    width: u32,
    /// The lowest bit of each field.
    ones: Discs,
}

impl Fields {
    fn width(pegs: Peg) -> u32 {
        (pegs - 1).ilog2() + 1
    }

    fn peg(self, discs: Discs, disc: u32) -> Peg {
        (discs >> (disc * self.width)) as Peg % (1 << self.width)
    }

    /// The lowest bit of each field that holds `peg`.
    fn on(self, discs: Discs, peg: Peg) -> Discs {
        let differences = discs ^ (self.ones * Discs::from(peg));
        (0..self.width).fold(self.ones, |same, bit| same & !(differences >> bit))
    }

    /// Where the field of the top disc on `peg` starts: past every field, if the peg is empty.
    fn top(self, discs: Discs, peg: Peg) -> u32 {
        self.on(discs, peg).trailing_zeros()
    }

    fn fill(self, pegs: impl DoubleEndedIterator<Item = Peg>) -> Discs {
        pegs.rfold(0, |discs, peg| discs << self.width | Discs::from(peg))
    }
}

struct Towers {
    discs: u32,
    pegs: Peg,
    fields: Fields,
    moves: Moves,
    /// The pegs that each generator goes from and to.
    routes: Vec<(Peg, Peg)>,
}

fn letter(peg: Peg) -> char {
    char::from(b'A' + peg)
}

impl Towers {
    fn new(discs: u32, pegs: Peg) -> Result<Self> {
        let width = Fields::width(pegs);
        let fields = Fields { width, ones: (0..discs).map(|disc| 1 << (disc * width)).sum() };
        let routes = (0..pegs).cartesian_product(0..pegs).filter(|(a, b)| a != b).collect_vec();
        let name = |from, to| String::from_iter([letter(from), letter(to)]);
        let generators =
            routes.iter().map(|&(a, b)| Generator::bounded(name(a, b), 1).undone_by(name(b, a)));
        Ok(Self { discs, pegs, fields, moves: Moves::new(generators, Metric::Step)?, routes })
    }

    /// The discs that can ever move. With two pegs the smallest blocks the rest.
    fn mobile(&self) -> u32 {
        if self.pegs == 2 { 1 } else { self.discs }
    }

    /// The fields of the other discs.
    fn stuck(&self, discs: Discs) -> Discs {
        if self.pegs == 2 { discs & !1 } else { 0 }
    }
}

impl Action for Towers {
    type State = Discs;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Discs {
        self.fields.ones * Discs::from(self.pegs - 1)
    }

    fn apply(&self, &discs: &Discs, m: Move) -> Option<Discs> {
        let &(from, to) = self.routes.get(m.generator as usize)?;
        let (from, to) = match m.power {
            0 => return Some(discs),
            1 => (from, to),
            -1 => (to, from),
            // The second disc would land on the first, which is smaller.
            _ => return None,
        };
        let top = self.fields.top(discs, from);
        (top < self.fields.top(discs, to)).then(|| discs ^ (Discs::from(from ^ to) << top))
    }
}

impl Packed for Towers {
    fn key_words(&self) -> usize {
        (self.discs * self.fields.width).div_ceil(u64::BITS) as usize
    }

    fn pack(&self, discs: &Discs, key: &mut [u64]) -> bool {
        for (word, shift) in key.iter_mut().zip([0, u64::BITS]) {
            *word = (discs >> shift) as u64;
        }
        true
    }

    fn unpack(&self, key: &[u64]) -> Discs {
        key.iter().rfold(0, |discs, &word| discs << u64::BITS | Discs::from(word))
    }

    fn identity(&self) -> Option<Fingerprint> {
        Some(Fingerprint::named("hanoi", [self.discs.into(), self.pegs.into()]))
    }
}

impl Model for Towers {
    fn read_state(&self, text: &str) -> Result<Discs> {
        let peg = |piece: &Piece| {
            let found = piece.to_string();
            let named = |&peg: &Peg| found.to_ascii_uppercase().chars().eq([letter(peg)]);
            (0..self.pegs).find(named).ok_or_else(|| {
                let discs = self.discs;
                let last = letter(self.pegs - 1);
                Error::input(format!("expected {discs} pegs from A to {last}, found `{found}`"))
            })
        };
        let wanted = self.discs as usize;
        let pegs: Vec<Peg> = Piece::read_all(text, wanted).iter().map(peg).try_collect()?;
        if pegs.len() != wanted {
            let found = pegs.len();
            return Err(Error::input(format!("expected {wanted} pegs, one a disc, found {found}")));
        }
        Ok(self.fields.fill(pegs.into_iter()))
    }

    fn write_state(&self, discs: &Discs) -> String {
        (0..self.discs).map(|disc| letter(self.fields.peg(*discs, disc))).join(" ")
    }

    /// A column for each peg.
    fn draw(&self, &discs: &Discs) -> Vec<Panel> {
        let height = self.discs as usize;
        let pegs = usize::from(self.pegs);
        let mut cells = vec![Cell::default(); height * pegs];
        let mut tops = vec![height; pegs];
        for disc in (0..height).rev() {
            let peg = usize::from(self.fields.peg(discs, disc as u32));
            tops[peg] -= 1;
            cells[tops[peg] * pegs + peg] = Cell::new(disc + 1, Tint::spread(disc, height));
        }
        vec![Panel::new(pegs, cells)]
    }

    fn construct(
        &self,
        &start: &Discs,
        &goal: &Discs,
        _: &Control,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let pegs = |discs| (0..self.discs).map(|disc| self.fields.peg(discs, disc)).collect_vec();
        let routes = construction::solve(&pegs(start), &pegs(goal), self.pegs, Moves::MAX_LENGTH);
        let generator = |route| Some(Move::new(self.routes.binary_search(&route).ok()?, 1));
        Ok(routes.and_then(|routes| routes.into_iter().map(generator).collect()))
    }

    /// Two pegs are alike if the goal leaves both empty and swapping them keeps the moves.
    fn symmetry(&self, moves: &Moves, &goal: &Discs) -> impl Symmetry<Discs> {
        let single = moves.searched().iter().filter(|m| m.power == 1);
        let routes = single.map(|m| self.routes[m.generator as usize]).collect_vec();
        let alike = |a, b| {
            let swap = |peg| [(a, b), (b, a)].iter().find(|s| s.0 == peg).map_or(peg, |s| s.1);
            routes.iter().all(|&(from, to)| routes.contains(&(swap(from), swap(to))))
        };
        let mut classes: Vec<Class> = Vec::new();
        for peg in (0..self.pegs).filter(|&peg| self.fields.on(goal, peg) == 0) {
            match classes.iter_mut().find(|class| alike(class[0], peg)) {
                Some(class) => class.push(peg),
                None => classes.push(Class::from_slice(&[peg])),
            }
        }
        classes.retain(|class| class.len() > 1);
        SparePegs { fields: self.fields, classes }
    }

    fn ranking(&self, _goal: &Discs) -> Option<impl Ranking<Discs>> {
        u64::from(self.pegs).checked_pow(self.discs).map(|size| Numeral { towers: self, size })
    }

    fn obstacle(&self, &discs: &Discs, &goal: &Discs) -> Option<String> {
        let blocked = self.stuck(discs) != self.stuck(goal);
        blocked.then(|| "on two pegs only the smallest disc can move".to_owned())
    }

    fn states(&self, _goal: &Discs) -> Option<BigUint> {
        Some(BigUint::from(self.pegs).pow(self.mobile()))
    }

    fn random_state(&self, &goal: &Discs, rng: &mut dyn Rng) -> Option<Discs> {
        let pegs = (0..self.mobile()).map(|_| rng.random_range(0..self.pegs));
        Some(self.fields.fill(pegs) | self.stuck(goal))
    }
}

/// A state read as a number whose digits are pegs.
struct Numeral<'a> {
    towers: &'a Towers,
    size: u64,
}

impl Ranking<Discs> for Numeral<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn rank(&self, state: &Discs) -> u64 {
        let Towers { discs, pegs, fields: Fields { width, .. }, .. } = *self.towers;
        let peg = |disc| (state >> (disc * width)) as u64 % (1 << width);
        (0..discs).rfold(0, |rank, disc| rank * u64::from(pegs) + peg(disc))
    }

    fn unrank(&self, mut rank: u64) -> Discs {
        let Towers { discs, pegs, fields: Fields { width, .. }, .. } = *self.towers;
        let mut state = 0;
        for disc in 0..discs {
            state |= Discs::from(rank % u64::from(pegs)) << (disc * width);
            rank /= u64::from(pegs);
        }
        state
    }
}

/// Pegs that may be permuted freely, in increasing order.
type Class = SmallVec<[Peg; MAX_PEGS]>;
/// The peg that each peg's discs go to.
type Renaming = [Peg; MAX_PEGS];

/// The symmetric groups on some classes of pegs.
struct SparePegs {
    fields: Fields,
    classes: Vec<Class>,
}

/// The renaming that takes the first peg of each pair to the second, and fixes the rest.
fn renaming(pairs: impl IntoIterator<Item = (Peg, Peg)>) -> Renaming {
    let mut images = from_fn(|peg| peg as Peg);
    pairs.into_iter().for_each(|(peg, image)| images[usize::from(peg)] = image);
    images
}

impl Symmetry<Discs> for SparePegs {
    type Element = Renaming;

    fn generators(&self) -> Vec<Renaming> {
        let neighbours = self.classes.iter().flat_map(|class| class.iter().tuple_windows());
        neighbours.map(|(&a, &b)| renaming([(a, b), (b, a)])).collect()
    }

    fn act(&self, &discs: &Discs, images: &Renaming) -> Discs {
        self.classes.iter().flatten().fold(discs, |image, &peg| {
            image ^ (self.fields.on(discs, peg) * Discs::from(peg ^ images[usize::from(peg)]))
        })
    }

    fn then(&self, first: &Renaming, second: &Renaming) -> Renaming {
        first.map(|peg| second[usize::from(peg)])
    }

    fn inverse(&self, &images: &Renaming) -> Renaming {
        renaming(images.into_iter().zip(0..))
    }

    /// Puts the pegs of each class in the order of their top discs.
    fn canonical(&self, &discs: &Discs) -> (Discs, Renaming) {
        let images = renaming(self.classes.iter().flat_map(|class| {
            let mut sorted = Class::from_slice(class);
            sorted.sort_unstable_by_key(|&peg| self.fields.top(discs, peg));
            sorted.into_iter().zip(class.iter().copied())
        }));
        (self.act(&discs, &images), images)
    }

    /// Only the empty pegs of a class look the same.
    fn orbit_size(&self, &discs: &Discs) -> BigUint {
        let arrangements = |class: &Class| {
            let empty = class.iter().filter(|&&peg| self.fields.on(discs, peg) == 0).count();
            (empty as u64 + 1..=class.len() as u64).product::<u64>()
        };
        self.classes.iter().map(arrangements).product::<u64>().into()
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;

    use super::*;
    use crate::puzzles::tests::check_orbit;

    #[test]
    fn towers_and_their_spare_pegs_obey_the_laws() {
        for (discs, pegs) in [(1, 2), (128, 2), (5, 3), (64, 4), (42, 5), (32, 16)] {
            let towers = Towers::new(discs, pegs).unwrap();
            let goal = towers.goal();
            let spare = towers.symmetry(towers.moves(), &goal);
            laws::packed(&towers).unwrap();
            laws::quotient(&towers, &spare).unwrap();
            assert_eq!(spare.generators().len(), usize::from(pegs) - 2);
            for state in laws::samples(&towers) {
                assert_eq!(towers.read_state(&towers.write_state(&state)).unwrap(), state);
            }
        }
    }

    #[test]
    fn towers_are_ranked_perfectly_while_the_ranks_fit_a_word() {
        for (discs, pegs) in [(1, 2), (63, 2), (5, 3), (40, 3), (31, 4), (27, 5), (15, 16)] {
            let towers = Towers::new(discs, pegs).unwrap();
            let goal = towers.goal();
            let ranking = towers.ranking(&goal).unwrap();
            laws::ranking(&towers, &ranking).unwrap();
            if pegs > 2 {
                assert_eq!(towers.states(&goal), Some(ranking.size().into()));
            }
        }
        let towers = Towers::new(32, 4).unwrap();
        assert!(towers.ranking(&towers.goal()).is_none());
    }

    #[test]
    fn other_moves_and_goals_leave_fewer_pegs_alike() {
        let towers = Towers::new(3, 5).unwrap();
        for (list, goal, swaps) in [("EA,EB,EC,CD", "EEE", 1), ("EA,EB,EC,ED", "AEE", 2)] {
            let basic = towers.moves.parse_list(list).unwrap();
            let moves = towers.moves.select(Some(&basic), Metric::Step).unwrap();
            let goal = towers.read_state(goal).unwrap();
            assert_eq!(towers.symmetry(&moves, &goal).generators().len(), swaps);
        }
    }

    #[test]
    fn counts_and_draws_agree_with_search() {
        for (pegs, goal) in [(2, "bab"), (3, "CCC"), (5, "A E B")] {
            check_orbit(&Towers::new(3, pegs).unwrap(), goal);
        }
    }
}
