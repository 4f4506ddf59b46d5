//! An index of states that fit one word: few colours, and no twists.
//!
//! The slots are `split` in two. The high half of the word is looked up whole, which gives its row
//! and the symmetry that leads there. The low half is moved, turned by that symmetry and given to
//! the `ranker`, each by a table for every byte.
//!
//! With 18 black cells on a 6 × 6 torus, 12 cells make the high half. Its 4,096 patterns fall into
//! some 130 rows under 48 symmetries, and ranking a child reads ten small tables.

mod ranker;
mod split;

use itertools::Itertools;

use self::ranker::{Field, Ranker, TAIL};
pub(crate) use self::split::Splitter;
use super::{CosetIndex, Direction};
use crate::group::Perm;
use crate::puzzle::{Core, Legend, Listed, Puzzle};
use crate::{Action, Control, Stop};

/// The most bits in the high half, whose table should stay in cache.
const MAX_ROW_BITS: u32 = 18;
const HIGH_BYTES: usize = MAX_ROW_BITS.div_ceil(8) as usize;

/// The bits of a slot's code.
fn width(core: &Core, slot: usize) -> u32 {
    (core.part(slot).codes() - 1).ilog2() + 1
}

/// Where each slot lies in a word.
struct Word {
    shifts: Vec<u32>,
    /// The slots of the high half, and of each byte of the low one.
    high: Vec<usize>,
    bytes: Vec<Vec<usize>>,
}

impl Word {
    fn new(core: &Core, high: &[usize]) -> Option<Self> {
        let mut shifts = vec![0; core.len()];
        let mut bytes = vec![Vec::new(); TAIL];
        let mut used = 0u32;
        for slot in (0..core.len()).filter(|slot| !high.contains(slot)) {
            let width = Some(width(core, slot)).filter(|&width| width <= 8)?;
            if used % 8 + width > 8 {
                used = used.next_multiple_of(8);
            }
            bytes.resize(bytes.len().max(used as usize / 8 + 1), Vec::new());
            bytes[used as usize / 8].push(slot);
            shifts[slot] = used;
            used += width;
        }
        let low_bits = 8 * bytes.len() as u32;
        used = low_bits;
        for &slot in high {
            shifts[slot] = used;
            used += width(core, slot);
        }
        let fits = low_bits < u64::BITS && used <= u64::BITS.min(low_bits + MAX_ROW_BITS);
        fits.then(|| Self { shifts, high: high.to_vec(), bytes })
    }

    fn low_bits(&self) -> usize {
        8 * self.bytes.len()
    }

    fn code(&self, core: &Core, word: u64, slot: usize) -> u32 {
        (word >> self.shifts[slot]) as u32 & ((1 << width(core, slot)) - 1)
    }

    /// What a map of slots with their codes makes of some `slots` of a word. A number that is no
    /// code is left out.
    fn image(
        &self,
        core: &Core,
        word: u64,
        slots: &[usize],
        map: impl Fn(usize, u32) -> (usize, u32),
    ) -> u64 {
        let facts = slots.iter().map(|&slot| (slot, self.code(core, word, slot)));
        let facts = facts.filter(|&(slot, code)| code < core.part(slot).codes());
        facts
            .map(|(slot, code)| map(slot, code))
            .map(|(to, code)| u64::from(code) << self.shifts[to])
            .sum()
    }

    /// Those images for each value of each low byte.
    fn tables(&self, core: &Core, map: impl Fn(usize, u32) -> (usize, u32)) -> Vec<[u64; 256]> {
        let table = |(byte, slots): (usize, &Vec<usize>)| {
            std::array::from_fn(|value| self.image(core, (value as u64) << (8 * byte), slots, &map))
        };
        self.bytes.iter().enumerate().map(table).collect()
    }
}

/// What a pattern of the high half says of a state.
#[derive(Clone, Copy, Default)]
struct Class {
    /// The first rank of its row, and the symmetry that takes it there.
    first: u64,
    symmetry: u32,
    /// Where the ranker starts on the low half, after that symmetry.
    start: u32,
}

struct Row {
    /// The high half, in place.
    high: u64,
    /// The positions of the symmetries that fix it.
    stabiliser: Vec<u16>,
}

/// A move in one direction, by a table for each byte of either half.
struct Shift {
    high: [[u64; 256]; HIGH_BYTES],
    low: Vec<[u64; 256]>,
}

