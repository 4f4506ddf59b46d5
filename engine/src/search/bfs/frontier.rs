//! Breadth-first search over keys, for spaces too large or too sparse to index.
//!
//! Duplicates are found late. A step deals the children of a layer into buckets by hash, and then
//! sieves each bucket against the same bucket of the earlier layers, in cache. So memory is read
//! and written in streams, no lock is taken for a key, and a stored state costs only its key.
//! When the children do not fit at once, the layer is expanded again for each range of buckets.

use itertools::Itertools;

use super::census::Census;
use super::graph::{KeyGraph, Keys};
use super::layer::{Layer, owned};
use super::sieve::scratch_bytes;
pub(crate) use super::step::Keep;
use super::step::{Step, bucket_bits};
use super::sweep::Sweep;
use super::team::Team;
use super::visited::{RECENT_LAYERS, Visited};
use crate::search::SearchError;
use crate::{Control, Stop};

/// The layers round one key.
pub(crate) struct Frontier {
    /// The latest layers, or all of them.
    layers: Vec<Layer>,
    /// The position of the first that children are sieved against.
    first_recent: usize,
    /// The keys that came before that, if edges do not run both ways.
    visited: Visited,
    depth: usize,
    /// The bytes of the layers.
    bytes: usize,
    /// Whether children are so cheap that making them again beats touching fresh memory.
    frugal: bool,
    team: Team,
}

impl Frontier {
    pub(crate) fn new(start: &[u64]) -> Self {
        Self::shared(start, start.len(), Team::default(), false)
    }

    /// The same round several distinct keys of so many `words`, of which each rank takes its own.
    pub(super) fn shared(starts: &[u64], words: usize, team: Team, frugal: bool) -> Self {
        let first = Layer::new(words, vec![owned(starts, words, &team).into()]);
        Self {
            bytes: first.bytes(),
            layers: vec![first],
            first_recent: 0,
            visited: Visited::default(),
            depth: 0,
            frugal,
            team,
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes + self.visited.bytes()
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(crate) fn last(&mut self) -> &mut Layer {
        self.layers.last_mut().expect("there is always a layer")
    }

    /// Finds the next layer. If it is empty or a limit is reached, the frontier stays as it was.
    pub(crate) fn advance(
        &mut self,
        graph: &dyn KeyGraph,
        keep: Keep,
        stage: &str,
        control: &Control,
    ) -> Result<Census, SearchError> {
        self.retire(graph, keep, control)?;
        let first_old = self.first_recent;
        let children = self.last().len().saturating_mul(graph.degree());
        let load = children.saturating_add(self.layers[first_old..].iter().map(Layer::len).sum());
        let free = control.memory().checked_sub(self.bytes()).ok_or(Stop::Memory)?;
        let wanted = bucket_bits(load, graph.words(), free, self.team.ranks());
        let wanted = self.team.max(wanted as usize)? as u32;
        let bits = self.layers[first_old..].iter().map(Layer::bits).fold(wanted, u32::max);
        self.layers[first_old..].iter_mut().for_each(|layer| layer.refine(bits));

        let room =
            free.checked_sub(scratch_bytes(load, graph.words()) >> bits).ok_or(Stop::Memory)?;
        let step = Step {
            graph,
            old: &self.layers[first_old..],
            visited: &self.visited,
            bits,
            keep,
            stage,
            frugal: self.frugal,
            team: &self.team,
            control,
        };
        let (census, buckets) = step.run(room)?;
        let census = self.team.sum(census)?;

        if census.keys > 0 && keep != Keep::Count {
            self.depth += 1;
            self.layers.push(Layer::new(graph.words(), buckets));
            self.bytes += self.last().bytes();
        }
        Ok(census)
    }

    /// Takes the older layers out of the sieve, and drops them unless all are to be kept.
    fn retire(&mut self, graph: &dyn KeyGraph, keep: Keep, control: &Control) -> Result<(), Stop> {
        // If edges run both ways, a child is new or lies in one of the last two layers.
        let recent = if graph.is_undirected() { 2 } else { RECENT_LAYERS };
        while self.layers.len() - self.first_recent > recent {
            let oldest = &self.layers[self.first_recent];
            if !graph.is_undirected() {
                let visited = Visited::most_bytes(self.visited.len() + oldest.len(), graph.words());
                if visited > control.memory().saturating_sub(self.bytes) / 2 {
                    // A layer takes less than the set, so the search goes on with a longer sieve.
                    break;
                }
                control.check()?;
                self.visited.insert(oldest);
            }
            if keep == Keep::All {
                self.first_recent += 1;
            } else {
                let dropped = self.layers.remove(self.first_recent);
                self.bytes = self.bytes.saturating_sub(dropped.bytes());
            }
        }
        Ok(())
    }

    /// The keys on a shortest path from the start to `key`, which is at `depth`, last first. Every
    /// layer must have been kept. Without a `reverse` graph, parents are found by trying them all.
    pub(crate) fn trace(
        &self,
        graph: &dyn KeyGraph,
        reverse: Option<&dyn KeyGraph>,
        key: &[u64],
        depth: usize,
    ) -> Option<Vec<Vec<u64>>> {
        let neighbours = |graph: &dyn KeyGraph, key: &[u64]| {
            let mut keys = Vec::new();
            graph.expand(key, &mut keys).ok()?;
            Some(keys.chunks(graph.words()).map(Vec::from).collect_vec())
        };
        let mut path = vec![key.to_vec()];
        for layer in self.layers[..depth].iter().rev() {
            let child = path.last()?;
            let parent = match reverse {
                Some(reverse) => {
                    neighbours(reverse, child)?.into_iter().find(|k| layer.contains(k))
                }
                None => layer
                    .keys()
                    .filter(|k| neighbours(graph, k).is_some_and(|near| near.contains(child)))
                    .min()
                    .map(Vec::from),
            };
            path.push(parent?);
        }
        Some(path)
    }
}

/// A frontier as a breadth-first search from the goal.
pub(super) struct KeySweep<'a> {
    graph: &'a dyn KeyGraph,
    frontier: Frontier,
}

impl<'a> KeySweep<'a> {
    /// If `frugal`, it makes children more than once rather than hold gigabytes of them.
    pub(super) fn new(graph: &'a dyn KeyGraph, goal: &[u64], team: &Team, frugal: bool) -> Self {
        Self { graph, frontier: Frontier::shared(goal, graph.words(), team.clone(), frugal) }
    }

    pub(super) fn last(&mut self) -> &Layer {
        self.frontier.last()
    }

    pub(super) fn bytes(&self) -> usize {
        self.frontier.bytes()
    }
}

impl Sweep for KeySweep<'_> {
    fn advance(
        &mut self,
        last: bool,
        stage: &str,
        control: &Control,
    ) -> Result<Census, SearchError> {
        let keep = if last { Keep::Count } else { Keep::Needed };
        let stepped = self.frontier.advance(self.graph, keep, stage, control);
        self.frontier.team.settle(stepped)
    }

    fn farthest(&self, _: usize) -> Result<Keys<'_>, SearchError> {
        let keys = self.frontier.layers.last().into_iter().flat_map(Layer::keys);
        Ok(Box::new(keys.flat_map(|key| self.graph.members(key))))
    }
}
