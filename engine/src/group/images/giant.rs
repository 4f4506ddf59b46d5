//! The least arrangements of a giant's pieces: one for each parity and total twist that shows.
//!
//! Where the pieces are read one after another, all but the last two are simply sorted. Stickers may
//! be read in any order, though. So in general each point takes the least colour that still leaves a
//! piece for every slot, which is a question of bipartite matching. Going back on the last choices
//! lists the arrangements in order, until each parity and total twist has been met.

use std::ops::Range;

use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::group::colouring::PieceKinds;
use crate::group::pieces::Orbit;
use crate::group::wreath::{Sums, Wreath};
use crate::{Control, Stop};

/// A slot, and the position of a point among [`Orbit::points`] of it.
type Face = (usize, usize);

#[derive(Clone, Debug)]
pub(super) struct Giant {
    pub(super) orbit: Orbit,
    /// The points that stand for its [sums](Self::sums), on which the group acts by addition.
    pub(super) block: Range<usize>,
    /// The faces in the order of their points.
    by_point: Vec<Face>,
}

/// A piece, by the slot that it starts in, and the twist that it gains.
type Placing = (usize, usize);

/// The least arrangements of one colouring, in order.
pub(super) struct Arrangements<'a> {
    giant: &'a Giant,
    kinds: PieceKinds<u32>,
    /// The faces on which they may differ.
    open: Vec<Face>,
    /// Each, with what it shows on those faces.
    found: Vec<(Wreath, Vec<u32>)>,
    /// The position in `found` for each of the sums that can be told apart.
    ranks: HashMap<(bool, usize), usize>,
}

impl Giant {
    pub(super) fn new(orbit: Orbit, first_point: usize) -> Self {
        let block = first_point..first_point + 2 * orbit.twists;
        let mut giant = Self { orbit, block, by_point: Vec::new() };
        giant.by_point = giant.faces().sorted_by_key(|&face| giant.point(face)).collect();
        giant
    }

    /// The sums that take the block's first point to the one at `position`.
    pub(super) fn sums(&self, position: usize) -> Sums {
        Sums { odd: position >= self.orbit.twists, twist: position % self.orbit.twists }
    }

    /// The position in the block to which `by` takes the one at `position`.
    pub(super) fn add(&self, position: usize, by: Sums) -> usize {
        let (Sums { odd, twist }, twists) = (self.sums(position), self.orbit.twists);
        usize::from(odd != by.odd) * twists + (twist + by.twist) % twists
    }

    /// The arrangements that are least in the order of the points.
    pub(super) fn least(
        &self,
        colours: &[u32],
        control: &Control,
    ) -> Result<Arrangements<'_>, Stop> {
        self.arrange(&self.by_point, colours, control)
    }

    /// Those that are least when read piece by piece.
    pub(super) fn sorted(
        &self,
        colours: &[u32],
        control: &Control,
    ) -> Result<Arrangements<'_>, Stop> {
        self.arrange(&self.faces().collect_vec(), colours, control)
    }

    fn width(&self) -> usize {
        self.orbit.twists * self.orbit.copies.len()
    }

    fn faces(&self) -> impl Iterator<Item = Face> {
        (0..self.orbit.size()).cartesian_product(0..self.width())
    }

    fn point(&self, (slot, face): Face) -> usize {
        let Orbit { twists, copies } = &self.orbit;
        copies[face % copies.len()][slot * twists + face / copies.len()] as usize
    }

    /// The point whose colour a placing shows on one face of any slot.
    fn origin(&self, (piece, turn): Placing, face: usize) -> usize {
        self.point((piece, (face + self.width() - turn * self.orbit.copies.len()) % self.width()))
    }

    fn arrange(
        &self,
        reading: &[Face],
        colours: &[u32],
        control: &Control,
    ) -> Result<Arrangements<'_>, Stop> {
        let size = self.orbit.size();
        let width = self.width();
        let mut wreath = Wreath::identity(&self.orbit);
        let mut pieces = (0..size).collect_vec();
        let pattern = || reading[..width].iter().map(|face| face.1);
        let is_plain =
            |faces: &[Face]| faces.iter().copied().eq(pattern().map(|f| (faces[0].0, f)));
        if reading.chunks(width).all(is_plain) {
            let read = |placing| pattern().map(move |face| colours[self.origin(placing, face)]);
            let compare = |&a: &Placing, &b: &Placing| read(a).cmp(read(b));
            let best = |piece| (0..self.orbit.twists).map(|turn| (piece, turn)).min_by(compare);
            let sorted = (0..size).filter_map(best).sorted_by(compare).collect_vec();
            for (&(piece, turn), faces) in sorted.iter().zip(reading.chunks(width)) {
                wreath.arrows[piece] = (faces[0].0, turn);
            }
            pieces = sorted[size - 2..].iter().map(|placing| placing.0).collect();
        }
        let kinds = PieceKinds::new(&self.orbit, colours);
        let open = (size - pieces.len()) * width;
        let open = reading[open..].to_vec();
        let found = Vec::new();
        let ranks = HashMap::new();
        let mut arrangements = Arrangements { giant: self, kinds, open, found, ranks };
        arrangements.list(wreath, &pieces, colours, control)?;
        Ok(arrangements)
    }
}

