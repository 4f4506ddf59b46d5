//! Factorials and their quotients, which run to a million bits on the largest puzzles.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

/// So few factors are multiplied one by one.
const RUN: usize = 64;

/// The number of orders of `n` things.
pub fn factorial(n: usize) -> BigUint {
    product(1..n + 1)
}

pub(super) fn binomial(n: usize, k: usize) -> BigUint {
    n.checked_sub(k).map_or(BigUint::ZERO, |rest| multinomial([k, rest]))
}

/// The number of ways to deal things into heaps of these sizes.
pub(super) fn multinomial(heaps: impl IntoIterator<Item = usize>) -> BigUint {
    let mut heaps = heaps.into_iter().sorted_unstable();
    let largest = heaps.next_back().unwrap_or(0);
    let total = largest + heaps.as_slice().iter().sum::<usize>();
    product(largest + 1..total + 1) / heaps.map(factorial).product::<BigUint>()
}

/// By halves, since two numbers of like size multiply in less than quadratic time.
pub(super) fn product(factors: Range<usize>) -> BigUint {
    if factors.len() <= RUN {
        return factors.product();
    }
    let middle = factors.start.midpoint(factors.end);
    product(factors.start..middle) * product(middle..factors.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_agrees_with_multiplying_in_turn() {
        for n in [0, 1, RUN, RUN + 1, 999] {
            assert_eq!(factorial(n), (1..=n).product());
            assert_eq!(
                (0..=n + 1).map(|k| binomial(n, k)).sum::<BigUint>(),
                BigUint::from(1u8) << n
            );
        }
        // The anagrams of MISSISSIPPI.
        assert_eq!(multinomial([1, 4, 4, 2]), 34_650u32.into());
    }
}
