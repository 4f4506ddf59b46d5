//! Stabiliser chains, by the Schreier–Sims algorithm.
//!
//! A chain is built in one of three ways, and each proves its result. With no order known, every
//! Schreier generator is sifted. With the order known, random elements are sifted until the
//! transversals account for all of it. Generators that commute are brought to echelon form.

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rand::{Rng, RngExt};

use super::{Cycles, Perm, random};
use crate::{Control, Stop};

/// Starting from a few random elements keeps the generators of every level few.
const RANDOM_START: usize = 4;
/// The most levels, since building one calls itself for the next.
const MAX_LEVELS: usize = 2000;
const ABSENT: u32 = u32::MAX;

/// The orbit of a base point under the stabiliser of the base points before it.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    /// With those of the later levels, these generate the stabiliser.
    pub(crate) generators: Vec<Perm>,
    /// The base point first.
    pub(crate) orbit: Vec<usize>,
    /// For each point of the orbit, an element that takes it to the base point.
    pub(crate) homeward: Vec<Perm>,
    /// Where each point is in the orbit.
    positions: Vec<u32>,
}

impl Level {
    fn new(degree: usize, base: usize) -> Self {
        let mut positions = vec![ABSENT; degree];
        positions[base] = 0;
        Self {
            generators: Vec::new(),
            orbit: vec![base],
            homeward: vec![Perm::identity(degree)],
            positions,
        }
    }

    pub(crate) fn base(&self) -> usize {
        self.orbit[0]
    }

    #[inline]
    pub(crate) fn position(&self, point: usize) -> Option<usize> {
        Some(self.positions[point]).filter(|&position| position != ABSENT).map(|p| p as usize)
    }

    /// Makes `element` fix the base point, if it takes it into the orbit.
    fn strip(&self, element: &mut Perm) -> bool {
        match self.position(element.image(self.base())) {
            None => return false,
            Some(0) => {}
            Some(position) => element.append(&self.homeward[position]),
        }
        true
    }

    /// Adds a generator and closes the orbit. Returns the new edges outside its spanning tree, each
    /// a position in the orbit and a generator.
    ///
    /// Every sift looks a point up, so a level has a table by point where an
    /// [`Orbit`](crate::Orbit) would hash.
    fn add(&mut self, generator: Perm, budget: &mut Budget) -> Result<Vec<(usize, usize)>, Stop> {
        let old_points = self.orbit.len();
        let newest = self.generators.len();
        self.generators.push(generator);
        let inverses: Vec<Perm> = self.generators.iter().map(Perm::inverse).collect();
        let mut chords = Vec::new();
        let mut position = 0;
        while let Some(&point) = self.orbit.get(position) {
            let tried = if position < old_points { newest } else { 0 };
            for (index, inverse) in inverses.iter().enumerate().skip(tried) {
                let image = self.generators[index].image(point);
                if self.position(image).is_some() {
                    chords.push((position, index));
                } else {
                    budget.spend(size_of_val(&self.positions[..]))?;
                    self.positions[image] = self.orbit.len() as u32;
                    self.orbit.push(image);
                    self.homeward.push(inverse.then(&self.homeward[position]));
                }
            }
            position += 1;
        }
        Ok(chords)
    }
}

/// The bytes of the transversals so far. They may take half of the memory.
struct Budget<'a> {
    control: &'a Control,
    bytes: usize,
    /// A chain is left unfinished once it has more elements than this.
    most: f64,
}

impl<'a> Budget<'a> {
    fn new(control: &'a Control) -> Self {
        Self { control, bytes: 0, most: f64::INFINITY }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes += bytes;
        if self.bytes > self.control.memory() / 2 {
            Err(Stop::Memory)
        } else {
            self.control.check()
        }
    }
}

/// A base and a transversal for each of its stabilisers in the one before.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub(crate) degree: usize,
    pub(crate) levels: Vec<Level>,
}

