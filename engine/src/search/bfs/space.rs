//! What is searched: the ways that apply to it, and the graph or the index of each.

use std::sync::Arc;

use num_bigint::BigUint;

use super::cost::Sizes;
use super::graph::KeyGraph;
use super::layout::Layout;
use super::manifest::Manifest;
use super::planner::{Planner, Way};
use super::{BfsOptions, Reduction};
use crate::Control;
use crate::index::{CosetIndex, CosetRows, KeyIndex};
use crate::puzzle::{Listed, Puzzle};
use crate::search::SearchError;

/// The number of states that moves connect to the goal.
pub(super) enum Size {
    Exactly(BigUint),
    AtMost(BigUint),
    Unknown,
}

/// What it takes, beside the fingerprint, to know that a checkpoint is of this space.
#[derive(Clone, Copy)]
pub(super) enum Identity {
    /// Nothing: the fingerprint covers the whole definition.
    InFingerprint,
    /// The checkpoint must record this too.
    Declared(u128),
    /// Only finding its layers again can tell.
    Unknown,
}

impl Identity {
    /// What a manifest records.
    pub(super) fn declared(self) -> Option<u128> {
        if let Self::Declared(identity) = self { Some(identity) } else { None }
    }
}

/// What a layout is built into.
pub(super) enum Built<'a> {
    Rows(&'a Puzzle, Box<CosetRows>),
    /// With the group that the index is reduced by.
    Cosets(&'a Puzzle, Box<dyn CosetIndex + 'a>, Vec<Listed>),
    Ranks(Arc<dyn KeyGraph + 'a>, &'a dyn KeyIndex),
    Frontier(Arc<dyn KeyGraph + 'a>),
}

pub(super) trait Space {
    /// What a checkpoint knows it by.
    fn fingerprint(&self) -> u128;

    /// What tells it from another with the same fingerprint.
    fn identity(&self) -> Identity;

    /// The graph on plain states.
    fn plain(&self) -> &dyn KeyGraph;

    /// The goal's key, which every symmetry fixes. Only a plain frontier can start from several.
    fn goal(&self) -> &[u64];

    fn size(&self) -> &Size;

    fn sizes(&self) -> Sizes;

    /// The ways that apply and that the planner allows, even if they do not fit. All ranks get the same list.
    fn ways(&self, planner: &Planner<'_>) -> Result<Vec<Way>, SearchError>;

    /// Whether the keys of `layout` are the classes that `options` ask to have counted.
    fn counts_classes(
        &self,
        layout: &Layout,
        options: &BfsOptions,
        control: &Control,
    ) -> Result<bool, SearchError>;

    /// The way that a checkpoint records, unless it cannot be built again.
    fn recorded(&self, manifest: &Manifest, control: &Control) -> Result<Option<Way>, SearchError>;

    /// Builds a layout that [`ways`](Self::ways) or [`recorded`](Self::recorded) gave.
    fn build<'a>(&'a self, layout: &Layout, control: &'a Control)
    -> Result<Built<'a>, SearchError>;

    /// Whether a search by `layout` does what `options` ask.
    fn honours(
        &self,
        layout: &Layout,
        options: &BfsOptions,
        control: &Control,
    ) -> Result<bool, SearchError> {
        let reduces_as_asked = match options.symmetry {
            _ if options.classes.is_some() => self.counts_classes(layout, options, control)?,
            Reduction::Auto => true,
            Reduction::NoInverse => !layout.inversion,
            Reduction::Off => layout.is_plain(),
        };
        Ok(reduces_as_asked && options.method.is_none_or(|method| method == layout.method))
    }
}
