//! A layer as a file: its buckets in order, each sorted and compressed.
//!
//! In a sorted bucket the first words of keys are stored as differences. Each word of a key then
//! takes only as many bytes as the bucket's largest needs, so coding has no branch. All numbers are
//! little-endian.

use std::io::{self, Read, Write};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::search::bfs::layer::split;
use crate::search::bfs::summed;

const MAGIC: u64 = u64::from_le_bytes(*b"ORBITRYL");
const VERSION: u64 = 1;

fn put(out: &mut impl Write, words: &[u64]) -> io::Result<()> {
    words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))
}

fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u64; N]> {
    let mut bytes = [[0; 8]; N];
    input.read_exact(bytes.as_flattened_mut()).map(|()| bytes.map(u64::from_le_bytes))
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
    let mut previous = 0;
    let mut widths = vec![0; words];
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

/// The next bucket, or `None` if it is damaged or longer than the `left` bytes.
fn decode(input: &mut impl Read, left: u64, words: usize) -> io::Result<Option<Vec<u64>>> {
    let [count, length, checksum] = take(input)?;
    if length > left {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(length as usize + 8);
    input.take(length).read_to_end(&mut bytes)?;
    let Some(widths) = bytes.get(..if count == 0 { 0 } else { words }).map(Vec::from) else {
        return Ok(None);
    };
    let each = widths.iter().map(|&width| u64::from(width)).sum::<u64>();
    let whole = count.checked_mul(each) == Some((bytes.len() - widths.len()) as u64);
    if xxh3_64(&bytes) != checksum
        || !whole
        || count > length.max(1)
        || widths.iter().any(|&w| w > 8)
    {
        return Ok(None);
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
    Ok(Some(keys))
}

/// Reads a layer from start to end. The file is open only during a call, since a search with
/// one-way moves may read many layers side by side.
pub(super) struct Reader {
    file: summed::Reader,
    words: usize,
    pub(super) bits: u32,
    /// The next of the file's buckets, and the parts of the last that were not yet asked for.
    next: usize,
    parts: std::vec::IntoIter<Vec<u64>>,
}

impl Reader {
    pub(super) fn open(mut file: summed::Reader, words: usize) -> io::Result<Self> {
        let [magic, version, own_words, bits] = take(&mut file)?;
        file.pause();
        if [magic, version, own_words] != [MAGIC, VERSION, words as u64]
            || bits > super::MAX_BITS.into()
        {
            return Err(file.damaged("its header is wrong"));
        }
        Ok(Self { file, words, bits: bits as u32, next: 0, parts: Default::default() })
    }

    fn next_bucket(&mut self) -> io::Result<Vec<u64>> {
        self.next += 1;
        let left = self.file.left();
        let bucket = decode(&mut self.file, left, self.words)?;
        bucket.ok_or_else(|| self.file.damaged("a bucket's checksum is wrong"))
    }

    /// Appends buckets to `keys` until it has `enough` words, or the layer ends.
    pub(super) fn fill(&mut self, keys: &mut Vec<u64>, enough: usize) -> io::Result<()> {
        keys.reserve_exact(enough.saturating_sub(keys.len()));
        while keys.len() < enough && self.next < 1 << self.bits {
            let bucket = self.next_bucket()?;
            keys.reserve_exact(bucket.len());
            keys.extend(bucket);
        }
        self.file.pause();
        Ok(())
    }

    /// The next `count` buckets out of `2^bits`, which may be finer than the file's.
    pub(super) fn buckets(&mut self, count: usize, bits: u32) -> io::Result<Vec<Vec<u64>>> {
        let bucket = |_| {
            if self.parts.len() == 0 {
                let keys = self.next_bucket()?;
                self.parts = split(&keys, self.words, bits, bits - self.bits).into_iter();
            }
            Ok(self.parts.next().unwrap_or_default())
        };
        let buckets = (0..count).map(bucket).collect();
        self.file.pause();
        buckets
    }

    /// Checks the file as a whole, which shows that its buckets were each in their place.
    pub(super) fn finish(self) -> io::Result<()> {
        self.file.finish()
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
                decode(&mut &bytes[..], 1 << 20, words).unwrap().unwrap(),
                keys.iter().sorted().flatten().copied().collect_vec()
            );
            let at = rng.random_range(16..bytes.len());
            bytes[at] ^= 4;
            assert!(decode(&mut &bytes[..], 1 << 20, words).unwrap().is_none());
        }
    }
}
