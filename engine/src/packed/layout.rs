//! Where each field of a state lies in its key.

/// A run of bits within one word of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) word: u32,
    pub(crate) shift: u32,
    /// As many low bits as the field is wide.
    pub(crate) mask: u64,
}

impl Field {
    #[inline(always)]
    pub(crate) fn get(self, key: &[u64]) -> u32 {
        (key[self.word as usize] >> self.shift & self.mask) as u32
    }

    /// Writes into a field that is zero.
    #[inline(always)]
    pub(crate) fn put(self, key: &mut [u64], value: u32) {
        key[self.word as usize] |= (u64::from(value) & self.mask) << self.shift;
    }

    /// The field's bits, in place.
    pub(crate) fn bits(self) -> u64 {
        self.mask << self.shift
    }
}

/// Small numbers packed into words, each in the fewest bits that hold it.
///
/// No field straddles two words, so moving one is a mask and a rotation.
///
/// ```
/// use orbitry_engine::packed::Layout;
///
/// let layout = Layout::new([9; 9]); // nine tiles, each from 0 to 8
/// let mut key = vec![0; layout.words()];
/// layout.pack([8, 7, 6, 5, 4, 3, 2, 1, 0], &mut key);
/// assert_eq!(key, [0x0_1234_5678]);
/// layout.swap(&mut key, 0, 1);
/// assert_eq!(layout.unpack(&key).nth(1), Some(8));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    fields: Vec<Field>,
    words: usize,
}

impl Layout {
    /// A layout with a field for each of `ranges`, which holds the values below it.
    pub fn new(ranges: impl IntoIterator<Item = u32>) -> Self {
        let mut word = 0;
        let mut used = 0;
        let place = |range: u32| {
            let width = u32::BITS - range.saturating_sub(1).leading_zeros();
            if used + width > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            let field = Field { word, shift: used % u64::BITS, mask: (1 << width) - 1 };
            used += width;
            field
        };
        let fields = ranges.into_iter().map(place).collect();
        Self { fields, words: word as usize + 1 }
    }

    /// The number of words in a key: at least one.
    #[inline]
    pub fn words(&self) -> usize {
        self.words
    }

    /// Writes `values`, one a field, into a zeroed key.
    ///
    /// # Panics
    /// If `key` is shorter than [`words`](Self::words).
    #[inline]
    pub fn pack(&self, values: impl IntoIterator<Item = u32>, key: &mut [u64]) {
        self.fields.iter().zip(values).for_each(|(field, value)| field.put(key, value));
    }

    /// The value of each field of `key`.
    ///
    /// # Panics
    /// If `key` is shorter than [`words`](Self::words).
    #[inline]
    pub fn unpack(&self, key: &[u64]) -> impl Iterator<Item = u32> {
        self.fields.iter().map(|field| field.get(key))
    }

    /// Replaces the value of one field.
    ///
    /// # Panics
    /// If there is no such field, or `key` is shorter than [`words`](Self::words).
    #[inline]
    pub fn set(&self, key: &mut [u64], field: usize, value: u32) {
        let field = self.fields[field];
        key[field.word as usize] &= !field.bits();
        field.put(key, value);
    }

    /// Exchanges the values of two fields of the same width.
    ///
    /// # Panics
    /// If there is no such field, or `key` is shorter than [`words`](Self::words).
    #[inline]
    pub fn swap(&self, key: &mut [u64], a: usize, b: usize) {
        let [a, b] = [self.fields[a], self.fields[b]];
        let difference = u64::from(a.get(key) ^ b.get(key));
        key[a.word as usize] ^= difference << a.shift;
        key[b.word as usize] ^= difference << b.shift;
    }

    /// The top bit of the last word if no field has it, or else zero.
    pub(crate) fn spare_bit(&self) -> u64 {
        let last = self.fields.iter().filter(|field| field.word as usize + 1 == self.words);
        last.fold(1 << 63, |spare, field| spare & !field.bits())
    }

    #[inline(always)]
    pub(crate) fn field(&self, index: usize) -> Field {
        self.fields[index]
    }
}
