//! An index of a large blur: a product of factors, divided by the symmetries that keep them all.
//!
//! One factor's values are sorted into classes under those symmetries, and each class has a *row*.
//! A state is moved by a symmetry that takes its first value to the least of the class, and the
//! other values, in mixed radix, are then its *column*.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x4};
use hashbrown::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Blur, Conjugation, Factor, Frame};
use crate::packed::Layout;

/// The most factors: their sums fill one vector.
pub(crate) const MAX_FACTORS: usize = 4;
/// The most images of a state that are looked up.
const MAX_VIEWS: usize = 12;

/// The keys whose sums are taken together, and then hashed, so that the cache misses overlap.
const GROUP: usize = 32;

/// The value of each factor, the one with rows first.
pub(crate) type Values = [u16; MAX_FACTORS];
type Sums = [u32; MAX_FACTORS];
/// For each word of a key, the shift of each field that counts, and what each of its values adds.
type View = Vec<Vec<(u32, Box<[Sums]>)>>;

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
    /// The images of a state that are worth looking up.
    views: Vec<View>,
    /// For each direct view, the position of the move that undoes what each searched move does to it.
    conjugates: Vec<Vec<u16>>,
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
        let (chosen, factors) =
            (transversal(frame, &kept), [&first].into_iter().chain(&others).collect_vec());
        let sides = [false, true].into_iter().take(1 + usize::from(frame.invert));
        let views = sides
            .cartesian_product(&chosen)
            .map(|(invert, s)| view(frame, s, invert, &factors))
            .collect();
        let conjugates =
            chosen.iter().map(|s| frame.inverses.iter().map(|&m| s.moves[m]).collect()).collect();
        let (moves, layout) = (frame.moves.len(), frame.puzzle.layout().clone());
        Some(Self { first, others, places, leaders, moves, layout, views, conjugates })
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

    /// The views that are a state's images under symmetries. A move does a move to those.
    pub(crate) fn direct_views(&self) -> Range<usize> {
        0..self.conjugates.len()
    }

    /// The views that are images of its inverse.
    pub(crate) fn inverse_views(&self) -> Range<usize> {
        self.conjugates.len()..self.views.len()
    }

    /// Fills `out` with a view's values of the `chosen` among `keys`, which must be reachable.
    pub(crate) fn values(&self, view: usize, keys: &[u64], chosen: &[u32], out: &mut Vec<Values>) {
        out.clear();
        out.resize(chosen.len(), Values::default());
        for (chosen, out) in chosen.chunks(GROUP).zip(out.chunks_mut(GROUP)) {
            let mut sums = [[0; MAX_FACTORS]; GROUP];
            dispatch!(Level::new(), simd => self.add(simd, view, keys, chosen, &mut sums));
            for (own, lane) in [&self.first].into_iter().chain(&self.others).zip(0..MAX_FACTORS) {
                out.iter_mut()
                    .zip(&sums)
                    .for_each(|(out, sums)| out[lane] = own.factor.value(sums[lane]));
            }
        }
    }

    /// The row and column of some values. The goal has the first of each.
    #[inline(always)]
    pub(crate) fn locate(&self, values: Values) -> (usize, usize) {
        self.locate_with(values, |_, value| value)
    }

    /// The same for a direct view of a state, after the searched move at position `m`.
    #[inline(always)]
    pub(crate) fn locate_after(&self, view: usize, values: Values, m: usize) -> (usize, usize) {
        let back = self.conjugates[view][m].into();
        self.locate_with(values, |factor, value| factor.before(value, back))
    }

    #[inline(always)]
    fn locate_with(&self, values: Values, change: impl Fn(&Factor, u16) -> u16) -> (usize, usize) {
        let (row, symmetry) = self.places[usize::from(change(&self.first.factor, values[0]))];
        let column = self.others.iter().zip(&values[1..]).fold(0, |column, (other, &value)| {
            let image =
                other.images[usize::from(symmetry)][usize::from(change(&other.factor, value))];
            column * other.factor.size() + usize::from(image)
        });
        (row.into(), column)
    }

    /// Adds up the weights of four keys at a time, which share the work of finding each field.
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, view: usize, keys: &[u64], chosen: &[u32], out: &mut [Sums]) {
        let (words, last) = (self.layout.words(), chosen.len() - 1);
        for (first, out) in (0..chosen.len()).step_by(4).zip(out.chunks_exact_mut(4)) {
            let starts: [_; 4] = from_fn(|at| chosen[last.min(first + at)] as usize * words);
            let mut sums = [u32x4::splat(simd, 0); 4];
            for (word, fields) in self.views[view].iter().enumerate() {
                let held = starts.map(|start| keys[start + word]);
                for (shift, weights) in fields.iter().filter(|field| !field.1.is_empty()) {
                    for (sum, held) in sums.iter_mut().zip(held) {
                        let code = (held >> shift) as usize & (weights.len() - 1);
                        *sum += u32x4::from_slice(simd, &weights[code]);
                    }
                }
            }
            sums.iter().zip(out).for_each(|(sum, out)| sum.store_slice(out));
        }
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

/// One symmetry from each of some cosets of those `kept`.
fn transversal<'f>(frame: &'f Frame<'_>, kept: &[&Conjugation]) -> Vec<&'f Conjugation> {
    let mut covered = HashSet::new();
    let fresh = frame.symmetries.iter().filter(|symmetry| {
        let fresh = !covered.contains(&symmetry.moves);
        covered.extend(kept.iter().map(|next| symmetry.then(next)));
        fresh
    });
    fresh.take(MAX_VIEWS >> usize::from(frame.invert)).collect()
}

fn view(frame: &Frame<'_>, own: &Conjugation, invert: bool, factors: &[&Conjugated]) -> View {
    let (puzzle, core, goal) = (frame.puzzle, frame.puzzle.core(), frame.puzzle.goal_codes());
    let weights = |fact| {
        let (slot, code) = if invert { core.inversion(&goal)(&fact) } else { fact };
        let (slot, code) = own.symmetry.image(core, slot, code);
        from_fn(|lane| factors.get(lane).map_or(0, |own| own.factor.weight(puzzle, slot, code)))
    };
    let mut view = vec![Vec::new(); puzzle.layout().words()];
    for slot in 0..core.len() {
        let (field, last) = (puzzle.layout().field(slot), core.part(slot).codes() - 1);
        let own: Box<[Sums]> =
            (0..=field.mask as u32).map(|c| weights((slot, c.min(last)))).collect();
        if own.iter().any(|sums| *sums != Sums::default()) {
            view[field.word as usize].push((field.shift, own));
        }
    }
    view
}
