//! The depth-first search for solutions of one size, which can be paused and divided.
//!
//! Each branch fills a choice, and then empties it. Two things may help with the second case: new
//! weights, and symmetries by which a whole orbit is emptied (orbital branching). Both are costly, so
//! each is bought only where the first case has taken several times as long.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rand::prelude::*;

use super::automorphisms::Automorphisms;
use super::hypergraph::Hypergraph;
use super::node::{Branch, Node};
use super::partition::Partition;
use super::proof::Proof;
use super::weights::{Outlook, Relaxation, SCALE, Weights};
use crate::group::{Perm, random};
use crate::{Control, Orbit, Stop};

/// Work is counted in about nanoseconds. A node takes this much before its bounds, and a weight this.
const NODE_WORK: usize = 40;
const TERM_WORK: usize = 3;
/// The iterations of the linear program at a node.
const ITERATIONS: usize = 200;
/// The most iterations at the root, and the most work for them.
const ROOT_ITERATIONS: usize = 20_000;
const ROOT_WORK: usize = 1 << 31;
/// The nodes of each depth that an estimate keeps.
const SAMPLE: usize = 256;

/// The rules, with the weights of their root.
pub(super) struct Root {
    pub(super) graph: Hypergraph,
    pub(super) node: Node,
    /// The weight of each edge, before it was rounded.
    pub(super) exact: Vec<f64>,
    pub(super) weights: Arc<Weights>,
    /// Roughly the work of new weights.
    weighing: u64,
}

impl Root {
    pub(super) fn new(graph: Hypergraph, control: &Control) -> Result<Self, Stop> {
        let node = Node::root(&graph);
        let iteration = 2 * graph.incidences() + 1;
        let iterations = (ROOT_WORK / iteration).clamp(ITERATIONS, ROOT_ITERATIONS);
        let exact = Relaxation::new(&graph, &node).solve(iterations, 0.0, control)?;
        let weights = Weights::round(&graph, &node, &exact, SCALE).into();
        Ok(Self { graph, node, exact, weights, weighing: (ITERATIONS * iteration) as u64 })
    }
}

/// What is searched for.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub(super) root: &'a Root,
    /// The choices in a solution.
    pub(super) size: usize,
    /// A symmetry that must leave each solution as it is.
    pub(super) tie: Option<&'a Perm>,
    /// With these, the search skips symmetric cases, and writes down why the others have no solution.
    pub(super) symmetries: Option<&'a Automorphisms<'a>>,
    pub(super) control: &'a Control,
}

/// A node on the way down.
#[derive(Clone)]
struct Visit {
    node: Node,
    /// The part of the whole tree that it is thought to hold.
    share: f64,
    /// Whether it is known that no symmetry is left to find.
    is_rigid: bool,
}

/// A node whose `choice` is being tried.
struct Frame {
    visit: Visit,
    choice: usize,
    /// The walk's work and its number of weights at that time.
    work: u64,
    weights: usize,
}

pub(super) struct Walk {
    next: Option<Visit>,
    frames: Vec<Frame>,
    /// The weights that were found on the way here, of which the last are in force.
    weights: Vec<Arc<Weights>>,
    partition: Partition,
    work: u64,
    /// The share of the whole tree that it has finished.
    pub(super) done: f64,
    pub(super) proof: Proof,
}

impl Walk {
    pub(super) fn new(tree: Tree<'_>) -> Self {
        let mut walk = Self::under(tree.root.weights.clone());
        walk.next = Some(Visit { node: tree.root.node.clone(), share: 1.0, is_rigid: false });
        if tree.symmetries.is_some() {
            walk.proof.weigh(&tree.root.weights);
        }
        walk
    }

