//! A weight for each pair of points, which the group keeps.
//!
//! The orbits on pairs are the *orbitals*. Two edges of a graph are equal, touch or are apart; two beads of
//! a necklace are some distance apart. With a random weight for each orbital, the sum of a point's weights
//! to the coloured points is its *score*, and points with different scores are not alike.

use petgraph::unionfind::UnionFind;

use crate::group::{Group, mix};
use crate::{Control, Stop};

pub(super) struct Orbitals {
    degree: usize,
    weights: Vec<u32>,
}

impl Orbitals {
    pub(super) fn new(group: &Group, control: &Control) -> Result<Self, Stop> {
        let degree = group.degree();
        let pair = |a: usize, b: usize| (a * degree + b) as u32;
        let mut orbitals = UnionFind::new(degree * degree);
        for generator in group.generators() {
            control.check()?;
            let perm = generator.to_perm(degree);
            for (point, image) in generator.arrows() {
                for other in 0..degree {
                    orbitals.union(pair(point, other), pair(image, perm.image(other)));
                    orbitals.union(pair(other, point), pair(perm.image(other), image));
                }
            }
        }
        // They are small, so that the point with the highest score tends to keep it.
        let weight = |orbital: u32| u32::from(mix(orbital.into(), 0) as u16);
        Ok(Self { degree, weights: orbitals.into_labeling().into_iter().map(weight).collect() })
    }

    /// The weight from `point` to each point.
    #[inline]
    pub(super) fn from(&self, point: u16) -> &[u32] {
        &self.weights[usize::from(point) * self.degree..][..self.degree]
    }

    /// Stirs the marks of some `points` into each other's, by their weights.
    pub(super) fn refine(&self, points: &[u16], marks: &[u32]) -> Vec<u32> {
        let refined = |&point: &u16| {
            let weights = self.from(point);
            let terms = points
                .iter()
                .zip(marks)
                .map(|(&other, mark)| mark.wrapping_mul(weights[usize::from(other)]));
            stir(terms.fold(0, u32::wrapping_add))
        };
        points.iter().map(refined).collect()
    }
}

/// Makes a mark of a sum, so that sums of marks are seldom equal by chance.
#[inline]
pub(super) fn stir(sum: u32) -> u32 {
    let product = (sum ^ sum >> 15).wrapping_mul(0x9e37_79b1);
    (product ^ product >> 13).wrapping_mul(0x85eb_ca6b) ^ product >> 16
}