impl Shift {
    fn new(core: &Core, word: &Word, slots: &Perm) -> Self {
        let moved = |slot, code| (slots.image(slot), code);
        // A move changes no code, so each bit can go by itself, even if its slot spans two bytes.
        let bits = word.high.iter().flat_map(|&slot| {
            (0..width(core, slot))
                .map(move |bit| (word.shifts[slot] + bit, word.shifts[slots.image(slot)] + bit))
        });
        let table = |byte: usize| {
            std::array::from_fn(|value| {
                let high = (value as u64) << (8 * byte) << word.low_bits();
                bits.clone().map(|(from, to)| (high >> from & 1) << to).sum()
            })
        };
        Self { high: std::array::from_fn(table), low: word.tables(core, moved) }
    }
}

pub(crate) struct Halves {
    word: Word,
    ranker: Ranker,
    /// By pattern of the high half.
    classes: Vec<Class>,
    rows: Vec<Row>,
    starts: Vec<u64>,
    /// Each move, forwards and backwards.
    shifts: Vec<[Shift; 2]>,
    /// By symmetry and byte.
    turns: Vec<[u64; 256]>,
    goal: u64,
}

/// Calls a method that is compiled for each number of bytes in the low half.
macro_rules! by_bytes {
    ($halves:ident.$method:ident($($argument:expr),*)) => {
        match $halves.word.bytes.len() {
            2 => $halves.$method::<2>($($argument),*),
            3 => $halves.$method::<3>($($argument),*),
            4 => $halves.$method::<4>($($argument),*),
            5 => $halves.$method::<5>($($argument),*),
            6 => $halves.$method::<6>($($argument),*),
            _ => $halves.$method::<7>($($argument),*),
        }
    };
}

impl Halves {
    /// The index whose high half has some `slots` that have an [extent](Splitter::extent) under
    /// `symmetries`, of which the identity is the first.
    pub(crate) fn new(
        puzzle: &Puzzle,
        slots: &[usize],
        symmetries: &[Listed],
        control: &Control,
    ) -> Result<Self, Stop> {
        let core = puzzle.core();
        let legend = Legend::new(puzzle, core);
        let word = Word::new(core, slots).ok_or(Stop::Memory)?;
        let field = |&slot: &usize| {
            let first = legend.first[slot] as usize;
            Field {
                shift: word.shifts[slot] % 8,
                colours: first..first + core.part(slot).codes() as usize,
            }
        };
        let fields = word.bytes.iter().map(|slots| slots.iter().map(field).collect()).collect_vec();
        let shift = |slots: Perm| Shift::new(core, &word, &slots);
        let moves = puzzle.moves().searched().iter().map(|&m| core.perm(puzzle, m));
        let turn = |own: &Listed| word.tables(core, |slot, code| own.image(core, slot, code));
        let goal = puzzle.goal_codes().into_iter().zip(&word.shifts);
        let mut halves = Self {
            ranker: Ranker::new(&fields),
            classes: Vec::new(),
            rows: Vec::new(),
            starts: vec![0],
            shifts: moves.map(|own| [own.clone(), own.inverse()].map(shift)).collect(),
            turns: symmetries.iter().flat_map(turn).collect(),
            goal: goal.map(|(code, shift)| u64::from(code) << shift).sum(),
            word,
        };
        halves.classify(core, &legend, symmetries, control)?;
        Ok(halves)
    }

