//! The classes of a permutation puzzle's states under its symmetries.

use std::sync::OnceLock;

use itertools::Itertools;
use orbitry_engine::puzzle::{Forms, State, Symmetries};
use orbitry_engine::{Action, Control, Move, Stop, Symmetry};

use super::{Canon, Form, Spelling, Witness};
use crate::permutation::Permutation;
use crate::{Error, Result};

pub(crate) struct Symmetric<'a> {
    opened: &'a Permutation,
    form: Form,
    symmetries: Symmetries<'a>,
    /// Made for the first state that does not have the goal's labels.
    on_slots: OnceLock<Result<Option<Forms<'a>>, Stop>>,
}

impl<'a> Symmetric<'a> {
    pub(crate) fn new(opened: &'a Permutation, form: Form, control: &Control) -> Result<Self> {
        let symmetries = opened.first().symmetries(control)?;
        Ok(Self { opened, form, symmetries, on_slots: OnceLock::new() })
    }

    /// The forms of a colouring that is only carried about, or `None` for one that is renamed too.
    fn carried(&self, state: &State, control: &Control) -> Result<Option<&Forms<'a>>> {
        if self.symmetries.act_on(state) {
            return Ok(None);
        }
        let puzzle = self.opened.first();
        let labels =
            |state| puzzle.pieces(state).iter().counts_by(|piece| piece.label().to_owned());
        // With the goal's labels, a state might be carried onto one that is renamed.
        if labels(state) != labels(&puzzle.goal())
            && let Some(forms) = self
                .on_slots
                .get_or_init(|| self.symmetries.on_slots(control))
                .as_ref()
                .map_err(|stop| *stop)?
        {
            return Ok(Some(forms));
        }
        Err(Error::input(
            "the symmetries do not act on this state: it must have the goal's pieces, each where \
             the moves could bring it",
        ))
    }

    fn image(&self, state: &State, form: Form, control: &Control) -> Result<State> {
        control.check()?;
        match (self.carried(state, control)?, form) {
            (Some(forms), _) => Ok(form.image(forms, state, control)?.0),
            (None, Form::Least) => {
                self.symmetries.least(state, control).map_err(Error::NoLeastImage)
            }
            (None, Form::Fast | Form::Any) => Ok(self.symmetries.canonical(state).0),
        }
    }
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
        let stabiliser = match self.carried(&state, control)? {
            Some(forms) => forms.stabiliser_order(&state, control)?,
            None => self.symmetries.stabiliser_order(&state),
        };
        Ok(Witness { canonical, moves: None, stabiliser })
    }

    fn transporter(
        &self,
        from: &str,
        to: &str,
        control: &Control,
    ) -> Result<Option<Option<Vec<Move>>>> {
        let image = |text| self.image(&self.opened.read_state(text)?, Form::Any, control);
        Ok((image(from)? == image(to)?).then_some(None))
    }
}
