//! The orbit algorithm, for any kind of point.

use std::hash::{BuildHasher, Hash};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// The orbit of a root under some generators, as far as it has been grown, with its Schreier tree.
///
/// It grows breadth first, so each path from the root is a shortest one. The caller gives a point's
/// images, one for each generator in a fixed order, with `None` where a generator does not apply.
///
/// ```
/// use orbitry_engine::Orbit;
///
/// // Generator 0 adds one and generator 1 doubles, modulo 11.
/// let mut orbit = Orbit::new(1);
/// let six = orbit.find(|&n| [Some((n + 1) % 11), Some(2 * n % 11)], |&n| n == 6);
/// assert_eq!(orbit.path(six.unwrap()), [0, 0, 1]);
/// ```
#[derive(Clone, Debug)]
pub struct Orbit<T> {
    points: Vec<T>,
    /// The edge into each point. The root's means nothing.
    edges: Vec<Edge>,
    positions: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// The points before this position have had their images added.
    expanded: usize,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    parent: usize,
    generator: usize,
}

impl<T: Eq + Hash> Orbit<T> {
    /// An orbit that holds only its root so far.
    pub fn new(root: T) -> Self {
        let mut orbit = Self {
            points: Vec::new(),
            edges: Vec::new(),
            positions: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            expanded: 0,
        };
        orbit.add(root, Edge { parent: 0, generator: 0 });
        orbit
    }

    fn add(&mut self, point: T, edge: Edge) {
        let Self { points, hasher, .. } = self;
        let rehash = |&at: &usize| hasher.hash_one(&points[at]);
        let entry =
            self.positions.entry(hasher.hash_one(&point), |&at| points[at] == point, rehash);
        if let Entry::Vacant(vacant) = entry {
            vacant.insert(points.len());
            points.push(point);
            self.edges.push(edge);
        }
    }

    /// Adds the images of one more point. Returns `false`, and does nothing, if the orbit is whole.
    pub fn grow<I: IntoIterator<Item = Option<T>>>(
        &mut self,
        images: impl FnOnce(&T) -> I,
    ) -> bool {
        let parent = self.expanded;
        let Some(point) = self.points.get(parent) else { return false };
        for (generator, image) in images(point).into_iter().enumerate() {
            if let Some(image) = image {
                self.add(image, Edge { parent, generator });
            }
        }
        self.expanded += 1;
        true
    }

    /// The position of the nearest point that is `wanted`. The orbit grows only as far as that.
    pub fn find<I: IntoIterator<Item = Option<T>>>(
        &mut self,
        mut images: impl FnMut(&T) -> I,
        mut wanted: impl FnMut(&T) -> bool,
    ) -> Option<usize> {
        for at in 0.. {
            while at == self.points.len() {
                if !self.grow(&mut images) {
                    return None;
                }
            }
            if wanted(&self.points[at]) {
                return Some(at);
            }
        }
        None
    }

    /// The points so far, the root first and the nearer before the farther.
    pub fn points(&self) -> &[T] {
        &self.points
    }

    /// The same, when the tree is no longer needed.
    pub fn into_points(self) -> Vec<T> {
        self.points
    }

    /// The generators that take the root to the point at this position, in turn.
    ///
    /// # Panics
    /// There is no such point.
    pub fn path(&self, mut position: usize) -> Vec<usize> {
        let mut path = Vec::new();
        while position > 0 {
            let edge = self.edges[position];
            path.push(edge.generator);
            position = edge.parent;
        }
        path.reverse();
        path
    }
}
