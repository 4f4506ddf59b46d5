//! The core packed into keys, with each move compiled to word operations on them.

use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashMap;
use itertools::Itertools;

use super::Puzzle;
use super::core::Core;
use super::referee::Referee;
use crate::Move;
use crate::action::expand_plainly;
use crate::packed::{Batch, Layout, Shuffle, Transfer};

pub(super) struct Kernel {
    pub(super) core: Core,
    pub(super) layout: Layout,
    /// For the searched moves and then their inverses, each compiled when it is first made.
    shuffles: Vec<(Move, OnceLock<Shuffle>)>,
    positions: HashMap<Move, usize>,
    turns: Mutex<Turns>,
    pub(super) referee: Referee,
}

/// What a twist does to the codes of a part, by the part's first slot and the twist.
type Turns = HashMap<(usize, u16), Arc<[u32]>>;

impl Kernel {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let core = Core::new(puzzle);
        let moves = &puzzle.moves;
        let layout = Layout::new((0..core.len()).map(|slot| core.part(slot).codes()));
        let inverses = moves.searched().iter().filter_map(|&m| moves.inverse(m));
        let both_ways = moves.searched().iter().copied().chain(inverses).unique();
        let shuffles = both_ways.map(|m| (m, OnceLock::new())).collect_vec();
        let positions: HashMap<_, _> = shuffles.iter().map(|&(m, _)| m).zip(0..).collect();
        let referee = Referee::new(puzzle, &core, positions.keys().copied());
        Self { core, layout, shuffles, positions, turns: Mutex::default(), referee }
    }

    /// The shuffle of the move at a position.
    #[inline]
    pub(super) fn shuffle(&self, puzzle: &Puzzle, position: usize) -> &Shuffle {
        let (m, shuffle) = &self.shuffles[position];
        shuffle.get_or_init(|| self.compile(puzzle, *m))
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
        let compiled = |&m| Some((m, self.shuffle(puzzle, *self.positions.get(&m)?)));
        let Some(shuffles) = moves.iter().map(compiled).collect::<Option<Vec<_>>>() else {
            // A move from outside the searched group need not act on the core.
            return expand_plainly(puzzle, keys, moves, out);
        };
        Batch::for_each(keys, self.layout.words(), |batch| {
            for &(m, shuffle) in &shuffles {
                let start = out.len();
                shuffle.run(batch, out);
                if puzzle.has_rules() {
                    let allows = self.referee.judge(puzzle, &self.layout, m);
                    let kept = self.keep_legal(batch.keys(), allows, &mut out[start..]);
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
            for at in (0..puzzle.moves.searched().len()).filter(|&at| wanted(at)) {
                out.resize(at * (keys.len() / words).next_power_of_two() * words, 0);
                self.shuffle(puzzle, at).run(batch, out);
            }
        });
    }

    /// Moves the legal `children` of `parents` to the front, and returns how many words they fill.
    fn keep_legal(
        &self,
        parents: &[u64],
        allows: impl Fn(&[u64], &[u64]) -> bool,
        children: &mut [u64],
    ) -> usize {
        let words = self.layout.words();
        let mut kept = 0;
        for (parent, at) in parents.chunks_exact(words).zip((0..).step_by(words)) {
            let legal = allows(parent, &children[at..at + words]);
            for word in 0..words {
                children[kept + word] = children[at + word];
            }
            kept += words * usize::from(legal);
        }
        kept
    }
}
