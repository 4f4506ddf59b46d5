//! A layer as a file: its buckets in order, each sorted and compressed.
//!
//! In a sorted bucket the first words of keys are stored as differences. Each word of a key then
//! takes only as many bytes as the bucket's largest needs, so coding has no branch. All numbers are
//! little-endian.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::search::bfs::layer::split;

const MAGIC: u64 = u64::from_le_bytes(*b"ORBITRYL");
const VERSION: u64 = 1;

fn put(out: &mut impl Write, words: &[u64]) -> io::Result<()> {
    words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))
}

fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u64; N]> {
    let mut bytes = [[0; 8]; N];
    input.read_exact(bytes.as_flattened_mut()).map(|()| bytes.map(u64::from_le_bytes))
}

fn damaged() -> io::Error {
    io::Error::other("a layer's file is damaged")
}

pub(super) fn write_header(out: &mut impl Write, words: usize, bits: u32) -> io::Result<()> {
    put(out, &[MAGIC, VERSION, words as u64, bits.into()])
}

/// A bucket as its number of keys, its length and its checksum, then the width of each word of a
/// key, and the keys.
pub(super) fn encode(mut keys: Vec<u64>, words: usize) -> Vec<u8> {
    match words {
        1 => keys.sort_unstable(),
        2 => keys
            .as_chunks_mut::<2>()
            .0
            .sort_unstable_by_key(|&[a, b]| u128::from(a) << 64 | u128::from(b)),
        _ => keys = keys.chunks(words).sorted_unstable().flatten().copied().collect(),
    }
    let (mut previous, mut widths) = (0, vec![0; words]);
    for key in keys.chunks_exact_mut(words) {
        key[0] -= std::mem::replace(&mut previous, key[0]);
        widths.iter_mut().zip(key).for_each(|(width, word)| *width |= *word);
    }
    let widths = widths
        .iter()
        .map(|bits| (u64::BITS - bits.leading_zeros()).div_ceil(8) as u8)
        .collect_vec();
    let mut bytes = [&[0; 24], &widths[..words.min(keys.len())]].concat();
    for (word, &width) in keys.iter().zip(widths.iter().cycle()) {
        bytes.extend_from_slice(&word.to_le_bytes());
        bytes.truncate(bytes.len() - 8 + usize::from(width));
    }
    let header = [(keys.len() / words) as u64, bytes.len() as u64 - 24, xxh3_64(&bytes[24..])];
    bytes[..24].copy_from_slice(header.map(u64::to_le_bytes).as_flattened());
    bytes
}

fn decode(input: &mut impl Read, words: usize) -> io::Result<Vec<u64>> {
    let ([count, length, checksum], mut bytes) = (take(input)?, Vec::new());
    input.take(length).read_to_end(&mut bytes)?;
    let widths = bytes.get(..if count == 0 { 0 } else { words }).ok_or_else(damaged)?.to_vec();
    let each = widths.iter().map(|&width| u64::from(width)).sum::<u64>();
    let whole = count.checked_mul(each) == Some((bytes.len() - widths.len()) as u64);
    if xxh3_64(&bytes) != checksum
        || !whole
        || count > length.max(1)
        || widths.iter().any(|&w| w > 8)
    {
        return Err(damaged());
    }
    bytes.extend([0; 8]);
    let mut rest = &bytes[widths.len()..];
    let word = |&width: &u8| {
        let word = rest.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
        rest = &rest[width.into()..];
        word & u64::MAX.unbounded_shr(64 - 8 * u32::from(width))
    };
    let mut keys = widths.iter().cycle().take(count as usize * words).map(word).collect_vec();
    keys.iter_mut().step_by(words).fold(0u64, |sum, first| {
        *first = first.wrapping_add(sum);
        *first
    });
    Ok(keys)
}

/// Reads a layer from start to end. The file is open only during a call, since a search with
/// one-way moves reads all its layers side by side.
pub(super) struct Reader {
    path: PathBuf,
    words: usize,
    pub(super) bits: u32,
    offset: u64,
    /// The next of the file's buckets, and the parts of the last that were not yet asked for.
    next: usize,
    parts: std::vec::IntoIter<Vec<u64>>,
}

impl Reader {
    pub(super) fn open(path: PathBuf, words: usize) -> io::Result<Self> {
        let [magic, version, own_words, bits] = take(&mut File::open(&path)?)?;
        if [magic, version, own_words] != [MAGIC, VERSION, words as u64]
            || bits > super::MAX_BITS.into()
        {
            return Err(damaged());
        }
        Ok(Self {
            path,
            words,
            bits: bits as u32,
            offset: 32,
            next: 0,
            parts: Vec::new().into_iter(),
        })
    }

    fn with_file<T>(
        &mut self,
        read: impl FnOnce(&mut Self, &mut BufReader<File>) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(&self.path)?);
        file.seek(SeekFrom::Start(self.offset))?;
        let result = read(self, &mut file)?;
        self.offset = file.stream_position()?;
        Ok(result)
    }

    /// Appends buckets to `keys` until it has `enough` words, or the layer ends.
    pub(super) fn fill(&mut self, keys: &mut Vec<u64>, enough: usize) -> io::Result<()> {
        self.with_file(|reader, file| {
            while keys.len() < enough && reader.next < 1 << reader.bits {
                keys.extend(decode(file, reader.words)?);
                reader.next += 1;
            }
            Ok(())
        })
    }

    /// The next buckets out of `2^bits`, which may be finer than the file's.
    pub(super) fn buckets(&mut self, wanted: Range<usize>, bits: u32) -> io::Result<Vec<Vec<u64>>> {
        self.with_file(|reader, file| {
            let bucket = |_| {
                if reader.parts.len() == 0 {
                    let keys = decode(file, reader.words)?;
                    reader.parts = split(&keys, reader.words, bits, bits - reader.bits).into_iter();
                }
                Ok(reader.parts.next().unwrap_or_default())
            };
            wanted.map(bucket).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn a_bucket_comes_back_sorted_and_any_flipped_bit_is_noticed() {
        let rng = &mut StdRng::seed_from_u64(8);
        for (words, count) in (1..5).cartesian_product([0, 1, 2, 50]) {
            let shifts = (0..words).map(|_| rng.random_range(0..=64)).collect_vec();
            let key =
                |_| shifts.iter().map(|&shift| rng.next_u64().unbounded_shr(shift)).collect_vec();
            let keys = (0..count).map(key).unique().collect_vec();
            let mut bytes = encode(keys.concat(), words);
            assert_eq!(
                decode(&mut &bytes[..], words).unwrap(),
                keys.iter().sorted().flatten().copied().collect_vec()
            );
            let at = rng.random_range(16..bytes.len());
            bytes[at] ^= 4;
            assert!(decode(&mut &bytes[..], words).is_err());
        }
    }
}
