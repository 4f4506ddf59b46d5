//! A folder of tables that are worth keeping between runs.
//!
//! A table appears by an atomic rename, and is read whole and checked before it is used. So
//! processes may share the folder, and nothing that happens to a file later can touch a search.

mod file;

use std::fs::{self, File};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use bytemuck::cast_slice;
use xxhash_rust::xxh3::xxh3_64;

use self::file::{Fault, TableFile};
use crate::packed::Buffer;
use crate::{Control, Fingerprint};

const EXTENSION: &str = "table";
const UNFINISHED: &str = "unfinished";

/// The words of a table, just built or read from a [`Cache`].
pub struct Table(Buffer);

impl From<Buffer> for Table {
    fn from(words: Buffer) -> Self {
        Self(words)
    }
}

impl From<Vec<u64>> for Table {
    fn from(words: Vec<u64>) -> Self {
        Self(Buffer::Small(words))
    }
}

impl Deref for Table {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.0
    }
}

/// A table in a [`Cache`], as its header tells it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheEntry {
    /// Its file.
    pub path: PathBuf,
    /// The size of the file.
    pub bytes: u64,
    /// What it holds, in words, or what is wrong with it.
    pub title: String,
}

/// A folder of pruning tables. It is made when the first one is stored.
///
/// A table is found by its puzzle's [`Fingerprint`] and its *recipe*: any words that tell it from
/// that puzzle's other tables. One that cannot be used is named in a
/// [warning](crate::Event::Warning) and treated as missing. It is removed only if it is damaged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache(PathBuf);

impl Cache {
    /// The cache in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Where the table with this recipe is kept.
    fn path(&self, puzzle: Fingerprint, recipe: &[u64]) -> PathBuf {
        self.0.join(format!("{:032x}-{:016x}.{EXTENSION}", puzzle.0, xxh3_64(cast_slice(recipe))))
    }

    /// The files of one puzzle or of all, by their names. Other files in the folder are not ours.
    fn files(&self, puzzle: Option<Fingerprint>, extension: &str) -> io::Result<Vec<PathBuf>> {
        let prefix = puzzle.map_or(String::new(), |puzzle| format!("{:032x}-", puzzle.0));
        let ours = |path: &PathBuf| {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let (stem, rest) = name.split_at_checked(49).unwrap_or_default();
            let hashed = stem.bytes().filter(u8::is_ascii_hexdigit).count() == 48;
            hashed && stem.starts_with(&prefix) && rest.rsplit('.').next() == Some(extension)
        };
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        Ok(itertools::sorted(entries.flatten().map(|entry| entry.path()).filter(ours)).collect())
    }

    /// The tables of one puzzle, or of all. Only their headers are read.
    ///
    /// # Errors
    /// The folder cannot be read.
    pub fn entries(&self, puzzle: Option<Fingerprint>) -> io::Result<Vec<CacheEntry>> {
        let entry = |path: PathBuf| {
            let bytes = path.metadata().map_or(0, |about| about.len());
            let title =
                TableFile::open(&path).map_or_else(|fault| fault.to_string(), |file| file.title);
            CacheEntry { path, bytes, title }
        };
        Ok(self.files(puzzle, EXTENSION)?.into_iter().map(entry).collect())
    }

    /// The recipes of a puzzle's tables.
    pub(crate) fn recipes(&self, puzzle: Fingerprint, control: &Control) -> Vec<Vec<u64>> {
        let paths = self.files(Some(puzzle), EXTENSION).unwrap_or_default();
        paths.iter().filter_map(|path| Some(self.open(path, control)?.recipe)).collect()
    }

    /// Removes the tables of one puzzle or of all, finished or not, and counts them.
    ///
    /// # Errors
    /// A file cannot be removed.
    pub fn clear(&self, puzzle: Option<Fingerprint>) -> io::Result<usize> {
        let files = [self.files(puzzle, EXTENSION)?, self.files(puzzle, UNFINISHED)?].concat();
        files.iter().try_for_each(fs::remove_file).map(|()| files.len())
    }

    /// Reads the table with this recipe, if it is there and whole.
    pub fn load(&self, puzzle: Fingerprint, recipe: &[u64], control: &Control) -> Option<Table> {
        let path = self.path(puzzle, recipe);
        let file = self.open(&path, control).filter(|file| file.recipe == recipe)?;
        file.read().inspect_err(|fault| pass_over(&path, fault, control)).ok().map(Table)
    }

    /// Opens a file, if it holds the table that its name says.
    fn open(&self, path: &Path, control: &Control) -> Option<TableFile> {
        let file =
            TableFile::open(path).inspect_err(|fault| pass_over(path, fault, control)).ok()?;
        let proper = self.path(file.puzzle, &file.recipe);
        if proper == path {
            return Some(file);
        }
        // Only the checksum tells a damaged recipe from a sound table under the wrong name.
        match file.read().and_then(|_| Ok(fs::rename(path, &proper)?)) {
            Ok(()) => {
                let [path, proper] = [path, &proper].map(Path::display);
                control.warn(&format!("{path}: it is another table, so it is now {proper}"));
            }
            Err(fault) => pass_over(path, &fault, control),
        }
        None
    }

