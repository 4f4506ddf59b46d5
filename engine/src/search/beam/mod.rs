//! Beam search: breadth-first search that keeps only the most promising states of each layer.
//!
//! Children are ranked by their estimate, and ties by a fixed hash. A layer is then the `width`
//! best new states under one total order, whichever thread met them. Once that many are in hand,
//! the worst of them is a cut-off, which most children fail before they are hashed or stored.
//!
//! The hash also stands for a state when duplicates are dropped. A collision costs the beam one
//! state, and cannot make an answer wrong.

mod batch;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::ops::Range;

use hashbrown::HashSet;
use rayon::prelude::*;

pub use self::batch::batch_beam;
use super::{SearchError, replayed};
use crate::{Action, Control, Heuristic, Move, Stop, parallel};

/// The children that a thread makes between two looks at the clock.
const TASK: usize = 1 << 10;
/// The fewest and the most children made between two chances to lower the cut-off.
const ROUND: (usize, usize) = (1 << 15, 1 << 20);
/// The score of the goal. Every other state scores more, whatever the heuristic says.
const GOAL: u32 = 0;

/// The shape of a [`beam`] search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BeamOptions {
    /// The states kept at each depth, taken as at least one. The default is 1,000.
    pub width: usize,
    /// The longest sequence to look for. The default is 1,000.
    pub max_depth: usize,
}

impl BeamOptions {
    crate::setters! {
        with_width(width: usize);
        with_max_depth(max_depth: usize);
    }
}

impl Default for BeamOptions {
    fn default() -> Self {
        Self { width: 1000, max_depth: 1000 }
    }
}

/// A sequence from `start` to the goal, short if `heuristic` is good, but not proved shortest.
///
/// The result does not depend on the number of threads. Time grows as width × depth × moves, and
/// memory as width × depth.
///
/// ```
/// # use orbitry_engine::{Action, Control, Generator, Metric, Move, Moves};
/// use orbitry_engine::search::{BeamOptions, beam};
/// # struct Dial(Moves);
/// # impl Action for Dial {
/// #     type State = i32;
/// #     fn moves(&self) -> &Moves { &self.0 }
/// #     fn goal(&self) -> i32 { 0 }
/// #     fn apply(&self, hour: &i32, m: Move) -> Option<i32> {
/// #         Some((hour + m.power).rem_euclid(12))
/// #     }
/// # }
///
/// let dial = Dial(Moves::new([Generator::cyclic("H", 12)], Metric::Step)?);
/// let hours_to_noon = |&hour: &i32| hour.min(12 - hour) as u32;
/// let word = beam(&dial, &hours_to_noon, &9, &BeamOptions::default(), &Control::default())?;
/// assert_eq!(dial.moves().write(&word), "H H H");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Stop::Depth`] if the beam reaches its depth or runs out of new states, neither of which
/// proves the goal unreachable; otherwise the limit of `control` that came first.
pub fn beam<A: Action, H: Heuristic<A::State>>(
    action: &A,
    heuristic: &H,
    start: &A::State,
    options: &BeamOptions,
    control: &Control,
) -> Result<Vec<Move>, SearchError> {
    let layer = &mut States { action, heuristic, states: vec![start.clone()] };
    search(action, layer, start, options, control)
}

/// Searches from a `layer` that holds only `start`.
fn search<A: Action>(
    action: &A,
    layer: &mut dyn Layer,
    start: &A::State,
    options: &BeamOptions,
    control: &Control,
) -> Result<Vec<Move>, SearchError> {
    if *start == action.goal() {
        return Ok(Vec::new());
    }
    let beam = Beam {
        layer,
        moves: action.moves().searched(),
        control,
        width: options.width.clamp(1, u32::MAX as usize),
        state_bytes: footprint(start),
        seen: HashSet::from_iter([fingerprint(start)]),
        trail: Vec::new(),
    };
    replayed(action, start, beam.run(options.max_depth)?)
}

/// A state's score, then its fingerprint. Less is better.
type Rank = (u32, u64);

