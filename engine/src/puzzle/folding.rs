//! Canonical forms of keys under a listed group of symmetries, all tried at once.
//!
//! A *fact* is a code in a slot. A symmetry permutes the facts, and so does inversion. Give each fact
//! a random 16-bit weight, and a state the sum of the weights of its facts. The sums of all of a
//! state's images are then one vector: the sum of a row of a table for each fact. The canonical form
//! is the image with the least sum, and only that image is built. Ties, which mean a symmetric state
//! or a rare collision, are settled by comparing whole keys.
//!
//! Every symmetry fixes the goal, so the facts that a state shares with the goal are left out.

use fearless_simd::{Level, dispatch, prelude::*, u16x16};
use itertools::{Itertools, izip};

use super::symmetries::Listed;
use super::{Core, Puzzle};
use crate::packed::{Layout, hash};

/// The sums in a vector.
const LANES: usize = 16;
/// The most words of a key that is built in vector registers, and a mask for each of them.
const WIDE: usize = 8;
const ONE_HOT: [[u64; WIDE]; WIDE] = {
    let mut masks = [[0; WIDE]; WIDE];
    let mut word = 0;
    while word < WIDE {
        masks[word][word] = u64::MAX;
        word += 1;
    }
    masks
};

type Sums = [u16; LANES];

pub(crate) struct Folding {
    layout: Layout,
    goal: Vec<u64>,
    /// For each slot, its first fact and the goal's code.
    slots: Vec<(u32, u32)>,
    /// For each fact, the word of the goal's key that it changes, and how.
    changes: Vec<(usize, u64)>,
    /// The image of each fact, by symmetry. With inversion, the inverted images follow.
    images: Vec<u32>,
    order: usize,
    /// A spare bit of a key's last word, if there is one. It is set in the forms that no symmetry
    /// fixes, which are nearly all, so that weighing them takes no work.
    asymmetric: u64,
    /// The weights of those images, by fact. Spare lanes repeat the identity's.
    weights: Vec<Sums>,
    /// The image of each fact under inversion alone, if that is used.
    inverses: Option<Vec<u32>>,
}

/// Space for one thread to work in.
struct Scratch {
    facts: Vec<u32>,
    sums: Vec<Sums>,
    rival: Vec<u64>,
}

/// The number of facts of a core.
pub(crate) fn facts(core: &Core) -> usize {
    core.parts.iter().map(|part| part.slots.len() * part.codes() as usize).sum()
}

impl Folding {
    /// Folds by `group`, which starts with the identity, and by inversion too if `invert` is set.
    pub(crate) fn new(puzzle: &Puzzle, group: &[Listed], invert: bool) -> Self {
        let core = puzzle.core();
        let layout = puzzle.layout();
        let codes = puzzle.goal_codes();
        let mut goal = vec![0; layout.words()];
        layout.pack(codes.iter().copied(), &mut goal);
        let all = core.facts().collect_vec();
        let firsts = all.iter().positions(|&(_, code)| code == 0).map(|fact| fact as u32);
        let slots = firsts.zip(codes.iter().copied()).collect_vec();
        let number = |(slot, code): (usize, u32)| slots[slot].0 + code;
        let change = |&(slot, code): &(usize, u32)| {
            let field = layout.field(slot);
            (field.word as usize, u64::from(code ^ codes[slot]) << field.shift)
        };

        let mapped = group.iter().cartesian_product(&all);
        let mut images =
            mapped.map(|(s, &(slot, code))| number(s.image(core, slot, code))).collect_vec();
        let inverses =
            invert.then(|| all.iter().map(core.inversion(&codes)).map(number).collect_vec());
        if let Some(inverses) = &inverses {
            images.extend(images.iter().map(|&fact| inverses[fact as usize]).collect_vec());
        }
        let order = group.len() << usize::from(invert);
        let weight = |symmetry: usize, fact: usize| {
            let symmetry = if symmetry < order { symmetry } else { 0 };
            (hash(&[images[symmetry * all.len() + fact].into()]) >> 48) as u16
        };
        let rows = (0..all.len()).cartesian_product((0..order).step_by(LANES));
        let weights =
            rows.map(|(fact, first)| std::array::from_fn(|l| weight(first + l, fact))).collect();
        let changes = all.iter().map(change).collect();
        Self {
            layout: layout.clone(),
            goal,
            slots,
            changes,
            images,
            order,
            asymmetric: layout.spare_bit(),
            weights,
            inverses,
        }
    }

