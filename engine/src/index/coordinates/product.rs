//! An index of a large abstraction: a product of coordinates, reduced by the symmetries that keep it.
//!
//! The first coordinate's values are sorted into classes under those symmetries, and each class has
//! a *row*. A state is moved by a symmetry that takes its first value to the least of the class, and
//! the other values, in mixed radix, are then its *column*. The second coordinate may have a
//! [partner](super::partner), and then symmetries that exchange the two count as well.
//!
//! Say that the coordinates have 5, 4 and 3 values, and a mirror exchanges the first's 1 with 2, and
//! 3 with 4. The rows are {0}, {1, 2} and {3, 4}. If the mirror takes the state (4, 1, 0) to
//! (3, 2, 1), its place is row 2 and column 2 × 3 + 1 = 7.

use std::ops::Range;

use hashbrown::HashSet;
use itertools::{Itertools, iproduct};
use smallvec::SmallVec;

use super::lookup::{Lookup, MAX_COORDINATES, Side, Values};
use super::partner::Partner;
use super::{Abstraction, Conjugation, Coordinate, StateSpace};
use crate::packed::prefetch;
use crate::parallel;

/// The most images of a state that are looked up.
const MAX_LOOKUPS: usize = 12;

/// Where an abstract state stands in a product.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) row: u16,
    /// The symmetry that leads there.
    symmetry: u16,
    pub(crate) column: usize,
}

/// How a coordinate's value after a symmetry follows from the values before it.
struct Image {
    /// The coordinate that it comes from: itself or its partner.
    lane: usize,
    values: Vec<u16>,
}

/// The class of one of the first coordinate's values, and a symmetry that takes it to the least there.
#[derive(Clone, Copy)]
struct Class {
    row: u16,
    symmetry: u16,
}

pub(crate) struct Product {
    coordinates: Vec<Coordinate>,
    partner: Option<Partner>,
    /// For each coordinate but a partner, its image under each symmetry.
    images: Vec<Vec<Image>>,
    /// The position of each of those symmetries in the space.
    kept: Vec<usize>,
    classes: Vec<Class>,
    /// The least value of each row.
    representatives: Vec<u16>,
    moves: usize,
    /// The preimages in a lane that has no coordinate.
    idle: Vec<u16>,
    /// The regular lookups, and then a dual one for each if states have inverses.
    lookups: Vec<Lookup>,
    /// For each regular lookup, the position of the move that undoes what each searched move does
    /// to its image of the state.
    conjugates: Vec<Vec<u16>>,
}

impl Product {
    /// The product of `abstractions`, unless they are too many or one is too large for a coordinate.
    /// If the last is the partner of the second, the first has the rows.
    pub(crate) fn new(space: &StateSpace<'_>, abstractions: &[Abstraction]) -> Option<Self> {
        if abstractions.len() > MAX_COORDINATES {
            return None;
        }
        let number = |own: &Abstraction| Coordinate::new(space.puzzle, &space.moves, own.clone());
        let mut coordinates = parallel::try_map(abstractions, |own| number(own).ok_or(())).ok()?;
        let partner = Partner::new(space.puzzle, &coordinates);
        let conjugate = |(at, by)| Some((at, images(&coordinates, partner.is_some(), by)?));
        let conjugates = parallel::map(space.symmetries.iter().enumerate(), conjugate);
        let (kept, by_symmetry): (Vec<_>, Vec<_>) = conjugates.into_iter().flatten().unzip();
        let mut images = transpose(by_symmetry, coordinates.len() - usize::from(partner.is_some()));
        if partner.is_none() {
            put_most_reduced_first(&mut coordinates, &mut images)?;
        }

        let representatives = representatives(&images[0]);
        let class = |value| {
            let (least, symmetry) = images[0].iter().map(|s| s.values[value]).zip(0..).min()?;
            Some(Class { row: representatives.binary_search(&least).ok()? as u16, symmetry })
        };
        let classes = (0..coordinates[0].size()).map(class).collect::<Option<_>>()?;

        let sides: &[_] =
            if space.invert { &[Side::Regular, Side::Dual] } else { &[Side::Regular] };
        let chosen = transversal(space, &kept, MAX_LOOKUPS / sides.len());
        let lookups = iproduct!(sides, &chosen)
            .map(|(&side, by)| Lookup::new(space, side, &by.symmetry, &coordinates))
            .collect();
        let undoing = |by: &&Conjugation| space.inverses.iter().map(|&m| by.moves[m]).collect();
        Some(Self {
            coordinates,
            partner,
            images,
            kept,
            classes,
            representatives,
            moves: space.moves.len(),
            idle: vec![0; space.moves.len()],
            lookups,
            conjugates: chosen.iter().map(undoing).collect(),
        })
    }

