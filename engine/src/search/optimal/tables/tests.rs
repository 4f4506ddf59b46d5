//! Every table is admissible, on random puzzles that have symmetries.

use std::ops::ControlFlow;
use std::sync::Arc;

use hashbrown::HashSet;
use itertools::Itertools;
use rand::prelude::*;

use super::database::PatternDatabase;
use super::two_bit::Distances;
use super::{PerimeterBuilder, PruningTable, Recipe};
use crate::action::key_of;
use crate::group::Cycles;
use crate::index::{Product, StateSpace, Survey};
use crate::puzzle::{Folding, Motion, Piece, PieceSet, Puzzle, State};
use crate::search::bfs::classes::Folded;
use crate::search::optimal::automaton::Automaton;
use crate::search::optimal::children::{Children, Origin, Positions};
use crate::search::optimal::domain::PuzzleExpander;
use crate::search::optimal::ends::Slack;
use crate::search::optimal::tree::{Tree, Wanted};
use crate::{Action, Control, Metric, Packed};

/// A ring with a random move made at each place, and perhaps mirrored.
fn ring(rng: &mut StdRng) -> Puzzle {
    let (size, twists) = *[(7, 1), (6, 1), (5, 2), (5, 3), (4, 4)].choose(rng).unwrap();
    let metric = *[Metric::Turn, Metric::Step, Metric::Directed].choose(rng).unwrap();
    let mut ring = Puzzle::builder().metric(metric).set(PieceSet::new("ring", size, twists));
    let length = rng.random_range(2..=4);
    let cycle = (0..size).sample(rng, length);
    let gains = cycle.iter().map(|_| rng.random_range(0..twists)).collect_vec();
    let ways = [1, size - 1].into_iter().take(rng.random_range(1..=2));
    for (way, shift) in ways.cartesian_product(0..size) {
        let slots = cycle.iter().map(|slot| (slot * way + shift) % size).collect_vec();
        let motion = Motion::from(Cycles::new([slots.clone()]).unwrap());
        let motion = motion.twisting(slots.into_iter().zip(gains.clone()));
        ring = ring.generator(format!("M{way}_{shift}"), motion);
    }
    let kinds = *[size, size, 2, 3].choose(rng).unwrap();
    ring.goal((0..size).map(|slot| Piece::new(slot % kinds))).build().unwrap()
}

/// The keys at each distance to the goal.
fn layers(puzzle: &Puzzle) -> Vec<Vec<u64>> {
    let backwards = puzzle.moves().undo(puzzle.moves().searched()).unwrap();
    let mut layers = vec![key_of(puzzle, &puzzle.goal()).unwrap()];
    let mut seen = HashSet::<u64>::from([layers[0][0]]);
    while !layers[layers.len() - 1].is_empty() {
        let mut children = Vec::new();
        puzzle.expand(&layers[layers.len() - 1], &backwards, &mut children);
        children.retain(|&key| seen.insert(key));
        layers.push(children);
    }
    layers
}

/// Checks that no state is pruned at its own distance, and counts those pruned one move sooner.
fn check(layers: &[Vec<u64>], prune: impl Fn(&mut Children, usize)) -> usize {
    let survivors = |keys: &Vec<u64>, depth| {
        let alive = (0..keys.len() as u32).collect();
        let mut children = Children { words: 1, keys: keys.clone(), alive, ..Children::default() };
        prune(&mut children, depth);
        children.alive.len()
    };
    let pruned = layers.iter().enumerate().map(|(depth, keys)| {
        assert_eq!([survivors(keys, depth), survivors(keys, depth + 1)], [keys.len(); 2]);
        depth.checked_sub(1).map_or(0, |sooner| keys.len() - survivors(keys, sooner))
    });
    pruned.sum()
}

/// Checks that children are pruned from their parents' coordinates as from their own keys, and that
/// tight lookups prune none of those at `depth`, which are `nearer`. Counts those that they do prune.
fn check_children(
    puzzle: &Puzzle,
    database: &PatternDatabase,
    parents: &[u64],
    depth: usize,
    nearer: &[u64],
) -> usize {
    let positions = Positions::new(parents.len());
    let pairs = (0..puzzle.moves().searched().len()).cartesian_product(0..parents.len());
    let alive = pairs.map(|(m, parent)| positions.of(Origin { m, parent })).collect_vec();
    let all = || Children { words: 1, positions, alive: alive.clone(), ..Children::default() };
    let mut quick = all();
    database.prune_by_parents(parents, &mut quick, depth);
    let mut plain = all();
    puzzle.shift(parents, |_| true, &mut plain.keys);
    database.prune_by_keys(&mut plain, depth, database.index.regular_lookups());
    assert_eq!(quick.alive, plain.alive);

    let mut tight = all();
    tight.parents_slack = vec![Slack::default(); parents.len()];
    tight.keys.clone_from(&plain.keys);
    database.prune_moves(parents, &mut tight, depth);
    database.prune_keys(&mut tight, depth);
    database.prune_by_keys(&mut plain, depth, database.index.dual_lookups());
    let pruned = plain.alive.iter().filter(|child| !tight.alive.contains(child));
    let pruned: HashSet<u64> = pruned.map(|&child| plain.keys[child as usize]).collect();
    assert!(nearer.iter().all(|key| !pruned.contains(key)));
    pruned.len()
}

