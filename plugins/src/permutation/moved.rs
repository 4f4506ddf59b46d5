//! The classes of a permutation puzzle's states under its moves.

use std::sync::OnceLock;
use std::time::Duration;

use orbitry_engine::group::Perm;
use orbitry_engine::puzzle::{Forms, Puzzle, State};
use orbitry_engine::search::{Short, SolveOptions, Words};
use orbitry_engine::{Control, Move, Stop};

use super::Permutation;
use crate::canon::{Canon, Form, Spelling, Transporter, Witness, replayed};
use crate::{Error, Result};

/// A table of words takes too long to fill once the group's order has more bits than this, and more
/// bits than the group has points. The group of a large matrix has fewer.
const WORDS_BITS: u64 = 400;

pub(super) struct Moved<'a> {
    opened: &'a Permutation,
    form: Form,
    forms: Forms<'a>,
    /// Made for the first witness, if the group is small enough.
    words: OnceLock<Result<Words, Stop>>,
}

impl<'a> Moved<'a> {
    pub(super) fn new(opened: &'a Permutation, form: Form, control: &Control) -> Result<Self> {
        if opened.first().has_rules() {
            return Err(Error::input(
                "this puzzle has no canonical forms under its moves: rules make some of them \
                 illegal, so they form no group",
            ));
        }
        Ok(Self { opened, form, forms: opened.first().forms(control)?, words: OnceLock::new() })
    }

    fn puzzle(&self) -> &'a Puzzle {
        self.opened.first()
    }

    fn image(&self, state: &State, control: &Control) -> Result<(State, Perm)> {
        match self.form {
            Form::Least => self.forms.least(state, control).map_err(Error::NoLeastImage),
            Form::Fast | Form::Any => Ok(self.forms.fast(state, control)?),
        }
    }

    /// Moves that turn `from` into `to`, as `element` does.
    fn word(
        &self,
        from: &State,
        to: &State,
        element: &Perm,
        control: &Control,
    ) -> Result<Vec<Move>> {
        let puzzle = self.puzzle();
        if from == to {
            return Ok(Vec::new());
        }
        let group = puzzle.group(control)?;
        if group.order().bits() <= WORDS_BITS.max(group.degree() as u64)
            && let Ok(words) = self.words.get_or_init(|| Words::of(puzzle, control))
        {
            return replayed(puzzle, from, words.word(element).unwrap_or_default(), to);
        }
        let (puzzle, mut options) =
            (puzzle.clone().with_goal(&puzzle.pieces(to))?, SolveOptions::default());
        options.effort = Duration::ZERO;
        Ok(Short::new(&puzzle, &options, control)?.solve(from, control)?.moves)
    }
}

impl Canon for Moved<'_> {
    fn spelling(&self) -> Spelling {
        Spelling::Labels(self.puzzle().size())
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        let (image, _) = self.image(&self.opened.read_state(state)?, control)?;
        out.extend_from_slice(self.puzzle().write_state(&image).as_bytes());
        Ok(())
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        let state = self.opened.read_state(state)?;
        let (image, element) = self.image(&state, control)?;
        Ok(Witness {
            canonical: self.puzzle().write_state(&image),
            moves: Some(self.word(&state, &image, &element, control)?),
            stabiliser: self.forms.stabiliser_order(&state, control)?,
        })
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        let (from, to) = (self.opened.read_state(from)?, self.opened.read_state(to)?);
        let ((image, there), (other, back)) =
            (self.forms.fast(&from, control)?, self.forms.fast(&to, control)?);
        if image != other {
            return Ok(None);
        }
        let word = self.word(&from, &to, &there.then(&back.inverse()), control)?;
        Ok(Some(Transporter::new(Some(word))))
    }
}