    #[cfg(test)]
    pub(crate) fn has_partner(&self) -> bool {
        self.partner.is_some()
    }

    pub(crate) fn rows(&self) -> usize {
        self.representatives.len()
    }

    pub(crate) fn columns(&self) -> usize {
        self.coordinates[1..self.images.len()].iter().map(Coordinate::size).product()
    }

    pub(crate) fn moves(&self) -> usize {
        self.moves
    }

    pub(super) fn coordinates(&self) -> &[Coordinate] {
        &self.coordinates
    }

    pub(super) fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// The entries in the tables of moves and of symmetries.
    pub(super) fn entries(&self) -> usize {
        self.coordinates.iter().map(Coordinate::size).sum::<usize>()
            * (self.moves + self.kept.len())
    }

    /// The symmetries that fix a row.
    pub(super) fn stabiliser(&self, row: usize) -> Vec<u16> {
        let least = self.representatives[row];
        let fixing = self.images[0].iter().positions(|own| own.values[usize::from(least)] == least);
        fixing.map(|symmetry| symmetry as u16).collect()
    }

    pub(crate) fn lookups(&self) -> Range<usize> {
        0..self.lookups.len()
    }

    /// The lookups of a state's images under symmetries. A move does a move to those.
    pub(crate) fn regular_lookups(&self) -> Range<usize> {
        0..self.conjugates.len()
    }

    /// The lookups of the images of its inverse.
    pub(crate) fn dual_lookups(&self) -> Range<usize> {
        self.conjugates.len()..self.lookups.len()
    }

    /// For each searched move, a bit for each regular lookup in which it fixes the abstract goal.
    pub(crate) fn fixing_lookups(&self) -> Vec<u16> {
        let mut fixing = vec![0; self.conjugates[0].len()];
        let (mut values, mut places) = Default::default();
        for lookup in self.regular_lookups() {
            self.follow(
                lookup,
                &[Values::default()],
                (0..fixing.len()).map(|m| (0, m)),
                &mut values,
            );
            self.locate(&values, &mut places);
            for (bits, place) in fixing.iter_mut().zip(&places) {
                *bits |= u16::from(place.row == 0 && place.column == 0) << lookup;
            }
        }
        fixing
    }

    /// Fills `out` with a lookup's values of the `chosen` among `keys`, which must be reachable.
    pub(crate) fn values(
        &self,
        lookup: usize,
        keys: &[u64],
        chosen: &[u32],
        out: &mut Vec<Values>,
    ) {
        self.lookups[lookup].values(&self.coordinates, keys, chosen, out);
    }

    /// Replaces `places` by those of some `values`. The goal has the first row and column.
    ///
    /// Each loop here reads one table, so that its cache misses overlap.
    pub(crate) fn locate(&self, values: &[Values], places: &mut Vec<Place>) {
        let classes = &self.classes[..];
        places.clear();
        places.extend(values.iter().map(|own| {
            let Class { row, symmetry } = classes[usize::from(own[0])];
            Place { row, symmetry, column: 0 }
        }));
        for images in &self.images[1..] {
            for (place, own) in places.iter_mut().zip(values) {
                let Image { lane, values } = &images[usize::from(place.symmetry)];
                let value = values[usize::from(own[lane % MAX_COORDINATES])];
                place.column = place.column * values.len() + usize::from(value);
            }
        }
    }

