//! Ranks the ways to lay out pieces of which some are identical.

/// The most slots: their set is one word.
const MAX_SLOTS: usize = 64;

/// `BINOMIAL[k][n]` is n choose k.
static BINOMIAL: [[u64; MAX_SLOTS + 1]; MAX_SLOTS + 1] = {
    let mut table = [[0; MAX_SLOTS + 1]; MAX_SLOTS + 1];
    table[0] = [1; MAX_SLOTS + 1];
    let mut at = 0;
    while at < MAX_SLOTS * MAX_SLOTS {
        let (k, n) = (at / MAX_SLOTS + 1, at % MAX_SLOTS + 1);
        table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
        at += 1;
    }
    table
};

/// A perfect numbering of the arrangements of a multiset in up to 64 slots.
///
/// Each kind of piece in turn picks its slots from those still free, which gives one digit. If the
/// last two kinds have a piece each, the ranks `2r` and `2r + 1` differ by swapping those two, so
/// halving a rank numbers the arrangements of one parity.
///
/// ```
/// use orbitry_engine::index::Arrangements;
///
/// let banana = Arrangements::new([1, 3, 2]).unwrap(); // b, a and n
/// assert_eq!(banana.size(), 60);
/// let mut kinds = [0; 6];
/// banana.unrank(banana.rank([0, 1, 2, 1, 2, 1]), &mut kinds);
/// assert_eq!(kinds, [0, 1, 2, 1, 2, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangements {
    /// For each kind, its pieces and the ways to place them.
    kinds: Vec<(usize, u64)>,
    slots: usize,
    size: u64,
}

impl Arrangements {
    /// For `counts[k]` pieces of kind `k`, unless the kinds or the slots pass 64, or the
    /// arrangements pass 2^64.
    pub fn new(counts: impl IntoIterator<Item = usize>) -> Option<Self> {
        let counts: Vec<usize> = counts.into_iter().collect();
        let slots = counts.iter().try_fold(0usize, |sum, &count| sum.checked_add(count))?;
        let mut free = Some(slots).filter(|&slots| slots.max(counts.len()) <= MAX_SLOTS)?;
        let place = |count: usize| {
            free -= count;
            (count, BINOMIAL[count][free + count])
        };
        let kinds: Vec<_> = counts.into_iter().map(place).collect();
        let size = kinds.iter().try_fold(1u64, |size, &(_, ways)| size.checked_mul(ways))?;
        Some(Self { kinds, slots, size })
    }

    /// The number of arrangements.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The number of the arrangement that has these kinds in its slots.
    ///
    /// # Panics
    /// It may, if they are not an arrangement of this multiset.
    #[inline]
    pub fn rank(&self, kinds: impl IntoIterator<Item = usize>) -> u64 {
        let mut places = [0u64; MAX_SLOTS];
        kinds.into_iter().enumerate().for_each(|(slot, kind)| places[kind] |= 1 << slot);
        let mut rank = 0;
        let mut free = u64::MAX;
        for (&(count, ways), mut own) in
            self.kinds.iter().zip(places).take(self.kinds.len().max(1) - 1)
        {
            let before = free;
            let mut digit = 0;
            free &= !own;
            for row in &BINOMIAL[1..=count] {
                digit += row[(before & !own & own.wrapping_sub(1)).count_ones() as usize];
                own &= own.wrapping_sub(1);
            }
            rank = rank * ways + digit;
        }
        rank
    }

    /// Writes the kind in each slot of the arrangement that has this number.
    ///
    /// # Panics
    /// If `kinds` is shorter than the number of slots.
    pub fn unrank(&self, mut rank: u64, kinds: &mut [usize]) {
        // Last kind first, each is spliced into the arrangement of those after it.
        let mut placed = 0;
        for (kind, &(count, ways)) in self.kinds.iter().enumerate().rev() {
            let mut digit = rank % ways;
            let mut left = count;
            rank /= ways;
            placed += count;
            for slot in (0..placed).rev() {
                if left == 0 {
                    break;
                } else if digit >= BINOMIAL[left][slot] {
                    digit -= BINOMIAL[left][slot];
                    left -= 1;
                    kinds[slot] = kind;
                } else {
                    kinds[slot] = kinds[slot - left];
                }
            }
        }
        debug_assert_eq!(placed, self.slots);
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_rank_is_its_own_arrangement() {
        for counts in [vec![], vec![3], vec![2, 0, 3, 1], vec![1; 5], vec![62, 2]] {
            let index = Arrangements::new(counts.clone()).unwrap();
            let mut kinds = vec![0; counts.iter().sum()];
            for rank in 0..index.size() {
                index.unrank(rank, &mut kinds);
                assert!(
                    (0..counts.len())
                        .all(|k| kinds.iter().positions(|&own| own == k).count() == counts[k])
                );
                assert_eq!(index.rank(kinds.iter().copied()), rank);
            }
        }
        assert_eq!(Arrangements::new([2, 3, 1]).unwrap().size(), 60);
        assert_eq!(Arrangements::new([1; 21]), None);
    }
}
