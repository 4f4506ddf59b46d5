//! Takes any arrangement of the discs to any other, largest disc first.
//!
//! A disc can move once all smaller ones are gathered on a third peg. From then on they are a tower,
//! which moves by the method of Frame and Stewart: its top goes aside using every peg, the rest
//! crosses without that peg, and the top follows.

use super::Peg;

/// The moves, each from a peg to a peg, unless they are more than `most`.
pub(super) fn solve(
    start: &[Peg],
    goal: &[Peg],
    pegs: Peg,
    most: usize,
) -> Option<Vec<(Peg, Peg)>> {
    let mut hand = Hand {
        at: start.to_vec(),
        pegs,
        splits: splits(start.len(), pegs),
        moves: Vec::new(),
        most,
    };
    for (disc, &home) in goal.iter().enumerate().rev() {
        hand.carry(disc, home)?;
    }
    Some(hand.moves)
}

/// For each number of pegs and of discs, how many of a tower's discs should go aside.
fn splits(discs: usize, pegs: Peg) -> Vec<Vec<usize>> {
    // With two pegs, only one disc can move.
    let mut fewer: Vec<u64> =
        (0..=discs).map(|height| if height < 2 { height as u64 } else { u64::MAX }).collect();
    let mut splits = vec![vec![0; discs + 1]; usize::from(pegs) + 1];
    for splits in splits.iter_mut().skip(3) {
        let mut costs = vec![0u64; discs + 1];
        for height in 1..=discs {
            let cost =
                |top: usize| costs[top].saturating_mul(2).saturating_add(fewer[height - top]);
            // Where the counts overflow, the largest top is the one that can be moved at all.
            splits[height] = (0..height).rev().min_by_key(|&top| cost(top)).unwrap_or(0);
            costs[height] = cost(splits[height]);
        }
        fewer = costs;
    }
    splits
}

struct Hand {
    /// The peg of each disc, smallest first.
    at: Vec<Peg>,
    pegs: Peg,
    splits: Vec<Vec<usize>>,
    moves: Vec<(Peg, Peg)>,
    most: usize,
}

impl Hand {
    /// Moves one disc, and leaves the smaller ones anywhere.
    fn carry(&mut self, disc: usize, to: Peg) -> Option<()> {
        let from = self.at[disc];
        if from == to {
            return Some(());
        }
        if self.at[..disc].iter().any(|&peg| peg == from || peg == to) {
            let spares = (0..self.pegs).filter(|&peg| peg != from && peg != to);
            self.gather(disc, spares.max_by_key(|&peg| peg == self.at[disc - 1])?)?;
        }
        self.shift(disc, to)
    }

    /// Makes a tower of the smallest `height` discs.
    fn gather(&mut self, height: usize, to: Peg) -> Option<()> {
        let Some(bottom) = height.checked_sub(1) else { return Some(()) };
        if self.at[..height].iter().all(|&peg| peg == self.at[bottom]) {
            return self.cross(0, height, to, &Vec::from_iter(0..self.pegs));
        }
        self.carry(bottom, to)?;
        self.gather(bottom, to)
    }

    /// Moves the tower of the discs from `first` to before `end`, using only these pegs.
    fn cross(&mut self, first: usize, end: usize, to: Peg, pegs: &[Peg]) -> Option<()> {
        if first == end || self.at[first] == to {
            return Some(());
        } else if first + 1 == end {
            return self.shift(first, to);
        }
        let from = self.at[first];
        let aside = *pegs.iter().find(|&&peg| peg != from && peg != to)?;
        let others: Vec<Peg> = pegs.iter().copied().filter(|&peg| peg != aside).collect();
        let middle = first + self.splits[pegs.len()][end - first];
        self.cross(first, middle, aside, pegs)?;
        self.cross(middle, end, to, &others)?;
        self.cross(first, middle, to, pegs)
    }

    fn shift(&mut self, disc: usize, to: Peg) -> Option<()> {
        self.moves.push((self.at[disc], to));
        self.at[disc] = to;
        (self.moves.len() <= self.most).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::{Action, Control};
    use rand::prelude::*;

    use super::super::Towers;
    use super::*;
    use crate::Model;

    #[test]
    fn a_tower_takes_the_numbers_of_frame_and_stewart() {
        // OEIS A000225, A007664 and A007665, for ten discs.
        for (pegs, moves) in [(3, 1023), (4, 49), (5, 31)] {
            let mut hand = Hand {
                at: vec![0; 10],
                pegs,
                splits: splits(10, pegs),
                moves: Vec::new(),
                most: 2000,
            };
            hand.gather(10, 1).unwrap();
            assert_eq!(hand.moves.len(), moves);
        }
        assert_eq!(solve(&[0; 64], &[2; 64], 3, 1000), None);
    }

    #[test]
    fn any_arrangement_reaches_any_other() {
        let rng = &mut StdRng::seed_from_u64(1);
        for (discs, pegs) in [(1, 2), (7, 3), (30, 4), (30, 9)].repeat(10) {
            let towers = Towers::new(discs, pegs).unwrap();
            let [start, goal] = [(); 2].map(|()| towers.random_state(&towers.goal(), rng).unwrap());
            let word = towers.construct(&start, &goal, &Control::default()).unwrap().unwrap();
            assert_eq!(towers.replay(&start, &word), Ok(goal));
        }
    }
}
