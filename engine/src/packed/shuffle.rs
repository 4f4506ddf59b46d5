//! A move compiled to word operations on keys, and run on a batch of keys at once.
//!
//! Fields that travel the same distance between the same two words move together, by one mask and
//! one rotation. A batch is held a column to a word, so each such step is the same operation on
//! every lane of a vector, whatever the width of the key. Nothing is unpacked.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;

use super::Layout;
use super::layout::Field;

/// The keys in a batch: enough to hide the loop over the steps, few enough to stay in L1.
const LANES: usize = 64;

type Column = [u64; LANES];

/// The value of one field goes to another, through a table if it changes on the way.
pub(crate) struct Transfer {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) table: Option<Arc<[u32]>>,
}

/// `(key[word] & mask).rotate_left(rotation)`
struct Slide {
    word: u32,
    rotation: u32,
    mask: u64,
}

/// `table[from] << shift`
struct Lookup {
    from: Field,
    shift: u32,
    table: Arc<[u32]>,
}

/// A word that the move changes: the bits that it keeps, and where the others come from.
struct Rewrite {
    word: usize,
    keep: u64,
    slides: Vec<Slide>,
    lookups: Vec<Lookup>,
}

/// A rearrangement of the fields of a key.
pub(crate) struct Shuffle(Vec<Rewrite>);

impl Shuffle {
    pub(crate) fn new(layout: &Layout, transfers: impl Iterator<Item = Transfer>) -> Self {
        let placed = transfers.map(|t| (layout.field(t.from), layout.field(t.to), t.table));
        let mut rewrites: Vec<Rewrite> = Vec::new();
        for (word, group) in &placed.sorted_by_key(|(_, to, _)| to.word).chunk_by(|t| t.1.word) {
            let mut keep = !0;
            let mut slides = Vec::<Slide>::new();
            let mut lookups = Vec::new();
            for (from, to, table) in group {
                keep &= !to.bits();
                let word = from.word;
                let rotation = to.shift.wrapping_sub(from.shift) % u64::BITS;
                let along = slides.iter_mut().find(|s| (s.word, s.rotation) == (word, rotation));
                match (table, along) {
                    (Some(table), _) => lookups.push(Lookup { from, shift: to.shift, table }),
                    (None, Some(slide)) => slide.mask |= from.bits(),
                    (None, None) => slides.push(Slide { word, rotation, mask: from.bits() }),
                }
            }
            rewrites.push(Rewrite { word: word as usize, keep, slides, lookups });
        }
        Self(rewrites)
    }

    /// Appends the image of each key of `batch` to `out`, on the widest vectors of this CPU.
    pub(crate) fn run(&self, batch: &Batch<'_>, out: &mut Vec<u64>) {
        self.run_at(Level::new(), batch, out);
    }

    /// Writes the image of one key.
    #[inline]
    pub(crate) fn run_one(&self, key: &[u64], image: &mut [u64]) {
        image.iter_mut().zip(key).for_each(|(own, &word)| *own = word);
        for Rewrite { word, keep, slides, lookups } in &self.0 {
            let slid = slides
                .iter()
                .map(|own| (key[own.word as usize] & own.mask).rotate_left(own.rotation));
            let turned = lookups
                .iter()
                .map(|own| u64::from(own.table[own.from.get(key) as usize]) << own.shift);
            image[*word] = slid.chain(turned).fold(key[*word] & keep, |word, bits| word | bits);
        }
    }

    fn run_at(&self, level: Level, batch: &Batch<'_>, out: &mut Vec<u64>) {
        let start = out.len();
        out.extend_from_slice(batch.keys);
        dispatch!(level, _ => self.rewrite(batch, &mut out[start..]));
    }

