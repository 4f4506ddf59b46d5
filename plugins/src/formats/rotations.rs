//! Which moves turn the whole puzzle. They are known by their names, as in twsearch.

use hashbrown::HashSet;
use itertools::Itertools;
use orbitry_engine::{Move, Moves};

/// Whether a move's name is that of a rotation of the whole puzzle: `x`, `y`, `z`, or like `UFv`,
/// perhaps with a power.
pub(crate) fn is_rotation(name: &str) -> bool {
    let name =
        name.strip_suffix('\'').unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    let axis = name.strip_suffix('v').filter(|axis| !axis.is_empty());
    let named = axis.is_some_and(|axis| axis.bytes().all(|b| b.is_ascii_uppercase() || b == b'_'));
    named || ["x", "y", "z"].contains(&name)
}

/// The rotations among the moves of a definition.
pub(crate) fn rotations(moves: &Moves) -> Vec<Move> {
    let searched: HashSet<u32> = moves.basic().iter().map(|m| m.generator).collect();
    let named = moves.generators().iter().positions(|generator| is_rotation(generator.name()));
    named.map(|at| Move::new(at, 1)).filter(|m| !searched.contains(&m.generator)).collect()
}
