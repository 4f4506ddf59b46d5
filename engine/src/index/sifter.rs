//! A stabiliser chain as a number system: an element's digits are its place in each transversal.
//!
//! An element is known by where it takes the base, so sifting needs those few images and never a
//! whole permutation.

use std::ops::Range;

use itertools::Itertools;

use crate::group::Perm;
use crate::group::chain::Chain;

/// No group that can be indexed has a longer base.
pub(super) const MAX_LEVELS: usize = 48;

/// A symmetry, as it acts on a group by conjugation.
#[derive(Clone)]
pub(super) struct Conjugator {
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

pub(super) struct Sifter {
    pub(super) chain: Chain,
    base: Vec<usize>,
    /// For each level, the inverses of its homeward elements.
    outward: Vec<Vec<Perm>>,
}

impl Sifter {
    pub(super) fn new(chain: Chain) -> Self {
        let levels = chain.levels.iter();
        let outward =
            levels.clone().map(|l| l.homeward.iter().map(Perm::inverse).collect()).collect();
        Self { base: levels.map(|level| level.base()).collect_vec(), outward, chain }
    }

    pub(super) fn depth(&self) -> usize {
        self.base.len()
    }

    /// How many numbers the digits of `levels` make.
    pub(super) fn count(&self, levels: Range<usize>) -> usize {
        self.outward[levels].iter().map(Vec::len).product()
    }

    /// The number that the digits of `levels` make, for an element that fixes the base before them.
    /// The first digit is the most significant.
    #[inline]
    pub(super) fn number(&self, levels: Range<usize>, element: impl Fn(usize) -> usize) -> usize {
        let mut images = &mut [0u32; MAX_LEVELS][..levels.len()];
        for (image, &point) in images.iter_mut().zip(&self.base[levels.clone()]) {
            *image = element(point) as u32;
        }
        let mut number = 0;
        for level in &self.chain.levels[levels] {
            let (first, rest) = images.split_first_mut().expect("there is an image for each level");
            let digit = level.position(*first as usize).expect("the element is in the group");
            let homeward = &level.homeward[digit];
            rest.iter_mut().for_each(|image| *image = homeward.image(*image as usize) as u32);
            (number, images) = (number * level.orbit.len() + digit, rest);
        }
        number
    }

    /// The element that has this number on `levels`, and zero for each other digit.
    pub(super) fn element(&self, levels: Range<usize>, mut number: usize) -> Perm {
        let mut element = Perm::identity(self.chain.degree);
        for outward in self.outward[levels].iter().rev() {
            element.append(&outward[number % outward.len()]);
            number /= outward.len();
        }
        element
    }
}
