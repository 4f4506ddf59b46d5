//! What is still wrong with an orbit at the end of a word, and the 3-cycles that bring it nearer.
//!
//! While identical pieces leave a choice, a 3-cycle is good if it puts two or three more pieces
//! right. Once none does, each piece is given one home, in a way that is even and twists by zero.
//! A 3-cycle is then good if it lowers the number that are still needed. Most of those put no piece
//! right, but cut a cycle into three, so there are hundreds to choose the cheapest from.

use itertools::{Itertools, iproduct};
use rand::prelude::*;

use crate::group::Perm;
use crate::puzzle::Part;
use crate::search::short::alphabet::{Letter, Orbit};
use crate::search::short::commutators::Triple;

/// How far a residue is from solved. Each good 3-cycle lowers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// Four for each 3-cycle that is needed, give or take.
    Homes(u32),
    /// The number of wrong pieces.
    Colours(u32),
}

impl Level {
    pub(super) fn less(self, gain: u32) -> Self {
        match self {
            Self::Homes(level) => Self::Homes(level - gain),
            Self::Colours(wrong) => Self::Colours(wrong - gain),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Residue {
    /// What lies at each point: its colour, or the point that it must go to.
    pub(super) held: Vec<u32>,
    pub(super) homes: bool,
}

/// An orbit with its goal. The colour of a point is the code of its piece, as seen from that twist.
pub(super) struct Target<'a> {
    pub(super) orbit: &'a Orbit,
    part: &'a Part,
    /// The colour of each point.
    pub(super) goal: Vec<u32>,
    /// The points of each colour.
    places: Vec<Vec<u32>>,
}

impl<'a> Target<'a> {
    /// `codes` are those of the whole core, here and below.
    pub(super) fn new(orbit: &'a Orbit, part: &'a Part, codes: &[u32]) -> Self {
        let places = vec![Vec::new(); part.codes() as usize];
        let mut target = Self { orbit, part, goal: Vec::new(), places };
        target.goal = target.colours(codes);
        target.goal.iter().zip(0..).for_each(|(&own, p)| target.places[own as usize].push(p));
        target
    }

    fn colours(&self, codes: &[u32]) -> Vec<u32> {
        let part = self.part;
        let twists = self.orbit.twists;
        let points = iproduct!(&codes[part.slots.clone()], 0..twists);
        points.map(|(&code, twist)| part.turned(code, twists - twist)).collect()
    }

    /// What `word` leaves of the state with `codes`.
    pub(super) fn residue(&self, codes: &[u32], word: &[Letter]) -> Residue {
        let mut held = vec![0; self.goal.len()];
        for (colour, image) in self.colours(codes).into_iter().zip(self.orbit.effect(word)) {
            held[image as usize] = colour;
        }
        Residue { held, homes: false }
    }

    /// The same with a home for each piece, if none has a choice.
    pub(super) fn settled(&self, codes: &[u32], word: &[Letter]) -> Residue {
        let residue = self.residue(codes, word);
        if self.is_distinct() { self.housed(&residue) } else { residue }
    }

    /// Whether each piece has just one home, and one twist there.
    fn is_distinct(&self) -> bool {
        self.places.len() == self.goal.len()
    }

    fn colour(&self, residue: &Residue, point: u32) -> u32 {
        let held = residue.held[point as usize];
        if residue.homes { self.goal[held as usize] } else { held }
    }

    fn is_wrong(&self, residue: &Residue, point: u32) -> bool {
        self.colour(residue, point) != self.goal[point as usize]
    }

    pub(super) fn wrong(&self, residue: &Residue) -> u32 {
        self.orbit.firsts().filter(|&point| self.is_wrong(residue, point)).count() as u32
    }

    pub(super) fn level(&self, residue: &Residue) -> Level {
        if !residue.homes {
            return Level::Colours(self.wrong(residue));
        }
        // With these weights, some 3-cycle lowers the sum of any even residue of total twist zero.
        let weight = |(cycle, twisted): (Vec<u32>, bool)| match cycle.len() as u32 {
            length if length % 2 == 0 => 2 * length,
            length if twisted => 2 * length + 1,
            length => 2 * length - 2,
        };
        Level::Homes(self.cycles(residue).into_iter().map(weight).sum())
    }

    pub(super) fn cycled(&self, residue: &Residue, triple: Triple) -> Residue {
        let mut cycled = residue.clone();
        for twist in 0..self.orbit.twists {
            let [a, b, c] = triple.map(|point| self.orbit.turned(point, twist) as usize);
            cycled.held.swap(a, b);
            cycled.held.swap(a, c);
        }
        cycled
    }

    /// Gives each piece a home, which is where it lies if it looks right there and the sums allow.
    pub(super) fn housed(&self, residue: &Residue) -> Residue {
        let orbit = self.orbit;
        let twists = self.orbit.twists;
        let mut taken = orbit.firsts().map(|point| !self.is_wrong(residue, point)).collect_vec();
        let mut places = self.places.iter().map(|own| own.iter().copied()).collect_vec();
        let mut home = |point: u32| {
            let free =
                |&home: &u32| !std::mem::replace(&mut taken[orbit.slot(home) as usize], true);
            let home = places[residue.held[point as usize] as usize].find(free);
            home.expect("a reachable state has the goal's pieces")
        };
        let own = |point| if self.is_wrong(residue, point) { home(point) } else { point };
        let mut homes = self.orbit.firsts().map(own).collect_vec();
        let kind = |slot: usize| self.part.kind(residue.held[slot * twists as usize]);
        let wrong_first = (0..homes.len()).sorted_by_key(|&at| homes[at] == at as u32 * twists);
        let wrong_first = wrong_first.collect_vec();
        let slots = Perm::trusted(homes.iter().map(|&home| orbit.slot(home)));
        if slots.cycles().is_odd() {
            let mut pairs = wrong_first.iter().copied().tuple_combinations();
            let (a, b) = pairs.find(|&(a, b)| kind(a).first == kind(b).first).expect("it is even");
            let colour = |slot| residue.held[slot * twists as usize];
            let period = kind(a).period;
            let gap = (colour(b) + period - colour(a)) % period;
            (homes[a], homes[b]) =
                (orbit.turned(homes[b], gap), orbit.turned(homes[a], twists - gap));
        }
        // Each piece takes up as much of the total twist as it can hide.
        let mut excess = homes.iter().fold(0, |sum, home| (sum + home) % twists);
        let mut later = vec![twists; homes.len() + 1];
        for (at, &slot) in wrong_first.iter().enumerate().rev() {
            later[at] = num_integer::gcd(later[at + 1], kind(slot).period);
        }
        for (&slot, &modulus) in wrong_first.iter().zip(&later[1..]) {
            let turns = (0..twists).step_by(kind(slot).period as usize);
            let turn = turns.min_by_key(|turn| {
                let left = (excess + turn) % twists;
                (left % modulus, left)
            });
            homes[slot] = orbit.turned(homes[slot], turn.unwrap_or(0));
            excess = (excess + turn.unwrap_or(0)) % twists;
        }
        let held = iproduct!(homes, 0..twists).map(|(home, twist)| orbit.turned(home, twist));
        Residue { held: held.collect(), homes: true }
    }

    /// Each cycle of pieces that are not at home, as the points of one lap, and whether it twists.
    pub(super) fn cycles(&self, residue: &Residue) -> Vec<(Vec<u32>, bool)> {
        let mut seen = vec![false; self.orbit.slots as usize];
        let mut cycles = Vec::new();
        for first in self.orbit.firsts().filter(|&point| residue.held[point as usize] != point) {
            let mut point = first;
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut seen[self.orbit.slot(point) as usize], true) {
                cycle.push(point);
                point = residue.held[point as usize];
            }
            cycles.extend((!cycle.is_empty()).then_some((cycle, point != first)));
        }
        cycles
    }

    /// At most `most` good 3-cycles, each with the level that it leads to. There are none only if
    /// the pieces have no homes yet, or are all there.
    pub(super) fn steps(&self, residue: &Residue, most: usize, rng: &mut SmallRng) -> Vec<Step> {
        let mut steps = match self.level(residue) {
            Level::Colours(_) if self.is_distinct() => Vec::new(),
            Level::Colours(wrong) => self.fixes(residue, wrong, most, rng),
            Level::Homes(level) => {
                let cycles = self.cycles(residue);
                let cuts = self.cuts(residue, &cycles, most, rng).into_iter();
                let cuts = cuts.map(|triple| (triple, Level::Homes(level - 4))).collect_vec();
                if cuts.is_empty() { self.joins(residue, &cycles) } else { cuts }
            }
        };
        steps.shuffle(rng);
        steps.sort_by_key(|step| step.1);
        steps.truncate(most);
        steps
    }

    /// The 3-cycles that take two pieces to where they look right, and gain two or three.
    fn fixes(&self, residue: &Residue, wrong: u32, most: usize, rng: &mut SmallRng) -> Vec<Step> {
        let is_wrong = |point| self.is_wrong(residue, point);
        let places =
            |point: u32| self.places[residue.held[point as usize] as usize].iter().copied();
        let mut firsts = self.orbit.firsts().filter(|&point| is_wrong(point)).collect_vec();
        firsts.shuffle(rng);
        let mut steps = Vec::new();
        for a in firsts {
            let seconds = places(a).filter(|&b| is_wrong(b));
            let triples = seconds.flat_map(|b| places(b).map(move |c| [a, b, c]));
            let good = triples.filter_map(|triple @ [a, b, c]| {
                let closes = residue.held[c as usize] == self.goal[a as usize];
                let gain = 1 + u32::from(is_wrong(c)) + u32::from(closes);
                let [x, y, z] = triple.map(|point| self.orbit.slot(point));
                // One that gains three is met from each of its slots.
                let wanted = gain == 2 || gain == 3 && a < b && a < c;
                (wanted && x != y && y != z && z != x)
                    .then(|| (triple, Level::Colours(wrong - gain)))
            });
            steps.extend(good.take(4 * most));
            if steps.len() >= 16 * most {
                break;
            }
        }
        steps
    }

    /// The 3-cycles that cut two odd cycles without twist out of one.
    fn cuts(
        &self,
        residue: &Residue,
        cycles: &[(Vec<u32>, bool)],
        most: usize,
        rng: &mut SmallRng,
    ) -> Vec<Triple> {
        let long = cycles.iter().map(|cycle| &cycle.0).filter(|cycle| cycle.len() > 2);
        let all: usize = long.clone().map(|cycle| cycle.len().pow(3) / 8 + 1).sum();
        let mut cuts = Vec::new();
        for cycle in long {
            let length = cycle.len();
            let next = |&point: &u32| Some(residue.held[point as usize]);
            let laps = std::iter::successors(Some(cycle[0]), next).take(2 * length).collect_vec();
            let cut = |(at, i, j): (usize, usize, usize)| [at, at + i, at + i + j].map(|k| laps[k]);
            if all <= 4 * most {
                let odd = || (1..length).step_by(2);
                let gaps = iproduct!(0..length, odd(), odd());
                // One that leaves three like cycles is met from each of its slots.
                let thrice = length % 2 == 1 && laps[length] == laps[0];
                let wanted = |&(at, i, j): &_| i + j + if thrice { at } else { 0 } < length;
                cuts.extend(gaps.filter(wanted).map(cut));
                continue;
            }
            for _ in 0..(most * (length.pow(3) / 8 + 1)).div_ceil(all) {
                let i = rng.random_range(0..(length - 1) / 2);
                let j = rng.random_range(0..(length - 1) / 2 - i);
                cuts.push(cut((rng.random_range(0..length), 2 * i + 1, 2 * j + 1)));
            }
        }
        cuts
    }

    /// The good 3-cycles among a few of `cycles`, which are swaps and pieces twisted in place.
    fn joins(&self, residue: &Residue, cycles: &[(Vec<u32>, bool)]) -> Vec<Step> {
        let orbit = self.orbit;
        let wrong = cycles.iter().take(4).flat_map(|cycle| cycle.0.iter().copied()).collect_vec();
        let triples = match wrong[..] {
            [a, b] => {
                let others = self.orbit.firsts().filter(|&c| c != a && c != b).take(24);
                others.map(|c| (a, b, c)).collect_vec()
            }
            _ => wrong.iter().copied().tuple_combinations().collect(),
        };
        let twists = 0..orbit.twists.min(12);
        let twisted = iproduct!(triples, twists.clone(), twists).flat_map(|((a, b, c), i, j)| {
            let (b, c) = (orbit.turned(b, i), orbit.turned(c, j));
            [[a, b, c], [a, c, b]]
        });
        let level = self.level(residue);
        let steps = twisted.map(|triple| (triple, self.level(&self.cycled(residue, triple))));
        steps.filter(|step| step.1 < level).collect()
    }
}

/// A 3-cycle, and the level that it leads to.
pub(super) type Step = (Triple, Level);
