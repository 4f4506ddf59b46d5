//! Recognises the orbits on which a group does everything that parity and total twist allow.
//!
//! An orbit of `n` pieces with `k` twists is a *giant* if the group holds every element that moves
//! nothing else, permutes the orbit evenly and twists it by zero in total. Four kinds of witness,
//! looked for among random elements, prove that:
//!
//! 1. A cycle of prime length between `n / 2` and `n - 3`. By Jordan's theorem the slots then get
//!    the whole alternating group.
//! 2. For each prime factor of `k`, a power that fixes the slots and twists two pieces differently
//!    modulo that prime. Its commutators with the alternating group give all twists of sum zero.
//! 3. For each other giant, an element whose orders on the two orbits' slots differ. Simple factors
//!    that are pairwise unlinked are independent, by Scott's lemma.
//! 4. A power that fixes every orbit that is not a giant, and moves this one's slots.
//!
//! By 3 and 4 a normal subgroup covers the alternating group and only twists the other giants. Its
//! derived subgroup leaves them alone, and by 2 it holds the twists. An orbit whose witnesses are
//! not found goes to the stabiliser chain, which is slower but as exact.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::pieces::Orbit;
use super::wreath::Wreath;
use super::{Cycles, Perm, random};
use crate::{Control, Stop};

/// Jordan's theorem has no prime to offer for fewer slots.
const LEAST: usize = 8;
/// Elements are drawn in rounds until every orbit is settled. One in twenty is a Jordan witness at
/// worst, so all the rounds miss a giant less than once in ten thousand.
const ROUND: usize = 24;
const ROUNDS: usize = 8;

/// A number as the exponent of each of its primes.
type Factors = BTreeMap<usize, u32>;

fn factors(mut number: usize) -> Factors {
    let mut found = Factors::new();
    let mut prime = 2;
    while number > 1 {
        if prime * prime > number {
            prime = number;
        }
        if number.is_multiple_of(prime) {
            *found.entry(prime).or_default() += 1;
            number /= prime;
        } else {
            prime += 1;
        }
    }
    found
}

fn lcm(numbers: impl Iterator<Item = Factors>) -> Factors {
    let mut all = Factors::new();
    for (prime, exponent) in numbers.flatten() {
        all.entry(prime).and_modify(|most| *most = exponent.max(*most)).or_insert(exponent);
    }
    all
}

/// What the elements drawn so far have shown of one orbit.
struct Evidence<'a> {
    orbit: &'a Orbit,
    alternating: bool,
    /// The prime factors of the number of twists that still lack a witness.
    unseen: Vec<usize>,
    /// The order of each element on the slots, and on the points.
    slot_orders: Vec<Factors>,
    point_orders: Vec<Factors>,
}

impl Evidence<'_> {
    /// Takes in `element`. `own` gives each point's position in its orbit.
    fn weigh(&mut self, element: &Perm, own: &[usize]) {
        let size = self.orbit.size();
        let twists = self.orbit.twists;
        let wreath =
            Wreath::new(self.orbit, |at| own[element.image(self.orbit.copies[0][at] as usize)]);
        let cycles = wreath.cycles().sorted_unstable().dedup().collect_vec();

        let order = lcm(cycles.iter().map(|&(length, _)| factors(length)));
        self.alternating |= order.keys().any(|&prime| 2 * prime > size && prime + 3 <= size);
        // Raised to its order, the element twists a cycle by its gain times order / length.
        self.unseen.retain(|&prime| {
            let shows = |&(length, gain): &(usize, usize)| {
                gain % prime != 0 && factors(length).get(&prime) == order.get(&prime)
            };
            cycles.iter().map(shows).all_equal()
        });
        let period = |&(length, gain): &(usize, usize)| {
            factors(length * twists / num_integer::gcd(gain, twists))
        };
        self.point_orders.push(lcm(cycles.iter().map(period)));
        self.slot_orders.push(order);
    }
}

/// Which of `orbits` are proved to be giants.
pub(super) fn find(
    degree: usize,
    generators: &[Cycles],
    orbits: &[Orbit],
    control: &Control,
) -> Result<Vec<bool>, Stop> {
    control.check()?;
    let large = orbits.iter().map(|orbit| orbit.size() >= LEAST).collect_vec();
    if !large.contains(&true) {
        return Ok(large);
    }
    let mut own = vec![0; degree];
    for (at, &point) in orbits.iter().flat_map(|orbit| orbit.copies[0].iter().enumerate()) {
        own[point as usize] = at;
    }
    let blank = |orbit| Evidence {
        orbit,
        alternating: false,
        unseen: factors(orbit.twists).into_keys().collect(),
        slot_orders: Vec::new(),
        point_orders: Vec::new(),
    };
    let mut evidence = orbits.iter().map(blank).collect_vec();
    let mut elements = random::elements(degree, generators);
    let mut giants = Vec::new();
    for _ in 0..ROUNDS {
        for element in elements.by_ref().take(ROUND) {
            control.check()?;
            evidence.iter_mut().for_each(|orbit| orbit.weigh(&element, &own));
        }
        giants = proved(&evidence);
        if giants == large {
            break;
        }
    }
    Ok(giants)
}

fn proved(evidence: &[Evidence]) -> Vec<bool> {
    let alike = evidence.iter().counts_by(|orbit| &orbit.slot_orders);
    let free = |orbit: &Evidence| {
        orbit.alternating && orbit.unseen.is_empty() && alike[&orbit.slot_orders] == 1
    };
    let mut giants = evidence.iter().map(free).collect_vec();
    // An orbit that fails joins the rest, which may spoil the witness of another.
    loop {
        let rest = || evidence.iter().zip(&giants).filter(|(_, giant)| !**giant);
        let draws = 0..evidence[0].slot_orders.len();
        let elsewhere =
            draws.map(|i| lcm(rest().map(|(o, _)| o.point_orders[i].clone()))).collect_vec();
        let outlasts = |(here, there): (&Factors, &Factors)| {
            here.iter().any(|(prime, exponent)| Some(exponent) > there.get(prime))
        };
        let apart = |(orbit, &giant): (&Evidence, &bool)| {
            giant && orbit.slot_orders.iter().zip(&elsewhere).any(outlasts)
        };
        let kept = evidence.iter().zip(&giants).map(apart).collect_vec();
        if kept == giants {
            return giants;
        }
        giants = kept;
    }
}
