//! When a search writes a checkpoint, and when it may replace the one that it found.

use std::time::{Duration, Instant};

use super::census::Census;
use super::folder::Folder;
use super::layout::Layout;
use super::manifest::Manifest;
use super::sweep::Sweep;
use super::team::Team;
use crate::search::SearchError;

/// A manifest lists every layer, so one for each would cost a deep search the square of its depth.
/// Past this depth, checkpoints are at least the interval apart.
pub(super) const SHALLOW: usize = 200;
const INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Checkpoints<'a> {
    pub(super) folder: &'a Folder,
    team: &'a Team,
    puzzle: u128,
    identity: Option<u128>,
    /// The last that was committed, and when.
    pub(super) manifest: Option<Manifest>,
    committed: Instant,
    /// The layers that the sweep in hand had found when it was last saved or loaded.
    saved_layers: Option<usize>,
    /// Whether a commit failed halfway, so that the files of either manifest may be needed.
    in_doubt: bool,
}

/// How far a sweep has come.
pub(super) struct Progress<'a> {
    pub(super) layout: &'a Layout,
    /// As in [`Manifest`].
    pub(super) sample: u64,
    pub(super) layers: &'a [Census],
    pub(super) complete: bool,
    /// Whether the sweep will take no further step.
    pub(super) is_final: bool,
}

impl<'a> Checkpoints<'a> {
    pub(super) fn new(
        folder: &'a Folder,
        manifest: Option<Manifest>,
        puzzle: u128,
        identity: Option<u128>,
        team: &'a Team,
    ) -> Self {
        let committed = Instant::now();
        Self {
            folder,
            team,
            puzzle,
            identity,
            manifest,
            committed,
            saved_layers: None,
            in_doubt: false,
        }
    }

    /// Gives the saved states to `sweep`, which has their layout. Returns their depth.
    pub(super) fn load(&mut self, sweep: &mut dyn Sweep) -> Result<usize, SearchError> {
        let Some(Manifest { depth, files, .. }) = &self.manifest else { return Ok(0) };
        sweep.load(self.folder, *depth, files).map_err(|error| self.folder.failure(&error))?;
        self.saved_layers = Some(depth + 1);
        Ok(*depth)
    }

    /// Commits `progress`, if a checkpoint is due. A sweep that began again from the goal replaces
    /// nothing until it has found all the layers that the folder holds.
    pub(super) fn offer(
        &mut self,
        sweep: &mut dyn Sweep,
        progress: &Progress<'_>,
    ) -> Result<(), SearchError> {
        let layers = progress.layers.len();
        let is_due = progress.is_final
            || layers <= SHALLOW
            || self.team.max(usize::from(self.committed.elapsed() >= INTERVAL))? > 0;
        let is_saved = self.saved_layers == Some(layers);
        let is_news = match &self.manifest {
            Some(old) if layers < old.layers.len() || (old.complete && !progress.complete) => false,
            Some(old) => !is_saved || (progress.complete && !old.complete),
            None => true,
        };
        if is_due && is_news {
            self.commit(sweep, progress, is_saved)?;
        } else if is_due {
            self.committed = Instant::now();
        }
        if is_due {
            self.tidy(Some(sweep));
        }
        Ok(())
    }

    fn commit(
        &mut self,
        sweep: &mut dyn Sweep,
        progress: &Progress<'_>,
        is_saved: bool,
    ) -> Result<(), SearchError> {
        let old = self.manifest.as_ref();
        let (depth, files) = match old.filter(|_| is_saved) {
            Some(old) => (old.depth, old.files.clone()),
            None => sweep.save(self.folder).map_err(|error| self.folder.failure(&error))?,
        };
        let manifest = Manifest {
            puzzle: self.puzzle,
            identity: self.identity,
            commits: old.map_or(1, |old| old.commits.saturating_add(1)),
            layout: progress.layout.clone(),
            sample: progress.sample,
            planned_memory: None,
            depth,
            complete: progress.complete,
            layers: progress.layers.to_vec(),
            files,
        };
        self.folder.commit(&manifest).inspect_err(|_| self.in_doubt = true)?;
        self.manifest = Some(manifest);
        self.committed = Instant::now();
        self.saved_layers = Some(progress.layers.len());
        Ok(())
    }

    /// Forgets the sweep in hand. What it left of an unfinished layer may have filled the disk.
    pub(super) fn end_sweep(&mut self) {
        self.saved_layers = None;
        self.tidy(None);
    }

    fn tidy(&self, sweep: Option<&dyn Sweep>) {
        if !self.in_doubt {
            let committed = self.manifest.iter().flat_map(|manifest| &manifest.files);
            let committed = committed.map(|entry| &entry.name[..]);
            self.folder.tidy(committed.chain(sweep.into_iter().flat_map(|sweep| sweep.files())));
        }
    }
}
