//! What every kind of breadth-first search does: find one layer after another.

use std::io;

use super::census::Census;
use super::folder::Folder;
use super::manifest::Entry;
use crate::Control;
use crate::search::SearchError;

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

    /// The keys of up to `limit` plain states of the farthest layer.
    fn farthest(&self, limit: usize) -> Result<Vec<Vec<u64>>, SearchError>;

    /// A hash of how states are laid out, which a checkpoint must share to be loaded. A sweep that
    /// is never given a folder needs none of the methods from here on.
    fn layout(&self) -> u64 {
        0
    }

    /// Makes sure that the folder holds all that the next step needs. Returns the distance that
    /// this reaches, and its files.
    fn save(&mut self, _folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Takes up what was saved.
    fn load(&mut self, _folder: &Folder, _depth: usize, _files: &[Entry]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
