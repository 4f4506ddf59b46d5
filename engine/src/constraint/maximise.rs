//! Closes in on the optimum from both sides.
//!
//! The bound starts as that of the root. A search for a solution of that size either finds one or proves
//! a bound of one less, so a limit always leaves a checked bound. Between its rounds, two incomplete
//! methods look for solutions: local search, and searches among the solutions that a symmetry fixes.

use itertools::Itertools;

use super::automorphisms::Automorphisms;
use super::hypergraph::Hypergraph;
use super::local::LocalSearch;
use super::node::Node;
use super::partition::Partition;
use super::team::Team;
use super::walk::{Root, Tree, Walk};
use super::weights::Weights;
use super::{Checker, Proof, ProofError, Quota, Rules, Verdict};
use crate::group::{Perm, random};
use crate::{Control, Stop};

/// The first round and the longest, in about nanoseconds of each thread.
const FIRST_ROUND: u64 = 1 << 18;
const LONGEST_ROUND: u64 = 1 << 25;
/// Each incomplete method gets one part in so many of a round.
const SIDE_SHARE: u64 = 4;
/// The symmetries whose solutions are searched, and the random elements that they are taken from.
const TIES: usize = 8;
const DRAWS: usize = 64;
const LINES_A_REPORT: u64 = 256;

/// A checked solution and a checked bound. They meet, unless a limit came first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Maximum {
    /// The choices of the best solution, in order.
    pub solution: Vec<usize>,
    /// No solution has more choices than this.
    pub bound: usize,
    /// The proof of both.
    pub proof: Proof,
    /// Where the reason for the bound is simply some quotas that cover the choices, these are they.
    pub cover: Option<Vec<Quota>>,
    /// The limit that came before the two met.
    pub stop: Option<Stop>,
}

/// Finds a largest solution of `rules`, and proves that none is larger. The time is exponential at worst.
///
/// # Errors
/// A proof failed its check, which shows that the rules contradict themselves. A limit is not an error:
/// it is told in the result, and more than [`MAX_CHOICES`](super::MAX_CHOICES) count as too much memory.
pub fn maximise(rules: &impl Rules, control: &Control) -> Result<Maximum, ProofError> {
    let mut best = Best::new(rules);
    match best.search(control) {
        Ok(()) => best.finish(None),
        Err(ProofError::Stopped(stop)) => best.finish(Some(stop)),
        Err(wrong) => Err(wrong),
    }
}

/// Checks a `solution` and a `cover` that were found by other means. They may be of any size.
///
/// # Errors
/// The solution breaks a rule, a quota of the cover does not hold, the two do not meet, or a limit was
/// reached.
pub fn prove(
    rules: &impl Rules,
    solution: Vec<usize>,
    cover: Vec<Quota>,
    control: &Control,
) -> Result<Maximum, ProofError> {
    let mut best = Best::new(rules);
    best.tighten_by_cover(solution.len(), cover, control)?;
    best.solution = solution;
    best.finish(None)
}

/// The best on each side so far. The bound has been checked.
struct Best<'a, R> {
    rules: &'a R,
    solution: Vec<usize>,
    bound: usize,
    proof: Proof,
    cover: Option<Vec<Quota>>,
}

impl<'a, R: Rules> Best<'a, R> {
    /// No choice at all, and the bound of them all.
    fn new(rules: &'a R) -> Self {
        let bound = rules.choices();
        Self { rules, solution: Vec::new(), bound, proof: Proof::of_cover(bound, &[]), cover: None }
    }

    fn search(&mut self, control: &Control) -> Result<(), ProofError> {
        let graph = Hypergraph::new(self.rules, control)?;
        self.start_greedily(&graph, control)?;
        if self.is_closed() {
            return Ok(());
        }
        let root = &Root::new(graph, control)?;
        self.start_by_weights(root, control)?;
        let symmetries = &Automorphisms::new(self.rules, &root.graph);
        let mut scouts = Scouts::new(root, symmetries);
        while !self.is_closed() {
            let symmetries = Some(symmetries);
            self.settle(
                Tree { root, size: self.bound, tie: None, symmetries, control },
                &mut scouts,
            )?;
        }
        Ok(())
    }

    fn start_greedily(&mut self, graph: &Hypergraph, control: &Control) -> Result<(), ProofError> {
        let mut node = Node::root(graph);
        let mut partition = Partition::default();
        let bound = partition.divide(graph, &node);
        while node.free.first().is_some_and(|choice| node.fill(graph, choice, None)) {}
        self.offer(node.filled.iter().collect());
        let cover = partition.parts().map(|(part, own)| Quota::new(part.room, own.iter().copied()));
        self.tighten_by_cover(bound, cover.collect(), control)
    }

    /// Whole weights make the plainer proof, so they are taken if they are as good.
    fn start_by_weights(&mut self, root: &Root, control: &Control) -> Result<(), ProofError> {
        let Root { graph, node, weights, .. } = root;
        let bound = weights.bound(graph, node);
        let whole = Weights::round(graph, node, &root.exact, 1);
        if bound >= self.bound {
            Ok(())
        } else if whole.bound(graph, node) == bound {
            let cover = whole.terms.iter().map(|term| graph.edges[term.quota].quota.clone());
            self.tighten_by_cover(bound, cover.collect(), control)
        } else {
            let mut leaf = Proof::default();
            leaf.weigh(weights);
            leaf.weighed();
            self.tighten(leaf.headed(bound, |name| &graph.edges[name].quota), control)
        }
    }

