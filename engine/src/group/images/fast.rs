//! A canonical image by individualisation and refinement within the group.
//!
//! Each level of the chain decides which point comes to its base. Points carry *marks*, hashes of
//! all that tells them apart so far, and only those with the rarest mark are tried. The tree of
//! these choices is the same all over an orbit, so its least leaf is canonical. Two leaves that look
//! the same differ by an automorphism, which prunes the tree as in a graph's search. Every branch
//! that could hold a leaf like the first is searched, so the stabiliser's order is exact.
//!
//! A collision of marks costs time and never makes a result wrong. But any change to the marks, or
//! to the choice among them, makes a new version of the form.

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::image::Image;
use super::lines::Lines;
use crate::group::tower::Tower;
use crate::group::{Perm, mix};
use crate::{Control, Stop};

/// The tree of one colouring.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub(super) tower: &'a Tower,
    pub(super) lines: &'a Lines,
    pub(super) colours: &'a [u32],
}

struct Node {
    depth: usize,
    origins: Vec<u32>,
    marks: Vec<u64>,
}

impl<'a> Tree<'a> {
    /// The origins of the canonical image, and the order of the colouring's stabiliser.
    pub(super) fn canonical(self, control: &Control) -> Result<(Vec<u32>, BigUint), Stop> {
        let (path, trace, first, least, automorphisms) = Default::default();
        let order = BigUint::from(1u8);
        let mut search =
            Search { tree: self, path, trace, first, least, automorphisms, order, control };
        search.visit(&self.root(0, (0..self.tower.degree as u32).collect()))?;
        Ok((search.least.expect("the first path ends in a leaf").origins, search.order))
    }

    /// The first leaf below an image, under the group at `depth`. Images with the same leaf are
    /// equivalent. The converse holds where the marks leave only automorphisms to choose among.
    pub(super) fn probe(self, depth: usize, origins: &[u32]) -> Vec<u32> {
        let mut node = self.root(depth, origins.to_vec());
        while !self.is_leaf(&node) {
            let choices = self.choices(&node);
            node = self.child(&node, choices[0], choices.len() > 1);
        }
        node.origins
    }

    pub(super) fn image(self, origins: &'a [u32]) -> Image<'a> {
        Image { colours: self.colours, origins }
    }

    fn root(self, depth: usize, origins: Vec<u32>) -> Node {
        let marks = origins.iter().map(|&origin| self.colours[origin as usize].into()).collect();
        self.marked(Node { depth, origins, marks }, true)
    }

    /// A choice that was forced tells nothing new, and is not worth refining after.
    fn child(self, node: &Node, choice: usize, refine: bool) -> Node {
        let homeward = &self.tower.levels[node.depth].homeward[choice];
        let origins = homeward.permute(&node.origins);
        let marks = homeward.permute(&node.marks);
        self.marked(Node { depth: node.depth + 1, origins, marks }, refine)
    }

    fn marked(self, mut node: Node, refine: bool) -> Node {
        for (mark, &orbit) in node.marks.iter_mut().zip(&self.tower.orbits[node.depth]) {
            *mark = mix(*mark, orbit.into());
        }
        if refine {
            self.lines.refine(&mut node.marks);
        }
        node
    }

    fn is_leaf(self, node: &Node) -> bool {
        self.image(&node.origins).is_fixed(self.tower, node.depth)
    }

    /// The positions in the level's orbit that have the rarest mark, the least if several are.
    fn choices(self, node: &Node) -> Vec<usize> {
        let orbit = &self.tower.levels[node.depth].orbit;
        let marked = orbit.iter().map(|&point| node.marks[point]).zip(0..);
        let marked = marked.sorted_unstable().collect_vec();
        let rarest = marked.chunk_by(|a, b| a.0 == b.0).min_by_key(|alike| alike.len());
        rarest.into_iter().flatten().map(|&(_, position)| position).collect()
    }
}

#[derive(Clone)]
struct Leaf {
    path: Vec<usize>,
    trace: Vec<u64>,
    image: Vec<u32>,
    origins: Vec<u32>,
}

struct Search<'a> {
    tree: Tree<'a>,
    /// The point that was brought to each base point on the way here.
    path: Vec<usize>,
    /// The sum of the marks at each node on the way here.
    trace: Vec<u64>,
    first: Option<Leaf>,
    least: Option<Leaf>,
    automorphisms: Vec<Perm>,
    /// Of the stabiliser of the part of the first path that is not finished.
    order: BigUint,
    control: &'a Control,
}

impl Search<'_> {
    /// Returns the depth of the node that goes on. Below it, all is the image of a finished branch.
    fn visit(&mut self, node: &Node) -> Result<usize, Stop> {
        self.control.check()?;
        self.trace.truncate(node.depth);
        self.trace.push(node.marks.iter().fold(0, |sum, &mark| sum.wrapping_add(mark)));
        if let (Some(first), Some(least)) = (&self.first, &self.least)
            && !first.trace.starts_with(&self.trace)
            && self.trace > least.trace
        {
            Ok(node.depth)
        } else if self.tree.is_leaf(node) {
            Ok(self.arrive(node))
        } else {
            self.branch(node)
        }
    }

    fn branch(&mut self, node: &Node) -> Result<usize, Stop> {
        let tree = self.tree;
        let depth = node.depth;
        let on_first_path = self.first.is_none();
        let choices = tree.choices(node);
        let orbit = &tree.tower.levels[depth].orbit;
        let points = choices.iter().map(|&at| node.origins[orbit[at]] as usize).collect_vec();
        let mut classes = UnionFind::new(if points.len() > 1 { node.origins.len() } else { 0 });
        let mut tried = Vec::new();
        let mut seen = 0;
        for (&choice, &point) in choices.iter().zip(&points) {
            if tried.iter().any(|&other| classes.equiv(other, point)) {
                continue;
            }
            tried.push(point);
            self.path.push(point);
            let resumed = self.visit(&tree.child(node, choice, points.len() > 1))?;
            self.path.pop();
            if resumed < depth || points.len() == 1 {
                return Ok(resumed);
            }
            let fixes_path = |g: &&Perm| self.path.iter().all(|&point| g.image(point) == point);
            for automorphism in self.automorphisms[seen..].iter().filter(fixes_path) {
                points
                    .iter()
                    .for_each(|&point| _ = classes.union(point, automorphism.image(point)));
            }
            seen = self.automorphisms.len();
        }
        if on_first_path {
            self.order *= points.iter().filter(|&&point| classes.equiv(points[0], point)).count();
        }
        Ok(depth)
    }

    fn arrive(&mut self, node: &Node) -> usize {
        let path = self.path.clone();
        let trace = self.trace.clone();
        let origins = node.origins.clone();
        let leaf = Leaf { path, trace, image: self.tree.image(&origins).to_vec(), origins };
        if let Some(twin) = self.first.iter().chain(&self.least).find(|l| l.image == leaf.image) {
            let [from, to] = [twin, &leaf].map(|leaf| Perm::trusted(leaf.origins.iter().copied()));
            self.automorphisms.push(from.inverse().then(&to));
            return twin.path.iter().zip(&leaf.path).take_while(|(a, b)| a == b).count();
        }
        if self.first.is_none() {
            self.order = self.tree.tower.order(node.depth);
            self.first = Some(leaf.clone());
        }
        let beats = |least: &Leaf| (&leaf.trace, &leaf.image) < (&least.trace, &least.image);
        if self.least.as_ref().is_none_or(beats) {
            self.least = Some(leaf);
        }
        node.depth
    }
}
