//! Writes proofs. They are held as the text that is stored, so what was checked is what the user gets.

use std::collections::LinkedList;
use std::fmt::{self, Display, Write};

use hashbrown::HashSet;
use itertools::Itertools;

use super::Quota;
use super::check::HEADING;
use super::partition::Partition;
use super::weights::Weights;
use crate::group::Perm;

/// A solution, and the reason why none is larger than some bound. It prints as the lines that a
/// [`Checker`](super::Checker) reads.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// Whole lines. Parts of a tree are written apart, and joined without being copied.
    blocks: LinkedList<String>,
    /// The lines that are not yet in a block.
    latest: String,
    bytes: usize,
    /// The quotas that the lines cite.
    cited: HashSet<usize>,
}

impl Proof {
    /// The word that a proof starts with, whatever its version.
    pub const OPENING: &str = "orbitry-proof";

    /// The proof of the bound that the sum of a `cover` gives, with the choices that it misses.
    pub(super) fn of_cover(bound: usize, cover: &[Quota]) -> Self {
        let mut leaf = Self { cited: (0..cover.len()).collect(), ..Self::default() };
        let parts = (1..=cover.len()).format_with(",", |name, f| f(&format_args!(" @{name}")));
        leaf.line(format_args!("cover{parts}"));
        leaf.headed(bound, |name| &cover[name])
    }

    /// Makes a tree into a proof of `bound`, by stating that and the quotas that it cites.
    pub(super) fn headed<'q>(self, bound: usize, quota: impl Fn(usize) -> &'q Quota) -> Self {
        let mut proof = Self::default();
        proof.line(format_args!("{HEADING}\nbound {bound}"));
        for &name in self.cited.iter().sorted_unstable() {
            let Quota { most, choices } = quota(name);
            proof.line(format_args!("quota {} allows {most}:{}", name + 1, listed(choices)));
        }
        proof.append(self);
        proof
    }

    pub(super) fn solution(&mut self, choices: &[usize]) {
        self.line(format_args!("solution{}", listed(choices)));
    }

    pub(super) fn fill(&mut self, choice: usize) {
        self.line(format_args!("fill {}", choice + 1));
    }

    pub(super) fn empty(&mut self, symmetries: &[Perm]) {
        let cited = symmetries.iter().format_with(";", |own, f| f(&format_args!(" {own}")));
        self.line(format_args!("empty{cited}"));
    }

    pub(super) fn weigh(&mut self, Weights { scale, terms }: &Weights) {
        self.cited.extend(terms.iter().map(|term| term.quota));
        let terms = terms
            .iter()
            .format_with("", |term, f| f(&format_args!(" {}@{}", term.weight, term.quota + 1)));
        self.line(format_args!("weigh {scale}:{terms}"));
    }

    pub(super) fn weighed(&mut self) {
        self.latest.push_str("weighed\n");
    }

    /// A choice that is alone in its part need not be named.
    pub(super) fn cover(&mut self, partition: &Partition) {
        self.cited.extend(partition.parts().filter_map(|(part, _)| part.quota));
        let parts = partition.parts().filter(|(_, choices)| choices.len() > 1);
        let parts = parts.format_with(",", |(part, choices), f| match part.quota {
            Some(name) => f(&format_args!(" @{}", name + 1)),
            None => f(&listed(choices)),
        });
        self.line(format_args!("cover{parts}"));
    }

    fn line(&mut self, line: fmt::Arguments<'_>) {
        writeln!(self.latest, "{line}").expect("a string takes any text");
    }

    /// Gives back the room that the latest lines do not need.
    pub(super) fn seal(&mut self) {
        if !self.latest.is_empty() {
            let mut block = std::mem::take(&mut self.latest);
            block.shrink_to_fit();
            self.bytes += block.len();
            self.blocks.push_back(block);
        }
    }

    pub(super) fn append(&mut self, mut later: Self) {
        self.seal();
        later.seal();
        self.blocks.append(&mut later.blocks);
        self.bytes += later.bytes;
        self.cited.extend(later.cited);
    }

    /// Its length as text.
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.latest.len()
    }

    /// Its text in parts, each of which ends with a line.
    pub fn blocks(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().chain([&self.latest]).map(String::as_str)
    }
}

impl Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blocks().try_for_each(|block| f.write_str(block))
    }
}

/// Choices as they are written: from 1, each after a space.
fn listed(choices: &[usize]) -> impl Display {
    choices.iter().format_with("", |choice, f| f(&' ').and_then(|()| f(&(choice + 1))))
}
