//! Shortest sequences by meeting in the middle.
//!
//! One frontier grows from the state and one backwards from the goal, the smaller first. As long
//! as they are disjoint, a new layer can meet only the other side's last, and any key in both lies
//! on a shortest path.

use super::bfs::frontier::{Frontier, Keep};
use super::bfs::graph::{KeyGraph, Quotient};
use super::{SearchError, replayed};
use crate::{Control, Move, Packed, Stop, Symmetry, Trivial};

/// A shortest sequence from `start` to the goal.
///
/// For a distance `d` it stores the states within about `d / 2` of either end. With one-way moves
/// it searches from `start` alone.
///
/// ```
/// use orbitry_engine::search::bidirectional;
/// use orbitry_engine::{Action, Control, group::Perm, puzzle::Puzzle};
///
/// let ring = Puzzle::builder()
///     .slots(5)
///     .generator("L", "(5 4 3 2 1)".parse::<Perm>()?)
///     .generator("X", "(1 2)".parse::<Perm>()?)
///     .build()?;
/// let word = bidirectional(&ring, &ring.read_state("1 3 2 4 5")?, &Control::default())?;
/// assert_eq!(ring.moves().write(&word), "L X L'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The goal is unreachable, or a limit came first.
pub fn bidirectional<A: Packed>(
    action: &A,
    start: &A::State,
    control: &Control,
) -> Result<Vec<Move>, SearchError> {
    Bidirectional::new(action, &Trivial)?.solve(start, usize::MAX, control)
}

/// A search on the quotient by a symmetry, which keeps the goal's side from one state to the next.
pub(super) struct Bidirectional<'a, A, S> {
    graph: Quotient<'a, A, S>,
    meeting: Meeting,
}

/// What is kept between states. It borrows nothing, and sees only keys.
pub(super) struct Meeting {
    near_goal: Frontier,
    pub(super) reached: Reached,
}

/// The last step that a search began or refused.
#[derive(Clone, Copy, Default)]
pub(super) struct Reached {
    /// No solution is shorter.
    pub(super) length: usize,
    /// The words of children that the step makes.
    pub(super) words: usize,
    /// The ratio of one layer to the one before, over the last two, since some puzzles alternate.
    pub(super) growth: f64,
}

impl<'a, A: Packed, S: Symmetry<A::State>> Bidirectional<'a, A, S> {
    pub(super) fn new(action: &'a A, symmetry: &'a S) -> Result<Self, SearchError> {
        Self::along(Quotient::new(action, symmetry))
    }

    /// A search against the edges, for [`scramble`](Self::scramble).
    pub(super) fn from_goal(action: &'a A, symmetry: &'a S) -> Result<Self, SearchError> {
        let one_way =
            SearchError::Unsupported("sequences from the goal need moves that can be undone");
        Self::along(Quotient::new(action, symmetry).reversed().ok_or(one_way)?)
    }

    /// A shortest sequence from the goal to `state`.
    pub(super) fn scramble(
        &mut self,
        state: &A::State,
        control: &Control,
    ) -> Result<Vec<Move>, SearchError> {
        let word = self.solve(state, usize::MAX, control)?;
        self.graph.action().moves().undo(&word).ok_or(SearchError::Inconsistent)
    }

    fn along(graph: Quotient<'a, A, S>) -> Result<Self, SearchError> {
        Ok(Self { meeting: Meeting::new(&graph)?, graph })
    }

    /// The bytes kept between states.
    pub(super) fn bytes(&self) -> usize {
        self.meeting.bytes()
    }

    pub(super) fn reached(&self) -> Reached {
        self.meeting.reached
    }

    /// As [`Meeting::solve`].
    pub(super) fn solve(
        &mut self,
        start: &A::State,
        patience: usize,
        control: &Control,
    ) -> Result<Vec<Move>, SearchError> {
        self.meeting.solve(&self.graph, start, patience, control)
    }
}

impl Meeting {
    pub(super) fn new<A: Packed, S: Symmetry<A::State>>(
        graph: &Quotient<'_, A, S>,
    ) -> Result<Self, SearchError> {
        let goal = graph.key(&graph.action().goal()).ok_or(SearchError::Inconsistent)?;
        Ok(Self { near_goal: Frontier::new(&goal), reached: Reached::default() })
    }

    pub(super) fn bytes(&self) -> usize {
        self.near_goal.bytes()
    }

    /// Solves `start` in the graph that this was made for, giving up with [`Stop::Depth`] before a
    /// step that would make more than `patience` words of children.
    pub(super) fn solve<A: Packed, S: Symmetry<A::State>>(
        &mut self,
        graph: &Quotient<'_, A, S>,
        start: &A::State,
        patience: usize,
        control: &Control,
    ) -> Result<Vec<Move>, SearchError> {
        let key = graph.key(start).ok_or_else(SearchError::separate)?;
        let reversed = graph.reversed();
        let path =
            self.path(graph, reversed.as_ref().map(|own| own as _), key, patience, control)?;
        let word = graph.lift(start, &path[1..]).ok_or(SearchError::Inconsistent)?;
        replayed(graph.action(), start, word)
    }

    /// The keys on a shortest path from `start` to the goal, with both ends.
    fn path(
        &mut self,
        forwards: &dyn KeyGraph,
        backwards: Option<&dyn KeyGraph>,
        start: Vec<u64>,
        patience: usize,
        control: &Control,
    ) -> Result<Vec<Vec<u64>>, SearchError> {
        let mut near_start = Frontier::new(&start);
        let known = self.near_goal.layers().iter().position(|layer| layer.contains(&start));
        let middle = match known {
            Some(_) => start,
            None => self.meet(forwards, backwards, &mut near_start, patience, control)?,
        };
        let there = near_start.trace(forwards, backwards, &middle, near_start.depth());
        let mut path = there.ok_or(SearchError::Inconsistent)?;
        path.reverse();
        if let Some(backwards) = backwards {
            let depth = known.unwrap_or(self.near_goal.depth());
            let rest = self.near_goal.trace(backwards, Some(forwards), &middle, depth);
            path.extend(rest.ok_or(SearchError::Inconsistent)?.into_iter().skip(1));
        }
        Ok(path)
    }

    /// Grows the two sides until their last layers share a key, and returns it.
    fn meet(
        &mut self,
        forwards: &dyn KeyGraph,
        backwards: Option<&dyn KeyGraph>,
        near_start: &mut Frontier,
        patience: usize,
        control: &Control,
    ) -> Result<Vec<u64>, SearchError> {
        loop {
            let length = near_start.depth() + self.near_goal.depth() + 1;
            let from_goal = self.near_goal.last().len() <= near_start.last().len();
            let (graph, side, other) = match backwards {
                Some(backwards) if from_goal => (backwards, &mut self.near_goal, &mut *near_start),
                _ => (forwards, &mut *near_start, &mut self.near_goal),
            };
            let words = side.last().len().saturating_mul(graph.degree() * graph.words());
            let last = side.last().len() as f64;
            let mut layers = side.layers().iter();
            let before = layers.nth_back(2).map(|layer| layer.len() as f64);
            let growth = before.map_or(graph.degree() as f64, |before| (last / before).sqrt());
            self.reached = Reached { length, words, growth };
            if words > patience {
                return Err(Stop::Depth.into());
            }
            let stage = format!("length {length}");
            let room = control.reserving(other.bytes());
            if side.advance(graph, Keep::All, &stage, &room)?.keys == 0 {
                return Err(SearchError::separate());
            }
            if let Some(middle) = side.last().meet(other.last()) {
                return Ok(middle);
            }
        }
    }
}