/// How a state was reached: a position in the layer before, and one among the searched moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    parent: u32,
    step: u32,
}

/// A child, held without its state. Of two ways to one state, the lesser edge is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    rank: Rank,
    edge: Edge,
}

/// The deepest layer, best first, so that the cut-off falls early.
///
/// It is all that depends on the action, so the rest of the search is compiled only once.
trait Layer: Sync {
    fn len(&self) -> usize;

    /// Does what must be done to all the children together, within the memory of `control`.
    fn prepare(&mut self, _seen: &HashSet<u64>, _control: &Control) -> Result<(), SearchError> {
        Ok(())
    }

    /// The children of some of its states that beat `cut_off`, and have not been `seen`.
    fn children(&self, parents: Range<usize>, cut_off: Rank, seen: &HashSet<u64>)
    -> Vec<Candidate>;

    /// Gives way to these of its children.
    fn advance(&mut self, children: &[Candidate]) -> Result<(), SearchError>;
}

struct States<'a, A: Action, H> {
    action: &'a A,
    heuristic: &'a H,
    states: Vec<A::State>,
}

impl<A: Action, H: Heuristic<A::State>> Layer for States<'_, A, H> {
    fn len(&self) -> usize {
        self.states.len()
    }

    fn children(
        &self,
        parents: Range<usize>,
        cut_off: Rank,
        seen: &HashSet<u64>,
    ) -> Vec<Candidate> {
        let (goal, moves) = (self.action.goal(), self.action.moves().searched());
        let mut found = Vec::new();
        for (parent, state) in (parents.start as u32..).zip(&self.states[parents]) {
            for (step, &m) in (0..).zip(moves) {
                let Some(child) = self.action.apply(state, m) else { continue };
                let estimate = self.heuristic.estimate(&child);
                let score = if child == goal { GOAL } else { estimate.saturating_add(1) };
                if score > cut_off.0 {
                    continue;
                }
                let rank = (score, fingerprint(&child));
                if rank < cut_off && !seen.contains(&rank.1) {
                    found.push(Candidate { rank, edge: Edge { parent, step } });
                }
            }
        }
        found
    }

    fn advance(&mut self, children: &[Candidate]) -> Result<(), SearchError> {
        self.states = states_of(self.action, &self.states, children)?;
        Ok(())
    }
}

/// Makes the states of some `children` of `parents`.
fn states_of<A: Action>(
    action: &A,
    parents: &[A::State],
    children: &[Candidate],
) -> Result<Vec<A::State>, SearchError> {
    let moves = action.moves().searched();
    let parts = parallel::try_map(children.chunks(TASK), |children| {
        let mut states = Vec::with_capacity(children.len());
        for Candidate { edge, .. } in children {
            let child = action.apply(&parents[edge.parent as usize], moves[edge.step as usize]);
            states.push(child.ok_or(SearchError::Inconsistent)?);
        }
        Ok::<_, SearchError>(states)
    })?;
    let mut states = Vec::with_capacity(children.len());
    parts.into_iter().for_each(|mut part| states.append(&mut part));
    Ok(states)
}

struct Beam<'a> {
    layer: &'a mut dyn Layer,
    moves: &'a [Move],
    control: &'a Control,
    width: usize,
    state_bytes: usize,
    /// The fingerprints of every layer so far, which keep the beam from going in circles.
    seen: HashSet<u64>,
    /// For each layer after the first, the edge into each of its states.
    trail: Vec<Vec<Edge>>,
}

