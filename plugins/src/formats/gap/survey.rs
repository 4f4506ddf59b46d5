//! Finds where a statement ends and what it might change, from its words alone.
//!
//! Only brackets and the keywords that open and close blocks are followed, so any syntax will do.

use hashbrown::HashSet;
use orbitry_engine::{MoveError, Moves};

use super::library::{self, Guess};
use super::tokens::{Token, Tokens};
use crate::{Error, Result};

/// What running a statement might do. A function's own variables are left out.
#[derive(Default)]
pub(super) struct Survey<'a> {
    /// The variables that it assigns to.
    pub(super) assigned: Vec<Token<'a>>,
    /// The variables of its `for` loops.
    pub(super) counters: Vec<Token<'a>>,
    /// The variables whose lists it may change, each with the call or the symbol that does so.
    pub(super) changed: Vec<(&'a str, Token<'a>)>,
    /// A call or a symbol that changes an argument of a function that it defines.
    pub(super) changes_argument: Option<Token<'a>>,
    /// A call that may assign to any variable.
    pub(super) runs_code: Option<Token<'a>>,
    /// Every name in it.
    pub(super) names: HashSet<&'a str>,
    /// The names that its values may be made of: not the `a` of `Order(a)`.
    pub(super) exposed: HashSet<&'a str>,
    /// The most that its calls and cycles might give.
    pub(super) guess: Guess,
    /// The outermost calls of `Group`.
    pub(super) groups: Vec<GroupCall<'a>>,
}

pub(super) struct GroupCall<'a> {
    pub(super) start: Tokens<'a>,
    /// The call or the block that makes something else of the group.
    pub(super) within: Option<Token<'a>>,
}

/// What holds inside a bracket.
#[derive(Clone, Copy, Default)]
struct Bracket<'a> {
    /// Whether a comma here is that of a cycle.
    is_bare: bool,
    /// Whether a call around it decides what its value might be.
    is_shielded: bool,
    is_in_group: bool,
    /// The outermost call around it that might give a group.
    within: Option<Token<'a>>,
    /// The name that the latest operand starts with: `a` in `a[1].b`.
    root: Option<Token<'a>>,
}

#[derive(Default)]
struct Surveyor<'a> {
    survey: Survey<'a>,
    /// The innermost bracket, and those around it.
    bracket: Bracket<'a>,
    outer: Vec<Bracket<'a>>,
    /// The keywords of the open blocks.
    blocks: Vec<Token<'a>>,
    parameters: HashSet<&'a str>,
    locals: HashSet<&'a str>,
}

impl<'a> Survey<'a> {
    /// Takes one statement from `tokens`.
    pub(super) fn of(tokens: &mut Tokens<'a>) -> Result<Self> {
        let mut surveyor = Surveyor::default();
        let mut previous = ";";
        loop {
            let start = tokens.clone();
            let token = tokens.pop();
            match (token.text, surveyor.blocks.last()) {
                (";" | "", None) => return Ok(surveyor.survey),
                ("", Some(Token { line, text })) => {
                    return Err(Error::input(format!("the `{text}` of line {line} has no end")));
                }
                ("function", _) => {
                    surveyor.blocks.push(token);
                    surveyor.parameters.extend(names_up_to(")", tokens));
                    previous = ";";
                }
                ("local", Some(_)) => surveyor.locals.extend(names_up_to(";", tokens)),
                _ if token.is_name() && previous != "." && tokens.eat("(") => {
                    surveyor.call(token, start, previous, tokens.peek());
                    previous = "(";
                }
                _ => {
                    surveyor.word(token, previous, tokens.peek());
                    previous = token.text;
                }
            }
            if surveyor.outer.len().max(surveyor.blocks.len()) > Moves::MAX_NESTING {
                return Err(MoveError::TooDeep.into());
            }
        }
    }
}

fn names_up_to<'a>(end: &str, tokens: &mut Tokens<'a>) -> impl Iterator<Item = &'a str> {
    tokens.take_while(move |token| token.text != end).map(|token| token.text)
}

impl<'a> Surveyor<'a> {
    fn word(&mut self, token: Token<'a>, previous: &str, next: Token<'a>) {
        match token.text {
            "do" | "if" | "repeat" => self.blocks.push(token),
            "od" | "fi" | "until" | "end" => self.close_block(),
            "for" if self.is_global(next.text) => self.survey.counters.push(next),
            "(" | "[" | "{" => self.open(Bracket { is_bare: token.text == "(", ..self.bracket }),
            ")" | "]" | "}" => self.bracket = self.outer.pop().unwrap_or_default(),
            "," if self.bracket.is_bare => self.may_give(Guess::Elements),
            ":=" => {
                if let Some(root) = self.bracket.root.take() {
                    self.change(root.text, token);
                }
            }
            _ if previous == "." || !token.is_name() => {}
            _ if next.text == ":=" => {
                self.bracket.root = None;
                // After these it is the name of an option, or of a record's field.
                if !["(", ",", ":"].contains(&previous) && self.is_global(token.text) {
                    self.survey.assigned.push(token);
                }
            }
            name => {
                self.bracket.root = Some(token);
                if self.is_global(name) {
                    self.survey.names.insert(name);
                    self.survey.exposed.extend((!self.bracket.is_shielded).then_some(name));
                }
            }
        }
    }

    /// Follows a call, whose first argument starts with `first`.
    fn call(&mut self, function: Token<'a>, start: Tokens<'a>, previous: &str, first: Token<'a>) {
        let result = library::result(function.text);
        let makes_group = library::makes_group(function.text);
        self.survey.names.insert(function.text);
        let is_statement = [";", "then", "else", "do", "repeat"].contains(&previous);
        if function.text == "Unbind" && self.is_global(first.text) {
            self.survey.assigned.push(first);
        }
        if library::runs_code(function.text) {
            self.survey.runs_code = Some(function);
        } else if library::changes_list(function.text)
            || (is_statement && result == Guess::Anything)
        {
            self.change(first.text, function);
        }
        let Bracket { is_shielded, is_in_group, within, .. } = self.bracket;
        if makes_group && !is_in_group {
            let within = within.or(self.blocks.first().copied());
            self.survey.groups.push(GroupCall { start, within });
        }
        // A group that is only an argument, or one of a loop's many, is a step on the way.
        let is_step = makes_group && (within.is_some() || !self.blocks.is_empty());
        self.may_give(if is_step { Guess::Anything } else { result });
        self.open(Bracket {
            is_bare: false,
            is_shielded: is_shielded || result < Guess::Anything,
            is_in_group: is_in_group || makes_group,
            within: within.or((result >= Guess::Anything).then_some(function)),
            root: None,
        });
    }

    fn open(&mut self, inner: Bracket<'a>) {
        self.outer.push(std::mem::replace(&mut self.bracket, Bracket { root: None, ..inner }));
    }

    fn close_block(&mut self) {
        self.blocks.pop();
        if self.blocks.iter().all(|block| block.text != "function") {
            self.parameters = HashSet::new();
            self.locals = HashSet::new();
        }
    }

    fn may_give(&mut self, guess: Guess) {
        if !self.bracket.is_shielded {
            self.survey.guess = self.survey.guess.max(guess);
        }
    }

    fn change(&mut self, name: &'a str, by: Token<'a>) {
        if self.parameters.contains(name) {
            self.survey.changes_argument = Some(by);
        } else if self.is_global(name) {
            self.survey.changed.push((name, by));
        }
    }

    fn is_global(&self, name: &str) -> bool {
        !self.parameters.contains(name) && !self.locals.contains(name)
    }
}
