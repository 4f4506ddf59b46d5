//! Which of the things that a script makes are the puzzle's generators.

use hashbrown::HashSet;
use itertools::Itertools;
use orbitry_engine::puzzle::Motion;

use super::expression::Product;
use super::library::Guess;
use super::script::{Doubt, Script};
use super::value::{Kind, Value};
use crate::Result;

impl<'a> Script<'a> {
    /// `Gen`, or else what is returned, the first group, the first list of permutations, or all the
    /// permutations.
    pub(super) fn generators(&self) -> Result<Vec<Value<'a>>> {
        let returned = self.returned.as_ref().filter(|value| value.guess() > Guess::Plain);
        if let Some(stated) = self.variables.get("Gen").or(returned) {
            return Ok(stated.generators(self.source)?.to_vec());
        }
        let named = self.group_names.iter().unique().map(|name| &self.variables[name]);
        let groups = if self.group_names.is_empty() {
            self.nameless.iter().collect()
        } else {
            named.collect_vec()
        };
        let Some(first) = groups.first() else { return self.without_group() };
        let Kind::Group(generators) = &first.kind else {
            return Err(first.expected(self.source, "a group"));
        };
        self.check_no_rival()?;
        self.check_inside(generators, &groups[1..])?;
        Ok(generators.to_vec())
    }

    /// The variables as the script leaves them, each after the place of its first assignment.
    fn values(&self) -> impl Iterator<Item = (usize, &Value<'a>)> {
        let names = self.assigned.iter().enumerate().unique_by(|(_, name)| *name);
        names.map(|(at, name)| (at, &self.variables[name]))
    }

    /// Refuses an unknown group that may well be the one meant: a larger one, or one called `G`.
    fn check_no_rival(&self) -> Result<()> {
        let least =
            |own: &Value<'_>| if own.name == Some("G") { Guess::Anything } else { Guess::Rival };
        for value in self.values().map(|(_, value)| value).chain(&self.nameless) {
            if let Kind::Unknown(guess, why) = &value.kind
                && *guess >= least(value)
            {
                return Err(why.raise());
            }
        }
        Ok(())
    }

    /// Checks that the `others` are subgroups that the script made of `generators`.
    fn check_inside(&self, generators: &[Value<'a>], others: &[&Value<'a>]) -> Result<()> {
        if others.is_empty() {
            return Ok(());
        }
        let perms = generators.iter().map(|value| value.perm(self.source).map(|perm| &**perm));
        let mut inside: HashSet<&Motion> = perms.try_collect()?;
        for Product { factors, result } in &self.products {
            if factors.iter().all(|factor| inside.contains(&**factor)) {
                inside.insert(result);
            }
        }
        let is_inside =
            |own: &Value<'_>| own.perm(self.source).is_ok_and(|p| inside.contains(&**p));
        let is_apart = |other: &&&Value<'_>| matches!(&other.kind, Kind::Group(own) if !own.iter().all(is_inside));
        others.iter().find(is_apart).map_or(Ok(()), |other| {
            let cause = "this group is not made of the first one's generators: \
                         say which is the puzzle, as in `Gen := [a, b];`";
            Err(self.source.error(other.token.line, cause))
        })
    }

    /// Nothing here says what the generators are, so whatever might be one must be understood.
    fn without_group(&self) -> Result<Vec<Value<'a>>> {
        let is_perm = |value: &Value<'_>| matches!(value.kind, Kind::Perm(_));
        let may_list = |(_, value): &(usize, &Value<'_>)| match &value.kind {
            Kind::List(list) => list.items.first().map_or(list.spoilt.get().is_some(), is_perm),
            _ => false,
        };
        let list = self.values().find(may_list);
        let end = list.map_or(usize::MAX, |(at, _)| at);
        let matters = |doubt: &&Doubt| doubt.guess >= Guess::Anything || doubt.after <= end;
        if let Some(doubt) = self.doubts.iter().find(matters) {
            return Err(doubt.why.raise());
        }
        for (_, value) in self.values().take_while(|(at, _)| *at < end) {
            if let Kind::Unknown(Guess::Elements | Guess::Anything | Guess::Rival, why) =
                &value.kind
            {
                return Err(why.raise());
            }
        }
        if let Some((_, list)) = list {
            return Ok(list.list(self.source)?.to_vec());
        }
        let perms = self.values().map(|(_, value)| value).filter(|value| is_perm(value));
        let perms = perms.cloned().collect_vec();
        if perms.is_empty() {
            let cause = "expected generators: `Gen := [a, b];` or `Group(a, b)`";
            return Err(self.source.error_at_end(cause));
        }
        Ok(perms)
    }
}
