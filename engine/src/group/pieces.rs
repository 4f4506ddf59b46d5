//! Finds the pieces and twists of a permutation group from its generators alone.
//!
//! Stickers belong to one piece when every move carries them together, which is to say that a
//! permutation commuting with all the moves takes one to the other. Such a map is fixed by the
//! image of a single point, so each candidate costs one walk of an orbit. A map from an orbit to
//! itself is a twist; one between two orbits shows that either is a copy of the other.
//!
//! Declared twists get no special treatment: they are found again, or shown to be too many.

use std::cmp::Ordering;

use bitvec::bitvec;
use hashbrown::HashMap;
use itertools::Itertools;

use super::Cycles;

/// The steps of walks after which the rest are skipped. That is always sound, as it only
/// leaves keys longer, and it bounds the time on long cycles that nearly commute.
const MAX_STEPS: usize = 1 << 26;

/// An orbit of pieces. Its own points are numbered `slot * twists + twist`.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub(crate) twists: usize,
    /// For each orbit of the group's points that moves in this way, its point at each of ours.
    pub(crate) copies: Vec<Vec<u32>>,
}

impl Orbit {
    pub(crate) fn size(&self) -> usize {
        self.copies[0].len() / self.twists
    }

    /// The group's points under a slot, by twist and then by copy.
    pub(crate) fn points(&self, slot: usize) -> impl Iterator<Item = usize> {
        let own = slot * self.twists..(slot + 1) * self.twists;
        own.flat_map(|own| self.copies.iter().map(move |copy| copy[own] as usize))
    }

    /// What the piece in `slot` would show untwisted, for one period, and its twist. Untwisted means
    /// showing the least rotation of its colours.
    pub(crate) fn look<C: Ord + Copy>(&self, slot: usize, colours: &[C]) -> (Vec<C>, u32) {
        let twists = self.twists;
        let copies = self.copies.len();
        let mut shown = self.points(slot).map(|point| colours[point]).collect_vec();
        let face = |twist: usize| &shown[twist % twists * copies..][..copies];
        // Two starts race, and the loser skips all that it has compared: linear time in all.
        let mut best = 0;
        let mut rival = 1;
        let mut matched = 0;
        while rival < twists && matched < twists {
            match face(best + matched).cmp(face(rival + matched)) {
                Ordering::Equal => matched += 1,
                Ordering::Less => (rival, matched) = (rival + matched + 1, 0),
                Ordering::Greater => {
                    best = rival.max(best + matched + 1);
                    (rival, matched) = (best + 1, 0);
                }
            }
        }
        let period = if matched == twists { rival - best } else { twists };
        shown.rotate_left(best * copies);
        shown.truncate(period * copies);
        (shown, (best % period) as u32)
    }
}

/// The orbits of the pieces that `generators` shift, among `degree` points.
pub(crate) fn orbits(degree: usize, generators: &[Cycles]) -> Vec<Orbit> {
    let mut graph = Schreier::new(degree, generators);
    let mut found: Vec<Orbit> = Vec::new();
    // Orbits can be copies only if they have the same size and the same rarest kind of point.
    let mut alike: HashMap<(usize, Vec<u32>), Vec<usize>> = HashMap::new();
    for points in graph.orbits() {
        let by_movers = points.iter().copied().into_group_map_by(|&point| graph.movers(point));
        let rarest = by_movers.into_iter().min_by(|a, b| (a.1.len(), &a.0).cmp(&(b.1.len(), &b.0)));
        let (movers, candidates) = rarest.expect("an orbit has a point");
        let peers = alike.entry((points.len(), movers.clone())).or_default();
        let copy = peers.iter().find_map(|&peer| {
            let own = &found[peer].copies[0];
            let root = *own.iter().find(|&&point| graph.movers(point) == movers)?;
            let map = candidates.iter().find_map(|&image| graph.commuting_map(root, image))?;
            Some((peer, own.iter().map(|point| map[point]).collect()))
        });
        if let Some((peer, copy)) = copy {
            found[peer].copies.push(copy);
        } else {
            peers.push(found.len());
            found.push(with_twist(&points, graph.twist(&candidates)));
        }
    }
    found
}

