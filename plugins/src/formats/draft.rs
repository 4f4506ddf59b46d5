//! What every reader makes: a definition whose parts remember their lines.
//!
//! A derived move is composed once, from motions that are already known, in topological order. So
//! a chain of any depth needs no recursion, and doubling at each link costs nothing extra.

use hashbrown::HashSet;
use itertools::Itertools;
use orbitry_engine::puzzle::{Builder, Motion, Piece, Puzzle, PuzzleError};
use orbitry_engine::{Action, Generator, Metric, Move, MoveError, Moves};
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};

use super::layout::Layout;
use super::{Definition, Objection, OnLine, shortlist};
use crate::{Error, Result, Source};

/// The work left for composing moves, in slots named by their factors.
pub(super) struct Budget(Option<usize>);

impl Budget {
    const LIMIT: usize = 1 << 24;

    pub(super) fn new() -> Self {
        Self(Some(Self::LIMIT))
    }

    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        self.0 = self.0.and_then(|left| left.checked_sub(work));
        if self.is_spent() {
            let limit = Self::LIMIT;
            return Err(Error::input(format!("making the moves shifts more than {limit} pieces")));
        }
        Ok(())
    }

    /// Whether more has been asked of it than it had.
    pub(super) fn is_spent(&self) -> bool {
        self.0.is_none()
    }

    /// Pays for one pass over a motion.
    pub(super) fn spend_on(&mut self, motion: &Motion) -> Result<()> {
        let moved: usize = motion.cycles().iter().map(<[_]>::len).sum();
        self.spend(moved + motion.twists().count() + motion.grips().len())
    }

    /// [`Motion::product`], paid for before it is made.
    pub(super) fn product<'a>(
        &mut self,
        factors: impl IntoIterator<Item = (&'a Motion, i32)> + Clone,
        twists: impl Fn(usize) -> usize,
    ) -> Result<Motion> {
        factors.clone().into_iter().try_for_each(|(motion, _)| self.spend_on(motion))?;
        Ok(Motion::product(factors, twists))
    }
}

/// Whether searches make a move without being asked to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Searched,
    InputOnly,
    /// Searched unless an earlier move does the same.
    SearchedIfNew,
}

impl Role {
    /// This role, unless `name` is that of a rotation.
    pub(super) fn unless_rotation(self, name: &str) -> Self {
        if crate::formats::rotations::is_rotation(name) { Self::InputOnly } else { self }
    }
}

/// How a move is defined.
pub(super) enum Body {
    Motion(Motion),
    /// A sequence of other moves, earlier or later.
    Sequence(String),
}

struct Entry {
    line: usize,
    name: String,
    role: Role,
    /// Empty for a derived move, until it is composed.
    motion: Motion,
    sequence: Option<String>,
}

/// A label that a rule names, with the position of its set.
struct Mention {
    line: usize,
    set: usize,
    label: String,
}

