//! What every kind of breadth-first search does: find one layer after another.

use std::io;

use super::census::Census;
use super::folder::Folder;
use super::graph::Keys;
use super::manifest::Entry;
use crate::search::SearchError;
use crate::{Control, Stop};

/// A search that starts at the goal.
pub(super) trait Sweep {
    /// Finds the next layer. If it is the `last`, it need only be counted. An empty layer leaves the
    /// one before it as the farthest.
    fn advance(
        &mut self,
        last: bool,
        stage: &str,
        control: &Control,
    ) -> Result<Census, SearchError>;

    /// The plain states of the farthest layer, of which no more than `wanted` will be taken.
    fn farthest(&self, wanted: usize) -> Result<Keys<'_>, SearchError>;

    /// A hash of where some states are put, which a checkpoint must share to be loaded. A sweep that
    /// is never given a folder needs none of the methods from here on.
    fn sample(&self) -> Result<u64, Stop> {
        Ok(0)
    }

    /// The files that the next step reads, whether or not a manifest names them.
    fn files(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Whether what was loaded can give so many of its farthest states.
    fn knows_farthest(&self, _wanted: usize) -> bool {
        true
    }

    /// Makes sure that the folder holds all that the next step needs. Returns the distance that
    /// this reaches, and its files.
    fn save(&mut self, _folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Takes up what was saved. There is at least one file.
    fn load(&mut self, _folder: &Folder, _depth: usize, _files: &[Entry]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
