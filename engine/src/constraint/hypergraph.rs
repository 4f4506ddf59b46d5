//! The rules in the form that is searched: the conflicts as bits, and quotas that are as large as they
//! can be made, since a larger one gives a better bound.
//!
//! Each conflict is grown into a maximal clique, such as a row of queens. Each quota of the rules takes
//! in the choices that it can: the triples of one line become the line, with a quota of two.

use std::cmp::Reverse;

use itertools::Itertools;

use super::bits::{Bits, SparseBits};
use super::{MAX_CHOICES, Quota, Rules};
use crate::{Control, Stop};

/// A quota stops growing before the checker would have to try more subsets than this.
const MAX_SUBSETS: f64 = 2e5;

/// A quota that follows from the rules.
pub(super) struct Edge {
    pub(super) quota: Quota,
    pub(super) bits: SparseBits,
}

pub(super) struct Hypergraph {
    /// The choices that each excludes.
    pub(super) conflicts: Vec<Bits>,
    /// The choices that no quota rules out from the start.
    pub(super) possible: Bits,
    /// Between them they say all that the rules say of those.
    pub(super) edges: Vec<Edge>,
    /// For each choice, the edges that hold it and are not cliques.
    pub(super) wide: Vec<Vec<usize>>,
    /// For each possible choice, a clique that holds it, if only by itself.
    pub(super) home: Vec<Option<usize>>,
}

impl Hypergraph {
    pub(super) fn new(rules: &impl Rules, control: &Control) -> Result<Self, Stop> {
        let choices = rules.choices();
        if choices > MAX_CHOICES || choices * choices / 4 > control.memory() {
            return Err(Stop::Memory);
        }
        let mut conflicts = vec![Bits::new(choices, []); choices];
        let mut join = |a: usize, b: usize| {
            conflicts[a].insert(b);
            conflicts[b].insert(a);
        };
        for a in 0..choices {
            control.check()?;
            (0..a).filter(|&b| rules.conflict(a, b)).for_each(|b| join(a, b));
        }
        let mut possible = Bits::new(choices, 0..choices);
        for Quota { most, choices } in rules.quotas() {
            match most {
                0 => choices.iter().for_each(|&choice| possible.remove(choice)),
                1 => choices.iter().tuple_combinations().for_each(|(&a, &b)| join(a, b)),
                _ => {}
            }
        }
        let wide = vec![Vec::new(); choices];
        let mut graph =
            Self { conflicts, possible, edges: Vec::new(), wide, home: vec![None; choices] };
        graph.add_cliques(control)?;
        graph.add_wide(rules.quotas(), control)?;
        Ok(graph)
    }

    pub(super) fn choices(&self) -> usize {
        self.conflicts.len()
    }

    /// The sum of the sizes of the edges.
    pub(super) fn incidences(&self) -> usize {
        self.edges.iter().map(|edge| edge.quota.choices.len()).sum()
    }

    fn add(&mut self, quota: Quota) {
        for &choice in &quota.choices {
            match quota.most {
                1 => self.home[choice] = Some(self.edges.len()),
                _ => self.wide[choice].push(self.edges.len()),
            }
        }
        self.edges.push(Edge { bits: SparseBits::new(&quota.choices), quota });
    }

    fn add_cliques(&mut self, control: &Control) -> Result<(), Stop> {
        let mut uncovered = self.conflicts.clone();
        uncovered.iter_mut().for_each(|others| others.intersect(&self.possible));
        for a in self.possible.iter().collect_vec() {
            while let Some(b) = uncovered[a].first() {
                control.check()?;
                self.add(Quota::new(1, self.clique(a, b)));
                let Edge { quota, bits } = &self.edges[self.edges.len() - 1];
                quota.choices.iter().for_each(|&choice| bits.remove_from(&mut uncovered[choice]));
            }
            if self.home[a].is_none() {
                self.add(Quota::new(1, [a]));
            }
        }
        Ok(())
    }

    /// A maximal clique with `a` and `b`. The candidates that conflict with most others join first.
    fn clique(&self, a: usize, b: usize) -> Vec<usize> {
        let mut candidates = self.possible.clone();
        [a, b].iter().for_each(|&end| candidates.intersect(&self.conflicts[end]));
        let degree = |&choice: &usize| Reverse(self.conflicts[choice].common(&candidates));
        let mut clique = vec![a, b];
        for choice in candidates.iter().sorted_by_cached_key(degree) {
            if candidates.contains(choice) {
                candidates.intersect(&self.conflicts[choice]);
                clique.push(choice);
            }
        }
        clique
    }

    fn add_wide(&mut self, quotas: &[Quota], control: &Control) -> Result<(), Stop> {
        let binding = quotas.iter().filter(|own| (2..own.choices.len()).contains(&own.most));
        let given =
            binding.map(|own| Edge { bits: SparseBits::new(&own.choices), quota: own.clone() });
        let given = given.collect_vec();
        let mut given_of = vec![Vec::new(); self.choices()];
        for edge in &given {
            edge.quota.choices.iter().for_each(|&choice| given_of[choice].push(edge));
        }
        for Edge { quota, .. } in &given {
            control.check()?;
            let members = Bits::new(self.choices(), quota.choices.iter().copied());
            let implies = |&edge: &usize| {
                let Edge { quota: other, bits } = &self.edges[edge];
                other.most <= quota.most && bits.common(&members) == quota.choices.len()
            };
            if !self.wide[quota.choices[0]].iter().any(implies) {
                self.add(self.grown(quota, &given_of));
            }
        }
        Ok(())
    }

    /// A choice may join a quota if every way to use that up rules the choice out.
    fn grown(&self, quota: &Quota, given_of: &[Vec<&Edge>]) -> Quota {
        let Quota { most, mut choices } = quota.clone();
        let ruled_out = |made: Vec<usize>| {
            let first = made[0];
            let made = Bits::new(self.choices(), made);
            let full =
                given_of[first].iter().filter(|own| own.bits.common(&made) >= own.quota.most);
            Bits::new(self.choices(), full.flat_map(|own| own.quota.choices.iter().copied()))
        };
        let mut candidates = self.possible.clone();
        choices.iter().for_each(|&choice| candidates.remove(choice));
        // The subsets among so many of the first choices have been tried.
        let mut tried = most - 1;
        while subsets(choices.len() + 1, most + 1) <= MAX_SUBSETS {
            for last in tried..choices.len() {
                for mut made in choices[..last].iter().copied().combinations(most - 1) {
                    made.push(choices[last]);
                    candidates.intersect(&ruled_out(made));
                    if candidates.first().is_none() {
                        return Quota::new(most, choices);
                    }
                }
            }
            tried = choices.len();
            choices.extend(candidates.first().inspect(|&choice| candidates.remove(choice)));
        }
        Quota::new(most, choices)
    }
}

/// Roughly the number of ways to take `size` of `all` things.
fn subsets(all: usize, size: usize) -> f64 {
    (0..size.min(all - size)).map(|taken| (all - taken) as f64 / (taken + 1) as f64).product()
}
