//! A graph's automorphism group, as the base and strong generators that the search leaves.
//!
//! Orbits here run to thousands of vertices, so transversals are kept as Schreier trees.

use hashbrown::HashSet;
use num_bigint::BigUint;

use crate::group::Perm;

#[derive(Clone, Debug)]
pub(crate) struct Automorphisms {
    degree: usize,
    /// Those of each level come after those of the levels that fix its base point.
    generators: Vec<Perm>,
    /// The last base point first: the orbit of each under the stabiliser of those before it.
    levels: Vec<Vec<Branch>>,
}

/// A vertex of an orbit. Unless it is the base point, `generator` takes the one at `parent` to it.
#[derive(Clone, Copy, Debug)]
struct Branch {
    vertex: usize,
    parent: usize,
    generator: usize,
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
        let mut orbit = vec![Branch { vertex: base as usize, parent: 0, generator: 0 }];
        let mut seen = HashSet::<usize>::from_iter([base as usize]);
        let mut parent = 0;
        while let Some(&Branch { vertex: from, .. }) = orbit.get(parent) {
            let images = self.generators.iter().map(|g| g.image(from)).enumerate();
            let new = images.filter(|&(_, vertex)| vertex != from && seen.insert(vertex));
            orbit.extend(new.map(|(generator, vertex)| Branch { vertex, parent, generator }));
            parent += 1;
        }
        self.levels.push(orbit);
    }

    pub(crate) fn generators(&self) -> &[Perm] {
        &self.generators
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(Vec::len).product()
    }

    /// Whether some element does to the first vertices what `wanted` does. Those must be all the
    /// vertices of the least colour, with which the base starts.
    pub(crate) fn extends(&self, wanted: &Perm) -> bool {
        let leading = wanted.degree();
        let mut element = Perm::identity(leading);
        for orbit in self.levels.iter().rev().filter(|orbit| orbit[0].vertex < leading) {
            let target = wanted.image(orbit[0].vertex);
            let arrives = |branch: &Branch| element.image(branch.vertex) == target;
            let Some(mut at) = orbit.iter().position(arrives) else { return false };
            while at != 0 {
                let step = &self.generators[orbit[at].generator];
                element = Perm::trusted((0..leading).map(|v| element.image(step.image(v)) as u32));
                at = orbit[at].parent;
            }
        }
        element == *wanted
    }

    /// The element that takes the base to the vertices with the least `labels`, point by point.
    pub(crate) fn least(&self, labels: &Perm) -> Perm {
        let mut element = Perm::identity(self.degree);
        for orbit in self.levels.iter().rev() {
            let label = |&at: &usize| labels.image(element.image(orbit[at].vertex));
            let mut at = (0..orbit.len()).min_by_key(label).unwrap_or(0);
            while at != 0 {
                element = self.generators[orbit[at].generator].then(&element);
                at = orbit[at].parent;
            }
        }
        element
    }
}
