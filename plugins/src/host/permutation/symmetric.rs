//! The classes of a permutation puzzle's states under its symmetries.

use orbitry_engine::Control;
use orbitry_engine::puzzle::{State, Symmetries};

use super::Permutation;
use crate::jobs::canon::{Canon, Form, Spelling, Transporter, Witness};
use crate::{Error, Result};

pub(super) struct Symmetric<'a> {
    opened: &'a Permutation,
    form: Form,
    symmetries: Symmetries<'a>,
}

impl<'a> Symmetric<'a> {
    pub(super) fn new(opened: &'a Permutation, form: Form, control: &Control) -> Result<Self> {
        Ok(Self { opened, form, symmetries: opened.first().symmetries(control)? })
    }

    fn image(&self, state: &State, form: Form, control: &Control) -> Result<State> {
        let image = match form {
            Form::Least => self.symmetries.least(state, control).map_err(Error::NoLeastImage)?,
            Form::Fast | Form::Any => self.symmetries.fast(state, control)?,
        };
        image.ok_or_else(no_action)
    }
}

pub(super) fn no_action() -> Error {
    Error::input(
        "the symmetries do not act on this state: it must have the goal's pieces, each where the \
         moves could bring it",
    )
}

impl Canon for Symmetric<'_> {
    fn spelling(&self) -> Spelling {
        Spelling::Labels(self.opened.first().size())
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        let image = self.image(&self.opened.read_state(state)?, self.form, control)?;
        out.extend_from_slice(self.opened.first().write_state(&image).as_bytes());
        Ok(())
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        let state = self.opened.read_state(state)?;
        let canonical = self.opened.first().write_state(&self.image(&state, self.form, control)?);
        let stabiliser =
            self.symmetries.stabiliser_order(&state, control)?.ok_or_else(no_action)?;
        Ok(Witness { canonical, moves: None, stabiliser })
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        let image = |text| self.image(&self.opened.read_state(text)?, Form::Any, control);
        Ok((image(from)? == image(to)?).then_some(Transporter::new(None)))
    }
}
