//! An index of a large blur: a product of factors, divided by the symmetries that keep them all.
//!
//! One factor's values are sorted into classes under those symmetries, and each class has a *row*.
//! A state is moved by a symmetry that takes its first value to the least of the class, and the
//! other values, in mixed radix, are then its *column*.

use hashbrown::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Blur, Conjugation, Factor, Frame};
use crate::packed::Layout;

/// The most factors: their sums fill one vector.
pub(crate) const MAX_FACTORS: usize = 4;
/// The most images of a state that are looked up.
const MAX_VIEWS: usize = 12;

/// The values that make up a column, the last the least significant.
pub(crate) type Column = [u16; MAX_FACTORS - 1];

/// A factor with the image of each value under each symmetry.
struct Conjugated {
    factor: Factor,
    images: Vec<Vec<u16>>,
}

pub(crate) struct Product {
    first: Conjugated,
    others: Vec<Conjugated>,
    /// For each of the first factor's values, its row and a symmetry that takes it there.
    places: Vec<(u16, u16)>,
    /// The least value of each row.
    leaders: Vec<u16>,
    moves: usize,
    layout: Layout,
    /// The first fact of each slot. A fact is a code in a slot.
    facts: Vec<u32>,
    /// For each image of a state that is worth looking up, what each fact adds to its sums.
    views: Vec<Vec<[u32; MAX_FACTORS]>>,
}

impl Product {
    /// The product of `blurs`, unless they are too many or one is too large for a factor.
    pub(crate) fn new(frame: &Frame<'_>, blurs: &[Blur]) -> Option<Self> {
        let number = |blur: &Blur| Factor::new(frame.puzzle, &frame.moves, blur.clone());
        let factors: Vec<Factor> = blurs.par_iter().map(number).collect::<Option<_>>()?;
        let images = |s: &Conjugation| factors.iter().map(|f| f.conjugates(&s.moves)).collect();
        let images: Vec<Option<Vec<_>>> = frame.symmetries.par_iter().map(images).collect();
        let kept = frame.symmetries.iter().zip(&images).filter(|pair| pair.1.is_some());
        let kept = kept.map(|pair| pair.0).collect_vec();
        let conjugated = factors.into_iter().enumerate().map(|(at, factor)| Conjugated {
            factor,
            images: images.iter().flatten().map(|s| s[at].clone()).collect(),
        });
        let mut others = conjugated.collect_vec();
        let share = |own: &Conjugated| (own.leaders().len() << 20) / own.factor.size();
        let first = others.remove(others.iter().map(share).position_min()?);
        if others.len() >= MAX_FACTORS {
            return None;
        }

        let leaders = first.leaders();
        let place = |value| {
            let (leader, symmetry) = first.images.iter().map(|s| s[value]).zip(0..).min()?;
            Some((leaders.binary_search(&leader).ok()? as u16, symmetry))
        };
        let places = (0..first.factor.size()).map(place).collect::<Option<_>>()?;
        let core = frame.puzzle.core();
        let codes = (0..core.len()).map(|slot| core.part(slot).codes());
        let facts =
            codes.scan(0, |next, codes| Some(std::mem::replace(next, *next + codes))).collect();
        let views = views(frame, &kept, &[&first].into_iter().chain(&others).collect_vec());
        let (moves, layout) = (frame.moves.len(), frame.puzzle.layout().clone());
        Some(Self { first, others, places, leaders, moves, layout, facts, views })
    }

    pub(crate) fn rows(&self) -> usize {
        self.leaders.len()
    }

    pub(crate) fn columns(&self) -> usize {
        self.others.iter().map(|other| other.factor.size()).product()
    }

    pub(crate) fn moves(&self) -> usize {
        self.moves
    }

    pub(crate) fn views(&self) -> usize {
        self.views.len()
    }

