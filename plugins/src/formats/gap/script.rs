//! Runs a script as far as it can be followed.
//!
//! A statement is evaluated if it is in the grammar of `expression`. Any other is skipped, and all
//! that it might have changed becomes unknown. That is an error only if the puzzle needs it.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::expression::{Evaluator, Product, not_run};
use super::library::Guess;
use super::survey::{GroupCall, Survey};
use super::tokens::{Token, Tokens};
use super::value::{Kind, Value};
use crate::formats::draft::Budget;
use crate::formats::{Objection, OnLine};
use crate::{Error, Result, Source};

pub(super) struct Script<'a> {
    pub(super) source: &'a Source,
    budget: Budget,
    pub(super) variables: HashMap<&'a str, Value<'a>>,
    /// The variables in the order of their assignments.
    pub(super) assigned: Vec<&'a str>,
    /// Likewise those that were given a group.
    pub(super) group_names: Vec<&'a str>,
    /// The groups that were given no name.
    pub(super) nameless: Vec<Value<'a>>,
    /// What the script returns.
    pub(super) returned: Option<Value<'a>>,
    /// The skipped statements that might have made generators.
    pub(super) doubts: Vec<Doubt>,
    pub(super) products: Vec<Product>,
}

pub(super) struct Doubt {
    /// The number of assignments before it.
    pub(super) after: usize,
    pub(super) guess: Guess,
    pub(super) why: Rc<Objection>,
}

/// Where the value of a statement goes.
#[derive(Clone, Copy)]
enum Target<'a> {
    Variable(Token<'a>),
    Return,
    Nowhere,
}

impl<'a> Target<'a> {
    fn read(tokens: &mut Tokens<'a>) -> Self {
        let mut ahead = tokens.clone();
        let first = ahead.pop();
        let target = match first.text {
            "return" => Self::Return,
            _ if first.is_name() && ahead.eat(":=") => Self::Variable(first),
            _ => return Self::Nowhere,
        };
        *tokens = ahead;
        target
    }
}

fn opens_function(mut tokens: Tokens<'_>) -> bool {
    matches!((tokens.pop().text, tokens.pop().text), ("function" | "{", _) | (_, "->"))
}

impl<'a> Script<'a> {
    /// Runs `input`, whose lines are those of `source`.
    pub(super) fn run(source: &'a Source, input: &'a str) -> Result<Self> {
        let mut script = Self {
            source,
            budget: Budget::new(),
            variables: HashMap::new(),
            assigned: Vec::new(),
            group_names: Vec::new(),
            nameless: Vec::new(),
            returned: None,
            doubts: Vec::new(),
            products: Vec::new(),
        };
        let mut tokens = Tokens::new(input);
        while script.returned.is_none() && !["", "QUIT"].contains(&tokens.peek().text) {
            if !tokens.eat(";") {
                let start = tokens.clone();
                let line = start.peek().line;
                let survey = Survey::of(&mut tokens).on(source, line)?;
                script.statement(start, survey).on(source, line)?;
            }
        }
        Ok(script)
    }

    fn statement(&mut self, mut tokens: Tokens<'a>, mut survey: Survey<'a>) -> Result<()> {
        let target = Target::read(&mut tokens);
        let first = tokens.peek();
        if let Target::Variable(name) = target
            && opens_function(tokens.clone())
        {
            survey.assigned.retain(|own| own.text != name.text);
            self.assign(name, Value::new(Kind::Function(survey.into()), first));
            return Ok(());
        }
        let value = match self.evaluate(tokens, |own| own.statement())? {
            Ok(value) => value,
            Err(why) => self.skip(&survey, first, why)?,
        };
        let is_group = matches!(value.kind, Kind::Group(_));
        match target {
            Target::Variable(name) => self.assign(name, value),
            Target::Return => self.returned = Some(value),
            Target::Nowhere if is_group || value.guess() == Guess::Rival => {
                self.nameless.push(value);
            }
            Target::Nowhere => {}
        }
        if is_group { Ok(()) } else { self.note_groups(survey.groups) }
    }

