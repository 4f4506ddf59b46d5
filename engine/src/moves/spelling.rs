//! Rewrites powers of generators as the moves that are searched.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::{Move, Moves};

/// The most repeats of a searched move that are tried for one power.
const MAX_REPEATS: usize = 1 << 16;

impl Moves {
    /// `word` in searched moves, if each of its moves is a power of one: in the step metric `R2` is
    /// `R R`. Neighbours that cancel, or that make one searched move, are joined.
    pub(crate) fn spell(&self, word: &[Move]) -> Option<Vec<Move>> {
        let searched: HashSet<Move> = self.searched().iter().copied().collect();
        let mut spellings = HashMap::new();
        let mut spelt: Vec<Move> = Vec::new();
        for &power in word.iter().filter(|m| m.power != 0) {
            let (m, times) = match searched.contains(&power) {
                true => (power, 1),
                false => (*spellings.entry(power).or_insert_with(|| self.as_repeats(power)))?,
            };
            for _ in 0..times {
                let merged = spelt.last().and_then(|&last| self.merge(last, m));
                match merged.filter(|merged| merged.power == 0 || searched.contains(merged)) {
                    Some(merged) => {
                        spelt.pop();
                        spelt.extend((merged.power != 0).then_some(merged));
                    }
                    None => spelt.push(m),
                }
            }
            if spelt.len() > Self::MAX_LENGTH {
                return None;
            }
        }
        Some(spelt)
    }

    /// The searched move that makes `power` in the fewest repeats, and their number.
    fn as_repeats(&self, power: Move) -> Option<(Move, usize)> {
        let generator = self.generators.get(power.generator as usize)?;
        let wanted = generator.reduce(power.power.into());
        let own = self.searched().iter().filter(|m| m.generator == power.generator).collect_vec();
        let tries = (1..=MAX_REPEATS).cartesian_product(own).map(|(times, &m)| (m, times));
        let mut tries = tries.take(MAX_REPEATS);
        tries.find(|&(m, times)| generator.reduce(i64::from(m.power) * times as i64) == wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, Metric};

    fn spelt(metric: Metric, text: &str) -> Option<String> {
        let turns = [Generator::cyclic("R", 5), Generator::cyclic("x", 4).input_only()];
        let moves = Moves::new(turns, metric).unwrap();
        moves.spell(&moves.parse(text).unwrap()).map(|word| moves.write(&word))
    }

    #[test]
    fn powers_are_split_or_joined_as_the_metric_has_them() {
        assert_eq!(spelt(Metric::Step, "R2' R R2").unwrap(), "R");
        assert_eq!(spelt(Metric::Turn, "R R R").unwrap(), "R2'");
        assert_eq!(spelt(Metric::Directed, "R'").unwrap(), "R R R R");
        assert_eq!(spelt(Metric::Turn, "R x"), None);
    }
}
