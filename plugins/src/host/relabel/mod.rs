//! Makes pieces of a goal identical or frees their twists, and reads states against such a goal.

mod names;

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use orbitry_engine::Action;
use orbitry_engine::puzzle::{Piece, PieceSet, Puzzle, State};

use self::names::find_pieces;
pub(crate) use self::names::{find_set, sets};
use crate::{Error, Result};

/// A goal being changed. A change to a piece is a change to all that are identical to it.
pub(crate) struct Goal<'a> {
    puzzle: &'a Puzzle,
    pieces: Vec<Piece>,
    /// The set and the label of each piece that a rule is about.
    ruled: HashSet<(usize, &'a str)>,
}

impl<'a> Goal<'a> {
    pub(crate) fn of(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, pieces: puzzle.pieces(&puzzle.goal()), ruled: puzzle.ruled().collect() }
    }

    pub(crate) fn into_pieces(self) -> Vec<Piece> {
        self.pieces
    }

    fn slots(&self, set: usize) -> Range<usize> {
        sets(self.puzzle).nth(set).map_or(0..0, |(_, slots)| slots)
    }

    /// The slots of `set` that hold one of the labels in `named`.
    fn alike(&self, set: usize, named: impl Iterator<Item = usize>) -> Vec<usize> {
        let labels: HashSet<&str> = named.map(|slot| self.pieces[slot].label()).collect();
        self.slots(set).filter(|&slot| labels.contains(self.pieces[slot].label())).collect()
    }

    pub(crate) fn make_same(&mut self, names: &[String]) -> Result<()> {
        let found: Vec<_> =
            names.iter().map(|name| find_pieces(self.puzzle, name)).try_collect()?;
        let Ok(set) = found.iter().map(|(set, _)| *set).all_equal_value() else {
            return Err(Error::input("identical pieces must be of one set"));
        };
        self.merge(set, &self.alike(set, found.into_iter().flat_map(|(_, slots)| slots)))
    }

    fn merge(&mut self, set: usize, slots: &[usize]) -> Result<()> {
        let labels = || slots.iter().map(|&slot| self.pieces[slot].label());
        if let Some(label) = labels().find(|label| self.ruled.contains(&(set, *label)))
            && !labels().all_equal()
        {
            return Err(Error::input(format!(
                "a rule must tell the piece `{label}` from the others"
            )));
        }
        let Some(label) = labels().next().map(str::to_owned) else { return Ok(()) };
        let period = slots.iter().filter_map(|&slot| self.pieces[slot].period()).min();
        for &slot in slots {
            self.pieces[slot] = piece(&label, self.pieces[slot].twist(), period);
        }
        Ok(())
    }

    /// Makes the pieces of each set alike and frees their twists, but for those with these `names`.
    pub(crate) fn keep_only(&mut self, names: &[String]) -> Result<()> {
        let mut kept = HashSet::new();
        for name in names {
            let (set, named) = find_pieces(self.puzzle, name)?;
            kept.extend(self.alike(set, named));
        }
        for set in 0..self.puzzle.sets().len() {
            let others = self.slots(set).filter(|slot| !kept.contains(slot)).collect_vec();
            self.merge(set, &others)?;
            self.free_twists(&others);
        }
        Ok(())
    }

    pub(crate) fn ignore_twist(&mut self, name: &str) -> Result<()> {
        let (set, named) = find_pieces(self.puzzle, name)?;
        self.free_twists(&self.alike(set, named));
        Ok(())
    }

    fn free_twists(&mut self, slots: &[usize]) {
        for &slot in slots {
            self.pieces[slot] = Piece::new(self.pieces[slot].label()).modulo(1);
        }
    }
}

/// Checks that the rules of `puzzle` bind as much in `state` as they do in the goal of `defined`:
/// each label that they name is there, and as often.
pub(crate) fn check_rules_bind(puzzle: &Puzzle, defined: &Puzzle, state: &State) -> Result<()> {
    if !puzzle.has_rules() {
        return Ok(());
    }
    let meant = defined.pieces(&defined.goal());
    let given = puzzle.pieces(state);
    let meant = census(defined, &meant);
    let given = census(puzzle, &given);
    for (set, label) in puzzle.ruled() {
        let name = puzzle.sets().get(set).map_or("a set that is not there", PieceSet::name);
        let wanted = meant.get(&(name, label)).copied().unwrap_or(1);
        let found = given.get(&(name, label)).copied().unwrap_or(0);
        if found < wanted {
            return Err(Error::input(format!(
                "a rule binds {wanted} of {name} labelled `{label}`, and this state has {found}: \
                 keep the labels that the rules name"
            )));
        }
    }
    Ok(())
}

/// The number of pieces with each label, by the name of their set.
fn census<'a>(puzzle: &'a Puzzle, pieces: &'a [Piece]) -> HashMap<(&'a str, &'a str), usize> {
    let mut counts = HashMap::new();
    for (set, slots) in sets(puzzle) {
        pieces[slots]
            .iter()
            .for_each(|own| *counts.entry((set.name(), own.label())).or_default() += 1);
    }
    counts
}

fn piece(label: &str, twist: usize, period: Option<usize>) -> Piece {
    period.into_iter().fold(Piece::new(label).twisted(twist), Piece::modulo)
}

/// Forgets what one set of a state tells apart and its `goal` does not.
///
/// Its labels may be the goal's own, those of the first that fits of the `finer` goals that it was made
/// of, or the numbers of the slots that the pieces belong in. Anything else is left alone, to be refused.
pub(crate) fn coarsen(state: &mut [Piece], goal: &[Piece], finer: [&[Piece]; 2], twists: usize) {
    let labels =
        |pieces: &[Piece]| pieces.iter().map(|p| p.label().to_owned()).sorted().collect_vec();
    let numbered = |first: usize| (first..first + goal.len()).map(Piece::new).collect_vec();
    let own = labels(state);
    let spellings = [goal, finer[0], finer[1], &numbered(1), &numbered(0)];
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
