//! Evaluates the part of GAP in which groups are written down.
//!
//! ```text
//! statement = [ name ":=" ] product ";"
//! product   = power { ( "*" | "/" ) power }
//! power     = atom [ "^" atom ]
//! atom      = number | string | name [ "(" list ")" ] | "[" list "]" | "[" product ".." product "]"
//!           | cycle { cycle } | "(" product ")"
//! ```
//!
//! What is not known, such as `Size(G)`, is a value like any other, and an error only when needed.

use std::rc::Rc;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{Motion, Puzzle, PuzzleError};
use orbitry_engine::{MoveError, Moves};

use super::tokens::{Token, Tokens, is_in_name};
use crate::formats::draft::Budget;
use crate::formats::{OnLine, expected};
use crate::{Error, Result, Source};

#[derive(Clone)]
pub(super) enum Kind<'a> {
    Number(i32),
    Perm(Rc<Motion>),
    /// The items, and how deeply lists nest in them.
    List(Rc<[Value<'a>]>, usize),
    Unknown,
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
    fn expected(&self, source: &Source, wanted: &str) -> Error {
        expected(wanted, self.token.text).at(source.name(), Some(self.token.line))
    }

    pub(super) fn perm(&self, source: &Source) -> Result<&Motion> {
        let Kind::Perm(perm) = &self.kind else {
            return Err(self.expected(source, "a permutation"));
        };
        Ok(perm)
    }

    pub(super) fn list(&self, source: &Source) -> Result<&[Self]> {
        let Kind::List(items, _) = &self.kind else { return Err(self.expected(source, "a list")) };
        Ok(items)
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

pub(super) struct Script<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    budget: Budget,
    pub(super) variables: HashMap<&'a str, Value<'a>>,
    /// The line and the generators of each call of `Group`.
    pub(super) groups: Vec<(usize, Rc<[Value<'a>]>)>,
    /// The variables in the order of their assignments.
    pub(super) assigned: Vec<&'a str>,
}

impl<'a> Script<'a> {
    pub(super) fn run(source: &'a Source) -> Result<Self> {
        let (tokens, budget, variables) = (Tokens::new(source), Budget::new(), HashMap::new());
        let mut script =
            Self { source, tokens, budget, variables, groups: vec![], assigned: vec![] };
        while !script.tokens.eat("") {
            let line = script.tokens.peek().line;
            if !script.tokens.eat(";") {
                script.statement().on(source, line)?;
            }
        }
        Ok(script)
    }

    fn statement(&mut self) -> Result<()> {
        let mut ahead = self.tokens;
        let name = ahead.take();
        let assigns = name.text.starts_with(is_in_name) && ahead.eat(":=");
        if assigns {
            self.tokens = ahead;
        }
        let value = self.product(0)?;
        if assigns {
            let token = Token { line: name.line, ..value.token };
            self.variables.insert(name.text, Value { name: Some(name.text), token, ..value });
            self.assigned.push(name.text);
        }
        if self.tokens.eat("") { Ok(()) } else { self.require(";") }
    }

    fn require(&mut self, symbol: &str) -> Result<()> {
        let Token { line, text } = self.tokens.take();
        if text == symbol {
            return Ok(());
        }
        Err(expected(format_args!("`{symbol}`"), text)).on(self.source, line)
    }

    /// Pays for one more item of a list or factor of a product, after so many.
    fn admit(&mut self, before: usize) -> Result<()> {
        if before == Moves::MAX_MOVES {
            return Err(Error::input(format!("a list or a product has more than {before} items")));
        }
        self.budget.spend(1)
    }

    fn product(&mut self, depth: usize) -> Result<Value<'a>> {
        let mut factors = vec![(self.power(depth)?, 1)];
        while let Some((_, power)) = [("*", 1), ("/", -1)].iter().find(|op| self.tokens.eat(op.0)) {
            self.admit(factors.len())?;
            factors.push((self.power(depth)?, *power));
        }
        if factors.len() == 1 {
            return Ok(factors.remove(0).0);
        }
        let kind = self.multiply(&factors.iter().map(|(value, n)| (value, *n)).collect_vec())?;
        Ok(Value { kind, token: factors[0].0.token, name: None })
    }

    fn power(&mut self, depth: usize) -> Result<Value<'a>> {
        let base = self.atom(depth)?;
        if !self.tokens.eat("^") {
            return Ok(base);
        }
        let by = self.atom(depth)?;
        let kind = match by.kind {
            Kind::Number(power) => self.multiply(&[(&base, power)])?,
            _ => self.multiply(&[(&by, -1), (&base, 1), (&by, 1)])?,
        };
        Ok(Value { kind, token: base.token, name: None })
    }

    fn multiply(&mut self, factors: &[(&Value<'a>, i32)]) -> Result<Kind<'a>> {
        let perms = factors.iter().map(|(value, power)| match &value.kind {
            Kind::Perm(perm) => Some((&**perm, *power)),
            _ => None,
        });
        let Some(perms) = perms.collect::<Option<Vec<_>>>() else { return Ok(Kind::Unknown) };
        Ok(Kind::Perm(self.budget.product(perms, |_| 1)?.into()))
    }

    fn atom(&mut self, depth: usize) -> Result<Value<'a>> {
        if depth > Moves::MAX_NESTING {
            return Err(MoveError::TooDeep.into());
        }
        let token = self.tokens.take();
        let number = |Token { line, text }| {
            let number = text.parse().map_err(|_| expected("a number below 2^31", text));
            number.on(self.source, line)
        };
        let kind = match token.text {
            "(" => self.parenthesis(depth + 1)?,
            "[" => self.list(depth + 1)?,
            "-" => Kind::Number(0 - number(self.tokens.take())?),
            text if text.bytes().all(|b| b.is_ascii_digit()) && !text.is_empty() => {
                Kind::Number(number(token)?)
            }
            text if text.starts_with('"') => Kind::Unknown,
            text if !text.starts_with(is_in_name) => {
                let wanted = "a permutation, a list or a name";
                return Err(expected(wanted, text)).on(self.source, token.line);
            }
            _ if self.tokens.eat("(") => self.call(token, depth + 1)?,
            name => match self.variables.get(name) {
                Some(value) => return Ok(value.clone()),
                None => Kind::Unknown,
            },
        };
        Ok(Value { kind, token, name: None })
    }

    /// Values separated by commas, up to `close`.
    fn items(&mut self, close: &str, depth: usize) -> Result<Vec<Value<'a>>> {
        let mut items = Vec::new();
        while !self.tokens.eat(close) {
            self.admit(items.len())?;
            items.push(self.product(depth)?);
            if self.tokens.peek().text == ".." && close == "]" && items.len() == 1 {
                return self.range(&items[0], depth);
            } else if !self.tokens.eat(",") && self.tokens.peek().text != close {
                let Token { line, text } = self.tokens.peek();
                return Err(expected(format_args!("`,` or `{close}`"), text)).on(self.source, line);
            }
        }
        Ok(items)
    }

    fn range(&mut self, first: &Value<'a>, depth: usize) -> Result<Vec<Value<'a>>> {
        self.require("..")?;
        let points = first.point(self.source)?..self.product(depth)?.point(self.source)? + 1;
        self.require("]")?;
        self.budget.spend(points.len() * size_of::<Value<'_>>())?;
        Ok(points.map(|p| Value { kind: Kind::Number(p as i32 + 1), ..first.clone() }).collect())
    }

    fn list(&mut self, depth: usize) -> Result<Kind<'a>> {
        let items = self.items("]", depth)?;
        // Variables can nest lists without brackets that do, and dropping a list recurses.
        let nesting = |item: &Value<'_>| if let Kind::List(_, n) = item.kind { n + 1 } else { 0 };
        match items.iter().map(nesting).max().unwrap_or(0) {
            nesting if nesting > Moves::MAX_NESTING => Err(MoveError::TooDeep.into()),
            nesting => Ok(Kind::List(items.into(), nesting)),
        }
    }

    /// A value in parentheses, or cycles, which are multiplied from the left where they overlap.
    fn parenthesis(&mut self, depth: usize) -> Result<Kind<'a>> {
        let mut items = self.items(")", depth)?;
        if let [only] = &items[..]
            && self.tokens.peek().text != "("
        {
            return Ok(only.kind.clone());
        }
        let mut cycles = Vec::new();
        loop {
            let cycle: Vec<usize> = items.iter().map(|v| v.point(self.source)).try_collect()?;
            if let Some(point) = cycle.iter().duplicates().next() {
                let cause = format!("{} occurs twice in one cycle", point + 1);
                return Err(self.source.error(items[0].token.line, cause));
            }
            cycles.push(cycle);
            if !self.tokens.eat("(") {
                break;
            }
            items = self.items(")", depth)?;
        }
        if cycles.iter().flatten().all_unique() {
            return Ok(Kind::Perm(Rc::new(Cycles::new(cycles)?.into())));
        }
        let factors: Vec<Motion> =
            cycles.into_iter().map(|cycle| Cycles::new([cycle]).map(Motion::from)).try_collect()?;
        Ok(Kind::Perm(self.budget.product(factors.iter().map(|f| (f, 1)), |_| 1)?.into()))
    }

    fn call(&mut self, function: Token<'a>, depth: usize) -> Result<Kind<'a>> {
        let arguments = self.items(")", depth)?;
        match (function.text, &arguments[..]) {
            ("Group" | "GroupByGenerators" | "GroupWithGenerators", all) => {
                let generators: Rc<[_]> = match all {
                    [Value { kind: Kind::List(items, _), .. }, ..] => items.clone(),
                    _ => arguments.into(),
                };
                // Each group will be compared with the one that is read.
                self.budget.spend(generators.len())?;
                for generator in generators.iter() {
                    if let Kind::Perm(perm) = &generator.kind {
                        self.budget.spend_on(perm)?;
                    }
                }
                self.groups.push((function.line, generators));
                Ok(Kind::Unknown)
            }
            ("Inverse", [a]) => self.multiply(&[(a, -1)]),
            ("Comm", [a, b]) => self.multiply(&[(a, -1), (b, -1), (a, 1), (b, 1)]),
            ("PermList", [list]) => {
                let images = list.list(self.source)?.iter().map(|image| image.point(self.source));
                let images: Vec<usize> = images.try_collect()?;
                self.budget.spend(images.len())?;
                let cause = format!("expected each number from 1 to {} once", images.len());
                let perm =
                    Perm::new(images).map_err(|_| self.source.error(function.line, cause))?;
                Ok(Kind::Perm(Rc::new(perm.into())))
            }
            ("Add" | "Append" | "Remove" | "Read", _) => {
                let cause = format!("`{}` is not run: write the generators out", function.text);
                Err(self.source.error(function.line, cause))
            }
            _ => Ok(Kind::Unknown),
        }
    }
}