    /// Replaces `values` by those that a regular lookup has for some `children`. Each is the position
    /// of a parent, whose values are given, and that of a searched move.
    #[inline]
    pub(crate) fn follow(
        &self,
        lookup: usize,
        parents: &[Values],
        children: impl Iterator<Item = (usize, usize)>,
        values: &mut Vec<Values>,
    ) {
        let conjugates = &self.conjugates[lookup][..];
        let moves = self.moves;
        let tables: [&[u16]; MAX_COORDINATES] = std::array::from_fn(|lane| {
            self.coordinates.get(lane).map_or(&self.idle[..], Coordinate::preimages)
        });
        for own in parents {
            tables
                .iter()
                .zip(own)
                .for_each(|(table, &value)| prefetch(&table[usize::from(value) * moves]));
        }
        values.clear();
        values.extend(children.map(|(parent, m)| {
            let (own, back) = (parents[parent], usize::from(conjugates[m]));
            std::array::from_fn(|lane| tables[lane][usize::from(own[lane]) * moves + back])
        }));
    }

    /// The values of some columns of a row.
    pub(crate) fn split(&self, row: usize, columns: &[usize]) -> Vec<Values> {
        let split = |&column: &usize| {
            let mut values = [self.representatives[row]; MAX_COORDINATES];
            let mut rest = column;
            for lane in (1..self.images.len()).rev() {
                let size = self.coordinates[lane].size();
                values[lane] = (rest % size) as u16;
                rest /= size;
            }
            values
        };
        let mut values = columns.iter().map(split).collect_vec();
        if let Some(partner) = &self.partner {
            let of = partner.given(&self.coordinates, self.representatives[row]);
            values.iter_mut().for_each(|own| own[self.images.len()] = of(own[1]));
        }
        values
    }

    /// Passes `visit` the row that a move leads to from `row`, and the columns that `states` get.
    ///
    /// They pass through `columns`. If symmetries fix the new row's representative, a state has several columns there, and each
    /// is given.
    pub(crate) fn step<'a>(
        &'a self,
        row: usize,
        m: usize,
        states: &[Values],
        columns: &mut Vec<u64>,
        mut visit: impl FnMut(usize, &[u64]),
    ) {
        let from = usize::from(self.representatives[row]);
        let value = usize::from(self.coordinates[0].move_table(m)[from]);
        let row = usize::from(self.classes[value].row);
        let reduces = |image: &Image| image.values[value] == self.representatives[row];
        for symmetry in self.images[0].iter().positions(reduces) {
            let moved = |own: &'a Coordinate| {
                let table = own.move_table(m);
                move |value| table[usize::from(value)]
            };
            columns.clear();
            self.push_columns(0, states, symmetry, moved, columns);
            visit(row, columns);
        }
    }

    /// Appends to `ranks` the places of some `states` of a row, counted row by row, once each value
    /// has had its coordinate's `change`. The new row is reached by `symmetry`, if one is given.
    #[inline]
    pub(super) fn rank_after<'a, F: Fn(u16) -> u16>(
        &'a self,
        row: usize,
        states: &[Values],
        symmetry: Option<u16>,
        change: impl Fn(&'a Coordinate) -> F,
        ranks: &mut Vec<u64>,
    ) {
        let class =
            self.classes[usize::from(change(&self.coordinates[0])(self.representatives[row]))];
        let symmetry = symmetry.unwrap_or(class.symmetry).into();
        self.push_columns(class.row.into(), states, symmetry, change, ranks);
    }

    /// Appends the column that each of `states` has after a `change` and a `symmetry`, counted on from
    /// the start of a `row`.
    #[inline]
    fn push_columns<'a, F: Fn(u16) -> u16>(
        &'a self,
        row: u64,
        states: &[Values],
        symmetry: usize,
        change: impl Fn(&'a Coordinate) -> F,
        ranks: &mut Vec<u64>,
    ) {
        let digit = |images: &'a Vec<Image>| {
            let Image { lane, ref values } = images[symmetry];
            let change = change(&self.coordinates[lane]);
            move |before: u64, state: &Values| {
                let value = change(state[lane % MAX_COORDINATES]);
                before * values.len() as u64 + u64::from(values[usize::from(value)])
            }
        };
        let states = states.iter();
        match self.images[1..].iter().map(digit).collect::<SmallVec<[_; MAX_COORDINATES]>>()[..] {
            [ref a] => ranks.extend(states.map(|own| a(row, own))),
            [ref a, ref b] => ranks.extend(states.map(|own| b(a(row, own), own))),
            ref all => {
                ranks
                    .extend(states.map(|own| all.iter().fold(row, |rank, digit| digit(rank, own))));
            }
        }
    }

    /// The sizes of the coordinates and the number of symmetries, in words.
    pub(crate) fn describe(&self) -> String {
        let sizes = self.coordinates[..self.images.len()].iter().map(Coordinate::size);
        format!("{} cosets, under {} symmetries", sizes.format(" × "), self.images[0].len())
    }
}

