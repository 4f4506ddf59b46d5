//! Shares one tree among the threads, in rounds.
//!
//! Each walk has a stretch of the tree, and they are kept in the order in which a single walk would have
//! passed through them. So their proofs, end to end, are the proof of the whole.

use itertools::Itertools;

use super::node::Node;
use super::proof::Proof;
use super::walk::{Tree, Walk};
use crate::{Stop, parallel};

/// So many walks for each thread keep them all busy to the end of a round.
const WALKS_A_THREAD: usize = 4;

pub(super) struct Team<'a> {
    tree: Tree<'a>,
    walks: Vec<Walk>,
}

/// The solutions that a round met.
#[derive(Default)]
pub(super) struct Harvest {
    pub(super) count: u64,
    pub(super) first: Option<Node>,
}

impl<'a> Team<'a> {
    pub(super) fn new(tree: Tree<'a>) -> Self {
        Self { tree, walks: vec![Walk::new(tree)] }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.walks.iter().all(Walk::is_finished)
    }

    /// Lets each thread search for about so much `work`. A walk that writes a proof stops at a solution.
    pub(super) fn round(&mut self, work: u64, stage: &str) -> Result<Harvest, Stop> {
        let tree = self.tree;
        self.divide()?;
        let open = self.walks.iter_mut().filter(|walk| !walk.is_finished()).collect_vec();
        let each = work / open.len().div_ceil(rayon::current_num_threads()).max(1) as u64;
        let harvests = parallel::try_map(open, |walk| {
            let mut harvest = Harvest::default();
            walk.advance(tree, each, |solution| {
                harvest.count += 1;
                harvest.first.get_or_insert_with(|| solution.clone());
                tree.symmetries.is_none()
            })?;
            Ok::<_, Stop>(harvest)
        })?;
        let harvest = Harvest {
            count: harvests.iter().map(|own| own.count).sum(),
            first: harvests.into_iter().find_map(|own| own.first),
        };
        self.walks.dedup_by(|later, earlier| {
            let is_merged = earlier.is_finished() && later.is_finished();
            if is_merged {
                earlier.done += later.done;
                earlier.proof.append(std::mem::take(&mut later.proof));
            }
            is_merged
        });
        if self.walks.iter().map(|walk| walk.proof.bytes()).sum::<usize>()
            > tree.control.memory() / 2
        {
            return Err(Stop::Memory);
        }
        let done: f64 = self.walks.iter().map(|walk| walk.done).sum();
        tree.control.progress_share(stage, done);
        Ok(harvest)
    }

    /// Divides the walks that have most to spare, until there are enough.
    fn divide(&mut self) -> Result<(), Stop> {
        let threads = rayon::current_num_threads();
        let wanted = if threads == 1 { 1 } else { WALKS_A_THREAD * threads };
        for _ in self.walks.iter().filter(|walk| !walk.is_finished()).count()..wanted {
            let spares =
                self.walks.iter().enumerate().filter_map(|(at, own)| Some((at, own.spare()?)));
            let Some((at, _)) = spares.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let other = self.walks[at].divide(self.tree)?;
            self.walks.insert(at + 1, other);
        }
        Ok(())
    }

    /// The tree of the proof, once it is finished.
    pub(super) fn into_proof(self) -> Proof {
        let mut whole = Proof::default();
        self.walks.into_iter().for_each(|walk| whole.append(walk.proof));
        whole
    }
}
