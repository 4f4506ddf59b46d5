//! Makes pieces of a goal identical or frees their twists, and reads states against such a goal.

mod names;

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use orbitry_engine::Action;
use orbitry_engine::puzzle::{Piece, Puzzle};

use self::names::find_pieces;
pub(crate) use self::names::{find_set, sets};
use crate::{Error, Result};

/// A goal being changed. A change to a piece is a change to all that are identical to it.
pub(crate) struct Goal<'a> {
    puzzle: &'a Puzzle,
    pub(crate) pieces: Vec<Piece>,
}

impl<'a> Goal<'a> {
    pub(crate) fn of(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, pieces: puzzle.pieces(&puzzle.goal()) }
    }

    fn slots(&self, set: usize) -> Range<usize> {
        sets(self.puzzle).nth(set).map_or(0..0, |(_, slots)| slots)
    }

    /// The slots of `set` that hold one of the labels in `named`.
    fn alike(&self, set: usize, named: impl Iterator<Item = usize>) -> Vec<usize> {
        let labels: HashSet<&str> = named.map(|slot| self.pieces[slot].label()).collect();
        self.slots(set).filter(|&slot| labels.contains(self.pieces[slot].label())).collect()
    }

    /// Whether a rule is about the pieces of `set` that have this label.
    fn is_ruled(&self, set: usize, label: &str) -> bool {
        let slots = self.slots(set);
        self.puzzle.forbidden().any(|(slot, own)| slots.contains(&slot) && own == label)
            || self.puzzle.bandages().flatten().any(|piece| piece == (set, label))
    }

    pub(crate) fn make_same(&mut self, names: &[String]) -> Result<()> {
        let found: Vec<_> =
            names.iter().map(|name| find_pieces(self.puzzle, name)).try_collect()?;
        let Ok(set) = found.iter().map(|(set, _)| *set).all_equal_value() else {
            return Err(Error::input("identical pieces must be of one set"));
        };
        let slots = self.alike(set, found.into_iter().flat_map(|(_, slots)| slots));
        let labels = || slots.iter().map(|&slot| self.pieces[slot].label());
        if let Some(label) = labels().find(|label| self.is_ruled(set, label))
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
/// slots that the pieces belong in. Anything else is left alone, to be refused.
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
