//! The involutions of a group that move fewest points, ready to be tried as automorphisms.
//!
//! Most colourings that have any symmetry have one of these, such as the exchange of two vertices with the
//! same neighbours. Trying them is far quicker than a search.

use std::ops::Range;

use hashbrown::HashSet;
use itertools::Itertools;

use crate::group::{Cycles, Group, Perm, random};
use crate::{Control, Orbit, Stop};

/// The random elements whose powers are tried.
const DRAWS: usize = 64;
/// The entries of permutations that listing the classes may write, which takes some tens of milliseconds.
const LISTING: usize = 1 << 23;

pub(super) struct Involutions {
    degree: usize,
    /// The pairs that each exchanges, end to end.
    pairs: Vec<[u16; 2]>,
    /// For each two points, the greater second, where those that exchange them are, the shortest first.
    exchanging: Vec<Range<u32>>,
    involutions: Vec<Range<u32>>,
}

impl Involutions {
    /// Takes whole conjugacy classes, while they are few enough.
    pub(super) fn new(group: &Group, control: &Control) -> Result<Self, Stop> {
        let degree = group.degree();
        let generators = group.generators().iter().map(|own| own.to_perm(degree)).collect_vec();
        let conjugators = generators.iter().map(|own| (own.inverse(), own)).collect_vec();
        let conjugates =
            |own: &Perm| conjugators.iter().map(|(back, by)| back.then(own).then(by)).collect_vec();
        let draws = random::elements(degree, group.generators()).take(DRAWS);
        let seeds = draws.chain(generators.iter().cloned()).filter_map(|own| involution(&own));
        let mut room = LISTING.min(control.memory() / 16) / (degree * generators.len());
        let mut known = HashSet::new();
        let mut listed = Vec::new();
        for seed in
            seeds.sorted_by_cached_key(|own| own.iter().count()).map(|own| own.to_perm(degree))
        {
            control.check()?;
            if !known.contains(&seed) {
                let Some(class) = Orbit::new(seed).whole_within(room, conjugates) else { break };
                room -= class.len();
                listed.extend(class.points().iter().map(Perm::cycles));
                known.extend(class.into_points());
            }
        }
        Ok(Self::index(degree, &listed))
    }

    fn index(degree: usize, listed: &[Cycles]) -> Self {
        let mut pairs = Vec::new();
        let mut entries = Vec::new();
        for involution in listed {
            let own = pairs.len() as u32..(pairs.len() + involution.iter().count()) as u32;
            for pair in involution.iter() {
                pairs.push([pair[0] as u16, pair[1] as u16]);
                entries.push((pair[0] * degree + pair[1], own.clone()));
            }
        }
        entries.sort_by_key(|(pair, _)| *pair);
        let mut exchanging = vec![0..0; degree * degree];
        let mut start = 0;
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            exchanging[run[0].0] = start..start + run.len() as u32;
            start += run.len() as u32;
        }
        Self {
            degree,
            pairs,
            exchanging,
            involutions: entries.into_iter().map(|own| own.1).collect(),
        }
    }

    /// Whether one of them exchanges `a` and `b`, and otherwise only points that are `alike`.
    #[inline]
    pub(super) fn exchange(&self, a: u16, b: u16, alike: impl Fn(usize, usize) -> bool) -> bool {
        let wide = |range: &Range<u32>| range.start as usize..range.end as usize;
        let own = &self.exchanging[usize::from(a.min(b)) * self.degree + usize::from(a.max(b))];
        self.involutions[wide(own)].iter().any(|involution| {
            self.pairs[wide(involution)].iter().all(|&[a, b]| alike(a.into(), b.into()))
        })
    }
}

/// The power of `element` that has order two, if any has. It turns by half each cycle whose length has
/// the most factors of two.
fn involution(element: &Perm) -> Option<Cycles> {
    let cycles = element.cycles();
    let even = cycles.iter().filter(|cycle| cycle.len() % 2 == 0);
    let turned = even.max_set_by_key(|cycle| cycle.len().trailing_zeros());
    let pairs = turned.iter().flat_map(|cycle| cycle.iter().zip(&cycle[cycle.len() / 2..]));
    (!turned.is_empty()).then(|| Cycles::trusted(pairs.map(|(&a, &b)| vec![a, b])))
}
