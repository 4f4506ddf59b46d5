//! The format of a table's file: words in the machine's byte order, making a header, a title, the
//! table's recipe, padding to a cache line, and the table.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use positioned_io::ReadAt;
use xxhash_rust::xxh3::xxh3_64;

use super::Fingerprint;
use crate::packed::Buffer;
use crate::parallel;

const MAGIC: u64 = u64::from_le_bytes(*b"ORBITRYT");
const VERSION: u64 = 1;
/// Magic, version, fingerprint (two words), the lengths of the three parts, and the checksum.
const HEADER_WORDS: usize = 8;
const MAX_PREAMBLE: u64 = 1 << 22;
/// The checksum is a hash of the hashes of chunks of 4 MiB, so that threads can share the work.
const CHUNK_WORDS: usize = 1 << 19;
const TRUNCATED: Fault = Fault::Damaged("it is truncated, or its length is wrong");

/// Why a file gives no table.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it is gone")]
    Missing,
    /// It may be sound.
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Damaged(&'static str),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::UnexpectedEof => TRUNCATED,
            _ => Self::Unreadable(format!("it cannot be read: {error}")),
        }
    }
}

/// A file that has been read as far as its table.
pub(super) struct TableFile {
    pub(super) puzzle: Fingerprint,
    pub(super) title: String,
    pub(super) recipe: Vec<u64>,
    file: File,
    /// Where the table starts, and its length, in words.
    start: u64,
    words: u64,
    checksum: u64,
}

impl TableFile {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let mut file = File::open(path)?;
        let mut header = [0u64; HEADER_WORDS];
        file.read_exact(cast_slice_mut(&mut header))?;
        let [magic, version, low, high, title_bytes, recipe_words, words, checksum] = header;
        if magic.swap_bytes() == MAGIC {
            return Err(Fault::Unreadable("it has another machine's byte order".into()));
        } else if magic == MAGIC && version != VERSION {
            return Err(Fault::Unreadable("it has another version of the format".into()));
        } else if magic != MAGIC || title_bytes.max(recipe_words) > MAX_PREAMBLE {
            return Err(Fault::Damaged("it is not a pruning table"));
        }
        let start = preamble_words(title_bytes as usize, recipe_words as usize) as u64;
        let mut title = vec![0; title_bytes.next_multiple_of(8) as usize];
        let mut recipe = vec![0; recipe_words as usize];
        file.read_exact(&mut title)?;
        file.read_exact(cast_slice_mut(&mut recipe))?;
        let title = String::from_utf8_lossy(&title[..title_bytes as usize]).into_owned();
        let puzzle = Fingerprint(u128::from(high) << 64 | u128::from(low));
        Ok(Self { puzzle, title, recipe, file, start, words, checksum })
    }

    /// Reads the table into memory of our own. Unlike a mapped file, that gets huge pages, and
    /// cannot change after it has been checked.
    pub(super) fn read(&self) -> Result<Buffer, Fault> {
        if self.file.metadata()?.len() != self.start.saturating_add(self.words).saturating_mul(8) {
            return Err(TRUNCATED);
        }
        let too_large = || Fault::Unreadable("it does not fit in memory".into());
        let words = self.words.try_into().map_err(|_| too_large())?;
        let mut table = Buffer::zeroed(words).map_err(|_| too_large())?;
        let hashes =
            parallel::try_map(table.chunks_mut(CHUNK_WORDS).enumerate(), |(number, chunk)| {
                let offset = (self.start + (number * CHUNK_WORDS) as u64) * 8;
                self.file.read_exact_at(offset, cast_slice_mut(chunk)).map(|()| hash(chunk))
            });
        let found = checksum(hashes?, &self.title, &self.recipe);
        if found == self.checksum {
            Ok(table)
        } else {
            Err(Fault::Damaged("its checksum is wrong"))
        }
    }
}

pub(super) fn write(
    out: &mut impl Write,
    puzzle: Fingerprint,
    recipe: &[u64],
    title: &str,
    table: &[u64],
) -> io::Result<()> {
    let mut preamble = [[MAGIC, VERSION], puzzle.words()].concat();
    preamble.extend([title.len(), recipe.len(), table.len()].map(|length| length as u64));
    preamble.push(checksum(parallel::map(table.chunks(CHUNK_WORDS), hash), title, recipe));
    preamble.resize(HEADER_WORDS + title.len().div_ceil(8), 0);
    cast_slice_mut(&mut preamble[HEADER_WORDS..])[..title.len()].copy_from_slice(title.as_bytes());
    preamble.extend(recipe);
    preamble.resize(preamble_words(title.len(), recipe.len()), 0);
    [&preamble, table].iter().try_for_each(|words| out.write_all(cast_slice(words)))
}

/// The length of all that comes before the table, with the padding.
fn preamble_words(title_bytes: usize, recipe_words: usize) -> usize {
    (HEADER_WORDS + title_bytes.div_ceil(8) + recipe_words).next_multiple_of(8)
}

fn hash(words: &[u64]) -> u64 {
    xxh3_64(cast_slice(words))
}

fn checksum(mut chunk_hashes: Vec<u64>, title: &str, recipe: &[u64]) -> u64 {
    chunk_hashes.extend([xxh3_64(title.as_bytes()), hash(recipe)]);
    hash(&chunk_hashes)
}
