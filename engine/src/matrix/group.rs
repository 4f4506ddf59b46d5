//! A matrix group's stabiliser chain, by Schreier–Sims, and the numbering that it gives.
//!
//! Its base is a list of `views`, each of which shows a little more of the matrix.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Matrix;
use super::views::{Point, View, views};
use crate::group::random;
use crate::{Control, Ranking, Stop};

/// The most work on a chain, which is a few seconds, in products of two residues. A product of two
/// matrices counts as so many more, and so does a look at one.
const MAX_WORK: usize = 1 << 30;
const PRODUCT_WORK: usize = 32;
/// The last levels are listed as one subgroup, as long as it has at most so many elements.
const LISTED: usize = 1 << 12;
/// The elements of that subgroup that are tried for the largest order.
const TRIES: usize = 32;

#[derive(Clone, Debug)]
struct Level {
    view: View,
    /// Each with its inverse.
    generators: Vec<[Matrix; 2]>,
    positions: HashMap<Point, u32>,
    /// For each point of the orbit, an element that takes the base point there, and its inverse.
    transversal: Vec<[Matrix; 2]>,
}

impl Level {
    fn new(view: View, identity: &Matrix) -> Self {
        Self {
            view,
            generators: Vec::new(),
            positions: [(view.of(identity), 0)].into(),
            transversal: vec![[identity.clone(), identity.clone()]],
        }
    }

    /// Makes `element` fix the base point, and tells which point of the orbit it took that to.
    fn strip(&self, element: &mut Matrix) -> Option<usize> {
        let position = *self.positions.get(&self.view.of(element))? as usize;
        if position > 0 {
            *element = element.then(&self.transversal[position][1]);
        }
        Some(position)
    }
}

/// What a chain has cost so far.
struct Budget<'a> {
    control: &'a Control,
    /// The work of a product, and the bytes of a point.
    product: usize,
    point: usize,
    work: usize,
    bytes: usize,
}

impl Budget<'_> {
    /// Counts so many `products`, `views` that were looked up, and new `points` of orbits.
    fn spend(&mut self, products: usize, views: usize, points: usize) -> Result<(), Stop> {
        self.work += products * self.product + views * PRODUCT_WORK;
        self.bytes += points * self.point;
        if self.work > MAX_WORK || self.bytes > self.control.memory() {
            return Err(Stop::Memory);
        }
        self.control.check()
    }
}

/// A group of invertible matrices, whose order is known exactly.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::matrix::{Matrix, MatrixGroup};
///
/// let shears = [Matrix::new(101, [1, 1, 0, 1])?, Matrix::new(101, [1, 0, 1, 1])?];
/// let special = MatrixGroup::new(&shears[0].identity(), &shears, &Control::default())?;
/// assert_eq!(special.order(), (101u32.pow(3) - 101).into());
/// assert!(!special.contains(&Matrix::new(101, [2, 0, 0, 1])?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct MatrixGroup {
    identity: Matrix,
    levels: Vec<Level>,
    /// The first of the levels whose subgroup is listed.
    tail: usize,
    /// That subgroup, coset by coset of a cyclic one of order `fibre`, and the place in this list of
    /// the element that has each number along the chain.
    listed: Vec<Matrix>,
    places: Vec<u32>,
    fibre: usize,
}

impl MatrixGroup {
    /// The group that `generators` generate.
    ///
    /// # Errors
    /// A limit was reached. A chain that takes more than a few seconds' work counts as too large for
    /// memory: that takes an orbit of millions of rows.
    ///
    /// # Panics
    /// If a generator has no inverse, or differs from `identity` in size.
    pub fn new(identity: &Matrix, generators: &[Matrix], control: &Control) -> Result<Self, Stop> {
        let size = identity.size();
        let mut group = Self {
            identity: identity.clone(),
            levels: views(identity, generators).map(|view| Level::new(view, identity)).collect(),
            tail: 0,
            listed: Vec::new(),
            places: Vec::new(),
            fibre: 1,
        };
        // A growing vector holds up to twice its length.
        let point = 4 * size_of::<Matrix>() + 2 * size_of::<(Point, u32)>() + 8 * size * size;
        let product = size.pow(3) + PRODUCT_WORK;
        let budget = &mut Budget { control, product, point, work: 0, bytes: 0 };
        generators.iter().try_for_each(|generator| group.extend(0, generator.clone(), budget))?;
        group.levels.retain(|level| level.transversal.len() > 1);
        group.list_tail();
        Ok(group)
    }

    /// Enlarges the group of the levels from `depth` on to hold `element`, leaving them complete.
    fn extend(&mut self, depth: usize, element: Matrix, budget: &mut Budget) -> Result<(), Stop> {
        let mut products = 2;
        let is_held = self.sift(depth, element.clone(), |at, _| products += usize::from(at > 0));
        budget.spend(products, self.levels.len() - depth, 0)?;
        if is_held {
            return Ok(());
        }
        let level = &mut self.levels[depth];
        let (old_points, newest) = (level.transversal.len(), level.generators.len());
        let inverse = element.inverse().expect("a generator has an inverse");
        level.generators.push([element, inverse]);
        let mut position = 0;
        while position < self.levels[depth].transversal.len() {
            for generator in if position < old_points { newest } else { 0 }..=newest {
                if let Some(schreier) = self.follow(depth, position, generator, budget)? {
                    self.extend(depth + 1, schreier, budget)?;
                }
            }
            position += 1;
        }
        Ok(())
    }

