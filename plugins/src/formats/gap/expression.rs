//! Evaluates the part of GAP in which groups are written down.
//!
//! ```text
//! statement = product ";"
//! product   = power { ( "*" | "/" ) power }
//! power     = atom [ "^" atom ]
//! atom      = number | name [ "(" list ")" ] | "[" list "]" | "[" product ".." product "]"
//!           | cycle { cycle } | "(" product ")"
//! ```

use std::cell::OnceCell;
use std::rc::Rc;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::Motion;
use orbitry_engine::{MoveError, Moves};

use super::library::makes_group;
use super::tokens::{Token, Tokens};
use super::value::{Kind, List, Value};
use crate::formats::draft::Budget;
use crate::formats::{OnLine, expected};
use crate::{Error, Result, Source};

/// A permutation that was made of others.
pub(super) struct Product {
    pub(super) factors: Vec<Rc<Motion>>,
    pub(super) result: Rc<Motion>,
}

pub(super) struct Evaluator<'a, 's> {
    pub(super) source: &'a Source,
    pub(super) tokens: Tokens<'a>,
    pub(super) budget: &'s mut Budget,
    pub(super) variables: &'s HashMap<&'a str, Value<'a>>,
    /// Every product so far, in order.
    pub(super) products: &'s mut Vec<Product>,
}

/// Why nothing is known of what a call, a block or a change to a list does.
pub(super) fn not_run(token: Token<'_>) -> Error {
    Error::input(match token.text {
        ":=" => "a change to a list is not run: write the generators out".to_owned(),
        text => format!("`{text}` is not run: write the generators out"),
    })
}

impl<'a> Evaluator<'a, '_> {
    /// The value of all that is left of a statement.
    pub(super) fn statement(&mut self) -> Result<Value<'a>> {
        let value = self.product(0)?;
        if self.tokens.eat("") { Ok(value) } else { self.require(";").map(|()| value) }
    }

    /// The value of the next operand alone.
    pub(super) fn operand(&mut self) -> Result<Value<'a>> {
        self.atom(0)
    }

    fn require(&mut self, symbol: &str) -> Result<()> {
        let Token { line, text } = self.tokens.pop();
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
        Ok(Value::new(kind, factors[0].0.token))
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
        Ok(Value::new(kind, base.token))
    }

    fn multiply(&mut self, factors: &[(&Value<'a>, i32)]) -> Result<Kind<'a>> {
        let perms: Vec<&Rc<Motion>> =
            factors.iter().map(|(value, _)| value.perm(self.source)).try_collect()?;
        let powers = perms.iter().zip(factors).map(|(&perm, (_, power))| (&**perm, *power));
        let result = Rc::new(self.budget.product(powers, |_| 1)?);
        let factors = perms.into_iter().cloned().collect();
        self.products.push(Product { factors, result: result.clone() });
        Ok(Kind::Perm(result))
    }

    fn atom(&mut self, depth: usize) -> Result<Value<'a>> {
        if depth > Moves::MAX_NESTING {
            return Err(MoveError::TooDeep.into());
        }
        let token = self.tokens.pop();
        let number = |Token { line, text }| {
            let number = text.parse().map_err(|_| expected("a number below 2^31", text));
            number.on(self.source, line)
        };
        let kind = match token.text {
            "(" => self.parenthesis(depth + 1)?,
            "[" => self.list(depth + 1)?,
            "-" => Kind::Number(0 - number(self.tokens.pop())?),
            _ if token.is_number() => Kind::Number(number(token)?),
            _ if token.is_keyword() => return Err(not_run(token)).on(self.source, token.line),
            text if !token.is_name() => {
                let wanted = "a permutation, a list or a name";
                return Err(expected(wanted, text)).on(self.source, token.line);
            }
            _ if self.tokens.eat("(") => self.call(token, depth + 1)?,
            name => match self.variables.get(name) {
                Some(Value { kind: Kind::Unknown(_, why), .. }) => return Err(why.raise()),
                Some(value) => return Ok(value.clone()),
                None => return Err(expected("a permutation", name)).on(self.source, token.line),
            },
        };
        Ok(Value::new(kind, token))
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
        let nesting =
            |item: &Value<'_>| if let Kind::List(own) = &item.kind { own.nesting + 1 } else { 0 };
        match items.iter().map(nesting).max().unwrap_or(0) {
            nesting if nesting > Moves::MAX_NESTING => Err(MoveError::TooDeep.into()),
            nesting => Ok(Kind::List(List { items, nesting, spoilt: OnceCell::new() }.into())),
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
        if makes_group(function.text) {
            return self.group(depth);
        } else if !["Inverse", "Comm", "PermList", "GeneratorsOfGroup"].contains(&function.text) {
            return Err(not_run(function)).on(self.source, function.line);
        }
        let arguments = self.items(")", depth)?;
        match (function.text, &arguments[..]) {
            ("GeneratorsOfGroup", [Value { kind: Kind::Group(generators), .. }]) => {
                self.budget.spend(generators.len() * size_of::<Value<'_>>())?;
                let items = generators.to_vec();
                Ok(Kind::List(List { items, nesting: 0, spoilt: OnceCell::new() }.into()))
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
            _ => Err(not_run(function)).on(self.source, function.line),
        }
    }

    /// The group of the arguments, or of a list that may be followed by the identity.
    fn group(&mut self, depth: usize) -> Result<Kind<'a>> {
        let arguments = self.items(")", depth)?;
        let is_identity = |own: &Value<'_>| {
            own.perm(self.source).is_ok_and(|perm| perm.cycles().iter().next().is_none())
        };
        let generators = match &arguments[..] {
            [list @ Value { kind: Kind::List(_), .. }, rest @ ..]
                if rest.iter().all(is_identity) =>
            {
                list.list(self.source)?
            }
            all => all,
        };
        // Each group may be compared with the one that is read.
        self.budget.spend(generators.len())?;
        for generator in generators {
            self.budget.spend_on(generator.perm(self.source)?)?;
        }
        Ok(Kind::Group(generators.into()))
    }
}
