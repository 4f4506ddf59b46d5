//! What a 3-cycle gains on a residue, told in a few operations, since a beam asks it of every bargain.

use itertools::Itertools;

use crate::search::short::commutators::Triple;
use crate::search::short::cycles::residue::{Residue, Target};

/// A residue in the form that judges a 3-cycle at once.
pub(super) enum Gains {
    /// For each point, the colour that it holds and the one that it wants.
    Colours(Vec<(u32, u32)>),
    Homes(Vec<Seat>),
}

/// Where a point is in the cycles of a residue. A cycle is named by one of its points.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    cycle: usize,
    at: usize,
    length: usize,
}

impl Gains {
    /// What each 3-cycle would gain, on an orbit without twists.
    pub(super) fn new(target: &Target<'_>, residue: &Residue) -> Self {
        if !residue.homes {
            return Self::Colours(
                residue.held.iter().copied().zip(target.goal.iter().copied()).collect(),
            );
        }
        let mut seats =
            (0..residue.held.len()).map(|own| Seat { cycle: own, at: 0, length: 1 }).collect_vec();
        for (points, _) in target.cycles(residue) {
            for (at, &point) in points.iter().enumerate() {
                seats[point as usize] =
                    Seat { cycle: points[0] as usize, at, length: points.len() };
            }
        }
        Self::Homes(seats)
    }

    /// How much `triple` lowers the level.
    #[inline]
    pub(super) fn of(&self, triple: Triple) -> i32 {
        match self {
            Self::Colours(points) => {
                let [a, b, c] = triple.map(|point| points[point as usize]);
                let right = |pairs: [(u32, u32); 3]| {
                    pairs.map(|own| i32::from(own.0 == own.1)).iter().sum::<i32>()
                };
                right([(a.0, b.1), (b.0, c.1), (c.0, a.1)]) - right([a, b, c])
            }
            Self::Homes(seats) => 2 * odd_cycles_gained(triple.map(|point| seats[point as usize])),
        }
    }
}

/// A 3-cycle joins three cycles, or moves an arc from one to another, or cuts one in three.
#[inline]
fn odd_cycles_gained([a, b, c]: [Seat; 3]) -> i32 {
    let odd = |lengths: &[usize]| lengths.iter().map(|length| *length as i32 & 1).sum::<i32>();
    let arc =
        |from: Seat, to: Seat| to.at + if to.at < from.at { from.length } else { 0 } - from.at;
    let turns = [(a, b, c), (b, c, a), (c, a, b)];
    match turns.into_iter().find(|(from, to, _)| from.cycle == to.cycle) {
        None => odd(&[a.length + b.length + c.length]) - odd(&[a.length, b.length, c.length]),
        Some((from, to, other)) if other.cycle != from.cycle => {
            let moved = arc(from, to);
            odd(&[moved, other.length + from.length - moved]) - odd(&[from.length, other.length])
        }
        Some(_) => {
            let arcs = [arc(a, b), arc(b, c), arc(c, a)];
            if arcs.iter().sum::<usize>() == a.length { odd(&arcs) - odd(&[a.length]) } else { 0 }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::Control;
    use crate::group::Cycles;
    use crate::puzzle::{Piece, Puzzle};
    use crate::search::short::alphabet::Alphabet;
    use crate::search::short::cycles::residue::Level;

    #[test]
    fn a_gain_is_the_fall_in_level() {
        let rng = &mut SmallRng::seed_from_u64(0);
        for goal in ["123456789", "111223345"] {
            let ring = Puzzle::builder().slots(9).goal(Piece::read_all(goal, 9));
            let ring = ring.generator("A", Cycles::new([[0, 1, 2]]).unwrap());
            let ring = ring.generator("B", Cycles::new([Vec::from_iter(0..9)]).unwrap());
            let ring = ring.build().unwrap();
            let alphabet = Alphabet::new(&ring, &Control::default()).unwrap();
            let codes = &ring.goal_codes();
            let target = Target::new(&alphabet.orbits[0], &ring.core().parts[0], codes);
            for length in 0..500 {
                let word =
                    (0..length / 10).filter_map(|_| alphabet.all().choose(rng)).collect_vec();
                let residue = target.settled(codes, &word);
                let mut points = Vec::from_iter(0..9);
                points.shuffle(rng);
                let triple = [points[0], points[1], points[2]];
                let [before, after] = [&residue, &target.cycled(&residue, triple)].map(|own| {
                    let (Level::Homes(level) | Level::Colours(level)) = target.level(own);
                    level as i32
                });
                assert_eq!(Gains::new(&target, &residue).of(triple), before - after);
            }
        }
    }
}
