//! Sets of choices, as bits.

use smallvec::{SmallVec, smallvec};

/// A bit for each choice. Those of a 16 × 16 board need no heap.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bits(SmallVec<[u64; 4]>);

impl Clone for Bits {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.resize(source.0.len(), 0);
        self.0.copy_from_slice(&source.0);
    }
}

impl Bits {
    /// The set of some `members`, among so many `choices`.
    pub(super) fn new(choices: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut bits = Self(smallvec![0; choices.div_ceil(64)]);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub(super) fn words(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn contains(&self, choice: usize) -> bool {
        self.0[choice / 64] >> (choice % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn insert(&mut self, choice: usize) {
        self.0[choice / 64] |= 1 << (choice % 64);
    }

    #[inline]
    pub(super) fn remove(&mut self, choice: usize) {
        self.0[choice / 64] &= !(1 << (choice % 64));
    }

    #[inline]
    pub(super) fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(word, &bits)| members(word, bits))
    }

    #[inline]
    pub(super) fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    #[inline]
    pub(super) fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= !other);
    }

    /// The number of members that the two share.
    #[inline]
    pub(super) fn common(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }
}

/// A set that never changes, as its words that are not zero, each after its position.
#[derive(Clone, Debug)]
pub(super) struct SparseBits(SmallVec<[(usize, u64); 2]>);

impl SparseBits {
    /// From members that are in order.
    pub(super) fn new(members: &[usize]) -> Self {
        let word = |run: &[usize]| (run[0] / 64, run.iter().map(|own| 1u64 << (own % 64)).sum());
        Self(members.chunk_by(|a, b| a / 64 == b / 64).map(word).collect())
    }

    /// The number of its members in `set`.
    #[inline]
    pub(super) fn common(&self, set: &Bits) -> usize {
        let set = &set.0[..];
        self.0.iter().map(|&(word, bits)| (set[word] & bits).count_ones() as usize).sum()
    }

    /// Those members.
    #[inline]
    pub(super) fn within<'a>(&'a self, set: &'a Bits) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(word, bits)| members(word, set.0[word] & bits))
    }

    #[inline]
    pub(super) fn remove_from(&self, set: &mut Bits) {
        self.0.iter().for_each(|&(word, bits)| set.0[word] &= !bits);
    }
}

#[inline]
fn members(word: usize, bits: u64) -> impl Iterator<Item = usize> {
    let rests = itertools::iterate(bits, |rest| rest & rest.wrapping_sub(1));
    rests.take_while(|&rest| rest != 0).map(move |rest| 64 * word + rest.trailing_zeros() as usize)
}
