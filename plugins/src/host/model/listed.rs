//! The classes of a model's states, by listing each orbit. Every form is the least text, by bytes.

use orbitry_engine::puzzle::Piece;
use orbitry_engine::{Action, Control, Move, Orbit, Stop, Symmetry};

use super::Modelled;
use crate::jobs::canon::{Canon, Spelling, Transporter, Under, Witness, replayed};
use crate::{Error, Model, Result};

/// The most states in an orbit.
const MAX_ORBIT: usize = 1 << 18;

pub(super) struct Listed<'a, M: Model> {
    opened: &'a Modelled<M>,
    under: Under,
}

impl<'a, M: Model> Listed<'a, M> {
    pub(super) fn new(opened: &'a Modelled<M>, under: Under) -> Result<Self> {
        let Modelled { model, moves, goal, .. } = opened;
        match under {
            Under::Moves if model.group_order().is_none() => Err(Error::input(
                "this puzzle has no canonical forms under its moves: they are not always legal, \
                 so they form no group",
            )),
            Under::Symmetries if model.symmetry(moves, goal).generators().is_empty() => Err(
                Error::input("this puzzle knows no symmetries that keep these moves and this goal"),
            ),
            _ => Ok(Self { opened, under }),
        }
    }

    fn orbit(&self, state: &str, control: &Control) -> Result<Orbit<M::State>> {
        let Modelled { model, moves, goal, .. } = self.opened;
        let symmetry = model.symmetry(moves, goal);
        let generators = symmetry.generators();
        let images = |state: &M::State| -> Vec<Option<M::State>> {
            match self.under {
                Under::Moves => moves.searched().iter().map(|&m| model.apply(state, m)).collect(),
                Under::Symmetries => {
                    generators.iter().map(|g| Some(symmetry.act(state, g))).collect()
                }
            }
        };
        // A state is taken to need a word for each byte of its text, and four in the tree.
        let bytes = 2 * size_of::<M::State>() + 8 * (state.len() + 4);
        let mut orbit = Orbit::new(model.read_state(state)?);
        while orbit.grow(images) {
            control.check()?;
            if orbit.points().len() > MAX_ORBIT {
                let cause = format!("the orbit must be listed, and has over {MAX_ORBIT} states");
                return Err(Error::input(cause));
            } else if orbit.points().len() * bytes > control.memory() {
                return Err(Stop::Memory.into());
            }
        }
        Ok(orbit)
    }

    /// The moves from the root to the state at `end`, if the group is theirs.
    fn word(&self, orbit: &Orbit<M::State>, end: usize) -> Result<Option<Vec<Move>>> {
        if self.under != Under::Moves {
            return Ok(None);
        }
        let word = orbit.path(end).into_iter().map(|by| self.opened.moves().searched()[by]);
        replayed(self.opened, &orbit.points()[0], word.collect(), &orbit.points()[end]).map(Some)
    }

    /// The least text of a state of the orbit, and that state's position.
    fn least(&self, orbit: &Orbit<M::State>) -> (String, usize) {
        let texts = orbit.points().iter().map(|state| self.opened.model.write_state(state));
        texts.zip(0..).min().unwrap_or_default()
    }
}

impl<M: Model> Canon for Listed<'_, M> {
    fn spelling(&self) -> Spelling {
        let Modelled { model, goal, .. } = self.opened;
        let labels = || Spelling::Labels(Piece::read_all(&model.write_state(goal), 0).len());
        model.canon().map_or_else(labels, |own| own.spelling())
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        let orbit = self.orbit(state, control)?;
        out.extend_from_slice(self.least(&orbit).0.as_bytes());
        Ok(())
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        let own = self.opened.unchanged().filter(|_| self.under == Under::Moves);
        let order = own.and_then(M::group_order).ok_or_else(|| {
            Error::input("this puzzle knows the order of a stabiliser only under all its own moves")
        })?;
        let orbit = self.orbit(state, control)?;
        let (canonical, least) = self.least(&orbit);
        let stabiliser = order / orbit.points().len();
        Ok(Witness { canonical, moves: self.word(&orbit, least)?, stabiliser })
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        let to = self.opened.model.read_state(to)?;
        let orbit = self.orbit(from, control)?;
        let end = orbit.points().iter().position(|member| *member == to);
        end.map(|end| self.word(&orbit, end).map(Transporter::new)).transpose()
    }
}
