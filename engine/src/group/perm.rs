//! Permutations as lists. They act from the right: `a.then(&b)` does `a` first.

use std::fmt;
use std::str::FromStr;

use bitvec::bitvec;
use petgraph::unionfind::UnionFind;

use super::Cycles;

/// Why a list or a text is not a permutation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PermError {
    /// A number occurs twice. It is given as it was written.
    #[error("{0} occurs twice in one permutation")]
    Repeated(usize),
    /// A number is out of range. All three are given as they would be written.
    #[error("{found} is out of range: expected {first} to {last}")]
    #[non_exhaustive]
    OutOfRange {
        /// The number.
        found: String,
        /// The least allowed.
        first: usize,
        /// The greatest allowed.
        last: usize,
    },
    /// A text breaks the cycle notation.
    #[error("expected {expected} in cycle notation such as (1 2 3)(4 5), found {found}")]
    #[non_exhaustive]
    Syntax {
        /// What would have been right.
        expected: &'static str,
        /// What stood there.
        found: String,
    },
}

/// A permutation of `0..degree` as a "goes to" list. Points past the degree are fixed.
///
/// Equality compares the lists, so permutations of different degrees differ.
///
/// ```
/// use orbitry_engine::group::Perm;
///
/// let (a, b): (Perm, Perm) = ("(1 2 3)".parse()?, "(1 2)".parse()?);
/// assert_eq!(a.image(0), 1);
/// assert_eq!(a.then(&b).to_string(), "(2 3)");
/// # Ok::<(), orbitry_engine::group::PermError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Perm(Box<[u32]>);

impl Perm {
    /// The most points that a permutation acts on.
    pub const MAX_DEGREE: usize = 1 << 20;

    /// The permutation that sends point `i` to `images[i]`.
    ///
    /// # Errors
    /// The list does not hold each of its positions once.
    pub fn new(images: impl IntoIterator<Item = usize>) -> Result<Self, PermError> {
        let images: Vec<usize> = images.into_iter().collect();
        let degree = images.len().min(Self::MAX_DEGREE);
        let mut seen = bitvec![0; degree];
        for &image in &images {
            if image >= degree {
                let found = image.to_string();
                return Err(PermError::OutOfRange { found, first: 0, last: degree - 1 });
            } else if seen.replace(image, true) {
                return Err(PermError::Repeated(image));
            }
        }
        Ok(Self::trusted(images.into_iter().map(|image| image as u32)))
    }

    /// From images that are known to be a permutation.
    pub(crate) fn trusted(images: impl IntoIterator<Item = u32>) -> Self {
        Self(images.into_iter().collect())
    }

    /// The permutation that fixes each of `degree` points.
    pub fn identity(degree: usize) -> Self {
        Self::trusted(0..degree as u32)
    }

    /// The length of the list.
    pub fn degree(&self) -> usize {
        self.0.len()
    }

    /// Where `point` goes.
    #[inline]
    pub fn image(&self, point: usize) -> usize {
        self.0.get(point).map_or(point, |&image| image as usize)
    }

    /// Whether every point is fixed.
    pub fn is_identity(&self) -> bool {
        self.0.iter().zip(0..).all(|(&image, point)| image == point)
    }

