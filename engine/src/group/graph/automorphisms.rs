//! A graph's automorphism group, as the base and strong generators that the search leaves.
//!
//! Orbits here run to thousands of vertices, so transversals are kept as Schreier trees.

use std::cell::Cell;

use num_bigint::BigUint;

use crate::Orbit;
use crate::group::Perm;

#[derive(Clone, Debug)]
pub(crate) struct Automorphisms {
    degree: usize,
    /// Those of each level come after those of the levels that fix its base point.
    generators: Vec<Perm>,
    /// The last base point first: the orbit of each under the stabiliser of those before it.
    levels: Vec<Orbit<usize>>,
}

impl Automorphisms {
    pub(super) fn new(degree: usize) -> Self {
        Self { degree, generators: Vec::new(), levels: Vec::new() }
    }

    pub(super) fn add_generator(&mut self, generator: Perm) {
        self.generators.push(generator);
    }

    /// Puts `base` before the other base points, once the generators give all of its orbit, which lies
    /// in a cell of so many vertices.
    pub(super) fn add_level(&mut self, base: u32, cell: usize) {
        self.levels.push(orbits(vec![base as usize], self.generators.iter(), self.degree, cell));
    }

    pub(crate) fn degree(&self) -> usize {
        self.degree
    }

    pub(crate) fn generators(&self) -> &[Perm] {
        &self.generators
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(Orbit::len).product()
    }

    /// An element that does to the first vertices what `wanted` does. Those must be all the vertices
    /// of the least colour, with which the base starts.
    pub(crate) fn extension(&self, wanted: &Perm) -> Option<Perm> {
        let leading = wanted.degree();
        let mut element = Perm::identity(self.degree);
        for orbit in self.levels.iter().rev().filter(|orbit| orbit.points()[0] < leading) {
            let target = wanted.image(orbit.points()[0]);
            let arrives = |&vertex: &usize| element.image(vertex) == target;
            for generator in orbit.path_reversed(orbit.points().iter().position(arrives)?) {
                element = self.generators[generator].then(&element);
            }
        }
        element.images().starts_with(wanted.images()).then_some(element)
    }

    /// The element that takes the base to the vertices with the least `labels`, point by point.
    pub(crate) fn least(&self, labels: &Perm) -> Perm {
        let mut element = Perm::identity(self.degree);
        for orbit in self.levels.iter().rev() {
            let label = |&at: &usize| labels.image(element.image(orbit.points()[at]));
            let at = (0..orbit.len()).min_by_key(label).unwrap_or(0);
            for generator in orbit.path_reversed(at) {
                element = self.generators[generator].then(&element);
            }
        }
        element
    }
}

/// The orbits of some `roots` among `degree` vertices, which are known to have at `most` so many.
///
/// Hundreds of generators may each give an image of each vertex, so only the new images are hashed.
pub(super) fn orbits<'a>(
    roots: Vec<usize>,
    generators: impl Iterator<Item = &'a Perm> + Clone,
    degree: usize,
    most: usize,
) -> Orbit<usize> {
    let seen = &vec![Cell::new(false); degree];
    Orbit::of_all(roots).nearest(most, |&vertex| {
        generators
            .clone()
            .map(move |own| Some(own.image(vertex)).filter(|&to| !seen[to].replace(true)))
    })
}
