//! A sequence as it was written, with its length known before it is expanded.
//!
//! Brackets multiply lengths, so a short text can stand for more moves than memory holds. Here each
//! move of the result is made once, however it is nested, inverted or raised to the power of zero.

use std::rc::Rc;

use super::{Move, MoveError, Moves};

#[derive(Default)]
pub(super) struct Sequence {
    /// None of them is empty.
    terms: Vec<Term>,
    /// The moves that they expand to.
    length: usize,
}

enum Term {
    Move(Move),
    /// That of the shorthand with this number.
    Regrip(u32),
    Power(Rc<Sequence>, i32),
}

impl Sequence {
    pub(super) fn push(&mut self, m: Move) -> Result<(), MoveError> {
        self.add(Term::Move(m), u64::from(m.power != 0))
    }

    /// The moves of the shorthand with this number, if it is one's.
    pub(super) fn of_shorthand(moves: &Moves, number: u32) -> Result<Option<Rc<Self>>, MoveError> {
        let Some(shorthand) = moves.shorthand(number) else { return Ok(None) };
        let mut sequence = Self::default();
        shorthand.word.iter().try_for_each(|&m| sequence.push(m))?;
        sequence.add(Term::Regrip(number), (!shorthand.regrip.is_empty()).into())?;
        Ok(Some(sequence.into()))
    }

    pub(super) fn push_power(&mut self, part: &Rc<Self>, power: i64) -> Result<(), MoveError> {
        // A power that does not fit is of an empty part, or makes the sequence too long.
        let length = power.unsigned_abs().saturating_mul(part.length as u64);
        self.add(Term::Power(part.clone(), power as i32), length)
    }

    fn add(&mut self, term: Term, length: u64) -> Result<(), MoveError> {
        if length > (Moves::MAX_LENGTH - self.length) as u64 {
            return Err(MoveError::TooLong);
        }
        self.terms.extend((length > 0).then_some(term));
        self.length += length as usize;
        Ok(())
    }

    pub(super) fn expand(&self, moves: &Moves) -> Result<Vec<Move>, MoveError> {
        let mut word = Vec::with_capacity(self.length);
        self.append_to(&mut word, moves, false)?;
        moves.settle_regrips(&mut word);
        Ok(word)
    }

    fn append_to(
        &self,
        word: &mut Vec<Move>,
        moves: &Moves,
        undone: bool,
    ) -> Result<(), MoveError> {
        let mut terms = self.terms.iter();
        while let Some(term) = if undone { terms.next_back() } else { terms.next() } {
            match *term {
                Term::Move(m) if undone => {
                    word.push(moves.inverse(m).ok_or_else(|| moves.one_way(m))?);
                }
                Term::Move(m) => word.push(m),
                Term::Regrip(generator) => {
                    word.push(Move { generator, power: if undone { -1 } else { 1 } });
                }
                Term::Power(ref part, power) => {
                    let once = word.len()..word.len() + part.length;
                    part.append_to(word, moves, undone != (power < 0))?;
                    (1..power.abs()).for_each(|_| word.extend_from_within(once.clone()));
                }
            }
        }
        Ok(())
    }
}
