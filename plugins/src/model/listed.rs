//! The classes of a model's states, by listing each orbit. Every form is the least text, by bytes.

use hashbrown::HashSet;
use orbitry_engine::puzzle::Piece;
use orbitry_engine::{Action, Control, Move, Stop, Symmetry};

use super::Modelled;
use crate::canon::{Canon, Spelling, Transporter, Under, Witness, replayed};
use crate::{Error, Model, Result};

/// The most states in an orbit.
const MAX_ORBIT: usize = 1 << 18;

pub(super) struct Listed<'a, M: Model> {
    opened: &'a Modelled<M>,
    under: Under,
}

/// A state of an orbit. Unless it is the first, generator number `by` makes it of the one at `parent`.
struct Member<State> {
    state: State,
    text: String,
    parent: usize,
    by: usize,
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

    /// The orbit of a state, breadth first.
    fn orbit(&self, state: &str, control: &Control) -> Result<Vec<Member<M::State>>> {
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
        let member =
            |state, parent, by| Member { text: model.write_state(&state), state, parent, by };
        let mut orbit = vec![member(model.read_state(state)?, 0, 0)];
        let (mut seen, mut parent) = (HashSet::<_>::from([orbit[0].state.clone()]), 0);
        // A state is held twice, and is taken to need a word for each byte of its text.
        let bytes = 2 * size_of::<Member<M::State>>() + 17 * orbit[0].text.len();
        while parent < orbit.len() {
            control.check()?;
            if orbit.len() > MAX_ORBIT {
                let cause = format!("the orbit must be listed, and has over {MAX_ORBIT} states");
                return Err(Error::input(cause));
            } else if orbit.len() * bytes > control.memory() {
                return Err(Stop::Memory.into());
            }
            for (by, image) in images(&orbit[parent].state).into_iter().enumerate() {
                let unseen = image.filter(|image| seen.insert(image.clone()));
                orbit.extend(unseen.map(|image| member(image, parent, by)));
            }
            parent += 1;
        }
        Ok(orbit)
    }

    /// The moves from the first member to the one at `end`, if the group is theirs.
    fn word(&self, orbit: &[Member<M::State>], end: usize) -> Result<Option<Vec<Move>>> {
        if self.under != Under::Moves {
            return Ok(None);
        }
        let path = std::iter::successors(Some(end), |&at| Some(orbit[at].parent));
        let path = path.take_while(|&at| at != 0);
        let mut word: Vec<_> =
            path.map(|at| self.opened.moves().searched()[orbit[at].by]).collect();
        word.reverse();
        replayed(self.opened, &orbit[0].state, word, &orbit[end].state).map(Some)
    }
}

fn least<State>(orbit: &[Member<State>]) -> usize {
    (0..orbit.len()).min_by_key(|&at| &orbit[at].text).unwrap_or(0)
}

impl<M: Model> Canon for Listed<'_, M> {
    fn spelling(&self) -> Spelling {
        let Modelled { model, goal, .. } = self.opened;
        let labels = || Spelling::Labels(Piece::read_all(&model.write_state(goal), 0).len());
        model.canon().map_or_else(labels, |own| own.spelling())
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        let orbit = self.orbit(state, control)?;
        out.extend_from_slice(orbit[least(&orbit)].text.as_bytes());
        Ok(())
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        let own = self.opened.unchanged().filter(|_| self.under == Under::Moves);
        let order = own.and_then(M::group_order).ok_or_else(|| {
            Error::input("this puzzle knows the order of a stabiliser only under all its own moves")
        })?;
        let orbit = self.orbit(state, control)?;
        let (least, stabiliser) = (least(&orbit), order / orbit.len());
        Ok(Witness {
            canonical: orbit[least].text.clone(),
            moves: self.word(&orbit, least)?,
            stabiliser,
        })
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        let (to, orbit) = (self.opened.model.read_state(to)?, self.orbit(from, control)?);
        let end = orbit.iter().position(|member| member.state == to);
        end.map(|end| self.word(&orbit, end).map(Transporter::new)).transpose()
    }
}
