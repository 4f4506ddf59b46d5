//! Makes pieces of a goal identical or frees their twists, and reads states against such a goal.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use orbitry_engine::Action;
use orbitry_engine::puzzle::{Piece, PieceSet, Puzzle};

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
    let (names, name) = (|| puzzle.sets().iter().map(PieceSet::name), name.trim());
    let found = names().position(|own| own == name);
    found.or_else(|| names().position(|own| own.eq_ignore_ascii_case(name))).ok_or_else(|| {
        Error::input(format!(
            "no piece set is called `{name}`: the sets are {}",
            names().join(", ")
        ))
    })
}

/// The set and the slots that `name` stands for: a slot's name, a set's, or `SET:n`.
fn find_pieces(puzzle: &Puzzle, name: &str) -> Result<(usize, Range<usize>)> {
    let (name, all) = (name.trim(), sets(puzzle).collect_vec());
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

/// A goal being changed. A change to a piece is a change to all that are identical to it.
pub(crate) struct Goal<'a> {
    puzzle: &'a Puzzle,
    pub(crate) pieces: Vec<Piece>,
}

impl<'a> Goal<'a> {
    pub(crate) fn of(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, pieces: puzzle.pieces(&puzzle.goal()) }
    }

    /// The slots of `set` that hold one of the labels in `named`.
    fn alike(&self, set: usize, named: impl Iterator<Item = usize>) -> Vec<usize> {
        let labels: HashSet<&str> = named.map(|slot| self.pieces[slot].label()).collect();
        let slots = sets(self.puzzle).nth(set).into_iter().flat_map(|(_, slots)| slots);
        slots.filter(|&slot| labels.contains(self.pieces[slot].label())).collect()
    }

    pub(crate) fn make_same(&mut self, names: &[String]) -> Result<()> {
        let found: Vec<_> =
            names.iter().map(|name| find_pieces(self.puzzle, name)).try_collect()?;
        let Ok(set) = found.iter().map(|(set, _)| *set).all_equal_value() else {
            return Err(Error::input("identical pieces must be of one set"));
        };
        let slots = self.alike(set, found.into_iter().flat_map(|(_, slots)| slots));
        let labels = || slots.iter().map(|&slot| self.pieces[slot].label());
        if let Some(label) = labels().find(|label| self.puzzle.rules_name(set, label))
            && !labels().all_equal()
        {
            return Err(Error::input(format!(
                "a rule must tell the piece `{label}` from the others"
            )));
        }
        let label = self.pieces[slots[0]].label().to_owned();
        let period = slots.iter().filter_map(|&slot| self.pieces[slot].period()).min();
        for slot in slots {
            self.pieces[slot] = piece(&label, self.pieces[slot].twist(), period);
        }
        Ok(())
    }

    pub(crate) fn ignore_twist(&mut self, name: &str) -> Result<()> {
        let (set, named) = find_pieces(self.puzzle, name)?;
        for slot in self.alike(set, named) {
            self.pieces[slot] = Piece::new(self.pieces[slot].label()).modulo(1);
        }
        Ok(())
    }
}

fn piece(label: &str, twist: usize, period: Option<usize>) -> Piece {
    period.into_iter().fold(Piece::new(label).twisted(twist), Piece::modulo)
}

/// Forgets what one set of a state tells apart and its `goal` does not.
///
/// Its labels may be the goal's own, those of the goal as it was `defined`, or the numbers of the
/// slots that the pieces belong in. Anything else is left alone, to be refused as unreachable.
pub(crate) fn blur(state: &mut [Piece], goal: &[Piece], defined: &[Piece], twists: usize) {
    let labels =
        |pieces: &[Piece]| pieces.iter().map(|p| p.label().to_owned()).sorted().collect_vec();
    let numbered = |first: usize| (first..first + goal.len()).map(Piece::new).collect_vec();
    let own = labels(state);
    let spellings = [goal.to_vec(), defined.to_vec(), numbered(1), numbered(0)];
    let Some(spelling) = spellings.iter().find(|spelling| labels(spelling) == own) else { return };
    // What each label means: a label and period of the goal, and the twist from one to the other.
    let meanings = spelling.iter().zip(goal).map(|(written, meant)| {
        let offset = (meant.twist() + twists - written.twist()) % meant.period().unwrap_or(twists);
        (written.label(), (meant.label(), meant.period(), offset))
    });
    let meanings: HashMap<_, _> = meanings.into_group_map().into_iter().collect();
    for written in state {
        let Ok(&(label, period, offset)) = meanings[written.label()].iter().all_equal_value()
        else {
            continue;
        };
        // A twist that the state leaves open stays open.
        let period = period.into_iter().chain(written.period()).min();
        *written = piece(label, (written.twist() + offset) % twists, period);
    }
}
