//! What a generator does, as a definition gives it: unchecked, and free of any one puzzle.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ptr;

use hashbrown::HashMap;
use itertools::Itertools;

use super::slots::Slots;
use super::transform::{Arrow, Transform};
use super::{Effect, Puzzle, PuzzleError};
use crate::group::{Cycles, Gather, Perm};

/// What a generator does: a permutation of the slots, and the twists that pieces gain.
///
/// It is made from [`Cycles`], a [`Perm`] or a [`Gather`], over the slots of all the sets in turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Motion {
    cycles: Cycles,
    twists: BTreeMap<usize, usize>,
    grips: Vec<usize>,
    /// The slots that the permutation was given on, fixed ones included.
    degree: usize,
}

impl Motion {
    /// Gives each `(slot, twist)` to the piece that *arrives* in that slot.
    #[must_use]
    pub fn twisting(mut self, twists: impl IntoIterator<Item = (usize, usize)>) -> Self {
        self.twists.extend(twists.into_iter().filter(|&(_, twist)| twist != 0));
        self
    }

    /// Counts the pieces in `slots` as carried along, for [bandages](super::Builder::bandage),
    /// though they show no change: the centre of a turning face.
    #[must_use]
    pub fn gripping(mut self, slots: impl IntoIterator<Item = usize>) -> Self {
        self.grips.extend(slots);
        self
    }

    /// The product of powers of motions, made in turn, where `twists` gives the number of twists
    /// in a slot. It grips each piece that a factor grips. Products that do the same are equal.
    ///
    /// The time is linear in the slots that the factors name, whatever their powers.
    ///
    /// ```
    /// use orbitry_engine::group::Cycles;
    /// use orbitry_engine::puzzle::Motion;
    ///
    /// let swap = Motion::from("(1 2)".parse::<Cycles>()?).twisting([(0, 1)]);
    /// let twice = Motion::product([(&swap, 2)], |_| 3);
    /// assert_eq!(twice.twists().collect::<Vec<_>>(), [(0, 1), (1, 1)]);
    /// # Ok::<(), orbitry_engine::group::PermError>(())
    /// ```
    pub fn product<'a>(
        factors: impl IntoIterator<Item = (&'a Self, i32)>,
        twists: impl Fn(usize) -> usize,
    ) -> Self {
        let twists = |slot| twists(slot).clamp(1, u16::MAX.into()) as u16;
        let mut transforms = HashMap::new();
        // For each slot that has changed, the whole journey of the piece that is now in it.
        let mut journeys: HashMap<u32, Arrow> = HashMap::new();
        let mut grips = Vec::new();
        let mut lifted = Vec::new();
        for (motion, power) in factors {
            let origin = |&slot: &usize| journeys.get(&(slot as u32)).map_or(slot, |a| a.from as _);
            grips.extend(motion.grips.iter().map(origin));
            let transform =
                transforms.entry(ptr::from_ref(motion)).or_insert_with(|| motion.transform(twists));
            lifted.extend(transform.power(power).map(|step| {
                journeys.get(&step.from).map_or(step, |before| {
                    let twist =
                        (u32::from(before.twist) + u32::from(step.twist)) % u32::from(step.twists);
                    Arrow { from: before.from, twist: twist as u16, ..step }
                })
            }));
            journeys.extend(lifted.drain(..).map(|journey| (journey.to, journey)));
        }
        Self::of(&Transform::new(journeys.into_values()), grips)
    }

    /// The plainest way to say `transform`, gripping those of `grips` that it leaves unchanged.
    fn of(transform: &Transform, grips: impl IntoIterator<Item = usize>) -> Self {
        let cycles = transform.cycles().filter(|cycle| cycle.len() > 1);
        let cycles = Cycles::new(cycles.map(|cycle| cycle.iter().map(|a| a.from as usize)));
        let arrows = transform.arrows().iter();
        let changed = arrows.clone().map(|a| a.from as usize).sorted_unstable().collect_vec();
        let still = grips.into_iter().filter(|slot| changed.binary_search(slot).is_err());
        Self::from(cycles.expect("a transform is a permutation"))
            .twisting(arrows.map(|arrow| (arrow.to as usize, arrow.twist.into())))
            .gripping(still.sorted_unstable().dedup())
    }

    /// The permutation of the slots.
    pub fn cycles(&self) -> &Cycles {
        &self.cycles
    }

    /// Each slot whose arriving piece is twisted, in order, with the twist.
    pub fn twists(&self) -> impl Iterator<Item = (usize, usize)> {
        self.twists.iter().map(|(&slot, &twist)| (slot, twist))
    }

    /// The slots that were given to [`gripping`](Self::gripping).
    pub fn grips(&self) -> &[usize] {
        &self.grips
    }

    /// One more than the highest slot named.
    pub fn degree(&self) -> usize {
        let others = self.twists.keys().chain(&self.grips).map(|slot| slot.saturating_add(1));
        others.fold(self.degree, usize::max)
    }

    pub(super) fn transform(&self, twists: impl Fn(usize) -> u16) -> Transform {
        let turned = self.twists.range(..Perm::MAX_DEGREE).map(|(&slot, _)| (slot, slot));
        // The sort is stable, so a slot turns in place only if it is on no cycle.
        let pairs = self.cycles.arrows().chain(turned).sorted_by_key(|pair| pair.0);
        Transform::new(pairs.dedup_by(|a, b| a.0 == b.0).map(|(from, to)| {
            let twists = twists(to);
            let twist = self.twists.get(&to).map_or(0, |twist| twist % usize::from(twists)) as u16;
            Arrow { from: from as u32, to: to as u32, twist, twists }
        }))
    }

    pub(super) fn effect(&self, name: &str, slots: &Slots) -> Result<Effect, PuzzleError> {
        if self.degree() > slots.len() {
            let name = name.to_owned();
            let slot = self.degree() - 1;
            return Err(PuzzleError::NoSuchSlot { name, slot, slots: slots.len() });
        }
        if let Some((slot, _)) =
            self.cycles.arrows().find(|&(a, b)| slots.set_of(a) != slots.set_of(b))
        {
            return Err(PuzzleError::LeavesSet { name: name.to_owned(), slot });
        }
        let transform = self.transform(|slot| slots.twists(slot));
        let grips = self.grips.iter().map(|&slot| slot as u32);
        let grip = transform.arrows().iter().map(|arrow| arrow.from).chain(grips);
        Ok(Effect { grip: grip.sorted_unstable().dedup().collect(), transform })
    }
}

impl Hash for Motion {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cycles.iter().for_each(|cycle| cycle.hash(state));
        (&self.twists, &self.grips).hash(state);
    }
}

impl From<Cycles> for Motion {
    fn from(cycles: Cycles) -> Self {
        Self { degree: cycles.degree(), cycles, ..Self::default() }
    }
}

impl From<Perm> for Motion {
    fn from(perm: Perm) -> Self {
        Self { degree: perm.degree(), ..perm.cycles().into() }
    }
}

impl From<Gather> for Motion {
    fn from(gather: Gather) -> Self {
        Perm::from(gather).into()
    }
}

impl Puzzle {
    /// What each generator does, in the order of [`Moves::generators`](crate::Moves::generators).
    pub fn motions(&self) -> impl Iterator<Item = Motion> {
        self.effects.iter().map(|e| Motion::of(&e.transform, e.grip.iter().map(|&s| s as usize)))
    }
}
