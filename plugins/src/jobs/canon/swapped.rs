//! The classes of states under the moves and under any renaming of their labels.

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::group::{Perm, Swaps};
use orbitry_engine::puzzle::{Piece, Puzzle};
use orbitry_engine::search::Witnesses;
use orbitry_engine::{Control, Move};

use super::{Canon, CanonOptions, Form, Spelling, Transporter, Under, Witness};
use crate::jobs::counting::colourable;
use crate::{Error, Instance, Result};

pub(super) struct Swapped<'a> {
    opened: &'a dyn Instance,
    puzzle: &'a Puzzle,
    form: Form,
    /// For each number of colours that a state has had.
    groups: Mutex<HashMap<usize, Arc<Swaps>>>,
    witnesses: Witnesses<'a>,
}

/// A state, with its labels numbered from 0.
struct Coloured {
    pieces: Vec<Piece>,
    colours: Vec<u16>,
    group: Arc<Swaps>,
}

impl<'a> Swapped<'a> {
    pub(super) fn new(opened: &'a dyn Instance, options: &CanonOptions) -> Result<Self> {
        let puzzle = colourable(opened.puzzle())?;
        if options.under != Under::Moves {
            return Err(Error::input("colours are exchanged only under the moves"));
        } else if puzzle.sets().iter().any(|set| set.twists() > 1) {
            return Err(Error::input("a piece that twists is more than a colour"));
        }
        let witnesses = Witnesses::new(puzzle);
        Ok(Self { opened, puzzle, form: options.form, groups: Mutex::default(), witnesses })
    }

    fn read(&self, state: &str, control: &Control) -> Result<Coloured> {
        let state = self.puzzle.read_state(&self.opened.apply(Some(state), &[], control)?)?;
        let pieces = self.puzzle.pieces(&state);
        let (colours, count) = by_first_appearance(pieces.iter().map(Piece::label));
        let mut groups = self.groups.lock().unwrap_or_else(PoisonError::into_inner);
        if !groups.contains_key(&count) {
            let group =
                Swaps::new(pieces.len(), &self.puzzle.slot_generators(), &[count], control)?;
            groups.insert(count, group.into());
        }
        Ok(Coloured { pieces, colours, group: groups[&count].clone() })
    }

    /// The form, and what the moves must do to the slots to reach it.
    fn image(&self, state: &Coloured, form: Form, control: &Control) -> Result<(String, Perm)> {
        let recolouring = match form {
            Form::Least => {
                state.group.least(&state.colours, control).map_err(Error::NoLeastImage)?
            }
            Form::Fast | Form::Any => state.group.fast(&state.colours, control)?,
        };
        let (colours, _) = by_first_appearance(recolouring.apply(&state.colours));
        let pieces = colours.into_iter().map(|colour| Piece::new(colour + 1)).collect_vec();
        Ok((self.puzzle.write_state(&self.puzzle.state(&pieces)?), recolouring.points))
    }

    fn word(&self, state: &Coloured, element: &Perm, control: &Control) -> Result<Vec<Move>> {
        let from = self.puzzle.state(&state.pieces)?;
        let to = self.puzzle.state(&element.permute(&state.pieces))?;
        Ok(self.witnesses.word(&from, &to, element, control)?)
    }
}

/// Numbers the labels in the order in which they first appear, and counts them.
fn by_first_appearance<L: Eq + std::hash::Hash>(
    labels: impl IntoIterator<Item = L>,
) -> (Vec<u16>, usize) {
    let mut numbers = HashMap::new();
    let number = |label| {
        let next = numbers.len() as u16;
        *numbers.entry(label).or_insert(next)
    };
    (labels.into_iter().map(number).collect(), numbers.len())
}

impl Canon for Swapped<'_> {
    fn spelling(&self) -> Spelling {
        Spelling::Labels(self.puzzle.size())
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        out.extend(self.image(&self.read(state, control)?, self.form, control)?.0.bytes());
        Ok(())
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        let state = self.read(state, control)?;
        let (canonical, element) = self.image(&state, self.form, control)?;
        let stabiliser = state.group.stabiliser_order(&state.colours, control)?;
        Ok(Witness { canonical, moves: Some(self.word(&state, &element, control)?), stabiliser })
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        let (from, to) = (self.read(from, control)?, self.read(to, control)?);
        let (form, there) = self.image(&from, Form::Any, control)?;
        let (other, back) = self.image(&to, Form::Any, control)?;
        let word = (form == other).then(|| self.word(&from, &there.then(&back.inverse()), control));
        Ok(word.transpose()?.map(|word| Transporter::new(Some(word))))
    }
}