    /// The row and column of one image of a reachable state. The goal has the first of each.
    #[inline(always)]
    pub(crate) fn locate(&self, view: usize, key: &[u64]) -> (usize, usize) {
        let (weights, mut sums) = (&self.views[view][..], [0u32; MAX_FACTORS]);
        for (code, first) in self.layout.unpack(key).zip(&self.facts) {
            let weight = &weights[(first + code) as usize];
            sums = std::array::from_fn(|lane| sums[lane].wrapping_add(weight[lane]));
        }
        let (row, symmetry) = self.places[self.first.factor.value(sums[0])];
        let column = self.others.iter().zip(&sums[1..]).fold(0, |column, (other, &sum)| {
            let value = other.images[usize::from(symmetry)][other.factor.value(sum)];
            column * other.factor.size() + usize::from(value)
        });
        (row.into(), column)
    }

    pub(crate) fn split(&self, mut column: usize) -> Column {
        let mut values = Column::default();
        for (value, other) in values.iter_mut().zip(&self.others).rev() {
            let size = other.factor.size();
            (*value, column) = ((column % size) as u16, column / size);
        }
        values
    }

    /// Passes `visit` the row that a move leads to from `row`, and where it takes `columns`.
    ///
    /// If symmetries fix the new row's leader, a state has several columns there, and each is given.
    pub(crate) fn step(
        &self,
        row: usize,
        m: usize,
        columns: &[Column],
        mut visit: impl FnMut(usize, &[usize]),
    ) {
        let value = usize::from(self.first.factor.edges(m)[usize::from(self.leaders[row])]);
        let row = usize::from(self.places[value].0);
        let mut images = vec![0; columns.len()];
        for symmetry in self.first.images.iter().positions(|s| s[value] == self.leaders[row]) {
            images.fill(0);
            for (at, Conjugated { factor, images: conjugates }) in self.others.iter().enumerate() {
                let (edges, conjugates) = (factor.edges(m), &conjugates[symmetry][..]);
                for (image, column) in images.iter_mut().zip(columns) {
                    let value = conjugates[usize::from(edges[usize::from(column[at])])];
                    *image = *image * factor.size() + usize::from(value);
                }
            }
            visit(row, &images);
        }
    }

    /// The sizes of the factors and the number of symmetries, in words.
    pub(crate) fn describe(&self) -> String {
        let sizes = [&self.first].into_iter().chain(&self.others).map(|own| own.factor.size());
        format!("{} cosets, under {} symmetries", sizes.format(" × "), self.first.images.len())
    }
}

impl Conjugated {
    fn leaders(&self) -> Vec<u16> {
        let leads = |&value: &u16| self.images.iter().all(|s| s[usize::from(value)] >= value);
        (0..self.factor.size() as u16).filter(leads).collect()
    }
}

/// The weights of one symmetry from each coset of those `kept`, with and without inversion.
fn views(
    frame: &Frame<'_>,
    kept: &[&Conjugation],
    factors: &[&Conjugated],
) -> Vec<Vec<[u32; MAX_FACTORS]>> {
    let (puzzle, core, goal) = (frame.puzzle, frame.puzzle.core(), frame.puzzle.goal_codes());
    let mut covered = HashSet::new();
    let fresh = frame.symmetries.iter().filter(|symmetry| {
        let fresh = !covered.contains(&symmetry.moves);
        covered.extend(kept.iter().map(|next| symmetry.then(next)));
        fresh
    });
    let view = |(own, invert): (&Conjugation, bool)| {
        let weights = |fact| {
            let (slot, code) = if invert { core.inversion(&goal)(&fact) } else { fact };
            let (slot, code) = own.symmetry.image(core, slot, code);
            let weight = |own: &&Conjugated| own.factor.weight(puzzle, slot, code);
            std::array::from_fn(|lane| factors.get(lane).map_or(0, weight))
        };
        core.facts().map(weights).collect()
    };
    let sides = [false, true].into_iter().take(1 + usize::from(frame.invert));
    fresh.cartesian_product(sides).take(MAX_VIEWS).map(view).collect()
}
