//! The tree of partitions: each child singles out one vertex of a cell, and refines.
//!
//! A leaf puts the vertices in order, and two leaves that make the graph look the same differ by
//! an automorphism. Every branch that could hold a leaf like the first is searched, so the path to
//! the first is a base and the group is exact. The least leaf gives the canonical labels.

use std::cmp::Ordering;
use std::ops::Range;

use hashbrown::HashSet;

use super::automorphisms::orbits;
use super::partition::Partition;
use super::{Automorphisms, Graph};
use crate::group::Perm;
use crate::{Control, Stop};

/// The steps of a refinement between two looks at the limits.
const STEPS_A_CHECK: usize = 64;

pub(super) struct Search<'a> {
    graph: &'a Graph,
    /// The number of vertices of the least colour.
    leading: usize,
    /// Whether the least leaf is wanted.
    canonical: bool,
    partition: Partition,
    stack: Vec<Node>,
    /// What the refinements on the way here found. Automorphisms keep it.
    trace: Vec<u64>,
    first: Option<Leaf>,
    least: Option<Leaf>,
    group: Automorphisms,
    control: &'a Control,
}

#[derive(Clone)]
struct Leaf {
    path: Vec<u32>,
    trace: Vec<u64>,
    order: Perm,
}

/// How a trace compares, so far, with those of the first and the least leaf.
#[derive(Clone, Copy)]
struct Standing {
    like_first: bool,
    to_least: Ordering,
}