    #[inline(always)]
    fn rewrite(&self, batch: &Batch<'_>, images: &mut [u64]) {
        let columns = &batch.columns;
        for rewrite in &self.0 {
            let mut new = columns[rewrite.word];
            new.iter_mut().for_each(|word| *word &= rewrite.keep);
            for slide in &rewrite.slides {
                for (word, old) in new.iter_mut().zip(&columns[slide.word as usize]) {
                    *word |= (old & slide.mask).rotate_left(slide.rotation);
                }
            }
            for Lookup { from, shift, table } in &rewrite.lookups {
                for (word, old) in new.iter_mut().zip(&columns[from.word as usize]) {
                    *word |= u64::from(table[(old >> from.shift & from.mask) as usize]) << shift;
                }
            }
            for (image, word) in images.chunks_exact_mut(columns.len()).zip(new) {
                image[rewrite.word] = word;
            }
        }
    }
}

/// A few keys, transposed.
pub(crate) struct Batch<'a> {
    keys: &'a [u64],
    columns: Vec<Column>,
}

impl<'a> Batch<'a> {
    pub(crate) const KEYS: usize = LANES;

    /// Calls `visit` with successive batches of `keys`, which have `words` words each.
    pub(crate) fn for_each(keys: &'a [u64], words: usize, mut visit: impl FnMut(&Self)) {
        let mut batch = Self { keys, columns: vec![[0; LANES]; words] };
        for keys in keys.chunks(words * LANES) {
            batch.keys = keys;
            for (word, column) in batch.columns.iter_mut().enumerate() {
                column.iter_mut().zip(keys.chunks_exact(words)).for_each(|(c, k)| *c = k[word]);
            }
            visit(&batch);
        }
    }

    pub(crate) fn keys(&self) -> &'a [u64] {
        self.keys
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// The portable twin: unpack, move each value, pack.
    fn one_at_a_time(layout: &Layout, transfers: &[Transfer], key: &[u64]) -> Vec<u64> {
        let old = layout.unpack(key).collect_vec();
        let mut new = old.clone();
        let mut image = vec![0; key.len()];
        for Transfer { from, to, table } in transfers {
            new[*to] = table.as_ref().map_or(old[*from], |table| table[old[*from] as usize]);
        }
        layout.pack(new, &mut image);
        image
    }

    #[test]
    fn every_vector_width_agrees_with_moving_one_field_at_a_time() {
        let rng = &mut StdRng::seed_from_u64(2);
        for _ in 0..100 {
            let fields = rng.random_range(1..70);
            let range = rng.random_range(1..300);
            let layout = Layout::new(vec![range; fields]);
            let table: Arc<[u32]> = (0..range).rev().collect();
            let moved = (0..fields).filter(|_| rng.random_bool(0.7)).collect_vec();
            let mut targets = moved.clone();
            targets.shuffle(rng);
            let transfers = || {
                let table = |from| (from % 3 == 0).then(|| table.clone());
                let pairs = moved.iter().zip(&targets);
                pairs.map(move |(&from, &to)| Transfer { from, to, table: table(from) })
            };
            let mut keys = vec![0; layout.words() * rng.random_range(0..150)];
            for key in keys.chunks_mut(layout.words()) {
                layout.pack((0..fields).map(|_| rng.random_range(0..range)), key);
            }
            let shuffle = Shuffle::new(&layout, transfers());
            let transfers = transfers().collect_vec();
            let twin = |key| one_at_a_time(&layout, &transfers, key);
            let wanted = keys.chunks(layout.words()).flat_map(twin).collect_vec();
            let mut singly = keys.clone();
            let pairs = keys.chunks(layout.words()).zip(singly.chunks_mut(layout.words()));
            pairs.for_each(|(key, image)| shuffle.run_one(key, image));
            assert_eq!(singly, wanted);
            for level in [Level::new(), Level::baseline()] {
                let mut out = Vec::new();
                Batch::for_each(&keys, layout.words(), |b| shuffle.run_at(level, b, &mut out));
                assert_eq!(out, wanted);
            }
        }
    }
}
