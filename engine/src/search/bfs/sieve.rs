//! The second half of a frontier step: keep the children of one bucket that are new.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::census::Census;
use super::graph::KeyGraph;
use super::visited::Visited;
use crate::Stop;
use crate::packed::hash;

/// The distinct keys in `children` that are neither in `old` nor `visited`, and their census. The
/// first two are runs of keys.
pub(super) fn sieve(
    graph: &dyn KeyGraph,
    old: &[&[u64]],
    visited: &Visited,
    children: &[&[u64]],
) -> Result<(Census, Vec<u64>), Stop> {
    // Short keys sit in the table itself, and long ones stay where they are.
    let mut new = match graph.words() {
        1 => sieve_as(1, old, children, |key| key[0]),
        2 => sieve_as(2, old, children, |key| [key[0], key[1]]),
        words => sieve_as(words, old, children, |key| key),
    };
    visited.strike(&mut new, graph.words());
    Ok((Census::of(graph, &new)?, new))
}

/// The most bytes that are used if every thread gives [`sieve`] so many keys.
pub(super) fn scratch_bytes(keys: usize, words: usize) -> usize {
    keys.saturating_mul((words * 8 + 40) * rayon::current_num_threads())
}

#[inline(always)]
fn sieve_as<'a, K: Eq>(
    words: usize,
    old: &[&'a [u64]],
    children: &[&'a [u64]],
    entry: impl Fn(&'a [u64]) -> K,
) -> Vec<u64> {
    let size = |runs: &[&[u64]]| runs.iter().map(|run| run.len()).sum::<usize>();
    if size(children) == 0 {
        return Vec::new();
    }
    let mut table = HashTable::with_capacity((size(old) + size(children)) / words + 1);
    let never_grows = |_: &K| unreachable!("the table has room for every key");
    for key in old.iter().flat_map(|run| run.chunks_exact(words)) {
        table.insert_unique(hash(key), entry(key), never_grows);
    }
    let mut new = Vec::with_capacity(size(children));
    for run in children {
        for key in run.chunks_exact(words) {
            let own = entry(key);
            if let Entry::Vacant(place) = table.entry(hash(key), |k| *k == own, never_grows) {
                place.insert(own);
                new.extend_from_slice(key);
            }
        }
    }
    new
}
