//! The ways that rank the cosets which identical pieces make: by the halves of a word, or by a
//! product of coordinates.

use itertools::Itertools;

use super::{Derived, MAX_INDEXED, TIME_SHARE, kept_of};
use crate::group::{Perm, random};
use crate::index::{Abstraction, Halves, Perfect, Splitter, StateSpace, Survey};
use crate::search::SearchError;
use crate::search::bfs::cost::{self, Work};
use crate::search::bfs::layout::{Index, Layout, Method};
use crate::search::bfs::planner::{Planner, Way};
use crate::search::bfs::space::Built;
use crate::{Control, Stop};

/// The most splits of a word that are drawn.
const MAX_SPLITS: usize = 100;

impl<'a> Derived<'a> {
    /// The number of states, if an index of cosets may number them.
    fn cosets(&self) -> Option<f64> {
        self.states().filter(|&states| states > 1.0 && states < MAX_INDEXED && !self.is_cayley)
    }

    fn splitter(&self) -> Option<Splitter<'a>> {
        Splitter::new(self.puzzle, self.cosets()?)
    }

    /// The best split of a word, under some of the `listed` symmetries. It is looked for only as long
    /// as is worth it beside a search of `to_beat` nanoseconds.
    pub(super) fn halves(
        &self,
        listed: &[Perm],
        to_beat: f64,
        planner: &Planner<'_>,
    ) -> Result<Option<Way>, SearchError> {
        let is_wanted = planner.allows(Method::Ranks) && to_beat >= cost::BRIEF;
        let Some(splitter) = is_wanted.then(|| self.splitter()).flatten() else { return Ok(None) };
        let symmetries = self.relisted(listed, &planner.control)?;
        let affordable = to_beat * cost::INDEX_SHARE / planner.model.split(symmetries.len());
        let rng = &mut random::seeded();
        let mut splits = Vec::from_iter(splitter.draw(&symmetries[..1], 0, rng));
        for turn in 0..(affordable as usize).clamp(1, MAX_SPLITS) {
            splits.extend(splitter.draw(&symmetries, turn, rng));
        }
        let ways = splits.into_iter().map(|split| Way {
            layout: Layout::indexed(Index::Halves(split.slots), kept_of(listed, &split.kept)),
            work: Work::Cosets(split.extent),
        });
        Ok(planner.cheapest(ways))
    }

    /// The work of a recorded split, if it is one.
    pub(super) fn halves_work(
        &self,
        slots: &[usize],
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Option<Work>, SearchError> {
        let symmetries = self.relisted(symmetries, control)?;
        let extent =
            self.splitter().and_then(|own| own.extent(slots, &symmetries.iter().collect_vec()));
        Ok(extent.map(Work::Cosets))
    }

    pub(super) fn build_halves(
        &self,
        slots: &[usize],
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Built<'a>, SearchError> {
        let symmetries = self.relisted(symmetries, control)?;
        let halves = Halves::new(self.puzzle, slots, &symmetries, control)?;
        Ok(Built::Cosets(self.puzzle, Box::new(halves), symmetries))
    }

    /// The smallest product that is found, under some of the `listed` symmetries, if a search of
    /// `to_beat` nanoseconds leaves time to look for one.
    pub(super) fn coordinates(
        &self,
        listed: &[Perm],
        to_beat: f64,
        planner: &Planner<'_>,
    ) -> Result<Option<Way>, SearchError> {
        let is_wanted = planner.allows(Method::Ranks) && to_beat >= cost::SURVEYED;
        let Some(states) = self.cosets().filter(|_| is_wanted) else { return Ok(None) };
        let symmetries = self.relisted(listed, &planner.control)?;
        let Some(space) = StateSpace::new(self.puzzle, &symmetries, false) else { return Ok(None) };
        let control = planner.control.hastened(TIME_SHARE);
        let surveyed =
            Survey::new(&space, &control).ok().and_then(|own| own.perfect(&space, states));
        let Some(abstractions) = surveyed else {
            return Ok(None);
        };
        let Some(perfect) = Perfect::new(&space, &abstractions, states) else { return Ok(None) };
        let kept = perfect.kept()[1..].iter().map(|&at| space.symmetry(at).points().clone());
        let classes =
            abstractions.iter().map(|own| own.words().map(|class| class as usize).collect());
        let layout = Layout::indexed(Index::Coordinates(classes.collect()), kept.collect());
        Ok(Some(Way { layout, work: Work::Cosets(perfect.extent()) }))
    }

    /// The product of recorded coordinates, if all of `symmetries` keep it.
    fn perfect(
        &self,
        classes: &[Vec<usize>],
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Option<Perfect>, SearchError> {
        let symmetries = self.relisted(symmetries, control)?;
        let read = |own: &Vec<usize>| {
            Abstraction::read(
                self.puzzle.core(),
                &own.iter().map(|&class| class as u64).collect_vec(),
            )
        };
        let abstractions = classes.iter().map(read).collect_vec();
        let space = StateSpace::new(self.puzzle, &symmetries, false).zip(self.cosets());
        let perfect = space.and_then(|(space, states)| Perfect::new(&space, &abstractions, states));
        Ok(perfect.filter(|own| own.kept().len() == symmetries.len()))
    }

    pub(super) fn coordinates_work(
        &self,
        classes: &[Vec<usize>],
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Option<Work>, SearchError> {
        Ok(self.perfect(classes, symmetries, control)?.map(|own| Work::Cosets(own.extent())))
    }

    pub(super) fn build_coordinates(
        &self,
        classes: &[Vec<usize>],
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Built<'a>, SearchError> {
        let perfect = self.perfect(classes, symmetries, control)?.ok_or(Stop::Memory)?;
        Ok(Built::Cosets(self.puzzle, Box::new(perfect), self.relisted(symmetries, control)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::Cycles;
    use crate::puzzle::{Motion, Piece, PieceSet, Puzzle};
    use crate::search::bfs::cosets::CosetSweep;
    use crate::search::bfs::sweep::Sweep;
    use crate::search::{BfsOptions, Reduction, bfs};
    use crate::{Metric, Packed};

    /// A product is surveyed only for a long search, so no small one would try it.
    #[test]
    fn a_perfect_product_gives_the_layers_of_the_frontier() {
        let control = &Control::default();
        for metric in [Metric::Step, Metric::Directed] {
            let sets =
                Puzzle::builder().set(PieceSet::new("a", 6, 3)).set(PieceSet::new("b", 6, 1));
            let ring = (0..6).fold(sets.metric(metric), |ring, at| {
                let three = |first| [0, 1, 2].map(|step| first + (at + step) % 6);
                let turn = Motion::from(Cycles::new([three(0), three(6)]).unwrap());
                ring.generator(format!("T{at}"), turn.twisting([(at, 1)]))
            });
            let puzzle = ring.goal("xxxxxxpqpqpq".chars().map(Piece::new)).build().unwrap();
            let plain =
                BfsOptions::default().with_method(Method::Frontier).with_symmetry(Reduction::Off);
            let wanted = bfs(&puzzle, &plain, control).unwrap().layers;

            let states = Derived::new(&puzzle, control).unwrap().cosets().unwrap();
            let group = puzzle.symmetries(control).unwrap().listed(100);
            let space = StateSpace::new(&puzzle, &group, false).unwrap();
            let coordinates =
                Survey::new(&space, control).unwrap().perfect(&space, states).unwrap();
            let perfect = Perfect::new(&space, &coordinates, states).unwrap();
            let kept = perfect.kept().iter().map(|&at| space.symmetry(at).clone()).collect_vec();
            assert!(kept.len() >= 6);
            let mut sweep = CosetSweep::new(&puzzle, Box::new(perfect), kept, control).unwrap();
            for layer in &wanted[1..] {
                assert_eq!(sweep.advance(false, "", control).unwrap().states, *layer);
            }
            let farthest = sweep.farthest(usize::MAX).unwrap().map(|key| puzzle.unpack(&key));
            assert_eq!(wanted.last(), Some(&farthest.unique().count().into()));
        }
    }
}
