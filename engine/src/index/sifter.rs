//! A stabiliser chain as a number system: an element's digits are its place in each transversal.
//!
//! An element is known by where it takes the base, so sifting needs those few images and never a
//! whole permutation.
//!
//! The numbers depend only on the group and the base, so a checkpoint need record no more. At each
//! level the digit 0 stands for the identity. The other digits follow the rest of the orbit in
//! increasing order, and each stands for the element of its coset whose base images are least.

use std::ops::Range;

use itertools::Itertools;

use crate::group::Perm;
use crate::group::chain::Chain;

/// No group that can be indexed has a longer base.
pub(super) const MAX_LEVELS: usize = 48;

/// A symmetry, as it acts on a group by conjugation.
#[derive(Clone)]
pub(crate) struct Conjugator {
    pub(super) there: Perm,
    pub(super) back: Perm,
}

impl Conjugator {
    pub(super) fn new(there: Perm) -> Self {
        Self { back: there.inverse(), there }
    }

    /// The conjugate of an element that is given as a map on points.
    #[inline(always)]
    pub(super) fn of(&self, element: impl Fn(usize) -> usize) -> impl Fn(usize) -> usize {
        move |point| self.there.image(element(self.back.image(point)))
    }

    #[inline(always)]
    pub(super) fn undo(&self, element: impl Fn(usize) -> usize) -> impl Fn(usize) -> usize {
        move |point| self.back.image(element(self.there.image(point)))
    }
}

/// One element of each coset of a base point's stabiliser.
struct Transversal {
    base: usize,
    /// The digit of each point of the orbit.
    digits: Vec<u32>,
    /// By digit, an element that takes the base point there, and its inverse.
    outward: Vec<Perm>,
    homeward: Vec<Perm>,
}

impl Transversal {
    /// Takes `element` to the least of its coset of the group that `later` span.
    fn least(mut element: Perm, later: &[Self]) -> Perm {
        for level in later {
            let image = |step: &&Perm| element.image(step.image(level.base));
            let step = level.outward.iter().min_by_key(image).expect("an orbit has a point");
            element = step.then(&element);
        }
        element
    }
}

pub(super) struct Sifter {
    degree: usize,
    levels: Vec<Transversal>,
}

impl Sifter {
    pub(super) fn new(chain: Chain) -> Self {
        let mut levels = Vec::new();
        for level in chain.levels.into_iter().rev() {
            let base = level.base();
            let others = level.homeward.into_iter().skip(1);
            let others = others.map(|homeward| Transversal::least(homeward.inverse(), &levels));
            let mut outward = vec![Perm::identity(chain.degree)];
            outward.extend(others.sorted_by_key(|element| element.image(base)));
            let mut digits = vec![0; chain.degree];
            for (element, digit) in outward.iter().zip(0..) {
                digits[element.image(base)] = digit;
            }
            let homeward = outward.iter().map(Perm::inverse).collect();
            levels.insert(0, Transversal { base, digits, outward, homeward });
        }
        Self { degree: chain.degree, levels }
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    /// How many numbers the digits of `levels` make.
    pub(super) fn count(&self, levels: Range<usize>) -> usize {
        self.levels[levels].iter().map(|level| level.outward.len()).product()
    }

    /// The number that the digits of `levels` make, for an element of the group that fixes the base
    /// before them. The first digit is the most significant.
    #[inline]
    pub(super) fn number(&self, levels: Range<usize>, element: impl Fn(usize) -> usize) -> usize {
        let levels = &self.levels[levels];
        let mut images = &mut [0u32; MAX_LEVELS][..levels.len()];
        for (image, level) in images.iter_mut().zip(levels) {
            *image = element(level.base) as u32;
        }
        let mut number = 0;
        for level in levels {
            let (first, rest) = images.split_first_mut().expect("there is an image for each level");
            let digit = level.digits[*first as usize] as usize;
            let homeward = &level.homeward[digit];
            rest.iter_mut().for_each(|image| *image = homeward.image(*image as usize) as u32);
            number = number * level.homeward.len() + digit;
            images = rest;
        }
        number
    }

    /// The element that has this number on `levels`, and zero for each other digit.
    pub(super) fn element(&self, levels: Range<usize>, mut number: usize) -> Perm {
        let mut element = Perm::identity(self.degree);
        for Transversal { outward, .. } in self.levels[levels].iter().rev() {
            element.append(&outward[number % outward.len()]);
            number /= outward.len();
        }
        element
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::group::Cycles;

    #[test]
    fn the_numbers_depend_only_on_the_group_and_the_base() {
        let control = &Control::default();
        let elements = |generators: &[&str]| {
            let generators = generators.iter().map(|text| text.parse::<Cycles>().unwrap());
            let chain = Chain::new(5, &generators.collect_vec(), control).unwrap();
            let sifter = Sifter::new(chain.rebase(&[3, 0, 4, 1, 2], control).unwrap());
            let all = (0..120).map(|number| sifter.element(0..4, number)).collect_vec();
            assert!(all.iter().map(|own| sifter.number(0..4, |p| own.image(p))).eq(0..120));
            all
        };
        assert_eq!(elements(&["(1 2)", "(1 2 3 4 5)"]), elements(&["(2 5 3 4)", "(1 3)", "(4 5)"]));
    }
}
