//! Local search for large solutions, with weights on the rules, as in NuMVC (Cai, Su, Luo and Sattar).
//!
//! It keeps one choice more than the best solution so far has, and so breaks some quota. Each step takes
//! a choice out of a broken quota, and makes the choice that breaks least. A quota that stays broken
//! grows heavier, which fills in each local minimum.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::hypergraph::Hypergraph;

/// A choice that was taken out stays out for up to so many steps.
const TENURE: u64 = 3;

pub(super) struct LocalSearch<'a> {
    graph: &'a Hypergraph,
    choices: Vec<Choice>,
    loads: Vec<Load>,
    /// The edges that hold more than their quotas.
    broken: Vec<usize>,
    steps: u64,
    work: u64,
    rng: Xoshiro256PlusPlus,
    pub(super) best: Vec<usize>,
}

#[derive(Clone, Default)]
struct Choice {
    edges: Vec<usize>,
    is_made: bool,
    /// The weight of its edges that are full, and of those that are broken.
    full: u64,
    broken: u64,
    /// The step until which it is left as it is.
    rests: u64,
}

#[derive(Clone)]
struct Load {
    made: usize,
    weight: u64,
}

impl<'a> LocalSearch<'a> {
    pub(super) fn new(graph: &'a Hypergraph) -> Self {
        let mut choices = vec![Choice::default(); graph.choices()];
        for (name, edge) in graph.edges.iter().enumerate() {
            edge.quota.choices.iter().for_each(|&choice| choices[choice].edges.push(name));
        }
        Self {
            graph,
            choices,
            loads: vec![Load { made: 0, weight: 1 }; graph.edges.len()],
            broken: Vec::new(),
            steps: 0,
            work: 0,
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            best: Vec::new(),
        }
    }

    /// Searches on for about so many nanoseconds, or until a solution has `enough` choices.
    pub(super) fn advance(&mut self, work: u64, enough: usize) {
        let end = self.work + work;
        while self.work < end && self.best.len() < enough {
            self.steps += 1;
            self.work += 2 * self.choices.len() as u64 + 20;
            if let Some(&edge) = self.broken.choose(&mut self.rng) {
                self.take_out_of(edge);
            }
            let Some(choice) = self.least_harmful() else { return };
            self.set(choice, true);
            if self.broken.is_empty() {
                self.best =
                    (0..self.choices.len()).filter(|&own| self.choices[own].is_made).collect();
            }
            for at in 0..self.broken.len() {
                self.loads[self.broken[at]].weight += 1;
                self.update(self.broken[at], |choice| {
                    choice.full += 1;
                    choice.broken += 1;
                });
            }
        }
    }

    fn take_out_of(&mut self, edge: usize) {
        let members = self.graph.edges[edge].quota.choices.iter().copied();
        let worst = members.filter(|&choice| self.choices[choice].is_made).max_by_key(|&choice| {
            let Choice { broken, rests, .. } = self.choices[choice];
            (rests < self.steps, broken, u64::MAX - rests)
        });
        self.set(worst.expect("a broken quota holds a choice"), false);
    }

    fn least_harmful(&self) -> Option<usize> {
        self.graph.possible.iter().filter(|&own| !self.choices[own].is_made).min_by_key(|&own| {
            let Choice { full, rests, .. } = self.choices[own];
            (rests >= self.steps, full, rests)
        })
    }

    fn set(&mut self, choice: usize, is_made: bool) {
        self.choices[choice].is_made = is_made;
        self.choices[choice].rests = self.steps + self.rng.random_range(0..TENURE);
        for at in 0..self.choices[choice].edges.len() {
            let edge = self.choices[choice].edges[at];
            let Load { made, weight } = &mut self.loads[edge];
            let with_it = *made + usize::from(is_made);
            let change = if is_made { *weight } else { weight.wrapping_neg() };
            *made = with_it - usize::from(!is_made);
            let most = self.graph.edges[edge].quota.most;
            if with_it == most {
                self.update(edge, |choice| choice.full = choice.full.wrapping_add(change));
            } else if with_it == most + 1 {
                self.update(edge, |choice| choice.broken = choice.broken.wrapping_add(change));
                match is_made {
                    true => self.broken.push(edge),
                    false => self.broken.retain(|&other| other != edge),
                }
            }
        }
    }

    fn update(&mut self, edge: usize, change: impl Fn(&mut Choice)) {
        let members = &self.graph.edges[edge].quota.choices;
        members.iter().for_each(|&choice| change(&mut self.choices[choice]));
        self.work += 4 + members.len() as u64;
    }
}
