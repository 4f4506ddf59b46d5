//! The orbit algorithm, for any kind of point.

use std::hash::{BuildHasher, Hash};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// The orbit of a root under some generators, as far as it has been grown, with its Schreier tree.
///
/// It grows breadth first, so each path from the root is a shortest one. The caller gives a point's
/// images, one for each generator in a fixed order. They may be `Option`s, with `None` where a
/// generator does not apply.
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
    /// The edge into each point but the roots, which come first.
    edges: Vec<Edge>,
    positions: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// The points before this position have had their images added.
    expanded: usize,
}

/// `generator` takes the point at the position `parent` to a new one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) parent: usize,
    pub(crate) generator: usize,
}

impl<T: Eq + Hash> Orbit<T> {
    /// An orbit that holds only its root so far.
    pub fn new(root: T) -> Self {
        Self::of_all([root])
    }

    /// The union of the orbits of `roots`, which holds only those so far.
    pub(crate) fn of_all(roots: impl IntoIterator<Item = T>) -> Self {
        let mut orbit = Self {
            points: Vec::new(),
            edges: Vec::new(),
            positions: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            expanded: 0,
        };
        roots.into_iter().for_each(|root| orbit.add(root, None));
        orbit
    }

    fn add(&mut self, point: T, edge: Option<Edge>) {
        let Self { points, hasher, .. } = self;
        let rehash = |&at: &usize| hasher.hash_one(&points[at]);
        let entry =
            self.positions.entry(hasher.hash_one(&point), |&at| points[at] == point, rehash);
        if let Entry::Vacant(vacant) = entry {
            vacant.insert(points.len());
            points.push(point);
            self.edges.extend(edge);
        }
    }

    /// Adds the images of one more point. Returns `false`, and does nothing, if the orbit is whole.
    pub fn grow<I: IntoIterator<Item: Into<Option<T>>>>(
        &mut self,
        images: impl FnOnce(&T) -> I,
    ) -> bool {
        self.grow_below(usize::MAX, images)
    }

    /// The same, but it also returns `false` as soon as there are `most` points.
    fn grow_below<I: IntoIterator<Item: Into<Option<T>>>>(
        &mut self,
        most: usize,
        images: impl FnOnce(&T) -> I,
    ) -> bool {
        let parent = self.expanded;
        let Some(point) = self.points.get(parent) else { return false };
        for (generator, image) in images(point).into_iter().enumerate() {
            if self.len() >= most {
                return false;
            } else if let Some(image) = image.into() {
                self.add(image, Some(Edge { parent, generator }));
            }
        }
        self.expanded += 1;
        true
    }

    /// The `most` nearest points, or all if there are fewer.
    pub(crate) fn nearest<I: IntoIterator<Item: Into<Option<T>>>>(
        mut self,
        most: usize,
        mut images: impl FnMut(&T) -> I,
    ) -> Self {
        while self.grow_below(most, &mut images) {}
        self
    }

    /// The whole orbit.
    pub(crate) fn whole<I: IntoIterator<Item: Into<Option<T>>>>(
        self,
        images: impl FnMut(&T) -> I,
    ) -> Self {
        self.nearest(usize::MAX, images)
    }

    /// The whole orbit, unless it has more than `limit` points.
    pub(crate) fn whole_within<I: IntoIterator<Item: Into<Option<T>>>>(
        self,
        limit: usize,
        images: impl FnMut(&T) -> I,
    ) -> Option<Self> {
        Some(self.nearest(limit.saturating_add(1), images)).filter(|orbit| orbit.len() <= limit)
    }

    /// The position of the nearest point that is `wanted`. The orbit grows only as far as that.
    pub fn find<I: IntoIterator<Item: Into<Option<T>>>>(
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
    pub(crate) fn into_points(self) -> Vec<T> {
        self.points
    }

    /// The generators that take the root to the point at this position, in turn.
    ///
    /// # Panics
    /// There is no such point.
    pub fn path(&self, position: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.path_reversed(position).collect();
        path.reverse();
        path
    }

    /// The same generators, the last first.
    pub(crate) fn path_reversed(&self, position: usize) -> impl Iterator<Item = usize> {
        let edge_into = |at: usize| Some(self.edges[at.checked_sub(self.roots())?]);
        let edges = std::iter::successors(edge_into(position), move |edge| edge_into(edge.parent));
        edges.map(|edge| edge.generator)
    }

    /// The number of points so far.
    pub(crate) fn len(&self) -> usize {
        self.points.len()
    }

    fn roots(&self) -> usize {
        self.points.len() - self.edges.len()
    }

    /// Where `point` is among the points so far.
    pub(crate) fn position(&self, point: &T) -> Option<usize> {
        self.positions.find(self.hasher.hash_one(point), |&at| self.points[at] == *point).copied()
    }

    /// The Schreier tree: the edge into each point after the roots.
    pub(crate) fn tree(&self) -> &[Edge] {
        &self.edges
    }

    /// The length of the path to each point.
    pub(crate) fn distances(&self) -> Vec<usize> {
        let mut distances = vec![0; self.roots()];
        for edge in &self.edges {
            distances.push(distances[edge.parent] + 1);
        }
        distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step each way round a ring of ten.
    fn neighbours(&point: &u8) -> [u8; 2] {
        [(point + 1) % 10, (point + 9) % 10]
    }

    #[test]
    fn each_point_is_found_from_its_nearest_root() {
        let orbit = Orbit::of_all([0, 5, 0]).whole(neighbours);
        assert_eq!(orbit.points(), [0, 5, 1, 9, 6, 4, 2, 8, 7, 3]);
        assert_eq!(orbit.distances(), [0, 0, 1, 1, 1, 1, 2, 2, 2, 2]);
        assert_eq!(orbit.path(orbit.position(&3).unwrap()), [1, 1]);
    }

    #[test]
    fn a_limit_is_kept_to_the_point_and_loses_none() {
        let part = Orbit::new(0).nearest(2, neighbours);
        assert_eq!(part.points(), [0, 1]);
        assert_eq!(part.whole(neighbours).points(), Orbit::new(0).whole(neighbours).points());
        assert!(Orbit::new(0).whole_within(10, neighbours).is_some());
        assert!(Orbit::new(0).whole_within(9, neighbours).is_none());
    }
}