    /// Sorts the patterns of the high half into rows.
    fn classify(
        &mut self,
        core: &Core,
        legend: &Legend,
        symmetries: &[Listed],
        control: &Control,
    ) -> Result<(), Stop> {
        let word = &self.word;
        let mut pieces = vec![0; legend.goal.len()];
        legend.goal.iter().for_each(|&colour| pieces[colour as usize] += 1);
        let inverse = |own: &Listed| {
            let undoes = |other: &Listed| own.points().then(other.points()).is_identity();
            symmetries.iter().position(undoes)
        };
        let inverses: Vec<usize> =
            symmetries.iter().map(inverse).collect::<Option<_>>().ok_or(Stop::Memory)?;
        let mut classes =
            vec![None; 1 << word.high.iter().map(|&slot| width(core, slot)).sum::<u32>()];
        for pattern in 0..classes.len() {
            let high = (pattern as u64) << word.low_bits();
            let colour = |&slot: &usize| {
                let code = Some(word.code(core, high, slot))
                    .filter(|&code| code < core.part(slot).codes());
                code.map(|code| (legend.first[slot] + code) as usize)
            };
            if classes[pattern].is_some() {
                continue;
            }
            let colours: Option<Vec<usize>> = word.high.iter().map(colour).collect();
            let Some(rest) = colours.and_then(|colours| ranker::without(&pieces, &colours)) else {
                continue;
            };
            if self.rows.len().is_multiple_of(1024) {
                control.check()?;
            }
            let start = self.ranker.start(word.bytes.len(), rest).ok_or(Stop::Memory)?;
            let first = self.starts[self.rows.len()];
            let mut stabiliser = Vec::new();
            for (position, symmetry) in symmetries.iter().enumerate() {
                let image = word
                    .image(core, high, &word.high, |slot, code| symmetry.image(core, slot, code));
                let class = Class { first, symmetry: inverses[position] as u32, start };
                classes[(image >> word.low_bits()) as usize].get_or_insert(class);
                stabiliser.extend((image == high).then_some(position as u16));
            }
            self.rows.push(Row { high, stabiliser });
            self.starts.push(first + self.ranker.count(start));
        }
        self.classes = classes.into_iter().map(Option::unwrap_or_default).collect();
        Ok(())
    }

    fn class(&self, word: u64) -> Class {
        self.classes[(word >> self.word.low_bits()) as usize]
    }

    /// Appends the rank of each of `states`, once its low half has gone through `tables` and been
    /// joined to `high`.
    fn rank_after<const BYTES: usize>(
        &self,
        high: u64,
        tables: &[[u64; 256]],
        states: &[u64],
        ranks: &mut Vec<u64>,
    ) {
        let tables = &tables.as_chunks::<BYTES>().0[0];
        let turns = self.turns.as_chunks::<BYTES>().0;
        let words = states.iter().map(|&state| high | through(tables, state));
        let class = |word: u64| self.classes[(word >> (8 * BYTES)) as usize];
        if turns.len() == 1 {
            ranks.extend(words.map(|word| {
                let Class { first, start, .. } = class(word);
                first + self.ranker.rank::<BYTES>(start, word)
            }));
        } else {
            ranks.extend(words.map(|word| {
                let Class { first, symmetry, start } = class(word);
                first + self.ranker.rank::<BYTES>(start, through(&turns[symmetry as usize], word))
            }));
        }
    }

    fn turn(&self, symmetry: usize) -> &[[u64; 256]] {
        &self.turns[symmetry * self.word.bytes.len()..]
    }
}

/// The image of the low bytes of a word.
#[inline(always)]
fn through<const BYTES: usize>(tables: &[[u64; 256]; BYTES], word: u64) -> u64 {
    tables
        .iter()
        .zip(word.to_le_bytes())
        .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
}

impl CosetIndex for Halves {
    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn weight(&self, row: usize) -> u64 {
        (self.turns.len() / self.word.bytes.len() / self.rows[row].stabiliser.len()) as u64
    }

    fn goal(&self) -> u64 {
        let high = self.goal >> self.word.low_bits() << self.word.low_bits();
        let mut ranks = Vec::new();
        by_bytes!(self.rank_after(high, self.turn(0), &[self.goal], &mut ranks));
        ranks[0]
    }

    fn moves(&self) -> usize {
        self.shifts.len()
    }

    fn unrank(&self, row: usize, ranks: &[u64], states: &mut Vec<u64>) {
        let high = self.rows[row].high;
        states.clear();
        self.ranker.unrank(self.class(high).start, high, self.starts[row], ranks, states);
    }

    fn neighbours(
        &self,
        row: usize,
        states: &[u64],
        m: usize,
        direction: Direction,
        ranks: &mut Vec<u64>,
    ) {
        let shift = &self.shifts[m][usize::from(direction == Direction::Backwards)];
        let high = through(&shift.high, self.rows[row].high >> self.word.low_bits());
        by_bytes!(self.rank_after(high, &shift.low, states, ranks));
    }

    fn twins(&self, row: usize, states: &[u64], symmetry: usize, ranks: &mut Vec<u64>) {
        let Row { high, stabiliser } = &self.rows[row];
        by_bytes!(self.rank_after(*high, self.turn(stabiliser[symmetry].into()), states, ranks));
    }

    fn codes(&self, core: &Core, state: u64) -> Vec<u32> {
        (0..core.len()).map(|slot| self.word.code(core, state, slot)).collect()
    }
}
