//! The classes of a permutation puzzle's states under its moves.

use orbitry_engine::Control;
use orbitry_engine::group::Perm;
use orbitry_engine::puzzle::{Forms, Puzzle, State};
use orbitry_engine::search::Witnesses;

use super::Permutation;
use crate::jobs::canon::{Canon, Form, Spelling, Transporter, Witness};
use crate::{Error, Result};

pub(super) struct Moved<'a> {
    opened: &'a Permutation,
    form: Form,
    forms: Forms<'a>,
    witnesses: Witnesses<'a>,
}

impl<'a> Moved<'a> {
    pub(super) fn new(opened: &'a Permutation, form: Form, control: &Control) -> Result<Self> {
        if opened.first().has_rules() {
            return Err(Error::input(
                "this puzzle has no canonical forms under its moves: rules make some of them \
                 illegal, so they form no group",
            ));
        }
        Ok(Self {
            opened,
            form,
            forms: opened.first().forms(control)?,
            witnesses: Witnesses::new(opened.first()),
        })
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
            moves: Some(self.witnesses.word(&state, &image, &element, control)?),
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
        let word = self.witnesses.word(&from, &to, &there.then(&back.inverse()), control)?;
        Ok(Some(Transporter::new(Some(word))))
    }
}
