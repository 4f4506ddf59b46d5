//! The folder in which a search keeps its layers, so that it can go on after any interruption.
//!
//! A `manifest` names the files of the last finished layer. Files are written under new names and
//! synced, then the manifest is replaced by a rename, and only then are the old files removed. In a
//! cluster each rank has a folder of its own, and writes its next manifest before any rank replaces
//! one, so that a rank that was left behind can catch up.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fs4::FileExt;
use hashbrown::HashSet;

use super::manifest::{Entry, Fault, Manifest};
use super::paged::PagedFile;
use super::summed::{Reader, Writer};
use super::team::Team;
use crate::search::SearchError;

pub(super) const ANOTHER_PUZZLE: &str =
    "it holds the search of another puzzle, or other moves or another goal";
const LOCK: &str = "lock";
const MANIFEST: &str = "manifest";
const NEXT: &str = "manifest.next";
/// How the name of a manifest starts while it is being written.
const DRAFT: &str = "manifest.draft-";
/// The extension of a file of pages.
const PAGED: &str = "plane";
/// The extensions of the files that are ours to remove.
const EXTENSIONS: [&str; 4] = ["layer", "marks", PAGED, "spill"];

pub(super) struct Folder {
    path: PathBuf,
    team: Team,
    /// Held for as long as the search runs.
    _lock: File,
}

impl Folder {
    /// Takes the folder at `path`, and checks all that it holds. If it is refused, nothing changes.
    pub(super) fn open(
        path: &Path,
        puzzle: u128,
        team: &Team,
    ) -> Result<(Self, Option<Manifest>), SearchError> {
        let own = own_path(path, team)?;
        refuse_namesakes(&own)?;
        let folder = Self { _lock: lock(&own)?, path: own, team: team.clone() };
        let mut manifest = folder.manifest(MANIFEST)?;
        let commits = manifest.as_ref().map_or(0, |own| own.commits);
        let latest = team.max(commits)?;
        if commits < latest {
            let next = folder.manifest(NEXT)?.filter(|next| next.commits == latest);
            let behind = || folder.damaged(MANIFEST, "it is behind the other ranks'");
            manifest = Some(next.ok_or_else(behind)?);
        }
        if manifest.as_ref().is_some_and(|manifest| manifest.puzzle != puzzle) {
            return Err(refusal(path, ANOTHER_PUZZLE));
        }
        manifest.iter().flat_map(|own| &own.files).try_for_each(|entry| folder.check(entry))?;
        team.settle(Ok(()))?;
        if commits < latest {
            let next = fs::read(folder.path(NEXT));
            let caught_up = next.and_then(|next| folder.replace(MANIFEST, &next));
            caught_up.map_err(|error| folder.failure(&error))?;
        }
        Ok((folder, manifest))
    }

    fn manifest(&self, name: &str) -> Result<Option<Manifest>, SearchError> {
        match fs::read(self.path(name)).map(|bytes| Manifest::read(&bytes)) {
            Ok(Ok(manifest)) => Ok(Some(manifest)),
            Ok(Err(Fault::Damaged(cause))) => Err(self.damaged(name, cause)),
            Ok(Err(Fault::LaterVersion)) => Err(self.refusal("a later release wrote its search")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(refusal(&self.path(name), &error.to_string())),
        }
    }

    fn check(&self, entry: &Entry) -> Result<(), SearchError> {
        let checked = match entry.name.ends_with(PAGED) {
            true => self.open_paged(entry).and_then(|file| file.check()),
            false => self.read(entry).finish(),
        };
        checked.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => self.damaged(&entry.name, "its checksum is wrong"),
            io::ErrorKind::NotFound => self.damaged(&entry.name, "it is missing"),
            _ => refusal(&self.path(&entry.name), &error.to_string()),
        })
    }

    fn damaged(&self, name: &str, cause: &str) -> SearchError {
        SearchError::Folder(format!("{} is damaged: {cause}", self.path(name).display()))
    }

    /// Refuses the folder as a whole.
    pub(super) fn refusal(&self, cause: &str) -> SearchError {
        refusal(&self.path, cause)
    }

    pub(super) fn failure(&self, error: &io::Error) -> SearchError {
        failure(&self.path, error)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(super) fn read(&self, entry: &Entry) -> Reader {
        Reader::new(self.path(&entry.name), entry.clone())
    }

    pub(super) fn open_paged(&self, entry: &Entry) -> io::Result<PagedFile> {
        PagedFile::open(&self.path(&entry.name), entry)
    }

    pub(super) fn create(&self, depth: usize, extension: &str) -> io::Result<Writer> {
        self.create_file(depth, extension).map(|(name, file)| Writer::new(name, file))
    }

    pub(super) fn create_paged(
        &self,
        depth: usize,
        pages: usize,
        page_bytes: usize,
    ) -> io::Result<PagedFile> {
        let (name, file) = self.create_file(depth, PAGED)?;
        PagedFile::new(name, file, pages, page_bytes)
    }

    /// Starts a file for the states at `depth`, beside any that another layout has for them.
    fn create_file(&self, depth: usize, extension: &str) -> io::Result<(String, File)> {
        let mut name = format!("{depth}.{extension}");
        let mut copy = 0;
        while self.path(&name).try_exists()? {
            copy += 1;
            name = format!("{depth}-{copy}.{extension}");
        }
        File::create_new(self.path(&name)).map(|file| (name, file))
    }

    /// Makes `manifest` the folder's, on every rank. If that fails, either manifest may stand.
    pub(super) fn commit(&self, manifest: &Manifest) -> Result<(), SearchError> {
        let text = manifest.to_string();
        let stages = if self.team.ranks() > 1 { &[NEXT, MANIFEST][..] } else { &[MANIFEST] };
        stages.iter().try_for_each(|name| {
            let replaced = self.replace(name, text.as_bytes());
            self.team.settle(replaced.map_err(|error| self.failure(&error)))
        })
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let create = |path: &Path| File::create_new(path);
        let mut draft = tempfile::Builder::new().prefix(DRAFT).make_in(&self.path, create)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist(self.path(name))?;
        // Not every system can sync a folder.
        let _ = File::open(&self.path).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Removes our files that are not `needed`. One that stays is only a waste of space.
    pub(super) fn tidy<'a>(&self, needed: impl IntoIterator<Item = &'a str>) {
        let needed: HashSet<&str> = needed.into_iter().collect();
        for name in names(&self.path).unwrap_or_default() {
            if is_ours(&name) && !needed.contains(&name[..]) {
                let _ = fs::remove_file(self.path(&name));
            }
        }
    }
}

