//! Problems that ask for as many choices as some [`Rules`] allow, with answers that are checked and
//! not trusted.
//!
//! [`maximise()`] finds a best solution and a [`Proof`] that none is better. It may be as clever as it
//! likes, since nothing leaves it that has not passed the [`Checker`], which does no search and shares
//! no code with it. [`count()`] counts the solutions of one size, and [`solutions`] lists them.
//!
//! ```
//! use orbitry_engine::Control;
//! use orbitry_engine::constraint::{Rules, maximise};
//!
//! /// Seats round a table, of which no two neighbours may be taken.
//! struct Table(usize);
//!
//! impl Rules for Table {
//!     fn choices(&self) -> usize { self.0 }
//!     fn conflict(&self, a: usize, b: usize) -> bool { [1, self.0 - 1].contains(&a.abs_diff(b)) }
//! }
//!
//! let best = maximise(&Table(7), &Control::default())?;
//! assert_eq!((best.solution.len(), best.bound), (3, 3));
//! # Ok::<(), orbitry_engine::constraint::ProofError>(())
//! ```
//!
//! The rules become a `hypergraph` of quotas. A `walk` through the tree of choices drops a `node` when
//! the `weights` of a linear program, or a greedy `partition`, show it to be hopeless. A `team` shares
//! one tree among the threads.

mod automorphisms;
mod bits;
mod census;
mod check;
mod hypergraph;
mod local;
mod maximise;
mod node;
mod partition;
mod proof;
mod sweep;
mod team;
#[cfg(test)]
mod tests;
mod walk;
mod weights;

pub use self::census::{count, solutions};
pub use self::check::{Checker, ProofError, Verdict};
pub use self::maximise::{Maximum, maximise, prove};
pub use self::proof::Proof;

/// The most choices that are searched. Their conflicts then take 32 MiB.
pub const MAX_CHOICES: usize = 1 << 14;

/// Choices numbered from 0, and which of them cannot be made together. A *solution* is a set of
/// choices that has no conflict and keeps to every quota.
///
/// Every proof rests on these methods, so keep them plain.
pub trait Rules: Sync {
    /// The number of choices.
    fn choices(&self) -> usize;

    /// Whether two different choices exclude each other. The order of the two must not matter.
    fn conflict(&self, a: usize, b: usize) -> bool;

    /// The rules that concern more than two choices.
    fn quotas(&self) -> &[Quota] {
        &[]
    }

    /// All of the choices, in an order in which few of the earlier ones bear on the later. It only
    /// makes counting quicker.
    fn order(&self) -> Vec<usize> {
        (0..self.choices()).collect()
    }
}

/// Some choices of which only so many may be made. With one, they are a *clique*.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quota {
    most: usize,
    choices: Vec<usize>,
}

impl Quota {
    /// At `most` so many of `choices`. One that is given twice counts once.
    pub fn new(most: usize, choices: impl IntoIterator<Item = usize>) -> Self {
        let mut choices = Vec::from_iter(choices);
        choices.sort_unstable();
        choices.dedup();
        Self { most, choices }
    }

    /// How many may be made.
    pub fn most(&self) -> usize {
        self.most
    }

    /// The choices, in order.
    pub fn choices(&self) -> &[usize] {
        &self.choices
    }
}
