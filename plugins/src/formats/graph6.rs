//! graph6, which is nauty's line for a graph: its number of vertices, and then a bit for each pair of them.

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;

use crate::{Error, Result};

const HEADER: &str = ">>graph6<<";
/// Each byte is this and six bits.
const ZERO: u8 = 63;
const BITS: usize = 6;
/// More vertices than this are written as a byte of all ones, and three more.
const MAX_SHORT: usize = 62;

/// The graph6 of the graphs on so many vertices.
pub(crate) struct Graph6 {
    /// The bytes that say how many.
    order: Vec<u8>,
    /// The slot of each pair, in the order of the bits: by the greater vertex, and then the lesser.
    slots: Vec<usize>,
}

impl Graph6 {
    /// The name of the set whose slots are the pairs of vertices, by the lesser and then the greater.
    pub(crate) const PAIRS: &str = "pairs";

    /// That of a puzzle whose slots are named as those of `graph:N` are.
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        let [set] = puzzle.sets() else { return None };
        let vertices = (2 * set.size()).isqrt() + 1;
        let pairs = (1..=vertices).tuple_combinations::<(usize, usize)>();
        let names = pairs.clone().map(|(a, b)| format!("{a}-{b}"));
        let is_graph = set.name() == Self::PAIRS
            && set.twists() == 1
            && names.eq(set.slot_names().iter().cloned());
        let digits = if vertices <= MAX_SHORT {
            vec![vertices]
        } else {
            vec![63, vertices >> 12, vertices >> 6, vertices]
        };
        is_graph.then(|| Self {
            order: digits.into_iter().map(|own| ZERO + (own % 64) as u8).collect(),
            slots: pairs
                .zip(0..)
                .sorted_by_key(|&((a, b), _)| (b, a))
                .map(|(_, slot)| slot)
                .collect(),
        })
    }

    pub(crate) fn required(puzzle: Option<&Puzzle>) -> Result<Self> {
        let refusal = || Error::input("only the states of `graph:N` are graphs").of("graph6");
        puzzle.and_then(Self::of).ok_or_else(refusal)
    }

    /// Whether each slot is an edge, if `text` is meant as graph6. Labels have other characters, or one
    /// for each slot.
    pub(crate) fn read(&self, text: &str) -> Option<Result<Vec<bool>>> {
        let text = text.trim();
        let bytes = text.strip_prefix(HEADER).unwrap_or(text).as_bytes();
        let is_meant = match self.slots.len() {
            1 => bytes.len() == 2 && bytes.starts_with(&self.order),
            slots => bytes.len() != slots && !bytes.is_empty(),
        };
        (is_meant && bytes.iter().all(|byte| (ZERO..ZERO + 64).contains(byte)))
            .then(|| self.decode(bytes))
    }

    fn decode(&self, bytes: &[u8]) -> Result<Vec<bool>> {
        let vertices = (2 * self.slots.len()).isqrt() + 1;
        let wanted = self.slots.len().div_ceil(BITS);
        let Some(bytes) = bytes.strip_prefix(&self.order[..]).filter(|own| own.len() == wanted)
        else {
            let start = String::from_utf8_lossy(&self.order);
            let cause = format!(
                "the graph6 of {vertices} vertices is `{start}` and {wanted} more characters"
            );
            return Err(Error::input(cause));
        };
        let mut bits = bytes
            .iter()
            .flat_map(|byte| (0..BITS).rev().map(move |at| (byte - ZERO) >> at & 1 == 1));
        let mut edges = vec![false; self.slots.len()];
        self.slots.iter().zip(bits.by_ref()).for_each(|(&slot, bit)| edges[slot] = bit);
        match bits.any(|bit| bit) {
            true => Err(Error::input("this graph6 has a bit set after its last pair")),
            false => Ok(edges),
        }
    }

    /// Appends the graph whose edges are some slots.
    pub(crate) fn write(&self, is_edge: impl Fn(usize) -> bool, out: &mut String) {
        let bytes = self.slots.chunks(BITS).map(|slots| {
            let bits = slots.iter().fold(0, |bits, &slot| bits << 1 | u8::from(is_edge(slot)));
            ZERO + (bits << (BITS - slots.len()))
        });
        out.extend(self.order.iter().copied().chain(bytes).map(char::from));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Registry, Shape};

    fn graph6(puzzle: &str) -> Option<Graph6> {
        Graph6::of(Registry::builtin().open(puzzle, &Shape::default()).unwrap().puzzle()?)
    }

    fn written(format: &Graph6, edges: &[bool]) -> String {
        let mut text = String::new();
        format.write(|slot| edges[slot], &mut text);
        text
    }

    /// The example of nauty's `formats.txt`, with the edges 0-2, 0-4, 1-3 and 3-4.
    #[test]
    fn the_published_example_is_read_and_written() {
        let format = graph6("graph:5").unwrap();
        for text in ["DQc", ">>graph6<<DQc "] {
            let edges = format.read(text).unwrap().unwrap();
            assert_eq!(edges.iter().positions(|&edge| edge).collect_vec(), [1, 3, 5, 9]);
            assert_eq!(written(&format, &edges), "DQc");
        }
    }

    #[test]
    fn graphs_of_every_size_read_back() {
        for (vertices, start) in [(2, "A"), (3, "B"), (62, "}"), (63, "~??~"), (130, "~?AA")] {
            let format = graph6(&format!("graph:{vertices}")).unwrap();
            let edges = (0..format.slots.len()).map(|slot| slot % 7 < 3).collect_vec();
            let text = written(&format, &edges);
            assert!(text.starts_with(start), "{text}");
            assert_eq!(format.read(&text).unwrap().unwrap(), edges);
        }
    }

    #[test]
    fn labels_are_left_alone_and_bad_lines_refused() {
        let format = graph6("graph:5").unwrap();
        assert!(["aabbaabbab", "1 2", ""].iter().all(|text| format.read(text).is_none()));
        assert!(["Ch", "DQ", "DQcc", "DQd"].iter().all(|text| format.read(text).unwrap().is_err()));
        assert!(graph6("necklace:10").is_none());
    }
}