fn is_ours(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or_default();
    let numbered = stem.splitn(2, '-').all(|number| number.parse::<usize>().is_ok());
    (numbered && EXTENSIONS.contains(&extension)) || name.starts_with(DRAFT)
}

/// Refuses a folder that no search has used, if a file in it would be taken for ours and removed.
fn refuse_namesakes(folder: &Path) -> Result<(), SearchError> {
    let names = names(folder).map_err(|error| failure(folder, &error))?;
    let is_used = names.iter().any(|name| name == LOCK || name == MANIFEST);
    match names.iter().filter(|name| !is_used && is_ours(name)).min() {
        Some(name) => {
            Err(refusal(folder, &format!("it holds {name}, which a search would remove")))
        }
        None => Ok(()),
    }
}

/// The bytes that a search at `path` could have on disk: those that are free, and those that it has.
/// The folder need not exist yet.
pub(super) fn capacity(path: &Path, team: &Team) -> Result<u64, SearchError> {
    let own = rank_path(path, team);
    let whole = std::path::absolute(&own).map_err(|error| failure(path, &error))?;
    let nearest = whole.ancestors().find(|folder| folder.exists()).unwrap_or(&whole);
    let free = fs4::available_space(nearest).map_err(|error| failure(path, &error))?;
    let ours = names(&own).unwrap_or_default().into_iter().filter(|name| is_ours(name));
    let held = ours.filter_map(|name| File::open(own.join(name)).ok()?.allocated_size().ok());
    Ok(free + held.sum::<u64>())
}

fn rank_path(path: &Path, team: &Team) -> PathBuf {
    match team.ranks() {
        1 => path.into(),
        ranks => path.join(format!("rank-{}-of-{ranks}", team.rank())),
    }
}

/// Makes this rank's folder within `path`, unless another number of processes has used that.
fn own_path(path: &Path, team: &Team) -> Result<PathBuf, SearchError> {
    let failed = |error| failure(path, &error);
    if path.exists() && !path.is_dir() {
        return Err(refusal(path, "it is not a folder"));
    }
    fs::create_dir_all(path).map_err(failed)?;
    let ranks = team.ranks();
    let shared_by = |name: String| match name.strip_prefix("rank-") {
        Some(share) => share.split_once("-of-")?.1.parse().ok(),
        None => (name == MANIFEST).then_some(1),
    };
    let mut sharers = names(path).map_err(failed)?.into_iter().filter_map(shared_by);
    if let Some(other) = sharers.find(|&other| other != ranks) {
        return Err(refusal(path, &format!("it holds a search by {other} processes, not {ranks}")));
    }
    let own = rank_path(path, team);
    fs::create_dir_all(&own).map_err(failed)?;
    Ok(own)
}

fn lock(folder: &Path) -> Result<File, SearchError> {
    // Windows locks no file that is open only for appending.
    let file = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK));
    let file = file.map_err(|error| failure(folder, &error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(refusal(folder, "another search is using it")),
        Err(TryLockError::Error(error)) => {
            Err(refusal(folder, &format!("it cannot be locked against other searches: {error}")))
        }
    }
}

fn names(path: &Path) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(path)?.flatten();
    Ok(entries.filter_map(|entry| entry.file_name().into_string().ok()).collect())
}

fn refusal(path: &Path, cause: &str) -> SearchError {
    SearchError::Folder(format!("{}: {cause}", path.display()))
}

fn failure(path: &Path, error: &io::Error) -> SearchError {
    SearchError::Storage(format!("{}: {error}", path.display()))
}
