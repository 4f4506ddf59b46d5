//! The piece sets and the pieces that options name.

use std::ops::Range;

use itertools::Itertools;
use orbitry_engine::puzzle::{PieceSet, Puzzle};

use crate::{Arguments, Error, Result};

/// Each set of `puzzle`, with its slots.
pub(crate) fn sets(puzzle: &Puzzle) -> impl Iterator<Item = (&PieceSet, Range<usize>)> {
    puzzle.sets().iter().scan(0, |end, set| {
        *end += set.size();
        Some((set, *end - set.size()..*end))
    })
}

/// The position of the set called `name`: in exactly that letter case, or else in any.
pub(crate) fn find_set(puzzle: &Puzzle, name: &str) -> Result<usize> {
    let names = || puzzle.sets().iter().map(PieceSet::name);
    let name = name.trim();
    let found = names().position(|own| own == name);
    found.or_else(|| names().position(|own| own.eq_ignore_ascii_case(name))).ok_or_else(|| {
        Error::input(format!(
            "no piece set is called `{name}`: the sets are {}",
            names().join(", ")
        ))
    })
}

/// The set and the slots that `name` stands for: a slot's name, a set's, or `SET:n`.
pub(super) fn find_pieces(puzzle: &Puzzle, name: &str) -> Result<(usize, Range<usize>)> {
    let name = name.trim();
    let all = sets(puzzle).collect_vec();
    let (within, piece) = match name.rsplit_once(':') {
        Some((set, piece)) => (Some(find_set(puzzle, set)?), piece),
        None => (None, name),
    };
    let slots =
        all.iter().enumerate().filter(|(set, _)| within.is_none_or(|within| within == *set));
    let slots = slots.flat_map(|(set, (own, slots))| {
        own.slot_names()
            .iter()
            .zip(slots.clone())
            .map(move |(own, slot)| (own, (set, slot..slot + 1)))
    });
    // `FU` and `uf` are `UF`, unless that leaves a choice.
    let letters = |name: &str| name.to_ascii_uppercase().chars().sorted().collect_vec();
    let exact = slots.clone().filter(|(own, _)| *own == piece).exactly_one().ok();
    let loose =
        || slots.clone().filter(|(own, _)| letters(own) == letters(piece)).exactly_one().ok();
    if let Some((_, found)) = exact {
        return Ok(found);
    } else if let (None, Ok(set)) = (within, find_set(puzzle, name)) {
        return Ok((set, all[set].1.clone()));
    } else if let Some((_, found)) = loose() {
        return Ok(found);
    }
    let set = within.or((all.len() == 1).then_some(0)).ok_or_else(|| {
        let sets = all.iter().map(|(set, _)| set.name()).join(", ");
        Error::input(format!(
            "`{name}` does not name one piece: write SET:n, where the sets are {sets}"
        ))
    })?;
    let slot = all[set].1.start + Arguments::new(piece).number(1..=all[set].1.len())? - 1;
    Ok((set, slot..slot + 1))
}
