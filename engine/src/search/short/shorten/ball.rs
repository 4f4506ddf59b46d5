//! The effects nearest to the identity, as a tree of shortest words in breadth-first order.

use std::ops::Range;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::effect::{Effect, Letter, Letters, Way};
use crate::Control;

/// Bounds the recursion of a walk where the group grows slowly.
const MAX_RADIUS: u32 = 100;

/// An effect, by its position in the ball. The identity is 0.
pub(super) type Node = u32;

struct Branch {
    parent: Node,
    letter: Letter,
    depth: u32,
    children: Range<Node>,
}

/// The effects of a few moves made, or of a few moves undone. Its first nodes are a ball too.
pub(super) struct Ball {
    way: Way,
    nodes: Vec<Branch>,
    by_hash: HashMap<u64, Node>,
    expanded: Node,
}

impl Ball {
    /// What a node may take, with the slack of its containers.
    pub(super) const NODE_BYTES: usize = 96;

    pub(super) fn new(way: Way) -> Self {
        let root = Branch { parent: 0, letter: 0, depth: 0, children: 0..0 };
        Self { way, nodes: vec![root], by_hash: HashMap::from([(0, 0)]), expanded: 0 }
    }

    /// Grows to about `size` nodes, or until the time is up.
    pub(super) fn grow(&mut self, letters: &Letters, size: usize, control: &Control) {
        let mut effect = letters.identity();
        while self.len() < size && !self.is_closed() && control.check().is_ok() {
            let parent = self.expanded;
            let first = self.len() as Node;
            let path = self.path(parent);
            let depth = self.depth(parent) + 1;
            effect.play(&path, self.way);
            for letter in letters.all() {
                let hash = effect.peek(letters.shift(letter), self.way);
                if let Entry::Vacant(vacant) = self.by_hash.entry(hash) {
                    vacant.insert(self.nodes.len() as Node);
                    self.nodes.push(Branch { parent, letter, depth, children: 0..0 });
                }
            }
            effect.clear(&path);
            self.nodes[parent as usize].children = first..self.len() as Node;
            self.expanded += 1;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it can grow no more.
    pub(super) fn is_closed(&self) -> bool {
        self.nodes.get(self.expanded as usize).is_none_or(|next| next.depth == MAX_RADIUS)
    }

    /// A distance within which the first `size` nodes hold every effect.
    pub(super) fn radius(&self, size: usize) -> usize {
        let unexpanded = self.nodes.get(self.expanded as usize).map_or(MAX_RADIUS, |n| n.depth);
        self.nodes.get(size).map_or(unexpanded, |beyond| beyond.depth - 1) as usize
    }

    pub(super) fn find(&self, hash: u64) -> Option<Node> {
        self.by_hash.get(&hash).copied()
    }

    pub(super) fn depth(&self, node: Node) -> u32 {
        self.nodes[node as usize].depth
    }

    /// The letters that are made, or undone, on the way to `node`.
    pub(super) fn path(&self, mut node: Node) -> Vec<Letter> {
        let mut path = vec![0; self.depth(node) as usize];
        for letter in path.iter_mut().rev() {
            let branch = &self.nodes[node as usize];
            (*letter, node) = (branch.letter, branch.parent);
        }
        path
    }

    /// Shows `visit` each of the first `size` nodes, with the hash of `effect` followed by it.
    pub(super) fn walk(
        &self,
        size: usize,
        effect: &mut Effect<'_>,
        mut visit: impl FnMut(Node, u64),
    ) {
        visit(0, effect.hash);
        self.descend(0, size as Node, effect, &mut visit);
    }

    fn descend(
        &self,
        parent: Node,
        size: Node,
        effect: &mut Effect<'_>,
        visit: &mut impl FnMut(Node, u64),
    ) {
        for node in self.nodes[parent as usize].children.clone().take_while(|&node| node < size) {
            let Branch { letter, children, .. } = &self.nodes[node as usize];
            let shift = effect.letters.shift(*letter);
            if children.is_empty() || children.start >= size {
                visit(node, effect.peek(shift, self.way));
            } else {
                effect.apply(shift, self.way);
                visit(node, effect.hash);
                self.descend(node, size, effect, visit);
                effect.apply(shift, self.way.opposite());
            }
        }
    }
}
