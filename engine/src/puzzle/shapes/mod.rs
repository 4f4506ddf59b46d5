//! A puzzle with rules, as a group.
//!
//! Legal sequences form no group, since one may not be legal after another. The *loops* do: those
//! that lead from the goal's shape back to it. Schreier's lemma gives their generators, one for each
//! edge of the `graph` of shapes. Every reachable state is then a loop, followed by the fixed way to
//! some shape. Square-1 has 3,678 shapes and 2 · 8!² loops.

mod graph;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub(crate) use self::graph::ShapeGraph;
use super::{Motion, Puzzle, PuzzleError};
use crate::group::{Group, Perm};
use crate::{Control, Metric, Move, Stop};

/// The most cosets that the short loops may leave, times the moves, times the points.
const MAX_COSET_WORK: f64 = (1 << 26) as f64;

/// The shapes of a puzzle, and the group of the loops.
pub(crate) struct Shapes {
    pub(crate) graph: ShapeGraph,
    /// For each shape, what the way there from the goal's does to the points.
    pub(crate) ways: Vec<Perm>,
    /// What each searched move does to the points, and the position of the move that undoes it.
    pub(crate) perms: Vec<Perm>,
    pub(crate) inverses: Vec<usize>,
    pub(super) group: Group,
    /// Generators of the subgroup that the shortest loops make, as positions of searched moves. There
    /// are just enough of them to leave few cosets.
    pub(crate) short_loops: Vec<Vec<usize>>,
    /// The puzzle without rules that has those for its moves.
    pub(crate) inner: Puzzle,
}

/// A loop that the shorter ones do not make, and the order of the group that it makes with them.
struct Loop {
    word: Vec<usize>,
    order: BigUint,
}

impl Puzzle {
    /// The shapes, which are found once. There are none without rules, where a move cannot be
    /// undone by a searched one, or where they are too many.
    pub(crate) fn shapes(&self, control: &Control) -> Result<Option<&Shapes>, Stop> {
        if let Some(shapes) = self.shapes.get() {
            return Ok(shapes.as_deref());
        } else if !self.has_rules() || !self.moves.is_undirected() {
            return Ok(None);
        }
        match Shapes::new(self, control) {
            Ok(shapes) => Ok(self.shapes.get_or_init(|| shapes.map(Into::into)).as_deref()),
            Err(Stop::Memory) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// For each searched move, one that undoes it and carries the same pieces.
    fn inverses(&self, perms: &[Perm]) -> Option<Vec<usize>> {
        let searched = self.moves.searched();
        let by_perm = (0..perms.len()).into_group_map_by(|&at| &perms[at]);
        let inverse = |(m, perm): (&Move, &Perm)| {
            let is_alike = |other: &usize| {
                self.rules.bandages.is_empty() || self.grip(searched[*other]) == self.grip(*m)
            };
            by_perm.get(&perm.inverse())?.iter().copied().find(is_alike)
        };
        searched.iter().zip(perms).map(inverse).collect()
    }

    /// The same pieces and goal without rules, and with a generator for each of `words`.
    fn with_words(&self, words: &[Vec<usize>]) -> Result<Self, PuzzleError> {
        let motions = self.motions().collect_vec();
        let mut builder =
            self.sets().iter().cloned().fold(Self::builder(), |own, set| own.set(set));
        for (at, word) in words.iter().enumerate() {
            let moves = word.iter().map(|&m| self.moves.searched()[m]);
            let factors = moves.map(|m| (&motions[m.generator as usize], m.power));
            let motion = Motion::product(factors, |slot| self.slots.twists(slot).into());
            builder = builder.generator(format!("{at}_"), motion);
        }
        let name = format!("the loops of {}", self.title());
        let inner = builder.name(name).goal(self.pieces(&self.goal)).build()?;
        // The powers of a loop are worth searching if they are as few as those of a move.
        let most = |own: &Self| own.moves.basic().iter().map(|&m| own.moves.order(m)).max();
        if self.moves.metric() == Metric::Turn && most(&inner) <= most(self) {
            return inner.with_moves(None, Metric::Turn);
        }
        Ok(inner)
    }
}

impl Shapes {
    fn new(puzzle: &Puzzle, control: &Control) -> Result<Option<Self>, Stop> {
        let Some(graph) = ShapeGraph::new(puzzle, control)? else { return Ok(None) };
        let points = puzzle.points();
        let perms = puzzle.on_points(puzzle.moves.searched());
        let perms = perms.iter().map(|own| own.to_perm(points)).collect_vec();
        let Some(inverses) = puzzle.inverses(&perms) else { return Ok(None) };
        let mut ways = vec![Perm::identity(points)];
        for edge in graph.tree().tree() {
            ways.push(ways[edge.parent].then(&perms[edge.generator]));
        }

        let mut group = Group::new(points, Vec::new(), control)?;
        let mut loops = Vec::new();
        for (from, m, to) in edges_by_length(&graph, perms.len()) {
            control.check()?;
            let element = ways[from].then(&perms[m]).then(&ways[to].inverse());
            if !element.is_identity() && !group.contains(&element) {
                let generators = [group.generators(), &[element.cycles()]].concat();
                group = Group::new(points, generators, control)?;
                let back = graph.tree().path_reversed(to).map(|step| inverses[step]);
                let word = graph.tree().path(from).into_iter().chain([m]).chain(back).collect();
                loops.push(Loop { word, order: group.order() });
            }
        }

        let most_index = MAX_COSET_WORK / (graph.len() * perms.len() * points).max(1) as f64;
        let short_loops = short_loops(loops, &group.order(), most_index);
        let inner = puzzle.with_words(&short_loops).ok();
        Ok(inner.map(|inner| Self { graph, ways, perms, inverses, group, short_loops, inner }))
    }

    /// Whether the short loops make all the others.
    pub(crate) fn are_all_short(&self) -> bool {
        self.short_loops.len() == self.group.generators().len()
    }
}

/// One direction of each edge, as a shape, a move and a shape, by the length of the loop through it.
fn edges_by_length(
    graph: &ShapeGraph,
    moves: usize,
) -> impl Iterator<Item = (usize, usize, usize)> {
    let distances = graph.tree().distances();
    let edges = iproduct!(0..graph.len(), 0..moves);
    let edges = edges.filter_map(|(from, m)| Some((from, m, graph.after(from, m)?)));
    let edges = edges.filter(|&(from, _, to)| from <= to);
    edges.sorted_by_key(|&(from, _, to)| distances[from] + distances[to])
}

/// The loops up to the least length at which their subgroup has at most the given index.
fn short_loops(loops: Vec<Loop>, order: &BigUint, most_index: f64) -> Vec<Vec<usize>> {
    let is_large = |own: &&Loop| (order / &own.order).to_f64().is_some_and(|n| n <= most_index);
    let length = loops.iter().find(is_large).map_or(usize::MAX, |own| own.word.len());
    loops.into_iter().map(|own| own.word).take_while(|word| word.len() <= length).collect()
}
