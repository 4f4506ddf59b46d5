//! The core packed into keys, with each move compiled to word operations on them.

use std::sync::{Arc, Mutex, OnceLock};

use bitvec::vec::BitVec;
use hashbrown::HashMap;
use itertools::Itertools;

use super::Puzzle;
use super::core::Core;
use super::state::Cell;
use crate::Move;
use crate::action::expand_plainly;
use crate::packed::{Batch, Layout, Shuffle, Transfer};

pub(super) struct Kernel {
    pub(super) core: Core,
    pub(super) layout: Layout,
    /// For the searched moves and their inverses, each compiled when it is first made.
    shuffles: HashMap<Move, OnceLock<Shuffle>>,
    turns: Mutex<Turns>,
    /// Where a forbidden piece might turn up.
    pub(super) forbidden: Vec<Watch>,
    /// For each bandage, where one of its pieces might lie.
    pub(super) bandages: Vec<Vec<Watch>>,
}

/// What a twist does to the codes of a part, by the part's first slot and the twist.
type Turns = HashMap<(usize, u16), Arc<[u32]>>;

/// Tells from a key whether one of the puzzle's slots holds a piece that a rule is about.
pub(super) struct Watch {
    pub(super) slot: u32,
    /// The slot of the core that decides it, and the codes that do. Without one it always does.
    pub(super) codes: Option<(usize, BitVec)>,
}

impl Watch {
    fn sees(&self, layout: &Layout, key: &[u64]) -> bool {
        self.codes.as_ref().is_none_or(|(slot, codes)| codes[layout.field(*slot).get(key) as usize])
    }
}

impl Kernel {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let (core, moves, rules) = (Core::new(puzzle), &puzzle.moves, &puzzle.rules);
        let layout = Layout::new((0..core.len()).map(|slot| core.part(slot).codes()));
        let both_ways = moves.searched().iter().flat_map(|&m| [Some(m), moves.inverse(m)]);
        let shuffles = both_ways.flatten().map(|m| (m, OnceLock::new())).collect();
        let decided = |own| core.cells(puzzle, own, 0).map(move |(slot, _)| (slot, own));
        let deciders: HashMap<usize, usize> = (0..core.len()).flat_map(decided).collect();
        let watch = |slot: usize, matches: &dyn Fn(&str) -> bool| {
            let matches = |cell: Cell| matches(&puzzle.goal.labels[cell.label as usize]);
            let codes = deciders.get(&slot).map(|&own| {
                let hit = |code| core.cells(puzzle, own, code).any(|c| c.0 == slot && matches(c.1));
                (own, (0..core.part(own).codes()).map(hit).collect::<BitVec>())
            });
            let possible = codes.as_ref().map_or(matches(puzzle.goal.cells[slot]), |c| c.1.any());
            possible.then_some(Watch { slot: slot as u32, codes })
        };
        let forbidden = rules.forbidden.iter();
        let forbidden = forbidden.filter_map(|(slot, label)| watch(*slot, &|own| own == label));
        let bandages = rules.bandages.iter().map(|bandage| {
            let bound =
                |slot| watch(slot, &|label| bandage.binds(puzzle.slots.set_of(slot), label));
            (0..puzzle.size()).filter_map(bound).collect()
        });
        let (forbidden, bandages) = (forbidden.collect(), bandages.collect());
        Self { core, layout, shuffles, turns: Mutex::default(), forbidden, bandages }
    }

    fn compile(&self, puzzle: &Puzzle, m: Move) -> Shuffle {
        let mut turns = self.turns.lock().expect("compiling does not panic");
        let transfers = self.core.arrows(puzzle, m).into_iter().map(|arrow| {
            let part = self.core.part(arrow.from as usize);
            let turned = || (0..part.codes()).map(|c| part.turned(c, arrow.twist.into())).collect();
            let table = (arrow.twist != 0).then(|| {
                turns.entry((part.slots.start, arrow.twist)).or_insert_with(turned).clone()
            });
            Transfer { from: arrow.from as usize, to: arrow.to as usize, table }
        });
        Shuffle::new(&self.layout, transfers)
    }

    pub(super) fn expand(&self, puzzle: &Puzzle, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        let compiled =
            |&m| Some((m, self.shuffles.get(&m)?.get_or_init(|| self.compile(puzzle, m))));
        let Some(shuffles) = moves.iter().map(compiled).collect::<Option<Vec<_>>>() else {
            // A move from outside the searched group need not act on the core.
            return expand_plainly(puzzle, keys, moves, out);
        };
        Batch::for_each(keys, self.layout.words(), |batch| {
            for &(m, shuffle) in &shuffles {
                let start = out.len();
                shuffle.run(batch, out);
                if puzzle.has_rules() {
                    let grip = &puzzle.effects[m.generator as usize].grip;
                    let kept = self.keep_legal(batch.keys(), grip, &mut out[start..]);
                    out.truncate(start + kept);
                }
            }
        });
    }

    pub(super) fn shift(
        &self,
        puzzle: &Puzzle,
        keys: &[u64],
        wanted: impl Fn(usize) -> bool,
        out: &mut Vec<u64>,
    ) {
        let words = self.layout.words();
        out.clear();
        Batch::for_each(keys, words, |batch| {
            for (at, &m) in puzzle.moves.searched().iter().enumerate().filter(|own| wanted(own.0)) {
                out.resize(at * (keys.len() / words).next_power_of_two() * words, 0);
                self.shuffles[&m].get_or_init(|| self.compile(puzzle, m)).run(batch, out);
            }
        });
    }

    /// Moves the legal `children` of `parents` to the front, and returns how many words they fill.
    fn keep_legal(&self, parents: &[u64], grip: &[u32], children: &mut [u64]) -> usize {
        let (words, mut kept) = (self.layout.words(), 0);
        for (parent, at) in parents.chunks_exact(words).zip((0..).step_by(words)) {
            let legal = self.allows(parent, grip, &children[at..at + words]);
            for word in 0..words {
                children[kept + word] = children[at + word];
            }
            kept += words * usize::from(legal);
        }
        kept
    }

    pub(super) fn allows(&self, parent: &[u64], grip: &[u32], child: &[u64]) -> bool {
        let whole = |bandage: &Vec<Watch>| {
            let bound = bandage.iter().filter(|watch| watch.sees(&self.layout, parent));
            bound.map(|watch| grip.binary_search(&watch.slot).is_ok()).all_equal()
        };
        let offends = self.forbidden.iter().fold(false, |any, w| any | w.sees(&self.layout, child));
        !offends && self.bandages.iter().all(whole)
    }
}