    /// Follows a generator from a point of an orbit: to a new point, or else to a Schreier generator.
    fn follow(
        &mut self,
        depth: usize,
        position: usize,
        generator: usize,
        budget: &mut Budget,
    ) -> Result<Option<Matrix>, Stop> {
        let Level { view, generators, positions, transversal } = &mut self.levels[depth];
        let [forwards, backwards] = &generators[generator];
        let there = transversal[position][0].then(forwards);
        match positions.entry(view.of(&there)) {
            Entry::Occupied(known) => Ok(Some(there.then(&transversal[*known.get() as usize][1]))),
            Entry::Vacant(new) => {
                new.insert(transversal.len() as u32);
                transversal.push([there, backwards.then(&transversal[position][1])]);
                budget.spend(2, 0, 1).map(|()| None)
            }
        }
    }

    /// Whether the levels from `depth` on hold `element`. `digit` is told its position in the orbit of
    /// each, with that orbit's length.
    fn sift(&self, depth: usize, mut element: Matrix, mut digit: impl FnMut(usize, usize)) -> bool {
        for level in &self.levels[depth..] {
            let Some(position) = level.strip(&mut element) else { return false };
            digit(position, level.transversal.len());
        }
        element == self.identity
    }

    /// The number of `element` along the levels from `depth` on, whose order must fit.
    fn number(&self, depth: usize, element: Matrix) -> Option<u64> {
        let mut number = 0;
        let digit = |position, length| number = number * length as u64 + position as u64;
        self.sift(depth, element, digit).then_some(number)
    }

    /// `first`, followed by the element that has this number along some `levels`.
    fn element(mut first: Matrix, levels: &[Level], mut number: u64) -> Matrix {
        for Level { transversal, .. } in levels.iter().rev() {
            first = first.then(&transversal[(number % transversal.len() as u64) as usize][0]);
            number /= transversal.len() as u64;
        }
        first
    }

    /// Lists the subgroup of the last levels by the cosets of a large cyclic subgroup.
    fn list_tail(&mut self) {
        let mut order = 1;
        self.tail = self.levels.len();
        for level in self.levels.iter().rev() {
            if order > 1 && order * level.transversal.len() > LISTED {
                break;
            }
            order *= level.transversal.len();
            self.tail -= 1;
        }
        let element = |number: usize| {
            Self::element(self.identity.clone(), &self.levels[self.tail..], number as u64)
        };
        let rng = &mut random::seeded();
        let mut cyclic = self.identity.clone();
        let mut fibre = 1;
        for _ in 0..TRIES {
            let tried = element(rng.random_range(0..order));
            if let Some(longer) = tried.order(order).filter(|&own| own > fibre) {
                (cyclic, fibre) = (tried, longer);
            }
            if fibre == order {
                break;
            }
        }
        let mut listed = Vec::with_capacity(order);
        let mut places = vec![None; order];
        for first in 0..order {
            let mut member = element(first);
            let mut number = first;
            while places[number].is_none() {
                places[number] = Some(listed.len() as u32);
                let next = cyclic.then(&member);
                listed.push(std::mem::replace(&mut member, next));
                number =
                    self.number(self.tail, member.clone()).expect("a subgroup is closed") as usize;
            }
        }
        self.places = places.into_iter().flatten().collect();
        self.listed = listed;
        self.fibre = fibre;
    }

    /// The number of elements.
    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| level.transversal.len()).product()
    }

    /// Whether `matrix`, which must have the group's size and modulus, is an element.
    pub fn contains(&self, matrix: &Matrix) -> bool {
        self.sift(0, matrix.clone(), |_, _| ())
    }

    /// An element, each as likely as any other.
    pub fn random(&self, rng: &mut (impl Rng + ?Sized)) -> Matrix {
        let factors = self.levels.iter().filter_map(|level| level.transversal.choose(rng));
        factors.fold(self.identity.clone(), |product, [_, factor]| product.then(factor))
    }

    /// A numbering without gaps of the coset `first · G`, in [fibres](Ranking::fibre), unless there are
    /// 2^64 elements or more, or `first` has no inverse.
    pub fn ranking(&self, first: &Matrix) -> Option<impl Ranking<Matrix> + use<'_>> {
        let size = self.order().try_into().ok()?;
        Some(Coset { group: self, first: first.clone(), back: first.inverse()?, size })
    }
}

struct Coset<'a> {
    group: &'a MatrixGroup,
    first: Matrix,
    back: Matrix,
    size: u64,
}

impl Ranking<Matrix> for Coset<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn rank(&self, state: &Matrix) -> u64 {
        self.find(state).unwrap_or(u64::MAX)
    }

    fn unrank(&self, rank: u64) -> Matrix {
        let MatrixGroup { levels, tail, listed, .. } = self.group;
        let first = self.first.then(&listed[(rank % listed.len() as u64) as usize]);
        MatrixGroup::element(first, &levels[..*tail], rank / listed.len() as u64)
    }

    fn find(&self, state: &Matrix) -> Option<u64> {
        let number = self.group.number(0, self.back.then(state))?;
        let in_tail = number % self.group.places.len() as u64;
        Some(number - in_tail + u64::from(self.group.places[in_tail as usize]))
    }

    fn fibre(&self) -> u64 {
        self.group.fibre as u64
    }
}
