//! Which moves do the same to every state, though they differ on the points.
//!
//! Identical pieces can hide a difference. Two points are *twins* if they show the same colour in
//! every state, and moves agree on the states exactly when they agree on the classes of twins.
//! Those are found as the states of a minimal automaton are, by splitting until the moves keep them.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::puzzle::Puzzle;
use crate::puzzle::core::Core;
use crate::puzzle::transform::Arrow;
use crate::{Control, Stop};

/// A number for each of `moves`, from 0 up, which two share if they do the same to every state.
pub(super) fn effects<'a>(
    puzzle: &Puzzle,
    core: &Core,
    goal: &[u32],
    moves: impl Iterator<Item = &'a [Arrow]>,
    control: &Control,
) -> Result<Vec<u32>, Stop> {
    let twins = twins(puzzle, core, goal, control)?;
    let mut numbers = HashMap::new();
    let number = |arrows: &[Arrow]| {
        let moved = arrows.iter().flat_map(|&arrow| core.on_points(arrow));
        let crossing = moved.map(|(from, to)| (twins[from], twins[to])).filter(|(a, b)| a != b);
        let next = numbers.len() as u32;
        *numbers.entry(crossing.sorted_unstable().dedup().collect_vec()).or_insert(next)
    };
    Ok(moves.map(number).collect())
}

/// The class of each point, given its colour in the goal.
fn twins(puzzle: &Puzzle, core: &Core, goal: &[u32], control: &Control) -> Result<Vec<u32>, Stop> {
    let mut classes = goal.to_vec();
    let mut sizes = vec![0; goal.iter().max().map_or(0, |&last| last as usize + 1)];
    goal.iter().for_each(|&colour| sizes[colour as usize] += 1);
    let on_points =
        |&m| core.arrows(puzzle, m).into_iter().flat_map(|a| core.on_points(a)).collect_vec();
    let moves = puzzle.moves.basic().iter().map(on_points).collect_vec();
    let mut known = 0;
    let mut leaving = Vec::new();
    while known < sizes.len() && sizes.len() < goal.len() {
        control.check()?;
        known = sizes.len();
        for moved in &moves {
            let steps = moved.iter().map(|&(from, to)| (classes[from], classes[to], from));
            leaving.clear();
            leaving.extend(steps.filter(|&(from, to, _)| from != to && sizes[from as usize] > 1));
            leaving.sort_unstable();
            for together in leaving.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                let size = &mut sizes[together[0].0 as usize];
                if together.len() < *size {
                    *size -= together.len();
                    together.iter().for_each(|&(.., point)| classes[point] = sizes.len() as u32);
                    sizes.push(together.len());
                }
            }
        }
    }
    Ok(classes)
}
