//! A graph's automorphism group, as the base and strong generators that the search leaves.
//!
//! Orbits here run to thousands of vertices, so transversals are kept as Schreier trees.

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

    /// Puts `base` before the other base points, once the generators give all of its orbit.
    pub(super) fn add_level(&mut self, base: u32) {
        // Most generators fix most vertices, and those images need no look-up.
        let orbit = Orbit::new(base as usize).whole(|&vertex| {
            self.generators.iter().map(move |g| Some(g.image(vertex)).filter(|&to| to != vertex))
        });
        self.levels.push(orbit);
    }

    pub(crate) fn generators(&self) -> &[Perm] {
        &self.generators
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(Orbit::len).product()
    }

    /// Whether some element does to the first vertices what `wanted` does. Those must be all the
    /// vertices of the least colour, with which the base starts.
    pub(crate) fn extends(&self, wanted: &Perm) -> bool {
        let leading = wanted.degree();
        let mut element = Perm::identity(leading);
        for orbit in self.levels.iter().rev().filter(|orbit| orbit.points()[0] < leading) {
            let target = wanted.image(orbit.points()[0]);
            let arrives = |&vertex: &usize| element.image(vertex) == target;
            let Some(at) = orbit.points().iter().position(arrives) else { return false };
            for generator in orbit.path_reversed(at) {
                let step = &self.generators[generator];
                element = Perm::trusted((0..leading).map(|v| element.image(step.image(v)) as u32));
            }
        }
        element == *wanted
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
