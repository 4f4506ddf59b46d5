//! Tests whether a colouring is its own least image, and gives up at the first smaller one.
//!
//! The chain's base is in the order of the points, so each level settles the next stretch of an
//! image, and only ties are followed. Two things keep the ties few: the automorphisms found so far,
//! and a record of the images that led nowhere.

use hashbrown::HashSet;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::group::Perm;
use crate::group::chain::Chain;
use crate::{Control, Stop};

/// The points that are copied between two looks at the clock.
const BATCH: usize = 1 << 18;

struct Level {
    /// The points that this level settles, the base first.
    settles: std::ops::Range<usize>,
    /// For each point of the base's orbit, where an image that starts with it takes its colours.
    /// The identity is first.
    sources: Vec<Perm>,
}

/// The least of some images, beside the colouring itself.
enum Found {
    Less,
    /// With an automorphism.
    Equal(Perm),
    Greater,
}

pub(super) struct LeastTest<'a> {
    levels: Vec<Level>,
    control: &'a Control,
}

impl<'a> LeastTest<'a> {
    /// From a chain whose base is in the order of the points.
    pub(super) fn new(Chain { degree, levels }: Chain, control: &'a Control) -> Self {
        let ends = levels.iter().skip(1).map(|level| level.base()).chain([degree]).collect_vec();
        let levels = levels.into_iter().zip(ends).map(|(level, end)| Level {
            settles: level.base()..end,
            sources: level.homeward.into_iter().map(|element| element.inverse()).collect(),
        });
        Self { levels: levels.collect(), control }
    }

    /// Whether no image of `colouring` is less. From `end` on it must have the greatest colour.
    pub(super) fn passes(&self, colouring: &[u16], end: usize) -> Result<bool, Stop> {
        let levels = &self.levels[..self.levels.partition_point(|l| l.settles.start < end)];
        let mut search =
            Search { levels, colouring, dead: HashSet::new(), work: 0, control: self.control };
        let mut orbits = UnionFind::new(colouring.len());
        // From the last level up, so that each automorphism found fixes the bases still to come.
        for (depth, level) in levels.iter().enumerate().rev() {
            let base = level.settles.start;
            let mut tried = vec![base];
            for sources in &level.sources[1..] {
                let point = sources.image(base);
                if colouring[point] > colouring[base]
                    || tried.iter().any(|&t| orbits.equiv(t, point))
                {
                    continue;
                }
                match search.follow(depth, colouring, sources)? {
                    Found::Less => return Ok(false),
                    Found::Greater => tried.push(point),
                    Found::Equal(automorphism) => (base..colouring.len()).for_each(|point| {
                        orbits.union(point, automorphism.image(point));
                    }),
                }
            }
        }
        Ok(true)
    }
}

struct Search<'a> {
    levels: &'a [Level],
    colouring: &'a [u16],
    /// Images, from some level's base on, from which that level's group gives only greater ones.
    dead: HashSet<Vec<u16>>,
    work: usize,
    control: &'a Control,
}

impl Search<'_> {
    /// Takes `image`, which ties before the level at `depth`, through `sources` and the later
    /// levels. It stops at an automorphism, past which the images are those seen already.
    fn follow(&mut self, depth: usize, image: &[u16], sources: &Perm) -> Result<Found, Stop> {
        let settles = &self.levels[depth].settles;
        let colour = |point| image[sources.image(point)];
        match settles.clone().map(colour).cmp(self.colouring[settles.clone()].iter().copied()) {
            std::cmp::Ordering::Less => return Ok(Found::Less),
            std::cmp::Ordering::Greater => return Ok(Found::Greater),
            std::cmp::Ordering::Equal => {}
        }
        let Some(next) = self.levels.get(depth + 1) else {
            return Ok(Found::Equal(sources.clone()));
        };
        let image = (0..image.len()).map(colour).collect_vec();
        if image == self.colouring {
            return Ok(Found::Equal(sources.clone()));
        } else if self.dead.contains(&image[settles.end..]) {
            return Ok(Found::Greater);
        }
        self.work += image.len();
        if self.work > BATCH {
            self.work = 0;
            self.control.check()?;
        }
        for onward in &next.sources {
            match self.follow(depth + 1, &image, onward)? {
                Found::Less => return Ok(Found::Less),
                Found::Equal(rest) => return Ok(Found::Equal(rest.then(sources))),
                Found::Greater => {}
            }
        }
        if self.dead.len() * (2 * image.len() + 64) > self.control.memory() / 4 {
            self.dead.clear();
        }
        self.dead.insert(image[settles.end..].to_vec());
        Ok(Found::Greater)
    }
}