    /// A value, or why there is none. Only running out of budget ends the script.
    fn evaluate(
        &mut self,
        tokens: Tokens<'a>,
        read: impl FnOnce(&mut Evaluator<'a, '_>) -> Result<Value<'a>>,
    ) -> Result<Result<Value<'a>, Rc<Objection>>> {
        let line = tokens.peek().line;
        let Self { source, budget, variables, products, .. } = self;
        match read(&mut Evaluator { source, tokens, budget, variables, products }) {
            Err(Error::Input { place, cause }) if !self.budget.is_spent() => {
                Ok(Err(Objection::new(self.source, place.line.unwrap_or(line), cause).into()))
            }
            value => value.map(Ok),
        }
    }

    fn assign(&mut self, name: Token<'a>, value: Value<'a>) {
        self.assigned.push(name.text);
        if matches!(value.kind, Kind::Group(_)) {
            self.group_names.push(name.text);
        }
        let token = Token { line: name.line, ..value.token };
        self.variables.insert(name.text, Value { name: Some(name.text), token, ..value });
    }

    /// Keeps the groups inside a statement, as in `Size(Group(a, b))`.
    fn note_groups(&mut self, calls: Vec<GroupCall<'a>>) -> Result<()> {
        for GroupCall { start, within } in calls {
            let token = start.peek();
            let group = match within {
                Some(within) => Err(self.not_run(within).into()),
                None => self.evaluate(start, |own| own.operand())?,
            };
            let unknown = |why| Value::new(Kind::Unknown(Guess::Anything, why), token);
            self.nameless.push(group.unwrap_or_else(unknown));
        }
        Ok(())
    }

    /// Passes over a statement whose expression starts at `first`, and returns its unknown value.
    fn skip(
        &mut self,
        survey: &Survey<'a>,
        first: Token<'a>,
        why: Rc<Objection>,
    ) -> Result<Value<'a>> {
        let used = survey.exposed.iter().filter_map(|name| self.variables.get(name));
        let guess = used.map(|own| own.guess().min(Guess::Anything)).fold(survey.guess, Guess::max);
        // `a^2 = ();` makes nothing, but `b = (1,2);` was meant to.
        let is_slip =
            survey.exposed.contains(first.text) && !self.variables.contains_key(first.text);
        let makes = !survey.assigned.is_empty() || survey.guess >= Guess::Anything || is_slip;
        if makes && guess > Guess::Plain {
            self.doubts.push(Doubt { after: self.assigned.len(), guess, why: why.clone() });
        }
        for function in self.functions_reached(survey)? {
            self.forget(&function, Guess::Anything, &why)?;
            if let Some(by) = function.changes_argument {
                survey.names.iter().for_each(|name| self.spoil(name, by));
            }
        }
        if let Some(by) = survey.changes_argument {
            survey.names.iter().for_each(|name| self.spoil(name, by));
        }
        self.forget(survey, guess, &why)?;
        Ok(Value::new(Kind::Unknown(guess, why), first))
    }

    /// The script's functions that a statement names, those that they name, and so on.
    fn functions_reached(&mut self, survey: &Survey<'a>) -> Result<Vec<Rc<Survey<'a>>>> {
        let mut pending: Vec<&str> = survey.names.iter().copied().collect();
        let mut seen = HashSet::new();
        let mut reached = Vec::new();
        while let Some(name) = pending.pop() {
            if let Some(Value { kind: Kind::Function(body), .. }) = self.variables.get(name)
                && seen.insert(name)
            {
                let Survey { names, assigned, counters, changed, .. } = &**body;
                self.budget.spend(names.len() + assigned.len() + counters.len() + changed.len())?;
                pending.extend(names);
                reached.push(body.clone());
            }
        }
        Ok(reached)
    }

    /// Makes unknown whatever a statement or a function might change.
    fn forget(&mut self, survey: &Survey<'a>, guess: Guess, why: &Rc<Objection>) -> Result<()> {
        for &(name, by) in &survey.changed {
            // What one of the script's own functions does to its arguments is known.
            if !matches!(self.variables.get(by.text), Some(Value { kind: Kind::Function(_), .. })) {
                self.spoil(name, by);
            }
        }
        if let Some(call) = survey.runs_code {
            self.budget.spend(self.variables.len())?;
            let why = Rc::new(self.not_run(call));
            for value in self.variables.values_mut().filter(|own| own.guess() > Guess::Plain) {
                value.kind = Kind::Unknown(value.guess(), why.clone());
            }
        }
        let counters = survey.counters.iter().map(|&name| (name, Guess::Plain));
        for (name, guess) in counters.chain(survey.assigned.iter().map(|&name| (name, guess))) {
            let before = self.variables.get(name.text).map_or(Guess::Plain, Value::guess);
            self.assign(name, Value::new(Kind::Unknown(guess.max(before), why.clone()), name));
        }
        Ok(())
    }

    fn spoil(&self, name: &str, by: Token<'_>) {
        if let Some(Value { kind: Kind::List(list), .. }) = self.variables.get(name) {
            list.spoilt.get_or_init(|| self.not_run(by));
        }
    }

    fn not_run(&self, token: Token<'_>) -> Objection {
        Objection::new(self.source, token.line, not_run(token))
    }
}
