//! Says why no element takes one colouring to another, as narrowly as it can.
//!
//! The parities and total twists are tried first, in the larger group that has every orbit a giant.
//! Then each feature is blanked in turn, and stays blank if the rest still clash.

use std::hash::Hash;
use std::ops::Range;

use itertools::Itertools;

use super::backtrack::Backtrack;
use super::quotient::{Factor, Quotient};
use super::wreath::Wreath;
use super::{Group, Stabiliser};
use crate::{Control, Stop};

/// Why a colouring is outside an orbit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// This point differs, and no element moves it.
    Fixed(usize),
    /// The piece at this point is not one that its orbit has, or is one too many.
    Stranger(usize),
    /// These features cannot all be as they are, though any fewer can. Each comes with a point of
    /// its orbit.
    Clash(Vec<(Feature, usize)>),
}

/// Something that can be seen of an orbit of pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Feature {
    Parity,
    TotalTwist,
    Arrangement,
}

impl<C: Copy + Ord + Hash> Stabiliser<'_, C> {
    /// What keeps the stabilised colouring from `target`, if anything does.
    pub(crate) fn obstacle(
        &self,
        target: &[C],
        control: &Control,
    ) -> Result<Option<Obstacle>, Stop> {
        if self.transporter(target, control)?.is_some() {
            return Ok(None);
        }
        let Group { generators, quotient, .. } = self.group;
        let orbits = quotient.factors.iter().map(|factor| factor.orbit.clone()).collect_vec();
        let summed = Quotient::new(quotient.degree(), orbits, &vec![true; quotient.factors.len()]);
        let envelope = Group::over(summed, generators.clone(), control)?;
        let loose = envelope.stabiliser(&self.colours, control)?;
        let strictest = if loose.transporter(target, control)?.is_none() { &loose } else { self };
        strictest.narrow(target, control).map(Some)
    }

    fn narrow(&self, target: &[C], control: &Control) -> Result<Obstacle, Stop> {
        let factors = &self.group.quotient.factors;
        let chain = &self.group.chain;
        let theirs = match self.matchings(target) {
            Ok(matchings) => self.reduce(&matchings),
            Err(obstacle) => return Ok(obstacle),
        };
        let unmoved = factors.iter().map(|factor| Wreath::identity(&factor.orbit));
        let mut pair = [self.reduce(&unmoved.collect_vec()), theirs];
        let mut needed = Vec::new();
        for factor in factors {
            for (feature, points) in features(factor) {
                let mut blanked = pair.clone();
                blanked.iter_mut().for_each(|colours| colours[points.clone()].fill(0));
                let [ours, theirs] = &blanked;
                let clash = blanked == pair
                    || Backtrack::new(chain, ours.clone(), control)?
                        .transport(theirs, control)?
                        .is_none();
                if clash {
                    pair = blanked;
                } else {
                    needed.push((feature, factor.orbit.copies[0][0] as usize));
                }
            }
        }
        Ok(Obstacle::Clash(needed))
    }
}

fn features(factor: &Factor) -> Vec<(Feature, Range<usize>)> {
    if factor.giant {
        vec![(Feature::Parity, factor.parity()), (Feature::TotalTwist, factor.ring())]
    } else {
        vec![(Feature::Arrangement, factor.points.clone())]
    }
}
