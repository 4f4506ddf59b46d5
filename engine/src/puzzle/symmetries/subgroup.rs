//! Subgroups of a puzzle's symmetries, which serve wherever the whole group does.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Automorphism, Symmetries};
use crate::error::SearchError;
use crate::group::{Cycles, Group, Perm};
use crate::{Control, Orbit, Stop};

/// What listing a state takes beside its codes, with room for the tables to grow.
const LISTING_BYTES: usize = 128;

/// A group of automorphisms of the diagram that was given by generators.
#[derive(Clone, Debug)]
pub(super) struct Subgroup {
    pub(super) generators: Vec<Perm>,
    /// The group that they make.
    pub(super) group: Group,
    /// The order of its action on the effects, and so on the reachable states.
    pub(super) order: BigUint,
}

impl Symmetries<'_> {
    /// The subgroup that `generators` generate.
    ///
    /// ```
    /// use orbitry_engine::group::Cycles;
    /// use orbitry_engine::puzzle::Puzzle;
    /// use orbitry_engine::{Control, Symmetry};
    ///
    /// let control = &Control::default();
    /// let swap = |slot| Cycles::new([[0, slot]]);
    /// let star = Puzzle::builder().slots(4).generator("A", swap(1)?).generator("B", swap(2)?);
    /// let star = star.generator("C", swap(3)?).build()?;
    /// let all = star.symmetries(control)?;
    /// assert_eq!(all.order(), 6u8.into());
    /// assert_eq!(all.subgroup(&[], control)?.order(), 1u8.into());
    /// assert_eq!(all.subgroup(&all.generators(), control)?.order(), 6u8.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A generator is not one of these symmetries, or a limit was reached.
    pub fn subgroup(
        &self,
        generators: &[Automorphism],
        control: &Control,
    ) -> Result<Self, SearchError> {
        let generators = generators.iter().map(|Automorphism(points)| self.extension(points));
        let generators: Vec<Perm> = generators
            .collect::<Option<_>>()
            .ok_or(SearchError::Unsupported("a generator is not one of these symmetries"))?;
        let on_effects = |generator: &Perm| {
            let arrows = self.diagram.effects.clone().map(|own| (own, generator.image(own)));
            Cycles::from_arrows(arrows.filter(|(from, to)| from != to))
        };
        let order = Group::new(0, generators.iter().map(on_effects).collect(), control)?.order();
        let degree = self.group.degree();
        let group = Group::new(degree, generators.iter().map(Perm::cycles).collect(), control)?;
        let subgroup = Some(Subgroup { generators, group, order });
        let (table, carrying) = Default::default();
        Ok(Self { subgroup, table, carrying, ..self.clone() })
    }

    /// An automorphism of the diagram that does this to the core's points, if it is one of these.
    pub(super) fn extension(&self, points: &Perm) -> Option<Perm> {
        if points.degree() != self.core.points() {
            return None;
        }
        let whole = self.group.extension(points)?;
        let belongs = |own: &Subgroup| own.group.contains(&whole);
        self.subgroup.as_ref().is_none_or(belongs).then_some(whole)
    }

    /// The states of the core that the symmetries make of one, by the positions of the generators.
    pub(super) fn orbit_of(
        &self,
        codes: &[u32],
        control: &Control,
    ) -> Result<Orbit<Vec<u32>>, Stop> {
        let generators = self.on_diagram().iter().map(|own| self.list(own)).collect_vec();
        let most = control.memory() / 2 / (size_of_val(codes) + LISTING_BYTES);
        let images = |codes: &Vec<u32>| {
            generators.iter().map(|own| own.act(self.core, codes).collect_vec()).collect_vec()
        };
        let mut orbit = Orbit::new(codes.to_vec());
        while orbit.grow(images) {
            control.check()?;
            if orbit.len() > most {
                return Err(Stop::Memory);
            }
        }
        Ok(orbit)
    }

    /// As `canonise`, by listing the orbit: labelling a graph serves only the whole group.
    pub(super) fn canonise_by_orbit(
        &self,
        codes: &[u32],
        witness: impl FnOnce(&Perm),
        control: &Control,
    ) -> Result<(Vec<u32>, BigUint), Stop> {
        let orbit = self.orbit_of(codes, control)?;
        let least = orbit.points().iter().position_min().unwrap_or(0);
        let mut element = Perm::identity(self.core.points());
        for generator in orbit.path(least) {
            element.append(&self.on_points(&self.on_diagram()[generator]));
        }
        witness(&element);
        Ok((orbit.points()[least].clone(), orbit.len().into()))
    }
}
