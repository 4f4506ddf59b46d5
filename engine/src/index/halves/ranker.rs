//! Ranks the arrangements of a multiset that lie in the low bytes of a word, by a table for each byte.
//!
//! The bytes are read from the highest down. What is left to place is a *remainder*, and for each
//! remainder and byte a table has the arrangements that start with a smaller byte, and the next
//! remainder. With two colours and eight slots to a byte, a remainder is just the black pieces left.

use hashbrown::HashMap;
use itertools::Itertools;

/// The pieces of each colour that are still to be placed.
pub(super) type Remainder = Vec<u8>;

/// The low bits of a step, which hold where the next remainder's steps start.
const NEXT_BITS: u32 = 20;
const NEXT: u64 = (1 << NEXT_BITS) - 1;
pub(super) const MAX_REMAINDERS: usize = 1 << (NEXT_BITS - 8);
/// The last bytes, whose arrangements are listed for each remainder.
pub(super) const TAIL: usize = 2;

/// A slot's place in its byte, and the colours that it may hold: one for each code.
#[derive(Clone)]
pub(super) struct Field {
    pub(super) shift: u32,
    pub(super) colours: std::ops::Range<usize>,
}

#[derive(Default)]
struct Node {
    /// The arrangements of the remainder.
    count: u64,
    /// Each byte that they may start with, in order.
    bytes: Vec<u8>,
    /// All of them, if they fill just the tail.
    tails: Vec<u16>,
}

pub(super) struct Ranker {
    /// For each byte, from the lowest: its values, each with the colours that it holds.
    values: Vec<Vec<(u8, Vec<usize>)>>,
    numbers: HashMap<(usize, Remainder), usize>,
    nodes: Vec<Node>,
    /// By remainder and byte.
    steps: Vec<u64>,
}

impl Ranker {
    /// For the fields of each byte, from the lowest. There are at least [`TAIL`] bytes.
    pub(super) fn new(bytes: &[Vec<Field>]) -> Self {
        let values = |fields: &Vec<Field>| {
            let choices =
                fields.iter().map(|field| field.colours.clone()).multi_cartesian_product();
            let value = |colours: Vec<usize>| {
                let codes = fields.iter().zip(&colours);
                (
                    codes
                        .map(|(field, colour)| (colour - field.colours.start) << field.shift)
                        .sum::<usize>() as u8,
                    colours,
                )
            };
            choices.map(value).sorted().collect()
        };
        let values = bytes.iter().map(values).collect();
        Self { values, numbers: HashMap::new(), nodes: Vec::new(), steps: Vec::new() }
    }

    /// Where the steps of a remainder start, if it fills so many `bytes`. `None` if there come to be
    /// too many remainders.
    pub(super) fn start(&mut self, bytes: usize, remainder: Remainder) -> Option<u32> {
        let key = (bytes, remainder);
        if let Some(&number) = self.numbers.get(&key) {
            return Some(number as u32 * 256);
        }
        let mut node = Node { count: u64::from(bytes == 0), ..Node::default() };
        let mut steps = [0; 256];
        for at in 0..bytes.checked_sub(1).map_or(0, |byte| self.values[byte].len()) {
            let (value, colours) = &self.values[bytes - 1][at];
            let value = *value;
            let Some(rest) = without(&key.1, colours) else { continue };
            let next = self.start(bytes - 1, rest)?;
            steps[usize::from(value)] = node.count.checked_mul(1 << NEXT_BITS)? | u64::from(next);
            let after = self.node(next);
            node.count += after.count;
            node.bytes.push(value);
            if bytes == TAIL {
                node.tails.extend(after.bytes.iter().map(|&low| u16::from_le_bytes([low, value])));
            }
        }
        let number = Some(self.nodes.len()).filter(|&number| number < MAX_REMAINDERS)?;
        self.numbers.insert(key, number);
        self.nodes.push(node);
        self.steps.extend(steps);
        Some(number as u32 * 256)
    }

    fn node(&self, start: u32) -> &Node {
        &self.nodes[start as usize / 256]
    }

    /// The arrangements of the remainder whose steps start here.
    pub(super) fn count(&self, start: u32) -> u64 {
        self.node(start).count
    }

    #[inline(always)]
    pub(super) fn rank<const BYTES: usize>(&self, start: u32, word: u64) -> u64 {
        let steps = &self.steps[..];
        let mut next = start as usize;
        let mut rank = 0;
        for &byte in word.to_le_bytes()[..BYTES].iter().rev() {
            let step = steps[next + usize::from(byte)];
            rank += step >> NEXT_BITS;
            next = (step & NEXT) as usize;
        }
        rank
    }

    /// Appends the arrangements that have some increasing `ranks`, counted from `first`, each below
    /// the `high` bits.
    pub(super) fn unrank(
        &self,
        start: u32,
        high: u64,
        first: u64,
        mut ranks: &[u64],
        out: &mut Vec<u64>,
    ) {
        while let Some(&rank) = ranks.first() {
            let mut word = high;
            let mut start = start;
            let mut first = first;
            for byte in (TAIL..self.values.len()).rev() {
                let step = |value: u8| self.steps[start as usize + usize::from(value)];
                let values = &self.node(start).bytes;
                let value = values
                    [values.partition_point(|&own| first + (step(own) >> NEXT_BITS) <= rank) - 1];
                word |= u64::from(value) << (8 * byte);
                first += step(value) >> NEXT_BITS;
                start = (step(value) & NEXT) as u32;
            }
            let tails = &self.node(start).tails;
            let alike = ranks.iter().map_while(|rank| tails.get((rank - first) as usize));
            let before = out.len();
            out.extend(alike.map(|&tail| word | u64::from(tail)));
            ranks = &ranks[out.len() - before..];
        }
    }
}

/// What is left once a piece of each of `colours` is placed, if there are such pieces.
pub(super) fn without(remainder: &[u8], colours: &[usize]) -> Option<Remainder> {
    let mut rest = remainder.to_vec();
    for &colour in colours {
        rest[colour] = rest[colour].checked_sub(1)?;
    }
    Some(rest)
}
