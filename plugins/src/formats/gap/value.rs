//! The values of a GAP script, as far as they are known.

use std::cell::OnceCell;
use std::rc::Rc;

use orbitry_engine::puzzle::{Motion, Puzzle, PuzzleError};

use super::library::Guess;
use super::survey::Survey;
use super::tokens::Token;
use crate::formats::{Objection, expected};
use crate::{Error, Result, Source};

#[derive(Clone)]
pub(super) enum Kind<'a> {
    Number(i32),
    Perm(Rc<Motion>),
    List(Rc<List<'a>>),
    /// Its generators.
    Group(Rc<[Value<'a>]>),
    /// What a call of it might do.
    Function(Rc<Survey<'a>>),
    /// What it might be, and why it was not worked out.
    Unknown(Guess, Rc<Objection>),
}

/// As in GAP, all the variables that were given one list share it.
pub(super) struct List<'a> {
    pub(super) items: Vec<Value<'a>>,
    /// How deeply lists nest in it.
    pub(super) nesting: usize,
    /// The statement after which the items are no longer known.
    pub(super) spoilt: OnceCell<Objection>,
}

#[derive(Clone)]
pub(super) struct Value<'a> {
    pub(super) kind: Kind<'a>,
    /// The first token of the expression that gave it.
    pub(super) token: Token<'a>,
    /// The variable that it was last assigned to.
    pub(super) name: Option<&'a str>,
}

impl<'a> Value<'a> {
    pub(super) fn new(kind: Kind<'a>, token: Token<'a>) -> Self {
        Self { kind, token, name: None }
    }

    /// The most that it might be.
    pub(super) fn guess(&self) -> Guess {
        match &self.kind {
            Kind::Number(_) | Kind::Function(_) => Guess::Plain,
            Kind::List(list)
                if matches!(list.items[..], [Self { kind: Kind::Number(_), .. }, ..]) =>
            {
                Guess::Plain
            }
            Kind::Perm(_) | Kind::List(_) => Guess::Elements,
            Kind::Group(_) => Guess::Anything,
            Kind::Unknown(guess, _) => *guess,
        }
    }

    pub(super) fn expected(&self, source: &Source, wanted: &str) -> Error {
        match &self.kind {
            Kind::Unknown(_, why) => why.raise(),
            _ => expected(wanted, self.token.text).at(source.name(), Some(self.token.line)),
        }
    }

    pub(super) fn perm(&self, source: &Source) -> Result<&Rc<Motion>> {
        let Kind::Perm(perm) = &self.kind else {
            return Err(self.expected(source, "a permutation"));
        };
        Ok(perm)
    }

    pub(super) fn list(&self, source: &Source) -> Result<&[Self]> {
        let Kind::List(list) = &self.kind else { return Err(self.expected(source, "a list")) };
        list.spoilt.get().map_or(Ok(&list.items), |why| Err(why.raise()))
    }

    /// The items of a list, or the generators of a group.
    pub(super) fn generators(&self, source: &Source) -> Result<&[Self]> {
        if let Kind::Group(generators) = &self.kind { Ok(generators) } else { self.list(source) }
    }

    /// A point, counted from 0.
    pub(super) fn point(&self, source: &Source) -> Result<usize> {
        match self.kind {
            Kind::Number(n) if n > Puzzle::MAX_SLOTS as i32 => {
                Err(source.error(self.token.line, PuzzleError::TooManySlots))
            }
            Kind::Number(n @ 1..) => Ok(n as usize - 1),
            _ => Err(self.expected(source, "a point counted from 1")),
        }
    }
}
