//! A chain of subgroups as a table in the cache, since choosing it can take seconds.
//!
//! The table is the generators of one subgroup after another, a word each, with a zero after each
//! subgroup. No generator is a zero, since none is a zeroth power. A lone zero says that no chain will do.
//! An empty table said that of fewer kinds of subgroup, and so tells nothing.

use itertools::Itertools;

use crate::puzzle::Puzzle;
use crate::{Action, Cache, Control, Move};

/// Leads the recipe, where a pruning table's has a hash of its symmetries.
const CHAIN: u64 = u64::from_le_bytes(*b"chain v1");

/// A fingerprint does not tell which moves are powers of which, nor what they cost.
fn recipe(core: &Puzzle) -> Vec<u64> {
    let metric = core.moves().metric().to_string().into_bytes().into_iter().map_into();
    [CHAIN].into_iter().chain(metric).chain(core.moves().searched().iter().map(word)).collect()
}

fn word(m: &Move) -> u64 {
    u64::from(m.generator) << 32 | u64::from(m.power as u32)
}

pub(super) fn load(core: &Puzzle, cache: &Cache, control: &Control) -> Option<Vec<Vec<Move>>> {
    let table =
        cache.load(core.fingerprint(), &recipe(core), control).filter(|own| !own.is_empty())?;
    let read = |&word: &u64| Move { generator: (word >> 32) as u32, power: word as i32 };
    let subgroups = table.split(|&word| word == 0).filter(|words| !words.is_empty());
    Some(subgroups.map(|words| words.iter().map(read).collect()).collect())
}

pub(super) fn store(core: &Puzzle, subgroups: &[Vec<Move>], cache: &Cache, control: &Control) {
    let table = subgroups.iter().flat_map(|basic| basic.iter().map(word).chain([0]));
    let table = table.pad_using(1, |_| 0).collect_vec();
    let title = format!("{}: the chain of subgroups", core.title());
    if let Err(error) = cache.store(core.fingerprint(), &recipe(core), &title, &table) {
        control.warn(&format!("a chain of subgroups could not be kept: {error}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Metric;
    use crate::group::Cycles;

    #[test]
    fn a_chain_comes_back_only_for_the_same_moves() {
        let folder = tempfile::tempdir().unwrap();
        let control = &Control::default();
        let ring = |metric| {
            let [turn, swap] = [0..6, 0..2].map(|slots| Cycles::new([slots]).unwrap());
            let ring = Puzzle::builder().slots(6).metric(metric);
            ring.generator("L", turn).generator("X", swap).build().unwrap()
        };
        let cache = &Cache::new(folder.path());
        let ours = &ring(Metric::Turn);
        let chain = vec![vec![Move::new(0, 1), Move::new(1, 1)], vec![Move::new(0, -2)]];
        for subgroups in [chain, Vec::new()] {
            store(ours, &subgroups, cache, control);
            assert_eq!(load(ours, cache, control), Some(subgroups));
            assert_eq!(load(&ring(Metric::Step), cache, control), None);
        }
    }
}