    /// The bytes of the tables, for so many facts and symmetries.
    pub(crate) fn bytes(facts: usize, order: usize) -> usize {
        facts * (order * 4 + order.next_multiple_of(LANES) * 2 + 36)
    }

    /// The number of images of a state, with inversion.
    pub(crate) fn order(&self) -> usize {
        self.order
    }

    pub(crate) fn inverts(&self) -> bool {
        self.inverses.is_some()
    }

    /// Replaces each of `keys` by its canonical form.
    pub(crate) fn fold(&self, keys: &mut [u64]) {
        self.fold_each(Level::new(), keys, &mut self.scratch());
    }

    /// Returns the number of symmetries that fix the last key.
    fn fold_each(&self, level: Level, keys: &mut [u64], scratch: &mut Scratch) -> usize {
        let mut fixing = 1;
        dispatch!(level, simd => for key in keys.chunks_exact_mut(self.goal.len()) {
            let (facts, first, tied) = self.lightest(simd, key, scratch);
            fixing = self.settle(facts, first, tied, key, scratch);
            key[key.len() - 1] |= if fixing == 1 { self.asymmetric } else { 0 };
        });
        fixing
    }

    /// The states in the classes of `keys`.
    pub(crate) fn weigh(&self, keys: &[u64]) -> u128 {
        let scratch = &mut self.scratch();
        let mut form = self.goal.clone();
        let mut total = 0;
        for key in keys.chunks_exact(self.goal.len()) {
            let mut fixing = 1;
            if key[key.len() - 1] & self.asymmetric == 0 {
                form.copy_from_slice(key);
                fixing = self.fold_each(Level::new(), &mut form, scratch);
            }
            total += if fixing == 1 { self.order } else { self.order / fixing } as u128;
        }
        total
    }

    /// Appends the inverse of each of `keys` to `out`, if inversion is used.
    pub(crate) fn invert(&self, keys: &[u64], out: &mut Vec<u64>) {
        let Some(inverses) = &self.inverses else { return };
        let scratch = &mut self.scratch();
        for key in keys.chunks_exact(self.goal.len()) {
            let facts = self.read(key, &mut scratch.facts);
            self.build(inverses, &scratch.facts[..facts], &mut scratch.rival);
            out.extend_from_slice(&scratch.rival);
        }
    }

    /// The images of `key`, with repeats.
    pub(crate) fn class(&self, key: &[u64]) -> Vec<Vec<u64>> {
        let scratch = &mut self.scratch();
        let facts = self.read(key, &mut scratch.facts);
        let image = |symmetry| {
            self.build(self.map(symmetry), &scratch.facts[..facts], &mut scratch.rival);
            scratch.rival.clone()
        };
        (0..self.order).map(image).collect()
    }

    fn scratch(&self) -> Scratch {
        let sums = vec![[0; LANES]; self.order.div_ceil(LANES)];
        Scratch { facts: vec![0; self.slots.len() + 1], sums, rival: self.goal.clone() }
    }

    #[inline(always)]
    fn map(&self, symmetry: usize) -> &[u32] {
        &self.images[symmetry * self.changes.len()..][..self.changes.len()]
    }

    /// Lists the facts of `key` that are not the goal's, and counts them.
    #[inline(always)]
    fn read(&self, key: &[u64], facts: &mut [u32]) -> usize {
        let mut count = 0;
        for (code, &(first, solved)) in self.layout.unpack(key).zip(&self.slots) {
            facts[count] = first + code;
            count += usize::from(code != solved);
        }
        count
    }

    #[inline(always)]
    fn build(&self, map: &[u32], facts: &[u32], key: &mut [u64]) {
        let changes = facts.iter().map(|&fact| self.changes[map[fact as usize] as usize]);
        // Short keys are built in registers, so that no change waits for the store before it.
        match (key, &self.goal[..]) {
            ([word], &[goal]) => *word = changes.fold(goal, |word, change| word ^ change.1),
            ([low, high], &[goal_low, goal_high]) => {
                let mut all = 0;
                let mut second = 0;
                for (word, change) in changes {
                    (all, second) = (all ^ change, second ^ change & (word as u64).wrapping_neg());
                }
                (*low, *high) = (goal_low ^ all ^ second, goal_high ^ second);
            }
            (key, goal) if goal.len() <= WIDE => {
                let mut words = [0; WIDE];
                for (word, change) in changes {
                    let masks = &ONE_HOT[word % WIDE];
                    words.iter_mut().zip(masks).for_each(|(own, mask)| *own ^= change & mask);
                }
                izip!(key, goal, words).for_each(|(own, goal, change)| *own = goal ^ change);
            }
            (key, goal) => {
                key.copy_from_slice(goal);
                changes.for_each(|(word, change)| key[word] ^= change);
            }
        }
    }

