//! One iteration of IDA*: the sequences of an exact length that the bounds allow, as a tree of nodes.
//!
//! A node is a run of words:
//!
//! | Words | Contents |
//! |---|---|
//! | a key | the state that is still to be solved |
//! | two sets | the moves that the automaton bars from coming first, and from coming last |
//! | one | its [`Slack`], and which root it is below |
//! | a path | each move so far, and whether the node was then replaced by its inverse |

use super::automaton::Automaton;
use super::children::Expander;
use super::ends::{Ends, Slack};
use crate::packed::Layout;
use crate::puzzle::Inverter;

/// Which of the solutions a tree must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// Each that the automaton accepts.
    Every,
    /// Those of them that do not meet the goal on the way.
    Direct,
    /// Any one, given that there is no shorter.
    One,
}

pub(super) struct Tree<'a> {
    pub(super) expander: &'a dyn Expander,
    pub(super) automaton: &'a Automaton,
    pub(super) ends: Option<&'a Ends>,
    /// Present if solutions are grown from both ends.
    pub(super) inverter: Option<&'a Inverter>,
    /// The number of searched moves.
    pub(super) moves: usize,
    pub(super) goal: &'a [u64],
    pub(super) length: usize,
    pub(super) wanted: Wanted,
    path: Layout,
}

/// The parts of a node.
pub(super) struct Node<'a> {
    pub(super) key: &'a [u64],
    pub(super) not_first: &'a [u64],
    pub(super) not_last: &'a [u64],
    pub(super) slack: Slack,
    pub(super) root: usize,
    pub(super) path: &'a [u64],
}

/// A step of a path.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The position of the move.
    pub(super) m: usize,
    pub(super) is_inverted: bool,
}

/// What a walk met.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) children: u64,
    pub(super) lookups: u64,
    /// Whether any sequence was cut short, so that a longer tree would be larger.
    pub(super) open: bool,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.children += other.children;
        self.lookups += other.lookups;
        self.open |= other.open;
    }
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        expander: &'a dyn Expander,
        automaton: &'a Automaton,
        goal: &'a [u64],
        length: usize,
        wanted: Wanted,
    ) -> Self {
        let moves = automaton.moves();
        let ends = expander.ends();
        // Where two ends meet, the automaton cannot rule out a second order of commuting moves.
        let inverter = ends.filter(|_| wanted == Wanted::One).and_then(|own| own.inverter.as_ref());
        let path = Layout::new(std::iter::repeat_n(2 * moves as u32, length));
        Self { expander, automaton, ends, inverter, moves, goal, length, wanted, path }
    }

    /// The words in a node.
    pub(super) fn stride(&self) -> usize {
        self.tag_at() + 1 + self.path.words()
    }

    fn tag_at(&self) -> usize {
        self.goal.len() + 2 * self.automaton.words
    }

    #[inline(always)]
    pub(super) fn node<'n>(&self, words: &'n [u64]) -> Node<'n> {
        let (key, rest) = words.split_at(self.goal.len());
        let (not_first, rest) = rest.split_at(self.automaton.words);
        let (not_last, rest) = rest.split_at(self.automaton.words);
        let (&tag, path) = rest.split_first().expect("a node has a tag");
        Node {
            key,
            not_first,
            not_last,
            slack: Slack(tag as u32),
            root: (tag >> 32) as usize,
            path,
        }
    }

    /// Appends the node of a start, which is the `root` of this number.
    pub(super) fn push_start(&self, key: &[u64], root: usize, nodes: &mut Vec<u64>) {
        let start = nodes.len();
        nodes.extend([key, &self.automaton.first, &self.automaton.last].into_iter().flatten());
        nodes.resize(start + self.stride(), 0);
        self.tag(&mut nodes[start..], Slack::default(), root);
    }

    #[inline(always)]
    pub(super) fn tag(&self, node: &mut [u64], slack: Slack, root: usize) {
        node[self.tag_at()] = (root as u64) << 32 | u64::from(slack.0);
    }

    /// Lets any move come first or last.
    pub(super) fn lift_bars(&self, node: &mut [u64]) {
        node[self.goal.len()..self.tag_at()].fill(0);
    }

    #[inline(always)]
    pub(super) fn step(&self, path: &[u64], level: usize) -> Step {
        let value = self.path.field(level).get(path) as usize;
        Step { m: value / 2, is_inverted: value % 2 == 1 }
    }

    /// Notes the step from `level`, in a node that has none there yet.
    #[inline(always)]
    pub(super) fn put_step(&self, node: &mut [u64], level: usize, Step { m, is_inverted }: Step) {
        self.path
            .field(level)
            .put(&mut node[self.tag_at() + 1..], (2 * m + usize::from(is_inverted)) as u32);
    }

    /// Replaces `word` by the positions of the moves that a whole path stands for. Those that were
    /// made on an inverse are undone, and fill it from the end.
    pub(super) fn read_word(&self, path: &[u64], word: &mut Vec<usize>) {
        word.resize(self.length, 0);
        let mut open = 0..self.length;
        let mut backwards = None;
        for level in 0..self.length {
            let Step { m, is_inverted } = self.step(path, level);
            match backwards.map(|inverter: &Inverter| inverter.undo(m)) {
                None => word[open.next().expect("each step has a place")] = m,
                Some(undoing) => word[open.next_back().expect("each step has a place")] = undoing,
            }
            if is_inverted {
                backwards = self.inverter.filter(|_| backwards.is_none());
            }
        }
    }
}
