//! Rewrites any sequence in the searched moves.
//!
//! Most other moves are a power of one searched move, or a few of them side by side, like a cube's
//! wide turn. One that is neither, such as a rotation, is carried to the end of the sequence by
//! conjugating the moves after it. Only what is left there has to lie in the group.

use hashbrown::HashMap;

use super::cancel::Axes;
use super::effect::{Letter, Letters, Way};
use crate::group::Perm;
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::search::short::words::Words;
use crate::{Control, Move, Moves};

/// Searched moves with the effect of `word`.
pub(in crate::search::short) fn spell(
    puzzle: &Puzzle,
    word: &[Move],
    control: &Control,
) -> Result<Vec<Move>, SearchError> {
    let letters = &Letters::new(puzzle);
    let axes = Axes::new(puzzle, letters);
    let mut spelt = Vec::new();
    let mut powers = HashMap::new();
    // The moves so far are `spelt` and then this.
    let mut carried: Option<Perm> = None;
    for &m in word {
        let power =
            || letters.by_name.get(&m).map(|&letter| vec![letter]).or_else(|| axes.spell(m));
        if let (None, Some(power)) = (&carried, powers.entry(m).or_insert_with(power)) {
            spelt.extend_from_slice(power);
        } else {
            control.check()?;
            let before = carried.take().unwrap_or_else(|| Perm::identity(puzzle.points()));
            let after = before.then(&effect(puzzle, &[m]));
            if let Some(peeled) = peel(letters, &after.then(&before.inverse())) {
                spelt.extend(peeled);
                carried = Some(before).filter(|before| !before.is_identity());
            } else if let Some(peeled) = peel(letters, &after) {
                spelt.extend(peeled);
            } else {
                carried = Some(after);
            }
        }
        if spelt.len() > Moves::MAX_LENGTH {
            return Err(SearchError::Unsupported("the sequence is too long in the searched moves"));
        }
    }
    let mut spelt = letters.moves(&spelt);
    if let Some(rest) = carried {
        if !puzzle.group(control)?.contains(&rest) {
            return Err(SearchError::Unsupported(
                "no sequence of the searched moves has the effect of this one",
            ));
        }
        spelt.extend(Words::of(puzzle, control)?.word(&rest).ok_or(SearchError::Inconsistent)?);
    }
    Ok(spelt)
}

/// What `word` does to the points.
pub(super) fn effect(puzzle: &Puzzle, word: &[Move]) -> Perm {
    let mut perm = Perm::identity(puzzle.points());
    let mut known = HashMap::new();
    for &m in word.iter().rev() {
        perm.prepend(&known.entry(m).or_insert_with(|| puzzle.on_points(&[m]))[0]);
    }
    perm
}

/// `element` as letters that shift different points, if it is that.
fn peel(letters: &Letters, element: &Perm) -> Option<Vec<Letter>> {
    let mut rest: Vec<usize> = (0..element.degree()).map(|point| element.image(point)).collect();
    let mut take = |&letter: &Letter| {
        let arrows = || letters.shift(letter).arrows(Way::Forwards);
        let fits = arrows().all(|(point, image)| rest[point] == image);
        if fits {
            arrows().for_each(|(point, _)| rest[point] = point);
        }
        fits
    };
    let word = letters.all().filter(&mut take).collect();
    rest.into_iter().enumerate().all(|(point, image)| point == image).then_some(word)
}
