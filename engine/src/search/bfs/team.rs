//! The processes that share a search, each with the keys or the pages that fall to it.
//!
//! All that they say to one another is one kind of exchange, led by a word that tells whether the
//! sender has failed. So a failure at any point meets the others at their next exchange, whichever
//! that is, and all of them stop together.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;
use num_bigint::BigUint;

use super::census::Census;
use super::scatter::Dealt;
use crate::Stop;
use crate::search::SearchError;

/// Processes that can send each other words, such as the ranks of an MPI job.
pub trait Cluster: Debug + Send + Sync {
    /// The number of this process, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn ranks(&self) -> usize;

    /// Sends each process its parcel, and returns the parcel that each sent to this one. Every
    /// process calls it in turn, never from two threads at once.
    fn exchange(&self, parcels: Vec<Vec<u64>>) -> Vec<Vec<u64>>;
}

/// What the others learn of a rank's failure, by its code from 1.
fn failures(rank: usize) -> [SearchError; 5] {
    [
        Stop::Memory.into(),
        Stop::Time.into(),
        Stop::Cancelled.into(),
        SearchError::Folder(format!("rank {rank} refused its folder")),
        SearchError::Storage(format!("rank {rank} failed")),
    ]
}

/// A cluster, or this process alone.
#[derive(Clone, Default)]
pub(crate) struct Team {
    cluster: Option<Arc<dyn Cluster>>,
    /// Whether the last exchange told everyone of a failure.
    failed: Arc<AtomicBool>,
}

impl Team {
    pub(super) fn new(cluster: Option<Arc<dyn Cluster>>) -> Self {
        Self { cluster: cluster.filter(|cluster| cluster.ranks() > 1), failed: Arc::default() }
    }

    pub(super) fn rank(&self) -> usize {
        self.cluster.as_ref().map_or(0, |cluster| cluster.rank())
    }

    pub(super) fn ranks(&self) -> usize {
        self.cluster.as_ref().map_or(1, |cluster| cluster.ranks())
    }

    /// Exchanges parcels that start with their senders' states.
    fn exchange(&self, parcels: Vec<Vec<u64>>) -> Result<Vec<Vec<u64>>, SearchError> {
        let Some(cluster) = &self.cluster else { return Ok(parcels) };
        let parcels = cluster.exchange(parcels);
        let (worst, rank) =
            parcels.iter().map(|parcel| parcel[0] as usize).zip(0..).max().unwrap_or_default();
        self.failed.store(worst > 0, Relaxed);
        match worst.checked_sub(1).map(|code| failures(rank).into_iter().nth(code)) {
            None => Ok(parcels),
            Some(failure) => Err(failure.unwrap_or(SearchError::Inconsistent)),
        }
    }

    /// Ends a stage that may have failed here or elsewhere, in the same way on every rank.
    pub(super) fn settle<T>(&self, outcome: Result<T, SearchError>) -> Result<T, SearchError> {
        let code = match &outcome {
            _ if self.failed.load(Relaxed) => return outcome,
            Ok(_) => 0,
            Err(SearchError::Stopped(Stop::Memory)) => 1,
            Err(SearchError::Stopped(Stop::Time)) => 2,
            Err(SearchError::Stopped(_)) => 3,
            Err(SearchError::Folder(_)) => 4,
            Err(_) => 5,
        };
        let heard = self.exchange(vec![vec![code]; self.ranks()]);
        if code > 3 { outcome } else { heard.and(outcome) }
    }

    /// What each rank gives.
    pub(super) fn gather(&self, words: &[u64]) -> Result<Vec<Vec<u64>>, SearchError> {
        let parcels = self.exchange(vec![[&[0], words].concat(); self.ranks()])?;
        Ok(parcels.into_iter().map(|mut parcel| parcel.split_off(1)).collect())
    }

    /// Gives every rank all of `words`, of which each has filled its own of the `parts`. No parcel
    /// is longer than `most`.
    pub(super) fn share(
        &self,
        words: &mut [u64],
        parts: &[Range<usize>],
        most: usize,
    ) -> Result<(), SearchError> {
        let longest = parts.iter().map(Range::len).max().filter(|_| self.ranks() > 1);
        for sent in (0..longest.unwrap_or(0)).step_by(most) {
            let next = |part: &Range<usize>| {
                part.end.min(part.start + sent)..part.end.min(part.start + sent + most)
            };
            let own = &words[next(&parts[self.rank()])];
            let parcel = |to| if to == self.rank() { vec![0] } else { [&[0], own].concat() };
            let parcels = self.exchange((0..self.ranks()).map(parcel).collect())?;
            for (parcel, part) in parcels.iter().zip(parts) {
                words[next(part).start..][..parcel.len() - 1].copy_from_slice(&parcel[1..]);
            }
        }
        Ok(())
    }

    pub(super) fn max(&self, own: usize) -> Result<usize, SearchError> {
        Ok(self.gather(&[own as u64])?.concat().into_iter().max().map_or(own, |max| max as usize))
    }

    pub(super) fn min(&self, own: usize) -> Result<usize, SearchError> {
        self.max(!own).map(|max| !max)
    }

    pub(super) fn sum(&self, own: Census) -> Result<Census, SearchError> {
        let words =
            [own.keys].into_iter().chain(own.states.iter_u32_digits().map_into()).collect_vec();
        let mut total = Census::default();
        for words in self.gather(&words)? {
            let digits = words[1..].iter().map(|&digit| digit as u32).collect();
            total += Census { keys: words[0], states: BigUint::new(digits) };
        }
        Ok(total)
    }

    /// Sends the children of some buckets to their owners, and passes `sieve` all that are ours, by
    /// bucket. `trays` has the runs of each bucket for each rank.
    pub(super) fn deliver<T>(
        &self,
        trays: &[Vec<&[u64]>],
        sieve: impl FnOnce(Dealt<'_>) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let rank = self.rank();
        let ranks = self.ranks();
        let of = |rank| trays.iter().skip(rank).step_by(ranks);
        let pack = |to| {
            let theirs = of(to).filter(|_| to != rank);
            let lengths = theirs.clone().map(|runs| runs.iter().map(|run| run.len() as u64).sum());
            let mut parcel = [0].into_iter().chain(lengths).collect_vec();
            parcel.reserve_exact(parcel.iter().sum::<u64>() as usize);
            theirs.flatten().for_each(|run| parcel.extend_from_slice(run));
            parcel
        };
        let parcels = self.exchange((0..ranks).map(pack).collect())?;
        let mut ours = of(rank).cloned().collect_vec();
        for (_, parcel) in parcels.iter().enumerate().filter(|&(from, _)| from != rank) {
            let (lengths, mut keys) = parcel[1..].split_at(ours.len());
            for (runs, &length) in ours.iter_mut().zip(lengths) {
                runs.extend(keys.split_off(..length as usize));
            }
        }
        sieve(ours)
    }
}