impl Chain {
    /// Whether there is room for the first level of a group that is transitive on `degree` points.
    pub(super) fn fits(degree: usize, control: &Control) -> Result<(), Stop> {
        Budget::new(control).spend(degree.saturating_mul(degree * size_of::<u32>()))
    }

    /// The chain of a group whose order is not known.
    pub(crate) fn new(
        degree: usize,
        generators: &[Cycles],
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut chain = Self { degree, levels: Vec::new() };
        let mut budget = Budget::new(control);
        let given = generators.iter().map(|generator| generator.to_perm(degree));
        for element in random::elements(degree, generators).take(RANDOM_START).chain(given) {
            chain.extend(0, element, &mut budget)?;
        }
        Ok(chain)
    }

    /// The chain of `generators` that commute, by Gaussian elimination.
    ///
    /// If a new generator makes an orbit `k` times as long, its `k`-th power is the first that stays in
    /// the old orbit. Stripped, that is the only Schreier generator that can be new.
    pub(super) fn abelian(
        degree: usize,
        generators: &[Cycles],
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut levels: Vec<Level> = Vec::new();
        let mut budget = Budget::new(control);
        for mut element in generators.iter().map(|generator| generator.to_perm(degree)) {
            budget.spend(0)?;
            for depth in 0.. {
                if depth == levels.len() {
                    let moved = (0..degree).find(|&point| element.image(point) != point);
                    let Some(base) = moved else { break };
                    if depth == MAX_LEVELS {
                        return Err(Stop::Memory);
                    }
                    levels.push(Level::new(degree, base));
                }
                let level = &mut levels[depth];
                if !level.strip(&mut element) {
                    let before = level.orbit.len();
                    let generator = element.clone();
                    level.add(generator.clone(), &mut budget)?;
                    (1..level.orbit.len() / before).for_each(|_| element.append(&generator));
                    level.strip(&mut element);
                }
            }
        }
        Ok(Self { degree, levels })
    }

    /// Enlarges the group of the levels from `depth` on to hold `element`, leaving them complete.
    fn extend(&mut self, depth: usize, element: Perm, budget: &mut Budget) -> Result<(), Stop> {
        budget.spend(0)?;
        if self.sifts(depth, element.clone()) {
            return Ok(());
        } else if depth == MAX_LEVELS {
            return Err(Stop::Memory);
        } else if depth == self.levels.len() {
            let moved = (0..self.degree).find(|&point| element.image(point) != point);
            self.levels.push(Level::new(self.degree, moved.expect("the identity sifts")));
        }
        let chords = self.levels[depth].add(element, budget)?;
        for (&(position, index), done) in chords.iter().zip(0..) {
            if budget.most.is_finite() && self.size() > budget.most {
                break;
            } else if depth == 0 && budget.most.is_infinite() {
                budget.control.progress("finding the group", done, chords.len() as u64);
            }
            let level = &self.levels[depth];
            let mut schreier = level.homeward[position].inverse();
            schreier.append(&level.generators[index]);
            level.strip(&mut schreier);
            self.extend(depth + 1, schreier, budget)?;
        }
        Ok(())
    }

    /// The group that this one makes with `elements`, their `conjugates`, theirs and so on, unless it
    /// has more than `most` elements.
    pub(crate) fn closure(
        &self,
        mut elements: Vec<Perm>,
        conjugates: impl Fn(&Perm) -> Vec<Perm>,
        most: f64,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let mut chain = self.clone();
        // Schreier's lemma needs each level to generate its stabiliser by itself.
        for later in (1..chain.levels.len()).rev() {
            let more = chain.levels[later].generators.clone();
            let own = &mut chain.levels[later - 1].generators;
            *own = own.drain(..).chain(more).unique().collect();
        }
        let mut budget = Budget { most, ..Budget::new(control) };
        while let Some(element) = elements.pop() {
            if !chain.contains(element.clone()) {
                elements.extend(conjugates(&element));
                chain.extend(0, element, &mut budget)?;
            }
            if chain.size() > most {
                return Ok(None);
            }
        }
        Ok(Some(chain))
    }