    /// Works out the sums of `key`. Returns the number of its facts, the first symmetry with the
    /// least sum, and whether another ties with it.
    #[inline(always)]
    fn lightest<S: Simd>(
        &self,
        simd: S,
        key: &[u64],
        scratch: &mut Scratch,
    ) -> (usize, usize, bool) {
        let count = self.read(key, &mut scratch.facts);
        let facts = &scratch.facts[..count];
        let vectors = scratch.sums.len();
        let mut least = u16x16::splat(simd, u16::MAX);
        for (at, sums) in (0..).step_by(6).zip(scratch.sums.chunks_mut(6)) {
            least = least.min(match sums.len() {
                1 => self.add::<S, 1>(simd, facts, vectors, at, sums),
                2 => self.add::<S, 2>(simd, facts, vectors, at, sums),
                3 => self.add::<S, 3>(simd, facts, vectors, at, sums),
                4 => self.add::<S, 4>(simd, facts, vectors, at, sums),
                5 => self.add::<S, 5>(simd, facts, vectors, at, sums),
                _ => self.add::<S, 6>(simd, facts, vectors, at, sums),
            });
        }
        let least = u16x16::splat(simd, least.reduce_min());
        let mut first = 0;
        let mut ties = 0;
        for (vector, sums) in scratch.sums.iter().enumerate().rev() {
            let real = (1 << (self.order - vector * LANES).min(LANES)) - 1;
            let equal = u16x16::from_slice(simd, sums).simd_eq(least).to_bitmask() & real;
            first =
                if equal == 0 { first } else { vector * LANES + equal.trailing_zeros() as usize };
            ties += equal.count_ones();
        }
        (count, first, ties > 1)
    }

    /// Fills `N` vectors of sums, from the one `at`, and returns their least in each lane.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(
        &self,
        simd: S,
        facts: &[u32],
        vectors: usize,
        at: usize,
        out: &mut [Sums],
    ) -> u16x16<S> {
        let mut sums = [u16x16::splat(simd, 0); N];
        for &fact in facts {
            for (sum, row) in
                sums.iter_mut().zip(&self.weights[fact as usize * vectors + at..][..N])
            {
                *sum += u16x16::from_slice(simd, row);
            }
        }
        let mut least = sums[0];
        for (sum, out) in sums.into_iter().zip(out) {
            sum.store_slice(out);
            least = least.min(sum);
        }
        least
    }

    /// Builds the canonical form after [`lightest`](Self::lightest), and counts the symmetries that
    /// give it.
    #[inline(always)]
    fn settle(
        &self,
        facts: usize,
        first: usize,
        tied: bool,
        form: &mut [u64],
        scratch: &mut Scratch,
    ) -> usize {
        let facts = &scratch.facts[..facts];
        let sums = scratch.sums.as_flattened();
        self.build(self.map(first), facts, form);
        let mut fixing = 1;
        if tied {
            for symmetry in (first + 1..self.order).filter(|&s| sums[s] == sums[first]) {
                self.build(self.map(symmetry), facts, &mut scratch.rival);
                fixing += usize::from(scratch.rival == form);
                if *scratch.rival < *form {
                    form.copy_from_slice(&scratch.rival);
                    fixing = 1;
                }
            }
        }
        fixing
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::action::push_key;
    use crate::group::Cycles;
    use crate::{Control, laws};

    #[test]
    fn every_vector_width_picks_one_member_of_each_class() {
        let swap = |at: usize| Cycles::new([[at, (at + 1) % 19]]).unwrap();
        let ring = (0..19)
            .fold(Puzzle::builder().slots(19), |b, at| b.generator(format!("S{at}"), swap(at)));
        let ring = ring.build().unwrap();
        let folding =
            Folding::new(&ring, &ring.symmetries(&Control::default()).unwrap().listed(99), true);
        for state in laws::samples(&ring) {
            let mut key = Vec::new();
            push_key(&ring, &state, &mut key);
            let class = folding.class(&key);
            assert_eq!(folding.weigh(&key), class.iter().unique().count() as u128);
            let [wide, narrow] = [Level::new(), Level::baseline()].map(|level| {
                let mut forms = class.concat();
                folding.fold_each(level, &mut forms, &mut folding.scratch());
                forms.chunks(key.len()).all_equal_value().unwrap().to_vec()
            });
            assert_eq!(wide, narrow);
            assert!(class.contains(&folding.class(&wide)[0]));
        }
    }
}