pub(super) struct Draft<'a> {
    source: &'a Source,
    layout: &'a Layout,
    /// All but the sets, the goal and the moves.
    builder: Builder,
    goal_line: Option<usize>,
    entries: Vec<Entry>,
    mentions: Vec<Mention>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(source: &'a Source, layout: &'a Layout, metric: Metric) -> Self {
        let sets = layout.sets().iter().map(|set| set.pieces.clone());
        let builder = sets.fold(Puzzle::builder().metric(metric), Builder::set);
        Self { source, layout, builder, goal_line: None, entries: vec![], mentions: vec![] }
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(Builder) -> Builder) {
        self.builder = change(std::mem::take(&mut self.builder));
    }

    pub(super) fn goal(&mut self, line: usize, pieces: Vec<Piece>) -> Result<()> {
        if let Some(first) = self.goal_line.replace(line) {
            let cause = format!("the solved state was already given on line {first}");
            return Err(self.source.error(line, cause));
        }
        self.edit(|builder| builder.goal(pieces));
        Ok(())
    }

    pub(super) fn define(&mut self, line: usize, name: &str, role: Role, body: Body) -> Result<()> {
        if self.entries.len() == Moves::MAX_MOVES {
            return Err(self.source.error(line, MoveError::TooMany));
        }
        let (motion, sequence) = match body {
            Body::Motion(motion) => (motion, None),
            Body::Sequence(text) => (Motion::default(), Some(text)),
        };
        self.entries.push(Entry { line, name: name.to_owned(), role, motion, sequence });
        Ok(())
    }

    /// Notes that a rule names `label` in the set at this position, so that the goal must have it.
    pub(super) fn mention(&mut self, line: usize, set: usize, label: impl ToString) {
        self.mentions.push(Mention { line, set, label: label.to_string() });
    }

    pub(super) fn finish(mut self) -> Result<Definition> {
        if self.entries.iter().any(|entry| entry.sequence.is_some()) {
            self.compose()?;
            self.demote_repeats();
        }
        let mut builder = std::mem::take(&mut self.builder);
        for Entry { name, role, motion, .. } in &mut self.entries {
            let define =
                if *role == Role::InputOnly { Builder::input_only } else { Builder::generator };
            builder = define(builder, name.clone(), std::mem::take(motion));
        }
        let puzzle = builder.build().map_err(|error| self.place(error))?;
        Ok(Definition { idle_rule: self.idle_rule(&puzzle), ..puzzle.into() })
    }

    /// The first label in a rule that the goal lacks: a slip, or the name of a slot.
    fn idle_rule(&self, puzzle: &Puzzle) -> Option<Objection> {
        self.mentions.first()?;
        let goal = puzzle.pieces(&puzzle.goal());
        let sets = self.layout.sets();
        let labels = |set: usize| goal[sets[set].slots.clone()].iter().map(Piece::label);
        let known: HashSet<_> =
            (0..sets.len()).flat_map(|set| labels(set).map(move |own| (set, own))).collect();
        let Mention { line, set, label } =
            self.mentions.iter().find(|own| !known.contains(&(own.set, own.label.as_str())))?;
        let name = sets[*set].pieces.name();
        let known = shortlist(labels(*set).unique());
        let cause = format!("the rule binds no `{label}`: the goal labels {name} {known}");
        Some(Objection::new(self.source, *line, cause))
    }

    fn compose(&mut self) -> Result<()> {
        let words = self.words()?;
        let mut uses = DiGraph::<(), ()>::new();
        let nodes = words.iter().map(|_| uses.add_node(())).collect_vec();
        for (word, &user) in words.iter().zip(&nodes) {
            let used = word.iter().map(|m| m.generator).unique();
            uses.extend_with_edges(used.map(|used| (NodeIndex::new(used as usize), user)));
        }
        let order = toposort(&uses, None).map_err(|_| self.cyclic(&uses))?;
        let mut budget = Budget::new();
        for at in order.into_iter().map(NodeIndex::index) {
            if self.entries[at].sequence.is_some() {
                let factor = |m: &Move| (&self.entries[m.generator as usize].motion, m.power);
                let product =
                    budget.product(words[at].iter().map(factor), |s| self.layout.twists(s));
                self.entries[at].motion = product.on(self.source, self.entries[at].line)?;
            }
        }
        Ok(())
    }

    /// Each move's sequence, read before any order is known, and so with its powers as written.
    fn words(&self) -> Result<Vec<Vec<Move>>> {
        let names = self.entries.iter().map(|e| Generator::bounded(&e.name, 1).input_only());
        let names = Moves::new(names, Metric::Step).map_err(|error| self.place(error.into()))?;
        let mut left = Moves::MAX_LENGTH;
        let word = |entry: &Entry| {
            let word = names.parse(entry.sequence.as_deref().unwrap_or_default());
            let word = word.on(self.source, entry.line)?;
            left = left.checked_sub(word.len()).ok_or_else(|| {
                let cause =
                    format!("derived moves expand to more than {} moves", Moves::MAX_LENGTH);
                self.source.error(entry.line, cause)
            })?;
            Ok(word)
        };
        self.entries.iter().map(word).collect()
    }

    fn cyclic(&self, uses: &DiGraph<(), ()>) -> Error {
        let knots = kosaraju_scc(uses).into_iter();
        let knots = knots.filter(|knot| knot.len() > 1 || uses.contains_edge(knot[0], knot[0]));
        let first = knots.flatten().min().expect("a graph that cannot be sorted has a cycle");
        let Entry { line, name, .. } = &self.entries[first.index()];
        self.source.error(*line, format!("the move `{name}` is defined in terms of itself"))
    }

    fn demote_repeats(&mut self) {
        let mut seen = HashSet::new();
        for entry in &mut self.entries {
            let plainest = Motion::product([(&entry.motion, 1)], |slot| self.layout.twists(slot));
            if !seen.insert(plainest) && entry.role == Role::SearchedIfNew {
                entry.role = Role::InputOnly;
            }
        }
    }

    /// Puts an objection of the engine's on the line that caused it.
    fn place(&self, error: PuzzleError) -> Error {
        let named = |name: &str| self.entries.iter().filter(|e| e.name == name).take(2).last();
        let line = match &error {
            PuzzleError::NoSuchSlot { name, .. }
            | PuzzleError::LeavesSet { name, .. }
            | PuzzleError::Moves(MoveError::Duplicate(name)) => named(name).map(|e| e.line),
            PuzzleError::Moves(MoveError::BadName(start)) => {
                let shown = |e: &&Entry| e.name.chars().take(Moves::MAX_NAME).eq(start.chars());
                self.entries.iter().find(shown).map(|entry| entry.line)
            }
            PuzzleError::Moves(_) | PuzzleError::TooLarge => None,
            _ => self.goal_line,
        };
        Error::from(error).at(self.source.name(), line)
    }
}