    /// The permutation that does `self` and then `next`.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        let degree = self.degree().max(next.degree());
        Self::trusted((0..degree).map(|point| next.image(self.image(point)) as u32))
    }

    /// The image of each point.
    #[inline]
    pub(crate) fn images(&self) -> &[u32] {
        &self.0
    }

    /// Follows this permutation, in place, by one of the same degree.
    pub(crate) fn append(&mut self, next: &Self) {
        self.0.iter_mut().for_each(|image| *image = next.0[*image as usize]);
    }

    /// Precedes this permutation, in place, by a sparse one.
    pub(crate) fn prepend(&mut self, first: &Cycles) {
        for (&a, &b) in first.iter().flat_map(|cycle| cycle.iter().zip(&cycle[1..])) {
            self.0.swap(a, b);
        }
    }

    /// Moves each of `items` to the image of its position.
    ///
    /// # Panics
    /// If a point moves to or from a position past the end of `items`.
    pub fn permute<T: Clone>(&self, items: &[T]) -> Vec<T> {
        let mut moved = items.to_vec();
        items.iter().enumerate().for_each(|(point, item)| moved[self.image(point)] = item.clone());
        moved
    }

    /// The same for as many `items` as points, into a list of that length.
    #[inline]
    pub(crate) fn permute_into<T: Copy>(&self, items: &[T], moved: &mut [T]) {
        self.0.iter().zip(items).for_each(|(&image, &item)| moved[image as usize] = item);
    }

    /// Joins the class of each point to that of its image.
    pub(crate) fn join(&self, classes: &mut UnionFind<usize>) {
        for point in 0..self.degree() {
            classes.union(point, self.image(point));
        }
    }

    /// The permutation that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut images = vec![0; self.degree()];
        for (&image, point) in self.0.iter().zip(0..) {
            images[image as usize] = point;
        }
        Self(images.into())
    }

    /// The cycles of the points that move.
    pub fn cycles(&self) -> Cycles {
        let mut seen = bitvec![0; self.degree()];
        let moved = (0..self.degree()).filter(|&point| self.image(point) != point);
        let cycles = moved.map(|start| {
            let orbit = std::iter::successors(Some(start), |&point| Some(self.image(point)));
            orbit.take_while(|&point| !seen.replace(point, true)).collect()
        });
        Cycles::trusted(cycles)
    }
}

impl FromStr for Perm {
    type Err = PermError;

    /// Reads cycle notation, which counts from 1. The degree is the highest point named.
    fn from_str(text: &str) -> Result<Self, PermError> {
        Ok(text.parse::<Cycles>()?.to_perm(0))
    }
}

impl fmt::Display for Perm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cycles().fmt(f)
    }
}

impl fmt::Debug for Perm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A permutation as a "comes from" list: `new[i] = old[sources[i]]`.
///
/// The same list read as a [`Perm`] is the inverse, so the two have different types.
///
/// ```
/// use orbitry_engine::group::{Gather, Perm};
///
/// assert_eq!(Perm::from(Gather::new([1, 2, 0])?).to_string(), "(1 3 2)");
/// # Ok::<(), orbitry_engine::group::PermError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gather(Perm);

impl Gather {
    /// The permutation that fills slot `i` from slot `sources[i]`.
    ///
    /// # Errors
    /// The list does not hold each of its positions once.
    pub fn new(sources: impl IntoIterator<Item = usize>) -> Result<Self, PermError> {
        Perm::new(sources).map(Self)
    }
}

impl From<Gather> for Perm {
    fn from(gather: Gather) -> Self {
        gather.0.inverse()
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    fn random(rng: &mut StdRng) -> Perm {
        let mut images: Vec<usize> = (0..9).collect();
        images.shuffle(rng);
        Perm::new(images).unwrap()
    }

    #[test]
    fn permutations_form_a_group_acting_from_the_right() {
        let rng = &mut StdRng::seed_from_u64(1);
        for _ in 0..100 {
            let (a, b, c) = (random(rng), random(rng), random(rng));
            assert_eq!(a.then(&b).then(&c), a.then(&b.then(&c)));
            assert_eq!(a.then(&b).image(3), b.image(a.image(3)));
            assert!(a.then(&a.inverse()).is_identity());
            assert_eq!(a.to_string().parse::<Cycles>().unwrap().to_perm(9), a);
        }
    }

    #[test]
    fn a_list_must_hold_each_position_once() {
        assert_eq!(Perm::new([0, 0]), Err(PermError::Repeated(0)));
        assert_eq!(
            Perm::new([1, 2]).unwrap_err().to_string(),
            "2 is out of range: expected 0 to 1"
        );
        assert!(Perm::new([]).unwrap().is_identity());
    }
}