    /// Finds a solution that reaches the bound, or lowers the bound by one.
    fn settle(&mut self, tree: Tree<'_>, scouts: &mut Scouts<'_>) -> Result<(), ProofError> {
        let mut team = Team::new(tree);
        let mut work = FIRST_ROUND;
        scouts.walks.clear();
        while !team.is_finished() {
            let stage = format!("found {}, trying {}", self.solution.len(), self.bound);
            let (harvest, scouted) = rayon::join(
                || team.round(work, &stage),
                || scouts.advance(tree, work / SIDE_SHARE),
            );
            self.offer(scouted?);
            harvest?.first.into_iter().for_each(|node| self.offer(node.filled.iter().collect()));
            if self.is_closed() {
                return Ok(());
            }
            work = LONGEST_ROUND.min(work + work / 4);
        }
        let bound = self.bound - 1;
        let proof = team.into_proof().headed(bound, |name| &tree.root.graph.edges[name].quota);
        self.tighten(proof, tree.control)
    }

    fn is_closed(&self) -> bool {
        self.solution.len() >= self.bound
    }

    fn offer(&mut self, solution: Vec<usize>) {
        if solution.len() > self.solution.len() {
            self.solution = solution;
        }
    }

    fn tighten_by_cover(
        &mut self,
        bound: usize,
        cover: Vec<Quota>,
        control: &Control,
    ) -> Result<(), ProofError> {
        self.tighten(Proof::of_cover(bound, &cover), control)?;
        self.cover = Some(cover);
        Ok(())
    }

    fn tighten(&mut self, proof: Proof, control: &Control) -> Result<(), ProofError> {
        control.check()?;
        self.bound = check(self.rules, &proof, control)?.bound;
        self.proof = proof;
        self.cover = None;
        Ok(())
    }

    /// Checks the solution, and makes it the last line of the proof.
    fn finish(mut self, stop: Option<Stop>) -> Result<Maximum, ProofError> {
        self.solution.sort_unstable();
        let mut alone = Self::new(self.rules).proof;
        alone.solution(&self.solution);
        check(self.rules, &alone, &Control::default())?;
        self.proof.solution(&self.solution);
        let stop = stop.filter(|_| !self.is_closed());
        let Self { solution, bound, proof, cover, .. } = self;
        Ok(Maximum { solution, bound, proof, cover, stop })
    }
}

fn check(rules: &impl Rules, proof: &Proof, control: &Control) -> Result<Verdict, ProofError> {
    let mut checker = Checker::new(rules, control);
    let mut done = 0;
    for (line, number) in proof.blocks().flat_map(str::lines).zip(1u64..) {
        checker.read(line)?;
        done += line.len() + 1;
        if number.is_multiple_of(LINES_A_REPORT) {
            control.progress("checking the proof", done as u64, proof.bytes() as u64);
        }
    }
    checker.verdict()
}

/// The incomplete methods.
struct Scouts<'a> {
    local: LocalSearch<'a>,
    symmetries: &'a Automorphisms<'a>,
    /// The symmetries whose solutions are searched, once it has become worth finding them.
    ties: Option<Vec<Perm>>,
    /// A walk for each, for solutions that reach the bound.
    walks: Vec<Walk>,
    work: u64,
}

impl<'a> Scouts<'a> {
    fn new(root: &'a Root, symmetries: &'a Automorphisms<'a>) -> Self {
        let local = LocalSearch::new(&root.graph);
        Self { local, symmetries, ties: None, walks: Vec::new(), work: 0 }
    }

    /// Gives each method so much `work`, and returns the best solution that they have.
    fn advance(&mut self, tree: Tree<'_>, work: u64) -> Result<Vec<usize>, Stop> {
        self.work += work;
        self.local.advance(work, tree.size);
        if self.ties.is_none() && SIDE_SHARE * self.work > self.symmetries.work() {
            self.ties = Some(ties(&self.symmetries.of(&tree.root.node, tree.control)?));
        }
        let ties = self.ties.as_deref().unwrap_or_default();
        let tree = Tree { symmetries: None, ..tree };
        self.walks.resize_with(ties.len(), || Walk::new(tree));
        let open = self.walks.iter().filter(|walk| !walk.is_finished()).count().max(1);
        let mut best = self.local.best.clone();
        for (walk, tie) in self.walks.iter_mut().zip(ties) {
            walk.advance(Tree { tie: Some(tie), ..tree }, work / open as u64, |solution| {
                best = solution.filled.iter().collect();
                false
            })?;
        }
        Ok(best)
    }
}

/// Some random elements of a group and their squares, with different lengths of cycles.
fn ties(generators: &[Perm]) -> Vec<Perm> {
    let Some(degree) = generators.first().map(Perm::degree) else { return Vec::new() };
    let generators = generators.iter().map(Perm::cycles).collect_vec();
    let draws = random::elements(degree, &generators).take(DRAWS);
    let elements = draws.flat_map(|own| [own.then(&own), own]).filter(|own| !own.is_identity());
    let lengths = |own: &Perm| own.cycles().iter().map(<[usize]>::len).sorted().collect_vec();
    elements.unique_by(lengths).take(TIES).collect()
}
