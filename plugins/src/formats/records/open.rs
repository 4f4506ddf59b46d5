//! States that leave some pieces open: they may end anywhere, or with any twist.
//!
//! Such a state is solved towards a goal in which the open pieces of each set are identical, and
//! the open twists are free. So `?2 ?3 1` is `2 2 1`, with the goal `1 2 2`.

use itertools::Itertools;
use orbitry_engine::Control;
use orbitry_engine::puzzle::Piece;

use super::{Notation, definition, goal};
use crate::formats::layout::Layout;
use crate::host::relabel::coarsen;
use crate::{Error, Instance, Result, Shape, Start};

/// The pieces that a state leaves open, named as a [`Shape`] names them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Open {
    /// Those of each set that may change places.
    places: Vec<Vec<String>>,
    twists: Vec<String>,
}

/// The text of a state that was given set by set, and what it leaves open. The pieces in the slots
/// `loose` may end anywhere.
pub(super) fn start(
    puzzle: &dyn Instance,
    pieces: Vec<Piece>,
    loose: &[usize],
) -> Result<(Start, Open)> {
    let definition = definition(puzzle)?;
    let searched = puzzle.puzzle().unwrap_or(definition);
    let state = definition.state(&pieces)?;
    let given = definition.pieces(&state);
    let defined = goal(definition);
    let wanted = goal(searched);
    let stated = puzzle.given_goal().unwrap_or(&wanted);
    let layout = Layout::of(definition);
    let mut open = Open::default();
    let mut coarse = Vec::new();
    for set in Layout::of(searched).sets() {
        let name = set.pieces.name();
        let slots = layout.find(name)?.slots.clone();
        let stated = &stated[set.slots.clone()];
        let wanted = &wanted[set.slots.clone()];
        let mut own = given[slots.clone()].to_vec();
        coarsen(&mut own, wanted, [stated, &defined[slots.clone()]], set.pieces.twists());
        let is_loose = slots.map(|slot| loose.binary_search(&slot).is_ok()).collect_vec();
        open.add(name, &own, &is_loose, wanted)?;
        coarse.append(&mut own);
    }
    if open == Open::default() {
        let text = definition.write_state(&state);
        return Ok((Notation::State.start(puzzle, &text, &Control::default())?, open));
    }
    Ok((searched.write_state(&searched.state(&coarse)?).into(), open))
}

impl Open {
    /// Adds what one `set` of a state leaves open, and its goal does not.
    fn add(&mut self, set: &str, state: &[Piece], is_loose: &[bool], goal: &[Piece]) -> Result<()> {
        let is_free = |piece: &Piece| piece.period() == Some(1);
        let marks = state.iter().zip(is_loose);
        let marks = marks.map(|(piece, &loose)| (piece.label(), (loose, is_free(piece))));
        let mut marks = marks.into_group_map();
        let unlike = |what| Error::input(format!("{what} of {set} must be left open alike"));
        let mut loose = Vec::new();
        for (slot, home) in goal.iter().enumerate() {
            let Some(marks) = marks.remove(home.label()) else { continue };
            let name = format!("{set}:{}", slot + 1);
            // The goal itself may free the twists of only some identical pieces.
            let copies = || goal.iter().filter(|own| own.label() == home.label());
            let free = marks.iter().filter(|&&(_, is_free)| is_free).count();
            if free > 0 && free > copies().filter(|own| is_free(own)).count() {
                if free < marks.len() {
                    return Err(unlike("the twists of identical pieces"));
                }
                self.twists.push(name.clone());
            }
            match marks.iter().map(|&(is_loose, _)| is_loose).all_equal_value() {
                Ok(true) => loose.push((name, if free > 0 { Some(1) } else { home.period() })),
                Ok(false) => {}
                Err(_) => return Err(unlike("identical pieces")),
            }
        }
        if !loose.iter().map(|(_, period)| period).all_equal() {
            return Err(unlike("the twists of the open pieces"));
        } else if loose.len() > 1 {
            self.places.push(loose.into_iter().map(|(name, _)| name).collect());
        }
        Ok(())
    }

    pub(super) fn puzzle(&self, puzzle: &dyn Instance) -> Result<Option<Box<dyn Instance>>> {
        if *self == Self::default() {
            return Ok(None);
        }
        let refusal = |why: &str| Error::input(format!("cannot leave these pieces open: {why}"));
        puzzle.check_unrestricted()?;
        let [only] = puzzle.goals() else { return Err(refusal("there are several goals")) };
        let shape = Shape {
            same: self.places.clone(),
            ignore_twist: self.twists.clone(),
            any_rotation: puzzle.takes_any_rotation(),
            ..Shape::default()
        };
        shape.permutation(only.clone()).map(Some).map_err(|error| match error {
            Error::Input { cause, .. } => refusal(&cause),
            other => other,
        })
    }
}