    fn under(weights: Arc<Weights>) -> Self {
        Self {
            next: None,
            frames: Vec::new(),
            weights: vec![weights],
            partition: Partition::default(),
            work: 0,
            done: 0.0,
            proof: Proof::default(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.next.is_none() && self.frames.is_empty()
    }

    /// The share of the tree that [`divide`](Self::divide) would take, if there is any to take.
    pub(super) fn spare(&self) -> Option<f64> {
        self.frames.first().map(|frame| frame.visit.share)
    }

    /// Hands over the case that it would have come to last.
    pub(super) fn divide(&mut self, tree: Tree<'_>) -> Result<Self, Stop> {
        let frame = self.frames.remove(0);
        let mut other = Self::under(self.weights[frame.weights - 1].clone());
        other.work = self.work;
        other.next = Some(other.empty(tree, Frame { weights: 1, ..frame })?);
        Ok(other)
    }

    /// Searches on for so much `work`, or until `found` returns `false` for a solution.
    pub(super) fn advance(
        &mut self,
        tree: Tree<'_>,
        work: u64,
        mut found: impl FnMut(&Node) -> bool,
    ) -> Result<(), Stop> {
        tree.control.check()?;
        // For the instruction that counts bits.
        dispatch!(Level::new(), _ => self.run(tree, work, &mut found))?;
        self.proof.seal();
        Ok(())
    }

    #[inline(always)]
    fn run(
        &mut self,
        tree: Tree<'_>,
        work: u64,
        found: &mut dyn FnMut(&Node) -> bool,
    ) -> Result<(), Stop> {
        let end = self.work + work;
        while self.work < end {
            let visit = match self.next.take() {
                Some(visit) => visit,
                None => match self.frames.pop() {
                    Some(frame) => self.empty(tree, frame)?,
                    None => break,
                },
            };
            if let Some(branch) = self.branch(tree, &visit.node) {
                self.next = self.fill(tree, visit, branch);
                continue;
            }
            self.done += visit.share;
            if visit.node.size == tree.size && !found(&visit.node) {
                break;
            }
        }
        Ok(())
    }

    /// Where `node` branches, unless it is a leaf.
    #[inline(always)]
    fn branch(&mut self, tree: Tree<'_>, node: &Node) -> Option<Branch> {
        let graph = &tree.root.graph;
        let weights = &self.weights[self.weights.len() - 1];
        self.work += (NODE_WORK + TERM_WORK * weights.terms.len()) as u64;
        let needed = tree.size.checked_sub(node.size).filter(|&needed| needed > 0)?;
        match weights.outlook(graph, node, needed) {
            Outlook::Tight(branch) => return Some(branch),
            Outlook::Hopeless if tree.symmetries.is_some() => self.proof.weighed(),
            Outlook::Hopeless => {}
            Outlook::Loose => {
                let bound = self.partition.divide(graph, node);
                self.work += self.partition.work(graph) as u64;
                if bound >= needed {
                    return self.partition.branch(graph, node, needed);
                } else if tree.symmetries.is_some() {
                    self.proof.cover(&self.partition);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn fill(&mut self, tree: Tree<'_>, mut visit: Visit, branch: Branch) -> Option<Visit> {
        let Branch { choice, width } = branch;
        let mut child = Visit { share: visit.share / width as f64, ..visit.clone() };
        visit.share -= child.share;
        self.frames.push(Frame { visit, choice, work: self.work, weights: self.weights.len() });
        if tree.symmetries.is_some() {
            self.proof.fill(choice);
        }
        if child.node.fill(&tree.root.graph, choice, tree.tie) {
            return Some(child);
        }
        self.done += child.share;
        None
    }

    /// The second case of a branch.
    #[inline(always)]
    fn empty(&mut self, tree: Tree<'_>, frame: Frame) -> Result<Visit, Stop> {
        let Frame { mut visit, choice, work, weights } = frame;
        let spent = self.work - work;
        self.weights.truncate(weights);
        match tree.symmetries {
            Some(symmetries) if !visit.is_rigid && spent > symmetries.work() => {
                self.empty_orbit(&mut visit, choice, symmetries, tree.control)?;
            }
            Some(_) => self.proof.empty(&[]),
            None => {}
        }
        visit.node.empty(choice, tree.tie);
        if spent > 2 * tree.root.weighing {
            self.reweigh(tree, &visit.node)?;
        }
        Ok(visit)
    }

    fn empty_orbit(
        &mut self,
        visit: &mut Visit,
        choice: usize,
        symmetries: &Automorphisms<'_>,
        control: &Control,
    ) -> Result<(), Stop> {
        let generators = symmetries.of(&visit.node, control)?;
        let images = |&choice: &usize| generators.iter().map(move |own| own.image(choice));
        let orbit = Orbit::new(choice).whole(images);
        orbit.points().iter().for_each(|&choice| visit.node.empty(choice, None));
        visit.is_rigid = generators.is_empty();
        let is_used = |at: &usize| orbit.tree().iter().any(|edge| edge.generator == *at);
        let used = (0..generators.len()).filter(is_used).map(|at| generators[at].clone());
        self.proof.empty(&Vec::from_iter(used));
        Ok(())
    }

    /// Solves the linear program of `node`, and takes its weights if they are better.
    fn reweigh(&mut self, tree: Tree<'_>, node: &Node) -> Result<(), Stop> {
        let graph = &tree.root.graph;
        let needed = (tree.size - node.size) as u64;
        let old = self.weights[self.weights.len() - 1].sum(graph, node);
        if old < needed * SCALE {
            return Ok(());
        }
        let enough = needed as f64 - 0.05;
        let exact = Relaxation::new(graph, node).solve(ITERATIONS, enough, tree.control)?;
        let weights = Weights::round(graph, node, &exact, SCALE);
        self.work += tree.root.weighing;
        if weights.sum(graph, node) < old {
            if tree.symmetries.is_some() {
                self.proof.weigh(&weights);
            }
            self.weights.push(weights.into());
        }
        Ok(())
    }

    /// The work of the whole tree, by Rubinstein's stochastic enumeration: a random sample of the nodes
    /// of each depth stands for them all. Single descents, as Knuth has them, die too early in such trees.
    /// It ends as soon as the work passes `most`.
    pub(super) fn estimate(tree: Tree<'_>, most: f64) -> Result<f64, Stop> {
        let mut rng = random::seeded();
        let mut walk = Self::under(tree.root.weights.clone());
        let mut sample = vec![tree.root.node.clone()];
        let mut likes = 1.0;
        let mut total = 0.0;
        while !sample.is_empty() && total <= most {
            tree.control.check()?;
            walk.work = 0;
            let mut children = Vec::new();
            for mut node in sample {
                let Some(Branch { choice, .. }) = walk.branch(tree, &node) else { continue };
                let mut filled = node.clone();
                children.extend(filled.fill(&tree.root.graph, choice, tree.tie).then_some(filled));
                node.empty(choice, tree.tie);
                children.push(node);
            }
            total += likes * walk.work as f64;
            likes *= (children.len() as f64 / SAMPLE as f64).max(1.0);
            sample = children.into_iter().sample(&mut rng, SAMPLE);
        }
        Ok(total)
    }
}