impl Beam<'_> {
    fn run(mut self, max_depth: usize) -> Result<Vec<Move>, SearchError> {
        for depth in 1..=max_depth {
            self.layer.prepare(&self.seen, &self.control.reserving(self.held()))?;
            let children = self.best_children(&format!("depth {depth}"))?;
            match children.first() {
                None => break,
                Some(best) if best.rank.0 == GOAL => return Ok(self.word(best.edge)),
                Some(_) => self.advance(&children)?,
            }
        }
        Err(Stop::Depth.into())
    }

    /// The best `width` new children of the layer, best first; fewer if the goal is among them.
    fn best_children(&self, stage: &str) -> Result<Vec<Candidate>, Stop> {
        let branching = self.moves.len().max(1);
        let task = TASK.div_ceil(branching);
        let round = self.width.clamp(ROUND.0, ROUND.1).div_ceil(branching);
        let (mut best, mut cut_off) = (Vec::new(), (u32::MAX, u64::MAX));
        for first in (0..self.layer.len()).step_by(round) {
            let end = self.layer.len().min(first + round);
            // A growing vector holds up to twice its length, and the round's children are copied.
            let held = 2 * best.len() + 4 * (end - first) * branching;
            self.reserve(held.saturating_mul(size_of::<Candidate>()))?;
            let found = parallel::try_map((first..end).step_by(task), |at| {
                self.control.check()?;
                Ok::<_, Stop>(self.layer.children(at..end.min(at + task), cut_off, &self.seen))
            })?;
            let solved = found.iter().flatten().any(|child| child.rank.0 == GOAL);
            best.extend(found.into_iter().flatten());
            if solved {
                break;
            }
            if best.len() / 2 >= self.width {
                self.keep_best(&mut best);
                cut_off = best.get(self.width - 1).map_or(cut_off, |worst| worst.rank);
            }
            self.control.progress(stage, end as u64, self.layer.len() as u64);
        }
        self.keep_best(&mut best);
        best.shrink_to_fit();
        Ok(best)
    }

    fn keep_best(&self, candidates: &mut Vec<Candidate>) {
        candidates.par_sort_unstable();
        candidates.dedup_by_key(|candidate| candidate.rank);
        candidates.truncate(self.width);
    }

    /// Makes `children` the deepest layer.
    fn advance(&mut self, children: &[Candidate]) -> Result<(), SearchError> {
        self.reserve(children.len().saturating_mul(self.state_bytes + size_of::<Candidate>()))?;
        self.layer.advance(children)?;
        self.seen.extend(children.iter().map(|child| child.rank.1));
        self.trail.push(children.iter().map(|child| child.edge).collect());
        Ok(())
    }

    /// The bytes of the deepest layer, and of what is kept of the others.
    fn held(&self) -> usize {
        // While the set of fingerprints grows, it holds its old table and one of twice the size.
        let history = 3 * self.seen.allocation_size() + self.seen.len() * size_of::<Edge>();
        history.saturating_add(self.layer.len().saturating_mul(self.state_bytes))
    }

    /// Whether `bytes` more fit under the memory cap.
    fn reserve(&self, bytes: usize) -> Result<(), Stop> {
        if self.held().saturating_add(bytes) > self.control.memory() {
            Err(Stop::Memory)
        } else {
            Ok(())
        }
    }

    /// The moves from the start that end with `last`, an edge out of the deepest layer.
    fn word(&self, last: Edge) -> Vec<Move> {
        let mut edges = vec![last];
        for layer in self.trail.iter().rev() {
            edges.push(layer[edges[edges.len() - 1].parent as usize]);
        }
        edges.iter().rev().map(|edge| self.moves[edge.step as usize]).collect()
    }
}

/// A hash that is the same on every run.
fn fingerprint(state: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(state)
}