impl Arrangements<'_> {
    /// Completes `wreath` by placing `pieces` on the open faces in each way in turn.
    fn list(
        &mut self,
        mut wreath: Wreath,
        pieces: &[usize],
        colours: &[u32],
        control: &Control,
    ) -> Result<(), Stop> {
        let giant = self.giant;
        let twists = self.giant.orbit.twists;
        if pieces.len().pow(2) * twists * 2 * size_of::<Placing>() > control.memory() / 2 {
            return Err(Stop::Memory);
        }
        let slots = self.open.iter().map(|face| face.0).sorted().dedup().collect_vec();
        let mut matching = Matching::new(pieces.len(), twists);
        let wanted = (0..2 * twists).map(|at| self.class(giant.sums(at))).unique().count();
        // For each face that is decided: what its slot allowed before, and how many of those are tried.
        let mut stack = Vec::<(Vec<Placing>, usize)>::new();
        let mut shown = Vec::new();
        while self.found.len() < wanted {
            control.check()?;
            let at = shown.len();
            let (slot, face) = self.open[at];
            let slot = slots.partition_point(|&other| other < slot);
            let colour =
                |&(piece, turn): &Placing| colours[giant.origin((pieces[piece], turn), face)];
            if stack.len() == at {
                stack.push((matching.allowed[slot].drain(..).sorted_by_key(colour).collect(), 0));
            }
            let (before, tried) = &mut stack[at];
            let Some(alike) = before[*tried..].chunk_by(|a, b| colour(a) == colour(b)).next()
            else {
                matching.allowed[slot] = std::mem::take(before);
                stack.pop();
                shown.pop().expect("all the sums are met before the arrangements run out");
                continue;
            };
            *tried += alike.len();
            if matching.confine(slot, alike) {
                shown.push(colour(&alike[0]));
            }
            if shown.len() == self.open.len() {
                for (&slot, (piece, turn)) in slots.iter().zip(matching.placings()) {
                    wreath.arrows[pieces[piece]] = (slot, turn);
                }
                if self.ranks.try_insert(self.class(wreath.sums()), self.found.len()).is_ok() {
                    self.found.push((wreath.clone(), shown.clone()));
                }
                shown.pop();
            }
        }
        Ok(())
    }

    /// What can be seen of some sums.
    fn class(&self, Sums { odd, twist }: Sums) -> (bool, usize) {
        (odd && !self.kinds.has_twins(), twist % self.kinds.modulus())
    }

    /// For each point of the block, the arrangement after the elements that bring it to the first.
    pub(super) fn ranks(&self) -> impl Iterator<Item = usize> {
        let twists = self.giant.orbit.twists;
        (0..2 * twists).map(move |position| {
            let Sums { odd, twist } = self.giant.sums(position);
            self.ranks[&self.class(Sums { odd, twist: (twists - twist) % twists })]
        })
    }

    /// Each point at which two arrangements first differ, with the block coloured by what they show.
    pub(super) fn differences(&self) -> impl Iterator<Item = (usize, Vec<u32>)> {
        let pairs = self.found.iter().tuple_windows();
        let faces = pairs.filter_map(|((_, a), (_, b))| a.iter().zip(b).position(|(a, b)| a != b));
        faces.unique().map(|at| {
            let shown = self.ranks().map(|rank| self.found[rank].1[at]);
            (self.giant.point(self.open[at]), shown.collect())
        })
    }

    /// A way to the least arrangement that has these sums.
    pub(super) fn with(&self, sums: Sums) -> Wreath {
        self.kinds.adjust(self.found[self.ranks[&self.class(sums)]].0.clone(), sums)
    }

    /// The number of ways to move the pieces unseen, evenly and with no twist in total.
    pub(super) fn kernel_order(&self) -> BigUint {
        self.kinds.kernel_order(self.giant.orbit.twists)
    }
}

/// A piece for each slot, from among those that it allows.
struct Matching {
    allowed: Vec<Vec<Placing>>,
    piece_in: Vec<usize>,
    slot_of: Vec<usize>,
}

impl Matching {
    fn new(size: usize, twists: usize) -> Self {
        let allowed = vec![(0..size).cartesian_product(0..twists).collect(); size];
        Self { allowed, piece_in: (0..size).collect(), slot_of: (0..size).collect() }
    }

    fn placings(&self) -> impl Iterator<Item = Placing> {
        let slots = self.allowed.iter().zip(&self.piece_in);
        slots.filter_map(|(allowed, &piece)| allowed.iter().copied().find(|own| own.0 == piece))
    }

    /// Allows only these placings in `slot`, and mends the matching along an alternating cycle.
    /// Returns whether there was one.
    fn confine(&mut self, slot: usize, placings: &[Placing]) -> bool {
        self.allowed[slot] = placings.to_vec();
        let freed = self.piece_in[slot];
        let mut taker = vec![None; self.allowed.len()];
        let mut open = vec![slot];
        while taker[freed].is_none() {
            let Some(needy) = open.pop() else { return false };
            for &(piece, _) in &self.allowed[needy] {
                if taker[piece].is_none() {
                    taker[piece] = Some(needy);
                    open.push(self.slot_of[piece]);
                }
            }
        }
        let mut piece = freed;
        while let Some(to) = taker[piece].take() {
            self.slot_of[piece] = to;
            piece = std::mem::replace(&mut self.piece_in[to], piece);
        }
        true
    }
}
