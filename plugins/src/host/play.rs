//! Replays a sequence that the user wrote, which may be illegal, or long enough to need limits.

use orbitry_engine::{Action, Control, Move};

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