/// About how many bytes `state` takes. What it keeps on the heap shows in what it feeds a hasher.
fn footprint(state: &impl Hash) -> usize {
    struct Tally(usize);
    impl Hasher for Tally {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }
        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }
    let mut tally = Tally(size_of_val(state));
    state.hash(&mut tally);
    tally.0
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use itertools::Itertools;

    use super::*;
    use crate::{Generator, Metric, Moves, laws};

    /// A stack of `N` pancakes, where generator `k` flips the top `k + 2`.
    struct Pancakes<const N: usize>(Moves);

    impl<const N: usize> Pancakes<N> {
        fn new() -> Self {
            let flips = (2..=N).map(|count| Generator::cyclic(format!("P{count}"), 2));
            Self(Moves::new(flips, Metric::Step).unwrap())
        }
    }

    impl<const N: usize> Action for Pancakes<N> {
        type State = [u8; N];

        fn moves(&self) -> &Moves {
            &self.0
        }

        fn goal(&self) -> [u8; N] {
            std::array::from_fn(|size| size as u8)
        }

        fn apply(&self, stack: &[u8; N], m: Move) -> Option<[u8; N]> {
            let mut stack = *stack;
            stack[..m.generator as usize + 2].reverse();
            Some(stack)
        }
    }

    fn gaps<const N: usize>(stack: &[u8; N]) -> u32 {
        let on_plate = stack.iter().copied().chain([N as u8]);
        on_plate.tuple_windows().filter(|&(a, b)| a.abs_diff(b) > 1).count() as u32
    }

    fn options(width: usize, max_depth: usize) -> BeamOptions {
        BeamOptions { width, max_depth }
    }

    /// The length that a beam finds when it stores and sorts every child.
    fn naive<const N: usize>(stacks: &Pancakes<N>, start: [u8; N], width: usize) -> Option<usize> {
        let (mut layer, mut seen, mut depth) = (vec![start], vec![start], 0);
        while !layer.contains(&stacks.goal()) {
            layer.first()?;
            let edges = layer.iter().cartesian_product(stacks.moves().searched());
            let children = edges.filter_map(|(stack, &m)| stacks.apply(stack, m)).unique();
            let new = children.filter(|child| !seen.contains(child));
            let ranked = new.sorted_by_key(|s| (*s != stacks.goal(), gaps(s), fingerprint(s)));
            layer = ranked.take(width).collect();
            seen.extend(&layer);
            depth += 1;
        }
        Some(depth)
    }

    #[test]
    fn an_unbounded_beam_finds_shortest_sequences() {
        let (stacks, all) = (Pancakes::<5>::new(), options(usize::MAX, usize::MAX));
        let lengths = (0..5).permutations(5).map(|stack| {
            let stack = stack.try_into().unwrap();
            beam(&stacks, &|_: &_| u32::MAX, &stack, &all, &Control::default()).unwrap().len()
        });
        let counts = lengths.counts();
        // OEIS A092113, row 5.
        assert_eq!([0, 1, 2, 3, 4, 5].map(|length| counts[&length]), [1, 4, 12, 35, 48, 20]);
    }

    #[test]
    fn it_agrees_with_a_beam_that_stores_every_child() {
        let stacks = Pancakes::<12>::new();
        for (start, width) in laws::samples(&stacks).into_iter().zip([1, 2, 5, 20].repeat(16)) {
            let word = beam(&stacks, &gaps, &start, &options(width, 1000), &Control::default());
            assert_eq!(word.ok().map(|word| word.len()), naive(&stacks, start, width));
        }
    }

    #[test]
    fn the_sequence_does_not_depend_on_the_threads() {
        let stacks = Pancakes::<24>::new();
        let start = laws::samples(&stacks).pop().unwrap();
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| beam(&stacks, &gaps, &start, &options(2000, 40), &Control::default()))
        });
        assert_eq!(one.unwrap(), three.unwrap());
    }

    #[test]
    fn each_limit_is_reported_as_itself() {
        let stacks = Pancakes::<24>::new();
        let start = laws::samples(&stacks).pop().unwrap();
        let limits = [
            (3, Control::default(), Stop::Depth),
            (99, Control::default().with_time(Duration::ZERO), Stop::Time),
            (99, Control::default().with_memory(100_000), Stop::Memory),
            (99, Control::default().with_cancel(Arc::new(true.into())), Stop::Cancelled),
        ];
        for (depth, control, stop) in limits {
            let result = beam(&stacks, &gaps, &start, &options(1000, depth), &control);
            assert_eq!(result, Err(stop.into()));
        }
    }

    #[test]
    fn a_beam_with_nowhere_new_to_go_ends() {
        let (stacks, endless) = (Pancakes::<4>::new(), options(2, usize::MAX));
        let result = beam(&stacks, &gaps, &[0, 0, 1, 2], &endless, &Control::default());
        assert_eq!(result, Err(Stop::Depth.into()));
    }
}