/// A third of the survey's candidates for a random size, and all that have partners.
fn databases(puzzle: &Puzzle, rng: &mut StdRng) -> Vec<PatternDatabase> {
    let control = &Control::default();
    let symmetries = puzzle.symmetries(control).unwrap();
    let space =
        StateSpace::new(puzzle, &symmetries.listed(64), symmetries.allows_inversion()).unwrap();
    let entries = 10f64.powi(rng.random_range(2..6));
    let candidates = Survey::new(&space, control).unwrap().candidates(&space, entries, control);
    let mut databases = Vec::new();
    for (nth, candidate) in candidates.unwrap().iter().enumerate() {
        let index = Product::new(&space, &candidate.abstractions).unwrap();
        if nth % 3 == 0 || index.has_partner() {
            let recipe = Recipe::database(candidate, Distances::bytes(&index));
            let distances = Distances::fill(&index, control).unwrap();
            databases.push(PatternDatabase::new(puzzle, index, distances, recipe));
        }
    }
    databases
}

#[test]
fn no_pattern_database_overestimates() {
    let rng = &mut StdRng::seed_from_u64(5);
    let mut by_distance = 0;
    let mut by_tightness = 0;
    let mut partnered = 0;
    for puzzle in &(0..24).map(|_| ring(rng)).collect_vec() {
        let layers = layers(puzzle);
        for database in &databases(puzzle, rng) {
            partnered += usize::from(database.index.has_partner());
            by_distance += check(&layers, |children, depth| {
                database.prune_by_keys(children, depth, database.index.lookups());
            });
            for (depth, (nearer, parents)) in layers.iter().tuple_windows().enumerate() {
                let parents = &parents[..parents.len().min(40)];
                by_tightness += check_children(puzzle, database, parents, depth, nearer);
            }
        }
    }
    assert!(by_distance > 1_000 && by_tightness > 100, "{by_distance}, {by_tightness}");
    assert!(partnered > 2, "{partnered}");
}

#[test]
fn no_perimeter_overestimates() {
    let rng = &mut StdRng::seed_from_u64(5);
    let control = &Control::default();
    let mut pruned = 0;
    for puzzle in &(0..24).map(|_| ring(rng)).collect_vec() {
        let layers = layers(puzzle);
        let symmetries = puzzle.symmetries(control).unwrap();
        let folding =
            Arc::new(Folding::new(puzzle, &symmetries.listed(64), symmetries.allows_inversion()));
        let moves = puzzle.moves().undo(puzzle.moves().searched()).unwrap();
        let graph = Folded { puzzle, moves, folding: folding.clone() };
        let builder = PerimeterBuilder::new(graph, Some(folding), layers[0].clone(), 1.0);
        let depth = rng.random_range(0..layers.len() + 2);
        let perimeter: &dyn PruningTable<State> = &builder.fill(depth, control).unwrap().unwrap();
        pruned += check(&layers, |children, depth| perimeter.prune_keys(children, depth));
    }
    assert!(pruned > 1_000, "{pruned}");
}

/// The naive twin is the layers. The walk grows from both ends, inherits lookups, and keeps one root of
/// each class, none of which a small search would come to by itself.
#[test]
fn a_walk_from_both_ends_finds_a_solution_at_each_states_distance() {
    let rng = &mut StdRng::seed_from_u64(6);
    let control = &Control::default();
    let mut from_both_ends = 0;
    for puzzle in &(0..40).map(|_| ring(rng)).collect_vec() {
        let layers = layers(puzzle);
        let automaton = Automaton::of_puzzle(puzzle, &[], false);
        let symmetries = puzzle.symmetries(control).unwrap();
        let folding =
            Arc::new(Folding::new(puzzle, &symmetries.listed(64), symmetries.allows_inversion()));
        let moves = puzzle.moves().undo(puzzle.moves().searched()).unwrap();
        let graph = Folded { puzzle, moves, folding: folding.clone() };
        let builder = PerimeterBuilder::new(graph, Some(folding), layers[0].clone(), 1.0);
        let perimeter = builder.fill(2, control).unwrap().unwrap();
        for database in databases(puzzle, rng).iter().take(3) {
            let expander = PuzzleExpander { puzzle, tables: vec![database, &perimeter] };
            for (length, keys) in layers.iter().enumerate().take(8) {
                let tree = Tree::new(&expander, &automaton, &layers[0], length, Wanted::One);
                from_both_ends += usize::from(tree.inverter.is_some());
                for &key in keys.sample(rng, 4) {
                    let mut end = None;
                    let found = &mut |word: &[usize]| {
                        let word = word.iter().map(|&m| puzzle.moves().searched()[m]).collect_vec();
                        end = puzzle.replay(&puzzle.unpack(&[key]), &word).ok();
                        ControlFlow::Break(())
                    };
                    tree.walk(&[key], 1, &Default::default(), control, found).unwrap();
                    assert!(end == Some(puzzle.goal()), "{puzzle:?}");
                }
            }
        }
    }
    assert!(from_both_ends > 20, "{from_both_ends}");
}