struct Node {
    mark: usize,
    traced: usize,
    standing: Standing,
    on_first_path: bool,
    /// The positions of the children.
    cell: Range<usize>,
    /// The vertex now singled out.
    child: u32,
    /// The others of its cell, which are listed when the search first comes back.
    untried: Option<Vec<u32>>,
    /// The orbits of the children so far, under the generators that fix the path here.
    covered: HashSet<u32>,
    /// Those generators, among the first `generators_seen`.
    fixing: Vec<usize>,
    generators_seen: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        canonical: bool,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let partition = Partition::new(&graph.colours);
        let group = Automorphisms::new(graph.len());
        let leading = partition.order().first().map_or(0, |&vertex| partition.cell_of(vertex).end);
        let mut search = Self {
            graph,
            leading,
            canonical,
            partition,
            stack: Vec::new(),
            trace: Vec::new(),
            first: None,
            least: None,
            group,
            control,
        };
        search.refine()?;
        Ok(search)
    }

    /// Refines the root, where there is no trace to keep.
    fn refine(&mut self) -> Result<(), Stop> {
        let mut limit = Ok(());
        self.partition.refine(self.graph, |_| {
            limit = self.control.check();
            limit.is_ok()
        });
        limit
    }

    /// Confines the search to what fixes `vertex`. Returns whether that may be news.
    pub(super) fn pin(&mut self, vertex: u32) -> Result<bool, Stop> {
        let loose = self.partition.cell_of(vertex).len() > 1;
        if loose {
            self.partition.individualise(vertex);
            self.refine()?;
        }
        Ok(loose)
    }

    /// The automorphisms, and the position of each vertex in the least leaf that was seen.
    pub(super) fn run(mut self) -> Result<(Automorphisms, Perm), Stop> {
        let mut reached = Some(Standing { like_first: true, to_least: Ordering::Equal });
        loop {
            self.control.check()?;
            if self.group.generators().len() * self.graph.len() * 4 > self.control.memory() / 2 {
                return Err(Stop::Memory);
            }
            let descends = reached.is_some_and(|standing| self.visit(standing));
            if !descends && !self.backtrack() {
                let least = self.least.or(self.first).expect("the first path ends in a leaf");
                return Ok((self.group, least.order.inverse()));
            }
            reached = self.enter_child()?;
        }
    }

    /// Refines for the child of the deepest node, unless that shows it to be of no use.
    fn enter_child(&mut self) -> Result<Option<Standing>, Stop> {
        let Self { partition, trace, first, least, .. } = self;
        let Some(&Node { child, mut standing, traced, .. }) = self.stack.last() else {
            return Ok(None);
        };
        let mut limit = Ok(());
        trace.truncate(traced);
        partition.individualise(child);
        let useful = partition.refine(self.graph, |step| {
            if let Some(first) = first {
                standing.like_first &= first.trace.get(trace.len()) == Some(&step);
            }
            if let Some(least) = least {
                let here = Some(&step).cmp(&least.trace.get(trace.len()));
                standing.to_least = standing.to_least.then(here);
            }
            trace.push(step);
            if trace.len() % STEPS_A_CHECK == 0 {
                limit = self.control.check();
            }
            limit.is_ok() && (standing.like_first || (self.canonical && standing.to_least.is_le()))
        });
        limit.map(|()| useful.then_some(standing))
    }

    /// Deals with the partition just reached. Returns whether it became a node to descend from.
    fn visit(&mut self, standing: Standing) -> bool {
        // Finishing one cell before starting another brings a wrong choice to light early.
        let started = self.stack.iter().rev().map(|node| node.cell.clone());
        let mut regions = started.chain([0..self.leading, 0..self.graph.len()]);
        let cell = regions.find_map(|region| self.partition.largest(region));
        let just_left_first = self.stack.last().is_some_and(|node| node.on_first_path);
        if standing.like_first
            && (cell.is_none() || just_left_first)
            && let Some(found) = self.first.as_ref().and_then(|first| self.automorphism(first))
        {
            self.record(found);
        } else if let Some(cell) = cell {
            self.stack.push(Node {
                mark: self.partition.mark(),
                traced: self.trace.len(),
                standing,
                on_first_path: self.first.is_none(),
                child: self.partition.order()[cell.start],
                cell,
                untried: None,
                covered: HashSet::new(),
                fixing: Vec::new(),
                generators_seen: 0,
            });
            return true;
        } else if self.first.is_none() {
            self.first = Some(self.leaf());
            self.least = self.canonical.then(|| self.leaf());
        } else {
            self.challenge_least();
        }
        false
    }

    fn path(&self) -> impl Iterator<Item = u32> {
        self.stack.iter().map(|node| node.child)
    }

    fn leaf(&self) -> Leaf {
        let order = Perm::trusted(self.partition.order().iter().copied());
        Leaf { path: self.path().collect(), trace: self.trace.clone(), order }
    }

    /// An automorphism that takes the path to `leaf` onto the present one, and the depth at which
    /// the two part. Short of a leaf, it is a guess that fixes every vertex not yet told apart,
    /// which saves a descent for each of many independent swaps.
    fn automorphism(&self, leaf: &Leaf) -> Option<(Perm, usize)> {
        let mut images: Vec<u32> = (0..self.graph.len() as u32).collect();
        for (position, &vertex) in self.partition.order().iter().enumerate() {
            let cell = self.partition.cell_of(vertex);
            let source = leaf.order.image(position);
            if cell.len() == 1 {
                images[source] = vertex;
            } else if cell != self.partition.cell_of(source as u32) {
                return None;
            }
        }
        let mapped = leaf.path.iter().take(self.stack.len()).map(|&v| images[v as usize]);
        let follows_path = mapped.eq(self.path());
        let fork = self.path().zip(&leaf.path).position(|(own, &other)| own != other)?;
        let perm = Perm::trusted(images);
        (follows_path && self.graph.keeps_edges(&perm)).then_some((perm, fork))
    }

    /// The branch taken at the fork is the image of one that is finished, so it is left.
    fn record(&mut self, (perm, fork): (Perm, usize)) {
        self.group.add_generator(perm);
        self.stack.truncate(fork + 1);
    }

    fn challenge_least(&mut self) {
        let Some(least) = &self.least else { return };
        let by_trace = self.trace.cmp(&least.trace);
        if by_trace.is_eq()
            && let Some(found) = self.automorphism(least)
        {
            return self.record(found);
        }
        let leaf = self.leaf();
        let edges = |leaf: &Leaf| self.graph.renumbered(&leaf.order.inverse());
        if by_trace.then_with(|| edges(&leaf).cmp(&edges(least))).is_lt() {
            self.least = Some(leaf);
            self.stack.iter_mut().for_each(|node| node.standing.to_least = Ordering::Equal);
        }
    }

    /// Moves to the next child that no known automorphism makes of an earlier one, at the deepest
    /// node that has one. Returns whether there was one.
    fn backtrack(&mut self) -> bool {
        while let Some((node, above)) = self.stack.split_last_mut() {
            self.partition.undo(node.mark);
            node.cover(above, self.group.generators());
            let cell = &self.partition.order()[node.cell.clone()];
            let untried = node.untried.get_or_insert_with(|| cell.to_vec());
            if let Some(child) =
                std::iter::from_fn(|| untried.pop()).find(|v| !node.covered.contains(v))
            {
                node.child = child;
                return true;
            }
            if let Some(first) = self.first.as_ref().filter(|_| node.on_first_path) {
                self.group.add_level(first.path[above.len()], node.cell.len());
            }
            self.stack.pop();
        }
        false
    }
}

impl Node {
    /// Adds the orbit of the child to those covered, and closes them all under any new generator.
    fn cover(&mut self, above: &[Self], generators: &[Perm]) {
        // All that is found below a node of the first path fixes the path to it.
        let fixes_path = |&index: &usize| {
            let fixed =
                |node: &Self| generators[index].image(node.child as usize) == node.child as usize;
            self.on_first_path || above.iter().all(fixed)
        };
        let known = self.fixing.len();
        self.fixing.extend((self.generators_seen..generators.len()).filter(fixes_path));
        self.generators_seen = generators.len();
        self.covered.insert(self.child);
        let grew = self.fixing.len() > known;
        let roots = if grew { self.covered.iter().copied().collect() } else { vec![self.child] };
        let roots = roots.into_iter().map(|vertex: u32| vertex as usize).collect();
        let fixing = self.fixing.iter().map(|&index| &generators[index]);
        let degree = generators.first().map_or(0, Perm::degree);
        let orbits = orbits(roots, fixing, degree, self.cell.len());
        self.covered.extend(orbits.points().iter().map(|&vertex| vertex as u32));
    }
}
