//! The classes met so far, numbered, with each form stored whole and little else.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use orbitry_engine::Stop;

/// Most forms are written with these alone, and are stored at two characters a byte.
const COMMON: &[u8; 14] = b"0123456789. /+";
const ESCAPE: u8 = 14;
const PADDING: u8 = 15;
const NIBBLES: [u8; 256] = {
    let mut nibbles = [ESCAPE; 256];
    let mut at = 0;
    while at < COMMON.len() {
        nibbles[COMMON[at] as usize] = at as u8;
        at += 1;
    }
    nibbles
};

/// Shrinks the form that fills `bytes` from `start` to a key, which no other form has.
pub(super) fn pack(bytes: &mut Vec<u8>, start: usize) {
    let form = &mut bytes[start..];
    let nibble = |byte: u8| NIBBLES[usize::from(byte)];
    if form.iter().any(|&byte| nibble(byte) == ESCAPE) {
        return bytes.insert(start, ESCAPE);
    }
    let length = form.len().div_ceil(2);
    for at in 0..length {
        let second = form.get(2 * at + 1).map_or(PADDING, |&byte| nibble(byte));
        form[at] = nibble(form[2 * at]) | second << 4;
    }
    bytes.truncate(start + length);
}

/// The form that was packed to `key`.
pub(super) fn unpack(key: &[u8]) -> String {
    if let [ESCAPE, form @ ..] = key {
        return String::from_utf8_lossy(form).into_owned();
    }
    let nibbles = key.iter().flat_map(|byte| [byte & 15, byte >> 4]);
    nibbles.filter_map(|nibble| COMMON.get(usize::from(nibble)).copied().map(char::from)).collect()
}

/// Makes room for `more` items by growing an eighth, since doubling would waste up to half the cap.
pub(super) fn make_room<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve_exact(more + items.len() / 8);
    }
}

#[derive(Default)]
pub(super) struct ClassTable {
    keys: Vec<u8>,
    /// Where each class's key ends.
    ends: Vec<usize>,
    /// Each class's number, with its hash, so that growing the table reads no key.
    numbers: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl ClassTable {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    fn hash(&self, key: &[u8]) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    pub(super) fn find(&self, key: &[u8]) -> Option<u32> {
        let hash = self.hash(key);
        let start = |class: usize| class.checked_sub(1).map_or(0, |before| self.ends[before]);
        let same = |&(class, own): &(u32, u32)| {
            own == hash && self.keys[start(class as usize)..self.ends[class as usize]] == *key
        };
        self.numbers.find(spread(hash), same).map(|entry| entry.0)
    }

    /// The number of the class with this key, and whether it is new.
    pub(super) fn insert(&mut self, key: &[u8], memory: usize) -> Result<(u32, bool), Stop> {
        if let Some(class) = self.find(key) {
            return Ok((class, false));
        }
        // A table that doubles holds its old half too, for a moment.
        let copies = if self.numbers.len() == self.numbers.capacity() { 3 } else { 1 };
        let lists = self.keys.capacity() + self.ends.capacity() * size_of::<usize>();
        let bytes = lists + lists / 8 + self.numbers.allocation_size() * copies;
        let class =
            u32::try_from(self.len()).ok().filter(|_| bytes < memory).ok_or(Stop::Memory)?;
        make_room(&mut self.keys, key.len());
        make_room(&mut self.ends, 1);
        self.keys.extend_from_slice(key);
        self.ends.push(self.keys.len());
        let hash = self.hash(key);
        self.numbers.insert_unique(spread(hash), (class, hash), |entry| spread(entry.1));
        Ok((class, true))
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn different_forms_have_different_keys() {
        let forms = (0..5)
            .flat_map(|length| vec![*b"0+.a\x0e"; length].into_iter().multi_cartesian_product());
        let mut classes = ClassTable::default();
        for (mut form, number) in forms.zip(0..) {
            let text = String::from_utf8(form.clone()).unwrap();
            pack(&mut form, 0);
            assert_eq!(unpack(&form), text);
            assert_eq!(classes.insert(&form, usize::MAX), Ok((number, true)));
            assert_eq!(classes.insert(&form, usize::MAX), Ok((number, false)));
        }
    }
}