/// Groups sorted `points` into the cycles of `twist`. Each slot starts at its least point, which
/// keeps the definition's own reference for orientation.
fn with_twist(points: &[u32], mut twist: HashMap<u32, u32>) -> Orbit {
    if twist.is_empty() {
        return Orbit { twists: 1, copies: vec![points.to_vec()] };
    }
    let mut ordered = Vec::new();
    let mut slots = 0;
    for mut point in points.iter().copied() {
        slots += usize::from(twist.contains_key(&point));
        while let Some(next) = twist.remove(&point) {
            ordered.push(point);
            point = next;
        }
    }
    Orbit { twists: points.len() / slots, copies: vec![ordered] }
}

/// The Schreier graph on points, without its loops.
struct Schreier {
    /// For each point, the generators that move it, in order, with its image under each.
    edges: Vec<Vec<(u32, u32)>>,
    steps_left: usize,
}

impl Schreier {
    fn new(degree: usize, generators: &[Cycles]) -> Self {
        let mut edges = vec![Vec::new(); degree];
        for (generator, label) in generators.iter().zip(0..) {
            for (point, image) in generator.arrows() {
                edges[point].push((label, image as u32));
            }
        }
        Self { edges, steps_left: MAX_STEPS }
    }

    fn movers(&self, point: u32) -> Vec<u32> {
        self.edges[point as usize].iter().map(|edge| edge.0).collect()
    }

    /// The orbits of the points that move, each sorted.
    fn orbits(&self) -> Vec<Vec<u32>> {
        let mut seen = bitvec![0; self.edges.len()];
        let mut orbits = Vec::new();
        for start in self.edges.iter().positions(|edges| !edges.is_empty()) {
            if !seen[start] {
                let images = |&point: &u32| self.edges[point as usize].iter().map(|edge| edge.1);
                let mut orbit = crate::Orbit::new(start as u32).whole(images).into_points();
                orbit.sort_unstable();
                orbit.iter().for_each(|&point| seen.set(point as usize, true));
                orbits.push(orbit);
            }
        }
        orbits
    }

    /// The map on the orbit of `root` that commutes with the moves and sends it to `image`, in an
    /// orbit of the same size.
    fn commuting_map(&mut self, root: u32, image: u32) -> Option<HashMap<u32, u32>> {
        let mut map = HashMap::from_iter([(root, image)]);
        let mut open = std::collections::VecDeque::from([(root, image)]);
        while let Some((point, image)) = open.pop_front() {
            let (here, there) = (&self.edges[point as usize], &self.edges[image as usize]);
            self.steps_left = self.steps_left.checked_sub(here.len())?;
            if !here.iter().map(|edge| edge.0).eq(there.iter().map(|edge| edge.0)) {
                return None;
            }
            for (&(_, next), &(_, next_image)) in here.iter().zip(there) {
                match map.insert(next, next_image) {
                    None => open.push_back((next, next_image)),
                    Some(earlier) if earlier != next_image => return None,
                    Some(_) => {}
                }
            }
        }
        Some(map)
    }

    /// A generator of the commuting maps of an orbit onto itself, given all the points that the
    /// first of `candidates` might go to. It is empty if they are trivial, or if they are not
    /// cyclic: any choice among them would then hide some of the puzzle's symmetries.
    fn twist(&mut self, candidates: &[u32]) -> HashMap<u32, u32> {
        let root = candidates[0];
        let mut best = HashMap::new();
        let mut reached = vec![root];
        let mut valid = Vec::new();
        for &image in candidates {
            if reached.binary_search(&image).is_ok() {
                continue;
            }
            let Some(map) = self.commuting_map(root, image) else { continue };
            let cycle = std::iter::successors(Some(image), |p| (*p != root).then(|| map[p]));
            let cycle = cycle.sorted_unstable().collect_vec();
            if cycle.len() > reached.len() {
                (best, reached) = (map, cycle);
            }
            valid.push(image);
        }
        let cyclic = valid.iter().all(|image| reached.binary_search(image).is_ok());
        if cyclic && reached.len() <= u16::MAX.into() { best } else { HashMap::new() }
    }
}