    /// Keeps a table, under a title for people to read.
    ///
    /// # Errors
    /// It cannot be written, or its name is taken by a file that may be sound but cannot be read.
    /// Nothing is left behind.
    pub fn store(
        &self,
        puzzle: Fingerprint,
        recipe: &[u64],
        title: &str,
        table: &[u64],
    ) -> io::Result<()> {
        let path = self.path(puzzle, recipe);
        let write = || {
            fs::create_dir_all(&self.0)?;
            if let Err(Fault::Unreadable(why)) = TableFile::open(&path) {
                return Err(io::Error::other(why));
            }
            let mut unfinished = tempfile::Builder::new()
                .prefix(path.file_name().unwrap_or_default())
                .suffix(&format!(".{UNFINISHED}"))
                .make_in(&self.0, |path| File::create_new(path))?;
            file::write(unfinished.as_file_mut(), puzzle, recipe, title, table)?;
            Ok(unfinished.persist(&path).map(drop)?)
        };
        write()
            .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}

/// Tells why a file is not used, and removes it if it is known to be damaged.
fn pass_over(path: &Path, fault: &Fault, control: &Control) {
    let name = path.display();
    match fault {
        Fault::Missing => {}
        Fault::Unreadable(why) => control.warn(&format!("{name}: {why}, so it is left alone")),
        Fault::Damaged(how) => {
            control.warn(&format!("{name}: {how}, so it will be built again"));
            // If it cannot be removed, it is found wanting again next time.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;

    const RECIPE: [u64; 2] = [3, 4];
    const SEVENS: [u64; 20] = [7; 20];

    /// A cache with one table, and the warnings that using it gives.
    struct Fixture {
        _folder: tempfile::TempDir,
        cache: Cache,
        puzzle: Fingerprint,
        path: PathBuf,
        control: Control,
        warnings: Arc<Mutex<Vec<String>>>,
    }

    impl Fixture {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let cache = Cache::new(folder.path().join("new"));
            let warnings = Arc::new(Mutex::new(Vec::new()));
            let heard = warnings.clone();
            let control = Control::default()
                .with_observer(move |event| heard.lock().unwrap().push(format!("{event:?}")));
            let puzzle = Fingerprint::of([1]);
            cache.store(puzzle, &RECIPE, "sevens", &SEVENS).unwrap();
            let path = cache.path(puzzle, &RECIPE);
            Self { _folder: folder, cache, puzzle, path, control, warnings }
        }

        fn load(&self) -> Option<Table> {
            self.cache.load(self.puzzle, &RECIPE, &self.control)
        }

        fn warning(&self) -> String {
            self.warnings.lock().unwrap().pop().unwrap()
        }
    }

    #[test]
    fn a_damaged_table_is_named_and_removed() {
        let ours = Fixture::new();
        assert_eq!(ours.cache.recipes(ours.puzzle, &ours.control), [RECIPE]);
        let whole = fs::read(&ours.path).unwrap();
        let flipped = (0..8).chain(32..70).chain(72..88).chain(128..whole.len()).map(|at| {
            let mut bytes = whole.clone();
            bytes[at] ^= 1;
            bytes
        });
        for bytes in flipped.chain([Vec::new(), whole[..whole.len() - 8].to_vec()]) {
            fs::write(&ours.path, bytes).unwrap();
            assert!(ours.load().is_none() && ours.cache.entries(None).unwrap().is_empty());
            assert!(ours.warning().contains("built again"));
        }
    }

    #[test]
    fn a_table_of_another_version_is_neither_removed_nor_replaced() {
        let ours = Fixture::new();
        let mut later = fs::read(&ours.path).unwrap();
        later[8..16].copy_from_slice(&2u64.to_ne_bytes());
        fs::write(&ours.path, &later).unwrap();
        assert!(ours.load().is_none() && ours.warning().contains("left alone"));
        assert!(ours.cache.store(ours.puzzle, &RECIPE, "sevens", &SEVENS).is_err());
        assert_eq!(fs::read(&ours.path).unwrap(), later);
    }

    #[test]
    fn a_table_under_the_wrong_name_gets_its_own() {
        let ours = Fixture::new();
        let other = Fingerprint::of([2]);
        fs::rename(&ours.path, ours.cache.path(other, &RECIPE)).unwrap();
        assert!(ours.cache.load(other, &RECIPE, &ours.control).is_none());
        assert!(ours.warning().contains("another table"));
        assert_eq!(*ours.load().unwrap(), SEVENS);
    }

    #[test]
    fn a_table_in_use_does_not_follow_its_file() {
        let ours = Fixture::new();
        let table = ours.load().unwrap();
        File::create(&ours.path).unwrap();
        assert_eq!(*table, SEVENS);
    }

    #[test]
    fn clearing_spares_other_files() {
        let ours = Fixture::new();
        fs::write(ours.path.with_file_name("notes.table"), "not ours").unwrap();
        assert_eq!(ours.cache.clear(None).unwrap(), 1);
    }
}