    /// The subgroup that fixes the base before a `level`.
    pub(crate) fn stabiliser(&self, level: usize) -> Self {
        Self { degree: self.degree, levels: self.levels[level..].to_vec() }
    }

    /// A chain of the same group whose base is each point of `preference` in turn that the points
    /// before it do not fix. Every point that moves must be listed.
    pub(crate) fn rebase(&self, preference: &[usize], control: &Control) -> Result<Self, Stop> {
        let mut rng = random::seeded();
        Self::of_order(self.degree, &self.order(), preference, || self.random(&mut rng), control)
    }

    /// The same for any group whose order is known, and of which `random` draws uniform elements.
    pub(crate) fn of_order(
        degree: usize,
        order: &BigUint,
        preference: &[usize],
        mut random: impl FnMut() -> Perm,
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut levels: Vec<Option<Level>> = vec![None; preference.len()];
        let mut found = BigUint::from(1u8);
        let mut budget = Budget::new(control);
        while found < *order {
            budget.spend(0)?;
            let mut element = random();
            for (level, &point) in levels.iter_mut().zip(preference) {
                if element.image(point) == point {
                    continue;
                }
                let level = level.get_or_insert_with(|| Level::new(degree, point));
                if !level.strip(&mut element) {
                    found /= level.orbit.len();
                    level.add(element.clone(), &mut budget)?;
                    found *= level.orbit.len();
                    level.strip(&mut element);
                }
            }
        }
        Ok(Self { degree, levels: levels.into_iter().flatten().collect() })
    }

    pub(crate) fn order(&self) -> BigUint {
        order(&self.levels)
    }

    /// The order, which is exact below 2^53.
    pub(crate) fn size(&self) -> f64 {
        self.levels.iter().map(|level| level.orbit.len() as f64).product()
    }

    pub(crate) fn generators(&self) -> impl Iterator<Item = &Perm> {
        self.levels.iter().flat_map(|level| &level.generators).unique()
    }

    pub(crate) fn includes(&self, subgroup: &Self) -> bool {
        subgroup.generators().all(|generator| self.contains(generator.clone()))
    }

    /// A representative of each point's orbit.
    pub(super) fn orbits(&self) -> Vec<usize> {
        let mut classes = UnionFind::new(self.degree);
        self.levels.iter().flat_map(|level| &level.generators).for_each(|g| g.join(&mut classes));
        classes.into_labeling()
    }

    pub(crate) fn contains(&self, element: Perm) -> bool {
        self.sifts(0, element)
    }

    /// The element of the right coset of `element` that has the least images of the base. Two elements
    /// lie in one coset just if they give the same.
    pub(crate) fn least_in_coset(&self, mut element: Perm) -> Perm {
        for Level { orbit, homeward, .. } in &self.levels {
            if let Some(at @ 1..) = orbit.iter().position_min_by_key(|&&point| element.image(point))
            {
                element = Perm::trusted(homeward[at].permute(element.images()));
            }
        }
        element
    }

    fn sifts(&self, depth: usize, mut element: Perm) -> bool {
        self.levels[depth..].iter().all(|level| level.strip(&mut element)) && element.is_identity()
    }

    pub(crate) fn random(&self, rng: &mut (impl Rng + ?Sized)) -> Perm {
        uniform(self.degree, &self.levels, rng)
    }
}

/// The order of the group of a chain's last `levels`.
pub(super) fn order(levels: &[Level]) -> BigUint {
    levels.iter().map(|level| level.orbit.len()).product()
}

/// A uniform element of that group: each is a product of one from each transversal in just one way.
pub(crate) fn uniform(degree: usize, levels: &[Level], rng: &mut (impl Rng + ?Sized)) -> Perm {
    let mut element = Perm::identity(degree);
    for level in levels {
        element.append(&level.homeward[rng.random_range(0..level.orbit.len())]);
    }
    element
}
