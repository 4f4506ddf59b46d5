//! Makes sequences that may be long enough to need limits: one that the user wrote, which may be illegal,
//! or a random one.

use orbitry_engine::search::random_moves;
use orbitry_engine::{Action, Control, Move, Moves};
use rand::Rng;

use crate::reports::Scramble;
use crate::{Error, Result};

/// The moves that are made between two looks at the limits.
const STRIDE: usize = 256;

pub(crate) fn play<A: Action>(
    action: &A,
    mut state: A::State,
    word: &[Move],
    control: &Control,
) -> Result<A::State> {
    for (part, made) in word.chunks(STRIDE).zip((0..).step_by(STRIDE)) {
        if made > 0 {
            control.check()?;
        }
        state = action.replay(&state, part).map_err(|at| {
            let place = made + at + 1;
            let name = action.moves().name(part[at]);
            Error::input(format!("move {place} of the sequence, {name}, is illegal there"))
        })?;
    }
    Ok(state)
}

pub(crate) fn walk<A: Action>(
    action: &A,
    write: impl Fn(&A::State) -> String,
    length: usize,
    rng: &mut dyn Rng,
    control: &Control,
) -> Result<Scramble> {
    if length > Moves::MAX_LENGTH {
        let cause = format!("a sequence has at most {} moves", Moves::MAX_LENGTH);
        return Err(Error::input(cause).of("walk"));
    }
    let moves = random_moves(action, rng).take(length).map(|m| control.check().map(|()| m));
    let word: Vec<Move> = moves.collect::<Result<_, _>>()?;
    let state = write(&play(action, action.goal(), &word, control)?);
    Ok(Scramble::new(action.moves(), state, &word))
}