/// The image of each coordinate, if the symmetry keeps them all, or else exchanges only the partners.
fn images(coordinates: &[Coordinate], partnered: bool, by: &Conjugation) -> Option<Vec<Image>> {
    let image = |lane: usize, onto: usize| {
        Some(Image { lane, values: coordinates[lane].conjugates(&coordinates[onto], &by.moves)? })
    };
    let last = coordinates.len() - 1;
    let exchanged = partnered && image(1, 1).is_none();
    let source = |onto| if exchanged && [1, last].contains(&onto) { 1 + last - onto } else { onto };
    (0..=last).map(|onto| image(source(onto), onto)).collect()
}

/// The images of each of the first `count` coordinates, from those under each symmetry.
fn transpose(by_symmetry: Vec<Vec<Image>>, count: usize) -> Vec<Vec<Image>> {
    let mut by_coordinate = (0..count).map(|_| Vec::new()).collect_vec();
    for images in by_symmetry {
        by_coordinate.iter_mut().zip(images).for_each(|(own, image)| own.push(image));
    }
    by_coordinate
}

/// Gives the rows to the coordinate that has the fewest classes for its size. Stored tables depend
/// on this choice, down to its rounding.
fn put_most_reduced_first(coordinates: &mut [Coordinate], images: &mut [Vec<Image>]) -> Option<()> {
    let share = |own: &Vec<Image>| (representatives(own).len() << 20) / own[0].values.len();
    let first = images.iter().map(share).position_min()?;
    coordinates[..=first].rotate_right(1);
    images[..=first].rotate_right(1);
    for (lane, own) in images.iter_mut().enumerate() {
        own.iter_mut().for_each(|image| image.lane = lane);
    }
    Some(())
}

/// The least value of each class, given a coordinate's image under each symmetry.
fn representatives(images: &[Image]) -> Vec<u16> {
    let is_least = |&value: &u16| images.iter().all(|s| s.values[usize::from(value)] >= value);
    (0..images[0].values.len() as u16).filter(is_least).collect()
}

/// One symmetry from each of up to `count` cosets of those `kept`.
fn transversal<'s>(
    space: &'s StateSpace<'_>,
    kept: &[usize],
    count: usize,
) -> Vec<&'s Conjugation> {
    let mut covered = HashSet::new();
    let fresh = space.symmetries.iter().filter(|symmetry| {
        let fresh = !covered.contains(&symmetry.moves);
        covered.extend(kept.iter().map(|&next| symmetry.then(&space.symmetries[next])));
        fresh
    });
    fresh.take(count).collect()
}
